//! Lists a problem's files, and divides them into cases, solutions and helper programs.
//!
//! A file's name decides what it is. The one exception is a file in `solutions/` whose name starts with `_`, which
//! may be a module that solutions share. For such a file, the files beside it are searched for an import.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::case_file::{CaseFile, CaseFormat};
use super::trial_names::invalid_name_reason;
use super::unused_files::needs_no_warning;
use super::{PROBLEM_FILE, Workspace, cases_folder, solutions_folder};
use crate::error::{Diagnostics, Error};
use crate::files::{self, CASES, SOLUTIONS, WalkEntry, file_name_of, has_extension};
use crate::language::{CONFIG_FILE, Source};
use crate::problem::Problem;
use crate::words::{count, has_word, quoted_list};

/// The extensions of well-known languages that verdikt has no built-in support for.
pub const UNSUPPORTED_LANGUAGE_EXTENSIONS: [&str; 16] = [
    "cs", "dart", "erl", "ex", "hs", "jl", "lua", "ml", "nim", "php", "rb", "rkt", "scala",
    "swift", "ts", "zig",
];
const SCRIPT_EXTENSIONS: [&str; 4] = ["py", "js", "cjs", "mjs"];
const MISSPELT_JSON_EXTENSIONS: [&str; 5] = ["jsn", "josn", "jso", "json5", "jsonlines"];
const HELPER_ROLES: [&str; 4] = ["checker", "validator", "generator", "interactor"];
/// The warning about unused files lists at most this many files.
const MAX_FILES_IN_WARNING: usize = 20;

/// The files under `cases/<problem>/`, sorted by what they are.
#[derive(Default)]
pub(super) struct CaseListing {
    pub problem_file: Option<PathBuf>,
    pub case_files: Vec<Arc<CaseFile>>,
    /// The source files directly in the folder, any of which may be a helper such as a checker.
    pub programs: Vec<PathBuf>,
    /// The files that verdikt does not use, although the user may expect it to. These paths are relative to the
    /// problem's folder.
    unused_files: Vec<PathBuf>,
}

impl CaseListing {
    /// Returns one warning for all the unused files, if there are any. One of them may be a case with the wrong
    /// name, and a case that is not run could let a wrong solution pass.
    pub fn unused_files_warning(&self, problem: &Problem) -> Option<Error> {
        let total = self.unused_files.len();
        if total == 0 {
            return None;
        }
        let first_files = self.unused_files.iter().take(MAX_FILES_IN_WARNING);
        let mut names = quoted_list(first_files.map(|path| path.to_string_lossy()));
        if total > MAX_FILES_IN_WARNING {
            names += &format!(" and {} more", total - MAX_FILES_IN_WARNING);
        }
        let case_names = if problem.interface.is_whole_program() {
            "NAME.in with NAME.out, or NAME.json"
        } else {
            "NAME.json or NAME.jsonl"
        };
        let message = format!(
            "{} not used: {names}; a case must be named {case_names}; \
             to hide this warning for any other file, start its name with `_`",
            count(total, "file")
        );
        Some(Error::at(cases_folder(&problem.name), message))
    }
}

impl Workspace {
    /// Returns the name of every folder directly under `cases/` or `solutions/`, in natural order.
    /// A case or a solution that is outside any such folder is added to `errors`.
    pub fn problem_names(&self, errors: &mut Vec<Error>) -> Vec<String> {
        let mut names = Vec::new();
        for parent in [CASES, SOLUTIONS] {
            for WalkEntry { path, is_folder } in self.walk(Path::new(parent), 1, errors) {
                if is_folder {
                    names.push(file_name_of(&path).to_owned());
                    continue;
                }
                let language = self.config.language_of(&path);
                // A file counts as a misplaced solution only in a language in which verdikt can call a
                // function, such as Python but not Go.
                let is_solution =
                    parent == SOLUTIONS && language.is_some_and(|language| language.has_driver());
                let is_case = has_extension(&path, &["json", "jsonl", "in"]);
                if is_solution || is_case {
                    let message = format!(
                        "this file is not in a problem's folder; move it to {parent}/PROBLEM/"
                    );
                    errors.push(Error::at(path, message));
                }
            }
        }
        names.sort_by(|left, right| files::natural_order(left, right));
        names.dedup();
        names
    }

