//! Sends a batch of calls to one worker process, and turns the results into replies.
//!
//! A reply combines three sources: the worker's messages, the text that the solution prints, and
//! the kernel's counts of time and memory. A message from the worker is called a
//! [frame](crate::worker::protocol::frame). This file makes each call exactly once. The
//! [`Runner`](super::Runner) decides about retries.
//!
//! For a function solution, the worker is the *driver*, our code that is built together with the
//! function. For a *whole program*, which reads standard input, the worker is the *launcher*. The
//! launcher runs the program once for each call, and a [warm worker](super::warm) can take its
//! place. A *failure* is the end of a call without an answer, such as a crash or a timeout.
//!
//! A driver ends a batch early after a *slow* call, which here means a call that took 1 ms or more.
//! The same happens after a call whose start the driver was asked to announce. In both cases, the
//! driver sends [`Frame::Slow`] before the answer, and skips the rest of the batch.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::sync::Arc;
use std::time::Duration;

use super::process::{Start, WorkerProcess};
use super::watchdog::{Interruption, Phase, Watchdog};
use super::{answers, crash};
use crate::error::Result;
use crate::model::{RunFailure, Value, Verdict};
use crate::worker::os;
use crate::worker::program::{Program, are_intact};
use crate::worker::protocol::frame::{Frame, FunctionAnswer, ProgramExit};
use crate::worker::protocol::request::{Batch, RequestOptions};
use crate::worker::reply::Reply;

/// The size limit for a batch of several calls. A larger input is sent alone.
const MAX_BATCH_BYTES: usize = 48 << 10;
/// A worker's memory for the decoded arguments is estimated as this multiple of the request's size.
const REQUEST_MEMORY_FACTOR: u64 = 4;
/// A worker's memory for sending an answer is estimated as this multiple of the answer's size.
const ANSWER_MEMORY_FACTOR: u64 = 3;
/// The kernel's record of a worker's peak memory is reset once the peak has grown by this much.
const PEAK_RESET_BYTES: u64 = 1 << 20;

/// Runs calls in a worker process, and starts a new process whenever it has none.
pub struct Worker {
    program: Arc<Program>,
    start: Start,
    process: Option<WorkerProcess>,
    watchdog: Watchdog,
    /// The resident size of the process before any of the solution was loaded.
    baseline_bytes: u64,
    /// Whether the temporary folder was seen to be empty after the last batch. This saves listing
    /// the folder a second time.
    is_folder_known_empty: bool,
    /// Whether a warm worker has asked to be replaced after the last call.
    has_retired: bool,
}

impl Worker {
    pub fn new(program: Arc<Program>, start: Start) -> Self {
        Self {
            watchdog: Watchdog::new(program.limits, program.stack_bytes()),
            program,
            start,
            process: None,
            baseline_bytes: 0,
            is_folder_known_empty: false,
            has_retired: false,
        }
    }

    pub fn process_id(&self) -> Option<u32> {
        self.process.as_ref().map(WorkerProcess::id)
    }

    /// Returns whether the next call would find its temporary folder empty.
    pub fn has_empty_folder(&self) -> bool {
        match &self.process {
            Some(process) => self.is_folder_known_empty || process.has_empty_folder(),
            None => true,
        }
    }

    pub fn has_retired(&self) -> bool {
        self.has_retired
    }

    /// Returns whether the last call, which has timed out, was waiting and not computing.
    pub fn was_mostly_idle(&self) -> bool {
        self.watchdog.was_mostly_idle()
    }

    /// Calls the program with the first few inputs, and returns at least one reply. The batch ends
    /// early after a call that takes 1 ms or more, or that gives no answer.
    pub fn run_batch(
        &mut self,
        inputs: &[impl AsRef<[Value]>],
        options: RequestOptions,
    ) -> Vec<Result<Reply>> {
        let is_new_process = self.process.is_none();
        let mut process = match self.take_or_spawn_process() {
            Ok(process) => process,
            Err(cause) => return vec![Err(crash::cannot_run(&self.program, &cause, ""))],
        };

        let mut replies = Vec::new();
        let result =
            self.send_and_receive(&mut process, is_new_process, inputs, options, &mut replies);
        let is_alive = result.is_ok() && !self.has_retired;
        if let Err(interruption) = result {
            replies.push(self.kill_and_explain(&mut process, interruption));
        }

        // The details of a failure include the output file of a whole program, such as `sum.out`.
        // So that file is removed only after the inspection.
        if let Some(last) = replies.last_mut()
            && let Ok(reply) = last
        {
            let inspection = self.inspect_temporary_folder(&process, reply);
            if let Err(cause) = inspection {
                *last = Err(crash::cannot_run(&self.program, &cause, ""));
            }
        }
        if let Some(stdio) = &process.stdio_files {
            stdio.named_files.remove();
        }
        if is_alive {
            self.process = Some(process);
        } else {
            // This removes the temporary folder of the killed process.
            drop(process);
        }

        self.mark_outside_causes(&mut replies, is_new_process, options);
        replies
    }

