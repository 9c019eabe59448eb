//! Starts a worker, the process that runs a solution, and talks to it through three pipes.
//!
//! | Pipe | Direction | Carries |
//! |---|---|---|
//! | Requests | To the worker | The arguments of calls |
//! | Replies | From the worker | Frames, which are the worker's messages, such as answers |
//! | Output | From the worker | What the solution prints |
//!
//! A solution is either a function, or a *whole program* that reads standard input and writes
//! standard output.
//!
//! All three pipes are non-blocking, and are served by one `poll` loop. Otherwise verdikt could
//! wait on one pipe while the worker waits on another. See [`protocol`](crate::worker::protocol)
//! for the format of the messages.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::path::Path;
use std::process::ExitStatus;
use std::thread;
use std::time::Duration;

use tempfile::TempDir;

use super::crash;
use super::output_splitter::OutputSplitter;
use super::watchdog::{CHECK_INTERVAL, Interruption, Watchdog};
use crate::model::{CapturedOutput, RunFailure, Trace, Verdict};
use crate::worker::os::{self, PollRequest, ResourceLimits};
use crate::worker::program::Program;
use crate::worker::protocol::frame::{self, Frame};
use crate::worker::protocol::trace::{self, CrashReport};
use crate::worker::protocol::{LENGTH_BYTES, MAX_ANSWER_BYTES};
use crate::worker::stdio::{NamedFiles, StdioFiles};
use crate::worker::supervisor::{SpawnRequest, SupervisedProcess};
use crate::worker::{environment, launcher, temp};

/// A call that prints more than this gets `OLE`.
const MAX_PRINTED_BYTES: u64 = 16 << 20;
pub const READ_BUFFER_BYTES: usize = 64 << 10;
/// For a request above this size, the pipes are enlarged to make the transfer cheaper.
const LARGE_REQUEST_BYTES: usize = 4 * READ_BUFFER_BYTES;
/// Once more than this many frames of one request have been awaited, verdikt sleeps for [`PAUSE`]
/// between reads. See [`WorkerProcess::let_frames_accumulate`].
const FRAMES_BEFORE_PAUSING: usize = 16;
const PAUSE: Duration = Duration::from_micros(100);
/// verdikt sleeps only if its last read brought fewer bytes than this.
const SMALL_READ_BYTES: usize = READ_BUFFER_BYTES / 4;

/// The ends of two pipes that an interactive program gets as its standard input and output.
pub struct StdioPipes {
    pub stdin: PipeReader,
    pub stdout: PipeWriter,
}

/// How each run of a whole program is started.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// The launcher starts a new process. A function's worker always has this value too.
    Fresh,
    /// The run takes place in a runtime that has already started. See [`warm`](super::warm).
    Warm,
}

/// A worker process. Dropping it kills the worker and removes its temporary folder.
pub struct WorkerProcess {
    // Fields are dropped in order. `child` must stay before `folder`, so that the folder is
    // removed only when nothing can write to it any more.
    child: SupervisedProcess,
    folder: TempDir,
    /// The files for the input and output of a whole program. This is `None` for a function, and
    /// for an interactive program, which uses pipes.
    pub stdio_files: Option<StdioFiles>,
    /// The file in which a crashing process writes the reason and its stack trace.
    trace_file: File,

    request_pipe: PipeWriter,
    request: Vec<u8>,
    /// How much of `request` has been written to the pipe.
    sent_bytes: usize,

    reply_pipe: PipeReader,
    received: Vec<u8>,
    /// How much of `received` has been returned as frames.
    parsed_bytes: usize,
    frames_since_request: usize,
    last_frame_bytes: u64,

    /// This becomes `None` once every writer has closed the pipe.
    output_pipe: Option<PipeReader>,
    output: OutputSplitter,
    read_buffer: Vec<u8>,
}

