//! Points for groups of cases, and the result that a deliberately wrong solution declares.

use std::fmt;
use std::iter::Sum;

use serde::{Serialize, Serializer};

use super::Verdict;

/// A number of points. It is stored in millionths of a point, so that sums are exact.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(u64);

impl Points {
    pub const MAX: f64 = 1e9;
    const UNITS_PER_POINT: u64 = 1_000_000;

    /// Returns `None` unless the text is a number from 0 to the maximum.
    pub fn parse(text: &str) -> Option<Self> {
        let number: f64 = text.parse().ok()?;
        if !(0.0..=Self::MAX).contains(&number) {
            return None;
        }
        let units = number * Self::UNITS_PER_POINT as f64;
        Some(Self(units.round() as u64))
    }

    fn to_f64(self) -> f64 {
        self.0 as f64 / Self::UNITS_PER_POINT as f64
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        Self(all.map(|points| points.0).fold(0, u64::saturating_add))
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f64().fmt(f)
    }
}

/// A whole number of points is written as `30`, and not as `30.0`.
impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_multiple_of(Self::UNITS_PER_POINT) {
            serializer.serialize_u64(self.0 / Self::UNITS_PER_POINT)
        } else {
            serializer.serialize_f64(self.to_f64())
        }
    }
}

/// A group of cases. A solution gets the group's points only if it passes all these cases.
#[derive(Debug, Clone)]
pub struct ScoreGroup {
    /// The name of the folder or the file that holds the cases.
    pub name: String,
    pub points: Points,
}

/// Returns whether `id` equals `folder`, or lies inside it at any depth. Both are paths inside a
/// problem's folder, such as the id of a case or the name of a group.
pub fn is_at_or_under(id: &str, folder: &str) -> bool {
    match id.strip_prefix(folder) {
        Some(rest) => rest.is_empty() || rest.starts_with('/'),
        None => false,
    }
}

/// The result that a solution declares in a comment such as `// verdikt: expect WA|TLE`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ExpectedResult {
    /// At least one case must get one of these verdicts, and no case may fail in another way.
    Verdicts(Vec<Verdict>),
    /// The solution must get exactly this many points.
    Score(Points),
}

impl ExpectedResult {
    /// Returns whether a case is allowed to fail with this verdict.
    pub fn allows(&self, verdict: Verdict) -> bool {
        match self {
            Self::Verdicts(verdicts) => verdicts.contains(&verdict),
            Self::Score(_) => verdict != Verdict::CompileError,
        }
    }

    /// Returns a name such as `expect-WA`. Under `cargo test`, a solution that declares its result
    /// is one test for all its cases, so this name takes the place of a case's id.
    pub fn id(&self) -> String {
        format!("expect {self}").replace(' ', "-")
    }
}

/// Writes the result as the comment spells it.
impl fmt::Display for ExpectedResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Verdicts(verdicts) => {
                let codes: Vec<&str> = verdicts.iter().map(|verdict| verdict.code()).collect();
                f.write_str(&codes.join("|"))
            }
            Self::Score(points) => write!(f, "score {points}"),
        }
    }
}
