//! Makes calls in one worker, and turns what the protocol and the kernel say of each into a reply.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::Arc;

use super::process::Process;
use super::protocol::{Batch, Frame, MAX_ANSWER_BYTES, Measured, Request};
use super::watchdog::{Interruption, Phase, Watchdog};
use super::{Program, Reply, crash, os, wire};
use crate::error::Result;
use crate::model::{Fault, Value, Verdict};

const MAX_BATCH_BYTES: usize = 48 << 10;

/// It starts a process whenever it has none.
pub struct Worker {
    program: Arc<Program>,
    process: Option<Process>,
    watchdog: Watchdog,
    /// Its resident size before any of the solution was loaded.
    own_bytes: u64,
}

impl Worker {
    pub fn new(program: Arc<Program>) -> Self {
        Self {
            watchdog: Watchdog::new(program.limits, program.stack_bytes()),
            program,
            process: None,
            own_bytes: 0,
        }
    }

    pub fn process_id(&self) -> Option<u32> {
        self.process.as_ref().map(Process::id)
    }

    pub fn has_empty_folder(&self) -> bool {
        self.process.as_ref().is_none_or(Process::has_empty_folder)
    }

    /// Answers the first of the inputs, and those after it up to a slow call or a fault.
    pub fn serve(
        &mut self,
        inputs: &[impl AsRef<[Value]>],
        request: Request,
    ) -> Vec<Result<Reply>> {
        let is_new = self.process.is_none();
        let mut process = match self
            .process
            .take()
            .map_or_else(|| Process::spawn(&self.program, None), Ok)
        {
            Ok(process) => process,
            Err(cause) => return vec![Err(crash::cannot_run(&self.program, &cause, ""))],
        };
        let mut replies = Vec::new();
        let interruption = self
            .exchange(&mut process, is_new, inputs, request, &mut replies)
            .err();
        let is_alive = interruption.is_none();
        replies
            .extend(interruption.map(|interruption| self.post_mortem(&mut process, interruption)));
        if let Some(Ok(Reply {
            answers: Err(fault),
            ..
        })) = replies.last_mut()
        {
            process.add_evidence(fault, self.program.is_transcribed);
        }
        if let Some(last @ Ok(_)) = replies.last_mut()
            && may_have_lacked_room(&process, last)
            && let Err(cause) = process.check_for_room()
        {
            *last = Err(crash::cannot_run(&self.program, &cause, ""));
        }
        process
            .streams
            .iter()
            .for_each(|streams| streams.named.remove());
        self.process = is_alive.then_some(process);
        let is_stream = self.program.interface.is_stream();
        for (index, result) in replies.iter_mut().enumerate() {
            let Ok(reply) = result else { continue };
            let is_first = is_stream || (is_new && index == 0);
            reply.ran_alone = is_first || request.reloads;
            match reply.verdict() {
                Some(Verdict::TimeLimit) => {
                    reply.is_doubtful = self.watchdog.may_have_been_paused()
                }
                Some(Verdict::MemoryLimit) => reply.is_doubtful = !is_first,
                Some(_) if !super::are_intact(&self.program.files) => {
                    *result = Err(crash::machine_error(&self.program, ""))
                }
                _ => {}
            }
        }
        replies
    }

