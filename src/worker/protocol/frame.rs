//! Frames: the messages that a worker process sends to verdikt while it runs a solution.
//!
//! A frame is a `u32` length, followed by a *payload* of that many bytes. The payload is one byte
//! for the kind of frame, and then a body. [`Frame`] says when each kind is sent.
//!
//! | Kind | Name | Body |
//! |---|---|---|
//! | 0 | ready | None |
//! | 1 | calling | None |
//! | 2 | slow | None |
//! | 3 | answer | `u64` nanoseconds, `i64` peak bytes or -1, one or more [values](super::wire) |
//! | 4 | raised | A description, in UTF-8 |
//! | 5 | out of memory | None |
//! | 6 | too large | None |
//! | 7 | exited | `u64` nanoseconds, `i64` peak bytes, `u64` nanoseconds of CPU time, `i32` wait status, a [notice](super::notice) byte or 0 |
//! | 8 | rejected | The reason, in UTF-8 |
//! | 9 | retiring | None |
//! | 10 | unsupported | None |
//!
//! A call is *announced* if its request asks the worker to say when the call starts. The *marker*
//! is a fixed string of bytes that the worker prints after each call.
//!
//! The worker is either a *driver*, which calls a function, or the *launcher*, which runs a whole
//! program. A driver exits after it has sent *raised*, *out of memory*, *too large* or *rejected*.
//! A *warm worker* takes the launcher's place, and is written in the program's own language.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use super::wire::WireReader;
use crate::model::Value;

const READY: u8 = 0;
const CALLING: u8 = 1;
const SLOW: u8 = 2;
const ANSWER: u8 = 3;
const RAISED: u8 = 4;
const OUT_OF_MEMORY: u8 = 5;
const TOO_LARGE: u8 = 6;
const EXITED: u8 = 7;
const REJECTED: u8 = 8;
const RETIRING: u8 = 9;
const UNSUPPORTED: u8 = 10;

/// A worker sends this as its peak memory if it has not measured its memory.
const UNKNOWN_MEMORY: i64 = -1;

#[derive(Debug, PartialEq)]
pub enum Frame {
    /// The worker has started, and has not yet set up the solution's globals. This is sent once.
    /// verdikt measures the worker's own memory at this point.
    Ready,
    /// The arguments are built, and the clock starts now. This is sent only for an announced call.
    Calling,
    /// A call has just returned, and it either took 1 ms or more, or was announced (even if it was
    /// quick). Its answer follows, and the worker skips the remaining calls of the request.
    Slow,
    /// A function has returned. This is sent after the marker that ends the call's printed output.
    Answer(FunctionAnswer),
    /// From a driver, this means that the solution threw an exception. From the launcher, it means
    /// that the program could not be started.
    Raised(String),
    /// The problem's adapter, which is the user's code around the solution, has called `reject`.
    Rejected(String),
    OutOfMemory,
    /// The answer is larger than [`MAX_ANSWER_BYTES`](super::MAX_ANSWER_BYTES).
    TooLarge,
    /// A whole program has ended. Only the launcher and a warm worker send this.
    Exited(ProgramExit),
    /// A warm worker must be replaced, because the run has left something behind, such as a thread.
    /// *Exited* follows, and the result of the run counts.
    Retiring,
    /// A warm worker cannot run this program as a new process would.
    Unsupported,
}

/// The body of an *answer* frame.
#[derive(Debug, PartialEq)]
pub struct FunctionAnswer {
    pub wall_time: Duration,
    pub memory_bytes: Option<u64>,
    /// The answers. A call may be repeated for timing, so this has the first answer, and then each
    /// answer that differs from the previous one. If the function changes an argument in place,
    /// each answer is the list `[returned, argument]`.
    pub values: Vec<Value>,
    /// Whether any value was sent as a graph of nodes, such as a tree or a linked list.
    pub has_graph: bool,
}

/// The body of an *exited* frame.
#[derive(Debug, PartialEq)]
pub struct ProgramExit {
    pub wall_time: Duration,
    pub memory_bytes: Option<u64>,
    pub cpu_time: Duration,
    pub status: ExitStatus,
    /// The byte with which the program's runtime reported why the program failed, or 0. See
    /// [`notice`](super::notice).
    pub notice: u8,
}

/// Returns the payload of the first frame in `bytes`, or `None` if that frame is incomplete.
pub fn first_payload(bytes: &[u8]) -> Option<&[u8]> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.get(..u32::from_le_bytes(*length) as usize)
}

