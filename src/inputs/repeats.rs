//! Detects inputs that have already occurred in the same search.

use std::collections::HashSet;

use crate::model::Value;

/// The number of inputs that are always checked. After that, checking may stop: solutions that get
/// through this many inputs are fast, so running them on a rare repeat takes less time than
/// checking every input.
const ALWAYS_CHECKED: u64 = 20_000;
/// This limit keeps a long search from using more and more memory.
const MAX_REMEMBERED: usize = 1_000_000;

/// Remembers the hash of each input that it is shown.
#[derive(Default)]
pub struct RepeatDetector {
    hashes: HashSet<u64>,
    checked_count: u64,
    repeat_count: u64,
}

impl RepeatDetector {
    /// Records an input, and returns false if the same input was recorded before.
    ///
    /// After the first [`ALWAYS_CHECKED`] inputs, checking goes on only while at least a third of
    /// the inputs are repeats. Once checking has stopped, every input counts as new.
    pub fn is_new(&mut self, input: &[Value]) -> bool {
        let repeats_are_rare = 3 * self.repeat_count < self.checked_count;
        if self.checked_count >= ALWAYS_CHECKED && repeats_are_rare {
            return true;
        }
        let hash = Value::fingerprint_of_all(input);
        let is_new = if self.hashes.len() < MAX_REMEMBERED {
            self.hashes.insert(hash)
        } else {
            !self.hashes.contains(&hash)
        };
        self.checked_count += 1;
        if !is_new {
            self.repeat_count += 1;
        }
        is_new
    }
}
