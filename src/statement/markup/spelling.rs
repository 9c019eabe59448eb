//! Gives a line of prose one plain spelling, whether it was written in TeX, HTML or Unicode.
//!
//! All of these become `1 <= A_i <= 2 * 10^5`:
//!
//! ```text
//! $1 \leqq \mathrm{A}_{i} \le 2 \cdot 10^{5}$
//! 1 &le; A<sub>i</sub> &lt;= 2 &times; 10<sup>5</sup>
//! １ ≦ Ａᵢ ≦ 2 × 10⁵
//! ```
//!
//! Only characters are respelled here. The meaning of `A_i` or `|S|` is worked out later, in
//! `rules`. A TeX command that is not in the table stays as it is, so its line is reported as not
//! understood.
//!
//! A *script* is a subscript or an exponent.

use std::borrow::Cow;

use regex_lite::Captures;

use super::html::{self, Tag};
use crate::words::shorten;

/// A longer line is a large example, and is not worth the time to respell.
const MAX_PROSE_BYTES: usize = 10_000;

/// One sign's plain spelling, and the other ways to write that sign.
struct Sign {
    plain: &'static str,
    /// The names of TeX commands, with a space between each two.
    commands: &'static str,
    characters: &'static str,
}

const fn sign(plain: &'static str, commands: &'static str, characters: &'static str) -> Sign {
    Sign {
        plain,
        commands,
        characters,
    }
}

const SIGNS: &[Sign] = &[
    sign("<=", "le leq leqq leqslant", "≤≦⩽"),
    sign(">=", "ge geq geqq geqslant", "≥≧⩾"),
    sign("<", "lt", ""),
    sign(">", "gt", ""),
    sign("!=", "ne neq", "≠"),
    sign("*", "times cdot ast", "×⋅·∗"),
    sign("-", "", "−–"),
    sign("...", "ldots cdots dots dotsb dotsc vdots ddots", "…⋯‥⋮︙⋱"),
    sign(".", "", "・"),
    sign("|", "lvert rvert vert mid", "∣"),
    sign("{", "lbrace", ""),
    sign("}", "rbrace", ""),
    sign("[", "lbrack", ""),
    sign("]", "rbrack", ""),
    // Division of integers rounds down anyway, so the brackets of a floor are plain brackets.
    sign("(", "lfloor", "⌊"),
    sign(")", "rfloor", "⌋"),
    sign(" in ", "in", "∈"),
    sign("⇒", "implies Rightarrow", "⟹"),
    sign("∑", "sum", "Σ"),
    sign(" min", "min", ""),
    sign(" max", "max", ""),
    sign(" % ", "bmod", ""),
    sign("'", "", "′"),
    sign(" ", "quad qquad", ""),
    // These only change the size or the font, or are invisible.
    sign("", "left right big bigl bigr Big limits", ""),
    sign("", "displaystyle textstyle rm it bf text textit texttt", ""),
    sign(
        "",
        "",
        "\u{ad}\u{200b}\u{200c}\u{200d}\u{2060}\u{2061}\u{feff}",
    ),
];

/// Unicode's small characters of one kind: subscripts or superscripts.
struct SmallCharacters {
    /// The sign that starts such a script in TeX.
    tex_sign: char,
    small: &'static str,
    /// The ordinary form of each of the `small` characters.
    ordinary: &'static str,
}

const SMALL_CHARACTERS: [SmallCharacters; 2] = [
    SmallCharacters {
        tex_sign: '_',
        small: "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₙ",
        ordinary: "0123456789+-ijkmn",
    },
    SmallCharacters {
        tex_sign: '^',
        small: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ",
        ordinary: "0123456789+-n",
    },
];

/// The punctuation of sentences that is not ASCII. It is kept, so that a line that is shown to the
/// user looks as it was written.
const KEPT_PUNCTUATION: &str = "，：；？！（）～‘’“”";

/// A pattern that captures the inside of a pair of braces, which may hold another pair.
const GROUP: &str = r"\{((?:[^{}]|\{[^{}]*\})*)\}";

