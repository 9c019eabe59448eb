//! What a Rust solution is given: a prelude, node types, and LeetCode's crates.

use crate::model::{NODE_TYPES, Type};

/// With their versions.
pub const CRATES: [(&str, &str); 3] = [("rand", "0.8"), ("regex", "1"), ("itertools", "0.14")];

/// Each is left out of the prelude by `--cfg without="NAME"`.
pub fn types() -> impl Iterator<Item = &'static str> {
    Type::classes().map(|(name, _)| name).chain(["Solution"])
}

pub fn prelude() -> String {
    let mut prelude = include_str!("driver/prelude.rs").to_owned();
    for node in NODE_TYPES {
        let (name, mut fields, mut starts) = (node.name, String::new(), String::new());
        let (target, clone) = if node.is_chain() {
            (format!("Box<{name}>"), "Clone")
        } else {
            (format!("Rc<RefCell<{name}>>"), "")
        };
        for link in node.links {
            let ty =
                if link.is_list { format!("Vec<Option<{target}>>") } else { format!("Option<{target}>") };
            fields += &format!("pub {}: {ty}, ", link.name);
            starts += &format!("{}: Default::default(), ", link.name);
        }
        prelude += &format!(
            "#[cfg(not(without = \"{name}\"))]\n#[derive(Debug, PartialEq, Eq, {clone})]\n\
             pub struct {name} {{ pub val: i32, {fields}}}\n#[cfg(not(without = \"{name}\"))]\n\
             impl {name} {{ pub fn new(val: i32) -> Self {{ Self {{ val, {starts}}} }} }}\n"
        );
    }
    prelude
}
