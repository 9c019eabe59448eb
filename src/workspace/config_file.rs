//! Reads `verdikt.toml`, the optional settings of a workspace. The file has three kinds of section:
//!
//! ```toml
//! [cpp]                    # the command, flags, libraries and template of a language
//! flags = ["-DLOCAL"]
//!
//! [languages.ruby]         # a language that the user adds
//! extensions = ["rb"]
//! run = "ruby {source}"
//!
//! [sandbox]                # what a solution may do while it runs
//! write = ["scratch"]
//! ```

use std::env;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::toml_entry::{self, TomlEntry};
use crate::error::{Error, Result};
use crate::files::text;
use crate::language::template::{self, BUILD_PLACEHOLDERS, CommandTemplate, RUN_PLACEHOLDERS};
use crate::language::{
    CONFIG_FILE, CommandLanguage, Config, CrateDependency, Language, TemplateSetting, ToolConfig,
    ToolSetting, real_workspace_root,
};

const LANGUAGES_SECTION: &str = "languages";
const SANDBOX_SECTION: &str = "sandbox";
const SANDBOX_VARIABLE: &str = "VERDIKT_SANDBOX";
/// These keys of a Rust dependency are passed on to Cargo.
const DEPENDENCY_KEYS: [&str; 10] = [
    "version",
    "features",
    "default-features",
    "package",
    "path",
    "git",
    "branch",
    "tag",
    "rev",
    "registry",
];
/// Cases, notes and headers have these extensions, so a user's language is not allowed to use them.
const RESERVED_EXTENSIONS: [&str; 11] = [
    "json", "jsonc", "jsonl", "ndjson", "in", "out", "ans", "md", "txt", "h", "hpp",
];

/// Returns the settings of the workspace at `root`, or the defaults if it has no `verdikt.toml`.
/// The variable `VERDIKT_SANDBOX` overrides whether the sandbox is enabled.
pub fn read(root: &Path) -> Result<Config> {
    let mut reader = ConfigReader {
        root,
        config: Config::default(),
    };
    let path = root.join(CONFIG_FILE);
    // A broken link counts as a file here, so that it is reported.
    if path.symlink_metadata().is_ok() {
        let file = text::read(&path, CONFIG_FILE.as_ref())?;
        reader.read_sections(&file.text)?;
    }
    let mut config = reader.config;
    if let Some(is_enabled) = read_sandbox_variable()? {
        config.sandbox.is_enabled = is_enabled;
    }
    Ok(config)
}

/// Returns whether `VERDIKT_SANDBOX` turns the sandbox on or off, or `None` if the variable is not set.
/// An empty value counts as not set, so that it cannot turn the sandbox off by accident.
fn read_sandbox_variable() -> Result<Option<bool>> {
    let value = env::var_os(SANDBOX_VARIABLE).unwrap_or_default();
    match &*value.to_string_lossy().to_lowercase() {
        "" => Ok(None),
        "0" | "false" | "no" | "off" => Ok(Some(false)),
        "1" | "true" | "yes" | "on" => Ok(Some(true)),
        _ => Err(Error::new(format!(
            "{SANDBOX_VARIABLE} is {value:?}; set it to 0 or 1"
        ))),
    }
}

/// Fills in a `Config`, one section at a time.
struct ConfigReader<'a> {
    root: &'a Path,
    config: Config,
}

