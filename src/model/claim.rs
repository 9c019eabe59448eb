//! Parses the time complexity that a solution's comment claims, as in `// Time: O(n log n)`.
//!
//! People copy such formulas from editorials, so they come in TeX, Markdown and Unicode too. The text
//! is first stripped of markup and split into tokens. A recursive-descent parser then computes the
//! formula's order of growth, treating every size in it (such as m or k) as n.

use std::iter::Peekable;
use std::vec::IntoIter;

use regex_lite::Captures;

use super::Complexity;

/// A longer formula is not parsed. This also limits how deep the parser can recurse.
const MAX_CLAIM_CHARS: usize = 100;
/// The inverse Ackermann function α grows more slowly than log, so log is an upper bound for it.
const LOGARITHMS: [&str; 5] = ["log", "lg", "ln", "alpha", "α"];
const OTHER_FUNCTIONS: [&str; 5] = ["sqrt", "√", "min", "max", "len"];
/// A short word such as `mn` is a product of one-letter variables. A longer one such as `nums` is
/// one name.
const MAX_LETTERS_IN_PRODUCT: usize = 3;

/// The time complexity that a comment claims for a solution.
#[derive(Debug, Clone)]
pub struct ComplexityClaim {
    /// The formula as it was written, such as `O(m * n)`, without its markup.
    pub text: String,
    /// The order of the formula when every size in it is n.
    pub bound: Complexity,
    /// Whether the formula has different sizes in it, such as m and n.
    pub has_several_sizes: bool,
}

impl ComplexityClaim {
    /// Parses the formula at the start of `text`, and ignores any words after it. The formula may
    /// join several terms, as `O(n) + O(k log k)` does. Returns `None` if there is no valid formula.
    pub fn parse(text: &str) -> Option<Self> {
        regex!(INTRODUCTION = r"(?i)^([\s:=~–-]|complexity|is|amorti[sz]ed)*");
        regex!(BIG_O = r"^[Oo]\s*\(|\bO\s*\(|Θ\s*\(");
        let text = without_markup(text);
        // This skips words such as "complexity is" before the formula.
        let text = &text[INTRODUCTION.find(&text)?.end()..];
        let formula = &text[..formula_length(text)?];
        if BIG_O.find(formula)?.start() != 0 {
            return None;
        }
        let mut parser = FormulaParser {
            // Each `O(` becomes a plain parenthesis, so `O(n) + O(k)` is parsed as `(n) + (k)`.
            tokens: tokenize(&BIG_O.replace_all(formula, "("))
                .into_iter()
                .peekable(),
            sizes: Vec::new(),
        };
        let bound = parser.sum()?;
        if parser.tokens.peek().is_some() {
            return None;
        }
        Some(Self {
            text: formula.to_owned(),
            bound,
            has_several_sizes: parser.sizes.iter().any(|size| *size != parser.sizes[0]),
        })
    }
}

/// Returns the length in bytes of the formula at the start of `text`, up to its last parenthesis.
fn formula_length(text: &str) -> Option<usize> {
    regex!(FURTHER_TERM = r"^\s*[+*×·]\s*[OΘ]\s*\(");
    let mut depth = 0;
    for (offset, character) in text.char_indices().take(MAX_CLAIM_CHARS) {
        if character == '(' {
            depth += 1;
        } else if character == ')' {
            depth -= 1;
            let end = offset + 1;
            if depth == 0 && !FURTHER_TERM.is_match(&text[end..]) {
                return Some(end);
            }
        }
    }
    None
}

/// Removes TeX and Markdown, and replaces full-width punctuation.
fn without_markup(text: &str) -> String {
    regex!(FONT_COMMAND = r"\\(math\w+|text\w*|operatorname)\{(\w+)\}");
    regex!(BRACED_SCRIPT = r"([\^_])\{([\w.]+)\}");
    regex!(TIMES = r"\\(times|cdot)");
    regex!(OTHER_MARKUP = r"[$`]|\\(left|right|,)?");
    let text = FONT_COMMAND.replace_all(text, "$2");
    let text = BRACED_SCRIPT.replace_all(&text, "$1$2");
    let text = TIMES.replace_all(&text, "*").replace(r"\Theta", "Θ");
    OTHER_MARKUP
        .replace_all(&text, "")
        .replace(['{', '（'], "(")
        .replace(['}', '）'], ")")
        .replace('：', ":")
}

