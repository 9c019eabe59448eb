//! Takes nodes and links out of trees and graphs, whose notations have no stretch that could simply be cut.

use super::{Shrinker, Step};
use crate::inputs::space::at_mut;
use crate::model::{Graph, Notation, Type, Value};

impl Shrinker<'_, '_> {
    pub(super) fn prune_trees(&mut self) -> Step {
        for spot in self
            .space
            .spots(&self.best, |value| !value.items().is_empty())
        {
            let (Type::Node(ty), true) = (spot.ty, spot.ty.is_tree()) else {
                continue;
            };
            let read = |tree: &Value| Graph::read(ty, tree.items()).ok();
            let mut current = read(self.value_at(&spot));
            let mut node = 0;
            while let Some(graph) = current.as_ref().filter(|graph| node < graph.values.len()) {
                let mut is_pruned = false;
                for mut slots in without(graph, self.value_at(&spot).items(), node) {
                    while slots.pop_if(|slot| *slot == Value::Null).is_some() {}
                    let smaller = Value::List(slots);
                    is_pruned = is_pruned
                        || spot.ty.admits(&smaller)
                            && self.attempt_with_repair(|input| {
                                *at_mut(input, &spot.path) = smaller
                            })?;
                }
                if is_pruned {
                    current = read(self.value_at(&spot))
                } else {
                    node += 1
                }
            }
        }
        Ok(())
    }
}

/// Smaller values, which lack this node or one of its links. Some may be unsound.
fn without(graph: &Graph, slots: &[Value], node: usize) -> Vec<Vec<Value>> {
    let edited = |edit: &dyn Fn(&mut Vec<Value>)| {
        let mut slots = slots.to_vec();
        edit(&mut slots);
        slots
    };
    let number = |position: usize| Value::Int(position as i64);
    match graph.ty.notation {
        Notation::Pairs => vec![
            edited(&|pairs| {
                pairs.remove(node);
                pairs
                    .iter_mut()
                    .for_each(|pair| renumber(&mut pair.items_mut()[1], node));
            }),
            edited(&|pairs| pairs[node].items_mut()[1] = Value::Null),
        ],
        Notation::Adjacency => {
            let unlink = |rows: &mut Vec<Value>, from: usize, to: usize| {
                rows[from] = Value::List(
                    rows[from]
                        .items()
                        .iter()
                        .filter(|it| **it != number(to + 1))
                        .cloned()
                        .collect(),
                );
            };
            let without_node = edited(&|rows| {
                (0..rows.len()).for_each(|from| unlink(rows, from, node));
                rows.remove(node);
                rows.iter_mut()
                    .flat_map(Value::items_mut)
                    .for_each(|it| renumber(it, node + 1));
            });
            let without_edge = |other| {
                edited(&|rows| {
                    [(node, other), (other, node)]
                        .into_iter()
                        .for_each(|(a, b)| unlink(rows, a, b))
                })
            };
            std::iter::once(without_node)
                .chain(graph.children(node).map(without_edge))
                .collect()
        }
        Notation::Storeys => {
            let at = (0..slots.len())
                .filter(|&at| slots[at] != Value::Null)
                .nth(node)
                .unwrap_or(0);
            let cut = |end: usize| [&slots[..at], &slots[end.min(slots.len())..]].concat();
            // A node before a parent goes with the null that stands for it.
            let null = (at..slots.len())
                .find(|&null| slots[null] == Value::Null)
                .unwrap_or(slots.len() - 1);
            let with_null = edited(&|slots| {
                [null, at]
                    .into_iter()
                    .take(1 + usize::from(null > at))
                    .for_each(|at| drop(slots.remove(at)))
            });
            vec![
                cut(slots.len()),
                slots[at..].to_vec(),
                cut(at + 1),
                with_null,
            ]
        }
        Notation::Quadrants => {
            let as_leaf = |val| {
                let mut tree = graph.clone();
                tree.values[node] = Value::List(vec![Value::Int(1), Value::Int(val)]);
                tree.level_order_with(|each| {
                    graph
                        .children(node)
                        .all(|it| it != each as usize)
                        .then_some(each)
                })
            };
            let as_child = graph
                .children(node)
                .map(|child| replaced(graph, node, Some(child)));
            let has_uniform_split = |slots: &Vec<Value>| {
                let is_uniform = |four: &[Value]| {
                    four[0].items().first() == Some(&number(1)) && four == vec![four[0].clone(); 4]
                };
                slots[1..].chunks(4).any(is_uniform)
            };
            [0, 1]
                .into_iter()
                .map(as_leaf)
                .chain(as_child)
                .flatten()
                .filter(|it| !has_uniform_split(it))
                .collect()
        }
        Notation::LevelOrder | Notation::Levels | Notation::Ring => {
            let replacements = std::iter::once(None).chain(graph.children(node).map(Some));
            replacements
                .flat_map(|replacement| replaced(graph, node, replacement))
                .collect()
        }
    }
}

fn replaced(tree: &Graph, node: usize, replacement: Option<usize>) -> Result<Vec<Value>, String> {
    tree.level_order_with(|each| {
        if each as usize == node {
            replacement.map(|it| it as u32)
        } else {
            Some(each)
        }
    })
}

/// A node's number, once the one numbered `gone` is taken out.
fn renumber(target: &mut Value, gone: usize) {
    match target {
        Value::Int(number) if *number == gone as i64 => *target = Value::Null,
        Value::Int(number) if *number > gone as i64 => *number -= 1,
        _ => {}
    }
}
