use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use maud::Markup;
use serde_json::{Value, json};

use super::context::{Common, Exit, Format, note, print, seconds};
use crate::bench::{Baseline, Benchmark, Plan, Untimed};
use crate::error::{Diagnostics, Error, Result};
use crate::growth::Growth;
use crate::inputs::Ladder;
use crate::language::Builder;
use crate::model::Verdict;
use crate::parallel;
use crate::report::page::page;
use crate::report::{self, status};
use crate::words::{Say, count};
use crate::workspace::write::OutputKind;
use crate::workspace::{Case, Entry, IdFilter, Selection, Solution, Suite, Workspace};

const DEFAULT_TIME: Duration = Duration::from_secs(5);
const DEFAULT_TIME_OF_GROWTH: Duration = Duration::from_secs(10);
const HTML_REPORT: OutputKind = OutputKind {
    name: "an HTML report",
    remedy: "give --html the name of a new file, such as bench.html",
    is_own: |text| {
        text.starts_with("<!DOCTYPE html>") && text.contains("<title>verdikt bench</title>")
    },
};
const EXAMPLES: &str = "\
Examples:
  verdikt bench open-the-lock --case far-500 --html lock.html
  verdikt bench open-the-lock --solution string --solution packed --per-case
  verdikt bench open-the-lock --growth                  will it be too slow?
  verdikt bench open-the-lock --save-baseline before    then edit a solution, and:
  verdikt bench open-the-lock --baseline before";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// [default: every problem]
    problem: Option<String>,
    /// Time only the solutions whose names contain one of these, or at these paths
    #[arg(short, long, value_name = "FILTER")]
    solution: Vec<String>,
    /// Time only the cases whose ids contain one of these, or at these paths; all are still checked
    #[arg(short, long, value_name = "FILTER")]
    case: Vec<String>,
    /// How long to time each problem [default: 5, or 10 with --growth]
    #[arg(short, long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Time them on valid inputs of rising size, up to the largest
    #[arg(long, conflicts_with_all = ["case", "per_case", "save_baseline", "baseline"])]
    growth: bool,
    /// Let only this size grow, such as nums.length or k [default: all together]
    #[arg(long, value_name = "NAME", requires = "growth")]
    size: Option<String>,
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

/// What each problem came to.
#[derive(Default)]
struct Results {
    documents: Vec<Value>,
    sections: Vec<Markup>,
    has_failed: bool,
    diagnostics: Diagnostics,
}

pub fn run(common: &Common, arguments: &Arguments) -> Result<Exit> {
    let workspace = common.workspace()?;
    if let Some(path) = &arguments.html {
        HTML_REPORT.check(path)?;
    }
    let mut results = Results::default();
    let suites = select(&workspace, arguments, &mut results.diagnostics)?;
    let time = if arguments.growth {
        time_growth
    } else {
        time_cases
    };
    time(common, arguments, &workspace, suites, &mut results)?;
    let Results {
        documents,
        sections,
        has_failed,
        mut diagnostics,
    } = results;
    if let Some(path) = &arguments.html {
        diagnostics.drop_repeats();
        let page = page(&sections, &diagnostics.errors);
        diagnostics.keep(HTML_REPORT.write(path, page.as_bytes()));
    }
    common.finish("", json!({"problems": documents}), has_failed, diagnostics)
}

