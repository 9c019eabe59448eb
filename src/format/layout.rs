//! The tree that describes how the words of an input are laid out in lines and loops.
//!
//! A *field* stands for one word. The format with the lines `n` and `a_1 ... a_n` is two
//! [`FormatPart::Line`]s. The first holds the field `n`. The second holds a [`Repeat`], which is a loop: its
//! *counter* `i` goes from 1 to `n`, and its body is the field `a_i`.
//!
//! A *query* is a line whose first word selects what follows. `query = 1 x | 2 l r` describes two *kinds* of query.

use super::formula::{IntegerFormula, Reference};
use crate::constraints::LineError;

/// The most subscripts that one field can have.
pub const MAX_SUBSCRIPTS: usize = 4;

/// The current value of each repeat's counter. The repeats inside a query use the second half of the array,
/// so that they do not share a counter with the repeats around the query.
pub type Counters = [i64; 2 * MAX_SUBSCRIPTS];

#[derive(Debug, Clone)]
pub enum FormatPart {
    Field(FormatField),
    /// Parts that are followed by a line break.
    Line(Vec<FormatPart>),
    Repeat(Repeat),
    /// A query. The field is its first word, which selects one of the kinds.
    Query(FormatField, Vec<QueryKind>),
    /// A `...` that has not been turned into a repeat yet. A parsed format has none.
    Ellipsis(Location),
}

/// One word of the input, such as `n` or `a_i`.
#[derive(Debug, Clone)]
pub struct FormatField {
    pub reference: Reference,
    /// The character that follows the word instead of a space, such as the `:` in `hh:mm`.
    pub separator: Option<char>,
    /// Whether the next field follows with nothing between them, as in `c_1c_2`.
    pub is_unspaced: bool,
    pub location: Location,
}

/// A loop: the body appears once for each value of a counter.
#[derive(Debug, Clone)]
pub struct Repeat {
    /// The index of the counter in [`Counters`].
    pub counter: usize,
    pub first: IntegerFormula,
    /// The last value of the counter, which is included.
    pub last: IntegerFormula,
    pub body: Vec<FormatPart>,
    /// Whether the body is one character of a string, as in `c_1...c_n`.
    pub is_unspaced: bool,
}

/// One kind of query, such as `2 l r`.
#[derive(Debug, Clone)]
pub struct QueryKind {
    /// The word that starts a query of this kind.
    pub word: String,
    /// What follows that word.
    pub parts: Vec<FormatPart>,
}

/// A position in the lines of a format.
#[derive(Debug, Clone, Copy)]
pub struct Location {
    /// The index of the line, from 0.
    pub line: usize,
    /// The byte offset in the line.
    pub offset: usize,
}

/// An error in the lines of a format.
#[derive(Debug)]
pub struct FormatSyntaxError {
    /// The index of the line, from 0.
    pub line: usize,
    pub error: LineError,
}

impl FormatPart {
    /// Returns all fields in this part, in the order in which they are written.
    pub fn fields(&self) -> Vec<&FormatField> {
        match self {
            Self::Field(field) => vec![field],
            Self::Line(parts) => fields_of(parts),
            Self::Repeat(repeat) => fields_of(&repeat.body),
            Self::Query(field, kinds) => {
                let mut fields = vec![field];
                for kind in kinds {
                    fields.extend(fields_of(&kind.parts));
                }
                fields
            }
            Self::Ellipsis(_) => Vec::new(),
        }
    }

    pub fn is_ellipsis(&self) -> bool {
        matches!(self, Self::Ellipsis(_))
    }
}

pub fn fields_of(parts: &[FormatPart]) -> Vec<&FormatField> {
    parts.iter().flat_map(FormatPart::fields).collect()
}

impl Location {
    pub fn start_of_line(line: usize) -> Self {
        Self { line, offset: 0 }
    }

    /// Returns the location that is this many bytes further along the line.
    pub fn advanced(self, bytes: usize) -> Self {
        Self {
            line: self.line,
            offset: self.offset + bytes,
        }
    }

    pub fn error(self, message: impl Into<String>) -> FormatSyntaxError {
        FormatSyntaxError {
            line: self.line,
            error: LineError::new(self.offset, message),
        }
    }
}
