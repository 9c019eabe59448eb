//! Proposes the lengths of lists and strings, and other counts, to suit the target size.
//!
//! The *target size* says how large the whole input should be, from tiny to the largest allowed.

use super::ValueSource;
use crate::inputs::random::{near, one_in};
use crate::inputs::request::TargetSize;
use crate::inputs::space::max_length_or_default;

/// An inner list of a small input may always be this much longer than its minimum. If inner lists
/// were as long as a long outer list, the size of the input would be the square of the target.
const MAX_EXTRA_INNER_LENGTH: usize = 10;
/// Inner lists may be longer than that while they hold at most about this many values together.
const MAX_INNER_VALUES: usize = 1000;
/// One in this many lengths of a small input is a *notable* one, such as a power of two.
const LENGTHS_PER_NOTABLE_LENGTH: usize = 6;
/// A notable length is from the target up to this many times the target. Short targets are the most
/// common, so a long notable length is as rare as other long lengths.
const NOTABLE_LENGTH_FACTOR: usize = 4;

impl ValueSource {
    /// Decides whether the next length or parameter takes its maximum.
    pub fn should_take_max(&mut self) -> bool {
        match self.size {
            TargetSize::Max => true,
            TargetSize::MostlyMax => !one_in(&mut self.rng, 4),
            _ => false,
        }
    }

    /// Proposes the length of a list that has `depth` lists around it.
    ///
    /// `bounds` are the minimum and the maximum from the constraints. The length exceeds
    /// `capacity`, which is the number of items that there is room for, only if the minimum does.
    pub fn length(&mut self, bounds: (usize, usize), capacity: usize, depth: usize) -> usize {
        let (min, max) = self.usable_bounds(bounds, capacity);
        let max_extra = if depth == 0 {
            usize::MAX
        } else {
            MAX_EXTRA_INNER_LENGTH.max(MAX_INNER_VALUES / self.profile.longest.max(1))
        };
        let length = self.draw_length(min, max, max_extra);
        if depth == 0 {
            self.profile.longest = self.profile.longest.max(length);
        }
        if !self.shares_lengths || self.size == TargetSize::Max {
            return length.min(max);
        }
        // The first list at each depth sets the length for all later lists at that depth.
        if self.length_by_depth.len() <= depth {
            self.length_by_depth.resize(depth + 1, None);
        }
        let shared_length = *self.length_by_depth[depth].get_or_insert(length);
        shared_length.clamp(min, max)
    }

    /// Proposes a number that counts something, such as nodes or calls. The arguments are as for
    /// [`Self::length`], but a count never copies the length of an earlier list.
    pub fn count(&mut self, bounds: (usize, usize), capacity: usize) -> usize {
        let (min, max) = self.usable_bounds(bounds, capacity);
        let count = self.draw_length(min, max, usize::MAX).min(max);
        self.profile.longest = self.profile.longest.max(count);
        count
    }

    /// Lowers the maximum to `capacity` and to the user's limit (`--max-size`), but not below the
    /// minimum.
    fn usable_bounds(&self, (min, max): (usize, usize), capacity: usize) -> (usize, usize) {
        let max = max_length_or_default(min, max)
            .min(capacity)
            .min(self.max_length);
        (min, max.max(min))
    }

    /// Draws a length that suits the target size. For a small target, the length is at most
    /// `max_extra` above `min`.
    fn draw_length(&mut self, min: usize, max: usize, max_extra: usize) -> usize {
        if self.should_take_max() {
            return max;
        }
        match self.size {
            // This length was not chosen to take its maximum. Lengths of every magnitude are drawn,
            // so that two lengths with a bound on their product can both be large. The square root
            // favours the larger exponents.
            TargetSize::MostlyMax | TargetSize::Max => {
                let exponent = self.rng.f64().sqrt();
                min + ((max - min) as f64).powf(exponent) as usize
            }
            TargetSize::About(target) => {
                let length = self.rng.usize(target - target / 4..=target);
                length.clamp(min, max)
            }
            TargetSize::UpTo(extra) if one_in(&mut self.rng, LENGTHS_PER_NOTABLE_LENGTH) => {
                let target = min.saturating_add(extra.min(max_extra));
                self.notable_length(target, max).clamp(min, max)
            }
            TargetSize::Tiny(extra) | TargetSize::UpTo(extra) => {
                let max = max.min(min.saturating_add(extra.min(max_extra)));
                self.rng.usize(min..=max)
            }
        }
    }

    /// Returns a length from about `target` on at which code may change its behaviour. It is at or
    /// next to `max`, a power of two, or a constant of a solution, such as the size of an array.
    fn notable_length(&mut self, target: usize, max: usize) -> usize {
        let target = target.min(max);
        let longest = target.saturating_mul(NOTABLE_LENGTH_FACTOR).min(max);
        let constants = self
            .constants
            .numbers_between(target as i64, longest as i64);
        let length = match self.rng.choice(constants) {
            Some(&constant) if !one_in(&mut self.rng, 3) => constant,
            _ if longest == max => max as i64,
            _ => target.next_power_of_two() as i64,
        };
        near(&mut self.rng, length).max(0) as usize
    }
}
