//! The judge as a `cargo test` target. This is the only user of libtest-mimic.

mod arguments;

use std::env;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};
use std::thread;

use anstream::{AutoStream, ColorChoice};
use libtest_mimic::{ColorSetting, Completion, Failed, FormatSetting, Trial};

use self::arguments::Arguments;
use crate::error::{Diagnostics, Error, Result};
use crate::judge::{Judgement, Options, judge};
use crate::language::Builder;
use crate::parallel;
use crate::report::failure::Rerun;
use crate::report::trials::{self, Status};
use crate::report::{style, summary};
use crate::words::QUIET;
use crate::worker::{sandbox, supervisor};
use crate::workspace::write::OutputKind;
use crate::workspace::{Entry, Selection, Suite, Workspace};

/// No solution is called this, as it has no extension.
const ERROR_PART: &str = "::error::";
const FAILURE: u8 = 101;
const LOG: OutputKind = OutputKind {
    name: "a test log",
    remedy: "give --logfile the name of a new file",
    is_own: is_test_log,
};

pub fn run(words: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments = Arguments::read(words);
    end_quietly_on_closed_pipe();
    if let Some(path) = &arguments.logfile
        && let Err(error) = LOG.write(path.as_ref(), b"")
    {
        anstream::eprint!("{}", style::error(&error));
        return ExitCode::from(FAILURE);
    }
    let run = Run {
        selection: arguments.selection(),
        colors: colors(&arguments),
        arguments,
    };
    // cargo starts a test in its package's folder, and leaves the shell's in this variable.
    let here = PathBuf::from(env::var_os("PWD").unwrap_or_default());
    match workspace() {
        Ok(workspace) => Run {
            selection: run.selection.with_places(&workspace, &here),
            ..run
        }
        .in_workspace(&workspace),
        Err(error) => {
            libtest_mimic::run(&run.arguments.for_mimic(), run.error_trials(&[error])).exit_code()
        }
    }
}

/// cargo gives --logfile to every test target, so the log may be that of Rust's own harness.
fn is_test_log(text: &str) -> bool {
    let first_line = text.trim_start().lines().next().unwrap_or_default();
    let pattern = r#"^(running \d+ tests?|\{ "type": "suite".*|(ok|failed|ignored)(: .*)? [\w:]+|.+::.+: test)$"#;
    regex_lite::Regex::new(pattern)
        .expect("the pattern is valid")
        .is_match(first_line)
}

fn workspace() -> Result<Workspace> {
    // Read now and not at compile time: nextest can run an archived binary on another machine.
    match ["VERDIKT_ROOT", "CARGO_MANIFEST_DIR"].map(|name| env::var_os(name).map(PathBuf::from)) {
        [None, Some(package)] => {
            Workspace::at(&Workspace::root_above(&package, "set VERDIKT_ROOT")?)
        }
        [root, _] => Workspace::find(root.as_deref()),
    }
}

fn is_set(variable: &str) -> bool {
    env::var(variable).is_ok_and(|value| {
        !matches!(
            &*value.to_lowercase(),
            "" | "0" | "n" | "no" | "f" | "false" | "off"
        )
    })
}

fn colors(arguments: &Arguments) -> ColorChoice {
    let is_for_a_program =
        arguments.format == Some(FormatSetting::Json) || arguments.logfile.is_some();
    match arguments.color {
        _ if is_for_a_program => ColorChoice::Never,
        Some(ColorSetting::Always) => ColorChoice::Always,
        Some(ColorSetting::Never) => ColorChoice::Never,
        _ => AutoStream::choice(&std::io::stdout()),
    }
}

/// libtest-mimic unwraps its writes.
fn end_quietly_on_closed_pipe() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        if !info
            .payload_as_str()
            .is_some_and(|message| message.contains("BrokenPipe"))
        {
            usual(info);
        }
        // Trials wait for the judge's thread, so they must not outlive it.
        std::process::exit(FAILURE.into());
    }));
}

struct Run {
    arguments: Arguments,
    selection: Selection,
    colors: ColorChoice,
}

/// An entry's trials, once the judge has them.
type Pending = Arc<OnceLock<Vec<trials::Trial>>>;

