//! Orders of growth, such as `n log n`. `verdikt bench --growth` measures one for each solution.

use std::fmt;

/// The order n^`degree` × (log n)^`logs`. An order that grows faster compares as greater.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Complexity {
    /// This is infinite for an order that outgrows every power of n, such as 2^n or n!.
    pub degree: f64,
    pub logs: u32,
}

impl Complexity {
    pub const CONSTANT: Self = Self::power(0.0);
    pub const EXPONENTIAL: Self = Self::power(f64::INFINITY);

    /// Returns the order n^`degree`.
    pub const fn power(degree: f64) -> Self {
        Self { degree, logs: 0 }
    }

    pub(super) fn times(self, other: Self) -> Self {
        Self {
            degree: self.degree + other.degree,
            logs: self.logs.saturating_add(other.logs),
        }
    }

    /// Raises the order to a power. The exponent of the logarithm is rounded up, so the square root of
    /// log n is log n.
    pub(super) fn pow(self, exponent: f64) -> Self {
        // Without this case, an infinite degree times zero would give NaN.
        if exponent == 0.0 {
            return Self::CONSTANT;
        }
        Self {
            degree: self.degree * exponent,
            logs: (f64::from(self.logs) * exponent).ceil() as u32,
        }
    }

    /// Returns the order of this order's logarithm.
    pub(super) fn log(self) -> Self {
        match self {
            Self::CONSTANT => Self::CONSTANT,
            // This is the logarithm of n! and of n^n, which are the largest orders in use.
            Self::EXPONENTIAL => Self {
                degree: 1.0,
                logs: 1,
            },
            _ => Self {
                degree: 0.0,
                logs: 1,
            },
        }
    }

    pub(super) fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    pub(super) fn min(self, other: Self) -> Self {
        if other > self { self } else { other }
    }
}

impl fmt::Display for Complexity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut factors = match self.degree {
            f64::INFINITY => return f.write_str("2^n"),
            0.0 if self.logs == 0 => return f.write_str("1"),
            0.0 => Vec::new(),
            0.5 => vec!["sqrt n".to_owned()],
            1.0 => vec!["n".to_owned()],
            1.5 => vec!["n sqrt n".to_owned()],
            degree => vec![format!("n^{degree}")],
        };
        for _ in 0..self.logs {
            factors.push("log n".to_owned());
        }
        f.write_str(&factors.join(" "))
    }
}
