//! Examines the replies that several solutions gave to one input, and says what went wrong.
//!
//! The solutions are called *members*, and are identified by their index. These questions are asked
//! in order, and the first failure that is found counts:
//!
//! 1. Did a member crash?
//! 2. Did every member return infinity, nothing, or a number out of range? The input is then
//!    *unanswerable*, and a search skips it (see `unanswerable.rs`).
//! 3. Is an answer invalid, whatever the right answer is?
//! 4. Does an answer differ from that of the most trusted member?
//! 5. Did a member exceed the time limit or the memory limit?
//!
//! The limits come last, so that a slow member never hides a wrong answer. A member that is allowed
//! to be slow is *excused* when it exceeds a limit, and counts as if it had not run.

use std::cmp::Reverse;

use super::attempt::{Attempt, SearchFailure};
use super::member::{RunningMember, Trust, exceeds_limit};
use super::unanswerable::all_lack_answers;
use crate::error::Result;
use crate::judge::Referee;
use crate::model::{Mismatch, RunFailure, Value};
use crate::problem::Interface;
use crate::worker::Reply;

/// The replies of some members to one input. Both lists have the same order.
#[derive(Default)]
pub struct Replies {
    pub members: Vec<usize>,
    pub replies: Vec<Reply>,
}

impl Replies {
    pub fn push(&mut self, member: usize, reply: Reply) {
        self.members.push(member);
        self.replies.push(reply);
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &Reply)> {
        self.members.iter().copied().zip(&self.replies)
    }

    /// Removes and returns a member's reply.
    pub fn remove(&mut self, member: usize) -> Option<Reply> {
        let index = self.members.iter().position(|&other| other == member)?;
        self.members.remove(index);
        Some(self.replies.remove(index))
    }

    /// Keeps only the replies for which `is_wanted` is true.
    pub fn retain(&mut self, is_wanted: impl Fn(usize, &Reply) -> bool) {
        let all = std::mem::take(self);
        for (member, reply) in all.members.into_iter().zip(all.replies) {
            if is_wanted(member, &reply) {
                self.push(member, reply);
            }
        }
    }
}

/// What went wrong on one input.
pub struct Fault {
    pub failure: SearchFailure,
    /// The details of an invalid answer or of a disagreement.
    mismatch: Option<Mismatch>,
}

impl Fault {
    pub fn is_no_answer(&self) -> bool {
        self.failure == SearchFailure::NoAnswer
    }
}

impl From<SearchFailure> for Fault {
    fn from(failure: SearchFailure) -> Self {
        Self {
            failure,
            mismatch: None,
        }
    }
}

#[derive(Clone, Copy)]
struct Answer<'r> {
    member: usize,
    value: &'r Value,
}

pub struct Examiner<'a, 'e> {
    pub interface: &'a Interface,
    pub referee: &'e mut Referee<'a>,
    /// All members of the search, whether they replied or not.
    pub members: &'e [RunningMember],
}

impl Examiner<'_, '_> {
    /// Asks the questions at the top of this file. Returns `None` if nothing is wrong.
    pub fn find_fault(&mut self, input: &[Value], replies: &Replies) -> Result<Option<Fault>> {
        let mut limit_fault = None;
        for (member, reply) in replies.iter() {
            if let Some(failure) = reply.run_failure()
                && !self.members[member].is_excused(reply)
            {
                if !exceeds_limit(failure) {
                    return Ok(Some(run_fault(member, failure)));
                }
                limit_fault.get_or_insert_with(|| run_fault(member, failure));
            }
        }
        let answers = self.answers_by_trust(replies);
        let values = answers.iter().map(|answer| answer.value);
        if self.members.len() > 1 && all_lack_answers(self.interface, input, values) {
            // An exceeded limit is a real failure, so it must not be skipped together with the input.
            return Ok(limit_fault.or(Some(SearchFailure::NoAnswer.into())));
        }
        Ok(self.find_wrong_answer(input, &answers)?.or(limit_fault))
    }

    /// Makes the attempt for these replies. `fault` is what [`Self::find_fault`] returned for them.
    pub fn make_attempt(
        &mut self,
        input: Vec<Value>,
        replies: Replies,
        fault: Option<Fault>,
    ) -> Result<Attempt> {
        let mut attempt = Attempt {
            input,
            members: Vec::new(),
            replies: Vec::new(),
            failure: None,
            mismatch: None,
            answer_groups: Vec::new(),
            culprits: Vec::new(),
        };
        if let Some(fault) = fault {
            if !fault.is_no_answer() {
                self.assign_blame(&replies, &mut attempt)?;
            }
            attempt.failure = Some(fault.failure);
            attempt.mismatch = fault.mismatch;
        } else {
            let answers = self.answers_by_trust(&replies);
            if !answers.is_empty() {
                attempt.answer_groups = vec![members_of(&answers)];
            }
        }
        attempt.members = replies.members;
        attempt.replies = replies.replies;
        Ok(attempt)
    }

