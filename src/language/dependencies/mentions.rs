//! Guesses which files a program may import, when no compiler lists them.
//!
//! In any language, an import mentions the name of a file, or of a folder that holds the file.
//! So the search needs no parser:
//!
//! 1. It lists the folders in which an import is looked up. Their entries are the *candidates*.
//! 2. It *takes* each candidate whose name occurs in the source, or in a file that it took earlier.
//!    To take a file is to add it to the result.
//! 3. When it takes a folder, it takes all code in that folder, and the other entries there become
//!    candidates. Then it repeats step 2.
//!
//! For `import geometry.hull`, it takes the folder `geometry`, and so `geometry/hull.py`.
//!
//! The search may find too much, which costs a needless rebuild or a needless copy when solutions
//! are saved for a benchmark. It misses a file whose name the program computes.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::{arguments, is_installed};
use crate::files::{self, WalkEntry, file_name_of, has_extension};
use crate::files::{CASES, SOLUTIONS};
use crate::language::baseline_paths::{MODULE_PATH_VARIABLES, module_folders};
use crate::language::source::Source;

/// These folders are never searched. They hold no library of the user's, but their names are common
/// words in code, so they would often be taken by mistake.
const SKIPPED_FOLDERS: [&str; 4] = [CASES, "target", "node_modules", "__pycache__"];

/// A larger file is treated as data, and is not searched for more names.
const MAX_TEXT_BYTES: u64 = 1 << 20;

/// An absolute path in the source is ignored if it has fewer components than this, because a folder
/// such as `/tmp` is not a library. The leading `/` counts as a component.
const MIN_ABSOLUTE_PATH_COMPONENTS: usize = 3;

/// Returns the files that `source` may import, directly or through other files.
///
/// `command_arguments` are the arguments of the commands that build or run the source. The files
/// and folders whose paths they contain are searched too. Relative paths start from `root`.
pub fn find_files(root: &Path, source: &Source, command_arguments: &[String]) -> Vec<PathBuf> {
    let mut search = ImportSearch {
        root,
        extensions: source.language.info().extensions,
        text: String::new(),
        words: HashSet::new(),
        visited: HashSet::new(),
        candidates: Vec::new(),
        found: BTreeSet::new(),
    };
    for folder in source.path.ancestors().skip(1) {
        search.visit_folder(folder, FolderKind::Mixed);
    }
    for variable in MODULE_PATH_VARIABLES {
        for folder in module_folders(variable, root) {
            search.visit_folder(&folder, FolderKind::Mixed);
        }
    }
    for folder in arguments::folders(command_arguments, root) {
        search.visit_folder(&folder, FolderKind::Library);
    }
    search.add_text(&source.text, &source.path);
    for file in arguments::files(command_arguments, root) {
        search.add_file(file);
    }
    search.take_mentioned_candidates();

    search.found.remove(&source.path);
    search.found.into_iter().collect()
}

#[derive(Clone, Copy, PartialEq)]
enum FolderKind {
    /// The folder also holds unrelated programs, so a file is taken only if its name is mentioned.
    Mixed,
    /// The folder may be imported as a whole, so all code in it is taken.
    Library,
}

struct ImportSearch<'a> {
    root: &'a Path,
    /// The file extensions of the source's language.
    extensions: &'a [&'a str],
    /// The texts of the source and of all files taken so far, joined together.
    text: String,
    /// The words in `text`.
    words: HashSet<String>,
    /// The folders and files that have been read. Their paths are resolved, because a symbolic
    /// link may lead back to one of them.
    visited: HashSet<PathBuf>,
    /// The entries of the visited folders that have not been taken yet.
    candidates: Vec<WalkEntry>,
    /// The files that have been taken.
    found: BTreeSet<PathBuf>,
}

