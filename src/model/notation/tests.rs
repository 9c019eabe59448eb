//! Reads and writes an example of each notation, valid and invalid.

use serde_json::Value as Json;

use crate::model::{Graph, Type, Value};

fn value(text: &str) -> Value {
    fn convert(json: &Json) -> Value {
        match json {
            Json::Array(items) => Value::List(items.iter().map(convert).collect()),
            Json::String(text) => Value::text(&**text),
            _ => json.as_i64().map_or(Value::Null, Value::Int),
        }
    }
    convert(&serde_json::from_str(text).unwrap())
}

fn read(ty: &str, text: &str) -> Result<Graph, String> {
    let Some(Type::Node(ty)) = Type::from_class_name(ty) else {
        panic!("no node type {ty}")
    };
    Graph::from_slots(ty, value(text).items())
}

fn link_named(graph: &Graph, name: &str) -> usize {
    graph
        .ty
        .links
        .iter()
        .position(|link| link.name == name)
        .unwrap()
}

#[test]
fn each_notation_gives_its_links_and_is_written_back() {
    for (ty, text, node, link, targets) in [
        ("TreeNode", "[1,null,2,3]", 0, "right", &[1][..]),
        ("ListNode", "[1,2,3]", 0, "next", &[1]),
        (
            "Bush",
            "[1,null,2,3,null,4,5,null,null,null,6]",
            0,
            "twigs",
            &[1, 2],
        ),
        ("NaryNode", "[1,null,2,3,null,null,4]", 2, "children", &[3]),
        ("GraphNode", "[[3,2],[1],[1]]", 0, "neighbors", &[2, 1]),
        (
            "RandomListNode",
            "[[5,null],[5,2],[6,0]]",
            1,
            "random",
            &[2],
        ),
        ("NextTreeNode", "[1,2,3]", 1, "next", &[]),
        (
            "NextTreeNode",
            r##"[1,"#",2,3,"#",4,"#"]"##,
            1,
            "next",
            &[2],
        ),
        ("ParentTreeNode", "[1,2,3,null,4]", 3, "parent", &[1]),
        ("DoublyListNode", "[1,2,3]", 2, "prev", &[1]),
        (
            "MultilevelListNode",
            "[1,2,3,null,null,4,5,null,6]",
            1,
            "child",
            &[3],
        ),
        (
            "MultilevelListNode",
            "[1,2,3,null,null,4,5,null,6]",
            3,
            "prev",
            &[],
        ),
        (
            "QuadNode",
            "[[0,1],[1,0],[1,1],[1,1],[1,0]]",
            0,
            "bottomLeft",
            &[3],
        ),
        ("CircularDoublyListNode", "[1,2,3]", 0, "left", &[2]),
        ("CircularListNode", "[1]", 0, "next", &[0]),
    ] {
        let graph = read(ty, text).unwrap();
        assert_eq!(
            graph.targets(node, link_named(&graph, link)),
            targets,
            "{ty} {text}"
        );
        assert_eq!(graph.to_value(), value(text), "{ty}");
        assert_eq!(read(ty, "[]").unwrap().to_value(), value("[]"));
    }
}

#[test]
fn what_a_notation_cannot_mean_is_refused() {
    for (ty, text, expected) in [
        (
            "GraphNode",
            "[[2],[3]]",
            "has [3] at index 1; make it a list of neighbours, from 1 to 2",
        ),
        ("GraphNode", "[[],[1]]", "no path from node 1"),
        ("GraphNode", "[null,[1]]", "has null at index 0"),
        ("RandomListNode", "[[1,1]]", "a position below 1"),
        ("RandomListNode", "[1,2]", "[value, position]"),
        (
            "MultilevelListNode",
            "[1,null,null,2]",
            "no parent, from index 3",
        ),
        ("MultilevelListNode", "[null,2]", "no parent, from index 1"),
        ("QuadNode", "[[1,2]]", "each 0 or 1"),
        ("NextTreeNode", r##"[1,"#",null,2]"##, "has null at index 2"),
        ("DoublyListNode", "[1,null,2]", "make it an integer"),
    ] {
        let error = read(ty, text).unwrap_err();
        assert!(error.contains(expected), "{ty} {text}: {error}");
    }
}

#[test]
fn a_link_that_a_notation_cannot_write_is_described() {
    for (ty, text, (node, link, target), description) in [
        ("TreeNode", "[1,2]", (0, "right", 1), "[1,2,2]"),
        ("TreeNode", "[1,2]", (1, "left", 0), "<a tree with a cycle>"),
        (
            "DoublyListNode",
            "[1,2,3]",
            (2, "prev", 0),
            "the `prev` of 3 is 1, and not 2",
        ),
        (
            "DoublyListNode",
            "[1,2]",
            (0, "prev", 1),
            "the `prev` of 1 is 2, and not null",
        ),
        (
            "CircularListNode",
            "[1,2,3]",
            (2, "next", 1),
            "does not return to its head",
        ),
        (
            "CircularDoublyListNode",
            "[1,2,3]",
            (0, "left", 1),
            "the `left` of 1 is 2, and not 3",
        ),
        (
            "RandomListNode",
            "[[1,1],[2,null],[3,null]]",
            (0, "next", 2),
            "the `random` of 1 points outside the list",
        ),
        (
            "MultilevelListNode",
            "[1,2]",
            (0, "child", 1),
            "a `child` that leads back into it",
        ),
        (
            "MultilevelListNode",
            "[1,2,null,3]",
            (1, "child", 2),
            "more than one `child`",
        ),
        ("NextTreeNode", "[1,2,3]", (1, "next", 1), "with a cycle"),
    ] {
        let mut graph = read(ty, text).unwrap();
        graph.link(node, link_named(&graph, link), target);
        assert!(
            graph.to_value().to_string().contains(description),
            "{ty} {text}: {}",
            graph.to_value()
        );
    }
    for (values, description) in [
        ([1, 1], "two nodes"),
        ([2, 1], "starts at 2"),
        ([1, 3], "only 2 nodes"),
    ] {
        let mut graph = read("GraphNode", "[[2],[1]]").unwrap();
        graph.values = values.map(Value::Int).into();
        assert!(
            graph.to_value().to_string().contains(description),
            "{}",
            graph.to_value()
        );
    }
}

#[test]
fn spellings_of_one_answer_are_the_same_and_others_are_not() {
    for (ty, one, other, is_same) in [
        ("GraphNode", "[[3,2],[1],[1]]", "[[2,3],[1],[1]]", true),
        ("QuadNode", "[[0,0],[1,0]]", "[[0,1],[1,0]]", true),
        ("QuadNode", "[[1,0]]", "[[1,1]]", false),
        ("NextTreeNode", "[1,null,2]", r##"[1,"#",2,"#"]"##, true),
        ("NextTreeNode", "[1,2,3]", r##"[1,"#",2,3,"#"]"##, false),
    ] {
        let ty = Type::from_class_name(ty).unwrap();
        assert_eq!(
            ty.canonical(&value(one)) == ty.canonical(&value(other)),
            is_same,
            "{one} {other}"
        );
    }
}
