//! Finds a function's examples in a pasted text, and checks their types.
//!
//! The text is one of two things:
//! - A statement or an article, where each example has labels: `Input: n = 3`, `Output: 6`.
//!   `search` finds the labels, and `candidate` decides whether the text after them is an example.
//! - LeetCode's test case box, which has one value per line and no answers. `test_box` reads it.
//!
//! In both, `input` and `output` read the values through a `cursor`. `literal` rewrites each value
//! as JSON, and that JSON is then decoded in the same way as a stored case.
//!
//! Invariants:
//! - The text inside a string is kept as it is, and is never taken for a label.
//! - An example that cannot be read is an error at its line, and spoils no other example.
//! - A reader that fails leaves the cursor at the error, so the time is linear.

mod argument;
mod candidate;
mod changed_list;
mod cursor;
mod input;
mod label;
mod literal;
mod output;
mod part;
mod search;
mod source;
mod string;
mod test_box;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use test_box::starts_with_value;

use super::sections::read_prose;
use crate::error::Result;
use crate::model::{InPlace, Signature};
use crate::problem::Interface;
use crate::statement::FoundExamples;
use crate::statement::markup::{self, Fences, MarkupSyntax};
use crate::statement::size::check_statement_size;
use source::ExampleSource;

/// Returns an error if the text is too large for a function's statement.
pub fn check_size(text: &str, path: &Path) -> Result<()> {
    check_statement_size(text, path, "give large cases as JSON")
}

/// Finds the examples in a text that is not JSON, and whose line ends are `\n`.
pub fn find_examples(text: &str, path: &Path, interface: &Interface) -> Result<FoundExamples> {
    let read_as_test_box = || test_box::find(&ExampleSource::from_text(text, path), interface);
    // The test case box is tried first, because a string in a test case box may hold the word
    // `Input:`.
    if test_box::is_all_values(text) {
        return Ok(read_as_test_box());
    }
    check_size(text, path)?;
    let document = markup::parse(
        text,
        MarkupSyntax::of_function_statement(text),
        Fences::Ignore,
    );
    let source = ExampleSource::from_blocks(&document.blocks, path);
    let mut found = find_in_statement(&source, interface);
    // A text that starts with a value but has no examples is probably a test case box with an error
    // in it. The exception is a list of constraints, which may start with a number too.
    if found.is_empty()
        && starts_with_value(text)
        && read_prose(text).constraints_section.is_empty()
    {
        return Ok(read_as_test_box());
    }
    found.statement = Some(text.to_owned());
    Ok(found)
}

/// Finds the labelled examples. If one of them shows that the function works in place, all of them
/// are read again as the examples of such a function.
fn find_in_statement(source: &ExampleSource, interface: &Interface) -> FoundExamples {
    let found = search::find(source, interface);
    let Some(in_place) = found.in_place else {
        return found;
    };
    let mut interface = interface.clone();
    if let Signature::Function(function) = &mut interface.signature {
        function.in_place = Some(InPlace {
            param: in_place.param,
            cut_to_returned_length: true,
        });
    }
    FoundExamples {
        in_place: Some(in_place),
        ..search::find(source, &interface)
    }
}
