//! Opens one call of a solution in a debugger, stopped at the start of the solution.
//!
//! This is `verdikt run --debugger`. The solution is built for debugging, and the call is stored
//! in files (a [`Replay`]), so that the user can restart it inside the debugger. This file knows
//! the command line of each debugger:
//!
//! - gdb and lldb start the program through a *wrapper*, and set a breakpoint. The wrapper is
//!   verdikt's own executable, which opens the replay's files and then becomes the solution.
//! - pdb runs inside the Python program, and an environment variable says where to stop.
//! - A JVM waits on a local port, and the user attaches jdb or an editor to it.

use std::fs::File;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::os::fd::AsFd;
use std::path::Path;
use std::process::Command;
use std::{io, slice};

use clap::ValueEnum;

use crate::error::{Error, Result};
use crate::language::{
    self, BuildPurpose, BuildRequest, BuildResult, Builder, DebuggerKind, Declaration, Source,
};
use crate::model::Value;
use crate::words::shell_quote;
use crate::worker::replay::{self, Replay};
use crate::worker::{Program, RunPolicy, Runner};
use crate::workspace::Suite;

/// A debugger that the user can choose with `--debugger`.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Debugger {
    Gdb,
    Lldb,
    Pdb,
    Jdb,
}

impl Debugger {
    fn name(self) -> &'static str {
        match self {
            Self::Gdb => "gdb",
            Self::Lldb => "lldb",
            Self::Pdb => "pdb",
            Self::Jdb => "jdb",
        }
    }

    /// Returns the debuggers that work for a kind of language, with the preferred one first.
    fn supported_for(kind: DebuggerKind) -> &'static [Self] {
        match kind {
            DebuggerKind::Native => &[Self::Gdb, Self::Lldb],
            DebuggerKind::Pdb => &[Self::Pdb],
            DebuggerKind::Jvm => &[Self::Jdb],
        }
    }
}

/// A solution, and the input to debug it with.
pub struct DebuggedCall<'a> {
    pub suite: &'a Suite,
    pub source: &'a Source,
    pub input: &'a [Value],
    /// The debugger that the user chose. If this is `None`, the first installed debugger that
    /// supports the language is used.
    pub debugger: Option<Debugger>,
    /// Whether verdikt has already read all of standard input. The debugger must then read its
    /// commands from the terminal.
    pub has_used_stdin: bool,
}

