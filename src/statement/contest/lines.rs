//! A contest statement's lines as a reader sees them, whether it is text, Markdown or HTML.

use crate::statement::markup::{self, Hidden};

#[derive(Debug, Default, Clone)]
pub struct Line {
    /// From 1, in the text as it was given.
    pub number: usize,
    pub text: String,
    /// It is all of a `<pre>` or of a fenced block, with a line end after each of its lines.
    pub is_block: bool,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        !self.is_block && self.text.trim().is_empty()
    }
}

#[derive(Default)]
struct Reader {
    lines: Vec<Line>,
    current: Line,
    number: usize,
    hidden: Hidden,
    is_markdown: bool,
    /// How many `<span>`s are open in one that only draws a formula.
    drawing: usize,
}

/// `text` has `\n` line ends.
pub fn of(text: &str, is_named_markdown: bool) -> Vec<Line> {
    // Anywhere else a `<` is a sign, and a sample may look like a tag.
    regex!(HTML = r"(?i)<pre[\s>]|^\s*<(!doctype|html|!--)");
    regex!(MARKDOWN = r"(?m)^#{1,6} +[^#.\s]");
    let (is_html, is_markdown) = (
        HTML.is_match(text),
        is_named_markdown || MARKDOWN.is_match(text),
    );
    let (mut reader, mut rest) = (
        Reader {
            number: 1,
            is_markdown,
            ..Reader::default()
        },
        text,
    );
    while !rest.is_empty() {
        let is_line_start =
            rest.len() == text.len() || text[..text.len() - rest.len()].ends_with('\n');
        let fenced = (is_line_start && !reader.current.is_block)
            .then(|| reader.fenced(rest))
            .flatten();
        let length = fenced.unwrap_or_else(|| {
            if is_html {
                reader.html(rest)
            } else {
                reader.plain(rest)
            }
        });
        reader.number += memchr::memchr_iter(b'\n', &rest.as_bytes()[..length]).count();
        rest = &rest[length..];
    }
    reader.end_line();
    reader.lines
}

/// Markdown may end a line with a tag, or give a line to one, and a reader sees neither.
pub fn without_layout(line: &str) -> &str {
    regex!(LAYOUT = r"(?i)^</?(div|span|section|p|ul|li)( [^<>]*)?>\s*$|<br ?/?>\s*$");
    let is_code = line.starts_with("    ") || line.starts_with('\t');
    if is_code || !line.trim_end().ends_with('>') {
        return line;
    }
    &line[..LAYOUT.find(line).map_or(line.len(), |tag| tag.start())]
}

/// Each method reads what `rest` starts with, and returns its length.
impl Reader {
    fn plain(&mut self, rest: &str) -> usize {
        let text = rest.split('\n').next().unwrap_or_default();
        let shown = match self.is_markdown {
            // Two spaces are its own way to end a line.
            true if text.ends_with("  ") => without_layout(text.trim_end()),
            true => without_layout(text),
            false => text,
        };
        self.lines.push(Line {
            number: self.number,
            text: shown.replace('\u{a0}', " "),
            is_block: false,
        });
        rest.len().min(text.len() + 1)
    }

    fn fenced(&mut self, rest: &str) -> Option<usize> {
        let opener = rest.trim_start_matches([' ', '\t']);
        let fence = ["```", "~~~"]
            .into_iter()
            .find(|fence| opener.starts_with(fence))?;
        let indent = &rest[..rest.len() - opener.len()];
        let (label, body) = opener.split_once('\n')?;
        let label = label.trim_start_matches(&fence[..1]).trim();
        // A row of a grid may well be `~~~`.
        if label.contains(['`', '~', '.', '#'])
            || fence == "~~~" && !self.is_after_gap_or_markdown()
        {
            return None;
        }
        let is_closer = |line: &str| {
            line.trim().starts_with(fence) && line.trim().trim_matches(['`', '~']).is_empty()
        };
        let inside = Vec::from_iter(
            body.split_inclusive('\n')
                .take_while(|line| !is_closer(line)),
        );
        let after = &body[inside.iter().map(|line| line.len()).sum()..];
        self.end_line();
        // Some archives head a sample with a mere label, such as `input1|2,3`, which has the lines to shade.
        regex!(SAMPLE = r"^((?:in|out)put\d+)(\||$)");
        if let Some(sample) = SAMPLE.captures(label) {
            let text = format!("Sample {}", &sample[1]);
            self.lines.push(Line {
                number: self.number,
                text,
                is_block: false,
            });
        }
        let text: String = inside
            .iter()
            .map(|line| line.strip_prefix(indent).unwrap_or(line))
            .collect();
        // One block may hold whole samples, with their headings.
        regex!(HEADED = r"(?is)^\s*input:? *\n.*\noutput:? *\n");
        if HEADED.is_match(&text) {
            let numbered = text.lines().zip(self.number + 1..);
            self.lines.extend(numbered.map(|(text, number)| Line {
                number,
                text: text.to_owned(),
                is_block: false,
            }));
        } else {
            self.current = Line {
                number: self.number,
                text,
                is_block: true,
            };
            self.end_line();
        }
        Some(rest.len() - after.split_once('\n').map_or(0, |(_, after)| after.len()))
    }

