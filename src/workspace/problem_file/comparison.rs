//! Reads the keys of `problem.json` that say how a solution's answer is compared with the expected answer.

use super::values::{folder_name, read_arguments, read_choice, read_time_limit};
use crate::json::{Fields, JsonResult};
use crate::model::{
    CheckerSettings, CheckerStyle, FolderComparison, Order, TokenComparison, Tolerance,
    ValueComparison,
};
use crate::problem::Interface;

/// The keys that `compareByFolder` can set for one folder of cases.
const FOLDER_COMPARISON_KEYS: [&str; 6] = [
    "compare",
    "caseSensitive",
    "tolerance",
    "absoluteTolerance",
    "relativeTolerance",
    "checkerArgs",
];
/// Larger tolerances are refused, because they are most likely typing errors, such as `1e6` for `1e-6`.
const MAX_RELATIVE_TOLERANCE: f64 = 0.1;
const MAX_ABSOLUTE_TOLERANCE: f64 = 1.0;

/// Reads how the values that a function returns are compared.
pub fn read_value_comparison(fields: &Fields) -> JsonResult<ValueComparison> {
    let tolerance = match read_tolerance(fields, "tolerance", MAX_RELATIVE_TOLERANCE)? {
        Some(tolerance) => Tolerance {
            absolute: tolerance,
            relative: tolerance,
        },
        None => Tolerance::FOR_DOUBLES,
    };
    let orders = [
        ("exact", Order::Exact),
        ("unordered", Order::Unordered),
        ("unordered-deep", Order::UnorderedDeep),
    ];
    let order = read_choice(fields, "compare", &orders)?.unwrap_or_default();
    Ok(ValueComparison { order, tolerance })
}

/// Reads how the output of a stdin/stdout program is compared. `follows_kattis` is set by `"judge": "kattis"`.
pub fn read_token_comparison(fields: &Fields, follows_kattis: bool) -> JsonResult<TokenComparison> {
    let tolerance = read_token_tolerance(fields, follows_kattis)?;
    let exact_spacing =
        read_choice(fields, "compare", &[("tokens", false), ("exact", true)])?.unwrap_or(false);
    let is_case_sensitive = fields.flag("caseSensitive")?.unwrap_or(true);
    Ok(TokenComparison {
        exact_spacing,
        ignore_case: !is_case_sensitive,
        tolerance,
        tolerates_integers: follows_kattis,
    })
}

/// Reads the tolerance for numbers in a program's output. Returns `None` if none of the three keys is set.
fn read_token_tolerance(fields: &Fields, follows_kattis: bool) -> JsonResult<Option<Tolerance>> {
    // A problem that follows Kattis may have any tolerance.
    let (max_absolute, max_relative) = if follows_kattis {
        (f64::INFINITY, f64::INFINITY)
    } else {
        (MAX_ABSOLUTE_TOLERANCE, MAX_RELATIVE_TOLERANCE)
    };
    let default = read_tolerance(fields, "tolerance", max_relative)?;
    let absolute = read_tolerance(fields, "absoluteTolerance", max_absolute)?.or(default);
    let relative = read_tolerance(fields, "relativeTolerance", max_relative)?.or(default);
    if absolute.is_none() && relative.is_none() {
        return Ok(None);
    }
    Ok(Some(Tolerance {
        absolute: absolute.unwrap_or(0.0),
        relative: relative.unwrap_or(0.0),
    }))
}

fn read_tolerance(fields: &Fields, key: &str, max: f64) -> JsonResult<Option<f64>> {
    let Some(node) = fields.get(key) else {
        return Ok(None);
    };
    match node.text().parse() {
        Ok(number) if (0.0..=max).contains(&number) => Ok(Some(number)),
        _ => Err(node.invalid_value(
            &format!("`{key}`"),
            &format!("a number from 0 to {max}, such as 1e-6"),
        )),
    }
}

/// Reads `compareByFolder`, which gives some folders of cases their own way to compare answers.
pub fn read_folder_comparisons(
    fields: &Fields,
    follows_kattis: bool,
    interface: &Interface,
) -> JsonResult<Vec<FolderComparison>> {
    let Some(node) = fields.get("compareByFolder") else {
        return Ok(Vec::new());
    };
    if interface.is_interactive() {
        return Err(
            node.error("an interactive problem cannot have `compareByFolder`; remove the key")
        );
    }
    let mut comparisons = Vec::new();
    for entry in node.fields("`compareByFolder`")?.entries {
        let settings = entry.value.fields("a folder's comparison")?;
        settings.check_keys(&FOLDER_COMPARISON_KEYS, &[])?;
        comparisons.push(FolderComparison {
            folder: folder_name(&entry.name),
            tokens: read_token_comparison(&settings, follows_kattis)?,
            checker_arguments: read_checker_arguments(&settings)?,
        });
    }
    Ok(comparisons)
}

/// Reads how the problem's checker or interactor is run.
pub fn read_checker_settings(fields: &Fields) -> JsonResult<CheckerSettings> {
    let styles = [
        ("testlib", CheckerStyle::Testlib),
        ("kattis", CheckerStyle::Kattis),
    ];
    Ok(CheckerSettings {
        style: read_choice(fields, "checkerStyle", &styles)?,
        arguments: read_checker_arguments(fields)?,
        time_limit: read_time_limit(fields, "checkerTimeLimitMs")?,
    })
}

fn read_checker_arguments(fields: &Fields) -> JsonResult<Vec<String>> {
    match fields.get("checkerArgs") {
        Some(list) => read_arguments(list, "checkerArgs"),
        None => Ok(Vec::new()),
    }
}
