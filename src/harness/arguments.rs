//! The options that follow `--` in a `cargo test` command.
//!
//! cargo passes the same options to every test target, so this target has to accept all the options
//! of libtest, Rust's built-in test harness. The libtest-mimic crate, which prints the results,
//! accepts only some of those options, so they are parsed here. The doc comments on the fields are
//! the text of `--help`.

use std::ffi::OsString;
use std::num::NonZero;

use anstream::{AutoStream, ColorChoice};
use clap::Parser;
use libtest_mimic::{ColorSetting, FormatSetting};

use crate::workspace::Selection;

const COMMAND_NAME: &str = "cargo test --";
/// More of libtest's flags that have no effect here, besides `--nocapture`.
const IGNORED_FLAGS: [&str; 8] = [
    "no-capture",
    "show-output",
    "test",
    "report-time",
    "ensure-time",
    "shuffle",
    "exclude-should-panic",
    "force-run-in-process",
];
const AFTER_HELP: &str = "\
A trial is one solution on one case, and its name is problem::solution::case.

The options --isolate, --run-all, --sanitize and --strict of `verdikt test` are environment
variables here: set VERDIKT_ISOLATE, VERDIKT_RUN_ALL, VERDIKT_SANITIZE or VERDIKT_STRICT to 1.

Examples:
  cargo test two-sum                     judge one problem
  VERDIKT_ISOLATE=1 cargo test two-sum   the same, with a new process for each case";

/// Judge every solution on every case
#[derive(Parser)]
#[command(name = COMMAND_NAME, after_help = AFTER_HELP, args_override_self = true)]
pub struct LibtestArguments {
    /// Run only the trials whose names contain one of these filters
    filters: Vec<String>,
    /// Make each filter match a whole trial name, not a part of one
    #[arg(long)]
    exact: bool,
    /// Leave out the trials whose names contain this filter
    #[arg(long, value_name = "FILTER")]
    skip: Vec<String>,
    /// List the trials without running them
    #[arg(long)]
    pub list: bool,
    /// Run only the trials that lack a compiler or interpreter, and report them as failed
    #[arg(long)]
    pub ignored: bool,
    /// Report the trials that lack a compiler or interpreter as failed, instead of ignoring them
    #[arg(long)]
    pub include_ignored: bool,
    /// How many solutions to build or run at once
    #[arg(long, env = "RUST_TEST_THREADS", value_name = "N")]
    pub test_threads: Option<NonZero<usize>>,
    /// Print one character for each trial, instead of one line
    #[arg(short, long)]
    quiet: bool,
    /// When to use colours
    #[arg(long, value_enum)]
    color: Option<ColorSetting>,
    /// The format of the output
    #[arg(long, value_enum)]
    pub format: Option<FormatSetting>,
    /// Write the results to this file
    #[arg(long, value_name = "PATH")]
    pub logfile: Option<String>,
    /// Run only benchmarks; `cargo bench` passes this flag, and no trial is a benchmark
    #[arg(long, hide = true)]
    pub bench: bool,
    #[arg(long = "nocapture", hide = true, aliases = IGNORED_FLAGS)]
    _ignored_flag: bool,
    #[arg(short = 'Z', long = "shuffle-seed", hide = true)]
    _ignored_option: Vec<String>,
}

impl LibtestArguments {
    /// Parses the arguments after the program's name. On an error or `--help`, it ends the process.
    pub fn parse_or_exit(arguments: Vec<OsString>) -> Self {
        Self::parse_from(std::iter::once(COMMAND_NAME.into()).chain(arguments))
    }

    pub fn selection(&self) -> Selection {
        Selection::new(&self.filters, &self.skip, self.exact)
    }

    /// Decides whether reports have colours.
    pub fn color_choice(&self) -> ColorChoice {
        if self.format == Some(FormatSetting::Json) || self.logfile.is_some() {
            return ColorChoice::Never;
        }
        match self.color {
            Some(ColorSetting::Always) => ColorChoice::Always,
            Some(ColorSetting::Never) => ColorChoice::Never,
            Some(ColorSetting::Auto) | None => AutoStream::choice(&std::io::stdout()),
        }
    }

    /// Returns the options for libtest-mimic. verdikt applies the filters and runs the threads
    /// itself, so libtest-mimic gets no filter and one thread, and only prints results in order.
    pub fn to_libtest_mimic(&self) -> libtest_mimic::Arguments {
        let format = match self.format {
            None if self.quiet => Some(FormatSetting::Terse),
            format => format,
        };
        libtest_mimic::Arguments {
            list: self.list,
            ignored: self.ignored,
            include_ignored: self.include_ignored,
            bench: self.bench,
            color: self.color,
            format,
            logfile: self.logfile.clone(),
            test_threads: Some(1),
            ..libtest_mimic::Arguments::default()
        }
    }
}
