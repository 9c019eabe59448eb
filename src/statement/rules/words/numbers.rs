//! Numbers that are not what they look like: `105` for 10^5, `2.10^5`, `100.000` and `10k`.
//!
//! Each is written out plainly before its sentence is read. None of these readings is certain, so
//! each is also a [`Guess`], which becomes a warning if the number ends up in a constraint.

#[cfg(test)]
mod tests;

use std::path::Path;

use crate::constraints::Number;
use crate::constraints::print::print_number;
use crate::error::Error;
use crate::statement::markup::to_ascii_form;
use crate::words::shorten;

const MAX_WARNINGS: usize = 20;
/// A warning quotes this many characters of a constraint.
const MAX_QUOTED_CHARS: usize = 100;

// Each of these starts a warning, and says why a number has two readings.
const LOST_POWER: &str = "text copied from a browser loses its powers";
const DOT: &str = "a dot may be a decimal point, a times sign or a mark between thousands";
const COMMA: &str = "a comma may be a decimal point or a times sign";
const LETTER_K: &str = "`k` may be a name or a thousand";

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

/// A choice between two readings of a number.
#[derive(PartialEq)]
struct Guess {
    written: String,
    /// The reading that was taken.
    read_as: String,
    /// The reading that was not taken.
    alternative: String,
    reason: &'static str,
}

/// A number as it is written, with the text around it.
#[derive(Clone, Copy)]
struct WrittenNumber<'a> {
    text: &'a str,
    before: &'a str,
    after: &'a str,
    sentence: &'a str,
}

/// Returns whether copying may have turned `10^5` into `105` in these rules.
///
/// A power that is written out shows that this has not happened, unless it is in a modulus, which
/// people type by hand.
pub fn may_have_lost_powers<'a>(mut rules: impl Iterator<Item = &'a str>) -> bool {
    regex!(MODULUS = r"10 ?\^ ?\{?9\}? ?\+ ?[79]");
    regex!(POWER = r"[02] ?\^");
    !rules.any(|rule| POWER.is_match(&MODULUS.replace_all(rule, "")))
}

impl NumberStyle {
    /// Returns the sentence with its numbers written plainly, and with ASCII for its full-width
    /// characters.
    pub fn with_plain_numbers(self, sentence: &str) -> String {
        self.rewrite(sentence, &mut Vec::new())
    }

    /// Returns a warning for each guess in the `prose` that one of the `constraints` rests on.
    ///
    /// `text` is the whole statement, in which the line of the number is looked up.
    pub fn warnings(
        self,
        prose: &[&str],
        constraints: &[String],
        text: &str,
        path: &Path,
    ) -> Vec<Error> {
        let mut guesses = Vec::new();
        for line in prose {
            self.rewrite(line, &mut guesses);
        }
        let mut reported: Vec<&Guess> = Vec::new();
        let mut warnings = Vec::new();
        for guess in &guesses {
            let printed = as_printed(&guess.read_as);
            if let Some(constraint) = constraints.iter().find(|line| has_number(line, &printed))
                && !reported.contains(&guess)
                && warnings.len() < MAX_WARNINGS
            {
                reported.push(guess);
                warnings.push(Error {
                    line: line_of(&guess.written, text),
                    ..Error::at(path, guess.message(constraint))
                });
            }
        }
        warnings
    }

    /// Returns the sentence with plain numbers, and adds a guess for each number that has two
    /// readings.
    fn rewrite(self, sentence: &str, guesses: &mut Vec<Guess>) -> String {
        // Names, quoted strings and exponents are matched too, so that the digits in them are
        // skipped.
        regex!(
            PIECE = concat!(
                r#"[A-Za-z_]\w*(?:'s\b|'t\b)?|'[^']{0,40}'|"[^"]{0,60}"|\^ ?[{(]?-?\d+"#,
                r"|\b10-\d\d?\b|\d+(?:[.,']\d+)*(?:[kK]\b)?"
            )
        );
        let sentence: String = sentence.chars().map(to_ascii_form).collect();
        if !sentence.contains(|character: char| character.is_ascii_digit()) {
            return sentence;
        }
        let mut plain = String::new();
        let mut copied_up_to = 0;
        for piece in PIECE.find_iter(&sentence) {
            if !piece
                .as_str()
                .starts_with(|first: char| first.is_ascii_digit())
            {
                continue;
            }
            let number = WrittenNumber {
                text: piece.as_str(),
                before: sentence[..piece.start()].trim_end_matches([' ', '`']),
                after: sentence[piece.end()..].trim_start_matches([' ', '`']),
                sentence: &sentence,
            };
            plain += &sentence[copied_up_to..piece.start()];
            plain += &self.rewrite_number(number, guesses);
            copied_up_to = piece.end();
        }
        plain + &sentence[copied_up_to..]
    }

