//! Small pieces of English that messages share.

use std::borrow::Cow;
use std::cmp::Ordering;

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "`a`, `b`, `c`".
pub fn quoted_list<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let quoted: Vec<_> = names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect();
    quoted.join(", ")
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
    const MOST_LISTED: usize = 20;
    let known: Vec<_> = known.into_iter().collect();
    let unknown = shorten(unknown, 100).to_lowercase();
    let distance = |name: &str| strsim::osa_distance(&unknown, &name.to_lowercase());
    match known.iter().min_by_key(|name| distance(name)) {
        Some(name) if distance(name) <= name.len().div_ceil(3) => format!("did you mean `{name}`?"),
        Some(_) if known.len() > MOST_LISTED => {
            format!("use one of {}, …", quoted_list(&known[..MOST_LISTED]))
        }
        Some(_) => format!("use one of {}", quoted_list(known)),
        None => "there is none to choose from".to_owned(),
    }
}

/// Whether two identifiers differ at most in camelCase against snake_case.
pub fn same_identifier(left: &str, right: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|&c| c != '_').map(|c| c.to_ascii_lowercase())
    }
    letters(left).eq(letters(right))
}

/// Orders runs of digits by value, so that `2` comes before `10`.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    fn split_number(text: &[u8]) -> (&[u8], &[u8]) {
        let (digits, rest) = text.split_at(text.iter().take_while(|b| b.is_ascii_digit()).count());
        (&digits[digits.iter().take_while(|&&b| b == b'0').count()..], rest)
    }
    let (mut a, mut b) = (left.as_bytes(), right.as_bytes());
    while let (Some(x), Some(y)) = (a.first(), b.first()) {
        let order;
        if x.is_ascii_digit() && y.is_ascii_digit() {
            let (m, n);
            ((m, a), (n, b)) = (split_number(a), split_number(b));
            order = (m.len(), m).cmp(&(n.len(), n));
        } else {
            order = x.cmp(y);
            (a, b) = (&a[1..], &b[1..]);
        }
        if order.is_ne() {
            return order;
        }
    }
    a.len().cmp(&b.len()).then_with(|| left.cmp(right))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value() {
        let mut names = ["10", "a10b", "2", "a9", "02", "a", "a10"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["02", "2", "10", "a", "a9", "a10", "a10b"]);
    }

    #[test]
    fn a_typo_is_corrected_and_a_stranger_gets_the_list() {
        assert_eq!(suggest("expcted", ["input", "expected"]), "did you mean `expected`?");
        assert_eq!(suggest("zzz", ["input", "expected"]), "use one of `input`, `expected`");
    }
}
