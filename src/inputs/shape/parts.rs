//! Finds the parts of an input that can each have a shape of their own, such as "sorted".
//!
//! A *part* is a parameter, all the items of a list, or one field of a list of short records. For
//! `f(k, nums, queries)` with queries of the form `[l, r, x]`, the parts are `k`, `nums[i]`, and
//! every `l`, every `r` and every `x`. The arguments of a class's method are fields too.
//!
//! Two neighbouring parts with the same bounds, such as `l` and `r`, form a *pair*. They may be the
//! ends of ranges or of edges, so the shapes of ranges and of graphs apply to them.
//!
//! A *root* is one named value of an input, usually an argument such as `nums`.

use super::InputShape;
use super::graph::{EdgeEnd, GraphShape};
use super::motif::Motif;
use super::numbers::SpecialNumber;
use crate::constraints::{Condition, Expr, Intervals, Requirement, RootId, Variable};
use crate::inputs::space::{Aspect, InputSpace};
use crate::model::Type;

/// A row whose length is fixed, and at most this, is a record. A longer one is a row of a grid.
const MAX_RECORD_LENGTH: usize = 5;
/// Two parts form a pair only if their bounds allow at least this many values. With fewer, they
/// probably hold flags or kinds, and not nodes or positions.
const MIN_VALUES_IN_PAIR: u64 = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PartKind {
    /// One value, such as `k`.
    Parameter,
    /// The items of a list or the characters of a string, at any depth.
    Items,
    /// Items that are each below their own index, so that they may be the parents in a tree.
    Parents,
    /// The first part of a pair. The second one is the next part.
    PairStart,
    PairEnd,
}

struct Part {
    kind: PartKind,
    root: RootId,
    /// The position of the part in each record, if the root is a list of records.
    field: Option<usize>,
    /// The type of the root, or of the field.
    ty: Type,
}

/// The parts of a problem's input.
pub struct InputParts {
    parts: Vec<Part>,
    /// Whether the constraints describe a graph. Its edges are built as a whole, so their ends are
    /// not among the parts.
    has_graph: bool,
    /// Whether the input is a list of calls of a class's methods.
    has_calls: bool,
}

/// The shape of each part of one input.
#[derive(Default)]
pub struct PartShapes {
    shapes: Vec<PartShape>,
}

struct PartShape {
    root: RootId,
    field: Option<usize>,
    shape: InputShape,
}

impl PartShapes {
    /// Returns the shape of the value at `path`, or `None` if that value is in no part. A path is
    /// the index of a root, followed by indices into that root's value.
    pub fn at(&self, path: &[usize]) -> Option<InputShape> {
        // The path of a field is its root, its row and its position in that row.
        let field = path.get(2).copied();
        let found = self.shapes.iter().find(|part| {
            part.root.index() == path[0] && (part.field.is_none() || part.field == field)
        });
        Some(found?.shape)
    }
}

impl InputParts {
    pub fn find(space: &InputSpace) -> Self {
        let graph_ends = graph_ends(space);
        let mut parts = Vec::new();
        for root in space.constraints.roots.ids() {
            if !is_size(space, root) {
                parts.extend(parts_of_root(space, root));
            }
        }
        parts.retain(|part| !graph_ends.iter().any(|end| part.holds(end)));
        for index in 0..parts.len() {
            if parts[index].is_below_own_index(space) {
                parts[index].kind = PartKind::Parents;
            } else if index > 0 && form_pair(space, &parts[index - 1], &parts[index]) {
                parts[index - 1].kind = PartKind::PairStart;
                parts[index].kind = PartKind::PairEnd;
            }
        }
        Self {
            parts,
            has_graph: !graph_ends.is_empty(),
            has_calls: space.interface.class().is_some(),
        }
    }

    pub fn len(&self) -> usize {
        self.parts.len()
    }

    pub fn kind(&self, part: usize) -> PartKind {
        self.parts[part].kind
    }

