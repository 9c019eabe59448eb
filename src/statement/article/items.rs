//! Cuts code into its top-level items by braces and indentation alone, as its language is not known yet.

use std::ops::Range;

/// A longer line is data or markup.
const LONGEST_LINE: usize = 1000;

regex!(
    PYTHON_BLOCK =
        r"^(def \w+ ?\(|(class|if|elif|else|for|while|with|try|except)\b[^{;]*: *(#.*)?$)"
);
regex!(
    PYTHON_LINE = r#"^(#( |$)|"""|'''|import [\w., ]+$|from \S+ import |[\w.]+\(.*\)$|\w[\w.,\[\] ]* [-+*]?= .*[^;{]$)"#
);
regex!(
    BRACES_LINE =
        r"^(/[/*]|#(include|define|pragma|if|else|endif)|[A-Za-z_][ -~]*[;{}] *(/[/*].*)?$)"
);
regex!(ATTRIBUTE = r"^(@\w|#\[|template ?<[^{;]*$)");
regex!(DEFINITION = r"(?m)^\s*(class \w+.*:|def \w+ ?\(|.*\) *(-> .*|const|throws .*)?\s*\{)");

/// A definition, a statement or a comment.
pub struct Item {
    pub lines: Range<usize>,
    /// Its first line after any attributes.
    pub head: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Python,
    Braces,
}

/// Of a block that is all code.
pub fn all(lines: &[&str]) -> Vec<Item> {
    let from = |start| next_written(lines, start).map(|start| item_at(lines, start));
    std::iter::successors(from(0), |item| from(item.lines.end)).collect()
}

/// The stretches of a plain text that are code, and define something.
pub fn runs_of_code(lines: &[&str]) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    let (mut next, mut open) = (0, None);
    while let Some(start) = next_written(lines, next) {
        let style = style_at(lines, head_of(lines, start));
        next = if style.is_some() {
            item_at(lines, start).lines.end
        } else {
            start + 1
        };
        match runs.last_mut() {
            _ if style.is_none() => {}
            Some(run) if style == open => run.end = next,
            _ => runs.push(start..next),
        }
        open = style;
    }
    runs.retain(|run| DEFINITION.is_match(&lines[run.clone()].join("\n")));
    runs
}

pub fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn next_written(lines: &[&str], from: usize) -> Option<usize> {
    (from..lines.len()).find(|&at| !lines[at].trim().is_empty())
}

fn head_of(lines: &[&str], start: usize) -> usize {
    const MAX_ATTRIBUTES: usize = 8;
    let mut candidates = (start..lines.len()).take(MAX_ATTRIBUTES);
    candidates
        .find(|&at| !ATTRIBUTE.is_match(lines[at].trim()))
        .unwrap_or(start)
}

fn brace_follows(lines: &[&str], at: usize) -> bool {
    next_written(lines, at + 1).is_some_and(|next| lines[next].trim_start().starts_with('{'))
}

/// Nothing for prose.
fn style_at(lines: &[&str], at: usize) -> Option<Style> {
    let line = Some(lines[at].trim()).filter(|line| line.len() <= LONGEST_LINE)?;
    let has_body = || {
        next_written(lines, at + 1)
            .is_some_and(|next| indent_of(lines[next]) > indent_of(lines[at]))
    };
    let is_head = || line.starts_with("class ") || line.ends_with(')');
    if PYTHON_BLOCK.is_match(line) {
        (line.starts_with("def ") || has_body()).then_some(Style::Python)
    } else if BRACES_LINE.is_match(line) || (is_head() && brace_follows(lines, at)) {
        Some(Style::Braces)
    } else {
        PYTHON_LINE.is_match(line).then_some(Style::Python)
    }
}

fn item_at(lines: &[&str], start: usize) -> Item {
    let head = head_of(lines, start);
    let is_python = style_at(lines, head) == Some(Style::Python);
    let end = if is_python {
        end_by_indentation(lines, head)
    } else {
        end_by_braces(lines, head)
    };
    Item {
        lines: start..end,
        head,
    }
}

fn end_by_indentation(lines: &[&str], head: usize) -> usize {
    if lines[head].trim_start().starts_with('#') {
        return head + 1;
    }
    let (mut end, mut is_in_string) = (head, false);
    for (at, line) in lines.iter().enumerate().skip(head) {
        let code = line.trim_start();
        if code.is_empty() || (code.starts_with('#') && !is_in_string) {
            continue;
        }
        let goes_on = is_in_string
            || indent_of(line) > indent_of(lines[head])
            || code.starts_with([')', ']', '}']);
        if at > head && !goes_on {
            break;
        }
        is_in_string ^= (code.matches("\"\"\"").count() + code.matches("'''").count()) % 2 == 1;
        end = at + 1;
    }
    end
}

fn end_by_braces(lines: &[&str], head: usize) -> usize {
    regex!(NOT_CODE = r#""(\\.|[^"\\])*"|'(\\.|[^'\\])'|//.*|/\*.*?(\*/|$)"#);
    let (mut depth, mut is_in_comment) = (0, false);
    for (at, line) in lines.iter().enumerate().skip(head) {
        let uncommented = if is_in_comment {
            line.split_once("*/").map(|(_, rest)| rest)
        } else {
            Some(*line)
        };
        let Some(line) = uncommented else { continue };
        is_in_comment = false;
        let code = NOT_CODE.replace_all(line, |found: &regex_lite::Captures| {
            is_in_comment = found[0].starts_with("/*") && !found[0].ends_with("*/");
            ""
        });
        depth += code.matches('{').count() as isize - code.matches('}').count() as isize;
        let is_unfinished = code.trim_end().ends_with([',', '(', '=', '\\']);
        if depth <= 0 && !is_in_comment && !is_unfinished && !brace_follows(lines, at) {
            return at + 1;
        }
    }
    lines.len()
}
