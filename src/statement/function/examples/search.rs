//! Searches a statement or an article for the labels `Input:` and `Output:`, in one pass.
//!
//! The value after a label is read as soon as the label is met, and the search goes on after that
//! value. So nothing inside a string is ever taken for a label. An input opens a *candidate* (a
//! possible example), an output is added to the open candidate, and the next input or title
//! finishes that candidate.
//!
//! A *margin* is the prefix of each line of a quotation or a comment, such as `> ` or `// `.

use super::candidate::{CandidateOutput, ExampleCandidate};
use super::cursor::{Cursor, TextError, is_blank, is_margin};
use super::label::Label;
use super::output::ExampleOutput;
use super::part::ExamplePart;
use super::source::ExampleSource;
use super::{argument, input, test_box};
use crate::problem::Interface;
use crate::statement::FoundExamples;
use crate::words::same_identifier;

/// Returns the examples that have labels.
pub fn find(source: &ExampleSource, interface: &Interface) -> FoundExamples {
    let mut search = LabelSearch {
        source,
        interface,
        found: FoundExamples::default(),
        candidate: None,
        line: LineSoFar::default(),
        follows_title: false,
        follows_prose: false,
    };
    let mut cursor = Cursor::new(source.text(), 0);
    while let Some(next) = cursor.peek() {
        if !next.is_alphabetic() {
            search.note_non_letter(next);
            cursor.offset += next.len_utf8();
        } else if let Some(end) = search.read_labelled_part(cursor) {
            cursor = end;
        } else {
            search.skip_word(&mut cursor);
        }
    }
    search.finish_candidate();
    search.found
}

struct LabelSearch<'a> {
    source: &'a ExampleSource<'a>,
    interface: &'a Interface,
    found: FoundExamples,
    candidate: Option<ExampleCandidate>,
    line: LineSoFar,
    /// Whether the last label was a title such as `Example 1`.
    follows_title: bool,
    /// Whether a line of prose has come since the last part of the candidate.
    follows_prose: bool,
}

/// What the current line has before the place that the search has reached.
#[derive(Default)]
struct LineSoFar {
    /// Whether the line has anything but a margin or a bullet.
    has_text: bool,
    /// Whether the line has words that are not a part of an example.
    has_prose: bool,
    is_comment: bool,
    /// Whether a quote is open, as it is at the label in `print("Input: ", x)`.
    is_in_quotes: bool,
}

/// A label, with the signs in the text around it that show whether it belongs to an example.
struct LabelInContext<'a> {
    label: Label<'a>,
    offset: usize,
    /// The position from which the label's value is read.
    value: Cursor<'a>,
    /// Whether a value or a parameter's name follows, on this line or a later one.
    has_value: bool,
    starts_line: bool,
    ends_line: bool,
    /// Whether the label is written as a statement writes one: with a capital letter, at the start
    /// of a line that is not a comment.
    is_prominent: bool,
}

impl LabelInContext<'_> {
    /// Returns whether this is only a word of a sentence. `Sample Input` may introduce a value, but
    /// a sentence that ends in "input" does not introduce one.
    fn is_ordinary_word(&self) -> bool {
        let introduces_next_line = self.has_value && self.ends_line && !self.label.is_lower_case;
        !self.label.has_colon && !self.starts_line && !introduces_next_line
    }

    fn has_own_line(&self) -> bool {
        self.starts_line && self.ends_line
    }

    /// Returns whether an input must follow this label, even if what follows cannot be read.
    fn requires_input(&self) -> bool {
        self.has_value || (self.label.has_colon && (self.is_prominent || self.has_own_line()))
    }
}

impl<'a> LabelSearch<'a> {
    /// Takes note of a character that is not a letter.
    fn note_non_letter(&mut self, sign: char) {
        match sign {
            '\n' => {
                self.follows_prose |= self.line.has_prose;
                self.line = LineSoFar::default();
            }
            '"' => {
                self.line.is_in_quotes = !self.line.is_in_quotes;
                self.line.has_text = true;
            }
            '/' | '#' if !self.line.has_text => self.line.is_comment = true,
            _ if may_be_bullet(sign) => {}
            _ => self.line.has_text = true,
        }
    }

