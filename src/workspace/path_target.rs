//! Works out which problem, solution or cases a path on the command line refers to.
//!
//! This lets a user type `verdikt test solutions/two-sum/map.rs`, with the shell's completion, instead of a name.
//!
//! The root is the workspace's own folder, which contains `cases/` and `solutions/`.

use std::path::{self, Component, Path, PathBuf};

use super::{PROBLEM_FILE, Workspace};
use crate::error::{Diagnostics, Error, Result};
use crate::files::{CASES, SOLUTIONS};
use crate::words::suggest;

/// The part of a workspace that a path refers to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PathTarget {
    /// The path is the root, `cases/` or `solutions/`.
    Everything,
    /// The path is one of the problem's two folders, or a file such as a checker that concerns the whole problem.
    Problem(String),
    /// The path is a solution, and `id` is its file name.
    Solution { problem: String, id: String },
    /// The path is a file or a folder of cases. The id of each of those cases is `id`, or starts with `id/`.
    Cases { problem: String, id: String },
}

impl PathTarget {
    /// Returns the name of the problem, or `None` for the whole workspace.
    pub fn problem(&self) -> Option<&str> {
        match self {
            Self::Everything => None,
            Self::Problem(problem)
            | Self::Solution { problem, .. }
            | Self::Cases { problem, .. } => Some(problem),
        }
    }
}

impl Workspace {
    /// Returns what a path that the user typed refers to, or `None` if it is not a part of this workspace.
    pub fn target_of(&self, typed_path: &Path) -> Option<PathTarget> {
        let path = self.relative_path(typed_path)?;
        let mut parts = Vec::new();
        for part in &path {
            parts.push(part.to_str()?);
        }
        let is_folder = self.path(&path).is_dir();
        // `parts` is like `["cases", "two-sum", "edge", "empty.json"]`. A file directly in `cases/` or
        // `solutions/` belongs to no problem.
        let (top_folder, problem, rest) = match parts[..] {
            [] | [_] => return Some(PathTarget::Everything),
            [_, problem] if is_folder => return Some(PathTarget::Problem(problem.to_owned())),
            [_, _] => return None,
            [top_folder, problem, ref rest @ ..] => {
                (top_folder, problem.to_owned(), rest.join("/"))
            }
        };

        if top_folder == SOLUTIONS {
            let solutions = self.list_solutions(&problem, &mut Diagnostics::default());
            if solutions.contains(&path) {
                return Some(PathTarget::Solution { problem, id: rest });
            }
        } else if is_folder {
            return Some(PathTarget::Cases { problem, id: rest });
        } else {
            let listing = self.list_cases(&problem, &mut Vec::new());
            if let Some(file) = listing
                .case_files
                .iter()
                .find(|file| file.matches_path(&path))
            {
                let id = file.id.clone();
                return Some(PathTarget::Cases { problem, id });
            }
        }
        // The path is neither a solution nor cases. It is a checker, for example, so it stands for the
        // whole problem.
        Some(PathTarget::Problem(problem))
    }

    /// Returns what an argument refers to, if it is `@problem` or a path. A relative path is tried from
    /// `first_folder`, then from the current folder, and then from the root.
    pub(super) fn target_of_argument(
        &self,
        argument: &str,
        first_folder: &Path,
    ) -> Option<PathTarget> {
        if argument.is_empty() {
            return None;
        }
        if let Some(name) = argument.strip_prefix('@')
            && self
                .problem_names(&mut Vec::new())
                .iter()
                .any(|problem| problem == name)
        {
            return Some(PathTarget::Problem(name.to_owned()));
        }
        if let Some(target) = self.target_of(&first_folder.join(argument)) {
            return Some(target);
        }
        self.target_of(argument.as_ref())
    }

    /// Returns the name of the problem that a command's argument refers to. The argument is the problem's name,
    /// or any path into one of the problem's two folders.
    pub fn find_problem(&self, argument: &str) -> Result<String> {
        let trimmed = argument.trim_end_matches('/');
        let name = match trimmed.split_once('/') {
            Some((CASES | SOLUTIONS, rest)) => rest,
            _ => trimmed,
        };
        let problems = self.problem_names(&mut Vec::new());
        if problems.iter().any(|problem| problem == name) {
            return Ok(name.to_owned());
        }
        if let Some(target) = self.target_of_argument(argument, Path::new(""))
            && let Some(problem) = target.problem()
        {
            return Ok(problem.to_owned());
        }
        let remedy = if problems.is_empty() {
            "start one with `verdikt new`".to_owned()
        } else {
            suggest(name, problems.iter().map(String::as_str))
        };
        Err(Error::at(
            CASES,
            format!("there is no problem `{name}`; {remedy}"),
        ))
    }

    /// Returns whether a path is in one of the folders of a problem that has a `problem.json`.
    pub fn is_in_existing_problem(&self, typed_path: &Path) -> bool {
        let Some(path) = self.relative_path(typed_path) else {
            return false;
        };
        let Some(problem) = path.iter().nth(1) else {
            return false;
        };
        self.path(CASES).join(problem).join(PROBLEM_FILE).exists()
    }

    /// Converts a path that the user typed into a path from the root. Returns `None` unless the path exists, and
    /// is the root or leads into `cases/` or `solutions/`.
    ///
    /// The path is tried from the current folder, and then from the root, because reports print paths relative to
    /// the root.
    pub(super) fn relative_path(&self, typed_path: &Path) -> Option<PathBuf> {
        let candidates = [path::absolute(typed_path).ok()?, self.path(typed_path)];
        let absolute = candidates.into_iter().find(|path| path.exists())?;
        let without_links = absolute.canonicalize().ok()?;
        if without_links == self.root {
            return Some(PathBuf::new());
        }
        // The path as typed is tried first, because a linked case or solution has the link's name, not its target's.
        for path in [&absolute, &without_links] {
            for top_folder in [CASES, SOLUTIONS] {
                if let Some(relative) = self.relative_path_through(top_folder, path) {
                    return Some(relative);
                }
            }
        }
        None
    }

    /// Converts an absolute path into a path from the root, if it leads through `top_folder`.
    fn relative_path_through(&self, top_folder: &str, path: &Path) -> Option<PathBuf> {
        let real_top_folder = self.path(top_folder).canonicalize().ok()?;
        let ancestor = path.ancestors().find(|folder| {
            folder
                .canonicalize()
                .is_ok_and(|real| real == real_top_folder)
        })?;
        let rest = path.strip_prefix(ancestor).ok()?;
        if rest.components().any(|part| part == Component::ParentDir) {
            return None;
        }
        Some(Path::new(top_folder).iter().chain(rest).collect())
    }
}
