//! Solutions as they once were. Their sources are kept, and the build cache gives the old builds.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::model::{Language, Solution, Source};
use crate::words::suggest;
use crate::workspace::{Workspace, text, write};

#[derive(Debug, Clone)]
pub struct Baseline(String);

impl std::str::FromStr for Baseline {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let is_plain = name.starts_with(char::is_alphanumeric)
            && name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
        if is_plain {
            Ok(Self(name.to_owned()))
        } else {
            Err("start with a letter or a digit, and use only those, `.`, `_` and `-`")
        }
    }
}

impl Baseline {
    pub fn name(&self) -> &str {
        &self.0
    }

    /// What the earlier self of a solution is called in reports.
    pub fn id_of(&self, solution_id: &str) -> String {
        format!("{solution_id}@{}", self.0)
    }

    fn shelf(workspace: &Workspace) -> PathBuf {
        workspace.output_folder().join("baselines")
    }

    /// Each solution has a folder, for its own copy of what it includes or imports.
    fn path(&self, workspace: &Workspace, problem: &str, solution: &Solution) -> PathBuf {
        Self::shelf(workspace).join(&self.0).join(problem).join(&solution.id).join(&solution.id)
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
        // The others stand alone, and under their old path they find their old build.
        if matches!(source.language, Language::Cpp | Language::Python) {
            source.path = path;
        }
        Ok(Some(Solution { id: self.id_of(&solution.id), source, expects: None }))
    }

    /// For when it has none of the solutions that were asked for.
    pub fn missing(&self, workspace: &Workspace) -> Error {
        let folders = Self::shelf(workspace).read_dir().into_iter().flatten().flatten();
        let others: Vec<_> = folders
            .filter_map(|folder| folder.file_name().into_string().ok())
            .filter(|name| *name != self.0)
            .collect();
        let choice = if others.is_empty() {
            String::new()
        } else {
            format!(", or {}", suggest(&self.0, others.iter().map(String::as_str)))
        };
        let message = format!(
            "the baseline `{}` has none of these solutions; save it with --save-baseline{choice}",
            self.0
        );
        Error::at(Path::new("target/verdikt/baselines"), message)
    }
}
