use std::ops::RangeInclusive;

use itertools::Itertools;
use regex_lite::{Captures, Regex};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

/// A regular expression as JSON Schema means it: unanchored, with ASCII `\d`, `\w` and `\s`.
#[derive(Debug, Clone)]
pub struct Pattern {
    pub source: String,
    pub shape: Shape,
    matcher: Regex,
    is_anchored: bool,
    /// It is anchored, and its shape says all else about it.
    is_plain: bool,
}

type Ranges = [(char, char)];

/// The strings that a pattern describes, in a form that they can be built from.
#[derive(Debug, Clone)]
pub enum Shape {
    /// Inclusive ranges.
    OneOf(Vec<(char, char)>),
    Sequence(Vec<Shape>),
    Either(Vec<Shape>),
    Repeat {
        inner: Box<Shape>,
        least: usize,
        most: usize,
    },
}

impl Pattern {
    pub fn new(source: &str) -> Result<Self, String> {
        let plain = with_plain_classes(source);
        let matcher = Regex::new(&plain).map_err(|error| error.to_string())?;
        let parse = |unicode| {
            ParserBuilder::new()
                .unicode(unicode)
                .utf8(false)
                .build()
                .parse(&plain)
                .ok()
        };
        let syntax = parse(false)
            .or_else(|| parse(true))
            .ok_or("it mixes `\\d`, `\\w` or `\\s` with a non-ASCII class")?;
        let properties = syntax.properties();
        let is_anchored = properties.look_set_prefix().contains(Look::Start)
            && properties.look_set_suffix().contains(Look::End);
        let is_look = |part: &Hir| matches!(part.kind(), HirKind::Look(_));
        let has_one_part =
            matches!(syntax.kind().subs(), [start, _, end] if is_look(start) && is_look(end));
        let is_plain =
            is_anchored && has_one_part && properties.look_set().len() == 2 && source.is_ascii();
        Ok(Self {
            source: source.to_owned(),
            matcher,
            shape: Shape::of(&syntax),
            is_anchored,
            is_plain,
        })
    }

    pub fn matches(&self, text: &str) -> bool {
        // An alphabet is by far the commonest pattern, and the matcher takes many times as long over one.
        let Some((ranges, lengths)) = self.shape.repeated_class().filter(|_| self.is_plain) else {
            return self.matcher.is_match(text);
        };
        let is_allowed = |character| {
            ranges
                .iter()
                .any(|&(low, high)| (low..=high).contains(&character))
        };
        text.chars().all(is_allowed) && lengths.contains(&text.chars().count())
    }

    /// Where each match ends.
    pub fn ends_in(&self, text: &str) -> Vec<usize> {
        self.matcher
            .find_iter(text)
            .map(|found| found.end())
            .collect()
    }

    /// The ranges of the characters that a matching string is made of. It is empty if there may be any others.
    pub fn alphabet(&self) -> Vec<(char, char)> {
        let ranges = self
            .shape
            .classes()
            .into_iter()
            .filter(|_| self.is_anchored)
            .sorted();
        ranges
            .coalesce(|one, next| {
                if next.0 <= one.1 {
                    Ok((one.0, one.1.max(next.1)))
                } else {
                    Err((one, next))
                }
            })
            .collect()
    }

    /// The fewest and the most characters that a matching string can have.
    pub fn lengths(&self) -> (usize, usize) {
        let (least, most) = self.shape.lengths();
        (least, if self.is_anchored { most } else { usize::MAX })
    }

    /// At least as many as the strings that match.
    pub fn most_strings(&self) -> usize {
        if self.is_anchored {
            self.shape.most_strings()
        } else {
            usize::MAX
        }
    }
}

/// Escapes what is an ordinary character in a JSON Schema class, but an operator in Rust's.
fn with_plain_classes(source: &str) -> String {
    const ESCAPE_OR_CLASS: &str = r"(?s)\\.|(\[\^?\]?)((?:\\.|\[:\^?[a-z]+:\]|[^\]\\])*)\]";
    const KEPT_OR_OPERATOR: &str = r"(?s)(\\[dsw])-|\\.|\[:\^?[a-z]+:\]|([\[&~])|(-)-";
    let [classes, members] =
        [ESCAPE_OR_CLASS, KEPT_OR_OPERATOR].map(|ours| Regex::new(ours).expect("valid"));
    let member = |found: &Captures| match (found.get(1).or(found.get(3)), found.get(2)) {
        (Some(before_dash), _) => format!(r"{}\-", before_dash.as_str()),
        (_, Some(operator)) => format!(r"\{}", operator.as_str()),
        _ => found[0].to_owned(),
    };
    let class = |found: &Captures| match found.get(1) {
        _ if &found[0] == "[^]" => r"[\s\S]".to_owned(),
        _ if &found[0] == "[]" => r"(?:\b\B)".to_owned(),
        Some(opening) => format!(
            "{}{}]",
            opening.as_str(),
            members.replace_all(&found[2], member)
        ),
        None => found[0].to_owned(),
    };
    classes.replace_all(source, class).into_owned()
}

