//! Checks a candidate for the input format against the known inputs, and works out its types.
//!
//! A *format* describes a whole program's input, with lines such as `N` and `A_1 ... A_N`. Some
//! inputs start with a count, followed by that many independent parts. Each such part is a *test*.

use crate::format::{Format, FormatSyntaxError};
use crate::model::Type;
use crate::statement::prose::Prose;
use crate::statement::rules::treats_as_string;
use crate::statement::settings::InputFormat;

/// A format that a statement may mean.
pub struct FormatCandidate {
    /// The name of the first number in the input, if that number counts the tests that follow.
    pub test_count: Option<String>,
    /// The lines of one test, as `format` in `problem.json` has them.
    pub lines: Vec<String>,
}

/// A format that all the known inputs fit.
pub struct FittedFormat {
    pub format: Format,
    /// The same format, in the form in which it is stored.
    pub setting: InputFormat,
}

/// Returns the candidate with its types, or the reason why it is invalid or an input does not fit.
pub fn fit(
    candidate: FormatCandidate,
    prose: &Prose,
    inputs: &[&str],
) -> Result<FittedFormat, String> {
    let FormatCandidate { test_count, lines } = candidate;
    let mut format =
        Format::parse(&lines).map_err(|error| describe_syntax_error(&error, &lines))?;
    if let Some(name) = &test_count {
        format.set_test_count(name)?;
    }
    let mut types = format
        .infer_types(inputs)
        .map_err(|error| format!("in a case, {error}"))?;
    for name in names_of_stated_strings(&format, prose) {
        // A variable that cannot be a string keeps the type that was inferred.
        let became_string = format.set_type(&name, &Type::String).is_ok();
        if became_string {
            types.retain(|(other, _)| *other != name);
            types.push((name, Type::String));
        }
    }
    // Generated inputs will get the format's line breaks, and a program may rely on those. So each
    // known input must have exactly the same line breaks.
    for input in inputs {
        if let Some(error) = format.strict_read_error(input) {
            return Err(format!("in a case, {error}"));
        }
    }
    // A format implies constraints, such as the length of each list. They are built here only to
    // reject a format for which that fails.
    if let Err(error) = format.constraints() {
        return Err(describe_syntax_error(&error, &lines));
    }
    let setting = InputFormat {
        test_count,
        lines,
        types,
    };
    Ok(FittedFormat { format, setting })
}

/// Returns the names of the variables that look like numbers in the inputs, but are strings
/// according to the Constraints section. An example is `S` in "S is a string of 0 and 1".
fn names_of_stated_strings(format: &Format, prose: &Prose) -> Vec<String> {
    let is_stated_string = |name: &str| {
        let mut rules = prose.constraints_section.iter();
        rules.any(|rule| treats_as_string(&rule.text, name))
    };
    format
        .variables
        .iter()
        .filter(|variable| *variable.ty().innermost() != Type::String)
        .map(|variable| variable.name.clone())
        .filter(|name| is_stated_string(name))
        .collect()
}

/// Describes an error in one of the format's `lines`. The hint after the `;` is left out, because
/// it is meant for a user who wrote the format by hand.
fn describe_syntax_error(error: &FormatSyntaxError, lines: &[String]) -> String {
    let reason = error.error.message.split(';').next().unwrap_or_default();
    let line = lines.get(error.line).map_or("", String::as_str);
    format!("in `{line}`, {reason}")
}
