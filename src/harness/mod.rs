//! Runs the judge as a `cargo test` target, which also works under cargo-nextest.
//!
//! Each *trial*, which is one solution on one case, appears as a test with the name
//! `problem::solution::case`. An error in the workspace's files appears as a failing test with the
//! name `problem::error::file`. The libtest-mimic crate prints the results in the format of Rust's
//! built-in test harness, and no other module uses that crate. It calls every test a `Trial`,
//! including a test that stands for an error.
//!
//! libtest-mimic expects to run each test by calling a function. But the judge is much faster when
//! it runs all the cases of a solution together, in one process. So two threads work side by side:
//!
//! - One thread runs the judge. Whenever a solution is finished, it puts the results of all that
//!   solution's trials into the solution's [`PendingResults`].
//! - The other thread runs libtest-mimic. The function of each test only waits for its result.
//!
//! The judge must fill in every `PendingResults`, or the second thread would wait for ever.
//!
//! nextest first lists the trials, and then starts this program once for each of them. Listing
//! must therefore compile nothing, and print nothing but the names.

mod arguments;

use std::env;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};
use std::thread;

use anstream::{AutoStream, ColorChoice};
use libtest_mimic::{Completion, Failed, FormatSetting, Trial};

use self::arguments::LibtestArguments;
use crate::error::{Diagnostics, Error, Result};
use crate::files::write::OutputKind;
use crate::judge::{JudgeOptions, Judgement, judge};
use crate::language::Builder;
use crate::parallel;
use crate::report::invocation::Invocation;
use crate::report::trials::{self, TrialResult, TrialStatus};
use crate::report::{style, summary};
use crate::words::NO_PROGRESS;
use crate::words::terminal_safe;
use crate::worker::{sandbox, supervisor};
use crate::workspace::{Selection, SolutionEntry, Suite, Workspace};

/// The middle of the name of a trial that stands for an error. No solution can be called `error`,
/// because the name of a solution has a file extension.
const ERROR_MARKER: &str = "::error::";
/// The exit code with which Rust's built-in test harness reports a failure.
const FAILURE_EXIT_CODE: u8 = 101;
/// The values of an environment variable that mean "off", as they do for `verdikt test`.
const FALSE_VALUES: [&str; 7] = ["", "0", "n", "no", "f", "false", "off"];
/// `--logfile` may overwrite an earlier log, but no other file.
const TEST_LOG: OutputKind = OutputKind {
    name: "a test log",
    remedy: "give --logfile the name of a new file",
    is_from_verdikt: is_test_log,
};

/// The results of one solution's trials. It is empty until the judge has finished that solution.
type PendingResults = Arc<OnceLock<Vec<TrialResult>>>;

/// Runs or lists the trials. `arguments` is the command line without the program's name.
pub fn run(arguments: Vec<OsString>) -> ExitCode {
    let arguments = LibtestArguments::parse_or_exit(arguments);
    exit_on_panic();
    // libtest-mimic would overwrite any file. This write empties the log first, and fails if the
    // file is something other than an earlier log.
    if let Some(path) = &arguments.logfile
        && let Err(error) = TEST_LOG.write(path.as_ref(), b"")
    {
        anstream::eprint!("{}", style::error(&error));
        return ExitCode::from(FAILURE_EXIT_CODE);
    }
    let mut session = TestSession {
        selection: arguments.selection(),
        colors: arguments.color_choice(),
        threads: arguments
            .test_threads
            .map_or_else(parallel::cores, usize::from),
        arguments,
    };
    let workspace = match find_workspace() {
        Ok(workspace) => workspace,
        Err(error) => return session.run_trials(session.error_trials(&[error])),
    };
    // A filter can be a path, which is relative to the folder of the user's shell. cargo starts a
    // test in the package's folder, but it leaves the shell's folder in PWD.
    let shell_folder = PathBuf::from(env::var_os("PWD").unwrap_or_default());
    session.selection = session
        .selection
        .with_paths_resolved(&workspace, &shell_folder);
    session.test_workspace(&workspace)
}

/// Recognises a log by its first line. cargo passes `--logfile` to every test target, so the log
/// may also have been written by Rust's built-in harness.
fn is_test_log(text: &str) -> bool {
    let first_line_patterns = [
        r"running \d+ tests?",                // the usual format
        r#"\{ "type": "suite".*"#,            // --format json
        r"(ok|failed|ignored)(: .*)? [\w:]+", // the built-in harness
        r".+::.+: test",                      // --list
    ];
    let pattern = format!("^({})$", first_line_patterns.join("|"));
    let regex = regex_lite::Regex::new(&pattern).expect("the pattern is valid");
    regex.is_match(text.trim_start().lines().next().unwrap_or_default())
}

