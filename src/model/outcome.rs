//! The result of running one solution on one case: its verdict, and what a report needs to explain
//! a failure.

use std::fmt;
use std::ops::Range;
use std::time::Duration;

use super::{CapturedOutput, Dialogue, Graph, Trace, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    Skipped,
}

impl Verdict {
    pub const FAILING: [Self; 6] = [
        Self::WrongAnswer,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::CompileError,
    ];

    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::Skipped => "SKIP",
        }
    }

    pub fn is_failure(self) -> bool {
        Self::FAILING.contains(&self)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

/// The result of one solution on one case.
#[derive(Debug, Clone)]
pub struct Outcome {
    pub time: Option<Duration>,
    pub memory_bytes: Option<u64>,
    /// This is `None` if the solution passed the case.
    pub failure: Option<Box<Failure>>,
    /// This is kept only for commands that show it, such as `verdikt run`.
    pub transcript: Option<Box<Transcript>>,
}

/// Everything that a solution returned and printed, whether it was right or wrong.
#[derive(Debug, Clone)]
pub struct Transcript {
    pub answer: Option<Value>,
    pub printed: CapturedOutput,
    pub dialogue: Option<Box<Dialogue>>,
}

impl Outcome {
    /// Creates the outcome of a case that gets `SKIP`.
    pub fn skipped(reason: impl Into<String>) -> Self {
        let cause = FailureCause::NoAnswer(RunFailure::new(Verdict::Skipped, reason));
        Self {
            time: None,
            memory_bytes: None,
            failure: Some(Failure::new(cause, CapturedOutput::default(), None)),
            transcript: None,
        }
    }

    /// Returns why the solution gave no answer, or `None` if it gave one.
    pub fn run_failure(&self) -> Option<&RunFailure> {
        match &self.failure.as_ref()?.cause {
            FailureCause::NoAnswer(failure) => Some(failure),
            FailureCause::WrongAnswer(_) => None,
        }
    }

    pub fn run_failure_mut(&mut self) -> Option<&mut RunFailure> {
        match &mut self.failure.as_mut()?.cause {
            FailureCause::NoAnswer(failure) => Some(failure),
            FailureCause::WrongAnswer(_) => None,
        }
    }

    /// Returns how the answer is wrong, or `None` if the verdict is not `WA`.
    pub fn mismatch(&self) -> Option<&Mismatch> {
        match &self.failure.as_ref()?.cause {
            FailureCause::WrongAnswer(mismatch) => Some(mismatch),
            FailureCause::NoAnswer(_) => None,
        }
    }

    /// Returns why the case was skipped, or `None` if its verdict is not `SKIP`.
    pub fn reason_skipped(&self) -> Option<&str> {
        let failure = self.run_failure()?;
        if failure.verdict == Verdict::Skipped {
            Some(&failure.reason)
        } else {
            None
        }
    }

    pub fn verdict(&self) -> Verdict {
        let Some(failure) = &self.failure else {
            return Verdict::Accepted;
        };
        match &failure.cause {
            FailureCause::WrongAnswer(_) => Verdict::WrongAnswer,
            FailureCause::NoAnswer(run_failure) => run_failure.verdict,
        }
    }
}

/// Why a solution did not pass a case, with the evidence that a report shows.
#[derive(Debug, Clone)]
pub struct Failure {
    pub cause: FailureCause,
    pub printed: CapturedOutput,
    pub dialogue: Option<Box<Dialogue>>,
    /// Whether the same case passed in a new process, which shows that the solution keeps state between
    /// calls.
    pub passes_alone: bool,
    /// Whether a second run gave a different answer. That run is made only for languages without
    /// run-time checks, where a changing answer suggests undefined behaviour.
    pub is_nondeterministic: bool,
    /// If the input holds several tests, this is the first one with a wrong answer.
    pub test: Option<WrongTest>,
}

/// One test of a program's input that starts with a count and then holds that many tests.
#[derive(Debug, Clone)]
pub struct WrongTest {
    /// The test's number, counted from 1.
    pub number: usize,
    /// How many tests the input has.
    pub count: usize,
    /// The bytes of the input that hold this test.
    pub input_range: Range<usize>,
}

impl Failure {
    pub fn new(
        cause: FailureCause,
        printed: CapturedOutput,
        dialogue: Option<Box<Dialogue>>,
    ) -> Box<Self> {
        Box::new(Self {
            cause,
            printed,
            dialogue,
            passes_alone: false,
            is_nondeterministic: false,
            test: None,
        })
    }
}

#[derive(Debug, Clone)]
pub enum FailureCause {
    WrongAnswer(Mismatch),
    NoAnswer(RunFailure),
}

/// Why a solution gave no answer: it crashed, exceeded a limit, did not compile, or was skipped.
#[derive(Debug, Clone)]
pub struct RunFailure {
    pub verdict: Verdict,
    pub reason: String,
    /// What a stdin/stdout program had written to its output before it failed.
    pub output: Box<CapturedOutput>,
    pub trace: Box<Trace>,
}

impl RunFailure {
    /// The reason for a stack overflow starts with this text. The drivers under `language/` write
    /// exactly the same text in their crash reports.
    pub const STACK_OVERFLOW: &str = "stack overflow: it recursed too deep";
    /// The reason for the `TLE` of an interactive solution that was not computing, but waiting.
    pub const DEADLOCK: &str = "the solution and the interactor were each waiting for the other";

    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self {
            verdict,
            reason: reason.into(),
            output: Box::default(),
            trace: Box::default(),
        }
    }

    /// Returns whether the solution ran out of time, memory or stack. A right solution can do that
    /// on an input that is too large for it, so such a failure does not show a bug.
    pub fn is_out_of_resources(&self) -> bool {
        match self.verdict {
            // More time would not end a deadlock.
            Verdict::TimeLimit => self.reason != Self::DEADLOCK,
            Verdict::MemoryLimit => true,
            Verdict::RuntimeError => self.reason.starts_with(Self::STACK_OVERFLOW),
            _ => false,
        }
    }

    /// Returns whether the reason looks like the panic of a Rust overflow check. A solution can
    /// print the same words itself, so use this only to choose a hint, and never to decide a verdict.
    pub fn is_overflow(&self) -> bool {
        self.reason.contains("attempt to ") && self.reason.ends_with(" with overflow")
    }
}

