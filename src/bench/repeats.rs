//! Decides how many times to repeat a quick call between two readings of the clock.
//!
//! A call that takes 20 ns cannot be timed alone, because reading the clock takes longer than that.
//! So the call is repeated, each time on its own copy of the input, and the total time is divided
//! by the number of repeats.

use crate::worker::Runner;

/// The repeats should take this long in total. Reading the clock, about 30 ns, is then negligible.
const MIN_TOTAL_NANOSECONDS: f64 = 5_000.0;
/// If all the copies together held more values than this, they would not fit in the CPU's caches.
const MAX_VALUES_COPIED: usize = 20_000;
const MAX_REPEATS: usize = 1024;

/// Returns how many repeats a call of this duration needs. The number is rounded up to a power of
/// two, so that equally fast solutions nearly always get the same number.
pub fn needed(call_nanoseconds: f64) -> u32 {
    let repeats = (MIN_TOTAL_NANOSECONDS / call_nanoseconds.max(1.0)).ceil() as u32;
    repeats.next_power_of_two()
}

/// Returns the largest number of repeats that is allowed for a call whose input and answer together
/// hold `value_count` values, such as numbers and characters.
pub fn max_allowed(runner: &Runner, value_count: usize) -> u32 {
    // A runner that isolates calls starts its program again for each call, so it cannot repeat a
    // call between two readings of the clock.
    if runner.isolates_calls() {
        return 1;
    }
    (MAX_VALUES_COPIED / value_count.max(1)).clamp(1, MAX_REPEATS) as u32
}
