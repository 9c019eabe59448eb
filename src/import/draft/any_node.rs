//! Tells which node type a file means by `Node`, which is what LeetCode calls them all.

use std::borrow::Cow;

use heck::ToSnakeCase;
use itertools::Itertools;

use crate::model::{ANY_NODE, NODE_TYPES, NodeType};
use crate::words::{has_word, quoted_list};

regex!(WORD = r"\bNode\b");
regex!(HEAD = r"\b(class|struct)\s+Node\b");
regex!(FIELD = r"(?:\.|->)\s*(\w+)\b\s*(\()?");

/// The text with the type's own name in the place of `Node`.
pub fn named<'t>(text: &'t str, node: &NodeType) -> Cow<'t, str> {
    WORD.replace_all(text, node.name)
}

/// By its definition, even one in a comment; or else the simplest that has the links that the code uses.
/// Fails with what the user can do about it.
pub fn meant_in(text: &str) -> Result<&'static NodeType, String> {
    let definition = definition(text);
    let used = FIELD
        .captures_iter(text)
        .filter(|found| found.get(2).is_none())
        .map(|found| found[1].to_owned());
    let evidence = definition
        .clone()
        .unwrap_or_else(|| used.unique().join(" "));
    let is_seen =
        |link: &&str| has_word(&evidence, link) || has_word(&evidence, &link.to_snake_case());
    let links_of = |node: &'static NodeType| node.links.iter().map(|link| link.name);
    let seen = NODE_TYPES
        .iter()
        .flat_map(links_of)
        .unique()
        .filter(is_seen)
        .collect_vec();
    let has_val = definition.is_none() || has_word(&evidence, "val");
    let has_them = |node: &&'static NodeType| seen.iter().all(|link| links_of(node).contains(link));
    let simplest = NODE_TYPES
        .iter()
        .filter(has_them)
        .min_by_key(|node| node.links.len());
    simplest.filter(|_| has_val && !seen.is_empty()).ok_or_else(|| {
        let fault = match has_val {
            false => "it has no `val`".to_owned(),
            true if seen.is_empty() => "neither a definition nor the code shows its links".to_owned(),
            true => format!("no node type has the links {}", quoted_list(&seen)),
        };
        let names = quoted_list(NODE_TYPES.iter().map(|node| node.name));
        format!("cannot tell what `{ANY_NODE}` is, as {fault}; name it with `--node TYPE`, one of {names}")
    })
}

/// Its first line, and those that are indented under it. The marks of a comment are margin.
fn definition(text: &str) -> Option<String> {
    fn content(line: &str) -> &str {
        line.trim_start_matches([' ', '\t', '#', '*', '/'])
    }
    let margin = |line: &str| line.len() - content(line).len();
    let is_head = |line: &&str| HEAD.is_match(line) && !line.trim_end().ends_with("Node;");
    let mut lines = text.lines().skip_while(|line| !is_head(line));
    let head = lines.next()?;
    let is_inside = |line: &&str| {
        margin(line) > margin(head) || matches!(content(line).trim_end(), "" | "{" | "public:")
    };
    Some(
        std::iter::once(head)
            .chain(lines.take_while(is_inside))
            .join("\n"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_definition_counts_before_the_fields_that_are_used() {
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
            assert_eq!(meant_in(text).map(|node| node.name), Ok(name), "{text}");
        }
    }

    #[test]
    fn what_cannot_be_told_asks_for_the_flag() {
        for (text, fault) in [
            ("def f(root: Node): pass", "shows its links"),
            (
                "def f(a): return a.left.random",
                "the links `left`, `random`",
            ),
            ("struct Node { int data; Node* next; };", "no `val`"),
        ] {
            let message = meant_in(text).unwrap_err();
            assert!(
                message.contains(fault) && message.contains("--node TYPE"),
                "{message}"
            );
        }
    }
}
