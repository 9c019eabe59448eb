use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::{Interface, Value};
use crate::error::Error;

#[derive(Debug, Clone)]
pub struct Problem {
    /// The name of its folders.
    pub name: String,
    pub title: Option<String>,
    pub interface: Interface,
    pub limits: Limits,
    pub comparison: Comparison,
    pub overflow: Overflow,
    /// How a stdio problem's checker is called, where `problem.json` says.
    pub checker_style: Option<CheckerStyle>,
    pub checker_args: Vec<String>,
    /// LeetCode's mark on metadata that may not match the real signature.
    pub manual: bool,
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
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory_bytes: 256 << 20 }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Comparison {
    pub order: Order,
    pub tolerance: Option<Tolerance>,
    pub spacing: Spacing,
    pub ignore_case: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Exact,
    Unordered,
    UnorderedDeep,
}

/// What the white space in a program's output must be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Spacing {
    #[default]
    Any,
    Exact,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Tolerance {
    pub const FOR_DOUBLES: Self = Self { absolute: 1e-5, relative: 1e-5 };

    pub fn accepts(self, expected: f64, actual: f64) -> bool {
        if !expected.is_finite() || !actual.is_finite() {
            return expected == actual || (expected.is_nan() && actual.is_nan());
        }
        (expected - actual).abs() <= self.absolute.max(self.relative * expected.abs())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CheckerStyle {
    Testlib,
    Kattis,
}

#[derive(Debug, Clone)]
pub struct Case {
    pub id: String,
    pub path: Arc<Path>,
    pub line: usize,
    pub input: Vec<Value>,
    /// Missing until the case is blessed.
    pub expected: Option<Value>,
}

impl Case {
    pub fn input_size(&self) -> usize {
        Value::size_of_all(&self.input)
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(&self.path, message).on_line(self.line)
    }
}
