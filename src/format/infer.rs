//! Infers the types of a format's variables from sample inputs, since the notation `n m` does not show them.

use super::Format;
use super::read::FormatError;
use super::variables::VariableRole;
use crate::model::{Type, Value};

impl Format {
    /// Gives each variable the first of the types `long`, `double` and `string` that fits all samples. Returns the
    /// variables that did not get `long`, as entries for `types` in `problem.json`. Fails if a sample does not match
    /// the format.
    pub fn infer_types(
        &mut self,
        samples: &[impl AsRef<str>],
    ) -> Result<Vec<(String, Type)>, FormatError> {
        // The format fixes the type of some variables, such as the `n` in `a_1 ... a_n`. The others are *plain*. They
        // are first read as strings, because any word is a valid string.
        let mut untyped = self.clone();
        for variable in &mut untyped.variables {
            if variable.role == VariableRole::Plain {
                variable.word_type = Type::String;
            }
        }
        let mut tests = Vec::new();
        for sample in samples {
            tests.extend(untyped.read(sample.as_ref())?);
        }

        let mut types = Vec::new();
        for (index, variable) in self.variables.iter_mut().enumerate() {
            if variable.role != VariableRole::Plain {
                continue;
            }
            let mut words = Vec::new();
            for test in &tests {
                collect_words(&test.values[index], &mut words);
            }
            variable.word_type = narrowest_type(&words);
            if variable.word_type != Type::Long {
                types.push((variable.name.clone(), variable.word_type.clone()));
            }
        }
        Ok(types)
    }
}

fn collect_words<'v>(value: &'v Value, words: &mut Vec<&'v str>) {
    if let Value::Text(word) = value {
        words.push(word);
    }
    for item in value.items() {
        collect_words(item, words);
    }
}

fn narrowest_type(words: &[&str]) -> Type {
    if words.iter().all(|word| is_long(word)) {
        return Type::Long;
    }
    // Numbers without a decimal point get here if they are too large for a `long`. They become strings, because a
    // `double` would round them.
    let has_decimal_point = words.iter().any(|word| word.contains('.'));
    if has_decimal_point && words.iter().all(|word| is_double(word)) {
        Type::Double
    } else {
        Type::String
    }
}

/// Returns whether a word is an integer that would be written back in the same way, unlike `007` or `+7`.
fn is_long(word: &str) -> bool {
    word.parse::<i64>()
        .is_ok_and(|number| number.to_string() == word)
}

/// Returns whether a word is a finite number. `007` does not count, because a number would lose its zeros.
fn is_double(word: &str) -> bool {
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    match unsigned.as_bytes() {
        [b'0', b'0'..=b'9', ..] => false,
        [b'0'..=b'9', ..] => word.parse().is_ok_and(f64::is_finite),
        _ => false,
    }
}
