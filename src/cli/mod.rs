//! The `verdikt` command line.
//!
//! This file parses the arguments and starts the chosen command. Each command has a module of its
//! own, with its options, its help text and a `run` function. A command calls the rest of the crate
//! to do the work, has `report` turn the result into text, and prints that text through [`output`].
//!
//! The doc comments on commands and options are also the text of `--help`.

mod add;
mod bench;
mod bless;
mod check;
mod editor;
mod editor_crates;
mod generate;
mod init;
mod list;
mod listen;
mod new;
mod options;
mod output;
mod run;
mod scaffold;
mod stress;
mod test;
mod watch;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use clap_complete::Shell;

use self::options::GlobalOptions;
use self::output::{ExitStatus, OutputFormat};
use crate::error::{Error, Result};

/// The command that runs when none is named.
const DEFAULT_COMMAND: &str = "test";

const AFTER_HELP: &str = "\
A workspace is a folder that holds test cases in cases/ and solutions in solutions/.

Exit status: 0 on success, 1 if a solution failed, 2 if there was an error,
3 if `check` was inconclusive.

Examples:
  verdikt init practice            create a workspace with an example problem
  verdikt                          judge every solution on every case
  verdikt new two-sum solution.rs  create a problem from a solution
  verdikt add two-sum page.html    add the examples and constraints from a statement
  verdikt check two-sum            find out whether a solution is ready to submit
  verdikt bench two-sum            see which solution is faster, and by how much
  verdikt stress two-sum           look for an input on which the solutions disagree
  verdikt gen two-sum              generate cases, from the smallest input to the largest";

const COMPLETIONS_AFTER_HELP: &str = "\
Example:
  verdikt completions bash > ~/.local/share/bash-completion/completions/verdikt";

/// Judge, time and stress-test competitive-programming solutions
#[derive(Parser)]
#[command(name = "verdikt", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(flatten)]
    global: GlobalOptions,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Judge the solutions on the stored cases (the default command)
    Test(test::TestArguments),
    /// Say whether each solution is ready to submit, and what was tested
    Check(check::CheckArguments),
    /// Run one solution on one input, and show its answer and all that it printed
    Run(run::RunArguments),
    /// Time the solutions of a problem, and compare their speed
    Bench(bench::BenchArguments),
    /// Search for a small input on which a solution fails
    Stress(stress::StressArguments),
    /// Generate new cases, and take their answers from the solutions
    Gen(generate::GenArguments),
    /// Set up rust-analyzer for the Rust solution files
    #[command(after_help = editor::AFTER_HELP)]
    Editor,
    /// Create a problem from a solution, a statement or a problem package
    New(new::NewArguments),
    /// Add cases and constraints to a problem, from its statement or from test files
    Add(add::AddArguments),
    /// Write a solution, a reference, a checker, a validator or a generator for you to fill in
    Scaffold(scaffold::ScaffoldArguments),
    /// Receive problems from the Competitive Companion browser extension
    Listen(listen::ListenArguments),
    /// Fill in the missing answers of cases, where the solutions agree
    Bless(bless::BlessArguments),
    /// List the problems, with their solutions and their numbers of cases
    #[command(after_help = list::AFTER_HELP)]
    List,
    /// Create a workspace with an example problem
    Init(init::InitArguments),
    /// Print a script that lets your shell complete verdikt's commands
    #[command(after_help = COMPLETIONS_AFTER_HELP)]
    Completions {
        /// The shell that you use
        shell: Shell,
    },
    /// Act as a `cargo test` target; the test that `init --cargo` writes runs this command
    #[command(hide = true, disable_help_flag = true)]
    Libtest {
        // These are the arguments that cargo passes to a test target.
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        words: Vec<OsString>,
    },
}

