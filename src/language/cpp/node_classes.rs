//! Generates the C++ code that goes before a solution to a function or class problem.
//!
//! LeetCode lets a solution use classes such as `TreeNode` and `ListNode` without defining them.
//! This code defines those *node classes* in the namespace `verdikt::supplied`. It then brings
//! into scope the classes that the solution does not define itself.
//!
//! A node has *values*, such as `val`, and *links* to other nodes, such as `left`. The *driver* is
//! verdikt's own C++ code, which builds the arguments and calls the solution.

use crate::model::NodeType;

/// A node type, with the name that its class has in the solution.
pub struct NodeClass {
    pub name: &'static str,
    pub node: &'static NodeType,
}

/// Returns the code to put before a solution. It defines `classes`, and makes the names in
/// `visible_names` usable without a namespace.
pub fn preamble(classes: &[NodeClass], visible_names: &[&str]) -> String {
    let mut code = String::new();
    for class in classes {
        code += &class_definition(class);
    }
    // A node type can have two classes: one with its own name, and one called `Node`. The driver
    // reaches the fields of both through the same *accessor* template, which must be defined only
    // once.
    let mut types_with_accessor = Vec::new();
    for class in classes {
        if !types_with_accessor.contains(&class.node.name) {
            types_with_accessor.push(class.node.name);
            code += &field_accessor(class.node);
        }
    }
    code += "using namespace std;\n";
    for name in visible_names {
        code += &format!("using verdikt::supplied::{name};\n");
    }
    // The driver has the real `main`, so any `main` in the solution is renamed.
    code + "#define main verdikt_unused_main\n"
}

/// Returns a struct with the node's fields, and a constructor whose arguments are all optional.
fn class_definition(&NodeClass { name, node }: &NodeClass) -> String {
    let value_type = if node.has_boolean_values() {
        "bool"
    } else {
        "int"
    };
    let mut fields = Vec::new();
    for field in node.value_fields() {
        fields.push((value_type.to_owned(), *field));
    }
    for link in node.links {
        if link.is_list() {
            fields.push((format!("std::vector<{name}*>"), link.name));
        } else {
            fields.push((format!("{name}*"), link.name));
        }
    }

    let mut members = String::new();
    let mut params = Vec::new();
    let mut initializers = Vec::new();
    for (ty, field) in fields {
        members += &format!("{ty} {field}; ");
        params.push(format!("{ty} {field} = {{}}"));
        initializers.push(format!("{field}({field})"));
    }
    let constructor = format!(
        "{name}({}) : {} {{}}",
        params.join(", "),
        initializers.join(", ")
    );
    format!("namespace verdikt::supplied {{ struct {name} {{ {members}{constructor} }}; }}\n")
}

/// Returns the template through which the driver reaches a node's fields. It works for any class
/// that has fields with these names, so it also works for a class that the solution defines.
/// `Row<N>` is the accessor for row N of verdikt's table of node types.
fn field_accessor(node: &NodeType) -> String {
    let mut fields = Vec::new();
    for field in node.value_fields() {
        fields.push(format!("node.{field}"));
    }
    for link in node.links {
        fields.push(format!("node.{}", link.name));
    }
    let tuple = format!("std::tie({})", fields.join(", "));
    format!(
        "template <> struct verdikt::Row<{}> {{ \
         template <class Node> static auto fields(Node& node) -> decltype({tuple}) \
         {{ return {tuple}; }} }};\n",
        node.index()
    )
}
