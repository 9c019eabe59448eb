//! The report of `verdikt run`: all that one solution did with one input.
//!
//! Unlike the report of a failed case in `verdikt test`, this one shows the whole answer and all
//! that was printed.

use serde_json::{Value as Json, json};

use super::fields::field;
use super::style::{BOLD, BOLD_RED, GREEN, paint, strip_styles};
use super::{failure, input, tree, units};
use crate::judge::Judgement;
use crate::model::{CapturedOutput, Outcome, Transcript, Value, Verdict};
use crate::problem::Interface;
use crate::workspace::Case;

const MAX_INPUT_CHARS: usize = 400;
/// The calls on a class are listed one by one only if there are at most this many.
const MAX_LISTED_CALLS: usize = 200;
const MAX_CALL_ARGUMENT_CHARS: usize = 40;
const MAX_CALL_RESULT_CHARS: usize = 80;

/// Whether an answer that is a small binary tree is also drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum DrawTree {
    Yes,
    No,
}

/// Renders the report for the terminal. The judgement has one case, whose input is `input`.
pub fn render_text(judgement: &Judgement, input: &[Value]) -> String {
    if let Some(output) = judgement.compile_error() {
        return failure::render_compiler_output(&judgement.name(), output);
    }
    let Some((case, outcome)) = judgement.outcomes().next() else {
        return String::new();
    };
    let interface = &judgement.suite.problem.interface;
    let mut text = heading(judgement, case, outcome);
    text += &field("input", input::render(interface, input, MAX_INPUT_CHARS));
    if let Some(transcript) = &outcome.transcript {
        text += &transcript_fields(interface, input, outcome, transcript);
    }
    if let Some(failure) = &outcome.failure {
        text += &failure::explain(failure);
    }
    if let Some(time) = outcome.time {
        text += &field("time", units::duration(time));
    }
    if let Some(bytes) = outcome.memory_bytes {
        text += &field("memory", units::bytes(bytes));
    }
    text
}

/// Returns the verdict to show. Returns `None` if the solution ran without a failure but nothing
/// could check its answer, because `AC` would then be misleading.
fn known_verdict(judgement: &Judgement, case: &Case, outcome: &Outcome) -> Option<Verdict> {
    let is_answer_checked = case.has_answer() || !judgement.suite.helpers.need_answers();
    if is_answer_checked || outcome.verdict().is_failure() {
        Some(outcome.verdict())
    } else {
        None
    }
}

fn heading(judgement: &Judgement, case: &Case, outcome: &Outcome) -> String {
    // An input that the user typed has no id.
    let name = if case.id.is_empty() {
        paint(BOLD, judgement.name())
    } else {
        paint(BOLD, judgement.trial_name(&case.id))
    };
    match known_verdict(judgement, case, outcome) {
        Some(verdict) if verdict.is_failure() => format!("{} {name}\n", paint(BOLD_RED, verdict)),
        Some(verdict) => format!("{} {name}\n", paint(GREEN, verdict)),
        None => format!("{name}\n"),
    }
}

/// Renders the transcript, which is all that the solution wrote, and its answer.
fn transcript_fields(
    interface: &Interface,
    input: &[Value],
    outcome: &Outcome,
    transcript: &Transcript,
) -> String {
    let mut text = String::new();
    if let Some(dialogue) = &transcript.dialogue {
        text += &printed_field("dialogue", &dialogue.lines);
    }
    text += &printed_field("printed", &transcript.printed);
    if let Some(run_failure) = outcome.run_failure() {
        text += &printed_field("output", &run_failure.output);
    }

    let Some(answer) = &transcript.answer else {
        return text;
    };
    // The output of an interactive solution is already shown, in the dialogue.
    let is_interactive = transcript.dialogue.is_some();
    if is_interactive && answer.as_bytes().is_empty() {
        return text;
    }
    // The explanation of a wrong answer already draws the tree, so it is not drawn here too.
    let draw_tree = match outcome.mismatch() {
        Some(_) => DrawTree::No,
        None => DrawTree::Yes,
    };
    text + &answer_field(interface, input, answer, draw_tree)
}

/// Renders one field, or returns an empty string if nothing was printed.
fn printed_field(label: &str, printed: &CapturedOutput) -> String {
    if printed.total_bytes() == 0 {
        return String::new();
    }
    field(label, printed.text())
}

/// Renders the whole answer, however long it is. For a class, it also lists each call with its
/// result.
pub fn answer_field(
    interface: &Interface,
    input: &[Value],
    answer: &Value,
    draw_tree: DrawTree,
) -> String {
    if interface.is_whole_program() {
        return field("output", String::from_utf8_lossy(answer.as_bytes()));
    }
    let mut lines = format!("{answer}\n");
    if draw_tree == DrawTree::Yes
        && let Some(drawing) = tree::draw_value(&interface.answer_type(input), answer)
    {
        lines += &drawing;
    }
    if let Some(class) = interface.class()
        && answer.items().len() <= MAX_LISTED_CALLS
    {
        for ((method, arguments), result) in class.calls(input).zip(answer.items()) {
            let arguments = Value::excerpt_of_all(arguments, MAX_CALL_ARGUMENT_CHARS);
            lines += &format!("  {}({arguments})", method.name);
            if *result != Value::Null {
                lines += &format!(" -> {}", result.excerpt(MAX_CALL_RESULT_CHARS));
            }
            lines.push('\n');
        }
    }
    field("answer", lines)
}

/// Returns the body of the JSON document.
pub fn to_json(judgement: &Judgement) -> Json {
    let mut body = empty_json();
    if let Some(output) = judgement.compile_error() {
        let report = failure::render_compiler_output(&judgement.name(), output);
        body["verdict"] = json!(Verdict::CompileError.code());
        body["message"] = json!(strip_styles(&report));
    }
    let Some((case, outcome)) = judgement.outcomes().next() else {
        return body;
    };
    if let Some(run_failure) = outcome.run_failure()
        && run_failure.output.total_bytes() > 0
    {
        // A program that did not finish has no answer, so its unfinished output is given instead.
        body["answer"] = json!(Value::text(run_failure.output.text()));
    }
    if let Some(transcript) = &outcome.transcript {
        body["printed"] = json!(transcript.printed.text());
        if let Some(answer) = &transcript.answer {
            body["answer"] = json!(answer);
        }
        if let Some(dialogue) = &transcript.dialogue {
            body["dialogue"] = json!(dialogue.lines.text());
        }
    }
    if let Some(failure) = &outcome.failure {
        body["message"] = json!(strip_styles(&failure::explain(failure)));
    }
    body["verdict"] = json!(known_verdict(judgement, case, outcome).map(Verdict::code));
    body["timeNs"] = json!(outcome.time.map(|time| time.as_nanos() as u64));
    body["memoryBytes"] = json!(outcome.memory_bytes);
    body
}

/// Returns the body of the JSON document for a solution that did not run. Every value is null.
pub fn empty_json() -> Json {
    json!({
        "answer": null,
        "printed": null,
        "dialogue": null,
        "verdict": null,
        "timeNs": null,
        "memoryBytes": null,
        "message": null,
    })
}
