//! The solution or the interactor: a whole program on pipes, with a clock that stops while it waits for the other.
//!
//! Its launcher holds its ends of the pipes too. So, as under Kattis's runner, it never gets `SIGPIPE`, and
//! sees the end of its input only when we choose.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::event::PollFlags;

use crate::error::Result;
use crate::model::{Fault, Value};
use crate::worker::os::{self, Activity, Usage};
use crate::worker::process::{Process, is_passing};
use crate::worker::protocol::{Batch, Frame, Request};
use crate::worker::watchdog::{GRACE, Interruption, PATIENCE, most_resident_bytes};
use crate::worker::{Program, Reply, crash};

pub struct Party<'p> {
    program: &'p Program,
    process: Process,
    /// Nothing once it has been told all.
    stdin: Option<PipeWriter>,
    unsent: VecDeque<u8>,
    is_told_all: bool,
    /// Nothing once it has ended, and all that it said has been taken.
    stdout: Option<PipeReader>,
    said_bytes: usize,
    /// When it was past starting up, and the kernel's counts then.
    start: Option<(Instant, Usage)>,
    usage: Usage,
    slept: Duration,
    /// How many looks in a row have found it waiting for input.
    pub waiting_looks: usize,
    /// Once it has ended. It holds no answer.
    pub reply: Option<Reply>,
}

impl<'p> Party<'p> {
    pub fn start(program: &'p Program, arguments: &[Value]) -> Result<Self> {
        let start = || -> io::Result<_> {
            let ((their_stdin, stdin), (stdout, their_stdout)) = (io::pipe()?, io::pipe()?);
            rustix::io::ioctl_fionbio(&stdin, true)?;
            rustix::io::ioctl_fionbio(&stdout, true)?;
            Ok((
                Process::spawn(program, Some((their_stdin, their_stdout)))?,
                stdin,
                stdout,
            ))
        };
        let (mut process, stdin, stdout) =
            start().map_err(|cause| crash::cannot_run(program, &cause, ""))?;
        let mut batch = Batch::default();
        batch.push_texts(arguments);
        process.send(batch.seal(Request::ONCE, program.runtime.is_interpreter));
        Ok(Self {
            program,
            process,
            stdin: Some(stdin),
            unsent: VecDeque::new(),
            is_told_all: false,
            stdout: Some(stdout),
            said_bytes: 0,
            start: None,
            usage: Usage::default(),
            slept: Duration::ZERO,
            waiting_looks: 0,
            reply: None,
        })
    }

    pub fn has_ended(&self) -> bool {
        self.reply.is_some()
    }

    pub fn fault(&self) -> Option<&Fault> {
        self.reply.as_ref()?.fault()
    }

