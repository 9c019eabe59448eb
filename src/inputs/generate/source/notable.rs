//! Makes *notable* numbers: those at which code often changes its behaviour, and which an even draw
//! from a wide range would never hit. They are powers, squares, primes, numbers with a pattern in
//! their digits, and the limits of the usual number types.

use fastrand::Rng;

use crate::inputs::primes::{SMALL_PRIMES, largest_prime};
use crate::inputs::random::choose;

/// The numbers near which arithmetic overflows, loses precision or wraps around a modulus.
const LIMITS: [u64; 12] = [
    // These are the limits of 16-bit and 32-bit integers, and of the whole numbers that `float` and
    // `double` hold exactly.
    1 << 15,
    1 << 16,
    1 << 24,
    1 << 31,
    1 << 32,
    1 << 53,
    // These are the square roots of 2^31, 2^53 and 2^63, and the cube root of 2^63.
    46_340,
    94_906_265,
    3_037_000_499,
    1 << 21,
    // These are the usual moduli.
    998_244_353,
    1_000_000_007,
];

/// A kind of notable number.
#[derive(Clone, Copy)]
pub enum NotableKind {
    PowerOf(u64),
    Square,
    Cube,
    /// A sum such as 1 + 2 + 3 + 4.
    Triangular,
    Prime,
    ProductOfTwoPrimes,
    /// A product whose factors are among this many of the smallest primes.
    ProductOfSmallPrimes(usize),
    Limit,
    DigitPattern,
}

impl NotableKind {
    pub fn random(rng: &mut Rng) -> Self {
        match rng.usize(..18) {
            0..=2 => Self::PowerOf(2),
            3 | 4 => Self::PowerOf(10),
            5 => Self::PowerOf(rng.u64(3..10)),
            6 | 7 => Self::Square,
            8 => Self::Cube,
            9 => Self::Triangular,
            10 => Self::Prime,
            11 => Self::ProductOfTwoPrimes,
            12..=14 => Self::ProductOfSmallPrimes(choose(rng, &[2, 2, 3, 4, 8])),
            15 => Self::Limit,
            _ => Self::DigitPattern,
        }
    }

    /// Returns a number of this kind that has about the magnitude of `size`, which must be
    /// positive. The number may be above `size`, but has no more digits.
    pub fn number_near(self, size: u64, rng: &mut Rng) -> u64 {
        let root = size.isqrt();
        match self {
            Self::PowerOf(base) => base.pow(size.ilog(base)),
            Self::Square => root * root,
            Self::Cube => cube_up_to(size),
            Self::Triangular => root * (root + 1) / 2,
            Self::Prime => prime_up_to(size),
            Self::ProductOfTwoPrimes => {
                let prime = prime_up_to(root);
                prime * prime_up_to(choose(rng, &[prime, prime - 1]))
            }
            Self::ProductOfSmallPrimes(count) => product_up_to(size, &SMALL_PRIMES[..count], rng),
            Self::Limit => limit_up_to(size, rng),
            Self::DigitPattern => with_digit_pattern(size, rng),
        }
    }
}

fn cube_up_to(max: u64) -> u64 {
    // The floating-point root may be one too large.
    let root = (max as f64).cbrt().round() as u64;
    if root.pow(3) <= max {
        root.pow(3)
    } else {
        (root - 1).pow(3)
    }
}

/// Returns the largest prime up to `max`, or 1 if there is none.
fn prime_up_to(max: u64) -> u64 {
    largest_prime(max).unwrap_or(1)
}

/// Multiplies primes that are drawn from `primes`, for as long as the product stays within `max`.
fn product_up_to(max: u64, primes: &[u64], rng: &mut Rng) -> u64 {
    let mut product: u64 = 1;
    loop {
        match product.checked_mul(choose(rng, primes)) {
            Some(larger) if larger <= max => product = larger,
            _ => return product,
        }
    }
}

/// Returns one of the [`LIMITS`] up to `max`, or `max` if there is none.
fn limit_up_to(max: u64, rng: &mut Rng) -> u64 {
    let limits: Vec<u64> = LIMITS.into_iter().filter(|&limit| limit <= max).collect();
    rng.choice(limits).unwrap_or(max)
}

/// Returns a number with as many digits as `number`, such as 7777, 4114, 5300, 5399 or 9090.
fn with_digit_pattern(number: u64, rng: &mut Rng) -> u64 {
    let mut digits = number.to_string().into_bytes();
    let length = digits.len();
    let first = digits[0];
    let kept = rng.usize(1..=length);
    match rng.usize(..5) {
        0 => digits.fill(first),
        1 => {
            for index in 0..length / 2 {
                digits[length - 1 - index] = digits[index];
            }
        }
        2 => digits[kept..].fill(b'0'),
        3 => digits[kept..].fill(b'9'),
        _ => {
            let second = choose(rng, b"0019");
            digits[1..].fill_with(|| choose(rng, &[first, second]));
        }
    }
    let append = |number: u64, digit: &u8| 10 * number + u64::from(digit - b'0');
    digits.iter().fold(0, append)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_gives_its_number() {
        let mut rng = Rng::with_seed(1);
        for (kind, size, number) in [
            (NotableKind::PowerOf(3), 100, 81),
            (NotableKind::Square, 99, 81),
            (NotableKind::Cube, 10_u64.pow(18) - 1, 999_999_u64.pow(3)),
            (NotableKind::Triangular, 100, 55),
            (NotableKind::Prime, 1_000_000_008, 1_000_000_007),
            (NotableKind::Prime, 1 << 63, (1 << 63) - 25),
        ] {
            assert_eq!(kind.number_near(size, &mut rng), number);
        }
    }

    #[test]
    fn no_size_gives_a_number_with_more_digits() {
        let mut rng = Rng::with_seed(1);
        for size in [1, 2, 3, 9, 10, 1 << 32, 1 << 63].repeat(100) {
            let number = NotableKind::random(&mut rng).number_near(size, &mut rng);
            assert!(number.ilog10() <= size.ilog10(), "{number} for {size}");
        }
    }
}
