//! Finds the files that a program may draw on, where no compiler lists them.
//!
//! In any language, an import names its file or a folder that holds the file. So this starts from the folders
//! in which an import is looked up, and follows every name that occurs in the texts found so far. It may find
//! too much, which costs a needless rebuild or a needless copy. It misses a name that a program computes.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::{arguments, is_installed};
use crate::files::{self, Found, has_extension, name_of};
use crate::language::Source;
use crate::language::saved::{MODULE_PATHS, module_folders};
use crate::workspace::{CASES, SOLUTIONS};

/// These hold no library of the user's, and their names are common words in code.
const SKIPPED_FOLDERS: [&str; 4] = [CASES, "target", "node_modules", "__pycache__"];
/// A larger file is data, and is not searched for further names.
const MAX_TEXT_BYTES: u64 = 1 << 20;

/// The files that the source, or the arguments of its commands, may lead to. Relative paths start from `root`.
pub fn files(root: &Path, source: &Source, arguments: &[String]) -> Vec<PathBuf> {
    let mut search = Search {
        root,
        extensions: source.language.facts().extensions,
        text: String::new(),
        words: HashSet::new(),
        visited: HashSet::new(),
        candidates: Vec::new(),
        found: BTreeSet::new(),
    };
    for folder in source.path.ancestors().skip(1) {
        search.visit(folder, Role::Surroundings);
    }
    for variable in MODULE_PATHS {
        for folder in module_folders(variable, root) {
            search.visit(&folder, Role::Surroundings);
        }
    }
    for folder in arguments::folders(arguments, root) {
        search.visit(&folder, Role::Library);
    }
    search.add_text(&source.text, &source.path);
    for file in arguments::files(arguments, root) {
        search.add_file(file);
    }
    search.follow_names();
    search
        .found
        .into_iter()
        .filter(|file| *file != source.path)
        .collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// The folder holds unrelated programs too, so a file in it counts only if it is named.
    Surroundings,
    /// The folder may be imported whole, so all code in it counts.
    Library,
}

struct Search<'a> {
    root: &'a Path,
    /// Those of the source's language.
    extensions: &'a [&'a str],
    /// All the texts found so far, and the words in them.
    text: String,
    words: HashSet<String>,
    /// The folders and files that were read, by their resolved paths, because a link may lead back.
    visited: HashSet<PathBuf>,
    /// What is in the visited folders, and has not been named yet.
    candidates: Vec<Found>,
    found: BTreeSet<PathBuf>,
}

impl Search<'_> {
    fn follow_names(&mut self) {
        loop {
            let candidates = std::mem::take(&mut self.candidates);
            let (named, others): (Vec<_>, Vec<_>) =
                candidates.into_iter().partition(|it| self.is_named(it));
            self.candidates = others;
            if named.is_empty() {
                return;
            }
            for Found { path, is_folder } in named {
                if !is_folder {
                    self.add_file(path);
                } else if path.parent() == Some(Path::new(SOLUTIONS)) {
                    self.visit(&path, Role::Surroundings);
                } else {
                    self.visit(&path, Role::Library);
                }
            }
        }
    }

    fn is_named(&self, Found { path, is_folder }: &Found) -> bool {
        // An import usually leaves out the extension of code, and JavaScript's also that of JSON.
        let may_lack_extension =
            has_extension(path, self.extensions) || has_extension(path, &["json"]);
        let name = match path.file_stem().and_then(|stem| stem.to_str()) {
            Some(stem) if may_lack_extension && !is_folder => stem,
            _ => name_of(path),
        };
        !name.is_empty()
            && words_in(name).all(|word| self.words.contains(word))
            && self.text.contains(name)
    }

    fn visit(&mut self, folder: &Path, role: Role) {
        let Ok(resolved) = self.root.join(folder).canonicalize() else {
            return;
        };
        let is_virtual_environment = resolved.join("pyvenv.cfg").exists();
        if is_virtual_environment
            || is_installed(folder, self.root)
            || !self.visited.insert(resolved)
        {
            return;
        }
        // What cannot be read here cannot be imported either.
        for mut entry in files::walk(self.root, folder, 1, &mut Vec::new()) {
            entry.path = folder.join(entry.path.file_name().unwrap_or_default());
            let name = name_of(&entry.path);
            if entry.is_folder && SKIPPED_FOLDERS.contains(&name) {
                continue;
            }
            let is_code = !entry.is_folder && has_extension(&entry.path, self.extensions);
            // It tells Node.js how to read the modules around it.
            let is_node_manifest = name == "package.json" && self.extensions.contains(&"js");
            if (is_code && role == Role::Library) || is_node_manifest {
                self.add_file(entry.path);
            } else {
                self.candidates.push(entry);
            }
        }
    }

    fn add_file(&mut self, file: PathBuf) {
        let Ok(resolved) = self.root.join(&file).canonicalize() else {
            return;
        };
        self.found.insert(file.clone());
        let is_small = resolved
            .metadata()
            .is_ok_and(|metadata| metadata.len() <= MAX_TEXT_BYTES);
        let is_new = self.visited.insert(resolved.clone());
        if is_new
            && is_small
            && let Ok(bytes) = fs::read(resolved)
            && !bytes.contains(&0)
        {
            self.add_text(&String::from_utf8_lossy(&bytes), &file);
        }
    }

    fn add_text(&mut self, text: &str, file: &Path) {
        self.words.extend(words_in(text).map(String::from));
        self.text.push_str(text);
        self.text.push('\n');
        // A path in quotes may lead out of the workspace, where no folder is being visited.
        for quoted in text.split(['"', '\'']) {
            // A shorter path, such as `/tmp`, is no library.
            let is_absolute = quoted.starts_with('/') && Path::new(quoted).components().count() > 2;
            if let Some(start) = quoted.find("../") {
                self.add_path(&file.with_file_name("").join(&quoted[start..]));
            } else if is_absolute {
                self.add_path(Path::new(quoted));
            }
        }
    }

    /// For a folder, or a file of code whose extension may be left out.
    fn add_path(&mut self, path: &Path) {
        if self.root.join(path).is_dir() {
            self.visit(path, Role::Library);
        }
        for extension in self.extensions {
            let file = path.with_extension(extension);
            if self.root.join(&file).is_file() && !is_installed(&file, self.root) {
                self.add_file(file);
            }
        }
    }
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}
