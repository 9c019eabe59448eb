//! Keeps track of how much of a problem's time is left.
//!
//! Only the work that is passed to [`Budget::spend`] is counted, so builds cost nothing.

use std::time::{Duration, Instant};

pub struct Budget {
    total: Duration,
    spent: Duration,
}

impl Budget {
    pub fn new(total: Duration) -> Self {
        Self {
            total,
            spent: Duration::ZERO,
        }
    }

    /// Runs `work`, and counts the time that it takes.
    pub fn spend<R>(&mut self, work: impl FnOnce() -> R) -> R {
        let start = Instant::now();
        let result = work();
        self.spent += start.elapsed();
        result
    }

    pub fn remaining(&self) -> Duration {
        self.total.saturating_sub(self.spent)
    }

    /// Returns this fraction of the time that is left. A step that overruns its time therefore
    /// shortens all the later steps, and does not take the whole time of one.
    pub fn share(&self, fraction: f64) -> Duration {
        self.remaining().mul_f64(fraction)
    }

    /// Returns this fraction of the whole budget.
    pub fn part_of_total(&self, fraction: f64) -> Duration {
        self.total.mul_f64(fraction)
    }

    /// Makes sure that at least this fraction of the whole budget is left, by raising the budget.
    pub fn keep_at_least(&mut self, fraction: f64) {
        self.total = self.total.max(self.spent + self.part_of_total(fraction));
    }
}
