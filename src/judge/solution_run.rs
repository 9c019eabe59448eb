//! One built solution on its cases, with verdicts that do not depend on the number of threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Options, Prepared, Progress, Referee};
use crate::error::Result;
use crate::model::{Case, Outcome, Verdict};
use crate::parallel;
use crate::worker::{Kind, Program, Reply, Runner};
use crate::workspace::{Entry, Suite};

/// After so many, the rest of a solution's cases are not worth the wait.
pub const MOST_TIMEOUTS: usize = 3;

pub(super) struct SolutionRun<'a> {
    pub suite: &'a Suite,
    pub entry: &'a Entry,
    pub program: &'a Program,
    pub prepared: &'a Prepared,
    pub options: Options,
    pub progress: &'a Progress,
}

impl SolutionRun<'_> {
    /// Cases are spread over up to `lanes` threads only if each gets its own process anyway.
    pub fn judge(&self, lanes: usize) -> Vec<Result<Outcome>> {
        let refusal = |&index: &usize| self.prepared.refusals[index].as_ref();
        let cases: Vec<_> = self
            .entry
            .cases
            .iter()
            .filter(|index| refusal(index).is_none())
            .map(|&index| &self.suite.cases[index])
            .collect();
        let is_independent = self.options.isolate || self.program.kind == Kind::Whole;
        let (next, timeouts) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let lanes = vec![(); if is_independent { lanes.min(cases.len()) } else { 1 }];
        let by_lane = parallel::map(&lanes, lanes.len(), |()| {
            let mut lane = Lane::new(self);
            let mut results = Vec::new();
            while self.options.run_all || timeouts.load(Relaxed) < MOST_TIMEOUTS {
                let start = next.fetch_add(1, Relaxed);
                let Some(rest @ [_, ..]) = cases.get(start..) else { break };
                let judged = lane.judge_some(if is_independent { &rest[..1] } else { rest });
                next.fetch_add(judged.len() - 1, Relaxed);
                timeouts.fetch_add(judged.iter().filter(|result| is_timeout(result)).count(), Relaxed);
                self.count(&judged);
                results.extend((start..).zip(judged));
            }
            results
        });
        let mut results: Vec<_> = by_lane.into_iter().flatten().collect();
        results.sort_by_key(|&(position, _)| position);

        // Another lane may have got past the last timeout that counts.
        let mut timeouts = 0;
        let mut results = results.into_iter().map(|(_, result)| result).take_while(|result| {
            let is_kept = self.options.run_all || timeouts < MOST_TIMEOUTS;
            timeouts += usize::from(is_timeout(result));
            is_kept
        });
        let skipped = || {
            Ok(Outcome::skipped(format!(
                "skipped after {MOST_TIMEOUTS} TLEs; --run-all or VERDIKT_RUN_ALL=1 runs every case"
            )))
        };
        let result_for =
            |index| refusal(index).cloned().map_or_else(|| results.next().unwrap_or_else(skipped), Err);
        self.entry.cases.iter().map(result_for).collect()
    }

    fn count(&self, judged: &[Result<Outcome>]) {
        let is_surprise =
            |verdict: Verdict| verdict.is_failure() && Some(verdict) != self.entry.solution.expects;
        self.progress.judged.fetch_add(judged.len(), Relaxed);
        self.progress.failed.fetch_add(
            judged.iter().flatten().filter(|outcome| is_surprise(outcome.verdict())).count(),
            Relaxed,
        );
    }
}

fn is_timeout(result: &Result<Outcome>) -> bool {
    result.as_ref().is_ok_and(|outcome| outcome.verdict() == Verdict::TimeLimit)
}

struct Lane<'a> {
    run: &'a SolutionRun<'a>,
    runner: Runner,
    referee: Referee<'a>,
    /// A second opinion changes no verdict, only its explanation, so its cost is bounded.
    second_opinions_left: usize,
}

impl<'a> Lane<'a> {
    fn new(run: &'a SolutionRun<'a>) -> Self {
        Self {
            run,
            runner: Runner::new(run.program),
            referee: run.prepared.rules.referee(&run.suite.problem),
            second_opinions_left: if run.program.runtime.starts_slowly { 10 } else { 1000 },
        }
    }

    /// Judges the first case, and as many after it as come cheaply.
    fn judge_some(&mut self, cases: &[&Case]) -> Vec<Result<Outcome>> {
        if self.run.options.isolate && self.run.program.kind == Kind::Driver {
            self.runner.restart();
        }
        match self.runner.call_some(cases.iter().map(|case| &case.input[..])) {
            Ok(replies) => {
                replies.into_iter().zip(cases).map(|(reply, case)| self.confirmed(case, reply)).collect()
            }
            Err(error) => vec![Err(error)],
        }
    }

    fn confirmed(&mut self, case: &Case, reply: Reply) -> Result<Outcome> {
        let ran_alone = reply.ran_alone;
        let mut outcome = self.referee.outcome(case, reply)?;
        let verdict = outcome.verdict();
        if ran_alone || !verdict.is_failure() {
            return Ok(outcome);
        }
        let mut alone = || self.referee.outcome(case, Runner::new(self.run.program).call(&case.input)?);
        // Memory that earlier cases leaked, or that an allocator kept, is not this case's.
        if verdict == Verdict::MemoryLimit {
            return alone();
        }
        if self.second_opinions_left > 0 && Some(verdict) != self.run.entry.solution.expects {
            let passes_alone = alone()?.verdict() == Verdict::Accepted;
            self.second_opinions_left -= 1;
            outcome.failure.iter_mut().for_each(|failure| failure.passes_alone = passes_alone);
        }
        Ok(outcome)
    }
}