    /// Returns the paths of a problem's solutions, and of the programs in its folder under `cases/`.
    pub fn source_files(&self, problem: &str) -> Vec<PathBuf> {
        let mut paths = self.list_solutions(problem, &mut Diagnostics::default());
        paths.extend(self.list_cases(problem, &mut Vec::new()).programs);
        paths
    }

    pub fn has_cases(&self, problem: &str) -> bool {
        let listing = self.list_cases(problem, &mut Vec::new());
        !listing.case_files.is_empty()
    }

    /// Returns the headers or modules that a source file could import from its own folder or from below it.
    pub fn possible_imports(&self, source: &Source) -> Vec<PathBuf> {
        let folder = source.path.with_file_name("");
        let mut paths = self.files_under(&folder, &mut Vec::new());
        paths.retain(|path| has_extension(path, source.language.info().import_extensions));
        paths
    }

    /// Returns the paths of a problem's solutions, and warns about other files that may be meant as solutions.
    pub fn list_solutions(&self, problem: &str, diagnostics: &mut Diagnostics) -> Vec<PathBuf> {
        let entries = self.walk(&solutions_folder(problem), 1, &mut diagnostics.errors);
        let mut solutions = Vec::new();
        for entry in &entries {
            let path = &entry.path;
            let name = file_name_of(path);
            let mut warn = |reason: &str| {
                diagnostics
                    .warnings
                    .push(Error::at(path, format!("not judged: {reason}")))
            };
            if entry.is_folder {
                if name != "__pycache__" {
                    warn(
                        "this is a folder, and a solution must be one file, directly in its problem's folder",
                    );
                }
            } else if name.starts_with('_') && has_extension(path, &SCRIPT_EXTENSIONS) {
                if name != "__init__.py" && !self.is_imported_script(path, &entries) {
                    warn(
                        "a name that starts with `_` is for a shared module, but no file here imports this module; \
                         if it is a solution, rename it",
                    );
                }
            } else if self.is_rust_module(path, &entries) {
                // A module is compiled as part of the solutions that use it.
            } else if self.config.language_of(path).is_some() {
                solutions.push(path.clone());
            } else if !self.config.is_code(path)
                && !needs_no_warning(name.as_ref())
                && name != "a.out"
            {
                warn(&format!(
                    "a solution must be {}; you can add a language in {CONFIG_FILE}; \
                     if this file is not a solution, start its name with `_`",
                    self.config.describe_extensions()
                ));
            }
        }
        solutions
    }

    /// Returns whether another Python or JavaScript file in the same folder mentions this script's name.
    fn is_imported_script(&self, path: &Path, siblings: &[WalkEntry]) -> bool {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        // `has_word` finds only a single word, so for a module such as `_fast-io.js` the search is for `_fast`.
        let first_word = stem.split(['-', '.', ' ']).next().unwrap_or_default();
        for sibling in siblings {
            if sibling.path != path
                && has_extension(&sibling.path, &SCRIPT_EXTENSIONS)
                && let Ok(text) = self.read(&sibling.path)
                && has_word(&text, first_word)
            {
                return true;
            }
        }
        false
    }

    /// Returns whether a Rust file is a module, and not a solution. It is a module if its name starts with `_`
    /// and another Rust file in the same folder uses it.
    fn is_rust_module(&self, path: &Path, siblings: &[WalkEntry]) -> bool {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        if !stem.starts_with('_') || !has_extension(path, &["rs"]) {
            return false;
        }
        // A module is used either by its path, as in `#[path = "_util.rs"]`, or by `mod _util;`.
        let quoted_file_name = format!("{stem}.rs\"");
        let declaration = format!("mod {stem};");
        for sibling in siblings {
            if sibling.path != path
                && has_extension(&sibling.path, &["rs"])
                && let Ok(text) = self.read(&sibling.path)
                && (text.contains(&quoted_file_name) || text.contains(&declaration))
            {
                return true;
            }
        }
        false
    }

