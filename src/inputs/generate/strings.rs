//! Makes a string, and stores it in the *draft*: the input that is being made.
//!
//! The string is first proposed as a whole. If the constraints also have rules about single
//! characters, such as `s[0] == '1'`, the string is then filled in like a list. The proposed
//! characters serve as *hints*: each is kept if the rules allow it.
//!
//! The *guidance* holds the patterns that the string must match, and those that it must not match.
//! A *shaped* input follows a fixed pattern, its *shape*, such as "sorted" or "all equal".

use super::alphabet::{Alphabet, narrowest_ranges};
use super::guidance::Guidance;
use super::source::{Strategy, ValueRole};
use super::{DeadEnd, Generator};
use crate::constraints::text_from_chars;
use crate::model::{Type, Value};

/// After this many failed tries, a string may be longer than usual for an input of its size. A list
/// of strings that must all be different soon runs out of short ones.
const FIRST_TRY_WITH_LONGER_STRING: usize = 9;

impl Generator<'_> {
    /// Makes one try at a string. `capacity` is the number of characters that there is room for,
    /// and `attempt` is the number of earlier tries.
    pub(super) fn fill_string(
        &mut self,
        guidance: &Guidance,
        hint: Option<&Value>,
        capacity: usize,
        attempt: usize,
    ) -> Result<(), DeadEnd> {
        // The range of this length grows with each failed try.
        let longer_length = if attempt >= FIRST_TRY_WITH_LONGER_STRING {
            Some(self.source.rng.usize(..attempt))
        } else {
            None
        };
        let length_hint = hint.map(Value::length).or(longer_length);
        let mut length = self.choose_length(length_hint, capacity)?;

        let text = match hint {
            Some(Value::Text(text)) if !text.is_empty() || length == 0 => text.to_string(),
            Some(Value::List(characters)) if !characters.is_empty() => text_from_chars(characters),
            _ => self.propose_text(guidance, length, attempt),
        };
        // A pattern might not match any string of the chosen length. The length is then chosen
        // again, as near as possible to that of the proposed string.
        let text_length = text.chars().count();
        let is_within_limit = text_length <= self.source.max_length().max(length);
        if hint.is_none() && text_length != length && is_within_limit {
            length = self.choose_length(Some(text_length), capacity)?;
        }
        let text = if text_length == length {
            text
        } else {
            repeat_to_length(&text, length)
        };

        let has_character_rules = !self.draft.item_level().variables.is_empty();
        if !has_character_rules {
            *self.draft.current() = Value::text(text);
            return Ok(());
        }
        let mut hints = Vec::with_capacity(length);
        hints.extend(text.chars().map(|character| Value::Int(character as i64)));
        self.draft.allowed_characters = narrowest_ranges(&guidance.patterns);
        let result = self.fill_items(&Type::Character, &hints, length, capacity);
        self.draft.allowed_characters.clear();
        result
    }

    fn propose_text(&mut self, guidance: &Guidance, length: usize, attempt: usize) -> String {
        let patterns = &guidance.patterns;
        let mut text = match self.source.strategy {
            // A shape gets only one try, because it would give the same string again.
            Strategy::Shaped(shape) if attempt == 0 => {
                let ranges = narrowest_ranges(patterns);
                let alphabet = Alphabet::new(&ranges);
                let position = self.draft.position();
                let rng = &mut self.source.rng;
                (0..length)
                    .map(|index| alphabet.pick(shape, position.item(index, length), rng))
                    .collect()
            }
            _ if self.draft.depth() == 0 => {
                self.source.text(patterns, length, ValueRole::Parameter)
            }
            _ => self.source.text(patterns, length, ValueRole::Item),
        };
        for forbidden in &guidance.forbidden_patterns {
            text = self.source.remove_matches(text, forbidden, patterns);
        }
        text
    }
}

/// Cuts or repeats `text` to `length` characters. An empty text becomes a run of `a`.
fn repeat_to_length(text: &str, length: usize) -> String {
    if text.is_empty() {
        return "a".repeat(length);
    }
    text.chars().cycle().take(length).collect()
}
