//! The format of a stdin/stdout program's input, which turns the input's text into named values and back.
//!
//! A user describes the input under `format` in `problem.json`, in the notation of AtCoder's statements:
//!
//! | For | Lines |
//! |---|---|
//! | Single values | `n m`, `s_x s_y`, `hh:mm` |
//! | Lists along a line | `a_1 a_2 ... a_n`, `a_0 ... a_{2^n-1}`, `x_1 y_1 ... x_{2n} y_{2n}`, `p_1 p_2 p_3` |
//! | Lists over several lines | `u_1 v_1`, `...`, `u_m v_m` |
//! | Matrices and triangles | `a_{1,1} ... a_{1,w}`, `...`, `a_{h,1} ... a_{h,w}` |
//! | Rows with their own length | `k_1 a_{1,1} ... a_{1,k_1}`, `...`, `k_n a_{n,1} ... a_{n,k_n}` |
//! | Characters without spaces | `c_1...c_n`, `c_{1,1}c_{1,2}...c_{1,w}` |
//! | Queries of several kinds | `query_1`, `...`, `query_q`, and then `query = 1 x \| 2 l r` |
//!
//! Names are case-sensitive.
//!
//! # How it works
//!
//! Take the lines `n m`, `u_1 v_1`, `...` and `u_m v_m`.
//!
//! 1. `parse` reads each line into **fields**. A field, such as `u_1`, stands for one word of the input.
//! 2. `repeats` compares the two sides of each `...`, and replaces them with a **repeat**, which is a loop:
//!    "for `i` from 1 to `m`, a line with `u_i` and `v_i`". The result is a tree of parts, defined in `layout`.
//! 3. `resolve` finds the **variables** that the fields fill: the numbers `n` and `m`, and the lists `u` and `v`.
//!    So a table is stored as one list for each column.
//! 4. `rules` states what the format implies as constraints: `|u| == m` and `|v| == m`.
//!
//! `read` and `write` then walk the tree. The text `"3 2\n1 2\n2 3\n"` corresponds to the values `3`, `2`, `[1, 2]`
//! and `[2, 3]`.
//!
//! # Invariants
//!
//! - An input holds one **test**, or a count followed by that many tests. A test has one value for each variable, in
//!   the order in which the variables first appear in the format.
//! - The length of a list depends only on values that come before it, so one pass can read the text.
//! - A stored list is indexed from 0, even if the format starts at `a_1`.
//! - A field of a query is a list with one item for each query. The item is null where the query is of a kind that
//!   does not have the field.
//! - If values were read from a text, then writing them and reading the result gives the same values.

mod fixed_lists;
mod formula;
mod infer;
mod layout;
mod lookup;
mod parse;
mod read;
mod repeats;
mod resolve;
mod rules;
mod steps;
#[cfg(test)]
pub mod tests;
mod variables;
mod write;

pub use formula::{FormulaTerm, IntegerFormula, Reference};
pub use layout::FormatSyntaxError;
pub use read::FormatError;
pub use steps::{QueryBranch, ReadStep, WordStep};
pub use variables::FormatVariable;

use self::layout::FormatPart;
use crate::model::Type;
use crate::words::{shorten, suggest};

/// A message shows at most this many characters of a name.
const MAX_NAME_CHARS: usize = 60;

#[derive(Debug, Clone)]
pub struct Format {
    pub variables: Vec<FormatVariable>,
    /// The name for the number of tests, if the input starts with such a number.
    pub test_count: Option<String>,
    /// The layout of one test.
    parts: Vec<FormatPart>,
}

impl Format {
    /// Parses the lines of a format. Each variable gets the type `long`, unless the notation shows that it is a
    /// string. [`Self::set_type`] and [`Self::infer_types`] change the types.
    pub fn parse(lines: &[impl AsRef<str>]) -> Result<Self, FormatSyntaxError> {
        let lines: Vec<&str> = lines.iter().map(AsRef::as_ref).collect();
        let mut parts = parse::parse_lines(&lines)?;
        let variables = resolve::resolve_variables(&mut parts)?;
        Ok(Self {
            variables,
            test_count: None,
            parts,
        })
    }

    /// Declares that an input starts with the number of tests, and then has that many tests in this format.
    pub fn set_test_count(&mut self, name: &str) -> Result<(), String> {
        let is_name =
            name.starts_with(char::is_alphabetic) && name.chars().all(char::is_alphanumeric);
        if !is_name {
            let name = shorten(name, MAX_NAME_CHARS);
            return Err(format!(
                "`{name}` is not a valid name for the number of tests; use a name such as \"t\""
            ));
        }
        if self.variables.iter().any(|variable| variable.name == name) {
            return Err(format!(
                "the number of tests, `{name}`, is also in `format`; remove it from `format`, which describes one test"
            ));
        }
        self.test_count = Some(name.to_owned());
        Ok(())
    }

    /// Sets the type of a variable. For a list, this is the type of its items.
    pub fn set_type(&mut self, name: &str, ty: &Type) -> Result<(), String> {
        if let Some(variable) = self
            .variables
            .iter_mut()
            .find(|variable| variable.name == name)
        {
            return variable.set_word_type(ty.innermost());
        }
        let hint = suggest(
            name,
            self.variables.iter().map(|variable| variable.name.as_str()),
        );
        Err(format!(
            "`format` has no `{}`; {hint}",
            shorten(name, MAX_NAME_CHARS)
        ))
    }
}
