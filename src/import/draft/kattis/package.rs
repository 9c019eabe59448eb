//! Reads the files of a Kattis problem package in the way that Kattis does.
//!
//! Kattis ignores files with unusual names, and it replaces `{{name}}` in programs and settings
//! with the constants that `problem.yaml` defines.
//!
//! Indexing a [`Yaml`] value with a missing key gives `Yaml::BadValue`. That value therefore means
//! "not set" in all the modules under `kattis/`.

use std::path::{Path, PathBuf};

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{ScanError, Yaml, YamlLoader};

use crate::error::{Error, Result};
use crate::files::{self, has_extension, text};
use crate::language::{self, Language};

pub const SETTINGS_FILE: &str = "problem.yaml";

/// The YAML loader recurses, and it copies the value that each alias refers to, so even a small
/// file could take a very long time to load. A file beyond these limits is not loaded.
const MAX_YAML_ALIASES: usize = 12;
/// The parser produces about one event for each key and each value.
const MAX_YAML_EVENTS: usize = 5000;

pub struct Package<'a> {
    pub folder: &'a Path,
    /// The contents of `problem.yaml`.
    pub settings: Yaml,
}

impl<'a> Package<'a> {
    pub fn open(folder: &'a Path) -> Result<Self> {
        let settings_file = folder.join(SETTINGS_FILE);
        if !settings_file.exists() {
            let message = format!(
                "this folder looks like a Kattis package, but it has no {SETTINGS_FILE}; give the \
                 package's own folder, or, if these are only tests, make the problem from a \
                 solution and then use `verdikt add`"
            );
            return Err(Error::at(folder, message));
        }
        // `read_yaml` takes the constants from `settings`, so it is first called on a package that has
        // none.
        let mut package = Self {
            folder,
            settings: Yaml::Null,
        };
        package.settings = package.read_yaml(&settings_file)?;
        Ok(package)
    }

    /// Makes an error or a warning that points to `problem.yaml`.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(self.folder.join(SETTINGS_FILE), message)
    }

    /// Returns whether the package is in the legacy format, which is the default.
    pub fn is_legacy(&self) -> bool {
        match self.settings["problem_format_version"].as_str() {
            Some(version) => version.starts_with("legacy"),
            None => true,
        }
    }

    /// Returns the problem's title. If the title has several translations, the English one is
    /// used, or else the first one.
    pub fn title(&self) -> Option<&str> {
        let name = &self.settings["name"];
        if let Some(title) = name.as_str().or(name["en"].as_str()) {
            return Some(title);
        }
        name.as_hash()?.values().next()?.as_str()
    }

    /// Returns whether Kattis ignores the file at `path`. It does so if any name in the path starts
    /// with `-`, or has a character other than ASCII letters, digits, `_`, `.` and `-`.
    pub fn ignores(&self, path: &Path) -> bool {
        let relative_path = path.strip_prefix(self.folder).unwrap_or(path);
        relative_path
            .iter()
            .any(|name| !is_valid_name(name.as_encoded_bytes()))
    }

    /// Replaces each `{{name}}` and `{{name.variant}}` in `text` with the value of that constant.
    pub fn substitute_constants(&self, mut text: String) -> String {
        let Some(constants) = self.settings["constants"].as_hash() else {
            return text;
        };
        for (name, constant) in constants {
            let name = name.as_str().unwrap_or_default();
            // A constant is either a plain value, or a map with a `value` and other variants.
            let mut main_value = constant;
            if let Some(variants) = constant.as_hash() {
                main_value = &constant["value"];
                for (variant, value) in variants {
                    let variant = scalar_text(variant);
                    text = substitute(&text, &format!("{name}.{variant}"), value);
                }
            }
            text = substitute(&text, name, main_value);
            text = substitute(&text, &format!("{name}.value"), main_value);
        }
        text
    }

    /// Returns the bytes of a source file, with the constants substituted if the file is text.
    pub fn read_program(&self, path: &Path) -> Result<Vec<u8>> {
        let bytes = std::fs::read(path).map_err(Error::io(path, "read this file"))?;
        let Ok(file) = text::decode(bytes.clone(), path) else {
            return Ok(bytes);
        };
        Ok(file.encode(&self.substitute_constants(file.text.clone())))
    }

    /// Reads a file of settings. Returns a map, or `Yaml::Null` if the file is empty.
    pub fn read_yaml(&self, path: &Path) -> Result<Yaml> {
        let text = self.substitute_constants(text::read(path, path)?.text);
        check_yaml_complexity(path, &text)?;
        let documents =
            YamlLoader::load_from_str(&text).map_err(|error| syntax_error(path, &error))?;
        match documents.into_iter().next() {
            None | Some(Yaml::Null | Yaml::BadValue) => Ok(Yaml::Null),
            Some(settings @ Yaml::Hash(_)) => Ok(settings),
            Some(_) => {
                let message = "this file holds no settings; write `key: value` lines";
                Err(Error::at(path, message))
            }
        }
    }
}