    /// What to wait for: its words, room for the other's, and its launcher's pipes.
    pub fn pipes(&self) -> [Option<(BorrowedFd<'_>, PollFlags)>; 5] {
        let stdout = self
            .stdout
            .as_ref()
            .map(|pipe| (pipe.as_fd(), PollFlags::IN));
        let stdin = self.stdin.as_ref().filter(|_| !self.unsent.is_empty());
        let [replies, prints, requests] = self.process.pipes();
        let pipes = [
            stdout,
            stdin.map(|pipe| (pipe.as_fd(), PollFlags::OUT)),
            replies,
            prints,
            requests,
        ];
        pipes.map(|pipe| pipe.filter(|_| !self.has_ended()))
    }

    /// Serves those of its pipes that are ready, but for the first.
    pub fn attend(&mut self, [_, has_room, of_launcher @ ..]: [bool; 5]) -> Result<()> {
        if has_room {
            self.tell(&[]);
        }
        if !of_launcher.contains(&true) {
            return Ok(());
        }
        let Err(interruption) = self.follow_launcher(of_launcher) else {
            return Ok(());
        };
        let blamed = match interruption {
            Interruption::Stopped(fault) => {
                self.stop(fault);
                Ok(())
            }
            Interruption::Ended if self.start.is_some() => {
                let status = self.process.kill();
                let mut reply = self.reply_so_far(Ok(Vec::new()));
                crash::blame_ending(self.program, &self.process, &mut reply, status)
                    .map(|()| self.end(reply))
            }
            Interruption::Ended => Err(io::Error::other("it did not start")),
            Interruption::Broken(cause) => Err(cause),
        };
        blamed.map_err(|cause| {
            crash::cannot_run(self.program, &cause, &self.process.take_printed().text())
        })
    }

    fn follow_launcher(&mut self, ready: [bool; 3]) -> Result<(), Interruption> {
        self.process.attend(ready)?;
        while let Some(frame) = self.process.frame()? {
            match frame {
                Frame::Ready if self.program.runtime.is_interpreter => {}
                Frame::Ready | Frame::Calling => {
                    (self.start, self.slept) = (
                        Some((Instant::now(), os::usage(self.process.id()))),
                        Duration::ZERO,
                    );
                }
                Frame::Exited {
                    measured,
                    on_cpu,
                    status,
                    notice,
                } => {
                    let (time, memory_bytes) = (
                        Some((on_cpu + self.slept).min(measured.time)),
                        measured.memory_bytes,
                    );
                    let answers = self
                        .program
                        .limit_passed(time, memory_bytes)
                        .map_or(Ok(Vec::new()), Err);
                    let mut reply = Reply {
                        time,
                        memory_bytes,
                        notice,
                        ..self.reply_so_far(answers)
                    };
                    if !status.success() {
                        reply.exit_code = status.code();
                        crash::blame_ending(self.program, &self.process, &mut reply, Some(status))?;
                    }
                    self.end(reply);
                    break;
                }
                Frame::Raised(reason) => return Err(io::Error::other(reason).into()),
                _ => return Err(crash::garbled().into()),
            }
        }
        Ok(())
    }

    /// What it has said since it was last asked, or some of that.
    pub fn listen<'c>(&mut self, chunk: &'c mut [u8]) -> Option<&'c [u8]> {
        let length = match self.stdout.as_mut()?.read(chunk) {
            Ok(length @ 1..) => length,
            Err(error) if is_passing(&error) && !self.has_ended() => return None,
            _ => {
                self.stdout = None;
                return None;
            }
        };
        self.said_bytes += length;
        let max_bytes = self.program.limits.output_bytes;
        if self.said_bytes as u64 > max_bytes {
            self.stop(crash::too_much_output(max_bytes));
            self.stdout = None;
        }
        Some(&chunk[..length])
    }

    /// What its pipe does not take now is kept, so that the other never waits to be heard.
    pub fn tell(&mut self, bytes: &[u8]) {
        let Some(stdin) = &mut self.stdin else { return };
        self.unsent.extend(bytes);
        self.waiting_looks = 0;
        match stdin.write(self.unsent.as_slices().0) {
            Ok(length) => drop(self.unsent.drain(..length)),
            Err(error) if is_passing(&error) => {}
            // Its launcher has gone, which the reply pipe will tell.
            Err(_) => self.unsent.clear(),
        }
        if self.is_told_all && self.unsent.is_empty() {
            self.stdin = None;
        }
    }

    /// Its input ends after what it has been told.
    pub fn hang_up(&mut self) {
        self.is_told_all = true;
        self.tell(&[]);
    }

    /// Holds it to its limits, and says what it is doing. It is taken to have been doing that for `span`.
    pub fn look(&mut self, span: Duration) -> Option<Activity> {
        if self.has_ended() {
            return None;
        }
        let activity = os::activity(self.process.id());
        let is_waiting =
            matches!(activity, Activity::Reading | Activity::Polling) && self.unsent.is_empty();
        self.waiting_looks = if is_waiting {
            self.waiting_looks + 1
        } else {
            0
        };
        if activity == Activity::Sleeping || (is_waiting && self.is_told_all) {
            self.slept += span;
        }
        self.usage.update(os::usage(self.process.id()));
        let limits = self.program.limits;
        let allowed = if self.start.is_some() {
            limits.time + GRACE
        } else {
            PATIENCE.max(limits.time)
        };
        if self.usage.resident_bytes > most_resident_bytes(limits, self.program.stack_bytes()) {
            self.stop(limits.out_of_memory());
        } else if self.time_so_far() > allowed {
            self.stop(limits.out_of_time());
        }
        Some(activity)
    }

    /// Ends it with this fault, which also stands for any that it has ended with.
    pub fn stop(&mut self, fault: Fault) {
        if let Some(reply) = &mut self.reply {
            (reply.answers, reply.exit_code, reply.is_doubtful) = (Err(fault), None, false);
            return;
        }
        self.usage.update(os::usage(self.process.id()));
        self.process.kill();
        let reply = self.reply_so_far(Err(fault));
        self.end(reply);
    }

    fn time_so_far(&self) -> Duration {
        match &self.start {
            Some((start, usage)) => {
                (self.usage.on_cpu_since(usage) + self.slept).min(start.elapsed())
            }
            None => self.usage.on_cpu_since(&Usage::default()) + self.slept,
        }
    }

    fn reply_so_far(&mut self, answers: Result<Vec<Value>, Fault>) -> Reply {
        let time = self.start.is_some().then(|| self.time_so_far());
        Reply {
            time,
            printed: self.process.take_printed(),
            ..Reply::new(answers)
        }
    }

    fn end(&mut self, mut reply: Reply) {
        if let Err(fault) = &mut reply.answers {
            self.process.add_evidence(fault, false);
        }
        (self.reply, self.stdin) = (Some(reply), None);
    }
}
