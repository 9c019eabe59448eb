//! Times solutions against each other, once they are known to be right.

mod baseline;
mod budget;
mod findings;
pub mod repeats;
mod rounds;
mod statistics;
mod stopwatch;
mod warm_up;

use std::collections::HashSet;
use std::fmt::Arguments;
use std::time::Duration;

pub use baseline::Baseline;
pub use findings::{Flip, Timed, Warning};
pub use statistics::{Ratio, median};

use self::budget::Candidate;
use self::rounds::Rounds;
use self::stopwatch::{TimedCase, Workers};
use crate::error::{Diagnostics, Result};
use crate::inputs::{Scaling, Space};
use crate::judge::{self, Judgement, Options, Referee};
use crate::language::{Builder, Built, Debugging, Job, Purpose, Source};
use crate::model::{Outcome, Verdict};
use crate::parallel;
use crate::worker::Program;
use crate::workspace::{Case, Suite};

/// Cases this many times smaller than the largest input say little about it.
const TINY: u64 = 5;
const BUSY_SHARE: f64 = 0.1;

/// What every problem is timed with.
pub struct Plan<'a> {
    pub builder: Builder,
    pub is_wanted: &'a dyn Fn(&Case) -> bool,
    pub budget: Duration,
    pub baseline: Option<&'a Baseline>,
}

/// One problem's result.
pub struct Benchmark<'a> {
    pub plan: &'a Plan<'a>,
    pub suite: &'a Suite,
    pub cases: Vec<TimedCase<'a>>,
    pub timed: Vec<Timed<'a>>,
    pub untimed: Vec<Untimed<'a>>,
    pub flips: Vec<Flip>,
    pub warnings: Vec<Warning<'a>>,
}

/// A solution that has no rank.
pub struct Untimed<'a> {
    /// The check that came first, on every case.
    pub judgement: Judgement<'a>,
    /// How it failed, if it passed that.
    pub while_timed: Option<(&'a Case, Outcome)>,
}

impl Untimed<'_> {
    /// Nothing if an error kept it from having one.
    pub fn verdict(&self) -> Option<Verdict> {
        match &self.while_timed {
            Some((_, outcome)) => Some(outcome.verdict()),
            None if self.judgement.compile_error().is_some() => Some(Verdict::CompileError),
            None if self.judgement.reason_skipped().is_some() => Some(Verdict::Skipped),
            None => self
                .judgement
                .failures()
                .next()
                .map(|(_, outcome)| outcome.verdict()),
        }
    }
}

/// Judges every entry on every case. Those that pass, and those that do not.
pub fn check<'a>(
    builder: &Builder,
    suite: &'a Suite,
    diagnostics: &mut Diagnostics,
) -> (Vec<Judgement<'a>>, Vec<Untimed<'a>>) {
    let options = Options {
        threads: parallel::cores(),
        ..Options::default()
    };
    let judgements = judge::judge(
        builder,
        std::slice::from_ref(suite),
        options,
        &|_| {},
        |_, _| {},
    );
    judgements
        .iter()
        .for_each(|judgement| diagnostics.absorb(judgement.diagnostics()));
    let has_passed = |judgement: &Judgement| {
        let has_run = judgement.outcomes().next().is_some()
            || (suite.cases.is_empty() && judgement.results.is_ok());
        has_run && !judgement.has_failed()
    };
    let (passed, failed): (Vec<_>, Vec<_>) = judgements.into_iter().partition(has_passed);
    (
        passed,
        failed
            .into_iter()
            .map(|judgement| Untimed {
                judgement,
                while_timed: None,
            })
            .collect(),
    )
}

impl<'a> Benchmark<'a> {
    /// Checks every entry on every case, and times those that pass on the cases that are wanted.
    pub fn run(
        plan: &'a Plan,
        suite: &'a Suite,
        say: &dyn Fn(Arguments),
        diagnostics: &mut Diagnostics,
    ) -> Self {
        say(format_args!("{}: checking answers", suite.problem.name));
        let (passed, untimed) = check(&plan.builder, suite, diagnostics);
        let mut benchmark = Self {
            plan,
            suite,
            cases: Vec::new(),
            timed: Vec::new(),
            untimed,
            flips: Vec::new(),
            warnings: Vec::new(),
        };
        let timed = benchmark.time(passed, say, diagnostics);
        diagnostics.keep(timed);
        benchmark
    }

