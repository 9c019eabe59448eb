//! Turns the rules about a graph, such as `tree(n, u, v)`, into hints for the ends of its edges.
//!
//! This file reads from the constraints what kind of graph is needed, and `edges.rs` builds one.
//! The edges become *hints*: values that the generator keeps if the constraints allow them. The
//! list of edges is then filled in and checked like any other list. That is also when the other
//! fields of an edge, such as its weight, get their values.
//!
//! This file uses these terms:
//!
//! - A *variable* stands for all values that share their bounds, such as every `a[i]`. Its
//!   *interval* is the range of numbers that it can still be.
//! - A *place* is a value or a length that a rule mentions, such as `a[i + 1]` or `a.length`.
//! - A *row* is one item of the list of edges, or of the list of parents.

use std::borrow::Cow;

use super::Generator;
use super::edges::{Edge, GraphSpec, build_parent_list};
use super::hints::{as_hint, hinted_integer, set_hint};
use crate::constraints::{
    Constraints, Expr, Interval, PlaceId, Property, Relation, Requirement, Rule, Variable,
    VariableId,
};
use crate::inputs::path::value_at;
use crate::model::Value;

/// The rules about one graph.
struct GraphRules<'c> {
    /// The variables of the two ends of an edge, or the one variable of a node's parent.
    ends: Vec<VariableId>,
    /// The variable of the length of the list of edges, or of the list of parents.
    length: VariableId,
    properties: Vec<&'c Property>,
}

impl Generator<'_> {
    /// Returns `hints` with the edges of every graph added. The numbers of nodes and edges must
    /// have been chosen already.
    pub(super) fn hints_with_graph_edges<'h>(&mut self, hints: &'h [Value]) -> Cow<'h, [Value]> {
        let mut hints = Cow::Borrowed(hints);
        for graph in find_graphs(self.space.constraints) {
            let Some(length) = self.draft.intervals[graph.length].as_number() else {
                continue;
            };
            let length = length.to_i64().max(0) as usize;
            match graph.ends[..] {
                [] => {}
                [from, to] => self.hint_edges(&graph, [from, to], length, hints.to_mut()),
                [parent, ..] => self.hint_parents(parent, length, hints.to_mut()),
            }
        }
        hints
    }

    /// Adds hints for a tree that is given as the parent of each node, unless the parents have
    /// hints already.
    fn hint_parents(&mut self, parent: VariableId, node_count: usize, hints: &mut Vec<Value>) {
        let parent = &self.space.constraints.variables[parent];
        if as_hint(value_at(hints, &path_in_row(parent, 0))).is_some() {
            return;
        }
        let parents = build_parent_list(node_count, self.source.strategy, &mut self.source.rng);
        for (node, number) in parents.into_iter().enumerate() {
            set_hint(hints, &path_in_row(parent, node), number);
        }
    }

    /// Adds hints for a list of edges. Edges that are hinted already are kept where possible.
    fn hint_edges(
        &mut self,
        graph: &GraphRules,
        [from, to]: [VariableId; 2],
        edge_count: usize,
        hints: &mut Vec<Value>,
    ) {
        let constraints = self.space.constraints;
        let intervals = &self.draft.intervals;
        let low = intervals[from].low.min(intervals[to].low);
        let first_node = if low.is_finite() { low.to_i64() } else { 0 };
        let last_node = intervals[from].high.max(intervals[to].high).to_i64();
        let nodes_in_range = last_node.saturating_sub(first_node).saturating_add(1);

        let end_order = order_of_ends(constraints, from, to);
        let mut spec = GraphSpec {
            // The edges can touch at most `2 * edge_count` nodes, so a few more than that are
            // enough.
            node_count: nodes_in_range.min(2 * edge_count as i64 + 2),
            edge_count,
            is_connected: false,
            is_simple: has_unique_rows(constraints, graph.length),
            is_acyclic: false,
            has_ordered_ends: end_order.is_some(),
        };
        for property in &graph.properties {
            if let Property::Tree(node_count) | Property::Connected(node_count) = property {
                let Some(node_count) = self.draft.evaluator().evaluate(node_count).number() else {
                    return;
                };
                spec.node_count = node_count.to_i64();
                spec.is_connected = true;
            }
            match property {
                Property::Simple | Property::Tree(_) => spec.is_simple = true,
                Property::Acyclic => spec.is_acyclic = true,
                _ => {}
            }
        }

        let list = EdgeList {
            from: &constraints.variables[from],
            to: &constraints.variables[to],
            first_node,
        };
        let hinted = (0..edge_count)
            .map_while(|row| list.read(hints, row))
            .collect();
        let edges = spec.build_edges(hinted, self.source.strategy, &mut self.source.rng);
        self.draft.intervals[graph.length] = Interval::exactly(edges.len() as i64);
        for (row, (from, to)) in edges.into_iter().enumerate() {
            let is_backwards = end_order.is_some_and(|order| !order.holds_for(from.cmp(&to)));
            let edge = if is_backwards { (to, from) } else { (from, to) };
            list.write(hints, row, edge);
        }
    }
}

