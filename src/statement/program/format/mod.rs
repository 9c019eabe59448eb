//! Reads the format of a whole program's input from the statement's `Input` section.
//!
//! A statement rarely gives its format exactly. It may write `A_1 ... A_N` for numbers that are on
//! separate lines, or put spaces between the characters of a grid. So reading has two steps:
//!
//! 1. Propose *candidates*, which are formats that the section may mean, the likeliest first.
//! 2. Keep the first candidate that parses every known input, with the same line breaks (`fit`).
//!
//! The candidates come from the *diagrams* in the section, which are blocks such as AtCoder's:
//!
//! ```text
//! N
//! A_1 A_2 ... A_N
//! ```
//!
//! `diagrams` finds those blocks, and `outlines` combines them when the input holds several tests
//! or queries that have a diagram of their own. `layouts` then varies the spaces and line breaks.
//! The second step does not depend on where a candidate came from.

mod diagrams;
mod fit;
mod flattened;
mod layouts;
mod outlines;
mod rows;
#[cfg(test)]
mod tests;

use super::line_message::LineMessage;
use crate::statement::markup::Block;
use crate::statement::prose::Prose;
use diagrams::Diagram;
use fit::{FittedFormat, FormatCandidate};

/// A real format is short. A limit is needed, because many layouts of it are tried.
const MAX_DIAGRAM_BYTES: usize = 4000;

/// Returns the format that the `Input` section gives, and that all of the `inputs` fit.
///
/// Returns `None` if the section has no diagram, or if there is no input to check a format against.
/// Returns an error if the section has a diagram that does not fit.
pub fn read(
    section: &[Block],
    prose: &Prose,
    inputs: &[&str],
) -> Result<Option<FittedFormat>, LineMessage> {
    let diagrams = diagrams::find(section);
    if diagrams.is_empty() || inputs.is_empty() {
        return Ok(None);
    }
    fit_diagrams(&diagrams, prose, inputs).map_err(|reason| {
        let message = format!(
            "cannot use this input format, so the constraints were not read either: {reason}; to \
             use `stress`, write `format` and `constraints` in problem.json, or add a generator"
        );
        LineMessage::new(diagrams[0].line, message)
    })
}

/// Returns the first candidate that fits, or else the reason why the likeliest one does not.
fn fit_diagrams(
    diagrams: &[Diagram],
    prose: &Prose,
    inputs: &[&str],
) -> Result<Option<FittedFormat>, String> {
    let all_lines = diagrams.iter().flat_map(|diagram| &diagram.lines);
    if all_lines.map(String::len).sum::<usize>() > MAX_DIAGRAM_BYTES {
        return Err(format!("the format is over {MAX_DIAGRAM_BYTES} bytes long"));
    }
    let mut first_error = None;
    for outline in outlines::propose(diagrams, &prose.story, inputs) {
        for mut lines in layouts::propose(&outline.lines) {
            if let Some(query_kinds) = &outline.query_kinds {
                lines.push(query_kinds.clone());
            }
            let test_count = outline.test_count.clone();
            match fit::fit(FormatCandidate { test_count, lines }, prose, inputs) {
                Ok(format) => return Ok(Some(format)),
                Err(error) if first_error.is_none() => first_error = Some(error),
                Err(_) => {}
            }
        }
    }
    match first_error {
        Some(error) => Err(error),
        None => Ok(None),
    }
}