impl ConfigReader<'_> {
    fn read_sections(&mut self, file_text: &str) -> Result<()> {
        let table = toml_entry::parse(file_text)?;
        let mut section_names = self.config.tool_sections();
        section_names.extend([LANGUAGES_SECTION, SANDBOX_SECTION]);
        let is_saved_baseline = real_workspace_root(self.root) != self.root;
        for section in TomlEntry::root(file_text, &table).entries_with_keys(&section_names)? {
            match section.key {
                LANGUAGES_SECTION => {
                    for language in section.entries()? {
                        self.read_language(language)?;
                    }
                }
                // A baseline is a saved copy of a workspace's code. Its `[sandbox]` section is skipped, because the
                // copy lacks the writable folders, and it runs with the settings of the real workspace anyway.
                SANDBOX_SECTION if is_saved_baseline => {}
                SANDBOX_SECTION => self.read_sandbox(section)?,
                _ => self.read_tool(section)?,
            }
        }
        Ok(())
    }

    /// Reads a section such as `[cpp]` or `[python]`.
    fn read_tool(&mut self, section: TomlEntry) -> Result<()> {
        let known_keys: &[&str] = match section.key {
            "c" | "cpp" => &["command", "flags", "include", "template"],
            "rust" => &["command", "flags", "dependencies", "template"],
            // Java's template is in the section `[java]`.
            "javac" => &["command", "flags"],
            _ => &["command", "flags", "template"],
        };
        let mut tool = ToolConfig::default();
        for entry in section.entries_with_keys(known_keys)? {
            let line = entry.line();
            match entry.key {
                "command" => {
                    let words = template::split_command(entry.string()?)
                        .map_err(|message| entry.error(message))?;
                    tool.command = Some(ToolSetting { words, line });
                }
                "flags" => {
                    let words = entry.strings()?;
                    tool.flags = Some(ToolSetting { words, line });
                }
                "include" => {
                    for item in entry.items()? {
                        tool.include.push(self.add_library_folder(item)?);
                    }
                }
                "dependencies" => {
                    for dependency in entry.entries()? {
                        self.read_dependency(dependency)?;
                    }
                }
                "template" => {
                    if let Some(language) = self.config.language_of_section(section.key) {
                        self.read_template(language, entry)?;
                    }
                }
                _ => unreachable!("the keys have been checked"),
            }
        }
        self.config.tools.insert(section.key.to_owned(), tool);
        Ok(())
    }

    /// Records a language's `template`. Only `verdikt scaffold` needs the file, so a missing file is
    /// no error here.
    fn read_template(&mut self, language: &dyn Language, entry: TomlEntry) -> Result<()> {
        let setting = TemplateSetting {
            path: entry.string()?.into(),
            line: entry.line(),
        };
        let extension = language.info().extensions[0];
        self.config.templates.insert(extension, setting);
        Ok(())
    }

    fn read_sandbox(&mut self, section: TomlEntry) -> Result<()> {
        for entry in section.entries_with_keys(&["enabled", "write"])? {
            if entry.key == "enabled" {
                self.config.sandbox.is_enabled = entry.boolean()?;
            } else {
                for item in entry.items()? {
                    self.add_writable_folder(item)?;
                }
            }
        }
        Ok(())
    }

    fn add_writable_folder(&mut self, entry: TomlEntry) -> Result<()> {
        let folder = entry.string()?;
        let path = self.root.join(folder);
        if folder.is_empty() || !path.exists() {
            return Err(entry.error(format!(
                "there is no folder `{folder}`; create it, or give its path relative to the folder of {CONFIG_FILE}"
            )));
        }
        self.config.sandbox.writable.push(path);
        Ok(())
    }

    /// Records a folder of the user's own library code, and returns its path as it is written.
    fn add_library_folder(&mut self, entry: TomlEntry) -> Result<PathBuf> {
        let folder = entry.string()?;
        if folder.is_empty() || !self.root.join(folder).is_dir() {
            return Err(entry.error(format!(
                "there is no folder `{folder}`; give its path relative to the folder of {CONFIG_FILE}"
            )));
        }
        self.config.library_folders.push(folder.into());
        Ok(folder.into())
    }

    /// Reads one line of `[rust.dependencies]`.
    fn read_dependency(&mut self, dependency: TomlEntry) -> Result<()> {
        let specification = self.cargo_specification(dependency)?;
        self.config.crates.push(CrateDependency {
            name: dependency.key.to_owned(),
            specification,
            line: Some(dependency.line()),
        });
        Ok(())
    }

    /// Returns a dependency's value as text for a `Cargo.toml`, such as `"0.4"` or `{ path = "/lib/mine" }`.
    /// Values are written as JSON, because its strings, arrays and booleans are also valid TOML.
    fn cargo_specification(&mut self, dependency: TomlEntry) -> Result<String> {
        if let Some(version) = dependency.value.as_str() {
            return Ok(json!(version).to_string());
        }
        if !dependency.value.is_table() {
            return Err(dependency.type_error(r#"a version such as "0.4", or a table"#));
        }
        let mut assignments = Vec::new();
        for entry in dependency.entries_with_keys(&DEPENDENCY_KEYS)? {
            let value = match entry.key {
                "features" => json!(entry.strings()?),
                "default-features" => json!(entry.boolean()?),
                "path" => {
                    let folder = self.add_library_folder(entry)?;
                    json!(self.root.join(folder).to_string_lossy())
                }
                _ => json!(entry.string()?),
            };
            assignments.push(format!("{} = {value}", entry.key));
        }
        Ok(format!("{{ {} }}", assignments.join(", ")))
    }

    /// Reads a section such as `[languages.ruby]`.
    fn read_language(&mut self, section: TomlEntry) -> Result<()> {
        let mut extensions = Vec::new();
        let mut comment_start = "";
        let mut build_command = None;
        let mut run_command = None;
        let mut template = None;
        let known_keys = ["extensions", "build", "run", "comment", "template"];
        for entry in section.entries_with_keys(&known_keys)? {
            match entry.key {
                "extensions" => {
                    for item in entry.items()? {
                        extensions.push(self.read_new_extension(item)?);
                    }
                }
                "build" => build_command = Some(read_command(entry, &BUILD_PLACEHOLDERS)?),
                "run" => run_command = Some(read_command(entry, &RUN_PLACEHOLDERS)?),
                "comment" => comment_start = entry.string()?,
                "template" => template = Some(entry),
                _ => unreachable!("the keys have been checked"),
            }
        }

        let error =
            |details: &str| section.error(format!("the language `{}` {details}", section.key));
        if extensions.is_empty() {
            return Err(error(
                r#"has no `extensions`; add them, as in extensions = ["zig"]"#,
            ));
        }
        let Some(run_command) = run_command else {
            return Err(error(
                r#"has no `run`; add it, as in run = "{exe}" or run = "ruby {source}""#,
            ));
        };
        if build_command.is_none() && run_command.contains("{exe}") {
            return Err(error(
                "has no `build` to make its `{exe}`; add a `build` command, or use `{source}` in `run`",
            ));
        }
        let language = CommandLanguage::from_config(
            extensions,
            comment_start,
            build_command,
            run_command,
            section.line(),
        );
        if let Some(entry) = template {
            self.read_template(language, entry)?;
        }
        self.config.custom_languages.push(language);
        Ok(())
    }

    /// Reads an extension for a user's language, and checks that nothing else has that extension.
    fn read_new_extension(&self, entry: TomlEntry) -> Result<String> {
        let extension = entry.string()?.trim_start_matches('.').to_ascii_lowercase();
        // The checks below work on paths, so they are given a made-up file name with this extension.
        let example_file = PathBuf::from(format!("s.{extension}"));
        let reason = if extension.is_empty() || example_file.extension() != Some(extension.as_ref())
        {
            "is not a valid extension; give what follows the last dot in a file's name"
        } else if RESERVED_EXTENSIONS.contains(&&*extension) {
            "is taken by cases, notes or headers; choose another extension"
        } else if self.config.language_of(&example_file).is_some() {
            "is taken by another language; choose another extension, or set that language's `command` and `flags`"
        } else {
            return Ok(extension);
        };
        Err(entry.error(format!("`{extension}` {reason}")))
    }
}

/// Reads a command, and checks that it uses only the given placeholders, such as `{source}`.
fn read_command<'a>(entry: TomlEntry<'a>, placeholders: &[&str]) -> Result<&'a str> {
    let command = entry.string()?;
    CommandTemplate::check(command, placeholders).map_err(|message| entry.error(message))?;
    Ok(command)
}
