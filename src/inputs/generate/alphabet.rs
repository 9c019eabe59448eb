//! Alphabets: the sets of characters from which strings are generated.

use std::ops::Range;

use fastrand::Rng;

use crate::inputs::shape::{InputShape, ItemPosition};
use crate::model::Pattern;

/// The first and the last character of a range. `('a', 'z')` is the lower-case letters.
pub type CharRange = (char, char);

/// The alphabet of a string that no constraint describes.
const LOWER_CASE: [CharRange; 1] = [('a', 'z')];

/// The characters that the generator may draw from a character class, numbered from 0.
///
/// A character class that reaches the end of Unicode, such as `.` or `[^a]`, is cut down to
/// printable ASCII.
pub struct Alphabet<'a> {
    ranges: &'a [CharRange],
}

impl<'a> Alphabet<'a> {
    /// Returns the alphabet of these ranges. With no ranges, it is the lower-case letters.
    pub fn new(ranges: &'a [CharRange]) -> Self {
        if ranges.is_empty() {
            return Self {
                ranges: &LOWER_CASE,
            };
        }
        Self { ranges }
    }

    /// Returns the number of characters, which is at least one.
    pub fn size(&self) -> usize {
        let size: usize = self.code_ranges().map(|codes| codes.len()).sum();
        size.max(1)
    }

    pub fn contains(&self, character: char) -> bool {
        let mut ranges = self.code_ranges();
        ranges.any(|codes| codes.contains(&character.into()))
    }

    /// Returns the character with this number. If there is no such character, it returns the
    /// first character of the class.
    pub fn character(&self, mut index: usize) -> char {
        let fallback = self.ranges[0].0;
        for codes in self.code_ranges() {
            if index < codes.len() {
                return char::from_u32(codes.start + index as u32).unwrap_or(fallback);
            }
            index -= codes.len();
        }
        fallback
    }

    /// Returns the character for `position` in a string that follows `shape`, such as "sorted".
    pub fn pick(&self, shape: InputShape, position: ItemPosition, rng: &mut Rng) -> char {
        let last = self.size() as i64 - 1;
        self.character(shape.pick(position, 0, last, rng) as usize)
    }

    /// Returns the code points of the characters that may be drawn.
    fn code_ranges(&self) -> impl Iterator<Item = Range<u32>> {
        let reaches_end_of_unicode = matches!(self.ranges.last(), Some((_, char::MAX)));
        let (min, max) = if reaches_end_of_unicode {
            (' ', '~')
        } else {
            ('\0', char::MAX)
        };
        self.ranges
            .iter()
            .map(move |&(first, last)| first.max(min) as u32..last.min(max) as u32 + 1)
    }
}

/// Returns the ranges of the regular expression that allows the fewest characters. A pattern that
/// allows all characters has no ranges and is skipped, so the result may be empty.
pub fn narrowest_ranges(patterns: &[&Pattern]) -> Vec<CharRange> {
    patterns
        .iter()
        .map(|pattern| pattern.alphabet())
        .filter(|ranges| !ranges.is_empty())
        .min_by_key(|ranges| total_width(ranges))
        .unwrap_or_default()
}

fn total_width(ranges: &[CharRange]) -> u32 {
    ranges
        .iter()
        .map(|&(first, last)| last as u32 - first as u32)
        .sum()
}

/// Returns the ranges of the characters that are in both `left` and `right`.
pub fn intersect(left: &[CharRange], right: &[CharRange]) -> Vec<CharRange> {
    let mut in_both = Vec::new();
    for &(left_first, left_last) in left {
        for &(right_first, right_last) in right {
            let first = left_first.max(right_first);
            let last = left_last.min(right_last);
            if first <= last {
                in_both.push((first, last));
            }
        }
    }
    in_both
}

/// Returns the character with this code point, or `None` if there is no such character.
pub fn character_from_code(code: i64) -> Option<char> {
    char::from_u32(code.try_into().ok()?)
}