    /// Returns whether the worker is the launcher or a warm worker. Otherwise it is a driver.
    fn is_launcher(&self) -> bool {
        self.program.interface.is_whole_program()
    }

    fn take_or_spawn_process(&mut self) -> io::Result<WorkerProcess> {
        self.is_folder_known_empty = false;
        self.has_retired = false;
        match self.process.take() {
            Some(process) => Ok(process),
            None => {
                let interactor_pipes = None;
                WorkerProcess::spawn(&self.program, self.start, interactor_pipes)
            }
        }
    }

    /// Sends one request, and appends each reply to `replies` as it arrives. After an error, the
    /// process cannot be used again, and the interrupted call has no reply yet.
    fn send_and_receive(
        &mut self,
        process: &mut WorkerProcess,
        is_new_process: bool,
        inputs: &[impl AsRef<[Value]>],
        mut options: RequestOptions,
        replies: &mut Vec<Result<Reply>>,
    ) -> Result<(), Interruption> {
        if is_new_process {
            self.wait_until_ready(process)?;
        }

        // Some work before a call takes a long time, and must not count as the call's time:
        // starting an interpreter, loading the solution, and decoding a large input. The worker is
        // then asked to announce when the call really starts.
        let interface = &self.program.interface;
        let mut batch = Batch::default();
        if let Some(stdio) = &mut process.stdio_files {
            // The worker is the launcher, which gets one call in each request.
            let arguments = stdio.prepare_run(interface, inputs[0].as_ref())?;
            batch.push_program_run(arguments);
            process.clear_crash_report()?;
            options.announce_start = self.program.runtime.is_interpreter;
        } else {
            // The worker is a driver.
            // An announced call must be alone in its batch. A large input is alone already.
            let loads_solution = is_new_process || options.reload;
            let inputs = if loads_solution { &inputs[..1] } else { inputs };
            for input in inputs {
                if !batch.try_push(interface, input.as_ref(), MAX_BATCH_BYTES) {
                    break;
                }
            }
            options.announce_start = loads_solution || batch.byte_count() > MAX_BATCH_BYTES;
        }

        let call_count = batch.call_count();
        let request_bytes = batch.byte_count() as u64;
        let first_phase = if options.announce_start {
            Phase::Preparing
        } else {
            Phase::Calling
        };
        self.watchdog
            .start_request(self.baseline_bytes + REQUEST_MEMORY_FACTOR * request_bytes);
        self.watchdog.enter(first_phase, process.id());
        process.send(batch.into_request(options));
        loop {
            let reply = self.receive_reply(process)?;
            let has_failure = reply.answers.is_err();
            // This phase means that the driver has sent `Frame::Slow`.
            let is_rest_of_batch_skipped = self.watchdog.phase() == Phase::Answering;
            replies.push(Ok(reply));
            if has_failure || is_rest_of_batch_skipped || replies.len() == call_count {
                break;
            }
            self.watchdog.enter(first_phase, process.id());
        }

        // The launcher has already measured a whole program's memory.
        if !self.is_launcher() {
            let buffer_bytes = request_bytes + ANSWER_MEMORY_FACTOR * process.last_frame_bytes();
            self.measure_memory(process.id(), replies, buffer_bytes);
        }
        Ok(())
    }

    fn wait_until_ready(&mut self, process: &mut WorkerProcess) -> Result<(), Interruption> {
        self.watchdog.enter(Phase::Starting, process.id());
        match process.wait_for_frame(&mut self.watchdog) {
            Ok(Frame::Ready) => {}
            // Whatever keeps a warm worker from starting, the program must get no verdict for it.
            _ if self.start == Start::Warm => return Err(crash::did_not_start().into()),
            Ok(_) => return Err(crash::malformed_reply().into()),
            Err(interruption) => return Err(interruption),
        }
        self.baseline_bytes = os::peak_resident_bytes(process.id()).unwrap_or(0);
        Ok(())
    }

