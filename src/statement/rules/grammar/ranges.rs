//! Reads the words that limit a number: "between 1 and `n`", "in the range `[1, n]`", "at most
//! 100".
//!
//! Names such as `Is` and `Term` are variants of `Word`, each of which stands for one phrase of the
//! sentence. A *term* is a name, a literal or a formula.

use crate::constraints::Relation::{AtLeast, AtMost};
use crate::constraints::syntax::Syntax;
use crate::statement::rules::tree::{between, compare, integer};
use crate::statement::rules::words::Word::{self, *};
use crate::statement::rules::words::without;

/// The two ends of a range, which both belong to it.
pub struct RangeEnds {
    pub low: Syntax,
    pub high: Syntax,
}

impl RangeEnds {
    /// Reads "in the range `[1, n]`", "between 1 and `n`" or "from 1 to `n`".
    pub fn parse(words: &[Word]) -> Option<Self> {
        let says_range = words.contains(&Range);
        let words_left = without(words, &[In, Range, Items, Is]);
        let (low, high) = match &words_left[..] {
            [List(ends)] if ends.len() == 2 && (says_range || words.contains(&In)) => {
                (&ends[0], &ends[1])
            }
            [Term(low), To, Term(high)] => (low, high),
            [Term(low), And, Term(high)] if says_range => (low, high),
            _ => return None,
        };
        Some(Self {
            low: low.clone(),
            high: high.clone(),
        })
    }

    /// Like `parse`, for a place where only a range can stand. There, a bare `[1, n]` is a range
    /// too.
    pub fn parse_expected(words: &[Word]) -> Option<Self> {
        Self::parse(&[words, &[Range]].concat())
    }

    /// Builds the rule that the value is in the range.
    pub fn rule_for(&self, value: &Syntax) -> Syntax {
        between(&self.low, value, &self.high)
    }
}

/// Builds the rule that `count` is within the limit that the words give, such as "at most 100".
pub fn limit_on(count: &Syntax, words: &[Word]) -> Option<Syntax> {
    match words {
        [Compares(relation), Term(limit)] => Some(compare(count, *relation, limit)),
        // Chinese may say "at most" twice, as in "at most does not exceed".
        [Compares(AtMost), Compares(AtMost), Term(limit)] => Some(compare(count, AtMost, limit)),
        // The number in "at least one" was taken for an article and removed.
        [Compares(AtLeast)] => Some(compare(count, AtLeast, &integer(1))),
        [
            Compares(AtLeast),
            Term(low),
            And,
            Compares(AtMost),
            Term(high),
        ] => Some(between(low, count, high)),
        _ => Some(RangeEnds::parse(words)?.rule_for(count)),
    }
}
