//! The examples that were found in a text or a folder, before they are stored as cases.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Diagnostics, Error};
use crate::json::{PrettyJson, case_to_json};
use crate::model::Value;
use crate::problem::Interface;

/// A case whose values have the right types, and the place where it was found.
#[derive(Debug, Clone)]
pub struct Example {
    pub path: Arc<Path>,
    pub line: usize,
    pub name: Option<String>,
    pub note: Option<String>,
    pub input: Vec<Value>,
    pub expected: Option<Value>,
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

    /// Returns an error that points to this example.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(&self.path, message).on_line(self.line)
    }

    /// Returns the example as the JSON of a case file.
    pub fn to_json(&self, interface: &Interface) -> PrettyJson {
        let mut json = case_to_json(
            interface,
            &self.input,
            self.expected.as_ref(),
            self.note.as_deref(),
        );
        if let (PrettyJson::Object(entries), Some(name)) = (&mut json, &self.name) {
            entries.insert(0, ("name".to_owned(), PrettyJson::string(name)));
        }
        json
    }
}

/// The result of searching a text or a folder for examples.
#[derive(Debug, Default)]
pub struct FoundExamples {
    pub examples: Vec<Example>,
    /// An error for each example that could not be read, and any warnings.
    pub diagnostics: Diagnostics,
    /// The text that was searched, if it is a statement and so may have rules to read.
    pub statement: Option<String>,
    /// Set if an example shows that the function's answer is an argument that it changes in place,
    /// while `problem.json` does not say so yet. The `examples` are then read as if it did say so.
    pub in_place: Option<InPlaceExample>,
}

impl FoundExamples {
    /// Adds an example, or the error that stopped it from being read.
    pub fn push(&mut self, result: Result<Example, Error>) {
        match result {
            Ok(example) => self.examples.push(example),
            Err(error) => self.diagnostics.errors.push(error),
        }
    }

    /// Returns whether no example was found, not even one that could not be read.
    pub fn is_empty(&self) -> bool {
        self.examples.is_empty() && self.diagnostics.errors.is_empty()
    }
}

/// An example with an output such as `2, nums = [1,2,_]`. Such an output shows that the function
/// works in place: its answer is the changed argument, cut to the length that it returns.
#[derive(Debug, Clone, Copy)]
pub struct InPlaceExample {
    /// The index of the parameter that the output shows.
    pub param: usize,
    pub line: usize,
}
