//! Motifs: shapes that are built from a few settings, so that a search can change them bit by bit.
//!
//! A motif picks a value in two steps. Its [`Layout`] gives each position a *rank*, which is a
//! small number such as 0 or 1. Its [`Palette`] then turns the rank into a value within the bounds.
//! For eight letters from `a` to `z`:
//!
//! | Layout                 | Ranks      | Palette   | Result     |
//! |------------------------|------------|-----------|------------|
//! | `Tiled` 0, 1, 2        | `01201201` | `Lowest`  | `abcabcab` |
//! | `Tiled` 0, 1, mirrored | `01011010` | `Lowest`  | `ababbaba` |
//! | `Stretched` 0, 1       | `00001111` | `Highest` | `yyyyzzzz` |
//! | `Peak`                 | `02467531` | `Lowest`  | `aceghfdb` |
//!
//! No setting depends on the length of the list. So a motif that is slow on a short list can be
//! tried on the longest one.

use fastrand::Rng;

use super::position::ItemPosition;
use crate::inputs::random::{choose, one_in};

/// The greatest number of ranks in a [`Phrase`].
const MAX_PHRASE_LENGTH: usize = 6;
/// The ranks in a random [`Phrase`] are below this.
const MAX_PHRASE_RANKS: u8 = 4;
/// In a [`Layout::Sparse`] list, one item in this many differs from the rest. A grid with so few
/// walls is still connected.
const ITEMS_PER_SPARSE_ITEM: usize = 10;
/// This is a prime above every length. So multiplying the positions by it, modulo the length,
/// visits each position once.
const SHUFFLE_FACTOR: i64 = 2_654_435_761;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Motif {
    layout: Layout,
    palette: Palette,
    axis: Axis,
    /// Whether the second half of the list is the first half backwards.
    is_mirrored: bool,
    /// Whether the highest rank and the lowest change places, which turns a peak into a valley.
    is_inverted: bool,
    /// The end of the list that has an *odd* item, if there is one: an item that does not follow
    /// the layout.
    odd_item: Option<End>,
}

/// The way in which the ranks are laid out along a list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// The phrase is repeated to fill the list.
    Tiled(Phrase),
    /// Each rank of the phrase becomes one long run.
    Stretched(Phrase),
    /// The phrase is repeated, and each rank is a run as long as the square root of the length.
    Blocks(Phrase),
    /// The ranks are drawn at random, from this many different ones.
    Scattered(u8),
    /// Most ranks are 0, and a few random ones are 1.
    Sparse,
    Rising,
    /// The ranks rise and then fall, and all are different.
    Peak,
    /// The lowest and the highest of the unused ranks take turns.
    Zigzag,
    /// The ranks rise as far as the square root of the length, again and again.
    Sawtooth,
    /// The ranks are all different, and in no order.
    Shuffled,
    /// The cells of rank 0 form one corridor that winds through a whole grid.
    Maze,
}

/// The values that the ranks stand for. Ranks that do not fit are spread over the whole range.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Palette {
    /// Consecutive values, from the one that is nearest to zero.
    Lowest,
    /// Consecutive values, up to the maximum.
    Highest,
    /// Values that are evenly spaced from the minimum to the maximum.
    Spread,
    /// Consecutive values, from half the length of the list. If a value says how far to look or to
    /// jump in the list, these values make the most work.
    HalfLength,
}

/// The direction in which a motif runs through a list of rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Axis {
    /// It runs through all the cells, row after row.
    Cells,
    /// It runs from row to row, and all the cells of a row are equal.
    Rows,
    /// It runs through each row anew.
    Columns,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum End {
    First,
    Last,
}

/// A short sequence of ranks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Phrase {
    /// The ranks, followed by zeros.
    ranks: [u8; MAX_PHRASE_LENGTH],
    length: u8,
}

/// A rank from 0 to `count - 1`.
#[derive(Clone, Copy)]
struct Rank {
    value: i64,
    count: i64,
}

impl Motif {
    pub(super) const RISING: Self = Self::new(Layout::Rising);
    pub(super) const FALLING_FROM_MAX: Self = Self::RISING.inverted().with(Palette::Highest);
    pub(super) const TWO_RUNS: Self = Self::new(Layout::Stretched(Phrase::new(&[0, 1])));
    pub const ODD_LAST_ITEM: Self = Self::ALL_EQUAL.with_odd_item(End::Last);
    const ALL_EQUAL: Self = Self::new(Layout::Tiled(Phrase::new(&[0])));

