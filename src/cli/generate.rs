//! `verdikt gen`: generates new cases for a problem, and takes their answers from the solutions.
//!
//! The command works in three steps:
//!
//! 1. It chooses the [`Jury`], which is the set of solutions whose answers can be trusted.
//! 2. It generates inputs that meet the problem's constraints.
//! 3. It runs the jury on each input. If all the solutions agree, the input and their answer are
//!    stored as a case. If they do not, the input is *unsettled*, and is only reported.
//!
//! A *reference* is a solution with the comment `// verdikt: reference`. Where it finishes, its answer
//! is stored even if another solution differs, and the report shows that solution as wrong.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value as Json, json};

use super::options::{GlobalOptions, random_seed};
use super::output::{CommandOutput, ExitStatus};
use crate::bless::{self, Decision, Jury, Question};
use crate::error::{Diagnostics, Error, Result};
use crate::json::case_to_json;
use crate::model::{FileRole, Value};
use crate::report;
use crate::report::progress::with_progress;
use crate::report::stress::list_unread_rules;
use crate::stress::{NewInput, NewInputOptions, choose_new_inputs};
use crate::words::terminal_safe;
use crate::words::{count, indented_list, quoted_list};
use crate::workspace::{PROBLEM_FILE, Suite};

/// The new cases go into this folder, inside the problem's folder of cases.
const GENERATED_FOLDER: &str = "generated";
const MAX_ADDED_INPUT_CHARS: usize = 30;
const MAX_UNSETTLED_INPUT_CHARS: usize = 40;
const AFTER_HELP: &str = "\
The inputs follow the constraints in problem.json. An input is stored only if all the solutions
agree on its answer. A solution is not used for answers if it is marked `expect` (which means that
it is wrong on purpose), or if it gets a stored case wrong. If a solution is marked `reference`, its
answers win wherever it finishes.

Examples:
  verdikt gen two-sum                            add 20 cases, from the smallest to the largest
  verdikt gen two-sum --count 5 --from fast.rs   add 5 cases, and ask only fast.rs for the answers";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct GenArguments {
    /// The problem to add cases to
    problem: String,
    /// How many cases to add
    #[arg(long, value_name = "N", default_value = "20")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1000))]
    count: u16,
    /// Generate the same inputs as the earlier run that printed this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Take the answers from this solution only
    #[arg(long, value_name = "SOLUTION")]
    from: Option<String>,
    /// Limit lists and strings to this length, where the constraints allow it
    #[arg(long, value_name = "N")]
    max_size: Option<usize>,
    /// Generate cases even if they might break the rules under `unread` in problem.json
    #[arg(long)]
    force: bool,
}

pub fn run(global: &GlobalOptions, arguments: &GenArguments) -> Result<ExitStatus> {
    let (suite, mut diagnostics) = global.open_problem(&arguments.problem)?;
    if !arguments.force {
        check_for_unread_rules(&suite)?;
    }
    warn_about_invalid_inputs(&suite, &mut diagnostics);

    let builder = suite.workspace.builder(global.strict);
    let candidates = bless::candidates(&suite, arguments.from.as_deref(), &diagnostics)?;
    let seed = arguments.seed.unwrap_or_else(random_seed);
    let mut jury = with_progress(|progress| {
        Jury::select(&builder, &suite, &candidates, progress, &mut diagnostics)
    })?;

    let options = NewInputOptions {
        count: arguments.count.into(),
        seed,
        max_size: arguments.max_size.unwrap_or(usize::MAX),
    };
    let generated_inputs = with_progress(|progress| {
        progress(format_args!("choosing inputs"));
        choose_new_inputs(&builder, &suite, &jury, options, &mut diagnostics)
    })?;
    let questions: Vec<Question> = generated_inputs.iter().map(NewInput::question).collect();
    let results = with_progress(|progress| jury.decide(&questions, progress))?;
    if arguments.from.is_none()
        && let Some(warning) = jury.lone_voter_warning(&results)
    {
        diagnostics.warnings.push(warning);
    }

    let mut cases = GeneratedCases {
        suite: &suite,
        seed,
        solutions: jury.voter_ids(),
        added: Vec::new(),
        unsettled: Vec::new(),
    };
    let lock = suite.workspace.lock()?;
    for (generated, decision) in generated_inputs.into_iter().zip(results) {
        diagnostics.ok_or_record(cases.record(generated, decision));
    }
    drop(lock);

    let output = CommandOutput {
        text: terminal_safe(cases.render_text()),
        json: cases.to_json(),
        has_failed: !cases.unsettled.is_empty() || cases.failed().next().is_some(),
        diagnostics,
    };
    output.print(global.format)
}

