use std::path::{Path, PathBuf};
use std::{mem, thread};

use clap::Parser;
use clap::builder::FalseyValueParser;
use itertools::Itertools;

use super::context::{Checks, Common, Exit, Format, at_least_one, fail, note, print};
use super::editor;
use super::watch::Watcher;
use crate::error::{Diagnostics, Error, Result};
use crate::judge::{Judgement, Options, judge};
use crate::language::Language;
use crate::language::rust::Rust;
use crate::parallel;
use crate::report::style::{self, FAINT, STRONG, paint};
use crate::report::{failure, json, junit, status, summary};
use crate::words::{quoted_list, shorten};
use crate::worker::supervisor;
use crate::workspace::write::OutputKind;
use crate::workspace::{Selection, Suite, Workspace};

const FAILURES_IN_FULL: usize = 3;
const JUNIT_REPORT: OutputKind = OutputKind {
    name: "a JUnit report",
    remedy: "give --junit the name of a new file, such as report.xml",
    is_own: |text| {
        text.starts_with("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"verdikt\"")
    },
};
const EXAMPLES: &str = "\
A trial is named problem::solution::case. A filter that is in no name may be a path, or @PROBLEM.

Examples:
  verdikt test open-the-lock             one problem
  verdikt test packed_bfs.rs::examples   one file of cases, on one solution
  verdikt test solutions/a/brute.py      a solution, a case file or a folder, by its path
  verdikt test @a                        the problem `a`, and no other whose name holds an a
  verdikt test --watch                   judge again whenever a file is saved";

#[derive(Parser)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Judge only the trials whose names contain one of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Match whole names
    #[arg(long)]
    exact: bool,
    /// Leave out the trials whose names contain this
    #[arg(long, value_name = "FILTER")]
    skip: Vec<String>,
    /// Keep running, and judge again what each saved file affects
    #[arg(short, long)]
    watch: bool,
    /// Give each case a fresh process
    #[arg(long, env = "VERDIKT_ISOLATE", value_parser = FalseyValueParser::new())]
    isolate: bool,
    #[command(flatten)]
    checks: Checks,
    /// Run every case of a solution, even after three TLEs
    #[arg(long, env = "VERDIKT_RUN_ALL", value_parser = FalseyValueParser::new())]
    run_all: bool,
    /// How many solutions to build or run at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = at_least_one)]
    jobs: Option<usize>,
    /// Show every failure in full, not only the first few of each solution
    #[arg(short, long)]
    verbose: bool,
    /// Also write the results as JUnit XML, to a new file or over an earlier report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub fn run(common: &Common, arguments: &Arguments) -> Result<Exit> {
    let workspace = common.workspace()?;
    if let Some(path) = &arguments.junit {
        JUNIT_REPORT.check(path)?;
    }
    let selection = Selection::new(&arguments.filters, &arguments.skip, arguments.exact)
        .with_places(&workspace, Path::new(""));
    if !arguments.watch {
        return judge_once(common, arguments, &workspace, &selection);
    }
    let (mut watcher, mut within) = (Watcher::new(workspace), Vec::new());
    loop {
        if let Err(error) = watcher.reload() {
            fail(common.format, "test", error);
        } else {
            judge_once(
                common,
                arguments,
                &watcher.workspace,
                &Selection {
                    within,
                    ..selection.clone()
                },
            )?;
            editor::refresh(&watcher.workspace).unwrap_or_else(|error| note(&style::error(&error)));
        }
        note(
            &(paint(
                FAINT,
                "watching cases/, solutions/ and your libraries; Ctrl-C stops",
            ) + "\n"),
        );
        let changed = watcher.changes();
        let names = changed.iter().map(|path| path.display()).join(", ");
        note(&format!(
            "\n{}\n",
            paint(STRONG, format_args!("changed: {}", shorten(&names, 200)))
        ));
        within = watcher.affected_by(&changed).unwrap_or_default();
    }
}

