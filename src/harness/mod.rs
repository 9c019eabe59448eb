//! The judge as a `cargo test` target. This is the only user of libtest-mimic.

mod arguments;

use std::collections::HashSet;
use std::env;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};
use std::thread;

use anstream::{AutoStream, ColorChoice};
use libtest_mimic::{ColorSetting, Completion, FormatSetting, Trial};

use self::arguments::Arguments;
use crate::error::{Error, Result};
use crate::judge::{Judge, Options};
use crate::language::Builder;
use crate::parallel;
use crate::report::failure::Rerun;
use crate::report::trials::{self, Status};
use crate::report::{style, summary};
use crate::workspace::{Entry, Selection, Suite, Survey, Workspace};

/// No solution is called this, as it has no extension.
const ERROR_PART: &str = "::error::";
const FAILURE: u8 = 101;

pub fn run(words: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments = Arguments::read(words);
    end_quietly_on_closed_pipe();
    if let Some(Err(error)) = arguments
        .logfile
        .as_ref()
        .map(|path| std::fs::File::create(path).map_err(Error::io(path, "write it")))
    {
        anstream::eprint!("{}", style::error(&error));
        return ExitCode::from(FAILURE);
    }
    let run = Run { selection: arguments.selection(), colors: colors(&arguments), arguments };
    match workspace() {
        Ok(workspace) => run.in_workspace(&workspace),
        Err(error) => libtest_mimic::run(&run.arguments.for_mimic(), run.error_trials(&[error])).exit_code(),
    }
}

fn workspace() -> Result<Workspace> {
    // Read now and not at compile time: nextest can run an archived binary on another machine.
    match ["VERDIKT_ROOT", "CARGO_MANIFEST_DIR"].map(|name| env::var_os(name).map(PathBuf::from)) {
        [None, Some(package)] => Workspace::above(&package, "set VERDIKT_ROOT"),
        [root, _] => Workspace::find(root.as_deref()),
    }
}

fn is_set(variable: &str) -> bool {
    env::var(variable)
        .is_ok_and(|value| !matches!(&*value.to_lowercase(), "" | "0" | "n" | "no" | "f" | "false" | "off"))
}

fn colors(arguments: &Arguments) -> ColorChoice {
    match arguments.color {
        _ if arguments.format == Some(FormatSetting::Json) || arguments.logfile.is_some() => {
            ColorChoice::Never
        }
        Some(ColorSetting::Always) => ColorChoice::Always,
        Some(ColorSetting::Never) => ColorChoice::Never,
        _ => AutoStream::choice(&std::io::stdout()),
    }
}

