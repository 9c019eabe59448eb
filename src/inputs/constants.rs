//! Collects the *constants* of a problem's solutions: the numbers and the strings in their source.
//!
//! A solution often changes its behaviour at a constant, as in `if n > 1000`, `int seen[105]` or
//! `s.startswith("abc")`. Chance would seldom hit such a value, so the generator favours it.
//!
//! Arithmetic on numbers is worked out, so `10**9 + 7` gives 1000000007 as well as 10, 9, 7 and
//! 1000000000. Brackets and names are not followed.

use std::collections::BTreeSet;

use crate::language::Source;

/// A longer string is probably a message or a table, and not a piece of an input.
const MAX_WORD_LENGTH: usize = 30;
/// The operators that are worked out, from those that bind most tightly to those that bind least.
const OPERATORS_BY_PRECEDENCE: [&[&str]; 4] = [&["**"], &["*"], &["+", "-"], &["<<"]];

/// The numbers and the strings in some source files. Both are sorted, and have no repeats.
#[derive(Default)]
pub struct Constants {
    numbers: Vec<i64>,
    words: Vec<String>,
}

impl Constants {
    pub fn from_sources<'s>(sources: impl IntoIterator<Item = &'s Source>) -> Self {
        let mut numbers = BTreeSet::new();
        let mut words = BTreeSet::new();
        for source in sources {
            let tokens = source.tokens();
            words.extend(tokens.iter().filter_map(|token| parse_word(token)));
            for number in numbers_in(&tokens) {
                // A minus sign is not told apart from a subtraction, so both signs are kept.
                numbers.extend([number, number.saturating_neg()]);
            }
        }
        Self {
            numbers: numbers.into_iter().collect(),
            words: words.into_iter().collect(),
        }
    }

    /// Returns the numbers from `low` to `high`, both included.
    pub fn numbers_between(&self, low: i64, high: i64) -> &[i64] {
        let start = self.numbers.partition_point(|&number| number < low);
        let end = self.numbers.partition_point(|&number| number <= high);
        &self.numbers[start..end.max(start)]
    }

    /// Returns the strings, and the characters as strings of one character. None of them is empty.
    pub fn words(&self) -> &[String] {
        &self.words
    }
}

/// A piece of source code, as far as arithmetic is concerned.
#[derive(Clone, Copy, PartialEq)]
enum Piece<'t> {
    Number(i64),
    Other(&'t str),
}

/// Returns each number among the tokens, and each result of arithmetic on those numbers.
fn numbers_in(tokens: &[&str]) -> Vec<i64> {
    let mut pieces = pieces_of(tokens);
    let mut numbers = Vec::new();
    for piece in &pieces {
        if let Piece::Number(number) = piece {
            numbers.push(*number);
        }
    }
    // Each pass replaces `number operator number` by its result, for the operators of one
    // precedence.
    for operators in OPERATORS_BY_PRECEDENCE {
        let mut reduced: Vec<Piece> = Vec::new();
        for piece in pieces {
            reduced.push(piece);
            if let [.., Piece::Number(a), Piece::Other(sign), Piece::Number(b)] = reduced[..]
                && operators.contains(&sign)
                && let Some(result) = calculate(a, sign, b)
            {
                reduced.truncate(reduced.len() - 3);
                reduced.push(Piece::Number(result));
                numbers.push(result);
            }
        }
        pieces = reduced;
    }
    numbers
}

/// Converts tokens to pieces. The lexer splits `**` and `<<` into two tokens, and `2.5e5` into
/// three, so those are joined here.
fn pieces_of<'t>(mut tokens: &[&'t str]) -> Vec<Piece<'t>> {
    let mut pieces = Vec::new();
    loop {
        let (piece, token_count) = match tokens {
            [] => return pieces,
            ["*", "*", ..] => (Piece::Other("**"), 2),
            ["<", "<", ..] => (Piece::Other("<<"), 2),
            [whole, ".", fraction, ..] if is_number(whole) && is_number(fraction) => {
                let number = parse_number(&format!("{whole}.{fraction}"));
                (number.map_or(Piece::Other("."), Piece::Number), 3)
            }
            [token, ..] => {
                let number = parse_number(token);
                (number.map_or(Piece::Other(token), Piece::Number), 1)
            }
        };
        pieces.push(piece);
        tokens = &tokens[token_count..];
    }
}

