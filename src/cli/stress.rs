use std::time::Duration;

use clap::Args;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::context::{Checks, Common, Exit, at_least_one, seconds};
use crate::error::{Diagnostics, Result};
use crate::language::Builder;
use crate::report::failure::{compile_error, field};
use crate::report::style::safe;
use crate::report::{status, stress as report, units};
use crate::stress::{Caveat, Finding, Participants, Plan, Search};
use crate::words::{count, quoted_list};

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
    #[command(flatten)]
    checks: Checks,
    /// Store what is found as a case
    #[arg(long)]
    save: bool,
}

/// The JSON document, and the text that says the same.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    #[serde(skip)]
    text: String,
    seed: u64,
    runs: u64,
    compared: u64,
    counterexample: Option<Json>,
    slowest: Option<Json>,
    saved: Option<String>,
    compile_errors: Vec<Json>,
    unread: Vec<String>,
}

pub fn run(common: &Common, arguments: &Arguments) -> Result<Exit> {
    let (suite, mut diagnostics) = common.open(&arguments.problem)?;
    let builder = suite
        .workspace
        .builder(common.strict)
        .sanitizing(arguments.checks.sanitize);
    let Participants {
        members,
        rejected,
        warnings,
    } = status::narrate(|say| {
        say(format_args!("building"));
        Participants::build(
            &builder,
            &suite,
            &arguments.solution,
            arguments.reference.as_deref(),
        )
    })?;
    diagnostics
        .warnings
        .extend(warnings.into_iter().chain(suite.doubt_about_new_inputs()));
    let seed = arguments.seed.unwrap_or_else(|| fastrand::u64(..1 << 32));
    let mut report = Report {
        seed,
        unread: suite.problem.interface.constraints.unread.clone(),
        ..Report::default()
    };
    for (id, output) in &rejected {
        report.text += &(compile_error(id, output) + "\n");
        report
            .compile_errors
            .push(json!({"solution": id, "message": output}));
    }

    if !members.is_empty() {
        let mut search = Search::build(&builder, &suite, members, arguments.plan(seed))?;
        let finding = status::narrate(|say| search.run(say));
        let elapsed = units::duration(search.start.elapsed());
        if let Some(mut finding) = diagnostics.keep(finding) {
            if let Finding::Counterexample { attempt, .. } = &mut finding {
                diagnostics.keep(
                    search
                        .cross_check
                        .investigate(&builder, &suite.problem, attempt),
                );
            }
            diagnostics.warnings.extend(search.warnings(&finding));
            let added = report.add(
                &finding,
                &search,
                &builder,
                common,
                arguments,
                &mut diagnostics,
            );
            diagnostics.keep(added);
        }
        if !rejected.is_empty() {
            let names = quoted_list(rejected.iter().map(|(id, _)| id));
            report.text += &format!(
                "not searched, because of a compile error: {}\n",
                safe(names)
            );
        }
        report.runs = search.runs;
        report.compared = search.compared();
        report.text += &format!(
            "{} in {elapsed}, seed {seed}\n",
            count(search.runs as usize, "input")
        );
    }
    let has_failed = !rejected.is_empty() || report.counterexample.is_some();
    common.finish(&report.text, &report, has_failed, diagnostics)
}

impl Report {
    fn add(
        &mut self,
        finding: &Finding,
        search: &Search,
        builder: &Builder,
        common: &Common,
        asked: &Arguments,
        diagnostics: &mut Diagnostics,
    ) -> Result<()> {
        self.text += &report::finding(finding, search);
        let attempt = match finding {
            Finding::Nothing => return Ok(()),
            Finding::Counterexample {
                attempt, caveat, ..
            } => {
                let found = self.counterexample.insert(report::json(attempt, search));
                found["passesAlone"] = json!(*caveat == Some(Caveat::PassesAlone));
                attempt
            }
            Finding::Slowest(attempt) => {
                self.slowest = Some(report::json(attempt, search));
                attempt
            }
        };
        if asked.save {
            let has_reference = asked.reference.is_some();
            let saved = status::narrate(|say| {
                search.save(builder, attempt, has_reference, say, diagnostics)
            })?;
            let bless = common
                .rerun()
                .verdikt("bless", &[&search.suite.problem.name]);
            self.text += &report::saved(&saved, has_reference, &bless);
            self.saved = Some(saved.path.to_string_lossy().into_owned());
        } else {
            // A search for the slowest follows measured times, which no seed repeats.
            let repeat = if asked.slowest {
                String::new()
            } else {
                format!("--seed {} ", self.seed)
            };
            self.text += &field("keep it", format!("run again with {repeat}--save"));
        }
        Ok(())
    }
}

impl Arguments {
    fn plan(&self, seed: u64) -> Plan {
        let (runs, time) = match (self.runs, self.time) {
            (None, None) => (DEFAULT_RUNS, Some(DEFAULT_TIME)),
            (runs, time) => (runs.map_or(u64::MAX, |runs| runs as u64), time),
        };
        let max_size = self.max_size.unwrap_or(usize::MAX);
        Plan {
            seed,
            wants_slowest: self.slowest,
            max_size,
            runs,
            time,
            shrink_time: self.shrink_time,
        }
    }
}
