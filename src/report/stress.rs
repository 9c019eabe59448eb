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

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::failure::{CHANGING_ANSWER_HINT, KEEPS_STATE, OVERFLOW_HINT};
use super::fields::{field, first_and_last_lines, first_lines, painted_field};
use super::style::{BOLD, BOLD_RED, GREEN, RED, paint};
use super::table::{self, Column};
use super::{crash, input, units};
use crate::model::{CapturedOutput, RunFailure, Value, Verdict};
use crate::stress::{Attempt, Caveat, Finding, SaveOutcome, SavedCase, Search, SearchFailure};
use crate::words::terminal_safe;
use crate::words::{indented_list, shell_quote, shorten};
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
/// A `TLE` on an input of up to this many numbers and characters more likely comes from an endless
/// loop than from a slow brute force.
const MAX_TINY_INPUT_SIZE: usize = 10;

/// Renders the result of a search for the terminal.
pub fn render_finding(finding: &Finding, search: &Search) -> String {
    let solutions = &search.cross_check.members;
    let suite = search.suite;
    match finding {
        Finding::Nothing => paint(GREEN, nothing_found_message(search)) + "\n",
        Finding::Slowest(attempt) => {
            let mut text = paint(BOLD, attempt.headline(solutions)) + "\n";
            text += &input_and_answers(attempt, solutions, suite);
            text += &size_field(attempt, search);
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
            text += &input_and_answers(attempt, solutions, suite);
            if exceeds_a_limit(attempt) {
                text += &size_field(attempt, search);
            }
            text += &details(attempt, solutions);
            text += &shrinking_fields(attempt, *original_size, *caveat);
            text += &advice_fields(attempt, search);
            text
        }
    }
}

/// Returns the line for a search that found nothing. If the search had no way to check answers,
/// the line says so.
fn nothing_found_message(search: &Search) -> &'static str {
    let has_several_solutions = search.cross_check.members.len() > 1;
    let has_interactor = !search.suite.helpers.need_answers();
    if search.suite.lacks_checker() {
        "no crash or exceeded limit found; the answers were not checked, \
         because several answers are right and the problem has no checker"
    } else if has_several_solutions || has_interactor {
        "nothing found"
    } else {
        "no crash or exceeded limit found; the answers were not checked, \
         because there is no second solution to compare with"
    }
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
fn size_field(attempt: &Attempt, search: &Search) -> String {
    let mut lines = Vec::new();
    for size in search.measure_lengths(&attempt.input) {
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
    // It is not known which solution is right. The difference is described as if the first one
    // were.
    let Some(SearchFailure::Disagreement { first: trusted, .. }) = &attempt.failure else {
        return text;
    };
    let Some(mismatch) = &attempt.mismatch else {
        return text;
    };
    if let Ok(first_answer) = attempt.replies[0].answer()
        && first_answer.size() > MAX_SHORT_ANSWER_SIZE
    {
        let trusted = &solutions[*trusted].id;
        text += &field(
            "where",
            format!("if {trusted} is right: {}", mismatch.headline),
        );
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

/// Renders how much smaller the counterexample was made, and what stopped the shrinking.
fn shrinking_fields(attempt: &Attempt, original_size: usize, caveat: Option<Caveat>) -> String {
    let mut text = String::new();
    let size = Value::size_of_all(&attempt.input);
    if size < original_size {
        text += &field(
            "shrunk",
            format!("from {original_size} numbers and characters to {size}"),
        );
    }
    let hint = match caveat {
        None => return text,
        Some(Caveat::PassesAlone) if exceeds_a_limit(attempt) => format!(
            "this input passes when run alone, so the solution is very near the limit, \
             or {KEEPS_STATE}"
        ),
        Some(Caveat::PassesAlone) => {
            format!("this input passes when run alone, so a solution {KEEPS_STATE}")
        }
        Some(Caveat::ShrinkingCutShort) => {
            "a smaller input may fail too; raise --shrink-time, or lower --max-size".to_owned()
        }
    };
    text + &field("hint", hint)
}

/// Renders what the user can do if the counterexample does not show a real bug.
fn advice_fields(attempt: &Attempt, search: &Search) -> String {
    let mut text = String::new();
    if let Some(index) = likely_brute_force(attempt) {
        let solution = &search.cross_check.members[index].id;
        let hint =
            format!("if {solution} is only a brute force, keep the inputs small with --max-size");
        text += &field("hint", hint);
    }
    if let Some(caveat) = validity_caveat(search.suite) {
        text += &field("caveat", caveat);
    } else if !search.suite.has_validator_or_generator() {
        let hint = "if the problem does not allow this input, \
                    add a constraint to problem.json, or write a validator";
        text += &field("hint", hint);
    }
    text
}

/// Returns the index of a solution that ran out of time on a large input which another solution
/// answered, or `None` if something else went wrong.
fn likely_brute_force(attempt: &Attempt) -> Option<usize> {
    let Some(SearchFailure::RunFailed {
        member, verdict, ..
    }) = attempt.failure
    else {
        return None;
    };
    let is_answered = attempt.replies.iter().any(|reply| reply.answer().is_ok());
    let is_large = Value::size_of_all(&attempt.input) > MAX_TINY_INPUT_SIZE;
    if verdict == Verdict::TimeLimit && is_answered && is_large {
        Some(member)
    } else {
        None
    }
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
    None
}

/// Lists, one on each line, the statement's rules that could not be turned into constraints.
pub fn list_unread_rules(suite: &Suite) -> String {
    let rules = &suite.problem.interface.constraints.unread;
    let lines = indented_list(rules, |rule| shorten(rule, MAX_RULE_CHARS).into_owned());
    lines.trim_end().to_owned()
}

/// Renders the field that says where `--save` stored the input. `reference` is the value of
/// `--reference`, and `bless_command` is the command that fills in the problem's missing answers.
pub fn saved_field(saved: &SavedCase, reference: Option<&str>, bless_command: &str) -> String {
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
            let reason = match reference {
                Some(_) => "the reference gave no answer",
                None => "no answer has a clear majority, and no --reference was given",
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
    let mut answers = BTreeMap::new();
    let mut times = BTreeMap::new();
    for (index, reply) in attempt.by_member() {
        let solution = &solutions[index].id;
        answers.insert(solution, reply_to_json(reply));
        times.insert(solution, reply.time.unwrap_or_default().as_nanos() as u64);
    }
    json!({
        "input": input::to_json(&suite.problem.interface, &attempt.input),
        "answers": answers,
        "timesNs": times,
        "message": attempt.headline(solutions),
        "sizes": sizes,
        "caveat": validity_caveat(suite),
    })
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
