//! Times a problem's solutions against each other, and ranks them. This is `verdikt bench`.
//!
//! # Method
//!
//! 1. Every solution is judged on every case. Only the solutions that pass are timed (`precheck`).
//! 2. Those solutions are built again for timing, with no overflow checks and no counting of
//!    allocations.
//! 3. If all the cases would take too long, only every k-th case is timed (`budget`).
//! 4. The solutions are timed in rounds, and each round starts fresh processes (`rounds`). That
//!    module only decides what to run, and `workers` runs the processes.
//! 5. The times of the rounds become ratios, 95% intervals and ranks (`statistics`, `ranking`).
//!
//! For example, suppose that `b.rs` takes 1.9, 2.0, 2.1, 2.0 and 2.0 times as long as `a.rs` in
//! five rounds. Its ratio is then about 2. Its interval does not include 1, so it ranks second.
//!
//! A [`Baseline`] is a saved copy of earlier code. Its solutions are timed like any others.
//!
//! # What is timed
//!
//! Only the call is timed. The arguments are copied before the clock starts, and the result is
//! checked and dropped after the clock stops. Freeing an argument that the function owns is part of
//! the call. A *warm* time is measured after the process has already run the same input. That
//! trains the CPU's branch predictor, so warm times are the best that a solution can do. The time
//! of the first pass over the cases in a fresh process is therefore reported as well.
//!
//! # Layouts
//!
//! Where a loop falls within a 64-byte cache line is an accident of the code before it, and can
//! change the loop's time by a quarter. So a Rust or C++ solution is compiled once and linked four
//! times, each time with its code 16 bytes further on in memory. These programs are its *layouts*,
//! and the rounds use them in turn. A solution has only one layout if it is in C or Go, if it is in
//! Rust and the user has set `-Clinker`, or if its other layouts fail to link.
//!
//! # Invariants
//!
//! - Every timed answer is checked. A solution that fails while it is timed gets no rank.
//! - All ranked solutions are timed on the same cases in the same rounds, so their times can be
//!   compared round by round.
//! - The order in which solutions run is random, so it favours none of them.

mod baseline;
mod budget;
mod precheck;
mod ranking;
pub mod repeats;
mod rounds;
mod statistics;
mod warm_up;
mod workers;

use std::collections::HashSet;
use std::fmt::Arguments;
use std::time::Duration;

pub use baseline::Baseline;
pub use precheck::{UntimedSolution, check_solutions};
pub use ranking::{Reversal, TimedSolution, TimingWarning};
pub use statistics::{Ratio, median};

use self::budget::CaseCost;
use self::rounds::{RoundTimes, Rounds};
use self::workers::{TimedCase, Workers};
use crate::error::{Diagnostics, Result};
use crate::inputs::{InputSpace, Scaling};
use crate::judge::{Judgement, Referee};
use crate::language::{BuildPurpose, BuildRequest, BuildResult, Builder, DebuggerKind, Source};
use crate::parallel;
use crate::worker::Program;
use crate::workspace::{Case, Suite};

/// The user is warned if the constraints allow inputs over this many times the size of the timed
/// cases, because the ranking then says little about large inputs.
const TINY_CASE_FACTOR: u64 = 5;
/// The user is warned that the machine is busy if the calls spend more than this fraction of their
/// time waiting for a core.
const MAX_WAITING_FRACTION: f64 = 0.1;

/// The settings that all problems are timed with.
pub struct BenchSettings<'a> {
    pub builder: Builder,
    /// Returns whether the user's `--case` filter selects a case for timing.
    pub is_case_selected: &'a dyn Fn(&Case) -> bool,
    /// How long to spend on timing each problem.
    pub budget: Duration,
    /// The baseline that the user asked to compare with.
    pub baseline: Option<&'a Baseline>,
}

/// The result of timing one problem's solutions.
pub struct Benchmark<'a> {
    pub settings: &'a BenchSettings<'a>,
    pub suite: &'a Suite,
    /// The cases that were timed.
    pub cases: Vec<TimedCase<'a>>,
    /// The solutions that have a rank, with the fastest first.
    pub timed: Vec<TimedSolution<'a>>,
    /// The solutions that failed or could not be run.
    pub untimed: Vec<UntimedSolution<'a>>,
    /// The cases on which a solution beats another that is faster overall.
    pub reversals: Vec<Reversal>,
    pub warnings: Vec<TimingWarning<'a>>,
}

