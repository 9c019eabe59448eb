//! A package's validators: of answers, by the default one's flags or by its own program, and of inputs.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::{Value as Json, json};
use yaml_rust2::Yaml;

use super::data::Data;
use super::package::{Package, is_header, is_python_2, language_of, usual_extension, words};
use crate::error::{Error, Result};
use crate::files::{self, has_extension, name_of};
use crate::import::draft::{Contents, Draft};
use crate::json::Layout;
use crate::language;
use crate::model::is_under;
use crate::words::{quoted_list, suggest};

const TOLERANCES: [(&str, &str); 3] = [
    ("float_tolerance", "tolerance"),
    ("float_absolute_tolerance", "absoluteTolerance"),
    ("float_relative_tolerance", "relativeTolerance"),
];
const CASE_SENSITIVE: &str = "case_sensitive";
const SPACE_SENSITIVE: &str = "space_change_sensitive";

/// Keys of `problem.json`, with their values.
type Keys = Vec<(&'static str, Json)>;

/// What judges a solution's output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputValidator {
    Default,
    Checker,
    Interactor,
}

/// The problem gets the flags that most secret cases have, and each folder that has other flags keeps its own.
/// `common_flags` are those of `problem.yaml`. Fails with what is wrong with the flags.
pub fn set_flags(
    draft: &mut Draft,
    validator: OutputValidator,
    common_flags: &[String],
    data: &Data,
) -> Result<(), String> {
    let keys_for = |own_flags: &[String]| {
        let flags = [common_flags, own_flags].concat();
        match validator {
            OutputValidator::Default => keys_for_default_validator(&flags),
            _ if flags.is_empty() => Ok(Keys::new()),
            _ => Ok(vec![("checkerArgs", json!(flags))]),
        }
    };
    let usual_flags = commonest_flags(data);
    for (key, value) in keys_for(&usual_flags)? {
        draft.set(key, value);
    }

    let by_folder = data.by_folder(|id| data.flags(id));
    let differing = by_folder
        .iter()
        .filter(|(_, flags)| *flags != usual_flags)
        .collect_vec();
    let Some((first_differing, _)) = differing.first() else {
        return Ok(());
    };
    if validator == OutputValidator::Interactor {
        return Err(format!(
            "`{first_differing}` has other validator flags than most cases, and verdikt gives an interactor \
             the same flags for every case, so nothing was imported; import a copy of the package for each set of flags"
        ));
    }
    let mut comparisons = Vec::new();
    for (folder, flags) in &by_folder {
        // A folder with the usual flags is listed too if it lies in one with other flags.
        if differing.iter().any(|(outer, _)| is_under(folder, outer)) {
            let keys = keys_for(flags).map_err(|message| format!("for `{folder}`, {message}"))?;
            comparisons.push((*folder, Layout::from(Json::from_iter(keys))));
        }
    }
    draft.set("compareByFolder", Layout::object(comparisons));
    Ok(())
}

fn commonest_flags(data: &Data) -> Vec<String> {
    let has_secret = data.ids.iter().any(|id| is_under(id, "secret"));
    let voters = data
        .ids
        .iter()
        .filter(|id| !has_secret || is_under(id, "secret"));
    let counted = voters.map(|id| data.flags(id)).sorted().dedup_with_count();
    counted.max().map(|(_, flags)| flags).unwrap_or_default()
}

fn keys_for_default_validator(flags: &[String]) -> Result<Keys, String> {
    let mut keys = vec![("caseSensitive", json!(false))];
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        match (
            &**flag,
            TOLERANCES.iter().find(|(theirs, _)| theirs == flag),
        ) {
            (CASE_SENSITIVE, _) => keys.push(("caseSensitive", json!(true))),
            (SPACE_SENSITIVE, _) => keys.push(("compare", json!("exact"))),
            (_, Some(&(_, key))) => {
                let error = flags
                    .next()
                    .and_then(|word| word.parse::<f64>().ok())
                    .filter(|n| n.is_finite());
                let error =
                    error.ok_or_else(|| format!("`{flag}` has no number after it; add one"))?;
                if key == "tolerance" {
                    // It sets both kinds of tolerance, and the last flag wins.
                    keys.retain(|(earlier, _)| !earlier.ends_with("Tolerance"));
                }
                keys.push((key, json!(error)));
            }
            _ => {
                let known = TOLERANCES
                    .iter()
                    .map(|(theirs, _)| *theirs)
                    .chain([CASE_SENSITIVE, SPACE_SENSITIVE]);
                return Err(format!(
                    "the default validator has no flag `{flag}`; {}",
                    suggest(flag, known)
                ));
            }
        }
    }
    Ok(keys)
}

