//! Looks for an input that breaks a solution, and makes it small.

mod generate;
mod lineup;
mod panel;
#[cfg(test)]
mod properties;
mod save;
mod scalars;
mod shrink;
mod slowest;
mod space;
mod supply;
mod tree;

use std::time::{Duration, Instant};

pub use lineup::Lineup;
pub use panel::{Hearing, Panel, Trouble};
pub use save::{Saved, Storage};
pub use space::Space;
pub use supply::Supply;

use self::generate::Scale;
use self::supply::Draw;
use crate::error::{Error, Result};
use crate::model::{Case, Value};
use crate::parallel;
use crate::workspace::Suite;

/// Long enough to make round trips and threads cheap, short enough to stop on time.
const BATCH_TIME: Duration = Duration::from_millis(40);
const MOST_IN_A_BATCH: u64 = 2048;
/// With fewer valid inputs than one in this many draws, the search is given up.
const MOST_DRAWS_A_RUN: u64 = 5000;
const REDRAWS: u64 = 300;

#[derive(Clone, Copy)]
pub struct Budget {
    pub runs: u64,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Runs,
    Time,
    /// Nearly every input was refused.
    Starved,
}

pub enum Finding {
    Nothing,
    Counterexample { hearing: Hearing, first_size: usize, caveat: Option<Caveat> },
    Slowest(Hearing),
}

