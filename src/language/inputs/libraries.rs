//! The libraries that a linker read, and the places where a new one would hide them.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use itertools::Itertools;

use super::{Input, arguments, is_installed, make_rule};
use crate::language::cache::Site;
use crate::language::{BuildError, Built};

/// Where the linker lists what it read.
const LIST: &str = "linked.list";
const IS_APPLES_LINKER: bool = cfg!(target_os = "macos");
const LIST_FLAG: &str = if IS_APPLES_LINKER {
    "-dependency_info"
} else {
    "--dependency-file"
};
const EXTENSIONS: &[&str] = if IS_APPLES_LINKER {
    &["tbd", "dylib", "a"]
} else {
    &["so", "a"]
};
/// Any other flag may name a linker or a library, or count on the usual linker.
const COMPILING_FLAGS: [&str; 7] = ["-D", "-U", "-I", "-O", "-W", "-std=", "-march="];

/// Whether a flag of gcc's or clang's has no bearing on linking.
pub fn only_compiles(flag: &str) -> bool {
    COMPILING_FLAGS.iter().any(|start| flag.starts_with(start)) && !flag.starts_with("-Wl,")
}

/// Whether anything but the toolchain's own libraries can be linked, given the user's arguments.
pub fn may_be_linked(arguments: &[String]) -> bool {
    !arguments.iter().all(|flag| only_compiles(flag)) || env::var_os("LIBRARY_PATH").is_some()
}

/// Runs `link`, and makes the site's build depend on its libraries. `link` gets further flags for the C
/// compiler that runs the linker. `arguments` are the user's own.
pub fn link_and_note(
    site: &Site,
    arguments: &[String],
    link: impl Fn(&[OsString]) -> Built<()>,
) -> Built<()> {
    let flags = [
        "-Xlinker".into(),
        LIST_FLAG.into(),
        "-Xlinker".into(),
        site.path(LIST).into(),
    ];
    match link(&flags) {
        // An older linker lacks the flag. Its libraries are found by their names alone.
        Err(BuildError::Rejected(output)) if output.contains(LIST_FLAG) => link(&[])?,
        linked => linked?,
    }
    let list = fs::read(site.path(LIST)).unwrap_or_default();
    let mut files = if IS_APPLES_LINKER {
        files_in_apples_list(&list)
    } else {
        files_in_rule(&list)
    };
    // The compiler has removed its temporary objects. Rust's own libraries go with its version.
    files.retain(|file| {
        site.root.join(file).is_file() && !file.iter().any(|part| part == "rustlib")
    });

    note_search(site, arguments, &files);
    // The system's shared libraries are large, and a program loads them anew each time that it starts.
    files.retain(|file| !(is_shared(file) && is_installed(file, site.root)));
    site.note(files.into_iter().map(Input::Read));
    Ok(())
}

/// Makes the site's build depend on every file that an `-l` could stand for, in any folder that the
/// arguments name. `linked` are the files that the linker is known to have read.
pub fn note_search(site: &Site, arguments: &[String], linked: &[PathBuf]) {
    let parts = arguments::parts(arguments, site.root);
    let mut names = Vec::new();
    let mut folders = vec![PathBuf::from("/usr/local/lib")];
    folders.extend(
        env::var_os("LIBRARY_PATH")
            .iter()
            .flat_map(env::split_paths),
    );
    for part in &parts {
        if let Some(name) = part.strip_prefix("-l") {
            names.extend(
                EXTENSIONS
                    .iter()
                    .map(|extension| OsString::from(format!("lib{name}.{extension}"))),
            );
        } else if let Some(folder) = part.strip_prefix("-L") {
            folders.push(folder.into());
        } else if !part.starts_with('-') {
            // It may be what follows an `-L`.
            folders.push(part.into());
        }
    }
    for file in linked {
        let is_library = EXTENSIONS
            .iter()
            .any(|extension| file.extension() == Some(extension.as_ref()));
        if is_library && let Some(name) = file.file_name() {
            names.extend(
                EXTENSIONS
                    .iter()
                    .map(|extension| Path::new(name).with_extension(extension).into()),
            );
        }
    }
    for folder in folders.iter().unique() {
        for name in names.iter().unique() {
            let path = folder.join(name);
            if site.root.join(&path).is_file() {
                site.note([Input::Read(path)]);
            } else {
                site.note([Input::probe(site.root, folder, name.as_ref())]);
            }
        }
    }
}

fn is_shared(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.contains(".so.")
        || [".so", ".dylib", ".tbd"]
            .iter()
            .any(|ending| name.ends_with(ending))
}

/// lld escapes a space in a path and GNU's linkers do not, so both readings are returned. Every linker also
/// gives each file a line of its own, which ends in a colon.
fn files_in_rule(rule: &[u8]) -> Vec<PathBuf> {
    let lines = rule
        .split(|&byte| byte == b'\n')
        .filter_map(|line| line.strip_suffix(b":"));
    let unescaped = lines.map(|line| PathBuf::from(OsStr::from_bytes(line)));
    unescaped
        .chain(make_rule::prerequisites(rule))
        .unique()
        .collect()
}

/// Each record is a byte for its kind, a text, and a NUL.
fn files_in_apples_list(list: &[u8]) -> Vec<PathBuf> {
    const FILE_READ: u8 = 0x10;
    let records = list.split(|&byte| byte == 0);
    let paths = records.filter_map(|record| record.strip_prefix(&[FILE_READ]));
    paths
        .map(|path| PathBuf::from(OsStr::from_bytes(path)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn apples_list_gives_the_files_that_were_read() {
        let list =
            b"\0ld-1\0\x10lib/lib k.a\0\x11lib/libk.dylib\0\x10/sdk/libSystem.tbd\0\x40solution\0";
        assert_eq!(
            files_in_apples_list(list),
            ["lib/lib k.a", "/sdk/libSystem.tbd"].map(PathBuf::from)
        );
    }
}
