//! Reads text into values.

use std::fmt;
use std::ops::Range;

use super::count::Cell;
use super::variables::Role;
use super::write::View;
use super::{Field, Format, Indices, Part, Repeat};
use crate::constraints::with_subscripts;
use crate::model::{Type, Value};
use crate::words::{count, quoted_list, shorten};

/// Rows of no items take no text, so the text's length does not bound them.
const MAX_EMPTY_ROWS: usize = 1_000_000;

#[derive(Debug)]
pub struct Test {
    /// One for each variable. A query that lacks one has a null there.
    pub values: Vec<Value>,
    /// Where it is in the text.
    pub stretch: Range<usize>,
}

/// Why a text is not in the format.
#[derive(Debug)]
pub struct FormatError {
    /// From 1.
    pub line: usize,
    pub fault: String,
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {} of the input {}", self.line, self.fault)
    }
}

impl Format {
    /// Any white space will do between two words, as it does for most programs.
    pub fn read(&self, text: &str) -> Result<Vec<Test>, FormatError> {
        // A word too few shows only at the end, unless the lines are minded.
        Reader::new(self, text, false)
            .tests()
            .map_err(|misfit| self.misfit_of_lines(text).unwrap_or(misfit))
    }

    /// As [`Self::read`], but the lines must break where the format's do. Empty ones do not count.
    pub fn misfit_of_lines(&self, text: &str) -> Option<FormatError> {
        Reader::new(self, text, true).tests().err()
    }
}

struct Reader<'a> {
    format: &'a Format,
    text: &'a str,
    /// Where the last word ended.
    offset: usize,
    minds_lines: bool,
    /// A word of the format's current line has been read.
    is_in_line: bool,
    values: Vec<Value>,
    indices: Indices,
    empty_rows: usize,
}

impl<'a> Reader<'a> {
    fn new(format: &'a Format, text: &'a str, minds_lines: bool) -> Self {
        let (values, indices) = Default::default();
        Self {
            format,
            text,
            offset: 0,
            minds_lines,
            is_in_line: false,
            values,
            indices,
            empty_rows: 0,
        }
    }

    fn tests(mut self) -> Result<Vec<Test>, FormatError> {
        let mut wanted = 1;
        if let Some(name) = &self.format.test_count {
            let word = self.word(None, &|_| name.clone())?;
            wanted = word
                .parse()
                .map_err(|_| self.unwanted(word, name, "a number of tests"))?;
            self.is_in_line = false;
        }
        let mut tests = Vec::new();
        while tests.len() < wanted {
            let start = self.next_word();
            self.values = vec![Value::Null; self.format.variables.len()];
            self.parts(&self.format.parts)?;
            tests.push(Test {
                values: std::mem::take(&mut self.values),
                stretch: start.min(self.offset)..self.offset,
            });
        }
        self.offset = self.next_word();
        match self.text[self.offset..].split_ascii_whitespace().next() {
            Some(word) => {
                Err(self.misfit(format!("has `{}` after the last value", shorten(word, 40))))
            }
            None => Ok(tests),
        }
    }

