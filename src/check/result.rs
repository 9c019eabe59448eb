//! What `verdikt check` concludes about one solution.
//!
//! A *finding* is an input on which the solution fails. A *gap* is a reason why the check may have
//! missed a bug, or why a finding may be no bug.

use std::rc::Rc;

use crate::inputs::UnreachedSize;
use crate::model::{Outcome, RunFailure, Verdict};
use crate::stress::{Attempt, Caveat, Evidence, SavedCase, SearchFailure};
use crate::worker::Reply;
use crate::workspace::{Case, Solution};

/// The result of checking one solution.
pub struct SolutionCheck<'a> {
    pub solution: &'a Solution,
    /// Whether the user asked to check this solution. Any other solution runs only so that answers
    /// can be compared with its answers.
    pub is_candidate: bool,
    pub finding: Option<CheckFinding<'a>>,
    /// The gaps, starting with the one to close first. A solution that has failed has none.
    pub gaps: Vec<Gap>,
    /// How many stored cases the solution passed.
    pub stored_cases_passed: usize,
    /// What the solution was run on in the search among generated inputs.
    pub evidence: Evidence,
    /// How many different inputs that search made.
    pub(super) distinct_inputs: u64,
    /// Whether the solution's answer was compared on every valid input.
    pub is_exhaustive: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CheckStatus {
    Passed,
    Failed,
    Inconclusive,
}

#[derive(Clone)]
pub struct CheckFinding<'a> {
    pub kind: FindingKind,
    /// Whether the solution only ran out of time, memory or stack. The answers that it finishes
    /// may then still be right.
    pub is_out_of_resources: bool,
    pub source: FindingSource<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FindingKind {
    Wrong,
    /// Two solutions give different answers, and nothing says which is right.
    Disagree,
    Crash,
    Slow,
    Memory,
    Compile,
}

/// Where a finding comes from, with all that a report shows of it.
#[derive(Clone)]
pub enum FindingSource<'a> {
    /// The solution does not compile, and this is the compiler's output.
    Compiler(String),
    StoredCase(CaseFailure<'a>),
    Search(Rc<Counterexample<'a>>),
}

/// A stored case that a solution fails.
#[derive(Clone)]
pub struct CaseFailure<'a> {
    pub case: &'a Case,
    pub outcome: Outcome,
    pub mode: CaseMode,
}

/// The ways in which the stored cases are run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CaseMode {
    /// One after another in one process, as in `verdikt test`.
    InOrder,
    /// Each in a new process.
    Alone,
    /// With the language's run-time checks.
    Sanitized,
}

/// A generated input on which something went wrong. Several solutions can share one.
pub struct Counterexample<'a> {
    pub attempt: Attempt,
    /// The solutions of the search. `attempt` refers to them by their index in this list.
    pub solutions: Vec<&'a Solution>,
    /// The number of values in the input before it was shrunk.
    pub original_size: usize,
    pub caveat: Option<Caveat>,
    /// The reasons why this may be no real failure, as when the input may be invalid.
    pub doubts: Vec<Gap>,
    /// Whether the solutions were built with run-time checks.
    pub is_sanitized: bool,
    pub saved: Option<SavedCase>,
}

/// Something that a check could not test, or could not be sure of.
#[derive(Clone)]
pub enum Gap {
    /// The solution could not be run, for this reason.
    NotRun(String),
    /// The solution could not be built with run-time checks, for this reason.
    NotSanitized(String),
    /// An error in the problem's files or on the machine stopped a part of the check.
    Error,
    /// Nothing describes the input of a stdin/stdout problem, so no input can be generated.
    NoFormat,
    /// Nothing says which inputs are valid.
    NoConstraints,
    /// The constraints do not bound these values.
    Unbounded(Vec<String>),
    /// The statement has rules that no constraint covers.
    Unread,
    /// Several answers are right, and no checker recognises them.
    NoChecker,
    /// The problem has no other solution that could check the answers.
    NoReference,
    /// Every other solution has failed, or could not be run.
    OthersFailed,
    /// A reference fails on the input of the finding, so that input may be invalid.
    ReferenceFailed,
    /// This other solution disagrees, and only a majority speaks against it.
    Disputed(String),
    /// The solution failed once, and that failure was not seen again in a new process.
    Unconfirmed,
    /// The interactor may be unable to judge a generated input, for this reason.
    InteractorInDoubt(String),
    /// Only this many different inputs were compared.
    TooFewInputs(u64),
    /// The time ran out after only this many inputs of the search for the slowest input.
    TooFewLargeInputs(u64),
    /// No input was made at the bounds of these sizes.
    SizesNotReached(Vec<UnreachedSize>),
    /// The solution was nearly too slow on an input that is well below the largest size.
    SlowBelowLargestSize,
    /// At the bounds of these sizes, an input has more values than verdikt generates.
    SizesTooLarge(Vec<UnreachedSize>),
}