    /// Sorts the files under `cases/<problem>/` by what they are. No file is opened.
    pub(super) fn list_cases(&self, problem: &str, errors: &mut Vec<Error>) -> CaseListing {
        let folder = cases_folder(problem);
        let paths = self.files_under(&folder, errors);
        let answer_files = files::answer_files(&paths, errors);
        let mut listing = CaseListing::default();
        for path in &paths {
            let inner_path = path.strip_prefix(&folder).unwrap_or(path);
            let id = inner_path.with_extension("").to_string_lossy().into_owned();
            let is_in_subfolder = id.contains('/');
            let mut add_case_file = |id, format| {
                let path = path.clone();
                listing
                    .case_files
                    .push(Arc::new(CaseFile { path, id, format }));
            };
            if inner_path.as_os_str().eq_ignore_ascii_case(PROBLEM_FILE) {
                if listing.problem_file.is_some() {
                    let message = "there are two problem files, \
                        whose names differ only in upper and lower case; keep one";
                    errors.push(Error::at(path, message));
                }
                listing.problem_file = Some(path.clone());
            } else if has_extension(path, &["json", "jsonc"]) {
                add_case_file(id, CaseFormat::Json);
            } else if has_extension(path, &["jsonl", "ndjson"]) {
                add_case_file(id, CaseFormat::JsonLines);
            } else if has_extension(path, &["in"]) {
                let answer_path = answer_files.get(&path.with_extension("")).copied().cloned();
                add_case_file(id, CaseFormat::Text { answer_path });
            } else if is_misnamed_json(path, &id) {
                errors.push(Error::at(
                    path,
                    "this looks like a case file; end its name in .json or .jsonl",
                ));
            } else if has_extension(path, &["out", "ans"]) {
                // An answer file is listed together with its `.in` file.
            } else if !is_in_subfolder && self.is_program(path) {
                listing.programs.push(path.clone());
            } else if !self.is_library_code(path) && !needs_no_warning(inner_path) {
                listing.unused_files.push(inner_path.to_owned());
            }
        }
        listing
    }

    /// Returns whether a file may be a helper program. A checker in an unknown language counts too, so that it
    /// causes an error later instead of being ignored.
    fn is_program(&self, path: &Path) -> bool {
        let is_header_or_text = has_extension(path, &["h", "hpp", "md", "txt"]);
        self.config.language_of(path).is_some() || (is_helper_name(path) && !is_header_or_text)
    }

    /// Returns whether a file is code that a helper program may import. A checker in a subfolder does not count,
    /// because the user has probably put it in the wrong place.
    fn is_library_code(&self, path: &Path) -> bool {
        let is_misplaced_helper = self.config.language_of(path).is_some() && is_helper_name(path);
        self.config.is_code(path) && !is_misplaced_helper
    }

    fn files_under(&self, folder: &Path, errors: &mut Vec<Error>) -> Vec<PathBuf> {
        files::without_folders(self.walk(folder, usize::MAX, errors))
    }

    /// Lists a folder. A path with an invalid name, such as one that contains `::`, is left out and added to
    /// `errors`.
    fn walk(&self, folder: &Path, max_depth: usize, errors: &mut Vec<Error>) -> Vec<WalkEntry> {
        let mut valid_entries = Vec::new();
        for entry in files::walk(self.root(), folder, max_depth, errors) {
            let invalid_reason = match entry.path.to_str() {
                Some(name) => invalid_name_reason(name),
                None => Some("is not valid Unicode"),
            };
            match invalid_reason {
                Some(reason) => errors.push(Error::at(
                    entry.path,
                    format!("the name {reason}; rename it"),
                )),
                None => valid_entries.push(entry),
            }
        }
        valid_entries
    }
}

/// Returns true for a name such as `cases.jsn` or `cases.json.txt`. `id` is the path without its last extension.
fn is_misnamed_json(path: &Path, id: &str) -> bool {
    let has_extra_txt = has_extension(path, &["txt"]) && id.to_ascii_lowercase().contains(".json");
    has_extra_txt || has_extension(path, &MISSPELT_JSON_EXTENSIONS)
}

/// Returns whether a file is named `checker`, `validator`, `generator` or `interactor`, with any extension.
pub fn is_helper_name(path: &Path) -> bool {
    HELPER_ROLES.iter().any(|role| has_role(path, role))
}

/// Returns whether a file's name is `role` followed by an extension, in upper or lower case.
pub fn has_role(path: &Path, role: &str) -> bool {
    let is_named_for_role = path
        .file_stem()
        .is_some_and(|stem| stem.eq_ignore_ascii_case(role));
    is_named_for_role && path.extension().is_some()
}
