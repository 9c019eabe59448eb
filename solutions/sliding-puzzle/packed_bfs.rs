// The same breadth-first search as in string_bfs.rs. The only change is that a board is an integer,
// with 4 bits for each cell: "123450" is 0x123450.
//
// Cost: up to 360 boards can be reached. For each, the search hashes 2 or 3 integers. Making a new
// board allocates no memory, which is why this version is faster.

use std::collections::{HashSet, VecDeque};

const CELLS: usize = 6;
const SOLVED: u32 = 0x12_3450;

impl Solution {
    pub fn sliding_puzzle(board: Vec<Vec<i32>>) -> i32 {
        let neighbours = neighbours(board.len(), board[0].len());
        let start = board
            .iter()
            .flatten()
            .fold(0, |state, &tile| (state << 4) | tile as u32);
        let mut seen = HashSet::from([start]);

        let mut queue = VecDeque::from([start]);
        let mut moves = 0;
        while !queue.is_empty() {
            for _ in 0..queue.len() {
                let state = queue.pop_front().unwrap();
                if state == SOLVED {
                    return moves;
                }
                let gap = (0..CELLS).find(|&cell| tile(state, cell) == 0).unwrap();
                for &cell in &neighbours[gap] {
                    let next = slide(state, cell, gap);
                    if !seen.contains(&next) {
                        seen.insert(next);
                        queue.push_back(next);
                    }
                }
            }
            moves += 1;
        }
        -1
    }
}

fn shift(cell: usize) -> usize {
    4 * (CELLS - 1 - cell)
}

fn tile(state: u32, cell: usize) -> u32 {
    (state >> shift(cell)) & 0xF
}

fn slide(state: u32, cell: usize, gap: usize) -> u32 {
    let tile = tile(state, cell);
    state ^ (tile << shift(cell)) ^ (tile << shift(gap))
}

/// Lists, for each cell, the cells that are beside, above and below it.
fn neighbours(rows: usize, columns: usize) -> Vec<Vec<usize>> {
    let mut table = vec![Vec::new(); rows * columns];
    for (cell, around) in table.iter_mut().enumerate() {
        let (row, column) = (cell / columns, cell % columns);
        if row > 0 {
            around.push(cell - columns);
        }
        if row + 1 < rows {
            around.push(cell + columns);
        }
        if column > 0 {
            around.push(cell - 1);
        }
        if column + 1 < columns {
            around.push(cell + 1);
        }
    }
    table
}
