//! Shows a progress line such as "asking the solutions: 3 of 40" while several threads do the work.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::words::Progress;

/// Counts the finished steps of a task, and shows the count after each step.
pub struct StepCounter<'a> {
    progress: Progress<'a>,
    task: &'static str,
    done: AtomicUsize,
    total: usize,
}

impl<'a> StepCounter<'a> {
    /// Starts a task of `total` steps. Nothing is shown for a task with no steps.
    pub fn start(progress: Progress<'a>, task: &'static str, total: usize) -> Self {
        if total > 0 {
            progress(format_args!("{task}: 0 of {total}"));
        }
        Self {
            progress,
            task,
            done: AtomicUsize::new(0),
            total,
        }
    }

    /// Records that one more step is finished.
    pub fn step(&self) {
        let done = self.done.fetch_add(1, Relaxed) + 1;
        (self.progress)(format_args!("{}: {done} of {}", self.task, self.total));
    }
}
