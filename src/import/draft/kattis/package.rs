//! A package's files, as Kattis sees them.

use std::path::{Path, PathBuf};

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

use crate::error::{Error, Result};
use crate::files::text;
use crate::files::{self, has_extension};
use crate::language::{self, Language};

pub const SETTINGS: &str = "problem.yaml";

pub struct Package<'a> {
    pub folder: &'a Path,
    pub settings: Yaml,
}

impl<'a> Package<'a> {
    pub fn open(folder: &'a Path) -> Result<Self> {
        if !folder.join(SETTINGS).exists() {
            let remedy = "name a package's own folder; for a folder of tests, start from a program and use `verdikt add`";
            let message = format!("this is no Kattis package, as it has no {SETTINGS}; {remedy}");
            return Err(Error::at(folder, message));
        }
        Ok(Self {
            folder,
            settings: Self {
                folder,
                settings: Yaml::Null,
            }
            .yaml(&folder.join(SETTINGS))?,
        })
    }

    /// Whether Kattis sees a file. It passes over one with any other name on its path.
    pub fn has(&self, path: &Path) -> bool {
        let is_plain = |name: &[u8]| {
            !name.starts_with(b"-")
                && name
                    .iter()
                    .all(|c| c.is_ascii_alphanumeric() || b"_.-".contains(c))
        };
        path.strip_prefix(self.folder)
            .unwrap_or(path)
            .iter()
            .all(|name| is_plain(name.as_encoded_bytes()))
    }

    /// The text with each `{{name}}` and `{{name.variant}}` of the package's constants filled in.
    pub fn with_constants(&self, mut text: String) -> String {
        for (name, constant) in self.settings["constants"].as_hash().into_iter().flatten() {
            let name = name.as_str().unwrap_or_default();
            let value = if constant.is_hash() {
                &constant["value"]
            } else {
                constant
            };
            let variants = constant.as_hash().into_iter().flatten();
            let variants =
                variants.map(|(variant, value)| (format!(".{}", scalar(variant)), value));
            for (variant, value) in
                variants.chain([(String::new(), value), (".value".to_owned(), value)])
            {
                text = text.replace(&format!("{{{{{name}{variant}}}}}"), &scalar(value));
            }
        }
        text
    }

    /// A program's bytes, with the constants filled in if it is text.
    pub fn program(&self, path: &Path) -> Result<Vec<u8>> {
        let bytes = std::fs::read(path).map_err(Error::io(path, "read it"))?;
        let Ok(file) = text::decode(bytes.clone(), path) else {
            return Ok(bytes);
        };
        Ok(file.encode(&self.with_constants(file.text.clone())))
    }

    pub fn yaml(&self, path: &Path) -> Result<Yaml> {
        const MAX_ALIASES: usize = 12;
        const MAX_EVENTS: usize = 5000;
        let text = self.with_constants(text::read(path, path)?.text);
        let invalid = |error: yaml_rust2::ScanError| {
            Error::at(
                path,
                format!("not valid YAML: {}; correct it", error.info()),
            )
            .on_line(error.marker().line())
        };
        // Loading recurses, and copies what each alias names, so a small file could take for ever.
        let mut parser = Parser::new_from_str(&text);
        let mut aliases = 0;
        for events in 0.. {
            match parser.next_token().map_err(invalid)?.0 {
                Event::StreamEnd => break,
                Event::Alias(_) => aliases += 1,
                _ => {}
            }
            if aliases > MAX_ALIASES || events > MAX_EVENTS {
                let message = "this is too intricate for a file of settings; write the values out";
                return Err(Error::at(path, message));
            }
        }
        match YamlLoader::load_from_str(&text)
            .map_err(invalid)?
            .into_iter()
            .next()
        {
            None | Some(Yaml::Null | Yaml::BadValue) => Ok(Yaml::Null),
            Some(settings @ Yaml::Hash(_)) => Ok(settings),
            Some(_) => Err(Error::at(
                path,
                "this holds no settings; write `key: value` lines",
            )),
        }
    }
}

fn scalar(value: &Yaml) -> String {
    match value {
        Yaml::String(text) | Yaml::Real(text) => text.clone(),
        Yaml::Integer(number) => number.to_string(),
        Yaml::Boolean(flag) => flag.to_string(),
        _ => String::new(),
    }
}

/// The words of a string, or the items of a list.
pub fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::Array(items) => items.iter().map(scalar).collect(),
        _ => scalar(value).split_whitespace().map(String::from).collect(),
    }
}

/// The output validator's arguments, under any of the names that they have had. Fails if they cannot be read.
pub fn flags_in(settings: &Yaml) -> Result<Option<Vec<String>>, String> {
    for key in [
        "validator_flags",
        "output_validator_flags",
        "output_validator_args",
    ] {
        match &settings[key] {
            Yaml::BadValue => {}
            // The legacy format may name the validator too. A package that is imported has only one.
            value @ Yaml::Hash(map) => {
                if !map
                    .keys()
                    .all(|name| matches!(name.as_str(), Some("name" | "flags")))
                {
                    return Err(format!(
                        "`{key}` is a map with other keys than `name` and `flags`; write it as a list"
                    ));
                }
                return Ok(Some(words(&value["flags"])));
            }
            value => return Ok(Some(words(value))),
        }
    }
    Ok(None)
}

pub fn is_header(path: &Path) -> bool {
    has_extension(path, &["h", "hh", "hpp", "hxx", "inc", "ipp"])
}

/// The extension that verdikt has for a program's language, where Kattis has a further one.
pub fn usual_extension(program: &Path) -> &str {
    match program.extension().and_then(|extension| extension.to_str()) {
        Some("py3") => "py",
        Some("C") => "cpp",
        extension => extension.unwrap_or_default(),
    }
}

pub fn language_of(program: &Path) -> Option<&'static dyn Language> {
    language::of(&program.with_extension(usual_extension(program)))
}

pub fn is_python_2(program: &str) -> bool {
    program
        .lines()
        .next()
        .is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
}

/// What is directly in a folder. Anything but a folder is empty.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(files::under(folder, 1)?
        .into_iter()
        .map(|found| found.path)
        .collect())
}
