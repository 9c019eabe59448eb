//! Rules about a graph, which a statement gives without saying which parameter holds it.

use itertools::Itertools;

use super::Reader;
use super::names::{Role, root_of};
use super::vocabulary::{Word, Word::*};
use super::words::{terms, without};
use crate::model::{Notation, Type};

pub fn is_named_for_edges(list: &str) -> bool {
    ["edge", "road", "connection", "highway", "flight"]
        .iter()
        .any(|word| list.starts_with(word))
}

impl Reader<'_> {
    /// Whether a list's rows are records, such as points or edges, and not the rows of a grid.
    pub(super) fn has_fields(&self, list: &str) -> bool {
        let Some(list) = self.names.spell(root_of(list)).pop() else {
            return false;
        };
        let lengths = [2, 3].map(|length| format!("{list}[i].length == {length}"));
        self.field(&list, 0).is_some()
            || self
                .constraints
                .lines
                .iter()
                .any(|line| lengths.contains(line))
    }

    fn field(&self, list: &str, wanted: usize) -> Option<&str> {
        let is_wanted = |role: &Role| match role {
            Role::Field { row, position, .. } => {
                root_of(row) == list && row != list && *position == wanted
            }
            _ => false,
        };
        self.names
            .all
            .iter()
            .find(|name| is_wanted(&name.role))
            .map(|name| &*name.spelling)
    }

    /// The parameter that holds the edges, if only one can.
    pub(super) fn edge_list(&self) -> Option<String> {
        if self.constraints.has_format {
            return self.edge_lists().map(|[from, ..]| from);
        }
        let is_table = |ty: &Type| *ty == Type::Integer.list_of().list_of();
        let lists = self
            .names
            .params()
            .filter(|param| is_table(&param.ty) && self.has_fields(&param.written));
        let lists = lists
            .map(|param| &param.written)
            .filter(|list| !list.starts_with("quer"))
            .collect_vec();
        let only = lists
            .iter()
            .exactly_one()
            .ok()
            .filter(|_| self.mentions_graph);
        lists
            .iter()
            .filter(|list| is_named_for_edges(list))
            .exactly_one()
            .ok()
            .or(only)
            .map(|list| (*list).clone())
    }

    /// Whether it says only what holds for all that is generated of a parameter's node type.
    pub(super) fn goes_without_saying(&self, sentence: &str) -> bool {
        regex!(
            OF_GRAPH = r"(?i)no (repeated edges|self-loops)|graph is connected|没有(重复的边|自环)|是连通图"
        );
        regex!(OF_RANDOM = r"random`? (is|为) `?null`? (or|或)");
        self.names
            .params()
            .filter_map(|param| param.ty.node())
            .any(|node| match node.notation {
                Notation::Adjacency => OF_GRAPH.is_match(sentence),
                Notation::Pairs => OF_RANDOM.is_match(sentence),
                _ => false,
            })
    }

    /// "At most one edge joins any two nodes", and "every node can be reached from any other".
    pub(super) fn between_nodes(&self, words: &[Word]) -> Option<Vec<String>> {
        let scenery = [
            Exists,
            Consists,
            Is,
            May,
            In,
            Article,
            Each,
            Range,
            Rows,
            Nodes,
            Graph,
            Term("2".to_owned()),
        ];
        let property = match without(words, &scenery)[..] {
            [Relation("<=") | Unique, Edges] | [Relation("<="), Edges, Edges]
                if words.contains(&Range) =>
            {
                SingleEdges
            }
            [Reach]
                if !self.is_directed
                    && words.contains(&Each)
                    && words.contains(&Nodes)
                    && terms(words).count() == 0 =>
            {
                Connected
            }
            _ => return None,
        };
        Some(vec![self.graph(&self.edge_list()?, &property)?])
    }

    pub(super) fn graph(&self, list: &str, property: &Word) -> Option<String> {
        let list = self.names.spell(list).pop()?;
        if self.constraints.has_format {
            let [from, to, nodes] = self.edge_lists().filter(|[from, ..]| *from == list)?;
            return self.rule_on_edges(
                [format!("{from}_i"), format!("{to}_i")],
                Some(&nodes),
                &list,
                property,
            );
        }
        if *property == Tree && self.names.type_of(&list) == Some(&Type::Integer.list_of()) {
            return Some(format!("tree({list})"));
        }
        if !self.has_fields(&list) {
            return None;
        }
        let ends = [0, 1].map(|end| {
            self.field(&list, end)
                .map_or(format!("{list}[i][{end}]"), String::from)
        });
        let is_only_graph = self.edge_list().as_ref() == Some(&list);
        let nodes = Some("n")
            .filter(|nodes| is_only_graph && self.names.type_of(nodes) == Some(&Type::Integer));
        self.rule_on_edges(ends, nodes, &list, property)
    }

    fn rule_on_edges(
        &self,
        [from, to]: [String; 2],
        nodes: Option<&str>,
        list: &str,
        property: &Word,
    ) -> Option<String> {
        let is_stated = |rule: String| {
            self.constraints
                .lines
                .iter()
                .any(|line| line.contains(&rule))
        };
        let has_no_loops = [" != ", " < "]
            .iter()
            .any(|relation| is_stated(format!("{from}{relation}{to}")));
        Some(match property {
            Tree => {
                format!(
                    "tree({}, {from}, {to})",
                    nodes.map_or(format!("{list}.length + 1"), String::from)
                )
            }
            Connected => format!("connected({}, {from}, {to})", nodes?),
            Acyclic if self.is_directed => format!("acyclic({from}, {to})"),
            Loops => format!("{from} != {to}"),
            SingleEdges if self.is_directed => format!("unique({from}, {to})"),
            SingleEdges if has_no_loops || self.forbids_loops => format!("simple({from}, {to})"),
            SingleEdges => format!("unique(min({from}, {to}), max({from}, {to}))"),
            _ => return None,
        })
    }
}
