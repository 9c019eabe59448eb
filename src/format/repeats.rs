//! Folds each `...`, with the examples on either side of it, into a repeat.

use std::ops::Range;

use super::count::{Count, Term};
use super::{Field, Flaw, Part, Repeat};

/// Short periods come first, so a block's own `...` is folded before the one between two blocks.
pub fn folded(mut parts: Vec<Part>, first_index: usize) -> Result<Vec<Part>, Flaw> {
    while let Some(&Part::Dots(first)) = parts.iter().find(|part| matches!(part, Part::Dots(_))) {
        let all_dots = (0..parts.len()).filter(|&at| matches!(parts[at], Part::Dots(_)));
        let mut choices = itertools::iproduct!(1..=parts.len() / 2, all_dots);
        let Some((stretch, repeat)) =
            choices.find_map(|(period, dots)| around(&parts, dots, period, first_index))
        else {
            let fault = "the two sides of this `...` must differ in one subscript";
            return Err(first.flaw(format!(
                "{fault}; write them as in `a_{{1,1}} ... a_{{1,n}}`"
            )));
        };
        parts.splice(stretch, [Part::Repeat(repeat)]);
    }
    Ok(parts)
}

/// The repeat of `period` parts, with all the examples that lead up to the dots and away from them.
fn around(
    parts: &[Part],
    dots: usize,
    period: usize,
    first_index: usize,
) -> Option<(Range<usize>, Repeat)> {
    let between = |first: usize, last: usize| {
        let (first, last) = (
            parts.get(first..first + period)?,
            parts.get(last..last + period)?,
        );
        let index = free_index(first).max(free_index(last)).max(first_index);
        let mut merger = Merger { index, ends: None };
        let body = merger.parts(first, last)?;
        let is_unspaced = matches!(
            first,
            [Part::Field(Field {
                is_unspaced: true,
                ..
            })]
        );
        merger.ends.map(|(from, to)| Repeat {
            index,
            from,
            to,
            body,
            is_unspaced,
        })
    };
    let is_next = |one: &Count, next: &Count| next.plus(-1, one).constant() == Some(1);
    let (mut first, mut last) = (dots.checked_sub(period)?, dots + 1);
    let mut repeat = between(first, last)?;
    while let Some(longer) = first
        .checked_sub(period)
        .and_then(|earlier| between(earlier, last))
        && is_next(&longer.from, &repeat.from)
    {
        (first, repeat) = (first - period, longer);
    }
    loop {
        // As in `a_1 ... a_i ... a_n`.
        let has_dots = matches!(parts.get(last + period), Some(Part::Dots(_)));
        let next = last + period + usize::from(has_dots);
        match between(first, next) {
            Some(longer)
                if longer.from == repeat.from && (has_dots || is_next(&repeat.to, &longer.to)) =>
            {
                (last, repeat) = (next, longer)
            }
            _ => return Some((first..last + period, repeat)),
        }
    }
}

/// The least that no repeat inside has.
fn free_index(parts: &[Part]) -> usize {
    let of_part = |part: &Part| match part {
        Part::Repeat(repeat) => repeat.index + 1,
        Part::Line(parts) => free_index(parts),
        _ => 0,
    };
    parts.iter().map(of_part).max().unwrap_or(0)
}

/// Makes a repeat's body of its first example and its last.
struct Merger {
    index: usize,
    /// The first subscript in which they differ.
    ends: Option<(Count, Count)>,
}

impl Merger {
    fn parts(&mut self, mut first: &[Part], mut last: &[Part]) -> Option<Vec<Part>> {
        let mut body = Vec::new();
        while let (Some(one), Some(other)) = (first.first(), last.first()) {
            let (part, used) = match (one, other) {
                (Part::Field(one), Part::Field(other)) => {
                    (Part::Field(self.field(one, other)?), (1, 1))
                }
                (Part::Line(one), Part::Line(other)) => {
                    (Part::Line(self.parts(one, other)?), (1, 1))
                }
                (Part::Repeat(one), Part::Repeat(other)) => (self.repeat(one, other)?, (1, 1)),
                (Part::Repeat(one), _) => {
                    let (other, used) = spelt_out(one, last)?;
                    (self.repeat(one, &other)?, (1, used))
                }
                (_, Part::Repeat(other)) => {
                    let (one, used) = spelt_out(other, first)?;
                    (self.repeat(&one, other)?, (used, 1))
                }
                _ => return None,
            };
            body.push(part);
            (first, last) = (&first[used.0..], &last[used.1..]);
        }
        (first.is_empty() && last.is_empty()).then_some(body)
    }

    fn field(&mut self, one: &Field, other: &Field) -> Option<Field> {
        let mut field = is_alike(one, other).then(|| one.clone())?;
        for (own, other) in field.cell.subscripts.iter_mut().zip(&other.cell.subscripts) {
            if own != other {
                self.ends
                    .get_or_insert_with(|| (own.clone(), other.clone()));
                *own = self
                    .count(own, other)
                    .filter(|count| count.index().is_some())?;
            }
        }
        Some(field)
    }

    fn repeat(&mut self, one: &Repeat, other: &Repeat) -> Option<Part> {
        let body = self.parts(&one.body, &other.body)?;
        let (from, to) = (
            self.count(&one.from, &other.from)?,
            self.count(&one.to, &other.to)?,
        );
        Some(Part::Repeat(Repeat {
            index: one.index,
            from,
            to,
            body,
            is_unspaced: one.is_unspaced,
        }))
    }

    /// What comes to `one` at the first index, and to `other` at the last.
    fn count(&self, one: &Count, other: &Count) -> Option<Count> {
        if one == other {
            return Some(one.clone());
        }
        let (from, to) = self.ends.as_ref()?;
        let reaches = |&pace: &i64| {
            one.plus(pace, &to.plus(-1, from))
                .plus(-1, other)
                .constant()
                == Some(0)
        };
        match [1, -1, 2, -2].into_iter().find(reaches) {
            Some(pace) => {
                Some(one.plus(pace, &Count::from(Term::Index(self.index)).plus(-1, from)))
            }
            None => one.merged(other, &mut |one, other| self.count(one, other)),
        }
    }
}

fn is_alike(one: &Field, other: &Field) -> bool {
    one.cell.name == other.cell.name && one.cell.subscripts.len() == other.cell.subscripts.len()
}

/// A triangle's short row has no `...`. This is it as a repeat like `model`, and how many parts that takes.
fn spelt_out(model: &Repeat, parts: &[Part]) -> Option<(Repeat, usize)> {
    let ([Part::Field(example)], Part::Field(first)) = (&model.body[..], parts.first()?) else {
        return None;
    };
    let running = example
        .cell
        .subscripts
        .iter()
        .position(|count| count.index() == Some(model.index))?;
    let row = Vec::from_iter(parts.iter().map_while(|part| match part {
        Part::Field(field) if is_alike(field, example) => Some(&field.cell.subscripts[running]),
        _ => None,
    }));
    let (from, to) = ((*row.first()?).clone(), (*row.last()?).clone());
    let mut field = first.clone();
    field.cell.subscripts[running] = Term::Index(model.index).into();
    Some((
        Repeat {
            from,
            to,
            body: vec![Part::Field(field)],
            ..*model
        },
        row.len(),
    ))
}
