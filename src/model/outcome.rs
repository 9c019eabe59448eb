use std::fmt;
use std::ops::Range;
use std::time::Duration;

use super::{Dialogue, Graph, Trace, Value};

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

/// What became of one solution on one case.
#[derive(Debug, Clone)]
pub struct Outcome {
    pub time: Option<Duration>,
    pub memory_bytes: Option<u64>,
    /// Why it is not accepted.
    pub failure: Option<Box<Failure>>,
    /// Only if it was asked for.
    pub transcript: Option<Box<Transcript>>,
}

/// All that a call gave and printed, right or wrong.
#[derive(Debug, Clone)]
pub struct Transcript {
    pub answer: Option<Value>,
    pub printed: Printed,
    pub dialogue: Option<Box<Dialogue>>,
}

impl Outcome {
    pub fn fault(&self) -> Option<&Fault> {
        if let Cause::Fault(fault) = &self.failure.as_ref()?.cause {
            Some(fault)
        } else {
            None
        }
    }

    pub fn fault_mut(&mut self) -> Option<&mut Fault> {
        if let Cause::Fault(fault) = &mut self.failure.as_mut()?.cause {
            Some(fault)
        } else {
            None
        }
    }

    pub fn mismatch(&self) -> Option<&Mismatch> {
        if let Cause::Wrong(mismatch) = &self.failure.as_ref()?.cause {
            Some(mismatch)
        } else {
            None
        }
    }

    pub fn reason_skipped(&self) -> Option<&str> {
        self.fault()
            .filter(|fault| fault.verdict == Verdict::Skipped)
            .map(|fault| &*fault.reason)
    }

    pub fn verdict(&self) -> Verdict {
        match self.failure.as_ref().map(|failure| &failure.cause) {
            None => Verdict::Accepted,
            Some(Cause::Wrong(_)) => Verdict::WrongAnswer,
            Some(Cause::Fault(fault)) => fault.verdict,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Failure {
    pub cause: Cause,
    pub printed: Printed,
    pub dialogue: Option<Box<Dialogue>>,
    /// The same case passed in a fresh process.
    pub passes_alone: bool,
    /// Code without run-time checks gave another answer in a second run.
    pub is_erratic: bool,
    /// In an input of several tests, the first with a wrong answer.
    pub test: Option<WrongTest>,
}

#[derive(Debug, Clone)]
pub struct WrongTest {
    /// From 1.
    pub number: usize,
    pub count: usize,
    /// Where it is in the input's text.
    pub stretch: Range<usize>,
}

impl Failure {
    pub fn new(cause: Cause, printed: Printed, dialogue: Option<Box<Dialogue>>) -> Box<Self> {
        Box::new(Self {
            cause,
            printed,
            dialogue,
            passes_alone: false,
            is_erratic: false,
            test: None,
        })
    }
}

#[derive(Debug, Clone)]
pub enum Cause {
    Wrong(Mismatch),
    Fault(Fault),
}

/// A call that gave no answer, or that was not made.
#[derive(Debug, Clone)]
pub struct Fault {
    pub verdict: Verdict,
    pub reason: String,
    /// What a whole program had written of its answer.
    pub output: Box<Printed>,
    pub trace: Box<Trace>,
}

impl Fault {
    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self {
            verdict,
            reason: reason.into(),
            output: Box::default(),
            trace: Box::default(),
        }
    }

    /// Whether it reads like the panic of one of Rust's overflow checks. That earns a hint, never a verdict.
    pub fn is_overflow(&self) -> bool {
        self.reason.contains("attempt to ") && self.reason.ends_with(" with overflow")
    }
}

/// A wrong answer, cut down to what a report shows, so that large answers are not kept.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Mismatch {
    pub headline: String,
    pub expected: Excerpt,
    pub actual: Excerpt,
    /// The index or the line number at which both excerpts start, if their lines have numbers.
    pub numbered_from: Option<usize>,
    pub hint: Option<String>,
    /// The expected answer and the actual one, if they are small trees.
    pub trees: [Option<Graph>; 2],
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Excerpt {
    pub lines: Vec<String>,
    pub lines_after: usize,
}

/// The two ends of what a solution wrote to stdout and stderr during one call.
#[derive(Debug, Clone, Default)]
pub struct Printed {
    head: Vec<u8>,
    tail: Vec<u8>,
    total_bytes: u64,
    is_whole: bool,
}

impl Printed {
    const KEPT_AT_EACH_END: usize = 1500;
    /// As much as a program may write. A dialogue, with its labels, can come to far more.
    const MAX_WHOLE: usize = 64 << 20;

    /// If it `is_whole`, it keeps the middle too.
    pub fn new(is_whole: bool) -> Self {
        Self {
            is_whole,
            ..Self::default()
        }
    }

    /// What it holds, leaving it ready for the next call.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.is_whole))
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.total_bytes += bytes.len() as u64;
        let room = if self.is_whole {
            Self::MAX_WHOLE
        } else {
            Self::KEPT_AT_EACH_END
        } - self.head.len();
        let (head, rest) = bytes.split_at(room.min(bytes.len()));
        self.head.extend_from_slice(head);
        self.tail
            .extend_from_slice(&rest[rest.len().saturating_sub(Self::KEPT_AT_EACH_END)..]);
        self.tail
            .drain(..self.tail.len().saturating_sub(Self::KEPT_AT_EACH_END));
    }

    pub fn total_bytes(&self) -> u64 {
        self.total_bytes
    }

    pub fn text(&self) -> String {
        let omitted = self.total_bytes - (self.head.len() + self.tail.len()) as u64;
        let gap = if omitted == 0 {
            String::new()
        } else {
            format!("\n… {omitted} bytes …\n")
        };
        String::from_utf8_lossy(&[&self.head, gap.as_bytes(), &self.tail].concat()).into_owned()
    }
}
