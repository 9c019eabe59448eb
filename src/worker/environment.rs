//! Chooses the environment variables that compilers and users' programs get.
//!
//! A user's shell may have many variables that change how code behaves. So a child process starts
//! with an empty environment, and inherits only the variables that say where files and tools are.

use std::env;
use std::ffi::{OsStr, OsString};
use std::process::Command;
use std::sync::LazyLock;

/// The variables that tell a C or C++ compiler where to look for headers and libraries.
pub const SEARCH_PATHS: [&str; 6] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "COMPILER_PATH",
    "SDKROOT",
];

/// The other variables that are inherited.
const INHERITED_NAMES: &[&str] = &[
    "PATH",
    "HOME",
    "USER",
    "TMPDIR",
    "LD_LIBRARY_PATH",
    "DEVELOPER_DIR",
    "GCC_EXEC_PREFIX",
    "JAVA_HOME",
    "CARGO_HOME",
    "PYTHONPATH",
    "PYTHONHOME",
    "PYTHONUSERBASE",
    "VIRTUAL_ENV",
    "GOROOT",
    "GOPATH",
    "GOCACHE",
    "GOMODCACHE",
    "NODE_PATH",
    "KOTLIN_HOME",
];

/// Version managers and compiler wrappers choose a toolchain by variables with these prefixes.
const INHERITED_PREFIXES: &[&str] = &[
    "RUSTUP_", "PYENV_", "JENV_", "ASDF_", "MISE_", "VOLTA_", "CONDA_", "NIX_", "XDG_", "CCACHE_",
    "SCCACHE_", "DYLD_",
];

/// The JVM decodes arguments and file names by the locale, so the locale must use UTF-8.
const LOCALE: &str = if cfg!(target_os = "macos") {
    "en_US.UTF-8"
} else {
    "C.UTF-8"
};

static INHERITED_VARIABLES: LazyLock<Vec<(OsString, OsString)>> =
    LazyLock::new(inherited_variables);

/// Creates a command with the cleaned environment. `command_line` is the executable, followed by
/// its arguments.
pub fn command(command_line: &[impl AsRef<OsStr>]) -> Command {
    let mut command = Command::new(&command_line[0]);
    command
        .args(&command_line[1..])
        .env_clear()
        .envs(INHERITED_VARIABLES.iter().cloned())
        .env("LC_ALL", LOCALE);
    command
}

fn inherited_variables() -> Vec<(OsString, OsString)> {
    let mut variables = Vec::new();
    for (name, mut value) in env::vars_os() {
        let Some(name) = name.to_str() else {
            continue;
        };
        if !is_inherited(name) {
            continue;
        }
        // A solution runs in its own folder, where a relative path would lead somewhere else.
        if name.ends_with("PATH")
            && !value.is_empty()
            && let Some(absolute) = make_absolute(&value)
        {
            value = absolute;
        }
        variables.push((name.into(), value));
    }
    variables
}

fn is_inherited(name: &str) -> bool {
    SEARCH_PATHS.contains(&name)
        || INHERITED_NAMES.contains(&name)
        || INHERITED_PREFIXES
            .iter()
            .any(|prefix| name.starts_with(prefix))
}

/// Makes each path in a list such as `bin:/usr/bin` absolute. Returns `None` if the current folder
/// is unknown, or has a `:` in its path.
fn make_absolute(path_list: &OsStr) -> Option<OsString> {
    let current_folder = env::current_dir().ok()?;
    let paths = env::split_paths(path_list).map(|path| current_folder.join(path));
    env::join_paths(paths).ok()
}
