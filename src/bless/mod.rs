//! Works out the expected answer for an input by asking the problem's solutions.
//!
//! `verdikt bless` uses this to fill in the cases that have no answer. `verdikt gen` and
//! `verdikt stress --save` use it for the inputs that they make. All three use a [`Jury`], which is
//! the group of solutions that are trusted to give answers, so there is one set of rules for which
//! answers may be stored.
//!
//! # How an answer is chosen
//!
//! 1. The [`candidates`] are all solutions that are not meant to fail, or the one solution that the
//!    user names with `--from`.
//! 2. Each candidate runs on the cases that already have answers. A candidate that gets one of
//!    them wrong is excluded. The others become the jury's voters. A candidate is not excluded for
//!    being too slow, because a brute force is slow but right.
//! 3. Each voter is asked about the new input. Its vote is an answer, or the reason why it has no
//!    usable answer.
//! 4. The votes are compared by the problem's own rules, including its checker. The answer of a
//!    *reference*, which is a solution with the comment `// verdikt: reference`, wins wherever the
//!    reference finishes. Elsewhere, `bless` and `gen` need all other voters to agree, and
//!    `stress --save` needs a majority.
//!
//! For example, suppose that `brute.py` and `fast.rs` answer 7, and that `greedy.rs` answers 6. If
//! `greedy.rs` fails a stored case, it is not used for answers, and 7 is stored. If it passes them
//! all, `bless` stores nothing, and shows the three votes to the user.
//!
//! # Invariants
//!
//! A wrong stored answer would fail right solutions from then on, so it is better to store nothing.
//!
//! - A stored answer reads back from a case file as a value of the answer's type, and the checker
//!   accepts it.
//! - A stored answer does not depend on earlier calls in the same process.
//! - A solution that does not compile, or cannot be read, might have disagreed. It therefore
//!   prevents a unanimous answer.
//! - This module writes no files. Its callers store the answers.

mod jury;
mod progress;
mod stored_cases;
mod tally;
mod voter;

pub use jury::{Jury, Question};
pub use tally::Decision;

use crate::error::{Diagnostics, Result};
use crate::files::SOLUTIONS;
use crate::judge::Validator;
use crate::language::Builder;
use crate::model::Value;
use crate::words::Progress;
use crate::workspace::{Case, NewAnswer, Solution, Suite};

/// The result of asking the solutions about the cases that have no answer.
#[derive(Default)]
pub struct ProposedAnswers<'a> {
    /// The ids of the solutions that voted.
    pub solutions: Vec<&'a str>,
    /// The answers that may be stored.
    pub agreed: Vec<NewAnswer<'a>>,
    /// The cases for which no answer can be trusted.
    pub unsettled: Vec<DisputedCase<'a>>,
    /// The cases that a reference answered, and on which another solution failed.
    pub failed: Vec<DisputedCase<'a>>,
}

/// A case on which the solutions disagree, or for which one of them has no answer.
pub struct DisputedCase<'a> {
    pub case: &'a Case,
    pub input: Vec<Value>,
    /// Its votes are in the order of [`ProposedAnswers::solutions`].
    pub decision: Decision,
}

impl<'a> ProposedAnswers<'a> {
    fn add(&mut self, case: &'a Case, input: Vec<Value>, decision: Decision) {
        if let Some(answer) = &decision.answer {
            self.agreed.push(NewAnswer {
                case,
                input: input.clone(),
                expected: answer.clone(),
            });
        }
        let disputed = DisputedCase {
            case,
            input,
            decision,
        };
        if disputed.decision.answer.is_none() {
            self.unsettled.push(disputed);
        } else if !disputed.decision.wrong_voters.is_empty() {
            self.failed.push(disputed);
        }
    }
}

/// Asks the solutions about the stored cases that have no answer. If `trusted` is the name of a
/// solution, only that solution is asked.
pub fn propose_answers<'a>(
    builder: &Builder,
    suite: &'a Suite,
    trusted: Option<&str>,
    progress: Progress,
    diagnostics: &mut Diagnostics,
) -> Result<ProposedAnswers<'a>> {
    let candidates = candidates(suite, trusted, diagnostics)?;
    let mut proposals = ProposedAnswers::default();
    if suite.unanswered.is_empty() {
        return Ok(proposals);
    }
    let mut jury = Jury::select(builder, suite, &candidates, progress, diagnostics)?;
    proposals.solutions = jury.voter_ids();

    progress(format_args!("checking the inputs"));
    let cases = load_valid_unanswered_cases(builder, suite, diagnostics)?;
    let inputs = cases.iter().map(|(_, input)| input.as_slice());
    let questions: Vec<Question> = inputs.map(Question::for_all_voters).collect();
    let results = jury.decide(&questions, progress)?;
    if trusted.is_none()
        && let Some(warning) = jury.lone_voter_warning(&results)
    {
        diagnostics.warnings.push(warning);
    }
    for ((case, input), result) in cases.into_iter().zip(results) {
        if let Some(decision) = diagnostics.ok_or_record(result) {
            proposals.add(case, input, decision);
        }
    }
    Ok(proposals)
}

/// Returns the cases that have no answer, each with its input. A case that is invalid or cannot be
/// read is left out, and its error is added to `diagnostics`.
fn load_valid_unanswered_cases<'a>(
    builder: &Builder,
    suite: &'a Suite,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<(&'a Case, Vec<Value>)>> {
    let errors = Validator::check_cases(builder, suite, &suite.unanswered)?;
    let mut cases = Vec::new();
    for (case, error) in suite.unanswered.iter().zip(errors) {
        let loaded = match error {
            Some(error) => Err(error),
            None => suite.load(case),
        };
        if let Some(data) = diagnostics.ok_or_record(loaded) {
            cases.push((case, data.into_owned().input));
        }
    }
    Ok(cases)
}

/// Returns the solutions that may be asked for answers: the one whose name is `trusted`, or else
/// every solution that is not meant to fail.
pub fn candidates<'a>(
    suite: &'a Suite,
    trusted: Option<&str>,
    diagnostics: &Diagnostics,
) -> Result<Vec<&'a Solution>> {
    if let Some(name) = trusted {
        return Ok(vec![suite.find_trusted_solution(name)?]);
    }
    // A solution that could not be read might have disagreed with the others, so stop here.
    for error in &diagnostics.errors {
        if let Some(path) = &error.path
            && path.starts_with(SOLUTIONS)
        {
            return Err(error.clone());
        }
    }
    let solutions = suite.solutions();
    Ok(solutions
        .filter(|solution| solution.expects.is_none())
        .collect())
}
