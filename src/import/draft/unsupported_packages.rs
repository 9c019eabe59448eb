//! Recognises the archives and the problem packages that `verdikt new` cannot import.
//!
//! If such a package were read as a plain folder, its tests would be lost and its checker would
//! become a solution. An error that explains what to copy by hand is more useful.

use std::path::Path;

use crate::error::{Error, Result};
use crate::files::{file_name_of, has_extension};

const ARCHIVE_EXTENSIONS: [&str; 9] = ["zip", "kpp", "tar", "gz", "tgz", "bz2", "xz", "7z", "rar"];

/// The package format of another judge.
struct PackageFormat {
    name: &'static str,
    /// The file at the top of such a package, by which the format is recognised.
    settings_file: &'static str,
    /// How the user can copy the package's tests and checker into `cases/PROBLEM/`.
    instructions: &'static str,
}

const COPY_TESTS: &str = "copy each test as NAME.in and NAME.out";
const FORMATS: [PackageFormat; 5] = [
    PackageFormat {
        name: "a Polygon package",
        settings_file: "problem.xml",
        instructions: "from a full package, copy tests/01 as 01.in, tests/01.a as 01.ans and so on, \
                       check.cpp as checker.cpp, and files/testlib.h",
    },
    PackageFormat {
        name: "a Library Checker problem",
        settings_file: "info.toml",
        instructions: "after running its generate.py, copy the files of in/ and out/, checker.cpp, \
                       and the headers that the checker includes",
    },
    PackageFormat {
        name: "a CMS task",
        settings_file: "task.yaml",
        instructions: COPY_TESTS,
    },
    PackageFormat {
        name: "a DMOJ problem",
        settings_file: "init.yml",
        instructions: COPY_TESTS,
    },
    PackageFormat {
        name: "a UOJ problem",
        settings_file: "problem.conf",
        instructions: COPY_TESTS,
    },
];

/// Fails if `path` is an archive, an unsupported package, or the settings file of such a package.
pub fn check(path: &Path) -> Result<()> {
    if path.is_file() && has_extension(path, &ARCHIVE_EXTENSIONS) {
        let message = "this is an archive, such as a zipped Polygon or Kattis package, and `new` \
                       does not unpack archives; unpack it, and give `new` the folder";
        return Err(Error::at(path, message));
    }
    for format in &FORMATS {
        let is_package = path.join(format.settings_file).is_file();
        let is_settings_file = path.is_file() && file_name_of(path) == format.settings_file;
        if is_package || is_settings_file {
            let message = format!(
                "this is {} (it has {}), but `new` can import only Kattis packages; run \
                 `verdikt new PROBLEM FILE` on one of its solutions, and then fill \
                 cases/PROBLEM/ by hand: {}",
                format.name, format.settings_file, format.instructions
            );
            return Err(Error::at(path, message));
        }
    }
    Ok(())
}
