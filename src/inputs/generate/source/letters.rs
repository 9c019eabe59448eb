//! Proposes single characters, and finds the *words* that suit an alphabet. A word is a string or a
//! character in a solution's source.
//!
//! An *alphabet* is the set of characters that the constraints allow. Most tests use only a few of
//! them, because repeats and matches are rare among many. The *profile* holds the random settings
//! that say which characters the current test favours.

use fastrand::Rng;

use super::ValueSource;
use crate::inputs::generate::alphabet::{Alphabet, CharRange};
use crate::inputs::random::choose;

/// Which characters of an alphabet a test uses.
#[derive(Clone, Copy)]
pub enum Letters {
    All,
    /// The first character, the last and the second, such as `a`, `z` and `b`. The number says how
    /// many of those three are used.
    Ends(usize),
    /// `count` adjacent characters, from the index `start` modulo the size of the alphabet.
    Adjacent {
        start: usize,
        count: usize,
    },
    /// Two adjacent characters, and the two that are half an alphabet away from them. In `[A-Za-z]`
    /// these are the same two letters in both cases.
    Opposite {
        start: usize,
    },
    /// The characters of one string in a solution's source. `choice` is an index modulo the number
    /// of strings that suit the alphabet.
    OfWord {
        choice: usize,
    },
}

impl Letters {
    pub fn random(rng: &mut Rng) -> Self {
        let start = rng.usize(..1 << 16);
        match rng.usize(..12) {
            0..=3 => Self::All,
            4..=7 => Self::Ends(choose(rng, &[1, 2, 2, 2, 3, 3])),
            8 | 9 => Self::Adjacent {
                start,
                count: rng.usize(2..=5),
            },
            10 => Self::Opposite { start },
            _ => Self::OfWord { choice: start },
        }
    }
}

impl ValueSource {
    /// Proposes a character from `ranges`, or a lower-case letter if there are no ranges.
    pub fn character(&mut self, ranges: &[CharRange]) -> char {
        let alphabet = Alphabet::new(ranges);
        let size = alphabet.size();
        // Favouring one character makes a string of `.` and `#` sparse or dense.
        let choice = match self.favoured_member() {
            Some(choice) => choice,
            None => self.rng.usize(..),
        };
        let index = match self.profile.letters {
            Letters::All => choice,
            Letters::Ends(count) if count < size => [0, size - 1, 1][choice % count],
            Letters::Ends(_) => choice,
            Letters::Adjacent { start, count } => start + choice % count.min(size),
            Letters::Opposite { start } => start + [0, size / 2, 1, size / 2 + 1][choice % 4],
            Letters::OfWord { choice: word } => {
                let letters = self.letters_of_word(word, &alphabet);
                match letters.get(choice % letters.len().max(1)) {
                    Some(&letter) if alphabet.contains(letter) => return letter,
                    _ => choice,
                }
            }
        };
        alphabet.character(index % size)
    }

    /// Returns the strings in the solutions' source that have only characters of `alphabet`.
    pub(super) fn words_in(&self, alphabet: &Alphabet) -> Vec<Vec<char>> {
        let words = self.constants.words().iter();
        words
            .filter(|word| word.chars().all(|letter| alphabet.contains(letter)))
            .map(|word| word.chars().collect())
            .collect()
    }

    /// Returns the characters for [`Letters::OfWord`]. They are looked up once for each test, and
    /// there are none if no word suits `alphabet`.
    fn letters_of_word(&mut self, choice: usize, alphabet: &Alphabet) -> &[char] {
        if self.profile.word_letters.is_none() {
            let words = self.words_in(alphabet);
            let mut letters = match words.get(choice % words.len().max(1)) {
                Some(word) => word.clone(),
                None => Vec::new(),
            };
            // A solution that compares single characters has one word for each of them.
            if letters.len() == 1 {
                letters = words
                    .into_iter()
                    .filter(|w| w.len() == 1)
                    .flatten()
                    .collect();
            }
            self.profile.word_letters = Some(letters);
        }
        self.profile.word_letters.as_deref().unwrap_or_default()
    }
}
