// The board holds each of 0 to 5 once.
// The constraints in problem.json cannot say so, as `uniqueItems` sees only one row.

pub fn validate(board: &[Vec<i32>]) -> bool {
    let mut tiles = board.concat();
    tiles.sort_unstable();
    tiles == [0, 1, 2, 3, 4, 5]
}
