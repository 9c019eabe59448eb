//! Decodes a solution's arguments from verdikt's binary format, and encodes its answers.
//!
//! A value is a *tag*, which is one byte that gives its kind, followed by a body. A *frame* is one
//! message to verdikt. `src/worker/protocol/wire/` specifies the format.
//!
//! Each type of `problem.json` has a *marker type* here, such as `List<Integer>`. A Rust type can
//! be a parameter if it implements [`Decode`] for the marker type, and a result if it implements
//! [`Encode`]. For example, both `Vec<i32>` and `Vec<u64>` implement `Decode<List<Integer>>`. So the
//! compiler checks a solution's signature against `problem.json`.

use std::marker::PhantomData;
use std::time::Duration;

use crate::{Frame, send_and_exit};

// These are the tags.
const NULL: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 2;
const INT: u8 = 3;
const FLOAT: u8 = 4;
const TEXT: u8 = 5;
const LIST: u8 = 6;
/// This tag marks the description of an answer that verdikt's values cannot hold, such as an
/// integer that does not fit in an `i64`.
const FOREIGN: u8 = 7;
const GRAPH: u8 = 8;

const MAX_ANSWER_BYTES: usize = 128 << 20;
/// An answer frame starts with its length (4 bytes), its kind (1), the call's time (8) and the
/// call's memory (8).
const HEADER_BYTES: usize = 4 + 1 + 8 + 8;
const UNKNOWN_MEMORY: i64 = -1;

// These are the marker types.
pub struct Integer;
pub struct Double;
pub struct Boolean;
pub struct Text;
pub struct Character;
/// A tree, a linked list or other nodes. `TYPE_INDEX` is an index in verdikt's table of node types.
pub struct Graph<const TYPE_INDEX: u8>;
/// LeetCode's `NestedInteger`.
pub struct Nested;
pub struct List<S>(PhantomData<S>);

/// A Rust type that can hold an argument of the marker type `S`.
#[diagnostic::on_unimplemented(
    message = "the function takes `{Self}` where problem.json declares `{S}`",
    label = "correct the function's signature, or problem.json"
)]
pub trait Decode<S>: Sized {
    fn decode(reader: &mut Reader) -> Self;
}

/// A Rust type that can be an answer of the marker type `S`.
#[diagnostic::on_unimplemented(
    message = "the function returns `{Self}` where problem.json declares `{S}`",
    label = "correct the function's signature, or problem.json"
)]
pub trait Encode<S> {
    fn encode(&self, writer: &mut Writer);
}

#[inline]
pub fn decode<S, T: Decode<S>>(reader: &mut Reader) -> T {
    T::decode(reader)
}

#[inline]
pub fn encode<S, T: Encode<S>>(value: &T, writer: &mut Writer) {
    value.encode(writer);
}

/// The unread part of a request. verdikt has checked the types, so most tags are simply skipped.
#[derive(Clone, Copy)]
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    fn take<const N: usize>(&mut self) -> [u8; N] {
        let (head, rest) = self.0.split_first_chunk().expect("a whole request");
        self.0 = rest;
        *head
    }

    pub(crate) fn byte(&mut self) -> u8 {
        self.take::<1>()[0]
    }

    pub(crate) fn length(&mut self) -> usize {
        u32::from_le_bytes(self.take()) as usize
    }

    pub fn is_list_next(&self) -> bool {
        self.0.first() == Some(&LIST)
    }

    /// Reads the start of a list, and returns the number of items that follow.
    pub fn list(&mut self) -> usize {
        self.byte();
        self.length()
    }

    /// Reads the start of a graph and returns its flags. Returns `None`, and reads nothing, if the
    /// next value is not a graph.
    pub fn graph(&mut self) -> Option<u8> {
        if self.0.first() != Some(&GRAPH) {
            return None;
        }
        let [_tag, _type_index, flags] = self.take();
        Some(flags)
    }

    pub fn int(&mut self) -> i64 {
        self.byte();
        i64::from_le_bytes(self.take())
    }

    fn float(&mut self) -> f64 {
        self.byte();
        f64::from_le_bytes(self.take())
    }

    fn text(&mut self) -> &'a str {
        self.byte();
        let length = self.length();
        let bytes = self.0.split_off(..length).expect("a whole request");
        str::from_utf8(bytes).expect("UTF-8")
    }

    /// Reads the start of the input for a problem that asks for a class. Such an input has the
    /// names of the *operations* and then their arguments, as in `["Stack", "push"], [[], [5]]`.
    ///
    /// The reader stops at the constructor's first argument. Returns the index in `methods` of each
    /// operation after the constructor.
    pub fn operations(&mut self, methods: &[&str]) -> Vec<usize> {
        let method_call_count = self.list().saturating_sub(1);
        let _constructor_name = self.text();
        let mut operations = Vec::with_capacity(method_call_count);
        for _ in 0..method_call_count {
            let name = self.text();
            let index = methods.iter().position(|method| *method == name);
            operations.push(index.expect("a known method"));
        }
        // Next is a list with the arguments of each operation. Its first item is the constructor's.
        self.list();
        self.list();
        operations
    }
}

