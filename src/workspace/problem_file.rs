//! `problem.json`: LeetCode's `metaData`, plus our own keys.
//!
//! It is read key by key, because serde's derive would lose what messages rely on: the line of a value that
//! clashes with another, the nearest name to a misspelt one, and whole numbers written as `1e3`.

use std::path::Path;
use std::time::Duration;

use super::constraints_file::size;
use super::delivery_file::{DELIVERY_KEYS, read_delivery, read_dialogue};
use super::format_file::{FORMAT_KEYS, read_format};
use super::groups_file::{read_groups, read_validator_arguments};
use super::signature_file::{IGNORED_KEYS, SIGNATURE_KEYS, read_interface};
use crate::error::{Error, Result};
use crate::json::{Document, Fields, Node, Parsed};
use crate::model::{
    CheckerSettings, CheckerStyle, Comparison, Equality, FolderComparison, Limits, Order, Overflow,
    Tokens, Tolerance,
};
use crate::problem::Problem;
use crate::words::suggest;

const COMMON_KEYS: [&str; 15] = [
    "title",
    "url",
    "note",
    "io",
    "timeLimitMs",
    "memoryLimitMb",
    "overflowChecks",
    "compare",
    "severalAnswers",
    "orderMatters",
    "tolerance",
    "checkerTimeLimitMs",
    "constraints",
    "unread",
    "groups",
];
const STDIO_KEYS: [&str; 9] = [
    "outputLimitMb",
    "compareByFolder",
    "caseSensitive",
    "absoluteTolerance",
    "relativeTolerance",
    "checkerStyle",
    "checkerArgs",
    "validatorArgs",
    "judge",
];
const FOLDER_COMPARISON_KEYS: [&str; 6] = [
    "compare",
    "caseSensitive",
    "tolerance",
    "absoluteTolerance",
    "relativeTolerance",
    "checkerArgs",
];
const MAX_TOLERANCE: f64 = 0.1;

pub fn parse_problem(name: &str, path: &Path, text: String) -> Result<Problem> {
    let document = Document::new(path, text);
    if document.is_blank() {
        let message = "the file is empty; remove it, and `verdikt new` writes it from a solution";
        return Err(Error::at(path, message));
    }
    document.locate(read_problem(name, &document))
}

