//! What a workspace's `verdikt.toml` says about its languages, and about the sandbox that their programs run in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::rust::Rust;
use super::table::{ROWS, Row};
use super::toolchain::Wanted;
use super::{Language, cpp, java, python};
use crate::error::Error;
use crate::worker::Sandbox;

pub const CONFIG_FILE: &str = "verdikt.toml";
static WITH_DRIVERS: [&dyn Language; 4] = [&Rust, &java::Java, &cpp::Cpp, &python::Python];

/// The default is what a workspace without the file has.
#[derive(Default)]
pub struct Config {
    /// By the name of their section.
    pub tools: HashMap<String, ToolConfig>,
    pub crates: Vec<Dependency>,
    pub rows: Vec<&'static Row>,
    /// The folders of the user's own headers and crates, from the workspace's root.
    pub libraries: Vec<PathBuf>,
    pub sandbox: Sandbox,
}

#[derive(Default)]
pub struct ToolConfig {
    pub command: Option<Setting>,
    pub flags: Option<Setting>,
    pub include: Vec<PathBuf>,
}

pub struct Setting {
    pub words: Vec<String>,
    pub line: usize,
}

/// A crate that Rust solutions may use.
pub struct Dependency {
    pub name: String,
    /// What follows `name =` in Cargo.toml.
    pub specification: String,
    /// Nothing for one that we offer unasked.
    pub line: Option<usize>,
}

impl Config {
    fn languages(&self) -> impl Iterator<Item = &'static dyn Language> {
        let rows = ROWS.iter().chain(self.rows.iter().copied());
        WITH_DRIVERS
            .into_iter()
            .chain(rows.map(|row| row as &dyn Language))
    }

    pub fn language_of(&self, path: &Path) -> Option<&'static dyn Language> {
        let extension = path.extension()?.to_ascii_lowercase();
        self.languages().find(|language| {
            language
                .facts()
                .extensions
                .iter()
                .any(|known| extension == *known)
        })
    }

    /// Whether it is a source, or something that one can draw on.
    pub fn is_code(&self, path: &Path) -> bool {
        let mut imports = self
            .languages()
            .flat_map(|language| language.facts().imports);
        self.language_of(path).is_some()
            || imports.any(|import| path.extension() == Some(import.as_ref()))
    }

    /// Completes "a solution is ...".
    pub fn choices(&self) -> String {
        let listed = |has_driver: bool| {
            let languages = self
                .languages()
                .filter(|language| language.has_driver() == has_driver);
            languages
                .map(|language| language.facts().extensions[0])
                .join(", .")
        };
        format!(
            "a .{} or (for stdin/stdout only) .{} file",
            listed(true),
            listed(false)
        )
    }

    /// One for each tool that can be set up.
    pub fn sections(&self) -> Vec<&'static str> {
        let tools = self.languages().flat_map(|language| language.facts().tools);
        tools.map(|tool| tool.section).unique().collect()
    }

    /// Points an error that a tool's settings may have caused at their line.
    pub(super) fn blame(&self, tools: &[Wanted], error: Error) -> Error {
        let mut chosen = tools.iter().filter_map(|tool| self.tools.get(tool.section));
        match chosen.find_map(|tool| tool.flags.as_ref().or(tool.command.as_ref())) {
            Some(setting) => Error::at(CONFIG_FILE, error.message).on_line(setting.line),
            None => error,
        }
    }
}
