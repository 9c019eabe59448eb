//! Work that is done once for all tests, so that each test does not pay for it again.

use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// `PATH`, led by a folder of links to the real `rustc` and `python3`.
///
/// Under rustup and pyenv those names are proxies. pyenv's takes longer to find Python than most
/// tests take to run, and verdikt asks for both tools thousands of times in the suite.
pub static PATH_WITHOUT_PROXIES: LazyLock<OsString> = LazyLock::new(|| {
    let rustc =
        path_printed_by("rustc", &["--print", "sysroot"]).map(|root| root.join("bin/rustc"));
    let python = path_printed_by("python3", &["-c", "import sys; print(sys.executable)"]);
    let tools = [("rustc", rustc), ("python3", python)];

    // The folder is named for its links, so a change of toolchain cannot leave them stale.
    let mut hasher = DefaultHasher::new();
    tools.hash(&mut hasher);
    let folder = shared_folder(&format!("tools-{:x}", hasher.finish()));
    fs::create_dir_all(&folder).unwrap();
    for (name, target) in tools {
        if let Some(target) = target.filter(|target| target.is_file()) {
            // This fails if an earlier run has made the same link.
            let _ = symlink(target, folder.join(name));
        }
    }
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    std::env::join_paths(
        [folder]
            .into_iter()
            .chain(std::env::split_paths(&inherited)),
    )
    .unwrap()
});

/// Returns a folder under `target/` that all tests share, and that later runs find again.
pub fn shared_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn path_printed_by(program: &str, arguments: &[&str]) -> Option<PathBuf> {
    let output = Command::new(program).args(arguments).output().ok()?;
    let printed = String::from_utf8(output.stdout).ok()?;
    Some(PathBuf::from(printed.trim_end()))
}
