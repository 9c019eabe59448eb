use std::num::NonZero;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use serde_json::json;

use super::context::{Common, Exit, seconds};
use crate::error::{Error, Result};
use crate::json::case_layout;
use crate::judge::Rules;
use crate::model::Verdict;
use crate::report::failure::{field, first_lines, heading};
use crate::report::style::{GOOD, indent, paint, safe};
use crate::report::{status, stress as report, units};
use crate::stress::{Budget, Caveat, Finding, Hearing, Lineup, Panel, Search, Space, Supply};
use crate::words::count;
use crate::workspace::{Suite, Workspace};

const DEFAULT_RUNS: u64 = 100_000;
const DEFAULT_TIME: Duration = Duration::from_secs(10);
const EXAMPLES: &str = "\
Examples:
  verdikt stress two-sum                                 all solutions against each other
  verdikt stress two-sum --reference brute.rs --save     keep what it finds, with brute.rs's answer
  verdikt stress two-sum --solution fast.rs --slowest    the input on which fast.rs takes longest";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    problem: String,
    /// Use only the solutions named. One that is meant to fail joins the rest, and only if named
    #[arg(short, long, value_name = "FILE")]
    solution: Vec<String>,
    /// The solution to trust for a saved case's answer
    #[arg(long, value_name = "FILE")]
    reference: Option<String>,
    /// How many inputs to try [default: 100000, or as many as fit in 10 s]
    #[arg(long, value_name = "N")]
    runs: Option<NonZero<u64>>,
    /// How long to search
    #[arg(short, long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Repeat an earlier run's inputs
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Keep lists and strings this short, where the constraints allow
    #[arg(long, value_name = "N")]
    max_size: Option<usize>,
    /// How long to shrink what is found
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    shrink_time: Duration,
    /// Look for the input that takes longest
    #[arg(long)]
    slowest: bool,
    /// Store what is found as a case
    #[arg(long)]
    save: bool,
}

pub fn run(common: &Common, arguments: &Arguments) -> Result<Exit> {
    let workspace = common.workspace()?;
    let (suite, mut errors) = workspace.open(&arguments.problem)?;
    let (builder, interface) = (common.builder(&workspace), &suite.problem.interface);
    let lineup = status::show_during(
        || "building".to_owned(),
        || Lineup::build(&builder, &suite, &arguments.solution, arguments.reference.as_deref()),
    )?;
    let mut text = lineup
        .rejected
        .iter()
        .map(|(id, output)| {
            heading(Verdict::CompileError.code(), id) + &indent(&safe(first_lines(output, 40, 300)), 2) + "\n"
        })
        .collect::<String>();
    let seed = arguments.seed.unwrap_or_else(|| fastrand::u64(..1 << 32));
    let rejected: Vec<_> =
        lineup.rejected.iter().map(|(id, output)| json!({"solution": id, "message": output})).collect();
    let mut body = json!({"seed": seed, "runs": 0, "counterexample": null, "slowest": null, "saved": null, "compileErrors": rejected, "warnings": []});
    if lineup.members.is_empty() {
        return common.finish(&text, body, true, &errors);
    }

    let mut warnings = lineup.warnings;
    let space = Space::new(interface, &suite.cases);
    let supply = Supply::build(&builder, &suite, &space, arguments.max_size.unwrap_or(usize::MAX))?;
    let panel =
        Panel::new(lineup.members, Rules::build(&builder, &suite)?.referee(&suite.problem), interface);
    let (mut search, start) = (Search::new(panel, supply, seed, arguments.budget()), Instant::now());
    let finding = status::narrate(|say| match arguments.slowest {
        true => {
            search.for_slowest(&suite.cases.iter().map(|case| case.input.clone()).collect::<Vec<_>>(), say)
        }
        false => search.for_counterexample(say),
    });
    let tally = format!(
        "{} in {}, seed {seed}",
        count(search.runs as usize, "input"),
        units::duration(start.elapsed())
    );
    body["runs"] = json!(search.runs);

    // A search for the slowest follows measured times, which no seed repeats.
    let repeat = if arguments.slowest { String::new() } else { format!("--seed {seed} ") };
    let members = search.panel.members.clone();
    let to_save = match &finding {
        Err(error) => {
            errors.push(error.clone());
            None
        }
        Ok(Finding::Nothing) => {
            errors.extend(
                (search.runs == 0 || search.is_starved())
                    .then(|| Error::at(suite.folder(), shortage(&search, &suite))),
            );
            let verdict = if members.len() == 1 {
                "no crash or limit found; one solution has no other to check its answers"
            } else {
                "nothing found"
            };
            text.extend((search.runs > 0).then(|| paint(GOOD, verdict) + "\n"));
            None
        }
        Ok(Finding::Counterexample { hearing, first_size, caveat }) => {
            text += &report::counterexample(hearing, &members, interface, *first_size, *caveat);
            if suite.helpers.validator.is_none() && suite.helpers.generator.is_none() {
                text += &field(
                    "hint",
                    "if the problem rules this input out, say so with constraints in problem.json, or a validator",
                );
            }
            body["counterexample"] = report::json(hearing, &members, interface);
            body["counterexample"]["passesAlone"] = json!(*caveat == Some(Caveat::PassesAlone));
            Some((hearing, "stress"))
        }
        Ok(Finding::Slowest(hearing)) => {
            text += &report::slowest(hearing, &members, interface);
            body["slowest"] = report::json(hearing, &members, interface);
            Some((hearing, "slowest"))
        }
    };
    match to_save
        .filter(|_| arguments.save)
        .map(|(hearing, stem)| save(common, &workspace, &mut search, hearing, stem, lineup.reference, &suite))
    {
        Some(Ok((path, remark))) => {
            text += &field("saved", &safe(format_args!("{}{remark}", path.display())));
            body["saved"] = json!(path.to_string_lossy());
        }
        Some(Err(error)) => errors.push(error),
        None => text.extend(to_save.map(|_| field("keep it", &format!("run again with {repeat}--save")))),
    }
    if errors.is_empty()
        && search.supply.refused > 100
        && search.supply.refused * 10 > search.supply.drawn * 9
    {
        warnings.push(Error::at(suite.folder(), shortage(&search, &suite)));
    }
    body["warnings"] = common.warn(&warnings);
    let has_failed = !lineup.rejected.is_empty() || matches!(finding, Ok(Finding::Counterexample { .. }));
    common.finish(&format!("{text}{tally}\n"), body, has_failed, &errors)
}