/// Without its validator a problem would give wrong verdicts, so one that we cannot build is an error.
/// Returns whether it seems to give scores of its own.
pub fn import_custom(
    draft: &mut Draft,
    package: &Package,
    folder: &Path,
    role: &str,
) -> Result<bool> {
    let text = import_program(draft, package, folder, role)?.map_err(|reason| {
        let remedy = "change that in a copy of the package";
        Error::at(
            folder,
            format!("the validator cannot be imported: {reason}; {remedy}"),
        )
    })?;
    draft.set("checkerStyle", json!("kattis"));
    Ok(["score.txt", "score_multiplier", "with_score"]
        .iter()
        .any(|sign| text.contains(sign)))
}

/// A problem has one validator, so this takes the first that it can.
pub fn import_for_inputs(
    draft: &mut Draft,
    package: &Package,
    validators: &[PathBuf],
    data: &Data,
) -> Result<()> {
    let mut is_taken = false;
    for path in validators {
        let imported = match is_taken {
            _ if has_extension(path, &["ctd", "viva"]) => {
                Err("only a program can be a validator".to_owned())
            }
            true => Err("a problem has one validator".to_owned()),
            false => import_program(draft, package, path, "validator")?,
        };
        match imported {
            Ok(_) => {
                is_taken = true;
                set_arguments(draft, data, path);
            }
            Err(reason) => draft.warn(path, format!("left out: {reason}")),
        }
    }
    Ok(())
}

fn set_arguments(draft: &mut Draft, data: &Data, validator: &Path) {
    let name = validator.file_stem().unwrap_or_default().to_string_lossy();
    let of = |id: &str| {
        let values =
            ["input_validator_args", "input_validator_flags"].map(|key| data.inherited(id, key));
        let own = |value: &Yaml| match value {
            Yaml::Hash(_) if value["name"].as_str() == Some(&name) => words(&value["flags"]),
            Yaml::Hash(_) => [words(&value[&*name]), words(&value[name_of(validator)])]
                .into_iter()
                .max()
                .unwrap_or_default(),
            _ => words(value),
        };
        values.into_iter().flat_map(own).collect_vec()
    };
    let by_folder = data.by_folder(of);
    match by_folder
        .iter()
        .map(|(_, arguments)| arguments)
        .all_equal_value()
    {
        Ok(arguments) if arguments.is_empty() => {}
        Ok(arguments) => draft.set("validatorArgs", json!(arguments)),
        Err(_) => draft.set(
            "validatorArgs",
            Layout::object(
                by_folder
                    .iter()
                    .map(|(folder, words)| (*folder, json!(words).into())),
            ),
        ),
    }
}

/// Puts a file, or a folder's program and headers, beside `problem.json`. Returns the program's text, or why not.
fn import_program(
    draft: &mut Draft,
    package: &Package,
    place: &Path,
    role: &str,
) -> Result<Result<String, String>> {
    let mut files = if place.is_dir() {
        files::all_under(place)?
    } else {
        vec![place.to_owned()]
    };
    files.retain(|path| package.has(path));
    if let Some(script) = ["build", "run"]
        .into_iter()
        .find(|name| files.iter().any(|path| name_of(path) == *name))
    {
        return Ok(Err(format!(
            "it has a `{script}` script, which verdikt does not run, and must work without one"
        )));
    }
    let Ok(program) = files
        .iter()
        .filter(|path| language_of(path).is_some())
        .exactly_one()
    else {
        let found = quoted_list(files.iter().map(|path| name_of(path)));
        return Ok(Err(format!(
            "it is {found}, and must be {}, with any headers",
            language::choices()
        )));
    };
    let bytes = package.program(program)?;
    let text = String::from_utf8_lossy(&bytes).into_owned();
    if is_python_2(&text) {
        return Ok(Err("it is Python 2, and must be Python 3".to_owned()));
    }
    let mut parts = vec![(
        Path::new(role).with_extension(usual_extension(program)),
        bytes,
    )];
    for path in files.iter().filter(|path| *path != program) {
        match path.strip_prefix(program.parent().unwrap_or(place)) {
            Ok(beside) if is_header(path) => {
                parts.push((beside.to_owned(), package.program(path)?));
            }
            _ if is_named_in(&text, path) => {
                return Ok(Err(format!(
                    "it uses `{}`, and must need no file but its headers",
                    name_of(path)
                )));
            }
            _ => draft.warn(
                path,
                "left out: only the validator's program and its headers are used",
            ),
        }
    }
    parts.retain(
        |(path, bytes)| !matches!(draft.case_file(path), Some(Contents::Bytes(held)) if held == bytes),
    );
    if let Some((path, _)) = parts
        .iter()
        .find(|(path, _)| draft.case_file(path).is_some())
    {
        return Ok(Err(format!(
            "its `{}` differs from the output validator's",
            path.display()
        )));
    }
    parts
        .into_iter()
        .for_each(|(path, bytes)| draft.add_to_cases(path, Contents::Bytes(bytes)));
    Ok(Ok(text))
}

/// Whether a string in the program ends with the file's name.
fn is_named_in(program: &str, file: &Path) -> bool {
    let name = regex_lite::escape(name_of(file));
    regex_lite::Regex::new(&format!(r#"["'/]{name}["']"#))
        .is_ok_and(|pattern| pattern.is_match(program))
}
