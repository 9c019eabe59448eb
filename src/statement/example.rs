//! Examples as they are found, before they are weighed against the stored cases.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Diagnostics, Error};
use crate::json::{Layout, case_layout};
use crate::model::Value;
use crate::problem::Interface;

/// A well-typed case, and where it was found.
#[derive(Debug, Clone)]
pub struct Example {
    pub path: Arc<Path>,
    pub line: usize,
    pub name: Option<String>,
    pub note: Option<String>,
    pub input: Vec<Value>,
    pub expected: Option<Value>,
}

#[derive(Debug, Default)]
pub struct Findings {
    pub examples: Vec<Example>,
    /// With an error for each example that could not be read.
    pub diagnostics: Diagnostics,
    /// The text, if it is prose that may state rules.
    pub statement: Option<String>,
    /// Set if an output shows an argument to be the answer, and the problem does not say so yet. The `examples`
    /// are then those of the problem as it should be.
    pub in_place: Option<InPlaceExample>,
}

/// An example with an output such as `2, nums = [1,2,_]`.
#[derive(Debug, Clone, Copy)]
pub struct InPlaceExample {
    /// The position of the parameter that the output shows.
    pub param: usize,
    pub line: usize,
}

impl InPlaceExample {
    /// The value of `output` in `problem.json` that judges the list.
    pub fn output_key(self) -> Layout {
        Layout::object([
            ("paramindex", Layout::Atom(self.param.to_string())),
            ("size", Layout::string("ret")),
        ])
    }

    /// For a command that cannot add the key itself. `obstacle` is what the user must do first, if anything.
    pub fn refusal(self, path: &Path, obstacle: &str) -> Error {
        let message = format!(
            "this output shows the list that the call leaves, but the problem judges only the returned number; \
             {obstacle}put \"output\": {} in problem.json",
            self.output_key().one_line()
        );
        Error::at(path, message).on_line(self.line)
    }
}

impl Example {
    pub fn new(path: &Arc<Path>, line: usize, input: Vec<Value>, expected: Option<Value>) -> Self {
        Self {
            path: path.clone(),
            line,
            name: None,
            note: None,
            input,
            expected,
        }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(&self.path, message).on_line(self.line)
    }

    pub fn layout(&self, interface: &Interface) -> Layout {
        let mut layout = case_layout(
            interface,
            &self.input,
            self.expected.as_ref(),
            self.note.as_deref(),
        );
        if let (Layout::Object(entries), Some(name)) = (&mut layout, &self.name) {
            entries.insert(0, ("name".to_owned(), Layout::string(name)));
        }
        layout
    }
}

impl Findings {
    pub fn push(&mut self, found: Result<Example, Error>) {
        self.examples.extend(self.diagnostics.keep(found));
    }

    pub fn is_empty(&self) -> bool {
        self.examples.is_empty() && self.diagnostics.errors.is_empty()
    }
}
