//! Works out which type a solution means by `Node`.
//!
//! LeetCode uses that one name for the nodes of graphs, n-ary trees, doubly linked lists and more.
//! The types differ in their links, which are the fields that point to other nodes. For example, a
//! `Node` with the links `next` and `random` is a `RandomListNode`.

use heck::ToSnakeCase;

use crate::model::{GENERIC_NODE_NAME, NODE_TYPES, NodeType};
use crate::words::{has_word, quoted_list};

/// Returns `code` with each `Node` replaced by the name of the specific type.
pub fn replace_name(code: &str, node: &NodeType) -> String {
    regex!(NODE_WORD = r"\bNode\b");
    NODE_WORD.replace_all(code, node.name).into_owned()
}

/// Returns the node type with the fewest links that has all the links in the code's definition of `Node`. If
/// there is no definition, the links that the code uses count instead. The error is a message for
/// the user.
pub fn infer(code: &str) -> Result<&'static NodeType, String> {
    let links = match find_definition(code) {
        Some(definition) if !has_word(&definition, "val") => {
            return Err(cannot_infer("its definition has no `val`"));
        }
        Some(definition) => links_mentioned_in(&definition),
        None => links_mentioned_in(&fields_used(code).join(" ")),
    };
    if links.is_empty() {
        return Err(cannot_infer("the code does not define it or use its links"));
    }
    let simplest = NODE_TYPES
        .iter()
        .filter(|node| links.iter().all(|link| has_link(node, link)))
        .min_by_key(|node| node.links.len());
    simplest.ok_or_else(|| {
        let links = quoted_list(&links);
        cannot_infer(&format!("no node type has the links {links}"))
    })
}

fn cannot_infer(reason: &str) -> String {
    let names = quoted_list(NODE_TYPES.iter().map(|node| node.name));
    format!(
        "cannot tell which type `{GENERIC_NODE_NAME}` is, because {reason}; \
         pass `--node TYPE`, where TYPE is one of {names}"
    )
}

fn has_link(node: &NodeType, name: &str) -> bool {
    node.links.iter().any(|link| link.name == name)
}

/// Returns the links, of any node type, whose names appear in `text` in camel case or snake case.
fn links_mentioned_in(text: &str) -> Vec<&'static str> {
    let mut names = Vec::new();
    for link in NODE_TYPES.iter().flat_map(|node| node.links) {
        let is_named = has_word(text, link.name) || has_word(text, &link.name.to_snake_case());
        if is_named && !names.contains(&link.name) {
            names.push(link.name);
        }
    }
    names
}

/// Returns the distinct names that follow `.` or `->` in the code, except those of method calls.
fn fields_used(code: &str) -> Vec<&str> {
    regex!(MEMBER_ACCESS = r"(?:\.|->)\s*(?<name>\w+)\b\s*(?<call>\()?");
    let mut names = Vec::new();
    for access in MEMBER_ACCESS.captures_iter(code) {
        if access.name("call").is_none()
            && let Some(name) = access.name("name")
        {
            names.push(name.as_str());
        }
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// Returns the first line of the definition of `Node` and the lines that are indented under it, or
/// `None` if there is no definition. The definition may be in a comment, as in LeetCode's stubs.
fn find_definition(code: &str) -> Option<String> {
    let mut lines = code.lines();
    let first_line = lines.find(|line| starts_definition(line))?;
    let mut definition = vec![first_line];
    for line in lines {
        let is_indented = indentation(line) > indentation(first_line);
        // These lines are inside a class even if they are not indented.
        let needs_no_indent = matches!(unindented(line).trim_end(), "" | "{" | "public:");
        if !is_indented && !needs_no_indent {
            break;
        }
        definition.push(line);
    }
    Some(definition.join("\n"))
}

fn starts_definition(line: &str) -> bool {
    regex!(CLASS_HEAD = r"\b(class|struct)\s+Node\b");
    let is_forward_declaration = line.trim_end().ends_with("Node;");
    CLASS_HEAD.is_match(line) && !is_forward_declaration
}

/// Removes a line's indentation. The characters that mark a comment count as indentation.
fn unindented(line: &str) -> &str {
    line.trim_start_matches([' ', '\t', '#', '*', '/'])
}

fn indentation(line: &str) -> usize {
    line.len() - unindented(line).len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn infers_the_type_from_a_definition_or_else_from_the_fields_used() {
        for (text, name) in [
            (
                "/*\nclass Node {\npublic:\n  int val;\n  Node *prev, *next;\n};\n*/\nint f(Node* a) { a->next; }",
                "DoublyListNode",
            ),
            (
                "# class Node:\n#   def __init__(s, val, children): pass\n\ndef f(a):\n    a.next",
                "NaryNode",
            ),
            (
                "/**\r\n * struct Node\r\n * {\r\n *   int val; Node *next, *random;\r\n * };\r\n */",
                "RandomListNode",
            ),
            (
                "struct Node;\nint f(Node* a) { return a->parent -> left->val; }",
                "ParentTreeNode",
            ),
            ("def f(a): return a.left.next", "NextTreeNode"),
            ("def f(a): return a.left or it.next()", "TreeNode"),
            ("fn f(a: Node) { a.borrow().top_left }", "QuadNode"),
        ] {
            assert_eq!(infer(text).map(|node| node.name), Ok(name), "{text}");
        }
    }

    #[test]
    fn an_unclear_type_asks_for_the_node_option() {
        for (text, reason) in [
            (
                "def f(root: Node): pass",
                "does not define it or use its links",
            ),
            (
                "def f(a): return a.left.random",
                "the links `left`, `random`",
            ),
            ("struct Node { int data; Node* next; };", "no `val`"),
        ] {
            let message = infer(text).unwrap_err();
            assert!(
                message.contains(reason) && message.contains("--node TYPE"),
                "{message}"
            );
        }
    }
}
