//! Quantities to three significant digits.

use std::time::Duration;

pub fn digits(number: f64) -> String {
    let decimals = match number {
        99.95.. => 0,
        9.995.. => 1,
        _ => 2,
    };
    format!("{number:.decimals$}")
}

pub fn nanoseconds(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (scale, unit) = units
        .into_iter()
        .find(|(scale, _)| nanoseconds >= scale * 0.9995)
        .unwrap_or((1.0, "ns"));
    format!("{} {unit}", digits(nanoseconds / scale))
}

pub fn duration(duration: Duration) -> String {
    nanoseconds(duration.as_nanos() as f64)
}

pub fn bytes(bytes: u64) -> String {
    match [(30, "GB"), (20, "MB"), (10, "KB")]
        .into_iter()
        .find(|(shift, _)| bytes >> shift > 0)
    {
        Some((shift, unit)) => format!("{} {unit}", digits(bytes as f64 / f64::from(1 << shift))),
        None => format!("{bytes} B"),
    }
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