impl Arguments {
    fn budget(&self) -> Budget {
        let (runs, time) = match (self.runs, self.time) {
            (None, None) => (DEFAULT_RUNS, Some(DEFAULT_TIME)),
            (runs, time) => (runs.map_or(u64::MAX, u64::from), time),
        };
        Budget { runs, time, shrink_time: self.shrink_time }
    }
}

fn shortage(search: &Search, suite: &Suite) -> String {
    let Supply { refused, drawn, last_objection, .. } = &search.supply;
    if suite.helpers.validator.is_none() {
        return format!(
            "{refused} of {drawn} tries gave no input that meets the constraints; relax them, or write a generator"
        );
    }
    let remedy = match suite.helpers.generator {
        Some(_) => "correct the validator, or the generator",
        None => "tighten the constraints, or write a generator",
    };
    let said = if last_objection.is_empty() { "" } else { "\nIt last said:\n" };
    format!(
        "the validator rejects nearly everything ({refused} of {drawn} inputs); {remedy}{said}{last_objection}"
    )
}

/// The case's file, and what else to say about it.
fn save(
    common: &Common,
    workspace: &Workspace,
    search: &mut Search,
    hearing: &Hearing,
    stem: &str,
    reference: Option<usize>,
    suite: &Suite,
) -> Result<(PathBuf, String)> {
    let expected = search.panel.settled_answer(hearing, reference)?;
    let _lock = workspace.lock()?;
    // Another command may have added cases since we read them.
    let (current, _) = workspace.read_whole(&suite.problem.name)?;
    if let Some(stored) =
        current.cases.iter().chain(&current.unanswered).find(|case| case.input == hearing.input)
    {
        return Ok((stored.path.to_path_buf(), format!(" has this input already, as `{}`", stored.id)));
    }
    let note =
        format!("from stress, seed {}: {}", search.seed, report::headline(hearing, &search.panel.members));
    let contents =
        case_layout(&suite.problem.interface, &hearing.input, expected.as_ref(), Some(&note)).to_file();
    let remark = match expected {
        Some(answer) => format!(", expecting {}", answer.brief(60)),
        None => format!(
            ", without `expected`: {}.\nWrite it in, or run `{}` once the solutions agree",
            if reference.is_some() {
                "the reference gave no answer"
            } else {
                "there is no reference or clear majority"
            },
            common.rerun().verdikt("bless", &[&suite.problem.name])
        ),
    };
    Ok((workspace.create_numbered(&suite.folder(), stem, &contents)?, remark))
}
