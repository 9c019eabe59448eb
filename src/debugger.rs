//! Opens one call in its language's debugger, stopped where it enters the solution.

use std::fs::File;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::AsFd;
use std::path::Path;
use std::process::Command;

use clap::ValueEnum;
use itertools::Itertools;

use crate::error::{Error, Result};
use crate::language::{self, Builder, Built, Debugging, Declaration, Job, Purpose, Source};
use crate::model::Value;
use crate::words::shell_word;
use crate::worker::replay::{self, Replay};
use crate::worker::{Policy, Program, Runner};
use crate::workspace::Suite;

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

    /// In order of preference.
    fn suiting(debugging: Debugging) -> &'static [Self] {
        match debugging {
            Debugging::Native => &[Self::Gdb, Self::Lldb],
            Debugging::Pdb => &[Self::Pdb],
            Debugging::Attaching => &[Self::Jdb],
        }
    }
}

pub struct DebuggedCall<'a> {
    pub suite: &'a Suite,
    pub source: &'a Source,
    pub input: &'a [Value],
    /// With none, it is the first of the language's that is installed.
    pub debugger: Option<Debugger>,
    /// Standard input has been read to its end, so commands must come from the terminal.
    pub has_used_stdin: bool,
}

impl DebuggedCall<'_> {
    /// Returns once the debugger has ended, with a function's answer or what it threw, if it got that far.
    pub fn open(
        &self,
        builder: &Builder,
        say: &dyn Fn(&str),
    ) -> Built<Option<Result<Value, String>>> {
        let no_debugger = "verdikt knows no debugger for this language; leave out --debugger";
        let debugging = self
            .source
            .language
            .debugging()
            .ok_or_else(|| Error::at(&self.source.path, no_debugger))?;
        let choices = self.choices(debugging)?;
        let path = self.suite.workspace.path(&self.source.path);
        // pdb finds a source from the working folder, which is not the workspace.
        let shown = if debugging == Debugging::Pdb {
            &path
        } else {
            &self.source.path
        };
        let source = &Source {
            path: shown.clone(),
            ..self.source.clone()
        };
        let job = Job {
            purpose: Purpose::Debugging,
            ..Job::answering(source, &self.suite.problem)
        };
        let program = builder.build(&job)?;
        let functions = source
            .language
            .declarations(&source.text)
            .unwrap_or_default();
        let entry = language::entry(&functions, &job, self.input);
        let line = entry.map(|entry| source.text[..entry.start].matches('\n').count() + 1);

        let heard = self.heard_from_interactor(&program, say)?;
        let replay = Replay::new(&program, self.input, heard.as_deref()).map_err(cannot_start)?;
        let command = match debugging {
            Debugging::Native => {
                let mut command = match self.native_debugger(choices)? {
                    (Debugger::Lldb, name) => lldb(&name, &replay, shown, line),
                    (_, name) => gdb(&name, &replay, &path, line),
                };
                // A build names its source from there.
                command.current_dir(self.suite.workspace.root());
                command
            }
            Debugging::Pdb => pdb(&replay, entry),
            Debugging::Attaching => {
                waiting_jvm(&replay, &path, entry, say).map_err(cannot_start)?
            }
        };
        let ended = if self.has_used_stdin && debugging != Debugging::Attaching {
            let remedy = "there is no terminal for the debugger's commands; give the input with --input or --case";
            let terminal = File::open("/dev/tty").map_err(|_| Error::new(remedy))?;
            replay.attend(command, terminal.as_fd())
        } else {
            replay.attend(command, io::stdin().as_fd())
        };
        ended.map_err(cannot_start)?;
        Ok(replay.result())
    }

    /// An interactor would not wait at a breakpoint, so the dialogue is held first.
    fn heard_from_interactor(
        &self,
        program: &Program,
        say: &dyn Fn(&str),
    ) -> Result<Option<String>> {
        if program.interactor.is_none() {
            return Ok(None);
        }
        let mut runner = Runner::new(
            Program {
                is_transcribed: true,
                ..program.clone()
            },
            Policy::USUAL,
        );
        let reply = runner.reply(
            &self
                .suite
                .load(&self.suite.cases[0])?
                .given(&program.interface),
        )?;
        say(
            "The solution has been run once. It now hears what the interactor said then, whatever it asks.\n",
        );
        Ok(reply.dialogue.map(|dialogue| dialogue.heard.text()))
    }

    fn choices(&self, debugging: Debugging) -> Result<&[Debugger]> {
        let suiting = Debugger::suiting(debugging);
        match &self.debugger {
            None => Ok(suiting),
            Some(named) if suiting.contains(named) => Ok(std::slice::from_ref(named)),
            Some(named) => {
                let (named, usual) = (named.name(), suiting[0].name());
                let message = format!(
                    "{named} does not debug this language; a plain --debugger uses {usual}"
                );
                Err(Error::at(&self.source.path, message))
            }
        }
    }

    /// With its command. rustup's wrappers teach it to show Rust's collections.
    fn native_debugger(&self, choices: &[Debugger]) -> Result<(Debugger, String)> {
        let prefixes = if self.source.language.facts().is_rust {
            &["rust-", ""][..]
        } else {
            &[""]
        };
        let mut commands = choices
            .iter()
            .cartesian_product(prefixes)
            .map(|(&debugger, prefix)| (debugger, format!("{prefix}{}", debugger.name())));
        // Where lldb's Python is broken, as in Debian 12, `rust-lldb` tells its version but opens nothing.
        let runs = |name: &str| {
            Command::new(name)
                .arg("--batch")
                .output()
                .is_ok_and(|it| it.status.success())
        };
        commands.find(|(_, name)| runs(name)).ok_or_else(|| {
            let names = choices
                .iter()
                .map(|debugger| debugger.name())
                .join("` or `");
            Error::new(format!(
                "no working `{names}` is on PATH; install it, or leave out --debugger"
            ))
        })
    }
}

