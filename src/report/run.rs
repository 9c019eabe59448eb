//! What one solution did with one input.

use serde_json::{Value as Json, json};

use super::failure::{self, field};
use super::style::{ALARM, GOOD, STRONG, paint, plain};
use super::units;
use crate::judge::Judgement;
use crate::model::{Outcome, Transcript, Value, Verdict};
use crate::problem::Interface;
use crate::workspace::Case;

const INPUT_CHARS: usize = 400;
/// A class's answer is shown call by call up to here, and as a list beyond.
const MAX_OPERATIONS: usize = 200;

/// Nothing where it ran well and nothing was expected.
fn verdict(judgement: &Judgement, case: &Case, outcome: &Outcome) -> Option<Verdict> {
    let is_judged = case.has_answer() || !judgement.suite.helpers.need_answers();
    Some(outcome.verdict()).filter(|verdict| verdict.is_failure() || is_judged)
}

pub fn text(judgement: &Judgement, input: &[Value]) -> String {
    if let Some(output) = judgement.compile_error() {
        return failure::compile_error(&judgement.name(), output);
    }
    let Some((case, outcome)) = judgement.outcomes().next() else {
        return String::new();
    };
    let interface = &judgement.suite.problem.interface;
    let name = if case.id.is_empty() {
        judgement.name()
    } else {
        judgement.trial_name(&case.id)
    };
    let code = verdict(judgement, case, outcome)
        .map(|verdict| paint(if verdict.is_failure() { ALARM } else { GOOD }, verdict) + " ");
    let mut text = format!("{}{}\n", code.unwrap_or_default(), paint(STRONG, name));
    text += &field("input", failure::input(interface, input, INPUT_CHARS));
    if let Some(Transcript {
        answer,
        printed,
        dialogue,
    }) = outcome.transcript.as_deref()
    {
        let output = outcome.fault().map(|fault| ("output", &*fault.output));
        let said = dialogue
            .as_ref()
            .map(|dialogue| ("dialogue", &dialogue.lines));
        for (label, printed) in itertools::chain!(said, [("printed", printed)], output) {
            text.extend((printed.total_bytes() > 0).then(|| field(label, printed.text())));
        }
        // A wrong tree is drawn below, under the expected one.
        let draws = outcome.mismatch().is_none();
        let answer = answer
            .as_ref()
            .filter(|answer| dialogue.is_none() || !answer.as_bytes().is_empty());
        text.extend(answer.map(|answer| self::answer(interface, input, answer, draws)));
    }
    text.extend(outcome.failure.as_deref().map(failure::explanation));
    text.extend(
        outcome
            .time
            .map(|time| field("time", units::duration(time))),
    );
    text.extend(
        outcome
            .memory_bytes
            .map(|bytes| field("memory", units::bytes(bytes))),
    );
    text
}

/// In full, however long it is.
pub fn answer(interface: &Interface, input: &[Value], answer: &Value, draws: bool) -> String {
    if interface.is_stream() {
        return field("output", String::from_utf8_lossy(answer.as_bytes()));
    }
    let mut lines = format!("{answer}\n");
    lines.extend(draws.then(|| failure::drawing(&interface.answer_type(input), answer)));
    if let Some(class) = interface
        .class()
        .filter(|_| answer.items().len() <= MAX_OPERATIONS)
    {
        for ((function, arguments), result) in class.calls(input).zip(answer.items()) {
            lines += &format!("  {}({})", function.name, Value::brief_all(arguments, 40));
            lines += &if *result == Value::Null {
                "\n".to_owned()
            } else {
                format!(" -> {}\n", result.brief(80))
            };
        }
    }
    field("answer", lines)
}

pub fn json(judgement: &Judgement) -> Json {
    let mut body = nothing();
    if let Some(output) = judgement.compile_error() {
        body["verdict"] = json!(Verdict::CompileError.code());
        body["message"] = json!(plain(&failure::compile_error(&judgement.name(), output)));
    }
    let Some((case, outcome)) = judgement.outcomes().next() else {
        return body;
    };
    let transcript = outcome.transcript.as_deref();
    let written = outcome
        .fault()
        .filter(|fault| fault.output.total_bytes() > 0);
    let written = written.map(|fault| Value::text(fault.output.text()));
    json!({
        "answer": transcript.and_then(|transcript| transcript.answer.as_ref()).or(written.as_ref()),
        "printed": transcript.map(|transcript| transcript.printed.text()),
        "dialogue": transcript.and_then(|transcript| Some(transcript.dialogue.as_ref()?.lines.text())),
        "verdict": verdict(judgement, case, outcome).map(Verdict::code),
        "timeNs": outcome.time.map(|time| time.as_nanos() as u64),
        "memoryBytes": outcome.memory_bytes,
        "message": outcome.failure.as_deref().map(|failure| plain(&failure::explanation(failure))),
    })
}

/// The document's keys where nothing ran.
pub fn nothing() -> Json {
    json!({"answer": null, "printed": null, "dialogue": null, "verdict": null, "timeNs": null, "memoryBytes": null, "message": null})
}
