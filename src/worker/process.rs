//! One worker process and its three pipes.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::process::ExitStatus;
use std::thread;
use std::time::Duration;

use rustix::event::PollFlags;
use tempfile::TempDir;

use super::os::ResourceLimits;
use super::prints::Prints;
use super::protocol::{Frame, MAX_ANSWER_BYTES};
use super::streams::{NamedFiles, Streams};
use super::supervisor::{Job, Supervised};
use super::trace::{self, LastWords};
use super::watchdog::{Interruption, LOOK_EVERY, Watchdog};
use super::{Program, crash, environment, launcher, os, scratch};
use crate::model::{Fault, Printed, Trace, Verdict};

const MAX_PRINTED_BYTES: usize = 16 << 20;
pub const READ_BYTES: usize = 64 << 10;
/// Waking us for each answer costs a worker more than a quick call does. So after a run of frames, we let
/// some gather in the pipe. The worker keeps each call's time, so none is the longer for it.
const FRAMES_IN_A_RUN: usize = 16;
const GATHERING: Duration = Duration::from_micros(100);

pub struct Process {
    worker: Supervised,
    /// It comes after the worker, so that it is removed once nothing can write to it.
    folder: TempDir,
    /// A whole program's.
    pub streams: Option<Streams>,
    trace: File,
    requests: PipeWriter,
    unsent: io::Cursor<Vec<u8>>,
    replies: PipeReader,
    received: Vec<u8>,
    parsed: usize,
    /// Since the last request.
    frames: usize,
    pub last_frame_bytes: u64,
    /// Nothing once every writer has closed it.
    output: Option<PipeReader>,
    prints: Prints,
    chunk: Vec<u8>,
}

impl Process {
    /// A whole program's standard input and output are `pipes`, or else files.
    pub fn spawn(program: &Program, pipes: Option<(PipeReader, PipeWriter)>) -> io::Result<Self> {
        let (their_requests, requests) = io::pipe()?;
        let (replies, their_replies) = io::pipe()?;
        let (output, their_output) = io::pipe()?;
        for pipe in [requests.as_fd(), replies.as_fd(), output.as_fd()] {
            rustix::io::ioctl_fionbio(pipe, true)?;
        }
        let folder = scratch::folder()?;
        let is_stream = program.interface.is_stream();
        let mut streams = None;
        if is_stream && pipes.is_none() {
            let named = NamedFiles::in_folder(folder.path(), &program.interface.delivery);
            streams = Some(Streams::new(named, program.limits.output_bytes)?);
        }
        let nothing = File::open("/dev/null")?;
        let (stdin, stdout) = match (&streams, &pipes) {
            (Some(streams), _) if streams.named.output.is_some() => {
                (streams.stdin.as_fd(), their_output.as_fd())
            }
            (Some(streams), _) => (streams.stdin.as_fd(), streams.stdout.as_fd()),
            (None, Some((stdin, stdout))) => (stdin.as_fd(), stdout.as_fd()),
            (None, None) => (nothing.as_fd(), their_output.as_fd()),
        };
        let trace = os::scratch_file()?;
        let [stderr, markers] = [their_output.as_fd(); 2];
        let files = [
            stdin,
            stdout,
            stderr,
            their_requests.as_fd(),
            their_replies.as_fd(),
            markers,
            trace.as_fd(),
        ];
        Ok(Self {
            worker: Supervised::spawn(job_of(program, folder.path())?, &files)?,
            folder,
            streams,
            trace,
            requests,
            unsent: io::Cursor::default(),
            replies,
            received: Vec::new(),
            parsed: 0,
            frames: 0,
            last_frame_bytes: 0,
            output: Some(output),
            prints: Prints::new(program.is_transcribed),
            chunk: vec![0; READ_BYTES],
        })
    }

    pub fn id(&self) -> u32 {
        self.worker.id()
    }

    pub fn has_empty_folder(&self) -> bool {
        self.folder
            .path()
            .read_dir()
            .is_ok_and(|mut files| files.next().is_none())
    }

    /// Fails if there is no room for the files that the program may have tried to write.
    pub fn check_for_room(&self) -> io::Result<()> {
        scratch::check_for_room(self.folder.path())
    }

    /// Queues a request. What the pipe does not take now goes out while we wait for frames.
    pub fn send(&mut self, request: Vec<u8>) {
        if request.len() > 4 * READ_BYTES {
            os::widen_pipe(self.requests.as_fd());
            os::widen_pipe(self.replies.as_fd());
        }
        (self.unsent, self.frames) = (io::Cursor::new(request), 0);
        self.write_some();
    }

