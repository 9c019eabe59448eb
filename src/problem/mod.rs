//! A problem as its `problem.json` describes it: its interface, its limits and how its answers are judged.

mod case;
mod helper_functions;
mod interface;

use std::time::Duration;

pub use case::CaseData;
pub use interface::{Delivery, Interface};

use crate::model::{
    CheckerSettings, Comparison, FolderComparison, Limits, OverflowPolicy, Points, ScoreGroup,
    is_at_or_under,
};

/// Unless the problem sets another limit, a helper program such as a checker may take this many times as long as a
/// solution.
const HELPER_TIME_FACTOR: u32 = 5;
const MIN_HELPER_TIME: Duration = Duration::from_secs(2);
const MIN_HELPER_MEMORY_BYTES: u64 = 1 << 30;

#[derive(Debug, Clone)]
pub struct Problem {
    /// The name of the problem's folders under `cases/` and `solutions/`.
    pub name: String,
    pub title: Option<String>,
    pub interface: Interface,
    pub limits: Limits,
    /// How an answer is compared with the expected answer.
    pub comparison: Comparison,
    /// The folders of cases that use another comparison than `comparison`.
    pub folder_comparisons: Vec<FolderComparison>,
    /// Whether `problem.json` has `"judge": "kattis"`, which selects the conventions of the Kattis judge.
    pub follows_kattis: bool,
    /// What happens when a solution's integer arithmetic overflows.
    pub overflow: OverflowPolicy,
    pub checker: CheckerSettings,
    /// Pairs of a folder of cases and the validator's arguments for that folder. An input that is in none of these
    /// folders gets the arguments of the last pair.
    pub validator_arguments: Vec<(String, Vec<String>)>,
    /// The groups of cases that earn points. No case is in two groups.
    pub groups: Vec<ScoreGroup>,
    /// Whether the statement accepts any of several answers. Only a checker can then tell that an answer is wrong.
    pub has_several_answers: bool,
    /// Whether the statement asks for the items of the answer in a certain order.
    pub order_matters: bool,
    /// Whether LeetCode has marked the metadata as `manual`, which means that the declared signature might differ
    /// from the real one.
    pub has_manual_metadata: bool,
}

impl Problem {
    /// Returns the points for a perfect solution, or `None` if the problem is not scored.
    pub fn max_points(&self) -> Option<Points> {
        if self.groups.is_empty() {
            return None;
        }
        Some(self.groups.iter().map(|group| group.points).sum())
    }

    /// Returns the index of the group that a case is in.
    pub fn group_of(&self, case_id: &str) -> Option<usize> {
        self.groups
            .iter()
            .position(|group| is_at_or_under(case_id, &group.name))
    }

    /// Returns the comparison of the innermost folder that holds the case and has a comparison of its own.
    pub fn folder_comparison_of(&self, case_id: &str) -> Option<&FolderComparison> {
        self.folder_comparisons
            .iter()
            .filter(|comparison| is_at_or_under(case_id, &comparison.folder))
            .max_by_key(|comparison| comparison.folder.len())
    }

    /// Returns the limits for one call of a helper program: a checker, a validator, a generator or an interactor.
    pub fn helper_limits(&self) -> Limits {
        let default_time = (HELPER_TIME_FACTOR * self.limits.time).max(MIN_HELPER_TIME);
        Limits {
            time: self.checker.time_limit.unwrap_or(default_time),
            memory_bytes: self.limits.memory_bytes.max(MIN_HELPER_MEMORY_BYTES),
            output_bytes: self.limits.output_bytes.max(Limits::default().output_bytes),
        }
    }
}