impl Gap {
    /// Returns the gap's `kind` in JSON.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::NotRun(_) | Self::NotSanitized(_) | Self::Error => "not-run",
            Self::NoFormat | Self::NoConstraints | Self::Unbounded(_) => "no-constraints",
            Self::Unread => "unread",
            Self::NoChecker => "no-checker",
            Self::NoReference | Self::OthersFailed | Self::ReferenceFailed | Self::Disputed(_) => {
                "no-reference"
            }
            Self::Unconfirmed | Self::InteractorInDoubt(_) => "unconfirmed",
            Self::TooFewInputs(_) | Self::TooFewLargeInputs(_) => "too-few-inputs",
            Self::SizesNotReached(_) | Self::SizesTooLarge(_) | Self::SlowBelowLargestSize => {
                "size-not-reached"
            }
        }
    }
}

impl<'a> SolutionCheck<'a> {
    pub(super) fn new(solution: &'a Solution, is_candidate: bool) -> Self {
        Self {
            solution,
            is_candidate,
            finding: None,
            gaps: Vec::new(),
            stored_cases_passed: 0,
            evidence: Evidence::default(),
            distinct_inputs: 0,
            is_exhaustive: false,
        }
    }

    pub fn status(&self) -> CheckStatus {
        match &self.finding {
            Some(finding) if finding.is_certain() => CheckStatus::Failed,
            None if self.gaps.is_empty() => CheckStatus::Passed,
            _ => CheckStatus::Inconclusive,
        }
    }
}

impl CheckStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Inconclusive => "inconclusive",
        }
    }
}

impl<'a> CheckFinding<'a> {
    pub(super) fn from_compiler_output(output: String) -> Self {
        Self {
            kind: FindingKind::Compile,
            is_out_of_resources: false,
            source: FindingSource::Compiler(output),
        }
    }

    pub(super) fn from_case(failure: CaseFailure<'a>) -> Self {
        let outcome = &failure.outcome;
        Self {
            kind: FindingKind::from_verdict(outcome.verdict()),
            is_out_of_resources: outcome
                .run_failure()
                .is_some_and(RunFailure::is_out_of_resources),
            source: FindingSource::StoredCase(failure),
        }
    }

    /// Returns the finding for one of the solutions that are at fault in a counterexample.
    pub(super) fn from_search(counterexample: &Rc<Counterexample<'a>>, member: usize) -> Self {
        let attempt = &counterexample.attempt;
        let run_failure = attempt.reply_of(member).and_then(Reply::run_failure);
        let is_disagreement = matches!(attempt.failure, Some(SearchFailure::Disagreement { .. }));
        let kind = match run_failure {
            Some(failure) => FindingKind::from_verdict(failure.verdict),
            None if is_disagreement && attempt.culprits().is_empty() => FindingKind::Disagree,
            None => FindingKind::Wrong,
        };
        Self {
            kind,
            is_out_of_resources: run_failure.is_some_and(RunFailure::is_out_of_resources),
            source: FindingSource::Search(counterexample.clone()),
        }
    }

    /// Returns the reasons why the finding may be no real failure.
    pub(super) fn doubts(&self) -> &[Gap] {
        match &self.source {
            FindingSource::Compiler(_) | FindingSource::StoredCase(_) => &[],
            FindingSource::Search(counterexample) => &counterexample.doubts,
        }
    }

    pub fn is_certain(&self) -> bool {
        self.doubts().is_empty()
    }
}

impl FindingKind {
    /// Returns the kind of finding for a verdict that is a failure.
    fn from_verdict(verdict: Verdict) -> Self {
        match verdict {
            Verdict::TimeLimit => Self::Slow,
            Verdict::MemoryLimit => Self::Memory,
            Verdict::RuntimeError => Self::Crash,
            Verdict::CompileError => Self::Compile,
            _ => Self::Wrong,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Wrong => "wrong",
            Self::Disagree => "disagree",
            Self::Crash => "crash",
            Self::Slow => "slow",
            Self::Memory => "memory",
            Self::Compile => "compile",
        }
    }
}