/// Splits a formula into numbers, names and signs.
fn tokenize(formula: &str) -> Vec<String> {
    regex!(TOKEN = r"\d+(\.\d+)?|[a-z][a-z0-9_.]*|\S");
    let formula = normalize(formula);
    let mut tokens = Vec::new();
    for found in TOKEN.find_iter(&formula) {
        let word = found.as_str();
        let is_function = LOGARITHMS.contains(&word) || OTHER_FUNCTIONS.contains(&word);
        let is_short_word =
            word.len() <= MAX_LETTERS_IN_PRODUCT && word.chars().all(|c| c.is_ascii_lowercase());
        if is_short_word && !is_function {
            tokens.extend(word.chars().map(String::from));
        } else {
            tokens.push(word.to_owned());
        }
    }
    tokens
}

/// Gives each operator one spelling, and puts spaces around `log` and `sqrt`, as `nlogn` needs.
fn normalize(formula: &str) -> String {
    regex!(POWER_WITHOUT_CARET = r"\bn([2-5])\b");
    regex!(X_FOR_TIMES = r"([\w)]) x ([\w(])");
    regex!(LOG_OR_SQRT = r"(log|lg)(_?\d+|₂)?|sqrt");
    let mut formula = formula
        .to_lowercase()
        .replace("**", "^")
        .replace(['×', '·', '⋅'], "*")
        .replace('|', "");
    for (superscript, plain) in "²³⁴⁵ⁿᵐᵏ".chars().zip("2345nmk".chars()) {
        formula = formula.replace(superscript, &format!("^{plain} "));
    }
    // A browser copies n² as `n2`. But if the formula also has `n1`, then `n2` is a second size.
    if !formula.contains("n1") {
        formula = POWER_WITHOUT_CARET
            .replace_all(&formula, "n^$1")
            .into_owned();
    }
    let formula = X_FOR_TIMES.replace_all(&formula, "$1 * $2");
    let spaced = |found: &Captures| {
        if &found[0] == "sqrt" {
            " sqrt "
        } else {
            " log "
        }
    };
    LOG_OR_SQRT.replace_all(&formula, spaced).into_owned()
}

/// Computes the order of a formula. Each method parses one kind of term, and returns `None` if the
/// tokens do not form one. A claim is an upper bound, so where the order is unclear, the parser takes
/// the greater one: it ignores a divisor, and treats `a - b` as `a + b`.
struct FormulaParser {
    tokens: Peekable<IntoIter<String>>,
    /// The names of the sizes that have been seen so far.
    sizes: Vec<String>,
}

impl FormulaParser {
    /// Consumes the next token if it is `expected`, and returns whether it was.
    fn eat(&mut self, expected: &str) -> bool {
        self.tokens.next_if(|token| token == expected).is_some()
    }

    fn expect(&mut self, expected: &str) -> Option<()> {
        if self.eat(expected) { Some(()) } else { None }
    }

    fn sum(&mut self) -> Option<Complexity> {
        let mut sum = self.product()?;
        while self.eat("+") || self.eat("-") {
            sum = sum.max(self.product()?);
        }
        Some(sum)
    }

    /// The `*` between two factors may be left out.
    fn product(&mut self) -> Option<Complexity> {
        let mut product = self.power()?;
        while !self.is_at_end_of_product() {
            if self.eat("/") {
                // The divisor is parsed only to skip it.
                self.power()?;
            } else {
                self.eat("*");
                product = product.times(self.power()?);
            }
        }
        Some(product)
    }

    fn is_at_end_of_product(&mut self) -> bool {
        let next = self.tokens.peek().map(String::as_str);
        matches!(next, None | Some("+" | "-" | "," | ")"))
    }

    fn power(&mut self) -> Option<Complexity> {
        let base = self.atom()?;
        if self.eat("!") {
            if base == Complexity::CONSTANT {
                return Some(base);
            }
            return Some(Complexity::EXPONENTIAL);
        }
        if !self.eat("^") {
            return Some(base);
        }
        if let Some(exponent) = self.number() {
            return Some(base.pow(exponent));
        }
        // The value of a constant exponent such as `(1/2)` is not computed, so such a formula is
        // rejected.
        let exponent = self.atom()?;
        if exponent > Complexity::CONSTANT {
            Some(Complexity::EXPONENTIAL)
        } else {
            None
        }
    }

    fn number(&mut self) -> Option<f64> {
        let is_number = |token: &String| token.starts_with(|c: char| c.is_ascii_digit());
        self.tokens.next_if(is_number)?.parse().ok()
    }

