//! The report of `verdikt stress`, as text and as JSON.
//!
//! `stress` runs several solutions on generated inputs, and looks for a *counterexample*: an input
//! on which a solution fails or the solutions disagree. An [`Attempt`] is one input together with
//! each solution's reply. It refers to a solution, which it calls a *member*, by its index in the
//! list `solutions`. To *shrink* a counterexample is to make it smaller while it still fails.
//!
//! ```text
//! brute.rs and fast.rs disagree
//!   input    nums = [-1,1]
//!   answers  solution  answer
//!            brute.rs  1
//!            fast.rs   0
//!   shrunk   from 40 numbers and characters to 2
//! ```
//!
//! `bench --growth` can find counterexamples too, and reports them with the same functions.

mod nothing_found;

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::failure::{CHANGING_ANSWER_HINT, KEEPS_STATE, OVERFLOW_HINT};
use super::fields::{field, first_and_last_lines, first_lines, painted_field};
use super::style::{BOLD, BOLD_RED, GREEN, RED, paint};
use super::table::{self, Column};
use super::{crash, input, units};
use crate::inputs::InputSpace;
use crate::model::{CapturedOutput, FileRole, RunFailure, Value, Verdict};
use crate::stress::{
    Attempt, Caveat, Finding, SaveOutcome, SavedCase, Search, SearchFailure, StoredFailure,
};
use crate::words::terminal_safe;
use crate::words::{indented_list, quoted_list, shell_quote, shorten};
use crate::worker::Reply;
use crate::workspace::{Solution, Suite};

const MAX_INPUT_CHARS: usize = 1000;
const MAX_ANSWER_CHARS: usize = 200;
const MAX_SAVED_ANSWER_CHARS: usize = 60;
const MAX_PRINTED_LINES: usize = 10;
const MAX_PRINTED_LINE_CHARS: usize = 200;
const MAX_RULE_CHARS: usize = 300;
/// An answer of up to this many numbers and characters is short enough to compare by eye.
const MAX_SHORT_ANSWER_SIZE: usize = 8;

/// Renders the line that says that a solution fails a stored case. `rerun` is the command that
/// shows the failure.
pub fn stored_failure(failure: &StoredFailure, solution: &Solution, rerun: &str) -> String {
    let headline = format!(
        "{} already fails a stored case: it gets {} on `{}`",
        solution.id, failure.verdict, failure.case_id
    );
    let mut text = paint(BOLD_RED, headline) + "\n";
    if solution.is_reference {
        let note = "so the answers of this reference are not trusted; correct it, or the case";
        text += &field("note", note);
    }
    text + &field("rerun", rerun) + "\n"
}

/// Renders the result of a search for the terminal.
pub fn render_finding(finding: &Finding, search: &Search) -> String {
    let solutions = &search.cross_check.members;
    let suite = search.suite;
    match finding {
        Finding::Nothing => nothing_found::render(search),
        Finding::Slowest(attempt) => {
            let mut text = paint(BOLD, attempt.headline(solutions)) + "\n";
            text += &input_and_answers(attempt, solutions, suite);
            text += &size_field(attempt, suite);
            if let Some(caveat) = validity_caveat(suite) {
                text += &field("caveat", caveat);
            }
            text
        }
        Finding::Counterexample {
            attempt,
            original_size,
            caveat,
        } => {
            let mut text = paint(BOLD_RED, attempt.headline(solutions)) + "\n";
            text += &counterexample_fields(attempt, solutions, suite, *original_size, *caveat);
            if *caveat == Some(Caveat::ShrinkingCutShort) {
                let hint = "a smaller input may fail too; raise --shrink-time, or lower --max-size";
                text += &field("hint", hint);
            }
            text += &advice_fields(attempt, search);
            for other in search.unreported_limits() {
                let line = format!("{} on another input", other.headline(solutions));
                text += &field("also", line);
                text += &brute_force_hint(other, solutions);
            }
            text
        }
    }
}

