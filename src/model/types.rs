use std::fmt;

use itertools::Itertools;

use super::{Graph, NODE_TYPES, NodeType, Notation, Value};
use crate::words::{shorten, suggest};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Type {
    Integer,
    Long,
    Double,
    Boolean,
    String,
    Character,
    Void,
    Node(&'static NodeType),
    Nested,
    List(Box<Type>),
    /// Values of mixed types, such as a generator of several arguments returns. No problem can declare it.
    Tuple(Vec<Type>),
}

const NAMES: [(&str, Type); 8] = [
    ("integer", Type::Integer),
    ("long", Type::Long),
    ("double", Type::Double),
    ("boolean", Type::Boolean),
    ("string", Type::String),
    ("character", Type::Character),
    ("void", Type::Void),
    ("NestedInteger", Type::Nested),
];

impl Type {
    /// How deep a value may nest. Trees and linked lists are flat, so it does not bound them.
    pub const MAX_NESTING: usize = 200;
    pub const MAX_DIMENSIONS: usize = 16;

    fn named() -> impl Iterator<Item = (&'static str, Self)> {
        NAMES
            .into_iter()
            .chain(NODE_TYPES.iter().map(|node| (node.name, Self::Node(node))))
    }

    /// The types that a solution's code must have a class for, by that class's name.
    pub fn classes() -> impl Iterator<Item = (&'static str, Self)> {
        Self::named().filter(|(_, ty)| matches!(ty, Self::Node(_) | Self::Nested))
    }

    pub fn of_class(name: &str) -> Option<Self> {
        Self::classes()
            .find(|(class, _)| *class == name)
            .map(|(_, ty)| ty)
    }

    pub fn node(&self) -> Option<&'static NodeType> {
        if let Self::Node(node) = self {
            Some(node)
        } else {
            None
        }
    }

    /// Whether it is a node type with a shape, and not just a sequence. A graph is one too.
    pub fn is_tree(&self) -> bool {
        matches!(self, Self::Node(node) if !node.is_chain())
    }

    pub fn list_of(self) -> Self {
        Self::List(Box::new(self))
    }

    /// Reads LeetCode's spelling: `integer`, `string[]`, `list<list<double>>`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut name = text.trim();
        let mut dimensions = 0;
        while let Some(inner) = name.strip_suffix("[]").or_else(|| {
            name.strip_prefix("list<")
                .or_else(|| name.strip_prefix("List<"))?
                .strip_suffix('>')
        }) {
            name = inner.trim();
            dimensions += 1;
        }
        let Some((_, element)) = Self::named().find(|(known, _)| known.eq_ignore_ascii_case(name))
        else {
            let remedy = suggest(name, Self::named().map(|(known, _)| known));
            let name = shorten(name, 60);
            return Err(format!(
                "the type `{name}` is not supported; {remedy} (a list is `T[]` or `list<T>`)"
            ));
        };
        if dimensions > Self::MAX_DIMENSIONS {
            return Err(format!(
                "lists nest at most {} deep; flatten it",
                Self::MAX_DIMENSIONS
            ));
        }
        if dimensions > 0 && element == Self::Void {
            return Err("a list cannot hold `void`; name the type of its elements".to_owned());
        }
        Ok((0..dimensions).fold(element, |inner, _| inner.list_of()))
    }

    /// The type of what is inside a list, or of a node's value.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Self::List(element) => Some(element),
            Self::Node(_) => Some(&Self::Integer),
            Self::Nested => Some(&Self::Nested),
            _ => None,
        }
    }

    /// The type of what is at a position in a list, a string or a tuple.
    pub fn part(&self, position: usize) -> Option<&Type> {
        match self {
            Self::String => Some(&Self::Character),
            Self::Tuple(parts) => parts.get(position),
            _ => self.element(),
        }
    }

    /// What is inside all its levels of lists.
    pub fn innermost(&self) -> &Type {
        if let Self::List(element) = self {
            element.innermost()
        } else {
            self
        }
    }

    /// The length of a list or a string of this type, or the number of a tree's nodes.
    pub fn length_of(&self, value: &Value) -> usize {
        if self.is_tree() {
            value
                .items()
                .iter()
                .filter(|node| **node != Value::Null)
                .count()
        } else {
            value.length()
        }
    }

    /// The bounds of an integer type.
    pub fn range(&self) -> (i64, i64) {
        match self {
            Self::Long => (i64::MIN, i64::MAX),
            _ => (i32::MIN.into(), i32::MAX.into()),
        }
    }

    /// Whether an answer is of this type. Dynamic languages can return anything.
    pub fn admits(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Integer | Self::Nested, Value::Int(number)) => i32::try_from(*number).is_ok(),
            (Self::Character, Value::Text(text)) => text.chars().count() == 1,
            (Self::Long, Value::Int(_))
            | (Self::Double, Value::Float(_))
            | (Self::Boolean, Value::Bool(_))
            | (Self::String, Value::Text(_))
            | (Self::Void, Value::Null) => true,
            (Self::Node(node), Value::List(slots)) if node.notation != Notation::LevelOrder => {
                Graph::read(node, slots).is_ok()
            }
            (_, Value::List(nodes)) if self.is_tree() => nodes
                .iter()
                .all(|node| matches!(node, Value::Null) || Self::Integer.admits(node)),
            (Self::Tuple(parts), Value::List(items)) => {
                parts.len() == items.len() && parts.iter().zip(items).all(|(ty, v)| ty.admits(v))
            }
            (_, Value::List(items)) => self
                .element()
                .is_some_and(|element| items.iter().all(|item| element.admits(item))),
            _ => false,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(element) => write!(f, "{element}[]"),
            Self::Tuple(parts) => write!(f, "({})", parts.iter().format(", ")),
            _ => f.write_str(
                Self::named()
                    .find(|(_, ty)| ty == self)
                    .map_or("", |(name, _)| name),
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_list_spellings_nest() {
        for text in [
            "list<list<String>>",
            "string[][]",
            "list<string[]>",
            " list< string >[]",
        ] {
            assert_eq!(
                Type::parse(text),
                Ok(Type::String.list_of().list_of()),
                "{text}"
            );
        }
    }

    #[test]
    fn an_unknown_type_is_refused_by_name() {
        assert!(
            Type::parse("intger[]")
                .unwrap_err()
                .contains("did you mean `integer`?")
        );
        assert!(Type::parse("void[]").is_err());
        assert!(Type::parse(&format!("long{}", "[]".repeat(100_000))).is_err());
    }
}
