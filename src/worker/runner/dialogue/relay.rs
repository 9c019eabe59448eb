//! Passes bytes between a solution and the interactor that it talks to, and records them.
//!
//! The *interactor* is the problem's own program. About every 10 ms, the relay makes a *check*: it
//! asks the kernel what each program is doing, and enforces the limits.
//!
//! The relay also detects a deadlock, in which each program waits for input from the other. The
//! usual cause is a solution that has not flushed its output.

use std::io;
use std::time::{Duration, Instant};

use super::participant::{PIPE_COUNT, Participant};
use crate::error::{Error, Result};
use crate::model::{Dialogue, RunFailure, Speaker, Verdict};
use crate::worker::os::{self, Activity, PollRequest};
use crate::worker::runner::process::READ_BUFFER_BYTES;
use crate::worker::runner::watchdog::{CHECK_INTERVAL, check_for_starvation};

/// If both programs are blocked in a read for this long, they are deadlocked. Only another thread
/// or a signal could still wake one of them.
const DEADLOCK_TIME: Duration = Duration::from_millis(300);
/// A program is assumed to have done the same thing since the last check, but for no longer than
/// this. If verdikt was paused, a check says little about what the programs did meanwhile.
const MAX_SAMPLE_INTERVAL: Duration = Duration::from_millis(50);

pub struct Relay<'a> {
    pub solution: Participant<'a>,
    pub interactor: Participant<'a>,
    /// The record of everything that the two programs have sent.
    pub dialogue: Dialogue,
    pub is_deadlocked: bool,
    last_check: Instant,
    /// The wall time so far, without any pauses of verdikt.
    wall_time: Duration,
    /// How long both programs have been waiting since the last output.
    stalled_time: Duration,
    read_buffer: Vec<u8>,
}

impl<'a> Relay<'a> {
    pub fn new(solution: Participant<'a>, interactor: Participant<'a>) -> Self {
        Self {
            dialogue: Dialogue::new(solution.program.keeps_full_output),
            solution,
            interactor,
            is_deadlocked: false,
            last_check: Instant::now(),
            wall_time: Duration::ZERO,
            stalled_time: Duration::ZERO,
            read_buffer: vec![0; READ_BUFFER_BYTES],
        }
    }

    /// Passes bytes both ways, and enforces the limits, until `is_done` returns `true`.
    ///
    /// If a program has ended by then, all its output has been passed on.
    pub fn run_until(&mut self, is_done: fn(&Self) -> bool) -> Result<()> {
        while !is_done(self) {
            let (solution_ready, interactor_ready) = self.poll().map_err(relay_error)?;
            let solution_has_output = self.solution.serve_pipes(solution_ready)?;
            let interactor_has_output = self.interactor.serve_pipes(interactor_ready)?;
            if solution_has_output {
                self.forward_once(Speaker::Solution);
            }
            self.forward_rest_if_ended(Speaker::Solution);
            if interactor_has_output {
                self.forward_once(Speaker::Interactor);
            }
            self.forward_rest_if_ended(Speaker::Interactor);

            if self.last_check.elapsed() >= CHECK_INTERVAL {
                self.check_programs();
                // The check may have stopped a program.
                self.forward_rest_if_ended(Speaker::Solution);
                self.forward_rest_if_ended(Speaker::Interactor);
                let time_limit =
                    self.solution.program.limits.time + self.interactor.program.limits.time;
                check_for_starvation(self.wall_time, time_limit).map_err(relay_error)?;
            }
        }
        Ok(())
    }

    /// Waits until a pipe is ready or the next check is due. Returns which of the solution's pipes
    /// are ready, and which of the interactor's.
    fn poll(&self) -> io::Result<([bool; PIPE_COUNT], [bool; PIPE_COUNT])> {
        let mut requests = [PollRequest::Skip; 2 * PIPE_COUNT];
        requests[..PIPE_COUNT].copy_from_slice(&self.solution.poll_requests());
        requests[PIPE_COUNT..].copy_from_slice(&self.interactor.poll_requests());
        let timeout = CHECK_INTERVAL.saturating_sub(self.last_check.elapsed());
        let ready = os::poll(requests, timeout)?;
        let (halves, _) = ready.as_chunks();
        Ok((halves[0], halves[1]))
    }

    /// Reads from `speaker` once, and passes the bytes to the other program. Returns `false` if
    /// there was nothing to read.
    fn forward_once(&mut self, speaker: Speaker) -> bool {
        let (sender, receiver) = match speaker {
            Speaker::Solution => (&mut self.solution, &mut self.interactor),
            Speaker::Interactor => (&mut self.interactor, &mut self.solution),
        };
        let Some(bytes) = sender.read_output(&mut self.read_buffer) else {
            return false;
        };
        receiver.write_input(bytes);
        self.dialogue.push(speaker, bytes);
        self.stalled_time = Duration::ZERO;
        true
    }

    /// Passes on all the remaining output of a program that has ended. This cannot wait for later,
    /// because the pipes of such a program are no longer polled.
    fn forward_rest_if_ended(&mut self, speaker: Speaker) {
        let has_ended = match speaker {
            Speaker::Solution => self.solution.has_ended(),
            Speaker::Interactor => self.interactor.has_ended(),
        };
        if has_ended {
            while self.forward_once(speaker) {}
        }
    }

    /// Checks both programs against their limits, and stops the solution if they are deadlocked.
    fn check_programs(&mut self) {
        let interval = self.last_check.elapsed().min(MAX_SAMPLE_INTERVAL);
        self.last_check = Instant::now();
        self.wall_time += interval;
        let solution_activity = self.solution.check(interval);
        let interactor_activity = self.interactor.check(interval);
        if !self.solution.is_waiting() || !self.interactor.is_waiting() {
            return;
        }

        self.stalled_time += interval;
        let are_both_reading = solution_activity == Some(Activity::Reading)
            && interactor_activity == Some(Activity::Reading);
        let max_stalled_time = if are_both_reading {
            DEADLOCK_TIME
        } else {
            // A program with an event loop might be waiting for a timer and not for input. So it
            // may wait for the whole time limit, as a sleeping program may.
            self.solution.program.limits.time
        };
        if self.stalled_time > max_stalled_time {
            self.solution.stop(deadlock_failure(&self.dialogue));
            self.is_deadlocked = true;
        }
    }
}

fn deadlock_failure(dialogue: &Dialogue) -> RunFailure {
    let advice = if dialogue.is_mid_line() {
        "the last line has no line break; end each line with one, and then flush the output"
    } else {
        "flush the output after each line, as in `cout << endl` or `print(x, flush=True)`"
    };
    let mut failure = RunFailure::new(Verdict::TimeLimit, RunFailure::DEADLOCK);
    failure.trace.hint = Some(format!(
        "{advice};\nthe dialogue shows only what was flushed"
    ));
    failure
}

fn relay_error(cause: io::Error) -> Error {
    Error::new(format!(
        "cannot run the solution with the interactor: {cause}"
    ))
}
