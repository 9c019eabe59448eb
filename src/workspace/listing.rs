//! Says what each file in a workspace is, by its name alone.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::solution_file::is_helper_name;
use super::unused::needs_no_warning;
use super::{CASES, CaseFile, CaseFormat, PROBLEM_FILE, SOLUTIONS, Workspace, name_fault};
use crate::error::{Diagnostics, Error};
use crate::files::{self, Found, has_extension, name_of};
use crate::language::{CONFIG_FILE, Source};
use crate::problem::Problem;
use crate::words::{count, has_word, quoted_list};

pub const OTHER_LANGUAGES: [&str; 16] = [
    "cs", "dart", "erl", "ex", "hs", "jl", "lua", "ml", "nim", "php", "rb", "rkt", "scala",
    "swift", "ts", "zig",
];
const MISSPELT_JSON: [&str; 5] = ["jsn", "josn", "jso", "json5", "jsonlines"];
const MAX_FILES_NAMED: usize = 20;

/// The files under `cases/<problem>`.
#[derive(Default)]
pub(super) struct CaseListing {
    pub problem_file: Option<PathBuf>,
    pub case_files: Vec<Arc<CaseFile>>,
    pub programs: Vec<PathBuf>,
    /// The files that may be meant as cases or as helpers, and are neither. Their paths start inside the folder.
    unused_files: Vec<PathBuf>,
}

impl CaseListing {
    /// A case that is not run could let a wrong solution pass, so it must not go unmentioned.
    pub fn unused_files_warning(&self, problem: &Problem) -> Option<Error> {
        if self.unused_files.is_empty() {
            return None;
        }
        let named = self.unused_files.iter().take(MAX_FILES_NAMED);
        let mut names = quoted_list(named.map(|path| path.to_string_lossy()));
        if self.unused_files.len() > MAX_FILES_NAMED {
            names += &format!(" and {} more", self.unused_files.len() - MAX_FILES_NAMED);
        }
        let case_names = if problem.interface.is_stream() {
            "NAME.in with NAME.out, or NAME.json"
        } else {
            "NAME.json or NAME.jsonl"
        };
        let message = format!(
            "{} not used: {names}; name a case {case_names}, and start the name of any other file with `_`",
            count(self.unused_files.len(), "file")
        );
        Some(Error::at(Path::new(CASES).join(&problem.name), message))
    }
}

impl Workspace {
    /// Every folder under `cases/` or `solutions/`.
    pub fn problem_names(&self, errors: &mut Vec<Error>) -> Vec<String> {
        let mut names = Vec::new();
        for top in [CASES, SOLUTIONS] {
            for Found { path, is_folder } in self.walk(Path::new(top), 1, errors) {
                let is_solution = top == SOLUTIONS
                    && self
                        .config
                        .language_of(&path)
                        .is_some_and(|it| it.has_driver());
                if is_folder {
                    names.push(name_of(&path).to_owned());
                } else if is_solution || has_extension(&path, &["json", "jsonl", "in"]) {
                    let message = format!("this belongs to no problem; move it to {top}/PROBLEM/");
                    errors.push(Error::at(path, message));
                }
            }
        }
        names.sort_by(|a, b| natord::compare(a, b).then_with(|| a.cmp(b)));
        names.dedup();
        names
    }

    /// A problem's solutions, and the programs in its folder of cases.
    pub fn source_files(&self, problem: &str) -> Vec<PathBuf> {
        let solutions = self.list_solutions(problem, &mut Diagnostics::default());
        [
            solutions,
            self.list_cases(problem, &mut Vec::new()).programs,
        ]
        .concat()
    }

    pub fn has_cases(&self, problem: &str) -> bool {
        !self
            .list_cases(problem, &mut Vec::new())
            .case_files
            .is_empty()
    }

    /// The headers or modules, beside a source or below it, that it could draw on.
    pub fn possible_imports(&self, source: &Source) -> Vec<PathBuf> {
        let mut found = self.files_under(&source.path.with_file_name(""), &mut Vec::new());
        found.retain(|path| has_extension(path, source.language.facts().imports));
        found
    }

    pub fn list_solutions(&self, problem: &str, diagnostics: &mut Diagnostics) -> Vec<PathBuf> {
        let mut solutions = Vec::new();
        let folder = Path::new(SOLUTIONS).join(problem);
        let found = self.walk(&folder, 1, &mut diagnostics.errors);
        for &Found {
            ref path,
            is_folder,
        } in &found
        {
            let mut warn = |reason| {
                diagnostics
                    .warnings
                    .push(Error::at(path, format!("not judged: {reason}")))
            };
            let name = name_of(path);
            if is_folder {
                if name != "__pycache__" {
                    warn("a solution is one file, directly in its problem's folder");
                }
            } else if name.starts_with('_') && has_extension(path, &["py", "js", "cjs", "mjs"]) {
                if name != "__init__.py" && !self.is_imported(path, &found) {
                    warn(
                        "a name that starts with `_` is for a module, and no file here imports this one; \
                          if it is a solution, rename it",
                    );
                }
            } else if self.is_rust_module(path, &found) {
                // The solutions that name it are judged with it.
            } else if self.config.language_of(path).is_some() {
                solutions.push(path.clone());
            } else if !self.config.is_code(path)
                && !needs_no_warning(name.as_ref())
                && name != "a.out"
            {
                warn(&format!(
                    "a solution is {}; {CONFIG_FILE} can add a language; \
                     if this is not a solution, start its name with `_`",
                    self.config.choices()
                ));
            }
        }
        solutions
    }

