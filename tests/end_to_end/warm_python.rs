//! Python programs that are forked from a running interpreter behave as in a new process.
