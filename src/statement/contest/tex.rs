//! A line's formulas in one plain spelling, such as `1 <= A_{i,j} <= 10^{9}`, whatever drew them.

use regex_lite::Captures;

/// What follows a backslash, and what it means. Any other command stays, so that its line is left unread.
#[rustfmt::skip]
const COMMANDS: [(&str, &str); 22] = [
    ("le leq leqq leqslant", "<="), ("ge geq geqq geqslant", ">="), ("lt", "<"), ("gt", ">"), ("ne neq", "!="),
    ("times cdot ast", "*"), ("ldots cdots dots dotsb dotsc vdots ddots", "..."), ("lvert rvert vert mid", "|"),
    ("lbrace", "{"), ("rbrace", "}"), ("lbrack", "["), ("rbrack", "]"), ("lfloor", "("), ("rfloor", ")"),
    ("in", " in "), ("implies Rightarrow", "⇒"), ("sum", "∑"), ("min", " min"), ("max", " max"), ("bmod", " % "),
    ("quad qquad", " "), ("left right big bigl bigr Big displaystyle textstyle limits rm it bf", ""),
];
#[rustfmt::skip]
const SIGNS: [(&str, &str); 16] = [
    ("≤≦⩽", "<="), ("≥≧⩾", ">="), ("≠", "!="), ("×⋅·∗", "*"), ("−–", "-"), ("…⋯‥⋮︙⋱", "..."), ("・", "."), ("∣", "|"),
    ("∈", " in "), ("⟹", "⇒"), ("Σ", "∑"), ("、", ","), ("⌊", "("), ("⌋", ")"), ("′’", "'"), ("$\u{200b}\u{2061}\u{feff}", ""),
];
const SCRIPTS: [(char, &str, &str); 2] = [
    ('_', "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₙ", "0123456789+-ijkmn"),
    ('^', "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", "0123456789+-n"),
];
/// The inside of a pair of braces, which may hold another pair.
const GROUP: &str = r"\{((?:[^{}]|\{[^{}]*\})*)\}";

pub fn plain(line: &str) -> String {
    regex!(MARKER = r"^\s*(>\s|>$|[-*•・]\s+([^\s.・]))");
    regex!(
        SPACING =
            r"\\(hspace|vspace|color|textcolor|phantom) ?\{[^{}]*\}|\\[ ,;:!\\]|\\$|\{\}|<br ?/?>"
    );
    regex!(CODE = r"\\(?:texttt|mathtt) ?\{([^{}]*)\}");
    regex!(
        FONT = &format!(
            r"\\(?:math[a-z]+|text[a-z]*|operatorname|boldsymbol|rm) ?{GROUP}|\{{ ?\\(?:rm|it|bf) ([^{{}}]*)\}}"
        )
    );
    regex!(FRACTION = &format!(r"\\[dt]?frac ?{GROUP} ?{GROUP}"));
    // Two formulas side by side may have run together, as in `\ldotsa_N`.
    regex!(COMMAND = r"\\([lcvd]dots|[A-Za-z]+|[(){}_#%&|])");
    regex!(UNEQUAL = r"(\\not|\x{e020}|\x{338}) ?=|=\x{338}");
    regex!(THOUSANDS = r"\b[1-9]\d{0,2}(?:(?: +|\{,\})000)+\b");
    let line = html_escape::decode_html_entities(line);
    let line = MARKER.replace(&line, "$2");
    let line = SPACING.replace_all(&line, " ");
    let line = THOUSANDS.replace_all(&line, |found: &Captures| {
        found[0].replace([' ', '{', ',', '}'], "")
    });
    let line = CODE.replace_all(&line, "`$1`");
    let line = FONT.replace_all(&line, "$1$2");
    let line = FRACTION.replace_all(&line, |found: &Captures| fraction(&found[1], &found[2]));
    let line = UNEQUAL.replace_all(&line, "!=");
    let line = COMMAND.replace_all(&line, |found: &Captures| match &found[1] {
        "(" | ")" | "_" => String::new(),
        sign if !sign.starts_with(char::is_alphabetic) => sign.to_owned(),
        name => {
            let known = COMMANDS
                .iter()
                .find(|(names, _)| names.split(' ').any(|known| known == name));
            known.map_or(&found[0], |(_, meaning)| meaning).to_owned()
        }
    });
    Vec::from_iter(with_plain_signs(&line).split_whitespace()).join(" ")
}

pub fn fraction(above: &str, below: &str) -> String {
    let grouped = |part: &str| match part.trim() {
        part if part.chars().all(char::is_alphanumeric) => part.to_owned(),
        part => format!("({part})"),
    };
    format!("{}/{}", grouped(above), grouped(below))
}

fn with_plain_signs(line: &str) -> String {
    let (mut plain, mut open_script) = (String::new(), None);
    for character in line.chars() {
        let script = SCRIPTS.iter().find_map(|(sign, small, usual)| {
            Some((
                *sign,
                small
                    .chars()
                    .zip(usual.chars())
                    .find(|(small, _)| *small == character)?
                    .1,
            ))
        });
        if let Some((sign, usual)) = script {
            if open_script == Some(sign) {
                plain.pop();
            } else {
                plain.extend([sign, '{']);
            }
            plain.extend([usual, '}']);
        } else if let Some((_, meaning)) = SIGNS.iter().find(|(signs, _)| signs.contains(character))
        {
            plain += meaning;
        } else {
            plain.push(crate::statement::rules::narrowed(character));
        }
        open_script = script.map(|(sign, _)| sign);
    }
    plain
}
