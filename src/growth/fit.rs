//! From measurements at rising sizes to an order of growth.

use crate::model::Complexity;

#[derive(Debug, Clone, Copy, Default)]
pub struct Fit {
    pub order: Option<Complexity>,
    pub exponent: Option<f64>,
    pub has_log_factor: Option<bool>,
}

impl Fit {
    pub fn of(points: &[(f64, f64)]) -> Self {
        let [.., a, _, b] = points else { return Self::default() };
        let exponent = (b.1 / a.1).ln() / (b.0 / a.0).ln();
        Self {
            order: Some(Complexity::power(exponent.round().max(0.0))),
            exponent: Some(exponent),
            has_log_factor: None,
        }
    }
}
