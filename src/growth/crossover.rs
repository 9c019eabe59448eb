//! Finds the input sizes at which one solution overtakes another.
//!
//! A simple quadratic solution often beats a clever one on small inputs, and loses on large inputs.
//! The size n at which their times are equal is their crossover. It is interpolated between the two
//! measured sizes on either side, on a log-log scale.

use super::measurements::SizePoint;

/// One solution is clearly faster than another only if their times differ by this factor.
const CLEAR_LEAD: f64 = 1.25;

/// The size from which one solution is faster than another. Solutions are given by their indices.
pub struct Crossover {
    /// The solution that is faster on large inputs.
    pub winner: usize,
    /// The solution that is faster on small inputs.
    pub loser: usize,
    pub n: u64,
}

/// How far one solution is ahead of another at one size.
#[derive(Clone, Copy)]
struct Lead {
    log_n: f64,
    /// The logarithm of the other solution's time divided by this solution's time. It is negative
    /// where this solution is the slower one.
    log_ratio: f64,
}

/// Returns every crossover between two solutions, given the measured points of each solution.
pub fn find_crossovers(points: &[&[SizePoint]]) -> Vec<Crossover> {
    let mut crossovers = Vec::new();
    for first in 0..points.len() {
        for second in first + 1..points.len() {
            for (winner, loser) in [(first, second), (second, first)] {
                if let Some(n) = overtaking_size(points[winner], points[loser]) {
                    crossovers.push(Crossover { winner, loser, n });
                }
            }
        }
    }
    crossovers
}

/// Returns the size at which `winner` overtakes `loser` for the last time.
///
/// Noise must not count as a crossover. So this returns `None` unless `winner` is clearly slower at
/// two sizes or more, faster at the last two sizes, and clearly faster at the very last.
fn overtaking_size(winner: &[SizePoint], loser: &[SizePoint]) -> Option<u64> {
    let mut leads = Vec::new();
    for point in winner {
        if let Some(rival) = loser.iter().find(|rival| rival.n == point.n) {
            leads.push(Lead {
                log_n: (point.n as f64).ln(),
                log_ratio: (rival.nanoseconds / point.nanoseconds).ln(),
            });
        }
    }
    let last_behind = leads.iter().rposition(|lead| lead.log_ratio <= 0.0)?;
    // The pattern matches only if at least two sizes follow the last size where `winner` is behind.
    let [behind, ahead, .., last] = leads[last_behind..] else {
        return None;
    };
    let clear_lead = CLEAR_LEAD.ln();
    let clearly_behind_count = leads
        .iter()
        .filter(|lead| lead.log_ratio < -clear_lead)
        .count();
    if clearly_behind_count < 2 || last.log_ratio <= clear_lead {
        return None;
    }
    // Find where the straight line from `behind` to `ahead` has a `log_ratio` of zero.
    let distance = ahead.log_n - behind.log_n;
    let log_n = behind.log_n + distance * behind.log_ratio / (behind.log_ratio - ahead.log_ratio);
    Some(log_n.exp().round() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::inputs::InputShape;

    /// Makes up times at the powers of two up to 2^20, with a fixed cost of 30 ns.
    fn points(cost: fn(f64) -> f64) -> Vec<SizePoint> {
        let sizes = (0..=20).map(|power| 1_u64 << power);
        sizes
            .map(|n| SizePoint {
                n,
                shape: InputShape::Random,
                nanoseconds: 30.0 + cost(n as f64),
                bytes: None,
            })
            .collect()
    }

    #[test]
    fn a_solution_overtakes_another_only_if_it_was_clearly_slower_before() {
        let quadratic = points(|n| n * n);
        let linear = points(|n| 100.0 * n);
        let similar_linear = points(|n| 110.0 * n - 20.0);
        let crossovers = find_crossovers(&[&quadratic, &linear, &similar_linear]);
        let pairs: Vec<_> = crossovers
            .iter()
            .map(|found| (found.winner, found.loser))
            .collect();
        assert_eq!(pairs, [(1, 0), (2, 0)]);
        assert!((81..=100).contains(&crossovers[0].n));
        assert!((101..=120).contains(&crossovers[1].n));
    }
}
