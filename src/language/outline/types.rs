//! Translates a type in C++, Java or Python source into one of verdikt's types.
//!
//! For example, `const vector<vector<int>>&` and `List<List<Integer>>` are both `integer[][]`.

use super::Syntax;
use super::tokens::{Token, TokenKind};
use crate::model::Type;

/// Parses the tokens of a type. If verdikt has no such type, the error is the type's source text.
pub fn parse(tokens: &[Token], syntax: &Syntax) -> Result<Type, String> {
    let mut list_depth = 0;
    let mut element_words = Vec::new();
    for token in tokens {
        if token.kind == TokenKind::Punctuation {
            continue;
        }
        // A token can hold several words, because Python allows a type hint in quotes, such as
        // `'Optional[TreeNode]'`.
        for word in token.text.split(|c: char| !c.is_alphanumeric() && c != '_') {
            if syntax.list_type_words.contains(&word) {
                list_depth += 1;
            } else if !word.is_empty() && !syntax.ignored_type_words.contains(&word) {
                element_words.push(word);
            }
        }
    }
    if let Some(element) = (syntax.parse_element_type)(&element_words, tokens)
        && let Some(ty) = wrap_in_lists(element, list_depth)
    {
        return Ok(ty);
    }
    Err(source_text(tokens))
}

/// Puts `depth` levels of list around a type. Returns `None` for a list of `void`, and for more
/// levels than verdikt supports.
pub fn wrap_in_lists(element: Type, depth: usize) -> Option<Type> {
    let is_list_of_void = depth > 0 && element == Type::Void;
    if is_list_of_void || depth > Type::MAX_DIMENSIONS {
        return None;
    }
    let mut ty = element;
    for _ in 0..depth {
        ty = ty.list_of();
    }
    Some(ty)
}

/// Joins tokens into a text, with one space wherever the source has a gap between them.
pub fn source_text(tokens: &[Token]) -> String {
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        if index > 0 && tokens[index - 1].end() < token.start {
            text.push(' ');
        }
        text.push_str(token.text);
    }
    text
}

/// Returns the type that has this name in any of the three languages, or `None` if the name is
/// unknown. A name can have several words, as `long long` does.
pub fn from_name(words: &[&str]) -> Option<Type> {
    let ty = match words.join(" ").as_str() {
        "int" | "Integer" | "short" | "Short" | "signed" | "int32_t" => Type::Integer,
        "long" | "Long" | "long long" | "long int" | "long long int" | "int64_t" => Type::Long,
        "unsigned" | "unsigned int" | "unsigned long" | "unsigned long long" => Type::Long,
        "uint32_t" | "uint64_t" | "size_t" => Type::Long,
        "double" | "Double" | "float" | "Float" | "long double" => Type::Double,
        "bool" | "boolean" | "Boolean" => Type::Boolean,
        "char" | "Character" => Type::Character,
        "string" | "String" | "str" | "string_view" => Type::String,
        "void" | "None" => Type::Void,
        class => Type::from_class_name(class)?,
    };
    Some(ty)
}