fn cannot_start(cause: io::Error) -> Error {
    Error::new(format!("cannot start the debugger: {cause}"))
}

/// With no line, it stops at `main`.
fn gdb(name: &str, replay: &Replay, source: &Path, line: Option<usize>) -> Command {
    let breakpoint = match line {
        None => "break main".to_owned(),
        // Only its machine interface can quote an apostrophe.
        Some(line) if source.to_string_lossy().contains('\'') => {
            format!(
                "interpreter-exec mi {:?}",
                format!("-break-insert --source {} --line {line}", quoted(source))
            )
        }
        Some(line) => format!("break {}:{line}", quoted(source)),
    };
    let wrapper = format!("set exec-wrapper \"$VERDIKT_STARTER\" {}", replay::FLAG);
    let commands = [
        &*wrapper,
        "set print thread-events off",
        "set debuginfod enabled off",
        &breakpoint,
        "run",
    ];
    let mut command = replay.command(&[name, "-quiet"]);
    command
        .args(commands.iter().flat_map(|each| ["-ex", each]))
        .arg("--args")
        .args(&replay.program.command);
    // gdb has the user's shell read the wrapper, and not every shell reads it alike.
    command
        .env("VERDIKT_STARTER", &replay.starter)
        .env("SHELL", "/bin/sh");
    command
}

fn lldb(name: &str, replay: &Replay, source: &Path, line: Option<usize>) -> Command {
    let place = line.map_or("--name main".to_owned(), |line| format!("--line {line}"));
    let breakpoint = format!("breakpoint set --file {} {place}", quoted(source));
    let commands = [
        "settings set target.process.stop-on-exec false",
        &breakpoint,
        "run",
    ];
    let mut command = replay.command(&[name]);
    command
        .args(commands.iter().flat_map(|each| ["--one-line", each]))
        .arg("--")
        .args(replay.words());
    command
}

/// As both debuggers read a name. Neither has escapes that the other knows.
fn quoted(path: &Path) -> String {
    let path = path.display().to_string().replace(char::is_control, "?");
    if path.contains('\'') {
        format!("\"{}\"", path.replace(['"', '`'], "?"))
    } else {
        format!("'{path}'")
    }
}

fn pdb(replay: &Replay, entry: Option<&Declaration>) -> Command {
    let function = entry.filter(|_| !replay.program.interface.is_stream());
    let mut command = replay.command(&replay.words());
    command.env(
        "VERDIKT_STOP_AT",
        function.map_or("<module>", |function| &function.name),
    );
    command
}

fn waiting_jvm(
    replay: &Replay,
    source: &Path,
    entry: Option<&Declaration>,
    say: &dyn Fn(&str),
) -> io::Result<Command> {
    let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
    let agent =
        format!("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,quiet=y,address={address}");
    let mut words = replay.words();
    let class_path = words
        .iter()
        .position(|word| word == "-cp")
        .ok_or(io::ErrorKind::InvalidInput)?;
    words.insert(class_path, agent.into());

    let folder = source.parent().unwrap_or(source).to_string_lossy();
    let mut text = format!(
        "The JVM waits for a debugger at {address}; Ctrl-C stops it. Attach your editor's, or:\n"
    );
    text += &format!(
        "  jdb -attach {address} -sourcepath {}\n",
        shell_word(&folder)
    );
    if let Some(Declaration {
        owner: Some(class),
        name,
        is_constructor,
        ..
    }) = entry
    {
        text += &format!(
            "  stop in {class}.{}\n",
            if *is_constructor { "<init>" } else { name }
        );
    }
    say(&(text + "  cont\n"));
    let mut command = replay.command(&words);
    command.env(replay::LISTENS_VARIABLE, "1");
    Ok(command)
}
