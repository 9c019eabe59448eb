//! Fills a draft (a problem that is not written yet) from a Kattis problem package.
//!
//! Kattis has two package formats, called legacy and 2023-07, and both are read. Each part of a
//! package becomes a part of the problem:
//!
//! | In the package | In the workspace | Module |
//! |---|---|---|
//! | `problem.yaml` | The title and the limits in `problem.json` | `limits` |
//! | `data/sample/`, `data/secret/` | Cases | `data` |
//! | The output validator's flags | How answers are compared | `flags` |
//! | `output_validator/` | A checker or an interactor | `validators` |
//! | `input_validators/` | A validator | `validators` |
//! | The scores of test groups | `groups` in `problem.json` | `scores` |
//! | `include/` | Headers next to the solutions | `includes` |
//! | `submissions/` | Solutions, with their expected verdicts | `submissions` |
//!
//! # Invariant
//!
//! An imported problem must accept and reject the same solutions as Kattis. If verdikt lacks a
//! feature that affects this, the import fails and nothing is written. Any other part that cannot
//! be imported is reported in a warning.

mod data;
mod flags;
mod includes;
mod limits;
mod package;
mod scores;
mod submissions;
mod validators;

use std::path::{Path, PathBuf};

use serde_json::json;

use self::data::TestData;
use self::flags::OutputValidator;
use self::includes::INCLUDE_FOLDER;
pub use self::package::SETTINGS_FILE;
use self::package::{Package, list_folder, words};
use self::validators::INPUT_VALIDATOR_FOLDERS;
use super::Draft;
use crate::error::{Error, Result};
use crate::files::file_name_of;
use crate::json::PrettyJson;
use crate::words::{quoted_list, suggest};

/// The words in the settings `type` and `validation` that verdikt supports.
const SUPPORTED_TYPES: [&str; 6] = [
    "pass-fail",
    "scoring",
    "interactive",
    "default",
    "custom",
    "score",
];
const UNSUPPORTED_TYPES: [&str; 2] = ["multi-pass", "submit-answer"];

/// What the settings `type` and `validation` say about a problem.
struct ProblemType {
    is_interactive: bool,
    /// Whether the package must have an output validator of its own.
    needs_custom_validator: bool,
    is_scored: bool,
    /// Whether the output validator gives each case a score.
    is_scored_by_validator: bool,
}

/// Returns whether `folder` is a Kattis package. A package without its `problem.yaml` counts too,
/// so that the user is told that the file is missing.
pub fn is_package(folder: &Path) -> bool {
    folder.join(SETTINGS_FILE).exists()
        || (folder.join("data").is_dir() && folder.join("submissions").is_dir())
}

/// Imports the package in `folder` into `draft`.
pub fn fill(draft: &mut Draft, folder: &Path) -> Result<()> {
    let package = &Package::open(folder)?;
    let mut problem_type = read_problem_type(package)?;
    check_no_static_validator(package)?;

    if let Some(title) = package.title() {
        draft.set("title", json!(title));
    }
    if problem_type.is_interactive {
        draft.set("io", json!("interactive"));
    } else {
        draft.set("io", json!("stdio"));
    }
    draft.set("judge", json!("kattis"));
    // On Kattis, an integer overflow in a Rust solution wraps around and is not an error.
    draft.set("overflowChecks", json!(false));
    limits::import(draft, package)?;
    let data = data::import(draft, package, problem_type.is_interactive)?;

    let validator_folder = find_output_validator(package, &problem_type)?;
    let mut validator = OutputValidator::Default;
    if let Some(folder) = &validator_folder {
        let (kind, role) = if problem_type.is_interactive {
            (OutputValidator::Interactor, "interactor")
        } else {
            (OutputValidator::Checker, "checker")
        };
        validator = kind;
        let code = validators::import_output_validator(draft, package, folder, role)?;
        if validators::seems_to_give_scores(&code) {
            problem_type.is_scored_by_validator = true;
        }
        limits::import_validation_time(draft, package)?;
    }
    flags::import(draft, package, validator, &data).map_err(|message| package.error(message))?;
    if problem_type.is_scored {
        import_scores(draft, package, &problem_type, &data);
    }
    validators::import_input_validator(draft, package, &data)?;
    includes::import(draft, package)?;
    submissions::import(draft, package)?;
    warn_about_other_files(draft, package, validator_folder.as_deref())
}

