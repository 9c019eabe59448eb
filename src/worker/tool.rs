//! Runs a compiler or the like to its end.

use std::io::{self, Read};
use std::os::fd::AsFd;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::event::PollFlags;

use super::group::Group;
use super::os;

const MAX_OUTPUT_BYTES: usize = 1 << 20;
const LOOK_EVERY: Duration = Duration::from_millis(20);
pub const ONE_FILE: Caps = Caps {
    time: Duration::from_secs(300),
    resident_bytes: 2 << 30,
};
/// cargo compiles on every core, and a judge's whole list of crates takes it minutes.
pub const MANY_CRATES: Caps = Caps {
    time: Duration::from_secs(3600),
    resident_bytes: 32 << 30,
};

pub struct Caps {
    /// It is counted in looks, so that a pause uses none of it.
    time: Duration,
    resident_bytes: u64,
}

pub struct Finished {
    /// Or the limit that it was stopped at.
    pub status: Result<ExitStatus, String>,
    /// The start of its stdout and stderr together.
    pub output: String,
}

pub fn run(mut command: Command, caps: Caps) -> io::Result<Finished> {
    let (mut reader, writer) = io::pipe()?;
    command
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer);
    let mut group = Group::spawn(&mut command)?;
    drop(command);

    let (mut output, mut chunk, mut is_open) = (Vec::new(), [0; 8192], true);
    let (mut looks, mut last_look) = (0_u32, Instant::now());
    let status = loop {
        let has_ended = group.has_ended();
        let patience = if has_ended {
            Duration::ZERO
        } else {
            LOOK_EVERY
        };
        if is_open && os::wait_for([Some((reader.as_fd(), PollFlags::IN))], patience)?[0] {
            let length = reader.read(&mut chunk)?;
            is_open = length > 0;
            output.extend_from_slice(&chunk[..length.min(MAX_OUTPUT_BYTES - output.len())]);
        } else if has_ended {
            break Ok(group.kill().ok_or_else(io::Error::last_os_error)?);
        } else if !is_open {
            std::thread::sleep(Duration::from_micros(200));
        }
        if last_look.elapsed() >= LOOK_EVERY {
            (looks, last_look) = (looks + 1, Instant::now());
            if looks * LOOK_EVERY > caps.time {
                break Err(format!("after {} s", caps.time.as_secs()));
            } else if os::usage(group.id()).resident_bytes > caps.resident_bytes {
                break Err(format!("at {} GB of memory", caps.resident_bytes >> 30));
            }
        }
    };
    Ok(Finished {
        status,
        output: String::from_utf8_lossy(&output).into_owned(),
    })
}
