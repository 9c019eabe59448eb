//! Reads the one input that the user types for `verdikt run`.

use std::path::Path;

use super::in_place;
use super::stdin::{STDIN, read_stdin};
use super::text::find_examples_in_text;
use crate::error::{Diagnostics, Error, Result};
use crate::files::text;
use crate::problem::{CaseData, Interface};
use crate::statement::{self, Example};
use crate::workspace::Case;

/// What messages show in place of a path, for an input from the command line.
const INPUT_OPTION: &str = "--input";

/// Makes a case from the text of `--input`, or from standard input if that option is not given.
pub fn read_typed_case(
    input_option: Option<&str>,
    interface: &Interface,
    diagnostics: &mut Diagnostics,
) -> Result<Case> {
    let (path, bytes) = match input_option {
        Some(text) => (Path::new(INPUT_OPTION), with_final_newline(text)),
        None => (Path::new(STDIN), read_stdin("the input")?),
    };
    if interface.is_whole_program() {
        let data = CaseData {
            input: interface.input_from_text(text::text_or_bytes(bytes)),
            expected: None,
        };
        return Ok(Case::unstored(path, 1, data));
    }

    let mut text = text::decode(bytes, path)?.text;
    // For a function without parameters, an empty text is a valid input.
    if interface.input_names().is_empty() && text.trim().is_empty() {
        text = r#"{"input": []}"#.to_owned();
    }
    let example = read_single_example(&text, path, interface, diagnostics)?;
    let data = CaseData {
        input: example.input,
        expected: example.expected,
    };
    Ok(Case::unstored(path, example.line, data))
}

/// Adds the line end that a program would get if the user typed the text and pressed Enter.
fn with_final_newline(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    if !text.is_empty() && !text.ends_with('\n') {
        bytes.push(b'\n');
    }
    bytes
}

/// Returns the example in the text. It is an error if the text has none, or more than one.
fn read_single_example(
    text: &str,
    path: &Path,
    interface: &Interface,
    diagnostics: &mut Diagnostics,
) -> Result<Example> {
    let mut found = find_examples_in_text(text, path, interface)?;
    // An output such as `2, nums = [1,2,_]` needs a key that `problem.json` does not have yet.
    if let Some(example) = found.in_place {
        let first_step = "leave the output out, or";
        return Err(in_place::missing_key_error(example, path, first_step));
    }
    if !found.diagnostics.errors.is_empty() {
        return Err(found.diagnostics.errors.remove(0));
    }
    diagnostics.extend(found.diagnostics);

    if let Some(second) = found.examples.get(1) {
        return Err(second.error(
            "a second input starts here, but `run` takes only one; to store several inputs, use \
             `verdikt add`",
        ));
    }
    let Some(example) = found.examples.pop() else {
        let template = statement::input_template(interface);
        let message = format!("found no input; write `{template}`, or name a case with --case");
        return Err(Error::at(path, message));
    };
    Ok(example)
}
