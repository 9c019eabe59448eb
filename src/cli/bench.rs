use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::context::{Common, Exit, Format, note, print, seconds};
use crate::bench::{Baseline, Benchmark, Plan, Untimed};
use crate::error::{Diagnostics, Error, Result};
use crate::model::Verdict;
use crate::parallel;
use crate::report::bench::{html, json as document, text};
use crate::report::status;
use crate::words::count;
use crate::workspace::{Case, Entry, Selection, Solution, Suite, Workspace, write};

const EXAMPLES: &str = "\
Examples:
  verdikt bench open-the-lock --case far-500 --html lock.html
  verdikt bench open-the-lock --solution string --solution packed --per-case
  verdikt bench open-the-lock --save-baseline before    then edit a solution, and:
  verdikt bench open-the-lock --baseline before";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// [default: every problem]
    problem: Option<String>,
    /// Time only the solutions whose names contain one of these
    #[arg(short, long, value_name = "FILTER")]
    solution: Vec<String>,
    /// Time only the cases whose ids contain one of these; all are still checked
    #[arg(short, long, value_name = "FILTER")]
    case: Vec<String>,
    /// How long to time each problem
    #[arg(short, long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    time: Duration,
    /// Show every case's times
    #[arg(long)]
    per_case: bool,
    /// Also write the results as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Keep the solutions as they are now, to compare with later
    #[arg(long, value_name = "NAME")]
    save_baseline: Option<Baseline>,
    /// Time each solution beside its earlier self
    #[arg(long, value_name = "NAME")]
    baseline: Option<Baseline>,
}

pub fn run(common: &Common, arguments: &Arguments) -> Result<Exit> {
    let workspace = common.workspace()?;
    let mut diagnostics = Diagnostics::default();
    let mut suites = select(&workspace, arguments, &mut diagnostics)?;
    let baseline = arguments.baseline.as_ref();
    if let Some(baseline) = baseline {
        enter_earlier_selves(&workspace, baseline, &mut suites)?;
    }

    let rerun = common.rerun();
    let is_wanted = &|case: &Case| matches_any(&arguments.case, &case.id);
    let plan =
        Plan { builder: workspace.builder(common.strict), is_wanted, budget: arguments.time, baseline };
    let is_current =
        |solution: &Solution| baseline.is_none_or(|baseline| !solution.id.ends_with(&baseline.id_of("")));
    let (mut benchmarks, mut has_failed, mut kept) = (Vec::new(), false, 0);
    for suite in &suites {
        let benchmark = status::narrate(|say| Benchmark::run(&plan, suite, say, &mut diagnostics));
        if common.format == Format::Text {
            print(&text::render(&benchmark, arguments.per_case, &rerun))?;
        }
        // That an old version fails today's cases is no failure of today's.
        let current = benchmark.untimed.iter().filter(|each| is_current(&each.judgement.entry.solution));
        has_failed |= current.filter_map(Untimed::verdict).any(Verdict::is_failure);
        if let Some(saved) = &arguments.save_baseline {
            let ranked = benchmark.timed.iter().filter(|timed| is_current(timed.solution));
            let saves = ranked.map(|timed| saved.save(&workspace, &suite.problem.name, timed.solution));
            kept += saves.filter_map(|save| diagnostics.keep(save)).count();
        }
        benchmarks.push(benchmark);
    }
    if let Some(saved) = &arguments.save_baseline {
        note(&format!("Saved {} to the baseline `{}`.\n", count(kept, "ranked solution"), saved.name));
    }
    if let Some(path) = &arguments.html {
        diagnostics.drop_repeats();
        let page = html::page(&benchmarks, &diagnostics.errors);
        diagnostics.keep(write::replace(path, page.as_bytes()));
    }
    let problems =
        benchmarks.iter().map(|benchmark| document::problem(benchmark, arguments.per_case, &rerun));
    common.finish("", json!({"problems": Vec::from_iter(problems)}), has_failed, diagnostics)
}

fn matches_any(filters: &[String], name: &str) -> bool {
    filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
}

/// The problems that have something to time, with only the chosen solutions as entries.
fn select(workspace: &Workspace, arguments: &Arguments, diagnostics: &mut Diagnostics) -> Result<Vec<Suite>> {
    let all = &Selection::default();
    let threads = parallel::cores();
    let mut suites = match &arguments.problem {
        Some(problem) => {
            workspace.discover_among(&[workspace.problem_named(problem)?], all, threads, diagnostics)
        }
        None => workspace.discover(all, threads, diagnostics),
    };
    suites.retain_mut(|suite| {
        suite.entries.retain(|Entry { solution, .. }| {
            solution.expects.is_none() && matches_any(&arguments.solution, &solution.id)
        });
        !suite.entries.is_empty() && suite.cases.iter().any(|case| matches_any(&arguments.case, &case.id))
    });
    let has_solution =
        |filter: &str| suites.iter().flat_map(Suite::solutions).any(|solution| solution.id.contains(filter));
    let has_case =
        |filter: &str| suites.iter().flat_map(|suite| &suite.cases).any(|case| case.id.contains(filter));
    let idle = arguments.solution.iter().find(|filter| !has_solution(filter));
    let fault = match idle.or(arguments.case.iter().find(|filter| !has_case(filter))) {
        _ if suites.is_empty() && diagnostics.errors.is_empty() => {
            "there is nothing to time: check --solution and --case".to_owned()
        }
        Some(filter) if !suites.is_empty() => format!("`{filter}` matches nothing to time"),
        _ => return Ok(suites),
    };
    let remedy = "solutions that are meant to fail are never timed, and `verdikt list` shows what there is";
    Err(Error::new(format!("{fault}; {remedy}")))
}

fn enter_earlier_selves(workspace: &Workspace, baseline: &Baseline, suites: &mut [Suite]) -> Result<()> {
    let mut found = 0;
    for suite in suites {
        for index in 0..suite.entries.len() {
            let Entry { solution, cases } = &suite.entries[index];
            if let Some(solution) = baseline.earlier_self(workspace, &suite.problem.name, solution)? {
                suite.entries.push(Entry { solution, cases: cases.clone() });
                found += 1;
            }
        }
    }
    if found == 0 { Err(baseline.missing(workspace)) } else { Ok(()) }
}
