//! Runs one side of an interactive problem: either the solution or the interactor.
//!
//! The program is started by its own [launcher](crate::worker::launcher), a small parent process
//! that reports how the program ended. The program's standard input and output are pipes to
//! verdikt, and the launcher keeps copies of the program's ends of those pipes. So, as on the
//! Kattis judge, the program never gets `SIGPIPE`, and its input ends only when verdikt closes it.
//!
//! Waiting for the other side must not count as time. So the program's time is its CPU time plus
//! the time that it sleeps, and never more than its wall time. Sleep is measured by sampling:
//! [`Participant::check`] regularly asks the kernel what the program is doing.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::model::{RunFailure, Value};
use crate::worker::os::{self, Activity, PollRequest, Usage};
use crate::worker::program::Program;
use crate::worker::protocol::frame::{Frame, ProgramExit};
use crate::worker::protocol::request::{Batch, RequestOptions};
use crate::worker::reply::Reply;
use crate::worker::runner::crash;
use crate::worker::runner::process::{Start, StdioPipes, WorkerProcess, is_transient};
use crate::worker::runner::watchdog::{self, GRACE_PERIOD, Interruption, OVERHEAD_TIME_LIMIT};

/// The number of pipes to a participant: its stdout, its stdin, and three pipes to its launcher.
pub const PIPE_COUNT: usize = 5;
/// [`Participant::check`] looks at the program's threads one by one. If one thread wakes another at
/// that moment, both may seem to be waiting. So it is certain that a program is waiting only if
/// this many checks in a row find it waiting.
const CHECKS_TO_CONFIRM_WAITING: usize = 2;

/// A solution or an interactor, from its start to its end.
pub struct Participant<'a> {
    pub program: &'a Program,
    launcher: WorkerProcess,
    /// The pipe to the program, until it is closed.
    stdin: Option<PipeWriter>,
    /// Input that did not fit in the pipe yet.
    unsent_input: VecDeque<u8>,
    /// Whether `stdin` is to be closed as soon as `unsent_input` is empty.
    is_input_complete: bool,
    /// The pipe from the program, until the program has ended and all its output has been read.
    stdout: Option<PipeReader>,
    output_bytes: u64,
    /// This is `None` while the launcher or the program's interpreter is starting up.
    clock_start: Option<ClockStart>,
    latest_usage: Usage,
    sleep_time: Duration,
    /// How many checks in a row have found the program waiting for input.
    waiting_checks: usize,
    /// The result, once the program has ended. Its list of answers is empty.
    pub reply: Option<Reply>,
}

/// The moment from which a program's time counts, and the kernel's counts at that moment.
struct ClockStart {
    instant: Instant,
    usage: Usage,
}

impl<'a> Participant<'a> {
    /// Starts `program` with these command-line arguments.
    pub fn start(program: &'a Program, arguments: &[Value]) -> Result<Self> {
        let mut participant = Self::spawn_launcher(program)
            .map_err(|cause| crash::cannot_run(program, &cause, ""))?;
        let mut batch = Batch::default();
        batch.push_program_run(arguments);
        let request = batch.into_request(RequestOptions {
            announce_start: program.runtime.is_interpreter,
            ..RequestOptions::SINGLE_CALL
        });
        participant.launcher.send(request);
        Ok(participant)
    }

    fn spawn_launcher(program: &'a Program) -> io::Result<Self> {
        let (child_stdin, stdin) = io::pipe()?;
        let (stdout, child_stdout) = io::pipe()?;
        os::set_nonblocking(stdin.as_fd())?;
        os::set_nonblocking(stdout.as_fd())?;
        let pipes = StdioPipes {
            stdin: child_stdin,
            stdout: child_stdout,
        };
        Ok(Self {
            program,
            launcher: WorkerProcess::spawn(program, Start::Fresh, Some(pipes))?,
            stdin: Some(stdin),
            unsent_input: VecDeque::new(),
            is_input_complete: false,
            stdout: Some(stdout),
            output_bytes: 0,
            clock_start: None,
            latest_usage: Usage::default(),
            sleep_time: Duration::ZERO,
            waiting_checks: 0,
            reply: None,
        })
    }

    /// Returns whether start-up is over, so that the program's time counts.
    fn has_started(&self) -> bool {
        self.clock_start.is_some()
    }

    pub fn has_ended(&self) -> bool {
        self.reply.is_some()
    }

    /// Returns how the program failed, or `None` if it is still running or has ended normally.
    pub fn failure(&self) -> Option<&RunFailure> {
        self.reply.as_ref()?.run_failure()
    }

    pub fn has_failed(&self) -> bool {
        self.failure().is_some()
    }

