//! One worker process and its three pipes.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::group::Group;
use super::os::{self, Wait};
use super::prints::Prints;
use super::protocol::{Frame, MOST_ANSWER_BYTES};
use super::watchdog::Watchdog;
use super::{Kind, Program, launcher};
use crate::model::{Fault, Printed, Verdict};

const MOST_PRINTED_BYTES: u64 = 16 << 20;
const LOOK_EVERY: Duration = Duration::from_millis(10);
const READ_BYTES: usize = 64 << 10;

pub struct Process {
    group: Group,
    requests: PipeWriter,
    unsent: io::Cursor<Vec<u8>>,
    replies: PipeReader,
    received: Vec<u8>,
    parsed: usize,
    /// Nothing once every writer has closed it.
    output: Option<PipeReader>,
    prints: Prints,
    chunk: Vec<u8>,
}

/// Why no frame came.
pub enum Silence {
    Ended,
    Stopped(Fault),
    Broken(io::Error),
}

impl From<io::Error> for Silence {
    fn from(error: io::Error) -> Self {
        Self::Broken(error)
    }
}

impl Process {
    pub fn spawn(program: &Program) -> io::Result<Self> {
        let (their_requests, requests) = io::pipe()?;
        let (replies, their_replies) = io::pipe()?;
        let (output, their_output) = io::pipe()?;
        for pipe in [requests.as_fd(), replies.as_fd(), output.as_fd()] {
            os::set_nonblocking(pipe)?;
        }
        let mut command = match program.kind {
            Kind::Whole => launcher::command(program)?,
            Kind::Driver => {
                let mut command = Command::new(&program.command[0]);
                command.args(&program.command[1..]);
                command
            }
        };
        command.stdin(Stdio::null()).stdout(their_output.try_clone()?).stderr(their_output.try_clone()?);
        os::pass_descriptors(
            &mut command,
            [their_requests.as_fd(), their_replies.as_fd(), their_output.as_fd()],
        );
        let stack_bytes = super::stack_bytes(program.limits);
        if !os::prepare_worker(&mut command, stack_bytes) {
            command.env("VERDIKT_SMALL_MAIN_STACK", "1");
        }
        command.env("VERDIKT_STACK_BYTES", stack_bytes.to_string());
        command.env("VERDIKT_MEMORY_BYTES", program.limits.memory_bytes.to_string());
        // Printing a backtrace can outlast a time limit.
        command.env("RUST_BACKTRACE", "0");
        Ok(Self {
            group: Group::spawn(&mut command)?,
            requests,
            unsent: io::Cursor::default(),
            replies,
            received: Vec::new(),
            parsed: 0,
            output: Some(output),
            prints: Prints::default(),
            chunk: vec![0; READ_BYTES],
        })
    }

    pub fn id(&self) -> u32 {
        self.group.id()
    }

    /// Queues a request. What the pipe does not take now goes out while we wait for frames.
    pub fn send(&mut self, request: Vec<u8>) {
        if request.len() > 4 * READ_BYTES {
            os::widen_pipe(self.requests.as_fd());
            os::widen_pipe(self.replies.as_fd());
        }
        self.unsent = io::Cursor::new(request);
        self.write_some();
    }

    pub fn next_frame(&mut self, watchdog: &mut Watchdog) -> Result<Frame, Silence> {
        let mut last_look = Instant::now();
        let mut has_ended = false;
        loop {
            if self.prints.oldest_bytes() > MOST_PRINTED_BYTES {
                let reason = format!("it printed more than {} MB", MOST_PRINTED_BYTES >> 20);
                return Err(Silence::Stopped(Fault::new(Verdict::OutputLimit, reason)));
            }
            if let Some(frame) = self.buffered_frame().map_err(Silence::Stopped)? {
                return Ok(frame);
            }
            let is_sending = self.unsent.position() < self.unsent.get_ref().len() as u64;
            let waits = [
                Some(Wait::Read(self.replies.as_fd())),
                self.output.as_ref().map(|output| Wait::Read(output.as_fd())),
                is_sending.then(|| Wait::Write(self.requests.as_fd())),
            ];
            let [has_reply, has_output, has_room] =
                os::wait_for(waits, if has_ended { Duration::ZERO } else { LOOK_EVERY })?;
            if has_room {
                self.write_some();
            }
            if has_output {
                self.read_output();
            }
            // A child of the solution can hold the pipe open after the worker has gone.
            if (has_reply && !self.read_replies()?) || (has_ended && !has_reply) {
                return Err(Silence::Ended);
            }
            if last_look.elapsed() >= LOOK_EVERY && self.buffered_length().is_none() {
                has_ended = self.group.has_ended();
                if !has_ended {
                    watchdog.check(os::usage(self.id()), watchdog.elapsed()).map_err(Silence::Stopped)?;
                }
                last_look = Instant::now();
            }
        }
    }

    /// What the call that has just answered printed. Its marker was written before its answer.
    pub fn take_printed(&mut self) -> Printed {
        while !self.prints.has_finished_call()
            && self.prints.oldest_bytes() <= MOST_PRINTED_BYTES
            && self.read_output()
        {}
        self.prints.take_oldest()
    }

    pub fn stop(mut self) -> (Option<ExitStatus>, Printed) {
        (self.group.kill(), self.take_printed())
    }

    /// The length of the next frame's body, if all of it is here.
    fn buffered_length(&self) -> Option<usize> {
        let (length, body) = self.received[self.parsed..].split_first_chunk()?;
        Some(u32::from_le_bytes(*length) as usize).filter(|&length| length <= body.len())
    }

    fn buffered_frame(&mut self) -> Result<Option<Frame>, Fault> {
        let Some(length) = self.buffered_length() else {
            let is_too_large = self.received.len() - self.parsed > MOST_ANSWER_BYTES + READ_BYTES;
            return Ok(is_too_large.then_some(Frame::TooLarge));
        };
        let frame = Frame::parse(&self.received[self.parsed + 4..][..length]);
        self.parsed += 4 + length;
        frame.map(Some).ok_or_else(garbled)
    }

    fn write_some(&mut self) {
        let sent = self.unsent.position();
        match self.requests.write(&self.unsent.get_ref()[sent as usize..]) {
            Ok(length) => self.unsent.set_position(sent + length as u64),
            Err(error) if is_passing(&error) => {}
            // The worker has gone, which the reply pipe will tell.
            Err(_) => self.unsent = io::Cursor::default(),
        }
    }

    /// Whether the pipe is still open.
    fn read_replies(&mut self) -> io::Result<bool> {
        self.received.drain(..std::mem::take(&mut self.parsed));
        match self.replies.read(&mut self.chunk) {
            Ok(length) => {
                self.received.extend_from_slice(&self.chunk[..length]);
                Ok(length > 0)
            }
            Err(error) if is_passing(&error) => Ok(true),
            Err(error) => Err(error),
        }
    }

    /// Whether there was anything to read.
    fn read_output(&mut self) -> bool {
        match self.output.as_mut().map(|output| output.read(&mut self.chunk)) {
            Some(Ok(length @ 1..)) => {
                self.prints.push(&self.chunk[..length]);
                return true;
            }
            Some(Err(error)) if is_passing(&error) => {}
            _ => self.output = None,
        }
        false
    }
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted)
}

pub fn garbled() -> Fault {
    Fault::new(
        Verdict::RuntimeError,
        "its answer could not be read: it nests too deep, or the solution wrote to file descriptor 4",
    )
}
