//! The types of parameters and answers, as `problem.json` declares them.

use std::fmt;

use super::{Graph, NODE_TYPES, NodeType, Notation, Value};
use crate::words::{shorten, suggest};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Type {
    /// A 32-bit integer.
    Integer,
    /// A 64-bit integer.
    Long,
    Double,
    Boolean,
    String,
    Character,
    Void,
    /// A tree, a linked list or a graph.
    Node(&'static NodeType),
    /// LeetCode's `NestedInteger`, which is an integer or a list of further `NestedInteger`s.
    NestedInteger,
    List(Box<Type>),
    /// Several values of different types, such as the arguments that a generator returns.
    /// `problem.json` cannot declare this type.
    Tuple(Vec<Type>),
}

const BASIC_TYPES: [(&str, Type); 8] = [
    ("integer", Type::Integer),
    ("long", Type::Long),
    ("double", Type::Double),
    ("boolean", Type::Boolean),
    ("string", Type::String),
    ("character", Type::Character),
    ("void", Type::Void),
    ("NestedInteger", Type::NestedInteger),
];

impl Type {
    /// The deepest that lists may nest in a value. Trees and linked lists are stored flat, so this
    /// does not limit their depth.
    pub const MAX_NESTING: usize = 200;
    /// The most levels of lists that a type may declare.
    pub const MAX_DIMENSIONS: usize = 16;

    /// Returns every type that has a name of its own, with that name.
    fn named_types() -> impl Iterator<Item = (&'static str, Self)> {
        let node_types = NODE_TYPES.iter().map(|node| (node.name, Self::Node(node)));
        BASIC_TYPES.into_iter().chain(node_types)
    }

    /// Returns the types that are classes in a solution's code, such as `TreeNode`, with their names.
    pub fn classes() -> impl Iterator<Item = (&'static str, Self)> {
        Self::named_types().filter(|(_, ty)| matches!(ty, Self::Node(_) | Self::NestedInteger))
    }

    /// Looks up one of [`Self::classes`] by its name.
    pub fn from_class_name(name: &str) -> Option<Self> {
        let (_, ty) = Self::classes().find(|(class, _)| *class == name)?;
        Some(ty)
    }

    pub fn node(&self) -> Option<&'static NodeType> {
        match self {
            Self::Node(node) => Some(node),
            _ => None,
        }
    }

    /// Returns true for every node type except the plain linked lists. A list with a `random` or a
    /// `child` link counts as a graph here.
    pub fn is_tree_or_graph(&self) -> bool {
        matches!(self, Self::Node(node) if !node.is_plain_linked_list())
    }

    /// Returns the type of a list of this type.
    pub fn list_of(self) -> Self {
        Self::List(Box::new(self))
    }

    /// Parses LeetCode's spelling of a type, such as `integer`, `string[]` or `list<list<double>>`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut name = text.trim();
        let mut dimensions = 0;
        while let Some(element_name) = strip_list(name) {
            name = element_name.trim();
            dimensions += 1;
        }
        let Some((_, mut ty)) =
            Self::named_types().find(|(known, _)| known.eq_ignore_ascii_case(name))
        else {
            let remedy = suggest(name, Self::named_types().map(|(known, _)| known));
            let name = shorten(name, 60);
            return Err(format!(
                "the type `{name}` is not supported; {remedy} (a list is `T[]` or `list<T>`)"
            ));
        };
        if dimensions > Self::MAX_DIMENSIONS {
            return Err(format!(
                "this type has {dimensions} levels of lists; use at most {}",
                Self::MAX_DIMENSIONS
            ));
        }
        if dimensions > 0 && ty == Self::Void {
            return Err(
                "a list cannot hold `void`; give the type of its items, as in `integer[]`"
                    .to_owned(),
            );
        }
        for _ in 0..dimensions {
            ty = ty.list_of();
        }
        Ok(ty)
    }

    /// Returns the type of a list's items, or of a node's value. Other types have no elements.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Self::List(element) => Some(element),
            Self::Node(_) => Some(&Self::Integer),
            Self::NestedInteger => Some(&Self::NestedInteger),
            _ => None,
        }
    }

    /// Returns the type of the item at `position` in a list, a string or a tuple.
    pub fn item_type(&self, position: usize) -> Option<&Type> {
        match self {
            Self::String => Some(&Self::Character),
            Self::Tuple(parts) => parts.get(position),
            _ => self.element(),
        }
    }

    /// Strips all levels of lists. For `integer[][]` the result is `integer`.
    pub fn innermost(&self) -> &Type {
        match self {
            Self::List(element) => element.innermost(),
            _ => self,
        }
    }

    /// Returns the length of a list or a string of this type, or the number of a tree's nodes.
    pub fn length_of(&self, value: &Value) -> usize {
        if self.is_tree_or_graph() {
            let nodes = value.items().iter().filter(|item| **item != Value::Null);
            nodes.count()
        } else {
            value.length()
        }
    }

    /// Returns the smallest and the largest value of an integer type.
    pub fn range(&self) -> (i64, i64) {
        match self {
            Self::Long => (i64::MIN, i64::MAX),
            _ => (i32::MIN.into(), i32::MAX.into()),
        }
    }

    /// Returns whether the value has this type. An answer needs this check, because a Python
    /// function can return anything.
    pub fn accepts(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Integer | Self::NestedInteger, Value::Int(number)) => {
                i32::try_from(*number).is_ok()
            }
            (Self::Character, Value::Text(text)) => text.chars().count() == 1,
            (Self::Long, Value::Int(_))
            | (Self::Double, Value::Float(_))
            | (Self::Boolean, Value::Bool(_))
            | (Self::String, Value::Text(_))
            | (Self::Void, Value::Null) => true,
            (_, Value::List(items)) => self.accepts_list(items),
            _ => false,
        }
    }

    fn accepts_list(&self, items: &[Value]) -> bool {
        match self {
            // A node type with a notation of its own is checked by building its nodes.
            Self::Node(node) if node.notation != Notation::LevelOrder => {
                Graph::from_slots(node, items).is_ok()
            }
            // A tree in level order is a list of integers, with a null for each missing child.
            _ if self.is_tree_or_graph() => items
                .iter()
                .all(|item| matches!(item, Value::Null) || Self::Integer.accepts(item)),
            Self::Tuple(parts) => {
                parts.len() == items.len()
                    && parts.iter().zip(items).all(|(ty, item)| ty.accepts(item))
            }
            _ => match self.element() {
                Some(element) => items.iter().all(|item| element.accepts(item)),
                None => false,
            },
        }
    }
}

/// Returns the `T` in `T[]` or `list<T>`, or `None` if the name is not a list's.
fn strip_list(name: &str) -> Option<&str> {
    if let Some(element) = name.strip_suffix("[]") {
        return Some(element);
    }
    let rest = name.strip_prefix("list<").or(name.strip_prefix("List<"))?;
    rest.strip_suffix('>')
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(element) => write!(f, "{element}[]"),
            Self::Tuple(parts) => {
                let names: Vec<String> = parts.iter().map(Self::to_string).collect();
                write!(f, "({})", names.join(", "))
            }
            _ => f.write_str(
                Self::named_types()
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
