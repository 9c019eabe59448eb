//! Recognises generated inputs that have no answer, so that a search can skip them.
//!
//! A problem statement often promises something about the answer: that one exists, or that it fits
//! in 32 bits. No constraint can express such a promise, so problem.json lists it under `unread`,
//! and a generated input might break the promise. Ending the search on such an input would leave
//! the valid inputs untried.
//!
//! An input is skipped only if *every* solution returns infinity, nothing, or a number that is out
//! of range. If one solution has an answer, the input may well be valid, and the other solutions
//! have failed.

use crate::error::Error;
use crate::model::{Type, Value};
use crate::problem::Interface;
use crate::words::count;
use crate::worker::Reply;
use crate::workspace::{PROBLEM_FILE, Suite};

/// A search does not give up before this many inputs have been skipped. The first inputs are tiny,
/// and those may lack an answer far more often than the rest.
const MIN_SKIPPED_TO_GIVE_UP: u64 = 100;
/// The warning shows about this many characters of each value.
const MAX_SHOWN_CHARS: usize = 60;

/// The inputs that a search has skipped because no solution has an answer for them.
#[derive(Default)]
pub struct UnanswerableInputs {
    count: u64,
    /// The first such input, and what one solution returned for it.
    first: Option<(Vec<Value>, Value)>,
}

impl UnanswerableInputs {
    pub fn add(&mut self, input: &[Value], replies: &[Reply]) {
        self.count += 1;
        if self.first.is_none()
            && let Some(answer) = replies.iter().find_map(|reply| reply.answer().ok())
        {
            self.first = Some((input.to_vec(), answer.clone()));
        }
    }

    /// Returns the first skipped input if more than nine in ten of the `tried` inputs were skipped.
    /// The search has then compared almost nothing. Otherwise it returns `None`.
    pub fn example_if_nearly_all(&self, tried: u64) -> Option<&[Value]> {
        let (input, _) = self.first.as_ref()?;
        if 10 * self.count > 9 * tried {
            Some(input)
        } else {
            None
        }
    }

    /// Returns whether so many of the `tried` inputs were skipped that going on is useless.
    pub fn should_give_up(&self, tried: u64) -> bool {
        self.count >= MIN_SKIPPED_TO_GIVE_UP && self.example_if_nearly_all(tried).is_some()
    }

    /// Returns a warning about the skipped inputs, or `None` if there were none.
    pub fn warning(&self, suite: &Suite) -> Option<Error> {
        let (input, answer) = self.first.as_ref()?;
        let message = format!(
            "skipped {} for which no solution has an answer, because a rule listed under `unread` \
             may forbid such inputs; the first was {}, for which a solution returned {}; if that \
             input is valid, correct the solutions",
            count(self.count as usize, "input"),
            Value::excerpt_of_all(input, MAX_SHOWN_CHARS),
            answer.excerpt(MAX_SHOWN_CHARS),
        );
        Some(Error::at(suite.folder().join(PROBLEM_FILE), message))
    }
}

/// Returns whether the problem has `unread` rules, the solutions returned at least one value for
/// `input`, and none of those values is an answer.
pub fn all_lack_answers<'v>(
    interface: &Interface,
    input: &[Value],
    mut returned: impl ExactSizeIterator<Item = &'v Value>,
) -> bool {
    if interface.constraints.unread.is_empty() || returned.len() == 0 {
        return false;
    }
    let ty = interface.answer_type(input);
    returned.all(|value| is_non_answer(&ty, value))
}

/// Returns whether a returned value is infinity, a null that `ty` does not allow, or out of range
/// for a 32-bit `ty`, or is a list with such an item. `ty` is the type that the value should have.
fn is_non_answer(ty: &Type, value: &Value) -> bool {
    match (ty, value) {
        (_, Value::Float(number)) => number.is_infinite(),
        (_, Value::Null) | (Type::Integer, Value::Int(_)) => !ty.accepts(value),
        (Type::List(item_type), Value::List(items)) => {
            items.iter().any(|item| is_non_answer(item_type, item))
        }
        _ => false,
    }
}
