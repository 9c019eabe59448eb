//! The command line: one file for each command.

mod add;
mod bench;
mod bless;
mod context;
mod editor;
mod editor_crates;
mod generate;
mod init;
mod list;
mod listen;
mod new;
mod run;
mod stress;
mod test;
mod watch;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::context::{Common, Exit, Format, print};
use crate::error::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  verdikt init practice            make a workspace with an example in it
  verdikt                          judge every solution on every case
  verdikt new two-sum solution.rs  start a problem from a solution
  verdikt add two-sum page.html    add the examples and constraints in a statement
  verdikt bench two-sum            see which solution is faster, and by how much
  verdikt stress two-sum           look for an input on which solutions disagree
  verdikt gen two-sum              add cases from the smallest to the largest

Exit status: 0 all is well, 1 a solution failed, 2 an error.";

/// Judges, times and stress-tests competitive-programming solutions
#[derive(Parser)]
#[command(name = "verdikt", version, after_help = EXAMPLES)]
struct Cli {
    #[command(flatten)]
    common: Common,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Judge solutions on cases (the default)
    Test(test::Arguments),
    /// Run one solution on one input, and show all that it did
    Run(run::Arguments),
    /// Time a problem's solutions against each other
    Bench(bench::Arguments),
    /// Look for an input that breaks a solution, and shrink it
    Stress(stress::Arguments),
    /// Add varied valid cases, answered by the solutions
    Gen(generate::Arguments),
    /// Set up rust-analyzer for the solution files
    #[command(after_help = editor::HELP)]
    Editor,
    /// Start a problem from a solution, a stub, metaData or a package
    New(new::Arguments),
    /// Add the examples in a statement, or in any other text, as cases
    Add(add::Arguments),
    /// Store the problems that Competitive Companion sends
    Listen(listen::Arguments),
    /// Fill in missing answers where the solutions agree
    Bless(bless::Arguments),
    /// Show the problems, their solutions and their case counts
    List,
    /// Make a workspace with an example in it
    Init(init::Arguments),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  verdikt completions bash > ~/.local/share/bash-completion/completions/verdikt"
    )]
    Completions { shell: clap_complete::Shell },
    /// Act as a `cargo test` target, for the one that `init --cargo` writes
    #[command(hide = true, disable_help_flag = true)]
    Libtest {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        words: Vec<OsString>,
    },
}

pub fn run() -> ExitCode {
    let parsed = Cli::command().try_get_matches().and_then(|matches| {
        Ok((
            Cli::from_arg_matches(&matches)?,
            matches.subcommand_name().unwrap_or("test").to_owned(),
        ))
    });
    let (Cli { common, command }, name) = match parsed {
        Ok(parsed) => parsed,
        Err(complaint) => return refuse(&with_tip(complaint)),
    };
    let command =
        command.unwrap_or_else(|| Command::Test(test::Arguments::parse_from(["verdikt"])));
    let result = match command {
        Command::Libtest { words } => return crate::harness::run(words),
        Command::Test(arguments) => test::run(&common, &arguments),
        Command::Run(arguments) => run::run(&common, &arguments),
        Command::Bench(arguments) => bench::run(&common, &arguments),
        Command::Stress(arguments) => stress::run(&common, &arguments),
        Command::Gen(arguments) => generate::run(&common, &arguments),
        Command::Editor => editor::run(&common),
        Command::New(arguments) => new::run(&common, &arguments),
        Command::Add(arguments) => add::run(&common, &arguments),
        Command::Listen(arguments) => listen::run(&common, &arguments),
        Command::Bless(arguments) => bless::run(&common, &arguments),
        Command::List => list::run(&common),
        Command::Init(arguments) => init::run(&common, &arguments),
        Command::Completions { shell } => completions(shell),
    };
    result
        .unwrap_or_else(|error| context::fail(common.format, &name, error))
        .into()
}

fn completions(shell: clap_complete::Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "verdikt", &mut script);
    print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Fine)
}

/// `test` is the default only with no arguments, so that a misspelt command is never taken for a filter.
fn with_tip(mut complaint: clap::Error) -> clap::Error {
    let is_stray = matches!(
        complaint.kind(),
        ErrorKind::InvalidSubcommand | ErrorKind::UnknownArgument
    );
    if is_stray
        && named_command().is_none()
        && complaint.get(ContextKind::SuggestedSubcommand).is_none()
    {
        let tip = "filters, and flags such as --watch, go after `verdikt test`";
        complaint.insert(
            ContextKind::Suggested,
            ContextValue::StyledStrs(vec![tip.into()]),
        );
    }
    complaint
}

fn words() -> impl Iterator<Item = String> {
    std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
}

fn named_command() -> Option<String> {
    words().find(|word| Cli::command().find_subcommand(word).is_some())
}

/// A script that asked for JSON gets JSON, even about its own command line.
fn refuse(complaint: &clap::Error) -> ExitCode {
    let words: Vec<_> = words().collect();
    let wants_json = words.windows(2).any(|pair| pair == ["--format", "json"])
        || words.iter().any(|word| word == "--format=json");
    if complaint.use_stderr() && wants_json {
        let message = complaint.to_string();
        let error = Error::new(message.trim_start_matches("error: ").trim_end());
        return context::fail(
            Format::Json,
            named_command().as_deref().unwrap_or("test"),
            error,
        )
        .into();
    }
    match complaint.print() {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Exit::Error.into(),
        _ => ExitCode::from(complaint.exit_code() as u8),
    }
}
