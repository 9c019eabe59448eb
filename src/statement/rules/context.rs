//! Everything that is known about a problem while its statement is read.
//!
//! The grammar only looks at the context. The code that walks over the statement adds to it,
//! sentence by sentence.
//!
//! To *state* a rule is to add it to the problem's constraints.

use super::names::Names;
use super::stated::StatedRules;
use super::tree::list;
use crate::constraints::syntax::{Line, Syntax};

pub struct ReadingContext<'a> {
    pub names: Names,
    pub stated: StatedRules<'a>,
    pub graph: GraphTraits,
}

/// What the statement as a whole says about its graph. A single rule rarely repeats this.
#[derive(Default)]
pub struct GraphTraits {
    /// Whether the statement speaks of a graph, a tree or nodes at all.
    pub is_mentioned: bool,
    pub is_directed: bool,
    /// Whether no edge may join a node to itself.
    pub forbids_loops: bool,
}

impl ReadingContext<'_> {
    /// States lines of the constraints language that still use the statement's own names for the
    /// values. Returns `false` if a line is invalid or a known input breaks it. The other lines are
    /// still added.
    pub fn add_all(&mut self, lines: &[Line]) -> bool {
        let mut are_all_accepted = true;
        for line in lines {
            let resolved = self.resolve(line);
            if resolved.is_empty() {
                are_all_accepted = false;
            }
            for line in resolved {
                if !self.stated.add(line) {
                    are_all_accepted = false;
                }
            }
        }
        are_all_accepted
    }

    /// Returns whether a line that uses the statement's names is valid and holds in every known
    /// input. Returns `false` if no input is known.
    pub fn holds_in_known_inputs(&self, line: &Line) -> bool {
        let resolved = self.resolve(line);
        self.stated.has_known_inputs()
            && !resolved.is_empty()
            && resolved.iter().all(|line| self.stated.would_accept(line))
    }

    /// Rewrites a rule in the names of the constraints language, once for each thing that it is
    /// about. For example, `0 <= key` gives a line for each method that has a parameter `key`.
    fn resolve(&self, line: &Line) -> Vec<Line> {
        match line {
            Line::Rule(rule) => self
                .names
                .resolve(rule)
                .into_iter()
                .map(Line::Rule)
                .collect(),
            Line::For(guard, rule) => {
                // The guard and the rule are resolved as one syntax tree, so that both are about
                // the same thing.
                let pairs = self.names.resolve(&list(&[guard.clone(), rule.clone()]));
                let guarded = |pair: &Syntax| {
                    Line::For(pair.children()[0].clone(), pair.children()[1].clone())
                };
                pairs.iter().map(guarded).collect()
            }
            // The grammar makes neither of these.
            Line::Let(..) | Line::Before(..) => Vec::new(),
        }
    }
}
