//! Translates the JSON Schema keywords on a parameter to lines of the constraints language.
//!
//! | Keyword on the parameter `a` | Line |
//! |---|---|
//! | `"minimum": 1` | `a >= 1` |
//! | `"maxLength": 9` or `"maxItems": 9` | `a.length <= 9` |
//! | `"pattern": "^x*$"` | `a matches '^x*$'` |
//! | `"enum": [1, 2]` | `a in [1, 2]` |
//! | `"uniqueItems": true` | `unique(a)` |
//! | `"items": {"minimum": 1}` | `a[i] >= 1`, or `a.val >= 1` for a tree or a linked list |
//!
//! The result is a syntax tree and not text. So no string needs escaping, no float is rounded, a long `enum`
//! does not exceed the limit on a line's length, and a parameter can have a name such as `for`.

use super::number::{Number, Relation};
use super::resolve::{SIZE_LETTERS, UNIQUE_DIRECT_ITEMS};
use super::syntax::{Form, Line, Syntax};
use crate::model::{Signature, Type, Value};
use crate::words::same_identifier;

/// A keyword with its value. The keyword `items` has no variant, because it only changes which value the keywords
/// inside it are about.
pub enum Keyword {
    Minimum(Value),
    Maximum(Value),
    /// `minLength` or `minItems`.
    MinLength(usize),
    /// `maxLength` or `maxItems`.
    MaxLength(usize),
    Pattern(String),
    Enum(Vec<Value>),
    UniqueItems,
}

/// The value that a keyword is about: a parameter, or the items at some depth inside a parameter.
#[derive(Clone, Copy)]
pub struct KeywordTarget {
    /// The index of the method that has the parameter. It is `None` for a function or a constructor.
    pub method: Option<usize>,
    /// The index of the parameter.
    pub param: usize,
    /// How many `items` objects enclose the keyword.
    pub depth: usize,
}

impl Keyword {
    /// Returns the line that means the same as this keyword.
    pub fn into_line(self, signature: &Signature, target: KeywordTarget) -> Line {
        let (value, ty) = target_syntax(signature, target);
        let form = match self {
            Self::Minimum(limit) => compare(value, Relation::AtLeast, &limit),
            Self::Maximum(limit) => compare(value, Relation::AtMost, &limit),
            Self::MinLength(limit) => compare(
                field(value, "length"),
                Relation::AtLeast,
                &Value::Int(limit as i64),
            ),
            Self::MaxLength(limit) => compare(
                field(value, "length"),
                Relation::AtMost,
                &Value::Int(limit as i64),
            ),
            Self::Pattern(pattern) => Form::Matches(Box::new([value, node(Form::Text(pattern))])),
            Self::Enum(choices) => Form::In(Box::new([value, literal(&Value::List(choices))])),
            // In a list of LeetCode's `NestedInteger`s, only the outermost items must differ. Plain `unique` would
            // compare the values at all depths with each other.
            Self::UniqueItems if ty.element() == Some(&Type::NestedInteger) => {
                Form::Call(UNIQUE_DIRECT_ITEMS.to_owned(), vec![value])
            }
            Self::UniqueItems => Form::Call("unique".to_owned(), vec![value]),
        };
        Line::Rule(node(form))
    }
}

/// Returns the syntax for the target, such as `grid[i][j]` or `push.val`, and the target's type.
fn target_syntax(signature: &Signature, target: KeywordTarget) -> (Syntax, &Type) {
    let (function, mut syntax) = match signature {
        Signature::Function(function) => (function, name(&function.params[target.param].name)),
        Signature::Class(class) => {
            let function = match target.method {
                Some(method) => &class.methods[method],
                None => &class.constructor,
            };
            // A constructor's parameter is written with its class, as in `Stack.capacity`, because a method may have
            // the same name as the parameter.
            (
                function,
                field(name(&function.name), &function.params[target.param].name),
            )
        }
    };
    let mut ty = &function.params[target.param].ty;
    for letter in unused_letters(signature, target.depth) {
        // `ty.node()` asks whether the value is a tree, a linked list or a graph. It has nothing to do with
        // the function `node`, which builds syntax.
        syntax = if ty.node().is_some() {
            field(syntax, "val")
        } else {
            node(Form::Subscript(Box::new([syntax, name(&letter)])))
        };
        ty = ty.element().unwrap_or(ty);
    }
    (syntax, ty)
}

/// Returns `count` letters that a line would read as indices, like the `i` in `a[i]`, and not as parameters
/// or as sizes such as `n`.
fn unused_letters(signature: &Signature, count: usize) -> Vec<String> {
    let function = match signature {
        Signature::Function(function) => function,
        Signature::Class(class) => &class.constructor,
    };
    ('i'..)
        .filter(|letter| letter.is_alphabetic())
        .map(String::from)
        .filter(|letter| !SIZE_LETTERS.contains(&letter.as_str()))
        .filter(|letter| {
            !function
                .params
                .iter()
                .any(|param| same_identifier(&param.name, letter))
        })
        .take(count)
        .collect()
}

fn literal(value: &Value) -> Syntax {
    match value {
        Value::Int(number) => node(Form::Number((*number).into())),
        Value::Float(number) => node(Form::Number(Number::Float(*number))),
        Value::Text(text) => node(Form::Text(text.to_string())),
        Value::List(items) => node(Form::List(items.iter().map(literal).collect())),
        Value::Bool(flag) => name(&flag.to_string()),
        // A keyword's value comes from JSON, so it is never `Bytes` or `Unrepresentable`.
        Value::Null | Value::Bytes(_) | Value::Unrepresentable(_) => name("null"),
    }
}

fn compare(left: Syntax, relation: Relation, limit: &Value) -> Form {
    Form::Compare(relation, Box::new([left, literal(limit)]))
}

fn field(owner: Syntax, field: &str) -> Syntax {
    node(Form::Field(Box::new(owner), field.to_owned()))
}

fn name(name: &str) -> Syntax {
    node(Form::Name(name.to_owned()))
}

/// Makes a node of the syntax tree. Its offset is 0, because there is no text for an error to point into.
fn node(form: Form) -> Syntax {
    form.into_node(0)
}
