//! Runs a solution on the cases that already have answers, to decide whether it can be trusted to
//! answer new inputs.
//!
//! A wrong answer, a crash or too much output shows a bug, so the solution's other answers cannot
//! be trusted. Running out of time or memory shows no bug: a brute force is too slow for the large
//! cases, but it is right on the others. The same goes for a stack overflow, if the solution is marked
//! as a *reference* by the comment `// verdikt: reference`.

use std::slice;

use super::progress::StepCounter;
use crate::error::{Error, Result};
use crate::judge::{Referee, SlowRunner, Validator};
use crate::language::Builder;
use crate::model::{Outcome, RunFailure, Verdict};
use crate::words::{count, shell_quote, shorten};
use crate::workspace::{Case, Solution, Suite};

/// The reason for a crash is shortened to about this many characters.
const MAX_REASON_CHARS: usize = 200;

/// How a solution did on the stored cases.
pub enum StoredCasesResult {
    PassesAll,
    /// The solution passes every case that it finishes within the limits. The warning says how many
    /// cases it did not finish. It is `None` for a reference that finished some, which is as it should be.
    ExceedsLimits(Option<Error>),
    /// The solution has a bug. The warning gives the case that shows the bug, and says what to do.
    Wrong(Error),
}

/// Runs `solution` on the stored cases, until a case shows it to be wrong. `runner` must run a
/// build of that solution.
pub fn check(
    builder: &Builder,
    suite: &Suite,
    solution: &Solution,
    runner: &mut SlowRunner,
    referee: &mut Referee,
    counter: &StepCounter,
) -> Result<StoredCasesResult> {
    let mut unfinished = Vec::new();
    for case in &suite.cases {
        let data = suite.load(case)?;
        let reply = runner.call(&data.run_input(&suite.problem.interface))?;
        counter.step();
        let Some(reply) = reply else {
            unfinished.push((case, Verdict::Skipped));
            continue;
        };
        let outcome = referee.outcome(case, &data, reply)?;
        let verdict = outcome.verdict();
        let is_too_large = if solution.is_reference {
            outcome
                .run_failure()
                .is_some_and(RunFailure::is_out_of_resources)
        } else {
            matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
        };
        if is_too_large {
            unfinished.push((case, verdict));
        } else if verdict.is_failure() {
            require_valid_input(builder, suite, case)?;
            let warning = wrong_solution_warning(suite, solution, case, &outcome);
            return Ok(StoredCasesResult::Wrong(warning));
        }
    }

    let Some((first_case, verdict)) = unfinished.first() else {
        return Ok(StoredCasesResult::PassesAll);
    };
    if solution.is_reference && unfinished.len() < suite.cases.len() {
        return Ok(StoredCasesResult::ExceedsLimits(None));
    }
    let message = format!(
        "{} did not finish {} (for example, it gets {verdict} on the stored case `{}`); \
         it is still used for answers, because a slow solution can be right",
        solution.id,
        count(unfinished.len(), "case"),
        first_case.id,
    );
    let warning = Error::at(&solution.source.path, message);
    Ok(StoredCasesResult::ExceedsLimits(Some(warning)))
}

/// Fails if the problem's validator rejects the case. A solution is not to blame for failing on an
/// invalid input.
fn require_valid_input(builder: &Builder, suite: &Suite, case: &Case) -> Result<()> {
    let mut errors = Validator::check_cases(builder, suite, slice::from_ref(case))?;
    match errors.pop().flatten() {
        Some(error) => Err(error),
        None => Ok(()),
    }
}

fn wrong_solution_warning(
    suite: &Suite,
    solution: &Solution,
    case: &Case,
    outcome: &Outcome,
) -> Error {
    let mut message = format!(
        "{} is not used for answers, because it gets {} on the stored case `{}` ({})",
        solution.id,
        outcome.verdict(),
        case.id,
        case.location(),
    );
    if let Some(mismatch) = outcome.mismatch() {
        message += &format!(": {}", mismatch.headline);
        if let Some(hint) = &mismatch.hint {
            message += &format!("; {hint}");
        }
        message += &format!(
            "\nCorrect the solution. If the stored answer is wrong instead, correct that answer, \
             or delete it and run `verdikt bless {}`",
            shell_quote(&suite.problem.name),
        );
    }
    if let Some(failure) = outcome.run_failure() {
        let first_line = failure.reason.lines().next().unwrap_or_default();
        message += &format!(": {}", shorten(first_line, MAX_REASON_CHARS));
        message +=
            "\nCorrect the solution. If the case's input is not valid, correct or delete the case";
    }
    Error::at(&solution.source.path, message)
}