impl Shape {
    fn of(syntax: &Hir) -> Self {
        let all = |parts: &[Hir]| parts.iter().map(Self::of).collect();
        match syntax.kind() {
            HirKind::Empty | HirKind::Look(_) => Self::Sequence(Vec::new()),
            HirKind::Literal(literal) => Self::Sequence(
                String::from_utf8_lossy(&literal.0)
                    .chars()
                    .map(|c| Self::OneOf(vec![(c, c)]))
                    .collect(),
            ),
            HirKind::Class(Class::Unicode(class)) => Self::OneOf(
                class
                    .iter()
                    .map(|range| (range.start(), range.end()))
                    .collect(),
            ),
            HirKind::Class(Class::Bytes(class)) => {
                // Only a negated class or a dot reaches the last byte, and those match any script.
                let end = |byte| {
                    if byte == u8::MAX {
                        char::MAX
                    } else {
                        char::from(byte)
                    }
                };
                Self::OneOf(
                    class
                        .iter()
                        .map(|range| (range.start().into(), end(range.end())))
                        .collect(),
                )
            }
            HirKind::Repetition(repetition) => Self::Repeat {
                inner: Box::new(Self::of(&repetition.sub)),
                least: repetition.min as usize,
                most: repetition.max.map_or(usize::MAX, |most| most as usize),
            },
            HirKind::Capture(capture) => Self::of(&capture.sub),
            HirKind::Concat(parts) => Self::Sequence(all(parts)),
            HirKind::Alternation(parts) => Self::Either(all(parts)),
        }
    }

    /// The class and the lengths of `^[a-z]*$`.
    fn repeated_class(&self) -> Option<(&Ranges, RangeInclusive<usize>)> {
        let Self::Sequence(parts) = self else {
            return None;
        };
        let (class, lengths) = match parts.get(1)? {
            Self::Repeat { inner, least, most } => (&**inner, *least..=*most),
            once => (once, 1..=1),
        };
        if let Self::OneOf(ranges) = class {
            Some((ranges, lengths))
        } else {
            None
        }
    }

    fn classes(&self) -> Vec<(char, char)> {
        match self {
            Self::OneOf(ranges) => ranges.clone(),
            Self::Sequence(parts) | Self::Either(parts) => {
                parts.iter().flat_map(Self::classes).collect()
            }
            Self::Repeat { inner, .. } => inner.classes(),
        }
    }

    pub fn lengths(&self) -> (usize, usize) {
        match self {
            Self::OneOf(_) => (1, 1),
            Self::Sequence(parts) => {
                let lengths = parts.iter().map(Self::lengths);
                lengths.fold((0, 0), |a, b| {
                    (a.0.saturating_add(b.0), a.1.saturating_add(b.1))
                })
            }
            Self::Either(parts) => parts
                .iter()
                .map(Self::lengths)
                .fold((usize::MAX, 0), |a, b| (a.0.min(b.0), a.1.max(b.1))),
            Self::Repeat { inner, least, most } => {
                let each = inner.lengths();
                (each.0.saturating_mul(*least), each.1.saturating_mul(*most))
            }
        }
    }

    fn most_strings(&self) -> usize {
        match self {
            Self::OneOf(ranges) => ranges
                .iter()
                .map(|&(low, high)| high as usize - low as usize + 1)
                .sum(),
            Self::Sequence(parts) => parts
                .iter()
                .map(Self::most_strings)
                .fold(1, usize::saturating_mul),
            Self::Either(parts) => parts
                .iter()
                .map(Self::most_strings)
                .fold(0, usize::saturating_add),
            Self::Repeat { most: 10_000.., .. } => usize::MAX,
            Self::Repeat { inner, least, most } => {
                let each = inner.most_strings();
                (*least..=*most)
                    .map(|times| each.saturating_pow(times as u32))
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
