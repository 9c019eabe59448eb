//! Builds a problem for `verdikt new` in memory, so that it is checked before anything is written.
//!
//! The problem in memory is a [`Draft`]: the keys of its `problem.json`, and a list of files to
//! write. If the problem exists already, the draft holds only the solutions to add to it.
//!
//! # From the user's files to the workspace
//!
//! 1. [`ProblemSource::read`] looks at the path that the user gave, and decides whether it is
//!    code, a problem's JSON or a Kattis package. [`ProblemCollection::read`] does the same for a
//!    folder of many problems.
//! 2. [`Draft::new`] fills a draft, with the module `from_code`, `from_json` or `kattis`.
//! 3. [`Draft::problem`] parses the draft's `problem.json` with the parser that `verdikt test`
//!    uses. The caller stops here if that fails.
//! 4. [`Draft::install`] writes the files.
//! 5. The caller passes [`Draft::examples`] to `add`, which stores the examples as cases.
//!
//! For example, `verdikt new two-sum mine.py` finds the function `twoSum` in the file, and makes a
//! draft whose keys are that function's `name`, `params` and `return`. Installing the draft
//! writes `solutions/two-sum/mine.py` and `cases/two-sum/problem.json`.
//!
//! # Invariants
//!
//! - Steps 1 to 3 write nothing, so an error in them leaves the workspace as it was.
//! - Installing overwrites nothing. A file that is already there with the same contents is left
//!   alone, and a file with other contents is an error.
//! - An existing `problem.json` is not changed by a draft. A new solution must fit its signature.
//! - A solution that is skipped, and anything that had to be guessed, is reported in
//!   [`Draft::warnings`].

mod best_signature;
mod collection;
mod entry_point;
mod from_code;
mod from_json;
mod grouping;
mod install;
mod kattis;
mod names;
mod node_type;
mod problem_files;
mod problem_source;
mod shapes;
mod signature;
mod signature_keys;
mod solutions;
mod statements;
mod unsupported_packages;
mod whole_program;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use collection::ProblemCollection;
pub use problem_source::ProblemSource;
pub use shapes::SHAPES;
pub use signature::SignatureOptions;

use super::{ExampleOrigin, NamedText};
use crate::error::{Diagnostics, Error, Result};
use crate::files;
use crate::files::{CASES, SOLUTIONS};
use crate::json::PrettyJson;
use crate::language::Config;
use crate::model::Adapter;
use crate::problem::Problem;
use crate::workspace::{PROBLEM_FILE, Workspace, invalid_name_reason, parse_problem};

/// A list of file names in a message is cut at this length.
const MAX_LIST_LENGTH: usize = 1000;

/// A new problem, or new solutions for an existing problem, that has not been written yet.
#[derive(Default)]
pub struct Draft {
    pub name: String,
    /// The text of the problem's `problem.json`, or `None` if the problem is new.
    existing_json: Option<String>,
    /// The keys and values of a new `problem.json`, in the order in which they are written.
    keys: Vec<(String, PrettyJson)>,
    /// The other files to write. Each path is relative to the workspace's root.
    files: Vec<(PathBuf, FileContents)>,
    /// The problem's adapters, both existing and new. An adapter is code that turns a case's
    /// values into the arguments that a solution takes.
    adapters: Vec<Adapter>,
    /// Maps the file name of each solution, existing or new, to its text with normalised
    /// whitespace. This is how a solution that is imported twice is recognised.
    solution_texts: BTreeMap<String, String>,
    /// The paths of the new solutions that are stubs, with bodies that the user must fill in.
    pub stubs: Vec<PathBuf>,
    /// Whether one of the new solutions is written in Rust.
    pub adds_rust_solution: bool,
    /// The statement or the folder of tests to pass to `add` after the draft is installed.
    pub examples: Option<ExampleOrigin>,
    /// What was guessed or skipped.
    pub warnings: Vec<Error>,
}

/// What to write to a file.
enum FileContents {
    Bytes(Vec<u8>),
    /// The contents of another file, which is read when the draft is installed.
    CopyOf(PathBuf),
}

impl Draft {
    /// Makes the draft of the problem `name`, which must have passed [`Self::check_name`].
    ///
    /// If `workspace` is `None`, the problem is assumed to be new.
    pub fn new(
        name: &str,
        source: ProblemSource,
        options: &SignatureOptions,
        workspace: Option<&Workspace>,
        config: &Config,
    ) -> Result<Self> {
        let mut draft = Self::empty(name);
        if let Some(workspace) = workspace {
            draft.load_existing(workspace)?;
        }
        match source {
            ProblemSource::Code(files) => from_code::fill(&mut draft, &files, options, config)?,
            ProblemSource::Package(folder) => {
                draft.check_can_import_whole_problem(&folder, options)?;
                kattis::fill(&mut draft, &folder)?;
            }
            ProblemSource::Json(NamedText { path, text }) => {
                draft.check_can_import_whole_problem(&path, options)?;
                from_json::fill(&mut draft, &path, text)?;
            }
            ProblemSource::Unsupported(error) => return Err(error),
        }
        Ok(draft)
    }

