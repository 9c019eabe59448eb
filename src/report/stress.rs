//! What `stress` found, for a person or a script.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::failure::{self, field, first_lines};
use super::style::{ALARM, BAD, GOOD, STRONG, paint, safe};
use super::table::table;
use super::units;
use crate::model::{Fault, Interface, Solution, Value};
use crate::stress::{Caveat, Hearing, Saved, Storage, Trouble};

const INPUT_CHARS: usize = 1000;

pub fn nothing(members: &[&Solution]) -> String {
    let verdict = match members {
        [_] => "no crash or limit found; one solution has no other to check its answers",
        _ => "nothing found",
    };
    paint(GOOD, verdict) + "\n"
}

/// `bless` is the command that fills in the problem's answers.
pub fn saved(saved: &Saved, has_reference: bool, bless: &str) -> String {
    let remark = match &saved.storage {
        Storage::Duplicate(id) => format!(" has this input already, as `{id}`"),
        Storage::Answered(answer) => format!(", expecting {}", answer.brief(60)),
        Storage::Unanswered => {
            let why = match has_reference {
                true => "the reference gave no answer",
                false => "there is no reference or clear majority",
            };
            format!(", without `expected`: {why}.\nWrite it in, or run `{bless}` once the solutions agree")
        }
    };
    field("saved", &safe(format_args!("{}{remark}", saved.path.display())))
}

pub fn counterexample(
    hearing: &Hearing,
    members: &[&Solution],
    interface: &Interface,
    first_size: usize,
    caveat: Option<Caveat>,
) -> String {
    let mut text =
        format!("{}\n{}", paint(ALARM, hearing.headline(members)), body(hearing, members, interface, false));
    if let (Some(Trouble::Disagreement { one, .. }), Some(mismatch)) = (&hearing.trouble, &hearing.mismatch) {
        let is_long = |answer: &Value| answer.size() > 8;
        if hearing.responses[*one].answer.as_ref().is_ok_and(is_long) {
            text += &field(
                "where",
                &safe(format_args!("taking {} as expected, {}", members[*one].id, mismatch.headline)),
            );
        }
        text.extend(mismatch.hint.as_ref().map(|hint| field("hint", &safe(hint))));
    }
    for (member, response) in
        members.iter().zip(&hearing.responses).filter(|(_, response)| response.printed.total_bytes() > 0)
    {
        text += &field(
            "printed",
            &safe(format_args!("by {}:\n{}", member.id, first_lines(&response.printed.text(), 10, 200))),
        );
    }
    if hearing.responses.iter().any(|response| response.answer.as_ref().is_err_and(Fault::is_overflow)) {
        text += &field("hint", failure::OVERFLOW_HINT);
    }
    let size = Value::size_of_all(&hearing.input);
    if size < first_size {
        text += &field("shrunk", &format!("from {first_size} numbers and characters to {size}"));
    }
    text.extend(caveat.map(|caveat| match caveat {
        Caveat::PassesAlone => field("hint", "this input passes alone, so a solution keeps state between calls (a static or a global), or is erratic"),
        Caveat::ShrinkingCutShort => field("hint", "there may be a smaller one; raise --shrink-time, or lower --max-size"),
    }));
    text
}

pub fn slowest(hearing: &Hearing, members: &[&Solution], interface: &Interface) -> String {
    format!("{}\n{}", paint(STRONG, hearing.headline(members)), body(hearing, members, interface, true))
}

fn body(hearing: &Hearing, members: &[&Solution], interface: &Interface, with_times: bool) -> String {
    let rows = members.iter().zip(&hearing.responses).map(|(member, response)| {
        let answer = match &response.answer {
            Ok(answer) => safe(answer.brief(200)),
            Err(fault) => paint(
                BAD,
                format_args!("{}: {}", fault.verdict, fault.reason.lines().next().unwrap_or_default()),
            ),
        };
        vec![
            safe(&member.id),
            if with_times { units::duration(response.time) } else { String::new() },
            answer,
        ]
    });
    let answers = table(&["solution", if with_times { "time" } else { "" }, "answer"], "<><", rows.collect());
    let answers: String = answers.lines().map(|line| format!("{}\n", &line[2..])).collect();
    field("input", &failure::input(interface, &hearing.input, INPUT_CHARS)) + &field("answers", &answers)
}

pub fn json(hearing: &Hearing, members: &[&Solution], interface: &Interface) -> Json {
    let by_solution = |describe: &dyn Fn(usize) -> Json| -> BTreeMap<_, _> {
        members.iter().enumerate().map(|(who, member)| (&member.id, describe(who))).collect()
    };
    json!({
        "input": interface.input_names().into_iter().zip(&hearing.input).collect::<BTreeMap<_, _>>(),
        "answers": by_solution(&|who| match &hearing.responses[who].answer {
            Ok(answer) => json!(answer),
            Err(fault) => json!({"verdict": fault.verdict.code(), "message": fault.reason}),
        }),
        "timesNs": by_solution(&|who| json!(hearing.responses[who].time.as_nanos() as u64)),
        "message": hearing.headline(members),
    })
}