    /// What to wait for: a reply, a print, and room for the request.
    pub fn pipes(&self) -> [Option<(BorrowedFd<'_>, PollFlags)>; 3] {
        let is_sending = self.unsent.position() < self.unsent.get_ref().len() as u64;
        [
            Some((self.replies.as_fd(), PollFlags::IN)),
            self.output
                .as_ref()
                .map(|output| (output.as_fd(), PollFlags::IN)),
            is_sending.then(|| (self.requests.as_fd(), PollFlags::OUT)),
        ]
    }

    /// Serves those of its pipes that are ready.
    pub fn attend(
        &mut self,
        [has_reply, has_output, has_room]: [bool; 3],
    ) -> Result<(), Interruption> {
        if has_room {
            self.write_some();
        }
        if has_output {
            self.read_output();
        }
        if has_reply && !self.read_replies()? {
            Err(Interruption::Ended)
        } else {
            Ok(())
        }
    }

    /// One that has arrived, unless the worker has written too much.
    pub fn frame(&mut self) -> Result<Option<Frame>, Fault> {
        if self.prints.oldest_bytes() > MAX_PRINTED_BYTES as u64 {
            return Err(crash::too_much("it printed more than", MAX_PRINTED_BYTES));
        }
        if let Some(streams) = &self.streams
            && streams.is_overfull()
        {
            return Err(crash::too_much_output(streams.max_output_bytes));
        }
        self.buffered_frame()
    }

    pub fn next_frame(&mut self, watchdog: &mut Watchdog) -> Result<Frame, Interruption> {
        self.let_frames_gather();
        let mut has_ended = false;
        loop {
            if let Some(frame) = self.frame()? {
                return Ok(frame);
            }
            let patience = if has_ended {
                Duration::ZERO
            } else {
                LOOK_EVERY
            };
            let ready @ [has_reply, ..] = os::wait_for(self.pipes(), patience)?;
            self.attend(ready)?;
            // A child of the solution can hold the pipe open after the worker has gone.
            if has_ended && !has_reply {
                return Err(Interruption::Ended);
            }
            if watchdog.is_due() && self.buffered_length().is_none() {
                has_ended = self.worker.has_ended();
                if !has_ended {
                    watchdog.look(self.id())?;
                }
            }
        }
    }

    /// What the call that has just answered printed. Its marker was written before its answer.
    pub fn take_printed(&mut self) -> Printed {
        let is_incomplete = |prints: &Prints| {
            !prints.has_finished_call() && prints.oldest_bytes() <= MAX_PRINTED_BYTES as u64
        };
        while is_incomplete(&self.prints) && self.read_output() {}
        self.prints.take_oldest()
    }

    pub fn kill(&mut self) -> Option<ExitStatus> {
        self.worker.kill()
    }

    /// They only explain a fault, so none are as good as unreadable ones.
    pub fn last_words(&self) -> LastWords {
        LastWords::read(&self.trace).unwrap_or_default()
    }

    /// A launcher's next program must not be taken to have said what the last one did.
    pub fn forget_last_words(&self) -> io::Result<()> {
        self.trace.set_len(0)
    }

    /// Adds to a fault where it happened, and what a whole program had written of its answer.
    pub fn add_evidence(&self, fault: &mut Fault, is_whole: bool) {
        *fault.trace = Trace {
            hint: fault.trace.hint.take(),
            ..self.last_words().trace
        };
        let Some(streams) = &self.streams else { return };
        if fault.verdict == Verdict::RuntimeError {
            fault.trace.hint = streams.named.hint().or(fault.trace.hint.take());
        }
        if let Ok(Ok(output)) = streams.output() {
            *fault.output = Printed::new(is_whole);
            fault.output.push(&output);
        }
    }

    fn let_frames_gather(&mut self) {
        self.frames += 1;
        // A worker that sends much would fill the pipe, and wait for us.
        let is_trickle = self.parsed == self.received.len() && self.parsed < READ_BYTES / 4;
        if self.frames > FRAMES_IN_A_RUN && is_trickle {
            thread::sleep(GATHERING);
        }
    }

    /// The length of the next frame's body, if all of it is here.
    fn buffered_length(&self) -> Option<usize> {
        let (length, body) = self.received[self.parsed..].split_first_chunk()?;
        Some(u32::from_le_bytes(*length) as usize).filter(|&length| length <= body.len())
    }

    fn buffered_frame(&mut self) -> Result<Option<Frame>, Fault> {
        let Some(length) = self.buffered_length() else {
            let is_too_large = self.received.len() - self.parsed > MAX_ANSWER_BYTES + READ_BYTES;
            return Ok(is_too_large.then_some(Frame::TooLarge));
        };
        let frame = Frame::parse(&self.received[self.parsed + 4..][..length]);
        (self.parsed, self.last_frame_bytes) = (self.parsed + 4 + length, length as u64);
        frame.map(Some).ok_or_else(crash::garbled)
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
        match self
            .output
            .as_mut()
            .map(|output| output.read(&mut self.chunk))
        {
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

/// How to start the program's worker, with `folder` as its temporary folder.
fn job_of(program: &Program, folder: &Path) -> io::Result<Job> {
    let mut words = program.words(folder);
    let mut limits = ResourceLimits {
        stack_bytes: program.stack_bytes(),
        max_file_bytes: None,
    };
    if program.interface.is_stream() {
        words = launcher::command_line(&words)?;
        // One byte more than the limit shows that the program has passed it.
        limits.max_file_bytes = Some(program.limits.output_bytes + 1);
    }
    let mut command = environment::command(&words);
    program.add_variables(&mut command);
    command
        .env("TMPDIR", folder)
        .env(trace::VARIABLE.0, trace::VARIABLE.1);
    let mut own_folders = vec![folder.to_owned()];
    if program.is_helper {
        own_folders.push(scratch::exchange_root()?);
    } else {
        command.current_dir(folder);
    }
    let mut job = Job::new(&command, limits);
    job.policy = program.sandbox.policy(&own_folders);
    Ok(job)
}

pub fn is_passing(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted
    )
}
