//! Runs a compiler or the like to its end.

use std::io::{self, Read};
use std::os::fd::AsFd;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::group::Group;
use super::os;

const MOST_OUTPUT_BYTES: usize = 1 << 20;

pub struct Finished {
    /// Nothing if it ran out of time.
    pub status: Option<ExitStatus>,
    /// The start of its stdout and stderr together.
    pub output: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }
}

pub fn run_tool(mut command: Command, patience: Duration) -> io::Result<Finished> {
    let (mut reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut group = Group::spawn(&mut command)?;
    drop(command);

    let deadline = Instant::now() + patience;
    let (mut output, mut chunk, mut is_open) = (Vec::new(), [0; 8192], true);
    let status = loop {
        let has_ended = group.has_ended();
        let pause = if has_ended { Duration::ZERO } else { Duration::from_millis(20) };
        if Instant::now() > deadline {
            break None;
        } else if is_open && os::wait_for([Some(os::Wait::Read(reader.as_fd()))], pause)?[0] {
            let length = reader.read(&mut chunk)?;
            is_open = length > 0;
            output.extend_from_slice(&chunk[..length.min(MOST_OUTPUT_BYTES - output.len())]);
        } else if has_ended {
            break group.kill();
        } else if !is_open {
            std::thread::sleep(Duration::from_micros(200));
        }
    };
    Ok(Finished { status, output: String::from_utf8_lossy(&output).into_owned() })
}
