//! `verdikt scaffold`, which writes a file to fill in.