    /// Returns whether the last check found the running program waiting for input.
    pub fn is_waiting(&self) -> bool {
        !self.has_ended() && self.waiting_checks > 0
    }

    /// Returns whether several checks in a row have found the program waiting for input.
    pub fn is_surely_waiting(&self) -> bool {
        self.waiting_checks >= CHECKS_TO_CONFIRM_WAITING
    }

    /// Returns what to wait for on the program's stdout, its stdin, and the launcher's pipes.
    pub fn poll_requests(&self) -> [PollRequest<'_>; PIPE_COUNT] {
        if self.has_ended() {
            return [PollRequest::Skip; PIPE_COUNT];
        }
        let stdout = match &self.stdout {
            Some(pipe) => PollRequest::Read(pipe.as_fd()),
            None => PollRequest::Skip,
        };
        let stdin = match &self.stdin {
            Some(pipe) if !self.unsent_input.is_empty() => PollRequest::Write(pipe.as_fd()),
            _ => PollRequest::Skip,
        };
        let [replies, printed, requests] = self.launcher.poll_requests();
        [stdout, stdin, replies, printed, requests]
    }

    /// Serves the pipes that are ready. `ready` has the order of [`Self::poll_requests`].
    ///
    /// Returns whether the program has output, which the caller gets from [`Self::read_output`].
    pub fn serve_pipes(&mut self, ready: [bool; PIPE_COUNT]) -> Result<bool> {
        let [has_output, can_write_input, launcher_ready @ ..] = ready;
        if can_write_input {
            self.flush_input();
        }
        if !launcher_ready.contains(&true) {
            return Ok(has_output);
        }
        let result = match self.read_launcher_frames(launcher_ready) {
            Ok(()) => Ok(()),
            Err(interruption) => self.end_after_interruption(interruption),
        };
        if let Err(cause) = result {
            let printed = self.launcher.take_printed().text();
            return Err(crash::cannot_run(self.program, &cause, &printed));
        }
        Ok(has_output)
    }

    /// Reads the launcher's messages, which are called frames, and acts on each of them.
    fn read_launcher_frames(&mut self, ready: [bool; 3]) -> Result<(), Interruption> {
        self.launcher.serve_pipes(ready)?;
        while let Some(frame) = self.launcher.take_frame()? {
            match frame {
                // An interpreter's clock starts later, with `Calling`.
                Frame::Ready if self.program.runtime.is_interpreter => {}
                Frame::Ready | Frame::Calling => self.start_clock(),
                Frame::Exited(exit) => {
                    self.record_exit(&exit)?;
                    break;
                }
                // The launcher could not start the program.
                Frame::Raised(reason) => return Err(io::Error::other(reason).into()),
                _ => return Err(crash::malformed_reply().into()),
            }
        }
        Ok(())
    }

    fn start_clock(&mut self) {
        self.clock_start = Some(ClockStart {
            instant: Instant::now(),
            usage: os::usage(self.launcher.id()),
        });
        self.sleep_time = Duration::ZERO;
    }

    fn record_exit(&mut self, exit: &ProgramExit) -> io::Result<()> {
        let mut reply = self.reply_so_far();
        reply.time = Some((exit.cpu_time + self.sleep_time).min(exit.wall_time));
        reply.memory_bytes = exit.memory_bytes;
        reply.notice = exit.notice;
        if !exit.status.success() {
            reply.exit_code = exit.status.code();
            let report = self.launcher.crash_report();
            crash::set_failure(&mut reply, self.program, Some(exit.status), report)?;
        } else if let Err(failure) = self.program.check_limits(reply.time, reply.memory_bytes) {
            reply.answers = Err(failure);
        }
        self.finish(reply);
        Ok(())
    }

    /// Ends the program, and records its failure. Returns an error instead if the machine caused
    /// the interruption.
    fn end_after_interruption(&mut self, interruption: Interruption) -> io::Result<()> {
        match interruption {
            Interruption::Failure(failure) => self.stop(failure),
            Interruption::Error(cause) => return Err(cause),
            Interruption::ProcessEnded if !self.has_started() => {
                return Err(crash::did_not_start());
            }
            Interruption::ProcessEnded => {
                let status = self.launcher.kill();
                let mut reply = self.reply_so_far();
                let report = self.launcher.crash_report();
                crash::set_failure(&mut reply, self.program, status, report)?;
                self.finish(reply);
            }
        }
        Ok(())
    }

