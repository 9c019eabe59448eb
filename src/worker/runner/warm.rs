//! Runs a whole program in a runtime that has already started, and decides whether to trust the
//! result.
//!
//! A *whole program* reads standard input and writes standard output. On a small input, starting
//! Python or a JVM takes far longer than the program does. A *warm worker* starts the runtime once,
//! and then runs the program for each input. Such a run is *warm*. A run in a new process is
//! *fresh*.
//!
//! A warm run only imitates a fresh run, so a failure might be the worker's fault. A failure in
//! doubt is run again fresh, and the fresh result counts:
//!
//! | The warm run | Is |
//! |---|---|
//! | Gave an answer | Trusted |
//! | Ran out of time while it was computing | Trusted, because a fresh run has no less work to do |
//! | Is a helper, such as a checker, that chose an exit status | Trusted, because that is its answer |
//! | Failed in the same way as an earlier run that was confirmed | Trusted |
//! | Failed in any other way | Run again fresh. If the fresh run fails in the same way, the failure is *confirmed* |
//!
//! For example, a search shrinks an input on which line 7 crashes, and 100 smaller inputs crash on
//! that line too. Only the first crash is run twice.
//!
//! A warm run is *wasted* if it leaves something behind, such as a file or a thread, or if the fresh
//! run does not confirm its failure. The worker is then replaced. If most runs are wasted, the
//! runner goes back to fresh runs.
//!
//! # Invariants
//!
//! - A warm worker never causes an error. If it cannot run the program, the input is run fresh.
//! - A warm reply never has [`Reply::ran_alone`]. A caller that reports a failure to the user must
//!   first see that failure with [`Runner::call_alone`](super::Runner::call_alone).

use std::sync::Arc;

use super::policy::{Isolation, RunPolicy};
use super::process::Start;
use super::worker::Worker;
use crate::model::{TraceStep, Value, Verdict};
use crate::worker::program::Program;
use crate::worker::protocol::request::RequestOptions;
use crate::worker::reply::Reply;

/// Fewer wasted runs than this say too little about the runs to come.
const MIN_WASTED_RUNS_TO_GIVE_UP: usize = 5;

/// A warm worker, with a record of how well it has imitated fresh runs.
pub struct WarmWorker {
    program: Arc<Program>,
    worker: Worker,
    confirmed_failures: Vec<FailureKind>,
    runs: usize,
    wasted_runs: usize,
}

/// The result of a warm run.
pub enum WarmRun {
    Trusted(Box<Reply>),
    /// The input must be run fresh, and the reply given to [`WarmWorker::compare_with_fresh_run`].
    Doubted(FailureKind),
    /// The worker cannot run this program, and must not be used again.
    Impossible,
}

/// What two runs have in common if they fail in the same way. The message is left out, because it
/// often has a value from the input.
#[derive(PartialEq)]
pub struct FailureKind {
    verdict: Verdict,
    exit_code: Option<i32>,
    /// The byte with which the runtime reported why the program failed, such as an uncaught exception.
    notice: u8,
    /// The place of a crash, which is the innermost call in its stack trace.
    innermost_step: Option<TraceStep>,
}

impl FailureKind {
    /// Returns `None` if the run gave an answer.
    fn of(reply: &Reply) -> Option<Self> {
        let failure = reply.run_failure()?;
        // A program is stopped at a limit wherever it happens to be, so the place means nothing.
        let is_crash = failure.verdict == Verdict::RuntimeError;
        let innermost_step = match failure.trace.steps.first() {
            Some((step, _)) if is_crash => Some(step.clone()),
            _ => None,
        };
        Some(Self {
            verdict: failure.verdict,
            exit_code: reply.exit_code,
            notice: reply.notice,
            innermost_step,
        })
    }
}

impl WarmWorker {
    /// Returns `None` if the program or the policy needs fresh runs. No process is started yet.
    pub fn if_allowed(program: &Arc<Program>, policy: RunPolicy) -> Option<Self> {
        let is_allowed = policy.may_run_warm && policy.isolation == Isolation::None;
        let is_interactive = program.interactor.is_some();
        if !is_allowed || is_interactive || program.warm_command.is_none() {
            return None;
        }
        Some(Self {
            program: program.clone(),
            worker: Worker::new(program.clone(), Start::Warm),
            confirmed_failures: Vec::new(),
            runs: 0,
            wasted_runs: 0,
        })
    }

    /// Ends the process, and uses `program` for the following runs.
    pub fn restart_with(&mut self, program: Arc<Program>) {
        self.program = program;
        self.restart();
    }

    fn restart(&mut self) {
        self.worker = Worker::new(self.program.clone(), Start::Warm);
    }

    pub fn run(&mut self, input: &[Value]) -> WarmRun {
        let mut replies = self.worker.run_batch(&[input], RequestOptions::SINGLE_CALL);
        // If the machine is to blame for an error, the fresh run will report that error.
        let Ok(reply) = replies.swap_remove(0) else {
            return WarmRun::Impossible;
        };
        let run = match FailureKind::of(&reply) {
            Some(failure) if !self.trusts(&failure, &reply) => WarmRun::Doubted(failure),
            _ => WarmRun::Trusted(Box::new(reply)),
        };

        self.runs += 1;
        if self.worker.has_retired() || !self.worker.has_empty_folder() {
            self.restart();
            // `compare_with_fresh_run` decides whether a doubted run was wasted.
            if matches!(run, WarmRun::Trusted(_)) {
                self.wasted_runs += 1;
            }
        }
        run
    }

    /// Applies the table at the top of this file.
    fn trusts(&self, failure: &FailureKind, reply: &Reply) -> bool {
        let was_computing = failure.verdict == Verdict::TimeLimit && !self.worker.was_mostly_idle();
        let chose_exit_status = failure.verdict == Verdict::RuntimeError
            && reply.exit_code.is_some()
            && !reply.has_uncaught_exception();
        was_computing
            || (self.program.is_helper && chose_exit_status)
            || self.confirmed_failures.contains(failure)
    }

    /// Records whether the fresh run of an input failed in the same way as its warm run.
    pub fn compare_with_fresh_run(&mut self, warm_failure: FailureKind, fresh_reply: &Reply) {
        if FailureKind::of(fresh_reply).as_ref() == Some(&warm_failure) {
            self.confirmed_failures.push(warm_failure);
        } else {
            // Something that earlier runs left in the worker may have caused the failure.
            self.restart();
            self.wasted_runs += 1;
        }
    }

    /// Returns `false` once so many runs were wasted that fresh runs would be quicker.
    pub fn saves_time(&self) -> bool {
        self.wasted_runs < MIN_WASTED_RUNS_TO_GIVE_UP || 2 * self.wasted_runs <= self.runs
    }
}
