// Counts the running totals by their remainder, with one look-up in a hash map a day.
// The mistake: `%` keeps the sign, so a total in debt never matches one in credit.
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
