//! Shows what each solution answered for an input on which the solutions did not agree.
//!
//! `verdikt bless` and `verdikt gen` both take answers from the solutions, and both use this. Each
//! function takes the solutions' names and their votes in the same order. A vote is an answer,
//! or a message that says why the solution gave none.

use serde_json::{Map, Value as Json, json};

use crate::bless::Vote;

const MAX_ANSWER_CHARS: usize = 60;

/// Renders an indented line for each solution. Each line *starts* with a line break, so that the
/// result can be appended to the line that shows the input.
pub fn render_text(solutions: &[&str], votes: &[Vote]) -> String {
    let mut text = String::new();
    for (solution, vote) in solutions.iter().zip(votes) {
        let shown = match vote {
            Ok(answer) => answer.excerpt(MAX_ANSWER_CHARS),
            Err(failure) => failure.clone(),
        };
        text += &format!("\n    {solution}  {shown}");
    }
    // A single solution cannot disagree with another, so the checker must have rejected its answer.
    if let [Ok(_)] = votes {
        text += "\n    the checker rejects this answer";
    }
    text
}

/// Returns an object with the keys `answers` and `failures`. Each maps solutions to their votes.
pub fn to_json(solutions: &[&str], votes: &[Vote]) -> Json {
    let mut answers = Map::new();
    let mut failures = Map::new();
    for (&solution, vote) in solutions.iter().zip(votes) {
        match vote {
            Ok(answer) => answers.insert(solution.to_owned(), json!(answer)),
            Err(failure) => failures.insert(solution.to_owned(), json!(failure)),
        };
    }
    json!({"answers": answers, "failures": failures})
}
