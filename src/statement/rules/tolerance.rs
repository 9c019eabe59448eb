//! Reads how far an answer that is a real number may be from the expected one.

use crate::model::{Tolerance, Type};
use crate::problem::Interface;
use crate::statement::prose::sentences;
use crate::statement::settings::AllowedError;

/// A larger number is not a tolerance, and `problem.json` would refuse it.
const MAX_TOLERANCE: f64 = 0.1;

/// Returns the tolerance that a function's statement gives, if that is stricter than the default.
///
/// A looser one is not taken. The statement usually means an absolute error, but the `tolerance`
/// key of `problem.json` would allow that much as a relative error too.
pub fn of_function(sentences: &[&str], interface: &Interface) -> Option<AllowedError> {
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
    let tolerance = smallest_tolerance_in(about_error)?;
    if tolerance < Tolerance::FOR_DOUBLES.absolute {
        Some(AllowedError::AbsoluteOrRelative(tolerance))
    } else {
        None
    }
}

/// Returns the tolerance that a whole program's `Output` section gives. Only the kinds of error
/// that the section mentions are allowed.
pub fn of_program(output_description: &str) -> Option<AllowedError> {
    regex!(ALLOWS_ERROR = r"(?i)\b(absolute|relative)\b.*\b(error|difference|precision)|誤差|误差");
    regex!(ABSOLUTE = r"(?i)\babsolute\b|絶対|绝对");
    regex!(RELATIVE = r"(?i)\brelative\b|相対|相对");

    let mut about_error = sentences(output_description);
    about_error.retain(|sentence| ALLOWS_ERROR.is_match(sentence));
    let tolerance = smallest_tolerance_in(about_error.iter().copied())?;
    let about_error = about_error.join(" ");
    if !RELATIVE.is_match(&about_error) {
        Some(AllowedError::Absolute(tolerance))
    } else if !ABSOLUTE.is_match(&about_error) {
        Some(AllowedError::Relative(tolerance))
    } else {
        Some(AllowedError::AbsoluteOrRelative(tolerance))
    }
}

/// Returns the smallest number in the sentences that is written like `10^-6`, `5 * 10^{-7}`, `1e-6`
/// or `0.001`.
fn smallest_tolerance_in<'s>(sentences: impl Iterator<Item = &'s str>) -> Option<f64> {
    regex!(
        SMALL_NUMBER = concat!(
            r"(?:(?<factor>\d+(?:\.\d+)?) ?[*x] ?|\b)10[\s^{(]*- ?(?<places>\d\d?)",
            r"|\b(?<literal>\d+(?:\.\d+)?[eE]-\d\d?|0\.\d+)"
        )
    );
    let mut tolerances = Vec::new();
    for found in sentences.flat_map(|sentence| SMALL_NUMBER.captures_iter(sentence)) {
        let literal = match (found.name("literal"), found.name("factor")) {
            (Some(literal), _) => literal.as_str().to_owned(),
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