impl Run {
    fn in_workspace(&self, workspace: &Workspace) -> ExitCode {
        let threads = self
            .arguments
            .test_threads
            .map_or_else(parallel::cores, usize::from);
        let builder = workspace
            .builder(is_set("VERDIKT_STRICT"))
            .sanitizing(is_set("VERDIKT_SANITIZE"));
        let (
            mut suites,
            Diagnostics {
                errors,
                mut warnings,
            },
        ) = self.discover(workspace, threads);
        let mut trials = self.error_trials(&errors);
        let mut pending = Vec::new();
        for suite in &mut suites {
            for entry in std::mem::take(&mut suite.entries) {
                let names = suite.trial_names(&entry).into_iter();
                let statuses = Pending::default();
                if let Some(reason) = missing_toolchain(&builder, suite, &entry) {
                    trials.extend(names.map(|name| self.unrunnable_trial(name, reason.clone())));
                } else {
                    let judged = names
                        .enumerate()
                        .map(|(index, name)| self.trial(name, statuses.clone(), index));
                    trials.extend(judged);
                    pending.push(statuses);
                    suite.entries.push(entry);
                }
            }
        }
        let mimic = self.arguments.for_mimic();
        if self.arguments.list || self.arguments.ignored || self.arguments.bench {
            return libtest_mimic::run(&mimic, trials).exit_code();
        }

        supervisor::start_ahead();
        let options = Options {
            threads,
            isolate: is_set("VERDIKT_ISOLATE"),
            run_all: is_set("VERDIKT_RUN_ALL"),
            transcribe: false,
        };
        let report = |position: usize, judgement: &Judgement| {
            pending[position].get_or_init(|| trials::of(judgement, &Rerun::CargoTest));
        };
        let (judgements, conclusion) = thread::scope(|scope| {
            let reporter = scope.spawn(|| libtest_mimic::run(&mimic, trials));
            let judgements =
                parallel::with_deep_stack(|| judge(&builder, &suites, options, QUIET, report));
            (judgements, reporter.join())
        });
        warnings.extend(
            judgements
                .iter()
                .filter_map(|judgement| judgement.warning.clone()),
        );
        warnings.extend(sandbox::warning());
        let tables =
            String::from_iter(warnings.iter().map(style::warning)) + &summary::tables(&judgements);
        // The trials have been reported, so a table that cannot be written changes nothing.
        let _ = match self.arguments.format {
            Some(FormatSetting::Json) => anstream::stderr().write_all(tables.as_bytes()),
            _ => AutoStream::new(std::io::stdout(), self.colors).write_all(tables.as_bytes()),
        };
        conclusion.map_or(ExitCode::from(FAILURE), |conclusion| conclusion.exit_code())
    }

    fn discover(&self, workspace: &Workspace, threads: usize) -> (Vec<Suite>, Diagnostics) {
        let mut diagnostics = Diagnostics::default();
        let suites = workspace.discover(&self.selection, threads, QUIET, &mut diagnostics);
        if self.names_errors() {
            diagnostics = Diagnostics::default();
            workspace.discover(&Selection::default(), threads, QUIET, &mut diagnostics);
        } else if self.selection.exact && !self.selection.filters.is_empty() && !suites.is_empty() {
            // nextest asks for each trial by its whole name, and must get that trial alone.
            diagnostics.errors.clear();
        }
        (suites, diagnostics)
    }

    fn names_errors(&self) -> bool {
        self.selection
            .filters
            .iter()
            .any(|filter| filter.contains(ERROR_PART))
    }

    /// An error is a trial that fails. One in a file that a filter reaches is never filtered out.
    fn error_trials(&self, errors: &[Error]) -> Vec<Trial> {
        let filters = if self.names_errors() {
            self.selection.filters.clone()
        } else {
            Vec::new()
        };
        let selection = Selection {
            filters,
            ..self.selection.clone()
        };
        let name = |error: &Error| {
            let problem = error
                .path
                .as_ref()
                .filter(|path| path.is_relative())
                .and_then(|path| path.iter().nth(1));
            let problem = problem.map_or("workspace".into(), |name| name.to_string_lossy());
            format!("{problem}{ERROR_PART}{}", error.place().unwrap_or_default())
        };
        let colors = self.colors;
        let selected = trials::of_errors(errors, name)
            .into_iter()
            .filter(|trial| selection.selects(&trial.name));
        selected
            .map(|trial| {
                Trial::ignorable_test(trial.name, move || completion(&trial.status, colors))
            })
            .collect()
    }

    fn trial(&self, name: String, statuses: Pending, index: usize) -> Trial {
        let colors = self.colors;
        Trial::ignorable_test(name, move || {
            completion(&statuses.wait()[index].status, colors)
        })
    }

    /// Listed as ignored, for nextest, which shows a trial ignored at run time as passed.
    /// Otherwise ignored at run time, which is the only way to show the reason.
    fn unrunnable_trial(&self, name: String, reason: String) -> Trial {
        let Arguments {
            list,
            ignored,
            include_ignored,
            ..
        } = self.arguments;
        let is_forced = ignored || include_ignored;
        let reason = style::safe(reason);
        let run = move || {
            if is_forced {
                Err(reason.into())
            } else {
                Ok(Completion::ignored_with(reason))
            }
        };
        Trial::ignorable_test(name, run).with_ignored_flag(list || is_forced)
    }
}

fn completion(status: &Status, colors: ColorChoice) -> Result<Completion, Failed> {
    match status {
        Status::Passed => Ok(Completion::Completed),
        Status::Skipped(reason) => Ok(Completion::ignored_with(style::safe(reason))),
        Status::Failed(_, report) | Status::Error(report) => Err(if colors == ColorChoice::Never {
            style::plain(report).into()
        } else {
            report.into()
        }),
    }
}

fn missing_toolchain(builder: &Builder, suite: &Suite, entry: &Entry) -> Option<String> {
    let helpers = [
        &suite.helpers.checker,
        &suite.helpers.validator,
        &suite.helpers.interactor,
    ];
    [&entry.solution.source]
        .into_iter()
        .chain(helpers.into_iter().flatten())
        .find_map(|source| builder.reason_to_skip(source.language))
}
