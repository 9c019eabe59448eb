//! Stores examples, such as those of a pasted statement, as test cases of a problem.
//!
//! An example that violates the problem's constraints is an error. Every other example is looked
//! up by its input among the stored cases and the earlier examples:
//!
//! | The same input is | Result |
//! |---|---|
//! | not found | The example becomes a new case |
//! | found without an answer | The example's answer is filled in |
//! | found with an answer that agrees | The example is skipped as a duplicate |
//! | found with another answer | The example is an error, and the first answer stays |
//!
//! All the new cases are written to one new file.
//!
//! A suite is one problem with its cases, solutions and helper programs.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use crate::error::{Diagnostics, Error, Result};
use crate::json::PrettyJson;
use crate::judge::{Referee, Validator};
use crate::language::Builder;
use crate::model::Value;
use crate::statement::Example;
use crate::words::Progress;
use crate::workspace::{Case, NewAnswer, PROBLEM_FILE, Suite, invalid_name_reason, store_answers};

/// An answer that is quoted in a message is cut at this length.
const MAX_QUOTED_LENGTH: usize = 60;

/// What happened to the valid examples.
#[derive(Default)]
pub struct StoredExamples {
    /// The new case file, or `None` if there are no new cases.
    pub file: Option<PathBuf>,
    /// The id of each new case, with the example that it was made from.
    pub added: Vec<(String, Example)>,
    /// The ids of the stored cases that had no answer and were given one.
    pub answered: Vec<String>,
    pub duplicates: Vec<DuplicateExample>,
}

/// An example that was skipped because a case already has its input.
pub struct DuplicateExample {
    /// The line on which the example starts.
    pub line: usize,
    /// The id of the case that has the same input.
    pub same_as: String,
}

/// Refers to a case that is either in the workspace already or about to be written.
#[derive(Clone, Copy)]
enum CaseRef<'a> {
    Stored(&'a Case),
    /// An index into [`PendingChanges::new_cases`].
    New(usize),
}

/// The case that has a certain input, and the answer that is known for that input so far.
struct KnownCase<'a> {
    case: CaseRef<'a>,
    answer: Option<Value>,
}

/// Maps the input of each example to the case that has that input, or to `None` if no case has it.
type CasesByInput<'a, 'e> = BTreeMap<&'e [Value], Option<KnownCase<'a>>>;

/// What is to be written and reported.
#[derive(Default)]
struct PendingChanges<'a> {
    new_cases: Vec<Example>,
    /// Answers for the stored cases that have none.
    new_answers: Vec<NewAnswer<'a>>,
    /// The line of each duplicate example, and the case that it repeats.
    duplicates: Vec<(usize, CaseRef<'a>)>,
}

/// Stores `examples` in `suite`. Each example that cannot be stored adds an error to `diagnostics`.
///
/// The caller must hold the workspace's lock, and must have held it since it opened `suite`.
pub fn store_examples(
    builder: &Builder,
    suite: &Suite,
    examples: Vec<Example>,
    diagnostics: &mut Diagnostics,
    progress: Progress,
) -> Result<StoredExamples> {
    let examples = apply_constraints(suite, examples, &mut diagnostics.errors);
    let examples = apply_validator(builder, suite, examples, &mut diagnostics.errors)?;
    // The referee compares two answers by the problem's rules, or with its checker.
    let mut referee = Referee::build(builder, suite)?;
    let known_cases = find_stored_cases(suite, &examples, diagnostics, progress);
    let mut changes = plan_changes(&examples, known_cases, &mut referee, diagnostics)?;

    let mut stored = write_case_file(suite, changes.new_cases)?;
    for (line, case) in changes.duplicates {
        let same_as = match case {
            CaseRef::Stored(case) => case.id.clone(),
            CaseRef::New(index) => stored.added[index].0.clone(),
        };
        stored.duplicates.push(DuplicateExample { line, same_as });
    }
    let new_answers = &mut changes.new_answers;
    // With the answers grouped by file, each file is rewritten only once.
    new_answers.sort_by_key(|answer| &answer.case.file.path);
    stored.answered = store_answers(suite, new_answers, diagnostics)
        .iter()
        .map(|answer| answer.case.id.clone())
        .collect();
    Ok(stored)
}

/// Returns the examples that meet the problem's constraints, and adds an error for each other one.
fn apply_constraints(
    suite: &Suite,
    examples: Vec<Example>,
    errors: &mut Vec<Error>,
) -> Vec<Example> {
    let mut valid = Vec::new();
    for example in examples {
        match suite.problem.interface.describe_violation(&example.input) {
            None => valid.push(example),
            Some(violation) => errors.push(example.error(format!(
                "{violation}; correct the example, or the rule in {PROBLEM_FILE}"
            ))),
        }
    }
    valid
}

/// Returns the examples that the problem's input validator accepts, and adds an error for each
/// other one. Returns all the examples if the problem has no validator.
fn apply_validator(
    builder: &Builder,
    suite: &Suite,
    examples: Vec<Example>,
    errors: &mut Vec<Error>,
) -> Result<Vec<Example>> {
    let Some(mut validator) = Validator::build(builder, suite)? else {
        return Ok(examples);
    };
    let inputs: Vec<_> = examples.iter().map(|example| &example.input).collect();
    // There is one item for each input: the reason why it is rejected, or `None` if it is valid.
    let mut rejections = validator.check_inputs(&inputs)?.into_iter();
    let mut valid = Vec::new();
    for example in examples {
        match rejections.next().flatten() {
            None => valid.push(example),
            Some(reason) => errors.push(example.error(format!(
                "the validator refuses this example{}; correct the example or the validator",
                Validator::in_parentheses(&reason)
            ))),
        }
    }
    Ok(valid)
}

