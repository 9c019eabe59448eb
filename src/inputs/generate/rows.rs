//! Divides the room of a list among its rows.
//!
//! A *row* is an item that has a length: an inner list or a string. If a format gives each row its
//! own length `k_i`, the items of `k` are treated like rows too. The *capacity* of a value is about
//! how many numbers and characters it may hold.
//!
//! With `sum(words[i].length) <= 12`, four words may get the capacities 3, 3, 3, 3, or 2, 6, 1, 3,
//! or 1, 9, 1, 1. The capacities never add up to more than the total, so the rule holds whatever
//! lengths the rows then take. In a large input, the rows take all of their capacity.

use fastrand::Rng;

use super::Generator;
use crate::inputs::random::choose;
use crate::inputs::request::TargetSize;
use crate::inputs::space::Aspect;
use crate::model::Type;

/// How the room that is left after every row has its minimum is divided.
#[derive(Clone, Copy)]
enum Division {
    Even,
    Random,
    /// One row after another takes all that it can, so a few rows are long and the rest are short.
    Greedy,
    /// One row takes all that it can, and the others share the rest evenly.
    OneLongRow,
}

/// The least and the greatest capacity that one row can use.
#[derive(Clone, Copy)]
struct RowLimits {
    min: usize,
    max: usize,
}

impl Generator<'_> {
    /// Returns the capacity of each of the `length` items of the current list. The result is empty
    /// if the items are not the rows of an argument, or if an even share is enough for each row.
    pub(super) fn item_capacities(
        &mut self,
        item_type: &Type,
        length: usize,
        capacity: usize,
    ) -> Vec<usize> {
        let Some(limits) = self.row_limits(item_type) else {
            return Vec::new();
        };
        // The rows of a small input stay short, so an even share is enough for each of them.
        let needed = match self.source.size() {
            TargetSize::Tiny(extra) | TargetSize::UpTo(extra) => {
                limits.max.min(limits.min.saturating_add(extra))
            }
            _ => limits.max,
        };
        if length == 0 || needed <= capacity / length {
            return Vec::new();
        }
        let root = self.draft.root();
        let division = self.choose_division();
        let rng = &mut self.source.rng;
        let spare = capacity.saturating_sub(limits.min.saturating_mul(length));
        let mut extras = divide(spare, length, limits.max - limits.min, division, rng);
        // If only some kinds of query have a row, the last capacities may never be used. The order
        // is then kept, so that the long rows come first.
        if self.space.constraints.roots[root].only_in_queries.is_none() {
            rng.shuffle(&mut extras);
        }
        extras.into_iter().map(|extra| limits.min + extra).collect()
    }

    fn choose_division(&mut self) -> Division {
        if self.draft.list_with_long_row == Some(self.draft.root()) {
            return Division::OneLongRow;
        }
        // The inputs of one shape must be alike at every size, so that their times can be compared.
        // And if no two rows may be equal, there are too few different short rows.
        if self.source.is_shaped() || self.must_have_unique_items() {
            return Division::Even;
        }
        let divisions = [Division::Even, Division::Random, Division::Greedy];
        choose(&mut self.source.rng, &divisions)
    }

    /// Returns `None` unless the current list is an argument whose items are rows.
    fn row_limits(&mut self, item_type: &Type) -> Option<RowLimits> {
        if self.draft.depth() > 0 {
            return None;
        }
        let (min, max) = if self.space.roots[self.draft.root()].holds_row_lengths {
            self.draft.item_interval(Aspect::Value).to_lengths()
        } else if matches!(item_type, Type::List(_) | Type::String | Type::Node(_)) {
            let count = self.draft.item_size(item_type);
            (count.min, count.max)
        } else {
            return None;
        };
        if min < max {
            Some(RowLimits { min, max })
        } else {
            None
        }
    }
}

/// Divides up to `total` into `count` parts of at most `max_part` each. `count` must not be 0.
fn divide(
    total: usize,
    count: usize,
    max_part: usize,
    division: Division,
    rng: &mut Rng,
) -> Vec<usize> {
    let mut parts = match division {
        Division::Even => even_parts(total, count).collect(),
        Division::OneLongRow => {
            let long = total.min(max_part);
            std::iter::once(long)
                .chain(even_parts(total - long, count - 1))
                .collect()
        }
        Division::Random => random_parts(total, count, rng),
        Division::Greedy => vec![0; count],
    };
    // Each part is cut to `max_part`. What is left of the total then fills up the parts, from the
    // first on.
    let mut left = total;
    for part in &mut parts {
        *part = max_part.min(*part);
        left -= *part;
    }
    for part in &mut parts {
        let added = left.min(max_part - *part);
        *part += added;
        left -= added;
    }
    parts
}

/// Returns `count` numbers that add up to `total`, and differ by at most one.
fn even_parts(total: usize, count: usize) -> impl Iterator<Item = usize> {
    (0..count).map(move |index| (total + index) / count)
}

/// Returns `count` numbers that add up to `total`. They are the distances between random cuts.
fn random_parts(total: usize, count: usize, rng: &mut Rng) -> Vec<usize> {
    let mut cuts = vec![0, total];
    cuts.extend((1..count).map(|_| rng.usize(..=total)));
    cuts.sort_unstable();
    cuts.windows(2).map(|pair| pair[1] - pair[0]).collect()
}