/// The variables that hold the two ends of each edge, such as `edges[i][0]` and `edges[i][1]`.
struct EdgeList<'c> {
    from: &'c Variable,
    to: &'c Variable,
    /// The number of the first node in the input, usually 0 or 1. An [`Edge`] numbers the nodes
    /// from 0.
    first_node: i64,
}

impl EdgeList<'_> {
    /// Returns the hinted edge in `row`, or `None` if one of its ends has no hint.
    fn read(&self, hints: &[Value], row: usize) -> Option<Edge> {
        let read_end = |end: &Variable| {
            let node = hinted_integer(as_hint(value_at(hints, &path_in_row(end, row))))?;
            Some(node.saturating_sub(self.first_node))
        };
        Some((read_end(self.from)?, read_end(self.to)?))
    }

    fn write(&self, hints: &mut Vec<Value>, row: usize, (from, to): Edge) {
        for (end, node) in [(self.from, from), (self.to, to)] {
            let number = self.first_node.saturating_add(node);
            set_hint(hints, &path_in_row(end, row), number);
        }
    }
}

/// Returns the path of a variable such as `edges[i][0]`, with `i` replaced by `row`. A path is the
/// index of an argument, followed by the indices that lead into that argument.
fn path_in_row(variable: &Variable, row: usize) -> Vec<usize> {
    let mut path = vec![variable.root.index()];
    path.extend(variable.path.iter().map(|index| index.unwrap_or(row)));
    path
}

/// Collects the rules about graphs. Rules about the same ends are about the same graph. A graph
/// inside a list of graphs is left out, because it has no single number of edges.
fn find_graphs(constraints: &Constraints) -> Vec<GraphRules<'_>> {
    let mut graphs: Vec<GraphRules> = Vec::new();
    for rule in &constraints.rules {
        let Requirement::Property(property, edges) = &rule.requirement else {
            continue;
        };
        // The edges must be in one flat list, so the rule runs over exactly one index, such as `i`.
        let [index] = &edges.indices[..] else {
            continue;
        };
        if !property.is_about_graphs() || !constraints.variable_of(index.length_place).is_single() {
            continue;
        }
        // For `tree(n, u, v)`, the ends are `u[i]` and `v[i]`.
        let ends: Vec<VariableId> = edges
            .member
            .places()
            .map(|place| constraints.places[place].variable)
            .collect();
        match graphs.iter_mut().find(|graph| graph.ends == ends) {
            Some(graph) => graph.properties.push(property),
            None => graphs.push(GraphRules {
                ends,
                length: constraints.places[index.length_place].variable,
                properties: vec![property],
            }),
        }
    }
    graphs
}

/// Returns whether a `unique` rule applies to the list whose length is the variable `length`.
fn has_unique_rows(constraints: &Constraints, length: VariableId) -> bool {
    for rule in &constraints.rules {
        if let Requirement::Property(Property::Unique, rows) = &rule.requirement {
            let mut lengths = rows.indices.iter().map(|index| index.length_place);
            if lengths.any(|place| constraints.places[place].variable == length) {
                return true;
            }
        }
    }
    false
}

/// Returns the `<` of a rule such as `u < v`, or `None` if no rule orders the ends of an edge.
fn order_of_ends(constraints: &Constraints, from: VariableId, to: VariableId) -> Option<Relation> {
    for rule in &constraints.rules {
        if let Some(condition) = rule.condition()
            && let Some(from) = place_of_variable(constraints, rule, from)
            && let Some(to) = place_of_variable(constraints, rule, to)
            && let Some((relation, other)) = condition.comparison_of(&Expr::Place(from))
            && other.as_place() == Some(to)
            && relation != Relation::Unequal
        {
            return Some(relation);
        }
    }
    None
}

/// Returns the first place in `rule` that belongs to `variable`.
fn place_of_variable(
    constraints: &Constraints,
    rule: &Rule,
    variable: VariableId,
) -> Option<PlaceId> {
    let mut places = rule.places().into_iter();
    places.find(|&place| constraints.places[place].variable == variable)
}
