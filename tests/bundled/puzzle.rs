//! Sliding Puzzle. A state is its board's position in the sorted list of all boards.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, from_value};

use crate::{read_cases, relaxation};

type Board = Vec<Vec<i32>>;

const PROBLEM: &str = "sliding-puzzle";
const FILES: &[&str] = &[
    "boards.jsonl",
    "deepest.json",
    "examples.json",
    "near-solved.json",
    "row-ends.json",
];

/// OEIS A090034: how many boards are 0, 1, 2, ... moves from solved.
const BOARDS_PER_DEPTH: [usize; 22] = [
    1, 2, 3, 5, 6, 7, 10, 12, 12, 16, 23, 25, 28, 39, 44, 40, 29, 21, 18, 12, 6, 1,
];

fn board(case: &Value) -> Board {
    from_value(case["input"]["board"].clone()).expect("a board is a list of rows")
}

/// The fewest moves for every board, or -1.
fn answers() -> BTreeMap<Board, i32> {
    let boards: Vec<[i32; 6]> = (0..6_i32.pow(6))
        .map(|number| [7776, 1296, 216, 36, 6, 1].map(|place| number / place % 6))
        .filter(|tiles| (0..6).all(|tile| tiles.contains(&tile)))
        .collect();
    let state = |tiles| boards.binary_search(&tiles).unwrap();
    let slides = |&tiles: &[i32; 6]| {
        [(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5)]
            .into_iter()
            .filter(|&(one, other)| tiles[one] == 0 || tiles[other] == 0)
            .map(|(one, other)| {
                let mut next = tiles;
                next.swap(one, other);
                state(next)
            })
            .collect()
    };
    let neighbours: Vec<Vec<usize>> = boards.iter().map(slides).collect();
    let distances = relaxation::distances(&neighbours, state([1, 2, 3, 4, 5, 0]), &[]);
    boards
        .iter()
        .map(|tiles| vec![tiles[..3].to_vec(), tiles[3..].to_vec()])
        .zip(distances)
        .collect()
}

#[test]
fn boards_match_the_published_count_per_depth() {
    let cases = read_cases(PROBLEM, &["boards.jsonl"]);
    let distinct: BTreeSet<Board> = cases.iter().map(|(_, case)| board(case)).collect();
    assert_eq!((cases.len(), distinct.len()), (720, 720));

    let count = |moves: i32| {
        cases
            .iter()
            .filter(|(_, case)| case["expected"] == moves)
            .count()
    };
    assert_eq!((0..22).map(count).collect::<Vec<_>>(), BOARDS_PER_DEPTH);
    assert_eq!(count(-1), 360);
}

#[test]
fn stored_cases_are_valid_and_agree_with_relaxation() {
    let answers = answers();
    for (label, case) in read_cases(PROBLEM, FILES) {
        assert_eq!(case["expected"], answers[&board(&case)], "{label}");
    }
}
