// This solution is wrong on purpose. Like remainders.rs, it counts the running totals by their
// remainder. Its cost is one look-up in a hash map for each day.
//
// The mistake: in Rust, `%` keeps the sign of the total. With k = 2, the totals -1 and 1 get the
// remainders -1 and 1. They do not match, so the stretch between them is not counted.
// verdikt: expect WA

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
            let earlier = times_seen.entry(total % partners).or_default();
            stretches += *earlier;
            *earlier += 1;
        }
        println!("{stretches}");
    }
}
