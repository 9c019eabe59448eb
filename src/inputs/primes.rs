//! Finds primes, for the inputs on which arithmetic is often wrong or slow.

/// The product of these primes is above 2^63.
pub const SMALL_PRIMES: [u64; 16] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53];

/// Returns the largest prime up to `max`, or `None` if `max` is below 2.
pub fn largest_prime(max: u64) -> Option<u64> {
    (2..=max).rev().find(|&number| is_probably_prime(number))
}

/// Tests a number from 2 on, by Fermat's little theorem. A rare composite number passes, which does
/// no harm, because no constraint relies on the result.
fn is_probably_prime(number: u64) -> bool {
    if let Some(&factor) = SMALL_PRIMES
        .iter()
        .find(|&&prime| number.is_multiple_of(prime))
    {
        return number == factor;
    }
    // This computes 2^(number - 1) modulo `number`, one bit of the exponent at a time.
    let exponent = number - 1;
    let mut power: u128 = 1;
    for bit in (0..=exponent.ilog2()).rev() {
        power = power * power % u128::from(number);
        if (exponent >> bit) & 1 == 1 {
            power = power * 2 % u128::from(number);
        }
    }
    power == 1
}
