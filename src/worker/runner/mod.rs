//! Calls a program with many inputs, and decides when to replace its process, when to make a call
//! again, and when to give up.
//!
//! Every command runs programs through a [`Runner`], so these rules are the same for all commands.
//! A command chooses only a [`RunPolicy`]. Below, a *worker* is the process that answers the calls.
//! A *run failure* is the end of a call without an answer, such as a crash or a timeout. A *failed
//! case* has either a run failure or a wrong answer.
//!
//! # When a worker is replaced
//!
//! A worker serves its inputs in a fixed order, so verdicts do not depend on the number of threads.
//!
//! - A function's worker is replaced after every run failure, but not after a wrong answer.
//! - With [`Isolation`], a function's worker is replaced after every call. The exception is an
//!   interpreter that can reload the solution, as long as its temporary folder is empty.
//! - A whole program (a solution that reads standard input) gets a new process for every call.
//!   Its worker is the launcher, which starts those processes. The launcher is replaced if the
//!   program was stopped at a limit or left a file in the temporary folder.
//! - With [`RunPolicy::may_run_warm`], a whole program runs in a runtime that has already started,
//!   if its language offers that. [`warm`] says when the launcher is used after all.
//!
//! # When a call is made again
//!
//! If something other than the program might have caused a run failure, the call is *retried* in a
//! fresh process, at most twice. The last result counts.
//!
//! | Verdict | Is retried if |
//! |---|---|
//! | `MLE` | Earlier calls ran in the same process, and may have leaked the memory |
//! | `TLE` | verdikt was paused for over 100 ms, as by Ctrl-Z, and the CPU time is within the limit |
//! | `RE` | The process was ended by `SIGKILL`, which may have come from outside |
//!
//! [`Runner::outcomes`] also *reruns* a failed case with fresh state. Unlike a retry, a rerun never
//! changes the verdict. It shows whether the case passes alone, or whether the answer changes
//! between runs.
//!
//! With [`RunPolicy::may_hold_answers`], the worker sends the answers of a whole batch together. If
//! a call fails or prints, the batch is run again without that setting, to find out which call it
//! was. A run failure is reported even if it does not happen the second time.
//!
//! # When the runner gives up
//!
//! - After the policy's number of timeouts, the remaining inputs are skipped.
//! - After an error of the machine, such as a full disk, every later call returns the same error.

mod answers;
mod crash;
mod dialogue;
mod outcomes;
mod output_splitter;
mod policy;
mod process;
mod warm;
mod watchdog;
mod worker;

use std::iter;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use self::dialogue::DialogueError;
pub use self::policy::{Isolation, RunPolicy};
use self::process::Start;
use self::warm::{WarmRun, WarmWorker};
use self::worker::Worker;
use super::program::Program;
use super::protocol::request::RequestOptions;
use super::reply::Reply;
use crate::error::{Error, Result};
use crate::model::{RunFailure, Value, Verdict};

const MAX_BATCH_CALLS: usize = 1024;
/// How often a call is retried when something other than the program might have made it fail.
const MAX_RETRIES: usize = 2;
/// How many failed cases are rerun to see whether they pass alone. A rerun only improves the
/// explanation, so its cost is bounded, and a rerun costs more with an interpreter.
const MAX_ALONE_RERUNS_NATIVE: usize = 1000;
const MAX_ALONE_RERUNS_INTERPRETED: usize = 10;
/// How many wrong answers are rerun only to see whether the answer changes. This is done for code
/// without run-time checks, where a bug such as an uninitialised variable can change the answer.
const MAX_STABILITY_RERUNS: usize = 3;

/// Calls one program, by the rules in the [module's documentation](self).
pub struct Runner {
    program: Arc<Program>,
    policy: RunPolicy,
    /// How often the worker repeats each call. The repeats are timed together.
    pub repeats: u32,
    worker: Worker,
    /// The worker that gets each input first, for as long as the program can run warm.
    warm_worker: Option<WarmWorker>,
    /// The number of calls in the next batch. A worker skips the rest of a batch after a call that
    /// takes 1 ms or more, so batches start small, and double in size while calls are quick.
    batch_size: usize,
    /// The number of timeouts so far. This count is shared with each runner from [`Self::sibling`].
    timeouts: Arc<AtomicUsize>,
    alone_reruns_left: usize,
    stability_reruns_left: usize,
    /// A second runner, for calls that must neither see nor change the state in `worker`.
    isolated_runner: Option<Box<Self>>,
    /// An error that every later call would meet too, so no more calls are made.
    fatal_error: Option<Error>,
}

