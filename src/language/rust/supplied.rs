//! The code that a Rust solution can use without defining it, as it can on LeetCode.
//!
//! That code is a few crates and the *prelude*. The prelude has the common imports, and *node
//! types* such as `TreeNode`. A node has *values*, such as `val`, and *links* to other nodes, such
//! as `left`.

use heck::ToSnakeCase;

use crate::model::{NODE_TYPES, NodeType, Type};

/// The name and the version of each crate that LeetCode offers.
pub const CRATES: [(&str, &str); 3] = [("rand", "0.8"), ("regex", "1"), ("itertools", "0.14")];

/// Returns the names of the types in the prelude. The flag `--cfg without="NAME"` leaves one out.
pub fn type_names() -> impl Iterator<Item = &'static str> {
    Type::classes().map(|(name, _)| name).chain(["Solution"])
}

/// Returns the source text of the prelude.
pub fn prelude() -> String {
    let mut text = include_str!("driver/prelude.rs").to_owned();
    for node in NODE_TYPES {
        text += &node_struct(node.name, node);
    }
    text
}

/// Returns whether a node's links are `Rc<RefCell<...>>`. Only `ListNode`, the plain linked list,
/// uses `Box` instead, because each of its nodes owns the next.
pub fn uses_rc(node: &NodeType) -> bool {
    let is_plain_list = node.is_standard() && node.is_plain_linked_list();
    !is_plain_list
}

/// Returns the definition of a node type under the name `name`, with a `new` that takes its values.
pub fn node_struct(name: &str, node: &NodeType) -> String {
    let (pointer, extra_derive) = if uses_rc(node) {
        (format!("Rc<RefCell<{name}>>"), "")
    } else {
        (format!("Box<{name}>"), "Clone")
    };
    let value_type = if node.has_boolean_values() {
        "bool"
    } else {
        "i32"
    };

    let mut fields = String::new();
    let mut params = String::new();
    let mut initializers = String::new();
    for field in node.value_fields() {
        let field = field.to_snake_case();
        fields += &format!("pub {field}: {value_type}, ");
        params += &format!("{field}: {value_type}, ");
        initializers += &format!("{field}, ");
    }
    for link in node.links {
        let field = link.name.to_snake_case();
        if link.is_list() {
            fields += &format!("pub {field}: Vec<Option<{pointer}>>, ");
        } else {
            fields += &format!("pub {field}: Option<{pointer}>, ");
        }
        initializers += &format!("{field}: Default::default(), ");
    }
    format!(
        r#"#[cfg(not(without = "{name}"))]
#[derive(Debug, PartialEq, Eq, {extra_derive})]
pub struct {name} {{ {fields}}}
#[cfg(not(without = "{name}"))]
impl {name} {{ pub fn new({params}) -> Self {{ Self {{ {initializers}}} }} }}
"#
    )
}