fn is_valid_name(name: &[u8]) -> bool {
    let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
    !name.starts_with(b"-") && name.iter().all(is_allowed)
}

/// Replaces `{{name}}` in `text` with `value`.
fn substitute(text: &str, name: &str, value: &Yaml) -> String {
    text.replace(&["{{", name, "}}"].concat(), &scalar_text(value))
}

fn check_yaml_complexity(path: &Path, text: &str) -> Result<()> {
    let mut parser = Parser::new_from_str(text);
    let mut alias_count = 0;
    for event_count in 0.. {
        let (event, _) = parser
            .next_token()
            .map_err(|error| syntax_error(path, &error))?;
        match event {
            Event::StreamEnd => break,
            Event::Alias(_) => alias_count += 1,
            _ => {}
        }
        if alias_count > MAX_YAML_ALIASES || event_count > MAX_YAML_EVENTS {
            let message = "this YAML has too many values or aliases for a file of settings; \
                           shorten it, and replace the aliases with their values";
            return Err(Error::at(path, message));
        }
    }
    Ok(())
}

fn syntax_error(path: &Path, error: &ScanError) -> Error {
    let message = format!("not valid YAML: {}; correct the file", error.info());
    Error::at(path, message).on_line(error.marker().line())
}

/// Returns a string, a number or a boolean as text. Any other value gives an empty string.
fn scalar_text(value: &Yaml) -> String {
    match value {
        Yaml::String(text) | Yaml::Real(text) => text.clone(),
        Yaml::Integer(number) => number.to_string(),
        Yaml::Boolean(flag) => flag.to_string(),
        _ => String::new(),
    }
}

/// Returns the words of a string, or the items of a list. A value that is not set has no words.
pub fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::Array(items) => items.iter().map(scalar_text).collect(),
        _ => scalar_text(value)
            .split_whitespace()
            .map(String::from)
            .collect(),
    }
}

/// Returns the flags that `settings` gives the output validator, or `None` if it sets none.
/// The key has had three names in different versions of the format.
pub fn output_validator_flags(settings: &Yaml) -> Result<Option<Vec<String>>, String> {
    for key in [
        "validator_flags",
        "output_validator_flags",
        "output_validator_args",
    ] {
        let value = &settings[key];
        if value.is_badvalue() {
            continue;
        }
        let Some(map) = value.as_hash() else {
            return Ok(Some(words(value)));
        };
        // The legacy format may also give the validator's `name`. That is not needed, because a
        // package that can be imported has only one output validator.
        let has_only_known_keys = map
            .keys()
            .all(|name| matches!(name.as_str(), Some("name" | "flags")));
        if !has_only_known_keys {
            return Err(format!(
                "`{key}` is a map with keys other than `name` and `flags`; write it as a list"
            ));
        }
        return Ok(Some(words(&value["flags"])));
    }
    Ok(None)
}

pub fn is_header(path: &Path) -> bool {
    has_extension(path, &["h", "hh", "hpp", "hxx", "inc", "ipp"])
}

/// Returns the extension that `program` must have in a workspace. Kattis accepts `.py3` and `.C`,
/// but verdikt does not.
pub fn workspace_extension(program: &Path) -> &str {
    match program.extension().and_then(|extension| extension.to_str()) {
        Some("py3") => "py",
        Some("C") => "cpp",
        extension => extension.unwrap_or_default(),
    }
}

/// Returns the language of `program`, or `None` if verdikt does not have that language built in.
pub fn language_of(program: &Path) -> Option<&'static dyn Language> {
    language::find_built_in(&program.with_extension(workspace_extension(program)))
}

pub fn is_python_2(code: &str) -> bool {
    let first_line = code.lines().next().unwrap_or_default();
    first_line.starts_with("#!") && first_line.contains("python2")
}

/// Returns the files and folders directly inside `folder`. The list is empty if there is no folder
/// at that path.
pub fn list_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = files::try_walk(folder, 1)?;
    Ok(entries.into_iter().map(|entry| entry.path).collect())
}
