//! Counts the steps of a job that several threads share, for the status line.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::words::Say;

pub struct Progress<'s> {
    say: Say<'s>,
    job: &'static str,
    done: AtomicUsize,
    total: usize,
}

impl<'s> Progress<'s> {
    pub fn start(say: Say<'s>, job: &'static str, total: usize) -> Self {
        if total > 0 {
            say(format_args!("{job}: 0 of {total}"));
        }
        Self {
            say,
            job,
            done: AtomicUsize::new(0),
            total,
        }
    }

    pub fn step(&self) {
        let done = self.done.fetch_add(1, Relaxed) + 1;
        (self.say)(format_args!("{}: {done} of {}", self.job, self.total));
    }
}
