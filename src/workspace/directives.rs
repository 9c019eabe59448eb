//! Reads the directives in a solution. A directive is a comment that is addressed to verdikt:
//!
//! | Comment | Meaning |
//! |---|---|
//! | `// verdikt: expect WA` | The solution is meant to get this verdict. `TLE\|MLE` allows either |
//! | `// verdikt: expect score 30` | The solution is meant to get this score |
//! | `// verdikt: time O(n log n)` | The solution claims this time complexity |
//! | `// verdikt: reference` | The solution is right, and may be slow |
//! | `// verdikt: stub` | The file has no code yet; see `stub.rs` |
//!
//! A comment line that starts with exactly `verdikt:` must be a valid directive, or it is an error. If the word is
//! spelt differently (as in `Verdikt`) or is elsewhere in a line, it might be just prose or part of a string. It
//! then counts only if a valid directive follows. An explanation may follow any directive, as in
//! `// verdikt: reference, tries every pair`.

use super::stub;
use crate::error::{Error, Result};
use crate::language::Source;
use crate::model::{ComplexityClaim, ExpectedResult, Points, Verdict};
use crate::words::{quoted_list, shorten};

const KEYWORD: &str = "verdikt";
/// The word that follows `verdikt:` in the comment of a reference solution.
pub const REFERENCE_DIRECTIVE: &str = "reference";
/// A message quotes at most this many characters of a directive.
const MAX_QUOTED_CHARS: usize = 40;

/// What the directives of one solution say.
#[derive(Default)]
pub struct Directives {
    /// How the solution is meant to fail, or `None` if it is meant to pass.
    pub expected: Option<ExpectedResult>,
    /// The time complexity from a `verdikt: time` comment.
    pub claim: Option<ComplexityClaim>,
    /// Whether the solution has a `verdikt: reference` comment.
    pub is_reference: bool,
}

pub fn read_directives(source: &Source) -> Result<Directives> {
    let comment_start = source.language.info().line_comment;
    let mut directives = Directives::default();
    for (index, line) in source.text.lines().enumerate() {
        if let Some(directive) = find_directive(line, comment_start)
            && let Err(message) = directives.add(directive)
        {
            return Err(Error::at(&source.path, message).on_line(index + 1));
        }
    }
    if directives
        .expected
        .as_ref()
        .is_some_and(is_expecting_to_pass)
    {
        directives.expected = None;
    }
    Ok(directives)
}

/// Returns whether the expectation is `expect AC`, which says no more than the default does.
fn is_expecting_to_pass(expected: &ExpectedResult) -> bool {
    *expected == ExpectedResult::Verdicts(vec![Verdict::Accepted])
}

impl Directives {
    /// Adds one directive, which is the text after `verdikt:`. The error is a message for the user.
    fn add(&mut self, directive: &str) -> Result<(), String> {
        // `time` is matched as a prefix and not as a word, so no space is needed after it.
        if let Some((start, complexity)) = directive.trim_start().split_at_checked("time".len())
            && start.eq_ignore_ascii_case("time")
        {
            return self.add_claim(directive, complexity);
        }
        let (first_word, rest) = split_first_word(directive);
        // This directive is valid, but `stub.rs` reads it, so there is nothing to record.
        if first_word == stub::DIRECTIVE {
            return Ok(());
        }
        if first_word.eq_ignore_ascii_case(REFERENCE_DIRECTIVE) {
            self.is_reference = true;
            return self.check_reference_is_meant_to_pass();
        }
        if first_word.eq_ignore_ascii_case("expect")
            && let Some(expected) = parse_expectation(rest)
        {
            self.add_expectation(expected)?;
            return self.check_reference_is_meant_to_pass();
        }
        let remedy = format!(
            "write `verdikt: expect` and one of {}, or several as in `RE|MLE`, or `score 30`; \
             or write `verdikt: time O(..)` or `verdikt: reference`",
            quoted_list(Verdict::FAILING.map(Verdict::code))
        );
        Err(invalid_directive_message(directive, &remedy))
    }

    fn check_reference_is_meant_to_pass(&self) -> Result<(), String> {
        if self.is_reference
            && let Some(expected) = &self.expected
            && !is_expecting_to_pass(expected)
        {
            return Err(format!(
                "this solution has both `verdikt: reference` and `verdikt: expect {expected}`; \
                 remove `expect` if the answers are right (a reference may be slow), \
                 or else remove `reference`"
            ));
        }
        Ok(())
    }

    fn add_claim(&mut self, directive: &str, complexity: &str) -> Result<(), String> {
        let Some(claim) = ComplexityClaim::parse(complexity) else {
            let remedy =
                "write `verdikt: time` and a complexity, such as `O(n log n)` or `O(m * n^2)`";
            return Err(invalid_directive_message(directive, remedy));
        };
        if self.claim.is_some() {
            return Err("this solution has two `verdikt: time` comments; remove one".to_owned());
        }
        self.claim = Some(claim);
        Ok(())
    }

    fn add_expectation(&mut self, expected: ExpectedResult) -> Result<(), String> {
        if self
            .expected
            .as_ref()
            .is_some_and(|earlier| *earlier != expected)
        {
            let message = "this solution has two different `verdikt: expect` comments; \
                remove one, or join them as in `expect RE|MLE`";
            return Err(message.to_owned());
        }
        self.expected = Some(expected);
        Ok(())
    }
}

fn invalid_directive_message(directive: &str, remedy: &str) -> String {
    let quoted = shorten(directive.trim(), MAX_QUOTED_CHARS);
    format!("`{quoted}` is not valid in a `verdikt:` comment; {remedy}")
}

