//! Finds the list that each index of a rule runs over.
//!
//! An *index* is a letter such as `i` that runs over the positions of a list. A constraint never declares
//! its indices. In `grid[i][j] < n`, `i` runs over `grid` and `j` over `grid[i]`, because those are the
//! first lists that they are subscripts of.
//!
//! An index is *free* in an expression unless an aggregate such as `sum(…)`, or an `in`, loops over it inside that
//! expression. In `b[i] <= sum(a[i][j])`, `i` is free and `j` is not. A rule must hold for all values of its free
//! indices.
//!
//! A *place* is a path into the input, such as `grid[i][j]`, and its *root* is the name that it starts with.

use super::Constraints;
use super::expr::{Condition, Expr, LoopIndex, ValueGroup};
use super::ids::IndexId;
use super::number::{Operator, Relation};
use super::places::InputPlace;
use super::rule::{Requirement, Rule};

impl Constraints {
    /// Returns each free index of an expression once.
    pub fn free_indices(&self, expr: &Expr) -> Vec<IndexId> {
        let children = match expr {
            Expr::Index(index) => return vec![*index],
            Expr::Place(place) => self.places[*place].subscripts.iter().collect(),
            _ => expr.children(),
        };
        let groups = match expr {
            Expr::Aggregate(_, group) => vec![&**group],
            Expr::Indicator(condition) => condition.searched_groups(),
            _ => Vec::new(),
        };
        let mut free = Vec::new();
        for child in children {
            for index in self.free_indices(child) {
                let is_looped_by_group =
                    groups.iter().any(|group| has_index(&group.indices, index));
                if !is_looped_by_group && !free.contains(&index) {
                    free.push(index);
                }
            }
        }
        free
    }

    /// Returns the values that `member` takes while its free indices run. Those in `fixed_indices` do not
    /// run: with `i` fixed, `a[i][j]` gives the items of one row.
    pub(super) fn make_group(&mut self, member: Expr, fixed_indices: &[IndexId]) -> ValueGroup {
        let (fixed, running): (Vec<_>, Vec<_>) = self
            .free_indices(&member)
            .into_iter()
            .partition(|index| fixed_indices.contains(index));
        ValueGroup {
            indices: self.find_loops(&member, &running),
            member,
            is_self_contained: fixed.is_empty(),
        }
    }

    /// Sets the indices of a new rule.
    pub(super) fn bind_indices(&mut self, rule: &mut Rule) -> Result<(), String> {
        // The requirement is wrapped in an expression only so that `free_indices` and `find_loops` can take it.
        let whole_rule = match &rule.requirement {
            Requirement::Condition(condition) => Expr::Indicator(Box::new(condition.clone())),
            Requirement::Property(_, group) => {
                Expr::Aggregate(Operator::Add, Box::new(group.clone()))
            }
        };
        let free = self.free_indices(&whole_rule);
        rule.indices = self.find_loops(&whole_rule, &free);
        if rule.indices.len() < free.len() {
            return Err("an index in this rule has no list to run over; use it in a subscript, as in `a[i]`".to_owned());
        }
        self.skip_equal_indices(rule);
        Ok(())
    }

    /// Finds the first list in `expr` that each of the wanted indices is a subscript of. An outer index comes
    /// before the indices inside it. An index that is in no subscript is left out.
    fn find_loops(&mut self, expr: &Expr, wanted: &[IndexId]) -> Vec<LoopIndex> {
        let mut loops = Vec::new();
        for place in expr.places() {
            let mut list = self.root_place(self.places[place].root);
            for subscript in self.places[place].subscripts.clone() {
                // In `a[b[i]]`, `i` runs over `b`, so the places inside the subscript come first.
                let mut candidates = self.find_loops(&subscript, wanted);
                let length = self.length_place(list);
                // In `a[i - 1]`, `i` starts at 1, so that the subscript starts at 0.
                let first = match subscript.as_shifted_index() {
                    Some((_, shift)) if shift < 0 => shift.unsigned_abs() as usize,
                    _ => 0,
                };
                for id in self.free_indices(&subscript) {
                    candidates.push(LoopIndex {
                        id,
                        length_place: length,
                        first,
                    });
                }
                for candidate in candidates {
                    if wanted.contains(&candidate.id) && !has_index(&loops, candidate.id) {
                        loops.push(candidate);
                    }
                }
                list = self.item_place(list, subscript);
            }
        }
        loops
    }

    /// Makes the rule skip the cases where two indices point at the same item of a list. For example,
    /// `a[i] + a[j] != 0` becomes `i == j or a[i] + a[j] != 0`.
    fn skip_equal_indices(&self, rule: &mut Rule) {
        let pairs = self.index_pairs_in_one_list(rule);
        if let Requirement::Condition(condition) = &mut rule.requirement
            && !pairs.is_empty()
        {
            let mut alternatives = Vec::new();
            for (left, right) in pairs {
                alternatives.push(Condition::Compare(
                    Expr::Index(left),
                    Relation::Equal,
                    Expr::Index(right),
                ));
            }
            alternatives.push(condition.clone());
            *condition = Condition::Any(alternatives);
        }
    }

    /// Returns each pair of the rule's indices that are subscripts of the same list.
    fn index_pairs_in_one_list(&self, rule: &Rule) -> Vec<(IndexId, IndexId)> {
        let places = rule.places();
        let mut pairs = Vec::new();
        for (position, &left) in places.iter().enumerate() {
            for &right in &places[position + 1..] {
                let Some((left, right)) =
                    first_differing_indices(&self.places[left], &self.places[right])
                else {
                    continue;
                };
                let pair = (left.min(right), left.max(right));
                if has_index(&rule.indices, left)
                    && has_index(&rule.indices, right)
                    && !pairs.contains(&pair)
                {
                    pairs.push(pair);
                }
            }
        }
        pairs
    }
}

fn has_index(loops: &[LoopIndex], id: IndexId) -> bool {
    loops.iter().any(|index| index.id == id)
}

/// Returns `j` and `k` for `a[i][j]` and `a[i][k]`. Returns `None` if the places have different roots, or if the
/// first subscripts that differ are not both plain indices.
fn first_differing_indices(left: &InputPlace, right: &InputPlace) -> Option<(IndexId, IndexId)> {
    if left.root != right.root {
        return None;
    }
    match left
        .subscripts
        .iter()
        .zip(&right.subscripts)
        .find(|(left, right)| left != right)?
    {
        (Expr::Index(left), Expr::Index(right)) => Some((*left, *right)),
        _ => None,
    }
}
