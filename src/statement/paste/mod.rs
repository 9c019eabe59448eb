//! Finds the examples in pasted text, whatever its form.

mod arguments;
mod changed_list;
mod cursor;
mod label;
mod literal;
mod part;
mod statement;
mod string;
mod test_box;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use super::check_statement_size;
use super::contest::Statement;
use super::example::{Example, Findings};
use super::lists_rules;
use crate::error::{Error, Result};
use crate::model::{InPlace, Signature, Value};
use crate::problem::Interface;

/// Refuses a text that is too large for a statement. Only JSON and a box of values may be larger.
pub fn check_size(text: &str, path: &Path, interface: &Interface) -> Result<()> {
    let may_be_json = text.trim_start().starts_with(['{', '[', '/', '`']);
    if !may_be_json && !test_box::starts_with_value(text) {
        check_statement_size(text, path, interface.is_stream())?;
    }
    Ok(())
}

/// Finds the examples in a text that is not JSON. `path` is what errors call the text.
pub fn find_examples(text: &str, path: &Path, interface: &Interface) -> Result<Findings> {
    let text = super::with_lf(text);
    if !interface.is_stream() {
        return Paste::new(&text, &path.into(), interface).find();
    }
    let findings = Statement::read(&text, path)?.examples(interface);
    if findings.is_empty() {
        return Err(no_example(path, interface));
    }
    Ok(Findings {
        statement: Some(text),
        ..findings
    })
}

/// For a text with no trace of an example or a rule.
pub fn no_example(path: &Path, interface: &Interface) -> Error {
    if interface.is_stream() {
        let remedy = "give a statement with its samples, a folder of .in and .out files, Competitive Companion's \
                      JSON, or cases such as {\"input\": \"1 2\\n\", \"expected\": \"3\\n\"}";
        return Error::at(
            path,
            format!("found no test of a stdin/stdout problem; {remedy}"),
        );
    }
    let names: Vec<_> = interface
        .input_names()
        .iter()
        .map(|name| format!("{name} = …"))
        .collect();
    let input = names.join(", ");
    let remedy = format!(
        "paste text with `Input: {input}` and `Output: …`, one value a line, or cases as JSON"
    );
    Error::at(path, format!("found no example; {remedy}"))
}

/// A text that is not JSON, with `\n` line ends.
struct Paste<'a> {
    text: &'a str,
    path: &'a Arc<Path>,
    interface: &'a Interface,
    line_ends: Vec<usize>,
}

/// What is wrong, or doubtful, at an offset in the text.
#[derive(Debug, Clone)]
struct Remark {
    at: usize,
    message: String,
}

type Read<T> = Result<T, Remark>;

impl<'a> Paste<'a> {
    fn new(text: &'a str, path: &'a Arc<Path>, interface: &'a Interface) -> Self {
        Self {
            text,
            path,
            interface,
            line_ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect(),
        }
    }

    fn find(&self) -> Result<Findings> {
        // A string in a test case box may well hold the word `Input:`.
        if test_box::is_all_values(self.text) {
            return Ok(test_box::find(self));
        }
        check_statement_size(self.text, self.path, self.interface.is_stream())?;
        let findings = self.find_in_statement();
        // A range starts with a number too.
        if findings.is_empty() && test_box::starts_with_value(self.text) && !lists_rules(self.text)
        {
            return Ok(test_box::find(self));
        }
        let statement = if self.interface.is_stream() {
            None
        } else {
            Some(self.text.to_owned())
        };
        Ok(Findings {
            statement,
            ..findings
        })
    }

    /// If one output shows that the problem is an in-place one, all the examples are read again as such.
    fn find_in_statement(&self) -> Findings {
        let findings = statement::find(self);
        let Some(shown) = findings.in_place else {
            return findings;
        };
        let mut interface = self.interface.clone();
        if let Signature::Function(function) = &mut interface.signature {
            function.in_place = Some(InPlace {
                param: shown.param,
                cut_to_returned_length: true,
            });
        }
        Findings {
            in_place: Some(shown),
            ..statement::find(&Paste::new(self.text, self.path, &interface))
        }
    }

    fn line_of(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    fn error(&self, remark: Remark) -> Error {
        Error::at(self.path, remark.message).on_line(self.line_of(remark.at))
    }

    fn example(&self, at: usize, input: Vec<Value>, expected: Option<Value>) -> Example {
        Example::new(self.path, self.line_of(at), input, expected)
    }

    /// Every example of a statement tends to earn the same warning, and once is enough.
    fn warn(&self, findings: &mut Findings, doubts: Vec<Remark>) {
        const MAX_WARNINGS: usize = 20;
        for doubt in doubts {
            let is_new = findings
                .diagnostics
                .warnings
                .iter()
                .all(|earlier| earlier.message != doubt.message);
            if is_new && findings.diagnostics.warnings.len() < MAX_WARNINGS {
                findings.diagnostics.warnings.push(self.error(doubt));
            }
        }
    }
}
