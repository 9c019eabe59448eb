//! What the harness and a driver say to each other. `docs/internals.md` specifies it.

use std::os::fd::RawFd;
use std::time::Duration;

use crate::model::Value;

pub const REQUEST_FD: RawFd = 3;
pub const REPLY_FD: RawFd = 4;
/// The same pipe as stdout and stderr, but one that a solution will not close.
pub const MARKER_FD: RawFd = 5;
/// Ends one call's prints. It is not valid UTF-8, so no text holds it.
pub const MARKER: &[u8; 12] = b"\xFF\xC0verdikt\x00\xC1\xFE";
pub const MOST_ANSWER_BYTES: usize = 128 << 20;
/// Room for an expected value at the deepest, within a pair, within a class's results.
const MOST_DEPTH: usize = 256;

pub mod tag {
    pub const NULL: u8 = 0;
    pub const FALSE: u8 = 1;
    pub const TRUE: u8 = 2;
    pub const INT: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const TEXT: u8 = 5;
    pub const LIST: u8 = 6;
    pub const FOREIGN: u8 = 7;
}

pub mod kind {
    pub const READY: u8 = 0;
    pub const CALLING: u8 = 1;
    pub const SLOW: u8 = 2;
    pub const ANSWER: u8 = 3;
    pub const RAISED: u8 = 4;
    pub const OUT_OF_MEMORY: u8 = 5;
    pub const TOO_LARGE: u8 = 6;
    pub const EXITED: u8 = 7;
}

#[derive(Debug, PartialEq)]
pub enum Frame {
    Ready,
    /// The arguments are built, and the call starts now. Sent only on request.
    Calling,
    /// The call took a millisecond or more. Its answer follows, and the rest of the batch is dropped.
    Slow,
    Answer(Measured, Vec<Value>),
    Raised(String),
    OutOfMemory,
    TooLarge,
    /// A whole program failed, with this wait status.
    Exited(Measured, i32),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Measured {
    pub time: Duration,
    pub memory_bytes: Option<u64>,
}

/// Calls that travel together.
pub struct Batch {
    bytes: Vec<u8>,
    calls: usize,
}

impl Batch {
    /// Length, number of calls, repeats, and whether to announce.
    pub const HEADER_BYTES: usize = 13;

    pub fn new() -> Self {
        Self { bytes: vec![0; Self::HEADER_BYTES], calls: 0 }
    }

    pub fn calls(&self) -> usize {
        self.calls
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Adds a call, unless that takes a batch of several past `most_bytes`.
    pub fn push(&mut self, input: &[Value], most_bytes: usize) -> bool {
        let before = self.size();
        put_list(&mut self.bytes, input);
        let fits = self.calls == 0 || self.size() <= most_bytes;
        if fits {
            self.calls += 1
        } else {
            self.bytes.truncate(before)
        }
        fits
    }

    pub fn seal(mut self, repeats: u32, announce: bool) -> Vec<u8> {
        let words = [self.size() as u32 - 4, self.calls as u32, repeats];
        self.bytes[..12].copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
        self.bytes[12] = announce.into();
        self.bytes
    }
}

pub fn put_head(bytes: &mut Vec<u8>, tag: u8, length: usize) {
    bytes.push(tag);
    bytes.extend_from_slice(&(length as u32).to_le_bytes());
}

fn put_list(bytes: &mut Vec<u8>, items: &[Value]) {
    put_head(bytes, tag::LIST, items.len());
    for item in items {
        let mut word = |tag, word: [u8; 8]| {
            let mut tagged = [tag; 9];
            tagged[1..].copy_from_slice(&word);
            bytes.extend_from_slice(&tagged);
        };
        match item {
            Value::Int(number) => word(tag::INT, number.to_le_bytes()),
            Value::Float(number) => word(tag::FLOAT, number.to_le_bytes()),
            Value::Null | Value::Foreign(_) => bytes.push(tag::NULL),
            Value::Bool(flag) => bytes.push(if *flag { tag::TRUE } else { tag::FALSE }),
            Value::List(items) => put_list(bytes, items),
            Value::Text(text) => {
                put_head(bytes, tag::TEXT, text.len());
                bytes.extend_from_slice(text.as_bytes());
            }
        }
    }
}

impl Frame {
    /// Reads what follows a frame's length. A solution can write anything, so this trusts nothing.
    pub fn parse(body: &[u8]) -> Option<Self> {
        let mut reader = Reader(body);
        Some(match reader.take::<1>()?[0] {
            kind::READY => Self::Ready,
            kind::CALLING => Self::Calling,
            kind::SLOW => Self::Slow,
            kind::RAISED => Self::Raised(String::from_utf8_lossy(reader.0).into_owned()),
            kind::OUT_OF_MEMORY => Self::OutOfMemory,
            kind::TOO_LARGE => Self::TooLarge,
            kind::EXITED => Self::Exited(reader.measured()?, i32::from_le_bytes(reader.take()?)),
            kind::ANSWER => {
                let measured = reader.measured()?;
                let mut answers = vec![reader.value(0)?];
                while !reader.0.is_empty() {
                    answers.push(reader.value(0)?);
                }
                Self::Answer(measured, answers)
            }
            _ => return None,
        })
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (head, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*head)
    }

    /// Each unit of a length takes at least a byte, which bounds what a lie can allocate.
    fn length(&mut self) -> Option<usize> {
        Some(u32::from_le_bytes(self.take()?) as usize).filter(|&length| length <= self.0.len())
    }

    fn measured(&mut self) -> Option<Measured> {
        let time = Duration::from_nanos(u64::from_le_bytes(self.take()?));
        let memory_bytes = u64::try_from(i64::from_le_bytes(self.take()?)).ok();
        Some(Measured { time, memory_bytes })
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        Some(match self.take::<1>()?[0] {
            tag::NULL => Value::Null,
            tag::FALSE => Value::Bool(false),
            tag::TRUE => Value::Bool(true),
            tag::INT => Value::Int(i64::from_le_bytes(self.take()?)),
            tag::FLOAT => Value::Float(f64::from_le_bytes(self.take()?)),
            tag @ (tag::TEXT | tag::FOREIGN) => {
                let length = self.length()?;
                let bytes = self.0.split_off(..length)?;
                match str::from_utf8(bytes) {
                    Ok(text) if tag == tag::TEXT => Value::text(text),
                    Ok(description) => Value::Foreign(description.into()),
                    Err(error) => {
                        let from_fault = &bytes[error.valid_up_to().saturating_sub(20)..];
                        let shown = from_fault[..from_fault.len().min(40)].escape_ascii();
                        Value::Foreign(format!("bytes that are not UTF-8: {shown}").into())
                    }
                }
            }
            tag::LIST if depth < MOST_DEPTH => {
                let length = self.length()?;
                let mut items = Vec::with_capacity(length);
                for _ in 0..length {
                    items.push(self.value(depth + 1)?);
                }
                Value::List(items)
            }
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_answer_is_read_and_no_cut_of_it_is() {
        let values =
            vec![Value::Int(-7), Value::text("é"), Value::List(vec![Value::Null, Value::Float(0.1)])];
        let mut body = [&[kind::ANSWER][..], &5_u64.to_le_bytes(), &(-1_i64).to_le_bytes()].concat();
        put_list(&mut body, &values);
        let measured = Measured { time: Duration::from_nanos(5), memory_bytes: None };
        assert_eq!(Frame::parse(&body), Some(Frame::Answer(measured, vec![Value::List(values)])));
        assert!((0..body.len()).all(|end| Frame::parse(&body[..end]).is_none()));
    }
}
