//! Inputs of one shape, such as sorted or all equal, as far as the rules allow.

use std::fmt;

use fastrand::Rng;

use super::Generator;
use super::scalars::{Letters, narrowest_alphabet};
use crate::inputs::space::at;
use crate::model::Pattern;

/// Small values are this near to zero.
const SMALL: i64 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Random,
    Sorted,
    Reversed,
    AllLeast,
    AllGreatest,
    Alternating,
    Small,
    Chain,
    Star,
    Prime,
}

/// Where a value is among all those of its argument, row by row.
#[derive(Clone, Copy)]
pub struct Position {
    depth: usize,
    row: i64,
    column: i64,
    flat: i64,
    count: i64,
}

impl Shape {
    pub const OF_LISTS: [Self; 7] = [
        Self::Random,
        Self::Sorted,
        Self::Reversed,
        Self::AllLeast,
        Self::AllGreatest,
        Self::Alternating,
        Self::Small,
    ];
    pub const OF_GRAPHS: [Self; 2] = [Self::Chain, Self::Star];
    pub const OF_NUMBERS: [Self; 5] = [
        Self::Random,
        Self::AllLeast,
        Self::AllGreatest,
        Self::Small,
        Self::Prime,
    ];

    /// A number, or an index into an alphabet or a set.
    pub(super) fn pick(self, at: Position, (low, high): (i64, i64), random: &mut Rng) -> i64 {
        let origin = 0.clamp(low, high);
        let from_origin = |steps: i64| origin.saturating_add(steps).min(high);
        let step_of_all =
            ((high.abs_diff(low) as u128 + 1) * at.flat as u128 / at.count as u128) as u64;
        let is_parameter = at.depth == 0;
        match self {
            Self::AllLeast => low,
            Self::AllGreatest => high,
            Self::Prime => (low..=high)
                .rev()
                .find(|&number| seems_prime(number))
                .unwrap_or(high),
            // Work that depends on a parameter peaks at either end or, as a window's does, half way.
            Self::Random if is_parameter => {
                random.i64(origin.midpoint(origin.midpoint(high))..=high)
            }
            Self::Reversed | Self::Alternating if is_parameter => origin.midpoint(high),
            Self::Small if is_parameter => from_origin(SMALL - 1),
            _ if is_parameter => high,
            Self::Random => random.i64(low..=high),
            Self::Small => random.i64(low.max(origin.saturating_sub(SMALL))..=from_origin(SMALL)),
            Self::Sorted if from_origin(at.count) < high => origin + at.flat,
            Self::Sorted => low.wrapping_add_unsigned(step_of_all),
            Self::Reversed => high.wrapping_sub_unsigned(step_of_all),
            Self::Alternating => [low, high][((at.row + at.column) % 2) as usize],
            // Each row is an edge.
            Self::Chain => from_origin(at.row + at.column),
            Self::Star => from_origin(if at.column == 0 { 0 } else { at.row + 1 }),
        }
    }

    pub(super) fn letter(self, at: Position, letters: &Letters, random: &mut Rng) -> char {
        letters.nth(self.pick(at, (0, letters.count() as i64 - 1), random) as usize)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Random => "random",
            Self::Sorted => "sorted",
            Self::Reversed => "reversed",
            Self::AllLeast | Self::AllGreatest => "all equal",
            Self::Alternating => "alternating",
            Self::Small => "small values",
            Self::Chain => "chain",
            Self::Star => "star",
            Self::Prime => "prime",
        })
    }
}

/// By Fermat's test, which very few composite numbers pass.
fn seems_prime(number: i64) -> bool {
    let modulus = number.unsigned_abs() as u128;
    let power = |base: u128| {
        let bits = (0..u64::BITS).rev().map(|bit| (modulus >> bit) & 1 == 1);
        bits.fold(1, |power, is_set| {
            power * power % modulus * if is_set { base } else { 1 } % modulus
        })
    };
    let is_witness = |base: u128| {
        (modulus > base && modulus.is_multiple_of(base)) || power(base) != base % modulus
    };
    number > 1 && ![2, 3, 5, 7, 11, 13].into_iter().any(is_witness)
}

impl Position {
    const ARGUMENT: Self = Self {
        depth: 0,
        row: 0,
        column: 0,
        flat: 0,
        count: 1,
    };

    pub(super) fn inside(self, position: usize, length: usize) -> Self {
        let (column, length) = (position as i64, length.max(position + 1) as i64);
        let (flat, count) = (self.flat * length + column, self.count * length);
        Self {
            depth: self.depth + 1,
            row: self.flat,
            column,
            flat,
            count,
        }
    }
}

impl Generator<'_> {
    /// That of the value that is being made.
    pub(super) fn position(&self) -> Position {
        // A method's calls are still being added to.
        let calls = self
            .constraints
            .method_at(self.root())
            .and(self.planned_calls())
            .unwrap_or(0);
        (1..self.path.len()).fold(Position::ARGUMENT, |around, end| {
            let length = at(&self.input, &self.path[..end]).items().len();
            around.inside(
                self.path[end],
                if end == 1 { length.max(calls) } else { length },
            )
        })
    }

    /// What the shape makes of the value, between these ends. Nothing if there is no shape.
    pub(super) fn pick(&mut self, ends: (i64, i64)) -> Option<i64> {
        Some(self.shape?.pick(self.position(), ends, self.random()))
    }

    pub(super) fn shaped_text(&mut self, patterns: &[&Pattern], length: usize) -> Option<String> {
        let (shape, around, alphabet) =
            (self.shape?, self.position(), narrowest_alphabet(patterns));
        let letters = Letters::of(&alphabet);
        Some(
            (0..length)
                .map(|at| shape.letter(around.inside(at, length), &letters, self.random()))
                .collect(),
        )
    }
}
