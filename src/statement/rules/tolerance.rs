//! Reads how far an answer that is a real number may be from the expected one.

use crate::model::{Tolerance, Type};
use crate::problem::Interface;

/// A larger number is no tolerance, and `problem.json` would refuse it.
const MAX_TOLERANCE: f64 = 0.1;

/// Returns the tolerance that a function's statement gives, if that is stricter than the default.
///
/// A looser one is not taken, because the `tolerance` key would allow that much as a relative error too.
pub fn stricter_than_default(sentences: &[&str], interface: &Interface) -> Option<f64> {
    regex!(
        ALLOWS_ERROR = r"(?i)\b(within|error)\b.*\b(accept|correct)|\b(answers?|accepted)\b.*\b(within|error)\b|误差"
    );
    let returns_double = interface
        .functions()
        .iter()
        .any(|function| *function.answer_type().innermost() == Type::Double);
    if !returns_double {
        return None;
    }
    let about_error = sentences
        .iter()
        .copied()
        .filter(|sentence| ALLOWS_ERROR.is_match(sentence));
    let tolerance = smallest_error_in(about_error)?;
    if tolerance < Tolerance::FOR_DOUBLES.absolute {
        Some(tolerance)
    } else {
        None
    }
}

/// Returns the smallest number in the sentences that is written like `10^-6`, `5 * 10^{-7}`, `1e-6` or `0.001`.
// RENAME: smallest_tolerance_in
pub fn smallest_error_in<'s>(sentences: impl Iterator<Item = &'s str>) -> Option<f64> {
    regex!(
        SMALL_NUMBER = concat!(
            r"(?:(?<factor>\d+(?:\.\d+)?) ?(?:[*×·⋅x]|\\times|\\cdot) ?|\b)10[\s^{(]*[-−] ?(?<places>\d\d?)",
            r"|\b(?<literal>\d+(?:\.\d+)?[eE][-−]\d\d?|0\.\d+)"
        )
    );
    let mut tolerances = Vec::new();
    for found in sentences.flat_map(|sentence| SMALL_NUMBER.captures_iter(sentence)) {
        let literal = match (found.name("literal"), found.name("factor")) {
            (Some(literal), _) => literal.as_str().replace('−', "-"),
            (None, Some(factor)) => format!("{}e-{}", factor.as_str(), &found["places"]),
            (None, None) => format!("1e-{}", &found["places"]),
        };
        if let Ok(number) = literal.parse::<f64>()
            && number > 0.0
            && number <= MAX_TOLERANCE
        {
            tolerances.push(number);
        }
    }
    tolerances.into_iter().min_by(f64::total_cmp)
}
