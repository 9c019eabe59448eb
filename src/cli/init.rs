use std::env;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::context::{Common, Exit};
use crate::error::{Diagnostics, Error, Result};
use crate::report::style::safe;
use crate::words::shell_word;
use crate::workspace::write;

const EXAMPLES: &str = "\
Examples:
  verdikt init practice           then: cd practice && verdikt test
  verdikt init practice --cargo   then `cargo test` works there too";

/// Copies of its own, so that editing a bundled solution never rebuilds the harness.
const WORKSPACE: [(&str, &str); 5] = [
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
const MANIFEST: &str = "[package]\nname = \"solutions\"\nversion = \"0.0.0\"\nedition = \"2024\"\npublish = false\n\n[workspace]\n\n";
const TEST_TARGET: &str = "[[test]]\nname = \"corpus\"\nharness = false\n";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Where to make it [default: --root, or the current folder]
    dir: Option<PathBuf>,
    /// Also write the two files that make `cargo test` judge the workspace
    #[arg(long)]
    cargo: bool,
}

pub fn run(common: &Common, arguments: &Arguments) -> Result<Exit> {
    let folder = arguments
        .dir
        .as_deref()
        .or(common.root.as_deref())
        .unwrap_or(Path::new("."));
    let mut files = WORKSPACE
        .map(|(name, text)| (name, text.to_owned()))
        .to_vec();
    if arguments.cargo {
        let target = include_str!("example/corpus.rs")
            .replace("\"verdikt\"", &format!("{:?}", own_command()));
        files.extend([
            ("Cargo.toml", [MANIFEST, TEST_TARGET].concat()),
            ("tests/corpus.rs", target),
        ]);
    }
    let (mut text, mut written, mut kept) = (String::new(), Vec::new(), Vec::new());
    for (name, contents) in files {
        let path = folder.join(name);
        let is_new =
            write::create(&path, contents.as_bytes()).map_err(Error::io(&path, "write it"))?;
        text += &format!(
            "{} {}\n",
            if is_new { "wrote" } else { "kept " },
            path.display()
        );
        if is_new { &mut written } else { &mut kept }.push(name);
    }
    if kept.contains(&"Cargo.toml") {
        text += &format!("\nFor `cargo test`, Cargo.toml needs these lines:\n\n{TEST_TARGET}");
    }
    let step = (folder != ".").then(|| format!("cd {} && ", shell_word(&folder.to_string_lossy())));
    text += &format!("\nNext: {}verdikt test\n", step.unwrap_or_default());
    common.finish(
        &safe(text),
        json!({"written": written, "kept": kept}),
        false,
        Diagnostics::default(),
    )
}

/// Our name if PATH leads to this executable, and otherwise its path.
fn own_command() -> String {
    let own = env::current_exe().and_then(|path| path.canonicalize()).ok();
    let folders = env::var_os("PATH").unwrap_or_default();
    let on_path =
        env::split_paths(&folders).find_map(|folder| folder.join("verdikt").canonicalize().ok());
    own.filter(|own| Some(own) != on_path.as_ref())
        .map_or("verdikt".to_owned(), |own| own.display().to_string())
}
