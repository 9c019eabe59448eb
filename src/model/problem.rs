use std::borrow::Cow;
use std::time::Duration;

use super::{Fault, Group, Interface, Points, Value, Verdict, is_under};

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

/// What integer overflow in Rust comes to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Overflow {
    Fails,
    /// Only a warning, if the answer is right when integers wrap, as they do on LeetCode.
    Warns,
    Wraps,
}

/// For one case.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    pub memory_bytes: u64,
    /// The most that a whole program may write to its output.
    pub output_bytes: u64,
}

impl Limits {
    pub fn out_of_time(self) -> Fault {
        Fault::new(
            Verdict::TimeLimit,
            format!("it ran past the time limit of {} ms", self.time.as_millis()),
        )
    }

    pub fn out_of_memory(self) -> Fault {
        let megabytes = self.memory_bytes >> 20;
        Fault::new(
            Verdict::MemoryLimit,
            format!("it needed more than the memory limit of {megabytes} MB"),
        )
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            memory_bytes: 256 << 20,
            output_bytes: 64 << 20,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Comparison {
    Values(Equality),
    Tokens(Tokens),
}

/// How a whole program's output is judged in one folder of cases.
#[derive(Debug, Clone)]
pub struct FolderComparison {
    pub folder: String,
    pub tokens: Tokens,
    pub checker_arguments: Vec<String>,
}

/// When two values count as the same answer.
#[derive(Debug, Clone, Copy)]
pub struct Equality {
    pub order: Order,
    pub tolerance: Tolerance,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Exact,
    Unordered,
    UnorderedDeep,
}

/// When two texts count as the same output.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tokens {
    pub exact_spacing: bool,
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
    /// The tolerance holds between two integers too, as on Kattis.
    pub tolerates_integers: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Tolerance {
    pub const FOR_DOUBLES: Self = Self {
        absolute: 1e-5,
        relative: 1e-5,
    };

    pub fn accepts(self, expected: f64, actual: f64) -> bool {
        if !expected.is_finite() || !actual.is_finite() {
            return expected == actual || (expected.is_nan() && actual.is_nan());
        }
        (expected - actual).abs() <= self.absolute.max(self.relative * expected.abs())
    }
}

#[derive(Debug, Clone)]
pub struct CheckerSettings {
    /// Nothing if it is to be found by trying.
    pub style: Option<CheckerStyle>,
    pub arguments: Vec<String>,
    pub time_limit: Option<Duration>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CheckerStyle {
    Testlib,
    Kattis,
}

#[derive(Debug, Clone)]
pub struct CaseData {
    pub input: Vec<Value>,
    /// Missing until the case is blessed.
    pub expected: Option<Value>,
}

impl CaseData {
    /// What a run is given: the input and, for an interactor, the case's answer after it.
    pub fn given(&self, interface: &Interface) -> Cow<'_, [Value]> {
        match &self.expected {
            Some(answer) if interface.is_dialogue() => {
                self.input.iter().chain([answer]).cloned().collect()
            }
            _ => Cow::Borrowed(&self.input),
        }
    }
}