impl Runner {
    /// Creates a runner. No process is started until the first call.
    pub fn new(program: impl Into<Arc<Program>>, policy: RunPolicy) -> Self {
        let program = program.into();
        let alone_reruns_left = if program.runtime.is_interpreter {
            MAX_ALONE_RERUNS_INTERPRETED
        } else {
            MAX_ALONE_RERUNS_NATIVE
        };
        Self {
            worker: Worker::new(program.clone(), Start::Fresh),
            warm_worker: WarmWorker::if_allowed(&program, policy),
            program,
            policy,
            repeats: 1,
            batch_size: 1,
            timeouts: Arc::default(),
            alone_reruns_left,
            stability_reruns_left: MAX_STABILITY_RERUNS,
            isolated_runner: None,
            fatal_error: None,
        }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// Returns whether calls share no state. If so, several runners can divide the inputs among
    /// them without changing any verdict.
    pub fn isolates_calls(&self) -> bool {
        self.policy.isolation != Isolation::None || self.program.interface.is_whole_program()
    }

    /// Creates a runner for another thread. The sibling has its own process, but shares the count
    /// of timeouts, so that both runners give up together.
    pub fn sibling(&self) -> Self {
        Self {
            timeouts: self.timeouts.clone(),
            ..Self::new(self.program.clone(), self.policy)
        }
    }

    /// Ends the worker, so that the next call gets a fresh process.
    pub fn restart(&mut self) {
        self.worker = Worker::new(self.program.clone(), Start::Fresh);
        if let Some(warm_worker) = &mut self.warm_worker {
            warm_worker.restart_with(self.program.clone());
        }
    }

    /// Ends the worker, and uses `program` for the following calls.
    pub fn restart_with(&mut self, program: Arc<Program>) {
        self.program = program;
        self.isolated_runner = None;
        self.restart();
    }

    /// Returns the worker's process id, or `None` if no worker is running.
    pub fn process_id(&self) -> Option<u32> {
        self.worker.process_id()
    }

    /// Calls the program with one input.
    pub fn call(&mut self, input: &[Value]) -> Result<Reply> {
        self.run_batch_with_retries(&[input]).swap_remove(0)
    }

    /// Calls the program with each input, in order. The iterator is lazy: it makes one batch of
    /// calls at a time.
    pub fn call_each(
        &mut self,
        inputs: &[impl AsRef<[Value]>],
    ) -> impl Iterator<Item = Result<Reply>> {
        let mut remaining = inputs;
        let batches = iter::from_fn(move || {
            if remaining.is_empty() {
                return None;
            }
            let replies = self.run_batch_with_retries(remaining);
            remaining = &remaining[replies.len()..];
            Some(replies)
        });
        batches.flatten()
    }

    /// Calls the program with one input, and with no state left over from earlier calls.
    pub fn call_alone(&mut self, input: &[Value]) -> Result<Reply> {
        let policy = RunPolicy {
            isolation: Isolation::State,
            ..RunPolicy::RUN_ALL
        };
        let runner = self
            .isolated_runner
            .get_or_insert_with(|| Box::new(Self::new(self.program.clone(), policy)));
        runner.call(input)
    }

    /// Returns whether `input` still gets the verdict `limit` (`TLE` or `MLE`) with three times
    /// the time or twice the memory. An input that only just exceeds a limit would fail in some
    /// runs and succeed in others.
    pub fn far_exceeds_limit(&self, limit: Verdict, input: &[Value]) -> Result<bool> {
        let mut program = Program::clone(&self.program);
        if limit == Verdict::TimeLimit {
            program.limits.time *= 3;
        } else {
            program.limits.memory_bytes *= 2;
        }
        let reply = Self::new(program, RunPolicy::RUN_ALL).call(input)?;
        Ok(reply.verdict() == Some(limit))
    }

    fn skipped_failure(&self) -> RunFailure {
        let reason = format!(
            "skipped after {} TLEs; use --run-all or VERDIKT_RUN_ALL=1 to run every case",
            self.policy.max_timeouts
        );
        RunFailure::new(Verdict::Skipped, reason)
    }

    /// Runs one batch, retries a run failure that might have an outside cause, and counts timeouts.
    /// Returns the replies to the first few inputs, and always at least one reply.
    fn run_batch_with_retries(&mut self, inputs: &[impl AsRef<[Value]>]) -> Vec<Result<Reply>> {
        if self.timeouts.load(Ordering::Relaxed) >= self.policy.max_timeouts {
            return vec![Ok(Reply::new(Err(self.skipped_failure())))];
        }
        let mut replies = match self.run_if_warm(inputs[0].as_ref()) {
            Some(result) => vec![result],
            None => self.run_batch(inputs),
        };
        // A run failure ends its batch, so only the last reply can hold one.
        let last = replies.len() - 1;
        for _ in 0..MAX_RETRIES {
            let needs_retry = replies[last].as_ref().is_ok_and(|reply| reply.needs_retry);
            if !needs_retry {
                break;
            }
            replies[last] = self.run_batch(&inputs[last..=last]).swap_remove(0);
        }
        if let Ok(reply) = &replies[last]
            && reply.verdict() == Some(Verdict::TimeLimit)
        {
            self.timeouts.fetch_add(1, Ordering::Relaxed);
        }
        replies
    }

    /// Runs one input in the warm worker, and again in a new process if the result is in doubt.
    /// Returns `None` if the program cannot run warm.
    fn run_if_warm(&mut self, input: &[Value]) -> Option<Result<Reply>> {
        // The worker is put back below, unless the runner has to do without it from now on.
        let mut warm_worker = self.warm_worker.take()?;
        let result = match warm_worker.run(input) {
            WarmRun::Trusted(reply) => Ok(*reply),
            WarmRun::Doubted(failure) => {
                let result = self.run_batch(&[input]).swap_remove(0);
                if let Ok(fresh_reply) = &result {
                    warm_worker.compare_with_fresh_run(failure, fresh_reply);
                }
                result
            }
            WarmRun::Impossible => return None,
        };
        if result.is_ok() && warm_worker.saves_time() {
            self.warm_worker = Some(warm_worker);
        }
        Some(result)
    }

    /// Sends one batch of calls to the worker, and replaces the worker afterwards if necessary.
    /// Returns the replies to the first few inputs, and always at least one reply.
    fn run_batch(&mut self, inputs: &[impl AsRef<[Value]>]) -> Vec<Result<Reply>> {
        if let Some(error) = &self.fatal_error {
            return vec![Err(error.clone())];
        }
        if let Some(result) = self.run_if_interactive(inputs[0].as_ref()) {
            return vec![result];
        }

        let call_count = if self.isolates_calls() {
            1
        } else {
            self.batch_size.min(inputs.len())
        };
        let inputs = &inputs[..call_count];
        let is_interpreter = self.program.runtime.is_interpreter;
        let options = RequestOptions {
            repeats: self.repeats,
            reload: self.policy.isolation == Isolation::State && is_interpreter,
            hold_answers: self.policy.may_hold_answers && call_count > 1 && !is_interpreter,
            ..RequestOptions::SINGLE_CALL
        };
        let replies = self.worker.run_batch(inputs, options);
        self.prepare_next_batch(&replies, options);

        // Answers that are sent together do not show which call failed or printed, so the batch is
        // run again.
        if options.hold_answers && replies.iter().any(has_no_answer) {
            self.policy.may_hold_answers = false;
            // If no call fails the second time, the first replies are kept, because their failure
            // did happen.
            return self.run_until_failure(inputs).unwrap_or(replies);
        }
        if options.hold_answers && replies.iter().any(has_printed) {
            self.policy.may_hold_answers = false;
            return self.run_batch(inputs);
        }
        replies
    }

    /// Runs the program against its interactor. Returns `None` if the problem is not interactive.
    fn run_if_interactive(&mut self, input: &[Value]) -> Option<Result<Reply>> {
        let settings = self.program.interface.interactor()?;
        let interactor = self.program.interactor.as_deref()?;
        let result = match dialogue::run(&self.program, interactor, settings, input) {
            Ok(reply) => Ok(reply),
            Err(DialogueError::OnThisInput(error)) => Err(error),
            Err(DialogueError::Fatal(error)) => {
                self.fatal_error = Some(error.clone());
                Err(error)
            }
        };
        Some(result)
    }

    /// Chooses the worker and the size of the next batch, from the replies to the last batch.
    fn prepare_next_batch(&mut self, replies: &[Result<Reply>], options: RequestOptions) {
        let has_failed = replies.iter().any(has_no_answer);
        let can_reuse_worker = if self.program.interface.is_whole_program() {
            self.worker.has_empty_folder()
        } else if self.policy.isolation == Isolation::None {
            !has_failed
        } else {
            options.reload && !has_failed && self.worker.has_empty_folder()
        };
        if !can_reuse_worker {
            self.worker = Worker::new(self.program.clone(), Start::Fresh);
        }
        self.batch_size = if has_failed {
            1
        } else {
            (2 * replies.len()).min(MAX_BATCH_CALLS)
        };
        self.fatal_error = replies
            .iter()
            .find_map(|reply| reply.as_ref().err())
            .cloned();
    }

    /// Returns the replies up to the first call that gives no answer, or `None` if all answer.
    fn run_until_failure(&mut self, inputs: &[impl AsRef<[Value]>]) -> Option<Vec<Result<Reply>>> {
        let mut replies = Vec::new();
        while replies.len() < inputs.len() {
            replies.extend(self.run_batch(&inputs[replies.len()..]));
            if replies.last().is_some_and(has_no_answer) {
                return Some(replies);
            }
        }
        None
    }
}

fn has_no_answer(result: &Result<Reply>) -> bool {
    match result {
        Ok(reply) => reply.answers.is_err(),
        Err(_) => true,
    }
}

fn has_printed(result: &Result<Reply>) -> bool {
    result
        .as_ref()
        .is_ok_and(|reply| reply.printed.total_bytes() > 0)
}
