//! Helpers for the text of messages, and for comparing names.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

/// A function that shows one line of progress to the user.
pub type Progress<'a> = &'a (dyn Fn(std::fmt::Arguments) + Sync);
/// Pass this where nobody is watching the progress.
pub const NO_PROGRESS: Progress = &|_| {};

/// A message lists at most this many items.
const MAX_LISTED: usize = 20;

/// Returns a number with its noun, such as "1 case" or "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// Puts each name in backticks, and joins the names with commas.
pub fn quoted_list<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let quoted: Vec<String> = names
        .into_iter()
        .map(|name| format!("`{}`", name.as_ref()))
        .collect();
    quoted.join(", ")
}

/// Returns one indented line for each item. A long list ends with a line such as "and 5 more".
pub fn indented_list<T>(items: &[T], describe: impl Fn(&T) -> String) -> String {
    let mut lines = String::new();
    for item in items.iter().take(MAX_LISTED) {
        lines += &format!("  {}\n", describe(item));
    }
    if items.len() > MAX_LISTED {
        lines += &format!("  and {} more\n", items.len() - MAX_LISTED);
    }
    lines
}

/// Cuts a text after `max_chars` characters, and marks the cut with `…`.
pub fn shorten(text: &str, max_chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Indents every line, removes the white space at its end, and ends it with a line break.
pub fn indent(text: &str, spaces: usize) -> String {
    let margin = " ".repeat(spaces);
    let mut indented = String::new();
    for line in text.lines() {
        let line = line.trim_end();
        if !line.is_empty() {
            indented += &margin;
            indented += line;
        }
        indented.push('\n');
    }
    indented
}

/// Returns the text with each control character written as an escape, such as `\u{1b}`.
/// Line breaks and tabs are kept. Text from the user's files must go through this before it is
/// printed, so that it cannot control the terminal.
pub fn terminal_safe(text: impl Display) -> String {
    escape_controls(&text.to_string())
}

fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        if needs_escape(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

fn needs_escape(character: char) -> bool {
    match character {
        '\n' | '\t' => false,
        // These change the direction of writing, so they can reorder the text around them.
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        _ => character.is_control(),
    }
}

/// Quotes a text, if necessary, so that a shell takes it as one argument.
pub fn shell_quote(text: &str) -> Cow<'_, str> {
    shlex::try_quote(text).unwrap_or(Cow::Borrowed("''"))
}

/// Returns the remedy for an unknown name: "did you mean …?" if one of the known names is close to
/// it, and otherwise a list of the known names.
pub fn suggest<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    suggest_from(unknown, &known)
}

fn suggest_from(unknown: &str, known: &[&str]) -> String {
    // The edit distance is slow for a very long text, and such a text is not a typo.
    let unknown = shorten(unknown, 100).to_lowercase();
    let distance = |name: &str| strsim::osa_distance(&unknown, &name.to_lowercase());
    let Some(closest) = known.iter().min_by_key(|name| distance(name)) else {
        return "there is none to choose from".to_owned();
    };
    let is_likely_typo = distance(closest) <= closest.len().div_ceil(3);
    if is_likely_typo {
        format!("did you mean `{closest}`?")
    } else if known.len() > MAX_LISTED {
        format!("use one of {}, …", quoted_list(&known[..MAX_LISTED]))
    } else {
        format!("use one of {}", quoted_list(known))
    }
}

/// Replaces a part of a text with spaces. Newlines stay, so the rest of the text keeps its byte
/// offsets and its line numbers.
pub fn blank_out(text: &mut String, range: Range<usize>) {
    let spaces: String = text[range.clone()]
        .bytes()
        .map(|byte| if byte == b'\n' { '\n' } else { ' ' })
        .collect();
    text.replace_range(range, &spaces);
}

/// Returns whether `word` occurs in `text` as a whole word, and not only inside a longer one.
pub fn has_word(text: &str, word: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .any(|candidate| candidate == word)
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Finds `name` among `names`. An exact match wins over one by [`same_identifier`].
pub fn position_of_name(name: &str, names: &[&str]) -> Option<usize> {
    if let Some(exact) = names.iter().position(|other| *other == name) {
        return Some(exact);
    }
    names.iter().position(|other| same_identifier(other, name))
}

/// Compares two identifiers without their underscores and letter case, so `maxLen` equals `max_len`.
pub fn same_identifier(left: &str, right: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars()
            .filter(|&c| c != '_')
            .map(|c| c.to_ascii_lowercase())
    }
    letters(left).eq(letters(right))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_escaped_except_line_breaks_and_tabs() {
        assert_eq!(
            terminal_safe("a\x1b[2J\rb\u{9b}\u{202e}\r\n锁\t"),
            "a\\u{1b}[2J\\rb\\u{9b}\\u{202e}\n锁\t"
        );
    }

    #[test]
    fn a_typo_is_corrected_and_any_other_name_gets_the_list() {
        assert_eq!(
            suggest("expcted", ["input", "expected"]),
            "did you mean `expected`?"
        );
        assert_eq!(
            suggest("zzz", ["input", "expected"]),
            "use one of `input`, `expected`"
        );
    }
}