    /// Returns the index of the first part that is inside `root`.
    pub fn first_in_root(&self, root: RootId) -> Option<usize> {
        self.parts.iter().position(|part| part.root == root)
    }

    fn has(&self, kind: PartKind) -> bool {
        self.parts.iter().any(|part| part.kind == kind)
    }

    /// Returns whether the input is more than a few numbers.
    pub fn has_lists(&self) -> bool {
        self.has_graph || self.has_calls || self.parts.iter().any(Part::is_list)
    }

    /// Returns the few shapes that show most worst cases.
    pub fn basic_shapes(&self) -> Vec<InputShape> {
        if !self.has_lists() {
            return InputShape::FOR_NUMBERS.to_vec();
        }
        let mut shapes = InputShape::FOR_LISTS.to_vec();
        if self.has_graph || self.parts.iter().any(Part::often_holds_graph) {
            shapes.extend(InputShape::FOR_GRAPHS);
        }
        shapes
    }

    /// Returns the shapes that suit these parts and are not basic. Those that most often matter
    /// come first.
    pub fn structured_shapes(&self) -> Vec<InputShape> {
        let mut shapes = Vec::new();
        if self.has(PartKind::PairStart) {
            shapes.push(InputShape::Spanning);
        }
        if self.has_graph || self.has(PartKind::PairStart) || self.has(PartKind::Parents) {
            shapes.extend(GraphShape::ALL.map(InputShape::Graph));
        }
        if self.parts.iter().any(Part::is_grid) {
            shapes.extend(Motif::FOR_GRIDS.map(InputShape::Motif));
        }
        if self.parts.iter().any(Part::is_list) {
            shapes.push(InputShape::Nested);
            shapes.extend(Motif::FOR_LISTS.map(InputShape::Motif));
        }
        if self
            .parts
            .iter()
            .any(|part| is_whole_number(part.ty.innermost()))
        {
            shapes.extend(SpecialNumber::ALL.map(InputShape::Special));
        }
        let basic_shapes = self.basic_shapes();
        shapes.retain(|shape| !basic_shapes.contains(shape));
        shapes
    }

    /// Fits one shape to each part, for an input whose values are within `intervals`. The shape
    /// `Spanning`, for example, becomes "all minimum" for `l` and "all maximum" for `r`.
    pub fn fit(
        &self,
        space: &InputSpace,
        intervals: &Intervals,
        shapes: &[InputShape],
    ) -> PartShapes {
        let mut fitted = PartShapes::default();
        for (index, (part, &shape)) in self.parts.iter().zip(shapes).enumerate() {
            let shape = match part.fit(shape, self.bounds(index, space, intervals)) {
                InputShape::Motif(motif) if part.field.is_some() && is_scalar(&part.ty) => {
                    InputShape::Motif(motif.along_rows())
                }
                shape => shape,
            };
            fitted.shapes.push(PartShape {
                root: part.root,
                field: part.field,
                shape,
            });
        }
        fitted
    }

    /// Returns the bounds of a part. The two parts of a pair share theirs, so that both number the
    /// nodes of a graph in the same way.
    fn bounds(
        &self,
        index: usize,
        space: &InputSpace,
        intervals: &Intervals,
    ) -> Option<(i64, i64)> {
        let (first, last) = match self.parts[index].kind {
            PartKind::PairStart => (index, index + 1),
            PartKind::PairEnd => (index - 1, index),
            _ => (index, index),
        };
        let (first_low, first_high) = self.parts[first].bounds(space, intervals)?;
        let (last_low, last_high) = self.parts[last].bounds(space, intervals)?;
        Some((first_low.min(last_low), first_high.max(last_high)))
    }
}

