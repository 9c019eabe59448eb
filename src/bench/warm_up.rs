//! When a runtime that compiles while it runs is ready to be timed.

use std::time::Duration;

/// Progress is judged after each stretch of calls that is this long.
pub const STRETCH: Duration = Duration::from_millis(40);
const STEADY_STRETCHES: usize = 2;
/// A time counts as a gain when it has fallen to this share, in however many steps.
const GAIN: f64 = 0.95;
/// A JVM needs about the least for a small solution, start-up included, and seldom gains after the most.
pub const MIN_ALLOWANCE: Duration = Duration::from_millis(300);
pub const MAX_ALLOWANCE: Duration = Duration::from_millis(1500);

/// How many cores a process has kept busy, on average. Zero where that is not counted.
#[derive(Debug, Clone, Copy, Default)]
pub struct Load {
    pub solving: f64,
    pub compiling: f64,
}

impl Load {
    pub fn is_parallel(self) -> bool {
        self.solving > 1.2
    }

    fn is_compiling(self) -> bool {
        self.compiling > 0.2
    }
}

#[derive(Default)]
pub struct Progress {
    time_at_last_gain: Option<f64>,
    steady_stretches: usize,
}

impl Progress {
    /// Takes a stretch's time for a pass. Times alone would mislead: they stand still while the compiler
    /// works on another core, and a machine that slows down hides their gains.
    pub fn is_over_after(&mut self, time: f64, load: Load) -> bool {
        let has_gained = self
            .time_at_last_gain
            .is_none_or(|earlier| time < GAIN * earlier);
        if has_gained {
            self.time_at_last_gain = Some(time);
        }
        self.steady_stretches = if has_gained || load.is_compiling() {
            0
        } else {
            self.steady_stretches + 1
        };
        self.steady_stretches >= STEADY_STRETCHES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_stretch(stretches: &[(f64, f64)]) -> Option<usize> {
        let mut progress = Progress::default();
        stretches.iter().position(|&(time, compiling)| {
            progress.is_over_after(
                time,
                Load {
                    solving: 1.0,
                    compiling,
                },
            )
        })
    }

    #[test]
    fn a_plateau_is_not_the_end_while_the_compiler_is_at_work() {
        let plateau = [(9.0, 0.9); 4];
        assert_eq!(
            last_stretch(&[&plateau[..], &[(3.0, 0.0); 5]].concat()),
            Some(6)
        );
    }

    #[test]
    fn where_cores_are_not_counted_the_times_decide() {
        assert_eq!(
            last_stretch(&[9.0, 5.0, 5.0, 3.0, 3.1, 2.9, 3.0].map(|time| (time, 0.0))),
            Some(5)
        );
    }
}