    /// Returns the answers among `replies`, with that of the most trusted member first.
    fn answers_by_trust<'r>(&self, replies: &'r Replies) -> Vec<Answer<'r>> {
        let mut answers = Vec::with_capacity(replies.members.len());
        for (member, reply) in replies.iter() {
            if let Ok(value) = reply.answer() {
                answers.push(Answer { member, value });
            }
        }
        answers.sort_by_key(|answer| (self.members[answer.member].trust, answer.member));
        answers
    }

    fn find_wrong_answer(&mut self, input: &[Value], answers: &[Answer]) -> Result<Option<Fault>> {
        for &Answer { member, value } in answers {
            let mismatch = self.referee.validate_answer(input, value)?;
            if mismatch.is_some() {
                let failure = SearchFailure::InvalidAnswer { member };
                return Ok(Some(Fault { failure, mismatch }));
            }
        }
        let Some((trusted, others)) = answers.split_first() else {
            return Ok(None);
        };
        for other in others {
            let mismatch = self.disagreement(input, trusted, other)?;
            if mismatch.is_some() {
                let failure = SearchFailure::Disagreement {
                    first: trusted.member,
                    second: other.member,
                };
                return Ok(Some(Fault { failure, mismatch }));
            }
        }
        Ok(None)
    }

    fn disagreement(
        &mut self,
        input: &[Value],
        trusted: &Answer,
        other: &Answer,
    ) -> Result<Option<Mismatch>> {
        if !self.referee.can_tell_wrong_answers() {
            return Ok(None);
        }
        self.referee.disagreement(input, trusted.value, other.value)
    }

    /// Fills in the culprits of `attempt`, which are the members that are known to have failed, and
    /// its groups of members whose answers match.
    fn assign_blame(&mut self, replies: &Replies, attempt: &mut Attempt) -> Result<()> {
        for (member, reply) in replies.iter() {
            if reply.run_failure().is_some() && !self.members[member].is_excused(reply) {
                attempt.culprits.push(member);
            }
        }
        let mut groups = Vec::new();
        for answer in self.answers_by_trust(replies) {
            let rejection = self.referee.validate_answer(&attempt.input, answer.value)?;
            if rejection.is_some() {
                attempt.culprits.push(answer.member);
            } else {
                self.add_to_group(&attempt.input, answer, &mut groups)?;
            }
        }

        // A reference is a member whose answers are right by definition. If exactly one group has a
        // reference, the other groups are wrong. Each group starts with its most trusted member.
        let has_reference =
            |group: &[Answer]| self.members[group[0].member].trust == Trust::Reference;
        let is_settled = groups.iter().filter(|group| has_reference(group)).count() == 1;
        for group in &groups {
            if is_settled && !has_reference(group) {
                attempt.culprits.extend(members_of(group));
            }
            attempt.answer_groups.push(members_of(group));
        }
        attempt.culprits.sort_unstable();
        attempt
            .answer_groups
            .sort_by_key(|group| Reverse(group.len()));
        Ok(())
    }

    /// Adds `answer` to the first group that it matches, or else starts a new group.
    fn add_to_group<'r>(
        &mut self,
        input: &[Value],
        answer: Answer<'r>,
        groups: &mut Vec<Vec<Answer<'r>>>,
    ) -> Result<()> {
        for group in groups.iter_mut() {
            if self.disagreement(input, &group[0], &answer)?.is_none() {
                group.push(answer);
                return Ok(());
            }
        }
        groups.push(vec![answer]);
        Ok(())
    }
}

fn members_of(answers: &[Answer]) -> Vec<usize> {
    answers.iter().map(|answer| answer.member).collect()
}

fn run_fault(member: usize, failure: &RunFailure) -> Fault {
    Fault::from(SearchFailure::RunFailed {
        member,
        verdict: failure.verdict,
        location: find_source_location(&failure.reason),
    })
}

/// Returns the first `file:line` in an error message. Two crashes are compared by this location
/// alone, because the rest of the message may change with the input.
fn find_source_location(message: &str) -> Option<String> {
    let mut words = message.split_whitespace();
    words.find(|word| has_line_number(word)).map(str::to_owned)
}

/// Returns whether a word has a colon that is followed by a digit.
fn has_line_number(word: &str) -> bool {
    let mut after_colons = word.split(':').skip(1);
    after_colons.any(|part| part.starts_with(|first: char| first.is_ascii_digit()))
}
