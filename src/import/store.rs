//! Decides which examples become cases, and writes them.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use crate::error::{Diagnostics, Error, Result};
use crate::json::Layout;
use crate::judge::{Referee, Validator};
use crate::language::Builder;
use crate::model::Value;
use crate::statement::example::Example;
use crate::words::Say;
use crate::workspace::{Answer, Case, PROBLEM_FILE, Suite, name_fault, store_answers};

#[derive(Default)]
pub struct Stored {
    /// The new case file, if there is anything in it.
    pub file: Option<PathBuf>,
    /// The new cases, with their ids.
    pub added: Vec<(String, Example)>,
    /// The stored cases that had no answer until now.
    pub answered: Vec<String>,
    pub duplicates: Vec<Skipped>,
}

pub struct Skipped {
    pub line: usize,
    /// The id of the case that has the same input.
    pub same_as: String,
}

/// What already has an input.
#[derive(Clone, Copy)]
enum Holder<'a> {
    Case(&'a Case),
    /// An index into the new cases.
    New(usize),
}

/// The caller holds the workspace's lock, and has held it since it read `suite`.
pub fn store(
    builder: &Builder,
    suite: &Suite,
    examples: Vec<Example>,
    diagnostics: &mut Diagnostics,
    say: Say,
) -> Result<Stored> {
    let examples = keep_valid(builder, suite, examples, &mut diagnostics.errors)?;
    let mut referee = Referee::build(builder, suite)?;
    let mut known: BTreeMap<_, _> = examples
        .iter()
        .map(|example| (&example.input, None))
        .collect();
    let total = suite.all_cases().count();
    for (done, case) in suite.all_cases().enumerate() {
        say(format_args!(
            "comparing the examples with the stored cases: {done} of {total}"
        ));
        let Some(data) = diagnostics.keep(suite.load(case)) else {
            continue;
        };
        if let Some(slot) = known.get_mut(&data.input) {
            *slot = Some((Holder::Case(case), data.expected.clone()));
        }
    }

    let mut fresh: Vec<Example> = Vec::new();
    let mut answers = Vec::new();
    let mut repeats = Vec::new();
    for example in &examples {
        let input = &example.input;
        let given = &example.expected;
        let Some(Some((holder, held))) = known.get_mut(input) else {
            known.insert(input, Some((Holder::New(fresh.len()), given.clone())));
            fresh.push(example.clone());
            continue;
        };
        match (*holder, &*held, given) {
            (_, Some(held), Some(given)) if referee.compare(input, held, given)?.is_some() => {
                let other = match *holder {
                    Holder::Case(case) => format!("`{}` ({})", case.id, case.place()),
                    Holder::New(index) => {
                        format!(
                            "the example at {}:{}",
                            fresh[index].path.display(),
                            fresh[index].line
                        )
                    }
                };
                diagnostics
                    .errors
                    .push(contradiction(example, given, &other, held));
            }
            (Holder::Case(case), None, Some(given)) => answers.push(Answer {
                case,
                input: input.clone(),
                expected: given.clone(),
            }),
            (Holder::New(index), None, Some(_)) => fresh[index].expected.clone_from(given),
            (holder, ..) => repeats.push((example.line, holder)),
        }
        *held = held.take().or(given.clone());
    }

    let mut stored = write(suite, fresh)?;
    let id = |holder| match holder {
        Holder::Case(case) => case.id.clone(),
        Holder::New(index) => stored.added[index].0.clone(),
    };
    stored.duplicates = repeats
        .into_iter()
        .map(|(line, holder)| Skipped {
            line,
            same_as: id(holder),
        })
        .collect();
    answers.sort_by_key(|answer| &answer.case.file.path);
    stored.answered = store_answers(suite, &answers, diagnostics)
        .iter()
        .map(|answer| answer.case.id.clone())
        .collect();
    Ok(stored)
}

fn contradiction(example: &Example, given: &Value, other: &str, held: &Value) -> Error {
    example.error(format!(
        "this example contradicts {other}: the same input gives {} here and {} there; correct one, \
         or if both are right, set `compare` in {PROBLEM_FILE} or add a checker",
        given.brief(60),
        held.brief(60),
    ))
}

/// The examples that the constraints and the validator allow.
fn keep_valid(
    builder: &Builder,
    suite: &Suite,
    mut examples: Vec<Example>,
    errors: &mut Vec<Error>,
) -> Result<Vec<Example>> {
    examples.retain(|example| {
        let broken = suite.problem.interface.violation(&example.input);
        let remedy = format!("correct the example, or the rule in {PROBLEM_FILE}");
        errors.extend(
            broken
                .iter()
                .map(|broken| example.error(format!("{broken}; {remedy}"))),
        );
        broken.is_none()
    });
    let Some(mut validator) = Validator::build(builder, suite)? else {
        return Ok(examples);
    };
    let inputs = Vec::from_iter(examples.iter().map(|example| &example.input));
    let mut objections = validator.objections(&inputs)?.into_iter();
    examples.retain(|example| {
        let Some(objection) = objections.next().flatten() else {
            return true;
        };
        let said = Validator::aside(&objection);
        errors.push(example.error(format!(
            "the validator refuses this example{said}; correct one of them"
        )));
        false
    });
    Ok(examples)
}

/// Writes the new cases as one file.
fn write(suite: &Suite, mut fresh: Vec<Example>) -> Result<Stored> {
    if fresh.is_empty() {
        return Ok(Stored::default());
    }
    settle_names(&mut fresh);
    let layouts = fresh
        .iter()
        .map(|example| example.layout(&suite.problem.interface));
    let contents = Layout::List(layouts.collect()).to_file();
    let file = suite
        .workspace
        .create_numbered(&suite.folder(), "examples", &contents)?;
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let with_id = |(position, example): (usize, Example)| {
        (
            format!(
                "{stem}/{}",
                example.name.clone().unwrap_or(position.to_string())
            ),
            example,
        )
    };
    let added = (1..).zip(fresh).map(with_id).collect();
    Ok(Stored {
        added,
        file: Some(file),
        ..Stored::default()
    })
}

/// A name that could not be an id of its own is kept in the note.
fn settle_names(examples: &mut [Example]) {
    let positions = (1..)
        .zip(&*examples)
        .filter(|(_, example)| example.name.is_none());
    let mut taken: HashSet<_> = positions
        .map(|(position, _): (usize, _)| position.to_string())
        .collect();
    for (position, example) in (1_usize..).zip(examples) {
        let Some(name) = example.name.take() else {
            continue;
        };
        if name_fault(&name).is_none() && taken.insert(name.clone()) {
            example.name = Some(name);
            continue;
        }
        let mut substitutes = (1..).map(|n| format!("{position}-{n}"));
        example.name = substitutes.find(|name| taken.insert(name.clone()));
        example.note = match &example.note {
            Some(note) => Some(format!("{name}: {note}")),
            None => Some(name),
        };
    }
}
