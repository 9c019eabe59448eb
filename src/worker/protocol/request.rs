//! Requests: the messages in which verdikt asks a worker process to call a solution.
//!
//! | Field | Type |
//! |---|---|
//! | The length of the rest of the request | `u32` |
//! | The number of calls | `u32` |
//! | How often to repeat each call | `u32` |
//! | Flags: 1 is *announce*, 2 is *reload* and 4 is *hold*. See [`RequestOptions`] | `u8` |
//! | The arguments | One list for each call, encoded by [`wire`] |
//!
//! If the solution is a class, a call has two arguments: the list of operations, such as
//! `["Stack", "push"]`, and a list that has the arguments of each operation, such as `[[], [5]]`.
//!
//! The worker is either a *driver*, which is our code that calls a function or a class, or the
//! *launcher*, which runs a whole program that reads standard input.

use std::io::Read;

use super::LENGTH_BYTES;
use super::wire::{self, WireReader};
use crate::model::Value;
use crate::problem::Interface;

/// The size of the fields before the arguments.
const HEADER_BYTES: usize = 3 * size_of::<u32>() + 1;

const ANNOUNCE: u8 = 1;
const RELOAD: u8 = 2;
const HOLD: u8 = 4;

/// How the worker should make the calls of a request.
#[derive(Clone, Copy)]
pub struct RequestOptions {
    pub repeats: u32,
    /// The worker must send the message *calling* when its preparations are over and the call
    /// starts. An announced call is the only call in its request.
    pub announce_start: bool,
    /// The driver must load the solution again before the call, which resets its global state.
    /// Only the drivers for Java and Python can do that.
    pub reload: bool,
    /// The driver may delay the answers of very quick calls until the request ends, as Rust's
    /// driver does. It then also delays the markers, which are the bytes that separate the printed
    /// text of the calls. That is faster, but a crash or a print may then seem to belong to an
    /// earlier call.
    pub hold_answers: bool,
}

impl RequestOptions {
    pub const SINGLE_CALL: Self = Self {
        repeats: 1,
        announce_start: false,
        reload: false,
        hold_answers: false,
    };

    fn flags(self) -> u8 {
        let mut flags = 0;
        if self.announce_start {
            flags |= ANNOUNCE;
        }
        if self.reload {
            flags |= RELOAD;
        }
        if self.hold_answers {
            flags |= HOLD;
        }
        flags
    }
}

/// The encoded arguments of the calls that will be sent in one request.
#[derive(Default)]
pub struct Batch {
    bytes: Vec<u8>,
    call_count: usize,
}

impl Batch {
    pub fn call_count(&self) -> usize {
        self.call_count
    }

    pub fn byte_count(&self) -> usize {
        self.bytes.len()
    }

    /// Adds a call of a function or a class. Returns `false`, and adds nothing, if the batch would
    /// be larger than `max_bytes`. The first call is always added, however large it is.
    pub fn try_push(&mut self, interface: &Interface, input: &[Value], max_bytes: usize) -> bool {
        let old_length = self.bytes.len();
        if old_length > max_bytes {
            return false;
        }
        wire::write_input(&mut self.bytes, interface, input);
        if self.call_count > 0 && self.bytes.len() > max_bytes {
            self.bytes.truncate(old_length);
            return false;
        }
        self.call_count += 1;
        true
    }

    /// Adds one run of a whole program, with these command-line arguments.
    pub fn push_program_run(&mut self, arguments: &[Value]) {
        wire::write_list(&mut self.bytes, arguments);
        self.call_count += 1;
    }

    /// Puts the header in front of the arguments, and returns the complete request.
    pub fn into_request(mut self, options: RequestOptions) -> Vec<u8> {
        // The length field does not count itself.
        let length = HEADER_BYTES - LENGTH_BYTES + self.bytes.len();
        let mut header = Vec::with_capacity(HEADER_BYTES);
        header.extend((length as u32).to_le_bytes());
        header.extend((self.call_count as u32).to_le_bytes());
        header.extend(options.repeats.to_le_bytes());
        header.push(options.flags());
        self.bytes.splice(..0, header);
        self.bytes
    }
}

/// A request to run a whole program once, as the launcher receives it.
pub struct LaunchRequest {
    /// The program's command-line arguments.
    pub arguments: Vec<Value>,
    /// See [`RequestOptions::announce_start`].
    pub announce_start: bool,
}

impl LaunchRequest {
    /// Waits for the next request. Returns `None` once verdikt has closed the pipe.
    pub fn read(pipe: &mut impl Read) -> Option<Self> {
        let mut header = [0; HEADER_BYTES];
        pipe.read_exact(&mut header).ok()?;
        let length = u32::from_le_bytes(*header.first_chunk()?) as usize;
        let flags = header[HEADER_BYTES - 1];

        let mut body = vec![0; LENGTH_BYTES + length - HEADER_BYTES];
        pipe.read_exact(&mut body).ok()?;
        let arguments = WireReader::new(&body).read_value()?;
        Some(Self {
            arguments: arguments.into_items(),
            announce_start: flags & ANNOUNCE != 0,
        })
    }
}
