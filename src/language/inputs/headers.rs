//! The places where a new C or C++ header would change a build.
//!
//! A compiler lists the headers that it read, but not the places where it looked first and found nothing.
//! Those are worked out here from its search path.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Input, is_installed};
use crate::language::Built;
use crate::language::cache::Site;

/// The name in an `#include`, an `#include_next`, an `#embed` or a `__has_include`.
static HEADER_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:include|include_next|embed)[ \t]*\(?[ \t]*["<]([^">\n]+)[">]"#).expect("valid")
});

/// Makes the site's build depend on those places. `compiler` has every flag that bears on the search,
/// `language` is `c` or `c++`, `source` is the text that was compiled, and `headers` are those that it read.
pub fn note_search(
    site: &Site,
    mut compiler: Command,
    language: &str,
    source: &str,
    headers: &[PathBuf],
) -> Built<()> {
    compiler.args(["-E", "-v", "-x", language, "/dev/null"]);
    let search = search_path(&site.compile(compiler)?);
    site.note(earlier_places(site.root, &search, headers));

    // The user's own code may ask for a header that is not there, or for one beside the file that asks.
    site.note(named_places(site.root, &search, source));
    for header in headers
        .iter()
        .filter(|header| !is_installed(header, site.root))
    {
        let bytes = fs::read(site.root.join(header)).unwrap_or_default();
        let folders = [&[header.with_file_name("")], &search[..]].concat();
        site.note(named_places(
            site.root,
            &folders,
            &String::from_utf8_lossy(&bytes),
        ));
    }
    Ok(())
}

/// The folders that gcc or clang prints under `-v`, in the order of its search. It does not say where a
/// missing folder would come, but it prints those first, which is the safe place.
fn search_path(output: &str) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    let mut is_in_list = false;
    for line in output
        .lines()
        .take_while(|line| *line != "End of search list.")
    {
        if let Some(quoted) = line.strip_prefix("ignoring nonexistent directory ") {
            folders.push(PathBuf::from(quoted.trim_matches('"')));
        } else if line.ends_with("search starts here:") {
            is_in_list = true;
        } else if is_in_list && let Some(folder) = line.strip_prefix(' ') {
            folders.push(PathBuf::from(
                folder.trim_end_matches(" (framework directory)"),
            ));
        }
    }
    folders
}

/// For each header: the same name in every folder that is searched before the header's own.
fn earlier_places(root: &Path, search: &[PathBuf], headers: &[PathBuf]) -> Vec<Input> {
    let mut places = Vec::new();
    for (position, folder) in search.iter().enumerate() {
        let folder = root.join(folder);
        // gcc may list a system header by a shorter path than the one on which it searched.
        let resolved = folder.canonicalize().unwrap_or_else(|_| folder.clone());
        for header in headers {
            let header = root.join(header);
            if let Ok(name) = header
                .strip_prefix(&folder)
                .or_else(|_| header.strip_prefix(&resolved))
            {
                places.extend(
                    search[..position]
                        .iter()
                        .map(|earlier| Input::probe(root, earlier, name)),
                );
            }
        }
    }
    places
}

/// Each header that the text names, in each of the folders.
fn named_places(root: &Path, folders: &[PathBuf], text: &str) -> Vec<Input> {
    let mut places = Vec::new();
    for found in HEADER_NAME.captures_iter(text) {
        places.extend(
            folders
                .iter()
                .map(|folder| Input::probe(root, folder, Path::new(&found[1]))),
        );
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_path_is_read_as_apples_clang_prints_it() {
        let output = " /usr/bin/clang -cc1\nignoring nonexistent directory \"new lib\"\n\
            #include \"...\" search starts here:\n solutions/p\n#include <...> search starts here:\n \
            /sdk/include\n /sdk/Frameworks (framework directory)\nEnd of search list.\n more";
        let expected = ["new lib", "solutions/p", "/sdk/include", "/sdk/Frameworks"];
        assert_eq!(search_path(output), expected.map(PathBuf::from));
    }
}
