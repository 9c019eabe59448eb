//! Adds keys to a user's `problem.json`, and leaves every other byte as it was.

use std::path::PathBuf;

use super::PROBLEM_FILE;
use super::problem_file::parse_problem;
use super::suite::Suite;
use crate::error::Result;
use crate::files::text::{self, TextFile};
use crate::json::{Document, Fields, JsonResult, PrettyJson, insertions};
use crate::problem::Problem;

/// A `problem.json` that has been read for editing. Hold the workspace's lock for as long as this exists.
pub struct ProblemFileEditor<'a> {
    suite: &'a Suite,
    pub path: PathBuf,
    /// The file as it was read, with its comments.
    file: TextFile,
    document: Document,
}

impl<'a> ProblemFileEditor<'a> {
    pub fn read(suite: &'a Suite) -> Result<Self> {
        let path = suite.folder().join(PROBLEM_FILE);
        let file = text::read(&suite.workspace.path(&path), &path)?;
        let document = Document::new(&path, file.text.clone());
        Ok(Self {
            suite,
            path,
            file,
            document,
        })
    }

    /// Returns whether the file has a key, even if its value is `null`.
    pub fn has_key(&self, key: &str) -> bool {
        self.fields().is_ok_and(|fields| fields.get(key).is_some())
    }

    /// Returns whether the file has a key with exactly this value.
    pub fn has_value(&self, key: &str, value: &serde_json::Value) -> bool {
        if let Ok(fields) = self.fields()
            && let Some(node) = fields.get(key)
            && let Ok(stored_value) = serde_json::from_str::<serde_json::Value>(node.text())
        {
            return stored_value == *value;
        }
        false
    }

    /// Returns the problem as it would be with these new keys, without changing the file.
    pub fn problem_with(&self, new_entries: &[(&str, PrettyJson)]) -> Result<Problem> {
        let new_text = self.text_with(new_entries)?;
        parse_problem(&self.suite.problem.name, &self.path, new_text)
    }

    /// Adds keys that the file does not have yet. Fails, and writes nothing, if they would make the file invalid.
    pub fn add(&self, new_entries: &[(&str, PrettyJson)]) -> Result<()> {
        // The result is not needed. This call fails if the new keys would make the file invalid.
        self.problem_with(new_entries)?;
        let old_bytes = self.file.encode(&self.file.text);
        let new_bytes = self.file.encode(&self.text_with(new_entries)?);
        self.suite
            .workspace
            .rewrite(&self.path, &old_bytes, &new_bytes)
    }

    fn fields(&self) -> JsonResult<Fields<'_>> {
        self.document.root()?.fields("the problem")
    }

    fn text_with(&self, new_entries: &[(&str, PrettyJson)]) -> Result<String> {
        let fields = self.document.locate(self.fields())?;
        let mut text = self.file.text.clone();
        // Inserting from the end keeps the earlier offsets valid.
        for insertion in insertions(&text, &self.document, &fields, new_entries)
            .iter()
            .rev()
        {
            text.insert_str(insertion.offset, &insertion.text);
        }
        Ok(text)
    }
}
