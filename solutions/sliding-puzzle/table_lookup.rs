// Looks up the answer in a table. Every board has the same goal, and every move can be undone. So
// one breadth-first search that starts at the goal finds the answer for every board. The search is
// a `const fn`, so the compiler runs it and stores the table in the program.
//
// Cost: a call reads one byte from a table of 7,776 bytes.

type Board = [u8; 6];

const SOLVED: Board = [1, 2, 3, 4, 5, 0];
const NEIGHBOURS: [&[usize]; 6] = [&[1, 3], &[0, 2, 4], &[1, 5], &[0, 4], &[1, 3, 5], &[2, 4]];
/// Half of the 720 boards can be solved.
const SOLVABLE: usize = 360;
const KEYS: usize = 6_usize.pow(5);

/// The fewest moves that solve each board, or -1 if there is no solution. The index is [`key`].
static MOVES: [i8; KEYS] = search_from_solved();

impl Solution {
    pub fn sliding_puzzle(board: Vec<Vec<i32>>) -> i32 {
        let tiles = std::array::from_fn(|cell| board[cell / 3][cell % 3] as u8);
        i32::from(MOVES[key(tiles)])
    }
}

/// Reads the first five tiles as a number in base 6. The sixth tile is the one that is left over.
const fn key([a, b, c, d, e, _]: Board) -> usize {
    (((a as usize * 6 + b as usize) * 6 + c as usize) * 6 + d as usize) * 6 + e as usize
}

/// Fills the table by breadth-first search. A `const fn` cannot use the heap or a `for` loop, so
/// the queue is an array and the loops use `while`.
const fn search_from_solved() -> [i8; KEYS] {
    let mut moves = [-1; KEYS];
    moves[key(SOLVED)] = 0;

    // Each entry is a board and the cell of its gap.
    let mut queue = [(SOLVED, 5); SOLVABLE];
    let (mut head, mut tail) = (0, 1);
    while head < tail {
        let (board, gap) = queue[head];
        head += 1;
        let mut around = NEIGHBOURS[gap];
        while let [cell, ref rest @ ..] = *around {
            around = rest;
            let mut next = board;
            (next[gap], next[cell]) = (board[cell], 0);
            if moves[key(next)] < 0 {
                moves[key(next)] = moves[key(board)] + 1;
                queue[tail] = (next, cell);
                tail += 1;
            }
        }
    }
    moves
}
