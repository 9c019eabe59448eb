// Breadth-first search over the numbers 0 to 9,999, each visited at most once.
// The mistake: only states that a move leads to are checked, so a dead "0000" goes unnoticed.
// verdikt: expect WA

use std::collections::VecDeque;

impl Solution {
    pub fn open_lock(deadends: Vec<String>, target: String) -> i32 {
        let target: usize = target.parse().unwrap();
        let mut seen = [false; 10_000];
        for code in deadends {
            seen[code.parse::<usize>().unwrap()] = true;
        }
        seen[0] = true;

        let mut queue = VecDeque::from([(0, 0)]);
        while let Some((state, moves)) = queue.pop_front() {
            if state == target {
                return moves;
            }
            for place in [1, 10, 100, 1000] {
                let digit = state / place % 10;
                for steps in [1, 9] {
                    let next = state - digit * place + (digit + steps) % 10 * place;
                    if !seen[next] {
                        seen[next] = true;
                        queue.push_back((next, moves + 1));
                    }
                }
            }
        }
        -1
    }
}