/// A buffer of encoded values: either a whole answer frame, or a part that is appended to one.
#[derive(Default)]
pub struct Writer {
    bytes: Vec<u8>,
    /// Where the last answer that `drop_if_repeated` kept starts and ends in `bytes`.
    kept_start: usize,
    kept_end: usize,
}

impl Writer {
    /// Empties the buffer, and leaves room for the header that `finish_answer` fills in.
    pub(crate) fn begin_answer(&mut self) {
        self.bytes.clear();
        self.bytes.resize(HEADER_BYTES, 0);
        self.kept_start = HEADER_BYTES;
        self.kept_end = HEADER_BYTES;
    }

    /// Removes the answer that was just written, if it equals the answer before it. A benchmark
    /// repeats one call many times, and need not send the same answer each time.
    pub fn drop_if_repeated(&mut self) {
        let previous = &self.bytes[self.kept_start..self.kept_end];
        let latest = &self.bytes[self.kept_end..];
        if previous == latest {
            self.bytes.truncate(self.kept_end);
        } else {
            self.kept_start = self.kept_end;
            self.kept_end = self.bytes.len();
        }
    }

    /// Fills in the header, and returns the complete frame.
    pub(crate) fn finish_answer(&mut self, time: Duration, heap_bytes: Option<usize>) -> &[u8] {
        // The length does not include its own four bytes.
        let length = self.bytes.len() as u32 - 4;
        let nanoseconds = time.as_nanos() as u64;
        let memory = heap_bytes.map_or(UNKNOWN_MEMORY, |bytes| bytes as i64);
        self.bytes[..4].copy_from_slice(&length.to_le_bytes());
        self.bytes[4] = Frame::Answer as u8;
        self.bytes[5..13].copy_from_slice(&nanoseconds.to_le_bytes());
        self.bytes[13..HEADER_BYTES].copy_from_slice(&memory.to_le_bytes());
        &self.bytes
    }

    fn extend(&mut self, bytes: &[u8]) {
        if self.bytes.len() + bytes.len() > MAX_ANSWER_BYTES {
            send_and_exit(Frame::TooLarge, "");
        }
        self.bytes.extend_from_slice(bytes);
    }

    fn put(&mut self, tag: u8, body: &[u8]) {
        self.bytes.push(tag);
        self.extend(body);
    }

    fn put_text(&mut self, tag: u8, text: &str) {
        self.put(tag, &(text.len() as u32).to_le_bytes());
        self.extend(text.as_bytes());
    }

    pub fn append(&mut self, other: &Self) {
        self.extend(&other.bytes);
    }

    /// Writes the start of a graph. The caller then writes one list for each field of the nodes.
    pub fn graph(&mut self, type_index: u8, flags: u8) {
        self.put(GRAPH, &[type_index, flags]);
    }

    pub fn null(&mut self) {
        self.put(NULL, &[]);
    }

    pub fn int(&mut self, number: i64) {
        self.put(INT, &number.to_le_bytes());
    }

    /// Writes the start of a list. The caller then writes `length` items.
    pub fn list(&mut self, length: usize) {
        self.put(LIST, &(length as u32).to_le_bytes());
    }
}

// The implementations for simple types are `inline(never)`, so that they are compiled once with the
// driver, and not again with every solution.
macro_rules! impl_for_integers {
    ($($ty:ty)*) => {$(
        impl Decode<Integer> for $ty {
            #[inline(never)]
            fn decode(reader: &mut Reader) -> Self {
                let number = reader.int();
                match Self::try_from(i128::from(number)) {
                    Ok(number) => number,
                    Err(_) => exit_out_of_range(&number.to_string(), stringify!($ty)),
                }
            }
        }

        impl Encode<Integer> for $ty {
            #[inline(never)]
            fn encode(&self, writer: &mut Writer) {
                match i64::try_from(*self).ok() {
                    Some(number) => writer.int(number),
                    None => writer.put_text(FOREIGN, &self.to_string()),
                }
            }
        }
    )*};
}
impl_for_integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

