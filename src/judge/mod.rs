//! Runs solutions on a problem's cases, and gives each answer a verdict.
//!
//! # How a solution is judged
//!
//! [`judge`] takes a list of suites. A suite is one problem with its cases and its solutions, and
//! an entry of a suite is one solution with the cases that it is to run. For each entry:
//!
//! 1. The solution is built.
//! 2. The problem's checker and validator are built, if it has them. A *checker* is the user's code
//!    that decides whether an answer is right, and a *validator* decides whether an input is valid.
//!    The [`Validator`] checks the stored inputs. This happens once for each problem, however many
//!    solutions it has.
//! 3. The solution runs on each valid case, and the [`Referee`] compares its answer with the
//!    expected answer. A solution that is marked `reference` may be slow, so it gets `SKIP` where it
//!    exceeds a limit.
//! 4. If an integer overflowed in a Rust solution, and the problem allows that, the solution runs
//!    again without overflow checks.
//! 5. The stack traces of crashes are matched to lines of the solution's source.
//!
//! The result is a [`Judgement`]. For example, a solution that passes two cases and panics on a
//! third has the outcomes `AC`, `AC` and `RE`, and the last of them has the line of the panic.
//!
//! # Invariants
//!
//! - A verdict is always about the solution. If something is wrong with a case, a checker or a
//!   validator, the case gets an error and no verdict.
//! - A judgement has one result for each case of its entry, in the entry's order, unless the
//!   solution could not be run at all.
//! - The number of threads changes no verdict. One solution's cases are divided among threads only
//!   if no call can leave state behind for the next call.
//! - Some cases are run again, to find the line of a crash, or to find the failing test in an input
//!   that holds several tests. Those reruns change no verdict.

mod checker;
mod crashes;
mod equality;
mod helper;
mod judgement;
mod mismatch;
mod referee;
mod reference;
mod slow_runner;
mod solution_run;
mod tokens;
mod validator;
mod wrong_test;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub use crashes::locate_crashes;
pub use helper::HelperRunner;
pub use judgement::{ExpectationResult, Judgement};
pub use referee::Referee;
pub use slow_runner::{SlowRunner, TimeoutBudget};
pub use validator::Validator;

use self::solution_run::{SharedSetup, SolutionRun};
use crate::language::{BuildResult, Builder};
use crate::parallel;
use crate::words::Progress;
use crate::worker::{Isolation, RunPolicy};
use crate::workspace::{SolutionEntry, Suite};

/// The user's choices about how to run the solutions.
#[derive(Debug, Clone, Copy, Default)]
pub struct JudgeOptions {
    pub threads: usize,
    /// Whether each case gets a fresh process.
    pub isolate: bool,
    /// Whether to run every case, even for a solution that keeps running out of time.
    pub run_all: bool,
    /// Whether to keep each answer, and everything that the solution printed.
    pub keeps_transcripts: bool,
}

impl JudgeOptions {
    fn runner_policy(self) -> RunPolicy {
        let mut policy = if self.run_all {
            RunPolicy::RUN_ALL
        } else {
            RunPolicy::DEFAULT
        };
        policy.isolation = if self.isolate {
            Isolation::Process
        } else {
            Isolation::None
        };
        policy
    }
}

/// One solution that is waiting for a thread to judge it.
struct Task<'a, 's> {
    /// The index of its judgement in the list that [`judge`] returns.
    index: usize,
    suite: &'a Suite,
    entry: &'a SolutionEntry,
    /// The problem's built checker and its list of invalid cases. The first task that needs this
    /// setup creates it, and the problem's other tasks reuse it.
    setup: &'s OnceLock<BuildResult<SharedSetup<'a>>>,
}

/// Judges every entry of every suite, and returns the judgements in the order of the entries.
///
/// Judgements can finish in any order. `on_judgement` gets each one as soon as it is finished,
/// with the index that it will have in the returned list.
pub fn judge<'a>(
    builder: &Builder,
    suites: &'a [Suite],
    options: JudgeOptions,
    progress: Progress,
    on_judgement: impl Fn(usize, &Judgement<'a>) + Sync,
) -> Vec<Judgement<'a>> {
    let setups: Vec<_> = suites.iter().map(|_| OnceLock::new()).collect();
    let mut tasks = Vec::new();
    for (suite, setup) in suites.iter().zip(&setups) {
        for entry in &suite.entries {
            tasks.push(Task {
                index: tasks.len(),
                suite,
                entry,
                setup,
            });
        }
    }
    run_tasks(builder, &tasks, options, progress, &on_judgement)
}

/// Does the same as [`judge`] for some solutions of one suite. The `entries` need not be the
/// suite's own, so the caller can choose the cases.
pub fn judge_entries<'a>(
    builder: &Builder,
    suite: &'a Suite,
    entries: &[&'a SolutionEntry],
    options: JudgeOptions,
    progress: Progress,
) -> Vec<Judgement<'a>> {
    let setup = OnceLock::new();
    let mut tasks = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        tasks.push(Task {
            index,
            suite,
            entry,
            setup: &setup,
        });
    }
    run_tasks(builder, &tasks, options, progress, &|_, _| {})
}

fn run_tasks<'a>(
    builder: &Builder,
    tasks: &[Task<'a, '_>],
    options: JudgeOptions,
    progress: Progress,
    on_judgement: &(dyn Fn(usize, &Judgement<'a>) + Sync),
) -> Vec<Judgement<'a>> {
    let counter = CaseCounter {
        progress,
        total: tasks.iter().map(|task| task.entry.case_indices.len()).sum(),
        judged: AtomicUsize::new(0),
        failed: AtomicUsize::new(0),
    };
    let threads_per_solution = options.threads.div_ceil(tasks.len().max(1));

    progress(format_args!("building"));
    parallel::map(tasks, options.threads, |task| {
        let run = SolutionRun {
            builder,
            suite: task.suite,
            entry: task.entry,
            policy: options.runner_policy(),
            keeps_transcripts: options.keeps_transcripts,
            threads: threads_per_solution,
            on_case_judged: &|has_failed| counter.add_case(has_failed),
            warning: None,
        };
        let judgement = run.judge(task.setup);
        on_judgement(task.index, &judgement);
        judgement
    })
}

/// Counts the cases that all threads have judged, for the progress line.
struct CaseCounter<'a> {
    progress: Progress<'a>,
    total: usize,
    judged: AtomicUsize,
    failed: AtomicUsize,
}

impl CaseCounter<'_> {
    fn add_case(&self, has_failed: bool) {
        if has_failed {
            self.failed.fetch_add(1, Relaxed);
        }
        let failed = self.failed.load(Relaxed);
        let total = self.total;
        // The rerun after an overflow counts its cases again, so the count can exceed the total.
        let judged = total.min(self.judged.fetch_add(1, Relaxed) + 1);
        (self.progress)(format_args!("judged {judged} of {total}, {failed} failed"));
    }
}
