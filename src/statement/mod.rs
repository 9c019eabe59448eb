//! Reads a problem's statement. Text goes in, and examples, rules and settings come out. Nothing
//! here opens a file: a `path` is only the name that messages give the text.
//!
//! There are two kinds of problem. A *function* problem, as on LeetCode, has examples such as
//! `Input: n = 3`. A *whole program*, as on AtCoder, reads standard input and has samples. Both
//! kinds go through the same steps:
//!
//! ```text
//! text --markup--> blocks --headings--> sections --+--> samples
//!                    |                             +--> limits, settings and input format
//!                    |                             +--> prose --rules--> constraints
//!                    +--> a function's examples, and listings of code
//! ```
//!
//! - `markup` turns HTML, Markdown or plain text into blocks, and gives formulas one spelling.
//! - `headings` has the table of headings at which the blocks are divided into sections.
//! - `function` and `program` read the sections of their kind of statement.
//! - `rules` is the grammar that turns the `prose` of either kind into constraints.
//! - `listings` finds the solutions in an article. Like a function's examples, solutions may be in
//!   any section.
//!
//! Invariants:
//! - The data in an example is never respelled. Only its markup is removed.
//! - Every known input meets every constraint that is read. A rule that is not understood, or that
//!   a known input breaks, is left out and reported to the user as *unread*.
//! - The time is linear in the size of the text, whatever the text holds.
//!
//! The *prose* is the statement's text without markup and samples. The *story* is the part of it
//! that describes the task.

mod example;
mod function;
mod headings;
mod listings;
mod markup;
mod program;
mod prose;
mod reading;
mod rules;
mod settings;
mod size;

use std::borrow::Cow;
use std::path::Path;

pub use example::{Example, FoundExamples, InPlaceExample};
pub use function::has_constraints_section;
pub use listings::find_listings;
pub use markup::with_lf;
pub use program::is_program_statement;
pub use reading::Reading;
pub use settings::{AllowedError, StatedSettings};

use crate::error::{Error, Result};
use crate::model::Value;
use crate::problem::Interface;
use program::ProgramStatement;

/// Returns an error if the text is too large to search for examples. JSON and plain lists of
/// values may have any size.
pub fn check_size(text: &str, path: &Path, interface: &Interface) -> Result<()> {
    // JSON may follow a comment or a code fence.
    let may_be_json = text.trim_start().starts_with(['{', '[', '/', '`']);
    if may_be_json || function::starts_with_value(text) {
        Ok(())
    } else if interface.is_whole_program() {
        program::check_size(text, path)
    } else {
        function::check_size(text, path)
    }
}

/// Finds the examples in a text that is not JSON.
pub fn find_examples(text: &str, path: &Path, interface: &Interface) -> Result<FoundExamples> {
    let text = with_lf(text);
    if !interface.is_whole_program() {
        return function::find_examples(&text, path, interface);
    }
    let mut found = ProgramStatement::parse(&text, path)?.examples(interface);
    if found.is_empty() {
        return Err(no_example_error(path, interface));
    }
    found.statement = Some(text);
    Ok(found)
}

/// Reads a statement's constraints and settings. `inputs` are inputs that are known to be valid,
/// so a constraint that one of them breaks is left out.
pub fn read_rules(
    text: &str,
    path: &Path,
    interface: &Interface,
    inputs: &[&[Value]],
) -> Result<Reading> {
    let text = with_lf(text);
    if !interface.is_whole_program() {
        return Ok(function::read_rules(&text, path, interface, inputs));
    }
    let input_texts: Vec<Cow<str>> = inputs
        .iter()
        .filter_map(|input| interface.input_text(input))
        .map(|input| String::from_utf8_lossy(input.as_bytes()))
        .collect();
    let input_texts: Vec<&str> = input_texts.iter().map(Cow::as_ref).collect();
    let statement = ProgramStatement::parse(&text, path)?;
    Ok(statement.read_rules(interface.format.as_deref(), &input_texts))
}

/// Returns the error for a text that has neither an example nor a rule.
pub fn no_example_error(path: &Path, interface: &Interface) -> Error {
    let message = if interface.is_whole_program() {
        "found no case for a stdin/stdout problem; give a statement with its samples, a folder of \
         .in and .out files, Competitive Companion's JSON, or cases such as \
         {\"input\": \"1 2\\n\", \"expected\": \"3\\n\"}"
            .to_owned()
    } else {
        format!(
            "found no example; paste text with `Input: {}` and `Output: …`, or one value per \
             line, or cases as JSON",
            input_template(interface)
        )
    };
    Error::at(path, message)
}

/// Returns a function's input with its values left out, such as `nums = …, k = …`.
pub fn input_template(interface: &Interface) -> String {
    let arguments: Vec<String> = interface
        .input_names()
        .iter()
        .map(|name| format!("{name} = …"))
        .collect();
    arguments.join(", ")
}
