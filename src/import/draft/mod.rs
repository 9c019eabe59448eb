//! A new problem, or more for one that exists, complete and checked in memory before any of it is written.

mod any_node;
mod collection;
mod entry;
mod from_code;
mod from_json;
mod from_source;
mod install;
mod kattis;
mod material;
mod names;
mod other_packages;
mod shapes;
mod whole_program;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use collection::Collection;
pub use from_json::question_in;
pub use from_source::Choices;
pub use material::Material;
pub use shapes::SHAPES;

use super::{Examples, Text};
use crate::error::{Diagnostics, Error, Result};
use crate::files;
use crate::json::Layout;
use crate::language::Config;
use crate::model::Adapter;
use crate::problem::Problem;
use crate::workspace::{CASES, PROBLEM_FILE, SOLUTIONS, Workspace, name_fault, parse_problem};

#[derive(Default)]
pub struct Draft {
    pub name: String,
    /// The text of its `problem.json`, if it has one already.
    existing: Option<String>,
    /// The keys of its `problem.json`.
    keys: Vec<(String, Layout)>,
    /// By their paths in the workspace.
    files: Vec<(PathBuf, Contents)>,
    /// Those that it has, or is to get.
    adapters: Vec<Adapter>,
    /// The text of each solution that it has, or is to get, by file name, with its spacing made uniform.
    solutions: BTreeMap<String, String>,
    /// Those of the files that are stubs.
    pub stubs: Vec<PathBuf>,
    /// It gets a solution in Rust.
    pub has_rust: bool,
    /// What to add once it is installed.
    pub examples: Option<Examples>,
    /// What was assumed or left out.
    pub warnings: Vec<Error>,
}

enum Contents {
    Bytes(Vec<u8>),
    CopyOf(PathBuf),
}

impl Draft {
    /// `name` has passed [`Self::check_name`].
    pub fn of(
        name: &str,
        material: Material,
        choices: &Choices,
        workspace: Option<&Workspace>,
        config: &Config,
    ) -> Result<Self> {
        let mut draft = Self {
            name: name.to_owned(),
            ..Self::default()
        };
        if let Some(workspace) = workspace {
            draft.note_what_exists(workspace)?;
        }
        match material {
            Material::Code(code) => from_code::fill(&mut draft, code, choices, config)?,
            Material::Refused(error) => return Err(error),
            _ if !draft.is_new() => return Err(draft.exists_already()),
            Material::Package(path) | Material::Json(Text { path, .. }) if choices.are_made() => {
                let message = "--shape, --node, --entry and --in-place are for source code, and this is none; leave them out";
                return Err(Error::at(path, message));
            }
            Material::Package(folder) => kattis::fill(&mut draft, &folder)?,
            Material::Json(json) => from_json::fill(&mut draft, json)?,
        }
        Ok(draft)
    }

    /// A problem's name is one visible folder's name, so it cannot lead out of the workspace.
    pub fn check_name(name: &str) -> Result<()> {
        let fault = match name {
            _ if name.contains(['/', '\\']) => Some("holds a slash"),
            _ if name.starts_with(['.', '-']) => Some("starts with a dot or a dash"),
            _ if name.ends_with(':') => Some("ends with a colon"),
            _ => name_fault(name),
        };
        let Some(fault) = fault else { return Ok(()) };
        Err(Error::new(format!(
            "the problem's name `{name}` {fault}; choose one such as `two-sum`"
        )))
    }

    fn note_what_exists(&mut self, workspace: &Workspace) -> Result<()> {
        let file = self.problem_file();
        self.existing = workspace
            .path(&file)
            .exists()
            .then(|| workspace.read(&file))
            .transpose()?;
        if !self.is_new() {
            self.adapters = workspace.adapters_of(&self.name)?;
        }
        for path in workspace.list_solutions(&self.name, &mut Diagnostics::default()) {
            // A solution that cannot be read still takes its name.
            let text = workspace.read(&path).unwrap_or_default();
            self.solutions.insert(
                files::name_of(&path).to_owned(),
                from_code::uniform_text(&text),
            );
        }
        Ok(())
    }

    pub fn is_new(&self) -> bool {
        self.existing.is_none()
    }

    fn problem_file(&self) -> PathBuf {
        Path::new(CASES).join(&self.name).join(PROBLEM_FILE)
    }

    fn exists_already(&self) -> Error {
        let remedy =
            "choose another name, or give it a further solution, or cases with `verdikt add`";
        Error::at(
            self.problem_file(),
            format!("this problem exists already; {remedy}"),
        )
    }

    /// Sets a key of `problem.json`.
    pub fn set(&mut self, key: &str, value: impl Into<Layout>) {
        let value = value.into();
        match self.keys.iter_mut().find(|(name, _)| name == key) {
            Some((_, held)) => *held = value,
            None => self.keys.push((key.to_owned(), value)),
        }
    }

    /// The problem as `verdikt test` will read it.
    pub fn problem(&self) -> Result<Problem> {
        let mut problem = match &self.existing {
            Some(text) => parse_problem(&self.name, &self.problem_file(), text.clone())?,
            None => parse_problem(&self.name, Path::new(PROBLEM_FILE), self.problem_text())
                .map_err(|error| {
                    Error::new(format!(
                        "cannot make a valid {PROBLEM_FILE}: {}",
                        error.message
                    ))
                })?,
        };
        problem.interface.adapters = self.adapters.clone().into();
        Ok(problem)
    }

    fn problem_text(&self) -> String {
        Layout::Object(self.keys.clone()).to_file()
    }

    fn add_to_cases(&mut self, relative: impl AsRef<Path>, contents: Contents) {
        self.files
            .push((Path::new(CASES).join(&self.name).join(relative), contents));
    }

    fn case_file(&self, relative: &Path) -> Option<&Contents> {
        let path = Path::new(CASES).join(&self.name).join(relative);
        self.files
            .iter()
            .find(|(held, _)| *held == path)
            .map(|(_, contents)| contents)
    }

    fn add_solution(&mut self, file_name: impl AsRef<Path>, contents: Contents) {
        self.files.push((
            Path::new(SOLUTIONS).join(&self.name).join(file_name),
            contents,
        ));
    }

    fn warn(&mut self, path: &Path, message: impl Into<String>) {
        self.warnings.push(Error::at(path, message));
    }
}
