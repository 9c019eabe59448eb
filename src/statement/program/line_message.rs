//! An error or a warning about one line of a statement, from code that does not know the file.

use std::path::Path;

use crate::error::Error;

#[derive(Debug)]
pub struct LineMessage {
    pub line: usize,
    pub message: String,
}

impl LineMessage {
    pub fn new(line: usize, message: impl Into<String>) -> Self {
        Self {
            line,
            message: message.into(),
        }
    }

    pub fn in_file(&self, path: &Path) -> Error {
        Error::at(path, &self.message).on_line(self.line)
    }
}