/// Opens the workspace at `VERDIKT_ROOT`, or else the one that holds the package under test.
fn find_workspace() -> Result<Workspace> {
    if let Some(root) = env::var_os("VERDIKT_ROOT") {
        return Workspace::find(Some(&PathBuf::from(root)));
    }
    // This is read now, and not at compile time, because nextest can build a test on one machine
    // and run it on another.
    match env::var_os("CARGO_MANIFEST_DIR") {
        Some(package) => {
            let root = Workspace::find_root_above(&PathBuf::from(package), "set VERDIKT_ROOT")?;
            Workspace::from_root(&root)
        }
        None => Workspace::find(None),
    }
}

fn is_turned_on(variable: &str) -> bool {
    env::var(variable).is_ok_and(|value| !FALSE_VALUES.contains(&value.to_lowercase().as_str()))
}

/// Makes a panic in any thread end the whole process. Otherwise, after a panic in the judge's
/// thread, the trials would wait for their results for ever.
fn exit_on_panic() {
    let default_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // libtest-mimic panics if its output is closed, as in `cargo test | head`. That is not
        // worth a message.
        let message = panic.payload_as_str().unwrap_or_default();
        if !message.contains("BrokenPipe") {
            default_hook(panic);
        }
        std::process::exit(FAILURE_EXIT_CODE.into());
    }));
}

/// The settings of one `cargo test` run.
struct TestSession {
    arguments: LibtestArguments,
    selection: Selection,
    colors: ColorChoice,
    threads: usize,
}

impl TestSession {
    fn test_workspace(&self, workspace: &Workspace) -> ExitCode {
        let builder = workspace
            .builder(is_turned_on("VERDIKT_STRICT"))
            .with_sanitizers(is_turned_on("VERDIKT_SANITIZE"));
        let (mut suites, diagnostics) = self.discover(workspace);
        let mut trials = self.error_trials(&diagnostics.errors);
        let mut pending = Vec::new();
        for suite in &mut suites {
            self.add_trials(&builder, suite, &mut trials, &mut pending);
        }
        // `--ignored` selects only the trials that cannot run, and `--bench` selects no trial.
        let needs_no_judging =
            self.arguments.list || self.arguments.ignored || self.arguments.bench;
        if needs_no_judging {
            return self.run_trials(trials);
        }

        // The helper processes that run the solutions start now, to be ready after the builds.
        supervisor::start_early();
        let (judgements, exit_code) = thread::scope(|scope| {
            let printer = scope.spawn(|| self.run_trials(trials));
            let judgements = parallel::with_deep_stack(|| self.judge(&builder, &suites, &pending));
            (judgements, printer.join())
        });
        self.print_summary(&judgements, diagnostics.warnings);
        exit_code.unwrap_or(ExitCode::from(FAILURE_EXIT_CODE))
    }

    /// Reads the problems that have selected trials, and returns them with the errors to report.
    fn discover(&self, workspace: &Workspace) -> (Vec<Suite>, Diagnostics) {
        let mut diagnostics = Diagnostics::default();
        let suites =
            workspace.discover(&self.selection, self.threads, NO_PROGRESS, &mut diagnostics);
        let asks_for_exact_trials = self.selection.exact && !self.selection.filters.is_empty();
        if self.has_filter_for_errors() {
            // A filter that contains `::error::` matches no solution, so the file with the error
            // has not been read yet. All problems are therefore read now, only to collect their
            // errors.
            diagnostics = Diagnostics::default();
            workspace.discover(
                &Selection::default(),
                self.threads,
                NO_PROGRESS,
                &mut diagnostics,
            );
        } else if asks_for_exact_trials && !suites.is_empty() {
            // nextest asks for each trial by its whole name, and must get only that trial.
            diagnostics.errors.clear();
        }
        (suites, diagnostics)
    }

    fn has_filter_for_errors(&self) -> bool {
        self.selection
            .filters
            .iter()
            .any(|filter| filter.contains(ERROR_MARKER))
    }

    /// Returns a failing trial for each error.
    ///
    /// The errors are in files that the selected trials need, so each is reported even if its own
    /// name matches no filter. Only `--skip`, or a filter that contains `::error::`, can leave one
    /// out.
    fn error_trials(&self, errors: &[Error]) -> Vec<Trial> {
        let mut selection = self.selection.clone();
        if !self.has_filter_for_errors() {
            selection.filters.clear();
        }
        let colors = self.colors;
        let mut selected = Vec::new();
        for TrialResult { name, status, .. } in trials::from_errors(errors, error_trial_name) {
            if selection.selects(&name) {
                selected.push(Trial::ignorable_test(name, move || {
                    to_test_result(&status, colors)
                }));
            }
        }
        selected
    }

    /// Adds the suite's trials to `trials`. A solution that lacks a compiler or an interpreter is
    /// removed from the suite. Each of the other solutions gets an item in `pending`, in the order
    /// in which the judge numbers them.
    fn add_trials(
        &self,
        builder: &Builder,
        suite: &mut Suite,
        trials: &mut Vec<Trial>,
        pending: &mut Vec<PendingResults>,
    ) {
        for entry in std::mem::take(&mut suite.entries) {
            let names = suite.trial_names(&entry);
            if let Some(reason) = missing_toolchain(builder, suite, &entry) {
                for name in names {
                    trials.push(self.trial_without_toolchain(name, &reason));
                }
                continue;
            }
            let results = PendingResults::default();
            for (index, name) in names.into_iter().enumerate() {
                trials.push(self.waiting_trial(name, Arc::clone(&results), index));
            }
            pending.push(results);
            suite.entries.push(entry);
        }
    }

