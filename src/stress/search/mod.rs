//! Runs a search for `verdikt stress`, keeps it within its limits, and says what it found.
//!
//! A search looks either for a failure (`batches.rs`) or for the slowest input (`slowest.rs`). In
//! both cases the first failure ends it. That failure is then confirmed and shrunk (`confirm.rs`),
//! and the user may store the result as a case (`save.rs`).
//!
//! A *request* is one try to make an input. It fails if no valid input is found. The *members* are
//! the solutions that take part.

mod batches;
mod confirm;
mod save;
mod slowest;

use std::fmt::Arguments;
use std::time::{Duration, Instant};

pub use self::save::{SaveOutcome, SavedCase};
use super::attempt::Attempt;
use super::cross_check::{CrossCheck, Isolation};
use super::participants::Member;
use crate::error::{Error, Result};
use crate::inputs::{InputProvider, MeasuredLength};
use crate::judge::Referee;
use crate::language::Builder;
use crate::model::Value;
use crate::workspace::Suite;

/// The search gives up if it takes this many requests, on average, to get one valid input.
const MAX_REQUESTS_PER_INPUT: u64 = 5000;
/// A search that has no input yet makes at least this many requests, even if its time has run out.
const MIN_REQUESTS: u64 = 5;
/// Even if the search has less time, making the first input may take this long.
const MIN_TIME_FOR_FIRST_INPUT: Duration = Duration::from_secs(5);
/// Making one small input may take this fraction of the time of the whole search.
const TIME_FRACTION_PER_SMALL_INPUT: f64 = 0.05;

/// What to search for, and when to stop.
pub struct SearchOptions {
    pub seed: u64,
    /// Whether to look for the slowest input, and not only for a failure.
    pub wants_slowest: bool,
    /// The limit on the lengths of lists and strings.
    pub max_size: usize,
    /// The search ends after this many inputs.
    pub max_runs: u64,
    /// The search ends after this time, not counting shrinking.
    pub max_time: Option<Duration>,
    /// The time limit for shrinking a failing input.
    pub shrink_time: Duration,
}

/// The result of a search.
pub enum Finding {
    Nothing,
    /// An input on which a solution fails.
    Counterexample {
        attempt: Attempt,
        /// The number of values in the input before it was shrunk.
        original_size: usize,
        caveat: Option<Caveat>,
    },
    /// The input on which the slowest solution took longest.
    Slowest(Attempt),
}

/// The reason why a counterexample might not be as small as it could be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caveat {
    /// The failure does not happen again in a new process, so the input was not shrunk.
    PassesAlone,
    /// The time for shrinking ran out, or the shrunk input did not fail in a new process.
    ShrinkingCutShort,
}

/// A search among the inputs of one problem.
pub struct Search<'a> {
    pub suite: &'a Suite,
    pub cross_check: CrossCheck<'a>,
    /// How many valid inputs the solutions have been run on.
    pub runs: u64,
    pub start: Instant,
    options: SearchOptions,
    provider: InputProvider<'a>,
    /// Whether a search for the slowest input failed to make an input of the largest size.
    has_missed_largest: bool,
}

impl<'a> Search<'a> {
    /// Builds the problem's generator, validator and checker, and then starts the clock.
    pub fn build(
        builder: &Builder,
        suite: &'a Suite,
        members: Vec<Member<'a>>,
        options: SearchOptions,
    ) -> Result<Self> {
        let provider = InputProvider::build(builder, suite, options.max_size)?;
        let referee = Referee::build(builder, suite)?;
        Ok(Self {
            suite,
            cross_check: CrossCheck::new(members, &suite.problem.interface, referee),
            runs: 0,
            start: Instant::now(),
            options,
            provider,
            has_missed_largest: false,
        })
    }

    /// Runs the search. Finding nothing is an error if the search got almost no valid inputs.
    pub fn run(&mut self, progress: &dyn Fn(Arguments)) -> Result<Finding> {
        let finding = if self.options.wants_slowest {
            self.find_slowest(progress)?
        } else {
            self.find_counterexample(progress)?
        };
        if matches!(finding, Finding::Counterexample { .. }) {
            return Ok(finding);
        }
        if let Some(counterexample) = self.unanswerable_counterexample()? {
            return Ok(counterexample);
        }
        let had_too_few_inputs = self.runs == 0 || self.gets_too_few_inputs();
        if matches!(finding, Finding::Nothing) && had_too_few_inputs {
            return Err(self.provider.shortage_error());
        }
        Ok(finding)
    }