    fn rewrite_number(self, number: WrittenNumber, guesses: &mut Vec<Guess>) -> String {
        let guess = if number.text.ends_with(['k', 'K']) && !number.text.contains(['.', ',']) {
            self.guess_about_k(number)
        } else if number.text.contains('.') {
            self.guess_about_dots(number)
        } else {
            guess_about_comma(number)
        };
        if let Some(guess) = guess {
            return guess.record(guesses);
        }

        let is_side_of_comparison = number.is_upper_bound() || number.is_lower_bound();
        if is_side_of_comparison && is_in_threes(number.text, &[',', '\'']) {
            return number.text.replace([',', '\''], "");
        }
        // A number such as `100,000` is kept, because `tokens.rs` removes its commas later. Any
        // other comma belongs to a list, as in `[1,105]`.
        if is_in_threes(number.text, &[',']) && number.text.contains(",0") {
            return number.text.to_owned();
        }
        let mut items = Vec::new();
        for text in number.text.split(',') {
            items.push(
                match self.guess_about_power(WrittenNumber { text, ..number }) {
                    Some(guess) => guess.record(guesses),
                    None => text.to_owned(),
                },
            );
        }
        items.join(",")
    }

    /// Decides whether `10k` is ten thousand or ten times `k`.
    fn guess_about_k(self, number: WrittenNumber) -> Option<Guess> {
        /// A smaller factor is usual in a formula, as in `A_{2k}`.
        const MIN_UNUSUAL_FACTOR: u32 = 5;

        let (digits, letter) = number.text.split_at(number.text.len() - 1);
        let factor: u32 = digits.parse().ok()?;
        let thousands = format!("{factor}000");
        let product = format!("{factor} * {letter}");
        let is_unusual = factor >= MIN_UNUSUAL_FACTOR;
        if !self.has_k && (is_unusual || number.is_upper_bound()) {
            Some(number.guess(thousands, product, LETTER_K))
        } else if is_unusual {
            Some(number.guess(product, thousands, LETTER_K))
        } else {
            None
        }
    }

    /// Decides whether a dot is a decimal point, a times sign as in `2.10^5`, or groups digits as
    /// in `100.000`.
    fn guess_about_dots(self, number: WrittenNumber) -> Option<Guess> {
        let (start, last_part) = number.text.rsplit_once('.')?;
        if last_part == "10" && number.after.starts_with('^') {
            let alternative = format!("a power of {}", number.text);
            return Some(number.guess(format!("{start} * 10"), alternative, DOT));
        }
        let is_factor = number.after.starts_with(['*', '^']) || number.after.starts_with("x ");
        if is_factor {
            return None;
        }
        if !self.has_doubles
            && start.len() == 1
            && let Some(power) = power_of_ten(last_part)
        {
            return Some(number.guess(
                format!("{start} * {power}"),
                number.text.to_owned(),
                LOST_POWER,
            ));
        }
        if !is_in_threes(number.text, &['.']) {
            return None;
        }
        let integer = number.text.replace('.', "");
        if self.has_doubles && !start.contains('.') {
            Some(number.guess(number.text.to_owned(), integer, DOT))
        } else {
            Some(number.guess(integer, "a decimal fraction".to_owned(), DOT))
        }
    }

    /// Decides whether digits such as `105` or `231` are a power that has lost its `^`.
    fn guess_about_power(self, number: WrittenNumber) -> Option<Guess> {
        let text = number.text;
        if let Some(exponent) = text.strip_prefix("10-") {
            if self.has_doubles {
                return Some(number.read_as_power(format!("10^-{exponent}")));
            }
            return None;
        }
        if number.after.starts_with('^') {
            return None;
        }
        match power_of_ten(text) {
            Some(power) if self.has_lost_powers => return Some(number.read_as_power(power)),
            Some(power) => return Some(number.left_as_written(power)),
            None if !self.has_lost_powers => return None,
            None => {}
        }
        // `10100` may be 10^100, a number of a hundred digits.
        if let Some(exponent) = text.strip_prefix("10")
            && exponent.ends_with("00")
            && !exponent.starts_with('0')
        {
            return Some(number.left_as_written(format!("10^{exponent}")));
        }
        guess_about_power_of_two(number)
    }
}

fn guess_about_power_of_two(number: WrittenNumber) -> Option<Guess> {
    let exponent: u32 = number.text.strip_prefix('2')?.parse().ok()?;
    // An exponent does not start with 0, so `205` is not 2^5.
    if number.text.starts_with("20") {
        return None;
    }
    let power = format!("2^{exponent}");
    // Nobody writes `27 - 1` for 26, and the `-27` in the same range is then a power too.
    let without_spaces = number.sentence.replace([' ', '`'], "");
    let is_before_minus_one = without_spaces.contains(&format!("{}-1", number.text));
    let is_strict_bound = number.before.ends_with('<');
    match exponent {
        // These exponents are the usual ones in statements.
        15 | 16 | 20 | 24 | 28 | 30..=32 | 53 | 63 => Some(number.read_as_power(power)),
        2..=54 | 57..=64 if is_before_minus_one => Some(number.read_as_power(power)),
        10..=54 | 57..=64 if is_strict_bound => Some(number.read_as_power(power)),
        // These numbers are kept, with a warning. The ranges leave out 21 to 26, 250, 255 and 256,
        // which are usual bounds in themselves and need no warning.
        7..=49 | 51..=54 | 57..=64 if number.is_upper_bound() => {
            Some(number.left_as_written(power))
        }
        _ => None,
    }
}

