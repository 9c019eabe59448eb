//! The stack trace of a solution that crashed.
//!
//! The crashing process reports each entry of its stack as a *step*, which is an address, or a file and
//! a line. The judge later finds the source line of each step. A step in one of the user's own files
//! becomes a *frame*.

use std::path::PathBuf;

#[derive(Debug, Clone, Default)]
pub struct Trace {
    /// The raw steps, innermost first. A step that recursion repeats is listed once, with the number
    /// of times that it was on the stack.
    pub steps: Vec<(TraceStep, usize)>,
    /// Whether the stack was too deep for the process to report all of it.
    pub is_truncated: bool,
    /// This is empty until the steps have been looked up.
    pub frames: Vec<SourceFrame>,
    /// A note for the user that says why there are no frames, or how to learn more.
    pub hint: Option<String>,
}

/// One entry of a stack, as the crashing process reports it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum TraceStep {
    /// A compiled program knows only the address of its code.
    Address(u64),
    /// An interpreter or a JVM knows the file and the line.
    Line(PathBuf, usize),
}

/// A line of the user's code that was on the stack.
#[derive(Debug, Clone)]
pub struct SourceFrame {
    /// The path is relative to the workspace's root.
    pub path: PathBuf,
    pub line: usize,
    /// The text of the line.
    pub code: String,
    /// How many times the line was on the stack.
    pub times: usize,
}

/// Merges equal items by adding up their counts. Each item stays where it first appeared.
pub fn merge_repeats<T: PartialEq>(
    counted: impl IntoIterator<Item = (T, usize)>,
) -> Vec<(T, usize)> {
    let mut merged: Vec<(T, usize)> = Vec::new();
    for (item, times) in counted {
        match merged.iter_mut().find(|(known, _)| *known == item) {
            Some((_, total)) => *total += times,
            None => merged.push((item, times)),
        }
    }
    merged
}
