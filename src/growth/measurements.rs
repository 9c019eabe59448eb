//! The data that `--growth` collects about one solution, before any conclusions are drawn.
//!
//! Here n is the size of an input, and a shape is a kind of input, such as random or sorted.

use crate::inputs::{InputLabel, InputShape};
use crate::model::Verdict;

/// Everything that was measured of one solution.
#[derive(Default)]
pub struct Measurements {
    /// One point for each size, sorted by n.
    pub points: Vec<SizePoint>,
    /// Whether the solution was timed at the largest size for which inputs are made.
    pub has_reached_last_step: bool,
    /// The longest time on any of the largest inputs, with the solution freshly loaded.
    pub cold_nanoseconds: f64,
    /// The first input on which the solution exceeded the time limit.
    pub timeout: Option<InputLabel>,
    /// The verdict of the solution's first failure that was not a timeout.
    pub failure: Option<Verdict>,
    /// Which of the largest inputs were not tried, if any.
    pub missing_evidence: Option<MissingEvidence>,
}

impl Measurements {
    /// Records that the solution failed on `input`, unless a failure of that kind is already known.
    pub(super) fn add_failure(&mut self, verdict: Verdict, input: &InputLabel) {
        if verdict == Verdict::TimeLimit {
            self.timeout.get_or_insert_with(|| input.clone());
        } else {
            self.failure.get_or_insert(verdict);
        }
    }

    /// Returns whether nothing at all is known about the solution's speed.
    pub(super) fn is_empty(&self) -> bool {
        self.points.is_empty() && self.timeout.is_none()
    }
}

/// A solution's worst time and memory on the inputs of one size.
pub struct SizePoint {
    pub n: u64,
    /// The shape of the slowest input.
    pub shape: InputShape,
    pub nanoseconds: f64,
    /// The peak memory, if it was measured.
    pub bytes: Option<u64>,
}

/// Why a solution is not known to be within the time limit, although every measured time was.
#[derive(Debug, Clone, PartialEq)]
pub enum MissingEvidence {
    /// One of the largest inputs with other proportions could not be made. For example, a grid of
    /// 100 by 100 was tried, but not one of 1 by 10,000. The text describes the missing input.
    InputNotMade(String),
    /// The budget ran out before every shape was tried at the largest size, and the solution's
    /// worst shape is known only from far smaller inputs.
    ShapesNotTried,
    /// The input with this n was so slow that a similar input of the largest size would exceed the
    /// limit.
    SmallerInputWasHarder(u64),
    /// This is the largest n that was measured, and it is far below the largest that is allowed.
    TooFarToProject(u64),
}
