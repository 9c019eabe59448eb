//! `verdikt test`: judges the solutions on the stored cases, once or whenever a file is saved.
//!
//! A *trial* is one solution on one case, and its name is `problem::solution::case`. The filters on
//! the command line select trials by that name.

use std::path::{Path, PathBuf};
use std::{mem, thread};

use clap::Parser;
use clap::builder::FalseyValueParser;

use super::editor;
use super::options::{GlobalOptions, SanitizeOption, parse_positive};
use super::output::{self, CommandOutput, ExitStatus, OutputFormat};
use super::watch::Watcher;
use crate::error::{Diagnostics, Error, Result};
use crate::files::write::OutputKind;
use crate::judge::{JudgeOptions, Judgement, judge};
use crate::language::rust::Rust;
use crate::language::{Builder, Language};
use crate::parallel;
use crate::report::invocation::Invocation;
use crate::report::json::TestBody;
use crate::report::progress::with_progress;
use crate::report::style::{self, BOLD, DIM, paint};
use crate::report::{failure, junit, summary};
use crate::words::{quoted_list, shorten};
use crate::worker::supervisor;
use crate::workspace::{Selection, Suite, Workspace};

/// Without `--verbose`, this many failures of each solution are shown in full.
const MAX_FULL_REPORTS: usize = 3;
const MAX_FILE_LIST_CHARS: usize = 200;
/// `--junit` may overwrite an earlier report, but no other file.
const JUNIT_REPORT: OutputKind = OutputKind {
    name: "a JUnit report",
    remedy: "give --junit the name of a new file, such as report.xml",
    is_from_verdikt: is_junit_report,
};
const AFTER_HELP: &str = "\
A trial is one solution on one case, and its name is problem::solution::case. A FILTER can be
any part of such a name, a path, or @PROBLEM for exactly one problem.

Examples:
  verdikt test open-the-lock             judge one problem
  verdikt test packed_bfs.rs::examples   judge one solution on one file of cases
  verdikt test solutions/a/brute.py      judge the solution at this path
  verdikt test @a                        judge the problem `a`, not every name with an a in it
  verdikt test --watch                   judge again whenever a file is saved";

