//! The worker for whole programs: this executable again, running one process for each call.
//!
//! A child's peak memory starts from its parent's size. The harness may be large; this stays small, because
//! the program's input and output are files that it only hands on.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::process::Command;
use std::time::{Duration, Instant};

use super::os;
use super::protocol::{self, MARKER, MARKER_FD, REPLY_FD, REQUEST_FD, kind, notice};

pub(super) const FLAG: &str = "--verdikt-internal-launcher";

pub(super) fn command_line(program: &[OsString]) -> io::Result<Vec<OsString>> {
    Ok([&[os::own_executable()?.into(), FLAG.into()], program].concat())
}

/// Answers the harness's requests until there are no more.
pub(super) fn serve(program: &[OsString]) -> io::Result<()> {
    let [requests, replies, markers] =
        [REQUEST_FD, REPLY_FD, MARKER_FD].map(|fd| os::inherit(fd).map(File::from));
    let (mut requests, mut replies, mut markers) = (requests?, replies?, markers?);
    let (executable, own_arguments) = program.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    replies.write_all(&protocol::frame(kind::READY, &[]))?;
    while let Some((arguments, awaits_start)) = protocol::read_texts(&mut requests) {
        let mut command = Command::new(executable);
        command
            .args(own_arguments)
            .args(arguments.iter().map(|argument| argument.as_str()));
        let frame = match run(command, awaits_start.then_some(&mut replies)) {
            Ok(body) => protocol::frame(kind::EXITED, &body),
            Err(error) => protocol::frame(kind::RAISED, error.to_string().as_bytes()),
        };
        markers.write_all(MARKER)?;
        replies.write_all(&frame)?;
    }
    Ok(())
}

/// Returns the body of its last frame. An interpreter's start is announced on `replies`.
fn run(mut command: Command, replies: Option<&mut File>) -> io::Result<Vec<u8>> {
    let (mut notices, their_notices) = io::pipe()?;
    os::pass_descriptors(&mut command, &[their_notices.as_fd()]);
    let (mut start, mut starting_up) = (Instant::now(), Duration::ZERO);
    let child = command.spawn()?.id();
    drop(their_notices);
    if let Some(replies) = replies {
        notices
            .read_exact(&mut [0])
            .map_err(|_| io::Error::other("it did not start"))?;
        (start, starting_up) = (Instant::now(), os::own_cpu_time(child).unwrap_or_default());
        replies.write_all(&protocol::frame(kind::CALLING, &[]))?;
    }
    let (status, memory_bytes, on_cpu) = os::reap(child)?;
    let nanoseconds = start.elapsed().as_nanos() as u64;
    os::kill_orphans();
    let mut notice = [notice::NONE];
    if status != 0 {
        rustix::io::ioctl_fionbio(&notices, true)?;
        // Most programs have nothing to say.
        let _ = notices.read(&mut notice);
    }
    let counts = [
        nanoseconds,
        memory_bytes,
        on_cpu.saturating_sub(starting_up).as_nanos() as u64,
    ];
    Ok([
        counts.map(u64::to_le_bytes).as_flattened(),
        &status.to_le_bytes(),
        &notice,
    ]
    .concat())
}
