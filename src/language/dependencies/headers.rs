//! Finds the paths at which a new C or C++ header would change a build.
//!
//! A compiler lists the headers that it read. It does not list the paths where it looked first and
//! found nothing. This module works those paths out from the compiler's search path, and returns
//! a *probe* for each: a dependency on whether a file exists there.
//!
//! In this file, `root` is the workspace's root folder, in which compilers run.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::{FileDependency, is_installed};

/// Captures the header's name in an `#include`, an `#include_next`, an `#embed` or a
/// `__has_include`.
static HEADER_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:include|include_next|embed)[ \t]*\(?[ \t]*["<]([^">\n]+)[">]"#)
        .expect("the pattern is valid")
});

/// Returns the folders in which gcc or clang searches for headers, in the order of the search.
/// `output` is what the compiler prints with `-v`.
///
/// The result includes the folders that do not exist yet. The compiler does not say where those
/// would come in the search. So they are put first, and a new header in one of them always causes a
/// rebuild.
pub fn parse_search_path(output: &str) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    let mut is_in_list = false;
    for line in output.lines() {
        if line == "End of search list." {
            break;
        } else if let Some(quoted) = line.strip_prefix("ignoring nonexistent directory ") {
            folders.push(PathBuf::from(quoted.trim_matches('"')));
        } else if line.ends_with("search starts here:") {
            is_in_list = true;
        } else if is_in_list && let Some(folder) = line.strip_prefix(' ') {
            let folder = folder.trim_end_matches(" (framework directory)");
            folders.push(PathBuf::from(folder));
        }
    }
    folders
}

/// Returns the probes for a build that compiled the text `source`, and read `headers_read`.
pub fn probes(
    root: &Path,
    search_path: &[PathBuf],
    source: &str,
    headers_read: &[PathBuf],
) -> Vec<FileDependency> {
    let mut probes = probe_earlier_folders(root, search_path, headers_read);

    // The user's own code may also ask for a header that does not exist, with `__has_include`.
    probes.extend(probe_included_headers(root, search_path, source));
    for header in headers_read {
        if is_installed(header, root) {
            continue;
        }
        // The compiler also looks in the folder of the header that has the `#include`.
        let mut folders = vec![header.with_file_name("")];
        folders.extend_from_slice(search_path);
        let bytes = fs::read(root.join(header)).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        probes.extend(probe_included_headers(root, &folders, &text));
    }
    probes
}

/// Returns a probe for each header's name in every folder that is searched before the folder where
/// the header was found. A new file there would hide the header.
fn probe_earlier_folders(
    root: &Path,
    search_path: &[PathBuf],
    headers: &[PathBuf],
) -> Vec<FileDependency> {
    let mut probes = Vec::new();
    for (index, folder) in search_path.iter().enumerate() {
        let folder = root.join(folder);
        // gcc may list a system header by a shorter path than the one that it searched.
        let resolved = folder.canonicalize().unwrap_or(folder.clone());
        for header in headers {
            let header = root.join(header);
            let Ok(name) = header
                .strip_prefix(&folder)
                .or(header.strip_prefix(&resolved))
            else {
                continue;
            };
            for earlier_folder in &search_path[..index] {
                probes.push(FileDependency::probe(root, earlier_folder, name));
            }
        }
    }
    probes
}

/// Returns a probe for each header that `text` tries to include, in each of the folders.
fn probe_included_headers(root: &Path, folders: &[PathBuf], text: &str) -> Vec<FileDependency> {
    let mut probes = Vec::new();
    for captures in HEADER_NAME.captures_iter(text) {
        let name = Path::new(&captures[1]);
        for folder in folders {
            probes.push(FileDependency::probe(root, folder, name));
        }
    }
    probes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_the_search_path_of_apple_clang() {
        let output = concat!(
            " /usr/bin/clang -cc1\n",
            "ignoring nonexistent directory \"new lib\"\n",
            "#include \"...\" search starts here:\n",
            " solutions/p\n",
            "#include <...> search starts here:\n",
            " /sdk/include\n",
            " /sdk/Frameworks (framework directory)\n",
            "End of search list.\n",
            " more",
        );
        let expected = ["new lib", "solutions/p", "/sdk/include", "/sdk/Frameworks"];
        assert_eq!(parse_search_path(output), expected.map(PathBuf::from));
    }
}