/// Renders the fields that describe a counterexample. They mention no command-line option, so any
/// command can use them. `original_size` is the number of values in the input before it was shrunk.
pub fn counterexample_fields(
    attempt: &Attempt,
    solutions: &[&Solution],
    suite: &Suite,
    original_size: usize,
    caveat: Option<Caveat>,
) -> String {
    let mut text = input_and_answers(attempt, solutions, suite);
    if exceeds_a_limit(attempt) {
        text += &size_field(attempt, suite);
    }
    text += &details(attempt, solutions);
    let size = Value::size_of_all(&attempt.input);
    if size < original_size {
        let sizes = format!("from {original_size} numbers and characters to {size}");
        text += &field("shrunk", sizes);
    }
    if let Some(hint) = rerun_hint(attempt, suite, caveat) {
        text += &field("hint", hint);
    }
    text
}

fn exceeds_a_limit(attempt: &Attempt) -> bool {
    let failure = attempt.failure.as_ref();
    failure.is_some_and(SearchFailure::is_about_limits)
}

/// Renders the `input` field, and the table of what each solution answered. The table also has the
/// times, unless something went wrong on this input.
pub fn input_and_answers(attempt: &Attempt, solutions: &[&Solution], suite: &Suite) -> String {
    let shows_times = attempt.failure.is_none();
    let mut rows = Vec::new();
    for (index, reply) in attempt.by_member() {
        let time = match reply.time {
            Some(time) if shows_times => units::duration(time),
            _ => String::new(),
        };
        rows.push(vec![
            terminal_safe(&solutions[index].id),
            time,
            answer_cell(reply, suite),
        ]);
    }
    let columns = [
        Column::left("solution"),
        Column::right(if shows_times { "time" } else { "" }),
        Column::left("answer"),
    ];
    // The field indents the table, so the table's own margin is removed.
    let mut answers = String::new();
    for line in table::render(&columns, rows).lines() {
        answers += &line[table::GAP.len()..];
        answers.push('\n');
    }
    let input = input::render(&suite.problem.interface, &attempt.input, MAX_INPUT_CHARS);
    field("input", input) + &painted_field("answers", &answers)
}

fn answer_cell(reply: &Reply, suite: &Suite) -> String {
    match reply.answer() {
        Ok(answer) if suite.helpers.need_answers() => {
            terminal_safe(answer.excerpt(MAX_ANSWER_CHARS))
        }
        // An interactive solution has no answer to show. The interactor has accepted it.
        Ok(_) => paint(GREEN, Verdict::Accepted),
        Err(run_failure) => {
            let reason = run_failure.reason.lines().next().unwrap_or_default();
            paint(RED, format!("{}: {reason}", run_failure.verdict))
        }
    }
}

/// Renders each size of the input beside its maximum. Returns an empty string if there is no size.
fn size_field(attempt: &Attempt, suite: &Suite) -> String {
    let mut lines = Vec::new();
    for size in InputSpace::from_suite(suite).measure_lengths(&attempt.input) {
        let mut line = format!("{} = {}", size.name, size.length);
        match size.max_length {
            Some(max) if max == size.length => line += ", the most allowed",
            Some(max) => line += &format!(", of at most {max}"),
            None => {}
        }
        lines.push(line);
    }
    if lines.is_empty() {
        return String::new();
    }
    field("size", lines.join("\n"))
}

/// Renders where the solutions crashed, where their answers differ, and what they printed.
pub fn details(attempt: &Attempt, solutions: &[&Solution]) -> String {
    let run_failures: Vec<&RunFailure> = attempt
        .replies
        .iter()
        .filter_map(Reply::run_failure)
        .collect();
    let mut text = String::new();
    for run_failure in &run_failures {
        text += &crash::render_fields(&run_failure.trace);
    }
    text += &disagreement_fields(attempt, solutions);
    for (index, reply) in attempt.by_member() {
        text += &reply_fields(attempt, &solutions[index].id, reply);
    }
    if run_failures
        .iter()
        .any(|run_failure| run_failure.is_overflow())
    {
        text += &field("hint", OVERFLOW_HINT);
    }
    text
}

/// Renders where two answers first differ, unless they are short enough to compare by eye, and any
/// hint about the difference.
fn disagreement_fields(attempt: &Attempt, solutions: &[&Solution]) -> String {
    let mut text = String::new();
    let Some(SearchFailure::Disagreement { first, second }) = attempt.failure else {
        return text;
    };
    let Some(mismatch) = &attempt.mismatch else {
        return text;
    };
    if let Some(Ok(first_answer)) = attempt.reply_of(first).map(Reply::answer)
        && first_answer.size() > MAX_SHORT_ANSWER_SIZE
    {
        // If it is not known which solution is right, the difference is described as if the first
        // one were.
        let place = if attempt.culprits().contains(&second) {
            mismatch.headline.clone()
        } else {
            format!("if {} is right: {}", solutions[first].id, mismatch.headline)
        };
        text += &field("where", place);
    }
    if let Some(hint) = &mismatch.hint {
        text += &field("hint", hint);
    }
    text
}

