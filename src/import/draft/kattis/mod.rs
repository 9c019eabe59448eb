//! A problem from a Kattis package, in the legacy format or the 2023-07 one.

mod data;
mod includes;
mod package;
mod scores;
mod submissions;
mod validator;

use std::path::{Path, PathBuf};

use serde_json::json;

use self::includes::INCLUDE;
pub use self::package::SETTINGS;
use self::package::{Package, entries, flags_in, words};
use self::validator::OutputValidator;
use super::Draft;
use crate::error::{Error, Result};
use crate::files::name_of;
use crate::files::text;
use crate::json::Layout;
use crate::words::{quoted_list, shorten, suggest};

const DEFAULT_MEMORY_MB: f64 = 1024.0;
const DEFAULT_VALIDATION_SECONDS: f64 = 60.0;
const STATIC_VALIDATOR: &str = "static_validator";
/// Every other name at the top of a package is reported as left out.
const IMPORTED: [&str; 6] = [
    SETTINGS,
    "data",
    "submissions",
    INCLUDE,
    INPUT_VALIDATORS[0],
    INPUT_VALIDATORS[1],
];
const INPUT_VALIDATORS: [&str; 2] = ["input_format_validators", "input_validators"];
/// The words of `type` and `validation` that verdikt can follow.
const KINDS: [&str; 6] = [
    "pass-fail",
    "scoring",
    "interactive",
    "default",
    "custom",
    "score",
];

/// One that has lost its settings counts too, so that it is refused for that.
pub fn is_package(folder: &Path) -> bool {
    folder.join(SETTINGS).exists()
        || ["data", "submissions"]
            .iter()
            .all(|name| folder.join(name).is_dir())
}

pub fn fill(draft: &mut Draft, folder: &Path) -> Result<()> {
    let package = &Package::open(folder)?;
    let path = folder.join(SETTINGS);
    let settings = &package.settings;
    let kinds = [words(&settings["type"]), words(&settings["validation"])].concat();
    let is = |kind: &str| kinds.iter().any(|word| word == kind);
    if let Some(kind) = ["multi-pass", "submit-answer"]
        .into_iter()
        .find(|kind| is(kind))
    {
        let reason =
            "verdikt runs a program once for each case, so nothing was imported; use problemtools";
        return Err(Error::at(
            path,
            format!("this problem is {kind}, and {reason}"),
        ));
    }
    if let Some(unknown) = kinds.iter().find(|kind| !KINDS.contains(&kind.as_str())) {
        return Err(Error::at(
            path,
            format!(
                "`{unknown}` is not a known type of problem; {}",
                suggest(unknown, KINDS)
            ),
        ));
    }
    if folder.join(STATIC_VALIDATOR).exists() {
        let message = "this judges a solution's source, which verdikt cannot do, so nothing was imported; \
                       to judge without it, remove it from a copy of the package";
        return Err(Error::at(folder.join(STATIC_VALIDATOR), message));
    }
    let (io, role) = if is("interactive") {
        ("interactive", "interactor")
    } else {
        ("stdio", "checker")
    };

    let name = &settings["name"];
    let translated = || {
        name["en"]
            .as_str()
            .or_else(|| name.as_hash()?.values().next()?.as_str())
    };
    if let Some(title) = name.as_str().or_else(translated) {
        draft.set("title", json!(title));
    }
    draft.set("io", json!(io));
    draft.set("judge", json!("kattis"));
    draft.set("overflowChecks", json!(false));
    match time_limit(package)? {
        Some(seconds) => draft.set("timeLimitMs", json!((seconds * 1000.0).round() as u64)),
        None => draft.warn(
            &path,
            "it states no time limit, as Kattis derives one from the submissions; \
             the default applies unless you set `timeLimitMs` or --time-limit-ms",
        ),
    }
    draft.set(
        "memoryLimitMb",
        json!(
            limit(package, "memory")?
                .unwrap_or(DEFAULT_MEMORY_MB)
                .ceil() as u64
        ),
    );
    if let Some(megabytes) = limit(package, "output")? {
        draft.set("outputLimitMb", json!(megabytes.ceil() as u64));
    }

    let data = data::import(draft, package, is("interactive"))?;
    let is_legacy = settings["problem_format_version"]
        .as_str()
        .is_none_or(|name| name.starts_with("legacy"));
    let custom = ["output_validator", "output_validators"].map(|name| folder.join(name));
    let needs_custom = is("custom") || is("interactive");
    let custom = custom
        .into_iter()
        .find(|folder| folder.exists())
        .filter(|_| needs_custom || !is_legacy);
    let mut has_own_scores = is("score");
    if let Some(folder) = &custom {
        has_own_scores |= validator::import_custom(draft, package, folder, role)?;
        let seconds = limit(package, "validation_time")?.unwrap_or(DEFAULT_VALIDATION_SECONDS);
        draft.set(
            "checkerTimeLimitMs",
            json!((seconds * 1000.0).round() as u64),
        );
    } else if needs_custom {
        let name = if is_legacy {
            "output_validators"
        } else {
            "output_validator"
        };
        return Err(Error::at(
            path,
            format!(
                "it is interactive or its `validation` is custom, but there is no {name}/; add it"
            ),
        ));
    }
    let output_validator = match custom {
        None => OutputValidator::Default,
        Some(_) if is("interactive") => OutputValidator::Interactor,
        Some(_) => OutputValidator::Checker,
    };
    let common_flags = flags_in(settings)
        .map_err(|message| Error::at(&path, message))?
        .unwrap_or_default();
    validator::set_flags(draft, output_validator, &common_flags, &data)
        .map_err(|message| Error::at(&path, message))?;
    if is("scoring") || is("score") {
        let own = || Err("the validator gives each case its own".to_owned());
        match if has_own_scores {
            own()
        } else {
            scores::groups(&data, is_legacy)
        } {
            Ok(groups) => draft.set(
                "groups",
                Layout::object(
                    groups
                        .iter()
                        .map(|&(name, points)| (name, json!(points).into())),
                ),
            ),
            Err(reason) => draft.warn(
                &path,
                format!("left out: the scores, as {reason}; each case passes or fails"),
            ),
        }
    }
    let mut input_validators = Vec::new();
    for name in INPUT_VALIDATORS {
        input_validators.extend(entries(&folder.join(name))?);
    }
    validator::import_for_inputs(draft, package, &input_validators, &data)?;
    includes::import(draft, package)?;
    submissions::import(draft, package)?;

    let is_left_out =
        |path: &&PathBuf| Some(*path) != custom.as_ref() && !IMPORTED.contains(&name_of(path));
    let others = quoted_list(
        entries(folder)?
            .iter()
            .filter(is_left_out)
            .map(|path| name_of(path)),
    );
    if !others.is_empty() {
        draft.warn(folder, format!("left out: {others}"));
    }
    Ok(())
}

