//! Whether edges make the kind of graph that a rule asks for.

use std::collections::{HashMap, HashSet};

use super::Property;
use crate::model::Value;

/// Which nodes the edges so far connect.
#[derive(Default)]
pub struct Components {
    /// Toward one node of each.
    leaders: HashMap<i64, i64>,
}

impl Components {
    /// Whether the two were apart until now.
    pub fn join(&mut self, one: i64, other: i64) -> bool {
        let (one, other) = (self.leader_of(one), self.leader_of(other));
        if one != other {
            self.leaders.insert(other, one);
        }
        one != other
    }

    fn leader_of(&mut self, mut node: i64) -> i64 {
        while let Some(&above) = self.leaders.get(&node) {
            let Some(&higher) = self.leaders.get(&above) else {
                return above;
            };
            self.leaders.insert(node, higher);
            node = higher;
        }
        node
    }
}

/// Completes "`edges` ...". The members are edges, or for [`Property::Parents`], parents.
pub fn fault(property: &Property, nodes: i64, members: &[Value]) -> Option<String> {
    let edge = |(position, member): (i64, &Value)| match (member, member.items()) {
        (_, [Value::Int(from), Value::Int(to)]) => Some((*from, *to)),
        (Value::Int(parent), _) => (*parent != -1).then_some((*parent, position)),
        _ => None,
    };
    let edges = Vec::from_iter((0..).zip(members).filter_map(edge));
    match property {
        Property::Simple => {
            let mut seen = HashSet::new();
            let (from, to) = edges
                .iter()
                .find(|(from, to)| from == to || !seen.insert((from.min(to), from.max(to))))?;
            Some(if from == to {
                format!("joins {from} to itself")
            } else {
                format!("joins {from} and {to} twice")
            })
        }
        Property::Acyclic => has_cycle(&edges).then(|| "has a cycle".to_owned()),
        _ => spanning_fault(nodes, &edges, matches!(property, Property::Connected(_))),
    }
}

fn spanning_fault(nodes: i64, edges: &[(i64, i64)], allows_cycles: bool) -> Option<String> {
    let mut components = Components::default();
    let mut parts = nodes;
    for &(from, to) in edges {
        match components.join(from, to) {
            true => parts -= 1,
            false if allows_cycles => {}
            false => return Some(format!("closes a cycle with the edge from {from} to {to}")),
        }
    }
    let named =
        HashSet::<_>::from_iter(edges.iter().flat_map(|&(from, to)| [from, to])).len() as i64;
    if named > nodes {
        return Some(format!("names {named} nodes where there are {nodes}"));
    }
    if nodes < 1 && !allows_cycles {
        return Some("has no node".to_owned());
    }
    (parts > 1).then(|| format!("leaves its {nodes} nodes in {parts} parts"))
}

/// Takes away the nodes that nothing leads to, for as long as there are any.
fn has_cycle(edges: &[(i64, i64)]) -> bool {
    let (mut onward, mut incoming) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, usize>::new());
    for &(from, to) in edges {
        onward.entry(from).or_default().push(to);
        *incoming.entry(to).or_default() += 1;
    }
    let mut free = Vec::from_iter(
        onward
            .keys()
            .copied()
            .filter(|node| !incoming.contains_key(node)),
    );
    while let Some(node) = free.pop() {
        for next in onward.remove(&node).unwrap_or_default() {
            let left = incoming.entry(next).or_default();
            *left -= 1;
            free.extend((*left == 0).then_some(next));
        }
    }
    !onward.is_empty()
}
