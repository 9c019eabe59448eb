//! Solutions as they once were. Their sources are kept, and the build cache gives the old builds.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::language::Source;
use crate::words::suggest;
use crate::workspace::{OUTPUT, Solution, Workspace, files, text, write};

const SHELF: &str = "baselines";

#[derive(Debug, Clone)]
pub struct Baseline {
    pub name: String,
}

impl std::str::FromStr for Baseline {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let has_only_plain = name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
        if !name.starts_with(char::is_alphanumeric) || !has_only_plain {
            return Err("start with a letter or a digit, and use only those, `.`, `_` and `-`");
        }
        Ok(Self { name: name.to_owned() })
    }
}

impl Baseline {
    /// What the earlier self of a solution is called in reports.
    pub fn id_of(&self, solution_id: &str) -> String {
        format!("{solution_id}@{}", self.name)
    }

    /// Each solution has a folder, for its own copy of what it includes or imports.
    fn path(&self, workspace: &Workspace, problem: &str, solution: &Solution) -> PathBuf {
        let folder = workspace.path(OUTPUT).join(SHELF).join(&self.name).join(problem);
        folder.join(&solution.id).join(&solution.id)
    }

    pub fn save(&self, workspace: &Workspace, problem: &str, solution: &Solution) -> Result<()> {
        let path = self.path(workspace, problem, solution);
        for neighbour in workspace.possible_imports(&solution.source) {
            let bytes = fs::read(workspace.path(&neighbour)).map_err(Error::io(&neighbour, "read it"))?;
            let within_problem: PathBuf = neighbour.iter().skip(2).collect();
            write::replace(&path.with_file_name(within_problem), &bytes)?;
        }
        write::replace(&path, solution.source.text.as_bytes())
    }

    /// Nothing if the baseline does not have this solution.
    pub fn earlier_self(
        &self,
        workspace: &Workspace,
        problem: &str,
        solution: &Solution,
    ) -> Result<Option<Solution>> {
        let path = self.path(workspace, problem, solution);
        if !path.exists() {
            return Ok(None);
        }
        let mut source = Source { text: text::read(&path, &path)?.text, ..solution.source.clone() };
        // One that stands alone finds its old build under its old path.
        if !source.language.facts().imports.is_empty() {
            source.path = path;
        }
        Ok(Some(Solution { id: self.id_of(&solution.id), source, expects: None, claim: None }))
    }

    /// For when it has none of the solutions that were asked for.
    pub fn missing(&self, workspace: &Workspace) -> Error {
        let shelf = Path::new(OUTPUT).join(SHELF);
        let saved = files::under(&workspace.path(&shelf), 1).unwrap_or_default();
        let others: Vec<_> =
            saved.iter().map(|found| files::name_of(&found.path)).filter(|name| *name != self.name).collect();
        let choice =
            if others.is_empty() { String::new() } else { format!(", or {}", suggest(&self.name, others)) };
        let fault = format!("the baseline `{}` has none of these solutions", self.name);
        Error::at(shelf, format!("{fault}; save it with --save-baseline{choice}"))
    }
}