    fn view(&self) -> View<'_> {
        View {
            variables: &self.format.variables,
            values: &self.values,
            indices: &self.indices,
        }
    }

    fn misfit(&self, fault: String) -> FormatError {
        FormatError {
            line: self.text[..self.offset].matches('\n').count() + 1,
            fault,
        }
    }

    fn unwanted(&self, word: &str, name: &str, wanted: &str) -> FormatError {
        self.misfit(format!(
            "has `{}` for `{name}`, which is {wanted}",
            shorten(word, 40)
        ))
    }

    fn name_of(&self, cell: &Cell) -> String {
        let subscripts = &cell.subscripts[..self.format.variables[cell.variable].lists()];
        let numbers = subscripts
            .iter()
            .filter_map(|count| Some(self.view().count(count)?.to_string()));
        with_subscripts(&cell.name, &Vec::from_iter(numbers))
    }

    fn next_word(&self) -> usize {
        self.text.len() - self.text[self.offset..].trim_ascii_start().len()
    }

    fn word(
        &mut self,
        mark: Option<char>,
        name: &dyn Fn(&Self) -> String,
    ) -> Result<&'a str, FormatError> {
        let start = self.next_word();
        let rest = &self.text[start..];
        let is_on_new_line = || self.offset == 0 || self.text[self.offset..start].contains('\n');
        if rest.is_empty() || (self.minds_lines && self.is_in_line && is_on_new_line()) {
            let ends = if self.is_in_line {
                "ends where"
            } else {
                "is its last, but next"
            };
            return Err(self.misfit(format!("{ends} `{}` should come", name(self))));
        }
        let mut word = rest.split_ascii_whitespace().next().unwrap_or(rest);
        if self.minds_lines && !self.is_in_line && !is_on_new_line() {
            return Err(self.misfit(format!("has `{}` where it should end", shorten(word, 40))));
        }
        (self.offset, self.is_in_line) = (start + word.len(), true);
        if let Some(mark) = mark {
            // A minus sign at the start is no mark.
            let end = word
                .match_indices(mark)
                .map(|(end, _)| end)
                .find(|&end| end > 0);
            word = &word[..end
                .ok_or_else(|| self.misfit(format!("has no `{mark}` after `{}`", name(self))))?];
            self.offset = start + word.len() + 1;
        }
        Ok(word)
    }

    fn parts(&mut self, parts: &[Part]) -> Result<(), FormatError> {
        for part in parts {
            match part {
                Part::Field(field) => _ = self.field(field)?,
                Part::Line(parts) => {
                    self.parts(parts)?;
                    self.is_in_line = false;
                }
                Part::Repeat(repeat) => self.repeat(repeat, part)?,
                Part::Choice(field, kinds) => {
                    for Field { cell, .. } in part.fields() {
                        self.put(cell, field.cell.subscripts.len(), Value::Null);
                    }
                    let word = self.field(field)?;
                    let Some((_, parts)) = kinds.iter().find(|(kind, _)| kind == word) else {
                        let wanted =
                            format!("one of {}", quoted_list(kinds.iter().map(|(kind, _)| kind)));
                        return Err(self.unwanted(word, &self.name_of(&field.cell), &wanted));
                    };
                    self.parts(parts)?;
                }
                Part::Dots(_) => {}
            }
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        Repeat {
            index,
            from,
            to,
            body,
            ..
        }: &Repeat,
        part: &Part,
    ) -> Result<(), FormatError> {
        let ends = self.view().count(from).zip(self.view().count(to));
        let Some((from, to)) = ends.filter(|&(from, to)| to >= from.saturating_sub(1)) else {
            return Err(self.misfit(format!(
                "leaves `{}` no possible length",
                part.fields()[0].cell.name
            )));
        };
        for Field { cell, .. } in if to < from { part.fields() } else { Vec::new() } {
            let outer = cell
                .subscripts
                .iter()
                .take_while(|count| count.index() != Some(*index))
                .count();
            self.put(cell, outer, Value::List(Vec::new()));
        }
        for at in from..=to {
            let start = self.offset;
            self.indices[*index] = at;
            self.parts(body)?;
            self.empty_rows += usize::from(self.offset == start);
            if self.empty_rows > MAX_EMPTY_ROWS {
                return Err(self.misfit(format!("asks for over {MAX_EMPTY_ROWS} empty rows")));
            }
        }
        Ok(())
    }

    fn field(&mut self, Field { cell, mark, .. }: &Field) -> Result<&'a str, FormatError> {
        let variable = &self.format.variables[cell.variable];
        let characters = variable
            .axes
            .last()
            .filter(|_| variable.role == Role::Unspaced);
        let length = characters.map(|axis| self.view().count(&axis.length).unwrap_or(-1));
        let word = if length == Some(0) {
            ""
        } else {
            self.word(*mark, &|reader| reader.name_of(cell))?
        };
        let value = match variable.item {
            Type::Double => word
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .map(Value::Float),
            Type::String | Type::Character => Some(Value::text(word)),
            _ => word.parse().ok().map(Value::Int),
        };
        let has_length = length.is_none_or(|length| length == word.chars().count() as i64);
        let Some(value) = value.filter(|value| has_length && variable.item.admits(value)) else {
            let wanted = match (length, &variable.role) {
                (Some(length), _) => format!("{} long", count(length.max(0) as usize, "character")),
                (_, Role::Plain) => {
                    format!("of type `{}` unless `types` gives another", variable.item)
                }
                _ => "a whole number".to_owned(),
            };
            return Err(self.unwanted(word, &self.name_of(cell), &wanted));
        };
        self.put(cell, variable.lists(), value);
        Ok(word)
    }

    /// At the place that the first few of the cell's subscripts lead to.
    fn put(&mut self, cell: &Cell, axes: usize, value: Value) {
        let mut positions = [0; super::MAX_SUBSCRIPTS];
        for (axis, position) in positions[..axes].iter_mut().enumerate() {
            *position = self.view().position(cell, axis).unwrap_or(0);
        }
        let mut place = &mut self.values[cell.variable];
        for &position in &positions[..axes] {
            let mut items = std::mem::replace(place, Value::Null).into_items();
            items.resize(items.len().max(position + 1), Value::Null);
            *place = Value::List(items);
            place = &mut place.items_mut()[position];
        }
        *place = value;
    }
}
