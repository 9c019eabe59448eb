//! Runs one case of an interactive problem, and decides the result.
//!
//! The solution talks to the *interactor*, which is the problem's own program. The output of each
//! program is the input of the other. The interactor's exit status accepts or rejects the solution.
//!
//! Both programs can end badly in the same case. For example, a solution may print nonsense and
//! then crash. Online judges go by the program that ended first, which is a race. Here, the
//! interactor always receives all of the solution's output before anything is decided. The
//! solution's crash decides the result unless the interactor rejects that output.
//!
//! | The interactor | The solution | Result |
//! |---|---|---|
//! | Accepts | Exits with 0, within the limits | Accepted |
//! | Accepts | Fails, before or after | The solution's failure |
//! | Rejects | Does anything, and is stopped | `WA` |
//! | Waits for input | Has exited with 0 | The interactor's input is closed, and the interactor decides |
//! | Waits for input | Has failed | The solution's failure |
//! | Waits for input | Waits for input too | `TLE` |
//!
//! A rejection is returned as a [`RunFailure`] with the verdict `WA`, so callers need no special
//! case for interactive problems. [`relay`] passes the bytes on, and [`participant`] runs one
//! program.

mod participant;
mod relay;

use self::participant::Participant;
use self::relay::Relay;
use super::crash;
use crate::error::Error;
use crate::model::{CheckerStyle, Interactor, RunFailure, Value, Verdict};
use crate::words::shorten;
use crate::worker::checker_protocol::{CheckerFiles, CheckerResult};
use crate::worker::program::{Program, are_intact};
use crate::worker::reply::Reply;

const MAX_ERROR_CHARS: usize = 6000;
const MAX_QUOTED_INPUT_CHARS: usize = 60;

/// Why a case could not be judged.
pub enum DialogueError {
    /// The interactor failed on this input. It may still work on other inputs.
    OnThisInput(Error),
    /// Other inputs would fail too: something is wrong with the machine, or the interactor hangs.
    Fatal(Error),
}

impl From<Error> for DialogueError {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

/// Runs `solution` against `interactor`.
///
/// `values` holds the case's input, followed by its stored answer if it has one. The answer in the
/// returned reply is the text that the interactor wrote for the problem's checker.
pub fn run(
    solution: &Program,
    interactor: &Program,
    settings: &Interactor,
    values: &[Value],
) -> Result<Reply, DialogueError> {
    let interface = &solution.interface;
    let (input, answer) = values.split_at(interface.input_names().len());
    let input_text = interface
        .input_text(input)
        .map(Value::as_bytes)
        .unwrap_or_default();
    let answer_text = answer.first().map(Value::as_bytes).unwrap_or_default();
    // The output file starts empty, and the interactor may write to it.
    let output_text = &[];
    let files = CheckerFiles::create(settings.style, [input_text, answer_text, output_text])?;

    let running_interactor = Participant::start(interactor, &files.arguments(&settings.arguments))?;
    let running_solution = Participant::start(solution, &[])?;
    let mut relay = Relay::new(running_solution, running_interactor);

    relay.run_until(|relay| relay.solution.has_ended() || relay.interactor.has_ended())?;
    if relay.solution.has_failed() {
        // The interactor may still reject what the solution wrote before it failed.
        relay.run_until(|relay| {
            relay.interactor.has_ended() || relay.interactor.is_surely_waiting()
        })?;
    }
    let solution_failed_first = relay.solution.has_failed() && !relay.interactor.has_ended();

    // The Kattis judge lets the interactor finish even after the solution has failed, and it is an
    // error if the interactor then crashes or gives no decision. We do the same for an interactor
    // in the Kattis style.
    let must_always_finish = settings.style == CheckerStyle::Kattis && !relay.is_deadlocked;
    if !solution_failed_first || must_always_finish {
        relay.interactor.close_input();
        relay.run_until(|relay| relay.interactor.has_ended())?;
        match interactor_decision(&relay, &files, input_text) {
            Decision::Rejected(failure) if !solution_failed_first => relay.solution.stop(failure),
            // If the solution failed first, that failure stands, even after a rejection.
            Decision::Rejected(_) | Decision::Accepted => relay.solution.close_input(),
            Decision::Broken(description) => {
                return Err(broken_interactor(&relay, settings, input, &description));
            }
        }
        relay.run_until(|relay| relay.solution.has_ended())?;
    }

    let mut reply = relay.solution.reply.expect("the solution has ended");
    if reply.answers.is_ok() {
        reply.answers = Ok(vec![Value::from_bytes(files.read_output())]);
    } else if !are_intact(&solution.build_files) {
        return Err(DialogueError::Fatal(crash::damaged_build()));
    }
    reply.dialogue = Some(Box::new(relay.dialogue));
    Ok(reply)
}

/// What the interactor decided about the solution.
enum Decision {
    Accepted,
    Rejected(RunFailure),
    /// The interactor did not work. The text says what happened and what the user should do.
    Broken(String),
}

/// Interprets how the interactor ended.
fn interactor_decision(relay: &Relay, files: &CheckerFiles, input_text: &[u8]) -> Decision {
    let reply = relay
        .interactor
        .reply
        .as_ref()
        .expect("the interactor has ended");
    match files.interpret(reply) {
        Some(CheckerResult::Accepted) => {
            let has_sent_nothing = relay.dialogue.interactor_output.total_bytes() == 0;
            if has_sent_nothing && !input_text.is_empty() && files.were_never_read() {
                let description = "the interactor accepted without reading the input or writing \
                    anything; make the interactor read the file named by its first argument";
                return Decision::Broken(description.to_owned());
            }
            Decision::Accepted
        }
        Some(CheckerResult::Rejected(message)) => Decision::Rejected(rejection(&message)),
        Some(CheckerResult::Broken(status, message)) => {
            let advice = files.advice("interactor", reply);
            Decision::Broken(format!(
                "the interactor failed with status {status}; {advice}\n{message}"
            ))
        }
        // The interactor crashed, or was stopped at a limit.
        None => {
            let reason = reply.run_failure().map(|failure| failure.reason.as_str());
            Decision::Broken(format!(
                "{}; correct the interactor\n{}",
                reason.unwrap_or_default(),
                reply.printed.text()
            ))
        }
    }
}

fn rejection(message: &str) -> RunFailure {
    let summary = "the interactor rejected the solution";
    let reason = if message.is_empty() {
        summary.to_owned()
    } else if message.contains('\n') {
        format!("{summary}:\n{message}")
    } else {
        format!("{summary}: {message}")
    };
    RunFailure::new(Verdict::WrongAnswer, reason)
}

/// Creates the error for an interactor that did not work. The error quotes the input and all that
/// the two programs sent to each other.
fn broken_interactor(
    relay: &Relay,
    settings: &Interactor,
    input: &[Value],
    description: &str,
) -> DialogueError {
    let message = format!(
        "on the input {}, {}\n{}",
        Value::excerpt_of_all(input, MAX_QUOTED_INPUT_CHARS),
        description.trim_end(),
        relay.dialogue.lines.text()
    );
    let error = Error::at(&settings.path, shorten(message.trim_end(), MAX_ERROR_CHARS));
    match relay.interactor.failure() {
        // An interactor that hangs would probably hang on every other input too.
        Some(failure) if failure.verdict == Verdict::TimeLimit => DialogueError::Fatal(error),
        _ => DialogueError::OnThisInput(error),
    }
}
