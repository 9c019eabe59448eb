//! The regular expressions in constraints, such as `s matches '^[a-z]*$'`.
//!
//! A pattern is used in two ways. To check an input, it is matched against a string. To generate an
//! input, its syntax tree is walked to build a string that matches.

use std::ops::RangeInclusive;

use regex_lite::{Captures, Regex};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

/// The first and the last character of a range, both included.
type CharRange = (char, char);

/// Counting the strings of a longer repetition would be slow, and the count would overflow anyway.
const MAX_COUNTED_REPEATS: usize = 10_000;

/// A regular expression with JSON Schema's rules: it may match anywhere in a string unless it has
/// `^` and `$`, and `\d`, `\w` and `\s` match only ASCII.
#[derive(Debug, Clone)]
pub struct Pattern {
    pub source: String,
    pub tree: PatternTree,
    matcher: Regex,
    /// Whether the pattern starts with `^` and ends with `$`, and so must match the whole string.
    is_anchored: bool,
    /// Whether the pattern is one ASCII part between `^` and `$`, such as `^[a-z]*$`. Such a pattern
    /// can often be matched without `matcher`.
    is_simple: bool,
}

/// The syntax tree of a pattern. Anchors and other assertions are empty sequences in it.
#[derive(Debug, Clone)]
pub enum PatternTree {
    /// One character from any of these ranges.
    OneOf(Vec<CharRange>),
    /// All of the parts, one after another.
    Sequence(Vec<PatternTree>),
    /// Any one of the parts.
    Either(Vec<PatternTree>),
    Repeat {
        inner: Box<PatternTree>,
        min: usize,
        /// This is `usize::MAX` if there is no limit.
        max: usize,
    },
}

impl Pattern {
    pub fn new(source: &str) -> Result<Self, String> {
        let rust_source = translate_classes(source);
        let matcher = Regex::new(&rust_source).map_err(|error| error.to_string())?;
        let syntax = parse_syntax(&rust_source)?;

        let properties = syntax.properties();
        let is_anchored = properties.look_set_prefix().contains(Look::Start)
            && properties.look_set_suffix().contains(Look::End);
        let is_assertion = |part: &Hir| matches!(part.kind(), HirKind::Look(_));
        let has_one_part = matches!(syntax.kind().subs(), [start, _, end] if is_assertion(start) && is_assertion(end));
        // The pattern has two kinds of assertion: `^` and `$`, and no other one such as `\b`.
        let has_only_anchors = properties.look_set().len() == 2;
        Ok(Self {
            source: source.to_owned(),
            matcher,
            tree: PatternTree::from_syntax(&syntax),
            is_anchored,
            is_simple: is_anchored && has_one_part && has_only_anchors && source.is_ascii(),
        })
    }

    pub fn matches(&self, text: &str) -> bool {
        // Most patterns are like `^[a-z]*$`, and this check is many times faster than the regex engine.
        if self.is_simple
            && let Some((ranges, lengths)) = self.tree.as_repeated_class()
        {
            let is_allowed = |c: char| ranges.iter().any(|&(low, high)| (low..=high).contains(&c));
            return text.chars().all(is_allowed) && lengths.contains(&text.chars().count());
        }
        if let Some(ranges) = self.as_one_class() {
            return text
                .chars()
                .any(|c| ranges.iter().any(|&(low, high)| (low..=high).contains(&c)));
        }
        self.matcher.is_match(text)
    }

    /// Returns the ranges of a pattern that is one ASCII character class, such as `[ \t]`. Every
    /// string of a format is searched for such a class, and the regex engine is slow at that.
    fn as_one_class(&self) -> Option<&[CharRange]> {
        match &self.tree {
            PatternTree::OneOf(ranges)
                if self.source.is_ascii() && self.source.starts_with('[') =>
            {
                Some(ranges)
            }
            _ => None,
        }
    }

    /// Returns the byte offset at which each match in `text` ends.
    pub fn match_ends(&self, text: &str) -> Vec<usize> {
        if self.as_one_class().is_some() && !self.matches(text) {
            return Vec::new();
        }
        self.matcher
            .find_iter(text)
            .map(|found| found.end())
            .collect()
    }