fn time_growth(
    common: &Common,
    arguments: &Arguments,
    workspace: &Workspace,
    suites: Vec<Suite>,
    results: &mut Results,
) -> Result<()> {
    let Results {
        documents,
        sections,
        has_failed,
        diagnostics,
    } = results;
    let (builder, rerun) = (&workspace.builder(common.strict), &common.rerun());
    let budget = arguments.time.unwrap_or(DEFAULT_TIME_OF_GROWTH);
    let mut refusals = Vec::new();
    for suite in &suites {
        let ladder = match Ladder::build(builder, suite, arguments.size.as_deref()) {
            Ok(ladder) => ladder,
            // An error about the problem as a whole says that it has no inputs of rising size. Any other is
            // about a broken file, such as a generator that crashes.
            Err(refusal) if refusal.path == Some(suite.folder()) => {
                refusals.push(refusal);
                continue;
            }
            Err(error) => {
                diagnostics.errors.push(error);
                continue;
            }
        };
        let growth =
            status::narrate(|say| Growth::run(builder, suite, ladder, budget, say, diagnostics));
        let Some(growth) = diagnostics.keep(growth) else {
            continue;
        };
        if common.format == Format::Text {
            print(&report::growth::text::render(&growth, rerun))?;
        }
        *has_failed |= growth.has_failed();
        documents.push(report::growth::json::problem(&growth, rerun));
        sections.extend(
            arguments
                .html
                .as_ref()
                .map(|_| report::growth::html::section(&growth)),
        );
    }
    // Among many problems, some have nothing that grows.
    let has_others = refusals.len() < suites.len();
    if has_others {
        &mut diagnostics.warnings
    } else {
        &mut diagnostics.errors
    }
    .extend(refusals);
    Ok(())
}

fn time_cases(
    common: &Common,
    arguments: &Arguments,
    workspace: &Workspace,
    mut suites: Vec<Suite>,
    results: &mut Results,
) -> Result<()> {
    let Results {
        documents,
        sections,
        has_failed,
        diagnostics,
    } = results;
    let baseline = arguments.baseline.as_ref();
    let builder = workspace.builder(common.strict);
    if let Some(baseline) = baseline {
        enter_earlier_selves(workspace, &builder, baseline, &mut suites, diagnostics)?;
    }

    let rerun = common.rerun();
    let cases = Vec::from_iter(
        arguments
            .case
            .iter()
            .map(|typed| IdFilter::of_cases(typed, &suites)),
    );
    let is_wanted = &|case: &Case| is_chosen(&cases, |filter| filter.takes_case(case));
    let budget = arguments.time.unwrap_or(DEFAULT_TIME);
    let plan = Plan {
        builder,
        is_wanted,
        budget,
        baseline,
    };
    let is_current = |solution: &Solution| {
        baseline.is_none_or(|baseline| !solution.id.ends_with(&baseline.id_of("")))
    };
    let mut kept = 0;
    for suite in &suites {
        let benchmark = status::narrate(|say| Benchmark::run(&plan, suite, say, diagnostics));
        if common.format == Format::Text {
            print(&report::bench::text::render(
                &benchmark,
                arguments.per_case,
                &rerun,
            ))?;
        }
        // That an old version fails today's cases is no failure of today's.
        let current = benchmark
            .untimed
            .iter()
            .filter(|each| is_current(&each.judgement.entry.solution));
        *has_failed |= current
            .filter_map(Untimed::verdict)
            .any(Verdict::is_failure);
        if let Some(saved) = &arguments.save_baseline {
            let ranked: Vec<_> = benchmark
                .timed
                .iter()
                .map(|timed| timed.solution)
                .filter(|it| is_current(it))
                .collect();
            let ids: Vec<_> = suite
                .solutions()
                .map(|solution| solution.id.as_str())
                .collect();
            let chosen = if arguments.solution.is_empty() {
                None
            } else {
                Some(&ids[..])
            };
            let count = saved.of_problem(workspace, &plan.builder, suite).save(
                &ranked,
                chosen,
                diagnostics,
            );
            kept += diagnostics.keep(count).unwrap_or(0);
        }
        documents.push(report::bench::json::problem(
            &benchmark,
            arguments.per_case,
            &rerun,
        ));
        sections.extend(
            arguments
                .html
                .as_ref()
                .map(|_| report::bench::html::section(&benchmark)),
        );
    }
    if let Some(saved) = &arguments.save_baseline {
        note(&format!(
            "Saved {} to the baseline `{}`.\n",
            count(kept, "ranked solution"),
            saved.name
        ));
    }
    Ok(())
}

