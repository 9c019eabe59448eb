//! Says what each file in a workspace is, by its name alone.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{CASES, CaseFile, CaseFormat, PROBLEM_FILE, SOLUTIONS, Workspace, name_fault};
use crate::error::Error;
use crate::model::{Language, Source};
use crate::words::natural_order;

const OTHER_LANGUAGES: [&str; 20] = [
    "c", "cs", "dart", "erl", "ex", "go", "hs", "jl", "js", "kt", "lua", "ml", "nim", "php", "rb", "rkt",
    "scala", "swift", "ts", "zig",
];
const MISSPELT_JSON: [&str; 5] = ["jsn", "josn", "jso", "json5", "jsonlines"];

/// The files under `cases/<problem>`.
#[derive(Default)]
pub struct CaseListing {
    pub problem_file: Option<PathBuf>,
    pub case_files: Vec<CaseFile>,
    pub programs: Vec<PathBuf>,
    pub errors: Vec<Error>,
}

/// The files under `solutions/<problem>`.
#[derive(Default)]
pub struct SolutionListing {
    pub solutions: Vec<PathBuf>,
    pub errors: Vec<Error>,
    pub warnings: Vec<Error>,
}

struct Found {
    path: String,
    is_folder: bool,
}

impl Found {
    fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// The path without its extension, and the extension in lower case.
    fn split(&self) -> (&str, String) {
        let extension = self.name().rsplit_once('.').map_or("", |(_, extension)| extension);
        let stem = &self.path[..self.path.len() - extension.len()];
        (stem.strip_suffix('.').unwrap_or(stem), extension.to_ascii_lowercase())
    }
}

impl Workspace {
    /// Every folder under `cases/` or `solutions/`.
    pub fn problem_names(&self, errors: &mut Vec<Error>) -> Vec<String> {
        let mut names = Vec::new();
        for top in [CASES, SOLUTIONS] {
            for found in self.walk(top, 1, errors) {
                let is_ours = matches!(&*found.split().1, "json" | "jsonl" | "in")
                    || (top == SOLUTIONS && Language::of(found.path.as_ref()).is_some());
                if found.is_folder {
                    names.push(found.name().to_owned());
                } else if is_ours {
                    errors.push(Error::at(
                        &found.path,
                        format!("this belongs to no problem; move it to {top}/PROBLEM/"),
                    ));
                }
            }
        }
        names.sort_by(|a, b| natural_order(a, b));
        names.dedup();
        names
    }

    /// A problem's solutions, and the programs in its folder of cases.
    pub fn source_files(&self, problem: &str) -> Vec<PathBuf> {
        [self.list_solutions(problem).solutions, self.list_cases(problem).programs].concat()
    }

    /// The headers or modules, beside a solution or below it, that it could draw on.
    pub fn possible_imports(&self, solution: &Source) -> Vec<PathBuf> {
        let extensions: &[&str] = match solution.language {
            Language::Cpp => &["h", "hh", "hpp", "hxx", "inc", "ipp"],
            Language::Python => &["py"],
            Language::Rust | Language::Java => return Vec::new(),
        };
        let folder = solution.path.parent().map(Path::to_string_lossy).unwrap_or_default();
        let found = self.walk(&folder, usize::MAX, &mut Vec::new()).into_iter();
        found
            .filter(|found| !found.is_folder && extensions.contains(&&*found.split().1))
            .map(|found| found.path.into())
            .collect()
    }

    pub fn list_solutions(&self, problem: &str) -> SolutionListing {
        let mut listing = SolutionListing::default();
        for found in self.walk(&format!("{SOLUTIONS}/{problem}"), 1, &mut listing.errors) {
            let mut warn =
                |reason| listing.warnings.push(Error::at(&found.path, format!("not judged: {reason}")));
            if found.is_folder {
                if found.name() != "__pycache__" {
                    warn("a solution is one file, directly in its problem's folder");
                }
            } else if found.name().starts_with('_') && found.split().1 == "py" {
                // A module for solutions to import.
                continue;
            } else if Language::of(found.path.as_ref()).is_some() {
                listing.solutions.push(found.path.into());
            } else if OTHER_LANGUAGES.contains(&&*found.split().1) {
                warn("solutions are .rs, .java, .cpp or .py files");
            }
        }
        listing
    }

