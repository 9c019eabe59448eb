//! Decides which examples become cases, and writes them.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use super::example::Example;
use crate::error::{Error, Result};
use crate::json::Layout;
use crate::judge::{Rules, Validator};
use crate::language::Builder;
use crate::model::{Case, Value};
use crate::workspace::{PROBLEM_FILE, Suite, Workspace, name_fault, store_answers};

#[derive(Default)]
pub struct Admission {
    /// The new case file, if there is anything in it.
    pub file: Option<PathBuf>,
    /// The new cases, with their ids.
    pub added: Vec<(String, Example)>,
    /// The stored cases that had no answer until now.
    pub answered: Vec<String>,
    pub duplicates: Vec<Skipped>,
    pub errors: Vec<Error>,
}

pub struct Skipped {
    pub line: usize,
    /// The id of the case that has the same input.
    pub same_as: String,
}

/// What already has an input.
#[derive(Clone, Copy)]
enum Holder<'a> {
    Stored(&'a Case),
    /// An index into the new cases.
    New(usize),
}

/// The caller holds the workspace's lock, and has held it since it read `suite`.
pub fn admit(
    workspace: &Workspace,
    builder: &Builder,
    suite: &Suite,
    examples: Vec<Example>,
) -> Result<Admission> {
    let mut admission = Admission::default();
    let examples = keep_valid(builder, suite, examples, &mut admission.errors)?;
    let rules = Rules::build(builder, suite)?;
    let mut referee = rules.referee(&suite.problem);

    let stored = suite.unanswered.iter().chain(&suite.cases);
    let mut known: BTreeMap<_, _> =
        stored.map(|case| (&case.input, (Holder::Stored(case), case.expected.as_ref()))).collect();
    let (mut fresh, mut answers, mut repeats) = (Vec::<Example>::new(), Vec::new(), Vec::new());
    for example in &examples {
        let given = example.expected.as_ref();
        let Some((holder, held)) = known.get_mut(&example.input) else {
            known.insert(&example.input, (Holder::New(fresh.len()), given));
            fresh.push(example.clone());
            continue;
        };
        match (*holder, *held, given) {
            (_, Some(held), Some(given)) if referee.compare(&example.input, held, given)?.is_some() => {
                let other = match *holder {
                    Holder::Stored(case) => format!("`{}` ({}:{})", case.id, case.path.display(), case.line),
                    Holder::New(index) => format!("the example at {}", place(&fresh[index])),
                };
                admission.errors.push(contradiction(example, given, &other, held));
            }
            (Holder::Stored(case), None, Some(given)) => answers.push((case, given.clone())),
            (Holder::New(index), None, Some(given)) => fresh[index].expected = Some(given.clone()),
            (holder, ..) => repeats.push((example.line, holder)),
        }
        *held = held.or(given);
    }

    let ids = admission.write(workspace, suite, fresh)?;
    let id = |holder| match holder {
        Holder::Stored(case) => case.id.clone(),
        Holder::New(index) => ids[index].clone(),
    };
    admission.duplicates =
        repeats.into_iter().map(|(line, holder)| Skipped { line, same_as: id(holder) }).collect();
    let answered = store_answers(workspace, suite, &answers, &mut admission.errors);
    admission.answered = answered.into_iter().map(|(case, _)| case.id.clone()).collect();
    Ok(admission)
}

fn place(example: &Example) -> String {
    format!("{}:{}", example.path.display(), example.line)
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
        errors.extend(broken.iter().map(|broken| example.error(format!("{broken}; {remedy}"))));
        broken.is_none()
    });
    if let Some(mut validator) = Validator::build(builder, suite)? {
        let inputs: Vec<_> = examples.iter().map(|example| &example.input[..]).collect();
        let mut objections = validator.objections(&inputs)?.into_iter();
        examples.retain(|example| {
            let Some(said) = objections.next().flatten() else { return true };
            let said = Validator::aside(&said);
            errors.push(
                example.error(format!("the validator refuses this example{said}; correct one of them")),
            );
            false
        });
    }
    Ok(examples)
}

impl Admission {
    /// Writes the new cases as one file, and returns their ids.
    fn write(
        &mut self,
        workspace: &Workspace,
        suite: &Suite,
        mut fresh: Vec<Example>,
    ) -> Result<Vec<String>> {
        if fresh.is_empty() {
            return Ok(Vec::new());
        }
        settle_names(&mut fresh);
        let layouts = fresh.iter().map(|example| example.layout(&suite.problem.interface));
        let contents = Layout::List(layouts.collect()).to_file();
        let file = workspace.create_numbered(&suite.folder(), "examples", &contents)?;
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let id = |(index, example): (usize, &Example)| match &example.name {
            Some(name) => format!("{stem}/{name}"),
            None => format!("{stem}/{}", index + 1),
        };
        let ids: Vec<_> = fresh.iter().enumerate().map(id).collect();
        self.added = ids.iter().cloned().zip(fresh).collect();
        self.file = Some(file);
        Ok(ids)
    }
}

/// A name that could not be an id of its own is kept in the note.
fn settle_names(examples: &mut [Example]) {
    let positions = (1..).zip(&*examples).filter(|(_, example)| example.name.is_none());
    let mut taken: HashSet<_> = positions.map(|(position, _): (usize, _)| position.to_string()).collect();
    for (position, example) in (1_usize..).zip(examples) {
        let Some(name) = example.name.take() else { continue };
        if name_fault(&name).is_none() && taken.insert(name.clone()) {
            example.name = Some(name);
            continue;
        }
        example.name = (1..).map(|n| format!("{position}-{n}")).find(|name| taken.insert(name.clone()));
        example.note = Some(example.note.take().map_or(name.clone(), |note| format!("{name}: {note}")));
    }
}
