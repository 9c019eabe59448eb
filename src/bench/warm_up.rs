//! Decides when a runtime with a just-in-time compiler, such as a JVM, is ready to be timed.
//!
//! Such a runtime starts slowly, and gets faster as it compiles the solution. So it first runs the
//! cases over and over, in periods of 40 ms. It is warm after two periods in a row in which it got
//! no faster and its compiler threads were idle. This takes 0.3 to 1.5 s for a JVM.
//!
//! The compiler threads are checked because the times alone would mislead. The times stay the same
//! while the compiler is working on another core, and a machine that slows down can hide an
//! improvement.

use std::time::Duration;

/// The warm-up is assessed after each period of this length.
pub const PERIOD: Duration = Duration::from_millis(40);
const STEADY_PERIODS_NEEDED: usize = 2;
/// A time is an improvement if it is below this fraction of the time at the last improvement. So
/// several small gains add up to one improvement.
const IMPROVEMENT_FACTOR: f64 = 0.95;
/// A JVM needs about this long to start and to warm up a small solution.
pub const MIN_WARM_UP_TIME: Duration = Duration::from_millis(300);
/// A JVM seldom gets faster after this long.
pub const MAX_WARM_UP_TIME: Duration = Duration::from_millis(1500);
/// A solution that keeps more cores than this busy is running threads in parallel.
const MAX_SINGLE_THREAD_LOAD: f64 = 1.2;
/// A compiler that keeps no more than this part of a core busy counts as idle.
const MAX_IDLE_COMPILER_LOAD: f64 = 0.2;

/// How many cores a process kept busy, on average. Both fields are zero if the system cannot report
/// this.
#[derive(Debug, Clone, Copy, Default)]
pub struct CpuLoad {
    /// The load from all threads except those of the runtime's compiler.
    pub solution: f64,
    /// The load from the threads of the runtime's compiler.
    pub compiler: f64,
}

impl CpuLoad {
    /// Returns whether the solution ran several threads at the same time.
    pub fn is_parallel(self) -> bool {
        self.solution > MAX_SINGLE_THREAD_LOAD
    }
}

/// Follows the warm-up of one process.
#[derive(Default)]
pub struct WarmUpTracker {
    time_at_last_improvement: Option<f64>,
    /// For how many periods in a row there was no improvement and no compiling.
    steady_periods: usize,
}

impl WarmUpTracker {
    /// Records a period. `pass_time` is the typical time of one pass over the cases in that period.
    pub fn add_period(&mut self, pass_time: f64, load: CpuLoad) {
        let has_improved = match self.time_at_last_improvement {
            Some(earlier) => pass_time < IMPROVEMENT_FACTOR * earlier,
            None => true,
        };
        if has_improved {
            self.time_at_last_improvement = Some(pass_time);
        }
        let is_compiling = load.compiler > MAX_IDLE_COMPILER_LOAD;
        if has_improved || is_compiling {
            self.steady_periods = 0;
        } else {
            self.steady_periods += 1;
        }
    }

    pub fn is_warm(&self) -> bool {
        self.steady_periods >= STEADY_PERIODS_NEEDED
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the index of the period that ends the warm-up. Each period is a time and the
    /// compiler's load.
    fn last_period(periods: &[(f64, f64)]) -> Option<usize> {
        let mut tracker = WarmUpTracker::default();
        for (index, &(time, compiler)) in periods.iter().enumerate() {
            let load = CpuLoad {
                solution: 1.0,
                compiler,
            };
            tracker.add_period(time, load);
            if tracker.is_warm() {
                return Some(index);
            }
        }
        None
    }

    #[test]
    fn level_times_do_not_end_the_warm_up_while_the_compiler_is_working() {
        let mut periods = vec![(9.0, 0.9); 4];
        periods.extend([(3.0, 0.0); 5]);
        assert_eq!(last_period(&periods), Some(6));
    }

    #[test]
    fn the_times_decide_if_the_load_is_not_known() {
        let periods = [9.0, 5.0, 5.0, 3.0, 3.1, 2.9, 3.0].map(|time| (time, 0.0));
        assert_eq!(last_period(&periods), Some(5));
    }
}
