//! Finds `Input:` and `Output:` in a statement, a page or an article, in one pass. A value is read
//! as soon as its label is met, so nothing inside a string is ever taken for a label.

use super::arguments::{self, Input, Output};
use super::cursor::{Cursor, is_blank, is_margin};
use super::label::Label;
use super::part::Part;
use super::{Paste, Read, Remark, string, test_box};
use crate::statement::example::{Findings, InPlaceExample};
use crate::statement::markup::{self, Hidden};
use crate::words::same_identifier;

pub fn find(paste: &Paste) -> Findings {
    let mut search = Search {
        paste,
        findings: Findings::default(),
        open: None,
        hidden: Hidden::default(),
        html_until: if is_whole_page(paste.text) {
            usize::MAX
        } else {
            0
        },
        line: Line::default(),
        is_under_heading: false,
    };
    let mut at = 0;
    while at < paste.text.len() {
        at = search.step(at);
    }
    search.close();
    search.findings
}

fn is_bullet(c: char) -> bool {
    is_blank(c) || is_margin(c) || c.is_ascii_digit() || "-_.`•".contains(c)
}

fn is_whole_page(text: &str) -> bool {
    let mut start = Cursor::new(text.trim_start(), 0, false);
    start.eat("<!doctype") || start.eat("<html")
}

struct Search<'a> {
    paste: &'a Paste<'a>,
    findings: Findings,
    open: Option<OpenExample>,
    hidden: Hidden,
    /// The end of the `<pre>`, or of the page, that we are in.
    html_until: usize,
    line: Line,
    /// The last label was one such as `Example 1`.
    is_under_heading: bool,
}

/// What comes before this place on its line.
#[derive(Default)]
struct Line {
    /// Anything but a margin or a bullet.
    has_words: bool,
    /// Letters that are no part of an example.
    has_prose: bool,
    is_comment: bool,
    /// An opening quote has no closing one yet, as in `print("Input: ", x)`.
    is_in_quotes: bool,
    /// The last thing, blanks aside, was a tag.
    follows_tag: bool,
}

struct OpenExample {
    at: usize,
    input: Read<Input>,
    output: Option<Read<Option<Output>>>,
    /// It is an example even if no output follows, and not a variable that is called `input`.
    is_certain: bool,
    /// Its input is told in words, as in `Input: a list of strings`.
    is_described: bool,
    follows_heading: bool,
    is_in_sentence: bool,
    is_html: bool,
    /// Other words have come since its last part.
    is_interrupted: bool,
    doubts: Vec<Remark>,
}

/// How a label sits in the text.
#[derive(Clone, Copy)]
struct Sighting {
    at: usize,
    has_value: bool,
    ends_line: bool,
    /// It is set as a statement sets one, and not as code or a sentence would.
    is_heading: bool,
}

