//! The result of one call of a program, before anyone has judged whether the answer is right.
//!
//! The program is either a function, or a *whole program* that reads standard input and writes
//! standard output. For a whole program, one call is one run.

use std::time::Duration;

use super::protocol::notice;
use crate::model::{CapturedOutput, Dialogue, RunFailure, Transcript, Value, Verdict};

/// What one call returned, printed and used.
#[derive(Debug)]
pub struct Reply {
    /// The answers, or the reason why there are none, such as a crash or a timeout.
    ///
    /// The list is never empty, and usually has one answer. When a call is repeated for timing,
    /// the list has each answer that differs from the previous one.
    pub answers: Result<Vec<Value>, RunFailure>,
    /// The time that is compared with the limit. It covers all repeats of the call, and excludes
    /// the time spent waiting for a core.
    pub time: Option<Duration>,
    /// How long the call waited for a core that other programs were using.
    pub wait_time: Duration,
    pub memory_bytes: Option<u64>,
    pub printed: CapturedOutput,
    /// What the solution and the interactor sent to each other, in an interactive problem.
    pub dialogue: Option<Box<Dialogue>>,
    /// The exit code of a whole program, unless the code is zero.
    pub exit_code: Option<i32>,
    /// The byte with which a whole program's runtime reported why it failed. See [`notice`].
    pub(super) notice: u8,
    /// Whether the call started from fresh state, so that no earlier call can have affected it.
    /// This is `false` for a whole program that ran in a runtime which had already started.
    pub ran_alone: bool,
    /// Whether a second run with the same input gave a different answer. That is tried only for
    /// code without run-time checks, where it points to a bug such as an uninitialised variable.
    pub is_nondeterministic: bool,
    /// Whether the call should be made again, because something other than the program might have
    /// caused the failure. The cause could be a pause, a signal from outside, or memory that
    /// earlier calls leaked.
    pub(super) needs_retry: bool,
}

impl Reply {
    /// Creates a reply with no measurements and no printed output.
    pub(super) fn new(answers: Result<Vec<Value>, RunFailure>) -> Self {
        Self {
            answers,
            time: None,
            wait_time: Duration::ZERO,
            memory_bytes: None,
            printed: CapturedOutput::default(),
            dialogue: None,
            exit_code: None,
            notice: notice::NONE,
            ran_alone: true,
            is_nondeterministic: false,
            needs_retry: false,
        }
    }

    /// Returns the first answer, or the failure.
    pub fn answer(&self) -> Result<&Value, &RunFailure> {
        self.answers.as_ref().map(|answers| &answers[0])
    }

    /// Returns why the call gave no answer, or `None` if it gave an answer.
    pub fn run_failure(&self) -> Option<&RunFailure> {
        self.answers.as_ref().err()
    }

    /// Returns the verdict of the failure, or `None` if the call gave an answer, right or wrong.
    pub(super) fn verdict(&self) -> Option<Verdict> {
        self.run_failure().map(|failure| failure.verdict)
    }

    /// Returns whether a whole program ended with an uncaught exception. Its exit code was then
    /// chosen by the runtime, and not by the program.
    pub fn has_uncaught_exception(&self) -> bool {
        // A stack overflow and a failed allocation count as uncaught exceptions too.
        self.notice != notice::NONE
    }

    pub fn transcript(&self) -> Transcript {
        Transcript {
            answer: self.answer().ok().cloned(),
            printed: self.printed.clone(),
            dialogue: self.dialogue.clone(),
        }
    }
}
