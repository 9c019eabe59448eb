//! Proposes strings.
//!
//! A string is built from the structure of a regular expression that it has to match. Sometimes it
//! is then turned into a palindrome, or replaced by a variant of an earlier string, or given *words*:
//! strings from the source of the solutions. Each of these changes may break a constraint, so the
//! generator checks every string.
//!
//! The *profile* holds the random settings that say which kind of strings the current input
//! favours.

use super::profile::remember;
use super::{ValueRole, ValueSource};
use crate::inputs::generate::alphabet::{Alphabet, CharRange, intersect, narrowest_ranges};
use crate::inputs::random::{choose, one_in};
use crate::model::{Pattern, PatternTree};

/// A string is remembered, so that later strings can be variants of it, only up to this length.
const MAX_REMEMBERED_BYTES: usize = 1000;
/// A string may have to avoid a forbidden pattern. Replacing a character to break one match can
/// create another match, so the replacing is repeated up to this many times.
const MAX_REPLACEMENT_ROUNDS: usize = 40;

impl ValueSource {
    /// Proposes a string that follows one of `patterns`, with a length as near to `length` as that
    /// pattern allows. With no patterns, the string has lower-case letters.
    pub fn text(&mut self, patterns: &[&Pattern], length: usize, role: ValueRole) -> String {
        let mut text = self.new_text(patterns, length);
        if self.rng.f64() < self.profile.word_chance {
            text = self.with_words(text, patterns);
        } else if !self.profile.earlier_texts.is_empty() && self.should_reuse(role) {
            text = self.derived_text(&text);
        } else if one_in(&mut self.rng, 10) {
            text = palindrome(&text);
        }
        if text.len() <= MAX_REMEMBERED_BYTES {
            remember(&mut self.profile.earlier_texts, text.clone(), &mut self.rng);
        }
        text
    }

    /// Overwrites parts of `text` with words that suit `patterns`, or returns just one such word.
    fn with_words(&mut self, text: String, patterns: &[&Pattern]) -> String {
        let words = self.words_in(&Alphabet::new(&narrowest_ranges(patterns)));
        let rng = &mut self.rng;
        let Some(word) = rng.choice(&words) else {
            return text;
        };
        if one_in(rng, 4) {
            return word.iter().collect();
        }
        let is_one_word = rng.bool();
        let max_gap = choose(rng, &[0, 0, 2, text.len()]);
        let mut characters: Vec<char> = text.chars().collect();
        let mut position = rng.usize(..=max_gap);
        while position < characters.len() {
            let mut piece = if is_one_word {
                &word[..]
            } else {
                &words[rng.usize(..words.len())]
            };
            // A word that breaks off tests the code that has to undo a partial match.
            if one_in(rng, 4) {
                piece = &piece[..rng.usize(1..=piece.len())];
            }
            for (character, &letter) in characters[position..].iter_mut().zip(piece) {
                *character = letter;
            }
            position += piece.len() + rng.usize(..=max_gap);
        }
        characters.into_iter().collect()
    }

    /// Tries to remove every match of `forbidden` from `text`, by drawing the last character of
    /// each match again. Drawing a whole new string would not help, because a long random string
    /// is sure to have a match. `patterns` say which characters are allowed.
    pub fn remove_matches(
        &mut self,
        mut text: String,
        forbidden: &Pattern,
        patterns: &[&Pattern],
    ) -> String {
        let ranges = narrowest_ranges(patterns);
        for _ in 0..MAX_REPLACEMENT_ROUNDS {
            let match_ends = forbidden.match_ends(&text);
            if match_ends.is_empty() {
                break;
            }
            let mut match_ends = match_ends.into_iter().peekable();
            let mut replaced = String::with_capacity(text.len());
            for (offset, character) in text.char_indices() {
                let character_end = offset + character.len_utf8();
                if match_ends.next_if(|&end| end <= character_end).is_some() {
                    replaced.push(self.character(&ranges));
                } else {
                    replaced.push(character);
                }
            }
            text = replaced;
        }
        text
    }

