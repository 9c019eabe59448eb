//! States what a format implies about its values, as lines of the constraints language.
//!
//! For example, `a_1 ... a_n` implies `|a| == n`, and a string `s` implies that `s` is one word. With these lines,
//! the input generator makes only values that can be written in the format.

use super::Format;
use super::formula::IntegerFormula;
use super::layout::{Counters, FormatSyntaxError};
use super::variables::{Dimension, FormatVariable, VariableRole};
use crate::constraints::{Constraints, FirstSubscript, Root, RootId, with_subscripts};
use crate::model::{Type, Value};

impl Format {
    /// Returns the constraints that the format implies. The problem's own lines are then added to them.
    pub fn constraints(&self) -> Result<Constraints, FormatSyntaxError> {
        let roots = self.variables.iter().map(FormatVariable::to_root).collect();
        let mut constraints = Constraints::for_format(roots, self.test_count.as_deref());
        let letters = constraints.index_letters();
        for (index, variable) in self.variables.iter().enumerate() {
            for depth in 0..variable.dimensions.len() {
                let line = variable.length_line(depth, &letters);
                constraints
                    .add_format_length(&line, RootId::new(index), depth)
                    .map_err(|reason| variable.line_error(&line, &reason))?;
            }
            for line in variable.word_lines(&letters) {
                constraints
                    .add_format_line(&line)
                    .map_err(|reason| variable.line_error(&line, &reason))?;
            }
        }
        Ok(constraints)
    }
}

impl FormatVariable {
    /// Describes the variable as a *root*, which is what the constraints call a top-level value of the input.
    fn to_root(&self) -> Root {
        let first_row = match self.dimensions.first() {
            Some(rows) => rows.first.as_constant().unwrap_or(0),
            None => 0,
        };
        let first_subscripts = self
            .dimensions
            .iter()
            .map(|dimension| first_subscript(dimension, first_row));
        let only_in_queries = self
            .query_field
            .as_ref()
            .map(|field| (RootId::new(field.kinds_variable), field.kinds.clone()));
        Root {
            name: self.name.clone(),
            ty: self.ty(),
            first_subscripts: first_subscripts.collect(),
            only_in_queries,
        }
    }

    /// Returns the line that gives the length of the lists at a depth, such as `|a_i| == k_i`.
    /// `letters` has the subscript letter for each depth, such as `i` and then `j`.
    fn length_line(&self, depth: usize, letters: &[String]) -> String {
        // The length can use the counter of an outer `...` loop. This table gives each counter the letter of
        // its depth. The entries of the counters that this variable does not use stay empty.
        let mut counter_letters = Counters::default().map(|_| "");
        for (dimension, letter) in self.dimensions.iter().zip(letters) {
            if let Some(counter) = dimension.counter
                && let Some(counter_letter) = counter_letters.get_mut(counter)
            {
                *counter_letter = letter;
            }
        }
        let length = self.dimensions[depth]
            .length
            .to_constraint_text(&counter_letters);
        format!("|{}| == {length}", self.name_at_depth(depth, letters))
    }

    /// Returns the lines that restrict each word of the variable.
    fn word_lines(&self, letters: &[String]) -> Vec<String> {
        let word = self.name_at_depth(self.list_depth(), letters);
        let mut lines = Vec::new();
        if let VariableRole::QueryKinds(kinds) = &self.role {
            let kinds: Vec<String> = kinds.iter().map(to_literal).collect();
            lines.push(format!("{word} in [{}]", kinds.join(", ")));
        } else if matches!(self.word_type, Type::String | Type::Character) {
            lines.push(format!(r"{word} not matches '[ \t\r\n]'"));
            if self.word_type == Type::String && self.role != VariableRole::UnspacedString {
                lines.push(format!("|{word}| >= 1"));
            }
        }
        lines
    }

    /// Returns `a` for depth 0, `a_i` for depth 1, and so on.
    fn name_at_depth(&self, depth: usize, letters: &[String]) -> String {
        with_subscripts(&self.name, &letters[..depth.min(letters.len())])
    }

    fn line_error(&self, line: &str, reason: &str) -> FormatSyntaxError {
        self.location.error(format!(
            "the format implies the constraint `{line}`, but {reason}"
        ))
    }
}

/// Returns where a dimension (the range of one subscript) starts. `first_row` is the first value of the variable's
/// first subscript.
fn first_subscript(dimension: &Dimension, first_row: i64) -> FirstSubscript {
    let in_first_row = evaluate_in_row(&dimension.first, first_row);
    let in_second_row = evaluate_in_row(&dimension.first, first_row.saturating_add(1));
    FirstSubscript {
        first: in_first_row,
        increase_per_row: in_second_row - in_first_row,
    }
}

/// Evaluates the first subscript of a dimension in one row, such as `i + 1` in row `i`. Such a formula uses only loop
/// counters, and this function gives each of them the value `row`.
fn evaluate_in_row(start: &IntegerFormula, row: i64) -> i64 {
    start.evaluate(&|_counter| Some(row)).unwrap_or(0)
}

fn to_literal(kind: &Value) -> String {
    match kind {
        Value::Text(word) => format!("'{word}'"),
        _ => kind.to_string(),
    }
}