impl Search<'_> {
    /// Passes one piece of the text, and returns where the next starts.
    fn step(&mut self, at: usize) -> usize {
        let rest = &self.paste.text[at..];
        if rest.starts_with('<')
            && let Some(length) = self.markup(at)
        {
            return at + length;
        }
        let first = rest.chars().next().unwrap_or('\n');
        if first.is_alphabetic() {
            if let Some(end) = self.label(at) {
                return end;
            }
            self.line = Line {
                has_words: true,
                has_prose: true,
                follows_tag: false,
                ..self.line
            };
            let word = rest
                .bytes()
                .take_while(|b| b.is_ascii_alphanumeric() || *b == b'_')
                .count();
            return at + word.max(first.len_utf8());
        }
        let (first, length) = markup::entity(rest).unwrap_or((first, first.len_utf8()));
        match first {
            '\n' => self.end_line(),
            '"' => {
                self.line = Line {
                    is_in_quotes: !self.line.is_in_quotes,
                    has_words: true,
                    ..self.line
                }
            }
            '/' | '#' if !self.line.has_words => self.line.is_comment = true,
            _ => self.line.has_words |= !is_bullet(first),
        }
        self.line.follows_tag &= first.is_whitespace();
        at + length
    }

    fn markup(&mut self, at: usize) -> Option<usize> {
        let rest = &self.paste.text[at..];
        // A statement about HTML has such things in its prose.
        let is_markup = !self.line.has_words || self.line.follows_tag || at < self.html_until;
        if is_markup && let Some(length) = self.hidden.length(rest) {
            return Some(length);
        }
        let tag = markup::tag(rest)?;
        if is_markup && tag.name == "pre" && !tag.is_closing && at >= self.html_until {
            self.html_until = self
                .hidden
                .distance_past("</pre>", rest)
                .map_or(0, |length| at + length);
        }
        // A closing tag may end a string in a plain text, and says nothing about the next line.
        self.line.follows_tag = !tag.is_closing;
        if tag.breaks_line {
            self.end_line();
        }
        Some(tag.length)
    }

    fn end_line(&mut self) {
        if let Some(open) = &mut self.open {
            open.is_interrupted |= self.line.has_prose;
        }
        self.line = Line {
            follows_tag: self.line.follows_tag,
            ..Line::default()
        };
    }

    /// Reads the label at `at`, if there is one, and what it heads. Returns where that ends.
    fn label(&mut self, at: usize) -> Option<usize> {
        let text = self.paste.text;
        let label = Label::at(Cursor::new(text, at, true))?;
        // `Example 2: Input:` counts even after an odd quote, which would hide the rest of a long line.
        if self.line.is_in_quotes && !opens_example(label) {
            return None;
        }
        let continues_html =
            label.part != Part::Input && self.open.as_ref().is_some_and(|open| open.is_html);
        let mut cursor = start_of_value(label);
        cursor.is_html = continues_html
            || at < self.html_until
            || self.line.follows_tag
            || is_marked_up(text, at, cursor);
        let heads_line = !self.line.has_words;
        let has_value = self.has_value(cursor);
        let ends_line = cursor.near().is_empty();
        let is_heading = heads_line && !label.is_lower_case && !self.line.is_comment;
        let sighting = Sighting {
            at,
            has_value,
            ends_line,
            is_heading,
        };
        // `Sample Input` may head a value, but a sentence that ends in "input" does not.
        if !(label.has_colon || heads_line || (has_value && ends_line && !label.is_lower_case)) {
            return None;
        }
        let stands_alone = heads_line && ends_line;
        match label.part {
            Part::Heading if !label.is_lower_case => self.close(),
            Part::Input if has_value || (label.has_colon && (is_heading || stands_alone)) => {
                self.close();
                let mut doubts = Vec::new();
                self.open = Some(OpenExample {
                    at,
                    is_html: cursor.is_html,
                    is_described: arguments::is_described(cursor),
                    follows_heading: self.is_under_heading,
                    is_in_sentence: self.line.has_prose,
                    input: arguments::read_input(&mut cursor, self.paste.interface, &mut doubts),
                    output: None,
                    is_certain: !label.is_lower_case || stands_alone,
                    is_interrupted: false,
                    doubts,
                });
            }
            Part::Output | Part::Expected => self.output(label.part, sighting, &mut cursor)?,
            _ => return None,
        }
        self.is_under_heading = label.part == Part::Heading;
        // Reading may have stopped at the start of the next label's line.
        let before = text[..cursor.at].trim_end_matches(|c| is_blank(c) || is_margin(c));
        let has_words = label.part != Part::Heading && !before.ends_with('\n');
        self.line = Line {
            has_words,
            ..Line::default()
        };
        Some(cursor.at)
    }

    /// Whether a value, sound or not, or a parameter's name follows a label.
    fn has_value(&self, mut cursor: Cursor) -> bool {
        cursor.skip_space();
        let is_param = |name: String| {
            self.paste
                .interface
                .input_names()
                .iter()
                .any(|param| same_identifier(param, &name))
        };
        arguments::is_next(cursor) || arguments::name(&mut cursor).is_some_and(is_param)
    }

    /// Nothing if the label belongs to no example.
    fn output(&mut self, part: Part, sighting: Sighting, cursor: &mut Cursor) -> Option<()> {
        let Sighting {
            at,
            has_value,
            ends_line,
            is_heading,
        } = sighting;
        let remark = |message: &str| Remark {
            at,
            message: message.to_owned(),
        };
        let is_wanted = |open: &&mut OpenExample| {
            let is_in_reach = !open.is_interrupted || is_heading || open.input.is_err();
            let is_blank = matches!(open.output, Some(Ok(None)));
            is_in_reach
                && (open.output.is_none() || (has_value && (is_blank || part == Part::Expected)))
        };
        if let Some(open) = self.open.as_mut().filter(is_wanted) {
            let is_second = open.output.is_some() && open.is_interrupted;
            open.output = Some(match is_second {
                true => Err(remark("this is a second answer to one input; keep one")),
                false => arguments::read_output(cursor, self.paste.interface, &mut open.doubts),
            });
            if matches!(open.output, Some(Ok(Some(_))))
                && let Some(at) = value_on_next_line(self.paste.text, cursor.at)
            {
                let message =
                    "a second value follows the output; join the two, or remove this line";
                open.output = Some(Err(Remark {
                    at,
                    message: message.to_owned(),
                }));
            }
            open.is_interrupted = false;
            return Some(());
        }
        if has_value && is_heading {
            let remark = remark("this output has no `Input:` before it; add one");
            // Articles show what their code prints, and explanations end by repeating the answer.
            match ends_line || self.repeats_answer(*cursor) {
                true => self.paste.warn(&mut self.findings, vec![remark]),
                false => self
                    .findings
                    .diagnostics
                    .errors
                    .push(self.paste.error(remark)),
            }
        }
        None
    }

    fn repeats_answer(&self, mut cursor: Cursor) -> bool {
        let Some(OpenExample {
            output: Some(Ok(Some(given))),
            ..
        }) = &self.open
        else {
            return false;
        };
        // Only a short look, as what is read here will be searched again.
        cursor = cursor.within(1000);
        let again = arguments::read_output(&mut cursor, self.paste.interface, &mut Vec::new());
        again.is_ok_and(|again| again.is_some_and(|again| again.json == given.json))
    }

    fn close(&mut self) {
        let Some(open) = self.open.take() else { return };
        let OpenExample {
            at,
            input,
            output,
            is_certain,
            doubts,
            ..
        } = open;
        if !is_certain && output.is_none() {
            return;
        }
        // With a value for its output, it is an example that we cannot read.
        if open.is_described && input.is_err() && !matches!(output, Some(Ok(Some(_)))) {
            let message =
                "passed over: this example is told in words; write its values to have it stored";
            let doubt = open.follows_heading.then(|| Remark {
                at,
                message: message.to_owned(),
            });
            return self.paste.warn(&mut self.findings, Vec::from_iter(doubt));
        }
        // An article walks through an example again: "Take Input: n = 4 as an example".
        let follows_answer = self
            .findings
            .examples
            .last()
            .is_some_and(|last| last.expected.is_some());
        if let (Err(Remark { at, message }), None) = (&input, &output)
            && (follows_answer || open.is_in_sentence)
            && !open.follows_heading
        {
            let doubt = Remark {
                at: *at,
                message: format!("passed over, as it has no output: {message}"),
            };
            return self.paste.warn(&mut self.findings, vec![doubt]);
        }
        if let (Ok(input), Some(Ok(Some(output)))) = (&input, &output)
            && let Some(param) = output.in_place_param(self.paste.interface, input)
        {
            self.findings.in_place.get_or_insert(InPlaceExample {
                param,
                line: self.paste.line_of(at),
            });
        }
        let example = input.and_then(|input| {
            let output = output.transpose()?.flatten();
            let expected = output
                .map(|output| output.typed(self.paste.interface, &input))
                .transpose()?;
            Ok(self.paste.example(at, input.values, expected))
        });
        if example.is_ok() {
            self.paste.warn(&mut self.findings, doubts);
        }
        self.findings
            .push(example.map_err(|remark| self.paste.error(remark)));
    }
}

