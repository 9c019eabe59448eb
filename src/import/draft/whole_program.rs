//! Tells a whole program from a function, in the languages for which verdikt judges only whole programs.
//!
//! A function that is run as a program prints nothing and exits with 0, so the mistake would not show at once.

use super::entry::reads_stdin;
use crate::language::Source;

/// What a language's text looks like. Patterns are enough, because `--entry main` overrules them.
struct Signs {
    language: &'static str,
    /// What no whole program lacks: a `main`, or in a script some output.
    entry: &'static regex_lite::Regex,
    /// The start of a function's definition.
    function: &'static regex_lite::Regex,
}

/// Nothing for a language from `verdikt.toml`, whose syntax is unknown.
fn signs_of(source: &Source) -> Option<Signs> {
    regex!(MAIN = r"\bmain\s*\(");
    regex!(SCRIPT_OUTPUT = r"\bconsole\b|\bstdout\b|\b(write|writeSync|writeFileSync|print)\s*\(");
    regex!(C_FUNCTION = r"(?m)^\w[\w \t*]*\([^;{}]*\)\s*\{");
    regex!(GO_FUNCTION = r"(?m)^func\b.*");
    regex!(KOTLIN_FUNCTION = r"\bfun\b.*");
    regex!(SCRIPT_FUNCTION = r"\bfunction\b|=>|\bclass\b");
    let (language, entry, function) = match source.language.facts().extensions[0] {
        "c" => ("C", &MAIN, &C_FUNCTION),
        "go" => ("Go", &MAIN, &GO_FUNCTION),
        "kt" => ("Kotlin", &MAIN, &KOTLIN_FUNCTION),
        "js" => ("JavaScript", &SCRIPT_OUTPUT, &SCRIPT_FUNCTION),
        _ => return None,
    };
    Some(Signs {
        language,
        entry,
        function,
    })
}

/// Whether running the file could give any output.
pub fn has_entry(source: &Source) -> bool {
    signs_of(source).is_none_or(|signs| signs.entry.is_match(&source.text))
}

/// Fails with what the user can do, if the file is a function, alone or with a `main` that only tries it out.
pub fn require(source: &Source) -> Result<(), String> {
    let Some(signs) = signs_of(source) else {
        return Ok(());
    };
    let has_other_function = signs
        .function
        .find_iter(&source.text)
        .any(|definition| !signs.entry.is_match(definition.as_str()));
    if has_entry(source) && (reads_stdin(&source.text) || !has_other_function) {
        return Ok(());
    }
    Err(format!(
        "this looks like a function, and not like a program that reads standard input, and {} is not supported \
         for function problems; write it in Rust, Java, C++ or Python, or pass `--entry main` if it is a whole program",
        signs.language
    ))
}