/// Finds the stored cases that have the input of one of the examples. The cases are loaded one at
/// a time, and only the answers of the matching cases are kept in memory.
fn find_stored_cases<'a, 'e>(
    suite: &'a Suite,
    examples: &'e [Example],
    diagnostics: &mut Diagnostics,
    progress: Progress,
) -> CasesByInput<'a, 'e> {
    let mut known_cases: CasesByInput = examples
        .iter()
        .map(|example| (&*example.input, None))
        .collect();
    let total = suite.all_cases().count();
    for (done, case) in suite.all_cases().enumerate() {
        progress(format_args!(
            "comparing the examples with the stored cases: {done} of {total}"
        ));
        if let Some(data) = diagnostics.ok_or_record(suite.load(case))
            && let Some(known) = known_cases.get_mut(&*data.input)
        {
            *known = Some(KnownCase {
                case: CaseRef::Stored(case),
                answer: data.expected.clone(),
            });
        }
    }
    known_cases
}

/// Decides what to do with each example, by the table at the top of this file.
fn plan_changes<'a, 'e>(
    examples: &'e [Example],
    mut known_cases: CasesByInput<'a, 'e>,
    referee: &mut Referee,
    diagnostics: &mut Diagnostics,
) -> Result<PendingChanges<'a>> {
    let mut changes = PendingChanges::default();
    for example in examples {
        let known_case = known_cases.entry(&example.input).or_default();
        let Some(known) = known_case else {
            *known_case = Some(KnownCase {
                case: CaseRef::New(changes.new_cases.len()),
                answer: example.expected.clone(),
            });
            changes.new_cases.push(example.clone());
            continue;
        };
        let Some(answer) = &example.expected else {
            changes.duplicates.push((example.line, known.case));
            continue;
        };
        let Some(known_answer) = &known.answer else {
            changes.fill_in_answer(known.case, example, answer);
            known.answer = Some(answer.clone());
            continue;
        };

        let mismatch = referee.compare(&example.input, known_answer, answer)?;
        if mismatch.is_none() {
            changes.duplicates.push((example.line, known.case));
        } else {
            diagnostics.errors.push(example.error(format!(
                "this example contradicts {}: the same input gives {} here and {} there; \
                 correct the wrong answer, or if both are right, set `compare` in {PROBLEM_FILE} \
                 or add a checker with `verdikt scaffold`",
                changes.describe(known.case),
                answer.excerpt(MAX_QUOTED_LENGTH),
                known_answer.excerpt(MAX_QUOTED_LENGTH),
            )));
        }
    }
    Ok(changes)
}

impl<'a> PendingChanges<'a> {
    fn fill_in_answer(&mut self, case: CaseRef<'a>, example: &Example, answer: &Value) {
        match case {
            CaseRef::Stored(case) => self.new_answers.push(NewAnswer {
                case,
                input: example.input.clone(),
                expected: answer.clone(),
            }),
            CaseRef::New(index) => self.new_cases[index].expected = Some(answer.clone()),
        }
    }

    /// Returns the words by which a message refers to `case`.
    fn describe(&self, case: CaseRef) -> String {
        match case {
            CaseRef::Stored(case) => format!("`{}` ({})", case.id, case.location()),
            CaseRef::New(index) => {
                let example = &self.new_cases[index];
                format!("the example at {}:{}", example.path.display(), example.line)
            }
        }
    }
}

/// Writes `examples` to a new case file. Writes nothing if there are no examples.
fn write_case_file(suite: &Suite, mut examples: Vec<Example>) -> Result<StoredExamples> {
    let mut stored = StoredExamples::default();
    if examples.is_empty() {
        return Ok(stored);
    }
    replace_unusable_names(&mut examples);
    let json_cases = examples
        .iter()
        .map(|example| example.to_json(&suite.problem.interface))
        .collect();
    let contents = PrettyJson::List(json_cases).to_file_text();
    let file = suite
        .workspace
        .create_numbered(&suite.folder(), "examples", &contents)?;

    let file_stem = file.file_stem().unwrap_or_default().to_string_lossy();
    for (index, example) in examples.into_iter().enumerate() {
        let id = match &example.name {
            Some(name) => format!("{file_stem}/{name}"),
            None => format!("{file_stem}/{}", index + 1),
        };
        stored.added.push((id, example));
    }
    stored.file = Some(file);
    Ok(stored)
}

/// Renames each example whose name is taken or cannot be part of a case's id. The new name is
/// the example's position and the first free suffix, like `3-1` for the third example. The old name
/// is kept in the example's note.
fn replace_unusable_names(examples: &mut [Example]) {
    // A case without a name is known by its position, so those numbers are taken.
    let mut taken = HashSet::new();
    for (index, example) in examples.iter().enumerate() {
        if example.name.is_none() {
            taken.insert((index + 1).to_string());
        }
    }

    for (index, example) in examples.iter_mut().enumerate() {
        let Some(name) = example.name.clone() else {
            continue;
        };
        if invalid_name_reason(&name).is_none() && !taken.contains(&name) {
            taken.insert(name);
            continue;
        }
        for suffix in 1.. {
            let new_name = format!("{}-{suffix}", index + 1);
            if taken.insert(new_name.clone()) {
                example.name = Some(new_name);
                break;
            }
        }
        example.note = match &example.note {
            Some(note) => Some(format!("{name}: {note}")),
            None => Some(name),
        };
    }
}
