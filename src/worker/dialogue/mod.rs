//! Runs a solution against an interactor, and decides whose ending counts.
//!
//! Judges go by which of the two ended first, which is a race. Here it is a matter of cause: a solution that has
//! failed counts as first only if the interactor, having heard all that it said, waits for more.

mod party;
mod relay;

use self::party::Party;
use self::relay::Relay;
use super::convention::{CheckerFiles, CheckerResult};
use super::{Program, Reply, crash};
use crate::error::{Error, Result};
use crate::model::{CheckerStyle, Fault, Interactor, Value, Verdict};
use crate::words::shorten;

/// Threads are looked at one by one, so one look can miss a hand-over between two.
const LOOKS_TO_BE_SURE: usize = 2;
const MAX_ERROR_CHARS: usize = 6000;

/// Nothing unless the program has an interactor. `given` is the input, and then perhaps the case's answer.
///
/// The inner error is the interactor's on this input. The outer one would only be met again: the machine's, or a hang.
pub fn hold(program: &Program, given: &[Value]) -> Option<Result<Result<Reply>>> {
    let (interactor, built) = program
        .interface
        .interactor()
        .zip(program.interactor.as_deref())?;
    Some(converse([program, built], interactor, given))
}

fn converse(
    programs: [&Program; 2],
    interactor: &Interactor,
    given: &[Value],
) -> Result<Result<Reply>> {
    let interface = &programs[0].interface;
    let (input, answer) = given.split_at(interface.input_names().len());
    let text = interface.text_of(input);
    let text = text.map_or(&[][..], Value::as_bytes);
    let papers = CheckerFiles::lay_out(
        interactor.style,
        [text, answer.first().map_or(&[], Value::as_bytes), &[]],
    )?;
    let theirs = Party::start(programs[1], &papers.arguments(&interactor.arguments))?;
    let mut relay = Relay::new(Party::start(programs[0], &[])?, theirs, programs);

    relay.until(|relay| relay.solution.has_ended() || relay.interactor.has_ended())?;
    if relay.solution.fault().is_some() {
        relay.until(|relay| {
            relay.interactor.has_ended() || relay.interactor.waiting_looks >= LOOKS_TO_BE_SURE
        })?;
    }
    let has_failed_first = relay.solution.fault().is_some() && !relay.interactor.has_ended();
    // Kattis hears its interactor out even then, and minds if it breaks.
    if !has_failed_first || (interactor.style == CheckerStyle::Kattis && !relay.is_deadlocked) {
        relay.interactor.hang_up();
        relay.until(|relay| relay.interactor.has_ended())?;
        match objection(&relay, &papers, !text.is_empty()) {
            Ok(Some(fault)) if !has_failed_first => relay.solution.stop(fault),
            Ok(_) => relay.solution.hang_up(),
            Err(breakage) => {
                let report = format!(
                    "given {}, {breakage}\n{}",
                    Value::brief_all(input, 60),
                    relay.dialogue.lines.text()
                );
                let error = Error::at(
                    &interactor.path,
                    shorten(report.trim_end(), MAX_ERROR_CHARS),
                );
                let has_hung = relay
                    .interactor
                    .fault()
                    .is_some_and(|fault| fault.verdict == Verdict::TimeLimit);
                return if has_hung { Err(error) } else { Ok(Err(error)) };
            }
        }
        relay.until(|relay| relay.solution.has_ended())?;
    }

    let reply = relay.solution.reply.expect("it has ended");
    if reply.answers.is_err() && !super::are_intact(&programs[0].files) {
        return Err(crash::machine_error(programs[0], ""));
    }
    let answers = reply
        .answers
        .map(|_| vec![Value::from_bytes(papers.output())]);
    Ok(Ok(Reply {
        answers,
        dialogue: Some(relay.dialogue.into()),
        ..reply
    }))
}

/// What an interactor that has ended holds against the solution. Fails with how it is broken, and the remedy.
fn objection(
    relay: &Relay,
    papers: &CheckerFiles,
    has_input: bool,
) -> Result<Option<Fault>, String> {
    let reply = relay.interactor.reply.as_ref().expect("it has ended");
    let has_done_nothing =
        || has_input && relay.dialogue.heard.total_bytes() == 0 && papers.are_surely_ignored();
    let (what_happened, remedy, said) = match papers.ruling(reply) {
        Some(CheckerResult::Accepted) if !has_done_nothing() => return Ok(None),
        Some(CheckerResult::Accepted) => {
            let remedy = "make it a program that reads the file that its first argument names";
            (
                "it accepted without reading the input or saying anything".to_owned(),
                remedy.to_owned(),
                String::new(),
            )
        }
        Some(CheckerResult::Rejected(said)) => {
            let joint = if said.contains('\n') {
                ":\n"
            } else if said.is_empty() {
                ""
            } else {
                ": "
            };
            return Ok(Some(Fault::new(
                Verdict::WrongAnswer,
                format!("the interactor rejects it{joint}{said}"),
            )));
        }
        Some(CheckerResult::Broken(status, said)) => (
            format!("it failed with status {status}"),
            papers.remedy("interactor", reply),
            said,
        ),
        None => {
            let reason = reply
                .fault()
                .map(|fault| fault.reason.clone())
                .unwrap_or_default();
            (reason, "correct it".to_owned(), reply.printed.text())
        }
    };
    Err(format!("{what_happened}; {remedy}\n{said}")
        .trim_end()
        .to_owned())
}
