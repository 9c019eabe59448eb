//! `verdikt init`: creates a workspace with one example problem. It never overwrites a file.

use std::env;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::options::GlobalOptions;
use super::output::{CommandOutput, ExitStatus};
use crate::error::{Diagnostics, Error, Result};
use crate::files::write;
use crate::words::shell_quote;
use crate::words::terminal_safe;

const AFTER_HELP: &str = "\
Files that exist already are kept as they are.

Examples:
  verdikt init practice           then run: cd practice && verdikt test
  verdikt init practice --cargo   the same, and `cargo test` works there too";

/// The path and the contents of each file in a new workspace.
///
/// The example has its own files under `example/`. If it used this repository's `solutions/`
/// folder, then editing one of those solutions would make cargo rebuild verdikt.
const WORKSPACE_FILES: [(&str, &str); 5] = [
    (".gitignore", "/target\n/.verdikt\n/rust-project.json\n"),
    (
        "cases/maximum-subarray/problem.json",
        include_str!("example/problem.json"),
    ),
    (
        "cases/maximum-subarray/examples.json",
        include_str!("example/examples.json"),
    ),
    (
        "solutions/maximum-subarray/every_start.rs",
        include_str!("example/every_start.rs"),
    ),
    (
        "solutions/maximum-subarray/running_best.rs",
        include_str!("example/running_best.rs"),
    ),
];

// The two parts of the Cargo.toml that `--cargo` writes.
const MANIFEST_PACKAGE: &str = r#"[package]
name = "solutions"
version = "0.0.0"
edition = "2024"
publish = false

[workspace]

"#;
const MANIFEST_TEST_TARGET: &str = r#"[[test]]
name = "corpus"
harness = false
"#;

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct InitArguments {
    /// The folder for the new workspace [default: --root, or the current folder]
    dir: Option<PathBuf>,
    /// Also write Cargo.toml and tests/corpus.rs, so that `cargo test` judges the solutions
    #[arg(long)]
    cargo: bool,
}

pub fn run(global: &GlobalOptions, arguments: &InitArguments) -> Result<ExitStatus> {
    let folder = match (&arguments.dir, &global.root) {
        (Some(folder), _) | (None, Some(folder)) => folder.as_path(),
        (None, None) => Path::new("."),
    };
    let mut text = String::new();
    let mut written = Vec::new();
    let mut kept = Vec::new();
    for (name, contents) in files_to_write(arguments) {
        let path = folder.join(name);
        let is_new =
            write::create(&path, contents.as_bytes()).map_err(Error::io(&path, "write it"))?;
        if is_new {
            text += &format!("wrote {}\n", path.display());
            written.push(name);
        } else {
            text += &format!("kept  {}\n", path.display());
            kept.push(name);
        }
    }
    if kept.contains(&"Cargo.toml") {
        text += "\nFor `cargo test`, Cargo.toml needs these lines:\n\n";
        text += MANIFEST_TEST_TARGET;
    }
    if folder == "." {
        text += "\nNext: verdikt test\n";
    } else {
        text += &format!(
            "\nNext: cd {} && verdikt test\n",
            shell_quote(&folder.to_string_lossy())
        );
    }
    let output = CommandOutput {
        text: terminal_safe(text),
        json: json!({"written": written, "kept": kept}),
        has_failed: false,
        diagnostics: Diagnostics::default(),
    };
    output.print(global.format)
}

/// Returns the path and the contents of each file.
fn files_to_write(arguments: &InitArguments) -> Vec<(&'static str, String)> {
    let mut files = Vec::new();
    for (name, contents) in WORKSPACE_FILES {
        files.push((name, contents.to_owned()));
    }
    if arguments.cargo {
        files.push((
            "Cargo.toml",
            format!("{MANIFEST_PACKAGE}{MANIFEST_TEST_TARGET}"),
        ));
        // The test's code has the command to start as the string literal `"verdikt"`. That literal
        // is replaced, in case verdikt is not on `PATH`.
        let literal = format!("{:?}", command_for_this_executable());
        let test = include_str!("example/corpus.rs").replace("\"verdikt\"", &literal);
        files.push(("tests/corpus.rs", test));
    }
    files
}

/// Returns `verdikt` if that name on `PATH` leads to the running executable. Otherwise it returns
/// the executable's full path.
fn command_for_this_executable() -> String {
    if let Ok(executable) = env::current_exe()
        && let Ok(executable) = executable.canonicalize()
        && find_verdikt_on_path().as_ref() != Some(&executable)
    {
        return executable.display().to_string();
    }
    "verdikt".to_owned()
}

fn find_verdikt_on_path() -> Option<PathBuf> {
    let folders = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&folders).find_map(|folder| folder.join("verdikt").canonicalize().ok())
}
