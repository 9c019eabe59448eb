//! Orders of growth, as they are measured and as solutions claim them.

use std::fmt;
use std::iter::Peekable;
use std::vec::IntoIter;

use itertools::Itertools;
use regex_lite::Regex;

const MAX_CLAIM_CHARS: usize = 100;
const LOGARITHMS: [&str; 5] = ["log", "lg", "ln", "alpha", "α"];
const OTHER_FUNCTIONS: [&str; 5] = ["sqrt", "√", "min", "max", "len"];
/// So few letters together, as in `mn`, are a product. More are one name.
const MAX_LETTERS_OF_A_PRODUCT: usize = 3;

/// n to the `degree`, times `logs` factors of log n. One that grows faster compares as greater.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Complexity {
    /// Infinite for anything that outgrows every power.
    pub degree: f64,
    pub logs: u32,
}

/// What a comment says of a solution's time.
#[derive(Debug, Clone)]
pub struct Claim {
    /// As written, with its `O(..)` and without markup.
    pub text: String,
    /// With every size in it taken as n.
    pub bound: Complexity,
    pub has_several_sizes: bool,
}

impl Complexity {
    pub const CONSTANT: Self = Self::power(0.0);
    pub const EXPONENTIAL: Self = Self::power(f64::INFINITY);

    pub const fn power(degree: f64) -> Self {
        Self { degree, logs: 0 }
    }

    fn times(self, other: Self) -> Self {
        Self {
            degree: self.degree + other.degree,
            logs: self.logs.saturating_add(other.logs),
        }
    }

    fn to_the(self, exponent: f64) -> Self {
        let degree = if exponent == 0.0 {
            0.0
        } else {
            self.degree * exponent
        };
        Self {
            degree,
            logs: (f64::from(self.logs) * exponent).ceil() as u32,
        }
    }

    fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }
}

impl fmt::Display for Complexity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = match self.degree {
            f64::INFINITY => return f.write_str("2^n"),
            0.0 if self.logs == 0 => return f.write_str("1"),
            0.0 => None,
            0.5 => Some("sqrt n".to_owned()),
            1.0 => Some("n".to_owned()),
            1.5 => Some("n sqrt n".to_owned()),
            degree => Some(format!("n^{degree}")),
        };
        let logs = (0..self.logs).map(|_| "log n".to_owned());
        write!(f, "{}", power.into_iter().chain(logs).format(" "))
    }
}

impl Claim {
    /// Reads the `O(..)` that a text starts with, and any that are added to it or multiply it. Whatever
    /// follows is the writer's own.
    pub fn parse(text: &str) -> Option<Self> {
        let text = without_markup(text);
        let lead = pattern(r"(?i)^([\s:=~–-]|complexity|is|amorti[sz]ed)*").find(&text)?;
        let text = &text[lead.end()..];
        let goes_on = pattern(r"^\s*[+*×·]\s*[OΘ]\s*\(");
        let mut depth = 0;
        let (end, _) = text.char_indices().take(MAX_CLAIM_CHARS).find(|&(at, c)| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ')' && depth == 0 && !goes_on.is_match(&text[at + 1..])
        })?;
        let text = &text[..=end];
        let orders = pattern(r"^[Oo]\s*\(|\bO\s*\(|Θ\s*\(");
        orders.find(text).filter(|first| first.start() == 0)?;
        let tokens = tokens(&orders.replace_all(text, "("));
        let mut formula = Formula {
            tokens: tokens.into_iter().peekable(),
            sizes: Vec::new(),
        };
        let bound = formula.sum().filter(|_| formula.tokens.next().is_none())?;
        Some(Self {
            text: text.to_owned(),
            bound,
            has_several_sizes: !formula.sizes.iter().all_equal(),
        })
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// Editorials write their orders in LaTeX or Markdown.
fn without_markup(text: &str) -> String {
    let text = pattern(r"\\(math\w+|text\w*|operatorname)\{(\w+)\}").replace_all(text, "$2");
    let text = pattern(r"([\^_])\{([\w.]+)\}").replace_all(&text, "$1$2");
    let text = pattern(r"\\(times|cdot)")
        .replace_all(&text, "*")
        .replace(r"\Theta", "Θ");
    let text = pattern(r"[$`]|\\(left|right|,)?").replace_all(&text, "");
    text.replace(['{', '（'], "(")
        .replace(['}', '）'], ")")
        .replace('：', ":")
}

fn tokens(formula: &str) -> Vec<String> {
    let mut formula = formula
        .to_lowercase()
        .replace("**", "^")
        .replace(['×', '·', '⋅'], "*")
        .replace('|', "");
    for (raised, plain) in "²³⁴⁵ⁿᵐᵏ".chars().zip("2345nmk".chars()) {
        formula = formula.replace(raised, &format!("^{plain} "));
    }
    // A browser copies n² as `n2`, which is a name only beside `n1`.
    if !formula.contains("n1") {
        formula = pattern(r"\bn([2-5])\b")
            .replace_all(&formula, "n^$1")
            .into_owned();
    }
    let formula = pattern(r"([\w)]) x ([\w(])").replace_all(&formula, "$1 * $2");
    let formula = pattern(r"(log|lg)(_?\d+|₂)?|sqrt")
        .replace_all(&formula, |found: &regex_lite::Captures| {
            format!(" {} ", found.get(1).map_or("sqrt", |_| "log"))
        });
    let token = pattern(r"\d+(\.\d+)?|[a-z][a-z0-9_.]*|\S");
    let letters = |word: &str| {
        let is_product = word.len() <= MAX_LETTERS_OF_A_PRODUCT
            && word.chars().all(|c| c.is_ascii_lowercase())
            && !LOGARITHMS.iter().chain(&OTHER_FUNCTIONS).contains(&word);
        if is_product {
            word.chars().map(String::from).collect()
        } else {
            vec![word.to_owned()]
        }
    };
    token
        .find_iter(&formula)
        .flat_map(|found| letters(found.as_str()))
        .collect()
}

/// Where the order is in doubt it takes the greater, as a claim is an upper bound.
struct Formula {
    tokens: Peekable<IntoIter<String>>,
    sizes: Vec<String>,
}

impl Formula {
    fn eat(&mut self, wanted: &str) -> bool {
        self.tokens.next_if(|token| token == wanted).is_some()
    }

