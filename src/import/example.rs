//! Examples as they are found, before they are weighed against the stored cases.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Diagnostics, Error};
use crate::json::{Layout, case_layout};
use crate::model::{Interface, Value};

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
}

impl Example {
    pub fn new(path: &Arc<Path>, line: usize, input: Vec<Value>, expected: Option<Value>) -> Self {
        Self { path: path.clone(), line, name: None, note: None, input, expected }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(&self.path, message).on_line(self.line)
    }

    pub fn layout(&self, interface: &Interface) -> Layout {
        let mut layout = case_layout(interface, &self.input, self.expected.as_ref(), self.note.as_deref());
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