    /// Returns the characters that a matching string can hold, as sorted ranges that do not overlap.
    /// The result is empty if the pattern is not anchored, because any character can then occur.
    pub fn alphabet(&self) -> Vec<CharRange> {
        if !self.is_anchored {
            return Vec::new();
        }
        let mut ranges = self.tree.char_ranges();
        ranges.sort_unstable();
        let mut merged: Vec<CharRange> = Vec::new();
        for (low, high) in ranges {
            match merged.last_mut() {
                Some((_, last_high)) if low <= *last_high => *last_high = high.max(*last_high),
                _ => merged.push((low, high)),
            }
        }
        merged
    }

    /// Returns the minimum and the maximum length of a matching string.
    pub fn lengths(&self) -> (usize, usize) {
        let (min, max) = self.tree.lengths();
        if self.is_anchored {
            (min, max)
        } else {
            (min, usize::MAX)
        }
    }

    /// Returns an upper bound on the number of different strings that match.
    pub fn max_string_count(&self) -> usize {
        if self.is_anchored {
            self.tree.max_string_count()
        } else {
            usize::MAX
        }
    }
}

/// Tries ASCII mode first, where `\d`, `\w` and `\s` mean what JSON Schema says. A character class such
/// as `[α-ω]` needs Unicode mode. That mode rejects `\d`, `\w` and `\s`, because the parser is built
/// without its Unicode tables.
fn parse_syntax(source: &str) -> Result<Hir, String> {
    for is_unicode in [false, true] {
        let mut parser = ParserBuilder::new().unicode(is_unicode).utf8(false).build();
        if let Ok(syntax) = parser.parse(source) {
            return Ok(syntax);
        }
    }
    Err(
        "`\\d`, `\\w` and `\\s` cannot be used together with a class of non-ASCII characters"
            .to_owned(),
    )
}

/// Rewrites each `[...]` class from JSON Schema's syntax to that of Rust's regex crates. Inside a
/// class, `[`, `&&`, `~~` and `--` are ordinary characters for JSON Schema, but operators for Rust.
fn translate_classes(source: &str) -> String {
    // An escape is matched too, so that `\[` is not taken for the start of a class.
    regex!(
        ESCAPE_OR_CLASS =
            r"(?s)\\.|(?<opening>\[\^?\]?)(?<members>(?:\\.|\[:\^?[a-z]+:\]|[^\]\\])*)\]"
    );
    let translate = |found: &Captures| match (&found[0], found.name("opening")) {
        // The first of these classes matches any character, and the second matches none.
        ("[^]", _) => r"[\s\S]".to_owned(),
        ("[]", _) => r"(?:\b\B)".to_owned(),
        (_, Some(opening)) => format!(
            "{}{}]",
            opening.as_str(),
            escape_operators(&found["members"])
        ),
        (escape, None) => escape.to_owned(),
    };
    ESCAPE_OR_CLASS.replace_all(source, translate).into_owned()
}

