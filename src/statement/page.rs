//! A statement's lines as a reader sees them, whatever its markup: `10^5`, `u_i`, and code in backticks.

use crate::statement::markup::{self, Hidden};
use crate::words::shorten;

#[derive(Debug, Default, Clone)]
pub struct Line {
    pub text: String,
    /// How many lists it is inside. Text from a browser does not show them.
    pub depth: usize,
    pub is_heading: bool,
}

pub struct Page {
    pub lines: Vec<Line>,
    pub is_html: bool,
}

const LONGEST_PROSE: usize = 10_000;
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/// What TeX, Markdown, word processors and Chinese keyboards write, and what it means.
#[rustfmt::skip]
const SPELLINGS: &[(&str, &str)] = &[
    ("\\leqslant", "<="), ("\\leq", "<="), ("\\left", ""), ("\\le", "<="), ("\\geq", ">="), ("\\ge", ">="),
    ("\\neq", "!="), ("\\ne ", "!= "), ("\\lt", "<"), ("\\gt", ">"), ("\\times", "*"), ("\\cdot ", "* "),
    ("\\ldots", "..."), ("\\dots", "..."), ("\\right", ""), ("\\textit", ""), ("\\texttt", ""), ("\\text", ""),
    ("\\[", "["), ("\\]", "]"), ("\\_", "_"), ("\\*", "*"), ("\\<", "<"), ("\\>", ">"), ("\\-", "-"), ("\\=", "="),
    ("<sup>", "^{"), ("</sup>", "}"), ("<sub>", "_{"), ("</sub>", "}"),
    ("\u{200b}", ""), ("\u{200c}", ""), ("\u{200d}", ""), ("\u{2060}", ""), ("\u{feff}", ""), ("\u{ad}", ""),
];

impl Page {
    pub fn of(text: &str) -> Self {
        regex!(COLOUR = r"\x1b\[[\d;]*m");
        let text = if text.contains('\x1b') {
            COLOUR.replace_all(text, "")
        } else {
            text.into()
        };
        // Its tags, such as `Sorting`, would read as part of the story.
        regex!(FRONT_MATTER = r"^---\r?\n\w+:.*\n((\w+:|[ -]).*\n)*?---\r?\n");
        let (plain, is_html) = without_tags(&FRONT_MATTER.replace(&text, ""));
        let lines = Vec::from_iter(plain.split('\n').map(line));
        Self { is_html, lines }
    }
}

/// HTML as Markdown, and whether there was any.
fn without_tags(text: &str) -> (String, bool) {
    let (mut plain, mut hidden) = (String::new(), Hidden::default());
    let (mut lists_open, mut is_in_item, mut is_html) = (0_usize, false, false);
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if first.is_ascii() && !matches!(first, '<' | '&' | '\\' | '\n' | '\r') {
            plain.push(first);
        } else if let Some(skipped) = hidden.length(rest) {
            length = skipped;
        } else if let Some(tag) = markup::tag(rest) {
            length = tag.length;
            is_html |= tag.breaks_line;
            match (&*tag.name.to_ascii_lowercase(), tag.is_closing) {
                ("code", _) => plain.push('`'),
                ("ul" | "ol", false) => lists_open += 1,
                ("ul" | "ol", true) => {
                    (lists_open, is_in_item) = (lists_open.saturating_sub(1), false)
                }
                ("li", false) => {
                    plain += &format!("\n{}- ", "  ".repeat(lists_open.clamp(1, 8) - 1));
                    is_in_item = true;
                }
                ("li", true) => {
                    plain.push('\n');
                    is_in_item = false;
                }
                _ if tag.breaks_line => plain.push(if is_in_item { ' ' } else { '\n' }),
                _ => {}
            }
        } else if let Some((character, entity)) = markup::entity(rest) {
            length = entity;
            plain.extend(Some(character).filter(|&character| character != '\u{200b}'));
        } else if let Some((written, meant)) = SPELLINGS
            .iter()
            .find(|(written, _)| rest.starts_with(written))
        {
            length = written.len();
            plain += meant;
        } else if let Some(digit) = SUPERSCRIPTS
            .chars()
            .position(|superscript| superscript == first)
        {
            let is_first = !text[..text.len() - rest.len()].ends_with(|c| SUPERSCRIPTS.contains(c));
            plain += &format!("{}{digit}", if is_first { "^" } else { "" });
        } else {
            length += usize::from(rest.starts_with("\r\n"));
            plain.push(match first {
                '\n' | '\r' if is_in_item => ' ',
                '\r' => '\n',
                _ => first,
            });
        }
        rest = &rest[length..];
    }
    (plain, is_html)
}

fn line(written: &str) -> Line {
    regex!(COMMENT = r"^\s*(//[/!]?|>)( |$)");
    regex!(BULLET = r"^(\s*)([-*+]\s|[•·◦▪]|\d{1,2}[.)]\s)\s*");
    regex!(
        EMPHASIS = r"\*\*([^*\d ][^*]*|\d[^*\d]*|\d+[- ][a-z][^*]*|\d+)\*\*|(^|\s)[*_]([A-Za-z][^*_]*[^*_ ])[*_]"
    );
    regex!(MATHS = r#"\$\$?([^$'"`][^$]*)\$\$?"#);
    regex!(SCRIPT = r"[_^]\{([ ,]*)\}|([_^])\{ *(-?\w+)([ ,]*)\}|([^_^])\{([A-Za-z]\w*)\}");
    // Such a line is a large example, and not worth the time.
    if written.len() > LONGEST_PROSE {
        return Line {
            text: shorten(written.trim(), LONGEST_PROSE).into(),
            ..Line::default()
        };
    }
    let written = String::from_iter(
        written
            .chars()
            .map(|c| if c.is_whitespace() { ' ' } else { c }),
    );
    let written = COMMENT.replace(&written, "");
    let bullet = BULLET.captures(&written);
    let text = written[bullet.as_ref().map_or(0, |bullet| bullet[0].len())..].trim();
    let unheaded = text.trim_start_matches('#');
    let is_heading = unheaded.len() < text.len() && unheaded.starts_with(' ');
    let text = EMPHASIS.replace_all(if is_heading { unheaded } else { text }, "$1$2$3");
    let text = MATHS.replace_all(&text, "`$1`");
    let text = if text.starts_with("```") {
        text
    } else {
        text.replace("``", "").into()
    };
    let text = SCRIPT.replace_all(&text, "$1$2$3$4$5$6");
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    Line {
        text,
        depth: bullet.map_or(0, |bullet| 1 + bullet[1].len() / 2),
        is_heading,
    }
}
