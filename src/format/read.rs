//! Reads the text of an input into values, by following its format word by word.
//!
//! An input holds one *test*, or a count followed by that many tests. A *field* such as `a_i` stands for one word. A
//! *repeat* is the loop that a `...` stands for. A *query* is a line whose first word selects its *kind*, and so
//! decides which fields follow.

use std::fmt;
use std::ops::Range;

use super::Format;
use super::formula::Reference;
use super::layout::{
    Counters, FormatField, FormatPart, MAX_SUBSCRIPTS, QueryKind, Repeat, fields_of,
};
use super::lookup::Lookup;
use super::variables::{FormatVariable, VariableRole};
use crate::constraints::with_subscripts;
use crate::model::{Type, Value};
use crate::words::{count, quoted_list, shorten};

/// A row without items takes no text, so without this limit a short input could ask for any number of such rows.
const MAX_EMPTY_ROWS: usize = 1_000_000;
/// A message shows at most this many characters of a word.
const MAX_WORD_CHARS: usize = 40;

/// One test of an input.
#[derive(Debug)]
pub struct ParsedTest {
    /// The value of each variable of the format.
    pub values: Vec<Value>,
    /// The bytes of the input's text that the test was read from.
    pub byte_range: Range<usize>,
}

/// Says why the text of an input does not match the format.
#[derive(Debug)]
pub struct FormatError {
    /// The line of the input, counted from 1.
    line: usize,
    /// The text that follows "line 3 of the input".
    reason: String,
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {} of the input {}", self.line, self.reason)
    }
}

impl Format {
    /// Reads the tests of an input. Like most programs, it accepts any white space between two words.
    pub fn read(&self, text: &str) -> Result<Vec<ParsedTest>, FormatError> {
        match InputReader::new(self, text, LineBreaks::Ignored).read_tests() {
            Ok(tests) => Ok(tests),
            // A reader that ignores line breaks finds out only at the end of the input that a word is missing.
            // Reading again with line breaks checked finds the line that lacks the word.
            Err(error) => Err(self.strict_read_error(text).unwrap_or(error)),
        }
    }