/// Reads the `2,5` in `x <= 2,5`, which would otherwise be two bounds.
fn guess_about_comma(number: WrittenNumber) -> Option<Guess> {
    let (_, fraction) = number.text.split_once(',')?;
    if !number.is_upper_bound() || fraction.len() > 2 {
        return None;
    }
    let is_times_sign = fraction == "10" && number.after.starts_with('^');
    let read_as = number
        .text
        .replace(',', if is_times_sign { " * " } else { "." });
    Some(number.guess(read_as, "a list of two numbers".to_owned(), COMMA))
}

impl Guess {
    /// Adds the guess to the others, and returns the reading that it takes.
    fn record(self, guesses: &mut Vec<Self>) -> String {
        let read_as = self.read_as.clone();
        guesses.push(self);
        read_as
    }

    fn message(&self, constraint: &str) -> String {
        let Self {
            written,
            read_as,
            alternative,
            reason,
        } = self;
        let outcome = if written == read_as {
            "left as written".to_owned()
        } else {
            format!("read as {read_as}")
        };
        format!(
            "{reason}: `{written}` was {outcome} in `{}`; \
             if {alternative} is meant, correct the constraint in problem.json",
            shorten(constraint, MAX_QUOTED_CHARS)
        )
    }
}

impl WrittenNumber<'_> {
    fn guess(self, read_as: String, alternative: String, reason: &'static str) -> Guess {
        Guess {
            written: self.text.to_owned(),
            read_as,
            alternative,
            reason,
        }
    }

    fn read_as_power(self, power: String) -> Guess {
        self.guess(power, self.text.to_owned(), LOST_POWER)
    }

    fn left_as_written(self, possible_power: String) -> Guess {
        self.guess(self.text.to_owned(), possible_power, LOST_POWER)
    }

    /// Returns whether the number ends a comparison, so that a comma in it cannot start another
    /// one.
    fn is_upper_bound(self) -> bool {
        let follows_sign = ["<", "<=", "at most", "exceed"]
            .iter()
            .any(|sign| self.before.ends_with(sign));
        follows_sign && !self.after.starts_with('<')
    }

    /// Returns whether the number starts both its sentence and a comparison.
    fn is_lower_bound(self) -> bool {
        ["", "-"].contains(&self.before) && self.after.starts_with('<')
    }
}

/// Returns whether the digits are in groups of three, with one of these marks between the groups.
fn is_in_threes(text: &str, marks: &[char]) -> bool {
    let groups: Vec<&str> = text.split(marks).collect();
    let is_digits = |group: &&str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups.len() > 1
        && groups.iter().all(is_digits)
        && !text.starts_with('0')
        && groups[0].len() <= 3
        && groups[1..].iter().all(|group| group.len() == 3)
}

/// Returns `10^5` for `105`. Only 10^2 to 10^18 are recognised, which are the powers that a `long`
/// holds.
fn power_of_ten(digits: &str) -> Option<String> {
    let exponent = digits.strip_prefix("10")?;
    if !exponent.starts_with('0') && matches!(exponent.parse(), Ok(2..=18_u32)) {
        Some(format!("10^{exponent}"))
    } else {
        None
    }
}

/// Returns a reading as a constraint spells it, which is `100.0` for `100.000`.
fn as_printed(reading: &str) -> String {
    match reading.parse() {
        Ok(real) if reading.contains('.') => print_number(Number::Float(real)),
        _ => reading.to_owned(),
    }
}

/// Returns whether a line of text has this number, and not only a longer number or an exponent with
/// the same digits.
fn has_number(line: &str, number: &str) -> bool {
    let is_part_of_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    line.match_indices(number).any(|(offset, _)| {
        let before = &line[..offset];
        let after = &line[offset + number.len()..];
        !before.ends_with(is_part_of_word)
            && !before.ends_with('^')
            && !after.starts_with(is_part_of_word)
    })
}

/// Returns the first line of the text that compares something with the number, or else the first
/// that has it.
fn line_of(number: &str, text: &str) -> Option<usize> {
    let has_sign =
        |line: &str| line.contains(['<', '≤']) || line.contains("&lt;") || line.contains("\\le");
    if let Some(index) = text
        .lines()
        .position(|line| has_sign(line) && has_number(line, number))
    {
        return Some(index + 1);
    }
    let index = text.lines().position(|line| has_number(line, number))?;
    Some(index + 1)
}
