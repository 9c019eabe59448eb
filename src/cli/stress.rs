use std::time::{Duration, Instant};

use clap::Args;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::context::{Common, Exit, at_least_one, seconds};
use crate::error::Result;
use crate::judge::Rules;
use crate::model::Verdict;
use crate::report::failure::{field, first_lines, heading};
use crate::report::style::{indent, safe};
use crate::report::{status, stress as report, units};
use crate::stress::{Budget, Caveat, Finding, Lineup, Panel, Search, Space, Supply};
use crate::words::count;
use crate::workspace::Suite;

const DEFAULT_RUNS: u64 = 100_000;
const DEFAULT_TIME: Duration = Duration::from_secs(10);
const RULED_OUT_HINT: &str =
    "if the problem rules this input out, say so with constraints in problem.json, or a validator";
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
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    runs: Option<usize>,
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

/// The JSON document, and the text that says the same.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Account {
    #[serde(skip)]
    text: String,
    seed: u64,
    runs: u64,
    counterexample: Option<Json>,
    slowest: Option<Json>,
    saved: Option<String>,
    compile_errors: Vec<Json>,
    warnings: Json,
}

pub fn run(common: &Common, arguments: &Arguments) -> Result<Exit> {
    let workspace = common.workspace()?;
    let (suite, mut errors) = workspace.open(&arguments.problem)?;
    let (builder, interface) = (common.builder(&workspace), &suite.problem.interface);
    let Lineup { members, reference, rejected, mut warnings } = status::show_during(
        || "building".to_owned(),
        || Lineup::build(&builder, &suite, &arguments.solution, arguments.reference.as_deref()),
    )?;
    let seed = arguments.seed.unwrap_or_else(|| fastrand::u64(..1 << 32));
    let mut account = Account { seed, ..Account::default() };
    rejected.iter().for_each(|(id, output)| account.add_compile_error(id, output));

    if !members.is_empty() {
        let space = Space::new(interface, &suite.cases);
        let supply = Supply::build(&builder, &suite, &space, arguments.max_size.unwrap_or(usize::MAX))?;
        let panel = Panel::new(members, Rules::build(&builder, &suite)?.referee(&suite.problem), interface);
        let (mut search, start) = (Search::new(panel, supply, seed, arguments.budget()), Instant::now());
        let finding = status::narrate(|say| match arguments.slowest {
            true => search.for_slowest(&suite.cases, say),
            false => search.for_counterexample(say),
        });
        let elapsed = start.elapsed();
        let settled = finding.and_then(|finding| {
            account.add_finding(&finding, &search, &suite)?;
            let Some(hearing) = finding.hearing() else {
                warnings.extend(search.shallowness(&suite));
                return Ok(());
            };
            if !arguments.save {
                // A search for the slowest follows measured times, which no seed repeats.
                let repeat = if arguments.slowest { String::new() } else { format!("--seed {seed} ") };
                account.text += &field("keep it", &format!("run again with {repeat}--save"));
                return Ok(());
            }
            let saved = search.save(&workspace, &suite, hearing, reference)?;
            let bless = common.rerun().verdikt("bless", &[&suite.problem.name]);
            account.text += &report::saved(&saved, reference.is_some(), &bless);
            account.saved = Some(saved.path.to_string_lossy().into_owned());
            Ok(())
        });
        errors.extend(settled.err());
        if errors.is_empty() && search.supply.refuses_most() {
            warnings.push(search.supply.shortage(&suite));
        }
        account.runs = search.runs;
        let inputs = count(search.runs as usize, "input");
        account.text += &format!("{inputs} in {}, seed {seed}\n", units::duration(elapsed));
    }
    account.warnings = common.warn(&warnings);
    let has_failed = !rejected.is_empty() || account.counterexample.is_some();
    common.finish(&account.text, &account, has_failed, &errors)
}

impl Account {
    fn add_compile_error(&mut self, id: &str, output: &str) {
        self.text += &heading(Verdict::CompileError.code(), id);
        self.text += &(indent(&safe(first_lines(output, 40, 300)), 2) + "\n");
        self.compile_errors.push(json!({"solution": id, "message": output}));
    }

    /// Fails if nothing was found because next to nothing was tried.
    fn add_finding(&mut self, finding: &Finding, search: &Search, suite: &Suite) -> Result<()> {
        let (members, interface) = (&search.panel.members, &suite.problem.interface);
        match finding {
            Finding::Nothing if search.runs == 0 || search.is_starved() => {
                return Err(search.supply.shortage(suite));
            }
            Finding::Nothing => self.text += &report::nothing(members),
            Finding::Counterexample { hearing, first_size, caveat } => {
                self.text += &report::counterexample(hearing, members, interface, *first_size, *caveat);
                if suite.helpers.validator.is_none() && suite.helpers.generator.is_none() {
                    self.text += &field("hint", RULED_OUT_HINT);
                }
                let found = self.counterexample.insert(report::json(hearing, members, interface));
                found["passesAlone"] = json!(*caveat == Some(Caveat::PassesAlone));
            }
            Finding::Slowest(hearing) => {
                self.text += &report::slowest(hearing, members, interface);
                self.slowest = Some(report::json(hearing, members, interface));
            }
        }
        Ok(())
    }
}

impl Arguments {
    fn budget(&self) -> Budget {
        let (runs, time) = match (self.runs, self.time) {
            (None, None) => (DEFAULT_RUNS, Some(DEFAULT_TIME)),
            (runs, time) => (runs.map_or(u64::MAX, |runs| runs as u64), time),
        };
        Budget { runs, time, shrink_time: self.shrink_time }
    }
}
