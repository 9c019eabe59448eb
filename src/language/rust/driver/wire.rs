//! Values on the wire. A shape is a type of `problem.json`; the traits say which Rust types fit it.

use std::marker::PhantomData;
use std::time::Duration;

use crate::{Frame, give_up};

const NULL: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 2;
const INT: u8 = 3;
const FLOAT: u8 = 4;
const TEXT: u8 = 5;
const LIST: u8 = 6;
const FOREIGN: u8 = 7;
const GRAPH: u8 = 8;
const MAX_ANSWER_BYTES: usize = 128 << 20;
/// Length, kind, time and memory.
const HEADER_BYTES: usize = 21;

pub struct Integer;
pub struct Double;
pub struct Boolean;
pub struct Text;
pub struct Character;
/// Of the node type in this row.
pub struct Graph<const ROW: u8>;
pub struct Nested;
pub struct List<S>(PhantomData<S>);

#[diagnostic::on_unimplemented(
    message = "the function takes `{Self}` where problem.json declares `{S}`",
    label = "correct the function's signature, or problem.json"
)]
pub trait Decode<S>: Sized {
    fn decode(reader: &mut Reader) -> Self;
}

#[diagnostic::on_unimplemented(
    message = "the function gives `{Self}` where problem.json declares `{S}`",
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

/// The harness has checked the types, so this does not.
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

    pub fn at_list(&self) -> bool {
        self.0.first() == Some(&LIST)
    }

    /// Enters a list, and returns its length.
    pub fn list(&mut self) -> usize {
        self.byte();
        self.length()
    }

    /// Enters a graph if one is next, and returns its marks.
    pub fn graph(&mut self) -> Option<u8> {
        (self.0.first() == Some(&GRAPH)).then(|| self.take::<3>()[2])
    }

    pub fn int(&mut self) -> i64 {
        self.byte();
        i64::from_le_bytes(self.take())
    }

    fn text(&mut self) -> &'a str {
        let length = self.list();
        str::from_utf8(self.0.split_off(..length).expect("a whole request")).expect("UTF-8")
    }

    /// Reads a class problem's operations, and stops at the constructor's first argument.
    /// Returns the index in `methods` of each operation after the constructor.
    pub fn operations(&mut self, methods: &[&str]) -> Vec<usize> {
        let count = self.list();
        self.text();
        let index_of = |name| {
            methods
                .iter()
                .position(|method| *method == name)
                .expect("a known method")
        };
        let operations = (1..count).map(|_| index_of(self.text())).collect();
        self.list();
        self.list();
        operations
    }
}

#[derive(Default)]
pub struct Writer {
    bytes: Vec<u8>,
    /// Where the last answer that was kept starts and ends.
    kept: (usize, usize),
}

impl Writer {
    pub(crate) fn begin_answer(&mut self) {
        self.bytes.clear();
        self.bytes.resize(HEADER_BYTES, 0);
        self.kept = (HEADER_BYTES, HEADER_BYTES);
    }

    pub fn drop_if_repeated(&mut self) {
        let (start, end) = self.kept;
        if self.bytes[start..end] == self.bytes[end..] {
            self.bytes.truncate(end);
        } else {
            self.kept = (end, self.bytes.len());
        }
    }

    pub(crate) fn finish_answer(&mut self, time: Duration, heap_bytes: Option<usize>) -> &[u8] {
        let length = self.bytes.len() as u32 - 4;
        self.bytes[..4].copy_from_slice(&length.to_le_bytes());
        self.bytes[4] = Frame::Answer as u8;
        self.bytes[5..13].copy_from_slice(&(time.as_nanos() as u64).to_le_bytes());
        self.bytes[13..21]
            .copy_from_slice(&heap_bytes.map_or(-1, |bytes| bytes as i64).to_le_bytes());
        &self.bytes
    }

    fn extend(&mut self, bytes: &[u8]) {
        if self.bytes.len() + bytes.len() > MAX_ANSWER_BYTES {
            give_up(Frame::TooLarge, "");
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

    pub fn graph(&mut self, row: u8, marks: u8) {
        self.put(GRAPH, &[row, marks]);
    }

    pub fn null(&mut self) {
        self.put(NULL, &[]);
    }

    pub fn int(&mut self, number: i64) {
        self.put(INT, &number.to_le_bytes());
    }

    pub fn list(&mut self, length: usize) {
        self.put(LIST, &(length as u32).to_le_bytes());
    }
}

// `inline(never)` keeps these compiled here, once, and not in every solution.
macro_rules! integers {
    ($($ty:ty)*) => {$(
        impl Decode<Integer> for $ty {
            #[inline(never)]
            fn decode(reader: &mut Reader) -> Self {
                let number = reader.int();
                Self::try_from(i128::from(number)).unwrap_or_else(|_| {
                    let ty = stringify!($ty);
                    give_up(Frame::Raised, &format!("the argument {number} does not fit its parameter's type, {ty}"))
                })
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
integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

/// An argument may be rounded, but not to zero or to infinity.
fn narrow(number: f64) -> f32 {
    let held = number as f32;
    if held.is_finite() != number.is_finite() || (held == 0.0) != (number == 0.0) {
        give_up(
            Frame::Raised,
            &format!("the argument {number:e} does not fit its parameter's type, f32"),
        );
    }
    held
}

macro_rules! scalars {
    ($($shape:ty: $ty:ty, |$reader:ident| $decode:expr, |$value:ident, $writer:ident| $encode:expr;)*) => {$(
        impl Decode<$shape> for $ty {
            #[inline(never)]
            fn decode($reader: &mut Reader) -> Self {
                $decode
            }
        }

        impl Encode<$shape> for $ty {
            #[inline(never)]
            fn encode(&self, $writer: &mut Writer) {
                let $value = self;
                $encode
            }
        }
    )*};
}
scalars! {
    Double: f64,
        |reader| { reader.byte(); f64::from_le_bytes(reader.take()) },
        |number, writer| writer.put(FLOAT, &number.to_le_bytes());
    Double: f32,
        |reader| narrow(f64::decode(reader)),
        |number, writer| f64::from(*number).encode(writer);
    Boolean: bool,
        |reader| reader.byte() == TRUE,
        |flag, writer| writer.put(if *flag { TRUE } else { FALSE }, &[]);
    Text: String,
        |reader| reader.text().to_owned(),
        |text, writer| writer.put_text(TEXT, text);
    Text: &str,
        |reader| reader.text().to_owned().leak(),
        |text, writer| writer.put_text(TEXT, text);
    Character: char,
        |reader| reader.text().chars().next().unwrap_or_default(),
        |character, writer| writer.put_text(TEXT, character.encode_utf8(&mut [0; 4]));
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

macro_rules! tuples {
    ($shape:ident $ty:ident $value:ident) => {};
    ($first_shape:ident $first_ty:ident $first:ident $(, $shape:ident $ty:ident $value:ident)+) => {
        impl<$first_shape, $first_ty: Encode<$first_shape> $(, $shape, $ty: Encode<$shape>)+>
            Encode<($first_shape, $($shape),+)> for ($first_ty, $($ty),+)
        {
            fn encode(&self, writer: &mut Writer) {
                let ($first, $($value),+) = self;
                writer.list([stringify!($first), $(stringify!($value)),+].len());
                $first.encode(writer);
                $($value.encode(writer);)+
            }
        }
        tuples!($($shape $ty $value),+);
    };
}
tuples!(S0 T0 a, S1 T1 b, S2 T2 c, S3 T3 d, S4 T4 e, S5 T5 f, S6 T6 g, S7 T7 h, S8 T8 i, S9 T9 j);
