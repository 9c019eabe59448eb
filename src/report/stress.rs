//! What `stress` found, for a person or a script.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::failure::{self, KEEPS_STATE, field, first_lines, painted_field};
use super::style::{ALARM, BAD, GOOD, STRONG, paint, safe};
use super::table::table;
use super::{crash, units};
use crate::inputs::Extent;
use crate::model::{Fault, Value, Verdict};
use crate::stress::{Attempt, Caveat, Finding, Saved, Search, Storage, Trouble};
use crate::words::{listed, shell_word, shorten};
use crate::worker::Reply;
use crate::workspace::{Solution, Suite};

const INPUT_CHARS: usize = 1000;
/// A `TLE` on fewer numbers and characters is more likely an endless loop than a brute force.
const LARGE_INPUT: usize = 10;

pub fn finding(finding: &Finding, search: &Search) -> String {
    let (members, suite) = (&search.cross_check.members, search.suite);
    match finding {
        Finding::Nothing if suite.lacks_checker() => {
            paint(
                GOOD,
                "no crash or limit found; several answers are right, and only a checker can judge them",
            ) + "\n"
        }
        Finding::Nothing if members.len() > 1 || !suite.helpers.need_answers() => {
            paint(GOOD, "nothing found") + "\n"
        }
        Finding::Nothing => {
            paint(
                GOOD,
                "no crash or limit found; one solution has no other to check its answers",
            ) + "\n"
        }
        Finding::Slowest(attempt) => {
            let doubt = doubt(suite)
                .map(|doubt| field("caveat", doubt))
                .unwrap_or_default();
            paint(STRONG, attempt.headline(members))
                + "\n"
                + &body(attempt, members, suite)
                + &size_of(attempt, search)
                + &doubt
        }
        Finding::Counterexample {
            attempt,
            first_size,
            caveat,
        } => {
            let headline = paint(ALARM, attempt.headline(members));
            format!(
                "{headline}\n{}{}",
                body(attempt, members, suite),
                remarks(attempt, search, *first_size, *caveat)
            )
        }
    }
}

/// `bless` is the command that fills in the problem's answers.
pub fn saved(saved: &Saved, has_reference: bool, bless: &str) -> String {
    let why = if has_reference {
        "the reference gave no answer"
    } else {
        "there is no reference or clear majority"
    };
    let remark = match &saved.storage {
        Storage::Duplicate(id) => format!(" has this input already, as `{id}`"),
        Storage::Answered(answer) => format!(", expecting {}", answer.brief(60)),
        Storage::ForInteractor => String::new(),
        Storage::Unanswered => {
            format!(
                ", without `expected`: {why}.\nWrite it in, or run `{bless}` once the solutions agree"
            )
        }
    };
    field("saved", format!("{}{remark}", saved.path.display()))
}

/// Where the answers differ, and what was printed.
pub fn details(attempt: &Attempt, members: &[&Solution]) -> String {
    let faults = attempt.replies.iter().filter_map(Reply::fault);
    let mut text: String = faults.map(|fault| crash::fields(&fault.trace)).collect();
    let mut add = |label, remark: &str| text += &field(label, remark);
    if let (Some(Trouble::Disagreement { one, .. }), Some(mismatch)) =
        (&attempt.trouble, &attempt.mismatch)
    {
        if attempt.replies[0]
            .answer()
            .is_ok_and(|answer| answer.size() > 8)
        {
            add(
                "where",
                &format!(
                    "taking {} as expected, {}",
                    members[*one].id, mismatch.headline
                ),
            );
        }
        mismatch.hint.iter().for_each(|hint| add("hint", hint));
    }
    for (who, reply) in attempt.by_member() {
        if reply.is_erratic {
            add(
                "hint",
                &format!("{}: {}", members[who].id, crash::ERRATIC_HINT),
            );
        }
        if let Some(dialogue) = reply
            .dialogue
            .as_ref()
            .filter(|_| reply.fault().is_some() || attempt.mismatch.is_some())
        {
            add(
                "dialogue",
                &format!(
                    "with {}:\n{}",
                    members[who].id,
                    failure::both_ends(&dialogue.lines)
                ),
            );
        }
        let output = reply.fault().map(|fault| ("output", &*fault.output));
        for (label, printed) in output.into_iter().chain([("printed", &reply.printed)]) {
            if printed.total_bytes() > 0 {
                add(
                    label,
                    &format!(
                        "by {}:\n{}",
                        members[who].id,
                        first_lines(&printed.text(), 10, 200)
                    ),
                );
            }
        }
    }
    if attempt
        .replies
        .iter()
        .any(|reply| reply.fault().is_some_and(Fault::is_overflow))
    {
        add("hint", failure::OVERFLOW_HINT);
    }
    text
}