impl<'a> Benchmark<'a> {
    /// Judges every solution on every case, and times those that pass on the selected cases.
    pub fn run(
        settings: &'a BenchSettings,
        suite: &'a Suite,
        progress: &dyn Fn(Arguments),
        diagnostics: &mut Diagnostics,
    ) -> Self {
        progress(format_args!("{}: checking answers", suite.problem.name));
        let (mut passed, mut untimed) = check_solutions(&settings.builder, suite, diagnostics);
        // A reference passes even if it is too slow for some cases. But solutions can be ranked only
        // on the same cases, and the large cases must not be left out for the sake of a reference.
        let has_skipped_a_case = |judgement: &mut Judgement| {
            let mut skipped = judgement.skipped_cases();
            skipped.any(|(case, _)| (settings.is_case_selected)(case))
        };
        for judgement in passed.extract_if(.., has_skipped_a_case) {
            untimed.push(UntimedSolution {
                judgement,
                failure_while_timed: None,
            });
        }
        let mut benchmark = Self {
            settings,
            suite,
            cases: Vec::new(),
            timed: Vec::new(),
            untimed,
            reversals: Vec::new(),
            warnings: Vec::new(),
        };
        let result = benchmark.time_and_rank(passed, progress, diagnostics);
        diagnostics.ok_or_record(result);
        benchmark
    }

    /// Returns the number of rounds that were run.
    pub fn round_count(&self) -> usize {
        match self.timed.first() {
            Some(fastest) => fastest.times.warm.len(),
            None => 0,
        }
    }

    /// Returns a solution's time divided by the time of its version in the baseline. It returns
    /// `None` if no such version was timed.
    pub fn ratio_to_baseline(&self, current: &TimedSolution) -> Option<Ratio> {
        let saved_id = self.settings.baseline?.saved_id(&current.solution.id);
        let saved = self
            .timed
            .iter()
            .find(|timed| timed.solution.id == saved_id)?;
        Some(current.ratio_to(saved))
    }

    fn time_and_rank(
        &mut self,
        passed: Vec<Judgement<'a>>,
        progress: &dyn Fn(Arguments),
        diagnostics: &mut Diagnostics,
    ) -> Result<()> {
        let costs = self.costs_of_selected_cases(&passed);
        if passed.is_empty() || costs.is_empty() {
            return Ok(());
        }
        let builder = &self.settings.builder;
        let suite = self.suite;
        let name = &suite.problem.name;

        progress(format_args!("{name}: building for timing"));
        let builds = parallel::map(&passed, parallel::cores(), |judgement| {
            build_for_timing(builder, suite, &judgement.entry.solution.source)
        });
        let layouts = builds.into_iter().collect::<BuildResult<Vec<_>>>()?;
        let mut workers = Workers::new(suite, Referee::build(builder, suite)?, layouts);
        self.choose_cases(&costs, &mut workers)?;

        workers.cases = self.cases.clone();
        let rounds = Rounds::new(&mut workers, fastrand::Rng::new());
        let times = rounds.run(self.settings.budget, &|round| {
            progress(format_args!("{name}: timing, round {}", round + 1));
        });
        let waiting_fraction = workers.waiting_fraction();
        if waiting_fraction > MAX_WAITING_FRACTION {
            self.warnings
                .push(TimingWarning::MachineBusy { waiting_fraction });
        }

        self.add_results(passed, times, &mut workers, diagnostics);
        ranking::rank(&mut self.timed);
        self.reversals = ranking::find_reversals(&self.timed);
        self.warnings.extend(ranking::warnings(&self.timed));
        Ok(())
    }

    /// Estimates the cost of each selected case, from the times that were measured while judging.
    /// A case is left out if some solution has no time for it.
    fn costs_of_selected_cases(&self, passed: &[Judgement]) -> Vec<CaseCost> {
        let mut costs = Vec::new();
        for (index, case) in self.suite.cases.iter().enumerate() {
            if !(self.settings.is_case_selected)(case) {
                continue;
            }
            let times = passed
                .iter()
                .map(|judgement| time_on_case(judgement, index));
            if let Some(times) = times.collect::<Option<Vec<_>>>() {
                costs.push(CaseCost::new(index, &times));
            }
        }
        costs
    }