    /// Reads frames until the current call has ended.
    fn receive_reply(&mut self, process: &mut WorkerProcess) -> Result<Reply, Interruption> {
        let failure = loop {
            let frame = process.wait_for_frame(&mut self.watchdog)?;
            let phase = self.watchdog.phase();
            match frame {
                Frame::Calling if phase == Phase::Preparing => {
                    self.watchdog.enter(Phase::Calling, process.id());
                }
                Frame::Slow if phase == Phase::Calling => {
                    self.watchdog.enter(Phase::Answering, process.id());
                }
                Frame::Answer(answer) => return Ok(self.function_reply(process, answer)),
                Frame::Exited(exit) => return self.whole_program_reply(process, &exit),
                Frame::Retiring if self.start == Start::Warm => self.has_retired = true,
                Frame::Unsupported if self.start == Start::Warm => {
                    return Err(crash::did_not_start().into());
                }
                // From the launcher, this frame means that the program could not be started.
                Frame::Raised(reason) if self.is_launcher() => {
                    return Err(io::Error::other(reason).into());
                }
                Frame::Raised(reason) => break RunFailure::new(Verdict::RuntimeError, reason),
                Frame::Rejected(reason) => break RunFailure::new(Verdict::WrongAnswer, reason),
                Frame::OutOfMemory => break self.program.limits.out_of_memory(),
                Frame::TooLarge => break crash::answer_too_large(),
                Frame::Ready
                | Frame::Calling
                | Frame::Slow
                | Frame::Retiring
                | Frame::Unsupported => break crash::malformed_reply(),
            }
        };
        Err(failure.into())
    }

    fn function_reply(&mut self, process: &mut WorkerProcess, answer: FunctionAnswer) -> Reply {
        let (wall_time, memory_bytes) = (answer.wall_time, answer.memory_bytes);
        let values = answers::values_to_judge(&self.program, answer);
        self.measured_reply(process, wall_time, memory_bytes, values)
    }

    fn whole_program_reply(
        &mut self,
        process: &mut WorkerProcess,
        exit: &ProgramExit,
    ) -> Result<Reply, Interruption> {
        let mut reply = self.measured_reply(process, exit.wall_time, exit.memory_bytes, Vec::new());
        // A thread or a process that the run has left behind must not go on writing to the output.
        if self.has_retired {
            process.kill();
        }
        if !exit.status.success() {
            reply.exit_code = exit.status.code();
            reply.notice = exit.notice;
            let report = process.crash_report();
            crash::set_failure(&mut reply, &self.program, Some(exit.status), report)?;
            return Ok(reply);
        }

        let Some(stdio) = &process.stdio_files else {
            return Err(crash::malformed_reply().into());
        };
        let output = stdio.read_output()?;
        if reply.answers.is_ok() {
            reply.answers = output.map(|bytes| vec![Value::from_bytes(bytes)]);
        }
        Ok(reply)
    }

    /// Creates the reply for a call that has ended. If the call exceeded a limit, the reply holds
    /// that failure instead of `answers`.
    fn measured_reply(
        &mut self,
        process: &mut WorkerProcess,
        wall_time: Duration,
        memory_bytes: Option<u64>,
        answers: Vec<Value>,
    ) -> Reply {
        let time = self.watchdog.time_of_finished_call(wall_time, process.id());
        let answers = match self.program.check_limits(Some(time), memory_bytes) {
            Ok(()) => Ok(answers),
            Err(failure) => Err(failure),
        };
        Reply {
            time: Some(time),
            wait_time: wall_time - time,
            memory_bytes,
            printed: process.take_printed(),
            ..Reply::new(answers)
        }
    }