impl Part {
    /// Returns the shape that this part takes from `shape`. `bounds` are those of its numbers.
    fn fit(&self, shape: InputShape, bounds: Option<(i64, i64)>) -> InputShape {
        use PartKind::{Items, PairEnd, PairStart, Parameter, Parents};
        match (shape, self.kind, bounds) {
            (_, Parameter, _) | (InputShape::Graph(_), Parents, _) => shape,
            (InputShape::Spanning, PairStart, _) => InputShape::AllMin,
            (InputShape::Spanning, PairEnd, _) => InputShape::AllMax,
            (InputShape::Nested, PairStart, _) => InputShape::Motif(Motif::RISING),
            (InputShape::Nested, PairEnd, _) => InputShape::Motif(Motif::FALLING_FROM_MAX),
            (InputShape::Graph(graph), PairStart | PairEnd, Some((low, high))) => {
                InputShape::EdgeEnd(EdgeEnd {
                    graph,
                    is_start: self.kind == PairStart,
                    first_node: low,
                    node_count: high.saturating_sub(low).saturating_add(1),
                })
            }
            (InputShape::Graph(_), Items, Some(_)) => InputShape::Random,
            // Finding a special number takes too long to do for every item.
            (InputShape::Special(kind), _, Some((low, high))) => {
                InputShape::Constant(kind.largest_between(low, high).unwrap_or(high))
            }
            (InputShape::Special(_), _, None) => InputShape::Random,
            _ => shape,
        }
    }

    /// Returns the minimum and the maximum of this part's values. Returns `None` unless they are
    /// whole numbers with both bounds.
    fn bounds(&self, space: &InputSpace, intervals: &Intervals) -> Option<(i64, i64)> {
        let mut path = vec![self.root.index()];
        if let Some(field) = self.field {
            path.extend([0, field]);
        }
        let mut ty = &self.ty;
        while let Type::List(item) = ty {
            path.push(0);
            ty = item;
        }
        let interval = space.interval_at(&path, Aspect::Value, intervals);
        let is_bounded = interval.low.is_finite() && interval.high.is_finite();
        if !is_whole_number(ty) || !is_bounded || interval.is_empty() {
            return None;
        }
        Some((interval.low.to_i64(), interval.high.to_i64()))
    }

    /// Returns whether the values of `variable` are those of this part.
    fn holds(&self, variable: &Variable) -> bool {
        let is_same_field = self.field.is_none() || variable.path.get(1) == Some(&self.field);
        variable.root == self.root && !variable.is_length && is_same_field
    }

    /// Returns whether the part has one whole number for each item of its root.
    fn is_column_of_numbers(&self) -> bool {
        match (&self.ty, self.field) {
            (Type::List(item), None) => is_whole_number(item),
            (ty, field) => field.is_some() && is_whole_number(ty),
        }
    }

    fn is_list(&self) -> bool {
        self.kind != PartKind::Parameter
    }

    /// Returns whether the part is a tree, a graph, or rows of numbers, which may be edges.
    fn often_holds_graph(&self) -> bool {
        let is_pair_in_record = self.kind == PartKind::PairStart && self.field.is_some();
        let is_list_of_rows = self.ty == Type::Integer.list_of().list_of();
        self.ty.is_tree_or_graph() || is_pair_in_record || is_list_of_rows
    }

    fn is_grid(&self) -> bool {
        matches!(&self.ty, Type::List(row) if matches!(**row, Type::List(_) | Type::String))
    }

    /// Returns whether a rule such as `p[i] < i` bounds this part.
    fn is_below_own_index(&self, space: &InputSpace) -> bool {
        let constraints = space.constraints;
        self.is_column_of_numbers()
            && constraints.rules.iter().any(|rule| {
                let mut places = rule.places().into_iter();
                let place = places.find(|&place| self.holds(constraints.variable_of(place)));
                match (rule.condition(), place) {
                    (Some(condition), Some(place)) => {
                        has_index_above(condition, &Expr::Place(place))
                    }
                    _ => false,
                }
            })
    }
}

/// Returns whether `condition` makes an index, such as `i` or `i - 1`, an upper bound of `item`.
fn has_index_above(condition: &Condition, item: &Expr) -> bool {
    if let Condition::All(parts) | Condition::Any(parts) = condition {
        return parts.iter().any(|part| has_index_above(part, item));
    }
    let Some((relation, bound)) = condition.comparison_of(item) else {
        return false;
    };
    let mut terms = bound.subexpressions().into_iter();
    relation.is_upper_bound() && terms.any(|term| matches!(term, Expr::Index(_)))
}