    /// Whether a script beside this one has its name.
    fn is_imported(&self, path: &Path, beside: &[Found]) -> bool {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        // A JavaScript module may be called `_fast-io.js`.
        let first_word = stem.split(['-', '.', ' ']).next().unwrap_or_default();
        let is_other_script = |other: &&Found| {
            other.path != path && has_extension(&other.path, &["py", "js", "cjs", "mjs"])
        };
        let names_it = |other: &Found| {
            self.read(&other.path)
                .is_ok_and(|text| has_word(&text, first_word))
        };
        beside.iter().filter(is_other_script).any(names_it)
    }

    /// A Rust file is a module only if its name starts with `_` and a file beside it names it.
    fn is_rust_module(&self, path: &Path, beside: &[Found]) -> bool {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let names_it = |other: &Found| {
            let is_rust = other.path != path && has_extension(&other.path, &["rs"]);
            let forms = [format!("{stem}.rs\""), format!("mod {stem};")];
            is_rust
                && self
                    .read(&other.path)
                    .is_ok_and(|text| forms.iter().any(|form| text.contains(form)))
        };
        stem.starts_with('_') && has_extension(path, &["rs"]) && beside.iter().any(names_it)
    }

    pub(super) fn list_cases(&self, problem: &str, errors: &mut Vec<Error>) -> CaseListing {
        let folder = Path::new(CASES).join(problem);
        let mut listing = CaseListing::default();
        let paths = self.files_under(&folder, errors);
        let answers = files::answer_files(&paths, errors);
        for path in &paths {
            let inside = path.strip_prefix(&folder).unwrap_or(path);
            let id = inside.with_extension("").to_string_lossy().into_owned();
            let is = |extensions: &[&str]| has_extension(path, extensions);
            let mut add = |id, format| {
                listing.case_files.push(Arc::new(CaseFile {
                    path: path.clone(),
                    id,
                    format,
                }))
            };
            if inside.as_os_str().eq_ignore_ascii_case(PROBLEM_FILE) {
                if listing.problem_file.replace(path.clone()).is_some() {
                    errors.push(Error::at(path, "there are two problem files; keep one"));
                }
            } else if is(&["json", "jsonc"]) {
                add(id, CaseFormat::Json);
            } else if is(&["jsonl", "ndjson"]) {
                add(id, CaseFormat::JsonLines);
            } else if is(&["in"]) {
                add(
                    id,
                    CaseFormat::Text {
                        answer: answers.get(&path.with_extension("")).copied().cloned(),
                    },
                );
            } else if is(&MISSPELT_JSON)
                || (is(&["txt"]) && id.to_ascii_lowercase().contains(".json"))
            {
                errors.push(Error::at(
                    path,
                    "this looks like a case file; end its name in .json or .jsonl",
                ));
            } else if is(&["out", "ans"]) {
                // It was paired with its input above.
            } else if !id.contains('/') && self.is_program(path) {
                listing.programs.push(path.clone());
            } else {
                let is_library = self.config.is_code(path) && !self.is_misplaced_helper(path);
                if !is_library && !needs_no_warning(inside) {
                    listing.unused_files.push(inside.to_owned());
                }
            }
        }
        listing
    }

    /// A helper in an unknown language counts too, so that it is an error and is not passed over.
    fn is_program(&self, path: &Path) -> bool {
        let is_header_or_text = has_extension(path, &["h", "hpp", "md", "txt"]);
        self.config.language_of(path).is_some() || (is_helper_name(path) && !is_header_or_text)
    }

    fn is_misplaced_helper(&self, path: &Path) -> bool {
        self.config.language_of(path).is_some() && is_helper_name(path)
    }

    fn files_under(&self, folder: &Path, errors: &mut Vec<Error>) -> Vec<PathBuf> {
        files::without_folders(self.walk(folder, usize::MAX, errors))
    }

    /// Only what can be named in a trial.
    fn walk(&self, folder: &Path, depth: usize, errors: &mut Vec<Error>) -> Vec<Found> {
        let mut found = files::walk(self.root(), folder, depth, errors);
        found.retain(|Found { path, .. }| {
            let fault = path
                .to_str()
                .map_or(Some("is not valid Unicode"), name_fault);
            errors
                .extend(fault.map(|fault| Error::at(path, format!("the name {fault}; rename it"))));
            fault.is_none()
        });
        found
    }
}
