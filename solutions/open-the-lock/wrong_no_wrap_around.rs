// This solution is wrong on purpose. It is a breadth-first search in which a state is a number from
// 0 to 9,999. It visits each state at most once, and tries up to 8 moves from each.
//
// The mistake: it never turns a wheel from 9 to 0, or from 0 to 9. So it needs nine moves to reach
// "0009", although one move is enough.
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
