// There is one goal and every move can be undone, so one search from the goal answers every board.
// The compiler runs that search, by const evaluation; a call reads one byte of a 7,776-byte table.

type Board = [u8; 6];

const SOLVED: Board = [1, 2, 3, 4, 5, 0];
const NEIGHBOURS: [&[usize]; 6] = [&[1, 3], &[0, 2, 4], &[1, 5], &[0, 4], &[1, 3, 5], &[2, 4]];
/// Half of the 720 boards can be solved.
const SOLVABLE: usize = 360;
const KEYS: usize = 6_usize.pow(5);

/// The fewest moves for each board, by [`key`], or -1.
static MOVES: [i8; KEYS] = search_from_solved();

impl Solution {
    pub fn sliding_puzzle(board: Vec<Vec<i32>>) -> i32 {
        let tiles = std::array::from_fn(|cell| board[cell / 3][cell % 3] as u8);
        i32::from(MOVES[key(tiles)])
    }
}

/// The first five tiles as a number in base 6; they determine the sixth.
const fn key([a, b, c, d, e, _]: Board) -> usize {
    (((a as usize * 6 + b as usize) * 6 + c as usize) * 6 + d as usize) * 6 + e as usize
}

/// Breadth-first search. A `const fn` has no heap and no `for`, hence the array and the `while`s.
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