    /// Reads some of the program's output into `buffer`, without waiting. Returns `None` if there
    /// is nothing to read. Stops the program if its output exceeds the limit.
    pub fn read_output<'b>(&mut self, buffer: &'b mut [u8]) -> Option<&'b [u8]> {
        let length = match self.stdout.as_mut()?.read(buffer) {
            Err(error) if is_transient(&error) && !self.has_ended() => return None,
            Ok(0) | Err(_) => {
                self.stdout = None;
                return None;
            }
            Ok(length) => length,
        };
        self.output_bytes += length as u64;
        let max_bytes = self.program.limits.output_bytes;
        if self.output_bytes > max_bytes {
            self.stop(crash::output_too_large(max_bytes));
            self.stdout = None;
        }
        Some(&buffer[..length])
    }

    /// Sends `bytes` to the program's standard input. What does not fit in the pipe is queued, so
    /// that the other side never has to wait to write.
    pub fn write_input(&mut self, bytes: &[u8]) {
        if self.stdin.is_some() {
            self.unsent_input.extend(bytes);
            self.flush_input();
        }
    }

    /// Closes the program's standard input, once the queued input has been written.
    pub fn close_input(&mut self) {
        self.is_input_complete = true;
        self.flush_input();
    }

    /// Writes as much of the queued input as the pipe takes now.
    fn flush_input(&mut self) {
        let Some(stdin) = &mut self.stdin else { return };
        self.waiting_checks = 0;
        let (front, _) = self.unsent_input.as_slices();
        match stdin.write(front) {
            Ok(length) => {
                self.unsent_input.drain(..length);
            }
            Err(error) if is_transient(&error) => {}
            // The launcher has ended. We will notice that on its reply pipe.
            Err(_) => self.unsent_input.clear(),
        }
        if self.is_input_complete && self.unsent_input.is_empty() {
            self.stdin = None;
        }
    }

    /// Finds out what the program is doing, and stops the program if it has exceeded a limit.
    /// Returns `None` if the program had already ended.
    ///
    /// The program is assumed to have been doing the same thing for the last `interval`.
    pub fn check(&mut self, interval: Duration) -> Option<Activity> {
        if self.has_ended() {
            return None;
        }
        let activity = os::activity(self.launcher.id());
        let wants_input = matches!(activity, Activity::Reading | Activity::Polling);
        let is_waiting = wants_input && self.unsent_input.is_empty();
        if is_waiting {
            self.waiting_checks += 1;
        } else {
            self.waiting_checks = 0;
        }
        // Once the input is complete, the program cannot be waiting for the other side, so its
        // waiting counts as sleep.
        if activity == Activity::Sleeping || (is_waiting && self.is_input_complete) {
            self.sleep_time += interval;
        }

        self.latest_usage.update(os::usage(self.launcher.id()));
        let limits = self.program.limits;
        let max_bytes = watchdog::max_resident_bytes(limits, self.program.stack_bytes());
        let max_time = if self.has_started() {
            limits.time + GRACE_PERIOD
        } else {
            OVERHEAD_TIME_LIMIT.max(limits.time)
        };
        if self.latest_usage.resident_bytes > max_bytes {
            self.stop(limits.out_of_memory());
        } else if self.time_so_far() > max_time {
            self.stop(limits.out_of_time());
        }
        Some(activity)
    }

    /// Kills the program, and gives it this failure. If the program has already ended, the failure
    /// replaces its result.
    pub fn stop(&mut self, failure: RunFailure) {
        if let Some(reply) = &mut self.reply {
            reply.answers = Err(failure);
            reply.exit_code = None;
            reply.needs_retry = false;
            return;
        }
        // The kernel's counts must be read before the kill, which removes them.
        self.latest_usage.update(os::usage(self.launcher.id()));
        self.launcher.kill();
        let mut reply = self.reply_so_far();
        reply.answers = Err(failure);
        self.finish(reply);
    }

    fn time_so_far(&self) -> Duration {
        let Some(start) = &self.clock_start else {
            return self.latest_usage.total_cpu_time() + self.sleep_time;
        };
        let cpu_time = self.latest_usage.cpu_time_since(&start.usage);
        (cpu_time + self.sleep_time).min(start.instant.elapsed())
    }

    /// Creates a reply with the time so far and the text that the program printed to stderr.
    fn reply_so_far(&mut self) -> Reply {
        let mut reply = Reply::new(Ok(Vec::new()));
        if self.has_started() {
            reply.time = Some(self.time_so_far());
        }
        reply.printed = self.launcher.take_printed();
        reply
    }

    fn finish(&mut self, mut reply: Reply) {
        if let Err(failure) = &mut reply.answers {
            self.launcher.add_failure_details(failure, self.program);
        }
        self.reply = Some(reply);
        self.stdin = None;
    }
}
