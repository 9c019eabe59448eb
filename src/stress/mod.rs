//! Looks for an input that breaks a solution, and makes it small.

mod corpus;
mod cross_check;
mod participants;
mod save;
mod slowest;
mod unanswerable;

use std::fmt::Arguments;
use std::time::{Duration, Instant};

use crate::inputs::{Extent, shrink};
pub use corpus::{NewInput, Wanted, new_inputs};
pub use cross_check::{Attempt, CrossCheck, Trouble};
pub use participants::Participants;
pub use save::{Saved, Storage};

use self::participants::Member;
use crate::error::{Error, Result};
use crate::inputs::generate::{Draw, Scale};
use crate::inputs::source::InputSource;
use crate::judge::Referee;
use crate::language::Builder;
use crate::model::Value;
use crate::parallel;
use crate::workspace::Suite;

/// Long enough to make round trips and threads cheap, short enough to stop on time.
const BATCH_TIME: Duration = Duration::from_millis(40);
const MAX_IN_A_BATCH: u64 = 4096;
/// From this size on, making a batch takes about as long as trying it, so the two overlap.
const LARGE_BATCH: u64 = 512;
/// With fewer valid inputs than one in this many draws, the search is given up.
const MAX_DRAWS_A_RUN: u64 = 5000;
const FIRST_DRAWS: u64 = 5;
/// However short the search is, the making of its first input may take this long.
const FIRST_INPUT_TIME: Duration = Duration::from_secs(5);
const SHARE_OF_AN_ORDINARY_DRAW: f64 = 0.05;
const REDRAWS: u64 = 300;

pub struct Plan {
    pub seed: u64,
    pub wants_slowest: bool,
    pub max_size: usize,
    pub runs: u64,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
}

pub enum Finding {
    Nothing,
    Counterexample {
        attempt: Attempt,
        first_size: usize,
        caveat: Option<Caveat>,
    },
    Slowest(Attempt),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caveat {
    /// It does not fail in fresh processes, so it was not shrunk.
    PassesAlone,
    ShrinkingCutShort,
}

pub struct Search<'a> {
    pub suite: &'a Suite,
    pub cross_check: CrossCheck<'a>,
    /// How many valid inputs the solutions have had.
    pub runs: u64,
    pub start: Instant,
    source: InputSource<'a>,
    /// A search for the slowest input could not make one of the largest size.
    has_missed_largest: bool,
    plan: Plan,
}

impl<'a> Search<'a> {
    pub fn build(
        builder: &Builder,
        suite: &'a Suite,
        members: Vec<Member<'a>>,
        plan: Plan,
    ) -> Result<Self> {
        let source = InputSource::build(builder, suite, plan.max_size)?;
        let cross_check = CrossCheck::new(
            members,
            &suite.problem.interface,
            Referee::build(builder, suite)?,
        );
        Ok(Self {
            suite,
            cross_check,
            runs: 0,
            start: Instant::now(),
            source,
            has_missed_largest: false,
            plan,
        })
    }

    /// Fails if nothing was found because next to nothing was tried.
    pub fn run(&mut self, say: &dyn Fn(Arguments)) -> Result<Finding> {
        let look = if self.plan.wants_slowest {
            Self::for_slowest
        } else {
            Self::for_counterexample
        };
        let finding = look(self, say)?;
        if matches!(finding, Finding::Counterexample { .. }) {
            return Ok(finding);
        }
        if let Some(input) = self
            .cross_check
            .unanswerable
            .first_if_most(self.runs)
            .map(<[Value]>::to_vec)
        {
            let attempt = self.cross_check.try_one(input, true)?;
            let first_size = Value::size_of_all(&attempt.input);
            if attempt.trouble.is_some() {
                return Ok(Finding::Counterexample {
                    attempt,
                    first_size,
                    caveat: None,
                });
            }
        }
        if matches!(finding, Finding::Nothing) && (self.runs == 0 || self.is_starved()) {
            return Err(self.source.shortage());
        }
        Ok(finding)
    }

