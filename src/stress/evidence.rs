//! What a search has done with one solution. If the search finds nothing, this says how well the
//! solution was tested.
//!
//! A *size* is a length or a count in an input, such as `nums.length`.

use std::time::Duration;

use crate::inputs::ReachedSizes;

/// The inputs that one solution has answered in a search. The runs that confirm or shrink a failure
/// are not included.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// How many inputs the solution answered.
    pub runs: u64,
    /// On how many of those inputs its answer was compared with another solution's answer, or was
    /// judged by an interactor.
    pub compared: u64,
    /// The greatest sizes among the inputs that the solution answered.
    pub reached: ReachedSizes,
    /// The greatest sizes among the inputs on which its answer was compared.
    pub compared_sizes: ReachedSizes,
    pub slowest: Option<SlowestRun>,
}

/// The answer for which a solution needed the most time.
#[derive(Debug, Clone)]
pub struct SlowestRun {
    pub time: Duration,
    pub sizes: ReachedSizes,
}

/// How far one solution has got with one input. A later stage includes the earlier ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    NotAnswered,
    /// The solution had all the time and memory that the problem allows, and still gave no answer.
    Failed,
    Answered,
    Compared,
}

impl Evidence {
    /// Records that the solution has got from one stage to another with an input that has these
    /// sizes. An input that is run twice is therefore counted once.
    pub(super) fn record(&mut self, from: Stage, to: Stage, sizes: &ReachedSizes) {
        if from < Stage::Answered && to >= Stage::Answered {
            self.runs += 1;
            self.reached.merge(sizes);
        }
        if from < Stage::Compared && to == Stage::Compared {
            self.compared += 1;
            self.compared_sizes.merge(sizes);
        }
    }

    /// Records the time of an answer to an input that has these sizes.
    pub(super) fn record_time(&mut self, time: Duration, sizes: &ReachedSizes) {
        if self.slowest.as_ref().is_none_or(|run| time > run.time) {
            let sizes = sizes.clone();
            self.slowest = Some(SlowestRun { time, sizes });
        }
    }
}
