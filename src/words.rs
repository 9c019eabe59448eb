//! Small pieces of English that messages share.

use std::borrow::Cow;

/// Shows a line of progress. Pass [`QUIET`] where nobody is watching.
pub type Say<'a> = &'a (dyn Fn(std::fmt::Arguments) + Sync);
pub const QUIET: Say = &|_| {};

const MAX_LISTED: usize = 20;

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "`a`, `b`, `c`".
pub fn quoted_list<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let quoted: Vec<_> = names
        .into_iter()
        .map(|name| format!("`{}`", name.as_ref()))
        .collect();
    quoted.join(", ")
}

/// An indented line for each of the first items, and one that counts the rest.
pub fn listed<T>(items: &[T], describe: impl Fn(&T) -> String) -> String {
    let lines: String = items
        .iter()
        .take(MAX_LISTED)
        .map(|item| format!("  {}\n", describe(item)))
        .collect();
    match items.len().saturating_sub(MAX_LISTED) {
        0 => lines,
        more => format!("{lines}  and {more} more\n"),
    }
}

pub fn shorten(text: &str, most_chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most_chars) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// The text as one word of a shell command.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    shlex::try_quote(text).unwrap_or(Cow::Borrowed("''"))
}

/// The remedy for an unknown name: the likely typo, or else every choice.
pub fn suggest<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let unknown = shorten(unknown, 100).to_lowercase();
    let distance = |name: &str| strsim::osa_distance(&unknown, &name.to_lowercase());
    match known.iter().min_by_key(|name| distance(name)) {
        Some(name) if distance(name) <= name.len().div_ceil(3) => format!("did you mean `{name}`?"),
        Some(_) if known.len() > MAX_LISTED => {
            format!("use one of {}, …", quoted_list(&known[..MAX_LISTED]))
        }
        Some(_) => format!("use one of {}", quoted_list(known)),
        None => "there is none to choose from".to_owned(),
    }
}

/// Turns a stretch of a text into spaces, so that all else keeps its offset and its line.
pub fn blank(text: &mut String, range: std::ops::Range<usize>) {
    let spaces: String = text[range.clone()]
        .bytes()
        .map(|byte| if byte == b'\n' { '\n' } else { ' ' })
        .collect();
    text.replace_range(range, &spaces);
}

pub fn has_word(text: &str, word: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .any(|each| each == word)
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Where a name is among others: spelt exactly so, or else as the same identifier.
pub fn position_of(name: &str, names: &[&str]) -> Option<usize> {
    let exact = names.iter().position(|other| *other == name);
    exact.or_else(|| names.iter().position(|other| same_identifier(other, name)))
}

/// Whether two identifiers differ at most in camelCase against snake_case.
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
    fn a_typo_is_corrected_and_a_stranger_gets_the_list() {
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