impl WorkerProcess {
    /// Starts a worker for `program`. A whole program reads and writes `pipes` if they are given,
    /// and files otherwise.
    pub fn spawn(program: &Program, start: Start, pipes: Option<StdioPipes>) -> io::Result<Self> {
        let (child_requests, request_pipe) = io::pipe()?;
        let (reply_pipe, child_replies) = io::pipe()?;
        let (output_pipe, child_output) = io::pipe()?;
        os::set_nonblocking(request_pipe.as_fd())?;
        os::set_nonblocking(reply_pipe.as_fd())?;
        os::set_nonblocking(output_pipe.as_fd())?;

        let folder = temp::create_folder()?;
        let mut stdio_files = None;
        if program.interface.is_whole_program() && pipes.is_none() {
            let named_files = NamedFiles::in_folder(folder.path(), &program.interface.delivery);
            stdio_files = Some(StdioFiles::new(named_files, program.limits.output_bytes)?);
        }

        // Standard output counts as printed text unless it carries the program's answer.
        let dev_null = File::open("/dev/null")?;
        let mut stdin = dev_null.as_fd();
        let mut stdout = child_output.as_fd();
        if let Some(files) = &stdio_files {
            stdin = files.stdin.as_fd();
            let answers_on_stdout = files.named_files.output.is_none();
            if answers_on_stdout {
                stdout = files.stdout.as_fd();
            }
        } else if let Some(pipes) = &pipes {
            stdin = pipes.stdin.as_fd();
            stdout = pipes.stdout.as_fd();
        }

        let trace_file = os::anonymous_file()?;
        // The protocol fixes this order: these become the worker's file descriptors 0 to 6. The
        // output pipe is both number 2 (stderr) and number 5, on which the worker marks the end of
        // each call's printed text.
        let descriptors = [
            stdin,
            stdout,
            child_output.as_fd(),
            child_requests.as_fd(),
            child_replies.as_fd(),
            child_output.as_fd(),
            trace_file.as_fd(),
        ];
        let request = spawn_request(program, start, folder.path())?;
        let child = SupervisedProcess::spawn(request, &descriptors)?;
        Ok(Self {
            child,
            folder,
            stdio_files,
            trace_file,
            request_pipe,
            request: Vec::new(),
            sent_bytes: 0,
            reply_pipe,
            received: Vec::new(),
            parsed_bytes: 0,
            frames_since_request: 0,
            last_frame_bytes: 0,
            output_pipe: Some(output_pipe),
            output: OutputSplitter::new(CapturedOutput::new(program.keeps_full_output)),
            read_buffer: vec![0; READ_BUFFER_BYTES],
        })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Kills the worker and its descendants. A worker that had already exited keeps its status.
    pub fn kill(&mut self) -> Option<ExitStatus> {
        self.child.kill()
    }

    pub fn last_frame_bytes(&self) -> u64 {
        self.last_frame_bytes
    }

    pub fn has_empty_folder(&self) -> bool {
        match self.folder.path().read_dir() {
            Ok(mut entries) => entries.next().is_none(),
            Err(_) => false,
        }
    }

    /// Fails if the disk that holds the worker's temporary folder is full.
    pub fn check_free_space(&self) -> io::Result<()> {
        temp::check_free_space(self.folder.path())
    }

    /// Starts to send a request. What does not fit in the pipe is sent while we wait for frames.
    pub fn send(&mut self, request: Vec<u8>) {
        if request.len() > LARGE_REQUEST_BYTES {
            os::enlarge_pipe(self.request_pipe.as_fd());
            os::enlarge_pipe(self.reply_pipe.as_fd());
        }
        self.request = request;
        self.sent_bytes = 0;
        self.frames_since_request = 0;
        self.write_request();
    }

    /// Waits for the worker's next frame. Meanwhile, `watchdog` checks the limits regularly.
    pub fn wait_for_frame(&mut self, watchdog: &mut Watchdog) -> Result<Frame, Interruption> {
        self.let_frames_accumulate();
        let mut has_ended = false;
        loop {
            if let Some(frame) = self.take_frame()? {
                return Ok(frame);
            }
            let timeout = if has_ended {
                Duration::ZERO
            } else {
                CHECK_INTERVAL
            };
            let ready = os::poll(self.poll_requests(), timeout)?;
            self.serve_pipes(ready)?;

            // The reply pipe may stay open after the worker has ended, because a child of the
            // solution can hold it. So we stop when an ended worker has nothing left to read.
            let [has_reply, _, _] = ready;
            if has_ended && !has_reply {
                return Err(Interruption::ProcessEnded);
            }
            // `is_check_due` must come first, because the watchdog has to see every wake-up.
            if watchdog.is_check_due() && !self.has_complete_frame() {
                has_ended = self.child.has_ended();
                if !has_ended {
                    watchdog.check(self.id())?;
                }
            }
        }
    }

    /// Sleeps briefly while a long batch of small answers is arriving.
    ///
    /// Waking verdikt for each answer costs the worker more than a quick call does. If verdikt
    /// sleeps, the answers collect in the pipe and are read together. The worker times each call
    /// itself, so the sleep does not change any measurement.
    fn let_frames_accumulate(&mut self) {
        self.frames_since_request += 1;
        let is_long_batch = self.frames_since_request > FRAMES_BEFORE_PAUSING;
        let has_parsed_everything = self.parsed_bytes == self.received.len();
        // A worker that sends a lot would fill the pipe, and would have to wait for us.
        let was_small_read = self.parsed_bytes < SMALL_READ_BYTES;
        if is_long_batch && has_parsed_everything && was_small_read {
            thread::sleep(PAUSE);
        }
    }

    /// Returns what to wait for on the reply pipe, the output pipe and the request pipe.
    pub fn poll_requests(&self) -> [PollRequest<'_>; 3] {
        let replies = PollRequest::Read(self.reply_pipe.as_fd());
        let output = match &self.output_pipe {
            Some(pipe) => PollRequest::Read(pipe.as_fd()),
            None => PollRequest::Skip,
        };
        let requests = if self.sent_bytes < self.request.len() {
            PollRequest::Write(self.request_pipe.as_fd())
        } else {
            PollRequest::Skip
        };
        [replies, output, requests]
    }

    /// Reads or writes each pipe that is ready. `ready` has the order of [`Self::poll_requests`].
    pub fn serve_pipes(&mut self, ready: [bool; 3]) -> Result<(), Interruption> {
        let [has_reply, has_output, can_send] = ready;
        if can_send {
            self.write_request();
        }
        if has_output {
            self.read_output();
        }
        if has_reply {
            self.read_replies()?;
        }
        Ok(())
    }

    /// Returns the next frame if it has arrived completely, without waiting. Fails if the worker
    /// has written too much, or has sent a malformed frame.
    pub fn take_frame(&mut self) -> Result<Option<Frame>, RunFailure> {
        if self.has_printed_too_much() {
            return Err(crash::printed_too_much(MAX_PRINTED_BYTES));
        }
        if let Some(stdio) = &self.stdio_files
            && stdio.is_output_too_large()
        {
            return Err(crash::output_too_large(stdio.max_output_bytes));
        }

        let unparsed = &self.received[self.parsed_bytes..];
        let Some(payload) = frame::first_payload(unparsed) else {
            // The frame is still incomplete, but may already be too large to wait for.
            if unparsed.len() > MAX_ANSWER_BYTES + READ_BUFFER_BYTES {
                return Ok(Some(Frame::TooLarge));
            }
            return Ok(None);
        };
        self.parsed_bytes += LENGTH_BYTES + payload.len();
        self.last_frame_bytes = payload.len() as u64;
        match Frame::parse(payload) {
            Some(frame) => Ok(Some(frame)),
            None => Err(crash::malformed_reply()),
        }
    }

    fn has_complete_frame(&self) -> bool {
        frame::first_payload(&self.received[self.parsed_bytes..]).is_some()
    }

    fn has_printed_too_much(&self) -> bool {
        self.output.oldest_call_bytes() > MAX_PRINTED_BYTES
    }

    /// Returns the text that was printed by the call that has just ended.
    ///
    /// This never has to wait, because a worker writes a call's text before the call's answer.
    pub fn take_printed(&mut self) -> CapturedOutput {
        while !self.output.has_finished_call() && !self.has_printed_too_much() {
            let length = self.read_output();
            if length == 0 {
                break;
            }
        }
        self.output.take_oldest_call()
    }

    /// Returns what the process wrote about its crash in the trace file. The report only adds
    /// detail, so a file that cannot be read counts as empty.
    pub fn crash_report(&self) -> CrashReport {
        CrashReport::read(&self.trace_file).unwrap_or_default()
    }

    /// Empties the crash report, so that a whole program's next run does not show the report of an
    /// earlier run.
    pub fn clear_crash_report(&self) -> io::Result<()> {
        self.trace_file.set_len(0)
    }

    /// Adds the stack trace to `failure`. For a whole program, also adds the output so far.
    pub fn add_failure_details(&self, failure: &mut RunFailure, program: &Program) {
        *failure.trace = Trace {
            hint: failure.trace.hint.take(),
            ..self.crash_report().trace
        };
        let Some(stdio) = &self.stdio_files else {
            return;
        };
        if failure.verdict == Verdict::RuntimeError
            && let Some(hint) = stdio.named_files.input_file_hint()
        {
            failure.trace.hint = Some(hint);
        }
        if let Ok(Ok(output)) = stdio.read_output() {
            *failure.output = CapturedOutput::new(program.keeps_full_output);
            failure.output.push(&output);
        }
    }

    /// Writes as much of the request as the pipe takes now.
    fn write_request(&mut self) {
        match self.request_pipe.write(&self.request[self.sent_bytes..]) {
            Ok(length) => self.sent_bytes += length,
            Err(error) if is_transient(&error) => {}
            // The worker has ended. We will notice that on the reply pipe.
            Err(_) => self.sent_bytes = self.request.len(),
        }
    }

    fn read_replies(&mut self) -> Result<(), Interruption> {
        self.received.drain(..self.parsed_bytes);
        self.parsed_bytes = 0;
        match self.reply_pipe.read(&mut self.read_buffer) {
            Ok(0) => return Err(Interruption::ProcessEnded),
            Ok(length) => self.received.extend_from_slice(&self.read_buffer[..length]),
            Err(error) if is_transient(&error) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    /// Reads from the output pipe once, and returns the number of bytes that were read.
    fn read_output(&mut self) -> usize {
        let Some(pipe) = &mut self.output_pipe else {
            return 0;
        };
        match pipe.read(&mut self.read_buffer) {
            Err(error) if is_transient(&error) => 0,
            Ok(0) | Err(_) => {
                self.output_pipe = None;
                0
            }
            Ok(length) => {
                self.output.push(&self.read_buffer[..length]);
                length
            }
        }
    }
}

/// Describes how a supervisor must start the worker, with `folder` as its temporary folder.
fn spawn_request(program: &Program, start: Start, folder: &Path) -> io::Result<SpawnRequest> {
    let mut command_line = program.command_line(folder);
    let mut limits = ResourceLimits {
        stack_bytes: program.stack_bytes(),
        max_file_bytes: None,
    };
    if program.interface.is_whole_program() {
        command_line = match program.warm_command_line(folder) {
            Some(warm_command_line) if start == Start::Warm => warm_command_line,
            _ => launcher::command_line(&command_line)?,
        };
        // The program may write one byte too many, so that we can see that it exceeded the limit.
        limits.max_file_bytes = Some(program.limits.output_bytes + 1);
    }

    let mut command = environment::command(&command_line);
    program.add_variables(&mut command);
    command.env("TMPDIR", folder);
    command.env(trace::PATH_VARIABLE, trace::PATH);
    let mut writable_folders = vec![folder.to_owned()];
    if program.is_helper {
        // A checker or an interactor must be able to write to the files that it is called with.
        writable_folders.push(temp::exchange_root()?);
    } else {
        command.current_dir(folder);
    }

    let mut request = SpawnRequest::new(&command, limits);
    request.sandbox_policy = program.sandbox.policy(&writable_folders);
    Ok(request)
}

/// Returns whether a failed read or write on a non-blocking pipe should be tried again later.
pub fn is_transient(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted
    )
}
