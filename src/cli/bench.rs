use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::context::{Common, Exit, Format, note, print, seconds};
use crate::bench::{Baseline, Contest};
use crate::error::{Error, Result};
use crate::model::{Case, Verdict};
use crate::parallel;
use crate::report::bench::{html, json as document, text};
use crate::report::status;
use crate::words::count;
use crate::workspace::{Entry, Selection, Suite, Workspace, write};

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
    let (mut suites, mut errors) = select(&workspace, arguments)?;
    let baseline = arguments.baseline.as_ref();
    let current: Vec<_> = suites.iter().map(|suite| suite.entries.len()).collect();
    if let Some(baseline) = baseline {
        enter_earlier_selves(&workspace, baseline, &mut suites)?;
    }

    let (builder, rerun) = (common.builder(&workspace), common.rerun());
    let is_wanted = |case: &Case| matches_any(&arguments.case, &case.id);
    let (mut contests, mut has_failed, mut kept) = (Vec::new(), false, 0);
    for (suite, current) in suites.iter().zip(current) {
        let contest = status::narrate(|say| Contest::hold(&builder, suite, &is_wanted, arguments.time, say));
        if common.format == Format::Text {
            print(&text::render(&contest, baseline, arguments.per_case, &rerun))?;
        }
        // That an old version fails today's cases is no failure of today's.
        let is_current = |id: &String| suite.entries[..current].iter().any(|entry| entry.solution.id == *id);
        let untimed = contest
            .untimed
            .iter()
            .filter(|untimed| is_current(&contest.judgement_of(untimed).entry.solution.id));
        has_failed |= untimed.filter_map(|untimed| contest.verdict_of(untimed)).any(Verdict::is_failure);
        if let Some(saved) = &arguments.save_baseline {
            let solutions =
                contest.timed.iter().map(|timed| timed.solution).filter(|solution| is_current(&solution.id));
            for solution in solutions {
                match saved.save(&workspace, &suite.problem.name, solution) {
                    Ok(()) => kept += 1,
                    Err(error) => errors.push(error),
                }
            }
        }
        errors.extend(contest.errors.iter().cloned());
        contests.push(contest);
    }
    if let Some(saved) = &arguments.save_baseline {
        note(&format!("Saved {} to the baseline `{}`.\n", count(kept, "ranked solution"), saved.name()));
    }
    if let Some(path) = &arguments.html {
        errors.extend(write::replace(path, html::page(&contests, baseline, &errors).as_bytes()).err());
    }
    let problems: Vec<_> = contests
        .iter()
        .map(|contest| document::problem(contest, baseline, arguments.per_case, &rerun))
        .collect();
    common.finish("", json!({"problems": problems}), has_failed, &errors)
}

fn matches_any(filters: &[String], name: &str) -> bool {
    filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
}

/// The problems that have something to time, with only the chosen solutions as entries.
fn select(workspace: &Workspace, arguments: &Arguments) -> Result<(Vec<Suite>, Vec<Error>)> {
    let survey = match &arguments.problem {
        Some(problem) => workspace.survey_problem(
            &workspace.problem_named(problem)?,
            &Selection::default(),
            parallel::cores(),
        ),
        None => workspace.survey(&Selection::default(), parallel::cores()),
    };
    let mut suites = survey.suites;
    for suite in &mut suites {
        suite.entries.retain(|Entry { solution, .. }| {
            solution.expects.is_none() && matches_any(&arguments.solution, &solution.id)
        });
    }
    suites.retain(|suite| {
        !suite.entries.is_empty() && suite.cases.iter().any(|case| matches_any(&arguments.case, &case.id))
    });
    let idle = |filters: &[String], names: &mut dyn Iterator<Item = &String>| {
        let names: Vec<_> = names.collect();
        filters.iter().find(|filter| !names.iter().any(|name| name.contains(*filter))).cloned()
    };
    let idle = idle(
        &arguments.solution,
        &mut suites.iter().flat_map(|suite| &suite.entries).map(|entry| &entry.solution.id),
    )
    .or_else(|| {
        idle(&arguments.case, &mut suites.iter().flat_map(|suite| &suite.cases).map(|case| &case.id))
    });
    let remedy = "solutions that are meant to fail are never timed, and `verdikt list` shows what there is";
    match idle {
        _ if suites.is_empty() && survey.errors.is_empty() => {
            Err(Error::new(format!("there is nothing to time: check --solution and --case; {remedy}")))
        }
        Some(filter) if !suites.is_empty() => {
            Err(Error::new(format!("`{filter}` matches nothing to time; {remedy}")))
        }
        _ => Ok((suites, survey.errors)),
    }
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
