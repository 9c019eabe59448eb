//! Formats times and amounts of memory with three significant digits and a suitable unit.

use std::time::Duration;

/// Each unit of time with its length in nanoseconds, from the largest to the smallest.
const TIME_UNITS: [(&str, f64); 3] = [("s", 1e9), ("ms", 1e6), ("µs", 1e3)];
/// Each unit of memory with its size in bytes, from the largest to the smallest.
const MEMORY_UNITS: [(&str, u64); 3] = [("GB", 1 << 30), ("MB", 1 << 20), ("KB", 1 << 10)];
/// From this fraction of a unit on, rounding gives a whole unit: 999.6 ns is shown as `1.00 µs`.
const ROUNDS_TO_ONE: f64 = 0.9995;

/// Formats a number as `1.23`, `12.3` or `123`. A larger number keeps all of its whole digits.
pub fn three_digits(number: f64) -> String {
    // The bounds are the numbers that round up to 100 and to 10.
    let decimals = match number {
        99.95.. => 0,
        9.995.. => 1,
        _ => 2,
    };
    format!("{number:.decimals$}")
}

/// Formats a time that is given in nanoseconds, for example as `21.8 ms`.
pub fn nanoseconds(nanoseconds: f64) -> String {
    for (unit, length) in TIME_UNITS {
        if nanoseconds >= length * ROUNDS_TO_ONE {
            return format!("{} {unit}", three_digits(nanoseconds / length));
        }
    }
    format!("{} ns", three_digits(nanoseconds))
}

pub fn duration(duration: Duration) -> String {
    nanoseconds(duration.as_nanos() as f64)
}

/// Formats an amount of memory, for example as `1.50 KB`.
pub fn bytes(bytes: u64) -> String {
    for (unit, size) in MEMORY_UNITS {
        if bytes >= size {
            return format!("{} {unit}", three_digits(bytes as f64 / size as f64));
        }
    }
    format!("{bytes} B")
}

/// Rounds a measured time to whole nanoseconds for JSON. The result is never zero.
pub fn whole_nanoseconds(nanoseconds: f64) -> u64 {
    (nanoseconds.round() as u64).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_up_moves_to_the_next_unit() {
        assert_eq!(
            [12.34, 999.4, 999.6, 2.5e9].map(nanoseconds),
            ["12.3 ns", "999 ns", "1.00 µs", "2.50 s"]
        );
        assert_eq!(
            [1023, 1536, 256 << 20].map(bytes),
            ["1023 B", "1.50 KB", "256 MB"]
        );
    }
}
