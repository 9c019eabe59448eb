//! What a path that the user typed is in the workspace.

use std::path::{self, Component, Path, PathBuf};

use super::{CASES, PROBLEM_FILE, SOLUTIONS, Workspace};
use crate::error::Diagnostics;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    /// The root, `cases/` or `solutions/`.
    Everything,
    /// One of its two folders, or a file that all its trials may depend on.
    Problem(String),
    Solution {
        problem: String,
        id: String,
    },
    /// A file or a folder of cases. Each has this id, or this id and a slash before its own.
    Cases {
        problem: String,
        id: String,
    },
}

impl Place {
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
    /// Which problem, and which solution or cases of it, a path leads to. See [`Self::path_inside`].
    pub fn place_of(&self, typed: &Path) -> Option<Place> {
        let path = self.path_inside(typed)?;
        let parts = path
            .iter()
            .map(|part| part.to_str())
            .collect::<Option<Vec<_>>>()?;
        let is_folder = self.path(&path).is_dir();
        let (top, problem, rest) = match parts[..] {
            [] | [_] => return Some(Place::Everything),
            [_, problem] => return is_folder.then(|| Place::Problem(problem.to_owned())),
            [top, problem, ref rest @ ..] => (top, problem.to_owned(), rest.join("/")),
        };
        if top == SOLUTIONS {
            let is_solution = self
                .list_solutions(&problem, &mut Diagnostics::default())
                .contains(&path);
            return Some(if is_solution {
                Place::Solution { problem, id: rest }
            } else {
                Place::Problem(problem)
            });
        }
        let files = self.list_cases(&problem, &mut Vec::new()).case_files;
        Some(match files.iter().find(|file| file.is_at(&path)) {
            _ if is_folder => Place::Cases { problem, id: rest },
            Some(file) => Place::Cases {
                problem,
                id: file.id.clone(),
            },
            None => Place::Problem(problem),
        })
    }

    /// Whether a file belongs to a problem that has been set up.
    pub fn holds(&self, path: &Path) -> bool {
        let inside = self.path_inside(path).unwrap_or_default();
        inside
            .iter()
            .nth(1)
            .is_some_and(|problem| self.path(CASES).join(problem).join(PROBLEM_FILE).exists())
    }

    /// What an argument that is no name stands for: `@problem`, or a path, first from the folder `here`.
    pub(super) fn place_named(&self, argument: &str, here: &Path) -> Option<Place> {
        let is_known = |name: &&str| {
            self.problem_names(&mut Vec::new())
                .iter()
                .any(|known| known == name)
        };
        match argument.strip_prefix('@').filter(is_known) {
            Some(problem) => Some(Place::Problem(problem.to_owned())),
            None if argument.is_empty() => None,
            None => self
                .place_of(&here.join(argument))
                .or_else(|| self.place_of(argument.as_ref())),
        }
    }

    /// A path from the root, if `typed` is the root or leads into `cases/` or `solutions/`. It is read from the
    /// current folder, and failing that from the root, as reports write it.
    pub(super) fn path_inside(&self, typed: &Path) -> Option<PathBuf> {
        let absolute = path::absolute(typed).ok()?;
        let absolute = [absolute, self.path(typed)]
            .into_iter()
            .find(|path| path.exists())?;
        let real = absolute.canonicalize().ok()?;
        if real == self.root {
            return Some(PathBuf::new());
        }
        // A link in the workspace goes by its own name, wherever it leads.
        [absolute, real].iter().find_map(|path| {
            [CASES, SOLUTIONS]
                .iter()
                .find_map(|top| self.below(top, path))
        })
    }

    fn below(&self, top: &str, path: &Path) -> Option<PathBuf> {
        let real_top = self.path(top).canonicalize().ok()?;
        let is_top = |folder: &&Path| folder.canonicalize().is_ok_and(|real| real == real_top);
        let rest = path.strip_prefix(path.ancestors().find(is_top)?).ok()?;
        let is_plain = rest.components().all(|part| part != Component::ParentDir);
        is_plain.then(|| Path::new(top).iter().chain(rest).collect())
    }
}
