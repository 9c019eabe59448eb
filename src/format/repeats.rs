//! Replaces each ellipsis (`...`) in a format with a loop, which is called a repeat.
//!
//! The parts on each side of an ellipsis are *examples* of the loop's body. In `x_1 y_1 ... x_n y_n`, the first
//! example is `x_1 y_1` and the last is `x_n y_n`. Comparing them shows that one subscript goes from 1 to `n`, so
//! the result is "for `i` from 1 to `n`: `x_i y_i`". Further examples, as in `a_1 a_2 ... a_{n-1} a_n`, become a
//! part of the same repeat.
//!
//! The same code handles the fields along a line and the lines of a format. It does not know in advance how many
//! parts an example has, so it tries each size.

use std::ops::Range;

use super::formula::{FormulaTerm, IntegerFormula};
use super::layout::{FormatField, FormatPart, FormatSyntaxError, Repeat};

/// The possible steps by which the first or the last subscript of an inner repeat changes from one pass of
/// the outer repeat to the next. For example, each row of a triangular table ends 1 later or starts 1 later
/// than the row before it.
const SLOPES: [i64; 4] = [1, -1, 2, -2];

/// Replaces all ellipses among the parts. Each repeat has a numbered counter as its loop variable, and the new
/// repeats use the numbers from `min_counter` on.
pub fn replace_ellipses(
    mut parts: Vec<FormatPart>,
    min_counter: usize,
) -> Result<Vec<FormatPart>, FormatSyntaxError> {
    while let Some(&FormatPart::Ellipsis(location)) = parts.iter().find(|part| part.is_ellipsis()) {
        let Some((range, repeat)) = find_smallest_repeat(&parts, min_counter) else {
            return Err(location.error(
                "the two sides of this `...` must differ in one subscript; write them as in `a_{1,1} ... a_{1,n}`",
            ));
        };
        parts.splice(range, [FormatPart::Repeat(repeat)]);
    }
    Ok(parts)
}

/// Returns a repeat and the range of the parts that it replaces. Small examples are tried first, so that an ellipsis
/// inside a block of lines is replaced before the ellipsis between two blocks.
fn find_smallest_repeat(
    parts: &[FormatPart],
    min_counter: usize,
) -> Option<(Range<usize>, Repeat)> {
    for example_size in 1..=parts.len() / 2 {
        let search = RepeatSearch {
            parts,
            example_size,
            min_counter,
        };
        for (index, part) in parts.iter().enumerate() {
            if part.is_ellipsis()
                && let Some(found) = search.around_ellipsis(index)
            {
                return Some(found);
            }
        }
    }
    None
}

/// Looks for a repeat whose examples have a given number of parts.
struct RepeatSearch<'a> {
    parts: &'a [FormatPart],
    example_size: usize,
    min_counter: usize,
}

impl RepeatSearch<'_> {
    /// Returns the repeat for the ellipsis at this index, and the range of all parts that belong to the repeat.
    fn around_ellipsis(&self, ellipsis: usize) -> Option<(Range<usize>, Repeat)> {
        // These are the indices at which the first example and the last example start.
        let mut first = ellipsis.checked_sub(self.example_size)?;
        let mut last = ellipsis + 1;
        let mut repeat = self.merge_examples(first, last)?;

        // Include earlier examples, such as the `a_1` in `a_1 a_2 ... a_n`.
        while let Some(earlier) = first.checked_sub(self.example_size)
            && let Some(longer) = self.merge_examples(earlier, last)
            && are_consecutive(&longer.first, &repeat.first)
        {
            first = earlier;
            repeat = longer;
        }
        // Include later examples, such as the `a_n` in `a_1 ... a_{n-1} a_n` or in `a_1 ... a_i ... a_n`.
        loop {
            let end = last + self.example_size;
            let is_ellipsis_next = self.parts.get(end).is_some_and(FormatPart::is_ellipsis);
            let later = if is_ellipsis_next { end + 1 } else { end };
            // The later example must directly follow the last one, unless another ellipsis is between them.
            if let Some(longer) = self.merge_examples(first, later)
                && longer.first == repeat.first
                && (is_ellipsis_next || are_consecutive(&repeat.last, &longer.last))
            {
                last = later;
                repeat = longer;
            } else {
                return Some((first..end, repeat));
            }
        }
    }

    /// Returns the repeat whose first and last examples start at these indices, or `None` if they do not match.
    fn merge_examples(&self, first: usize, last: usize) -> Option<Repeat> {
        let first_example = self.parts.get(first..first + self.example_size)?;
        let last_example = self.parts.get(last..last + self.example_size)?;
        let counter = unused_counter(first_example)
            .max(unused_counter(last_example))
            .max(self.min_counter);
        let mut merger = ExampleMerger {
            counter,
            range: None,
        };
        let body = merger.merge_parts(first_example, last_example)?;
        let (first, last) = merger.range?;
        Some(Repeat {
            counter,
            first,
            last,
            body,
            is_unspaced: matches!(first_example, [FormatPart::Field(field)] if field.is_unspaced),
        })
    }
}

fn are_consecutive(previous: &IntegerFormula, next: &IntegerFormula) -> bool {
    next.minus(previous).as_constant() == Some(1)
}

/// Returns the lowest counter that is above those of all repeats in the parts.
fn unused_counter(parts: &[FormatPart]) -> usize {
    let mut counter = 0;
    for part in parts {
        match part {
            FormatPart::Repeat(repeat) => counter = counter.max(repeat.counter + 1),
            FormatPart::Line(parts) => counter = counter.max(unused_counter(parts)),
            _ => {}
        }
    }
    counter
}

