//! Inputs that seem to break an unread guarantee about the answer: that there is one, or that it fits its type.
//!
//! A solution shows it by answering with infinity, nothing, or a number out of range. Ending the search there
//! would leave the valid inputs untried.

use crate::model::{Interface, Type, Value};
use crate::worker::Reply;

/// Once there are so many, and nine in ten inputs are such, it is more likely the solution that is wrong.
const ENOUGH_TO_TELL: u64 = 100;

#[derive(Default)]
pub struct Unanswerable {
    looked_at: u64,
    pub count: u64,
    /// The first such input, the position of the solution that showed it, and that solution's answer.
    pub first: Option<(Vec<Value>, usize, Value)>,
}

impl Unanswerable {
    /// Whether the input is one, and is to be passed over.
    pub fn takes(&mut self, interface: &Interface, input: &[Value], replies: &[Reply]) -> bool {
        let is_the_rule = self.count >= ENOUGH_TO_TELL && 10 * self.count > 9 * self.looked_at;
        if interface.constraints.unread.is_empty() || replies.len() < 2 || is_the_rule {
            return false;
        }
        self.looked_at += 1;
        let ty = interface.answer_type(input);
        let mut answers =
            replies.iter().enumerate().filter_map(|(who, reply)| Some((who, reply.answer().ok()?)));
        let Some((who, answer)) = answers.find(|(_, answer)| is_no_answer(&ty, answer)) else { return false };
        self.count += 1;
        self.first.get_or_insert_with(|| (input.to_vec(), who, answer.clone()));
        true
    }
}

fn is_no_answer(ty: &Type, answer: &Value) -> bool {
    match answer {
        Value::Float(number) => number.is_infinite(),
        Value::Null | Value::Int(_) => !ty.admits(answer) && (*answer == Value::Null || *ty == Type::Integer),
        _ => {
            matches!(ty, Type::List(element) if answer.items().iter().any(|item| is_no_answer(element, item)))
        }
    }
}
