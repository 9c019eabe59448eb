//! Numbers that are not what they look like: `105` for 10^5, `2.10^5`, `100.000` and `10k`.
//!
//! Each is written out plainly before its sentence is read. None of them is certain, so each also gives a [`Guess`],
//! which becomes a warning if the number ends up in a constraint.

#[cfg(test)]
mod tests;

use std::path::Path;

use itertools::Itertools;

use super::lexemes::narrowed;
use crate::error::Error;
use crate::words::shorten;

const MAX_WARNINGS: usize = 20;

/// What the rest of a statement tells about how its numbers are written.
#[derive(Debug, Default, Clone, Copy)]
pub struct NumberStyle {
    /// `10^5` may have become `105`, as it does in text copied from a browser.
    pub has_lost_powers: bool,
    /// Some value of the input is a `double`, so `100.000` may be one hundred.
    pub has_doubles: bool,
    /// Some value is called `k` or `K`, so `10k` may be a product.
    pub has_k: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Guess {
    written: String,
    /// The reading that was taken, as a constraint spells it.
    read_as: String,
    /// The reading that was not.
    alternative: String,
    reason: &'static str,
}

// Each is a sentence's start that says why a number has two readings.
const LOST_POWER: &str = "text copied from a browser loses its powers";
const DOT: &str = "a dot may be a decimal point, a times sign or a mark between thousands";
const COMMA: &str = "a comma may be a decimal point or a times sign";
const LETTER_K: &str = "`k` may be a name or a thousand";

/// Whether these rules may have lost their powers. One that is written out shows that they have not, unless it is
/// a modulus, which people type by hand.
pub fn may_have_lost_powers<'a>(mut rules: impl Iterator<Item = &'a str>) -> bool {
    regex!(MODULUS = r"10 ?\^ ?\{?9\}? ?\+ ?[79]");
    regex!(POWER = r"[02] ?\^");
    !rules.any(|rule| POWER.is_match(&MODULUS.replace_all(rule, "")))
}

impl NumberStyle {
    /// The sentence with its numbers written plainly.
    pub fn with_plain_numbers(self, sentence: &str) -> String {
        self.respell(sentence).0
    }

    /// A warning for each guess in the `sentences` that one of the `constraints` rests on. `text` is the whole
    /// statement, in which the number's line is looked up.
    pub fn warnings(
        self,
        sentences: &[&str],
        constraints: &[String],
        text: &str,
        path: &Path,
    ) -> Vec<Error> {
        let mut warnings = Vec::new();
        for guess in sentences
            .iter()
            .flat_map(|sentence| self.respell(sentence).1)
            .unique()
        {
            let Guess {
                written,
                read_as,
                alternative,
                reason,
            } = guess;
            let Some(constraint) = constraints.iter().find(|line| has_number(line, &read_as))
            else {
                continue;
            };
            let reading = if written == read_as {
                "left as written".to_owned()
            } else {
                format!("read as {read_as}")
            };
            let message = format!(
                "{reason}: `{written}` was {reading} in `{}`; \
                 if {alternative} is meant, correct the constraint in problem.json",
                shorten(constraint, 100)
            );
            warnings.push(Error {
                line: line_of(&written, text),
                ..Error::at(path, message)
            });
            if warnings.len() == MAX_WARNINGS {
                break;
            }
        }
        warnings
    }

    fn respell(self, sentence: &str) -> (String, Vec<Guess>) {
        // Names and quoted strings are matched too, so that the digits in them are passed over.
        regex!(
            PIECE = concat!(
                r#"[A-Za-z_]\w*(?:'s\b|'t\b)?|'[^']{0,40}'|"[^"]{0,60}"|\^ ?[{(]?-?\d+"#,
                r"|\b10[-−]\d\d?\b|\d+(?:[.,']\d+)*(?:[kK]\b)?"
            )
        );
        let sentence = String::from_iter(sentence.chars().map(narrowed));
        let (mut plain, mut guesses, mut copied) = (String::new(), Vec::new(), 0);
        for piece in PIECE.find_iter(&sentence) {
            if !piece.as_str().starts_with(|c: char| c.is_ascii_digit()) {
                continue;
            }
            let number = Number {
                text: piece.as_str(),
                before: sentence[..piece.start()].trim_end_matches([' ', '`']),
                after: sentence[piece.end()..].trim_start_matches([' ', '`']),
                sentence: &sentence,
            };
            plain += &sentence[copied..piece.start()];
            plain += &self.respell_number(number, &mut guesses);
            copied = piece.end();
        }
        (plain + &sentence[copied..], guesses)
    }

