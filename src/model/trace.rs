//! Where a solution was when it crashed.

use std::path::PathBuf;

#[derive(Debug, Clone, Default)]
pub struct Trace {
    /// As the process told them, innermost first: each once, with how often it was on the stack.
    pub steps: Vec<(Step, usize)>,
    /// The stack was deeper than what was told.
    pub is_cut: bool,
    /// Those of the steps that are in the user's own files, once they have been looked up.
    pub frames: Vec<Frame>,
    /// Why there are no frames, or how to learn more.
    pub hint: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Step {
    /// In native code.
    Address(u64),
    Line(PathBuf, usize),
}

#[derive(Debug, Clone)]
pub struct Frame {
    /// From the workspace's root.
    pub path: PathBuf,
    pub line: usize,
    pub code: String,
    pub times: usize,
}

/// Adds up the counts of equal items, which keep the order in which they first came.
pub fn fold_repeats<T: PartialEq>(
    counted: impl IntoIterator<Item = (T, usize)>,
) -> Vec<(T, usize)> {
    let mut folded: Vec<(T, usize)> = Vec::new();
    for (item, times) in counted {
        match folded.iter_mut().find(|(known, _)| *known == item) {
            Some((_, total)) => *total += times,
            None => folded.push((item, times)),
        }
    }
    folded
}
