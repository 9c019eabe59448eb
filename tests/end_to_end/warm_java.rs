//! Java programs that share a running JVM behave as in a new process.