/// Returns whether a root counts the items, the calls or the tests of an input, or holds the
/// lengths of rows. The values of such a root follow from the size of the input.
fn is_size(space: &InputSpace, root: RootId) -> bool {
    let constraints = space.constraints;
    let counts = space.early_variables.iter().filter(|early| early.is_count);
    let mut variables = counts.map(|early| early.id).chain(constraints.test_count);
    constraints.is_call_count(root)
        || space.roots[root].holds_row_lengths
        || variables.any(|id| {
            let variable = &constraints.variables[id];
            variable.root == root && !variable.is_length
        })
}

fn parts_of_root(space: &InputSpace, root: RootId) -> Vec<Part> {
    let root_type = &space.constraints.roots[root].ty;
    let part = |kind, field, ty: &Type| Part {
        kind,
        root,
        field,
        ty: ty.clone(),
    };
    let field_types: Vec<&Type> = if let Some(method) = space.constraints.method_of_root(root) {
        method.params.iter().map(|param| &param.ty).collect()
    } else if let Some(length) = record_length(space, root) {
        vec![root_type.innermost(); length]
    } else if is_scalar(root_type) {
        return vec![part(PartKind::Parameter, None, root_type)];
    } else {
        return vec![part(PartKind::Items, None, root_type)];
    };
    let fields = field_types.into_iter().enumerate();
    fields
        .map(|(field, ty)| part(PartKind::Items, Some(field), ty))
        .collect()
}

/// Returns the length of the rows of `root`, if that root is a list of records.
fn record_length(space: &InputSpace, root: RootId) -> Option<usize> {
    let Type::List(field) = space.constraints.roots[root].ty.element()? else {
        return None;
    };
    let lengths = space.interval_at(&[root.index(), 0], Aspect::Length, &space.intervals);
    let (min, max) = lengths.to_lengths();
    if min == max && max <= MAX_RECORD_LENGTH && !matches!(**field, Type::List(_)) {
        Some(max)
    } else {
        None
    }
}

/// Returns the variables for the ends of edges, such as `u` and `v` in `tree(n, u, v)`.
fn graph_ends<'s>(space: &'s InputSpace) -> Vec<&'s Variable> {
    let constraints = space.constraints;
    let mut ends = Vec::new();
    for rule in &constraints.rules {
        if let Requirement::Property(property, edges) = &rule.requirement
            && property.is_about_graphs()
        {
            let places = edges.member.places();
            ends.extend(places.map(|place| constraints.variable_of(place)));
        }
    }
    ends
}

fn form_pair(space: &InputSpace, first: &Part, second: &Part) -> bool {
    let roots = &space.constraints.roots;
    let are_in_same_rows = match (first.field, second.field) {
        (Some(_), Some(_)) => first.root == second.root,
        (None, None) => roots[first.root].only_in_queries == roots[second.root].only_in_queries,
        _ => false,
    };
    let are_columns = first.is_column_of_numbers() && second.is_column_of_numbers();
    if first.kind != PartKind::Items || !are_in_same_rows || !are_columns {
        return false;
    }
    let (Some((low, high)), Some((second_low, second_high))) = (
        first.bounds(space, &space.intervals),
        second.bounds(space, &space.intervals),
    ) else {
        return false;
    };
    // The bounds differ by one if a rule such as `l < r` orders the two parts.
    let have_same_bounds = low.abs_diff(second_low) <= 1 && high.abs_diff(second_high) <= 1;
    have_same_bounds && high.abs_diff(low) >= MIN_VALUES_IN_PAIR - 1
}

fn is_scalar(ty: &Type) -> bool {
    ty.item_type(0).is_none()
}

fn is_whole_number(ty: &Type) -> bool {
    matches!(ty, Type::Integer | Type::Long)
}
