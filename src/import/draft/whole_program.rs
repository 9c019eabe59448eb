//! Decides whether a file is a whole program or only a function. This is for the languages, such as
//! Go, in which verdikt can judge only whole programs.
//!
//! A function that is run as a program prints nothing and exits with 0. Without this check, the
//! user would get wrong answers and no hint of the cause. Regular expressions are accurate enough
//! here, because `--entry main` overrules the result.

use regex_lite::Regex;

use super::entry_point::reads_stdin;
use crate::language::Source;

/// The patterns for one language.
struct LanguagePatterns {
    language_name: &'static str,
    /// Matches what every whole program has: a `main`, or in a script a statement that prints.
    program_marker: &'static Regex,
    /// Matches the start of a function's definition.
    function: &'static Regex,
}

/// Returns `None` for a language from `verdikt.toml`, because its syntax is unknown.
fn patterns_for(source: &Source) -> Option<LanguagePatterns> {
    regex!(MAIN = r"\bmain\s*\(");
    regex!(SCRIPT_OUTPUT = r"\bconsole\b|\bstdout\b|\b(write|writeSync|writeFileSync|print)\s*\(");
    regex!(C_FUNCTION = r"(?m)^\w[\w \t*]*\([^;{}]*\)\s*\{");
    regex!(GO_FUNCTION = r"(?m)^func\b.*");
    regex!(KOTLIN_FUNCTION = r"\bfun\b.*");
    regex!(SCRIPT_FUNCTION = r"\bfunction\b|=>|\bclass\b");
    let patterns = |language_name, program_marker, function| LanguagePatterns {
        language_name,
        program_marker,
        function,
    };
    match source.language.info().extensions[0] {
        "c" => Some(patterns("C", &*MAIN, &*C_FUNCTION)),
        "go" => Some(patterns("Go", &*MAIN, &*GO_FUNCTION)),
        "kt" => Some(patterns("Kotlin", &*MAIN, &*KOTLIN_FUNCTION)),
        "js" => Some(patterns("JavaScript", &*SCRIPT_OUTPUT, &*SCRIPT_FUNCTION)),
        _ => None,
    }
}

/// Returns whether running the file could print anything.
/// Returns `true` for an unknown language.
pub fn can_produce_output(source: &Source) -> bool {
    match patterns_for(source) {
        Some(patterns) => patterns.program_marker.is_match(&source.text),
        None => true,
    }
}

/// Checks that the file is a whole program. Fails, with a message for the user, if the file is a
/// function, either alone or with a `main` that calls it on fixed values and reads no input.
pub fn check(source: &Source) -> Result<(), String> {
    let Some(patterns) = patterns_for(source) else {
        return Ok(());
    };
    // In C, Go and Kotlin, `program_marker` matches the definition of `main`, which is left out here.
    let has_function_besides_main = patterns
        .function
        .find_iter(&source.text)
        .any(|definition| !patterns.program_marker.is_match(definition.as_str()));
    let is_function_without_input = has_function_besides_main && !reads_stdin(&source.text);
    if can_produce_output(source) && !is_function_without_input {
        return Ok(());
    }
    Err(format!(
        "{} is not supported for function problems, and this code looks like a function, not a \
         program that reads standard input; write it in Rust, Java, C++ or Python, or pass \
         `--entry main` if it is a whole program",
        patterns.language_name
    ))
}