/// Returns `None` if the result does not fit in 64 bits.
fn calculate(left: i64, operator: &str, right: i64) -> Option<i64> {
    match operator {
        "**" => left.checked_pow(right.try_into().ok()?),
        "*" => left.checked_mul(right),
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "<<" => left.checked_mul(calculate(2, "**", right)?),
        _ => None,
    }
}

fn is_number(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_digit())
}

/// Parses a number such as `1_000`, `0x3f`, `5LL`, `7i64` or `2.5e5`. A fraction is rounded down.
/// Returns `None` for any other token, and for a number that does not fit in 64 bits.
fn parse_number(token: &str) -> Option<i64> {
    if !is_number(token) {
        return None;
    }
    let text = token.replace(['_', '\''], "").to_ascii_lowercase();
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(rest) = text.strip_prefix(prefix) {
            let digits = rest.split(|c: char| !c.is_digit(radix)).next()?;
            return i64::from_str_radix(digits, radix).ok();
        }
    }
    let is_suffix = |c: char| c.is_alphabetic() && c != 'e';
    let digits = text.split(is_suffix).next()?;
    if !digits.contains(['.', 'e']) {
        return digits.parse().ok();
    }
    let number: f64 = digits.parse().ok()?;
    if number < i64::MAX as f64 {
        Some(number as i64)
    } else {
        None
    }
}

/// Returns the text inside a string or a character literal. Returns `None` for any other token, and
/// for a text that is empty, is long, or has an escape such as `\n`.
fn parse_word(token: &str) -> Option<String> {
    let is_quote = |c: char| c == '"' || c == '\'';
    let word = token.strip_prefix(is_quote)?.strip_suffix(is_quote)?;
    if word.is_empty() || word.len() > MAX_WORD_LENGTH || word.contains('\\') {
        return None;
    }
    Some(word.to_owned())
}

#[cfg(test)]
pub mod tests {
    use std::path::PathBuf;

    use super::*;
    use crate::language::find_built_in;

    /// Returns the constants of one source file.
    pub fn constants_of(file: &str, text: &str) -> Constants {
        let path = PathBuf::from(file);
        let source = Source {
            language: find_built_in(&path).unwrap(),
            path,
            text: text.to_owned(),
        };
        Constants::from_sources([&source])
    }

    #[test]
    fn numbers_are_read_in_every_usual_spelling() {
        for (file, text, number) in [
            ("a.py", "MOD = 10**9 + 7", 1_000_000_007),
            ("a.py", "n = 2 * 10 ** 5 + 5", 200_005),
            ("a.py", "x = a // 12_345", 12_345),
            ("a.py", "x = -4321", -4321),
            ("a.cpp", "#define MAXN 1'005\n", 1005),
            ("a.cpp", "int a[1 << 20];", 1 << 20),
            ("a.cpp", "auto x = 1LL << 40;", 1 << 40),
            ("a.cpp", "int inf = 0x3f3f3f3f;", 0x3f3f_3f3f),
            ("a.java", "long x = (long) 1e9 + 7;", 1_000_000_007),
            ("a.java", "double x = 2.5e5;", 250_000),
            ("a.rs", "for i in 0..777usize {}", 777),
            ("a.go", "x := 0b1010101", 85),
        ] {
            let constants = constants_of(file, text);
            assert_eq!(
                constants.numbers_between(number, number),
                [number],
                "{text}"
            );
        }
    }

    #[test]
    fn comments_names_and_numbers_that_are_too_large_give_nothing() {
        for (file, text) in [
            ("a.py", "x55 = y  # 55 'ab'"),
            ("a.cpp", "/* 55 */ x = y; // \"ab\""),
            ("a.py", "x = 99999999999999999999999 + 1e300"),
        ] {
            let constants = constants_of(file, text);
            assert!(constants.numbers.is_empty(), "{text}");
            assert!(constants.words.is_empty(), "{text}");
        }
        assert_eq!(constants_of("a.py", "9 ** 99").numbers, [-99, -9, 9, 99]);
    }

    #[test]
    fn short_strings_and_characters_are_words() {
        let text = r#"if (s == "left" || c == '#') printf("%d\n", ""); char open = '"#;
        assert_eq!(constants_of("a.cpp", text).words(), ["#", "left"]);
    }
}