    /// The motifs to try on any list or string. Those that most often matter come first.
    pub(super) const FOR_LISTS: [Self; 15] = [
        Self::new(Layout::Tiled(Phrase::new(&[0, 1]))).mirrored(),
        Self::new(Layout::Peak),
        Self::new(Layout::Peak).inverted(),
        Self::ODD_LAST_ITEM,
        Self::new(Layout::Shuffled),
        Self::new(Layout::Scattered(2)),
        Self::TWO_RUNS.inverted(),
        Self::new(Layout::Tiled(Phrase::new(&[0, 1, 2]))),
        Self::ALL_EQUAL.inverted(),
        Self::ALL_EQUAL.with_odd_item(End::First),
        Self::ODD_LAST_ITEM.inverted(),
        Self::TWO_RUNS.inverted().with(Palette::HalfLength),
        Self::new(Layout::Zigzag),
        Self::new(Layout::Sawtooth),
        Self::new(Layout::Scattered(u8::MAX)).mirrored(),
    ];
    /// The further motifs to try on a grid. Either of two values may be the wall, so each motif is
    /// also inverted.
    pub(super) const FOR_GRIDS: [Self; 4] = [
        Self::new(Layout::Maze),
        Self::new(Layout::Maze).inverted(),
        Self::new(Layout::Sparse),
        Self::new(Layout::Sparse).inverted(),
    ];

    const fn new(layout: Layout) -> Self {
        Self {
            layout,
            palette: Palette::Lowest,
            axis: Axis::Cells,
            is_mirrored: false,
            is_inverted: false,
            odd_item: None,
        }
    }

    const fn with(mut self, palette: Palette) -> Self {
        self.palette = palette;
        self
    }

    const fn mirrored(mut self) -> Self {
        self.is_mirrored = true;
        self
    }

    const fn inverted(mut self) -> Self {
        self.is_inverted = true;
        self
    }

    const fn with_odd_item(mut self, end: End) -> Self {
        self.odd_item = Some(end);
        self
    }

    /// Returns the motif for one field of a list of records, such as every `edges[i][2]`.
    pub(super) fn along_rows(mut self) -> Self {
        self.axis = Axis::Rows;
        self
    }

    pub fn random(rng: &mut Rng) -> Self {
        let mut motif = Self::new(Layout::random(rng));
        while !one_in(rng, 3) {
            motif.mutate(rng);
        }
        motif
    }

    /// Changes one setting at random.
    pub fn mutate(&mut self, rng: &mut Rng) {
        use Palette::{HalfLength, Highest, Lowest, Spread};
        match rng.usize(..8) {
            0 => self.is_mirrored = !self.is_mirrored,
            1 => self.is_inverted = !self.is_inverted,
            2 => self.odd_item = choose(rng, &[None, Some(End::First), Some(End::Last)]),
            3 => self.axis = choose(rng, &[Axis::Cells, Axis::Rows, Axis::Columns]),
            4 | 5 => self.palette = choose(rng, &[Lowest, Highest, Spread, HalfLength]),
            _ => self.layout.mutate(rng),
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self.layout {
            _ if self.is_mirrored => "mirrored",
            _ if self.odd_item.is_some() => "one odd item",
            Layout::Tiled(Phrase { length: 1, .. }) => "all equal",
            Layout::Tiled(_) | Layout::Blocks(_) => "periodic",
            Layout::Stretched(_) => "long runs",
            Layout::Scattered(_) => "few values",
            Layout::Sparse => "sparse",
            Layout::Rising if self.is_inverted => "reversed",
            Layout::Rising => "sorted",
            Layout::Peak if self.is_inverted => "valley",
            Layout::Peak => "peak",
            Layout::Zigzag => "zigzag",
            Layout::Sawtooth => "sawtooth",
            Layout::Shuffled => "all different",
            Layout::Maze => "maze",
        }
    }

    /// Returns the number from `low` to `high` that this motif has at `position`.
    pub(super) fn pick(self, position: ItemPosition, low: i64, high: i64, rng: &mut Rng) -> i64 {
        let position = match self.axis {
            Axis::Cells => position,
            Axis::Rows => position.of_row(),
            Axis::Columns => position.within_row(),
        };
        let last = position.count - 1;
        let mut rank = if self.is_mirrored {
            // The mirror always stands between two items, so that a short list and a long one have
            // the same middle. In a list of odd length, the last item is left over.
            let half = position.count / 2;
            let index = position.index.min(2 * half - 1 - position.index).max(0);
            let in_half = ItemPosition::ARGUMENT.item(index as usize, half as usize);
            // The two items that mirror each other need the same random choices.
            self.layout.rank(in_half, &mut Rng::with_seed(index as u64))
        } else {
            self.layout.rank(position, rng)
        };
        let is_odd_item = match self.odd_item {
            Some(End::First) => position.index == 0,
            Some(End::Last) => position.index == last,
            None => false,
        };
        // The odd item is made by inverting its rank, so in an inverted motif the two cancel out.
        if self.is_inverted != is_odd_item {
            rank.value = rank.count - 1 - rank.value;
        }
        self.palette.value(rank, position.count, low, high)
    }
}

impl Layout {
    fn random(rng: &mut Rng) -> Self {
        let phrase = Phrase::random(rng);
        let rank_count = choose(rng, &[2, 3, 10, u8::MAX]);
        let layouts = [
            Self::Tiled(phrase),
            Self::Tiled(phrase),
            Self::Stretched(phrase),
            Self::Stretched(phrase),
            Self::Blocks(phrase),
            Self::Scattered(rank_count),
            Self::Sparse,
            Self::Rising,
            Self::Peak,
            Self::Zigzag,
            Self::Sawtooth,
            Self::Shuffled,
        ];
        choose(rng, &layouts)
    }

