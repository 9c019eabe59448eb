//! Fills in missing answers from the solutions.

mod witness;

use self::witness::{Said, Testimony};
use crate::error::{Error, Result};
use crate::judge::{Referee, Rules, Validator};
use crate::language::Builder;
use crate::model::{Case, Solution, Value};
use crate::parallel;
use crate::workspace::{Answer, SOLUTIONS, Suite};

/// What the solutions make of the cases that have no answer.
#[derive(Default)]
pub struct Poll<'a> {
    /// The ids of the solutions that were heard.
    pub solutions: Vec<&'a str>,
    pub agreed: Vec<Answer<'a>>,
    pub unsettled: Vec<Unsettled<'a>>,
    pub errors: Vec<Error>,
    pub warnings: Vec<Error>,
}

pub struct Unsettled<'a> {
    pub case: &'a Case,
    /// One for each solution heard.
    pub said: Vec<Said>,
}

/// Asks the solution named `from`, or else every one that is not meant to fail.
pub fn poll<'a>(builder: &Builder, suite: &'a Suite, from: Option<&str>) -> Result<Poll<'a>> {
    let solutions = match from {
        Some(name) => vec![suite.trusted_solution(name)?],
        None => suite.honest_solutions().collect(),
    };
    let mut poll = Poll::default();
    if suite.unanswered.is_empty() {
        return Ok(poll);
    }
    let mut cases: Vec<_> = suite.unanswered.iter().collect();
    if let Some(mut validator) = Validator::build(builder, suite)? {
        let refusals = validator.review(&suite.unanswered)?;
        cases =
            cases.into_iter().zip(&refusals).filter(|(_, no)| no.is_none()).map(|(case, _)| case).collect();
        poll.errors.extend(refusals.into_iter().flatten());
    }

    let rules = Rules::build(builder, suite)?;
    let hear = |solution: &&Solution| witness::hear(builder, suite, &rules, solution, &cases);
    let mut columns = Vec::new();
    for (solution, heard) in solutions.iter().zip(parallel::map(&solutions, parallel::cores(), hear)) {
        let Testimony { said, warning } = heard?;
        poll.warnings.extend(warning.map(|warning| Error::at(&solution.source.path, warning)));
        if let Some(said) = said {
            poll.solutions.push(&solution.id);
            columns.push(said.into_iter());
        }
    }
    if columns.is_empty() {
        let skipped: String = poll.warnings.iter().map(|warning| format!("\n{warning}")).collect();
        let message = format!("no solution can give answers; add one that is not meant to fail{skipped}");
        return Err(Error::at(format!("{SOLUTIONS}/{}", suite.problem.name), message));
    }

    let mut referee = rules.referee(&suite.problem);
    for case in cases {
        let said: Vec<_> = columns.iter_mut().filter_map(Iterator::next).collect();
        match agreement(&mut referee, case, &said) {
            Ok(Some(answer)) => poll.agreed.push((case, answer.clone())),
            Ok(None) => poll.unsettled.push(Unsettled { case, said }),
            Err(error) if poll.errors.contains(&error) => {}
            Err(error) => poll.errors.push(error),
        }
    }
    Ok(poll)
}

/// The first answer, if each would pass with any other as the expected one.
fn agreement<'s>(referee: &mut Referee, case: &Case, said: &'s [Said]) -> Result<Option<&'s Value>> {
    let Ok(answers) = said.iter().map(Result::as_ref).collect::<Result<Vec<_>, _>>() else { return Ok(None) };
    for other in &answers {
        if referee.disagreement(&case.input, answers[0], other)?.is_some() {
            return Ok(None);
        }
    }
    Ok(answers.first().copied())
}
