//! Hints: values that the generator keeps wherever the constraints allow them.
//!
//! A hint for one value is an `Option<&Value>`. The hints for a whole input, or for the items of a
//! list, are stored in a slice that is laid out like the input. Such a slice may be too short, and
//! it has a null wherever there is no hint. [`hint_at`] turns both cases into `None`, so a hint
//! that is `Some` is never null. For example, `[null, [5]]` has no hint for the first argument, and
//! the hint 5 for the first item of the second.
//!
//! A *test* is one set of arguments. An input holds one test, or several in a `multiTest` problem.

use crate::model::Value;

/// What the generator is asked to make.
#[derive(Clone, Copy)]
pub enum Mode<'a> {
    /// Make a new test.
    New,
    /// Make the valid test that is nearest to an edited one.
    Repair {
        /// The values after the edit. They may break the constraints, and they are the hints.
        edited: &'a [Value],
        /// The values before the edit. They show what the edit changed.
        original: &'a [Value],
    },
}

impl<'a> Mode<'a> {
    /// Returns the hints for the arguments. A new test has none.
    pub fn hints(self) -> &'a [Value] {
        match self {
            Self::New => &[],
            Self::Repair { edited, .. } => edited,
        }
    }
}

/// Returns `value` as a hint, or `None` if it is null.
pub fn as_hint(value: &Value) -> Option<&Value> {
    match value {
        Value::Null => None,
        _ => Some(value),
    }
}

/// Returns the hint for the value at `index`, or `None` if there is no hint for it.
pub fn hint_at(hints: &[Value], index: usize) -> Option<&Value> {
    as_hint(hints.get(index)?)
}

/// Returns the hints for the items of a list, given the hint for the list.
pub fn item_hints(hint: Option<&Value>) -> &[Value] {
    hint.map(Value::items).unwrap_or_default()
}

/// Returns the whole number in a hint. A character counts as its code point.
pub fn hinted_integer(hint: Option<&Value>) -> Option<i64> {
    match hint? {
        Value::Int(number) => Some(*number),
        other => other.as_str().chars().next().map(|first| first as i64),
    }
}

/// Stores `number` as the hint for the value at `path`, which is a list of indices. The lists along
/// the path are created or lengthened as needed.
pub fn set_hint(hints: &mut Vec<Value>, path: &[usize], number: i64) {
    let index = path[0];
    if hints.len() <= index {
        hints.resize(index + 1, Value::Null);
    }
    match (&mut hints[index], &path[1..]) {
        (hint, []) => *hint = Value::Int(number),
        (Value::List(items), rest) => set_hint(items, rest, number),
        (hint, rest) => {
            let mut items = Vec::new();
            set_hint(&mut items, rest, number);
            *hint = Value::List(items);
        }
    }
}
