//! Work that is done once for all tests, so that each test does not pay for it again.

use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::ErrorKind;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;
use walkdir::WalkDir;

/// `PATH`, led by a folder that has the real `rustc` and a `python3` with no packages.
///
/// Under rustup and pyenv those names are proxies. pyenv's takes longer to find Python than most
/// tests take to run, and verdikt asks for both tools thousands of times in the suite. An installed
/// package can also run code at every start of Python, so the tests use a virtual environment.
pub static PATH_WITHOUT_PROXIES: LazyLock<OsString> = LazyLock::new(|| {
    let rustc =
        path_printed_by("rustc", &["--print", "sysroot"]).map(|root| root.join("bin/rustc"));
    let python = path_printed_by("python3", &["-c", "import sys; print(sys.executable)"]);

    // The folder is named for its tools, so a change of toolchain cannot leave it stale.
    let mut hasher = DefaultHasher::new();
    (&rustc, &python).hash(&mut hasher);
    let folder = shared_folder(&format!("tools-{:x}", hasher.finish()));
    let programs = folder.join("bin");
    fs::create_dir_all(&programs).unwrap();
    // Under nextest, many processes get here at once.
    let lock = File::create(folder.join("lock")).unwrap();
    lock.lock().unwrap();

    if let Some(rustc) = rustc.filter(|path| path.is_file()) {
        // This fails if an earlier run has made the same link.
        let _ = symlink(rustc, programs.join("rustc"));
    }
    if let Some(python) = python
        && !programs.join("python3").exists()
    {
        // If this fails, the tests use the `python3` that comes later in `PATH`.
        let _ = Command::new(python)
            .args(["-m", "venv", "--without-pip"])
            .arg(&folder)
            .output();
    }
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    std::env::join_paths(
        [programs]
            .into_iter()
            .chain(std::env::split_paths(&inherited)),
    )
    .unwrap()
});

/// A hash of the part of verdikt that builds and caches solutions.
static BUILD_CODE_HASH: LazyLock<u64> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/language");
    let mut hasher = DefaultHasher::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            fs::read(entry.path()).unwrap().hash(&mut hasher);
        }
    }
    hasher.finish()
});

/// Makes an empty temporary folder, at the path that the current test had in its last run.
///
/// Many builds contain the workspace's path, such as every build with debug information. With a
/// random path, they would be compiled again in every run. The path changes when verdikt's code for
/// building does, so that an old build cannot hide a new fault in that code.
pub fn folder_at_usual_path() -> TempDir {
    let mut hasher = DefaultHasher::new();
    (*BUILD_CODE_HASH, std::thread::current().name()).hash(&mut hasher);
    loop {
        let name = format!(".tmp{:08x}", hasher.finish() as u32);
        let mut builder = tempfile::Builder::new();
        match builder.prefix(&name).rand_bytes(0).tempdir() {
            // A test may have several folders at once, so this goes on to the next name.
            Err(error) if error.kind() == ErrorKind::AlreadyExists => name.hash(&mut hasher),
            result => return result.unwrap(),
        }
    }
}

/// Returns a folder under `target/` that all tests share, and that later runs find again.
pub fn shared_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn path_printed_by(program: &str, arguments: &[&str]) -> Option<PathBuf> {
    let output = Command::new(program).args(arguments).output().ok()?;
    let printed = String::from_utf8(output.stdout).ok()?;
    Some(PathBuf::from(printed.trim_end()))
}
