//! Writes values as text.

use std::fmt::Write;

use super::count::{Cell, Count, Term};
use super::{Format, Indices, Part, Repeat, Variable};
use crate::model::Value;

/// A test's values, as seen from one place in the text.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub variables: &'a [Variable],
    pub values: &'a [Value],
    pub indices: &'a Indices,
}

impl<'a> View<'a> {
    pub fn count(self, count: &Count) -> Option<i64> {
        count.value(&|term| match term {
            Term::Index(index) => self.indices.get(*index).copied(),
            Term::Value(cell) => {
                if let Value::Int(number) = self.value(cell)? {
                    Some(*number)
                } else {
                    None
                }
            }
            Term::Length(cell) => Some(self.value(cell)?.length() as i64),
            Term::Other(..) => None,
        })
    }

    /// Where a cell is in the list that one of its subscripts runs over.
    pub fn position(self, cell: &Cell, axis: usize) -> Option<usize> {
        let from = self.count(&self.variables[cell.variable].axes[axis].from)?;
        self.count(&cell.subscripts[axis])?
            .checked_sub(from)?
            .try_into()
            .ok()
    }

    fn value(self, cell: &Cell) -> Option<&'a Value> {
        let mut axes = 0..self.variables[cell.variable].lists();
        axes.try_fold(self.values.get(cell.variable)?, |list, axis| {
            list.items().get(self.position(cell, axis)?)
        })
    }
}

impl Format {
    /// Nothing if a test lacks a value that its own counts and kinds ask for.
    pub fn write(&self, tests: &[impl AsRef<[Value]>]) -> Option<String> {
        let mut text = if self.test_count.is_some() {
            format!("{}\n", tests.len())
        } else {
            String::new()
        };
        for test in tests {
            self.write_parts(
                &self.parts,
                test.as_ref(),
                &mut Indices::default(),
                &mut text,
            )?;
        }
        Some(text)
    }

    fn write_parts(
        &self,
        parts: &[Part],
        values: &[Value],
        indices: &mut Indices,
        text: &mut String,
    ) -> Option<()> {
        for part in parts {
            let view = View {
                variables: &self.variables,
                values,
                indices,
            };
            match part {
                Part::Field(field) => {
                    write_word(view.value(&field.cell)?, text)?;
                    text.push(field.mark.unwrap_or(' '));
                }
                Part::Line(parts) => {
                    self.write_parts(parts, values, indices, text)?;
                    text.truncate(text.trim_end_matches(' ').len());
                    text.push('\n');
                }
                Part::Repeat(Repeat {
                    index,
                    from,
                    to,
                    body,
                    ..
                }) => {
                    for at in view.count(from)?..=view.count(to)? {
                        indices[*index] = at;
                        self.write_parts(body, values, indices, text)?;
                    }
                }
                Part::Choice(field, kinds) => {
                    let start = text.len();
                    write_word(view.value(&field.cell)?, text)?;
                    let (_, parts) = kinds.iter().find(|(word, _)| *word == text[start..])?;
                    text.push(' ');
                    self.write_parts(parts, values, indices, text)?;
                }
                Part::Dots(_) => {}
            }
        }
        Some(())
    }
}

fn write_word(value: &Value, text: &mut String) -> Option<()> {
    match value {
        Value::Int(number) => write!(text, "{number}").ok(),
        // With a point and no exponent, which every program can read.
        Value::Float(number) if number.fract() == 0.0 => write!(text, "{number:.1}").ok(),
        Value::Float(number) => write!(text, "{number}").ok(),
        Value::Text(word) => text.write_str(word).ok(),
        _ => None,
    }
}