    /// Fills in `self.cases` with all the selected cases, or with as many as fit the budget.
    fn choose_cases(&mut self, costs: &[CaseCost], workers: &mut Workers<'a>) -> Result<()> {
        let budget = self.settings.budget;
        // A few quick cases, called probes, show how long it takes to send and check a case.
        workers.cases = self.load_cases(&budget::choose_probes(costs, budget))?;
        let rounds = Rounds::new(workers, fastrand::Rng::new());
        let overhead = rounds.measure_overhead(budget::time_for_probes(budget));

        self.cases = self.load_cases(&budget::choose_cases(costs, overhead, budget))?;
        self.warn_if_cases_are_tiny()?;
        if self.cases.len() < costs.len() {
            self.warnings.push(TimingWarning::CasesLeftOut {
                timed: self.cases.len(),
                selected: costs.len(),
            });
        }
        Ok(())
    }

    fn load_cases(&self, indices: &[usize]) -> Result<Vec<TimedCase<'a>>> {
        let suite = self.suite;
        let cases = indices.iter().map(|&index| &suite.cases[index]);
        cases.map(|case| TimedCase::load(suite, case)).collect()
    }

    /// Adds a warning if every timed case is far smaller than the constraints allow.
    fn warn_if_cases_are_tiny(&mut self) -> Result<()> {
        let space = InputSpace::from_suite(self.suite);
        let Some(scaling) = Scaling::together(&space) else {
            // The input has no size that can grow.
            return Ok(());
        };
        // This is the input's main size, such as `nums.length`.
        let size = scaling.n;
        if !size.is_bounded || self.cases.is_empty() {
            return Ok(());
        }
        let mut reached = 0;
        for timed_case in &self.cases {
            let data = self.suite.load(timed_case.case)?;
            reached = reached.max(size.measure(&space, &data.input));
        }
        if reached < size.max / TINY_CASE_FACTOR {
            self.warnings.push(TimingWarning::TinyCases {
                size: size.name,
                reached,
                largest: size.max,
            });
        }
        Ok(())
    }

    /// Adds each solution to `self.timed` if it finished the rounds, or to `self.untimed` if it
    /// failed a case in them. `passed`, `times` and `workers` list the solutions in the same order.
    fn add_results(
        &mut self,
        passed: Vec<Judgement<'a>>,
        times: Vec<Option<RoundTimes>>,
        workers: &mut Workers<'a>,
        diagnostics: &mut Diagnostics,
    ) {
        let timed_ids: HashSet<_> = self.cases.iter().map(|timed| &timed.case.id).collect();
        for (index, (judgement, times)) in passed.into_iter().zip(times).enumerate() {
            if let Some(times) = times {
                let peak_memory = judgement
                    .outcomes()
                    .filter(|(case, _)| timed_ids.contains(&case.id))
                    .filter_map(|(_, outcome)| outcome.memory_bytes)
                    .max();
                let solution = &judgement.entry.solution;
                let runtime = workers.runtime(index);
                self.timed.push(TimedSolution::unranked(
                    solution,
                    times,
                    runtime,
                    peak_memory,
                ));
            }
            let failure = diagnostics
                .ok_or_record(workers.take_failure(index))
                .flatten();
            if let Some(failure) = failure {
                self.untimed.push(UntimedSolution {
                    judgement,
                    failure_while_timed: Some(failure),
                });
            }
        }
    }
}

/// Returns the time that a solution took on the case at `index` while it was judged, if known.
fn time_on_case(judgement: &Judgement, index: usize) -> Option<Duration> {
    let results = judgement.results.as_ref().ok()?;
    let outcome = results[index].as_ref().ok()?;
    outcome.time
}

/// Builds a solution for timing, and returns one program for each of its layouts.
fn build_for_timing(
    builder: &Builder,
    suite: &Suite,
    source: &Source,
) -> BuildResult<Vec<Program>> {
    let mut source = source.clone();
    // All solutions that compile to machine code are built under one file name, so that equal
    // sources give exactly the same binary. Other programs keep their names, because they may be
    // loaded by name at run time.
    if source.language.debugger_kind() == Some(DebuggerKind::Native) {
        let extension = source.path.extension().unwrap_or_default();
        source.path = source
            .path
            .with_file_name("timed")
            .with_extension(extension);
    }
    let request = BuildRequest {
        purpose: BuildPurpose::Timing,
        checks_overflow: false,
        ..BuildRequest::for_judging(&source, &suite.problem)
    };
    builder.build_layouts(&request)
}
