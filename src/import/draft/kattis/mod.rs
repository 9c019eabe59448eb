//! A problem from a Kattis package, in the legacy format or the 2023-07 one.

mod data;
mod submissions;
mod validator;

use std::fs;
use std::path::{Path, PathBuf};

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

use super::{Draft, atom};
use crate::error::{Error, Result};
use crate::json::Layout;
use crate::words::{natural_order, quoted_list};
use crate::workspace::text;

const SETTINGS: &str = "problem.yaml";
const DEFAULT_MEMORY_MB: f64 = 1024.0;
/// Every other name at the top of a package is reported as left out.
const IMPORTED: [&str; 3] = [SETTINGS, "data", "submissions"];

pub fn fill(draft: &mut Draft, package: &Path) -> Result<()> {
    let path = package.join(SETTINGS);
    if !path.exists() {
        let remedy =
            "name a package's own folder; for a folder of tests, start from a program and use `verdikt add`";
        return Err(Error::at(
            package,
            format!("this is no Kattis package, as it has no {SETTINGS}; {remedy}"),
        ));
    }
    let settings = read_yaml(&path)?;
    let kinds = [words(&settings["type"]), words(&settings["validation"])].concat();
    let is = |kind: &str| kinds.iter().any(|word| word == kind);
    if let Some(kind) = ["interactive", "multi-pass", "submit-answer"].into_iter().find(|kind| is(kind)) {
        let reason =
            "verdikt runs a program once on a fixed input, so nothing was imported; use problemtools";
        return Err(Error::at(path, format!("this problem is {kind}, and {reason}")));
    }
    if is("scoring") || is("score") {
        draft.warn(&path, "left out: the scores of this scored problem; each case passes or fails");
    }

    let name = &settings["name"];
    let translated = || name["en"].as_str().or_else(|| name.as_hash()?.values().next()?.as_str());
    if let Some(title) = name.as_str().or_else(translated) {
        draft.set("title", Layout::string(title));
    }
    draft.set("io", Layout::string("stdio"));
    set_limits(draft, package, &settings["limits"])?;

    let flags = [flags_in(&settings).unwrap_or_default(), data::import(draft, package)?].concat();
    let is_legacy = settings["problem_format_version"].as_str().is_none_or(|name| name.starts_with("legacy"));
    let custom = ["output_validator", "output_validators"].map(|name| package.join(name));
    let custom = custom.into_iter().find(|folder| folder.exists()).filter(|_| is("custom") || !is_legacy);
    match &custom {
        Some(folder) => validator::import_custom(draft, folder, &flags)?,
        None if is("custom") => {
            return Err(Error::at(
                path,
                "`validation` is custom, but there is no output_validators/; add it",
            ));
        }
        None => validator::set_default(draft, &flags).map_err(|message| Error::at(&path, message))?,
    }
    submissions::import(draft, &package.join("submissions"))?;

    let is_left_out = |path: &PathBuf| Some(path) != custom.as_ref() && !IMPORTED.contains(&&*name_of(path));
    let others: Vec<_> =
        entries(package)?.into_iter().filter(is_left_out).map(|path| name_of(&path)).collect();
    if !others.is_empty() {
        draft.warn(package, format!("left out: {}", quoted_list(others)));
    }
    Ok(())
}

fn set_limits(draft: &mut Draft, package: &Path, limits: &Yaml) -> Result<()> {
    let path = package.join(SETTINGS);
    let limit = |key: &str| match &limits[key] {
        Yaml::BadValue | Yaml::Null => Ok(None),
        value => match words(value).concat().parse::<f64>() {
            Ok(number) if number > 0.0 && number.is_finite() => Ok(Some(number)),
            _ => Err(Error::at(&path, format!("`limits.{key}` is not a positive number; make it one"))),
        },
    };
    let beside = || fs::read_to_string(package.join(".timelimit")).ok()?.trim().parse::<f64>().ok();
    match limit("time_limit")?.or_else(|| beside().filter(|seconds| seconds.is_finite())) {
        Some(seconds) => draft.set("timeLimitMs", atom((seconds * 1000.0).round())),
        None => draft.warn(
            &path,
            "it states no time limit, as Kattis derives one from the submissions; \
             the default applies unless you set `timeLimitMs` or --time-limit-ms",
        ),
    }
    draft.set("memoryLimitMb", atom(limit("memory")?.unwrap_or(DEFAULT_MEMORY_MB).ceil()));
    Ok(())
}

fn read_yaml(path: &Path) -> Result<Yaml> {
    const MOST_ALIASES: usize = 12;
    const MOST_EVENTS: usize = 5000;
    let text = text::read(path, path)?.text;
    let invalid = |error: yaml_rust2::ScanError| {
        Error::at(path, format!("not valid YAML: {}; correct it", error.info()))
            .on_line(error.marker().line())
    };
    // Loading recurses, and copies what each alias names, so a small file could take for ever.
    let (mut parser, mut aliases) = (Parser::new_from_str(&text), 0);
    for events in 0.. {
        match parser.next_token().map_err(invalid)?.0 {
            Event::StreamEnd => break,
            Event::Alias(_) => aliases += 1,
            _ => {}
        }
        if aliases > MOST_ALIASES || events > MOST_EVENTS {
            return Err(Error::at(
                path,
                "this is too intricate for a file of settings; write the values out",
            ));
        }
    }
    match YamlLoader::load_from_str(&text).map_err(invalid)?.into_iter().next() {
        None | Some(Yaml::Null | Yaml::BadValue) => Ok(Yaml::Null),
        Some(settings @ Yaml::Hash(_)) => Ok(settings),
        Some(_) => Err(Error::at(path, "this holds no settings; write `key: value` lines")),
    }
}

/// The words of a string, or the items of a list.
fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => text.split_whitespace().map(String::from).collect(),
        Yaml::Integer(number) => vec![number.to_string()],
        Yaml::Array(items) => items
            .iter()
            .flat_map(|item| item.as_str().map_or(words(item), |text| vec![text.into()]))
            .collect(),
        _ => Vec::new(),
    }
}

/// The output validator's arguments, under any of the names that they have had.
fn flags_in(settings: &Yaml) -> Option<Vec<String>> {
    let keys = ["validator_flags", "output_validator_flags", "output_validator_args"];
    keys.iter().map(|&key| &settings[key]).find(|value| !value.is_badvalue()).map(words)
}

/// What is directly in a folder, without dotfiles. A missing folder is empty.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listed = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(Error::io(folder, "read it"))?;
    paths.retain(|path| !name_of(path).starts_with('.'));
    paths.sort_by(|a, b| natural_order(&name_of(a), &name_of(b)));
    Ok(paths)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
