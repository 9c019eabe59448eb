//! Measures the size n of an input, against which a solution's running time is plotted.

use crate::inputs::shape::SizeVariable;
use crate::inputs::space::InputSpace;
use crate::model::Value;

/// A *word* is a piece of the input text between white space, such as a number. If the largest
/// input has fewer words than this, the work of a program must depend on something else, such as
/// how large the numbers are.
const MIN_WORD_COUNT: usize = 16;

/// What n stands for.
#[derive(Clone)]
pub enum SizeMeasure {
    /// A length or a parameter from the constraints.
    Variable(SizeVariable),
    /// The number of words, for an input that is only known to be text.
    WordCount,
    /// The size of the largest word, for a text with few words. The size of a non-negative whole
    /// number is its value, and the size of any other word is its length.
    LargestWord,
}

impl SizeMeasure {
    /// Switches from `WordCount` to `LargestWord` if even the problem's largest input has few
    /// words.
    pub fn adapt_to_largest(&mut self, largest_input: &[Value]) {
        if matches!(self, Self::WordCount) && words(largest_input).count() < MIN_WORD_COUNT {
            *self = Self::LargestWord;
        }
    }

    /// Returns the name that a report uses for n.
    pub fn name(&self) -> &str {
        match self {
            Self::Variable(size) => &size.name,
            Self::WordCount => "the number of words",
            Self::LargestWord => "the greatest number or word length",
        }
    }

    /// Returns the n of an input, which is at least 1.
    pub fn measure(&self, space: &InputSpace, input: &[Value]) -> u64 {
        let n = match self {
            Self::Variable(size) => size.measure(space, input),
            Self::WordCount => words(input).count() as u64,
            Self::LargestWord => words(input)
                .map(|word| word.parse().unwrap_or(word.len() as u64))
                .max()
                .unwrap_or(0),
        };
        n.max(1)
    }
}

/// Returns the words in the input of a stdin/stdout problem, which is one text.
fn words(input: &[Value]) -> impl Iterator<Item = &str> {
    input[0].as_str().split_whitespace()
}
