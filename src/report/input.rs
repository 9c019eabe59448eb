//! Shows the input that a solution was given, as short text for a person or as JSON.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::fields::first_lines;
use super::tree;
use crate::model::Value;
use crate::problem::Interface;
use crate::words::indent;

/// The assumed length of a typical line. It turns the `max_chars` of [`render`] into a number of
/// lines, for the input of a stdin/stdout program.
const CHARS_PER_LINE: usize = 20;
const MAX_LINE_CHARS: usize = 100;

/// Renders the input of a stdin/stdout program as its first lines, and any other input as a
/// `name = value` line for each argument. Each value is cut to about `max_chars` characters, and a
/// small binary tree is also drawn.
pub fn render(interface: &Interface, input: &[Value], max_chars: usize) -> String {
    if let Some(stdin) = interface.input_text(input) {
        let stdin = String::from_utf8_lossy(stdin.as_bytes());
        return first_lines(&stdin, max_chars / CHARS_PER_LINE, MAX_LINE_CHARS);
    }
    let names = interface.input_names();
    let mut text = String::new();
    for (index, (name, value)) in names.iter().zip(input).enumerate() {
        text += &format!("{name} = {}\n", value.excerpt(max_chars));
        if let Some(function) = interface.function()
            && let Some(param) = function.params.get(index)
            && let Some(drawing) = tree::draw_value(&param.ty, value)
        {
            text += &indent(&drawing, 2);
        }
    }
    text
}

/// Returns the whole input as a JSON object, with a key for each argument.
pub fn to_json(interface: &Interface, input: &[Value]) -> Json {
    let arguments: BTreeMap<&str, &Value> =
        interface.input_names().into_iter().zip(input).collect();
    json!(arguments)
}