impl DebuggedCall<'_> {
    /// Builds the solution, and runs the debugger until the user leaves it. `notify` shows a
    /// message to the user.
    ///
    /// Returns the solution's answer or its exception, if the user let the solution run that far.
    pub fn open(
        &self,
        builder: &Builder,
        notify: &dyn Fn(&str),
    ) -> BuildResult<Option<Result<Value, String>>> {
        let Some(kind) = self.source.language.debugger_kind() else {
            let message = "verdikt supports no debugger for this language; leave out --debugger";
            return Err(Error::at(&self.source.path, message).into());
        };
        let candidates = self.candidate_debuggers(kind)?;

        let full_path = self.suite.workspace.path(&self.source.path);
        let mut source = self.source.clone();
        if kind == DebuggerKind::Pdb {
            // pdb looks for a relative path in the working folder, which is not the workspace.
            source.path = full_path.clone();
        }
        let request = BuildRequest {
            purpose: BuildPurpose::Debugging,
            ..BuildRequest::for_answers(&source, &self.suite.problem)
        };
        let program = builder.build(&request)?;

        // The debugger stops in the function that is called first.
        let declarations = source
            .language
            .declarations(&source.text)
            .unwrap_or_default();
        let first_function = language::first_called_function(&declarations, &request, self.input);
        let first_line = first_function.map(|function| line_number(&source.text, function.start));

        let interactor_output = self.record_interactor_output(&program, notify)?;
        let replay = Replay::new(&program, self.input, interactor_output.as_deref())
            .map_err(cannot_start)?;
        let command = match kind {
            DebuggerKind::Native => {
                let (debugger, executable) = self.find_native_debugger(candidates)?;
                let mut command = if debugger == Debugger::Lldb {
                    lldb_command(&executable, &replay, &source.path, first_line)
                } else {
                    gdb_command(&executable, &replay, &full_path, first_line)
                };
                // The paths in the debug information are relative to the workspace's root.
                command.current_dir(self.suite.workspace.root());
                command
            }
            DebuggerKind::Pdb => pdb_command(&replay, first_function),
            DebuggerKind::Jvm => {
                let address = free_local_address().map_err(cannot_start)?;
                let command = jvm_command(&replay, address).map_err(cannot_start)?;
                notify(&attach_instructions(address, &full_path, first_function));
                command
            }
        };

        // A waiting JVM reads no commands, so it needs no terminal.
        let result = if self.has_used_stdin && kind != DebuggerKind::Jvm {
            replay.run_debugger(command, open_terminal()?.as_fd())
        } else {
            replay.run_debugger(command, io::stdin().as_fd())
        };
        result.map_err(cannot_start)?;
        Ok(replay.result())
    }

    /// Runs the solution once against the interactor (the program that it talks to), and returns
    /// what the interactor sent. Returns `None` if the problem is not interactive.
    ///
    /// The debugged solution reads this recording, because a live interactor would not wait while
    /// the solution is stopped at a breakpoint.
    fn record_interactor_output(
        &self,
        program: &Program,
        notify: &dyn Fn(&str),
    ) -> Result<Option<String>> {
        let is_interactive = program.interactor.is_some();
        if !is_interactive {
            return Ok(None);
        }
        let recorded_program = Program {
            keeps_full_output: true,
            ..program.clone()
        };
        let mut runner = Runner::new(recorded_program, RunPolicy::DEFAULT);
        let case = self.suite.load(&self.suite.cases[0])?;
        let reply = runner.call(&case.run_input(&program.interface))?;
        notify(
            "The solution has been run once with the interactor. In the debugger, it gets the \
             interactor's replies from that run, even if it asks different questions.\n",
        );
        Ok(reply
            .dialogue
            .map(|dialogue| dialogue.interactor_output.text()))
    }

    /// Returns the debuggers to try. Fails if the user chose one that does not suit the language.
    fn candidate_debuggers(&self, kind: DebuggerKind) -> Result<&[Debugger]> {
        let supported = Debugger::supported_for(kind);
        let Some(requested) = &self.debugger else {
            return Ok(supported);
        };
        if !supported.contains(requested) {
            let message = format!(
                "{} cannot debug this language; give --debugger without a value to use {}",
                requested.name(),
                supported[0].name()
            );
            return Err(Error::at(&self.source.path, message));
        }
        Ok(slice::from_ref(requested))
    }

    /// Returns the first of `candidates` that works on this machine, with its executable's name.
    fn find_native_debugger(&self, candidates: &[Debugger]) -> Result<(Debugger, String)> {
        for &debugger in candidates {
            // rustup's `rust-gdb` and `rust-lldb` can show the contents of Rust's collections.
            let rust_script = format!("rust-{}", debugger.name());
            if self.source.language.info().is_rust && is_working(&rust_script) {
                return Ok((debugger, rust_script));
            }
            if is_working(debugger.name()) {
                return Ok((debugger, debugger.name().to_owned()));
            }
        }
        let names: Vec<&str> = candidates.iter().map(|debugger| debugger.name()).collect();
        Err(Error::new(format!(
            "no working `{}` is on PATH; install it, or leave out --debugger",
            names.join("` or `")
        )))
    }
}

/// Returns whether gdb or lldb starts and exits normally.
///
/// `--version` would not prove that the debugger works. Where lldb's Python is broken, as in Debian
/// 12, `rust-lldb` prints its version but cannot open a program.
fn is_working(executable: &str) -> bool {
    let result = Command::new(executable).arg("--batch").output();
    result.is_ok_and(|output| output.status.success())
}

/// Returns the number of the line that contains the byte at `offset`. The first line is 1.
fn line_number(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count() + 1
}

fn open_terminal() -> Result<File> {
    let message = "standard input was used for the solution's input, and there is no terminal for \
        the debugger's commands; give the input with --input or --case";
    File::open("/dev/tty").map_err(|_| Error::new(message))
}

fn cannot_start(cause: io::Error) -> Error {
    Error::new(format!("cannot start the debugger: {cause}"))
}

