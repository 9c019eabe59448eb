//! Lists different strings for a rule such as `unique(words)`, if there are only just enough.
//!
//! With `1 <= words[i].length <= 2` and the letters `a` and `b`, there are six strings. Drawing six
//! at random would nearly always repeat one. So the possible strings are listed, and some of them
//! become the *hints* for the list: values that the generator keeps if the constraints allow them.

use super::Generator;
use super::alphabet::{Alphabet, narrowest_ranges};
use crate::constraints::{Property, Requirement};
use crate::inputs::space::{Aspect, max_length_or_default};
use crate::model::{Type, Value};

/// If there are this many possible strings for each string that is needed, random ones will do.
const ENOUGH_PER_WORD: usize = 4;

impl Generator<'_> {
    /// Returns `count` different strings for the current list, which has room for `capacity`
    /// characters. The result is empty if the list needs no such help.
    pub(super) fn scarce_words(
        &mut self,
        item_type: &Type,
        count: usize,
        capacity: usize,
    ) -> Vec<Value> {
        if *item_type != Type::String || count < 2 || !self.must_have_unique_items() {
            return Vec::new();
        }
        let (min_length, max_length) = self.draft.item_interval(Aspect::Length).to_lengths();
        let max_length = max_length_or_default(min_length, max_length);
        self.draft.enter_item(0);
        let ranges = narrowest_ranges(&self.guidance(Aspect::Value).patterns);
        self.draft.leave_item();
        let alphabet = Alphabet::new(&ranges);

        let enough = ENOUGH_PER_WORD * count;
        let usual_length = max_length.min(capacity / count).max(min_length);
        // An alphabet of one character has one string of each length, and those may be very long.
        if alphabet.size() == 1 || count_words(&alphabet, usual_length) >= enough {
            return Vec::new();
        }
        // A string is kept as its length and its number among the strings of that length, until
        // `spell` builds it. If one length has more than enough strings, evenly spaced ones are
        // taken.
        let mut words = Vec::new();
        for length in min_length..=max_length {
            if length > usual_length && words.len() >= count {
                break;
            }
            let existing = count_words(&alphabet, length);
            let numbers = (0..existing).step_by(existing.div_ceil(enough));
            words.extend(numbers.map(|number| (length, number)));
        }
        let rng = &mut self.source.rng;
        rng.shuffle(&mut words);
        // If there is no room for every string to be long, the shortest ones are taken.
        if usual_length < max_length {
            words.sort_by_key(|&(length, _)| length);
        }
        words.truncate(count);
        rng.shuffle(&mut words);
        let words = words.into_iter();
        words
            .map(|(length, number)| spell(&alphabet, length, number))
            .collect()
    }

    /// Returns whether a rule says that no two items of the current list are equal.
    pub(super) fn must_have_unique_items(&self) -> bool {
        let rules = &self.space.constraints.rules;
        self.draft.item_level().checks.iter().any(|check| {
            matches!(&rules[check.rule].requirement,
                Requirement::Property(Property::Unique, group) if group.member.as_place().is_some())
        })
    }
}

fn count_words(alphabet: &Alphabet, length: usize) -> usize {
    let exponent = u32::try_from(length).unwrap_or(u32::MAX);
    alphabet.size().saturating_pow(exponent)
}

/// Writes `number` with `length` digits, using the characters of the alphabet as the digits.
fn spell(alphabet: &Alphabet, length: usize, mut number: usize) -> Value {
    let mut word = String::with_capacity(length);
    for _ in 0..length {
        word.push(alphabet.character(number % alphabet.size()));
        number /= alphabet.size();
    }
    Value::text(word)
}
