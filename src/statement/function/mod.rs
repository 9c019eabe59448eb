//! Reads the statement of a function problem, such as one from LeetCode.
//!
//! Such a statement has a story, examples with `Input:` and `Output:`, and a list of constraints.
//! `examples` reads the examples, and `sections` collects the prose for the grammar of rules.
//!
//! The *story* is the part of a statement that describes the task.

mod examples;
mod lines;
mod sections;

use std::path::Path;

pub use examples::{check_size, find_examples, starts_with_value};

use super::markup::with_lf;
use super::reading::Reading;
use super::rules;
use crate::model::Value;
use crate::problem::Interface;

/// Returns whether the text has a list of constraints.
pub fn has_constraints_section(text: &str) -> bool {
    !sections::read_prose(&with_lf(text))
        .constraints_section
        .is_empty()
}

/// Reads the rules in a text whose line ends are `\n`. A rule that one of the `inputs` breaks does
/// not become a constraint.
pub fn read_rules(text: &str, path: &Path, interface: &Interface, inputs: &[&[Value]]) -> Reading {
    let prose = sections::read_prose(text);
    rules::read_function_prose(&prose, text, path, interface, inputs)
}
