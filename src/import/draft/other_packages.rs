//! Recognises the archives and the other judges' packages that `new` cannot import.
//!
//! Read as a plain folder, such a package would lose its tests, and its checker would become a solution.

use std::path::Path;

use crate::error::Error;
use crate::files::{has_extension, name_of};

const ARCHIVES: [&str; 9] = ["zip", "kpp", "tar", "gz", "tgz", "bz2", "xz", "7z", "rar"];

struct Format {
    name: &'static str,
    /// The file at the top of such a package.
    settings_file: &'static str,
    /// How its tests and its checker get into `cases/PROBLEM/`.
    what_to_copy: &'static str,
}

const ANY_TESTS: &str = "copy each test as NAME.in and NAME.out";
const FORMATS: [Format; 5] = [
    Format {
        name: "a Polygon package",
        settings_file: "problem.xml",
        what_to_copy: "from a full package, copy tests/01 as 01.in, tests/01.a as 01.ans and so on, \
                       check.cpp as checker.cpp, and files/testlib.h",
    },
    Format {
        name: "a Library Checker problem",
        settings_file: "info.toml",
        what_to_copy: "after running its generate.py, copy the files of in/ and out/, checker.cpp, \
                       and the headers that the checker includes",
    },
    Format {
        name: "a CMS task",
        settings_file: "task.yaml",
        what_to_copy: ANY_TESTS,
    },
    Format {
        name: "a DMOJ problem",
        settings_file: "init.yml",
        what_to_copy: ANY_TESTS,
    },
    Format {
        name: "a UOJ problem",
        settings_file: "problem.conf",
        what_to_copy: ANY_TESTS,
    },
];

/// The error to give if the path is an archive, such a package, or its file of settings.
pub fn refusal(path: &Path) -> Option<Error> {
    if path.is_file() && has_extension(path, &ARCHIVES) {
        let message = "this is an archive, such as a zipped Polygon or Kattis package, and `new` does not unpack \
                       archives; unpack it, and give `new` the folder";
        return Some(Error::at(path, message));
    }
    let is_of = |format: &&Format| {
        path.join(format.settings_file).is_file()
            || (path.is_file() && name_of(path) == format.settings_file)
    };
    let Format {
        name,
        settings_file,
        what_to_copy,
    } = FORMATS.iter().find(is_of)?;
    let message = format!(
        "this is {name} (it has {settings_file}), and of packages `new` imports only Kattis's; \
         run `verdikt new PROBLEM FILE` on one of its solutions, and then fill cases/PROBLEM/: {what_to_copy}"
    );
    Some(Error::at(path, message))
}
