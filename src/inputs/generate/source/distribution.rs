//! The ways in which whole numbers are spread over the range that they may have.

use fastrand::Rng;

use super::notable::NotableKind;
use crate::inputs::constants::Constants;
use crate::inputs::random::{choose, near};

/// A multiple is at most this many times its factor, so that equal multiples are common.
const MAX_MULTIPLIER: i64 = 12;

/// How numbers are spread over the range that they may have.
#[derive(Clone, Copy)]
pub enum Distribution {
    /// Numbers are at most this far from the allowed number that is nearest to zero.
    NearZero(i64),
    /// Numbers are at a bound, next to a bound, or as near to zero as they can be.
    Bounds,
    /// Numbers are at most `distance` from one point. `fraction` says where in the range that point
    /// is: 0 is the lower bound, and 1 is the upper bound.
    Cluster {
        fraction: f64,
        distance: i64,
    },
    Uniform,
    /// All magnitudes are about equally likely: a number of 3 bits is as likely as one of 30 bits.
    Logarithmic,
    /// Numbers are at or next to a power, a square, a prime or the like (`notable.rs`).
    Notable,
    /// All numbers are notable in the same way, as in a list of powers of two.
    AllOfKind(NotableKind),
    /// Numbers are at or next to a constant in the source of a solution.
    NearConstant,
    /// Numbers are small multiples of one factor. They are large, but have the ties and the common
    /// divisors of small numbers. The factor is `max_factor ^ exponent`, where `max_factor` depends
    /// on the range and `exponent` is from 0 to 1.
    Multiples {
        exponent: f64,
    },
}

impl Distribution {
    pub fn random(rng: &mut Rng) -> Self {
        match rng.usize(..23) {
            // Small numbers are often equal or adjacent, which reveals more bugs than anything else.
            0..=8 => Self::NearZero(choose(rng, &[1, 2, 2, 5, 5, 10, 20, 20, 150])),
            9 | 10 => Self::Bounds,
            11 | 12 => {
                let anywhere = rng.f64();
                Self::Cluster {
                    fraction: choose(rng, &[0.0, 1.0, 1.0, 1.0, anywhere]),
                    distance: choose(rng, &[2, 5, 20, 150, 5000]),
                }
            }
            13 | 14 => Self::Uniform,
            15..=17 => Self::Logarithmic,
            18 | 19 => Self::Notable,
            20 => Self::AllOfKind(NotableKind::random(rng)),
            21 => Self::NearConstant,
            _ => Self::Multiples {
                exponent: (2.0 * rng.f64()).min(1.0),
            },
        }
    }

    /// Returns a distribution whose numbers are all at one bound, or now and then next to it.
    pub fn random_extreme(rng: &mut Rng) -> Self {
        Self::Cluster {
            // Totals overflow at the upper bounds, so those come more often.
            fraction: choose(rng, &[0.0, 1.0, 1.0, 1.0]),
            distance: choose(rng, &[0, 0, 0, 1]),
        }
    }

    /// Draws a number from `low` to `high`.
    #[inline]
    pub fn draw(self, low: i64, high: i64, constants: &Constants, rng: &mut Rng) -> i64 {
        let number = match self {
            Self::NearZero(distance) => around(0, distance, low, high, rng),
            Self::Bounds => {
                let above_low = low.saturating_add(1);
                let below_high = high.saturating_sub(1);
                let candidates = [low, low, high, high, high, above_low, below_high, 0];
                choose(rng, &candidates).clamp(low, high)
            }
            Self::Cluster { fraction, distance } => {
                // The offset is counted from the upper bound, so that rounding cannot miss it.
                let offset = (high.abs_diff(low) as f64 * (1.0 - fraction)) as u64;
                let center = if fraction == 0.0 {
                    low
                } else {
                    high.saturating_sub_unsigned(offset)
                };
                around(center, distance, low, high, rng)
            }
            Self::Uniform => rng.i64(low..=high),
            Self::Logarithmic => logarithmic(low, high, rng),
            Self::Notable => near_notable(low, high, rng),
            Self::AllOfKind(kind) => notable(kind, low, high, rng),
            Self::NearConstant => match rng.choice(constants.numbers_between(low, high)) {
                Some(&constant) => near(rng, constant),
                None => near_notable(low, high, rng),
            },
            Self::Multiples { exponent } => multiple(exponent, low, high, rng),
        };
        if (low..=high).contains(&number) {
            number
        } else {
            logarithmic(low, high, rng)
        }
    }
}

/// Draws a number from `low` to `high` that is at most `distance` from the allowed number nearest
/// to `center`.
#[inline]
pub fn around(center: i64, distance: i64, low: i64, high: i64, rng: &mut Rng) -> i64 {
    let center = center.clamp(low, high);
    let low = low.max(center.saturating_sub(distance));
    let high = high.min(center.saturating_add(distance));
    rng.i64(low..=high)
}

fn logarithmic(low: i64, high: i64, rng: &mut Rng) -> i64 {
    // A number of bits is drawn first. The distance is then at most `2^bits - 1`.
    const MAX_BITS: u32 = i64::BITS - 1;
    let nearest_to_zero = 0.clamp(low, high);
    let max_distance = nearest_to_zero
        .abs_diff(low)
        .max(nearest_to_zero.abs_diff(high));
    let max_bits = u64::BITS - max_distance.leading_zeros();
    let bits = rng.u32(..=max_bits.min(MAX_BITS));
    around(0, i64::MAX >> (MAX_BITS - bits), low, high, rng)
}

/// Returns a number at or next to a notable one. It may be outside the range.
fn near_notable(low: i64, high: i64, rng: &mut Rng) -> i64 {
    let number = notable(NotableKind::random(rng), low, high, rng);
    near(rng, number)
}

/// Returns a notable number of one kind, or its negation. It may be outside the range.
fn notable(kind: NotableKind, low: i64, high: i64, rng: &mut Rng) -> i64 {
    // Precision is lost only in the largest numbers, so those get a good share.
    let sample = match rng.usize(..6) {
        0 => high,
        1 | 2 => rng.i64(low..=high),
        _ => logarithmic(low, high, rng),
    };
    let number = kind.number_near(sample.unsigned_abs().max(1), rng);
    let number = i64::try_from(number).unwrap_or(i64::MAX);
    if sample < 0 { -number } else { number }
}

/// Returns a small multiple of a factor that depends only on `exponent` and the range. The multiple
/// may be outside the range.
fn multiple(exponent: f64, low: i64, high: i64, rng: &mut Rng) -> i64 {
    let max_factor = high.max(low.saturating_neg()) / MAX_MULTIPLIER;
    let factor = ((max_factor as f64).powf(exponent) as i64).max(2);
    let multiplier = around(0, MAX_MULTIPLIER, low / factor, high / factor, rng);
    multiplier * factor
}