#[derive(Parser)]
#[command(after_help = AFTER_HELP)]
pub struct TestArguments {
    /// Judge only the trials that match one of these filters [default: all trials]
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Make each filter match a whole trial name, not a part of one
    #[arg(long)]
    exact: bool,
    /// Leave out the trials that match this filter
    #[arg(long, value_name = "FILTER")]
    skip: Vec<String>,
    /// Keep running, and whenever a file is saved, judge the affected trials again
    #[arg(short, long)]
    watch: bool,
    /// Run each case in a new process
    #[arg(long, env = "VERDIKT_ISOLATE", value_parser = FalseyValueParser::new())]
    isolate: bool,
    #[command(flatten)]
    sanitize: SanitizeOption,
    /// Run all of a solution's cases, even after it has exceeded the time limit three times
    #[arg(long, env = "VERDIKT_RUN_ALL", value_parser = FalseyValueParser::new())]
    run_all: bool,
    /// How many solutions to build or run at once [default: the number of CPU cores]
    #[arg(short, long, value_name = "N", value_parser = parse_positive)]
    jobs: Option<usize>,
    /// Show every failure in full, not only the first few of each solution
    #[arg(short, long)]
    verbose: bool,
    /// Also write the results to this file as JUnit XML; an earlier report is replaced
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

fn is_junit_report(text: &str) -> bool {
    text.starts_with("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"verdikt\"")
}

pub fn run(global: &GlobalOptions, arguments: &TestArguments) -> Result<ExitStatus> {
    let workspace = global.find_workspace()?;
    if let Some(path) = &arguments.junit {
        JUNIT_REPORT.check(path)?;
    }
    let current_folder = Path::new("");
    let selection = Selection::new(&arguments.filters, &arguments.skip, arguments.exact)
        .with_paths_resolved(&workspace, current_folder);
    if arguments.watch {
        watch(global, arguments, workspace, selection)
    } else {
        judge_once(global, arguments, &workspace, &selection)
    }
}

/// Judges the selected trials, and then judges the affected ones after every change to a file.
/// It returns only if the output cannot be written.
fn watch(
    global: &GlobalOptions,
    arguments: &TestArguments,
    workspace: Workspace,
    mut selection: Selection,
) -> Result<ExitStatus> {
    let mut watcher = Watcher::new(workspace);
    loop {
        match watcher.reload_config() {
            Ok(()) => {
                judge_once(global, arguments, watcher.workspace(), &selection)?;
                if let Err(error) = editor::refresh_project(watcher.workspace()) {
                    output::print_to_stderr(&style::error(&error));
                }
            }
            Err(error) => output::print_fatal_error(global.format, "test", error),
        }
        let message = "watching cases/, solutions/ and your libraries; press Ctrl-C to stop";
        output::print_to_stderr(&format!("{}\n", paint(DIM, message)));

        let changed = watcher.wait_for_changes();
        print_changed_files(&changed);
        // The next run judges only the affected trials. If any trial may be affected, the list is
        // empty, and then all the selected trials are judged.
        selection.required_prefixes = watcher.affected_trials(&changed).unwrap_or_default();
    }
}

fn print_changed_files(paths: &[PathBuf]) {
    let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
    let line = format!(
        "changed: {}",
        shorten(&names.join(", "), MAX_FILE_LIST_CHARS)
    );
    output::print_to_stderr(&format!("\n{}\n", paint(BOLD, line)));
}

fn judge_once(
    global: &GlobalOptions,
    arguments: &TestArguments,
    workspace: &Workspace,
    selection: &Selection,
) -> Result<ExitStatus> {
    let builder = workspace
        .builder(global.strict)
        .with_sanitizers(arguments.sanitize.is_on());
    thread::scope(|scope| {
        // If all builds are cached, the slowest step of a run is to ask rustc for its version. So
        // that step starts now, in the background. Only a Rust build waits for the answer, and that
        // build reports any error.
        scope.spawn(|| {
            if workspace.has_solution_in(&Rust) {
                let _ = Rust.check_tools(&builder);
            }
        });
        // The helper processes that run the solutions also start in the background.
        scope.spawn(supervisor::start_early);
        judge_and_report(global, arguments, workspace, selection, &builder)
    })
}

fn judge_and_report(
    global: &GlobalOptions,
    arguments: &TestArguments,
    workspace: &Workspace,
    selection: &Selection,
    builder: &Builder,
) -> Result<ExitStatus> {
    let threads = arguments.jobs.unwrap_or_else(parallel::cores);
    let mut diagnostics = Diagnostics::default();
    let suites = with_progress(|progress| {
        workspace.discover(selection, threads, progress, &mut diagnostics)
    });
    // The filters are checked only if nothing else can explain a missing trial. A broken file can,
    // and so can `--watch`, which leaves out the trials that a change does not affect.
    if diagnostics.errors.is_empty() && selection.required_prefixes.is_empty() {
        diagnostics.ok_or_record(check_filters_match(selection, &suites));
    }

    let options = JudgeOptions {
        threads,
        isolate: arguments.isolate,
        run_all: arguments.run_all,
        // The answers and the printed text of cases that pass are not shown, so they are not kept.
        keeps_transcripts: false,
    };
    // The callback is empty, because nothing is printed until every solution has been judged.
    let judgements =
        with_progress(|progress| judge(builder, &suites, options, progress, |_, _| {}));
    let status = print_results(global, arguments, &judgements, diagnostics);
    if !arguments.watch {
        // The process is about to end. The cases are not freed, because that could take a tenth of
        // the run's time.
        mem::forget(suites);
    }
    status
}

fn print_results(
    global: &GlobalOptions,
    arguments: &TestArguments,
    judgements: &[Judgement],
    mut diagnostics: Diagnostics,
) -> Result<ExitStatus> {
    let invocation = global.invocation();
    if let Some(path) = &arguments.junit {
        let xml = junit::render(judgements, &diagnostics.errors, &invocation);
        diagnostics.ok_or_record(JUNIT_REPORT.write(path, xml.as_bytes()));
    }
    for judgement in judgements {
        diagnostics.extend(judgement.diagnostics());
    }
    diagnostics.remove_duplicate_errors();
    let error_count = diagnostics.errors.len();

    // There can be thousands of trials, so only the format that will be printed is filled in.
    let mut results = CommandOutput {
        text: String::new(),
        json: TestBody::default(),
        has_failed: judgements.iter().any(Judgement::has_failed),
        diagnostics,
    };
    if global.format == OutputFormat::Json {
        results.json = TestBody::new(judgements, &invocation);
        return results.print(global.format);
    }
    results.text = render_failures(arguments, judgements, &invocation);
    results.text += &summary::tables(judgements);
    let status = results.print(global.format)?;
    // The totals come last, after the warnings and errors.
    output::print(&summary::totals_line(judgements, error_count))?;
    Ok(status)
}

fn render_failures(
    arguments: &TestArguments,
    judgements: &[Judgement],
    invocation: &Invocation,
) -> String {
    let max_reports = if arguments.verbose {
        usize::MAX
    } else {
        MAX_FULL_REPORTS
    };
    let mut text = String::new();
    for judgement in judgements {
        for report in failure::solution_reports(judgement, max_reports, invocation) {
            text += &report;
            text.push('\n');
        }
    }
    text
}

/// Returns an error if a filter matches no trial. Such a filter is probably misspelt, and the run
/// must not look like a success.
fn check_filters_match(selection: &Selection, suites: &[Suite]) -> Result<()> {
    let has_solutions = suites.iter().any(|suite| !suite.entries.is_empty());
    if !has_solutions && let Some(suite) = suites.first() {
        // Only stubs were selected, and this call returns the error that says so. A stub is a
        // solution that has not been filled in yet.
        return suite.check_not_only_stubs();
    }
    if selection.filters.len() == 1 && !suites.is_empty() {
        // The only filter selected these suites, so there is no need to list their trials.
        return Ok(());
    }
    let unmatched: Vec<&String> = selection
        .filters
        .iter()
        .filter(|filter| !matches_a_trial(filter, selection, suites))
        .collect();
    let advice = "trials are named problem::solution::case, \
                  and `verdikt list` shows the problems and solutions";
    if !unmatched.is_empty() {
        return Err(Error::new(format!(
            "no trial matches {}; {advice}",
            quoted_list(unmatched)
        )));
    }
    if suites.is_empty() {
        return Err(Error::new(format!(
            "--skip leaves no trial to run; {advice}"
        )));
    }
    Ok(())
}

/// Returns true if the selection would have a trial with `filter` as its only filter.
fn matches_a_trial(filter: &str, selection: &Selection, suites: &[Suite]) -> bool {
    let with_one_filter = selection.with_only_filter(filter);
    for suite in suites {
        for entry in &suite.entries {
            if suite
                .trial_names(entry)
                .iter()
                .any(|name| with_one_filter.selects(name))
            {
                return true;
            }
        }
    }
    false
}
