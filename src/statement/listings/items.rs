//! Divides code into its top-level items: definitions, statements and comments.
//!
//! The code's language is not known yet, so this goes only by braces and indentation. The same
//! rules also find code without markup among the prose of an article.

use std::ops::Range;

/// A longer line is data or markup, and not code.
const MAX_LINE_BYTES: usize = 1000;

/// The search for an item's first line looks at this many lines, to get past attributes such as
/// `@cache` or `#[derive(Clone)]`.
const MAX_ATTRIBUTES: usize = 8;

/// A top-level definition, statement or comment.
pub struct CodeItem {
    /// The indices of the item's lines, including its attributes.
    pub lines: Range<usize>,
    /// The index of the item's first line after any attributes.
    pub head: usize,
}

/// How a language shows where an item ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CodeStyle {
    Python,
    Braces,
}

/// Returns the items of a block that is all code.
pub fn split(lines: &[&str]) -> Vec<CodeItem> {
    let mut items = Vec::new();
    let mut next = 0;
    while let Some(start) = next_non_blank(lines, next) {
        let item = item_at(lines, start);
        next = item.lines.end;
        items.push(item);
    }
    items
}

/// Returns the ranges of lines in a plain text that are code, and that define a class or a
/// function.
pub fn find_code(lines: &[&str]) -> Vec<Range<usize>> {
    regex!(DEFINITION = r"(?m)^\s*(class \w+.*:|def \w+ ?\(|.*\) *(-> .*|const|throws .*)?\s*\{)");
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut previous_style = None;
    let mut next = 0;
    while let Some(start) = next_non_blank(lines, next) {
        let style = style_of(lines, skip_attributes(lines, start));
        let is_prose = style.is_none();
        if is_prose {
            next = start + 1;
        } else {
            next = item_at(lines, start).lines.end;
            // Items of one style, with no prose between them, form one range.
            match ranges.last_mut() {
                Some(range) if style == previous_style => range.end = next,
                _ => ranges.push(start..next),
            }
        }
        previous_style = style;
    }
    ranges.retain(|range| DEFINITION.is_match(&lines[range.clone()].join("\n")));
    ranges
}

/// Returns how many spaces and tabs the line starts with.
pub fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn next_non_blank(lines: &[&str], from: usize) -> Option<usize> {
    (from..lines.len()).find(|&index| !lines[index].trim().is_empty())
}

/// Returns the index of the first line from `start` on that is not an attribute.
fn skip_attributes(lines: &[&str], start: usize) -> usize {
    regex!(ATTRIBUTE = r"^(@\w|#\[|template ?<[^{;]*$)");
    (start..lines.len())
        .take(MAX_ATTRIBUTES)
        .find(|&index| !ATTRIBUTE.is_match(lines[index].trim()))
        .unwrap_or(start)
}

fn next_line_opens_brace(lines: &[&str], index: usize) -> bool {
    next_non_blank(lines, index + 1).is_some_and(|next| lines[next].trim_start().starts_with('{'))
}

fn next_line_is_indented(lines: &[&str], index: usize) -> bool {
    next_non_blank(lines, index + 1)
        .is_some_and(|next| indent_of(lines[next]) > indent_of(lines[index]))
}

/// Returns the style of the code that starts at a line, or `None` if the line is prose.
fn style_of(lines: &[&str], index: usize) -> Option<CodeStyle> {
    regex!(
        PYTHON_BLOCK =
            r"^(def \w+ ?\(|(class|if|elif|else|for|while|with|try|except)\b[^{;]*: *(#.*)?$)"
    );
    regex!(
        PYTHON_LINE = concat!(
            r#"^(#( |$)|"""|'''|import [\w., ]+$|from \S+ import "#,
            r"|[\w.]+\(.*\)$|\w[\w.,\[\] ]* [-+*]?= .*[^;{]$)"
        )
    );
    regex!(
        BRACES_LINE =
            r"^(/[/*]|#(include|define|pragma|if|else|endif)|[A-Za-z_][ -~]*[;{}] *(/[/*].*)?$)"
    );

    let line = lines[index].trim();
    if line.len() > MAX_LINE_BYTES {
        return None;
    }
    if PYTHON_BLOCK.is_match(line) {
        // A sentence such as "for example:" matches too, but has no indented body.
        if line.starts_with("def ") || next_line_is_indented(lines, index) {
            return Some(CodeStyle::Python);
        }
        return None;
    }
    let may_have_body = line.starts_with("class ") || line.ends_with(')');
    if BRACES_LINE.is_match(line) || (may_have_body && next_line_opens_brace(lines, index)) {
        Some(CodeStyle::Braces)
    } else if PYTHON_LINE.is_match(line) {
        Some(CodeStyle::Python)
    } else {
        None
    }
}

fn item_at(lines: &[&str], start: usize) -> CodeItem {
    let head = skip_attributes(lines, start);
    let end = match style_of(lines, head) {
        Some(CodeStyle::Python) => end_by_indentation(lines, head),
        _ => end_by_braces(lines, head),
    };
    CodeItem {
        lines: start..end,
        head,
    }
}

/// Returns the index of the line after the Python item that starts at `head`.
fn end_by_indentation(lines: &[&str], head: usize) -> usize {
    if lines[head].trim_start().starts_with('#') {
        return head + 1;
    }
    let mut end = head;
    let mut is_in_string = false;
    for (index, line) in lines.iter().enumerate().skip(head) {
        let code = line.trim_start();
        let is_comment = code.starts_with('#') && !is_in_string;
        if code.is_empty() || is_comment {
            continue;
        }
        let belongs_to_item = index == head
            || is_in_string
            || indent_of(line) > indent_of(lines[head])
            || code.starts_with([')', ']', '}']);
        if !belongs_to_item {
            break;
        }
        let triple_quotes = code.matches("\"\"\"").count() + code.matches("'''").count();
        if triple_quotes % 2 == 1 {
            is_in_string = !is_in_string;
        }
        end = index + 1;
    }
    end
}

/// Returns the index of the line after the item with braces that starts at `head`.
fn end_by_braces(lines: &[&str], head: usize) -> usize {
    let mut opened = 0;
    let mut closed = 0;
    let mut is_in_comment = false;
    for (index, line) in lines.iter().enumerate().skip(head) {
        let code = without_strings_and_comments(line, &mut is_in_comment);
        opened += code.matches('{').count();
        closed += code.matches('}').count();
        let is_unfinished =
            opened > closed || is_in_comment || code.trim_end().ends_with([',', '(', '=', '\\']);
        if !is_unfinished && !next_line_opens_brace(lines, index) {
            return index + 1;
        }
    }
    lines.len()
}

/// Returns the code on a line. `is_in_comment` says whether a `/*` is open, and is updated.
fn without_strings_and_comments(mut line: &str, is_in_comment: &mut bool) -> String {
    regex!(NOT_CODE = r#""(\\.|[^"\\])*"|'(\\.|[^'\\])'|//.*|/\*.*?(\*/|$)"#);
    if *is_in_comment {
        let Some((_, after_comment)) = line.split_once("*/") else {
            return String::new();
        };
        line = after_comment;
        *is_in_comment = false;
    }
    // Each string and comment is replaced with nothing. Only the last one can leave a `/*` open.
    let code = NOT_CODE.replace_all(line, |found: &regex_lite::Captures| {
        *is_in_comment = found[0].starts_with("/*") && !found[0].ends_with("*/");
        ""
    });
    code.into_owned()
}