/// Builds the body of a repeat from its first and its last example. Each method takes a piece of the first example
/// and the corresponding piece of the last example, and returns `None` if the two do not match.
struct ExampleMerger {
    counter: usize,
    /// The first and the last value of the counter. They come from the first subscript in which the examples differ.
    range: Option<(IntegerFormula, IntegerFormula)>,
}

impl ExampleMerger {
    fn merge_parts(
        &mut self,
        mut first: &[FormatPart],
        mut last: &[FormatPart],
    ) -> Option<Vec<FormatPart>> {
        let mut body = Vec::new();
        while !first.is_empty() && !last.is_empty() {
            let mut used_of_first = 1;
            let mut used_of_last = 1;
            let merged = match (&first[0], &last[0]) {
                (FormatPart::Field(first), FormatPart::Field(last)) => {
                    FormatPart::Field(self.merge_fields(first, last)?)
                }
                (FormatPart::Line(first), FormatPart::Line(last)) => {
                    FormatPart::Line(self.merge_parts(first, last)?)
                }
                (FormatPart::Repeat(first), FormatPart::Repeat(last)) => {
                    self.merge_repeats(first, last)?
                }
                (FormatPart::Repeat(first), _) => {
                    let (row, field_count) = short_row_as_repeat(last, first)?;
                    used_of_last = field_count;
                    self.merge_repeats(first, &row)?
                }
                (_, FormatPart::Repeat(last)) => {
                    let (row, field_count) = short_row_as_repeat(first, last)?;
                    used_of_first = field_count;
                    self.merge_repeats(&row, last)?
                }
                _ => return None,
            };
            body.push(merged);
            first = &first[used_of_first..];
            last = &last[used_of_last..];
        }
        if first.is_empty() && last.is_empty() {
            Some(body)
        } else {
            None
        }
    }

    /// Replaces each subscript in which two fields differ with the counter.
    fn merge_fields(&mut self, first: &FormatField, last: &FormatField) -> Option<FormatField> {
        if !first.reference.is_same_list(&last.reference) {
            return None;
        }
        let mut merged = first.clone();
        for (subscript, last_subscript) in merged
            .reference
            .subscripts
            .iter_mut()
            .zip(&last.reference.subscripts)
        {
            if subscript == last_subscript {
                continue;
            }
            if self.range.is_none() {
                self.range = Some((subscript.clone(), last_subscript.clone()));
            }
            *subscript = self.merge_formulas(subscript, last_subscript)?;
            // A field's subscript must be the counter itself, and not a formula such as `2i`.
            subscript.as_counter()?;
        }
        Some(merged)
    }

    fn merge_repeats(&mut self, first: &Repeat, last: &Repeat) -> Option<FormatPart> {
        // The bodies are merged first, because that finds the range which the bounds may depend on.
        let body = self.merge_parts(&first.body, &last.body)?;
        Some(FormatPart::Repeat(Repeat {
            counter: first.counter,
            first: self.merge_formulas(&first.first, &last.first)?,
            last: self.merge_formulas(&first.last, &last.last)?,
            body,
            is_unspaced: first.is_unspaced,
        }))
    }

    /// Returns a formula that equals `first` at the counter's first value, and `last` at its last value.
    /// If the counter `i` goes from 1 to `n`, then `2` and `n + 1` give `i + 1`, and `k_1` and `k_n` give `k_i`.
    fn merge_formulas(
        &self,
        first: &IntegerFormula,
        last: &IntegerFormula,
    ) -> Option<IntegerFormula> {
        if first == last {
            return Some(first.clone());
        }
        let (counter_start, counter_end) = self.range.as_ref()?;
        let total_steps = counter_end.minus(counter_start);
        // This looks for a constant step that leads from `first` to `last`. If there is none, the two may
        // differ inside a subscript, as `k_1` and `k_n` do.
        for slope in SLOPES {
            let at_end = first.plus_multiple(slope, &total_steps);
            if at_end.minus(last).as_constant() == Some(0) {
                let steps_so_far =
                    IntegerFormula::from(FormulaTerm::Counter(self.counter)).minus(counter_start);
                return Some(first.plus_multiple(slope, &steps_so_far));
            }
        }
        first.merge_inner(last, &|first, last| self.merge_formulas(first, last))
    }
}

/// Reads the fields at the start of `parts` as a repeat like `long_row`. This is for the shortest row of a triangular
/// table, which is written without an ellipsis, as `a_{1,1}` is above `a_{n,1} ... a_{n,n}`. Returns the repeat, and
/// the number of fields that it replaces.
fn short_row_as_repeat(parts: &[FormatPart], long_row: &Repeat) -> Option<(Repeat, usize)> {
    let [FormatPart::Field(long_row_field)] = &long_row.body[..] else {
        return None;
    };
    let counted_subscript = long_row_field
        .reference
        .subscripts
        .iter()
        .position(|subscript| subscript.as_counter() == Some(long_row.counter))?;
    let mut row = Vec::new();
    for part in parts {
        match part {
            FormatPart::Field(field) if field.reference.is_same_list(&long_row_field.reference) => {
                row.push(field)
            }
            _ => break,
        }
    }
    let first_field = *row.first()?;
    let last_field = *row.last()?;

    let mut body = first_field.clone();
    body.reference.subscripts[counted_subscript] = FormulaTerm::Counter(long_row.counter).into();
    let repeat = Repeat {
        counter: long_row.counter,
        first: first_field.reference.subscripts[counted_subscript].clone(),
        last: last_field.reference.subscripts[counted_subscript].clone(),
        body: vec![FormatPart::Field(body)],
        is_unspaced: long_row.is_unspaced,
    };
    Some((repeat, row.len()))
}
