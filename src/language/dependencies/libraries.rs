//! Finds the libraries that a build depends on.
//!
//! These are the libraries that the linker read, and the paths at which a new library would be
//! found before one of them. The linker lists what it read in a *depfile*.
//!
//! In this file, `root` is the workspace's root folder, in which compilers run.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{
    FileDependency, arguments, is_installed, make_rule, path_from_bytes, without_duplicates,
};

const USES_APPLE_LINKER: bool = cfg!(target_os = "macos");

/// The flag that makes the linker write a depfile.
pub const DEPFILE_FLAG: &str = if USES_APPLE_LINKER {
    "-dependency_info"
} else {
    "--dependency-file"
};

const LIBRARY_EXTENSIONS: &[&str] = if USES_APPLE_LINKER {
    &["tbd", "dylib", "a"]
} else {
    &["so", "a"]
};

/// A flag that starts with one of these affects only compiling, unless it starts with `-Wl,`.
const COMPILE_ONLY_PREFIXES: [&str; 7] = ["-D", "-U", "-I", "-O", "-W", "-std=", "-march="];

/// Returns `false` if a flag of gcc or clang certainly has no effect on linking. Any other flag
/// might choose a linker or a library, or might work only with the default linker.
pub fn may_affect_linking(flag: &str) -> bool {
    let has_compile_only_prefix = COMPILE_ONLY_PREFIXES
        .iter()
        .any(|prefix| flag.starts_with(prefix));
    !has_compile_only_prefix || flag.starts_with("-Wl,")
}

/// Returns `false` if a build with these arguments can link only the toolchain's own libraries.
pub fn may_link_user_libraries(user_arguments: &[String]) -> bool {
    user_arguments.iter().any(|flag| may_affect_linking(flag))
        || env::var_os("LIBRARY_PATH").is_some()
}

/// Returns the dependencies of a link, from the linker's depfile and from the user's arguments.
pub fn from_depfile(root: &Path, user_arguments: &[String], depfile: &[u8]) -> Vec<FileDependency> {
    let mut linked_files = if USES_APPLE_LINKER {
        parse_apple_depfile(depfile)
    } else {
        parse_make_depfile(depfile)
    };
    // The depfile also lists temporary object files, which the compiler has removed by now.
    linked_files.retain(|file| root.join(file).is_file());
    // Rust's own libraries change only with rustc's version, which is in the cache key, so they
    // need not be dependencies.
    linked_files.retain(|file| !file.iter().any(|component| component == "rustlib"));

    let mut dependencies = from_search(root, user_arguments, &linked_files);
    for file in linked_files {
        // The system's shared libraries are left out. They are slow to hash, and an update needs no
        // rebuild, because a program loads them again at every start.
        let is_shared_system_library = is_shared_library(&file) && is_installed(&file, root);
        if !is_shared_system_library {
            dependencies.push(FileDependency::Read(file));
        }
    }
    dependencies
}

/// Returns a dependency on every path at which the linker may look for a library.
///
/// The libraries are those in the `-l` flags, and those among `linked_files`. The folders are
/// `/usr/local/lib`, those in `LIBRARY_PATH`, and any folders in the arguments.
pub fn from_search(
    root: &Path,
    user_arguments: &[String],
    linked_files: &[PathBuf],
) -> Vec<FileDependency> {
    let argument_parts = arguments::split_into_parts(user_arguments, root);
    let file_names = library_file_names(&argument_parts, linked_files);
    let mut dependencies = Vec::new();
    for folder in search_folders(&argument_parts) {
        for name in &file_names {
            let path = folder.join(name);
            if root.join(&path).is_file() {
                dependencies.push(FileDependency::Read(path));
            } else {
                dependencies.push(FileDependency::probe(root, &folder, name.as_ref()));
            }
        }
    }
    dependencies
}

fn search_folders(argument_parts: &[String]) -> Vec<PathBuf> {
    let mut folders = vec![PathBuf::from("/usr/local/lib")];
    if let Some(library_path) = env::var_os("LIBRARY_PATH") {
        folders.extend(env::split_paths(&library_path));
    }
    for part in argument_parts {
        if let Some(folder) = part.strip_prefix("-L") {
            folders.push(folder.into());
        } else if !part.starts_with('-') {
            // This may be the second word of `-L folder`.
            folders.push(part.into());
        }
    }
    without_duplicates(folders)
}

/// Returns every file name that each library could have, such as `libm.so` and `libm.a` for `-lm`.
fn library_file_names(argument_parts: &[String], linked_files: &[PathBuf]) -> Vec<OsString> {
    let mut names = Vec::new();
    for part in argument_parts {
        if let Some(library) = part.strip_prefix("-l") {
            for extension in LIBRARY_EXTENSIONS {
                names.push(format!("lib{library}.{extension}").into());
            }
        }
    }
    for file in linked_files {
        let is_library = LIBRARY_EXTENSIONS
            .iter()
            .any(|extension| file.extension() == Some(extension.as_ref()));
        if is_library && let Some(name) = file.file_name() {
            for extension in LIBRARY_EXTENSIONS {
                names.push(Path::new(name).with_extension(extension).into());
            }
        }
    }
    without_duplicates(names)
}

fn is_shared_library(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let has_shared_extension = [".so", ".dylib", ".tbd"]
        .iter()
        .any(|extension| name.ends_with(extension));
    has_shared_extension || name.contains(".so.")
}

/// Returns the files in a depfile that is written as rules for `make`.
///
/// lld escapes a space in a path, and the GNU linkers do not. But every linker also writes each
/// file on a line of its own, with a colon at the end. So those lines are taken literally, and
/// the rules are parsed as well. One of the two gives the right path.
fn parse_make_depfile(depfile: &[u8]) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = depfile
        .split(|&byte| byte == b'\n')
        .filter_map(|line| line.strip_suffix(b":"))
        .map(path_from_bytes)
        .collect();
    files.extend(make_rule::prerequisites(depfile));
    without_duplicates(files)
}

/// Returns the files in a depfile of Apple's linker. Each record there is a byte that gives the
/// record's kind, then a text, and then a NUL byte.
fn parse_apple_depfile(depfile: &[u8]) -> Vec<PathBuf> {
    const KIND_FILE_READ: u8 = 0x10;
    depfile
        .split(|&byte| byte == 0)
        .filter_map(|record| record.strip_prefix(&[KIND_FILE_READ]))
        .map(path_from_bytes)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_only_the_files_that_were_read_from_an_apple_depfile() {
        let depfile =
            b"\0ld-1\0\x10lib/lib k.a\0\x11lib/libk.dylib\0\x10/sdk/libSystem.tbd\0\x40solution\0";
        assert_eq!(
            parse_apple_depfile(depfile),
            ["lib/lib k.a", "/sdk/libSystem.tbd"].map(PathBuf::from)
        );
    }
}
