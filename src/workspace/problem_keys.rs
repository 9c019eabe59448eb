//! Adds keys to `problem.json`, and leaves every other byte as it was.

use std::path::PathBuf;

use serde_json::Value as Json;

use super::{PROBLEM_FILE, Suite, parse_problem};
use crate::error::Result;
use crate::files::text::{self, TextFile};
use crate::json::{Document, Layout, insertions};
use crate::problem::Problem;

/// A problem's file as it was read. The caller holds the workspace's lock.
pub struct ProblemKeys<'a> {
    suite: &'a Suite,
    pub path: PathBuf,
    file: TextFile,
    document: Document,
}

impl<'a> ProblemKeys<'a> {
    pub fn read(suite: &'a Suite) -> Result<Self> {
        let path = suite.folder().join(PROBLEM_FILE);
        let file = text::read(&suite.workspace.path(&path), &path)?;
        Ok(Self {
            suite,
            document: Document::new(&path, file.text.clone()),
            path,
            file,
        })
    }

    /// Even if its value is `null`.
    pub fn has(&self, key: &str) -> bool {
        let fields = self
            .document
            .root()
            .and_then(|root| root.fields("the problem"));
        fields.is_ok_and(|fields| fields.entries.iter().any(|entry| entry.name == key))
    }

    pub fn holds(&self, key: &str, value: &Json) -> bool {
        let held = self
            .document
            .root()
            .ok()
            .and_then(|root| root.fields("").ok()?.get(key));
        held.is_some_and(|held| {
            serde_json::from_str::<Json>(held.text()).is_ok_and(|held| held == *value)
        })
    }

    /// The problem as it would be with these keys, none of which the file may have.
    pub fn problem_with(&self, entries: &[(&str, Layout)]) -> Result<Problem> {
        parse_problem(
            &self.suite.problem.name,
            &self.path,
            self.text_with(entries)?,
        )
    }

    /// The file must have none of these keys. It is left alone if it could not be read with them.
    pub fn add(&self, entries: &[(&str, Layout)]) -> Result<()> {
        self.problem_with(entries)?;
        let (before, after) = (
            self.file.encode(&self.file.text),
            self.file.encode(&self.text_with(entries)?),
        );
        self.suite.workspace.rewrite(&self.path, &before, &after)
    }

    fn text_with(&self, entries: &[(&str, Layout)]) -> Result<String> {
        let fields = self.document.locate(
            self.document
                .root()
                .and_then(|root| root.fields("the problem")),
        )?;
        let mut text = self.file.text.clone();
        for (at, piece) in insertions(&self.file.text, &self.document, &fields, entries)
            .into_iter()
            .rev()
        {
            text.insert_str(at, &piece);
        }
        Ok(text)
    }
}