/// What becomes of the `$` signs around a formula.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FormulaMarks {
    /// They become backticks. A function's statement marks its formulas as code.
    Backticks,
    /// They are dropped. In a whole program's statement, backticks mark literal text.
    Dropped,
}

/// Returns the line in the plain spelling, with one space for each run of white space.
pub fn plain_spelling(line: &str, marks: FormulaMarks) -> String {
    if line.len() > MAX_PROSE_BYTES {
        return shorten(line.trim(), MAX_PROSE_BYTES).into_owned();
    }
    // The patterns are slow, so each step runs only if the line has the characters that it needs.
    let mut line = with_single_spaces(line);
    if line.contains(['<', '&']) {
        line = without_inline_html(&line);
    }
    if line.contains(['*', '_']) {
        line = without_emphasis(&line);
    }
    if line.contains(['$', '\\']) {
        line = with_formula_marks(&line, marks);
    }
    if line.contains(['\\', '{']) {
        line = without_tex(&line);
    }
    if !line.is_ascii() {
        line = with_plain_characters(&line);
    }
    if line.contains('{') {
        line = without_needless_braces(&line);
    }
    if line.contains(" 000") {
        line = with_joined_thousands(&line);
    }
    // Two backticks in a row end one span of code and start the next, so removing them joins the
    // spans. A line that starts with three is a code fence, and stays as it is.
    if !line.starts_with("```") {
        line = line.replace("``", "");
    }
    with_single_spaces(&line)
}

/// Returns the text with ASCII in place of full-width punctuation and curly quotes.
pub fn with_ascii_punctuation(text: &str) -> String {
    text.replace('、', ",").chars().map(to_ascii_form).collect()
}

/// Returns the ASCII form of a full-width character or a curly quote, and any other character as
/// it is.
pub fn to_ascii_form(character: char) -> char {
    /// The full-width characters are in ASCII's order, this far above it.
    const DISTANCE: u32 = '！' as u32 - '!' as u32;
    match character {
        '！'..='～' => char::from_u32(character as u32 - DISTANCE).unwrap_or(character),
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        _ => character,
    }
}

/// Returns whether the character is Chinese or Japanese, including their punctuation.
pub fn is_east_asian(character: char) -> bool {
    ('\u{3001}'..='\u{9fff}').contains(&character)
}

/// Returns a fraction as a division, with brackets around a part that is more than one word.
pub(super) fn division(numerator: &str, denominator: &str) -> String {
    let bracketed = |part: &str| {
        if part.chars().all(char::is_alphanumeric) {
            part.to_owned()
        } else {
            format!("({part})")
        }
    };
    let numerator = bracketed(numerator.trim());
    let denominator = bracketed(denominator.trim());
    format!("{numerator}/{denominator}")
}

fn with_single_spaces(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Resolves the entities and the inline tags that the parser of blocks leaves in a line.
fn without_inline_html(line: &str) -> String {
    let mut plain = String::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        if let Some((replacement, length)) = inline_tag(rest) {
            plain.push_str(replacement);
            rest = &rest[length..];
        } else {
            let (character, length) = html::parse_entity(rest).unwrap_or((first, first.len_utf8()));
            plain.push(character);
            rest = &rest[length..];
        }
    }
    plain
}

/// Returns what to write for the inline tag that `text` starts with, and the length of that tag.
fn inline_tag(text: &str) -> Option<(&'static str, usize)> {
    let tag = Tag::parse_any(text)?;
    let replacement = match (tag.name.as_str(), tag.is_closing) {
        ("sub", false) => "_{",
        ("sup", false) => "^{",
        ("sub" | "sup", true) => "}",
        ("code", _) => "`",
        ("br", _) => " ",
        _ if !tag.breaks_line() && Tag::parse_known(text).is_some() => "",
        _ => return None,
    };
    Some((replacement, tag.length))
}