    /// Moves past a word that is not a label. Chinese has no spaces, so there a word is one letter.
    fn skip_word(&mut self, cursor: &mut Cursor) {
        self.line.has_text = true;
        self.line.has_prose = true;
        let word = cursor.eat_while(|c| c.is_ascii_alphanumeric() || c == '_');
        if word.is_empty() {
            cursor.eat_within_line();
        }
    }

    /// Reads the label at `start` and the value after it. Returns the position where they end, or
    /// `None` if no part of an example starts here.
    fn read_labelled_part(&mut self, start: Cursor<'a>) -> Option<Cursor<'a>> {
        let label = Label::parse(start)?;
        // `Example 2: Input:` counts even in quotes. Otherwise one stray quote would hide the rest
        // of a statement that was pasted as a single line.
        if self.line.is_in_quotes && !is_title_before_input(label) {
            return None;
        }
        let context = self.context_of(label, start.offset);
        if context.is_ordinary_word() {
            return None;
        }
        let end = match label.part {
            ExamplePart::Title if !label.is_lower_case => {
                self.finish_candidate();
                context.value
            }
            ExamplePart::Input if context.requires_input() => self.read_input(&context),
            ExamplePart::Output | ExamplePart::Expected => self.read_output(&context)?,
            _ => return None,
        };
        self.follows_title = label.part == ExamplePart::Title;

        // Reading may have stopped at the start of the next label's line. There, and after a title,
        // the line counts as having no text yet, so that a label which comes next counts as
        // starting its line.
        let read = &self.source.text()[..end.offset];
        let is_at_line_start = read
            .trim_end_matches(|c| is_blank(c) || is_margin(c))
            .ends_with('\n');
        self.line = LineSoFar {
            has_text: !self.follows_title && !is_at_line_start,
            ..LineSoFar::default()
        };
        Some(end)
    }

    fn context_of(&self, label: Label<'a>, offset: usize) -> LabelInContext<'a> {
        let value = start_of_value(label);
        let starts_line = !self.line.has_text;
        LabelInContext {
            label,
            offset,
            value,
            has_value: self.is_value_or_param_next(value),
            starts_line,
            ends_line: value.excerpt().is_empty(),
            is_prominent: starts_line && !label.is_lower_case && !self.line.is_comment,
        }
    }

    fn is_value_or_param_next(&self, mut cursor: Cursor) -> bool {
        cursor.skip_space();
        if argument::is_next(cursor) {
            return true;
        }
        let Some(name) = argument::read_name(&mut cursor) else {
            return false;
        };
        let params = self.interface.input_names();
        params.iter().any(|param| same_identifier(param, &name))
    }

    /// Opens a new candidate, and returns the position after its input.
    fn read_input(&mut self, context: &LabelInContext<'a>) -> Cursor<'a> {
        self.finish_candidate();
        let mut cursor = context.value;
        let mut warnings = Vec::new();
        let input = input::read(&mut cursor, self.interface, &mut warnings);
        self.candidate = Some(ExampleCandidate {
            offset: context.offset,
            input,
            output: CandidateOutput::Missing,
            warnings,
            may_be_variable: context.label.is_lower_case && !context.has_own_line(),
            is_described_in_words: input::is_described_in_words(context.value),
            follows_title: self.follows_title,
            is_in_sentence: self.line.has_prose,
        });
        self.follows_prose = false;
        cursor
    }

    /// Gives the open candidate its output, and returns the position after that output. Returns
    /// `None` if the label belongs to no example.
    fn read_output(&mut self, context: &LabelInContext<'a>) -> Option<Cursor<'a>> {
        if !self.is_output_of_candidate(context) {
            self.report_stray_output(context);
            return None;
        }
        let candidate = self.candidate.as_mut()?;
        let mut cursor = context.value;
        let has_output_label = !matches!(candidate.output, CandidateOutput::Missing);
        candidate.output = if has_output_label && self.follows_prose {
            let message = "this is a second answer for the same input; keep only one answer";
            CandidateOutput::Invalid(TextError::new(context.offset, message))
        } else {
            match ExampleOutput::read(&mut cursor, self.interface, &mut candidate.warnings) {
                Ok(Some(output)) => match second_value_error(self.source.text(), cursor.offset) {
                    Some(error) => CandidateOutput::Invalid(error),
                    None => CandidateOutput::Given(output),
                },
                Ok(None) => CandidateOutput::Blank,
                Err(error) => CandidateOutput::Invalid(error),
            }
        };
        self.follows_prose = false;
        Some(cursor)
    }

    fn is_output_of_candidate(&self, context: &LabelInContext) -> bool {
        let Some(candidate) = &self.candidate else {
            return false;
        };
        // What looked like prose may be the rest of an input that could not be read.
        let is_near_input = !self.follows_prose || candidate.input.is_err();
        if !is_near_input && !context.is_prominent {
            return false;
        }
        match candidate.output {
            CandidateOutput::Missing => true,
            CandidateOutput::Blank => context.has_value,
            // In a judge's report, `Expected` replaces the wrong `Output` above it.
            _ => context.has_value && context.label.part == ExamplePart::Expected,
        }
    }

    /// Reports an output that has no input, if it looks like a part of an example.
    fn report_stray_output(&mut self, context: &LabelInContext) {
        if !context.has_value || !context.is_prominent {
            return;
        }
        let message = "this output has no `Input:` before it; add the input";
        let error = TextError::new(context.offset, message);
        // Articles show what their code prints, and explanations end by repeating the answer. Both
        // are harmless, so they get only a warning.
        if context.ends_line || self.repeats_answer(context.value) {
            self.source.warn(&mut self.found, error);
        } else {
            self.found.push(Err(self.source.locate(error)));
        }
    }

    /// Returns whether the value at `start` is the answer that the open candidate already has.
    fn repeats_answer(&self, start: Cursor) -> bool {
        /// The main search goes over the text that is read here once more, so a limit keeps the
        /// time linear.
        const MAX_BYTES: usize = 1000;
        let Some(ExampleCandidate {
            output: CandidateOutput::Given(answer),
            ..
        }) = &self.candidate
        else {
            return false;
        };
        let mut cursor = start.limited_to(MAX_BYTES);
        let mut ignored_warnings = Vec::new();
        let repeated = ExampleOutput::read(&mut cursor, self.interface, &mut ignored_warnings);
        matches!(repeated, Ok(Some(repeated)) if repeated.json == answer.json)
    }

    fn finish_candidate(&mut self) {
        if let Some(candidate) = self.candidate.take() {
            candidate.finish(self.source, self.interface, &mut self.found);
        }
    }
}

/// Returns whether the character may be a part of a bullet or a margin, such as `> 1. `.
fn may_be_bullet(character: char) -> bool {
    is_blank(character)
        || is_margin(character)
        || character.is_ascii_digit()
        || "-_.`•".contains(character)
}

fn is_title_before_input(label: Label) -> bool {
    let mut cursor = label.end;
    cursor.skip_blanks();
    label.part == ExamplePart::Title
        && Label::parse(cursor).is_some_and(|next| next.part == ExamplePart::Input)
}

/// Returns where a label's value starts. In `Output 3`, the number is the value, unless another
/// value follows on a later line.
fn start_of_value(label: Label) -> Cursor {
    let Some(number) = label.ambiguous_number else {
        return label.end;
    };
    let mut below = label.end;
    below.skip_space();
    if argument::is_next(below) {
        label.end
    } else {
        number
    }
}

/// Returns an error if the line after an output is nothing but a value, because the output is then
/// incomplete. `output_end` is the offset where the output ends.
fn second_value_error(text: &str, output_end: usize) -> Option<TextError> {
    let output_end = text[..output_end].trim_end().len();
    let (_, rest) = text[output_end..].split_once('\n')?;
    let next_line = rest.lines().next()?;
    if !test_box::starts_with_value(next_line) || !test_box::is_all_values(next_line) {
        return None;
    }
    let message = "a second value follows the output; join the two values, or remove this line";
    Some(TextError::new(text.len() - rest.len(), message))
}
