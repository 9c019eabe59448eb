// This solution is wrong on purpose. It is a breadth-first search in which a board is an array of
// six cells. It visits each of the 720 possible boards at most once.
//
// The mistake: it treats any two cells that are next to each other in the array as neighbours. But
// cell 2 ends the top row and cell 3 starts the bottom row, so no tile can slide between them.
// verdikt: expect WA

use std::collections::{HashSet, VecDeque};

impl Solution {
    pub fn sliding_puzzle(board: Vec<Vec<i32>>) -> i32 {
        let start: [i32; 6] = std::array::from_fn(|cell| board[cell / 3][cell % 3]);
        let mut seen = HashSet::from([start]);
        let mut queue = VecDeque::from([(start, 0)]);
        while let Some((state, moves)) = queue.pop_front() {
            if state == [1, 2, 3, 4, 5, 0] {
                return moves;
            }
            let gap = state.iter().position(|&tile| tile == 0).unwrap();
            for step in [-1, 1, -3, 3] {
                let cell = gap as i32 + step;
                if (0..6).contains(&cell) {
                    let mut next = state;
                    next.swap(gap, cell as usize);
                    if seen.insert(next) {
                        queue.push_back((next, moves + 1));
                    }
                }
            }
        }
        -1
    }
}
