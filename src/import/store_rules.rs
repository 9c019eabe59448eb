//! Reads a statement's rules, and gives `problem.json` the keys that it lacks.

use std::path::{Path, PathBuf};

use super::vetting::{Proposal, vetted};
use crate::error::Result;
use crate::json::Layout;
use crate::model::{Comparison, Order, Origin, Value};
use crate::problem::{Interface, Problem};
use crate::statement::contest::Statement;
use crate::statement::example::Example;
use crate::statement::rules::{Answers, Reading};
use crate::words::Say;
use crate::workspace::{FORMAT_KEYS, ProblemKeys, Suite};

/// Any one of these says how exact an answer must be.
const TOLERANCE_KEYS: [&str; 3] = ["tolerance", "absoluteTolerance", "relativeTolerance"];

#[derive(Default)]
pub struct StoredRules {
    pub reading: Reading,
    pub file: PathBuf,
    /// The keys that the file has gained.
    pub added: Vec<&'static str>,
    /// The keys that it had, with another value than the statement gives.
    pub differing: Vec<&'static str>,
}

/// How a reading compares with `problem.json`.
#[derive(Default)]
struct Changes {
    /// The keys that the file lacks, with their values.
    entries: Vec<(&'static str, Layout)>,
    differing: Vec<&'static str>,
}

/// The caller holds the workspace's lock, and has held it since it read `suite`.
pub fn store_rules(
    suite: &Suite,
    statement: &str,
    path: &Path,
    examples: &[Example],
    say: Say,
) -> Result<StoredRules> {
    let problem = &suite.problem;
    let keys = ProblemKeys::read(suite)?;
    say(format_args!("reading the statement"));
    let (reading, Changes { entries, differing }) = vetted(suite, examples, say, |inputs| {
        let mut reading = read(statement, path, &problem.interface, inputs)?;
        // A statement's rules speak of what an adapter makes of the values, and the file's of the values.
        if keys.has("constraints") && !problem.interface.adapters.is_empty() {
            (reading.constraints, reading.unread) = Default::default();
        }
        let changes = changes(&reading, problem, &keys);
        let restricts_input = changes
            .entries
            .iter()
            .any(|(key, _)| ["constraints", "format"].contains(key));
        let interface = if restricts_input {
            Some(keys.problem_with(&changes.entries)?.interface)
        } else {
            None
        };
        Ok(Proposal {
            reading: (reading, changes),
            interface,
        })
    })?;
    if !entries.is_empty() {
        keys.add(&entries)?;
    }
    let added = entries.iter().map(|(key, _)| *key).collect();
    Ok(StoredRules {
        added,
        differing,
        file: keys.path,
        reading,
    })
}

/// None of the `inputs` breaks the reading.
fn read(
    statement: &str,
    path: &Path,
    interface: &Interface,
    inputs: &[&[Value]],
) -> Result<Reading> {
    if !interface.is_stream() {
        return Ok(crate::statement::read_function_rules(
            statement, path, interface, inputs,
        ));
    }
    let texts = inputs.iter().filter_map(|input| interface.text_of(input));
    let texts = Vec::from_iter(texts.map(|text| String::from_utf8_lossy(text.as_bytes())));
    let texts = Vec::from_iter(texts.iter().map(|text| &**text));
    Ok(Statement::read(statement, path)?.reading(interface.format.as_deref(), &texts))
}

fn changes(reading: &Reading, problem: &Problem, keys: &ProblemKeys) -> Changes {
    let held = &problem.interface.constraints;
    let Reading {
        settings,
        constraints,
        unread,
        answers:
            Answers {
                order,
                are_several,
                order_matters,
                is_copy,
            },
        warnings: _,
    } = reading;

    let column =
        |lines: &[String]| Layout::Column(lines.iter().map(|line| Layout::string(line)).collect());
    let flag = |is_set: bool| is_set.then(|| Layout::Atom("true".to_owned()));
    let is_same_order =
        matches!(problem.comparison, Comparison::Values(equality) if equality.order == *order);
    // `constraints` is written even if empty: it shows that a missing `unread` is the user's choice.
    let has_rules = !constraints.is_empty() || !unread.is_empty();
    let settings = settings
        .iter()
        .map(|(key, value)| (*key, Some(value.clone().into()), keys.holds(key, value)));
    let wanted = [
        (
            "compare",
            reading.compare().map(Layout::string),
            is_same_order,
        ),
        (
            "severalAnswers",
            flag(*are_several),
            problem.has_several_answers,
        ),
        ("orderMatters", flag(*order_matters), problem.order_matters),
        (
            "copy",
            flag(*is_copy),
            problem
                .interface
                .function()
                .is_some_and(|it| it.origin == Origin::Copy),
        ),
        (
            "constraints",
            has_rules.then(|| column(constraints)),
            held.lines == *constraints,
        ),
        (
            "unread",
            (!unread.is_empty()).then(|| column(unread)),
            held.unread == *unread,
        ),
    ];
    let mut changes = Changes::default();
    for (key, value, is_same) in settings.chain(wanted) {
        let Some(value) = value else { continue };
        if !is_settled(key, keys) {
            changes.entries.push((key, value));
        } else if !is_same {
            changes.differing.push(key);
        }
    }
    changes
}

/// Whether the file has the key, or another that it goes together with.
fn is_settled(key: &str, keys: &ProblemKeys) -> bool {
    let companions: &[&str] = match key {
        "unread" => &["constraints"],
        _ if FORMAT_KEYS.contains(&key) => &["format"],
        _ if TOLERANCE_KEYS.contains(&key) => &TOLERANCE_KEYS,
        _ => &[],
    };
    keys.has(key) || companions.iter().any(|companion| keys.has(companion))
}

impl Reading {
    /// The value of `compare`, unless it is the default.
    pub fn compare(&self) -> Option<&'static str> {
        match self.answers.order {
            Order::Exact => None,
            Order::Unordered => Some("unordered"),
            Order::UnorderedDeep => Some("unordered-deep"),
        }
    }

    pub fn is_empty(&self) -> bool {
        *self
            == Self {
                warnings: self.warnings.clone(),
                ..Self::default()
            }
    }
}