/// Ends the call because the parameter's type cannot hold this argument.
fn exit_out_of_range(argument: &str, type_name: &str) -> ! {
    let reason = format!("the argument {argument} does not fit its parameter's type, {type_name}");
    send_and_exit(Frame::Raised, &reason)
}

impl Decode<Double> for f64 {
    #[inline(never)]
    fn decode(reader: &mut Reader) -> Self {
        reader.float()
    }
}

impl Encode<Double> for f64 {
    #[inline(never)]
    fn encode(&self, writer: &mut Writer) {
        writer.put(FLOAT, &self.to_le_bytes());
    }
}

impl Decode<Double> for f32 {
    /// Rounds the argument, but ends the call if rounding would give zero or infinity.
    #[inline(never)]
    fn decode(reader: &mut Reader) -> Self {
        let number = reader.float();
        let rounded = number as f32;
        let overflows = number.is_finite() && !rounded.is_finite();
        let underflows = number != 0.0 && rounded == 0.0;
        if overflows || underflows {
            exit_out_of_range(&format!("{number:e}"), "f32");
        }
        rounded
    }
}

impl Encode<Double> for f32 {
    #[inline(never)]
    fn encode(&self, writer: &mut Writer) {
        f64::from(*self).encode(writer);
    }
}

impl Decode<Boolean> for bool {
    #[inline(never)]
    fn decode(reader: &mut Reader) -> Self {
        reader.byte() == TRUE
    }
}

impl Encode<Boolean> for bool {
    #[inline(never)]
    fn encode(&self, writer: &mut Writer) {
        writer.put(if *self { TRUE } else { FALSE }, &[]);
    }
}

impl Decode<Text> for String {
    #[inline(never)]
    fn decode(reader: &mut Reader) -> Self {
        reader.text().to_owned()
    }
}

impl Encode<Text> for String {
    #[inline(never)]
    fn encode(&self, writer: &mut Writer) {
        writer.put_text(TEXT, self);
    }
}

impl Decode<Text> for &str {
    /// Leaks a copy of the text, because the result must not borrow from the request.
    #[inline(never)]
    fn decode(reader: &mut Reader) -> Self {
        reader.text().to_owned().leak()
    }
}

impl Encode<Text> for &str {
    #[inline(never)]
    fn encode(&self, writer: &mut Writer) {
        writer.put_text(TEXT, self);
    }
}

impl Decode<Character> for char {
    #[inline(never)]
    fn decode(reader: &mut Reader) -> Self {
        reader.text().chars().next().unwrap_or_default()
    }
}

impl Encode<Character> for char {
    #[inline(never)]
    fn encode(&self, writer: &mut Writer) {
        writer.put_text(TEXT, self.encode_utf8(&mut [0; 4]));
    }
}

impl<S, T: Decode<S>> Decode<List<S>> for Vec<T> {
    fn decode(reader: &mut Reader) -> Self {
        let length = reader.list();
        let mut items = Vec::with_capacity(length);
        for _ in 0..length {
            items.push(T::decode(reader));
        }
        items
    }
}

impl<S, T: Encode<S>> Encode<List<S>> for Vec<T> {
    fn encode(&self, writer: &mut Writer) {
        writer.list(self.len());
        for item in self {
            item.encode(writer);
        }
    }
}

/// Implements `Encode` for a tuple, which is written as a list, and then for every shorter tuple down
/// to a pair. Each part of the tuple is given as a marker type, a Rust type and a variable name.
macro_rules! impl_for_tuples {
    ($marker:ident $ty:ident $value:ident) => {};
    ($first_marker:ident $first_ty:ident $first:ident $(, $marker:ident $ty:ident $value:ident)+) => {
        impl<$first_marker, $first_ty: Encode<$first_marker> $(, $marker, $ty: Encode<$marker>)+>
            Encode<($first_marker, $($marker),+)> for ($first_ty, $($ty),+)
        {
            fn encode(&self, writer: &mut Writer) {
                let ($first, $($value),+) = self;
                writer.list([stringify!($first), $(stringify!($value)),+].len());
                $first.encode(writer);
                $($value.encode(writer);)+
            }
        }
        impl_for_tuples!($($marker $ty $value),+);
    };
}
impl_for_tuples!(S0 T0 a, S1 T1 b, S2 T2 c, S3 T3 d, S4 T4 e, S5 T5 f, S6 T6 g, S7 T7 h, S8 T8 i, S9 T9 j);
