//! Which of our types a written type is.

use super::Syntax;
use super::tokens::{Kind, Token};
use crate::model::Type;

/// Fails with the type as it is written.
pub fn read(tokens: &[Token], syntax: &Syntax) -> Result<Type, String> {
    // Python may quote a hint, as in `'Optional[TreeNode]'`.
    let pieces = tokens.iter().filter(|token| token.kind != Kind::Mark);
    let words =
        pieces.flat_map(|token| token.text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let words = words.filter(|word| !word.is_empty() && !syntax.noise.contains(word));
    let (lists, others): (Vec<_>, Vec<_>) = words.partition(|word| syntax.lists.contains(word));
    let element = (syntax.element)(&others, tokens);
    element
        .and_then(|element| in_lists(element, lists.len()))
        .ok_or_else(|| spelling(tokens))
}

pub fn in_lists(element: Type, levels: usize) -> Option<Type> {
    let is_possible = levels == 0 || (element != Type::Void && levels <= Type::MAX_DIMENSIONS);
    is_possible.then(|| (0..levels).fold(element, |inner, _| inner.list_of()))
}

pub fn count(tokens: &[Token], mark: &str) -> usize {
    tokens.iter().filter(|token| token.text == mark).count()
}

pub fn spelling(tokens: &[Token]) -> String {
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        if index > 0 && tokens[index - 1].end() < token.start {
            text.push(' ');
        }
        text.push_str(token.text);
    }
    text
}

/// By the names that most languages use.
pub fn named(words: &[&str]) -> Option<Type> {
    Some(match &*words.join(" ") {
        "int" | "Integer" | "short" | "Short" | "signed" | "int32_t" => Type::Integer,
        "long" | "Long" | "long long" | "long int" | "long long int" | "int64_t" => Type::Long,
        "unsigned" | "unsigned int" | "unsigned long" | "unsigned long long" => Type::Long,
        "uint32_t" | "uint64_t" | "size_t" => Type::Long,
        "double" | "Double" | "float" | "Float" | "long double" => Type::Double,
        "bool" | "boolean" | "Boolean" => Type::Boolean,
        "char" | "Character" => Type::Character,
        "string" | "String" | "str" | "string_view" => Type::String,
        "void" | "None" => Type::Void,
        class => Type::of_class(class)?,
    })
}
