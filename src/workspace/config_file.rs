//! Reads `verdikt.toml`.

use std::env;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::toml_entry::{self, Entry};
use crate::error::{Error, Result};
use crate::files::text;
use crate::language::template::{self, Template, WHEN_BUILDING, WHEN_RUNNING};
use crate::language::{CONFIG_FILE, Config, Dependency, Row, Setting, ToolConfig, live_root};

const LANGUAGES: &str = "languages";
const SANDBOX: &str = "sandbox";
const SANDBOX_VARIABLE: &str = "VERDIKT_SANDBOX";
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
/// A problem's folder has such files, and they are no programs.
const DATA_EXTENSIONS: [&str; 11] = [
    "json", "jsonc", "jsonl", "ndjson", "in", "out", "ans", "md", "txt", "h", "hpp",
];

/// The file's settings, or the defaults if there is no file. `VERDIKT_SANDBOX` wins over both.
pub fn read(root: &Path) -> Result<Config> {
    let mut config = read_file(root)?;
    if let Some(is_enabled) = sandbox_switch()? {
        config.sandbox.is_enabled = is_enabled;
    }
    Ok(config)
}

fn read_file(root: &Path) -> Result<Config> {
    let mut reader = Reader {
        root,
        config: Config::default(),
    };
    let path = root.join(CONFIG_FILE);
    if path.symlink_metadata().is_err() {
        return Ok(reader.config);
    }
    let text = text::read(&path, CONFIG_FILE.as_ref())?.text;
    let document = toml_entry::parse(&text)?;
    let sections = [reader.config.sections(), vec![LANGUAGES, SANDBOX]].concat();
    for section in Entry::root(&text, &document).entries_among(&sections)? {
        match section.key {
            LANGUAGES => section
                .entries()?
                .into_iter()
                .try_for_each(|language| reader.language(language))?,
            // A baseline's copy lacks the writable folders, and runs in today's sandbox anyway.
            SANDBOX if live_root(root) != root => {}
            SANDBOX => reader.sandbox(section)?,
            _ => reader.tool(section)?,
        }
    }
    Ok(reader.config)
}

/// What `VERDIKT_SANDBOX` says, if it is set. An empty value must not turn the sandbox off by accident.
fn sandbox_switch() -> Result<Option<bool>> {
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

struct Reader<'a> {
    root: &'a Path,
    config: Config,
}

