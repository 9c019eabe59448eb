//! Inputs that seem to break an unread guarantee about the answer: that there is one, or that it fits its type.
//!
//! An input is passed over only if every solution answers with infinity, nothing, or a number out of range.
//! Ending the search there would leave the valid inputs untried. If any solution has an answer, the input may
//! well be valid, and the others' lack of one is a finding.

use crate::error::Error;
use crate::model::{Type, Value};
use crate::problem::Interface;
use crate::words::count;
use crate::worker::Reply;
use crate::workspace::{PROBLEM_FILE, Suite};

/// Before so many are passed over, a high share of them may be only the doing of the first, tiny inputs.
const ENOUGH_TO_TELL: u64 = 100;

/// The inputs that were passed over.
#[derive(Default)]
pub struct Unanswerable {
    count: u64,
    /// The first such input, and one solution's answer to it.
    first: Option<(Vec<Value>, Value)>,
}

impl Unanswerable {
    pub fn add(&mut self, input: &[Value], replies: &[Reply]) {
        self.count += 1;
        if self.first.is_none()
            && let Ok(answer) = replies[0].answer()
        {
            self.first = Some((input.to_vec(), answer.clone()));
        }
    }

    /// The first, if over nine in ten inputs were passed over. The search has then compared next to nothing.
    pub fn first_if_most(&self, runs: u64) -> Option<&[Value]> {
        let (input, _) = self.first.as_ref()?;
        if 10 * self.count > 9 * runs {
            Some(input)
        } else {
            None
        }
    }

    pub fn makes_search_useless(&self, runs: u64) -> bool {
        self.count >= ENOUGH_TO_TELL && self.first_if_most(runs).is_some()
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn warning(&self, suite: &Suite) -> Option<Error> {
        let (input, answer) = self.first.as_ref()?;
        let message = format!(
            "passed over {} for which no solution has an answer, as a rule under `unread` may forbid them; \
             the first was {}, for which a solution returned {}; if that input is valid, correct the solutions",
            count(self.count as usize, "input"),
            Value::brief_all(input, 60),
            answer.brief(60),
        );
        Some(Error::at(suite.folder().join(PROBLEM_FILE), message))
    }
}

/// Whether each reply is infinity, nothing or a number out of range, on a problem that has unread rules.
pub fn all_lack_answers(interface: &Interface, input: &[Value], replies: &[Reply]) -> bool {
    if interface.constraints.unread.is_empty() {
        return false;
    }
    let ty = interface.answer_type(input);
    replies
        .iter()
        .all(|reply| reply.answer().is_ok_and(|answer| is_no_answer(&ty, answer)))
}

fn is_no_answer(ty: &Type, answer: &Value) -> bool {
    match answer {
        Value::Float(number) => number.is_infinite(),
        Value::Null | Value::Int(_) => {
            !ty.admits(answer) && (*answer == Value::Null || *ty == Type::Integer)
        }
        _ => {
            matches!(ty, Type::List(element) if answer.items().iter().any(|item| is_no_answer(element, item)))
        }
    }
}
