//! Defines which of two tests is simpler. The shrinker keeps a change only if it makes the test
//! simpler, and this is why shrinking cannot loop forever.
//!
//! A *test* is one set of arguments. An input holds one test, or several in a `multiTest` problem.

use crate::model::Value;

/// How complex a test is. A test with fewer parts is always simpler. Between tests with equally
/// many parts, the first number or character that differs decides. The derived `Ord` gives this
/// order, because it compares the fields from top to bottom.
#[derive(PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Complexity {
    /// The number of lists, strings, characters and other values, not counting nulls.
    parts: usize,
    /// For each number, boolean and character in turn, how far it is from the simplest one.
    ranks: Vec<u128>,
}

impl Complexity {
    pub fn measure(test: &[Value]) -> Self {
        let mut complexity = Self::default();
        for value in test {
            complexity.add(value);
        }
        complexity
    }

    fn add(&mut self, value: &Value) {
        match value {
            Value::Null => return,
            Value::Bool(flag) => self.ranks.push((*flag).into()),
            Value::Int(number) => self.ranks.push(integer_rank(*number)),
            Value::Float(number) => self.ranks.push(float_rank(*number)),
            Value::Text(text) => {
                self.parts += text.chars().count();
                self.ranks.extend(text.chars().map(u128::from));
            }
            Value::List(items) => {
                for item in items {
                    self.add(item);
                }
            }
            Value::Bytes(_) | Value::Unrepresentable(_) => {}
        }
        self.parts += 1;
    }
}

/// Ranks whole numbers in the order 0, 1, -1, 2, -2 and so on.
fn integer_rank(number: i64) -> u128 {
    let rank = 2 * u128::from(number.unsigned_abs());
    if number < 0 { rank + 1 } else { rank }
}

/// Ranks a floating-point number. Those with no fraction come first, and the others follow by their
/// printed length. Ties are broken by magnitude, and then by sign.
fn float_rank(number: f64) -> u128 {
    let printed_length = if number.fract() == 0.0 {
        0
    } else {
        number.to_string().len()
    };
    // The rotation moves the sign to the lowest bit.
    let magnitude_then_sign = number.to_bits().rotate_left(1);
    (printed_length as u128) << 64 | u128::from(magnitude_then_sign)
}