    /// If nearly all inputs were skipped because no solution had an answer, this returns the first
    /// of them as a counterexample. "Nothing found" would be misleading after such a search.
    fn unanswerable_counterexample(&mut self) -> Result<Option<Finding>> {
        let unanswerable = &self.cross_check.unanswerable;
        let Some(input) = unanswerable.example_if_nearly_all(self.runs) else {
            return Ok(None);
        };
        let attempt = self
            .cross_check
            .try_input(input.to_vec(), Isolation::Fresh)?;
        if attempt.failure.is_none() {
            return Ok(None);
        }
        Ok(Some(Finding::Counterexample {
            original_size: Value::size_of_all(&attempt.input),
            attempt,
            caveat: None,
        }))
    }

    /// Returns the number of inputs on which an answer was compared with another solution's answer,
    /// or was judged by an interactor.
    pub fn compared_count(&self) -> u64 {
        // An interactor is a program that talks to the solution and judges it. Only a problem that
        // has one needs no expected answers.
        let is_judged_by_interactor = !self.suite.helpers.need_answers();
        let can_compare = self.cross_check.members.len() > 1 && !self.suite.lacks_checker();
        if is_judged_by_interactor || can_compare {
            self.runs - self.cross_check.unanswerable.count()
        } else {
            0
        }
    }

    /// Returns warnings about what the search did not try or compare, and about its inputs.
    pub fn warnings(&self, finding: &Finding) -> Vec<Error> {
        let found_nothing = matches!(finding, Finding::Nothing);
        let mut warnings = Vec::new();
        if let Some(warning) = self.provider.line_break_warning() {
            warnings.push(warning);
        }
        let needed_inputs = self.provider.requests_until_largest();
        if found_nothing && self.runs + self.provider.failed_request_count() < needed_inputs {
            let message = format!(
                "the search ended before the largest size was tried; reaching that size takes \
                 {needed_inputs} inputs, so raise --time or --runs"
            );
            warnings.push(Error::at(self.suite.folder(), message));
        }
        if matches!(finding, Finding::Slowest(_)) && self.has_missed_largest {
            let message = "no input of the largest size was made, so slower inputs probably \
                           exist; raise --time, or write a generator";
            warnings.push(Error::at(self.suite.folder(), message));
        }
        if let Some(warning) = self.provider.shortage_warning() {
            warnings.push(warning);
        }
        warnings.extend(self.cross_check.warnings(self.suite));
        if found_nothing && let Some(warning) = self.provider.repeat_warning() {
            warnings.push(warning);
        }
        warnings
    }

    /// Returns the main lengths in an input, each with the maximum that the constraints allow.
    pub fn measure_lengths(&self, input: &[Value]) -> Vec<MeasuredLength> {
        self.provider.measure_lengths(input)
    }

    fn deadline(&self) -> Option<Instant> {
        self.options.max_time.map(|time| self.start + time)
    }

    fn is_out_of_time(&self) -> bool {
        self.deadline()
            .is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn gets_too_few_inputs(&self) -> bool {
        self.provider.request_count() >= MAX_REQUESTS_PER_INPUT * (self.runs + 1)
    }

    /// Returns whether the search should end, after it has asked for `request_count` inputs.
    fn should_stop(&self, request_count: u64) -> bool {
        let has_tried_enough = self.runs > 0 || request_count >= MIN_REQUESTS;
        self.runs >= self.options.max_runs
            || (has_tried_enough && self.is_out_of_time())
            || self.gets_too_few_inputs()
            || self.cross_check.unanswerable.should_give_up(self.runs)
    }

    /// Limits the time for making inputs, so that one hard input cannot overrun the search's time.
    fn limit_generation_time(&mut self) {
        let Some(time) = self.options.max_time else {
            return;
        };
        if self.runs == 0 {
            let deadline = self.start + time.max(MIN_TIME_FOR_FIRST_INPUT);
            self.provider.set_deadline(Some(deadline));
        } else {
            self.provider.set_deadline(self.deadline());
            self.provider
                .set_max_time_per_small_input(time.mul_f64(TIME_FRACTION_PER_SMALL_INPUT));
        }
    }
}