    fn respell_number(self, number: Number, guesses: &mut Vec<Guess>) -> String {
        let guess = self
            .thousands_with_k(number)
            .or_else(|| self.with_dots(number))
            .or_else(|| with_commas(number));
        if let Some(guess) = guess {
            guesses.push(guess.clone());
            return guess.read_as;
        }
        let starts_comparison =
            ["", "-", "−"].contains(&number.before) && number.after.starts_with(['<', '≤']);
        if (number.is_bound() || starts_comparison) && is_grouped(number.text, &[',', '\'']) {
            return number.text.replace([',', '\''], "");
        }
        // The lexer joins a number such as `100,000`. Any other comma is a list's, as in `[1,105]`.
        let is_one_number = is_grouped(number.text, &[',']) && number.text.contains(",0");
        if is_one_number {
            return number.text.to_owned();
        }
        let mut items = Vec::new();
        for text in number.text.split(',') {
            match self.lost_power(Number { text, ..number }) {
                Some(guess) => {
                    items.push(guess.read_as.clone());
                    guesses.push(guess);
                }
                None => items.push(text.to_owned()),
            }
        }
        items.join(",")
    }

    fn thousands_with_k(self, number: Number) -> Option<Guess> {
        let (digits, letter) = number.text.split_at(number.text.len() - 1);
        let factor: u32 = digits.parse().ok()?;
        if !letter.eq_ignore_ascii_case("k") {
            return None;
        }
        let (thousands, product) = (format!("{factor}000"), format!("{factor} * {letter}"));
        // A small factor is usual in a formula, as in `A_{2k}`.
        let is_large = factor >= 5;
        if !self.has_k && (is_large || number.is_bound()) {
            Some(number.guess(thousands, product, LETTER_K))
        } else if is_large {
            Some(number.guess(product, thousands, LETTER_K))
        } else {
            None
        }
    }

    /// A dot may stand for a times sign, as in `2.10^5`, or group digits, as in `100.000`.
    fn with_dots(self, number: Number) -> Option<Guess> {
        let (factor, last) = number.text.rsplit_once('.')?;
        if last == "10" && number.after.starts_with('^') {
            let decimal = format!("a power of {}", number.text);
            return Some(number.guess(format!("{factor} * 10"), decimal, DOT));
        }
        let is_factor =
            number.after.starts_with(['*', '×', '·', '^']) || number.after.starts_with("x ");
        if is_factor {
            return None;
        }
        if !self.has_doubles
            && factor.len() == 1
            && let Some(power) = power_of_ten(last)
        {
            return Some(number.guess(
                format!("{factor} * {power}"),
                number.text.to_owned(),
                LOST_POWER,
            ));
        }
        if !is_grouped(number.text, &['.']) {
            return None;
        }
        let whole = number.text.replace('.', "");
        if self.has_doubles && !factor.contains('.') {
            Some(number.guess(number.text.to_owned(), whole, DOT))
        } else {
            Some(number.guess(whole, "a decimal fraction".to_owned(), DOT))
        }
    }