/// Renders the fields about one solution, whose name is `solution`.
fn reply_fields(attempt: &Attempt, solution: &str, reply: &Reply) -> String {
    let mut text = String::new();
    if reply.is_nondeterministic {
        text += &field("hint", format!("{solution}: {CHANGING_ANSWER_HINT}"));
    }
    let may_be_wrong = reply.run_failure().is_some() || attempt.mismatch.is_some();
    if may_be_wrong && let Some(dialogue) = &reply.dialogue {
        let lines = first_and_last_lines(&dialogue.lines);
        text += &field("dialogue", format!("with {solution}:\n{lines}"));
    }
    if let Some(run_failure) = reply.run_failure() {
        text += &printed_field("output", solution, &run_failure.output);
    }
    text + &printed_field("printed", solution, &reply.printed)
}

/// Renders one field, or returns an empty string if nothing was printed.
fn printed_field(label: &str, solution: &str, printed: &CapturedOutput) -> String {
    if printed.total_bytes() == 0 {
        return String::new();
    }
    let lines = first_lines(&printed.text(), MAX_PRINTED_LINES, MAX_PRINTED_LINE_CHARS);
    field(label, format!("by {solution}:\n{lines}"))
}

/// Says what it means that a failure was not seen in a new process. Returns `None` if it was.
fn rerun_hint(attempt: &Attempt, suite: &Suite, caveat: Option<Caveat>) -> Option<String> {
    let hint = match caveat? {
        Caveat::ShrinkingCutShort => return None,
        Caveat::PassesAlone if suite.problem.interface.is_whole_program() => {
            "this input passes when run again, so a solution is random, or has undefined behaviour"
                .to_owned()
        }
        Caveat::PassesAlone if exceeds_a_limit(attempt) => format!(
            "this input passes when run alone, so the solution is very near the limit, \
             or {KEEPS_STATE}"
        ),
        Caveat::PassesAlone => {
            format!("this input passes when run alone, so a solution {KEEPS_STATE}")
        }
    };
    Some(hint)
}

/// Renders what the user can do if the counterexample does not show a real bug.
fn advice_fields(attempt: &Attempt, search: &Search) -> String {
    let suite = search.suite;
    let mut text = brute_force_hint(attempt, &search.cross_check.members);
    if let Some(caveat) = validity_caveat(suite) {
        text += &field("caveat", caveat);
    } else if !suite.has_validator_or_generator() {
        let command = FileRole::Validator.scaffold_command(&suite.problem.name);
        let hint = format!(
            "if the problem does not allow this input, add a constraint to problem.json,\n\
             or write a validator with {command}"
        );
        text += &field("hint", hint);
    }
    text
}

/// Returns the solution that ran out of time, memory or stack on an input which another solution
/// answered. Returns `None` if something else went wrong.
pub fn likely_brute_force<'s>(
    attempt: &Attempt,
    solutions: &[&'s Solution],
) -> Option<&'s Solution> {
    let Some(SearchFailure::RunFailed { member, .. }) = attempt.failure else {
        return None;
    };
    let solution = solutions[member];
    let is_answered = attempt.replies.iter().any(|reply| reply.answer().is_ok());
    let failure = attempt.reply_of(member)?.run_failure()?;
    if failure.is_out_of_resources() && is_answered && solution.expects.is_none() {
        Some(solution)
    } else {
        None
    }
}

/// Returns the comment that would mark a solution as a reference, in the solution's language.
pub fn reference_comment(solution: &Solution) -> String {
    let comment_start = solution.source.language.info().line_comment;
    format!("{comment_start} verdikt: reference")
        .trim_start()
        .to_owned()
}

/// Renders the hint for a [likely brute force](likely_brute_force), or returns an empty string if
/// there is none.
fn brute_force_hint(attempt: &Attempt, solutions: &[&Solution]) -> String {
    let Some(solution) = likely_brute_force(attempt, solutions) else {
        return String::new();
    };
    let hint = format!(
        "if {} is only a brute force, keep the inputs small with --max-size,\n\
         or give it the comment `{}`, so that it gets only what it can finish",
        solution.id,
        reference_comment(solution)
    );
    field("hint", hint)
}

