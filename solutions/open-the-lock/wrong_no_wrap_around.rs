// Breadth-first search over the numbers 0 to 9,999, each visited at most once.
// The mistake: a wheel stops at 0 and at 9, though the two are neighbours.
// verdikt: expect WA

use std::collections::VecDeque;

impl Solution {
    pub fn open_lock(deadends: Vec<String>, target: String) -> i32 {
        let target: usize = target.parse().unwrap();
        let mut seen = [false; 10_000];
        for code in deadends {
            seen[code.parse::<usize>().unwrap()] = true;
        }

        let mut queue = VecDeque::from([(0, 0)]);
        while let Some((state, moves)) = queue.pop_front() {
            if seen[state] {
                continue;
            }
            seen[state] = true;
            if state == target {
                return moves;
            }
            for place in [1, 10, 100, 1000] {
                let digit = state / place % 10;
                if digit < 9 {
                    queue.push_back((state + place, moves + 1));
                }
                if digit > 0 {
                    queue.push_back((state - place, moves + 1));
                }
            }
        }
        -1
    }
}