/// Escapes what Rust would take for an operator in the inside of a class.
fn escape_operators(members: &str) -> String {
    // The matches without a named group are found only so that they stay as they are.
    regex!(
        MEMBER = r"(?sx)
            (?<shorthand>\\[dsw])-  # A dash after a shorthand, as in \d-
          | \\.                     # Any other escape
          | \[:\^?[a-z]+:\]         # A name such as [:alpha:]
          | (?<operator>[\[&~])
          | (?<dash>-)-"
    );
    let escape = |found: &Captures| {
        // The dash in `\d-`, and the second dash in `--`, must be ordinary characters.
        if let Some(before_dash) = found.name("shorthand").or(found.name("dash")) {
            format!(r"{}\-", before_dash.as_str())
        } else if let Some(operator) = found.name("operator") {
            format!(r"\{}", operator.as_str())
        } else {
            found[0].to_owned()
        }
    };
    MEMBER.replace_all(members, escape).into_owned()
}

fn ranges_of_class(class: &Class) -> Vec<CharRange> {
    match class {
        Class::Unicode(class) => class
            .iter()
            .map(|range| (range.start(), range.end()))
            .collect(),
        Class::Bytes(class) => {
            // Only a dot or a negated class has a range that ends at byte 255. Those also match every
            // character that is not ASCII, so the range is extended to the last character.
            let to_end = |byte| {
                if byte == u8::MAX {
                    char::MAX
                } else {
                    char::from(byte)
                }
            };
            class
                .iter()
                .map(|range| (range.start().into(), to_end(range.end())))
                .collect()
        }
    }
}

impl PatternTree {
    fn from_syntax(syntax: &Hir) -> Self {
        let convert_all = |parts: &[Hir]| parts.iter().map(Self::from_syntax).collect();
        match syntax.kind() {
            HirKind::Empty | HirKind::Look(_) => Self::Sequence(Vec::new()),
            HirKind::Literal(literal) => {
                let text = String::from_utf8_lossy(&literal.0);
                Self::Sequence(text.chars().map(|c| Self::OneOf(vec![(c, c)])).collect())
            }
            HirKind::Class(class) => Self::OneOf(ranges_of_class(class)),
            HirKind::Repetition(repetition) => Self::Repeat {
                inner: Box::new(Self::from_syntax(&repetition.sub)),
                min: repetition.min as usize,
                max: repetition.max.map_or(usize::MAX, |max| max as usize),
            },
            HirKind::Capture(capture) => Self::from_syntax(&capture.sub),
            HirKind::Concat(parts) => Self::Sequence(convert_all(parts)),
            HirKind::Alternation(parts) => Self::Either(convert_all(parts)),
        }
    }

    /// Returns the class and the allowed lengths of a pattern such as `^[a-z]*$`.
    fn as_repeated_class(&self) -> Option<(&[CharRange], RangeInclusive<usize>)> {
        let Self::Sequence(parts) = self else {
            return None;
        };
        // The first part is the `^`.
        let (class, lengths) = match parts.get(1)? {
            Self::Repeat { inner, min, max } => (&**inner, *min..=*max),
            single => (single, 1..=1),
        };
        match class {
            Self::OneOf(ranges) => Some((ranges, lengths)),
            _ => None,
        }
    }

    fn char_ranges(&self) -> Vec<CharRange> {
        match self {
            Self::OneOf(ranges) => ranges.clone(),
            Self::Sequence(parts) | Self::Either(parts) => {
                parts.iter().flat_map(Self::char_ranges).collect()
            }
            Self::Repeat { inner, .. } => inner.char_ranges(),
        }
    }

    /// Returns the minimum and the maximum length of the strings that this tree describes.
    pub fn lengths(&self) -> (usize, usize) {
        match self {
            Self::OneOf(_) => (1, 1),
            Self::Sequence(parts) => {
                let mut min: usize = 0;
                let mut max: usize = 0;
                for (part_min, part_max) in parts.iter().map(Self::lengths) {
                    min = min.saturating_add(part_min);
                    max = max.saturating_add(part_max);
                }
                (min, max)
            }
            Self::Either(parts) => {
                let mut min = usize::MAX;
                let mut max = 0;
                for (part_min, part_max) in parts.iter().map(Self::lengths) {
                    min = min.min(part_min);
                    max = max.max(part_max);
                }
                (min, max)
            }
            Self::Repeat { inner, min, max } => {
                let (inner_min, inner_max) = inner.lengths();
                (
                    inner_min.saturating_mul(*min),
                    inner_max.saturating_mul(*max),
                )
            }
        }
    }

    fn max_string_count(&self) -> usize {
        match self {
            Self::OneOf(ranges) => ranges
                .iter()
                .map(|&(low, high)| high as usize - low as usize + 1)
                .sum(),
            Self::Sequence(parts) => parts
                .iter()
                .map(Self::max_string_count)
                .fold(1, usize::saturating_mul),
            Self::Either(parts) => parts
                .iter()
                .map(Self::max_string_count)
                .fold(0, usize::saturating_add),
            Self::Repeat { max, .. } if *max >= MAX_COUNTED_REPEATS => usize::MAX,
            Self::Repeat { inner, min, max } => {
                let inner_count = inner.max_string_count();
                (*min..=*max)
                    .map(|times| inner_count.saturating_pow(times as u32))
                    .fold(0, usize::saturating_add)
            }
        }
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_means_what_json_schema_says() {
        for (source, matched, other) in [
            (r"^[()[\]{}]*$", "([]){}", "a"),
            (r"^[a&&b~~]+$", "a&~b", "c"),
            (r"^[\w-.]+$", "a-.", ","),
            (r"^[+--]+$", "+,-", "."),
            (r"^\[[[:alpha:]]\]$", "[x]", "[:]"),
            (r"^[]a]+$", "]a", "b"),
            (r"^[^a]{2}$", "锁\n", "锁"),
            (r"(^a)[bc]$", "ab", "b"),
            (r"^.$", "锁", "\n"),
        ] {
            let pattern = Pattern::new(source).unwrap();
            assert!(
                pattern.matches(matched) && !pattern.matches(other),
                "{source}"
            );
            assert_eq!(pattern.source, source);
        }
    }
}
