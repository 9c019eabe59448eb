//! `verdikt stress`: searches for an input on which a solution fails or the solutions disagree.
//!
//! The search itself is in the crate's `stress` module. This file builds the solutions, starts the
//! search, saves what it found if `--save` was given, and puts the report together.
//!
//! The *participants* are the solutions that take part. An [`Attempt`] is one input together with
//! each solution's reply, and a [`Finding`] is the result of the whole search.

use std::time::Duration;

use clap::Args;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::options::{GlobalOptions, SanitizeOption, parse_duration, parse_positive, random_seed};
use super::output::{CommandOutput, ExitStatus};
use crate::error::{Diagnostics, Result};
use crate::language::Builder;
use crate::report::fields::field;
use crate::report::progress::with_progress;
use crate::report::{self, failure, units};
use crate::stress::{
    Attempt, CaseLabel, Caveat, Finding, Participants, Search, SearchOptions, find_stored_failures,
    replace_reference,
};
use crate::words::terminal_safe;
use crate::words::{count, quoted_list};

const DEFAULT_RUNS: u64 = 100_000;
const DEFAULT_TIME: Duration = Duration::from_secs(10);
const AFTER_HELP: &str = "\
verdikt generates inputs from the constraints in problem.json, and runs the solutions on them.
When a solution fails or the solutions disagree, it makes that input as small as it can.

A reference is a solution that is right and may be slow, such as a brute force. Mark it with the
comment `// verdikt: reference`. Its answers win, and it gets only the inputs that it can finish.

Solutions marked `expect` (which means that they are wrong on purpose) are skipped unless you name
them with --solution. If you name only such solutions, they are compared with the unmarked ones.

Examples:
  verdikt stress two-sum                                compare all the solutions
  verdikt stress two-sum --reference brute.rs --save    trust brute.rs, and save what is found
  verdikt stress two-sum --solution fast.rs --slowest   find the slowest input for fast.rs";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct StressArguments {
    /// The problem whose solutions to test
    problem: String,
    /// Use only this solution; repeat the option to name several
    #[arg(short, long, value_name = "FILE")]
    solution: Vec<String>,
    /// The solution that is right and may be slow; this replaces any that is marked `reference`
    #[arg(long, value_name = "FILE")]
    reference: Option<String>,
    /// How many inputs to try [default: 100000, or fewer if they take over 10 seconds]
    #[arg(long, value_name = "N", value_parser = parse_positive)]
    runs: Option<usize>,
    /// How long to search
    #[arg(short, long, value_name = "SECONDS", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Generate the same inputs as the earlier run that printed this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Limit lists and strings to this length, where the constraints allow it
    #[arg(long, value_name = "N")]
    max_size: Option<usize>,
    /// How long to spend on making a failing input smaller
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_duration)]
    shrink_time: Duration,
    /// Search for the input on which a solution takes the longest
    #[arg(long)]
    slowest: bool,
    #[command(flatten)]
    sanitize: SanitizeOption,
    /// Save the input that is found as a new case
    #[arg(long)]
    save: bool,
}

impl StressArguments {
    fn search_options(&self, seed: u64) -> SearchOptions {
        // The default limits apply only if the user set neither limit.
        let (runs, time) = match (self.runs, self.time) {
            (None, None) => (DEFAULT_RUNS, Some(DEFAULT_TIME)),
            (None, Some(time)) => (u64::MAX, Some(time)),
            (Some(runs), time) => (runs as u64, time),
        };
        SearchOptions {
            seed,
            wants_slowest: self.slowest,
            max_size: self.max_size.unwrap_or(usize::MAX),
            max_runs: runs,
            max_time: time,
            shrink_time: self.shrink_time,
        }
    }
}

/// The body of the JSON document. Users' scripts read these keys, so they must not change.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct StressBody {
    seed: u64,
    /// How many inputs were tried.
    runs: u64,
    /// On how many of those inputs an answer was checked, by another solution or an interactor.
    compared: u64,
    /// Whether every valid input was run, and the answers to it were checked.
    exhaustive: bool,
    /// The solutions that fail a stored case.
    stored_failures: Vec<Json>,
    counterexample: Option<Json>,
    /// The inputs on which a solution exceeded a limit, other than the counterexample.
    exceeded_limits: Vec<Json>,
    slowest: Option<Json>,
    /// The path of the case file that has the input, after `--save`.
    saved: Option<String>,
    compile_errors: Vec<Json>,
    /// The statement's rules that no constraint covers.
    unread: Vec<String>,
}

pub fn run(global: &GlobalOptions, arguments: &StressArguments) -> Result<ExitStatus> {
    let (mut suite, mut diagnostics) = global.open_problem(&arguments.problem)?;
    let replaced_references = match &arguments.reference {
        Some(name) => replace_reference(&mut suite, name)?,
        None => Vec::new(),
    };
    let builder = suite
        .workspace
        .builder(global.strict)
        .with_sanitizers(arguments.sanitize.is_on());
    let participants = with_progress(|progress| {
        progress(format_args!("building"));
        Participants::build(&builder, &suite, &arguments.solution)
    })?;
    diagnostics.warnings.extend(participants.warnings);
    if let Some(warning) = suite.warning_about_new_inputs() {
        diagnostics.warnings.push(warning);
    }

    let seed = arguments.seed.unwrap_or_else(random_seed);
    let mut session = StressSession {
        global,
        arguments,
        builder: &builder,
        text: String::new(),
        json: StressBody {
            seed,
            unread: suite.problem.interface.constraints.unread.clone(),
            ..StressBody::default()
        },
        not_compiled: Vec::new(),
        diagnostics,
    };
    for (solution, compiler_output) in &participants.compile_errors {
        session.report_compile_error(solution, compiler_output);
    }
    if !participants.members.is_empty() {
        let options = arguments.search_options(seed);
        let mut search = Search::build(&builder, &suite, participants.members, options)?;
        for (member, solution) in search.cross_check.members.clone().iter().enumerate() {
            // A solution that is marked `reference` may be slow, even if another one is trusted.
            if replaced_references.contains(&solution.id) {
                search.excuse_limits(member);
            }
        }
        // `--slowest` asks how long the solutions take, and not whether they are right.
        if !arguments.slowest {
            session.check_stored_cases(&mut search)?;
        }
        session.run_search(search);
    }

    let has_failed = !session.not_compiled.is_empty()
        || !session.json.stored_failures.is_empty()
        || session.json.counterexample.is_some();
    let output = CommandOutput {
        has_failed,
        text: session.text,
        json: session.json,
        diagnostics: session.diagnostics,
    };
    output.print(global.format)
}

