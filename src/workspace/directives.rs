//! Reads a solution's `verdikt:` comments.

use super::stub;
use crate::error::{Error, Result};
use crate::language::Source;
use crate::model::{Claim, Expected, Points, Verdict};
use crate::words::{quoted_list, shorten};

const NAME: &str = "verdikt";

/// What comment lines such as `// verdikt: expect WA` and `// verdikt: time O(n)` say.
pub fn directives(source: &Source) -> Result<(Option<Expected>, Option<Claim>)> {
    let (mut expected, mut claim) = (None, None);
    for (index, line) in source.text.lines().enumerate() {
        let Some(directive) = directive_in(line, source.language.facts().comment) else {
            continue;
        };
        let error = |message: String| Error::at(&source.path, message).on_line(index + 1);
        let senseless = |remedy: &str| {
            error(format!(
                "`{}` means nothing here; {remedy}",
                shorten(directive.trim(), 40)
            ))
        };
        if let Some((word, rest)) = directive.trim_start().split_at_checked("time".len())
            && word.eq_ignore_ascii_case("time")
        {
            let remedy = "write `verdikt: time` and an order, such as `O(n log n)` or `O(m * n^2)`";
            if claim
                .replace(Claim::parse(rest).ok_or_else(|| senseless(remedy))?)
                .is_some()
            {
                return Err(error(
                    "a solution claims one time; remove one of the comments".to_owned(),
                ));
            }
            continue;
        }
        let (first, rest) = next_word(directive);
        if first == stub::DIRECTIVE {
            continue;
        }
        let Some(stated) = expectation(rest).filter(|_| first.eq_ignore_ascii_case("expect"))
        else {
            let codes = quoted_list(Verdict::FAILING.map(Verdict::code));
            return Err(senseless(&format!(
                "write `verdikt: expect` and one of {codes}, or several as in `RE|MLE`, or `score 30`; \
                 or `verdikt: time O(..)`"
            )));
        };
        if expected
            .replace(stated.clone())
            .is_some_and(|earlier| earlier != stated)
        {
            let remedy = "remove one of the comments, or join them as in `expect RE|MLE`";
            return Err(error(format!("a solution expects one verdict; {remedy}")));
        }
    }
    Ok((
        expected.filter(|expected| *expected != Expected::Verdicts(vec![Verdict::Accepted])),
        claim,
    ))
}

/// What follows `verdikt:` at the start of a comment line. With another spelling or place, it may be
/// prose or a string, so it counts only if it is plainly meant.
fn directive_in<'a>(line: &'a str, comment_mark: &str) -> Option<&'a str> {
    let at = line
        .as_bytes()
        .windows(NAME.len())
        .position(|word| word.eq_ignore_ascii_case(NAME.as_bytes()))?;
    let before = line[..at].trim();
    let starts_comment = !before.is_empty()
        && before
            .strip_prefix(comment_mark)
            .unwrap_or(before)
            .chars()
            .all(|c| "/#*!".contains(c));
    if starts_comment
        && let Some(directive) = line[at..]
            .strip_prefix(NAME)
            .and_then(|it| it.strip_prefix(':'))
    {
        return Some(directive);
    }
    let directive = line[at + NAME.len()..].trim_start_matches([' ', '\t', ':', '：']);
    let (word, rest) = next_word(directive);
    let is_meant = match &*word.to_lowercase() {
        "time" => directive.starts_with(word) && Claim::parse(rest).is_some(),
        "expect" => starts_comment && expectation(rest).is_some(),
        _ => false,
    };
    is_meant.then_some(directive)
}

/// Any text may follow it, as a remark.
fn expectation(text: &str) -> Option<Expected> {
    let verdict = |code: &str| {
        Verdict::FAILING
            .into_iter()
            .chain([Verdict::Accepted])
            .find(|it| it.code().eq_ignore_ascii_case(code))
    };
    let (first, mut rest) = next_word(text);
    if first.eq_ignore_ascii_case("score") {
        let number = rest
            .trim_start_matches([' ', '\t', ':', '='])
            .split([' ', '\t', '/', '*'])
            .next()?;
        return Points::parse(number.trim_end_matches([',', ';', ':'])).map(Expected::Score);
    }
    let mut verdicts = vec![verdict(first)?];
    while let Some(after) = rest.trim_start().strip_prefix('|') {
        let code;
        (code, rest) = next_word(after);
        match verdict(code) {
            Some(verdict) => verdicts.extend((!verdicts.contains(&verdict)).then_some(verdict)),
            None if after.starts_with(char::is_whitespace) => break,
            None => return None,
        }
    }
    Some(Expected::Verdicts(verdicts))
}

/// With all that follows it.
fn next_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    text.split_at(
        text.find(|c: char| !c.is_alphanumeric())
            .unwrap_or(text.len()),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directive_that_is_plainly_meant_is_never_passed_over() {
        for (line, found) in [
            ("  // verdikt: nonsense", Some(" nonsense")),
            ("// Verdikt: Time O(N)", Some("Time O(N)")),
            ("# verdikt：time O(n)", Some("time O(n)")),
            ("fn f() { // verdikt time O(n)", Some("time O(n)")),
            ("\"\"\"verdikt: time O(n)", Some("time O(n)")),
            ("/* VERDIKT : expect WA */", Some("expect WA */")),
            ("// Verdikt: a judge", None),
            ("// verdikt times this", None),
            ("print('verdikt: expect WA')", None),
            ("verdikt: i32,", None),
        ] {
            assert_eq!(directive_in(line, "//"), found, "{line}");
        }
    }

    #[test]
    fn an_expectation_is_read_up_to_its_remark() {
        for (text, read) in [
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
            assert_eq!(
                expectation(text)
                    .map(|expected| expected.to_string())
                    .as_deref(),
                read,
                "{text}"
            );
        }
    }
}
