//! The main loop of a search for a failure: make a batch of inputs, run it, and repeat.
//!
//! The first batch has one input. After a batch that takes less than [`TARGET_BATCH_TIME`], the
//! next batch is twice as large. After a slower batch, the next is half as large. So fast solutions
//! get thousands of inputs at once, and a search among slow solutions still stops on time.

use std::fmt::Arguments;
use std::ops::Range;
use std::time::{Duration, Instant};

use super::{Finding, Search};
use crate::error::Result;
use crate::model::Value;
use crate::parallel;

/// A batch should take about this long. That makes the cost of starting threads and of waiting for
/// the solutions' processes small, and still lets the search stop on time.
const TARGET_BATCH_TIME: Duration = Duration::from_millis(40);
const MAX_BATCH_SIZE: u64 = 4096;
/// From this size on, making a batch takes about as long as running it. So the next batch is made
/// while the solutions run.
const MIN_PREFETCHED_BATCH_SIZE: u64 = 512;

/// Divides the inputs of a search into batches. An input's *position* is its number: 0, 1, 2 and so
/// on.
struct BatchPlanner {
    next_position: u64,
    size: u64,
}

impl BatchPlanner {
    fn next_positions(&mut self) -> Range<u64> {
        let start = self.next_position;
        self.next_position += self.size;
        start..self.next_position
    }

    fn adapt_size(&mut self, last_batch_time: Duration) {
        self.size = if last_batch_time < TARGET_BATCH_TIME {
            (2 * self.size).min(MAX_BATCH_SIZE)
        } else {
            self.size.div_ceil(2)
        };
    }
}

impl Search<'_> {
    /// Tries inputs until one fails, or until the search has to stop.
    pub(super) fn find_counterexample(&mut self, progress: &dyn Fn(Arguments)) -> Result<Finding> {
        let seed = self.options.seed;
        let deadline = self.deadline();
        let mut planner = BatchPlanner {
            next_position: 0,
            size: 1,
        };
        // The inputs of the current batch that have not been tried yet.
        let mut batch: Vec<Vec<Value>> = Vec::new();
        // The next batch, if it was made while the solutions were running.
        let mut prefetched: Option<Result<Vec<Vec<Value>>>> = None;

        while !self.should_stop(planner.next_position) {
            let runs = self.runs;
            progress(format_args!(
                "seed {seed}: tried {runs} inputs, no failure yet"
            ));
            self.limit_generation_time();
            let batch_start = Instant::now();
            if batch.is_empty() {
                batch = match prefetched.take() {
                    Some(inputs) => inputs?,
                    None => self
                        .provider
                        .search_inputs(seed, planner.next_positions())?,
                };
                if batch.is_empty() && self.provider.has_tried_every_input() {
                    break;
                }
                let runs_left = self.options.max_runs - self.runs;
                batch.truncate(usize::try_from(runs_left).unwrap_or(usize::MAX));
            }

            let result = if planner.size >= MIN_PREFETCHED_BATCH_SIZE && prefetched.is_none() {
                let positions = planner.next_positions();
                let (next_batch, result) = parallel::join(
                    || self.provider.search_inputs(seed, positions),
                    || self.cross_check.try_batch(&batch, deadline),
                );
                prefetched = Some(next_batch);
                result?
            } else {
                self.cross_check.try_batch(&batch, deadline)?
            };
            self.runs += result.tried as u64;
            if let Some(attempt) = result.failed {
                return self.confirm_and_shrink(attempt, progress);
            }
            batch.drain(..result.tried);
            planner.adapt_size(batch_start.elapsed());
        }

        // A broken generator or validator is an error even if its batch was never run.
        if let Some(Err(error)) = prefetched {
            return Err(error);
        }
        Ok(Finding::Nothing)
    }
}
