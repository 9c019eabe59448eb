//! Reads a problem's statement: text goes in, and its examples, rules and settings come out.

pub mod article;
pub mod contest;
pub mod example;
mod markup;
mod page;
pub mod paste;
mod prose;
pub mod rules;
mod sections;

use std::path::Path;

use crate::error::{Error, Result};
use crate::model::Value;
use crate::problem::Interface;
use page::{Line, Page};
use prose::{Prose, RuleLine};
use rules::{Reading, may_have_lost_powers};
use sections::Sections;

pub fn lists_rules(text: &str) -> bool {
    !Sections::of(&Page::of(text).lines).list.is_empty()
}

/// Reads the rules in a function's statement. No line of the reading is broken by one of the `inputs`.
pub fn read_function_rules(
    text: &str,
    path: &Path,
    interface: &Interface,
    inputs: &[&[Value]],
) -> Reading {
    let page = Page::of(text);
    let sections = Sections::of(&page.lines);
    let has_lost_powers = !page.is_html
        && if sections.list.is_empty() {
            may_have_lost_powers(sections.body.iter().map(String::as_str))
        } else {
            may_have_lost_powers(sections.list.iter().map(|line| &*line.text))
        };
    let rule_line = |line: Line| RuleLine {
        text: line.text,
        depth: line.depth,
    };
    let prose = Prose {
        story: sections.body,
        input: Vec::new(),
        list: sections.list.into_iter().map(rule_line).collect(),
        promised: sections.promised.into_iter().map(rule_line).collect(),
        arguments: sections.arguments,
        remarks: sections.remarks,
        has_lost_powers,
    };
    rules::read(&prose, text, path, interface, inputs)
}

/// A saved page with all its scripts is a few megabytes.
const MAX_STATEMENT_BYTES: usize = 16 << 20;

pub fn check_statement_size(text: &str, path: &Path, is_of_program: bool) -> Result<()> {
    if text.len() <= MAX_STATEMENT_BYTES {
        return Ok(());
    }
    let remedy = if is_of_program {
        "give large tests as a folder of .in and .out files"
    } else {
        "give large cases as JSON"
    };
    Err(Error::at(
        path,
        format!(
            "a statement may hold at most {} MB; {remedy}",
            MAX_STATEMENT_BYTES >> 20
        ),
    ))
}

pub fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
