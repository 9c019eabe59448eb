//! The arguments and the answers of all problems, as one type.

use std::cmp::Ordering;
use std::fmt::{self, Write};

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// An argument or an answer, structured as it is in JSON.
///
/// A tree or a linked list is a flat list here, so even a very deep tree cannot overflow verdikt's
/// stack.
#[derive(Debug, Clone)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Box<str>),
    /// The input or the output of a program, when it is not valid UTF-8.
    Bytes(Box<[u8]>),
    List(Vec<Value>),
    /// A description of an answer that JSON cannot hold, such as a Python set. The judge never
    /// accepts such an answer.
    Unrepresentable(Box<str>),
}

impl Value {
    pub fn text(text: impl Into<Box<str>>) -> Self {
        Self::Text(text.into())
    }

    pub fn unrepresentable(description: impl Into<Box<str>>) -> Self {
        Self::Unrepresentable(description.into())
    }

    /// Returns `Text` if the bytes are valid UTF-8, and `Bytes` otherwise.
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        match String::from_utf8(bytes) {
            Ok(text) => Self::text(text),
            Err(error) => Self::Bytes(error.into_bytes().into()),
        }
    }

    /// Returns the text with each CRLF replaced by LF, so that a file saved on Windows gives a
    /// program the same input as a file saved on Linux.
    pub fn text_with_lf(text: &str) -> Self {
        Self::text(text.replace("\r\n", "\n"))
    }

    /// Returns the items of a list. Any other value has no items.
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
        match self {
            Self::List(items) => items,
            _ => Vec::new(),
        }
    }

    /// Returns the contents of a `Text`, or an empty string for any other value.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Text(text) => text,
            _ => "",
        }
    }

    /// Returns the contents of a `Text` or of `Bytes`, or no bytes for any other value.
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            _ => self.as_str().as_bytes(),
        }
    }

    /// Returns false if the value holds a NaN or an infinity, which JSON cannot store.
    pub fn is_finite(&self) -> bool {
        match self {
            Self::Float(number) => number.is_finite(),
            Self::List(items) => items.iter().all(Self::is_finite),
            _ => true,
        }
    }

    /// Returns the number of a list's items or of a string's characters, and 0 for any other value.
    pub fn length(&self) -> usize {
        match self {
            Self::List(items) => items.len(),
            Self::Text(text) => text.chars().count(),
            _ => 0,
        }
    }

    /// Counts the numbers, characters and other single values in this value, at every depth.
    pub fn size(&self) -> usize {
        match self {
            Self::List(items) => Self::size_of_all(items),
            Self::Text(text) => text.chars().count(),
            Self::Bytes(bytes) => bytes.len(),
            _ => 1,
        }
    }

    pub fn size_of_all(values: &[Self]) -> usize {
        values.iter().map(Self::size).sum()
    }

    /// Estimates how many bytes of memory the value takes.
    pub fn memory_bytes(&self) -> usize {
        let bytes_of_items: usize = self.items().iter().map(Self::memory_bytes).sum();
        size_of::<Self>() + self.as_bytes().len() + bytes_of_items
    }

    /// Returns a 64-bit hash. Two different values of one type almost never have the same hash.
    pub fn fingerprint(&self, seed: u64) -> u64 {
        let hash_number = |bits: u64| xxh3_64_with_seed(&bits.to_le_bytes(), seed);
        match self {
            Self::Bool(flag) => hash_number((*flag).into()),
            Self::Int(number) => hash_number(*number as u64),
            Self::Float(number) => hash_number(number.to_bits()),
            Self::List(items) => {
                let mut hash = hash_number(items.len() as u64);
                for item in items {
                    hash = item.fingerprint(hash);
                }
                hash
            }
            _ => xxh3_64_with_seed(self.as_bytes(), seed),
        }
    }

    pub fn fingerprint_of_all(values: &[Self]) -> u64 {
        values.iter().fold(0, |hash, value| value.fingerprint(hash))
    }

    /// Returns the value as JSON for a message, cut off after `max_chars` characters. A long list
    /// is not written out in full first.
    pub fn excerpt(&self, max_chars: usize) -> String {
        let mut writer = LimitedWriter {
            text: String::new(),
            chars_left: max_chars,
        };
        if write!(writer, "{self}").is_ok() {
            return writer.text;
        }
        match self {
            Self::List(items) => format!("{}… ({} long)", writer.text, items.len()),
            Self::Text(text) => format!("{}… ({} bytes)", writer.text, text.len()),
            _ => writer.text + "…",
        }
    }

    /// Joins the excerpts of several values with commas.
    pub fn excerpt_of_all(values: &[Self], max_chars: usize) -> String {
        let excerpts: Vec<String> = values
            .iter()
            .map(|value| value.excerpt(max_chars))
            .collect();
        excerpts.join(", ")
    }

    /// Gives the order between values of different variants.
    fn rank(&self) -> u8 {
        match self {
            Self::Null => 0,
            Self::Bool(_) => 1,
            Self::Int(_) => 2,
            Self::Float(_) => 3,
            Self::Text(_) => 4,
            Self::List(_) => 5,
            Self::Bytes(_) => 6,
            Self::Unrepresentable(_) => 7,
        }
    }
}

/// Collects text, and fails once it is full. The failure stops the formatting early.
struct LimitedWriter {
    text: String,
    chars_left: usize,
}

impl Write for LimitedWriter {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        for character in piece.chars() {
            if self.chars_left == 0 {
                return Err(fmt::Error);
            }
            self.chars_left -= 1;
            self.text.push(character);
        }
        Ok(())
    }
}

/// Writes compact JSON. A value that JSON cannot hold is described instead.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Text(text) => f.write_str(&serde_json::to_string(text).map_err(|_| fmt::Error)?),
            Self::Bytes(bytes) => write!(f, "<bytes that are not UTF-8: {}>", bytes.escape_ascii()),
            Self::Unrepresentable(description) => write!(f, "<{description}>"),
            Self::List(items) => {
                f.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        f.write_char(',')?;
                    }
                    item.fmt(f)?;
                }
                f.write_char(']')
            }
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
            Self::Float(_) | Self::Bytes(_) | Self::Unrepresentable(_) => {
                serializer.collect_str(self)
            }
        }
    }
}

/// This exact order is for sorting and for sets. The judge compares answers by its own rules, which
/// allow a tolerance and may ignore the order of items.
impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            // Adding zero turns -0.0 into 0.0, so that the two are equal.
            (Self::Float(a), Self::Float(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
            (Self::Text(a), Self::Text(b))
            | (Self::Unrepresentable(a), Self::Unrepresentable(b)) => a.cmp(b),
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
