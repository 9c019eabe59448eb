//! The syntax tree of one line of the constraints language.
//!
//! The tree holds names as they were written. It does not know what they mean, or whether the types fit.

mod parser;
mod tokens;

pub use parser::parse;

use super::number::{Number, Operator, Relation};

/// Limits the depth of a tree, because the code that walks a tree is recursive.
const MAX_NESTING: usize = 64;

pub enum Line {
    /// A condition or a property, such as `k <= n` or `sorted(nums)`.
    Rule(Syntax),
    /// `let names = value`, where `names` is one name or a list of names.
    Let(Syntax, Syntax),
    /// `for guard: rule`, as in `for 1 <= i: a[i] > 0`. The rule has to hold only where the guard is true.
    For(Syntax, Syntax),
    /// `before methods: rule`. The rule has to hold before each call of these methods.
    Before(Vec<Syntax>, Syntax),
}

/// One node of the tree.
#[derive(Debug, Clone)]
pub struct Syntax {
    /// The byte offset in the line that an error about this node points at.
    pub offset: usize,
    pub form: Form,
}

#[derive(Debug, Clone)]
pub enum Form {
    Number(Number),
    /// A string in quotes.
    Text(String),
    Name(String),
    /// `[a, b]`
    List(Vec<Syntax>),
    /// `function(a, b)`
    Call(String, Vec<Syntax>),
    /// `list[position]`
    Subscript(Box<[Syntax; 2]>),
    /// `|x|`, which is a length or an absolute value.
    Bars(Box<Syntax>),
    /// `owner.field`
    Field(Box<Syntax>, String),
    Arithmetic(Operator, Box<[Syntax; 2]>),
    Compare(Relation, Box<[Syntax; 2]>),
    /// `item in list`
    In(Box<[Syntax; 2]>),
    /// `text matches pattern`
    Matches(Box<[Syntax; 2]>),
    /// The `not` of `not in` or `not matches`.
    Not(Box<Syntax>),
    /// Conditions that are joined by `and`, or the comparisons of a chain such as `1 <= k <= n`.
    All(Vec<Syntax>),
    /// Conditions that are joined by `or`.
    Any(Vec<Syntax>),
}

impl Form {
    /// Makes a node of this form, at a byte offset in the line.
    pub(super) fn into_node(self, offset: usize) -> Syntax {
        Syntax { offset, form: self }
    }
}

impl Syntax {
    /// Splits a name such as `a_i` or `a_1` at its last `_`, into a list and a subscript.
    /// Returns `None` if the name has no subscript, or has `MAX_NESTING` or more subscripts.
    pub fn split_at_subscript(name: &str, offset: usize) -> Option<[Self; 2]> {
        let (list, subscript) = name.rsplit_once('_')?;
        if list.is_empty() || subscript.is_empty() || name.matches('_').count() >= MAX_NESTING {
            return None;
        }
        let list = Form::Name(list.to_owned());
        let subscript = match subscript.parse::<i64>() {
            Ok(number) => Form::Number(number.into()),
            Err(_) => Form::Name(subscript.to_owned()),
        };
        Some([list.into_node(offset), subscript.into_node(offset)])
    }
}