    pub(super) fn list_cases(&self, problem: &str) -> CaseListing {
        let mut listing = CaseListing::default();
        let folder = format!("{CASES}/{problem}");
        let (mut inputs, mut answers) = (Vec::new(), std::collections::BTreeMap::new());
        for found in
            self.walk(&folder, usize::MAX, &mut listing.errors).into_iter().filter(|found| !found.is_folder)
        {
            let (stem, extension) = found.split();
            let id = stem[folder.len() + 1..].to_owned();
            let path = PathBuf::from(&found.path);
            let mut refuse = |message: &str| listing.errors.push(Error::at(&found.path, message));
            let format = match &*extension {
                "json" if found.path[folder.len() + 1..].eq_ignore_ascii_case(PROBLEM_FILE) => {
                    if listing.problem_file.replace(path).is_some() {
                        refuse("there are two problem files; keep one");
                    }
                    continue;
                }
                "json" | "jsonc" => CaseFormat::Json,
                "jsonl" | "ndjson" => CaseFormat::JsonLines,
                "in" => {
                    inputs.push(listing.case_files.len());
                    CaseFormat::Text { answer: None }
                }
                "out" | "ans" => {
                    if answers.insert(id, path).is_some() {
                        refuse("this case has two answer files; keep one");
                    }
                    continue;
                }
                _ => {
                    let hidden_json = extension == "txt" && id.to_ascii_lowercase().contains(".json");
                    if hidden_json || MISSPELT_JSON.contains(&&*extension) {
                        refuse("this looks like a case file; end its name in .json or .jsonl");
                    } else if !id.contains('/') && !matches!(&*extension, "h" | "hpp" | "md" | "txt") {
                        listing.programs.push(path);
                    }
                    continue;
                }
            };
            listing.case_files.push(CaseFile { path: path.into(), id, format });
        }
        for index in inputs {
            let file = &mut listing.case_files[index];
            file.format = CaseFormat::Text { answer: answers.remove(&file.id) };
        }
        let orphan = |path| Error::at(path, "this answer has no .in file beside it; add one, or remove this");
        listing.errors.extend(answers.into_values().map(orphan));
        listing
    }

    /// What is under a folder, in natural order, without dotfiles. A missing folder is empty.
    fn walk(&self, folder: &str, depth: usize, errors: &mut Vec<Error>) -> Vec<Found> {
        let start = self.path(folder);
        if start.symlink_metadata().is_err() {
            return Vec::new();
        }
        let relative = |path: &Path| path.strip_prefix(self.root()).unwrap_or(path).to_owned();
        let is_hidden =
            |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let mut found = Vec::new();
        let walk = WalkDir::new(&start).min_depth(1).max_depth(depth).follow_links(true).into_iter();
        for entry in walk.filter_entry(|entry| !is_hidden(entry.path())) {
            let entry = match entry {
                Ok(entry) => entry,
                // An editor's lock file is a hidden link to nothing.
                Err(error) if error.path().is_some_and(is_hidden) => continue,
                Err(error) => {
                    let path = relative(error.path().unwrap_or(&start));
                    errors.push(match error.into_io_error() {
                        Some(cause) => Error::io(path, "read it")(cause),
                        None => Error::at(path, "this link leads back to a folder above it; remove it"),
                    });
                    continue;
                }
            };
            let (path, kind) = (relative(entry.path()), entry.file_type());
            match path.to_str().map(|text| (text, name_fault(text))) {
                None => errors.push(Error::at(&path, "the name is not valid Unicode; rename it")),
                Some((_, Some(fault))) => {
                    errors.push(Error::at(&path, format!("the name {fault}; rename it")))
                }
                Some((text, None)) if kind.is_file() || kind.is_dir() => {
                    found.push(Found { path: text.to_owned(), is_folder: kind.is_dir() });
                }
                Some(_) => errors.push(Error::at(&path, "this is neither a file nor a folder; remove it")),
            }
        }
        found.sort_by(|a, b| natural_order(&a.path, &b.path));
        found
    }
}