/// Returns the command that runs gdb to `line` of `source`, or to `main` if `line` is `None`.
fn gdb_command(executable: &str, replay: &Replay, source: &Path, line: Option<usize>) -> Command {
    let set_breakpoint = match line {
        None => "break main".to_owned(),
        // Only gdb's machine interface (MI) can quote a path that contains an apostrophe.
        Some(line) if source.to_string_lossy().contains('\'') => {
            let mi_command = format!(
                "-break-insert --source {} --line {line}",
                quote_path(source)
            );
            format!("interpreter-exec mi {mi_command:?}")
        }
        Some(line) => format!("break {}:{line}", quote_path(source)),
    };
    // `VERDIKT_STARTER` is set below to the wrapper's path, so that the path needs no escaping.
    let set_wrapper = format!("set exec-wrapper \"$VERDIKT_STARTER\" {}", replay::FLAG);

    let mut command = replay.command(&[executable, "-quiet"]);
    command
        .args(["-ex", &set_wrapper])
        .args(["-ex", "set print thread-events off"])
        .args(["-ex", "set debuginfod enabled off"])
        .args(["-ex", &set_breakpoint])
        .args(["-ex", "run"])
        .arg("--args")
        .args(&replay.program.command);
    // gdb starts the wrapper through $SHELL, and users' shells differ in their syntax.
    command
        .env("VERDIKT_STARTER", &replay.wrapper)
        .env("SHELL", "/bin/sh");
    command
}

/// Returns the command that runs lldb to `line` of `source`, or to `main` if `line` is `None`.
fn lldb_command(executable: &str, replay: &Replay, source: &Path, line: Option<usize>) -> Command {
    let location = match line {
        Some(line) => format!("--line {line}"),
        None => "--name main".to_owned(),
    };
    let set_breakpoint = format!("breakpoint set --file {} {location}", quote_path(source));

    let mut command = replay.command(&[executable]);
    command
        // Otherwise lldb would stop when the wrapper replaces itself with the solution.
        .args([
            "--one-line",
            "settings set target.process.stop-on-exec false",
        ])
        .args(["--one-line", &set_breakpoint])
        .args(["--one-line", "run"])
        .arg("--")
        .args(replay.wrapper_command_line());
    command
}

/// Quotes a path for both gdb and lldb. The two have no escape sequences in common, so a character
/// that would need one is replaced by `?`.
fn quote_path(path: &Path) -> String {
    let path = path.display().to_string().replace(char::is_control, "?");
    if path.contains('\'') {
        format!("\"{}\"", path.replace(['"', '`'], "?"))
    } else {
        format!("'{path}'")
    }
}

/// Returns the command that runs a Python solution under pdb. pdb stops at `first_function`, or at
/// the first line if the solution is a stdin/stdout program.
fn pdb_command(replay: &Replay, first_function: Option<&Declaration>) -> Command {
    let stop_at = match first_function {
        Some(function) if !replay.program.interface.is_whole_program() => function.name.as_str(),
        // This is Python's name for the code at the top level of a file.
        _ => "<module>",
    };
    let mut command = replay.command(&replay.wrapper_command_line());
    command.env("VERDIKT_STOP_AT", stop_at);
    command
}

/// Asks the system for a port that is not in use.
fn free_local_address() -> io::Result<SocketAddr> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()
}

/// Returns the command for a JVM that waits until a debugger connects to `address`.
fn jvm_command(replay: &Replay, address: SocketAddr) -> io::Result<Command> {
    let agent_option =
        format!("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,quiet=y,address={address}");
    let mut command_line = replay.wrapper_command_line();
    // The option must be among the JVM's own options, so it is put before the class path.
    let Some(index) = command_line.iter().position(|argument| argument == "-cp") else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    command_line.insert(index, agent_option.into());

    let mut command = replay.command(&command_line);
    command.env(replay::MAY_LISTEN_VARIABLE, "1");
    Ok(command)
}

/// Returns the text that tells the user how to attach jdb to the JVM and stop at `first_function`.
fn attach_instructions(
    address: SocketAddr,
    source: &Path,
    first_function: Option<&Declaration>,
) -> String {
    let folder = source.parent().unwrap_or(source).to_string_lossy();
    let mut text = format!(
        "The JVM is waiting for a debugger at {address}; Ctrl-C stops it. \
         Attach your editor's debugger, or run:\n"
    );
    text += &format!(
        "  jdb -attach {address} -sourcepath {}\n",
        shell_quote(&folder)
    );
    if let Some(first_function) = first_function
        && let Some(class) = &first_function.owner
    {
        let method = if first_function.is_constructor {
            "<init>"
        } else {
            &first_function.name
        };
        text += &format!("  stop in {class}.{method}\n");
    }
    text += "  cont\n";
    text
}
