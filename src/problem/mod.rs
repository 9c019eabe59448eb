//! A problem as `problem.json` describes it: its interface, its limits and its comparison rules.

mod case;
mod interface;

use std::time::Duration;

pub use case::CaseData;
pub use interface::{Delivery, Interface};

use crate::model::{
    CheckerSettings, Comparison, FolderComparison, Group, Limits, Overflow, Points, is_under,
};

#[derive(Debug, Clone)]
pub struct Problem {
    /// The name of its folders.
    pub name: String,
    pub title: Option<String>,
    pub interface: Interface,
    pub limits: Limits,
    pub comparison: Comparison,
    /// The folders of cases whose answers are judged by other rules than the rest.
    pub folder_comparisons: Vec<FolderComparison>,
    /// It has `"judge": "kattis"`.
    pub follows_kattis: bool,
    pub overflow: Overflow,
    pub checker: CheckerSettings,
    /// By folder of cases. The last also serves any other input.
    pub validator_arguments: Vec<(String, Vec<String>)>,
    /// No case is in two.
    pub groups: Vec<Group>,
    /// The statement accepts any of several answers, so only a checker can tell a wrong one.
    pub has_several_answers: bool,
    /// The statement asks for the answer in a certain order.
    pub order_matters: bool,
    /// LeetCode's mark on metadata that may not match the real signature.
    pub manual: bool,
}

impl Problem {
    /// Nothing if it is not scored.
    pub fn most_points(&self) -> Option<Points> {
        (!self.groups.is_empty()).then(|| self.groups.iter().map(|group| group.points).sum())
    }

    pub fn group_of(&self, case_id: &str) -> Option<usize> {
        self.groups
            .iter()
            .position(|group| is_under(case_id, &group.name))
    }

    /// The rules of the innermost folder that holds a case and has rules of its own.
    pub fn folder_comparison_of(&self, case_id: &str) -> Option<&FolderComparison> {
        let around = self
            .folder_comparisons
            .iter()
            .filter(|own| is_under(case_id, &own.folder));
        around.max_by_key(|own| own.folder.len())
    }

    /// For each call of a checker, a validator, a generator or an interactor.
    pub fn helper_limits(&self) -> Limits {
        Limits {
            time: self
                .checker
                .time_limit
                .unwrap_or((5 * self.limits.time).max(Duration::from_secs(2))),
            memory_bytes: self.limits.memory_bytes.max(1 << 30),
            output_bytes: self.limits.output_bytes.max(Limits::default().output_bytes),
        }
    }
}