    /// Reads an input whose lines must break exactly where the format's lines do, and returns the first error.
    /// Empty lines are skipped.
    pub fn strict_read_error(&self, text: &str) -> Option<FormatError> {
        InputReader::new(self, text, LineBreaks::Checked)
            .read_tests()
            .err()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum LineBreaks {
    Ignored,
    Checked,
}

/// What the next word is. Its name is built only if an error needs it.
#[derive(Clone, Copy)]
enum ExpectedWord<'a> {
    TestCount(&'a str),
    Field(&'a Reference),
}

struct InputReader<'a> {
    format: &'a Format,
    text: &'a str,
    line_breaks: LineBreaks,
    /// The byte offset at which the last word ended.
    offset: usize,
    /// Whether a word of the format's current line has been read.
    is_inside_line: bool,
    /// The values of the current test so far.
    values: Vec<Value>,
    counters: Counters,
    empty_row_count: usize,
}

impl<'a> InputReader<'a> {
    fn new(format: &'a Format, text: &'a str, line_breaks: LineBreaks) -> Self {
        Self {
            format,
            text,
            line_breaks,
            offset: 0,
            is_inside_line: false,
            values: Vec::new(),
            counters: Counters::default(),
            empty_row_count: 0,
        }
    }

    fn read_tests(mut self) -> Result<Vec<ParsedTest>, FormatError> {
        let mut tests = Vec::new();
        for _ in 0..self.read_test_count()? {
            let start = self.start_of_next_word();
            self.values = vec![Value::Null; self.format.variables.len()];
            self.read_parts(&self.format.parts)?;
            tests.push(ParsedTest {
                values: std::mem::take(&mut self.values),
                byte_range: start.min(self.offset)..self.offset,
            });
        }
        self.offset = self.start_of_next_word();
        if let Some(word) = self.text[self.offset..].split_ascii_whitespace().next() {
            return Err(self.error(format!(
                "has `{}` after the last value",
                shorten(word, MAX_WORD_CHARS)
            )));
        }
        Ok(tests)
    }

    fn read_test_count(&mut self) -> Result<usize, FormatError> {
        let Some(name) = &self.format.test_count else {
            return Ok(1);
        };
        let expected = ExpectedWord::TestCount(name);
        let word = self.read_word(expected)?;
        self.is_inside_line = false;
        word.parse()
            .map_err(|_| self.wrong_word_error(word, expected, "a number of tests"))
    }

    fn read_parts(&mut self, parts: &[FormatPart]) -> Result<(), FormatError> {
        for part in parts {
            match part {
                FormatPart::Field(field) => {
                    self.read_field(field)?;
                }
                FormatPart::Line(parts) => {
                    self.read_parts(parts)?;
                    self.is_inside_line = false;
                }
                FormatPart::Repeat(repeat) => self.read_repeat(repeat)?,
                FormatPart::Query(field, kinds) => self.read_query(field, kinds)?,
                FormatPart::Ellipsis(_) => {}
            }
        }
        Ok(())
    }

    fn read_query(
        &mut self,
        kind_field: &FormatField,
        kinds: &[QueryKind],
    ) -> Result<(), FormatError> {
        // The fields of all kinds get a null for this query. Those of the actual kind are then overwritten.
        let query_depth = kind_field.reference.subscripts.len();
        for kind in kinds {
            for field in fields_of(&kind.parts) {
                self.store(&field.reference, query_depth, Value::Null);
            }
        }
        let word = self.read_field(kind_field)?;
        let Some(kind) = kinds.iter().find(|kind| kind.word == word) else {
            let allowed = format!(
                "one of {}",
                quoted_list(kinds.iter().map(|kind| &kind.word))
            );
            return Err(self.wrong_word_error(
                word,
                ExpectedWord::Field(&kind_field.reference),
                &allowed,
            ));
        };
        self.read_parts(&kind.parts)
    }

    fn read_repeat(&mut self, repeat: &Repeat) -> Result<(), FormatError> {
        let Some((first, last)) = self.range_of(repeat) else {
            let name = &fields_of(&repeat.body)[0].reference.name;
            return Err(self.error(format!("gives `{name}` an impossible length")));
        };
        if last < first {
            self.store_empty_lists(repeat);
        }
        for value in first..=last {
            let start = self.offset;
            self.counters[repeat.counter] = value;
            self.read_parts(&repeat.body)?;
            if self.offset == start {
                self.empty_row_count += 1;
            }
            if self.empty_row_count > MAX_EMPTY_ROWS {
                return Err(self.error(format!("asks for more than {MAX_EMPTY_ROWS} empty rows")));
            }
        }
        Ok(())
    }

    /// Returns the first and the last value of a repeat's counter, or `None` if the length is negative or overflows.
    fn range_of(&self, repeat: &Repeat) -> Option<(i64, i64)> {
        let first = self.lookup().evaluate(&repeat.first)?;
        let last = self.lookup().evaluate(&repeat.last)?;
        // A repeat such as 1 to 0 has the length 0, which is allowed.
        if last >= first.saturating_sub(1) {
            Some((first, last))
        } else {
            None
        }
    }

    /// Stores an empty list for each field of a repeat whose body appears zero times.
    fn store_empty_lists(&mut self, repeat: &Repeat) {
        for field in fields_of(&repeat.body) {
            // The subscripts before the repeat's counter lead to the list that is empty. For `a_{i,j}` in a
            // repeat over `j`, that list is `a_i`.
            let subscripts = field.reference.subscripts.iter();
            let depth = subscripts
                .take_while(|subscript| subscript.as_counter() != Some(repeat.counter))
                .count();
            self.store(&field.reference, depth, Value::List(Vec::new()));
        }
    }

    /// Reads and stores the value of a field. Returns the word that it was read from.
    fn read_field(&mut self, field: &FormatField) -> Result<&'a str, FormatError> {
        let variable = &self.format.variables[field.reference.variable];
        let expected = ExpectedWord::Field(&field.reference);
        let required_length = self.required_length(variable);
        // An empty string takes no word of the input.
        let word = if required_length == Some(0) {
            ""
        } else if let Some(separator) = field.separator {
            self.read_word_up_to(separator, expected)?
        } else {
            self.read_word(expected)?
        };
        if let Some(length) = required_length
            && length != word.chars().count() as i64
        {
            let allowed = format!("a string of {}", count(length.max(0) as usize, "character"));
            return Err(self.wrong_word_error(word, expected, &allowed));
        }
        let Some(value) = parse_word(word, &variable.word_type) else {
            let allowed = if variable.role == VariableRole::Plain {
                format!(
                    "a value of type `{}` (`types` can give it another type)",
                    variable.word_type
                )
            } else {
                "an integer".to_owned()
            };
            return Err(self.wrong_word_error(word, expected, &allowed));
        };
        self.store(&field.reference, variable.list_depth(), value);
        Ok(word)
    }

    /// Returns the number of characters that a string such as `c_1...c_n` must have, or `None` for any other variable.
    fn required_length(&self, variable: &FormatVariable) -> Option<i64> {
        if variable.role != VariableRole::UnspacedString {
            return None;
        }
        // If the length overflows, -1 makes sure that no word matches.
        Some(
            self.lookup()
                .evaluate(&variable.dimensions.last()?.length)
                .unwrap_or(-1),
        )
    }

    fn read_word(&mut self, expected: ExpectedWord) -> Result<&'a str, FormatError> {
        let start = self.start_of_next_word();
        let Some(word) = self.text[start..].split_ascii_whitespace().next() else {
            return Err(self.missing_word_error(expected));
        };
        if self.line_breaks == LineBreaks::Checked {
            let starts_line = self.offset == 0 || self.text[self.offset..start].contains('\n');
            if starts_line && self.is_inside_line {
                return Err(self.missing_word_error(expected));
            }
            if !starts_line && !self.is_inside_line {
                let word = shorten(word, MAX_WORD_CHARS);
                return Err(self.error(format!("has `{word}` where the line should end")));
            }
        }
        self.offset = start + word.len();
        self.is_inside_line = true;
        Ok(word)
    }

