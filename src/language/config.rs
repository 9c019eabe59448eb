//! The settings of a workspace's `verdikt.toml`: its compilers, flags, libraries, extra languages
//! and sandbox. This file holds only the data. The `workspace` module parses the file.

use std::collections::HashMap;
use std::path::PathBuf;

use super::Language;
use crate::worker::Sandbox;

/// The name of the configuration file, which is in the workspace's root.
pub const CONFIG_FILE: &str = "verdikt.toml";

/// The contents of `verdikt.toml`. A workspace without that file has the default value.
#[derive(Default)]
pub struct Config {
    /// The settings of each compiler or interpreter, by the name of its section, such as `cpp`.
    pub tools: HashMap<String, ToolConfig>,
    /// The crates under `[rust.dependencies]`.
    pub crates: Vec<CrateDependency>,
    /// The languages that the `[languages.NAME]` sections add.
    pub custom_languages: Vec<&'static dyn Language>,
    /// The folders of the user's own headers and crates, relative to the workspace's root.
    pub library_folders: Vec<PathBuf>,
    /// The file that a new solution starts from, by the usual extension of its language.
    pub templates: HashMap<&'static str, TemplateSetting>,
    pub sandbox: Sandbox,
}

/// The value of a `template` key.
pub struct TemplateSetting {
    /// The path from the workspace's root. The file might not exist.
    pub path: PathBuf,
    /// The line of the key in `verdikt.toml`, for error messages.
    pub line: usize,
}

/// The settings of one compiler or interpreter.
#[derive(Default)]
pub struct ToolConfig {
    /// The command to run instead of the usual one.
    pub command: Option<ToolSetting>,
    /// The flags to add to verdikt's own.
    pub flags: Option<ToolSetting>,
    /// The folders to search for C and C++ headers.
    pub include: Vec<PathBuf>,
}

/// The value of a `command` or `flags` key.
pub struct ToolSetting {
    /// The value, split as a shell would split it, such as `["-O3", "-march=native"]`.
    pub words: Vec<String>,
    /// The line of the key in `verdikt.toml`, for error messages.
    pub line: usize,
}

/// A crate that Rust solutions may use.
pub struct CrateDependency {
    pub name: String,
    /// The text that follows `name =` in a `Cargo.toml`, such as `"0.4"`.
    pub specification: String,
    /// The line in `verdikt.toml`, or `None` for a crate that verdikt supplies, such as `rand`.
    pub line: Option<usize>,
}
