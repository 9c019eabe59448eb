//! Fills in missing answers from the solutions.
//!
//! Every answer that `bless`, `gen` or `stress --save` stores comes from a [`Jury`]. That is the one place
//! that decides which solutions have a vote, and which of their answers are fit to be stored.

mod jury;
mod progress;
mod stored_cases;
mod voter;

pub use jury::{Jury, Settled};
pub use voter::Said;

use crate::error::{Diagnostics, Result};
use crate::judge::Validator;
use crate::language::Builder;
use crate::model::Value;
use crate::words::Say;
use crate::workspace::{Answer, Case, SOLUTIONS, Solution, Suite};

/// What the solutions make of the cases that have no answer.
#[derive(Default)]
pub struct Proposals<'a> {
    /// The ids of the solutions that were asked.
    pub solutions: Vec<&'a str>,
    pub agreed: Vec<Answer<'a>>,
    pub unsettled: Vec<Unsettled<'a>>,
}

pub struct Unsettled<'a> {
    pub case: &'a Case,
    pub input: Vec<Value>,
    /// One for each solution asked.
    pub said: Vec<Said>,
}

/// Asks the solutions about the stored cases that have no answer.
pub fn propose<'a>(
    builder: &Builder,
    suite: &'a Suite,
    from: Option<&str>,
    say: Say,
    diagnostics: &mut Diagnostics,
) -> Result<Proposals<'a>> {
    let candidates = candidates(suite, from, diagnostics)?;
    let mut proposals = Proposals::default();
    if suite.unanswered.is_empty() {
        return Ok(proposals);
    }
    let mut jury = Jury::select(builder, suite, &candidates, say, diagnostics)?;
    if from.is_none() {
        diagnostics.warnings.extend(jury.lone_voter_warning());
    }
    proposals.solutions = jury.ids();

    say(format_args!("checking the inputs"));
    let (mut cases, mut inputs) = (Vec::new(), Vec::new());
    let refusals = Validator::review(builder, suite, &suite.unanswered)?;
    for (case, refusal) in suite.unanswered.iter().zip(refusals) {
        if let Some(data) = diagnostics.keep(refusal.map_or_else(|| suite.load(case), Err)) {
            cases.push(case);
            inputs.push(data.into_owned().input);
        }
    }
    let settled = jury.unanimous_answers(&Vec::from_iter(inputs.iter().map(Vec::as_slice)), say)?;
    for (case, input, settled) in itertools::izip!(cases, inputs, settled) {
        match diagnostics.keep(settled) {
            Some(Ok(expected)) => proposals.agreed.push(Answer {
                case,
                input,
                expected,
            }),
            Some(Err(said)) => proposals.unsettled.push(Unsettled { case, input, said }),
            None => {}
        }
    }
    Ok(proposals)
}

/// The solution named `from`, or else every one that is not meant to fail.
pub fn candidates<'a>(
    suite: &'a Suite,
    from: Option<&str>,
    diagnostics: &Diagnostics,
) -> Result<Vec<&'a Solution>> {
    if let Some(name) = from {
        return Ok(vec![suite.trusted_solution(name)?]);
    }
    // A solution that cannot be read might have disagreed.
    for error in &diagnostics.errors {
        if error
            .path
            .as_ref()
            .is_some_and(|path| path.starts_with(SOLUTIONS))
        {
            return Err(error.clone());
        }
    }
    Ok(suite
        .solutions()
        .filter(|solution| solution.expects.is_none())
        .collect())
}
