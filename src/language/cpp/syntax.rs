//! Describes C++'s comments and types to the `outline` module, which finds the classes and
//! functions in a source file.

use crate::language::outline::tokens::{self, Token};
use crate::language::outline::{Syntax, braces, types};
use crate::model::Type;

pub static SYNTAX: Syntax = Syntax {
    line_comment: "//",
    is_cpp: true,
    find_declarations: braces::find_declarations,
    ignored_type_words: &["const", "std", "struct"],
    list_type_words: &["vector"],
    parse_element_type,
};

/// Parses the type inside any `vector`s, such as the `int` of `vector<int>`. Returns `None` if
/// verdikt does not support the type.
///
/// A node, such as a `TreeNode`, must be a pointer. Other pointers and arrays are not supported.
fn parse_element_type(words: &[&str], type_tokens: &[Token]) -> Option<Type> {
    let element = types::from_name(words)?;
    let required_stars = match element {
        Type::Node(_) => 1,
        _ => 0,
    };
    let is_array = tokens::contains(type_tokens, "[");
    if is_array || tokens::count(type_tokens, "*") != required_stars {
        return None;
    }
    Some(element)
}