    fn empty(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    /// Checks that `name` can be a problem's name. It must be the name of a single folder that is
    /// not hidden, so that a name like `../x` cannot lead out of the workspace.
    pub fn check_name(name: &str) -> Result<()> {
        let reason = if name.contains(['/', '\\']) {
            "contains a slash"
        } else if name.starts_with(['.', '-']) {
            "starts with a dot or a dash"
        } else if name.ends_with(':') {
            "ends with a colon"
        } else if let Some(reason) = invalid_name_reason(name) {
            reason
        } else {
            return Ok(());
        };
        Err(Error::new(format!(
            "the problem's name `{name}` {reason}; choose a name such as `two-sum`"
        )))
    }

    /// Records what the workspace already has under the problem's name.
    fn load_existing(&mut self, workspace: &Workspace) -> Result<()> {
        let problem_file = self.problem_file();
        if workspace.path(&problem_file).exists() {
            self.existing_json = Some(workspace.read(&problem_file)?);
            self.adapters = workspace.adapters_of(&self.name)?;
        }
        for path in workspace.list_solutions(&self.name, &mut Diagnostics::default()) {
            // A solution that cannot be read is recorded too, because its name is taken.
            let text = workspace.read(&path).unwrap_or_default();
            self.solution_texts.insert(
                files::file_name_of(&path).to_owned(),
                solutions::normalise_whitespace(&text),
            );
        }
        Ok(())
    }

    /// Checks that the package or the JSON at `path` may be imported. Such a source describes a
    /// complete problem, so the problem must be new, and there is no signature to choose.
    fn check_can_import_whole_problem(
        &self,
        path: &Path,
        options: &SignatureOptions,
    ) -> Result<()> {
        if !self.is_new() {
            return Err(self.already_exists_error());
        }
        if options.is_any_set() {
            let message = "--shape, --node, --entry and --in-place apply only to source code, \
                           not to JSON or a package; remove these options";
            return Err(Error::at(path, message));
        }
        Ok(())
    }

    fn already_exists_error(&self) -> Error {
        let message = "this problem exists already; choose another name, or use `verdikt add` to \
                       add cases, or `verdikt new` with a source file to add a solution";
        Error::at(self.problem_file(), message)
    }

    /// Returns whether the workspace does not have this problem yet.
    pub fn is_new(&self) -> bool {
        self.existing_json.is_none()
    }

    /// Sets a key of the new `problem.json`. A key that is set again keeps its position.
    pub fn set(&mut self, key: &str, value: impl Into<PrettyJson>) {
        match self.keys.iter().position(|(name, _)| name == key) {
            Some(index) => self.keys[index].1 = value.into(),
            None => self.keys.push((key.to_owned(), value.into())),
        }
    }

    /// Returns the problem as `verdikt test` will read it. Fails if its `problem.json` is invalid.
    pub fn problem(&self) -> Result<Problem> {
        let mut problem = match &self.existing_json {
            Some(text) => parse_problem(&self.name, &self.problem_file(), text.clone())?,
            None => self.parse_new_problem()?,
        };
        problem.interface.adapters = self.adapters.clone().into();
        Ok(problem)
    }

    fn parse_new_problem(&self) -> Result<Problem> {
        // The file does not exist yet, so the error must not point to a line in it.
        parse_problem(&self.name, Path::new(PROBLEM_FILE), self.problem_json()).map_err(|error| {
            let reason = error.message;
            Error::new(format!("cannot make a valid {PROBLEM_FILE}: {reason}"))
        })
    }

    /// Returns the text of the new `problem.json`.
    fn problem_json(&self) -> String {
        PrettyJson::Object(self.keys.clone()).to_file_text()
    }

    fn cases_folder(&self) -> PathBuf {
        Path::new(CASES).join(&self.name)
    }

    fn solutions_folder(&self) -> PathBuf {
        Path::new(SOLUTIONS).join(&self.name)
    }

    fn problem_file(&self) -> PathBuf {
        self.cases_folder().join(PROBLEM_FILE)
    }

    /// Adds a file to write under `cases/PROBLEM/`.
    fn add_to_cases(&mut self, relative_path: &Path, contents: FileContents) {
        let path = self.cases_folder().join(relative_path);
        self.files.push((path, contents));
    }

    /// Adds a file to write under `solutions/PROBLEM/`.
    fn add_to_solutions(&mut self, file_name: &str, contents: FileContents) {
        let path = self.solutions_folder().join(file_name);
        self.files.push((path, contents));
    }

    /// Returns what [`Self::add_to_cases`] has added at this path, if anything.
    fn find_in_cases(&self, relative_path: &Path) -> Option<&FileContents> {
        let wanted = self.cases_folder().join(relative_path);
        let (_, contents) = self.files.iter().find(|(path, _)| *path == wanted)?;
        Some(contents)
    }

    fn warn(&mut self, path: &Path, message: impl Into<String>) {
        self.warnings.push(Error::at(path, message));
    }
}