fn read_problem(name: &str, document: &Document) -> Parsed<Problem> {
    let fields = &document.root()?.fields("the problem")?;
    let is_kattis = choice(fields, "judge", &[("kattis", ())])?.is_some();
    let ios = [
        ("function", None),
        ("stdio", Some(false)),
        ("interactive", Some(true)),
    ];
    let is_dialogue = choice(fields, "io", &ios)?.flatten();
    let is_stream = is_dialogue.is_some();
    let stdio_keys = [&STDIO_KEYS[..], &DELIVERY_KEYS, &FORMAT_KEYS].concat();
    let (mut interface, comparison) = if is_stream {
        allow(fields, &stdio_keys, &SIGNATURE_KEYS, r#""function""#)?;
        (
            read_format(fields)?,
            Comparison::Tokens(read_tokens(fields, is_kattis)?),
        )
    } else {
        allow(
            fields,
            &SIGNATURE_KEYS,
            &stdio_keys,
            r#""stdio" or "interactive""#,
        )?;
        (
            read_interface(fields)?,
            Comparison::Values(read_equality(fields)?),
        )
    };
    if let Some(is_dialogue) = is_dialogue {
        interface.delivery = if is_dialogue {
            read_dialogue(fields)
        } else {
            read_delivery(fields)
        }?;
    }
    let megabytes = limit(fields, "memoryLimitMb", 65_536)?;
    let output_megabytes = limit(fields, "outputLimitMb", 1024)?;
    let title = fields.label("title").map(|title| title.string("`title`"));
    Ok(Problem {
        name: name.to_owned(),
        title: title.transpose()?.map(String::from),
        limits: Limits {
            time: time_limit(fields, "timeLimitMs")?.unwrap_or(Limits::default().time),
            memory_bytes: megabytes
                .map_or(Limits::default().memory_bytes, |megabytes| megabytes << 20),
            output_bytes: output_megabytes
                .map_or(Limits::default().output_bytes, |megabytes| megabytes << 20),
        },
        comparison,
        folder_comparisons: read_folder_comparisons(fields, is_kattis, interface.is_dialogue())?,
        follows_kattis: is_kattis,
        interface,
        overflow: fields
            .read("overflowChecks", read_overflow)?
            .unwrap_or(Overflow::Fails),
        checker: read_checker(fields)?,
        validator_arguments: read_validator_arguments(fields)?,
        groups: read_groups(fields)?,
        has_several_answers: fields.flag("severalAnswers")?.unwrap_or(false),
        order_matters: fields.flag("orderMatters")?.unwrap_or(false),
        manual: fields.flag("manual")?.unwrap_or(false),
    })
}

fn allow(fields: &Fields, own_keys: &[&str], other_keys: &[&str], other_io: &str) -> Parsed<()> {
    if let Some(entry) = fields
        .entries
        .iter()
        .find(|entry| other_keys.contains(&&*entry.name))
    {
        let message = format!(
            "`{}` is only for \"io\": {other_io}; set that, or remove it",
            entry.name
        );
        return Err(entry.key.error(message));
    }
    fields.allow(&[&COMMON_KEYS, own_keys].concat(), &IGNORED_KEYS)
}

fn choice<T: Copy>(fields: &Fields, key: &str, choices: &[(&str, T)]) -> Parsed<Option<T>> {
    let Some(node) = fields.get(key) else {
        return Ok(None);
    };
    let word = node.string(&format!("`{key}`"))?;
    let Some(&(_, meaning)) = choices.iter().find(|(name, _)| *name == word) else {
        let remedy = suggest(&word, choices.iter().map(|(name, _)| *name));
        return Err(node.error(format!("`{key}` cannot be {}; {remedy}", node.brief())));
    };
    Ok(Some(meaning))
}

fn limit(fields: &Fields, key: &str, most: usize) -> Parsed<Option<u64>> {
    fields.read(key, |node| match size(node, key) {
        Ok(number) if (1..=most).contains(&number) => Ok(number as u64),
        _ => Err(node.unwanted(
            &format!("`{key}`"),
            &format!("a whole number from 1 to {most}"),
        )),
    })
}

fn time_limit(fields: &Fields, key: &str) -> Parsed<Option<Duration>> {
    Ok(limit(fields, key, 3_600_000)?.map(Duration::from_millis))
}

fn tolerance(fields: &Fields, key: &str, most: f64) -> Parsed<Option<f64>> {
    fields.read(key, |node| match node.text().parse() {
        Ok(number) if (0.0..=most).contains(&number) => Ok(number),
        _ => Err(node.unwanted(
            &format!("`{key}`"),
            &format!("a number from 0 to {most}, such as 1e-6"),
        )),
    })
}

fn read_overflow(node: Node) -> Parsed<Overflow> {
    match node.text() {
        "true" => Ok(Overflow::Fails),
        "\"warn\"" => Ok(Overflow::Warns),
        "false" => Ok(Overflow::Wraps),
        _ => Err(node.unwanted("`overflowChecks`", "true, false or \"warn\"")),
    }
}

fn read_equality(fields: &Fields) -> Parsed<Equality> {
    let orders = [
        ("exact", Order::Exact),
        ("unordered", Order::Unordered),
        ("unordered-deep", Order::UnorderedDeep),
    ];
    let error = tolerance(fields, "tolerance", MAX_TOLERANCE)?;
    let tolerance = error.map(|error| Tolerance {
        absolute: error,
        relative: error,
    });
    let order = choice(fields, "compare", &orders)?.unwrap_or_default();
    Ok(Equality {
        order,
        tolerance: tolerance.unwrap_or(Tolerance::FOR_DOUBLES),
    })
}

fn read_tokens(fields: &Fields, is_kattis: bool) -> Parsed<Tokens> {
    // Elsewhere, a large tolerance is far more likely a slip than meant.
    let [most_absolute, most_relative] = if is_kattis {
        [f64::INFINITY; 2]
    } else {
        [1.0, MAX_TOLERANCE]
    };
    let both = tolerance(fields, "tolerance", most_relative)?;
    let absolute = tolerance(fields, "absoluteTolerance", most_absolute)?.or(both);
    let relative = tolerance(fields, "relativeTolerance", most_relative)?.or(both);
    let tolerance = Tolerance {
        absolute: absolute.unwrap_or(0.0),
        relative: relative.unwrap_or(0.0),
    };
    Ok(Tokens {
        exact_spacing: choice(fields, "compare", &[("tokens", false), ("exact", true)])?
            .unwrap_or(false),
        ignore_case: fields.flag("caseSensitive")? == Some(false),
        tolerance: absolute.or(relative).map(|_| tolerance),
        tolerates_integers: is_kattis,
    })
}

fn read_folder_comparisons(
    fields: &Fields,
    is_kattis: bool,
    is_dialogue: bool,
) -> Parsed<Vec<FolderComparison>> {
    let Some(node) = fields.get("compareByFolder") else {
        return Ok(Vec::new());
    };
    if is_dialogue {
        return Err(node.error("an interactive problem has no `compareByFolder`; remove it"));
    }
    let mut comparisons = Vec::new();
    for entry in node.fields("`compareByFolder`")?.entries {
        let own = entry.value.fields("a folder's comparison")?;
        own.allow(&FOLDER_COMPARISON_KEYS, &[])?;
        comparisons.push(FolderComparison {
            folder: entry.name.trim_end_matches('/').to_owned(),
            tokens: read_tokens(&own, is_kattis)?,
            checker_arguments: read_checker(&own)?.arguments,
        });
    }
    Ok(comparisons)
}

fn read_checker(fields: &Fields) -> Parsed<CheckerSettings> {
    let styles = [
        ("testlib", CheckerStyle::Testlib),
        ("kattis", CheckerStyle::Kattis),
    ];
    let argument = |item: Node| item.string("an argument").map(String::from);
    Ok(CheckerSettings {
        style: choice(fields, "checkerStyle", &styles)?,
        arguments: fields.list("checkerArgs", argument)?.unwrap_or_default(),
        time_limit: time_limit(fields, "checkerTimeLimitMs")?,
    })
}