impl Finding {
    pub fn hearing(&self) -> Option<&Hearing> {
        match self {
            Self::Nothing => None,
            Self::Counterexample { hearing, .. } | Self::Slowest(hearing) => Some(hearing),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caveat {
    /// It does not fail in fresh processes, so it was not shrunk.
    PassesAlone,
    ShrinkingCutShort,
}

pub struct Search<'a> {
    pub panel: Panel<'a>,
    pub supply: Supply<'a>,
    pub seed: u64,
    /// How many valid inputs the solutions have had.
    pub runs: u64,
    budget: Budget,
    start: Instant,
}

impl<'a> Search<'a> {
    pub fn new(panel: Panel<'a>, supply: Supply<'a>, seed: u64, budget: Budget) -> Self {
        Self { panel, supply, seed, runs: 0, budget, start: Instant::now() }
    }

    pub fn is_starved(&self) -> bool {
        self.supply.drawn >= MOST_DRAWS_A_RUN * (self.runs + 1)
    }

    /// A warning, for a search that found nothing because it ended among the small inputs.
    pub fn shallowness(&self, suite: &Suite) -> Option<Error> {
        let needed = self.supply.draws_to_longest();
        (self.runs + self.supply.refused < needed).then(|| {
            let remedy = format!("that takes {needed} inputs, so raise --time or --runs");
            Error::at(suite.folder(), format!("the search ended before the largest size was tried; {remedy}"))
        })
    }

    fn stop(&self, tries: u64) -> Option<Stop> {
        if self.runs >= self.budget.runs {
            Some(Stop::Runs)
        } else if tries > 0 && self.budget.time.is_some_and(|time| self.start.elapsed() >= time) {
            Some(Stop::Time)
        } else {
            self.is_starved().then_some(Stop::Starved)
        }
    }

    pub fn for_counterexample(&mut self, say: &dyn Fn(String)) -> Result<Finding> {
        let (mut position, mut batch) = (0, 1);
        let (mut waiting, threads) = (Vec::new(), parallel::cores());
        while self.stop(position).is_none() {
            say(format!("seed {}: {} inputs, nothing yet", self.seed, self.runs));
            let began = Instant::now();
            if waiting.is_empty() {
                let draws: Vec<_> = (position..position + batch)
                    .map(|position| self.supply.draw(self.seed, position))
                    .collect();
                position += batch;
                waiting = self.supply.inputs(&draws)?;
                waiting.truncate(usize::try_from(self.budget.runs - self.runs).unwrap_or(usize::MAX));
            }
            let mut hearings = self.panel.hear_all(&waiting, threads)?;
            self.runs += hearings.len() as u64;
            waiting.drain(..hearings.len());
            if let Some(finding) =
                hearings.pop().map(|hearing| self.pursue(hearing, say)).transpose()?.flatten()
            {
                return Ok(finding);
            }
            batch = if began.elapsed() < BATCH_TIME {
                (2 * batch).min(MOST_IN_A_BATCH)
            } else {
                batch.div_ceil(2)
            };
        }
        Ok(Finding::Nothing)
    }

    pub fn for_slowest(&mut self, stored: &[Case], say: &dyn Fn(String)) -> Result<Finding> {
        Ok(match self.climb(stored, say)? {
            Some(hearing) if hearing.trouble.is_some() => {
                let again = hearing.input.clone();
                self.pursue(hearing, say)?
                    .map_or_else(|| self.panel.hear_afresh(again).map(Finding::Slowest), Ok)?
            }
            record => record.map_or(Finding::Nothing, Finding::Slowest),
        })
    }

    /// Confirms and shrinks a hearing's trouble. Nothing if it has none, or only a passing one.
    fn pursue(&mut self, first: Hearing, say: &dyn Fn(String)) -> Result<Option<Finding>> {
        let Some(suspected) = first.trouble.clone() else { return Ok(None) };
        let first_size = Value::size_of_all(&first.input);
        let found = |hearing, caveat| Ok(Some(Finding::Counterexample { hearing, first_size, caveat }));
        say(format!("seed {}: found one after {} inputs; shrinking it", self.seed, self.runs));
        let confirmed = self.panel.hear_afresh(first.input.clone())?;
        let Some(trouble) = confirmed.trouble.clone() else {
            // A busy moment, or what earlier calls leaked, is no finding.
            return if suspected.is_about_limits() {
                Ok(None)
            } else {
                found(first, Some(Caveat::PassesAlone))
            };
        };
        let deadline = Instant::now() + self.budget.shrink_time;
        // Reused processes are far quicker, but the state in them can lead shrinking astray.
        for is_isolated in [false, true] {
            let (input, was_cut_short) =
                self.shrink(confirmed.input.clone(), &trouble, deadline, is_isolated)?;
            let caveat = was_cut_short.then_some(Caveat::ShrinkingCutShort);
            if input == confirmed.input {
                return found(confirmed, caveat);
            }
            self.panel.restart();
            if self.panel.reproduces(&trouble, &input)? {
                let hearing = self.panel.hear_afresh(input)?;
                if hearing.trouble.is_some() {
                    return found(hearing, caveat);
                }
            }
        }
        found(confirmed, Some(Caveat::ShrinkingCutShort))
    }

    fn shrink(
        &mut self,
        mut input: Vec<Value>,
        trouble: &Trouble,
        deadline: Instant,
        is_isolated: bool,
    ) -> Result<(Vec<Value>, bool)> {
        let Self { panel, supply, seed, .. } = self;
        let mut still_fails = |input: &[Value]| {
            if is_isolated {
                panel.restart();
            }
            panel.reproduces(trouble, input)
        };
        // A generator's inputs shrink by asking it for smaller ones.
        let redraws = if supply.has_generator() { REDRAWS } else { 0 };
        for redraw in (0..redraws).take_while(|_| Instant::now() < deadline) {
            let draw = Draw { scale: Scale::UpTo((redraw / 20) as usize), ..supply.draw(!*seed, redraw) };
            if let Some(smaller) = supply
                .inputs(&[draw])?
                .pop()
                .filter(|other| Value::size_of_all(other) < Value::size_of_all(&input))
                && still_fails(&smaller)?
            {
                input = smaller;
            }
        }
        if !supply.allows_edits() {
            return Ok((input, Instant::now() > deadline));
        }
        let space = supply.space;
        shrink::shrink(space, input, deadline, &mut |input| {
            Ok(!supply.valid(vec![input.to_vec()])?.is_empty() && still_fails(input)?)
        })
    }
}
