// Breadth-first search from the given board. A state is the board's two rows joined into a string,
// such as "123405", where 0 is the gap. A move slides a neighbouring tile into the gap. The search
// visits all the boards that are one move away, then two moves away, and so on.
//
// Cost: up to 360 boards can be reached. For each, the search allocates and hashes 2 or 3 strings.

use std::collections::{HashSet, VecDeque};

const SOLVED: &str = "123450";

impl Solution {
    pub fn sliding_puzzle(board: Vec<Vec<i32>>) -> i32 {
        let neighbours = neighbours(board.len(), board[0].len());
        let start: String = board
            .iter()
            .flatten()
            .map(|&tile| char::from(b'0' + tile as u8))
            .collect();
        let mut seen = HashSet::from([start.clone()]);

        let mut queue = VecDeque::from([start]);
        let mut moves = 0;
        while !queue.is_empty() {
            for _ in 0..queue.len() {
                let state = queue.pop_front().unwrap();
                if state == SOLVED {
                    return moves;
                }
                let gap = state.find('0').unwrap();
                for &cell in &neighbours[gap] {
                    let next = slide(&state, cell, gap);
                    if !seen.contains(&next) {
                        seen.insert(next.clone());
                        queue.push_back(next);
                    }
                }
            }
            moves += 1;
        }
        -1
    }
}

fn slide(state: &str, cell: usize, gap: usize) -> String {
    let mut tiles = state.as_bytes().to_vec();
    tiles.swap(cell, gap);
    String::from_utf8(tiles).unwrap()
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