/// Where the line after an output starts, if that line is nothing but a value. `end` is where the output ends.
fn value_on_next_line(text: &str, end: usize) -> Option<usize> {
    let end = text[..end].trim_end().len();
    let (_, rest) = text[end..].split_once('\n')?;
    let line = rest.lines().next()?;
    if !test_box::starts_with_value(line) || !test_box::is_all_values(line) {
        return None;
    }
    Some(text.len() - rest.len())
}

fn opens_example(mut label: Label) -> bool {
    label.after.skip_blanks();
    label.part == Part::Heading
        && Label::at(label.after).is_some_and(|next| next.part == Part::Input)
}

/// A number that ends a label's line is the value itself, unless there is a value below.
fn start_of_value(label: Label) -> Cursor {
    let Some(number) = label.doubtful_number else {
        return label.after;
    };
    let mut below = label.after;
    below.skip_space();
    if arguments::is_next(below) {
        label.after
    } else {
        number
    }
}

/// Whether there is a tag or an entity between a label and the first quote or line end after it.
fn is_marked_up(text: &str, label_at: usize, after: Cursor) -> bool {
    const FARTHEST: usize = 200;
    let window = &text[label_at..text.floor_char_boundary(after.at + FARTHEST)];
    let window = window
        .split(|c| c == '\n' || string::is_quote(c))
        .next()
        .unwrap_or_default();
    let is_markup = |rest| markup::tag(rest).is_some() || markup::entity(rest).is_some();
    window
        .match_indices(['<', '&'])
        .any(|(at, _)| is_markup(&text[label_at + at..]))
}
