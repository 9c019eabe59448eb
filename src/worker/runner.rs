//! Calls a program again and again, replacing its worker whenever that cannot go on.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use super::process::{Process, Silence, garbled};
use super::protocol::{Batch, Frame, MOST_ANSWER_BYTES, Measured};
use super::watchdog::{Phase, Watchdog, out_of_memory};
use super::{Kind, Program, Reply, crash, launcher, os};
use crate::error::{Error, Result};
use crate::model::{Fault, Printed, Value, Verdict};

const MOST_BATCH_CALLS: usize = 256;
const MOST_BATCH_BYTES: usize = 48 << 10;

pub struct Runner {
    program: Program,
    worker: Option<Worker>,
    /// Doubles while calls are quick, so that little is sent in vain when they are not.
    batch_calls: usize,
}

struct Worker {
    process: Process,
    /// Its resident size when it became ready.
    baseline_bytes: u64,
    has_run: bool,
}

/// How a call ended, short of the worker's death.
struct Ending {
    measured: Measured,
    answers: Result<Vec<Value>, ExitStatus>,
}

impl Runner {
    pub fn new(program: &Program) -> Self {
        Self { program: program.clone(), worker: None, batch_calls: 1 }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The next call gets a fresh process.
    pub fn restart(&mut self) {
        self.worker = None;
    }

    /// The worker's so far; nothing if there is none yet, or it does not do the work itself.
    pub fn usage(&self) -> Option<os::Usage> {
        let worker = self.worker.as_ref().filter(|_| self.program.kind == Kind::Driver)?;
        Some(os::usage(worker.process.id()))
    }

    pub fn call(&mut self, input: &[Value]) -> Result<Reply> {
        Ok(self.call_some(std::iter::once(input))?.swap_remove(0))
    }

    /// Answers the first of the inputs, and as many after it as come cheaply.
    pub fn call_some<'a>(&mut self, inputs: impl Iterator<Item = &'a [Value]>) -> Result<Vec<Reply>> {
        self.repeat_some(inputs, 1)
    }