/// Returns the text after `verdikt:`, or `None` if the line holds no directive.
/// `comment_start` is what starts a comment in the line's language, such as `//`.
fn find_directive<'a>(line: &'a str, comment_start: &str) -> Option<&'a str> {
    let keyword_offset = line
        .as_bytes()
        .windows(KEYWORD.len())
        .position(|window| window.eq_ignore_ascii_case(KEYWORD.as_bytes()))?;
    let (before, from_keyword) = line.split_at(keyword_offset);
    let (keyword, after) = from_keyword.split_at(KEYWORD.len());
    let starts_comment_line = is_comment_opener(before.trim(), comment_start);
    if starts_comment_line
        && keyword == KEYWORD
        && let Some(directive) = after.strip_prefix(':')
    {
        return Some(directive);
    }

    // The spelling or the position is unusual, so the rest of the line must be a valid directive.
    let directive = after.trim_start_matches([' ', '\t', ':', '：']);
    let has_colon = after.trim_start().starts_with([':', '：']);
    let (first_word, rest) = split_first_word(directive);
    // A `time` directive counts anywhere in a line. `expect` and `reference` change the solution's
    // result, so they count only at the start of a comment line.
    let is_valid = match &*first_word.to_lowercase() {
        "time" => directive.starts_with(first_word) && ComplexityClaim::parse(rest).is_some(),
        "expect" => starts_comment_line && parse_expectation(rest).is_some(),
        // Without the colon, the line might be prose such as "verdikt reference manual".
        REFERENCE_DIRECTIVE => {
            starts_comment_line && (has_colon || !rest.contains(char::is_alphanumeric))
        }
        _ => false,
    };
    if is_valid { Some(directive) } else { None }
}

/// Returns whether a text consists only of marks that open a comment, such as `//`, `#`, `/**` or `//!`.
fn is_comment_opener(text: &str, comment_start: &str) -> bool {
    let other_marks = text.strip_prefix(comment_start).unwrap_or(text);
    !text.is_empty() && other_marks.chars().all(|c| "/#*!".contains(c))
}

/// Parses what follows `expect`, such as `WA`, `RE|MLE` or `score 30`. Any explanation after that is ignored.
fn parse_expectation(text: &str) -> Option<ExpectedResult> {
    let (first_word, mut rest) = split_first_word(text);
    if first_word.eq_ignore_ascii_case("score") {
        return parse_score(rest).map(ExpectedResult::Score);
    }
    let mut verdicts = vec![parse_verdict(first_word)?];
    while let Some(after_bar) = rest.trim_start().strip_prefix('|') {
        let (word, after_word) = split_first_word(after_bar);
        let Some(verdict) = parse_verdict(word) else {
            // In `WA | off by one` the bar starts an explanation, but `RE|MEL` has a misspelt verdict.
            if after_bar.starts_with(char::is_whitespace) {
                break;
            }
            return None;
        };
        if !verdicts.contains(&verdict) {
            verdicts.push(verdict);
        }
        rest = after_word;
    }
    Some(ExpectedResult::Verdicts(verdicts))
}

/// Parses the number at the start of a text such as `: 30/100` or ` 12.5, the small cases`.
fn parse_score(text: &str) -> Option<Points> {
    let from_number = text.trim_start_matches([' ', '\t', ':', '=']);
    let number = from_number.split([' ', '\t', '/', '*']).next()?;
    Points::parse(number.trim_end_matches([',', ';', ':']))
}

fn parse_verdict(code: &str) -> Option<Verdict> {
    let mut verdicts = Verdict::FAILING.into_iter().chain([Verdict::Accepted]);
    verdicts.find(|verdict| verdict.code().eq_ignore_ascii_case(code))
}

/// Returns the first run of letters and digits in a text, and everything that follows that run.
fn split_first_word(text: &str) -> (&str, &str) {
    let is_separator = |c: char| !c.is_alphanumeric();
    let from_word = text.trim_start_matches(is_separator);
    let word_length = from_word.find(is_separator).unwrap_or(from_word.len());
    from_word.split_at(word_length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directives_are_found_in_any_spelling_and_prose_is_ignored() {
        for (line, directive) in [
            ("  // verdikt: nonsense", Some(" nonsense")),
            ("// Verdikt: Time O(N)", Some("Time O(N)")),
            ("# verdikt：time O(n)", Some("time O(n)")),
            ("fn f() { // verdikt time O(n)", Some("time O(n)")),
            ("\"\"\"verdikt: time O(n)", Some("time O(n)")),
            ("/* VERDIKT : expect WA */", Some("expect WA */")),
            ("// Verdikt: Reference solution", Some("Reference solution")),
            ("/* verdikt reference */", Some("reference */")),
            ("// verdikt reference manual", None),
            ("print('verdikt: reference')", None),
            ("// Verdikt: a judge", None),
            ("// verdikt times this", None),
            ("print('verdikt: expect WA')", None),
            ("verdikt: i32,", None),
        ] {
            assert_eq!(find_directive(line, "//"), directive, "{line}");
        }
    }

    #[test]
    fn an_explanation_may_follow_an_expectation() {
        for (text, expected) in [
            (": wa, as it overflows", Some("WA")),
            (" RE|MLE */", Some("RE|MLE")),
            (" tle | wa | TLE", Some("TLE|WA")),
            (" WA | off by one", Some("WA")),
            (" Score: 12.50, the small cases", Some("score 12.5")),
            (" score 30/100", Some("score 30")),
            (" RE|MEL", None),
            (" RE|", None),
            (" score -1", None),
            (" score 12,5", None),
            (" score", None),
        ] {
            let actual = parse_expectation(text).map(|expectation| expectation.to_string());
            assert_eq!(actual.as_deref(), expected, "{text}");
        }
    }
}