/// In seconds: from `problem.yaml`, or else from the file in which problemtools or DOMjudge keeps it.
fn time_limit(package: &Package) -> Result<Option<f64>> {
    regex!(WHOLE_FILE = r"(?s)(.*)");
    regex!(INI_LINE = r"(?m)^\s*timelimit\s*=(.*)");
    if let Some(seconds) = limit(package, "time_limit")? {
        return Ok(Some(seconds));
    }
    for (name, pattern) in [
        (".timelimit", &WHOLE_FILE),
        ("domjudge-problem.ini", &INI_LINE),
    ] {
        let path = package.folder.join(name);
        if !path.exists() {
            continue;
        }
        let file = text::read(&path, &path)?;
        let Some(found) = pattern.captures(&file.text) else {
            continue;
        };
        let written = found[1].trim().trim_matches(['"', '\'']);
        return match written.parse::<f64>() {
            Ok(seconds) if seconds > 0.0 && seconds.is_finite() => Ok(Some(seconds)),
            _ => {
                let written = shorten(written, 40);
                Err(Error::at(
                    path,
                    format!("`{written}` is not a time limit; write seconds, such as 2.5"),
                ))
            }
        };
    }
    Ok(None)
}

fn limit(package: &Package, key: &str) -> Result<Option<f64>> {
    let value = &package.settings["limits"][key];
    match words(value).concat().parse::<f64>() {
        _ if value.is_badvalue() || value.is_null() => Ok(None),
        Ok(number) if number > 0.0 && number.is_finite() => Ok(Some(number)),
        _ => Err(Error::at(
            package.folder.join(SETTINGS),
            format!("`limits.{key}` is not a positive number; make it one"),
        )),
    }
}