    /// On how many inputs an answer was held against another solution's, or judged by an interactor.
    pub fn compared(&self) -> u64 {
        let has_interactor_as_judge = !self.suite.helpers.need_answers();
        let can_compare = self.cross_check.members.len() > 1 && !self.suite.lacks_checker();
        if has_interactor_as_judge || can_compare {
            self.runs - self.cross_check.unanswerable.count()
        } else {
            0
        }
    }

    /// What the search left untried or uncompared, and what was wrong with its inputs.
    pub fn warnings(&self, finding: &Finding) -> Vec<Error> {
        let mut warnings = Vec::from_iter(self.source.other_lines());
        let needed = self.source.draws_to_longest();
        if matches!(finding, Finding::Nothing) && self.runs + self.source.refused < needed {
            let fault = "the search ended before the largest size was tried";
            let message = format!("{fault}; that takes {needed} inputs, so raise --time or --runs");
            warnings.push(Error::at(self.suite.folder(), message));
        }
        if matches!(finding, Finding::Slowest(_)) && self.has_missed_largest {
            let message = "no input of the largest size was made, so slower inputs probably exist; \
                           raise --time, or write a generator";
            warnings.push(Error::at(self.suite.folder(), message));
        }
        if self.source.refuses_most() {
            warnings.push(self.source.shortage());
        }
        warnings.extend(self.cross_check.warnings(self.suite));
        if matches!(finding, Finding::Nothing) {
            warnings.extend(self.source.repetition());
        }
        warnings
    }

    pub fn extents(&self, input: &[Value]) -> Vec<Extent> {
        self.source.space.extents(input)
    }

    fn is_starved(&self) -> bool {
        self.source.drawn >= MAX_DRAWS_A_RUN * (self.runs + 1)
    }

    fn is_out_of_time(&self) -> bool {
        self.end().is_some_and(|end| Instant::now() >= end)
    }

    fn end(&self) -> Option<Instant> {
        self.plan.time.map(|time| self.start + time)
    }

    /// However short the time, one input is tried, if a few draws give one.
    fn is_over(&self, tries: u64) -> bool {
        self.runs >= self.plan.runs
            || ((self.runs > 0 || tries >= FIRST_DRAWS) && self.is_out_of_time())
            || self.is_starved()
            || self
                .cross_check
                .unanswerable
                .makes_search_useless(self.runs)
    }

    /// Keeps one slow draw from overrunning the time.
    fn limit_drawing(&mut self) {
        let Some(time) = self.plan.time else { return };
        if self.runs == 0 {
            self.source.deadline = Some(self.start + time.max(FIRST_INPUT_TIME));
        } else {
            self.source.deadline = Some(self.start + time);
            self.source.max_time_of_ordinary_draw = Some(time.mul_f64(SHARE_OF_AN_ORDINARY_DRAW));
        }
    }

    fn for_counterexample(&mut self, say: &dyn Fn(Arguments)) -> Result<Finding> {
        let seed = self.plan.seed;
        let (mut position, mut batch, mut waiting) = (0, 1, Vec::new());
        // The next batch, if it was made while the solutions were busy.
        let mut ahead = None;
        while !self.is_over(position) {
            say(format_args!(
                "seed {seed}: {} inputs, nothing yet",
                self.runs
            ));
            self.limit_drawing();
            let (began, end) = (Instant::now(), self.end());
            let Self {
                source,
                cross_check,
                ..
            } = self;
            let mut next_batch = || {
                let draws =
                    Vec::from_iter((position..position + batch).map(|at| source.draw(seed, at)));
                position += batch;
                source.inputs(&draws)
            };
            if waiting.is_empty() {
                waiting = ahead.take().unwrap_or_else(&mut next_batch)?;
                waiting.truncate(
                    (self.plan.runs - self.runs)
                        .try_into()
                        .unwrap_or(usize::MAX),
                );
            }
            let mut try_all = || cross_check.try_all(&waiting, end);
            let (tried, troubled) = if batch >= LARGE_BATCH && ahead.is_none() {
                let (made, tried) = parallel::join(next_batch, try_all);
                ahead = Some(made);
                tried?
            } else {
                try_all()?
            };
            self.runs += tried as u64;
            waiting.drain(..tried);
            if let Some(attempt) = troubled {
                return self.pursue(attempt, say);
            }
            let is_quick = began.elapsed() < BATCH_TIME;
            batch = if is_quick {
                (2 * batch).min(MAX_IN_A_BATCH)
            } else {
                batch.div_ceil(2)
            };
        }
        // A generator or a validator that failed on the batch made ahead has failed all the same.
        ahead.transpose()?;
        Ok(Finding::Nothing)
    }