/// Returns an error if the statement has *unread* rules, which verdikt could not turn into
/// constraints. A generated case could break such a rule, and right solutions would then fail that
/// case in every later run.
fn check_for_unread_rules(suite: &Suite) -> Result<()> {
    // A validator or a generator that the user wrote is assumed to enforce the rules.
    if suite.problem.interface.constraints.unread.is_empty() || suite.has_validator_or_generator() {
        return Ok(());
    }
    let message = format!(
        "new cases might break these rules of the statement; write a constraint or a validator \
         for each rule and delete the rule from `unread`, or pass --force; {} starts a validator\n{}",
        FileRole::Validator.scaffold_command(&suite.problem.name),
        list_unread_rules(suite)
    );
    Err(Error::at(suite.folder().join(PROBLEM_FILE), message))
}

/// Adds a warning for each reason why the statement might not allow the generated inputs.
fn warn_about_invalid_inputs(suite: &Suite, diagnostics: &mut Diagnostics) {
    let problem_file = suite.folder().join(PROBLEM_FILE);
    if !suite.problem.interface.constraints.unread.is_empty() {
        let message = format!(
            "the new cases may break these rules of the statement; check the cases against each \
             rule, and delete a rule from `unread` once a constraint or a validator covers it\n{}",
            list_unread_rules(suite)
        );
        diagnostics.warnings.push(Error::at(problem_file, message));
    } else if suite.allows_any_input() {
        let message = "there are no constraints, so the statement might not allow the new cases; \
                       `verdikt add` reads the constraints from a statement";
        diagnostics.warnings.push(Error::at(problem_file, message));
    }
    if let Some(warning) = suite.warning_about_new_inputs() {
        diagnostics.warnings.push(warning);
    }
}

/// The result of the command.
struct GeneratedCases<'a> {
    suite: &'a Suite,
    seed: u64,
    /// The names of the solutions that were asked for answers.
    solutions: Vec<&'a str>,
    added: Vec<AddedCase<'a>>,
    unsettled: Vec<UnsettledInput>,
}

struct AddedCase<'a> {
    path: PathBuf,
    generated: NewInput<'a>,
    decision: Decision,
}

/// An input on whose answer the solutions did not agree.
struct UnsettledInput {
    input: Vec<Value>,
    decision: Decision,
}

impl<'a> GeneratedCases<'a> {
    /// Stores the input as a case if its answer can be trusted, and otherwise notes it as unsettled.
    fn record(&mut self, generated: NewInput<'a>, decision: Result<Decision>) -> Result<()> {
        let decision = decision?;
        if let Some(answer) = &decision.answer {
            let path = self.store(&generated, answer)?;
            self.added.push(AddedCase {
                path,
                generated,
                decision,
            });
        } else {
            self.unsettled.push(UnsettledInput {
                input: generated.input,
                decision,
            });
        }
        Ok(())
    }