    fn mutate(&mut self, rng: &mut Rng) {
        match self {
            Self::Tiled(phrase) | Self::Stretched(phrase) | Self::Blocks(phrase) if rng.bool() => {
                phrase.mutate(rng);
            }
            _ => *self = Self::random(rng),
        }
    }

    fn rank(self, position: ItemPosition, rng: &mut Rng) -> Rank {
        let ItemPosition { index, count, .. } = position;
        // `one_of(count, value)` is the rank `value` among `count` ranks.
        let one_of = |count, value| Rank { value, count };
        match self {
            Self::Tiled(phrase) => phrase.rank(index),
            Self::Stretched(phrase) => phrase.rank(index * i64::from(phrase.length) / count),
            Self::Blocks(phrase) => phrase.rank(index / count.isqrt()),
            Self::Scattered(ranks) => one_of(ranks.into(), rng.u8(..ranks).into()),
            Self::Sparse => one_of(2, one_in(rng, ITEMS_PER_SPARSE_ITEM).into()),
            Self::Rising => one_of(count, index),
            Self::Peak if 2 * index < count => one_of(count, 2 * index),
            Self::Peak => one_of(count, 2 * (count - index) - 1),
            Self::Zigzag if index % 2 == 0 => one_of(count, index / 2),
            Self::Zigzag => one_of(count, count - 1 - index / 2),
            Self::Sawtooth => one_of(count.isqrt(), index % count.isqrt()),
            Self::Shuffled => {
                let product = i128::from(index) * i128::from(SHUFFLE_FACTOR);
                one_of(count, (product % i128::from(count)) as i64)
            }
            Self::Maze => {
                // Every second row is a wall with one gap, which is at the right and at the left
                // in turn.
                let gap = if position.row % 4 == 1 {
                    position.width - 1
                } else {
                    0
                };
                let is_wall = position.row % 2 == 1 && position.column != gap;
                one_of(2, is_wall.into())
            }
        }
    }
}

impl Palette {
    /// Returns the value from `low` to `high` for a rank, in a list of `length` items.
    fn value(self, rank: Rank, length: i64, low: i64, high: i64) -> i64 {
        let last_rank = rank.count - 1;
        let width = high.abs_diff(low);
        let (width_wide, rank_wide) = (u128::from(width), rank.value as u128);
        if width < last_rank as u64 {
            // There are more ranks than values, so each value gets an equal share of the ranks.
            let offset = (width_wide + 1) * rank_wide / rank.count as u128;
            return low.wrapping_add_unsigned(offset as u64);
        }
        let wanted_first = match self {
            Self::Lowest => 0,
            Self::Highest => high,
            Self::HalfLength => length / 2,
            Self::Spread => {
                let offset = width_wide * rank_wide / last_rank.max(1) as u128;
                return low.wrapping_add_unsigned(offset as u64);
            }
        };
        wanted_first.clamp(low, high - last_rank) + rank.value
    }
}

impl Phrase {
    const fn new(ranks: &[u8]) -> Self {
        let mut padded = [0; MAX_PHRASE_LENGTH];
        padded.split_at_mut(ranks.len()).0.copy_from_slice(ranks);
        Self {
            ranks: padded,
            length: ranks.len() as u8,
        }
    }

    fn random(rng: &mut Rng) -> Self {
        let rank_count = rng.u8(2..=MAX_PHRASE_RANKS);
        let length = choose(rng, &[1, 2, 2, 3, 3, 4, MAX_PHRASE_LENGTH]);
        let ranks: Vec<u8> = (0..length).map(|_| rng.u8(..rank_count)).collect();
        Self::new(&ranks)
    }

    /// Adds, removes or replaces one rank.
    fn mutate(&mut self, rng: &mut Rng) {
        let mut ranks = self.ranks[..usize::from(self.length)].to_vec();
        let index = rng.usize(..ranks.len());
        let rank = rng.u8(..MAX_PHRASE_RANKS);
        match rng.usize(..3) {
            0 if ranks.len() < MAX_PHRASE_LENGTH => ranks.insert(index, rank),
            1 if ranks.len() > 1 => {
                ranks.remove(index);
            }
            _ => ranks[index] = rank,
        }
        *self = Self::new(&ranks);
    }

    /// Returns the rank at `index` in the endless repetition of this phrase.
    fn rank(self, index: i64) -> Rank {
        // There are always two ranks or more, so that inverting a rank changes it.
        let highest = self.ranks.into_iter().fold(1, u8::max);
        Rank {
            value: self.ranks[index as usize % usize::from(self.length)].into(),
            count: i64::from(highest) + 1,
        }
    }
}
