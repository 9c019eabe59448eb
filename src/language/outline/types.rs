//! Which of our types a written type is.

use super::tokens::{Kind, Token};
use crate::model::{Language, Type};

const MOST_DIMENSIONS: usize = 16;

/// Fails with the type as it is written.
pub fn read(tokens: &[Token], language: Language) -> Result<Type, String> {
    // Python may quote a hint, as in `'Optional[TreeNode]'`.
    let pieces = tokens.iter().filter(|token| token.kind != Kind::Mark);
    let words = pieces.flat_map(|token| token.text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let (lists, leaf): (Vec<_>, Vec<_>) =
        words.filter(|word| !is_noise(word, language)).partition(|word| is_list(word, language));
    let marks = |mark| tokens.iter().filter(|token| token.text == mark).count();
    let leaf = match (&leaf[..], language) {
        ([name, "None"] | ["None", name], Language::Python) => (*name).to_owned(),
        _ => leaf.join(" "),
    };
    let element = element(&leaf, language).filter(|element| {
        let is_node = matches!(element, Type::Tree | Type::LinkedList);
        language != Language::Cpp || (marks("*"), marks("[")) == (is_node.into(), 0)
    });
    let ellipses = tokens.windows(3).filter(|three| three.iter().all(|token| token.text == ".")).count();
    let dimensions = lists.len() + if language == Language::Java { marks("[") + ellipses } else { 0 };
    match element {
        Some(Type::Void) if dimensions > 0 => Err(spelling(tokens)),
        Some(element) if dimensions <= MOST_DIMENSIONS => {
            Ok((0..dimensions).fold(element, |inner, _| inner.list_of()))
        }
        _ => Err(spelling(tokens)),
    }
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

fn is_noise(word: &str, language: Language) -> bool {
    word.is_empty()
        || match language {
            Language::Java => matches!(word, "final" | "java" | "util" | "lang"),
            Language::Python => matches!(word, "Optional" | "Union" | "typing"),
            _ => matches!(word, "const" | "std" | "struct"),
        }
}

fn is_list(word: &str, language: Language) -> bool {
    match language {
        Language::Java => matches!(word, "List" | "ArrayList" | "LinkedList" | "Collection" | "Iterable"),
        Language::Python => matches!(word, "List" | "list" | "Sequence" | "Iterable"),
        _ => word == "vector",
    }
}

fn element(name: &str, language: Language) -> Option<Type> {
    Some(match name {
        // Python's integers have no bound, so the wider type loses no case.
        "int" if language == Language::Python => Type::Long,
        "int" | "Integer" | "short" | "Short" | "signed" | "int32_t" => Type::Integer,
        "long" | "Long" | "long long" | "long int" | "long long int" | "int64_t" => Type::Long,
        "unsigned" | "unsigned int" | "unsigned long" | "unsigned long long" => Type::Long,
        "uint32_t" | "uint64_t" | "size_t" => Type::Long,
        "double" | "Double" | "float" | "Float" | "long double" => Type::Double,
        "bool" | "boolean" | "Boolean" => Type::Boolean,
        "char" | "Character" => Type::Character,
        "string" | "String" | "str" | "string_view" => Type::String,
        "void" | "None" => Type::Void,
        "TreeNode" => Type::Tree,
        "ListNode" => Type::LinkedList,
        "NestedInteger" => Type::Nested,
        _ => return None,
    })
}