    /// Confirms and shrinks an attempt's trouble.
    fn pursue(&mut self, first: Attempt, say: &dyn Fn(Arguments)) -> Result<Finding> {
        let first_size = Value::size_of_all(&first.input);
        let found = |attempt, caveat| {
            Ok(Finding::Counterexample {
                attempt,
                first_size,
                caveat,
            })
        };
        say(format_args!(
            "seed {}: found one after {} inputs; shrinking it",
            self.plan.seed, self.runs
        ));
        let confirmed = self.cross_check.try_one(first.input.clone(), true)?;
        // The runner has already repeated any failure that could be the machine's doing. So one that does not
        // come again is still the solution's, as it is under `test`.
        let trouble = match &confirmed.trouble {
            None | Some(Trouble::NoAnswer) => return found(first, Some(Caveat::PassesAlone)),
            Some(trouble) => trouble.clone(),
        };
        let deadline = Instant::now() + self.plan.shrink_time;
        // Each step on a slow input is slow too, and it was the time of the whole search that was asked for.
        let deadline = self
            .end()
            .filter(|_| self.plan.wants_slowest && trouble.is_about_limits())
            .map_or(deadline, |end| end.min(deadline));
        // Reused processes are far quicker, but the state in them can lead shrinking astray.
        for is_alone in [false, true] {
            let (input, was_cut_short) =
                self.shrink(&confirmed.input, &trouble, deadline, is_alone)?;
            let caveat = was_cut_short.then_some(Caveat::ShrinkingCutShort);
            if input == confirmed.input {
                return found(confirmed, caveat);
            }
            if self.cross_check.reproduces(&trouble, &input, true)? {
                let attempt = self.cross_check.try_one(input, true)?;
                if attempt.trouble.is_some() {
                    return found(attempt, caveat);
                }
            }
        }
        found(confirmed, Some(Caveat::ShrinkingCutShort))
    }

    fn shrink(
        &mut self,
        input: &[Value],
        trouble: &Trouble,
        deadline: Instant,
        is_alone: bool,
    ) -> Result<(Vec<Value>, bool)> {
        let Self {
            suite,
            cross_check,
            source,
            plan,
            ..
        } = self;
        let mut input = input.to_vec();
        let mut still_fails = |input: &[Value]| cross_check.reproduces(trouble, input, is_alone);
        // A generator's inputs shrink by asking it for smaller ones.
        let redraws = if suite.helpers.generator.is_some() {
            REDRAWS
        } else {
            0
        };
        for redraw in (0..redraws).take_while(|_| Instant::now() < deadline) {
            let scale = Scale::UpTo(redraw as usize / 20);
            let draw = Draw {
                scale,
                is_variation: false,
                ..source.draw(!plan.seed, redraw)
            };
            for other in source.inputs(&[draw])? {
                if Value::size_of_all(&other) < Value::size_of_all(&input) && still_fails(&other)? {
                    input = other;
                }
            }
        }
        shrink::shrink_tests(
            &source.space.clone(),
            input,
            source.allows_edits(),
            deadline,
            &mut |input| Ok(source.is_valid(input)? && still_fails(input)?),
        )
    }
}