fn is_chosen(filters: &[IdFilter], takes: impl Fn(&IdFilter) -> bool) -> bool {
    filters.is_empty() || filters.iter().any(takes)
}

fn read_suites(
    workspace: &Workspace,
    arguments: &Arguments,
    say: Say,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Suite>> {
    let all = &Selection::default();
    let threads = parallel::cores();
    Ok(match &arguments.problem {
        // `--growth` makes its own inputs, so it needs no case.
        Some(problem) if arguments.growth => {
            vec![workspace.open(&workspace.problem_named(problem)?, say, diagnostics)?]
        }
        None if arguments.growth => workspace.open_all(say, diagnostics),
        Some(problem) => workspace.discover_among(
            &[workspace.problem_named(problem)?],
            all,
            threads,
            say,
            diagnostics,
        ),
        None => workspace.discover(all, threads, say, diagnostics),
    })
}

/// The problems that have something to time, with only the chosen solutions as entries.
fn select(
    workspace: &Workspace,
    arguments: &Arguments,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Suite>> {
    let mut suites = status::narrate(|say| read_suites(workspace, arguments, say, diagnostics))?;
    if let [only] = &suites[..] {
        only.refuse_only_stubs()?;
    }
    let solutions = Vec::from_iter(
        arguments
            .solution
            .iter()
            .map(|typed| IdFilter::of_solutions(typed, &suites)),
    );
    let cases = Vec::from_iter(
        arguments
            .case
            .iter()
            .map(|typed| IdFilter::of_cases(typed, &suites)),
    );
    suites.retain_mut(|suite| {
        suite.entries.retain(|Entry { solution, .. }| {
            solution.expects.is_none()
                && is_chosen(&solutions, |filter| filter.takes_solution(solution))
        });
        let has_case = suite
            .cases
            .iter()
            .any(|case| is_chosen(&cases, |filter| filter.takes_case(case)));
        !suite.entries.is_empty() && (has_case || arguments.growth)
    });
    let has_solution = |filter: &IdFilter| {
        suites
            .iter()
            .flat_map(Suite::solutions)
            .any(|it| filter.takes_solution(it))
    };
    let has_case = |filter: &IdFilter| {
        suites
            .iter()
            .flat_map(|suite| &suite.cases)
            .any(|case| filter.takes_case(case))
    };
    let idle = solutions.iter().find(|filter| !has_solution(filter));
    let fault = match idle
        .or(cases.iter().find(|filter| !has_case(filter)))
        .map(|filter| filter.typed)
    {
        _ if suites.is_empty() && diagnostics.errors.is_empty() => {
            "there is nothing to time: check --solution and --case".to_owned()
        }
        Some(filter) if !suites.is_empty() => format!("`{filter}` matches nothing to time"),
        _ => return Ok(suites),
    };
    let remedy =
        "solutions that are meant to fail are never timed, and `verdikt list` shows what there is";
    Err(Error::new(format!("{fault}; {remedy}")))
}

fn enter_earlier_selves(
    workspace: &Workspace,
    builder: &Builder,
    baseline: &Baseline,
    suites: &mut [Suite],
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    let mut has_any = false;
    for suite in suites {
        let saved = baseline.of_problem(workspace, builder, suite);
        let mut earlier = Vec::new();
        for Entry { solution, cases } in &suite.entries {
            match saved.earlier_self(solution, diagnostics) {
                Ok(None) => continue,
                Ok(Some(solution)) => earlier.push(Entry {
                    solution,
                    cases: cases.clone(),
                }),
                Err(error) => diagnostics.errors.push(error),
            }
            has_any = true;
        }
        suite.entries.extend(earlier);
    }
    if has_any {
        Ok(())
    } else {
        Err(baseline.missing(workspace))
    }
}
