use clap::Args;
use serde_json::{Map, Value as Json, json};

use super::context::{Common, Exit};
use crate::bless::{self, Proposals, Said, Unsettled};
use crate::error::{Diagnostics, Result};
use crate::model::Value;
use crate::report::status;
use crate::report::style::safe;
use crate::words::{Say, count, listed, quoted_list, shell_word};
use crate::workspace::{Answer, Suite, store_answers};

const EXAMPLES: &str = "\
A solution has no vote if it is meant to fail, or gets a stored case wrong.
An answer that is already there is never changed.

Examples:
  verdikt bless two-sum                    where all solutions agree
  verdikt bless two-sum --from simple.rs   trust one solution";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The problem whose cases lack answers
    problem: String,
    /// Take the answers of this solution alone
    #[arg(long, value_name = "SOLUTION")]
    from: Option<String>,
}

pub fn run(common: &Common, arguments: &Arguments) -> Result<Exit> {
    let (suite, mut diagnostics) = common.open(&arguments.problem)?;
    let builder = suite.workspace.builder(common.strict);
    let from = arguments.from.as_deref();
    let proposals =
        status::narrate(|say| bless::propose(&builder, &suite, from, say, &mut diagnostics))?;
    let stored = status::narrate(|say| store(&suite, &proposals.agreed, say, &mut diagnostics))?;

    let blessed = |Answer { case, expected, .. }: &&Answer| json!({"case": case.id, "path": case.file.path.to_string_lossy(), "expected": expected});
    let unsettled = |Unsettled { case, said, .. }: &Unsettled| {
        let mut unsettled = said_as_json(&proposals.solutions, said);
        unsettled["case"] = json!(case.id);
        unsettled
    };
    let body = json!({
        "problem": suite.problem.name,
        "solutions": proposals.solutions,
        "blessed": Vec::from_iter(stored.iter().map(blessed)),
        "unsettled": Vec::from_iter(proposals.unsettled.iter().map(unsettled)),
    });
    let text = safe(describe(&suite, &proposals, &stored));
    common.finish(&text, body, !proposals.unsettled.is_empty(), diagnostics)
}

/// Returns the answers that were stored.
fn store<'a>(
    suite: &Suite,
    answers: &'a [Answer],
    say: Say,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<&'a Answer<'a>>> {
    let _lock = suite.workspace.lock()?;
    let mut stored = Vec::new();
    for of_one_file in answers.chunk_by(|one, next| one.case.file.path == next.case.file.path) {
        say(format_args!(
            "storing the answers: {} of {}",
            stored.len(),
            answers.len()
        ));
        stored.extend(store_answers(suite, of_one_file, diagnostics));
    }
    Ok(stored)
}

fn describe(
    suite: &Suite,
    Proposals {
        solutions,
        unsettled,
        ..
    }: &Proposals,
    stored: &[&Answer],
) -> String {
    if !suite.helpers.need_answers() {
        return "the interactor judges this problem, so its cases need no answers\n".to_owned();
    } else if suite.unanswered.is_empty() {
        return "no case is waiting for an answer\n".to_owned();
    }
    let mut text = format!(
        "blessed {} from {}\n",
        count(stored.len(), "case"),
        quoted_list(solutions)
    );
    text += &listed(stored, |answer| {
        format!("{}  {}", answer.case.id, answer.expected.brief(60))
    });
    if unsettled.is_empty() {
        return text;
    }
    text += &format!(
        "\n{} left without an answer\n",
        count(unsettled.len(), "case")
    );
    text += &listed(unsettled, |Unsettled { case, input, said }| {
        format!(
            "{} ({}), given {}{}",
            case.id,
            case.place(),
            Value::brief_all(input, 40),
            said_as_lines(solutions, said)
        )
    });
    let name = shell_word(&suite.problem.name);
    format!("{text}\nCorrect the solutions, or trust one: verdikt bless {name} --from SOLUTION\n")
}

pub fn said_as_json(solutions: &[&str], said: &[Said]) -> Json {
    let (mut answers, mut failures) = (Map::new(), Map::new());
    for (&solution, said) in solutions.iter().zip(said) {
        match said {
            Ok(answer) => answers.insert(solution.to_owned(), json!(answer)),
            Err(instead) => failures.insert(solution.to_owned(), json!(instead)),
        };
    }
    json!({"answers": answers, "failures": failures})
}

pub fn said_as_lines(solutions: &[&str], said: &[Said]) -> String {
    let mut lines = String::new();
    for (solution, said) in solutions.iter().zip(said) {
        let shown = said
            .as_ref()
            .map_or_else(String::clone, |answer| answer.brief(60));
        lines += &format!("\n    {solution}  {shown}");
    }
    lines
        + if let [Ok(_)] = said {
            "\n    the checker rejects this answer"
        } else {
            ""
        }
}