impl Reader<'_> {
    fn tool(&mut self, section: Entry) -> Result<()> {
        let keys = match section.key {
            "c" | "cpp" => &["command", "flags", "include"][..],
            "rust" => &["command", "flags", "dependencies"],
            _ => &["command", "flags"],
        };
        let mut tool = ToolConfig::default();
        for entry in section.entries_among(keys)? {
            let setting = |words| {
                Some(Setting {
                    words,
                    line: entry.line(),
                })
            };
            match entry.key {
                "command" => {
                    tool.command = setting(
                        template::split(entry.string()?).map_err(|fault| entry.error(fault))?,
                    )
                }
                "flags" => tool.flags = setting(entry.strings()?),
                "include" => {
                    for item in entry.items()? {
                        tool.include.push(self.library(item)?);
                    }
                }
                _ => entry
                    .entries()?
                    .into_iter()
                    .try_for_each(|entry| self.dependency(entry))?,
            }
        }
        self.config.tools.insert(section.key.to_owned(), tool);
        Ok(())
    }

    fn sandbox(&mut self, section: Entry) -> Result<()> {
        for entry in section.entries_among(&["enabled", "write"])? {
            if entry.key == "enabled" {
                self.config.sandbox.is_enabled = entry.boolean()?;
                continue;
            }
            for item in entry.items()? {
                let folder = item.string()?;
                let path = self.root.join(folder);
                if folder.is_empty() || !path.exists() {
                    let remedy =
                        format!("create it, or give its path from the folder of {CONFIG_FILE}");
                    return Err(item.error(format!("there is no folder `{folder}`; {remedy}")));
                }
                self.config.sandbox.writable.push(path);
            }
        }
        Ok(())
    }

    fn library(&mut self, entry: Entry) -> Result<PathBuf> {
        let folder = entry.string()?;
        if folder.is_empty() || !self.root.join(folder).is_dir() {
            let remedy = format!("give its path from the folder of {CONFIG_FILE}");
            return Err(entry.error(format!("there is no folder `{folder}`; {remedy}")));
        }
        self.config.libraries.push(folder.into());
        Ok(folder.into())
    }

    /// Values are written out as JSON, whose strings, arrays and booleans are TOML's too.
    fn dependency(&mut self, dependency: Entry) -> Result<()> {
        let specification = if dependency.value.is_table() {
            let mut fields = Vec::new();
            for entry in dependency.entries_among(&DEPENDENCY_KEYS)? {
                let value = match entry.key {
                    "features" => json!(entry.strings()?),
                    "default-features" => json!(entry.boolean()?),
                    "path" => json!(self.root.join(self.library(entry)?).to_string_lossy()),
                    _ => json!(entry.string()?),
                };
                fields.push(format!("{} = {value}", entry.key));
            }
            format!("{{ {} }}", fields.join(", "))
        } else {
            let version = dependency.value.as_str();
            json!(
                version
                    .ok_or_else(|| dependency.mistyped(r#"a version such as "0.4", or a table"#))?
            )
            .to_string()
        };
        let (name, line) = (dependency.key.to_owned(), Some(dependency.line()));
        self.config.crates.push(Dependency {
            name,
            specification,
            line,
        });
        Ok(())
    }

    fn language(&mut self, language: Entry) -> Result<()> {
        let (mut extensions, mut comment, mut build, mut run) = (Vec::new(), "", None, None);
        for entry in language.entries_among(&["extensions", "build", "run", "comment"])? {
            match entry.key {
                "extensions" => {
                    for item in entry.items()? {
                        extensions.push(self.free_extension(item)?);
                    }
                }
                "build" => build = Some(command(entry, &WHEN_BUILDING)?),
                "run" => run = Some(command(entry, &WHEN_RUNNING)?),
                _ => comment = entry.string()?,
            }
        }
        let lacks = |key, example| {
            language.error(format!("`{}` has no {key}; add {example}", language.key))
        };
        if extensions.is_empty() {
            return Err(lacks("`extensions`", r#"them, as in extensions = ["zig"]"#));
        }
        let run = run.ok_or_else(|| {
            lacks(
                "`run`",
                r#"it, as in run = "{exe}" or run = "ruby {source}""#,
            )
        })?;
        if build.is_none() && run.contains("{exe}") {
            return Err(lacks(
                "`build` to make its `{exe}`",
                "one, or run `{source}`",
            ));
        }
        self.config
            .rows
            .push(Row::leak(extensions, comment, build, run, language.line()));
        Ok(())
    }

    fn free_extension(&self, entry: Entry) -> Result<String> {
        let extension = entry.string()?.trim_start_matches('.').to_ascii_lowercase();
        let file = PathBuf::from(format!("s.{extension}"));
        let fault = if extension.is_empty() || file.extension() != Some(extension.as_ref()) {
            "is no extension; give what follows a file name's last dot"
        } else if DATA_EXTENSIONS.contains(&&*extension) {
            "is taken by cases, notes or headers; choose another"
        } else if self.config.language_of(&file).is_some() {
            "is taken by another language; choose another, or set that language's `command` and `flags`"
        } else {
            return Ok(extension);
        };
        Err(entry.error(format!("`{extension}` {fault}")))
    }
}

fn command<'a>(entry: Entry<'a>, placeholders: &[&str]) -> Result<&'a str> {
    let command = entry.string()?;
    Template::check(command, placeholders).map_err(|fault| entry.error(fault))?;
    Ok(command)
}
