//! Builds the edges that the rules about a graph ask for, as wishes for their ends.

use std::collections::{BTreeSet, HashMap, HashSet};

use fastrand::Rng;
use itertools::Itertools;

use super::numbers::wished_number;
use super::{Generator, Shape};
use crate::constraints::{
    Components, Expr, Interval, PlaceId, Property, Relation, Requirement, Rule, ValueGroup,
    VariableId,
};
use crate::inputs::space::at;
use crate::model::Value;

type Edge = (i64, i64);
const TRIES_AN_EDGE: usize = 30;

/// All that the rules ask of one graph.
#[derive(Default)]
struct Kind {
    is_connected: bool,
    is_simple: bool,
    is_directed: bool,
    /// What connects it; any, if the input has no shape.
    tree: Option<Tree>,
}

impl Generator<'_> {
    /// The wishes with each graph's edges in them; nothing if there is no graph.
    pub(super) fn wish_for_graphs(&mut self, wished: &[Value]) -> Option<Vec<Value>> {
        let mut graphs: Vec<(&ValueGroup, Vec<&Property>)> = Vec::new();
        for rule in &self.constraints.rules {
            let Requirement::Property(property, group) = &rule.requirement else {
                continue;
            };
            if property.is_about_graphs()
                && group.over.len() == 1
                && self
                    .constraints
                    .variable_at(group.over[0].length)
                    .is_single()
            {
                match graphs
                    .iter_mut()
                    .find(|(known, _)| self.ends(known).eq(self.ends(group)))
                {
                    Some((_, properties)) => properties.push(property),
                    None => graphs.push((group, vec![property])),
                }
            }
        }
        let mut wishes = (!graphs.is_empty()).then(|| wished.to_vec())?;
        for (group, properties) in graphs {
            self.wish_for_graph(group, &properties, &mut wishes);
        }
        Some(wishes)
    }

    /// The variables of an edge's two ends, or the one of a node's parent.
    fn ends(&self, group: &ValueGroup) -> impl Iterator<Item = VariableId> {
        group
            .member
            .places()
            .map(|place| self.constraints.places[place].variable)
    }

    fn wish_for_graph(
        &mut self,
        group: &ValueGroup,
        properties: &[&Property],
        wishes: &mut Vec<Value>,
    ) -> Option<()> {
        let constraints = self.constraints;
        let ends = self.ends(group).collect_vec();
        let path = |end: VariableId, row: usize| {
            let variable = &constraints.variables[end];
            std::iter::once(variable.root.index())
                .chain(variable.path.iter().map(|step| step.unwrap_or(row)))
                .collect_vec()
        };
        let length = constraints.places[group.over[0].length].variable;
        let count = self.intervals[length].point()?.saturated();
        let &[from, to] = &ends[..] else {
            let is_new = *at(wishes, &path(*ends.first()?, 0)) == Value::Null;
            let parents = is_new.then(|| parents(count, self.shape, self.random()))?;
            parents
                .into_iter()
                .enumerate()
                .for_each(|(node, parent)| put(wishes, &path(ends[0], node), parent));
            return Some(());
        };
        let is_unique = |rule: &Rule| match &rule.requirement {
            Requirement::Property(Property::Unique, rows) => rows
                .over
                .iter()
                .any(|index| constraints.places[index.length].variable == length),
            _ => false,
        };
        let mut kind = Kind {
            is_simple: constraints.rules.iter().any(is_unique),
            tree: self.shape.map(Tree::of),
            ..Kind::default()
        };
        let low = self.intervals[from].low.min(self.intervals[to].low);
        let first = if low.is_finite() { low.saturated() } else { 0 };
        let last = self.intervals[from]
            .high
            .max(self.intervals[to].high)
            .saturated();
        // Any nodes past the ends of all edges would go unused.
        let mut nodes = last
            .saturating_sub(first)
            .saturating_add(1)
            .min(2 * count + 2);
        for property in properties {
            if let Property::Tree(number) | Property::Connected(number) = property {
                (nodes, kind.is_connected) =
                    (self.scope().evaluate(number).number()?.saturated(), true);
            }
            kind.is_simple |= matches!(property, Property::Simple | Property::Tree(_));
            kind.is_directed |= **property == Property::Acyclic;
        }
        let wished_end = |end, row| {
            wished_number(at(wishes, &path(end, row))).map(|node| node.saturating_sub(first))
        };
        let wished = match self.shape {
            Some(Shape::Chain) => (1..nodes.min(count + 1))
                .map(|node| (node - 1, node))
                .collect(),
            Some(Shape::Star) => (1..nodes.min(count + 1)).map(|node| (0, node)).collect(),
            _ => (0..count as usize)
                .map_while(|row| wished_end(from, row).zip(wished_end(to, row)))
                .collect_vec(),
        };
        let order = self.order_of_ends(from, to);
        let edges = kind.edges(
            nodes,
            count as usize,
            wished,
            order.is_some(),
            self.random(),
        );
        self.intervals[length] = Interval::at(edges.len() as i64);
        for (row, (one, other)) in edges.into_iter().enumerate() {
            let is_turned = order.is_some_and(|order| !order.holds_for(one.cmp(&other)));
            let (one, other) = if is_turned {
                (other, one)
            } else {
                (one, other)
            };
            put(wishes, &path(from, row), first.saturating_add(one));
            put(wishes, &path(to, row), first.saturating_add(other));
        }
        Some(())
    }

    /// What a rule such as `u < v` says.
    fn order_of_ends(&self, from: VariableId, to: VariableId) -> Option<Relation> {
        let place_of = |variable, places: Vec<PlaceId>| {
            places
                .into_iter()
                .find(|&place| self.constraints.places[place].variable == variable)
        };
        self.constraints.rules.iter().find_map(|rule| {
            let (relation, other) = rule
                .condition()?
                .comparison_of(&Expr::Place(place_of(from, rule.places())?))?;
            (other.place() == Some(place_of(to, rule.places())?) && relation != Relation::Unequal)
                .then_some(relation)
        })
    }
}