    /// Reads the idle worker's peak memory, and records it in the replies of the batch.
    ///
    /// If the peak is over the limit, the last call gets `MLE`, because no other call of the batch
    /// ran long enough to touch much memory. `buffer_bytes` is an estimate of the memory that the
    /// worker needed for the request and the answer.
    fn measure_memory(&self, process_id: u32, replies: &mut [Result<Reply>], buffer_bytes: u64) {
        let Some(peak_bytes) = os::peak_resident_bytes(process_id) else {
            return;
        };
        let limits = self.program.limits;
        let growth_bytes = peak_bytes.saturating_sub(self.baseline_bytes);
        // `buffer_bytes` is only a rough estimate, so it is subtracted only when it could change
        // the verdict.
        let used_bytes = if growth_bytes > limits.memory_bytes {
            growth_bytes.saturating_sub(buffer_bytes)
        } else {
            growth_bytes
        };

        if used_bytes <= limits.memory_bytes || self.program.runtime.limits_own_memory {
            for reply in replies.iter_mut().flatten() {
                reply.memory_bytes.get_or_insert(used_bytes);
            }
        } else if let Some(Ok(last)) = replies.last_mut()
            && last.answers.is_ok()
        {
            last.answers = Err(limits.out_of_memory());
            last.memory_bytes = Some(used_bytes);
        }
        if growth_bytes > PEAK_RESET_BYTES {
            os::reset_peak_resident(process_id);
        }
    }

    /// Kills the process, and returns the reply or the error for the call that was interrupted.
    fn kill_and_explain(
        &self,
        process: &mut WorkerProcess,
        interruption: Interruption,
    ) -> Result<Reply> {
        // The time is taken first, because killing takes time too.
        let time = self.watchdog.time_so_far();
        let status = process.kill();
        let mut reply = Reply {
            printed: process.take_printed(),
            ..Reply::new(Ok(Vec::new()))
        };

        // None of the solution runs during start-up, so the solution is not to blame for an exit in
        // that phase. The exception is native code that crashes because it is too large to load.
        let was_signalled = status.is_some_and(|status| status.signal().is_some());
        let is_native_crash = was_signalled && !self.program.runtime.is_interpreter;
        let failed_to_start = self.watchdog.phase() == Phase::Starting && !is_native_crash;

        let result = match interruption {
            Interruption::ProcessEnded if failed_to_start => Err(crash::did_not_start()),
            Interruption::ProcessEnded => {
                crash::set_failure(&mut reply, &self.program, status, process.crash_report())
            }
            Interruption::Error(cause) => Err(cause),
            Interruption::Failure(failure) => {
                if failure.verdict == Verdict::TimeLimit {
                    reply.time = Some(time);
                }
                reply.answers = Err(failure);
                Ok(())
            }
        };
        match result {
            Ok(()) => Ok(reply),
            Err(cause) => Err(crash::cannot_run(
                &self.program,
                &cause,
                &reply.printed.text(),
            )),
        }
    }

    /// Looks at the files that the process has written during a batch, and adds details to a
    /// failure in the last reply. Returns an error if a full disk could have caused that reply.
    fn inspect_temporary_folder(
        &mut self,
        process: &WorkerProcess,
        last: &mut Reply,
    ) -> io::Result<()> {
        if let Err(failure) = &mut last.answers {
            process.add_failure_details(failure, &self.program);
        } else if process.has_empty_folder() {
            self.is_folder_known_empty = true;
            return Ok(());
        }
        // The disk is checked even if the program answered after writing a file, because many
        // programs do not notice that a write has failed.
        process.check_free_space()
    }

    /// Records in each reply whether something outside the call might have affected the call.
    ///
    /// This sets `ran_alone` if no earlier call left any state behind. It sets `needs_retry` for a
    /// `TLE` that a pause of verdikt might explain, and for an `MLE` that a leak in an earlier call
    /// might explain. Any other failure becomes an error if the build in the cache is damaged.
    fn mark_outside_causes(
        &self,
        replies: &mut [Result<Reply>],
        is_new_process: bool,
        options: RequestOptions,
    ) {
        let is_whole_program = self.program.interface.is_whole_program();
        for (index, result) in replies.iter_mut().enumerate() {
            let Ok(reply) = result else { continue };
            let is_first_in_process = is_whole_program || (is_new_process && index == 0);
            reply.ran_alone = self.start == Start::Fresh && (is_first_in_process || options.reload);
            match reply.verdict() {
                Some(Verdict::TimeLimit) => {
                    reply.needs_retry = self.watchdog.may_have_been_paused();
                }
                Some(Verdict::MemoryLimit) => reply.needs_retry = !is_first_in_process,
                Some(_) if !are_intact(&self.program.build_files) => {
                    *result = Err(crash::damaged_build());
                }
                _ => {}
            }
        }
    }
}
