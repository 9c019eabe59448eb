//! The points that an order of growth is fitted to: a cost at each input size n.

/// Nothing is concluded from fewer points than this.
pub const MIN_POINTS: usize = 6;

/// A size, and the time or the memory that was needed at that size.
#[derive(Clone, Copy)]
pub struct FitPoint {
    pub n: f64,
    pub cost: f64,
}

impl FitPoint {
    pub fn new(n: f64, cost: f64) -> Self {
        Self { n, cost }
    }
}

/// Returns the largest size divided by the smallest.
pub fn size_range(points: &[FitPoint]) -> f64 {
    points[points.len() - 1].n / points[0].n
}

/// Returns the slope between two points on a log-log scale, where `n^k` is a line with the slope
/// `k`.
pub fn slope(from: FitPoint, to: FitPoint) -> f64 {
    (to.cost / from.cost).ln() / (to.n / from.n).ln()
}
