//! Runs solutions on cases, and decides what their answers are worth.

mod checker;
mod equality;
mod helper;
mod mismatch;
mod referee;
mod results;
mod solution_run;
mod tokens;
mod validator;

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

pub use helper::Helper;
pub use referee::{Referee, Rules};
pub use results::{Expectation, Judged, Judgement};
pub use solution_run::MOST_TIMEOUTS;
pub use validator::Validator;

use self::solution_run::SolutionRun;
use crate::error::{Error, Result};
use crate::language::{Builder, Job, Unbuilt};
use crate::model::{Outcome, Overflow};
use crate::parallel;
use crate::workspace::{Entry, Suite};

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub threads: usize,
    /// A fresh process for each case.
    pub isolate: bool,
    /// Never give up on a solution that keeps running out of time.
    pub run_all: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { threads: parallel::cores(), isolate: false, run_all: false }
    }
}

/// Counted up as judging goes, for another thread to show.
#[derive(Default)]
pub struct Progress {
    pub judged: AtomicUsize,
    pub failed: AtomicUsize,
}

/// What all of a problem's solutions share.
struct Prepared {
    rules: Rules,
    /// For each case, why the validator refuses it.
    refusals: Vec<Option<Error>>,
}

/// Judges every entry of every suite. Each result is there to be waited for as soon as it is known.
pub struct Judge<'a> {
    builder: &'a Builder,
    options: Options,
    suites: &'a [Suite],
    pub progress: Progress,
}

impl<'a> Judge<'a> {
    pub fn new(builder: &'a Builder, suites: &'a [Suite], options: Options) -> Self {
        Self { builder, options, suites, progress: Progress::default() }
    }

    /// The judgements, in trial order.
    pub fn run(&self) -> Vec<Judgement<'a>> {
        self.run_reporting(|_, _| {})
    }

    /// Also hands each judgement, with its position, to `report` as soon as it is made.
    pub fn run_reporting(&self, report: impl Fn(usize, &Judgement<'a>) + Sync) -> Vec<Judgement<'a>> {
        let prepared: Vec<_> = self.suites.iter().map(|_| OnceLock::new()).collect();
        let entries =
            self.suites.iter().zip(&prepared).flat_map(|(suite, prepared)| {
                suite.entries.iter().map(move |entry| (suite, prepared, entry))
            });
        let jobs: Vec<_> = entries.enumerate().collect();
        let lanes = self.options.threads.div_ceil(jobs.len().max(1));
        parallel::map(&jobs, self.options.threads, |&(position, (suite, prepared, entry))| {
            let (judged, warning) = match self.judge(suite, prepared, entry, lanes) {
                Ok((results, warning)) => (Judged::Ran(results), warning),
                Err(unbuilt) => (Judged::Unbuilt(unbuilt), None),
            };
            let judgement = Judgement { suite, entry, judged, warning };
            report(position, &judgement);
            judgement
        })
    }

    fn judge(
        &self,
        suite: &Suite,
        prepared: &OnceLock<Result<Prepared, Unbuilt>>,
        entry: &Entry,
        lanes: usize,
    ) -> Result<(Vec<Result<Outcome>>, Option<Error>), Unbuilt> {
        let program = self.builder.build(&Job::judging(&entry.solution.source, &suite.problem))?;
        let prepared = prepared.get_or_init(|| self.prepare(suite)).as_ref().map_err(Unbuilt::clone)?;
        let run = SolutionRun {
            suite,
            entry,
            program: &program,
            prepared,
            options: self.options,
            progress: &self.progress,
        };
        let mut results = run.judge(lanes);
        if suite.problem.overflow != Overflow::Warns
            || results.iter().flatten().all(|outcome| outcome.overflow().is_none())
        {
            return Ok((results, None));
        }
        let program = self.builder.build(&Job::answering(&entry.solution.source, &suite.problem))?;
        let wrapped = SolutionRun { program: &program, progress: &Progress::default(), ..run }.judge(lanes);
        let warning = forgive_overflows(&mut results, wrapped).map(|reason| {
            let message = format!("its answers are right only because integers wrap: with checks, {reason}; use wrapping_add and the like if that is meant");
            Error::at(&entry.solution.source.path, message)
        });
        Ok((results, warning))
    }

    fn prepare(&self, suite: &Suite) -> Result<Prepared, Unbuilt> {
        let rules = Rules::build(self.builder, suite)?;
        let refusals = match Validator::build(self.builder, suite)? {
            Some(mut validator) => validator.review(&suite.cases)?,
            None => vec![None; suite.cases.len()],
        };
        Ok(Prepared { rules, refusals })
    }
}

/// Accepts each case that overflowed but is right with wrapping, and returns the first such overflow.
fn forgive_overflows(results: &mut [Result<Outcome>], wrapped: Vec<Result<Outcome>>) -> Option<String> {
    let mut first = None;
    for (result, wrapped) in results.iter_mut().zip(wrapped) {
        if let (Ok(outcome), Ok(wrapped @ Outcome { failure: None, .. })) = (result, wrapped)
            && let Some(fault) = outcome.overflow()
        {
            first.get_or_insert_with(|| fault.reason.clone());
            *outcome = wrapped;
        }
    }
    first
}
