//! How often a quick call is made under one clock.

use crate::worker::Runner;

/// Reading the clock takes about 30 ns, which this makes negligible.
const SHORTEST_TIMING_NS: f64 = 5_000.0;
/// Copies of an input beyond this many values would spill out of the caches.
const MAX_VALUES_COPIED: usize = 20_000;
const MAX_REPEATS: usize = 1024;

/// A power of two, so that equal solutions are nearly always treated alike.
pub fn needed(nanoseconds: f64) -> u32 {
    ((SHORTEST_TIMING_NS / nanoseconds.max(1.0)).ceil() as u32).next_power_of_two()
}

/// For a call whose input and answer hold so many values.
pub fn most(runner: &Runner, values: usize) -> u32 {
    let most = if runner.is_divisible() {
        1
    } else {
        MAX_REPEATS
    };
    (MAX_VALUES_COPIED / values.max(1)).clamp(1, most) as u32
}
