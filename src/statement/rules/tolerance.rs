//! The error that a statement allows in an answer that is a real number.

use serde_json::{Value as Json, json};

use crate::model::{Tolerance, Type};
use crate::problem::Interface;

/// A larger number is no tolerance, and `problem.json` would refuse it.
const MAX_ERROR: f64 = 0.1;

/// The `tolerance` key, if the statement asks for more than the default does. A looser one is not taken, because the
/// key would allow that much as a relative error too.
pub fn of_function<'s>(
    sentences: impl Iterator<Item = &'s str>,
    interface: &Interface,
) -> Option<(&'static str, Json)> {
    regex!(
        ALLOWS_ERROR = r"(?i)\b(within|error)\b.*\b(accept|correct)|\b(answers?|accepted)\b.*\b(within|error)\b|误差"
    );
    if !interface
        .functions()
        .iter()
        .any(|function| *function.answer_type().innermost() == Type::Double)
    {
        return None;
    }
    let error = smallest_error_in(sentences.filter(|sentence| ALLOWS_ERROR.is_match(sentence)))?;
    if error < Tolerance::FOR_DOUBLES.absolute {
        Some(("tolerance", json!(error)))
    } else {
        None
    }
}

/// The smallest number in the sentences that is written as `10^-6`, `5 * 10^{-7}`, `1e-6` or `0.001`.
pub fn smallest_error_in<'s>(sentences: impl Iterator<Item = &'s str>) -> Option<f64> {
    regex!(
        ERROR = concat!(
            r"(?:(\d+(?:\.\d+)?) ?(?:[*×·⋅x]|\\times|\\cdot) ?|\b)10[\s^{(]*[-−] ?(\d\d?)",
            r"|\b(\d+(?:\.\d+)?)[eE][-−](\d\d?)|\b(0\.\d+)"
        )
    );
    let mut errors = Vec::new();
    for found in sentences.flat_map(|sentence| ERROR.captures_iter(sentence)) {
        let factor = found
            .get(1)
            .or(found.get(3))
            .or(found.get(5))
            .map_or("1", |factor| factor.as_str());
        let places = found
            .get(2)
            .or(found.get(4))
            .map_or("0", |places| places.as_str());
        errors.extend(format!("{factor}e-{places}").parse::<f64>());
    }
    errors
        .into_iter()
        .filter(|&error| error > 0.0 && error <= MAX_ERROR)
        .min_by(f64::total_cmp)
}