    /// Reads the part of a word before a separator, such as `12` in `12:30`, and skips the separator.
    fn read_word_up_to(
        &mut self,
        separator: char,
        expected: ExpectedWord,
    ) -> Result<&'a str, FormatError> {
        let word = self.read_word(expected)?;
        // A `-` at the start of the word is a minus sign, and not a separator.
        let Some((end, _)) = word
            .match_indices(separator)
            .find(|&(offset, _)| offset > 0)
        else {
            return Err(self.error(format!(
                "has no `{separator}` after `{}`",
                self.name_of(expected)
            )));
        };
        let word_start = self.offset - word.len();
        self.offset = word_start + end + separator.len_utf8();
        Ok(&word[..end])
    }

    fn start_of_next_word(&self) -> usize {
        self.text.len() - self.text[self.offset..].trim_ascii_start().len()
    }

    /// Stores a value where the first `depth` subscripts of a reference lead. The lists on the way grow as needed.
    fn store(&mut self, reference: &Reference, depth: usize, value: Value) {
        let mut positions = [0; MAX_SUBSCRIPTS];
        let positions = &mut positions[..depth];
        for (dimension, position) in positions.iter_mut().enumerate() {
            *position = self.lookup().position(reference, dimension).unwrap_or(0);
        }
        let mut target = &mut self.values[reference.variable];
        for &position in &*positions {
            let mut items = std::mem::replace(target, Value::Null).into_items();
            if items.len() <= position {
                items.resize(position + 1, Value::Null);
            }
            *target = Value::List(items);
            target = &mut target.items_mut()[position];
        }
        *target = value;
    }

    fn lookup(&self) -> Lookup<'_> {
        Lookup {
            variables: &self.format.variables,
            values: &self.values,
            counters: &self.counters,
        }
    }

    /// Returns a name such as `a_3`, with the current value of each subscript.
    fn name_of(&self, expected: ExpectedWord) -> String {
        let reference = match expected {
            ExpectedWord::TestCount(name) => return name.to_owned(),
            ExpectedWord::Field(reference) => reference,
        };
        let depth = self.format.variables[reference.variable].list_depth();
        let subscripts: Vec<String> = reference.subscripts[..depth]
            .iter()
            .filter_map(|subscript| self.lookup().evaluate(subscript))
            .map(|number| number.to_string())
            .collect();
        with_subscripts(&reference.name, &subscripts)
    }

    fn missing_word_error(&self, expected: ExpectedWord) -> FormatError {
        let name = self.name_of(expected);
        if self.is_inside_line {
            self.error(format!("ends where `{name}` should come"))
        } else {
            self.error(format!("is the last line, but `{name}` is still missing"))
        }
    }

    fn wrong_word_error(&self, word: &str, expected: ExpectedWord, allowed: &str) -> FormatError {
        let word = shorten(word, MAX_WORD_CHARS);
        self.error(format!(
            "has `{word}` for `{}` instead of {allowed}",
            self.name_of(expected)
        ))
    }

    /// Returns an error on the line of the last word that was read.
    fn error(&self, reason: String) -> FormatError {
        FormatError {
            line: self.text[..self.offset].matches('\n').count() + 1,
            reason,
        }
    }
}

/// Returns `None` if the word is not a value of the type.
fn parse_word(word: &str, ty: &Type) -> Option<Value> {
    let value = match ty {
        Type::Double => Value::Float(
            word.parse()
                .ok()
                .filter(|number: &f64| number.is_finite())?,
        ),
        Type::String | Type::Character => Value::text(word),
        _ => Value::Int(word.parse().ok()?),
    };
    if ty.accepts(&value) {
        Some(value)
    } else {
        None
    }
}
