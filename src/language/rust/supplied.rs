//! What a Rust solution is given: a prelude, node types, and LeetCode's crates.

use heck::ToSnakeCase;

use crate::model::{NODE_TYPES, NodeType, Type};

/// With their versions.
pub const CRATES: [(&str, &str); 3] = [("rand", "0.8"), ("regex", "1"), ("itertools", "0.14")];

/// Each is left out of the prelude by `--cfg without="NAME"`.
pub fn types() -> impl Iterator<Item = &'static str> {
    Type::classes().map(|(name, _)| name).chain(["Solution"])
}

pub fn prelude() -> String {
    let classes: String = NODE_TYPES
        .iter()
        .map(|node| node_class(node.name, node))
        .collect();
    include_str!("driver/prelude.rs").to_owned() + &classes
}

/// Whether its links are `Rc`s. Only in a plain list does each node own the next.
pub fn is_shared(node: &NodeType) -> bool {
    !(node.is_usual() && node.is_chain())
}

pub fn node_class(name: &str, node: &NodeType) -> String {
    let (target, clone) = if is_shared(node) {
        (format!("Rc<RefCell<{name}>>"), "")
    } else {
        (format!("Box<{name}>"), "Clone")
    };
    let value = if node.has_flags() { "bool" } else { "i32" };
    let [mut params, mut fields, mut starts] = [const { String::new() }; 3];
    for field in node.values().iter().map(|field| field.to_snake_case()) {
        params += &format!("{field}: {value}, ");
        fields += &format!("pub {field}: {value}, ");
        starts += &format!("{field}, ");
    }
    for link in node.links {
        let ty = if link.is_list() {
            format!("Vec<Option<{target}>>")
        } else {
            format!("Option<{target}>")
        };
        fields += &format!("pub {}: {ty}, ", link.name.to_snake_case());
        starts += &format!("{}: Default::default(), ", link.name.to_snake_case());
    }
    format!(
        "#[cfg(not(without = \"{name}\"))]\n#[derive(Debug, PartialEq, Eq, {clone})]\n\
         pub struct {name} {{ {fields}}}\n#[cfg(not(without = \"{name}\"))]\n\
         impl {name} {{ pub fn new({params}) -> Self {{ Self {{ {starts}}} }} }}\n"
    )
}
