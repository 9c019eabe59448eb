//! Limits the effort that the generator spends on one input.
//!
//! The generator draws values and checks them, and some constraints reject almost every value. Two
//! limits end such a search: a deadline, and a number of rejected values for each *attempt* (one
//! try at making a whole input).

use std::time::Instant;

/// The clock is read only once in this many steps. A step is making or checking one value. Reading
/// the clock then costs almost nothing, and a small input is finished even if the deadline has
/// passed.
const STEPS_PER_CLOCK_READING: u64 = 1024;
/// The number of rejected values that an attempt is allowed at its start.
const INITIAL_REJECTIONS: usize = 300;
/// Each value that the generator begins to make allows this many more rejections, so that a long
/// list has a larger allowance than a short one.
const REJECTIONS_PER_VALUE: usize = 8;

/// The effort that the generator may still spend.
pub struct EffortBudget {
    deadline: Option<Instant>,
    steps: u64,
    is_out_of_time: bool,
    rejections_left: usize,
}

impl EffortBudget {
    pub fn new(deadline: Option<Instant>) -> Self {
        Self {
            deadline,
            steps: 0,
            is_out_of_time: false,
            rejections_left: 0,
        }
    }

    /// Resets the allowance of rejections for a new attempt. The deadline stays.
    pub fn start_attempt(&mut self) {
        self.rejections_left = INITIAL_REJECTIONS;
    }

    /// Counts one step of work. Returns false if the deadline has passed and the work must stop.
    pub fn take_step(&mut self) -> bool {
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_PER_CLOCK_READING)
            && let Some(deadline) = self.deadline
        {
            self.is_out_of_time = Instant::now() >= deadline;
        }
        if self.is_out_of_time {
            // This ends every loop that would otherwise try again.
            self.rejections_left = 0;
        }
        !self.is_out_of_time
    }

    /// Returns whether a step has found that the deadline has passed. It does not read the clock.
    pub fn is_out_of_time(&self) -> bool {
        self.is_out_of_time
    }

    /// Raises the allowance because the generator begins to make another value.
    pub fn start_value(&mut self) {
        self.rejections_left += REJECTIONS_PER_VALUE;
    }

    /// Raises the allowance by one, for a try that is expected to fail.
    pub fn allow_extra_rejection(&mut self) {
        self.rejections_left += 1;
    }

    pub fn count_rejection(&mut self) {
        self.rejections_left = self.rejections_left.saturating_sub(1);
    }

    /// Returns whether the attempt has used up its allowance of rejections.
    pub fn is_exhausted(&self) -> bool {
        self.rejections_left == 0
    }
}
