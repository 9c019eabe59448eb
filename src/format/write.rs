//! Writes the values of an input as text, with the spaces and the line breaks of its format.
//!
//! An input holds one *test*, or a count followed by that many tests. A test has one value for each variable of the
//! format.

use std::fmt::Write;

use super::Format;
use super::layout::{Counters, FormatField, FormatPart, QueryKind, Repeat};
use super::lookup::Lookup;
use super::variables::FormatVariable;
use crate::model::Value;

impl Format {
    /// Writes an input with these tests. Returns `None` if a test lacks a value, for example because a list is
    /// shorter than the number that gives its length.
    pub fn write(&self, tests: &[impl AsRef<[Value]>]) -> Option<String> {
        let mut text = String::new();
        if self.test_count.is_some() {
            text = format!("{}\n", tests.len());
        }
        for test in tests {
            let mut writer = TestWriter {
                variables: &self.variables,
                values: test.as_ref(),
                counters: Counters::default(),
                text: &mut text,
            };
            writer.write_parts(&self.parts)?;
        }
        Some(text)
    }
}

/// Appends one test to a text. Each method returns `None` if the test lacks a value.
struct TestWriter<'a> {
    variables: &'a [FormatVariable],
    values: &'a [Value],
    counters: Counters,
    text: &'a mut String,
}

impl TestWriter<'_> {
    fn write_parts(&mut self, parts: &[FormatPart]) -> Option<()> {
        for part in parts {
            match part {
                FormatPart::Field(field) => {
                    self.write_word(field)?;
                    self.text.push(field.separator.unwrap_or(' '));
                }
                FormatPart::Line(parts) => {
                    self.write_parts(parts)?;
                    // Each word is followed by a space, which is not wanted at the end of a line.
                    self.text.truncate(self.text.trim_end_matches(' ').len());
                    self.text.push('\n');
                }
                FormatPart::Repeat(repeat) => self.write_repeat(repeat)?,
                FormatPart::Query(field, kinds) => self.write_query(field, kinds)?,
                FormatPart::Ellipsis(_) => {}
            }
        }
        Some(())
    }

    fn write_repeat(&mut self, repeat: &Repeat) -> Option<()> {
        let lookup = Lookup {
            variables: self.variables,
            values: self.values,
            counters: &self.counters,
        };
        let first = lookup.evaluate(&repeat.first)?;
        let last = lookup.evaluate(&repeat.last)?;
        for value in first..=last {
            self.counters[repeat.counter] = value;
            self.write_parts(&repeat.body)?;
        }
        Some(())
    }

    /// Writes a query. Its first word selects one of the kinds, and that kind's fields follow.
    fn write_query(&mut self, field: &FormatField, kinds: &[QueryKind]) -> Option<()> {
        let start = self.text.len();
        self.write_word(field)?;
        let kind = kinds.iter().find(|kind| kind.word == self.text[start..])?;
        self.text.push(' ');
        self.write_parts(&kind.parts)
    }

    fn write_word(&mut self, field: &FormatField) -> Option<()> {
        let lookup = Lookup {
            variables: self.variables,
            values: self.values,
            counters: &self.counters,
        };
        match lookup.value(&field.reference)? {
            Value::Int(number) => write!(self.text, "{number}").ok(),
            // A float is written with a decimal point and without an exponent, which every program can read.
            Value::Float(number) if number.fract() == 0.0 => write!(self.text, "{number:.1}").ok(),
            Value::Float(number) => write!(self.text, "{number}").ok(),
            Value::Text(word) => self.text.write_str(word).ok(),
            _ => None,
        }
    }
}