    fn atom(&mut self) -> Option<Complexity> {
        if self.number().is_some() {
            return Some(Complexity::CONSTANT);
        }
        match self.tokens.next()?.as_str() {
            "(" => {
                let inside = self.sum()?;
                self.expect(")")?;
                Some(inside)
            }
            // `len(nums)` is a size, just as `nums` is.
            "len" => self.atom(),
            "sqrt" | "√" => Some(self.atom()?.pow(0.5)),
            "min" => self.arguments(Complexity::min),
            "max" => self.arguments(Complexity::max),
            name if LOGARITHMS.contains(&name) => {
                // The power may come before the argument, as in `log^2 n`.
                let exponent = if self.eat("^") { self.number()? } else { 1.0 };
                Some(self.power()?.log().pow(exponent))
            }
            name if name.starts_with(char::is_alphabetic) => {
                self.sizes.push(name.to_owned());
                Some(Complexity::power(1.0))
            }
            _ => None,
        }
    }

    /// Parses the `(a, b, ...)` after `min` or `max`, and returns the argument that `choose` prefers.
    fn arguments(
        &mut self,
        choose: fn(Complexity, Complexity) -> Complexity,
    ) -> Option<Complexity> {
        self.expect("(")?;
        let mut chosen = self.sum()?;
        while self.eat(",") {
            chosen = choose(chosen, self.sum()?);
        }
        self.expect(")")?;
        Some(chosen)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLAIMS_BY_ORDER: &[(&str, &[&str])] = &[
        ("1", &["O(1)", "O(26)", "o(2^10)", "O(log 100)"]),
        (
            "log n",
            &[
                "O(log n)",
                "O(logN)",
                "O(log_2(n))",
                "O(log min(m, n))",
                "O(log(n^2))",
            ],
        ),
        ("sqrt n", &["O(sqrt n)", "O(√n)", "O(n^0.5)"]),
        (
            "n",
            &[
                ": O(n), one pass",
                "O(V + E)",
                "O(26 * n)",
                "O(|s|)",
                "O(nums.length)",
                "O(len(s))",
            ],
        ),
        (
            "n log n",
            &[
                "O(n log n)",
                "O(nlogn)",
                "O(N*lg(K))",
                "Θ(n + n·α(n))",
                "O((m + n) log n)",
            ],
        ),
        (
            "n log n log n",
            &["O(n log^2 n)", "O(n log² n)", "O(n (log n)^2)"],
        ),
        (
            "n^2",
            &[
                "O(n^2)",
                "O(n²)",
                "O(n**2)",
                "O(mn)",
                "O(m × n)",
                "O(n(n - 1) / 2)",
                "O(max(n, k^2))",
            ],
        ),
        (
            "2^n",
            &[
                "O(2^n)",
                "O(n * 2^n)",
                "O(n!)",
                "O(3^(n / 2))",
                "O(n^k)",
                "O(2ⁿ)",
            ],
        ),
        (
            "n",
            &[
                " complexity: O(n)",
                " is `O(n)`",
                "：O（n）",
                " amortized O(n), space O(n^2)",
                "O(n1 + n2)",
            ],
        ),
        (
            "n log n",
            &[
                r"$O(n \times \log_{2} n)$",
                "O(n log₂ n)",
                "O(n) + O(k log k)",
            ],
        ),
        (
            "n sqrt n",
            &[r"$\mathcal{O}\left(\textit{len} s \cdot \sqrt{n}\right)$"],
        ),
        (
            "n^2",
            &[
                "O(n2)",
                "O(n^{2})",
                "O(m x n)",
                "O(n) * O(n)",
                "O(n) + O(n²) to sort",
            ],
        ),
        ("n^4", &["O(n⁴)"]),
    ];

    #[test]
    fn a_claim_is_read_as_people_write_it() {
        for &(order, claims) in CLAIMS_BY_ORDER {
            for text in claims {
                assert_eq!(
                    ComplexityClaim::parse(text).map(|claim| claim.bound.to_string()),
                    Some(order.into()),
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn text_that_is_not_a_formula_is_refused() {
        let deep = format!("O{}n{}", "(".repeat(9999), ")".repeat(9999));
        for text in [
            "",
            "linear",
            "O()",
            "O(n",
            "O(n +)",
            "O(n^)",
            "O(log)",
            "O(n, m)",
            "O(n^(1/2))",
            "f(n)",
            &deep,
        ] {
            assert!(ComplexityClaim::parse(text).is_none(), "{text}");
        }
    }
}