    fn sum(&mut self) -> Option<Complexity> {
        let mut sum = self.product()?;
        while self.eat("+") || self.eat("-") {
            sum = sum.max(self.product()?);
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<Complexity> {
        let mut product = self.power()?;
        while self
            .tokens
            .peek()
            .is_some_and(|next| !"+-,)".contains(next))
        {
            let divides = !self.eat("*") && self.eat("/");
            let factor = self.power()?;
            product = if divides {
                product
            } else {
                product.times(factor)
            };
        }
        Some(product)
    }

    fn power(&mut self) -> Option<Complexity> {
        let base = self.atom()?;
        if self.eat("!") {
            return Some(if base == Complexity::CONSTANT {
                base
            } else {
                Complexity::EXPONENTIAL
            });
        }
        if !self.eat("^") {
            return Some(base);
        }
        match self.number() {
            Some(exponent) => Some(base.to_the(exponent)),
            None => (self.atom()? > Complexity::CONSTANT).then_some(Complexity::EXPONENTIAL),
        }
    }

    fn number(&mut self) -> Option<f64> {
        self.tokens
            .next_if(|token| token.starts_with(|c: char| c.is_ascii_digit()))?
            .parse()
            .ok()
    }

    fn atom(&mut self) -> Option<Complexity> {
        if self.number().is_some() {
            return Some(Complexity::CONSTANT);
        }
        match &*self.tokens.next()? {
            "(" => self.sum().filter(|_| self.eat(")")),
            "len" => self.atom(),
            "sqrt" | "√" => Some(self.atom()?.to_the(0.5)),
            name if LOGARITHMS.contains(&name) => {
                let logs = if self.eat("^") { self.number()? } else { 1.0 };
                Some(match self.power()? {
                    Complexity::CONSTANT => Complexity::CONSTANT,
                    Complexity::EXPONENTIAL => Complexity {
                        degree: 1.0,
                        logs: 1,
                    }
                    .to_the(logs),
                    _ => Complexity {
                        degree: 0.0,
                        logs: 1,
                    }
                    .to_the(logs),
                })
            }
            name @ ("min" | "max") => {
                let mut chosen = self.eat("(").then(|| self.sum())??;
                while self.eat(",") {
                    let other = self.sum()?;
                    chosen = if (other > chosen) == (name == "max") {
                        other
                    } else {
                        chosen
                    };
                }
                self.eat(")").then_some(chosen)
            }
            name => name.starts_with(char::is_alphabetic).then(|| {
                self.sizes.push(name.to_owned());
                Complexity::power(1.0)
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_is_read_as_people_write_it() {
        let by_order = [
            ("1", &["O(1)", "O(26)", "o(2^10)", "O(log 100)"][..]),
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
        for (order, claims) in by_order {
            for text in claims {
                assert_eq!(
                    Claim::parse(text).map(|claim| claim.bound.to_string()),
                    Some(order.into()),
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn what_is_no_formula_is_refused() {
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
            assert!(Claim::parse(text).is_none(), "{text}");
        }
    }
}
