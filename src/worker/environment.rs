//! The variables that a compiler or a program gets. A user's shell may hold any number that change what
//! code does, so only those that say where things are pass through.

use std::env;
use std::ffi::{OsStr, OsString};
use std::process::Command;
use std::sync::LazyLock;

/// Those that steer a C or C++ compiler to other headers and libraries.
pub const SEARCH_PATHS: [&str; 6] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "COMPILER_PATH",
    "SDKROOT",
];
const PLACES: &str = "PATH HOME USER TMPDIR LD_LIBRARY_PATH DEVELOPER_DIR GCC_EXEC_PREFIX JAVA_HOME CARGO_HOME \
    PYTHONPATH PYTHONHOME PYTHONUSERBASE VIRTUAL_ENV GOROOT GOPATH GOCACHE GOMODCACHE NODE_PATH KOTLIN_HOME";
/// Version managers and compiler wrappers choose a toolchain by variables that start so.
const FAMILIES: &str =
    "RUSTUP_ PYENV_ JENV_ ASDF_ MISE_ VOLTA_ CONDA_ NIX_ XDG_ CCACHE_ SCCACHE_ DYLD_";
/// The JVM reads arguments and file names by the locale, which must therefore know UTF-8.
const LOCALE: &str = if cfg!(target_os = "macos") {
    "en_US.UTF-8"
} else {
    "C.UTF-8"
};

static PASSED: LazyLock<Vec<(OsString, OsString)>> = LazyLock::new(|| {
    let pass = |(name, value): (OsString, OsString)| {
        let text = name.to_str()?;
        let is_place = SEARCH_PATHS
            .into_iter()
            .chain(PLACES.split(' '))
            .any(|place| place == text);
        let is_passed = is_place || FAMILIES.split(' ').any(|family| text.starts_with(family));
        let value = if text.ends_with("PATH") {
            absolute(&value).unwrap_or(value)
        } else {
            value
        };
        is_passed.then_some((name, value))
    };
    env::vars_os().filter_map(pass).collect()
});

/// A relative entry would mean something else in a solution's own folder.
fn absolute(paths: &OsStr) -> Option<OsString> {
    let here = env::current_dir().ok().filter(|_| !paths.is_empty())?;
    env::join_paths(env::split_paths(paths).map(|path| here.join(path))).ok()
}

/// `words` are the executable and its arguments.
pub fn command(words: &[impl AsRef<OsStr>]) -> Command {
    let mut command = Command::new(&words[0]);
    command
        .args(&words[1..])
        .env_clear()
        .envs(PASSED.iter().cloned())
        .env("LC_ALL", LOCALE);
    command
}
