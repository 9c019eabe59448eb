//! Runs solutions on cases, and decides what their answers are worth.

mod checker;
mod crashes;
mod equality;
mod helper;
mod mismatch;
mod referee;
mod results;
mod tokens;
mod validator;
mod wrong_test;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

pub use crashes::locate_crashes;
pub use helper::Helper;
pub use referee::Referee;
pub use results::{Expectation, Judgement};
pub use validator::Validator;

use crate::error::{Error, Result};
use crate::language::{BuildError, Builder, Built, Job};
use crate::model::{Expected, Outcome, Overflow, Verdict};
use crate::parallel;
use crate::words::Say;
use crate::worker::{Isolation, Policy, Program, Runner};
use crate::workspace::{Case, Entry, Suite};

#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    pub threads: usize,
    /// A fresh process for each case.
    pub isolate: bool,
    /// Never give up on a solution that keeps running out of time.
    pub run_all: bool,
    /// Keep each answer, and all that was printed on the way to it.
    pub transcribe: bool,
}

/// What all of a problem's solutions share.
struct Prepared<'a> {
    referee: Referee<'a>,
    /// Why the validator refuses a case, by the case's index.
    refusals: BTreeMap<usize, Error>,
}

/// Judges every entry of every suite. It says how far it is, and hands each judgement, with its position, to
/// `report` as soon as it is made.
pub fn judge<'a>(
    builder: &Builder,
    suites: &'a [Suite],
    options: Options,
    say: Say,
    report: impl Fn(usize, &Judgement<'a>) + Sync,
) -> Vec<Judgement<'a>> {
    let prepared: Vec<_> = suites.iter().map(|_| OnceLock::new()).collect();
    let mut jobs = Vec::new();
    for (suite, prepared) in suites.iter().zip(&prepared) {
        suite
            .entries
            .iter()
            .for_each(|entry| jobs.push((jobs.len(), suite, prepared, entry)));
    }
    let policy = Policy {
        isolation: if options.isolate {
            Isolation::Process
        } else {
            Isolation::Nothing
        },
        ..if options.run_all {
            Policy::PERSISTENT
        } else {
            Policy::USUAL
        }
    };
    let total: usize = jobs.iter().map(|(.., entry)| entry.cases.len()).sum();
    let (judged, failed) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let progress = |has_failed: bool| {
        let judged = total.min(judged.fetch_add(1, Relaxed) + 1);
        let failed = failed.fetch_add(has_failed.into(), Relaxed) + usize::from(has_failed);
        say(format_args!("judged {judged} of {total}, {failed} failed"));
    };
    let lanes = options.threads.div_ceil(jobs.len().max(1));
    say(format_args!("building"));
    parallel::map(
        &jobs,
        options.threads,
        |&(position, suite, prepared, entry)| {
            let mut run = Run {
                builder,
                suite,
                entry,
                policy,
                transcribe: options.transcribe,
                lanes,
                progress: &progress,
                warning: None,
            };
            let results = run.results(prepared);
            let judgement = Judgement {
                suite,
                entry,
                results,
                warning: run.warning,
                is_sanitized: builder.sanitizes(),
            };
            report(position, &judgement);
            judgement
        },
    )
}

/// One solution on its cases.
struct Run<'a, 'r> {
    builder: &'r Builder,
    suite: &'a Suite,
    entry: &'a Entry,
    policy: Policy,
    transcribe: bool,
    /// How many threads may divide the cases, if that can change no verdict.
    lanes: usize,
    progress: &'r (dyn Fn(bool) + Sync),
    warning: Option<Error>,
}