impl Kind {
    /// At most `count` edges among the nodes from 0, with as many of the wished ones as can stay.
    fn edges(
        &self,
        nodes: i64,
        count: usize,
        wished: Vec<Edge>,
        is_numbered_in_order: bool,
        random: &mut Rng,
    ) -> Vec<Edge> {
        let is_new = wished.is_empty();
        let mut labels = Vec::from_iter(0..nodes);
        if is_new && !(is_numbered_in_order && self.is_directed) && random.usize(..3) > 0 {
            // Node 0 is often the root.
            random.shuffle(&mut labels[usize::from(nodes > 0 && random.clone().bool())..]);
        }
        let (mut components, mut seen) = (Components::default(), HashSet::new());
        let mut is_fresh = |(one, other): Edge| {
            one != other && (seen.insert((one.min(other), one.max(other))) || !self.is_simple)
        };
        let mut spare = count.saturating_sub(if self.is_connected {
            labels.len().saturating_sub(1)
        } else {
            0
        });
        let mut edges = renumbered(wished, nodes);
        edges.retain(|&edge| {
            let is_needed = self.is_connected && components.join(edge.0, edge.1);
            let stays = (is_needed || spare > 0) && is_fresh(edge);
            spare -= usize::from(stays && !is_needed);
            stays
        });
        let tree = self.tree.unwrap_or_else(|| Tree::random(random));
        for node in (1..labels.len()).filter(|_| self.is_connected) {
            let edge = (labels[tree.parent_of(node, random)], labels[node]);
            edges.extend((components.join(edge.0, edge.1) && is_fresh(edge)).then_some(edge));
        }
        for _ in (0..TRIES_AN_EDGE * spare).take_while(|_| nodes > 1) {
            let [one, other] = [(); 2].map(|()| random.usize(..labels.len()));
            // Edges that all lead onward in one order make no cycle.
            let edge = (labels[one.min(other)], labels[one.max(other)]);
            if edges.len() >= count {
                break;
            }
            edges.extend(is_fresh(edge).then_some(edge));
        }
        if is_new && random.usize(..3) > 0 {
            random.shuffle(&mut edges);
            edges
                .iter_mut()
                .filter(|_| !self.is_directed && random.bool())
                .for_each(|edge| *edge = (edge.1, edge.0));
        }
        edges
    }
}

#[derive(Clone, Copy)]
enum Tree {
    Chain,
    Star,
    Heap,
    Deep,
    Any,
}

impl Tree {
    fn random(random: &mut Rng) -> Self {
        [
            Self::Chain,
            Self::Star,
            Self::Heap,
            Self::Deep,
            Self::Any,
            Self::Any,
            Self::Any,
        ][random.usize(..7)]
    }

    /// One that does not change with chance from one size to the next.
    fn of(shape: Shape) -> Self {
        match shape {
            Shape::Chain => Self::Chain,
            Shape::Star => Self::Star,
            Shape::Sorted | Shape::AllLeast => Self::Heap,
            Shape::Reversed | Shape::AllGreatest => Self::Deep,
            _ => Self::Any,
        }
    }

    /// An earlier node.
    fn parent_of(self, node: usize, random: &mut Rng) -> usize {
        match self {
            Self::Chain => node - 1,
            Self::Star => 0,
            Self::Heap => (node - 1) / 2,
            Self::Deep => random.usize(node.saturating_sub(3)..node),
            Self::Any => random.usize(..node),
        }
    }
}

/// Node 0 is the root, but now and then another.
fn parents(nodes: i64, shape: Option<Shape>, random: &mut Rng) -> Vec<i64> {
    let mut labels = Vec::from_iter(0..nodes.max(0) as usize);
    let kept = if shape.is_some() {
        labels.len()
    } else {
        [0, 1, 1, 1, labels.len(), labels.len()][random.usize(..6)].min(labels.len())
    };
    random.shuffle(&mut labels[kept..]);
    let (mut parents, tree) = (
        vec![-1; labels.len()],
        shape.map_or_else(|| Tree::random(random), Tree::of),
    );
    (1..labels.len())
        .for_each(|node| parents[labels[node]] = labels[tree.parent_of(node, random)] as i64);
    parents
}

/// Nodes past the last take the numbers that no edge uses, as those of a leaf that was cut off.
fn renumbered(edges: Vec<Edge>, nodes: i64) -> Vec<Edge> {
    let used = BTreeSet::from_iter(edges.iter().flat_map(|&(one, other)| [one, other]));
    let unused = (0..nodes).filter(|node| !used.contains(node));
    let numbers: HashMap<_, _> = used
        .iter()
        .copied()
        .filter(|node| !(0..nodes).contains(node))
        .zip(unused)
        .collect();
    let number = |node| {
        numbers
            .get(&node)
            .copied()
            .or((0..nodes).contains(&node).then_some(node))
    };
    edges
        .into_iter()
        .filter_map(|(one, other)| number(one).zip(number(other)))
        .collect()
}

/// Makes the lists on the way as long as the path needs.
fn put(wishes: &mut Vec<Value>, path: &[usize], number: i64) {
    wishes.resize(wishes.len().max(path[0] + 1), Value::Null);
    match (&mut wishes[path[0]], &path[1..]) {
        (wish, []) => *wish = Value::Int(number),
        (Value::List(inner), rest) => put(inner, rest, number),
        (wish, rest) => {
            let mut inner = Vec::new();
            put(&mut inner, rest, number);
            *wish = Value::List(inner);
        }
    }
}
