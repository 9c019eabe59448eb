//! Shows what each solution answered for an input on which the solutions did not agree.
//!
//! `verdikt bless` and `verdikt gen` both take answers from the solutions, and both use this. Each
//! function takes the solutions' names and the decision that has their votes in the same order. A vote is an answer,
//! or a message that says why the solution gave none.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json, json};

use crate::bless::Decision;
use crate::words::{count, quoted_list};

const MAX_ANSWER_CHARS: usize = 60;

/// Renders an indented line for each solution. Each line *starts* with a line break, so that the
/// result can be appended to the line that shows the input.
pub fn render_text(solutions: &[&str], decision: &Decision) -> String {
    let mut text = String::new();
    for (index, (solution, vote)) in solutions.iter().zip(&decision.votes).enumerate() {
        let shown = match vote {
            Ok(answer) if decision.wrong_voters.contains(&index) => {
                format!("{} (wrong)", answer.excerpt(MAX_ANSWER_CHARS))
            }
            Ok(answer) => answer.excerpt(MAX_ANSWER_CHARS),
            Err(missing) => missing.description.clone(),
        };
        text += &format!("\n    {solution}  {shown}");
    }
    // A single solution cannot disagree with another, so the checker must have rejected its answer.
    if let [Ok(_)] = decision.votes[..] {
        text += "\n    the checker rejects this answer";
    }
    text
}

/// Renders the line that introduces the cases on which a solution differs from the reference.
pub fn failures_heading<'d>(
    solutions: &[&str],
    decisions: impl ExactSizeIterator<Item = &'d Decision>,
) -> String {
    let cases = count(decisions.len(), "case");
    let wrong_voters: BTreeSet<usize> = decisions
        .flat_map(|decision| decision.wrong_voters.iter().copied())
        .collect();
    let names = quoted_list(wrong_voters.iter().map(|&voter| solutions[voter]));
    format!("\n{names} failed on {cases}, for which the reference's answer was stored\n")
}

/// Returns an object with the keys `answers` and `failures`, which map solutions to their votes. If
/// a reference has shown that some solutions are wrong, the key `wrong` lists them.
pub fn to_json(solutions: &[&str], decision: &Decision) -> Json {
    let mut answers = Map::new();
    let mut failures = Map::new();
    for (&solution, vote) in solutions.iter().zip(&decision.votes) {
        match vote {
            Ok(answer) => answers.insert(solution.to_owned(), json!(answer)),
            Err(missing) => failures.insert(solution.to_owned(), json!(missing.description)),
        };
    }
    let mut object = json!({"answers": answers, "failures": failures});
    if decision.is_from_reference {
        let wrong_voters = decision.wrong_voters.iter();
        object["wrong"] = wrong_voters.map(|&voter| solutions[voter]).collect();
    }
    object
}
