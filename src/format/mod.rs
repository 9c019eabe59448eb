//! The layout of a whole program's input, which turns its text into named, typed values and back.
//!
//! The notation is AtCoder's, without LaTeX. Letter case tells names apart.
//!
//! | For | Lines |
//! |---|---|
//! | Single values | `n m`, `s_x s_y`, `hh:mm` |
//! | Lists | `a_1 a_2 ... a_n`, `a_0 ... a_{2^n-1}`, `x_1 y_1 ... x_{2n} y_{2n}`, `p_1 p_2 p_3`, `a_1 ... a_{\|s\|}` |
//! | Down the page | `u_1 v_1`, `...`, `u_m v_m`. A block may have several lines, and `...` of its own |
//! | Matrices and triangles | `a_{1,1} ... a_{1,w}`, `...`, `a_{h,1} ... a_{h,w}`. The comma is needed |
//! | Rows with their own length | `k_1 a_{1,1} ... a_{1,k_1}`, `...`, `k_n a_{n,1} ... a_{n,k_n}` |
//! | Unspaced, as strings | `c_{1,1}c_{1,2}...c_{1,w}` or `c_1...c_n`. The last subscript runs along the line |
//! | Queries of several kinds | `query_1`, `...`, `query_q`, then `query = 1 x \| 2 l r`. `query =` may be left out |
//!
//! `lines.rs` reads each line into parts, `repeats.rs` folds each `...` into a repeat, and `variables.rs` finds
//! the lists that those fill. A reader of statements tries [`Format::parse`], and then [`Format::infer_types`],
//! which fails unless every sample fits. [`Format::misfit_of_lines`] tells whether the line breaks do too.

mod count;
mod lines;
mod read;
mod repeats;
mod rules;
#[cfg(test)]
pub mod tests;
mod variables;
mod write;

pub use read::FormatError;
pub use variables::Variable;

use self::count::{Cell, Count};
use crate::constraints::LineError;
use crate::model::{Type, Value};
use crate::words::{shorten, suggest};

const MAX_SUBSCRIPTS: usize = 4;
/// The value of each repeat's index. Those inside a query have the upper half.
type Indices = [i64; 2 * MAX_SUBSCRIPTS];

#[derive(Debug, Clone)]
pub struct Format {
    /// In the order of the text, which is that of a test's values.
    pub variables: Vec<Variable>,
    /// The name of the number of tests, if the input starts with one.
    pub test_count: Option<String>,
    parts: Vec<Part>,
}

/// A mistake in one of a format's lines, from 0.
#[derive(Debug)]
pub struct Flaw {
    pub line: usize,
    pub mistake: LineError,
}

#[derive(Debug, Clone)]
enum Part {
    Field(Field),
    Line(Vec<Part>),
    Repeat(Repeat),
    /// A field whose value says which parts follow.
    Choice(Field, Vec<(String, Vec<Part>)>),
    /// It is not yet folded into a repeat.
    Dots(Position),
}

/// One value in the text.
#[derive(Debug, Clone)]
struct Field {
    cell: Cell,
    /// What follows it in the place of a space, as in `hh:mm`.
    mark: Option<char>,
    /// The next field follows with no space.
    is_unspaced: bool,
    at: Position,
}

#[derive(Debug, Clone)]
struct Repeat {
    /// Its place in [`Indices`].
    index: usize,
    from: Count,
    to: Count,
    body: Vec<Part>,
    is_unspaced: bool,
}

#[derive(Debug, Clone, Copy)]
struct Position {
    line: usize,
    offset: usize,
}

impl Position {
    fn flaw(self, message: impl Into<String>) -> Flaw {
        Flaw {
            line: self.line,
            mistake: LineError::new(self.offset, message),
        }
    }
}

impl Part {
    fn fields(&self) -> Vec<&Field> {
        match self {
            Self::Field(field) => vec![field],
            Self::Line(parts) | Self::Repeat(Repeat { body: parts, .. }) => {
                parts.iter().flat_map(Self::fields).collect()
            }
            Self::Choice(field, kinds) => [field]
                .into_iter()
                .chain(
                    kinds
                        .iter()
                        .flat_map(|(_, parts)| parts)
                        .flat_map(Self::fields),
                )
                .collect(),
            Self::Dots(_) => Vec::new(),
        }
    }
}

impl Format {
    /// Every variable is a `long`, but for unspaced ones and the kinds of queries.
    pub fn parse(lines: &[impl AsRef<str>]) -> Result<Self, Flaw> {
        let mut parts = lines::parts(lines)?;
        Ok(Self {
            variables: variables::of(&mut parts)?,
            test_count: None,
            parts,
        })
    }

    /// Makes the input a number of tests, and then each in the format.
    pub fn set_test_count(&mut self, name: &str) -> Result<(), String> {
        if !name.starts_with(char::is_alphabetic) || !name.chars().all(char::is_alphanumeric) {
            return Err(format!(
                "`{}` is no name; give that of the number of tests, such as \"t\"",
                shorten(name, 60)
            ));
        }
        if self.variables.iter().any(|variable| variable.name == name) {
            return Err(format!(
                "`{name}` is in `format` too; leave it out there, as that describes one test"
            ));
        }
        self.test_count = Some(name.to_owned());
        Ok(())
    }

    /// `ty` is that of the variable's single values.
    pub fn set_type(&mut self, name: &str, ty: &Type) -> Result<(), String> {
        let Some(variable) = self
            .variables
            .iter_mut()
            .find(|variable| variable.name == name)
        else {
            let remedy = suggest(name, self.variables.iter().map(|variable| &*variable.name));
            return Err(format!("`format` has no `{}`; {remedy}", shorten(name, 60)));
        };
        variable.set_type(ty)
    }

    /// Gives each variable the narrowest type that fits every sample, and returns the entries for `types`.
    pub fn infer_types(
        &mut self,
        samples: &[impl AsRef<str>],
    ) -> Result<Vec<(String, Type)>, FormatError> {
        let mut as_words = self.clone();
        let is_open = Vec::from_iter(as_words.variables.iter_mut().map(Variable::read_as_word));
        let mut tests = Vec::new();
        for sample in samples {
            tests.extend(as_words.read(sample.as_ref())?);
        }
        let mut types = Vec::new();
        for (id, variable) in self
            .variables
            .iter_mut()
            .enumerate()
            .filter(|(id, _)| is_open[*id])
        {
            let all =
                |fits: fn(&str) -> bool| tests.iter().all(|test| all_words(&test.values[id], fits));
            variable.item = match () {
                _ if all(|word| {
                    word.parse::<i64>()
                        .is_ok_and(|number| number.to_string() == word)
                }) =>
                {
                    Type::Long
                }
                _ if all(is_decimal) && !all(|word| !word.contains('.')) => Type::Double,
                _ => Type::String,
            };
            types.extend(
                (variable.item != Type::Long)
                    .then(|| (variable.name.clone(), variable.item.clone())),
            );
        }
        Ok(types)
    }
}

fn all_words(value: &Value, fits: fn(&str) -> bool) -> bool {
    match value {
        Value::Text(word) => fits(word),
        _ => value.items().iter().all(|item| all_words(item, fits)),
    }
}

/// Not `007`, whose zeros a number would lose.
fn is_decimal(word: &str) -> bool {
    let digits = word.strip_prefix('-').unwrap_or(word);
    let is_padded =
        digits.starts_with('0') && digits[1..].starts_with(|c: char| c.is_ascii_digit());
    digits.starts_with(|c: char| c.is_ascii_digit())
        && !is_padded
        && word.parse().is_ok_and(f64::is_finite)
}