impl<'a> Run<'a, '_> {
    fn results(&mut self, prepared: &OnceLock<Built<Prepared<'a>>>) -> Built<Vec<Result<Outcome>>> {
        let (source, problem) = (&self.entry.solution.source, &self.suite.problem);
        let expects = self.entry.solution.expects.as_ref();
        let needs_limits =
            |it: &&Expected| it.allows(Verdict::TimeLimit) || it.allows(Verdict::MemoryLimit);
        if let Some(limit) = expects
            .filter(needs_limits)
            .filter(|_| self.builder.sanitizes())
        {
            return Err(BuildError::Unavailable(format!(
                "it is meant to get {limit}, and --sanitize stretches the limits"
            )));
        }
        let job = Job::judging(source, problem);
        let program = self.builder.build(&job)?;
        let prepared = prepared
            .get_or_init(|| self.prepare())
            .as_ref()
            .map_err(BuildError::clone)?;
        let mut results = self.outcomes(program.clone(), prepared);
        self.forgive_wrapping(&mut results, prepared)?;
        self.locate_crashes(&job, &program, &mut results);
        Ok(results)
    }

    /// Accepts, with a warning, what is right once integers wrap.
    fn forgive_wrapping(
        &mut self,
        results: &mut [Result<Outcome>],
        prepared: &Prepared,
    ) -> Built<()> {
        let (source, problem) = (&self.entry.solution.source, &self.suite.problem);
        // A whole program's reason is read from what it printed, which must not decide anything.
        let may_have_overflowed = |outcome: &Outcome| {
            let fault = outcome
                .fault()
                .filter(|fault| fault.verdict == Verdict::RuntimeError);
            fault.is_some_and(|fault| fault.is_overflow() || problem.interface.is_stream())
        };
        let may_wrap = problem.overflow == Overflow::Warns
            && source.language.facts().is_rust
            && !self.builder.sanitizes();
        if may_wrap && results.iter().flatten().any(may_have_overflowed) {
            let wrapped = self.outcomes(
                self.builder.build(&Job::answering(source, problem))?,
                prepared,
            );
            for (result, wrapped) in results.iter_mut().zip(wrapped) {
                if let (Ok(outcome), Ok(wrapped @ Outcome { failure: None, .. })) =
                    (result, wrapped)
                    && let Some(fault) = outcome.fault().filter(|_| may_have_overflowed(outcome))
                {
                    let message = format!(
                        "its answers are right only because integers wrap: with checks, {}; \
                         use wrapping_add and the like if that is meant",
                        fault.reason
                    );
                    self.warning.get_or_insert(Error::at(&source.path, message));
                    *outcome = wrapped;
                }
            }
        }
        Ok(())
    }

    fn locate_crashes(&self, job: &Job, program: &Program, results: &mut [Result<Outcome>]) {
        // Nobody is shown a crash that is meant.
        if self
            .entry
            .solution
            .expects
            .as_ref()
            .is_some_and(|it| it.allows(Verdict::RuntimeError))
        {
            return;
        }
        let (mut faults, mut leading_cases, mut process_start) = (Vec::new(), Vec::new(), 0);
        for (position, result) in results.iter_mut().enumerate() {
            let Ok(outcome) = result else { continue };
            let needs_state = outcome
                .failure
                .as_ref()
                .is_some_and(|failure| failure.passes_alone);
            if let Some(fault) = outcome.fault_mut() {
                faults.push(fault);
                leading_cases.push(if needs_state { process_start } else { position }..=position);
                process_start = position + 1;
            }
        }
        let load = |index: usize| self.suite.load(&self.suite.cases[index]).ok();
        let input = |&index: &usize| Some(load(index)?.given(job.interface).into_owned());
        let inputs_of = |fault: usize| {
            self.entry.cases[leading_cases[fault].clone()]
                .iter()
                .filter_map(input)
                .collect()
        };
        locate_crashes(self.builder, job, program, faults, inputs_of);
    }

    fn prepare(&self) -> Built<Prepared<'a>> {
        let referee = Referee::build(self.builder, self.suite)?;
        let reviews = Validator::review(self.builder, self.suite, &self.suite.cases)?;
        let refusals = (0..)
            .zip(reviews)
            .filter_map(|(index, refusal)| Some((index, refusal?)))
            .collect();
        Ok(Prepared { referee, refusals })
    }

    fn outcomes(&self, program: Program, prepared: &Prepared) -> Vec<Result<Outcome>> {
        let refusal = |index: usize| prepared.refusals.get(&index).cloned();
        let allowed = self
            .entry
            .cases
            .iter()
            .filter(|&&index| refusal(index).is_none());
        let cases: Vec<_> = allowed.map(|&index| &self.suite.cases[index]).collect();
        let program = Arc::new(Program {
            is_transcribed: self.transcribe,
            ..program
        });
        // Running out of time in one group says nothing of the score in the next.
        let group = |case: &Case| self.suite.problem.group_of(&case.id);
        let by_group = cases.chunk_by(|one, next| group(one) == group(next));
        let mut outcomes =
            by_group.flat_map(|cases| self.group(program.clone(), &prepared.referee, cases));
        let result = |&index: &usize| refusal(index).map(Err).or_else(|| outcomes.next());
        self.entry.cases.iter().filter_map(result).collect()
    }

    fn group(
        &self,
        program: Arc<Program>,
        referee: &Referee,
        cases: &[&Case],
    ) -> Vec<Result<Outcome>> {
        let runner = Runner::new(program, self.policy);
        let (pages, lanes): (Vec<_>, _) = match runner.is_divisible() {
            true => (cases.chunks(1).collect(), self.lanes),
            false => (Suite::pages(cases).collect(), 1),
        };
        let own = || (runner.sibling(), referee.clone());
        let by_page = parallel::map_with(&pages, lanes, own, |(runner, referee), page| {
            self.page(runner, referee, page)
        });
        let mut outcomes = itertools::concat(by_page);
        runner.give_up_in_order(&mut outcomes);
        outcomes
    }

    fn page(
        &self,
        runner: &mut Runner,
        referee: &mut Referee,
        cases: &[&Case],
    ) -> Vec<Result<Outcome>> {
        let loaded = match self.suite.load_all(cases) {
            Ok(loaded) => loaded,
            Err(error) => return vec![Err(error); cases.len()],
        };
        let inputs: Vec<_> = loaded
            .iter()
            .map(|data| data.given(&self.suite.problem.interface))
            .collect();
        let expects = self.entry.solution.expects.as_ref();
        // A second opinion on a case is no progress.
        let mut counted = 0;
        let has_tests = self
            .suite
            .problem
            .interface
            .constraints
            .test_count
            .is_some();
        let mut locator = (has_tests && !expects.is_some_and(|it| it.allows(Verdict::WrongAnswer)))
            .then(|| Runner::new(runner.program().clone(), Policy::PERSISTENT));
        runner.outcomes(&inputs, expects, |index, reply| {
            let answer = reply.answer().ok().filter(|_| locator.is_some()).cloned();
            let transcript = self.transcribe.then(|| Box::new(reply.transcript()));
            let mut outcome = Outcome {
                transcript,
                ..referee.outcome(cases[index], &loaded[index], reply)?
            };
            if let (Some(failure), Some(answer), Some(runner)) =
                (&mut outcome.failure, answer, &mut locator)
            {
                failure.test = wrong_test::locate(
                    &self.suite.problem,
                    referee,
                    runner,
                    &loaded[index],
                    &answer,
                );
            }
            if std::mem::replace(&mut counted, index + 1) <= index {
                let verdict = outcome.verdict();
                (self.progress)(
                    verdict.is_failure() && expects.is_none_or(|it| !it.allows(verdict)),
                );
            }
            Ok(outcome)
        })
    }
}
