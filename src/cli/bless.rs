//! `verdikt bless`: fills in the expected answer of each case that has none.
//!
//! The command runs the problem's solutions on those cases. If they all agree on a case, their
//! answer is written into the case's file. If they do not, the case is *unsettled*: it stays as it
//! is, and the report shows what each solution answered.
//!
//! A *reference* is a solution with the comment `// verdikt: reference`. Where it finishes, its answer
//! is written even if another solution differs, and the report shows that solution as wrong.

use clap::Args;
use serde_json::{Value as Json, json};

use super::options::GlobalOptions;
use super::output::{CommandOutput, ExitStatus};
use crate::bless::{self, DisputedCase, ProposedAnswers};
use crate::error::{Diagnostics, Result};
use crate::model::Value;
use crate::report;
use crate::report::progress::with_progress;
use crate::words::terminal_safe;
use crate::words::{Progress, count, indented_list, quoted_list, shell_quote};
use crate::workspace::{NewAnswer, Suite, store_answers};

const MAX_INPUT_CHARS: usize = 40;
const MAX_ANSWER_CHARS: usize = 60;
const AFTER_HELP: &str = "\
An answer that is already stored is never changed. A solution is not used for answers if it is
marked `expect` (which means that it is wrong on purpose), or if it gets a stored case wrong.
If a solution is marked `reference`, its answers win wherever it finishes.

Examples:
  verdikt bless two-sum                    store the answers on which all solutions agree
  verdikt bless two-sum --from simple.rs   store the answers of simple.rs";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct BlessArguments {
    /// The problem that has cases without answers
    problem: String,
    /// Take the answers from this solution only
    #[arg(long, value_name = "SOLUTION")]
    from: Option<String>,
}

pub fn run(global: &GlobalOptions, arguments: &BlessArguments) -> Result<ExitStatus> {
    let (suite, mut diagnostics) = global.open_problem(&arguments.problem)?;
    let builder = suite.workspace.builder(global.strict);
    let from = arguments.from.as_deref();
    let proposals = with_progress(|progress| {
        bless::propose_answers(&builder, &suite, from, progress, &mut diagnostics)
    })?;
    let stored =
        with_progress(|progress| store(&suite, &proposals.agreed, progress, &mut diagnostics))?;
    let output = CommandOutput {
        text: terminal_safe(render_text(&suite, &proposals, &stored)),
        json: to_json(&suite, &proposals, &stored),
        has_failed: !proposals.unsettled.is_empty() || !proposals.failed.is_empty(),
        diagnostics,
    };
    output.print(global.format)
}

/// Writes the answers into the case files, one file at a time. Returns the answers that were
/// written.
fn store<'a>(
    suite: &Suite,
    answers: &'a [NewAnswer],
    progress: Progress,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<&'a NewAnswer<'a>>> {
    let _lock = suite.workspace.lock()?;
    let mut stored = Vec::new();
    for same_file in answers.chunk_by(|a, b| a.case.file.path == b.case.file.path) {
        progress(format_args!(
            "storing the answers: {} of {}",
            stored.len(),
            answers.len()
        ));
        stored.extend(store_answers(suite, same_file, diagnostics));
    }
    Ok(stored)
}

fn render_text(suite: &Suite, proposals: &ProposedAnswers, stored: &[&NewAnswer]) -> String {
    if !suite.helpers.need_answers() {
        return "the interactor judges this problem, so its cases need no answers\n".to_owned();
    }
    if suite.unanswered.is_empty() {
        return "no case is waiting for an answer\n".to_owned();
    }
    let solutions = &proposals.solutions;
    let mut text = format!(
        "blessed {} from {}\n",
        count(stored.len(), "case"),
        quoted_list(solutions)
    );
    text += &indented_list(stored, |answer| {
        format!(
            "{}  {}",
            answer.case.id,
            answer.expected.excerpt(MAX_ANSWER_CHARS)
        )
    });
    if !proposals.failed.is_empty() {
        let decisions = proposals.failed.iter().map(|failed| &failed.decision);
        text += &report::answers::failures_heading(solutions, decisions);
        text += &indented_list(&proposals.failed, |failed| {
            describe_disputed(failed, solutions)
        });
    }
    if !proposals.unsettled.is_empty() {
        text += &format!(
            "\n{} left without an answer\n",
            count(proposals.unsettled.len(), "case")
        );
        text += &indented_list(&proposals.unsettled, |unsettled| {
            describe_disputed(unsettled, solutions)
        });
        text += &format!(
            "\nCorrect the solutions, or take the answers from one of them: \
             verdikt bless {} --from SOLUTION\n",
            shell_quote(&suite.problem.name)
        );
    }
    text
}

fn describe_disputed(disputed: &DisputedCase, solutions: &[&str]) -> String {
    format!(
        "{} ({}), with input {}{}",
        disputed.case.id,
        disputed.case.location(),
        Value::excerpt_of_all(&disputed.input, MAX_INPUT_CHARS),
        report::answers::render_text(solutions, &disputed.decision)
    )
}

fn to_json(suite: &Suite, proposals: &ProposedAnswers, stored: &[&NewAnswer]) -> Json {
    let mut blessed = Vec::new();
    for answer in stored {
        blessed.push(json!({
            "case": answer.case.id,
            "path": answer.case.file.path.to_string_lossy(),
            "expected": answer.expected,
        }));
    }
    json!({
        "problem": suite.problem.name,
        "solutions": proposals.solutions,
        "blessed": blessed,
        "failed": disputed_to_json(&proposals.failed, &proposals.solutions),
        "unsettled": disputed_to_json(&proposals.unsettled, &proposals.solutions),
    })
}

fn disputed_to_json(cases: &[DisputedCase], solutions: &[&str]) -> Vec<Json> {
    let mut objects = Vec::new();
    for disputed in cases {
        let mut object = report::answers::to_json(solutions, &disputed.decision);
        object["case"] = json!(disputed.case.id);
        objects.push(object);
    }
    objects
}
