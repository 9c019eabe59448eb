//! libtest's command line, parsed here because libtest-mimic takes only a part of it.

use std::ffi::OsString;
use std::num::NonZero;

use clap::Parser;
use libtest_mimic::{ColorSetting, FormatSetting};

use crate::workspace::Selection;

#[derive(Parser)]
#[command(name = "cargo test --", about = "Judges every solution on every case", after_help = AFTER_HELP, args_override_self = true)]
pub struct Arguments {
    /// Run only the trials whose names contain one of these
    filters: Vec<String>,
    /// Match whole names
    #[arg(long)]
    exact: bool,
    /// Leave out the trials whose names contain this
    #[arg(long, value_name = "FILTER")]
    skip: Vec<String>,
    /// List the trials and run nothing
    #[arg(long)]
    pub list: bool,
    /// Run only the trials whose toolchain is missing
    #[arg(long)]
    pub ignored: bool,
    /// Also run the trials whose toolchain is missing
    #[arg(long)]
    pub include_ignored: bool,
    /// How many solutions to build or run at once
    #[arg(long, env = "RUST_TEST_THREADS", value_name = "N")]
    pub test_threads: Option<NonZero<usize>>,
    /// One character for each trial
    #[arg(short, long)]
    quiet: bool,
    #[arg(long, value_enum)]
    pub color: Option<ColorSetting>,
    #[arg(long, value_enum)]
    pub format: Option<FormatSetting>,
    /// Write the results to this file
    #[arg(long, value_name = "PATH")]
    pub logfile: Option<String>,
    #[arg(long, hide = true)]
    pub bench: bool,
    /// Flags that cargo hands to every target, and that change nothing here.
    #[arg(long = "nocapture", hide = true, aliases = HARMLESS.split(' '))]
    _harmless: bool,
    #[arg(short = 'Z', long = "shuffle-seed", hide = true)]
    _harmless_with_value: Vec<String>,
}

const HARMLESS: &str = "no-capture show-output test report-time ensure-time shuffle exclude-should-panic force-run-in-process";
const AFTER_HELP: &str = "Set VERDIKT_ISOLATE, VERDIKT_RUN_ALL or VERDIKT_STRICT to 1 for the options of `verdikt test`.";

impl Arguments {
    pub fn read(words: impl IntoIterator<Item = OsString>) -> Self {
        Self::parse_from(std::iter::once("cargo test --".into()).chain(words))
    }

    pub fn selection(&self) -> Selection {
        Selection::new(&self.filters, &self.skip, self.exact)
    }

    /// Filtering and threads are ours, so libtest-mimic only reports, in order.
    pub fn for_mimic(&self) -> libtest_mimic::Arguments {
        libtest_mimic::Arguments {
            list: self.list,
            ignored: self.ignored,
            include_ignored: self.include_ignored,
            bench: self.bench,
            color: self.color,
            format: self.format.or(self.quiet.then_some(FormatSetting::Terse)),
            logfile: self.logfile.clone(),
            test_threads: Some(1),
            ..libtest_mimic::Arguments::default()
        }
    }
}