impl Frame {
    /// Parses a frame's payload. Returns `None` if the payload is malformed, which can happen
    /// because a solution can write anything to the worker's pipe.
    pub fn parse(payload: &[u8]) -> Option<Self> {
        let (&kind, body) = payload.split_first()?;
        let frame = match kind {
            READY => Self::Ready,
            CALLING => Self::Calling,
            SLOW => Self::Slow,
            ANSWER => Self::Answer(parse_answer(body)?),
            RAISED => Self::Raised(String::from_utf8_lossy(body).into_owned()),
            OUT_OF_MEMORY => Self::OutOfMemory,
            TOO_LARGE => Self::TooLarge,
            EXITED => Self::Exited(parse_exit(body)?),
            REJECTED => Self::Rejected(String::from_utf8_lossy(body).into_owned()),
            RETIRING => Self::Retiring,
            UNSUPPORTED => Self::Unsupported,
            _ => return None,
        };
        Some(frame)
    }
}

fn parse_answer(body: &[u8]) -> Option<FunctionAnswer> {
    let mut reader = WireReader::new(body);
    let wall_time = parse_duration(reader.read_array()?);
    let memory_bytes = parse_memory(reader.read_array()?);
    let mut values = vec![reader.read_value()?];
    while !reader.is_at_end() {
        values.push(reader.read_value()?);
    }
    Some(FunctionAnswer {
        wall_time,
        memory_bytes,
        values,
        has_graph: reader.has_read_graph(),
    })
}

fn parse_exit(body: &[u8]) -> Option<ProgramExit> {
    let mut reader = WireReader::new(body);
    Some(ProgramExit {
        wall_time: parse_duration(reader.read_array()?),
        memory_bytes: parse_memory(reader.read_array()?),
        cpu_time: parse_duration(reader.read_array()?),
        status: ExitStatus::from_raw(i32::from_le_bytes(reader.read_array()?)),
        notice: reader.read_byte()?,
    })
}

fn parse_duration(bytes: [u8; 8]) -> Duration {
    Duration::from_nanos(u64::from_le_bytes(bytes))
}

/// Returns `None` for a negative number, such as [`UNKNOWN_MEMORY`].
fn parse_memory(bytes: [u8; 8]) -> Option<u64> {
    u64::try_from(i64::from_le_bytes(bytes)).ok()
}

// The functions below encode the frames that the launcher sends. Drivers have their own encoders.

pub fn encode_ready() -> Vec<u8> {
    encode(READY, &[])
}

pub fn encode_calling() -> Vec<u8> {
    encode(CALLING, &[])
}

pub fn encode_raised(description: &str) -> Vec<u8> {
    encode(RAISED, description.as_bytes())
}

pub fn encode_exited(exit: &ProgramExit) -> Vec<u8> {
    let memory_bytes = match exit.memory_bytes {
        Some(bytes) => bytes as i64,
        None => UNKNOWN_MEMORY,
    };
    let mut body = Vec::new();
    body.extend((exit.wall_time.as_nanos() as u64).to_le_bytes());
    body.extend(memory_bytes.to_le_bytes());
    body.extend((exit.cpu_time.as_nanos() as u64).to_le_bytes());
    body.extend(exit.status.into_raw().to_le_bytes());
    body.push(exit.notice);
    encode(EXITED, &body)
}

fn encode(kind: u8, body: &[u8]) -> Vec<u8> {
    let payload_length = 1 + body.len() as u32;
    let mut frame = payload_length.to_le_bytes().to_vec();
    frame.push(kind);
    frame.extend_from_slice(body);
    frame
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::worker::protocol::{notice, wire};

    #[test]
    fn a_complete_answer_is_parsed_and_a_truncated_answer_is_not() {
        let items = vec![
            Value::Int(-7),
            Value::text("é"),
            Value::List(vec![Value::Null, Value::Float(0.1)]),
        ];
        let mut payload = vec![ANSWER];
        payload.extend(5_u64.to_le_bytes());
        payload.extend((-1_i64).to_le_bytes());
        wire::write_list(&mut payload, &items);

        let expected = Frame::Answer(FunctionAnswer {
            wall_time: Duration::from_nanos(5),
            memory_bytes: None,
            values: vec![Value::List(items)],
            has_graph: false,
        });
        assert_eq!(Frame::parse(&payload), Some(expected));
        for length in 0..payload.len() {
            assert_eq!(Frame::parse(&payload[..length]), None);
        }
    }

    #[test]
    fn an_encoded_exit_is_parsed_back() {
        let exit = ProgramExit {
            wall_time: Duration::from_millis(3),
            memory_bytes: Some(4096),
            cpu_time: Duration::from_millis(2),
            status: ExitStatus::from_raw(libc::SIGABRT),
            notice: notice::OUT_OF_MEMORY,
        };
        let bytes = encode_exited(&exit);
        let payload = first_payload(&bytes).unwrap();
        assert_eq!(Frame::parse(payload), Some(Frame::Exited(exit)));
    }
}
