//! One call, laid out in files, for a debugger to start as often as it likes. No limit of time applies.
//!
//! Not every debugger hands descriptors on. So it starts this executable, which opens them and becomes the program.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::thread;

use tempfile::TempDir;

use super::os::ResourceLimits;
use super::protocol::{Batch, Frame, Request};
use super::streams::NamedFiles;
use super::supervisor::{Job, Supervised};
use super::watchdog::LOOK_EVERY;
use super::{Program, environment, os, sandbox, scratch};
use crate::model::Value;

pub const FLAG: &str = "--verdikt-internal-replay";
/// Names the folder that holds the files below.
const VARIABLE: &str = "VERDIKT_REPLAY";
/// Set for a program that a debugger connects to over the network.
pub const LISTENS_VARIABLE: &str = "VERDIKT_REPLAY_LISTENS";
const REQUEST: &str = "request";
const REPLIES: &str = "replies";
const STDIN: &str = "stdin";
const WORKING_FOLDER: &str = "work";
/// What a debugger needs in order to draw on a terminal.
const OF_TERMINALS: [&str; 4] = ["TERM", "TERMINFO", "COLORTERM", "NO_COLOR"];

pub struct Replay<'a> {
    pub program: &'a Program,
    /// This executable.
    pub starter: PathBuf,
    folder: TempDir,
    named: NamedFiles,
}

impl<'a> Replay<'a> {
    /// A program that has `heard` an interactor gets those words again, in the place of the input.
    pub fn new(program: &'a Program, input: &[Value], heard: Option<&str>) -> io::Result<Self> {
        let folder = scratch::folder()?;
        let (mut batch, text) = (Batch::default(), program.interface.text_of(input));
        if text.is_none() {
            batch.push(&program.interface, input, usize::MAX);
        }
        let request = batch.seal(Request::ONCE, false);
        fs::write(folder.path().join(REQUEST), request)?;
        fs::create_dir(folder.path().join(WORKING_FOLDER))?;
        let named = NamedFiles::in_folder(
            &folder.path().join(WORKING_FOLDER),
            &program.interface.delivery,
        );
        let text = heard
            .map(str::as_bytes)
            .or(text.map(Value::as_bytes))
            .unwrap_or_default();
        fs::write(folder.path().join(STDIN), named.deliver(text)?)?;
        Ok(Self {
            program,
            starter: env::current_exe()?,
            folder,
            named,
        })
    }

    /// The starter's command line, which ends with the program's.
    pub fn words(&self) -> Vec<OsString> {
        [
            vec![self.starter.clone().into(), FLAG.into()],
            self.program.words(&self.working_folder()),
        ]
        .concat()
    }

    fn working_folder(&self) -> PathBuf {
        self.folder.path().join(WORKING_FOLDER)
    }

    /// A command from which the starter inherits all that it needs.
    pub fn command(&self, words: &[impl AsRef<OsStr>]) -> Command {
        let mut command = environment::command(words);
        command.envs(
            OF_TERMINALS
                .iter()
                .filter_map(|name| Some((name, env::var_os(name)?))),
        );
        self.program
            .add_variables(command.env(VARIABLE, self.folder.path()));
        command
    }

    /// Runs the debugger to its end, with `stdin` for its commands. Ctrl-C is for the debugger meanwhile.
    pub fn attend(&self, mut debugger: Command, stdin: BorrowedFd) -> io::Result<()> {
        // Java's driver opens the files of the protocol again, by name.
        let own_folders = [self.working_folder(), self.folder.path().to_owned()];
        if let Some(policy) = self.program.sandbox.policy(&own_folders) {
            sandbox::monitor_debugged_program(policy, &mut debugger)?;
        }
        let limits = ResourceLimits {
            stack_bytes: self.program.stack_bytes(),
            max_file_bytes: None,
        };
        let mut job = Job::new(&debugger, limits);
        // Only our own process group may read the terminal.
        job.group = Some(rustix::process::getpgrp().as_raw_pid());
        let running = Supervised::spawn(job, &[stdin, io::stdout().as_fd(), io::stderr().as_fd()])?;
        os::ignore_interrupts();
        while !running.has_ended() {
            thread::sleep(LOOK_EVERY);
        }
        Ok(())
    }

    /// A function's answer or what it threw, or a program's output file, if it was last let run that far.
    pub fn result(&self) -> Option<Result<Value, String>> {
        if let Some(path) = self.named.written() {
            return fs::read(path).ok().map(Value::from_bytes).map(Ok);
        }
        let replies = fs::read(self.folder.path().join(REPLIES)).ok()?;
        let mut rest = &replies[..];
        loop {
            let (length, after) = rest.split_first_chunk()?;
            let body;
            (body, rest) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            match (Frame::parse(body)?, self.program.interface.function()) {
                (
                    Frame::Answer {
                        answers: mut sent, ..
                    },
                    Some(function),
                ) => {
                    return Some(Ok(function.answer_from(sent.remove(0))));
                }
                (
                    Frame::Answer {
                        answers: mut sent, ..
                    },
                    None,
                ) => return Some(Ok(sent.remove(0))),
                (Frame::Raised(reason), _) => return Some(Err(reason)),
                _ => {}
            }
        }
    }
}

/// It returns only if it fails. Descriptor 6 is what standard input was, for a debugger inside the program.
pub(super) fn become_program(words: &[OsString]) -> io::Result<()> {
    let folder = PathBuf::from(env::var_os(VARIABLE).ok_or(io::ErrorKind::NotFound)?);
    // A whole program's notices go to the request, which it never reads.
    let request = File::options()
        .read(true)
        .write(true)
        .open(folder.join(REQUEST))?;
    let (replies, markers) = (
        File::create(folder.join(REPLIES))?,
        File::create("/dev/null")?,
    );
    let terminal = io::stdin().as_fd().try_clone_to_owned()?;
    let working_folder = folder.join(WORKING_FOLDER);
    let (executable, arguments) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut command = Command::new(executable);
    command.args(arguments);
    command
        .stdin(File::open(folder.join(STDIN))?)
        .current_dir(&working_folder)
        .env("TMPDIR", &working_folder);
    sandbox::confine_debugged_program(env::var_os(LISTENS_VARIABLE).is_some())?;
    os::pass_descriptors(
        &mut command,
        &[
            request.as_fd(),
            replies.as_fd(),
            markers.as_fd(),
            terminal.as_fd(),
        ],
    );
    Err(command.exec())
}
