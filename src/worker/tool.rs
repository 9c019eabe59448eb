//! Runs a build tool, such as a compiler, with limits on its time and memory.
//!
//! The tool gets its own process group, so that it can be killed together with its children. If
//! verdikt ends while the tool is running, the [cleanup shell](super::cleanup) kills the group.

use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use super::cleanup;
use super::os::{self, PollRequest};

const MAX_OUTPUT_BYTES: usize = 1 << 20;
const READ_BUFFER_BYTES: usize = 8 << 10;
/// How often a tool's time and memory are checked.
const CHECK_INTERVAL: Duration = Duration::from_millis(20);
/// How often to ask whether a tool has exited, once the tool has closed its output.
const EXIT_POLL_INTERVAL: Duration = Duration::from_micros(200);

/// The time and the memory at which a tool is stopped.
pub struct ToolLimits {
    time: Duration,
    resident_bytes: u64,
}

/// The limits for a tool that works on one solution.
pub const COMPILER_LIMITS: ToolLimits = ToolLimits {
    time: Duration::from_secs(300),
    resident_bytes: 2 << 30,
};

/// The limits for cargo. They are higher because cargo compiles on every core, and takes minutes
/// to build all the crates that an online judge offers.
pub const CARGO_LIMITS: ToolLimits = ToolLimits {
    time: Duration::from_secs(3600),
    resident_bytes: 32 << 30,
};

/// How a tool ended, and what it printed.
pub struct ToolOutput {
    /// The exit status. If the tool exceeded a limit, the error completes the sentence "the tool
    /// was stopped ...", as in `after 300 s`.
    pub status: Result<ExitStatus, String>,
    /// The first megabyte of the tool's stdout and stderr together.
    pub output: String,
}

/// Runs `command` until it exits or exceeds a limit.
pub fn run(mut command: Command, limits: ToolLimits) -> io::Result<ToolOutput> {
    let (mut reader, writer) = io::pipe()?;
    command
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer);
    let mut group = ProcessGroup::spawn(&mut command)?;
    // The command holds our copies of the pipe's write end, which would keep the pipe open.
    drop(command);

    let mut output = Vec::new();
    let mut buffer = [0; READ_BUFFER_BYTES];
    let mut is_pipe_open = true;
    // Each check adds a fixed interval to the time. A clock would also count the time for which
    // verdikt is paused, as by Ctrl-Z.
    let mut counted_time = Duration::ZERO;
    let mut last_check = Instant::now();
    let status = loop {
        // This comes before the read, so that the tool's last output is not lost.
        let has_ended = group.has_ended();
        let timeout = if has_ended {
            Duration::ZERO
        } else {
            CHECK_INTERVAL
        };
        let can_read = is_pipe_open && wait_until_readable(&reader, timeout)?;
        if can_read {
            let length = reader.read(&mut buffer)?;
            is_pipe_open = length > 0;
            let kept_length = length.min(MAX_OUTPUT_BYTES - output.len());
            output.extend_from_slice(&buffer[..kept_length]);
        } else if has_ended {
            let status = group.kill().ok_or_else(io::Error::last_os_error)?;
            break Ok(status);
        } else if !is_pipe_open {
            thread::sleep(EXIT_POLL_INTERVAL);
        }

        if last_check.elapsed() >= CHECK_INTERVAL {
            last_check = Instant::now();
            counted_time += CHECK_INTERVAL;
            if counted_time > limits.time {
                break Err(format!("after {} s", limits.time.as_secs()));
            }
            if os::usage(group.id()).resident_bytes > limits.resident_bytes {
                break Err(format!("at {} GB of memory", limits.resident_bytes >> 30));
            }
        }
    };
    Ok(ToolOutput {
        status,
        output: String::from_utf8_lossy(&output).into_owned(),
    })
}

/// Waits for at most `timeout`, and returns whether `pipe` has data or has been closed.
fn wait_until_readable(pipe: &PipeReader, timeout: Duration) -> io::Result<bool> {
    let [is_readable] = os::poll([PollRequest::Read(pipe.as_fd())], timeout)?;
    Ok(is_readable)
}

/// A child process and its descendants. Dropping the group kills them all.
struct ProcessGroup {
    /// The child that we started. Its id is also the id of the group.
    leader: Child,
    /// The leader's exit status, once the leader has been reaped (waited for).
    status: Option<ExitStatus>,
}

impl ProcessGroup {
    fn spawn(command: &mut Command) -> io::Result<Self> {
        // Otherwise process 1 would adopt the descendants that we kill. In a container, process 1
        // may never reap them.
        os::adopt_orphans();
        let group = Self {
            leader: command.process_group(0).spawn()?,
            status: None,
        };
        cleanup::register_group(group.id())?;
        Ok(group)
    }

    fn id(&self) -> u32 {
        self.leader.id()
    }

    fn is_reaped(&self) -> bool {
        self.status.is_some()
    }

    /// Returns whether the leader has exited. This does not reap the leader, so its id cannot be
    /// given to another process before [`Self::kill`] uses the id.
    fn has_ended(&self) -> bool {
        self.is_reaped() || os::has_ended(self.id())
    }

    /// Kills the group, and returns the leader's status. A leader that had already exited keeps
    /// its own status.
    fn kill(&mut self) -> Option<ExitStatus> {
        if !self.is_reaped() {
            let killed = os::kill_tree(self.id());
            // This must come before `wait`, which frees the id. It fails only if there is no
            // cleanup shell, and then there is nothing to undo.
            let _ = cleanup::unregister_group(self.id());
            self.status = self.leader.wait().ok();
            os::reap_tree(&killed);
        }
        self.status
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
    }
}
