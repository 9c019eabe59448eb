//! Works out what the name of a file or a folder says about the problem that it belongs to.
//!
//! People lay out their solutions in many ways. In `two-sum.py` the file has the problem's name,
//! and in `two-sum/python/solution.py` the outer folder has it. A name like `python` or `solution`,
//! which could belong to any problem, is called generic here.

use std::path::Path;

use heck::ToKebabCase;

use crate::files::file_name_of;
use crate::workspace::is_helper_name;

/// A name that is made only of these words is generic.
const GENERIC_WORDS: &str = "solution solutions sol soln s main index readme mod lib src bin code \
    answer ans approach notes problem question statement description en zh cn brute force naive \
    slow fast optimal wa tle v python py java cpp rust rs go golang javascript js typescript ts \
    kotlin csharp swift ruby scala dart php";

/// Returns `folder`, or else the nearest folder above it whose name is not generic. The search
/// stops at `root`.
pub fn nearest_specific_folder<'a>(root: &'a Path, folder: &'a Path) -> &'a Path {
    folder
        .ancestors()
        .take_while(|folder| *folder != root)
        .find(|folder| !is_generic(folder))
        .unwrap_or(root)
}

/// Returns whether the name of a file or a folder is generic, like `src` or `solution2.py`.
pub fn is_generic(path: &Path) -> bool {
    regex!(VERSION_SUFFIX = r"-?\d\d?$");
    let name = slug(path);
    // A folder `c` is usually a contest's third problem, but next to `cpp` it is the language.
    let is_c_language = path.is_dir() && name == "c" && path.with_file_name("cpp").is_dir();
    let unversioned = VERSION_SUFFIX.replace(&name, "");
    is_c_language || unversioned.split('-').all(is_generic_word)
}

fn is_generic_word(word: &str) -> bool {
    GENERIC_WORDS.split(' ').any(|generic| generic == word)
}

/// Returns whether `program` is one attempt at the contest problem that `folder` is named after.
///
/// This is true for `b/a.cpp` and `b/main_dfs.cpp`: the folder says that they solve problem B, and
/// their own names are only working names. It is false for `A/Watermelon.cpp`, because such a folder
/// holds problem A of many contests.
pub fn is_attempt_in(folder: &Path, program: &Path) -> bool {
    let folder_name = slug(folder);
    if !is_problem_letter(&folder_name) {
        return false;
    }
    // A folder `c` counts as problem C only if a folder for problem B or D is next to it. Otherwise
    // it is probably named after the language.
    if folder_name == "c" {
        let has_neighbour = ["b", "B", "d", "D"]
            .iter()
            .any(|letter| folder.with_file_name(letter).is_dir());
        if !has_neighbour {
            return false;
        }
    }
    let program_name = slug(program);
    is_problem_letter(&program_name) || program_name.starts_with("main-")
}

/// Returns whether a contest may label a problem with `name`. AtCoder has used `Ex` for the
/// problem after `G`.
fn is_problem_letter(name: &str) -> bool {
    matches!(name, "a" | "b" | "c" | "d" | "e" | "f" | "g" | "h" | "ex")
}

/// Removes the suffix that tells attempts at one contest problem apart. For example, `abc100-c-2`
/// and `abc100-c-slow` both become `abc100-c`.
pub fn without_attempt_suffix(name: &str) -> &str {
    // The problem's part ends with its letter. The suffix is a number below 10, or a word.
    regex!(ATTEMPT = r"^(?<problem>.*\b[a-h])-(?:0*\d|(?<word>[a-z]{2,}))$");
    let Some(parts) = ATTEMPT.captures(name) else {
        return name;
    };
    // A word that is not generic is the problem's title, as in `abc100-c-candies`.
    if let Some(word) = parts.name("word")
        && !is_generic_word(word.as_str())
    {
        return name;
    }
    &name[..parts["problem"].len()]
}

/// Returns whether the file's name shows that it is a test, a template, a checker or the like, and
/// not a solution.
pub fn is_support_file(path: &Path) -> bool {
    regex!(
        SUPPORT_FILE =
            r"^(test_.*|.*[_.]test|.*[a-z]Tests?|tests?|__\w+__|conftest|setup|gen|template)\.\w+$"
    );
    SUPPORT_FILE.is_match(file_name_of(path)) || is_helper_name(path)
}

/// Turns the name of a file or a folder into a problem's name: `TwoSum.java` becomes `two-sum`.
pub fn slug(path: &Path) -> String {
    let path = if path.file_name().is_some() {
        path.to_owned()
    } else {
        // A path like `.` or `..` must be resolved to find the folder's name.
        Path::new(".").join(path).canonicalize().unwrap_or_default()
    };
    let name = if path.is_dir() {
        path.file_name()
    } else {
        path.file_stem()
    };
    name.unwrap_or_default().to_string_lossy().to_kebab_case()
}

/// Returns a form of `name` in which `twoSum`, `two_sum` and `two-sum` are all equal.
pub fn comparison_key(name: &str) -> String {
    name.to_lowercase().replace(['-', '_'], "")
}
