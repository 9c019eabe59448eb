//! Finds the numbers on which arithmetic is often slowest, such as primes.

use crate::inputs::primes::{self, SMALL_PRIMES};

/// A kind of number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SpecialNumber {
    Prime,
    /// The square of a prime, whose smallest factor is as large as a factor can be.
    PrimeSquare,
    /// A number that has more divisors than every smaller number, such as 720.
    HighlyComposite,
    /// One less than a power of two, such as 255.
    AllBitsSet,
}

impl SpecialNumber {
    pub const ALL: [Self; 4] = [
        Self::Prime,
        Self::HighlyComposite,
        Self::PrimeSquare,
        Self::AllBitsSet,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Prime => "prime",
            Self::PrimeSquare => "square of a prime",
            Self::HighlyComposite => "many divisors",
            Self::AllBitsSet => "all bits set",
        }
    }

    /// Returns the largest number of this kind from `low` to `high`, if there is one.
    pub(super) fn largest_between(self, low: i64, high: i64) -> Option<i64> {
        if high < 1 {
            return None;
        }
        let number = match self {
            Self::Prime => largest_prime(high)?,
            Self::PrimeSquare => largest_prime(high.isqrt())?.pow(2),
            Self::HighlyComposite => most_divisors(high, &SMALL_PRIMES, u32::MAX).number,
            Self::AllBitsSet => ((1_u64 << (high as u64 + 1).ilog2()) - 1) as i64,
        };
        if number >= low { Some(number) } else { None }
    }
}

#[derive(Clone, Copy)]
struct Composite {
    number: i64,
    divisor_count: u64,
}

/// Returns the smallest of the numbers up to `max` that have the most divisors. Its prime factors
/// are among `primes`, and none occurs over `max_exponent` times.
///
/// In such a number, a larger prime never occurs more often than a smaller one. That leaves only
/// some ten thousand numbers to try, even if `max` is 10^18.
fn most_divisors(max: i64, primes: &[u64], max_exponent: u32) -> Composite {
    let mut best = Composite {
        number: 1,
        divisor_count: 1,
    };
    let Some((&prime, larger_primes)) = primes.split_first() else {
        return best;
    };
    let prime = prime as i64;
    let mut power = 1;
    let mut exponent = 0;
    while exponent < max_exponent && power <= max / prime {
        power *= prime;
        exponent += 1;
        let rest = most_divisors(max / power, larger_primes, exponent);
        let number = power * rest.number;
        let divisor_count = u64::from(exponent + 1) * rest.divisor_count;
        let is_smaller_tie = divisor_count == best.divisor_count && number < best.number;
        if divisor_count > best.divisor_count || is_smaller_tie {
            best = Composite {
                number,
                divisor_count,
            };
        }
    }
    best
}

fn largest_prime(max: i64) -> Option<i64> {
    let prime = primes::largest_prime(max.try_into().ok()?)?;
    Some(prime as i64)
}
