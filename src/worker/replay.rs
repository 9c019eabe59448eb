//! Stores one call of a solution in files, so that a debugger can run the call as often as the
//! user likes. No time limit applies.
//!
//! Normally a solution gets its request through a pipe (see [`protocol`](super::protocol)), but a
//! pipe can be read only once. Here the request is in a file, and the reply goes to another file.
//!
//! Not every debugger passes open descriptors on to the program that it starts. So the debugger
//! starts a *wrapper*: verdikt's own executable, with [`FLAG`]. The wrapper opens the files, enters
//! the sandbox, and then replaces itself with the solution.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{env, io, thread};

use tempfile::TempDir;

use super::os::{self, ResourceLimits};
use super::program::Program;
use super::protocol::LENGTH_BYTES;
use super::protocol::frame::{self, Frame};
use super::protocol::request::{Batch, RequestOptions};
use super::sandbox::{self, Listening};
use super::stdio::NamedFiles;
use super::supervisor::{SpawnRequest, SupervisedProcess};
use super::{environment, temp};
use crate::model::Value;

/// verdikt starts itself with this argument to act as the wrapper that a debugger runs.
pub const FLAG: &str = "--verdikt-internal-replay";

/// This variable is set for a program that a debugger connects to over the network. The sandbox
/// then lets the program listen for connections.
pub const MAY_LISTEN_VARIABLE: &str = "VERDIKT_REPLAY_LISTENS";
/// This variable tells the wrapper which folder holds the files below.
const FOLDER_VARIABLE: &str = "VERDIKT_REPLAY";
const REQUEST_FILE: &str = "request";
const REPLY_FILE: &str = "replies";
const STDIN_FILE: &str = "stdin";
const WORKING_FOLDER: &str = "work";

/// A debugger needs these variables to draw on a terminal.
const TERMINAL_VARIABLES: [&str; 4] = ["TERM", "TERMINFO", "COLORTERM", "NO_COLOR"];
/// How often to ask whether the debugger has exited.
const EXIT_POLL_INTERVAL: Duration = Duration::from_millis(10);

/// One call of a program, stored in a temporary folder.
pub struct Replay<'a> {
    pub program: &'a Program,
    /// The path of the wrapper, which is verdikt's own executable.
    pub wrapper: PathBuf,
    folder: TempDir,
    named_files: NamedFiles,
}

impl<'a> Replay<'a> {
    /// Writes the files for a call with `input`.
    ///
    /// For an interactive problem, `interactor_output` is what the interactor sent in an earlier
    /// run. The program reads that text instead of `input`.
    pub fn new(
        program: &'a Program,
        input: &[Value],
        interactor_output: Option<&str>,
    ) -> io::Result<Self> {
        let interface = &program.interface;
        let folder = temp::create_folder()?;

        // A whole program, which reads standard input, gets its input as a text. A function gets
        // its arguments in the request.
        let input_text = interface.input_text(input);
        let mut batch = Batch::default();
        let needs_request = input_text.is_none();
        if needs_request {
            // The first call of a batch is always added, so the result need not be checked.
            batch.try_push(interface, input, usize::MAX);
        }
        let request = batch.into_request(RequestOptions::SINGLE_CALL);
        fs::write(folder.path().join(REQUEST_FILE), request)?;

        let working_folder = folder.path().join(WORKING_FOLDER);
        fs::create_dir(&working_folder)?;
        let named_files = NamedFiles::in_folder(&working_folder, &interface.delivery);
        let text = match interactor_output {
            Some(output) => output.as_bytes(),
            None => input_text.map(Value::as_bytes).unwrap_or_default(),
        };
        let stdin_text = named_files.write_input(text)?;
        fs::write(folder.path().join(STDIN_FILE), stdin_text)?;

        Ok(Self {
            program,
            wrapper: env::current_exe()?,
            folder,
            named_files,
        })
    }

    /// Returns the wrapper's command line, which ends with the program's command line.
    pub fn wrapper_command_line(&self) -> Vec<OsString> {
        let mut command_line = vec![self.wrapper.clone().into(), FLAG.into()];
        command_line.extend(self.program.command_line(&self.working_folder()));
        command_line
    }

    fn working_folder(&self) -> PathBuf {
        self.folder.path().join(WORKING_FOLDER)
    }

