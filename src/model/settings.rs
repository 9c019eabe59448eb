//! The settings in `problem.json` that say how a solution is judged: its limits, and how its answer
//! is compared with the expected one.

use std::time::Duration;

use super::{RunFailure, Verdict};

/// How an integer overflow in a Rust solution is judged.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OverflowPolicy {
    /// The overflow is a runtime error.
    Fails,
    /// The overflow only gets a warning, if the answer is right when integers wrap around. On LeetCode,
    /// integers wrap around.
    Warns,
    /// Integers wrap around, and there is no warning.
    Wraps,
}

/// The resources that a solution may use on one case.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    pub memory_bytes: u64,
    /// This limit applies only to stdin/stdout programs.
    pub output_bytes: u64,
}

impl Limits {
    /// Returns the failure of a solution that exceeded the time limit.
    pub fn out_of_time(self) -> RunFailure {
        RunFailure::new(
            Verdict::TimeLimit,
            format!("it ran past the time limit of {} ms", self.time.as_millis()),
        )
    }

    /// Returns the failure of a solution that exceeded the memory limit.
    pub fn out_of_memory(self) -> RunFailure {
        let megabytes = self.memory_bytes >> 20;
        RunFailure::new(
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

/// How an answer is compared with the expected one, when the problem has no checker.
#[derive(Debug, Clone, Copy)]
pub enum Comparison {
    /// A function's answer is compared as a value.
    Values(ValueComparison),
    /// A program's output is compared word by word.
    Tokens(TokenComparison),
}

/// The comparison for one folder of cases, where that differs from the rest of the problem.
#[derive(Debug, Clone)]
pub struct FolderComparison {
    pub folder: String,
    pub tokens: TokenComparison,
    pub checker_arguments: Vec<String>,
}

/// The rules by which two values count as the same answer.
#[derive(Debug, Clone, Copy)]
pub struct ValueComparison {
    pub order: Order,
    pub tolerance: Tolerance,
}

/// Whether the order of the items in an answer matters.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Exact,
    /// The items of the outermost list may come in any order.
    Unordered,
    /// The items of every list may come in any order, at every depth.
    UnorderedDeep,
}

/// The rules by which two outputs count as the same. A token is a word between white space.
#[derive(Debug, Clone, Copy, Default)]
pub struct TokenComparison {
    /// Whether the white space between the tokens must be the same too.
    pub exact_spacing: bool,
    pub ignore_case: bool,
    /// With no tolerance, numbers are compared as text.
    pub tolerance: Option<Tolerance>,
    /// Whether the tolerance applies even when both tokens are integers, as it does on Kattis.
    pub tolerates_integers: bool,
}

/// How far a number may be from the expected one. It is enough to meet either bound.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Tolerance {
    /// The default for a function's answer.
    pub const FOR_DOUBLES: Self = Self {
        absolute: 1e-5,
        relative: 1e-5,
    };

    pub fn accepts(self, expected: f64, actual: f64) -> bool {
        if !expected.is_finite() || !actual.is_finite() {
            return expected == actual || (expected.is_nan() && actual.is_nan());
        }
        let allowed_error = self.absolute.max(self.relative * expected.abs());
        (expected - actual).abs() <= allowed_error
    }
}

/// How to run a checker, which is the user's own program for judging answers.
#[derive(Debug, Clone)]
pub struct CheckerSettings {
    /// If this is `None`, verdikt finds the style by trying the checker out.
    pub style: Option<CheckerStyle>,
    pub arguments: Vec<String>,
    pub time_limit: Option<Duration>,
}

/// The convention for the arguments and the exit status of a checker or an interactor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CheckerStyle {
    Testlib,
    Kattis,
}