    /// As [`Self::call_some`], with each call made `repeats` times under one clock.
    pub fn repeat_some<'a>(
        &mut self,
        inputs: impl Iterator<Item = &'a [Value]>,
        repeats: u32,
    ) -> Result<Vec<Reply>> {
        let is_whole = self.program.kind == Kind::Whole;
        let mut batch = Batch::new();
        inputs
            .take(if is_whole { 1 } else { self.batch_calls })
            .all(|input| batch.push(input, MOST_BATCH_BYTES));
        let mut worker = match self.worker.take().map_or_else(|| self.start(), |worker| Ok(Ok(worker)))? {
            Ok(worker) => worker,
            Err(reply) => return Ok(vec![reply]),
        };

        let (calls, request_bytes) = (batch.calls(), batch.size() as u64);
        let announce =
            if is_whole { self.program.runtime.starts_slowly } else { batch.size() > MOST_BATCH_BYTES };
        worker.process.send(batch.seal(repeats, announce));
        let mut replies = Vec::with_capacity(calls);
        let mut was_slow = false;
        while replies.len() < calls && !was_slow {
            let ran_alone = is_whole || !std::mem::replace(&mut worker.has_run, true);
            let phase = if announce { Phase::Preparing } else { Phase::Calling };
            let mut watchdog =
                Watchdog::new(self.program.limits, phase, worker.baseline_bytes + 4 * request_bytes);
            match self.await_ending(&mut worker.process, &mut watchdog) {
                Ok(ending) => {
                    was_slow = watchdog.phase() == Phase::Answering;
                    replies.push(self.reply(ending, worker.process.take_printed(), &watchdog, ran_alone));
                }
                Err(silence) => {
                    replies.push(self.post_mortem(worker.process, silence, &watchdog, ran_alone)?);
                    self.batch_calls = 1;
                    return Ok(replies);
                }
            }
        }
        self.batch_calls = (2 * replies.len() - usize::from(was_slow)).min(MOST_BATCH_CALLS);
        let is_reusable = is_whole || self.weigh(&worker, &mut replies, request_bytes);
        self.worker = (is_reusable && (is_whole || replies.iter().all(|reply| reply.answers.is_ok())))
            .then_some(worker);
        Ok(replies)
    }

    /// A failure to get ready is the solution's: its globals are set up by then.
    fn start(&self) -> Result<Result<Worker, Reply>> {
        let mut process = Process::spawn(&self.program).map_err(|cause| self.machine_error(&cause))?;
        let mut watchdog = Watchdog::new(self.program.limits, Phase::Starting, 0);
        let silence = match process.next_frame(&mut watchdog) {
            Ok(Frame::Ready) => {
                let baseline_bytes = os::peak_resident_bytes(process.id()).unwrap_or(0);
                return Ok(Ok(Worker { process, baseline_bytes, has_run: false }));
            }
            Ok(frame) => Silence::Stopped(self.fault_in(frame)),
            Err(silence) => silence,
        };
        self.post_mortem(process, silence, &watchdog, true).map(Err)
    }

    fn await_ending(&self, process: &mut Process, watchdog: &mut Watchdog) -> Result<Ending, Silence> {
        loop {
            match process.next_frame(watchdog)? {
                Frame::Calling if watchdog.phase() == Phase::Preparing => watchdog.enter(Phase::Calling),
                Frame::Slow if watchdog.phase() == Phase::Calling => watchdog.enter(Phase::Answering),
                Frame::Answer(measured, answers) => return Ok(Ending { measured, answers: Ok(answers) }),
                Frame::Exited(measured, status) => {
                    return Ok(Ending { measured, answers: Err(ExitStatus::from_raw(status)) });
                }
                Frame::Raised(reason) if self.program.kind == Kind::Whole => {
                    return Err(Silence::Broken(std::io::Error::other(reason)));
                }
                frame => return Err(Silence::Stopped(self.fault_in(frame))),
            }
        }
    }

    fn fault_in(&self, frame: Frame) -> Fault {
        let too_large = |what, bytes: usize| {
            Fault::new(Verdict::OutputLimit, format!("its {what} is over {} MB", bytes >> 20))
        };
        match (frame, self.program.kind) {
            (Frame::Raised(reason), _) => Fault::new(Verdict::RuntimeError, reason),
            (Frame::OutOfMemory, _) => out_of_memory(self.program.limits),
            (Frame::TooLarge, Kind::Driver) => too_large("answer", MOST_ANSWER_BYTES),
            (Frame::TooLarge, Kind::Whole) => too_large("output", launcher::MOST_OUTPUT_BYTES),
            _ => garbled(),
        }
    }

    fn reply(&self, ending: Ending, printed: Printed, watchdog: &Watchdog, ran_alone: bool) -> Reply {
        let Measured { time, memory_bytes } = ending.measured;
        let Program { limits, runtime, .. } = self.program;
        let exit_code = ending.answers.as_ref().err().and_then(ExitStatus::code);
        let answers = ending
            .answers
            .map_err(|status| crash::explain(&self.program, Some(status), &printed, memory_bytes));
        let answers = answers.and_then(|answers| match memory_bytes {
            Some(bytes) if bytes > limits.memory_bytes && !runtime.limits_own_memory => {
                Err(out_of_memory(limits))
            }
            _ => watchdog.check_time(time).map(|()| answers),
        });
        Reply { answers, time: Some(time), memory_bytes, printed, exit_code, ran_alone }
    }

    /// Charges the idle worker's peak resident size to the batch, and says whether the worker is
    /// still lean enough to keep. Only the last call can have been slow enough to touch much memory.
    fn weigh(&self, worker: &Worker, replies: &mut [Reply], request_bytes: u64) -> bool {
        let Program { limits, runtime, .. } = self.program;
        let is_measured = replies.iter().all(|reply| reply.memory_bytes.is_some());
        let id = worker.process.id();
        let grown = || os::peak_resident_bytes(id).map(|bytes| bytes.saturating_sub(worker.baseline_bytes));
        let Some(peak_bytes) = (!(is_measured && runtime.limits_own_memory)).then(grown).flatten() else {
            return true;
        };
        for reply in replies.iter_mut() {
            reply.memory_bytes.get_or_insert(peak_bytes);
        }
        if let Some(last) =
            replies.last_mut().filter(|_| peak_bytes > limits.memory_bytes && !runtime.limits_own_memory)
        {
            // The driver's buffers for the request and the answer are not the solution's doing.
            let answer_bytes =
                last.answers.iter().flatten().map(|answer| 9 * answer.size() as u64).sum::<u64>();
            if last.answers.is_ok() && peak_bytes > limits.memory_bytes + request_bytes + 2 * answer_bytes {
                (last.answers, last.memory_bytes) = (Err(out_of_memory(limits)), Some(peak_bytes));
            }
        }
        if peak_bytes > 1 << 20 {
            os::reset_peak_resident(id);
        }
        runtime.limits_own_memory
            || peak_bytes < limits.memory_bytes / 2
            || grown().is_some_and(|kept| kept < limits.memory_bytes / 2)
    }

    fn post_mortem(
        &self,
        process: Process,
        silence: Silence,
        watchdog: &Watchdog,
        ran_alone: bool,
    ) -> Result<Reply> {
        let elapsed = watchdog.elapsed();
        let (status, printed) = process.stop();
        let fault = match silence {
            Silence::Ended => crash::explain(&self.program, status, &printed, None),
            Silence::Stopped(fault) => fault,
            Silence::Broken(cause) => return Err(self.machine_error(&cause)),
        };
        let time = (fault.verdict == Verdict::TimeLimit).then_some(elapsed);
        Ok(Reply { answers: Err(fault), time, memory_bytes: None, printed, exit_code: None, ran_alone })
    }

    fn machine_error(&self, cause: &std::io::Error) -> Error {
        let remedy = "check that programs may run there, and the limits on processes and open files";
        Error::at(&self.program.command[0], format!("cannot run it: {cause}; {remedy}"))
    }
}
