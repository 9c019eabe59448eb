// The same breadth-first search as in string_bfs.rs. The only change is that a state is an integer,
// with 4 bits for each wheel: "0219" is 0x0219.
//
// Cost: there are up to 10,000 states. For each, the search hashes 8 integers. Making a new state
// allocates no memory, which is why this version is faster.

use std::collections::{HashSet, VecDeque};

impl Solution {
    pub fn open_lock(deadends: Vec<String>, target: String) -> i32 {
        let start = 0;
        let target = pack(&target);
        let mut seen: HashSet<u16> = deadends.iter().map(|code| pack(code)).collect();
        if seen.contains(&start) || seen.contains(&target) {
            return -1;
        }
        seen.insert(start);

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
                        let next = turn(state, wheel, steps);
                        if !seen.contains(&next) {
                            seen.insert(next);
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

fn pack(code: &str) -> u16 {
    code.bytes()
        .fold(0, |state, digit| (state << 4) | u16::from(digit - b'0'))
}

fn turn(state: u16, wheel: usize, steps: u16) -> u16 {
    let shift = 4 * (3 - wheel);
    let digit = (state >> shift) & 0xF;
    (state & !(0xF << shift)) | (((digit + steps) % 10) << shift)
}