/// libtest-mimic unwraps its writes.
fn end_quietly_on_closed_pipe() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        if !info.payload_as_str().is_some_and(|message| message.contains("BrokenPipe")) {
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

/// An entry's statuses, once the judge has them.
type Pending = Arc<OnceLock<Vec<Status>>>;

impl Run {
    fn in_workspace(&self, workspace: &Workspace) -> ExitCode {
        let threads = self.arguments.test_threads.map_or_else(parallel::cores, usize::from);
        let builder = Builder::new(workspace, is_set("VERDIKT_STRICT"));
        let Survey { mut suites, errors, warnings } = self.survey(workspace, threads);
        let mut trials = self.error_trials(&errors);
        let mut pending = Vec::new();
        for suite in &mut suites {
            let mut entries = std::mem::take(&mut suite.entries);
            entries.retain(|entry| {
                let (missing, statuses) = (missing_toolchain(&builder, suite, entry), Pending::default());
                let names = trials::names(suite, entry).into_iter().enumerate();
                trials.extend(names.map(|(index, name)| match &missing {
                    Some(reason) => self.unrunnable_trial(name, reason.clone()),
                    None => self.trial(name, statuses.clone(), index),
                }));
                pending.extend(missing.is_none().then_some(statuses));
                missing.is_none()
            });
            suite.entries = entries;
        }
        let mimic = self.arguments.for_mimic();
        if self.arguments.list || self.arguments.ignored || self.arguments.bench {
            return libtest_mimic::run(&mimic, trials).exit_code();
        }

        let options =
            Options { threads, isolate: is_set("VERDIKT_ISOLATE"), run_all: is_set("VERDIKT_RUN_ALL") };
        let judge = Judge::new(&builder, &suites, options);
        let (judgements, conclusion) = thread::scope(|scope| {
            let reporter = scope.spawn(|| libtest_mimic::run(&mimic, trials));
            let judgements = parallel::with_deep_stack(|| {
                judge.run_reporting(|position, judgement| {
                    pending[position].get_or_init(|| {
                        trials::statuses(judgement, &Rerun::CargoTest)
                            .into_iter()
                            .map(|(status, _)| status)
                            .collect()
                    });
                })
            });
            (judgements, reporter.join())
        });
        let tables = warnings
            .iter()
            .chain(judgements.iter().filter_map(|judgement| judgement.warning.as_ref()))
            .map(style::warning)
            .collect::<String>()
            + &summary::tables(&judgements);
        // The trials have been reported, so a table that cannot be written changes nothing.
        let _ = match self.arguments.format {
            Some(FormatSetting::Json) => anstream::stderr().write_all(tables.as_bytes()),
            _ => AutoStream::new(std::io::stdout(), self.colors).write_all(tables.as_bytes()),
        };
        conclusion.map_or(ExitCode::from(FAILURE), |conclusion| conclusion.exit_code())
    }

    fn survey(&self, workspace: &Workspace, threads: usize) -> Survey {
        let mut survey = workspace.survey(&self.selection, threads);
        if self.names_errors() {
            survey.errors = workspace.survey(&Selection::default(), threads).errors;
        } else if self.selection.exact && !self.selection.filters.is_empty() && !survey.suites.is_empty() {
            // nextest asks for each trial by its whole name, and must get that trial alone.
            survey.errors.clear();
        }
        survey
    }

    fn names_errors(&self) -> bool {
        self.selection.filters.iter().any(|filter| filter.contains(ERROR_PART))
    }

    /// An error is a trial that fails. One in a file that a filter reaches is never filtered out.
    fn error_trials(&self, errors: &[Error]) -> Vec<Trial> {
        let selection = Selection {
            filters: if self.names_errors() { self.selection.filters.clone() } else { Vec::new() },
            ..self.selection.clone()
        };
        let mut taken = HashSet::new();
        let trial = |error: &Error| {
            let problem =
                error.path.as_ref().filter(|path| path.is_relative()).and_then(|path| path.iter().nth(1));
            let base = format!(
                "{}{ERROR_PART}{}",
                problem.map_or("workspace".into(), |name| name.to_string_lossy()),
                error.place().unwrap_or_default()
            );
            let base = style::safe(base).replace(['\n', '\t'], " ");
            let numbered =
                std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}#{number}")));
            let name = numbered.into_iter().find(|name| taken.insert(name.clone()))?;
            let report = tint(self.colors, &style::error(error));
            selection.selects(&name).then(|| Trial::test(name, move || Err(report.into())))
        };
        errors.iter().filter_map(trial).collect()
    }

    fn trial(&self, name: String, statuses: Pending, index: usize) -> Trial {
        let colors = self.colors;
        Trial::ignorable_test(name, move || match &statuses.wait()[index] {
            Status::Passed => Ok(Completion::Completed),
            Status::Skipped(reason) => Ok(Completion::ignored_with(style::safe(reason))),
            Status::Failed(_, report) | Status::Error(report) => Err(tint(colors, report).into()),
        })
    }

    /// Listed as ignored, for nextest, which shows a trial ignored at run time as passed.
    /// Otherwise ignored at run time, which is the only way to show the reason.
    fn unrunnable_trial(&self, name: String, reason: String) -> Trial {
        let Arguments { list, ignored, include_ignored, .. } = self.arguments;
        let (is_forced, reason) = (ignored || include_ignored, style::safe(reason));
        let run = move || if is_forced { Err(reason.into()) } else { Ok(Completion::ignored_with(reason)) };
        Trial::ignorable_test(name, run).with_ignored_flag(list || is_forced)
    }
}

fn tint(colors: ColorChoice, report: &str) -> String {
    if colors == ColorChoice::Never { style::plain(report) } else { report.to_owned() }
}

fn missing_toolchain(builder: &Builder, suite: &Suite, entry: &Entry) -> Option<String> {
    let helpers = [&suite.helpers.checker, &suite.helpers.validator].into_iter().flatten();
    std::iter::once(&entry.solution.source)
        .chain(helpers)
        .find_map(|source| builder.reason_to_skip(source.language))
}