/// Reads the problem's type. Fails if verdikt does not support that type.
fn read_problem_type(package: &Package) -> Result<ProblemType> {
    let mut types = words(&package.settings["type"]);
    types.extend(words(&package.settings["validation"]));
    let has_type = |name: &str| types.iter().any(|word| word == name);
    for name in UNSUPPORTED_TYPES {
        if has_type(name) {
            return Err(package.error(format!(
                "this problem is {name}, but verdikt runs a program once for each case, so \
                 nothing was imported; judge it with Kattis's problemtools instead"
            )));
        }
    }
    for name in &types {
        if !SUPPORTED_TYPES.contains(&name.as_str()) {
            let suggestion = suggest(name, SUPPORTED_TYPES);
            return Err(package.error(format!(
                "`{name}` is not a known type of problem; {suggestion}"
            )));
        }
    }
    Ok(ProblemType {
        is_interactive: has_type("interactive"),
        needs_custom_validator: has_type("custom") || has_type("interactive"),
        is_scored: has_type("scoring") || has_type("score"),
        is_scored_by_validator: has_type("score"),
    })
}

fn check_no_static_validator(package: &Package) -> Result<()> {
    let folder = package.folder.join("static_validator");
    if !folder.exists() {
        return Ok(());
    }
    let message = "a static validator judges a solution's source, which verdikt cannot do, so \
                   nothing was imported; to judge without it, remove it from a copy of the package";
    Err(Error::at(folder, message))
}

/// Returns the folder of the package's own output validator, or `None` if the package uses Kattis's
/// default validator.
fn find_output_validator(package: &Package, problem_type: &ProblemType) -> Result<Option<PathBuf>> {
    // The legacy format uses the folder only if the problem is `custom` or `interactive`.
    if package.is_legacy() && !problem_type.needs_custom_validator {
        return Ok(None);
    }
    for name in ["output_validator", "output_validators"] {
        let folder = package.folder.join(name);
        if folder.exists() {
            return Ok(Some(folder));
        }
    }
    if !problem_type.needs_custom_validator {
        return Ok(None);
    }
    let name = if package.is_legacy() {
        "output_validators"
    } else {
        "output_validator"
    };
    Err(package.error(format!(
        "the problem is interactive or its `validation` is custom, but there is no {name}/; \
         add that folder to the package"
    )))
}

/// Sets the points of each test group, or warns if verdikt cannot score the problem as Kattis does.
fn import_scores(
    draft: &mut Draft,
    package: &Package,
    problem_type: &ProblemType,
    data: &TestData,
) {
    let groups = if problem_type.is_scored_by_validator {
        Err("the validator gives each case its own score".to_owned())
    } else {
        scores::find_groups(data, package.is_legacy())
    };
    match groups {
        Ok(groups) => {
            let entries = groups
                .into_iter()
                .map(|(folder, points)| (folder, json!(points).into()));
            draft.set("groups", PrettyJson::object(entries));
        }
        Err(reason) => draft.warnings.push(package.error(format!(
            "the scores were not imported, because {reason}; each case only passes or fails"
        ))),
    }
}

/// Warns about everything at the top of the package that was not imported, such as the statement.
fn warn_about_other_files(
    draft: &mut Draft,
    package: &Package,
    output_validator: Option<&Path>,
) -> Result<()> {
    let mut names = Vec::new();
    for path in list_folder(package.folder)? {
        let name = file_name_of(&path);
        let is_imported = [SETTINGS_FILE, "data", "submissions", INCLUDE_FOLDER].contains(&name)
            || INPUT_VALIDATOR_FOLDERS.contains(&name)
            || output_validator == Some(&path);
        if !is_imported {
            names.push(name.to_owned());
        }
    }
    if !names.is_empty() {
        let message = format!("not imported: {}", quoted_list(&names));
        draft.warn(package.folder, message);
    }
    Ok(())
}
