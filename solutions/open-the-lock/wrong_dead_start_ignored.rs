// This solution is wrong on purpose. It is a breadth-first search in which a state is a number from
// 0 to 9,999. It visits each state at most once, and tries 8 moves from each.
//
// The mistake: it checks for a dead end only after a move. If the start, "0000", is itself a dead
// end, the answer should be -1, but the search continues.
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
