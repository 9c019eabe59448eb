//! The launcher: a small process that runs a whole program once for each request from verdikt.
//!
//! A whole program is a solution that reads standard input and writes standard output. It cannot
//! speak the [protocol](super::protocol) itself, so the launcher does that for it. The launcher is
//! verdikt's own executable, started with [`FLAG`].
//!
//! verdikt does not start the program directly, because the kernel's count of a child's peak memory
//! starts at the size of its parent, and verdikt may be large. The launcher stays small: it never
//! reads the program's input or output, and only lets the program inherit those descriptors.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::process::Command;
use std::time::{Duration, Instant};

use super::os;
use super::protocol::frame::{self, ProgramExit};
use super::protocol::request::LaunchRequest;
use super::protocol::{MARKER, MARKER_FD, REPLY_FD, REQUEST_FD, notice};

pub const FLAG: &str = "--verdikt-internal-launcher";

/// Returns the command line of a launcher for the program with this command line.
pub fn command_line(program: &[OsString]) -> io::Result<Vec<OsString>> {
    let mut command_line = vec![os::own_executable()?.into(), FLAG.into()];
    command_line.extend_from_slice(program);
    Ok(command_line)
}

/// Acts as the launcher until verdikt closes the request pipe. `program` is the command line of
/// the program to run.
pub fn serve(program: &[OsString]) -> io::Result<()> {
    let mut requests = File::from(os::take_inherited(REQUEST_FD)?);
    let mut replies = File::from(os::take_inherited(REPLY_FD)?);
    let mut markers = File::from(os::take_inherited(MARKER_FD)?);
    let (executable, fixed_arguments) = program.split_first().ok_or(io::ErrorKind::InvalidInput)?;

    replies.write_all(&frame::encode_ready())?;
    while let Some(request) = LaunchRequest::read(&mut requests) {
        let mut command = Command::new(executable);
        command.args(fixed_arguments);
        for argument in &request.arguments {
            command.arg(argument.as_str());
        }
        let last_frame = match run_once(command, &request, &mut replies) {
            Ok(exit) => frame::encode_exited(&exit),
            Err(error) => frame::encode_raised(&error.to_string()),
        };
        // The marker is a fixed string of bytes that ends the text which this run printed. The
        // frame is the message with the result. The marker must come first, because verdikt
        // collects the text as soon as it has the frame.
        markers.write_all(MARKER)?;
        replies.write_all(&last_frame)?;
    }
    Ok(())
}

/// Runs the program to its end, and measures it.
fn run_once(
    mut command: Command,
    request: &LaunchRequest,
    replies: &mut File,
) -> io::Result<ProgramExit> {
    // On this pipe, the program's runtime can send *notices*: single bytes that report an event,
    // such as `M` for "out of memory".
    let (mut notices, child_notices) = io::pipe()?;
    // The program gets the write end as its file descriptor 3.
    os::pass_descriptors(&mut command, &[child_notices.as_fd()]);
    let mut start = Instant::now();
    let child_id = command.spawn()?.id();
    // Our copy of the write end would keep the read below from seeing that the child has ended.
    drop(child_notices);

    // An interpreter sends one notice when it has started, and its start-up does not count as the
    // program's time. The *calling* message tells verdikt that the clock runs from here.
    let mut startup_cpu_time = Duration::ZERO;
    if request.announce_start {
        if notices.read_exact(&mut [0]).is_err() {
            return Err(io::Error::other("the interpreter did not start"));
        }
        start = Instant::now();
        startup_cpu_time = os::own_cpu_time(child_id).unwrap_or_default();
        replies.write_all(&frame::encode_calling())?;
    }

    let child = os::reap(child_id)?;
    let wall_time = start.elapsed();
    os::kill_orphans();

    let mut notice = [notice::NONE];
    if !child.status.success() {
        // Most programs send no notice, so the read must not block, and may fail.
        os::set_nonblocking(notices.as_fd())?;
        let _ = notices.read(&mut notice);
    }
    Ok(ProgramExit {
        wall_time,
        cpu_time: child.cpu_time.saturating_sub(startup_cpu_time),
        memory_bytes: Some(child.peak_resident_bytes),
        status: child.status,
        notice: notice[0],
    })
}