    fn exchange(
        &mut self,
        process: &mut Process,
        is_new: bool,
        inputs: &[impl AsRef<[Value]>],
        request: Request,
        replies: &mut Vec<Result<Reply>>,
    ) -> Result<(), Interruption> {
        let Program {
            interface, runtime, ..
        } = &*self.program.clone();
        if is_new {
            self.watchdog.enter(Phase::Starting, process.id());
            let Frame::Ready = process.next_frame(&mut self.watchdog)? else {
                return Err(crash::garbled().into());
            };
            self.own_bytes = os::peak_resident_bytes(process.id()).unwrap_or(0);
        }
        let mut batch = Batch::default();
        let announces = if let Some(streams) = &mut process.streams {
            batch.push_texts(streams.lay_out(interface, inputs[0].as_ref())?);
            process.forget_last_words()?;
            runtime.is_interpreter
        } else {
            // Loading the solution and carrying large values take time that is not the call's.
            let loads = is_new || request.reloads;
            let inputs = if loads { &inputs[..1] } else { inputs };
            inputs
                .iter()
                .all(|input| batch.push(interface, input.as_ref(), MAX_BATCH_BYTES));
            loads || batch.size() > MAX_BATCH_BYTES
        };
        let (calls, request_bytes) = (batch.calls(), batch.size() as u64);
        let phase = if announces {
            Phase::Preparing
        } else {
            Phase::Calling
        };
        self.watchdog
            .start_request(self.own_bytes + 4 * request_bytes);
        self.watchdog.enter(phase, process.id());
        process.send(batch.seal(request, announces));
        loop {
            let reply = self.await_reply(process)?;
            let is_last = reply.answers.is_err() || self.watchdog.phase() == Phase::Answering;
            replies.push(Ok(reply));
            if is_last || replies.len() == calls {
                break;
            }
            self.watchdog.enter(phase, process.id());
        }
        if process.streams.is_none() {
            // The driver's buffers for the request and the answer are not the solution's doing.
            self.weigh(
                process.id(),
                replies,
                request_bytes + 3 * process.last_frame_bytes,
            );
        }
        Ok(())
    }

    fn await_reply(&mut self, process: &mut Process) -> Result<Reply, Interruption> {
        loop {
            let fault = match (
                process.next_frame(&mut self.watchdog)?,
                self.watchdog.phase(),
            ) {
                (Frame::Calling, Phase::Preparing) => {
                    self.watchdog.enter(Phase::Calling, process.id());
                    continue;
                }
                (Frame::Slow, Phase::Calling) => {
                    self.watchdog.enter(Phase::Answering, process.id());
                    continue;
                }
                (
                    Frame::Answer {
                        measured,
                        answers,
                        has_graph,
                    },
                    _,
                ) => {
                    let answers = self.answers_from(answers, has_graph);
                    return Ok(self.within_limits(process, measured, answers));
                }
                (
                    Frame::Exited {
                        measured,
                        status,
                        notice,
                        ..
                    },
                    _,
                ) => {
                    return self.exited(process, measured, status, notice);
                }
                (Frame::Raised(reason), _) if process.streams.is_some() => {
                    return Err(io::Error::other(reason).into());
                }
                (Frame::Raised(reason), _) => Fault::new(Verdict::RuntimeError, reason),
                (Frame::Rejected(reason), _) => Fault::new(Verdict::WrongAnswer, reason),
                (Frame::OutOfMemory, _) => self.program.limits.out_of_memory(),
                (Frame::TooLarge, _) => crash::too_much("its answer is over", MAX_ANSWER_BYTES),
                _ => crash::garbled(),
            };
            return Err(fault.into());
        }
    }

    /// Turns what a driver sent into what a case's `expected` is compared with.
    fn answers_from(&self, mut sent: Vec<Value>, has_graph: bool) -> Vec<Value> {
        let Some(function) = self.program.interface.function() else {
            return sent;
        };
        if function.in_place.is_some() {
            sent = sent
                .into_iter()
                .map(|value| function.answer_from(value))
                .collect();
        }
        // A generator may write its nodes as a case does, but a solution must return real ones.
        if let Some(node) = function.answer_type().innermost().node()
            && !has_graph
            && !self.program.is_helper
        {
            sent = sent
                .into_iter()
                .map(|value| wire::answer_without_nodes(node, value))
                .collect();
        }
        sent
    }