    fn new_text(&mut self, patterns: &[&Pattern], length: usize) -> String {
        let Some(pattern) = self.rng.choice(patterns) else {
            return (0..length).map(|_| self.character(&[])).collect();
        };
        // Only one pattern is followed, but the others can still limit the characters.
        let allowed = if patterns.len() > 1 {
            narrowest_ranges(patterns)
        } else {
            Vec::new()
        };
        let mut text = String::new();
        self.append_match(&pattern.tree, &allowed, length, &mut text);
        text
    }

    /// Returns a variant of an earlier string. The variant has one character replaced from
    /// `new_text`, or is a substring, or is shuffled, or is the same string.
    fn derived_text(&mut self, new_text: &str) -> String {
        let earlier = &self.profile.earlier_texts;
        let mut characters: Vec<char> = earlier[self.rng.usize(..earlier.len())].chars().collect();
        let index = self.rng.usize(..characters.len().max(1));
        match self.rng.usize(..6) {
            0 | 1 => {
                if let Some(old) = characters.get_mut(index)
                    && let Some(new) = new_text.chars().nth(index)
                {
                    *old = new;
                }
            }
            2 => {
                characters.drain(..index);
                characters.truncate(new_text.len().max(1));
            }
            3 => self.rng.shuffle(&mut characters),
            _ => {}
        }
        characters.into_iter().collect()
    }

    /// Appends about `length` characters that match one part of a regular expression. If `allowed`
    /// is not empty, the characters are also within those ranges.
    fn append_match(
        &mut self,
        part: &PatternTree,
        allowed: &[CharRange],
        length: usize,
        text: &mut String,
    ) {
        match part {
            PatternTree::OneOf(ranges) if allowed.is_empty() => text.push(self.character(ranges)),
            PatternTree::OneOf(ranges) => text.push(self.character(&intersect(ranges, allowed))),
            PatternTree::Either(alternatives) => {
                let alternative = self.choose_alternative(alternatives, length);
                self.append_match(alternative, allowed, length, text);
            }
            PatternTree::Sequence(parts) => self.append_sequence(parts, allowed, length, text),
            PatternTree::Repeat {
                inner,
                min: min_count,
                max: max_count,
            } => {
                let (shortest, longest) = inner.lengths();
                // `low` and `high` bound the number of repeats that can add up to `length`.
                let low = length
                    .div_ceil(longest.max(1))
                    .clamp(*min_count, *max_count);
                let high = (length / shortest.max(1)).clamp(low, *max_count);
                let count = self.rng.usize(low..=high);
                for index in 0..count {
                    // These lengths differ by at most one, and add up to `length`.
                    self.append_match(inner, allowed, (length + index) / count, text);
                }
            }
        }
    }

    /// Returns a random alternative. It prefers one that can match a string of `length` characters.
    fn choose_alternative<'p>(
        &mut self,
        alternatives: &'p [PatternTree],
        length: usize,
    ) -> &'p PatternTree {
        let start = self.rng.usize(..alternatives.len());
        for alternative in alternatives[start..].iter().chain(&alternatives[..start]) {
            let (min, max) = alternative.lengths();
            if (min..=max).contains(&length) {
                return alternative;
            }
        }
        &alternatives[start]
    }

    /// Appends a match of each part in turn. Each part gets its minimum length, and the rest of
    /// `length` is divided among the parts at random.
    fn append_sequence(
        &mut self,
        parts: &[PatternTree],
        allowed: &[CharRange],
        length: usize,
        text: &mut String,
    ) {
        let bounds: Vec<(usize, usize)> = parts.iter().map(PatternTree::lengths).collect();
        let min_total: usize = bounds.iter().map(|(min, _)| min).sum();
        let mut remaining = length.saturating_sub(min_total);
        for (index, part) in parts.iter().enumerate() {
            let (min, max) = bounds[index];
            let later_parts_can_take = bounds[index + 1..]
                .iter()
                .map(|(min, max)| max - min)
                .fold(0, usize::saturating_add);
            let must_take = remaining.saturating_sub(later_parts_can_take);
            let extra = self.rng.usize(must_take..=remaining).min(max - min);
            remaining -= extra;
            self.append_match(part, allowed, min + extra, text);
        }
    }
}

/// Returns a palindrome that has the length and the first half of `text`.
fn palindrome(text: &str) -> String {
    let half = text.chars().count().div_ceil(2);
    let mirrored = text.chars().rev().skip(half);
    text.chars().take(half).chain(mirrored).collect()
}