/// Parses the command line, runs the command, and returns the exit code of the process.
pub fn run() -> ExitCode {
    let (cli, command_name) = match parse_command_line() {
        Ok(parsed) => parsed,
        Err(error) => return print_usage_error(error),
    };
    let command = match cli.command {
        Some(command) => command,
        // With no command, `test` runs. Its options are parsed from an empty command line, so that
        // environment variables such as VERDIKT_ISOLATE still apply.
        None => Command::Test(test::TestArguments::parse_from(["verdikt"])),
    };
    let global = &cli.global;
    let result = match command {
        Command::Libtest { words } => return crate::harness::run(words),
        Command::Test(arguments) => test::run(global, &arguments),
        Command::Check(arguments) => check::run(global, &arguments),
        Command::Run(arguments) => run::run(global, &arguments),
        Command::Bench(arguments) => bench::run(global, &arguments),
        Command::Stress(arguments) => stress::run(global, &arguments),
        Command::Gen(arguments) => generate::run(global, &arguments),
        Command::Editor => editor::run(global),
        Command::New(arguments) => new::run(global, &arguments),
        Command::Add(arguments) => add::run(global, &arguments),
        Command::Scaffold(arguments) => scaffold::run(global, &arguments),
        Command::Listen(arguments) => listen::run(global, &arguments),
        Command::Bless(arguments) => bless::run(global, &arguments),
        Command::List => list::run(global),
        Command::Init(arguments) => init::run(global, &arguments),
        Command::Completions { shell } => print_completions(shell),
    };
    match result {
        Ok(status) => status.into(),
        Err(error) => {
            output::print_fatal_error(global.format, &command_name, error);
            ExitStatus::Error.into()
        }
    }
}

/// Returns the parsed arguments, and the name of the command.
fn parse_command_line() -> Result<(Cli, String), clap::Error> {
    let matches = Cli::command().try_get_matches()?;
    let name = matches.subcommand_name().unwrap_or(DEFAULT_COMMAND);
    Ok((Cli::from_arg_matches(&matches)?, name.to_owned()))
}

fn print_completions(shell: Shell) -> Result<ExitStatus> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "verdikt", &mut script);
    output::print(&String::from_utf8_lossy(&script))?;
    Ok(ExitStatus::Success)
}

/// Prints why the command line could not be parsed. clap returns `--help` and `--version` as errors
/// too, so they are also printed here.
fn print_usage_error(mut error: clap::Error) -> ExitCode {
    let arguments: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|argument| argument.to_string_lossy().into_owned())
        .collect();
    let cli = Cli::command();
    let command = arguments
        .iter()
        .find(|argument| cli.find_subcommand(argument).is_some());
    if command.is_none() {
        suggest_test_command(&mut error);
    }

    // A script that asks for JSON gets JSON, even when its command line is wrong.
    let is_real_error = error.use_stderr();
    if is_real_error && asks_for_json(&arguments) {
        let message = error.to_string();
        let error = Error::new(message.trim_start_matches("error: ").trim_end());
        let command = command.map_or(DEFAULT_COMMAND, String::as_str);
        output::print_fatal_error(OutputFormat::Json, command, error);
        return ExitStatus::Error.into();
    }
    match error.print() {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => ExitStatus::Error.into(),
        _ => ExitCode::from(error.exit_code() as u8),
    }
}

/// Adds a tip for a user who typed `verdikt two-sum` and probably meant `verdikt test two-sum`.
///
/// The short form is not accepted, because a misspelt command would then be taken for a filter.
fn suggest_test_command(error: &mut clap::Error) {
    let is_unknown_word = matches!(
        error.kind(),
        ErrorKind::InvalidSubcommand | ErrorKind::UnknownArgument
    );
    let has_suggestion = error.get(ContextKind::SuggestedSubcommand).is_some();
    if is_unknown_word && !has_suggestion {
        let tip = "filters, and flags such as --watch, go after `verdikt test`";
        error.insert(
            ContextKind::Suggested,
            ContextValue::StyledStrs(vec![tip.into()]),
        );
    }
}

fn asks_for_json(arguments: &[String]) -> bool {
    arguments
        .windows(2)
        .any(|pair| pair == ["--format", "json"])
        || arguments.iter().any(|argument| argument == "--format=json")
}