fn remarks(
    attempt: &Attempt,
    search: &Search,
    first_size: usize,
    caveat: Option<Caveat>,
) -> String {
    let mut text = details(attempt, &search.cross_check.members);
    let mut add = |label, remark: &str| text += &field(label, remark);
    let size = Value::size_of_all(&attempt.input);
    if size < first_size {
        add(
            "shrunk",
            &format!("from {first_size} numbers and characters to {size}"),
        );
    }
    let is_about_limits = attempt
        .trouble
        .as_ref()
        .is_some_and(Trouble::is_about_limits);
    match caveat {
        Some(Caveat::PassesAlone) if is_about_limits => add(
            "hint",
            &format!(
                "this input passes alone, so the solution is very near the limit, or {KEEPS_STATE}"
            ),
        ),
        Some(Caveat::PassesAlone) => add(
            "hint",
            &format!("this input passes alone, so a solution {KEEPS_STATE}"),
        ),
        Some(Caveat::ShrinkingCutShort) => add(
            "hint",
            "there may be a smaller one; raise --shrink-time, or lower --max-size",
        ),
        None => {}
    }
    if let Some(Trouble::Fault {
        who,
        verdict: Verdict::TimeLimit,
        ..
    }) = attempt.trouble
        && attempt.replies.iter().any(|reply| reply.answer().is_ok())
        && size > LARGE_INPUT
    {
        let id = &search.cross_check.members[who].id;
        add(
            "hint",
            &format!("if {id} is only a brute force, keep the inputs small with --max-size"),
        );
    }
    if let Some(doubt) = doubt(search.suite) {
        add("caveat", &doubt);
    } else if !search.suite.has_code_for_inputs() {
        let remedy = "say so with constraints in problem.json, or a validator";
        add(
            "hint",
            &format!("if the problem rules this input out, {remedy}"),
        );
    }
    if is_about_limits {
        size_of(attempt, search) + &text
    } else {
        text
    }
}

/// Why an input that was found may be one that the statement rules out.
pub fn doubt(suite: &Suite) -> Option<String> {
    let unread = &suite.problem.interface.constraints.unread;
    if !unread.is_empty() {
        let lines = listed(unread, |line| shorten(line, 300).into_owned());
        return Some(format!(
            "this input may break a rule of the statement that no constraint covers:\n{}",
            lines.trim_end()
        ));
    }
    let name = shell_word(&suite.problem.name);
    let remedy = format!("`verdikt add {name}` reads them from a pasted statement");
    suite.allows_any_input().then(|| {
        format!(
            "this problem has no constraints, so its statement may rule this input out;\n{remedy}"
        )
    })
}

fn size_of(attempt: &Attempt, search: &Search) -> String {
    let shown = |Extent {
                     name,
                     reached,
                     most,
                 }| match most {
        Some(most) if most == reached => format!("{name} = {reached}, the most allowed"),
        Some(most) => format!("{name} = {reached}, of at most {most}"),
        None => format!("{name} = {reached}"),
    };
    let lines = search
        .extents(&attempt.input)
        .into_iter()
        .map(shown)
        .join("\n");
    if lines.is_empty() {
        lines
    } else {
        field("size", lines)
    }
}

/// Times are shown where nothing went wrong.
pub fn body(attempt: &Attempt, members: &[&Solution], suite: &Suite) -> String {
    let has_times = attempt.trouble.is_none();
    let mut rows = Vec::new();
    for (who, reply) in attempt.by_member() {
        let answer = match reply.answer() {
            Ok(_) if !suite.helpers.need_answers() => paint(GOOD, Verdict::Accepted),
            Ok(answer) => safe(answer.brief(200)),
            Err(Fault {
                verdict, reason, ..
            }) => paint(
                BAD,
                format!("{verdict}: {}", reason.lines().next().unwrap_or("")),
            ),
        };
        let time = reply.time.filter(|_| has_times).map(units::duration);
        rows.push(vec![
            safe(&members[who].id),
            time.unwrap_or_default(),
            answer,
        ]);
    }
    let answers = table(
        &["solution", if has_times { "time" } else { "" }, "answer"],
        "<><",
        rows,
    );
    let answers: String = answers
        .lines()
        .map(|line| format!("{}\n", &line[2..]))
        .collect();
    field(
        "input",
        failure::input(&suite.problem.interface, &attempt.input, INPUT_CHARS),
    ) + &painted_field("answers", &answers)
}

pub fn json(attempt: &Attempt, search: &Search) -> Json {
    let sizes = search
        .extents(&attempt.input)
        .into_iter()
        .map(|extent| (extent.name, extent.reached as u64));
    attempt_json(
        attempt,
        &search.cross_check.members,
        search.suite,
        sizes.collect(),
    )
}

pub fn attempt_json(
    attempt: &Attempt,
    members: &[&Solution],
    suite: &Suite,
    sizes: BTreeMap<String, u64>,
) -> Json {
    let (mut answers, mut times) = (BTreeMap::new(), BTreeMap::new());
    for (who, reply) in attempt.by_member() {
        let fault = |fault: &Fault| {
            let message = format!("{}\n{}", fault.reason, crash::frames(&fault.trace));
            json!({"verdict": fault.verdict.code(), "message": message.trim_end()})
        };
        answers.insert(
            &members[who].id,
            reply.answer().map_or_else(fault, |answer| json!(answer)),
        );
        times.insert(
            &members[who].id,
            reply.time.unwrap_or_default().as_nanos() as u64,
        );
    }
    let input = BTreeMap::from_iter(
        suite
            .problem
            .interface
            .input_names()
            .into_iter()
            .zip(&attempt.input),
    );
    json!({
        "input": input,
        "answers": answers,
        "timesNs": times,
        "message": attempt.headline(members),
        "sizes": sizes,
        "caveat": doubt(suite),
    })
}