    /// A whole program's reply.
    fn exited(
        &mut self,
        process: &mut Process,
        measured: Measured,
        status: ExitStatus,
        notice: u8,
    ) -> Result<Reply, Interruption> {
        if status.success() {
            let output = process
                .streams
                .as_ref()
                .ok_or_else(crash::garbled)?
                .output()?;
            let reply = self.within_limits(process, measured, Vec::new());
            let answers = reply
                .answers
                .and(output)
                .map(|output| vec![Value::from_bytes(output)]);
            return Ok(Reply { answers, ..reply });
        }
        let mut reply = self.within_limits(process, measured, Vec::new());
        reply.exit_code = status.code();
        reply.notice = notice;
        crash::blame_ending(&self.program, process, &mut reply, Some(status))?;
        Ok(reply)
    }

    fn within_limits(
        &mut self,
        process: &mut Process,
        measured: Measured,
        answers: Vec<Value>,
    ) -> Reply {
        let time = self.watchdog.time_of_call(measured.time, process.id());
        let answers = self
            .program
            .limit_passed(Some(time), measured.memory_bytes)
            .map_or(Ok(answers), Err);
        Reply {
            time: Some(time),
            waited: measured.time - time,
            memory_bytes: measured.memory_bytes,
            printed: process.take_printed(),
            ..Reply::new(answers)
        }
    }

    /// Charges the idle worker's peak resident size to the batch. Only the last call can have been slow
    /// enough to touch much memory.
    fn weigh(&self, process: u32, replies: &mut [Result<Reply>], buffer_bytes: u64) {
        let Program {
            limits, runtime, ..
        } = *self.program;
        let Some(peak_bytes) = os::peak_resident_bytes(process) else {
            return;
        };
        let grown_bytes = peak_bytes.saturating_sub(self.own_bytes);
        // Our buffers are known only roughly, so they are taken off only where that decides.
        let excused_bytes = if grown_bytes > limits.memory_bytes {
            buffer_bytes
        } else {
            0
        };
        let charged_bytes = grown_bytes.saturating_sub(excused_bytes);
        let is_too_large = charged_bytes > limits.memory_bytes && !runtime.limits_own_memory;
        if !is_too_large {
            for reply in replies.iter_mut().flatten() {
                reply.memory_bytes.get_or_insert(charged_bytes);
            }
        } else if let Some(Ok(last @ Reply { answers: Ok(_), .. })) = replies.last_mut() {
            last.answers = Err(limits.out_of_memory());
            last.memory_bytes = Some(charged_bytes);
        }
        if grown_bytes > 1 << 20 {
            os::reset_peak_resident(process);
        }
    }

    fn post_mortem(&self, process: &mut Process, interruption: Interruption) -> Result<Reply> {
        let (time, status) = (self.watchdog.time_so_far(), process.kill());
        // None of the solution has run yet, but a native one may be too large to load.
        let has_crashed = status.is_some_and(|status| status.signal().is_some())
            && !self.program.runtime.is_interpreter;
        let mut reply = Reply {
            printed: process.take_printed(),
            ..Reply::new(Ok(Vec::new()))
        };
        let blamed = match interruption {
            Interruption::Ended if self.watchdog.phase() == Phase::Starting && !has_crashed => {
                Err(io::Error::other("it did not start"))
            }
            Interruption::Ended => crash::blame_ending(&self.program, process, &mut reply, status),
            Interruption::Broken(cause) => Err(cause),
            Interruption::Stopped(fault) => {
                reply.time = (fault.verdict == Verdict::TimeLimit).then_some(time);
                reply.answers = Err(fault);
                Ok(())
            }
        };
        blamed.map_err(|cause| crash::cannot_run(&self.program, &cause, &reply.printed.text()))?;
        Ok(reply)
    }
}

/// Whether a full disk could be behind a reply. Many programs do not notice a failed write, and answer anyway.
fn may_have_lacked_room(process: &Process, reply: &Result<Reply>) -> bool {
    let has_failed = reply.as_ref().is_ok_and(|reply| reply.answers.is_err());
    has_failed || !process.has_empty_folder()
}