    /// Returns a trial that waits for the judge, and then reports the result at `index`.
    fn waiting_trial(&self, name: String, results: PendingResults, index: usize) -> Trial {
        let colors = self.colors;
        Trial::ignorable_test(name, move || {
            to_test_result(&results.wait()[index].status, colors)
        })
    }

    /// Returns a trial that cannot run. It is ignored, unless the user asks to run ignored trials.
    fn trial_without_toolchain(&self, name: String, reason: &str) -> Trial {
        let reason = terminal_safe(reason);
        if self.arguments.ignored || self.arguments.include_ignored {
            return Trial::ignorable_test(name, || Err(reason.into())).with_ignored_flag(true);
        }
        // A trial can show its reason only if it starts and then reports that it is ignored. But
        // nextest would count that as a pass, so a listing marks the trial as ignored beforehand.
        Trial::ignorable_test(name, || Ok(Completion::ignored_with(reason)))
            .with_ignored_flag(self.arguments.list)
    }

    /// Has libtest-mimic run or list the trials, and print the results.
    fn run_trials(&self, trials: Vec<Trial>) -> ExitCode {
        libtest_mimic::run(&self.arguments.to_libtest_mimic(), trials).exit_code()
    }

    /// Judges every solution, and fills in its item of `pending` as soon as it is finished.
    fn judge<'a>(
        &self,
        builder: &Builder,
        suites: &'a [Suite],
        pending: &[PendingResults],
    ) -> Vec<Judgement<'a>> {
        let options = JudgeOptions {
            threads: self.threads,
            isolate: is_turned_on("VERDIKT_ISOLATE"),
            run_all: is_turned_on("VERDIKT_RUN_ALL"),
            // The answers and the printed text of cases that pass are not needed.
            keeps_transcripts: false,
        };
        judge(builder, suites, options, NO_PROGRESS, |index, judgement| {
            // This stores the results, and wakes the trials that are waiting for them.
            pending[index]
                .get_or_init(|| trials::from_judgement(judgement, &Invocation::CargoTest));
        })
    }

    /// Prints the warnings, and the table of results for each problem.
    fn print_summary(&self, judgements: &[Judgement], mut warnings: Vec<Error>) {
        for judgement in judgements {
            if let Some(warning) = &judgement.warning {
                warnings.push(warning.clone());
            }
        }
        if let Some(warning) = sandbox::warning() {
            warnings.push(warning);
        }
        let mut text: String = warnings.iter().map(style::warning).collect();
        text += &summary::tables(judgements);
        // The trials have been reported already, so a failed write does not change the result.
        // With `--format json`, standard output must hold only JSON, so the text goes to standard
        // error.
        let _ = if self.arguments.format == Some(FormatSetting::Json) {
            anstream::stderr().write_all(text.as_bytes())
        } else {
            AutoStream::new(std::io::stdout(), self.colors).write_all(text.as_bytes())
        };
    }
}

/// Returns `PROBLEM::error::FILE:LINE`. For an error that belongs to no problem, PROBLEM is
/// `workspace`.
fn error_trial_name(error: &Error) -> String {
    let location = error.location().unwrap_or_default();
    // The problem is the second part of a path such as cases/two-sum/examples.json.
    if let Some(path) = &error.path
        && path.is_relative()
        && let Some(problem) = path.iter().nth(1)
    {
        format!("{}{ERROR_MARKER}{location}", problem.display())
    } else {
        format!("workspace{ERROR_MARKER}{location}")
    }
}

fn to_test_result(status: &TrialStatus, colors: ColorChoice) -> Result<Completion, Failed> {
    match status {
        TrialStatus::Passed => Ok(Completion::Completed),
        TrialStatus::Skipped { reason } => Ok(Completion::ignored_with(terminal_safe(reason))),
        TrialStatus::Failed { report, .. } | TrialStatus::Error { report } => {
            if colors == ColorChoice::Never {
                Err(style::strip_styles(report).into())
            } else {
                Err(report.into())
            }
        }
    }
}

/// Says which compiler or interpreter is missing for the solution, or for the problem's checker,
/// validator or interactor. Returns `None` if all of them can run.
fn missing_toolchain(builder: &Builder, suite: &Suite, entry: &SolutionEntry) -> Option<String> {
    let sources = [
        Some(&entry.solution.source),
        suite.helpers.checker.as_ref(),
        suite.helpers.validator.as_ref(),
        suite.helpers.interactor.as_ref(),
    ];
    sources
        .into_iter()
        .flatten()
        .find_map(|source| builder.reason_to_skip(source.language))
}
