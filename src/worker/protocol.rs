//! What the harness and a worker say to each other. `docs/internals.md` specifies it.

use std::io::Read;
use std::os::fd::RawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use super::wire::{self, Reader};
use crate::model::Value;
use crate::problem::Interface;

pub const REQUEST_FD: RawFd = 3;
pub const REPLY_FD: RawFd = 4;
/// The same pipe as stdout and stderr, but one that a solution will not close.
pub const MARKER_FD: RawFd = 5;
/// Ends one call's prints. It is not valid UTF-8, so no text holds it.
pub const MARKER: &[u8; 12] = b"\xFF\xC0verdikt\x00\xC1\xFE";
pub const MAX_ANSWER_BYTES: usize = 128 << 20;
/// Length, number of calls, repeats, and flags.
const HEADER_BYTES: usize = 13;
const ANNOUNCE: u8 = 1;
const RELOAD: u8 = 2;
const HOLD: u8 = 4;

pub mod kind {
    pub const READY: u8 = 0;
    pub const CALLING: u8 = 1;
    pub const SLOW: u8 = 2;
    pub const ANSWER: u8 = 3;
    pub const RAISED: u8 = 4;
    pub const OUT_OF_MEMORY: u8 = 5;
    pub const TOO_LARGE: u8 = 6;
    pub const EXITED: u8 = 7;
    pub const REJECTED: u8 = 8;
}

/// What a whole program's runtime may say, on descriptor 3, of why it is about to fail.
pub mod notice {
    pub const NONE: u8 = 0;
    pub const OUT_OF_MEMORY: u8 = b'M';
    pub const STACK_OVERFLOW: u8 = b'S';
}

#[derive(Debug, PartialEq)]
pub enum Frame {
    Ready,
    /// The arguments are built, and the call starts now. Sent only on request.
    Calling,
    /// The call was announced, or took a millisecond. Its answer follows, and the rest of the batch is dropped.
    Slow,
    Answer {
        measured: Measured,
        answers: Vec<Value>,
        has_graph: bool,
    },
    Raised(String),
    /// An adapter has found the solution wrong.
    Rejected(String),
    OutOfMemory,
    TooLarge,
    /// A whole program ended.
    Exited {
        measured: Measured,
        on_cpu: Duration,
        status: ExitStatus,
        notice: u8,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Measured {
    pub time: Duration,
    pub memory_bytes: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct Request {
    pub repeats: u32,
    /// The solution is to be loaded anew first.
    pub reloads: bool,
    /// Quick calls' answers may be sent together. A fault or a print may then be taken for an earlier call's.
    pub holds: bool,
}

impl Request {
    pub const ONCE: Self = Self {
        repeats: 1,
        reloads: false,
        holds: false,
    };
}

/// Calls that travel together.
#[derive(Default)]
pub struct Batch {
    bytes: Vec<u8>,
    calls: usize,
}

impl Batch {
    pub fn calls(&self) -> usize {
        self.calls
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Adds a call, unless that takes a batch of several past `most_bytes`.
    pub fn push(&mut self, interface: &Interface, input: &[Value], most_bytes: usize) -> bool {
        let before = self.size();
        if before > most_bytes {
            return false;
        }
        wire::put_input(&mut self.bytes, interface, input);
        if self.calls > 0 && self.size() > most_bytes {
            self.bytes.truncate(before);
            return false;
        }
        self.calls += 1;
        true
    }

    /// Adds a run of a whole program, with these arguments.
    pub fn push_texts(&mut self, arguments: &[Value]) {
        wire::put_list(&mut self.bytes, arguments);
        self.calls += 1;
    }

    pub fn seal(
        mut self,
        Request {
            repeats,
            reloads,
            holds,
        }: Request,
        announces: bool,
    ) -> Vec<u8> {
        let words = [
            (HEADER_BYTES - 4 + self.size()) as u32,
            self.calls as u32,
            repeats,
        ];
        let flags =
            ANNOUNCE * u8::from(announces) + RELOAD * u8::from(reloads) + HOLD * u8::from(holds);
        self.bytes.splice(
            ..0,
            words.into_iter().flat_map(u32::to_le_bytes).chain([flags]),
        );
        self.bytes
    }
}

/// A whole program's arguments, and whether to announce its start. Nothing once the pipe has closed.
pub fn read_texts(requests: &mut impl Read) -> Option<(Vec<Value>, bool)> {
    let mut header = [0; HEADER_BYTES];
    requests.read_exact(&mut header).ok()?;
    let mut body = vec![0; u32::from_le_bytes(*header.first_chunk()?) as usize + 4 - HEADER_BYTES];
    requests.read_exact(&mut body).ok()?;
    Some((
        Reader::new(&body).value(0)?.items().to_vec(),
        header[HEADER_BYTES - 1] & ANNOUNCE != 0,
    ))
}

pub fn frame(kind: u8, body: &[u8]) -> Vec<u8> {
    [&(1 + body.len() as u32).to_le_bytes()[..], &[kind], body].concat()
}

impl Frame {
    /// Reads what follows a frame's length. A solution can write anything, so this trusts nothing.
    pub fn parse(body: &[u8]) -> Option<Self> {
        let mut reader = Reader::new(body);
        Some(match reader.byte()? {
            kind::READY => Self::Ready,
            kind::CALLING => Self::Calling,
            kind::SLOW => Self::Slow,
            kind::RAISED => Self::Raised(String::from_utf8_lossy(reader.bytes).into_owned()),
            kind::REJECTED => Self::Rejected(String::from_utf8_lossy(reader.bytes).into_owned()),
            kind::OUT_OF_MEMORY => Self::OutOfMemory,
            kind::TOO_LARGE => Self::TooLarge,
            kind::EXITED => {
                let measured = Measured::read(&mut reader)?;
                let on_cpu = Duration::from_nanos(u64::from_le_bytes(reader.take()?));
                let status = ExitStatus::from_raw(i32::from_le_bytes(reader.take()?));
                Self::Exited {
                    measured,
                    on_cpu,
                    status,
                    notice: reader.byte()?,
                }
            }
            kind::ANSWER => {
                let measured = Measured::read(&mut reader)?;
                let mut answers = vec![reader.value(0)?];
                while !reader.bytes.is_empty() {
                    answers.push(reader.value(0)?);
                }
                Self::Answer {
                    measured,
                    answers,
                    has_graph: reader.has_read_graph,
                }
            }
            _ => return None,
        })
    }
}

impl Measured {
    fn read(reader: &mut Reader) -> Option<Self> {
        let time = Duration::from_nanos(u64::from_le_bytes(reader.take()?));
        let memory_bytes = u64::try_from(i64::from_le_bytes(reader.take()?)).ok();
        Some(Self { time, memory_bytes })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_answer_is_read_and_no_cut_of_it_is() {
        let values = vec![
            Value::Int(-7),
            Value::text("é"),
            Value::List(vec![Value::Null, Value::Float(0.1)]),
        ];
        let mut body = [
            &[kind::ANSWER][..],
            &5_u64.to_le_bytes(),
            &(-1_i64).to_le_bytes(),
        ]
        .concat();
        wire::put_list(&mut body, &values);
        let measured = Measured {
            time: Duration::from_nanos(5),
            memory_bytes: None,
        };
        assert_eq!(
            Frame::parse(&body),
            Some(Frame::Answer {
                measured,
                answers: vec![Value::List(values)],
                has_graph: false
            })
        );
        assert!((0..body.len()).all(|end| Frame::parse(&body[..end]).is_none()));
    }
}
