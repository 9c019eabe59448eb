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

/// Returns `None` for an array, and for a pointer to anything but a node. A node, such as a
/// `TreeNode`, must be a pointer.
fn parse_element_type(words: &[&str], type_tokens: &[Token]) -> Option<Type> {
    let element = types::from_name(words)?;
    let expected_stars = match element {
        Type::Node(_) => 1,
        _ => 0,
    };
    let is_array = tokens::contains(type_tokens, "[");
    if is_array || tokens::count(type_tokens, "*") != expected_stars {
        return None;
    }
    Some(element)
}