    fn is_after_gap_or_markdown(&self) -> bool {
        self.lines
            .last()
            .is_none_or(|last| last.text.is_empty() || last.text.starts_with("##"))
    }

    fn html(&mut self, rest: &str) -> usize {
        if let Some(length) = self.hidden.length(rest) {
            return length;
        }
        if let Some(tag) = markup::any_tag(rest) {
            return self.tag(&tag, rest);
        }
        let first = rest.chars().next().unwrap_or_default();
        match markup::entity(rest).unwrap_or((first, first.len_utf8())) {
            (_, length) if self.drawing > 0 => length,
            // Markdown with HTML in it has headings of its own.
            ('\n', 1) if !self.current.is_block && self.is_markdown_break(&rest[1..]) => {
                self.end_line();
                1
            }
            (character, length) => {
                self.push(character);
                length
            }
        }
    }

    fn is_markdown_break(&self, next: &str) -> bool {
        next.starts_with(['\n', '#'])
            || next.starts_with("- ")
            || self.current.text.starts_with('#')
    }

    fn tag(&mut self, tag: &markup::Tag, rest: &str) -> usize {
        let name = &*tag.name.to_ascii_lowercase();
        match (name, tag.is_closing) {
            ("span", false) if self.drawing > 0 || rest[..tag.length].contains("katex-html") => {
                self.drawing += 1
            }
            ("span", true) if self.drawing > 0 => self.drawing -= 1,
            // A drawn formula keeps its TeX at the end of its MathML.
            ("math", false) => {
                let formula = &rest[..self.hidden.distance_past("</math>", rest).unwrap_or(0)];
                return formula.find("<annotation").unwrap_or(tag.length);
            }
            ("pre", is_closing) => {
                self.end_line();
                self.current = Line {
                    number: self.number,
                    text: String::new(),
                    is_block: !is_closing,
                };
                return tag.length + usize::from(rest[tag.length..].starts_with('\n'));
            }
            ("sub", false) => self.current.text += "_{",
            ("sup", false) => self.current.text += "^{",
            ("sub" | "sup", true) => self.current.text.push('}'),
            ("br", _) if self.current.is_block => self.push('\n'),
            _ if self.current.is_block => {
                let text = &mut self.current.text;
                text.extend(
                    (tag.breaks_line && !text.is_empty() && !text.ends_with('\n')).then_some('\n'),
                );
            }
            ("code", _) => self.push('`'),
            _ if tag.breaks_line => self.end_line(),
            _ => {}
        }
        tag.length
    }

    fn push(&mut self, character: char) {
        let Line {
            number,
            text,
            is_block,
        } = &mut self.current;
        if *is_block {
            text.push(if character == '\u{a0}' {
                ' '
            } else {
                character
            });
        } else if !character.is_whitespace() {
            *number = if text.is_empty() {
                self.number
            } else {
                *number
            };
            text.push(character);
        } else if !text.is_empty() && !text.ends_with(' ') {
            text.push(' ');
        }
    }

    fn end_line(&mut self) {
        let mut line = std::mem::take(&mut self.current);
        // The closing tag of a block may be indented.
        let trimmed = line.text.trim_end_matches([' ', '\t']);
        if !line.is_block || trimmed.is_empty() || trimmed.ends_with('\n') {
            line.text.truncate(trimmed.len());
        } else {
            line.text.push('\n');
        }
        self.lines
            .extend((line.is_block || !line.text.is_empty()).then_some(line));
    }
}
