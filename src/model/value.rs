use std::cmp::Ordering;
use std::fmt::{self, Write};

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// An argument or an answer, in the shape that JSON gives it. Trees (in level order) and linked
/// lists are flat lists, so their depth never becomes our recursion.
#[derive(Debug, Clone)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Box<str>),
    /// A text that is not UTF-8, as a program's input or output may be.
    Bytes(Box<[u8]>),
    List(Vec<Value>),
    /// Describes an answer that has no JSON form, such as a Python set. It matches nothing.
    Foreign(Box<str>),
}

impl Value {
    pub fn text(text: impl Into<Box<str>>) -> Self {
        Self::Text(text.into())
    }

    pub fn foreign(description: impl Into<Box<str>>) -> Self {
        Self::Foreign(description.into())
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes)
            .map_or_else(|error| Self::Bytes(error.into_bytes().into()), Self::text)
    }

    /// A program's input or answer from a file, in which CRLF stands for LF.
    pub fn with_lf(text: &str) -> Self {
        Self::text(text.replace("\r\n", "\n"))
    }

    /// The elements of a list; none for anything else.
    pub fn items(&self) -> &[Value] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    pub fn items_mut(&mut self) -> &mut [Value] {
        match self {
            Self::List(items) => items,
            _ => &mut [],
        }
    }

    pub fn into_items(self) -> Vec<Value> {
        if let Self::List(items) = self {
            items
        } else {
            Vec::new()
        }
    }

    /// The text of a string; empty for anything else.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Text(text) => text,
            _ => "",
        }
    }

    pub fn as_bytes(&self) -> &[u8] {
        if let Self::Bytes(bytes) = self {
            bytes
        } else {
            self.as_str().as_bytes()
        }
    }

    /// Whether it is free of NaN and infinities, which JSON cannot hold.
    pub fn is_finite(&self) -> bool {
        !matches!(self, Self::Float(number) if !number.is_finite())
            && self.items().iter().all(Self::is_finite)
    }

    /// How many scalars and characters it holds.
    pub fn size(&self) -> usize {
        match self {
            Self::List(items) => Self::size_of_all(items),
            Self::Text(text) => text.chars().count(),
            Self::Bytes(bytes) => bytes.len(),
            _ => 1,
        }
    }

    /// About how many bytes of memory it takes.
    pub fn footprint(&self) -> usize {
        size_of::<Self>()
            + self.as_bytes().len()
            + self.items().iter().map(Self::footprint).sum::<usize>()
    }

    /// A hash, which for different values is as good as never the same.
    pub fn fingerprint(&self, seed: u64) -> u64 {
        let mixed = |bits: u64| xxh3_64_with_seed(&bits.to_le_bytes(), seed);
        match self {
            Self::Bool(flag) => mixed((*flag).into()),
            Self::Int(number) => mixed(*number as u64),
            Self::Float(number) => mixed(number.to_bits()),
            Self::List(items) => items.iter().fold(mixed(items.len() as u64), |seed, item| {
                item.fingerprint(seed)
            }),
            _ => xxh3_64_with_seed(self.as_bytes(), seed),
        }
    }

    pub fn fingerprint_of_all(values: &[Self]) -> u64 {
        values.iter().fold(0, |seed, value| value.fingerprint(seed))
    }

    /// That of a string or a list, and 0 for anything else.
    pub fn length(&self) -> usize {
        self.items().len().max(self.as_str().chars().count())
    }

    pub fn size_of_all(values: &[Self]) -> usize {
        values.iter().map(Self::size).sum()
    }

    /// Its JSON, cut off after about `most_chars`, at a cost that does not grow with its size.
    pub fn brief(&self, most_chars: usize) -> String {
        let mut bounded = Bounded {
            text: String::new(),
            room: most_chars,
        };
        if write!(bounded, "{self}").is_ok() {
            return bounded.text;
        }
        match self {
            Self::List(items) => format!("{}… ({} long)", bounded.text, items.len()),
            Self::Text(text) => format!("{}… ({} bytes)", bounded.text, text.len()),
            _ => bounded.text + "…",
        }
    }

    pub fn brief_all(values: &[Self], most_chars: usize) -> String {
        values
            .iter()
            .map(|value| value.brief(most_chars))
            .join(", ")
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Null => 0,
            Self::Bool(_) => 1,
            Self::Int(_) => 2,
            Self::Float(_) => 3,
            Self::Text(_) => 4,
            Self::List(_) => 5,
            Self::Bytes(_) => 6,
            Self::Foreign(_) => 7,
        }
    }
}

struct Bounded {
    text: String,
    room: usize,
}

impl Write for Bounded {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        for c in piece.chars() {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            self.text.push(c);
        }
        Ok(())
    }
}

/// Compact JSON, except that non-finite numbers and foreign values show what they are.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Text(text) => f.write_str(&serde_json::to_string(text).map_err(|_| fmt::Error)?),
            Self::Bytes(bytes) => write!(f, "<bytes that are not UTF-8: {}>", bytes.escape_ascii()),
            Self::Foreign(description) => write!(f, "<{description}>"),
            Self::List(items) => write!(f, "[{}]", items.iter().format(",")),
        }
    }
}

impl serde::Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(flag) => flag.serialize(serializer),
            Self::Int(number) => number.serialize(serializer),
            Self::Float(number) if number.is_finite() => number.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Float(_) | Self::Bytes(_) | Self::Foreign(_) => serializer.collect_str(self),
        }
    }
}

/// A total order, for sorting and sets. Judging has its own, looser equality.
impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            // Adding zero makes -0.0 and 0.0 one value.
            (Self::Float(a), Self::Float(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
            (Self::Text(a), Self::Text(b)) | (Self::Foreign(a), Self::Foreign(b)) => a.cmp(b),
            (Self::Bytes(a), Self::Bytes(b)) => a.cmp(b),
            (Self::List(a), Self::List(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}
