//! Describes Java's comments and types to the `outline` module, which finds the classes and
//! functions in a source file.

use crate::language::outline::tokens::{self, Token};
use crate::language::outline::{Syntax, braces, types};
use crate::model::Type;

pub static SYNTAX: Syntax = Syntax {
    line_comment: "//",
    is_cpp: false,
    find_declarations: braces::find_declarations,
    ignored_type_words: &["final", "java", "util", "lang"],
    list_type_words: &["List", "ArrayList", "LinkedList", "Collection", "Iterable"],
    parse_element_type,
};

/// Parses a type such as `int`, `int[][]` or `int...`. Each `[]` or `...` adds a level of list.
fn parse_element_type(words: &[&str], type_tokens: &[Token]) -> Option<Type> {
    let brackets = tokens::count(type_tokens, "[");
    let ellipses = type_tokens
        .windows(3)
        .filter(|window| window.iter().all(|token| token.text == "."))
        .count();
    types::wrap_in_lists(types::from_name(words)?, brackets + ellipses)
}