/// A wrong answer, cut down to the parts that a report shows. Large answers are not kept whole.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Mismatch {
    /// One line that says what differs, such as "expected 4, got 2".
    pub headline: String,
    pub expected: Excerpt,
    pub actual: Excerpt,
    /// The list index or the line number at which both excerpts start. If this is `None`, the
    /// report does not number their lines.
    pub numbered_from: Option<usize>,
    pub hint: Option<String>,
    /// The expected answer and the actual one, if they are trees that are small enough to draw.
    pub trees: [Option<Graph>; 2],
}

/// The lines of an answer around its first difference.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Excerpt {
    pub lines: Vec<String>,
    /// How many further lines were left out at the end.
    pub lines_after: usize,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_time_memory_and_stack_are_resources() {
        let located_overflow = format!("{} at a.py:3", RunFailure::STACK_OVERFLOW);
        for (verdict, reason, expected) in [
            (Verdict::TimeLimit, "it ran past the time limit", true),
            (Verdict::MemoryLimit, "it needed more memory", true),
            (Verdict::RuntimeError, &located_overflow, true),
            (Verdict::RuntimeError, "it panicked: stack overflow", false),
            (Verdict::TimeLimit, RunFailure::DEADLOCK, false),
            (Verdict::OutputLimit, "the answer is over 128 MB", false),
            (Verdict::Skipped, "skipped after 3 TLEs", false),
        ] {
            let failure = RunFailure::new(verdict, reason);
            assert_eq!(failure.is_out_of_resources(), expected, "{reason}");
        }
    }
}