fn judge_once(
    common: &Common,
    arguments: &Arguments,
    workspace: &Workspace,
    selection: &Selection,
) -> Result<Exit> {
    let threads = arguments.jobs.unwrap_or_else(parallel::cores);
    let options = Options {
        threads,
        isolate: arguments.isolate,
        run_all: arguments.run_all,
        transcribe: false,
    };
    let builder = workspace
        .builder(common.strict)
        .sanitizing(arguments.checks.sanitize);
    thread::scope(|scope| {
        // The slowest question of a warm run. Only a Rust build waits for it, and reports its failure.
        scope.spawn(|| Rust.find_tools(&builder));
        scope.spawn(supervisor::start_ahead);
        let mut diagnostics = Diagnostics::default();
        let suites =
            status::narrate(|say| workspace.discover(selection, threads, say, &mut diagnostics));
        if diagnostics.errors.is_empty() && selection.within.is_empty() {
            diagnostics.errors.extend(unmatched(selection, &suites));
        }
        let judgements = status::narrate(|say| judge(&builder, &suites, options, say, |_, _| {}));
        let exit = report(common, arguments, &judgements, diagnostics);
        if !arguments.watch {
            // The process is about to end, and freeing many cases one by one would take a tenth of the run.
            mem::forget(suites);
        }
        exit
    })
}

fn report(
    common: &Common,
    arguments: &Arguments,
    judgements: &[Judgement],
    mut diagnostics: Diagnostics,
) -> Result<Exit> {
    let rerun = common.rerun();
    if let Some(path) = &arguments.junit {
        let xml = junit::render(judgements, &diagnostics.errors, &rerun);
        diagnostics.keep(JUNIT_REPORT.write(path, xml.as_bytes()));
    }
    judgements
        .iter()
        .for_each(|judgement| diagnostics.absorb(judgement.diagnostics()));
    diagnostics.drop_repeats();
    let has_failed = judgements.iter().any(Judgement::has_failed);
    if common.format == Format::Json {
        return common.finish("", json::test(judgements, &rerun), has_failed, diagnostics);
    }
    let most_in_full = if arguments.verbose {
        usize::MAX
    } else {
        FAILURES_IN_FULL
    };
    let blocks = judgements
        .iter()
        .flat_map(|judgement| failure::of_solution(judgement, most_in_full, &rerun));
    let text = blocks.map(|block| block + "\n").collect::<String>() + &summary::tables(judgements);
    let totals = summary::totals(judgements, diagnostics.errors.len());
    let exit = common.finish(&text, (), has_failed, diagnostics)?;
    print(&totals).map(|()| exit)
}

/// A filter that matches nothing is a slip, and must not look like success.
fn unmatched(selection: &Selection, suites: &[Suite]) -> Option<Error> {
    if let Some(suite) = suites
        .first()
        .filter(|_| suites.iter().all(|suite| suite.entries.is_empty()))
    {
        return suite.refuse_only_stubs().err();
    }
    let is_matched = |filter: &&String| {
        let alone = Selection {
            filters: vec![(*filter).clone()],
            ..selection.clone()
        };
        let mut names = suites.iter().flat_map(|suite| {
            suite
                .entries
                .iter()
                .flat_map(|entry| suite.trial_names(entry))
        });
        names.any(|name| alone.selects(&name))
    };
    let idle: Vec<_> = match &selection.filters[..] {
        [_] if !suites.is_empty() => Vec::new(),
        filters => filters
            .iter()
            .filter(|filter| !is_matched(filter))
            .collect(),
    };
    let remedy = "trials are named problem::solution::case, and `verdikt list` shows what there is";
    match (&idle[..], suites) {
        ([], [_, ..]) => None,
        ([], []) => Some(Error::new(format!(
            "--skip leaves no trial to run; {remedy}"
        ))),
        _ => Some(Error::new(format!(
            "no trial matches {}; {remedy}",
            quoted_list(idle)
        ))),
    }
}
