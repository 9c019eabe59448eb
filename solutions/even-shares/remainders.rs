// Keeps a running total of the coins. The sum of a stretch of days is a multiple of k exactly when
// the totals before and after the stretch have the same remainder by k. So a hash map counts the
// remainders seen so far, and each day adds the count for its own remainder to the answer.
//
// Cost: one look-up in the hash map for each day, and up to n + 1 entries in the map.
// verdikt: time O(n)

use std::collections::HashMap;
use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut numbers = input
        .split_whitespace()
        .map(|word| word.parse::<i64>().unwrap());
    let mut next = || numbers.next().unwrap();
    for _ in 0..next() {
        let (days, partners) = (next(), next());
        let mut times_seen = HashMap::from([(0, 1_u64)]);
        let (mut total, mut stretches) = (0, 0);
        for _ in 0..days {
            total += next();
            let earlier = times_seen.entry(total.rem_euclid(partners)).or_default();
            stretches += *earlier;
            *earlier += 1;
        }
        println!("{stretches}");
    }
}
