//! Points for groups of cases, and what a solution that is not meant to pass is meant to get.

use std::fmt;
use std::iter::Sum;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::Verdict;

/// In millionths, so that a sum is exact.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(u64);

impl Points {
    pub const MOST: f64 = 1e9;
    const WHOLE: u64 = 1_000_000;

    pub fn parse(text: &str) -> Option<Self> {
        let number = text
            .parse()
            .ok()
            .filter(|number| (0.0..=Self::MOST).contains(number))?;
        Some(Self((number * Self::WHOLE as f64).round() as u64))
    }

    fn number(self) -> f64 {
        self.0 as f64 / Self::WHOLE as f64
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        Self(all.map(|points| points.0).fold(0, u64::saturating_add))
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 % Self::WHOLE {
            0 => to.serialize_u64(self.0 / Self::WHOLE),
            _ => to.serialize_f64(self.number()),
        }
    }
}

/// Cases that score together, or not at all.
#[derive(Debug, Clone)]
pub struct Group {
    /// The folder or the file that holds them.
    pub name: String,
    pub points: Points,
}

/// Whether a case's id is this one, or starts with it and a slash.
pub fn is_under(id: &str, folder: &str) -> bool {
    id.strip_prefix(folder)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expected {
    /// Some case gives one of them, and none fails in another way.
    Verdicts(Vec<Verdict>),
    Score(Points),
}

impl Expected {
    /// Whether a case may give it.
    pub fn allows(&self, verdict: Verdict) -> bool {
        match self {
            Self::Verdicts(verdicts) => verdicts.contains(&verdict),
            Self::Score(_) => verdict != Verdict::CompileError,
        }
    }

    /// Stands where a case's id would, in the solution's one trial.
    pub fn id(&self) -> String {
        format!("expect {self}").replace(' ', "-")
    }
}

/// As its comment has it.
impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Verdicts(verdicts) => verdicts.iter().format("|").fmt(f),
            Self::Score(points) => write!(f, "score {points}"),
        }
    }
}
