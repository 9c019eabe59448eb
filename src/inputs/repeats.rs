//! Tells which inputs of a run are the same as earlier ones.

use std::collections::HashSet;

use crate::model::Value;

/// Solutions that get through so many are quick, and run a repeat in less time than it takes to spot one.
const ALWAYS_WATCHED: u64 = 20_000;
const MAX_REMEMBERED: usize = 1_000_000;

#[derive(Default)]
pub struct Repeats {
    fingerprints: HashSet<u64>,
    watched: u64,
    seen_again: u64,
}

impl Repeats {
    /// Past the first inputs it only looks where many repeat, and otherwise takes each for new.
    pub fn is_new(&mut self, input: &[Value]) -> bool {
        if self.watched >= ALWAYS_WATCHED && 3 * self.seen_again < self.watched {
            return true;
        }
        let fingerprint = Value::fingerprint_of_all(input);
        let is_new = match self.fingerprints.len() {
            MAX_REMEMBERED => !self.fingerprints.contains(&fingerprint),
            _ => self.fingerprints.insert(fingerprint),
        };
        self.watched += 1;
        self.seen_again += u64::from(!is_new);
        is_new
    }
}