    /// Returns the cases that a reference answered, and on which another solution failed.
    fn failed(&self) -> impl Iterator<Item = &AddedCase<'a>> {
        let added = self.added.iter();
        added.filter(|case| !case.decision.wrong_voters.is_empty())
    }

    /// Writes the input and its answer to a new case file, and returns the file's path.
    fn store(&self, generated: &NewInput, answer: &Value) -> Result<PathBuf> {
        let suite = self.suite;
        let note = format!(
            "from gen, seed {}{}",
            self.seed,
            caught_solution_note(generated)
        );
        // The cases of an interactive problem have no answers.
        let expected = if suite.helpers.need_answers() {
            Some(answer)
        } else {
            None
        };
        let case = case_to_json(
            &suite.problem.interface,
            &generated.input,
            expected,
            Some(&note),
        );
        let folder = suite.folder().join(GENERATED_FOLDER);
        suite
            .workspace
            .create_numbered(&folder, "case", &case.to_file_text())
    }

    fn render_text(&self) -> String {
        let mut text = format!(
            "added {} to {}, answered by {}\n",
            count(self.added.len(), "case"),
            self.suite.folder().display(),
            quoted_list(&self.solutions)
        );
        text += &indented_list(&self.added, AddedCase::describe);
        let failed: Vec<&AddedCase> = self.failed().collect();
        if !failed.is_empty() {
            let decisions = failed.iter().map(|case| &case.decision);
            text += &report::answers::failures_heading(&self.solutions, decisions);
            text += &indented_list(&failed, |case| {
                case.describe() + &report::answers::render_text(&self.solutions, &case.decision)
            });
        }
        if !self.unsettled.is_empty() {
            text += &format!(
                "\n{} left out, because a solution failed or the solutions disagree\n",
                count(self.unsettled.len(), "input")
            );
            text += &indented_list(&self.unsettled, |unsettled| {
                unsettled.describe(&self.solutions)
            });
            text += "\n`verdikt stress` finds the smallest such input. Use --from to ask only one \
                     solution, or --max-size if a solution is too slow.\n";
        }
        text + &format!("seed {}\n", self.seed)
    }

    fn to_json(&self) -> Json {
        let problem = &self.suite.problem;
        let added: Vec<Json> = self.added.iter().map(AddedCase::to_json).collect();
        let mut failed_cases = Vec::new();
        for case in self.failed() {
            let mut object = report::answers::to_json(&self.solutions, &case.decision);
            object["case"] = json!(case.id());
            failed_cases.push(object);
        }
        let mut unsettled_inputs = Vec::new();
        for unsettled in &self.unsettled {
            let mut object = report::answers::to_json(&self.solutions, &unsettled.decision);
            object["input"] = report::input::to_json(&problem.interface, &unsettled.input);
            unsettled_inputs.push(object);
        }
        json!({
            "problem": problem.name,
            "seed": self.seed,
            "solutions": self.solutions,
            "added": added,
            "failed": failed_cases,
            "unsettled": unsettled_inputs,
            "unread": problem.interface.constraints.unread,
        })
    }
}

impl AddedCase<'_> {
    fn id(&self) -> String {
        let stem = self.path.file_stem().unwrap_or_default();
        format!("{GENERATED_FOLDER}/{}", stem.display())
    }

    fn describe(&self) -> String {
        let input = Value::excerpt_of_all(&self.generated.input, MAX_ADDED_INPUT_CHARS);
        format!(
            "{}  {input}{}",
            self.id(),
            caught_solution_note(&self.generated)
        )
    }

    fn to_json(&self) -> Json {
        json!({
            "case": self.id(),
            "path": self.path.to_string_lossy(),
            "size": Value::size_of_all(&self.generated.input),
            "catches": self.generated.catches,
        })
    }
}

impl UnsettledInput {
    fn describe(&self, solutions: &[&str]) -> String {
        let input = Value::excerpt_of_all(&self.input, MAX_UNSETTLED_INPUT_CHARS);
        input + &report::answers::render_text(solutions, &self.decision)
    }
}

/// Returns ` (catches SOLUTION)` if the input was chosen because a deliberately wrong solution
/// fails on it, and otherwise an empty string.
fn caught_solution_note(generated: &NewInput) -> String {
    match generated.catches {
        Some(solution) => format!(" (catches {solution})"),
        None => String::new(),
    }
}
