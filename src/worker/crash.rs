//! Names the way in which a process ended without an answer.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use super::{Kind, Program, os, watchdog};
use crate::model::{Fault, Printed, Verdict};

/// What the runtimes say in their last words.
const STACK_OVERFLOW: [&str; 3] =
    ["has overflowed its stack", "java.lang.StackOverflowError", "RecursionError"];
const OUT_OF_MEMORY: [&str; 4] =
    ["memory allocation of", "std::bad_alloc", "java.lang.OutOfMemoryError", "MemoryError"];

pub fn explain(
    program: &Program,
    status: Option<ExitStatus>,
    printed: &Printed,
    memory_bytes: Option<u64>,
) -> Fault {
    let last_words = printed.text();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| last_words.contains(phrase));
    let due_bytes = super::stack_bytes(program.limits);
    // A driver or an interpreter moves to a thread of its own; a native program cannot.
    let is_on_main_stack = program.kind == Kind::Whole && !program.runtime.starts_slowly;
    let capped = os::most_main_stack().filter(|&most| is_on_main_stack && most < due_bytes);
    let stack_bytes = capped.unwrap_or(due_bytes);
    let signal = status.and_then(|status| status.signal());
    let filled_stack = signal.is_some()
        && memory_bytes.is_some_and(|bytes| (stack_bytes..stack_bytes + (16 << 20)).contains(&bytes));
    let reason = if says(&STACK_OVERFLOW) || filled_stack {
        let cap = capped.map(|most| {
            let (most, due) = (most >> 20, due_bytes >> 20);
            format!(
                " for the {most} MB that `ulimit -Hs` allows here; raise that to give it the usual {due} MB"
            )
        });
        format!("stack overflow: it recursed too deep{}", cap.unwrap_or_default())
    } else if says(&OUT_OF_MEMORY) {
        return watchdog::out_of_memory(program.limits);
    } else if let Some(signal) = signal {
        format!("it was ended by {}", os::describe_signal(signal))
    } else {
        let code = status.and_then(|status| status.code()).unwrap_or(-1);
        match (program.kind, panic_in(&last_words)) {
            (Kind::Whole, Some(panic)) => panic,
            (Kind::Driver, _) => format!("it exited with status {code} instead of returning"),
            (Kind::Whole, None) => format!("it exited with status {code}"),
        }
    };
    Fault::new(Verdict::RuntimeError, reason)
}

/// Rust's report of a panic, worded as a driver words it.
fn panic_in(last_words: &str) -> Option<String> {
    let mut lines = last_words.split_once(" panicked at ")?.1.lines();
    Some(format!("it panicked at {} {}", lines.next()?, lines.next()?))
}
