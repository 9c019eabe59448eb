//! The limits and the comparison rules of a problem.

use std::time::Duration;

use super::{Fault, Verdict};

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
