//! What the names of people's files and folders say about the problem that they belong to.

use std::path::Path;

use heck::ToKebabCase;

use crate::files::name_of;
use crate::workspace::is_helper_name;

/// A name made of these says nothing about which problem it is.
const VAGUE_WORDS: &str = "solution solutions sol soln s main index readme mod lib src bin code answer ans approach \
    notes problem question statement description en zh cn brute force naive slow fast optimal wa tle v \
    python py java cpp rust rs go golang javascript js typescript ts kotlin csharp swift ruby scala dart php";

/// The nearest folder whose name is not one such as `src` or `python`.
pub fn telling_folder<'a>(root: &'a Path, folder: &'a Path) -> &'a Path {
    folder
        .ancestors()
        .take_while(|folder| *folder != root)
        .find(|folder| !is_vague(folder))
        .unwrap_or(root)
}

pub fn is_vague(path: &Path) -> bool {
    regex!(VERSION = r"-?\d\d?$");
    let name = slug(path);
    let is_language = path.is_dir() && name == "c" && path.with_file_name("cpp").is_dir();
    is_language || VERSION.replace(&name, "").split('-').all(is_vague_word)
}

fn is_vague_word(word: &str) -> bool {
    VAGUE_WORDS.split(' ').any(|vague| vague == word)
}

/// Whether a program is one try at the contest's problem whose letter its folder has, as `b/a.cpp` and
/// `b/main_dfs.cpp` are. `A/Watermelon.cpp` is not, as such a folder holds the `A` of every contest.
pub fn is_attempt_in(folder: &Path, program: &Path) -> bool {
    regex!(LETTER = "^([a-h]|ex)$");
    let (letter, name) = (slug(folder), slug(program));
    let has_neighbour = || {
        ["b", "B", "d", "D"]
            .iter()
            .any(|other| folder.with_file_name(other).is_dir())
    };
    // Alone, `c` may be the language.
    let is_problem = LETTER.is_match(&letter) && (letter != "c" || has_neighbour());
    is_problem && (LETTER.is_match(&name) || name.starts_with("main-"))
}

/// `abc100-c` for `abc100-c-2` and `abc100-c-slow`.
pub fn without_attempt(name: &str) -> &str {
    regex!(ATTEMPT = r"^(.*\b[a-h])-(?:0*\d|([a-z]{2,}))$");
    let found = ATTEMPT.captures(name);
    let found = found.filter(|found| found.get(2).is_none_or(|word| is_vague_word(word.as_str())));
    found.map_or(name, |found| &name[..found[1].len()])
}

pub fn is_scaffolding(path: &Path) -> bool {
    regex!(
        NAME =
            r"^(test_.*|.*[_.]test|.*[a-z]Tests?|tests?|__\w+__|conftest|setup|gen|template)\.\w+$"
    );
    NAME.is_match(name_of(path)) || is_helper_name(path)
}

/// A problem's name, from a file's or a folder's.
pub fn slug(path: &Path) -> String {
    let named = if path.file_name().is_some() {
        path.to_owned()
    } else {
        Path::new(".").join(path).canonicalize().unwrap_or_default()
    };
    let name = if named.is_dir() {
        named.file_name()
    } else {
        named.file_stem()
    };
    name.unwrap_or_default().to_string_lossy().to_kebab_case()
}

pub fn letters(name: &str) -> String {
    name.to_lowercase().replace(['-', '_'], "")
}