/// One run of the command, with its report so far as text and as JSON.
struct StressSession<'a> {
    global: &'a GlobalOptions,
    arguments: &'a StressArguments,
    builder: &'a Builder,
    text: String,
    json: StressBody,
    /// The names of the solutions that have a compile error.
    not_compiled: Vec<&'a str>,
    diagnostics: Diagnostics,
}

impl<'a> StressSession<'a> {
    fn report_compile_error(&mut self, solution: &'a str, compiler_output: &str) {
        self.text += &failure::render_compiler_output(solution, compiler_output);
        self.text.push('\n');
        self.json
            .compile_errors
            .push(json!({"solution": solution, "message": compiler_output}));
        self.not_compiled.push(solution);
    }

    /// Reports the solutions that already fail a stored case, and makes the search distrust them.
    fn check_stored_cases(&mut self, search: &mut Search) -> Result<()> {
        let solutions = search.cross_check.members.clone();
        let failures = with_progress(|progress| {
            progress(format_args!("running the stored cases"));
            find_stored_failures(self.builder, search.suite, &solutions)
        })?;
        let test_command = if self.builder.sanitizes() {
            "test --sanitize"
        } else {
            "test"
        };
        for failure in failures {
            search.distrust(failure.member);
            let solution = solutions[failure.member];
            let invocation = self.global.invocation();
            let rerun = invocation.command(test_command, &[&failure.test_filter]);
            self.text += &report::stress::stored_failure(&failure, solution, &rerun);
            self.json.stored_failures.push(json!({
                "solution": solution.id,
                "case": failure.case_id,
                "verdict": failure.verdict.code(),
            }));
        }
        Ok(())
    }

    fn run_search(&mut self, mut search: Search) {
        let result = with_progress(|progress| search.run(progress));
        let elapsed = units::duration(search.start.elapsed());
        match result {
            Ok(finding) => self.report_finding(finding, &mut search),
            Err(error) => self.diagnostics.errors.push(error),
        }
        if !self.not_compiled.is_empty() {
            let names = terminal_safe(quoted_list(&self.not_compiled));
            self.text += &format!("not tested, because of a compile error: {names}\n");
        }
        self.json.runs = search.runs;
        self.json.compared = search.compared_count();
        self.json.exhaustive = search.is_exhaustive();
        for attempt in search.unreported_limits() {
            let exceeded = report::stress::finding_to_json(attempt, &search);
            self.json.exceeded_limits.push(exceeded);
        }
        let inputs = count(search.runs as usize, "input");
        self.text += &format!("{inputs} in {elapsed}, seed {}\n", self.json.seed);
    }

    fn report_finding(&mut self, mut finding: Finding, search: &mut Search) {
        if let Finding::Counterexample { attempt, .. } = &mut finding {
            // This adds details for the report, such as the lines at which a solution crashed.
            let problem = &search.suite.problem;
            let result = search
                .cross_check
                .add_report_details(self.builder, problem, attempt);
            self.diagnostics.ok_or_record(result);
        }
        self.diagnostics.warnings.extend(search.warnings(&finding));
        self.text += &report::stress::render_finding(&finding, search);

        let attempt = match &finding {
            Finding::Nothing => return,
            Finding::Counterexample {
                attempt, caveat, ..
            } => {
                let mut counterexample = report::stress::finding_to_json(attempt, search);
                counterexample["passesAlone"] = json!(*caveat == Some(Caveat::PassesAlone));
                self.json.counterexample = Some(counterexample);
                attempt
            }
            Finding::Slowest(attempt) => {
                self.json.slowest = Some(report::stress::finding_to_json(attempt, search));
                attempt
            }
        };
        if self.arguments.save {
            let result = self.save(attempt, search);
            self.diagnostics.ok_or_record(result);
        } else if self.arguments.slowest {
            // This search is guided by measured times, so the same seed would not repeat it.
            self.text += &field("keep it", "run again with --save");
        } else {
            let advice = format!("run again with --seed {} --save", self.json.seed);
            self.text += &field("keep it", advice);
        }
    }

    /// Stores the input that the search found as a case.
    fn save(&mut self, attempt: &Attempt, search: &Search) -> Result<()> {
        let label = CaseLabel {
            file_stem: match attempt.failure {
                Some(_) => "stress",
                None => "slowest",
            },
            command: "stress",
        };
        let saved = with_progress(|progress| {
            search.save(
                self.builder,
                attempt,
                &search.cross_check.members,
                label,
                progress,
                &mut self.diagnostics,
            )
        })?;
        let bless_command = self
            .global
            .invocation()
            .command("bless", &[&search.suite.problem.name]);
        self.text += &report::stress::saved_field(&saved, search.has_reference(), &bless_command);
        self.json.saved = Some(saved.path.to_string_lossy().into_owned());
        Ok(())
    }
}
