use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use clap::Parser;
use clap::builder::FalseyValueParser;

use super::context::{Common, Exit, Format, at_least_one, note, print, print_errors, print_json};
use super::editor;
use super::watch::Watcher;
use crate::error::{Error, Result};
use crate::judge::{Judge, Judgement, Options};
use crate::language::rust;
use crate::parallel;
use crate::report::style::{FAINT, STRONG, paint};
use crate::report::{failure, json, junit, status, summary, trials};
use crate::words::{quoted_list, shorten};
use crate::workspace::{CASES, SOLUTIONS, Selection, Suite, Survey, Workspace, write};

const FAILURES_IN_FULL: usize = 3;
const EXAMPLES: &str = "\
A trial is named problem::solution::case.

Examples:
  verdikt test open-the-lock             one problem
  verdikt test packed_bfs.rs::examples   one file of cases, on one solution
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
    /// Run every case of a solution, even after three TLEs
    #[arg(long, env = "VERDIKT_RUN_ALL", value_parser = FalseyValueParser::new())]
    run_all: bool,
    /// How many solutions to build or run at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = at_least_one)]
    jobs: Option<usize>,
    /// Show every failure in full, not only the first few of each solution
    #[arg(short, long)]
    verbose: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub fn run(common: &Common, arguments: &Arguments) -> Result<Exit> {
    let workspace = common.workspace()?;
    let selection = Selection {
        filters: arguments.filters.clone(),
        skips: arguments.skip.clone(),
        exact: arguments.exact,
        within: Vec::new(),
    };
    if !arguments.watch {
        return judge_once(common, arguments, &workspace, &selection);
    }
    let (mut watcher, mut within) = (Watcher::new(&workspace), Vec::new());
    loop {
        judge_once(common, arguments, &workspace, &Selection { within, ..selection.clone() })?;
        print_errors(editor::refresh(&workspace).err().as_slice());
        note(&(paint(FAINT, "watching cases/ and solutions/; Ctrl-C stops") + "\n"));
        let changed = watcher.changes();
        let names: Vec<_> = changed.iter().map(|path| path.to_string_lossy()).collect();
        note(&format!("\n{}\n", paint(STRONG, format_args!("changed: {}", shorten(&names.join(", "), 200)))));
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
    let builder = common.builder(workspace);
    let Survey { suites, mut errors, mut warnings } = thread::scope(|scope| {
        scope.spawn(|| rust::look_for_compiler(&builder));
        workspace.survey(selection, threads)
    });
    if errors.is_empty() && selection.within.is_empty() {
        errors.extend(unmatched(selection, &suites));
    }

    let judge = Judge::new(
        &builder,
        &suites,
        Options { threads, isolate: arguments.isolate, run_all: arguments.run_all },
    );
    let total: usize = suites.iter().flat_map(|suite| &suite.entries).map(|entry| entry.cases.len()).sum();
    let progress = || match (judge.progress.judged.load(Relaxed), judge.progress.failed.load(Relaxed)) {
        (0, _) => "building".to_owned(),
        (judged, failed) => format!("judged {judged} of {total}, {failed} failed"),
    };
    let judgements = status::show_during(progress, || judge.run());

    warnings.extend(judgements.iter().filter_map(|judgement| judgement.warning.clone()));
    let rerun = common.rerun();
    if let Some(path) = &arguments.junit {
        errors.extend(write::replace(path, junit::render(&judgements, &errors, &rerun).as_bytes()).err());
    }
    errors.extend(Judgement::distinct_errors(&judgements));
    if common.format == Format::Json {
        print_json(&json::test(&judgements, &errors, &warnings, &rerun))?;
    } else {
        let most_in_full = if arguments.verbose { usize::MAX } else { FAILURES_IN_FULL };
        let blocks =
            judgements.iter().flat_map(|judgement| failure::of_solution(judgement, most_in_full, &rerun));
        print(&(blocks.map(|block| block + "\n").collect::<String>() + &summary::tables(&judgements)))?;
        common.warn(&warnings);
        print_errors(&errors);
        print(&summary::totals(&judgements, errors.len()))?;
    }
    Ok(Exit::of(judgements.iter().any(Judgement::has_failed), &errors))
}

/// A filter that matches nothing is a slip, and must not look like success.
fn unmatched(selection: &Selection, suites: &[Suite]) -> Option<Error> {
    let is_matched = |filter: &&String| {
        let alone = Selection { filters: vec![(*filter).clone()], ..selection.clone() };
        let mut entries =
            suites.iter().flat_map(|suite| suite.entries.iter().map(move |entry| (suite, entry)));
        entries.any(|(suite, entry)| trials::names(suite, entry).iter().any(|name| alone.selects(name)))
    };
    let idle: Vec<_> = match &selection.filters[..] {
        [_] if !suites.is_empty() => Vec::new(),
        filters => filters.iter().filter(|filter| !is_matched(filter)).collect(),
    };
    let remedy = "trials are named problem::solution::case, and `verdikt list` shows what there is";
    match (&idle[..], suites) {
        ([], [_, ..]) => None,
        ([], []) => Some(Error::new(format!("--skip leaves no trial to run; {remedy}"))),
        ([first, ..], _) => {
            let remedy = filter_for_path(first)
                .map_or(remedy.to_owned(), |filter| format!("did you mean `{filter}`?"));
            Some(Error::new(format!("no trial matches {}; {remedy}", quoted_list(idle))))
        }
    }
}

/// A shell completes paths, so people try those of solutions and of problems' folders.
fn filter_for_path(path: &str) -> Option<String> {
    match path.trim_end_matches('/').split('/').collect::<Vec<_>>()[..] {
        [.., CASES | SOLUTIONS, problem] => Some(format!("{problem}::")),
        [.., SOLUTIONS, problem, solution] => Some(format!("{problem}::{solution}")),
        _ => None,
    }
}