/// Removes Markdown's bold and italics. The same signs in `2**31`, `n * m` and `A _i B_j` stay.
fn without_emphasis(line: &str) -> String {
    regex!(BOLD = r"\*\*([^*\d ][^*]*|\d[^*\d]*|\d+[- ][a-z][^*]*|\d+)\*\*");
    regex!(ITALICS = r"(^| )[*_]([A-Za-z][^*_]*[^*_ \\])(?:\*|_([^\w{]|$))");
    let line = BOLD.replace_all(line, "$1");
    ITALICS.replace_all(&line, "$1$2$3").into_owned()
}

/// Replaces the `$…$` or `\(…\)` around each formula.
fn with_formula_marks(line: &str, marks: FormulaMarks) -> String {
    regex!(FORMULA = r#"\$+([^$'"`][^$]*)\$+|\\\((.*?)\\\)"#);
    // A dollar sign that is escaped or quoted is a character, and is matched only to be kept.
    regex!(MARK = r#"('\$'|"\$"|`\$`|\\\$)|\$|\\[()]"#);
    let marked = match marks {
        FormulaMarks::Dropped => MARK.replace_all(line, "$1"),
        FormulaMarks::Backticks => FORMULA.replace_all(line, |found: &Captures| {
            let formula = found.get(1).or(found.get(2)).map_or("", |m| m.as_str());
            // The whole formula becomes code, so a part of it needs no backticks of its own.
            format!("`{}`", formula.replace(r"\texttt", r"\text"))
        }),
    };
    marked.into_owned()
}

/// Replaces TeX's commands and Markdown's escapes.
fn without_tex(line: &str) -> String {
    regex!(THOUSANDS_COMMA = r"(\d)\{,\}(\d\d)");
    regex!(LAYOUT = r"\\(hspace|vspace|color|textcolor|phantom) ?\{[^{}]*\}");
    regex!(CODE = r"\\(?:texttt|mathtt) ?\{([^{}]*)\}");
    regex!(
        FONT = &format!(
            r"\\(?:math[a-z]+|text[a-z]*|operatorname|boldsymbol|rm) ?{GROUP}|\{{ ?\\(?:rm|it|bf) ([^{{}}]*)\}}"
        )
    );
    regex!(FRACTION = &format!(r"\\[dt]?frac ?{GROUP} ?{GROUP}"));
    regex!(GROUPED_WORD = r"(^|[^\w^}\\])\{([A-Za-z]\w*)\}");
    // An empty group is markup only after a command or before a script, as in `\ldots{}` and `{}_n`.
    // Anywhere else its braces are characters, as in `'()[]{}'`.
    regex!(EMPTY_GROUP = r"(\\[A-Za-z]+ ?)\{\}|\{\}([_^])");
    // A quoted backslash is a character, and is matched only to be kept. The dots come before
    // other names, because two formulas may have run together, as in `\ldotsa_N`.
    regex!(COMMAND = r#"'\\\\?'|"\\\\?"|`\\\\?`|\\([lcvd]dots|[A-Za-z]+|.|$)"#);

    let line = THOUSANDS_COMMA.replace_all(line, "$1$2");
    let line = LAYOUT.replace_all(&line, " ");
    let line = CODE.replace_all(&line, "`$1`");
    let line = FONT.replace_all(&line, "$1$2");
    let line = FRACTION.replace_all(&line, |found: &Captures| division(&found[1], &found[2]));
    let line = GROUPED_WORD.replace_all(&line, "$1$2");
    let line = EMPTY_GROUP.replace_all(&line, "$1 $2");
    let line = line.replace(r"\not =", "!=").replace(r"\not=", "!=");
    let line = COMMAND.replace_all(&line, |found: &Captures| {
        let plain = found.get(1).and_then(|name| plain_command(name.as_str()));
        plain.unwrap_or(&found[0]).to_owned()
    });
    line.into_owned()
}

/// Returns the plain spelling of what follows a backslash, or `None` if it has none.
fn plain_command(name: &str) -> Option<&str> {
    // The first arm has TeX's spaces, such as `\,`, and its line breaks.
    match name {
        "" | " " | "," | ";" | ":" | "!" | "\\" => Some(" "),
        "{" | "}" | "[" | "]" | "<" | ">" | "_" | "*" | "-" | "=" | "#" | "%" | "&" | "|" | "$" => {
            // An escaped sign, such as `\_`, stands for itself.
            Some(name)
        }
        _ => SIGNS
            .iter()
            .find(|sign| sign.commands.split(' ').any(|command| command == name))
            .map(|sign| sign.plain),
    }
}

/// Replaces Unicode's signs, small characters and full-width characters.
fn with_plain_characters(line: &str) -> String {
    // KaTeX draws `≠` as `=` with a separate stroke.
    regex!(NOT_EQUAL = r"[\x{e020}\x{338}] ?=|=\x{338}");
    let line = if line.contains(['\u{e020}', '\u{338}']) {
        NOT_EQUAL.replace_all(line, "!=")
    } else {
        Cow::Borrowed(line)
    };

    let mut plain = String::new();
    let mut previous_script = None;
    for (offset, character) in line.char_indices() {
        let small = ordinary_form(character);
        let after = &line[offset + character.len_utf8()..];
        if character.is_ascii() || is_between_quotes(&line[..offset], after) {
            plain.push(character);
        } else if let Some((tex_sign, ordinary)) = small {
            if previous_script == Some(tex_sign) {
                // The script goes on, so its closing brace moves to the right.
                plain.pop();
            } else {
                plain.extend([tex_sign, '{']);
            }
            plain.extend([ordinary, '}']);
        } else if let Some(sign) = SIGNS.iter().find(|s| s.characters.contains(character)) {
            plain.push_str(sign.plain);
        } else if KEPT_PUNCTUATION.contains(character) {
            plain.push(character);
        } else {
            plain.push(to_ascii_form(character));
        }
        previous_script = small.map(|(tex_sign, _)| tex_sign);
    }
    plain
}

/// Returns whether the character between `before` and `after` is quoted, as the `×` in `'×'` is.
/// The `≤` in `'a'≤'b'` is not.
fn is_between_quotes(before: &str, after: &str) -> bool {
    ['\'', '"'].into_iter().any(|quote| {
        let Some(before_quote) = before.strip_suffix(quote) else {
            return false;
        };
        after.starts_with(quote) && !before_quote.ends_with(|c: char| c.is_ascii_alphanumeric())
    })
}

/// For a small character such as `²`, returns TeX's sign for its script, and its ordinary form.
fn ordinary_form(character: char) -> Option<(char, char)> {
    SMALL_CHARACTERS.iter().find_map(|script| {
        let index = script.small.chars().position(|small| small == character)?;
        Some((script.tex_sign, script.ordinary.chars().nth(index)?))
    })
}

/// Writes `10^{5}` as `10^5` and `A_{i}` as `A_i`. The braces stay wherever the script would be
/// read differently without them, as in `A_{i+1}`, `A_{2N}` and `A_{i}B`.
fn without_needless_braces(line: &str) -> String {
    // Pages often have a stray comma or space inside the tag of a script.
    regex!(EMPTY_SCRIPT = r"[_^]\{([ ,]*)\}");
    regex!(SIMPLE_SCRIPT = r"([_^])\{ *(-?(?:\d+|[A-Za-z][A-Za-z\d]*))([ ,]*)\}");

    let line = EMPTY_SCRIPT.replace_all(line, "$1");
    let respelled = SIMPLE_SCRIPT.replace_all(&line, |found: &Captures| {
        let (_, [tex_sign, script, stray]) = found.extract();
        let after = &line[found.get(0).map_or(0, |whole| whole.end())..];
        if stray.is_empty() && after.starts_with(|c: char| c.is_ascii_alphanumeric()) {
            format!("{tex_sign}{{{script}}}")
        } else {
            format!("{tex_sign}{script}{stray}")
        }
    });
    respelled.into_owned()
}

/// Writes `100 000` as `100000`.
fn with_joined_thousands(line: &str) -> String {
    regex!(THOUSANDS = r"\b[1-9]\d{0,2}(?: +000)+\b");
    let joined = THOUSANDS.replace_all(line, |found: &Captures| found[0].replace(' ', ""));
    joined.into_owned()
}
