//! The worker for whole programs: this executable again, running one process for each call.
//!
//! A child's peak memory starts from its parent's size. The harness may be large; this stays
//! small, because it streams what it is sent and never holds it.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::os::fd::AsFd;
use std::process::{self, Command};
use std::time::Instant;

use super::protocol::{Batch, MARKER, MARKER_FD, REPLY_FD, REQUEST_FD, kind, put_head, tag};
use super::{Program, os};

pub const MOST_OUTPUT_BYTES: usize = 64 << 20;
const FLAG: &str = "--verdikt-internal-launcher";

pub(super) fn command(program: &Program) -> io::Result<Command> {
    let mut command = Command::new(os::own_executable()?);
    command.arg(FLAG).args(&program.command);
    Ok(command)
}

/// Every entry point calls this first. It does not return if this process is a launcher.
pub fn take_over_if_asked() {
    let mut arguments = env::args_os().skip(1);
    if arguments.next().is_some_and(|first| first == FLAG) {
        let served = Launcher::new(arguments.collect()).and_then(Launcher::serve);
        process::exit(served.is_err().into());
    }
}

struct Launcher {
    command: Vec<OsString>,
    requests: BufReader<File>,
    replies: File,
    markers: File,
}

impl Launcher {
    fn new(command: Vec<OsString>) -> io::Result<Self> {
        let [requests, replies, markers] =
            [REQUEST_FD, REPLY_FD, MARKER_FD].map(|fd| os::inherit(fd).map(File::from));
        Ok(Self { command, requests: BufReader::new(requests?), replies: replies?, markers: markers? })
    }

    fn serve(mut self) -> io::Result<()> {
        self.send(kind::READY, &[], 0)?;
        let mut header = [0; Batch::HEADER_BYTES];
        while self.requests.read_exact(&mut header).is_ok() {
            if let Err(error) = self.run(header[Batch::HEADER_BYTES - 1] != 0) {
                return self.send(kind::RAISED, error.to_string().as_bytes(), 0);
            }
        }
        Ok(())
    }

    fn run(&mut self, awaits_start: bool) -> io::Result<()> {
        let mut command = Command::new(self.command.first().ok_or(io::ErrorKind::InvalidInput)?);
        command.args(&self.command[1..]);
        // Files, not pipes: a program may leave its input unread, and never waits for us.
        let (mut input, mut output) = (os::scratch_file()?, os::scratch_file()?);
        let parts = self.read_length()?;
        self.copy_text(&mut input)?;
        input.rewind()?;
        for _ in 1..parts {
            let mut argument = Vec::new();
            self.copy_text(&mut argument)?;
            command.arg(&*String::from_utf8_lossy(&argument));
        }
        command.stdin(input).stdout(output.try_clone()?);
        os::limit_file_size(&mut command, MOST_OUTPUT_BYTES as u64 + 1);
        let start_signal = awaits_start.then(io::pipe).transpose()?;
        if let Some((_, writer)) = &start_signal {
            os::pass_descriptors(&mut command, [writer.as_fd()]);
        }

        let mut start = Instant::now();
        let child = command.spawn()?.id();
        if let Some((mut reader, writer)) = start_signal {
            drop(writer);
            // A program that dies while starting closes the pipe, and its status tells the rest.
            let _ = reader.read(&mut [0]);
            start = Instant::now();
            self.send(kind::CALLING, &[], 0)?;
        }
        let (status, memory_bytes) = os::reap(child)?;
        let mut body =
            [(start.elapsed().as_nanos() as u64).to_le_bytes(), memory_bytes.to_le_bytes()].concat();
        os::kill_orphans();

        self.markers.write_all(MARKER)?;
        let length = output.metadata()?.len() as usize;
        if length > MOST_OUTPUT_BYTES {
            return self.send(kind::TOO_LARGE, &[], 0);
        }
        if status != 0 {
            body.extend(status.to_le_bytes());
            return self.send(kind::EXITED, &body, 0);
        }
        put_head(&mut body, tag::TEXT, length);
        output.rewind()?;
        self.send(kind::ANSWER, &body, length)?;
        io::copy(&mut output.take(length as u64), &mut self.replies).map(drop)
    }

    fn read_length(&mut self) -> io::Result<u64> {
        let mut head = [0; 5];
        self.requests.read_exact(&mut head)?;
        let [_tag, length @ ..] = head;
        Ok(u32::from_le_bytes(length).into())
    }

    fn copy_text(&mut self, to: &mut impl Write) -> io::Result<()> {
        let length = self.read_length()?;
        io::copy(&mut self.requests.by_ref().take(length), to).map(drop)
    }

    /// Starts a frame that `more_bytes` will complete.
    fn send(&mut self, kind: u8, body: &[u8], more_bytes: usize) -> io::Result<()> {
        let length = (1 + body.len() + more_bytes) as u32;
        self.replies.write_all(&[&length.to_le_bytes()[..], &[kind], body].concat())
    }
}
