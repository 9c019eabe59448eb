//! An *attempt* is the result of running several solutions on one input: their replies, and what
//! went wrong.
//!
//! The solutions that are compared are called *members*, and are identified by their index.

use crate::model::{Mismatch, Value, Verdict};
use crate::worker::Reply;
use crate::workspace::Solution;

/// What went wrong on one input. Shrinking keeps a smaller input only if its failure is equal to
/// the original one.
#[derive(Debug, Clone, PartialEq)]
pub enum SearchFailure {
    /// A member crashed or exceeded a limit.
    RunFailed {
        member: usize,
        verdict: Verdict,
        /// The `file:line` in the error message, if the message has one.
        location: Option<String>,
    },
    /// A member's answer has the wrong type, or the checker rejects it without needing another
    /// answer to compare it with.
    InvalidAnswer { member: usize },
    /// The answers of two members do not match. `first` is the more trusted of the two.
    Disagreement { first: usize, second: usize },
    /// Every member returned infinity, nothing, or a number out of range. The input may break a
    /// rule under `unread` in problem.json, which lists the rules that the constraints do not
    /// express. A search skips such inputs, and reports one only if nearly all inputs are skipped.
    NoAnswer,
}

impl SearchFailure {
    /// Returns whether a member exceeded the time limit or the memory limit.
    pub fn is_about_limits(&self) -> bool {
        matches!(
            self,
            Self::RunFailed {
                verdict: Verdict::TimeLimit | Verdict::MemoryLimit,
                ..
            }
        )
    }
}

/// The replies of the members to one input.
pub struct Attempt {
    pub input: Vec<Value>,
    /// The index of the member that gave each reply.
    pub members: Vec<usize>,
    pub replies: Vec<Reply>,
    /// What went wrong, or `None` if all replies are answers that match.
    pub failure: Option<SearchFailure>,
    /// The details of an invalid answer or of a disagreement.
    pub mismatch: Option<Mismatch>,
    /// The members that gave a valid answer, grouped by matching answers. The largest group comes
    /// first.
    pub answer_groups: Vec<Vec<usize>>,
    pub(super) culprits: Vec<usize>,
}

impl Attempt {
    /// Returns the members that are known to be at fault: those that crashed, exceeded a limit, gave
    /// an invalid answer, or differ from a reference. A disagreement that no reference settles has
    /// no culprit.
    pub fn culprits(&self) -> Vec<usize> {
        self.culprits.clone()
    }

    pub fn reply_of(&self, member: usize) -> Option<&Reply> {
        let index = self.members.iter().position(|&other| other == member)?;
        Some(&self.replies[index])
    }

    /// Returns each reply with the index of the member that gave it.
    pub fn by_member(&self) -> impl Iterator<Item = (usize, &Reply)> {
        self.members.iter().copied().zip(&self.replies)
    }

    /// Returns one sentence that says what went wrong. `members` are all solutions of the search.
    /// An attempt without a failure is shown only as the result of a search for the slowest input.
    pub fn headline(&self, members: &[&Solution]) -> String {
        match self.failure {
            Some(SearchFailure::RunFailed {
                member, verdict, ..
            }) => format!("{} gets {verdict}", members[member].id),
            Some(SearchFailure::InvalidAnswer { member }) => {
                let name = &members[member].id;
                let reason = match &self.mismatch {
                    Some(mismatch) => &*mismatch.headline,
                    None => "",
                };
                format!("{name} gives an answer that cannot be right: {reason}")
            }
            Some(SearchFailure::Disagreement { first, second }) => {
                let (trusted, other) = (&members[first].id, &members[second].id);
                let mut headline = format!("{trusted} and {other} disagree");
                if self.culprits.contains(&second) {
                    headline += &format!(": {other} is wrong, because {trusted} is the reference");
                }
                headline
            }
            Some(SearchFailure::NoAnswer) => {
                "on most inputs, including this one, no solution gave an answer".to_owned()
            }
            None => "the slowest input found".to_owned(),
        }
    }
}