    fn lost_power(self, number: Number) -> Option<Guess> {
        let text = number.text;
        let as_power = |power| Some(number.guess(power, text.to_owned(), LOST_POWER));
        let as_written = |power| Some(number.guess(text.to_owned(), power, LOST_POWER));
        if let Some(exponent) = text.strip_prefix("10-").or(text.strip_prefix("10−")) {
            return if self.has_doubles {
                as_power(format!("10^-{exponent}"))
            } else {
                None
            };
        }
        if number.after.starts_with('^') {
            return None;
        }
        if let Some(power) = power_of_ten(text) {
            return if self.has_lost_powers {
                as_power(power)
            } else {
                as_written(power)
            };
        }
        if !self.has_lost_powers {
            return None;
        }
        // A number of a hundred digits or more, such as 10^100.
        if let Some(exponent) = text.strip_prefix("10")
            && exponent.ends_with("00")
            && !exponent.starts_with('0')
        {
            return as_written(format!("10^{exponent}"));
        }
        let exponent: u32 = text.strip_prefix('2')?.parse().ok()?;
        if text.starts_with("20") {
            return None;
        }
        let power = format!("2^{exponent}");
        // Nobody writes `27 - 1` for 26, and the `-27` in the same range is then a power too.
        let is_less_one = number
            .sentence
            .replace([' ', '`'], "")
            .replace('−', "-")
            .contains(&format!("{text}-1"));
        let is_strict_bound = number.before.ends_with('<');
        match exponent {
            15 | 16 | 20 | 24 | 28 | 30..=32 | 53 | 63 => as_power(power),
            2..=54 | 57..=64 if is_less_one => as_power(power),
            10..=54 | 57..=64 if is_strict_bound => as_power(power),
            // 250, 255 and 256 are usual bounds in themselves, as are 21 to 26.
            7..=49 | 51..=54 | 57..=64 if number.is_bound() => as_written(power),
            _ => None,
        }
    }
}

/// A number as it is written, with what stands around it.
#[derive(Clone, Copy)]
struct Number<'a> {
    text: &'a str,
    before: &'a str,
    after: &'a str,
    sentence: &'a str,
}

impl Number<'_> {
    fn guess(self, read_as: String, alternative: String, reason: &'static str) -> Guess {
        Guess {
            written: self.text.to_owned(),
            read_as,
            alternative,
            reason,
        }
    }

    /// Whether it is the last thing in a comparison, where a comma cannot start a further one.
    fn is_bound(self) -> bool {
        let follows_sign = ["<", "<=", "≤", "at most", "exceed"]
            .iter()
            .any(|sign| self.before.ends_with(sign));
        follows_sign && !self.after.starts_with(['<', '≤'])
    }
}

/// The `2,5` in `x <= 2,5`, which would otherwise be two bounds.
fn with_commas(number: Number) -> Option<Guess> {
    let (_, fraction) = number.text.split_once(',')?;
    if !number.is_bound() || fraction.len() > 2 || number.text.contains('.') {
        return None;
    }
    let alternative = "a list of two numbers".to_owned();
    if fraction == "10" && number.after.starts_with('^') {
        return Some(number.guess(number.text.replace(',', " * "), alternative, COMMA));
    }
    Some(number.guess(number.text.replace(',', "."), alternative, COMMA))
}

/// Whether the digits are in threes, with one of these marks between them.
fn is_grouped(text: &str, marks: &[char]) -> bool {
    let groups = Vec::from_iter(text.split(marks));
    let is_digits = |group: &&str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups.len() > 1
        && groups.iter().all(is_digits)
        && !text.starts_with('0')
        && groups[0].len() <= 3
        && groups[1..].iter().all(|group| group.len() == 3)
}

/// `10^5` for `105`, from 10^2 to 10^18.
fn power_of_ten(digits: &str) -> Option<String> {
    let exponent = digits.strip_prefix("10")?;
    let is_usual = !exponent.starts_with('0') && (2..=18).contains(&exponent.parse::<u32>().ok()?);
    if is_usual {
        Some(format!("10^{exponent}"))
    } else {
        None
    }
}

/// Whether the line has this number, and not only a longer one that holds its digits.
fn has_number(line: &str, number: &str) -> bool {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    line.match_indices(number).any(|(at, _)| {
        let before = &line[..at];
        !before.ends_with(is_part)
            && !before.ends_with('^')
            && !line[at + number.len()..].starts_with(is_part)
    })
}

/// The first line that compares something with the number, or else the first that has it.
fn line_of(number: &str, text: &str) -> Option<usize> {
    let has_sign =
        |line: &str| line.contains(['<', '≤']) || line.contains("&lt;") || line.contains("\\le");
    let position = text
        .lines()
        .position(|line| has_sign(line) && has_number(line, number));
    Some(position.or_else(|| text.lines().position(|line| has_number(line, number)))? + 1)
}
