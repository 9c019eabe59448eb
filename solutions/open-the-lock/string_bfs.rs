// Breadth-first search from "0000". A state is the lock's four digits, stored as a string. The
// search visits all the states that are one move away, then two moves away, and so on. One hash set
// holds both the dead ends and the visited states, because the search must not enter either.
//
// Cost: there are up to 10,000 states. For each, the search allocates and hashes 8 new strings.

use std::collections::{HashSet, VecDeque};

impl Solution {
    pub fn open_lock(deadends: Vec<String>, target: String) -> i32 {
        let start = String::from("0000");
        let mut seen: HashSet<String> = deadends.into_iter().collect();
        if seen.contains(&start) || seen.contains(&target) {
            return -1;
        }
        seen.insert(start.clone());

        let mut queue = VecDeque::from([start]);
        let mut moves = 0;
        while !queue.is_empty() {
            for _ in 0..queue.len() {
                let state = queue.pop_front().unwrap();
                if state == target {
                    return moves;
                }
                for wheel in 0..4 {
                    // Turning a wheel up nine times is the same as turning it down once.
                    for steps in [1, 9] {
                        let next = turn(&state, wheel, steps);
                        if !seen.contains(&next) {
                            seen.insert(next.clone());
                            queue.push_back(next);
                        }
                    }
                }
            }
            moves += 1;
        }
        -1
    }
}

fn turn(state: &str, wheel: usize, steps: u8) -> String {
    let mut digits = state.as_bytes().to_vec();
    digits[wheel] = b'0' + (digits[wheel] - b'0' + steps) % 10;
    String::from_utf8(digits).unwrap()
}