    /// The wanted cases, with the times that the check measured.
    fn candidates(&self, passed: &[Judgement]) -> Vec<Candidate<&'a Case>> {
        let mut candidates = Vec::new();
        for (index, case) in self.suite.cases.iter().enumerate() {
            let time =
                |judgement: &Judgement| judgement.results.as_ref().ok()?[index].as_ref().ok()?.time;
            if (self.plan.is_wanted)(case)
                && let Some(times) = passed.iter().map(time).collect::<Option<Vec<_>>>()
            {
                candidates.push(Candidate::new(case, &times));
            }
        }
        candidates
    }

    /// All the candidates; or an even spread of them, if all would not fit the budget.
    fn choose_cases(
        &mut self,
        candidates: &[Candidate<&'a Case>],
        workers: &mut Workers<'a>,
    ) -> Result<()> {
        let probes = budget::probes(candidates, self.plan.budget);
        workers.cases = probes
            .iter()
            .map(|case| TimedCase::load(self.suite, case))
            .collect::<Result<_>>()?;
        let contestants = workers.dropouts.len();
        let rounds = Rounds::new(workers, fastrand::Rng::new(), contestants, probes.len());
        let overhead = rounds.overhead(budget::time_for_probes(self.plan.budget));
        let chosen = budget::spread(candidates, overhead, self.plan.budget);

        let space = Space::of(self.suite);
        let (size, mut reached) = (
            Scaling::together(&space)
                .map(|scaling| scaling.n)
                .filter(|n| n.is_bounded),
            None,
        );
        for case in chosen {
            if let Some(size) = &size {
                reached = reached.max(Some(size.of(&space, &self.suite.load(case)?.input)));
            }
            self.cases.push(TimedCase::load(self.suite, case)?);
        }
        if let Some((size, reached)) = size
            .zip(reached)
            .filter(|(size, reached)| *reached < size.largest / TINY)
        {
            self.warnings.push(Warning::TinyCases {
                size: size.name,
                reached,
                largest: size.largest,
            });
        }
        if self.cases.len() < candidates.len() {
            self.warnings.push(Warning::CasesLeftOut {
                timed: self.cases.len(),
                selected: candidates.len(),
            });
        }
        workers.cases = self.cases.clone();
        Ok(())
    }

    fn time(
        &mut self,
        passed: Vec<Judgement<'a>>,
        say: &dyn Fn(Arguments),
        diagnostics: &mut Diagnostics,
    ) -> Result<()> {
        let candidates = self.candidates(&passed);
        if passed.is_empty() || candidates.is_empty() {
            return Ok(());
        }
        let Plan {
            builder, budget, ..
        } = self.plan;
        let (suite, name) = (self.suite, &self.suite.problem.name);
        say(format_args!("{name}: building for timing"));
        let build = |judgement: &Judgement| {
            build_for_timing(builder, suite, &judgement.entry.solution.source)
        };
        let layouts = parallel::map(&passed, parallel::cores(), build)
            .into_iter()
            .collect::<Built<Vec<_>>>()?;
        let runtimes: Vec<_> = layouts.iter().map(|programs| programs[0].runtime).collect();
        let mut workers = Workers::new(suite, Referee::build(builder, suite)?, layouts);
        self.choose_cases(&candidates, &mut workers)?;
        let rounds = Rounds::new(
            &mut workers,
            fastrand::Rng::new(),
            passed.len(),
            self.cases.len(),
        );
        let mut records = rounds.run(*budget, |round| {
            say(format_args!("{name}: timing, round {}", round + 1))
        });

        let share_held_up = workers.share_held_up();
        self.warnings
            .extend((share_held_up > BUSY_SHARE).then_some(Warning::Busy { share_held_up }));
        let timed_ids: HashSet<_> = self.cases.iter().map(|timed| &timed.case.id).collect();
        for (who, judgement) in passed.into_iter().enumerate() {
            let outcomes = judgement
                .outcomes()
                .filter(|(case, _)| timed_ids.contains(&case.id));
            let memory_bytes = outcomes
                .filter_map(|(_, outcome)| outcome.memory_bytes)
                .max();
            if let Some(record) = records[who].take() {
                self.timed.push(Timed::unranked(
                    &judgement.entry.solution,
                    record,
                    runtimes[who],
                    memory_bytes,
                ));
            }
            let while_timed = workers.dropouts[who]
                .take()
                .and_then(|dropout| diagnostics.keep(dropout));
            if while_timed.is_some() {
                self.untimed.push(Untimed {
                    judgement,
                    while_timed,
                });
            }
        }
        findings::rank(&mut self.timed);
        self.flips = findings::flips(&self.timed);
        self.warnings.extend(findings::warnings(&self.timed));
        Ok(())
    }

    pub fn rounds(&self) -> usize {
        self.timed
            .first()
            .map_or(0, |fastest| fastest.record.warm.len())
    }

    /// How many times slower a solution is now, if it was timed beside its earlier self.
    pub fn change_in(&self, now: &Timed) -> Option<Ratio> {
        let id = self.plan.baseline?.id_of(&now.solution.id);
        let then = self.timed.iter().find(|then| then.solution.id == id)?;
        Some(now.against(then))
    }
}

fn build_for_timing(builder: &Builder, suite: &Suite, source: &Source) -> Built<Vec<Program>> {
    let mut source = source.clone();
    // Native code gets one name for all, so that equal sources are the very same binary. Any other program
    // keeps its name, because it may be loaded by that name when it runs.
    if source.language.debugging() == Some(Debugging::Native) {
        let extension = source.path.extension().unwrap_or_default();
        source.path = source
            .path
            .with_file_name("timed")
            .with_extension(extension);
    }
    let job = Job {
        purpose: Purpose::Timing,
        checks_overflow: false,
        ..Job::judging(&source, &suite.problem)
    };
    builder.build_layouts(&job)
}
