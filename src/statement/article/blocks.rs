//! Finds the blocks of code in a text: between Markdown's fences, in HTML's `<pre>`, or with nothing around them.
//! People's fences often break CommonMark's rules on indentation and HTML, so a strict parser would miss them.

use super::items;
use crate::statement::markup::{self, Hidden};

pub struct Block {
    /// Where its code starts, from 1.
    pub line: usize,
    /// The language that its markup names, in lower case, or nothing.
    pub label: String,
    pub code: String,
}

/// In a text with `\n` line ends.
pub fn find(text: &str) -> Vec<Block> {
    let (mut blocks, mut hidden) = (Vec::new(), Hidden::default());
    // What is in no block, with its lines where they were.
    let mut outside = String::new();
    let (mut at, mut line) = (0, 1);
    while at < text.len() {
        let rest = &text[at..];
        let starts_line = at == 0 || text[..at].ends_with('\n');
        let marked = starts_line.then(|| fenced(rest, line)).flatten();
        let length = if let Some((block, length)) =
            marked.or_else(|| preformatted(rest, line, &mut hidden))
        {
            blocks.push(block);
            length
        } else if let Some(length) = hidden.length(rest) {
            length
        } else {
            let is_stop =
                |&(at, c): &(usize, char)| at > 0 && (c == '<' || rest[..at].ends_with('\n'));
            let length = rest
                .char_indices()
                .find(is_stop)
                .map_or(rest.len(), |(at, _)| at);
            outside += &rest[..length];
            line += usize::from(outside.ends_with('\n'));
            at += length;
            continue;
        };
        // A full stop is prose, so the code on its two sides is never joined.
        let lines = rest[..length].matches('\n').count();
        outside += &format!(".{}", "\n".repeat(lines));
        (at, line) = (at + length, line + lines);
    }
    let outside = with_plain_spaces(&outside);
    let lines = Vec::from_iter(outside.lines());
    for run in items::runs_of_code(&lines) {
        blocks.push(Block {
            line: run.start + 1,
            label: String::new(),
            code: tidied(&lines[run].join("\n")),
        });
    }
    blocks.sort_by_key(|block| block.line);
    blocks
}

/// The block whose fence is the first line of `text`, and its length.
fn fenced(text: &str, line: usize) -> Option<(Block, usize)> {
    regex!(FENCE = r"^([\s>]*)(?:[-*] +|\d+\. +)?(```+|~~~+)[ {.]*([\w+#]*)[^`]*$");
    let mut lines = text.split_inclusive('\n');
    let first = lines
        .next()
        .filter(|first| first.contains("```") || first.contains("~~~"))?;
    let (_, [margin, fence, label]) = FENCE.captures(first)?.extract();
    let (mut code, mut length) = (String::new(), first.len());
    for written in lines {
        length += written.len();
        let mut unquoted = written;
        for _ in margin.matches('>') {
            unquoted = unquoted
                .trim_start_matches(' ')
                .strip_prefix('>')
                .unwrap_or(unquoted);
        }
        if let Some(last) = unquoted.trim_end().strip_suffix(fence) {
            code += last.trim_end_matches(['`', '~']);
            break;
        }
        code += unquoted;
    }
    Some((
        Block {
            line: line + 1,
            label: label.to_lowercase(),
            code: tidied(&code),
        },
        length,
    ))
}

/// The `<pre>` that `text` starts with, and its length.
fn preformatted(text: &str, line: usize, hidden: &mut Hidden) -> Option<(Block, usize)> {
    regex!(LABEL = r#"^(?:<[^>]*>)??<[^>]*(?:language-|lang[-=]"?|brush: ?)([\w+#]+)"#);
    regex!(BUTTON = r"(?s)<button.*?</button>");
    markup::tag(text).filter(|tag| tag.name == "pre" && !tag.is_closing)?;
    let html = &text[..hidden.distance_past("</pre>", text)?];
    let label = LABEL
        .captures(html)
        .map(|found| found[1].to_lowercase())
        .unwrap_or_default();
    let shown = if html.contains("<button") {
        BUTTON.replace_all(html, "")
    } else {
        html.into()
    };
    let (mut code, mut rest) = (String::new(), &*shown);
    while let Some(first) = rest.chars().next() {
        if let Some(tag) = markup::tag(rest) {
            rest = &rest[tag.length..];
            // Highlighters give each line an element of its own.
            let ends_line = tag.breaks_line
                && tag.is_closing
                && !code.ends_with('\n')
                && !rest.starts_with('\n');
            code.extend((ends_line || tag.name == "br").then_some('\n'));
        } else {
            let (character, length) = markup::entity(rest).unwrap_or((first, first.len_utf8()));
            code.push(character);
            rest = &rest[length..];
        }
    }
    Some((
        Block {
            line,
            label,
            code: tidied(&code),
        },
        html.len(),
    ))
}

fn with_plain_spaces(text: &str) -> String {
    text.replace('\u{a0}', " ")
        .replace(['\u{200b}', '\u{feff}'], "")
}

/// Without the line numbers and the margin that a page gave it.
fn tidied(code: &str) -> String {
    let code = with_plain_spaces(code);
    let mut lines = Vec::from_iter(
        code.trim_end()
            .lines()
            .skip_while(|line| line.trim().is_empty()),
    );
    let unnumbered = (1..)
        .zip(&lines)
        .map(|(n, line): (usize, _)| line.trim_start().strip_prefix(&n.to_string()));
    lines = unnumbered.collect::<Option<_>>().unwrap_or(lines);
    let written = lines.iter().filter(|line| !line.trim().is_empty());
    let margin = written
        .map(|line| items::indent_of(line))
        .min()
        .unwrap_or(0);
    lines
        .iter()
        .map(|line| format!("{}\n", line.get(margin..).unwrap_or_default()))
        .collect()
}