/// Explains why a generated input may be one that the problem's statement does not allow. Returns
/// `None` if there is no reason to think so.
pub fn validity_caveat(suite: &Suite) -> Option<String> {
    if !suite.problem.interface.constraints.unread.is_empty() {
        return Some(format!(
            "this input may break a rule of the statement that no constraint covers:\n{}",
            list_unread_rules(suite)
        ));
    }
    if suite.allows_any_input() {
        return Some(format!(
            "this problem has no constraints, so its statement might not allow this input;\n\
             `verdikt add {}` reads the constraints from a pasted statement",
            shell_quote(&suite.problem.name)
        ));
    }
    let unbounded = InputSpace::from_suite(suite).unbounded_values();
    if !unbounded.is_empty() && !suite.has_validator_or_generator() {
        return Some(format!(
            "the constraints do not say what {} can be, so the statement might not allow this \
             input;\nadd the bounds to `constraints` in problem.json",
            quoted_list(&unbounded)
        ));
    }
    None
}

/// Lists, one on each line, the statement's rules that could not be turned into constraints.
pub fn list_unread_rules(suite: &Suite) -> String {
    let rules = &suite.problem.interface.constraints.unread;
    let lines = indented_list(rules, |rule| shorten(rule, MAX_RULE_CHARS).into_owned());
    lines.trim_end().to_owned()
}

/// Renders the field that says where `--save` stored the input. `bless_command` is
/// the command that fills in the problem's missing answers.
pub fn saved_field(saved: &SavedCase, has_reference: bool, bless_command: &str) -> String {
    let path = saved.path.display();
    let text = match &saved.outcome {
        SaveOutcome::Duplicate(id) => format!("{path} has this input already, as `{id}`"),
        SaveOutcome::Answered(answer) => {
            format!(
                "{path}, expecting {}",
                answer.excerpt(MAX_SAVED_ANSWER_CHARS)
            )
        }
        SaveOutcome::ForInteractor => path.to_string(),
        SaveOutcome::Unanswered => {
            let reason = if has_reference {
                "the reference gave no answer"
            } else {
                "no answer has a clear majority, and there is no reference"
            };
            format!(
                "{path}, without `expected`: {reason}.\n\
                 Write the answer in that file, or run `{bless_command}` once the solutions agree"
            )
        }
    };
    field("saved", text)
}

/// Returns the JSON for an input that a search found.
pub fn finding_to_json(attempt: &Attempt, search: &Search) -> Json {
    let mut sizes = BTreeMap::new();
    for size in search.measure_lengths(&attempt.input) {
        sizes.insert(size.name, size.length as u64);
    }
    attempt_to_json(attempt, &search.cross_check.members, search.suite, &sizes)
}

/// Returns the JSON for an input and the replies to it. `sizes` has the input's sizes by name.
pub fn attempt_to_json(
    attempt: &Attempt,
    solutions: &[&Solution],
    suite: &Suite,
    sizes: &BTreeMap<String, u64>,
) -> Json {
    let mut times = BTreeMap::new();
    for (index, reply) in attempt.by_member() {
        let solution = &solutions[index].id;
        times.insert(solution, reply.time.unwrap_or_default().as_nanos() as u64);
    }
    json!({
        "input": input::to_json(&suite.problem.interface, &attempt.input),
        "answers": answers_to_json(attempt, solutions),
        "timesNs": times,
        "message": attempt.headline(solutions),
        "sizes": sizes,
        "caveat": validity_caveat(suite),
    })
}

/// Returns an object with each solution's answer, or else its verdict and the reason for that.
pub fn answers_to_json(attempt: &Attempt, solutions: &[&Solution]) -> Json {
    let mut answers = BTreeMap::new();
    for (index, reply) in attempt.by_member() {
        answers.insert(&solutions[index].id, reply_to_json(reply));
    }
    json!(answers)
}

fn reply_to_json(reply: &Reply) -> Json {
    match reply.answer() {
        Ok(answer) => json!(answer),
        Err(run_failure) => {
            let frames = crash::render_frames(&run_failure.trace);
            let message = format!("{}\n{frames}", run_failure.reason);
            json!({"verdict": run_failure.verdict.code(), "message": message.trim_end()})
        }
    }
}
