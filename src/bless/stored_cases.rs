//! Decides whether the stored cases show a solution to be wrong.
//!
//! A wrong answer, a crash or too much output shows a bug, so the solution's other answers cannot be trusted.
//! Running out of time or memory does not: a brute force is slow on large cases, and right on the others.

use std::slice;

use super::progress::Progress;
use crate::error::{Error, Result};
use crate::judge::{Referee, Validator};
use crate::language::Builder;
use crate::model::{Outcome, Verdict};
use crate::words::{count, shell_word, shorten};
use crate::worker::{Policy, Program, Runner};
use crate::workspace::{Case, Solution, Suite};

/// A runner gives up after a few `TLE`s, but a wrong answer to a small case may come after those. So the
/// remaining cases still run, with the time limit divided by this, until `MAX_SHORT_TIMEOUTS` of them pass it.
const SHORT_LIMIT_DIVISOR: u32 = 10;
const MAX_SHORT_TIMEOUTS: usize = 50;

pub enum Standing {
    PassesAll,
    /// It passes every case that it can finish within the limits. The warning counts the others.
    TooSlowForSome(Error),
    /// The error names the case, and gives the way out.
    Wrong(Error),
}

pub fn check(
    builder: &Builder,
    suite: &Suite,
    solution: &Solution,
    runner: &mut Runner,
    referee: &mut Referee,
    progress: &Progress,
) -> Result<Standing> {
    let mut hurried = Runner::new(
        with_short_limit(runner.program()),
        Policy {
            most_timeouts: MAX_SHORT_TIMEOUTS,
            ..Policy::USUAL
        },
    );
    let mut unfinished = Vec::new();
    for case in &suite.cases {
        let data = suite.load(case)?;
        let input = data.given(&suite.problem.interface);
        let mut reply = runner.reply(&input)?;
        if reply
            .fault()
            .is_some_and(|fault| fault.verdict == Verdict::Skipped)
        {
            reply = hurried.reply(&input)?;
        }
        let outcome = referee.outcome(case, &data, reply)?;
        progress.step();
        match outcome.verdict() {
            Verdict::Accepted => {}
            verdict @ (Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::Skipped) => {
                unfinished.push((case, verdict));
            }
            Verdict::WrongAnswer
            | Verdict::RuntimeError
            | Verdict::OutputLimit
            | Verdict::CompileError => {
                require_valid(builder, suite, case)?;
                return Ok(Standing::Wrong(failure(suite, solution, case, &outcome)));
            }
        }
    }
    let Some((first, verdict)) = unfinished.first() else {
        return Ok(Standing::PassesAll);
    };
    let message = format!(
        "{} gets {verdict} on the stored case `{}`, and could not be checked on {} in all; \
         its answers still count, because a slow solution can be right",
        solution.id,
        first.id,
        count(unfinished.len(), "case"),
    );
    Ok(Standing::TooSlowForSome(Error::at(
        &solution.source.path,
        message,
    )))
}

fn with_short_limit(program: &Program) -> Program {
    let mut program = program.clone();
    program.limits.time /= SHORT_LIMIT_DIVISOR;
    program
}

/// A failure on an input that the validator refuses is the fault of the case.
fn require_valid(builder: &Builder, suite: &Suite, case: &Case) -> Result<()> {
    match Validator::review(builder, suite, slice::from_ref(case))?
        .pop()
        .flatten()
    {
        Some(refusal) => Err(refusal),
        None => Ok(()),
    }
}

fn failure(suite: &Suite, solution: &Solution, case: &Case, outcome: &Outcome) -> Error {
    let mut message = format!(
        "{} has no vote, because it gets {} on the stored case `{}` ({})",
        solution.id,
        outcome.verdict(),
        case.id,
        case.place(),
    );
    if let Some(mismatch) = outcome.mismatch() {
        message += &format!(": {}", mismatch.headline);
        if let Some(hint) = &mismatch.hint {
            message += &format!("; {hint}");
        }
        message += &format!(
            "\nCorrect the solution. If the case's answer is the wrong one, correct it, or delete it and run \
             `verdikt bless {}`",
            shell_word(&suite.problem.name),
        );
    }
    if let Some(fault) = outcome.fault() {
        message += &format!(
            ": {}",
            shorten(fault.reason.lines().next().unwrap_or_default(), 200)
        );
        message +=
            "\nCorrect the solution. If the case's input is not valid, correct or delete the case";
    }
    Error::at(&solution.source.path, message)
}
