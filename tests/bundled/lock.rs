//! Open the Lock. A state is its code read as a number.

use std::sync::LazyLock;

use serde_json::from_value;

use crate::{read_cases, relaxation};

#[allow(unsafe_code, reason = "the solution calls AVX2 intrinsics")]
mod bitboard {
    include!("../../solutions/open-the-lock/bitboard_bfs.rs");

    /// `open_lock` takes the AVX2 path where the processor has it.
    pub struct Solution;

    pub fn portable(deadends: Vec<String>, target: String) -> i32 {
        search(deadends, &target, advance_portable)
    }
}

const CODES: usize = 10_000;
const FILES: &[&str] = &[
    "detours.json",
    "examples.json",
    "far-500.jsonl",
    "most-dead-ends.json",
    "random.jsonl",
    "repeated-dead-ends.json",
    "start.json",
    "walled-in.json",
    "wrap-around.json",
];

static NEIGHBOURS: LazyLock<Vec<Vec<usize>>> = LazyLock::new(|| (0..CODES).map(turns).collect());

fn turns(state: usize) -> Vec<usize> {
    [1, 10, 100, 1000]
        .into_iter()
        .flat_map(|place| {
            let digit = state / place % 10;
            [1, 9].map(|steps| state - digit * place + (digit + steps) % 10 * place)
        })
        .collect()
}

fn code(state: usize) -> String {
    format!("{state:04}")
}

fn state(code: &str) -> usize {
    let state = code.parse().expect("a code is a number");
    assert!(
        state < CODES && self::code(state) == code,
        "bad code {code}"
    );
    state
}

#[test]
fn stored_cases_are_valid_and_agree_with_relaxation() {
    for (label, case) in read_cases("open-the-lock", FILES) {
        let deadends: Vec<String> = from_value(case["input"]["deadends"].clone()).expect(&label);
        let target = case["input"]["target"].as_str().expect(&label);
        assert!((1..=500).contains(&deadends.len()), "{label}");
        assert!(deadends.iter().all(|code| code != target), "{label}");

        let dead: Vec<usize> = deadends.iter().map(|code| state(code)).collect();
        let moves = relaxation::distances(&NEIGHBOURS, 0, &dead)[state(target)];
        assert_eq!(case["expected"], moves, "{label}");
    }
}

#[test]
fn portable_bitboard_agrees_with_relaxation() {
    check_on_random_locks(bitboard::portable);
}

#[test]
fn fastest_available_bitboard_agrees_with_relaxation() {
    check_on_random_locks(bitboard::Solution::open_lock);
}

/// Goes far beyond 500 dead ends: only in a crowded lock does one wrong move change the answers.
fn check_on_random_locks(open_lock: fn(Vec<String>, String) -> i32) {
    let mut random = fastrand::Rng::with_seed(752);
    let (mut longest, mut unreachable) = (0, 0);
    for draws in [1, 50, 500, 500, 3_000, 8_000, 12_000, 14_000, 16_000] {
        let mut dead: Vec<usize> = (0..draws).map(|_| random.usize(1..CODES)).collect();
        // A walled-in start would test nothing else.
        dead.retain(|state| !NEIGHBOURS[0].contains(state));
        let deadends: Vec<String> = dead.iter().copied().map(code).collect();
        let distances = relaxation::distances(&NEIGHBOURS, 0, &dead);

        let targets = std::iter::repeat_with(|| random.usize(..CODES));
        for target in targets.filter(|target| !dead.contains(target)).take(16) {
            let moves = open_lock(deadends.clone(), code(target));
            assert_eq!(moves, distances[target], "{draws} draws, target {target}");
            longest = longest.max(moves);
            unreachable += usize::from(moves < 0);
        }
    }
    assert!(longest > 20 && unreachable > 0, "the inputs are too easy");
}
