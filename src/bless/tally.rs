//! Counts the votes on an input, and decides which answer may be stored.
//!
//! A *voter* is a solution that is trusted to give answers, and a *vote* is its answer to one input,
//! or the reason why it has none. A *reference* is a voter with the comment `// verdikt: reference`.
//!
//! | The references | Result |
//! |---|---|
//! | Give one answer | That answer is stored. A voter that has another answer, or none, is wrong |
//! | Do not finish, or there are none | The other voters decide |
//! | Crash, or disagree with each other | Nothing is stored |

use super::voter::{MissingCause, Vote};
use crate::error::Result;
use crate::judge::Referee;
use crate::model::Value;

/// The result of asking the voters about one input.
pub struct Decision {
    /// The answer to store, or `None` if no answer can be trusted.
    pub answer: Option<Value>,
    /// Whether `answer` is a reference's.
    pub is_from_reference: bool,
    /// The vote of each voter.
    pub votes: Vec<Vote>,
    /// The indices of the voters that failed on an input that a reference answered.
    pub wrong_voters: Vec<usize>,
}

/// Compares the votes of one jury by the problem's rules, including its checker.
pub struct Tally<'r, 'a> {
    pub referee: &'r mut Referee<'a>,
    /// The indices of the voters that are references.
    pub references: Vec<usize>,
    /// The indices of the voters that decide where no reference finishes.
    pub others: Vec<usize>,
}

impl Tally<'_, '_> {
    /// Returns whether the references decide. They do if at least one of them finished, with an
    /// answer or with a failure other than running out of time, memory or stack.
    pub fn is_for_references(&self, votes: &[Vote]) -> bool {
        !self.finished_references(votes).is_empty()
    }

    /// Takes the answer from the references, and finds the voters that differ from it.
    pub fn decide_by_references(&mut self, input: &[Value], votes: Vec<Vote>) -> Result<Decision> {
        let finished = self.finished_references(&votes);
        let Some(answer) = self.agreed_answer(input, &votes, &finished, finished.len())? else {
            return Ok(Decision::without_reference(None, votes));
        };
        let mut wrong_voters = Vec::new();
        for &voter in &self.others {
            let Ok(other) = &votes[voter] else {
                wrong_voters.push(voter);
                continue;
            };
            if self.referee.disagreement(input, &answer, other)?.is_none() {
                continue;
            }
            // The answers differ, but in two cases the voter is not wrong, and nothing is stored. The
            // problem may have several right answers and no checker. Or the checker may accept the
            // voter's answer and reject only the reference's, which shows that the voter's is better.
            let is_wrong = self.referee.can_tell_wrong_answers()
                && self.referee.compare(input, &answer, other)?.is_some();
            if !is_wrong {
                return Ok(Decision::without_reference(None, votes));
            }
            wrong_voters.push(voter);
        }
        Ok(Decision {
            answer: Some(answer),
            is_from_reference: true,
            votes,
            wrong_voters,
        })
    }

    /// Takes the answer on which at least `min_votes` of the other voters agree.
    pub fn decide_by_others(
        &mut self,
        input: &[Value],
        votes: Vec<Vote>,
        min_votes: usize,
    ) -> Result<Decision> {
        let answer = self.agreed_answer(input, &votes, &self.others.clone(), min_votes)?;
        Ok(Decision::without_reference(answer, votes))
    }

    fn finished_references(&self, votes: &[Vote]) -> Vec<usize> {
        let is_unfinished =
            |vote: &Vote| matches!(vote, Err(missing) if missing.cause == MissingCause::Unfinished);
        let references = self.references.iter().copied();
        references
            .filter(|&voter| !is_unfinished(&votes[voter]))
            .collect()
    }

    /// Returns the first answer that at least `min_votes` of `voters` agree with, or `None`. An
    /// answer that is invalid in itself, because the checker rejects it for example, does not
    /// count.
    fn agreed_answer(
        &mut self,
        input: &[Value],
        votes: &[Vote],
        voters: &[usize],
        min_votes: usize,
    ) -> Result<Option<Value>> {
        let mut valid_answers = Vec::new();
        for &voter in voters {
            let Ok(answer) = &votes[voter] else { continue };
            let rejection = self.referee.validate_answer(input, answer)?;
            if rejection.is_none() {
                valid_answers.push(answer);
            }
        }
        if valid_answers.len() < min_votes {
            return Ok(None);
        }
        for (index, &answer) in valid_answers.iter().enumerate() {
            let mut agreeing = 0;
            for (other_index, other) in valid_answers.iter().enumerate() {
                let is_same_vote = other_index == index;
                if is_same_vote || self.referee.disagreement(input, answer, other)?.is_none() {
                    agreeing += 1;
                }
            }
            if agreeing >= min_votes {
                return Ok(Some(answer.clone()));
            }
        }
        Ok(None)
    }
}

impl Decision {
    fn without_reference(answer: Option<Value>, votes: Vec<Vote>) -> Self {
        Self {
            answer,
            is_from_reference: false,
            votes,
            wrong_voters: Vec::new(),
        }
    }

    /// Returns the wrong voters, except those that were only too slow or did not compile.
    pub(super) fn voters_with_bugs(&self) -> impl Iterator<Item = usize> {
        let has_bug = |voter: &usize| match &self.votes[*voter] {
            Ok(_) => true,
            Err(missing) => missing.cause == MissingCause::Bug,
        };
        self.wrong_voters.iter().copied().filter(has_bug)
    }
}