impl ImportSearch<'_> {
    /// Takes the candidates that the text mentions, and repeats that with the text of the new files
    /// until nothing more is taken.
    fn take_mentioned_candidates(&mut self) {
        loop {
            let mut mentioned = Vec::new();
            for candidate in std::mem::take(&mut self.candidates) {
                if self.is_mentioned(&candidate) {
                    mentioned.push(candidate);
                } else {
                    self.candidates.push(candidate);
                }
            }
            if mentioned.is_empty() {
                return;
            }
            for WalkEntry { path, is_folder } in mentioned {
                if !is_folder {
                    self.add_file(path);
                } else if path.parent() == Some(Path::new(SOLUTIONS)) {
                    // This folder holds the solutions of a problem, so it is not a library.
                    self.visit_folder(&path, FolderKind::Mixed);
                } else {
                    self.visit_folder(&path, FolderKind::Library);
                }
            }
        }
    }

    fn is_mentioned(&self, candidate: &WalkEntry) -> bool {
        let name = self.name_in_import(candidate);
        // The check of whole words is quick, and it keeps `heap` from matching in `cheap`.
        let has_all_words = split_words(name).all(|word| self.words.contains(word));
        !name.is_empty() && has_all_words && self.text.contains(name)
    }

    /// Returns the shortest name by which an import can refer to a candidate.
    fn name_in_import<'c>(&self, candidate: &'c WalkEntry) -> &'c str {
        let path = &candidate.path;
        // An import usually leaves out the extension of code. JavaScript also leaves out `.json`.
        let may_omit_extension =
            has_extension(path, self.extensions) || has_extension(path, &["json"]);
        if may_omit_extension
            && !candidate.is_folder
            && let Some(stem) = path.file_stem().and_then(|stem| stem.to_str())
        {
            return stem;
        }
        file_name_of(path)
    }

    /// Takes each entry of a folder, or makes it a candidate.
    fn visit_folder(&mut self, folder: &Path, kind: FolderKind) {
        let Ok(resolved) = self.root.join(folder).canonicalize() else {
            return;
        };
        let is_virtual_environment = resolved.join("pyvenv.cfg").exists();
        if is_virtual_environment || is_installed(folder, self.root) {
            return;
        }
        let is_new = self.visited.insert(resolved);
        if !is_new {
            return;
        }
        // The program cannot import an entry that cannot be read, so errors do not matter.
        let mut ignored_errors = Vec::new();
        // The depth of 1 lists only the entries that are directly in the folder.
        for mut entry in files::walk(self.root, folder, 1, &mut ignored_errors) {
            entry.path = folder.join(entry.path.file_name().unwrap_or_default());
            let name = file_name_of(&entry.path);
            if entry.is_folder && SKIPPED_FOLDERS.contains(&name) {
                continue;
            }
            let is_code = !entry.is_folder && has_extension(&entry.path, self.extensions);
            // Node.js reads `package.json` to learn how to load the modules near it.
            let is_node_manifest = name == "package.json" && self.extensions.contains(&"js");
            if (is_code && kind == FolderKind::Library) || is_node_manifest {
                self.add_file(entry.path);
            } else {
                self.candidates.push(entry);
            }
        }
    }

    /// Takes a file. If it is a small text file, the names in it are followed too.
    fn add_file(&mut self, file: PathBuf) {
        let Ok(resolved) = self.root.join(&file).canonicalize() else {
            return;
        };
        self.found.insert(file.clone());
        let is_new = self.visited.insert(resolved.clone());
        if is_new && let Some(text) = read_small_text_file(&resolved) {
            self.add_text(&text, &file);
        }
    }

    /// Adds the text of `file` to the text in which names are looked up.
    fn add_text(&mut self, text: &str, file: &Path) {
        self.words.extend(split_words(text).map(String::from));
        self.text.push_str(text);
        self.text.push('\n');

        // A path in quotes may lead out of the workspace. There are no candidates there, so such a
        // path is followed directly.
        for piece in text.split(['"', '\'']) {
            if let Some(start) = piece.find("../") {
                // A relative path starts from the folder of `file`.
                self.add_quoted_path(&file.with_file_name("").join(&piece[start..]));
            } else if piece.starts_with('/')
                && Path::new(piece).components().count() >= MIN_ABSOLUTE_PATH_COMPONENTS
            {
                self.add_quoted_path(Path::new(piece));
            }
        }
    }

    /// Takes the folder or the source file at `path`. The path may leave out the file's extension.
    fn add_quoted_path(&mut self, path: &Path) {
        if self.root.join(path).is_dir() {
            self.visit_folder(path, FolderKind::Library);
        }
        for extension in self.extensions {
            let file = path.with_extension(extension);
            if self.root.join(&file).is_file() && !is_installed(&file, self.root) {
                self.add_file(file);
            }
        }
    }
}

/// Returns `None` if the file is large, binary or unreadable.
fn read_small_text_file(path: &Path) -> Option<String> {
    if path.metadata().ok()?.len() > MAX_TEXT_BYTES {
        return None;
    }
    let bytes = fs::read(path).ok()?;
    if bytes.contains(&0) {
        return None;
    }
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}
