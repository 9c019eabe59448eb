use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

/// A regular expression as JSON Schema means it: unanchored, with ASCII `\d`, `\w` and `\s`.
#[derive(Debug, Clone)]
pub struct Pattern {
    matcher: regex_lite::Regex,
    shape: Shape,
    is_anchored: bool,
}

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
        let matcher = regex_lite::Regex::new(source).map_err(|error| error.to_string())?;
        let parse = |unicode| ParserBuilder::new().unicode(unicode).utf8(false).build().parse(source).ok();
        let syntax = parse(false)
            .or_else(|| parse(true))
            .ok_or("it mixes `\\d`, `\\w` or `\\s` with a non-ASCII class")?;
        let properties = syntax.properties();
        let is_anchored = properties.look_set_prefix().contains(Look::Start)
            && properties.look_set_suffix().contains(Look::End);
        Ok(Self { matcher, shape: Shape::of(&syntax), is_anchored })
    }

    pub fn source(&self) -> &str {
        self.matcher.as_str()
    }

    pub fn matches(&self, text: &str) -> bool {
        self.matcher.is_match(text)
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The fewest and the most characters that a matching string can have.
    pub fn lengths(&self) -> (usize, usize) {
        let (least, most) = self.shape.lengths();
        (least, if self.is_anchored { most } else { usize::MAX })
    }

    /// At least as many as the strings that match.
    pub fn most_strings(&self) -> usize {
        if self.is_anchored { self.shape.most_strings() } else { usize::MAX }
    }
}

impl Shape {
    fn of(syntax: &Hir) -> Self {
        let all = |parts: &[Hir]| parts.iter().map(Self::of).collect();
        match syntax.kind() {
            HirKind::Empty | HirKind::Look(_) => Self::Sequence(Vec::new()),
            HirKind::Literal(literal) => Self::Sequence(
                String::from_utf8_lossy(&literal.0).chars().map(|c| Self::OneOf(vec![(c, c)])).collect(),
            ),
            HirKind::Class(Class::Unicode(class)) => {
                Self::OneOf(class.iter().map(|range| (range.start(), range.end())).collect())
            }
            HirKind::Class(Class::Bytes(class)) => {
                // Only a negated class or a dot reaches the last byte, and those match any script.
                let end = |byte| if byte == u8::MAX { char::MAX } else { char::from(byte) };
                Self::OneOf(class.iter().map(|range| (range.start().into(), end(range.end()))).collect())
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

    pub fn lengths(&self) -> (usize, usize) {
        match self {
            Self::OneOf(_) => (1, 1),
            Self::Sequence(parts) => parts
                .iter()
                .map(Self::lengths)
                .fold((0, 0), |a, b| (a.0.saturating_add(b.0), a.1.saturating_add(b.1))),
            Self::Either(parts) => {
                parts.iter().map(Self::lengths).fold((usize::MAX, 0), |a, b| (a.0.min(b.0), a.1.max(b.1)))
            }
            Self::Repeat { inner, least, most } => {
                let each = inner.lengths();
                (each.0.saturating_mul(*least), each.1.saturating_mul(*most))
            }
        }
    }

    fn most_strings(&self) -> usize {
        match self {
            Self::OneOf(ranges) => ranges.iter().map(|&(low, high)| high as usize - low as usize + 1).sum(),
            Self::Sequence(parts) => parts.iter().map(Self::most_strings).fold(1, usize::saturating_mul),
            Self::Either(parts) => parts.iter().map(Self::most_strings).fold(0, usize::saturating_add),
            Self::Repeat { most: 10_000.., .. } => usize::MAX,
            Self::Repeat { inner, least, most } => {
                let each = inner.most_strings();
                (*least..=*most).map(|times| each.saturating_pow(times as u32)).fold(0, usize::saturating_add)
            }
        }
    }
}