    /// Creates the command for a debugger, with the environment variables that the wrapper and
    /// the program will inherit from the debugger.
    pub fn command(&self, command_line: &[impl AsRef<OsStr>]) -> Command {
        let mut command = environment::command(command_line);
        for name in TERMINAL_VARIABLES {
            if let Some(value) = env::var_os(name) {
                command.env(name, value);
            }
        }
        command.env(FOLDER_VARIABLE, self.folder.path());
        self.program.add_variables(&mut command);
        command
    }

    /// Runs the debugger until it exits. The debugger reads its commands from `stdin`.
    ///
    /// From here on verdikt ignores Ctrl-C, because that key is meant for the debugger.
    pub fn run_debugger(&self, mut debugger: Command, stdin: BorrowedFd) -> io::Result<()> {
        // The parent of the working folder must be writable too, because our Java code that calls
        // the solution opens the request and reply files again by name.
        let writable_folders = [self.working_folder(), self.folder.path().to_owned()];
        if let Some(policy) = self.program.sandbox.policy(&writable_folders) {
            sandbox::monitor_debugged_program(policy, &mut debugger)?;
        }
        let limits = ResourceLimits {
            stack_bytes: self.program.stack_bytes(),
            max_file_bytes: None,
        };
        let mut request = SpawnRequest::new(&debugger, limits);
        // The debugger joins verdikt's process group, because no other group may read the terminal.
        request.process_group = Some(rustix::process::getpgrp().as_raw_pid());
        let process = SupervisedProcess::spawn(
            request,
            &[stdin, io::stdout().as_fd(), io::stderr().as_fd()],
        )?;
        os::ignore_interrupts();
        while !process.has_ended() {
            thread::sleep(EXIT_POLL_INTERVAL);
        }
        Ok(())
    }

    /// Returns the result of the last run in the debugger: a function's answer or exception, or
    /// the text of a whole program's output file. Returns `None` if the run gave none of these.
    pub fn result(&self) -> Option<Result<Value, String>> {
        if let Some(path) = self.named_files.created_output() {
            let output = fs::read(path).ok()?;
            return Some(Ok(Value::from_bytes(output)));
        }
        let replies = fs::read(self.folder.path().join(REPLY_FILE)).ok()?;
        let mut unread = replies.as_slice();
        while let Some(payload) = frame::first_payload(unread) {
            match Frame::parse(payload)? {
                Frame::Answer(mut answer) => {
                    let mut value = answer.values.remove(0);
                    if let Some(function) = self.program.interface.function() {
                        value = function.extract_answer(value);
                    }
                    return Some(Ok(value));
                }
                Frame::Raised(reason) => return Some(Err(reason)),
                _ => unread = &unread[LENGTH_BYTES + payload.len()..],
            }
        }
        None
    }
}

/// Acts as the wrapper: replaces this process with the program. Returns only if that fails.
pub(super) fn exec_program(command_line: &[OsString]) -> io::Result<()> {
    let folder = PathBuf::from(env::var_os(FOLDER_VARIABLE).ok_or(io::ErrorKind::NotFound)?);
    // The solution expects its request on file descriptor 3. A stdin/stdout program has no request,
    // and uses that descriptor to write one-byte reports, such as "out of memory". So the file must
    // be writable.
    let request = File::options()
        .read(true)
        .write(true)
        .open(folder.join(REQUEST_FILE))?;
    let replies = File::create(folder.join(REPLY_FILE))?;
    // On descriptor 5, the driver (our code that calls the solution) writes markers that separate
    // the printed text of different calls. There is only one call here, so the markers are
    // discarded.
    let markers = File::create("/dev/null")?;
    // A debugger that runs inside the program, such as pdb, reads its commands from this copy of
    // the original standard input. The copy becomes descriptor 6.
    let terminal = io::stdin().as_fd().try_clone_to_owned()?;

    let working_folder = folder.join(WORKING_FOLDER);
    let (executable, arguments) = command_line
        .split_first()
        .ok_or(io::ErrorKind::InvalidInput)?;
    let mut command = Command::new(executable);
    command
        .args(arguments)
        .stdin(File::open(folder.join(STDIN_FILE))?)
        .current_dir(&working_folder)
        .env("TMPDIR", &working_folder);

    let listening = match env::var_os(MAY_LISTEN_VARIABLE) {
        Some(_) => Listening::Allowed,
        None => Listening::Denied,
    };
    sandbox::confine_debugged_program(listening)?;
    // These become the program's descriptors 3 to 6.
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
