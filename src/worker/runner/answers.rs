//! Converts what a function returned to the form that a case's expected answer has.

use crate::model::{NodeType, Value};
use crate::worker::program::Program;
use crate::worker::protocol::frame::FunctionAnswer;

/// How much of a wrong answer is quoted in its description.
const MAX_QUOTED_CHARS: usize = 60;

/// Returns the values of `answer`, in the form in which they are judged.
pub fn values_to_judge(program: &Program, answer: FunctionAnswer) -> Vec<Value> {
    let mut values = answer.values;
    let Some(function) = program.interface.function() else {
        return values;
    };
    if function.in_place.is_some() {
        values = values
            .into_iter()
            .map(|value| function.extract_answer(value))
            .collect();
    }
    // A helper program, such as a generator of inputs, may return a tree or a linked list as a
    // plain list of values, but a solution must return real nodes.
    if let Some(node_type) = function.answer_type().innermost().node()
        && !answer.has_graph
        && !program.is_helper
    {
        for value in &mut values {
            reject_plain_numbers(value, node_type);
        }
    }
    values
}

/// Makes sure that an answer is judged as wrong if it should be made of nodes, but has none.
///
/// A case writes the linked list `1 -> 2` as `[1, 2]`, so the plain list `[1, 2]` would pass. If
/// `answer` contains a number, it is replaced by a description that equals no expected answer.
fn reject_plain_numbers(answer: &mut Value, expected_type: &NodeType) {
    if !contains_number(answer) {
        return;
    }
    let kind = match answer {
        Value::Int(_) => "number",
        _ => "list",
    };
    *answer = Value::unrepresentable(format!(
        "the plain {kind} {}, which is not {}",
        answer.excerpt(MAX_QUOTED_CHARS),
        expected_type.noun
    ));
}

fn contains_number(value: &Value) -> bool {
    matches!(value, Value::Int(_)) || value.items().iter().any(contains_number)
}
