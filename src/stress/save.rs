//! Stores what was found as a case.

use std::path::PathBuf;

use super::{Hearing, Search};
use crate::error::Result;
use crate::json::case_layout;
use crate::model::Value;
use crate::workspace::{Suite, Workspace};

pub struct Saved {
    pub path: PathBuf,
    pub storage: Storage,
}

pub enum Storage {
    /// The id of the case that has the same input.
    Duplicate(String),
    Answered(Value),
    Unanswered,
}

impl Search<'_> {
    /// `reference` is the position of the solution whose answer is trusted.
    pub fn save(
        &mut self,
        workspace: &Workspace,
        suite: &Suite,
        hearing: &Hearing,
        reference: Option<usize>,
    ) -> Result<Saved> {
        let expected = self.panel.settled_answer(hearing, reference)?;
        let _lock = workspace.lock()?;
        // Another command may have added cases since we read them.
        let (current, _) = workspace.read_whole(&suite.problem.name)?;
        let mut stored = current.cases.iter().chain(&current.unanswered);
        if let Some(same) = stored.find(|case| case.input == hearing.input) {
            return Ok(Saved { path: same.path.to_path_buf(), storage: Storage::Duplicate(same.id.clone()) });
        }
        let note = format!("from stress, seed {}: {}", self.seed, hearing.headline(&self.panel.members));
        let case = case_layout(&suite.problem.interface, &hearing.input, expected.as_ref(), Some(&note));
        let stem = if hearing.trouble.is_some() { "stress" } else { "slowest" };
        let path = workspace.create_numbered(&suite.folder(), stem, &case.to_file())?;
        Ok(Saved { path, storage: expected.map_or(Storage::Unanswered, Storage::Answered) })
    }
}
