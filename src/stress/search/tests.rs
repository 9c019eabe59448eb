//! Tests of a search that is run in several steps, as `verdikt check` runs it.
//!
//! The problem is always `f(n)` for `n` from 0 to 20, so a search ends when it has tried each input.

use std::fs;
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;

use super::{Finding, Goal, Search, SearchOptions};
use crate::error::{Diagnostics, Error};
use crate::language::BuildError;
use crate::model::Value;
use crate::stress::{Attempt, build_all};
use crate::words::NO_PROGRESS;
use crate::workspace::{Solution, Suite, Workspace};

const INPUT_COUNT: u64 = 21;
/// No search here needs this time. It only turns a hang into a failure.
const ENOUGH_TIME: Duration = Duration::from_secs(120);
const RIGHT: &str = "def f(n): return 2 * n";
const REFERENCE: &str = "# verdikt: reference\ndef f(n): return 2 * n";
const WRONG_FOR_7: &str = "def f(n): return 0 if n == 7 else 2 * n";
const CRASHES_FOR_7: &str = "def f(n): return 1 // (n - 7) * 0 + 2 * n";
const HANGS_FOR_7: &str = "def f(n):\n    while n == 7: pass\n    return 2 * n";

struct Fixture {
    suite: Suite,
    _folder: TempDir,
}

impl Fixture {
    /// Creates the problem with these Python solutions, which become the members 0, 1 and so on.
    fn new(solutions: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        let problem = json!({
            "name": "f",
            "params": [{"name": "n", "type": "integer"}],
            "return": {"type": "integer"},
            "constraints": ["0 <= n <= 20"],
            "timeLimitMs": 200,
        });
        write("cases/p/problem.json", &problem.to_string());
        for (member, text) in solutions.iter().enumerate() {
            write(&format!("solutions/p/s{member}.py"), text);
        }
        let workspace = Workspace::from_root(folder.path()).unwrap();
        let suite = workspace.open_problem("p", NO_PROGRESS, &mut Diagnostics::default());
        Self {
            suite: suite.unwrap(),
            _folder: folder,
        }
    }

    /// Returns `None` if Python is not installed.
    fn search(&self) -> Option<Search<'_>> {
        let is_strict = std::env::var("VERDIKT_STRICT").is_ok_and(|value| value == "1");
        let builder = self.suite.workspace.builder(is_strict);
        let solutions: Vec<&Solution> = self.suite.solutions().collect();
        let results = build_all(&builder, &self.suite, &solutions);
        let mut members = Vec::new();
        for (solution, result) in solutions.into_iter().zip(results) {
            match result {
                Err(BuildError::Unavailable(_)) => return None,
                result => members.push((solution, result.map_err(Error::from).unwrap())),
            }
        }
        let options = SearchOptions {
            seed: 1,
            wants_slowest: false,
            max_size: usize::MAX,
            max_runs: u64::MAX,
            max_time: None,
            shrink_time: Duration::from_millis(1),
        };
        Some(Search::build(&builder, &self.suite, members, options).unwrap())
    }
}

fn next_failure(search: &mut Search, time: Duration) -> Option<Attempt> {
    match search.run_for(Goal::Failure, time, NO_PROGRESS).unwrap() {
        Finding::Counterexample { attempt, .. } => Some(attempt),
        Finding::Nothing | Finding::Slowest(_) => None,
    }
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn a_crash_does_not_hide_a_disagreement_on_the_same_input() {
    let fixture = Fixture::new(&[CRASHES_FOR_7, WRONG_FOR_7, RIGHT, RIGHT]);
    let Some(mut search) = fixture.search() else {
        return;
    };
    let crash = next_failure(&mut search, ENOUGH_TIME).unwrap();
    assert_eq!(crash.culprits(), [0]);
    search.retire(0);

    let disagreement = next_failure(&mut search, ENOUGH_TIME).unwrap();
    assert_eq!(disagreement.input, [Value::Int(7)]);
    assert_eq!(disagreement.answer_groups, [vec![2, 3], vec![1]]);
    assert!(disagreement.culprits().is_empty());
    search.retire(1);

    assert!(next_failure(&mut search, ENOUGH_TIME).is_none());
    let evidence = search.evidence(2);
    assert_eq!(
        (evidence.runs, evidence.compared),
        (INPUT_COUNT, INPUT_COUNT)
    );
    assert_eq!(evidence.compared_sizes.get("n"), 20);
    assert!(search.count_if_all_were_compared(2).is_some());
    assert!(search.count_if_all_were_compared(0).is_none());
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn a_reference_outweighs_a_majority_and_does_not_run_alone() {
    let fixture = Fixture::new(&[WRONG_FOR_7, WRONG_FOR_7, REFERENCE]);
    let Some(mut search) = fixture.search() else {
        return;
    };
    let attempt = next_failure(&mut search, ENOUGH_TIME).unwrap();
    assert_eq!(attempt.culprits(), [0, 1]);
    assert_eq!(attempt.answer_groups, [vec![0, 1], vec![2]]);

    search.retire(0);
    search.retire(1);
    let runs = search.runs;
    assert!(next_failure(&mut search, ENOUGH_TIME).is_none());
    assert_eq!(search.runs, runs);
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn each_call_returns_one_of_the_timeouts_that_were_set_aside() {
    let fixture = Fixture::new(&[HANGS_FOR_7, HANGS_FOR_7, RIGHT]);
    let Some(mut search) = fixture.search() else {
        return;
    };
    let first = next_failure(&mut search, ENOUGH_TIME).unwrap();
    let second = next_failure(&mut search, Duration::ZERO).unwrap();
    let mut culprits = [first.culprits(), second.culprits()].concat();
    culprits.sort_unstable();
    assert_eq!(culprits, [0, 1]);
    assert!(next_failure(&mut search, Duration::ZERO).is_none());
    assert_eq!(search.evidence(2).runs, INPUT_COUNT);
    assert_eq!(search.count_if_all_were_run(), None);
    // Nothing checked the third member's answer for 7.
    assert_eq!(search.count_if_all_were_compared(2), None);
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn an_excused_member_may_time_out_and_is_still_compared() {
    let fixture = Fixture::new(&[HANGS_FOR_7, RIGHT]);
    let Some(mut search) = fixture.search() else {
        return;
    };
    search.excuse_limits(0);
    assert!(next_failure(&mut search, ENOUGH_TIME).is_none());
    assert_eq!(search.evidence(1).runs, INPUT_COUNT);
    let compared = search.evidence(1).compared;
    assert!((7..INPUT_COUNT).contains(&compared), "{compared}");
    assert_eq!(search.evidence(0).runs, compared);
    assert!(!search.is_exhaustive());
}
