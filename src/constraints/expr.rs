//! The expressions and conditions that rules are made of.
//!
//! Unlike a syntax tree, they hold no names. They refer to the input through places (paths such as `a[i][0]`) and
//! indices (the `i` in such a path), and their types have been checked.

use std::sync::Arc;

use super::ids::{IndexId, PlaceId};
use super::number::{Number, Operator, Relation};
use crate::model::{Pattern, Type, Value};

/// Something that has a value. A character is represented by its code point.
#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    Number(Number),
    /// A string or a boolean.
    Constant(Value),
    Place(PlaceId),
    /// The current value of an index.
    Index(IndexId),
    List(Vec<Expr>),
    Arithmetic(Operator, Box<[Expr; 2]>),
    Abs(Box<Expr>),
    /// The sum, the minimum or the maximum of a group.
    Aggregate(Operator, Box<ValueGroup>),
    SumOverTests(Box<SumOverTests>),
    /// This is 1 if the condition holds and 0 if not. `count(…)` is a sum of indicators.
    Indicator(Box<Condition>),
}

/// Something that is true or false.
#[derive(Debug, Clone, PartialEq)]
pub enum Condition {
    Compare(Expr, Relation, Expr),
    /// `x in [1, 2, 3]`. The constants are sorted, so that they can be searched.
    OneOf(Expr, Vec<Value>),
    /// `x in nums`, for a list of the input.
    InGroup(Expr, Box<ValueGroup>),
    Matches(Expr, Arc<Pattern>),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

/// The values that an expression takes while some indices run. In `sum(grid[i][j])`, they are all cells.
#[derive(Debug, Clone, PartialEq)]
pub struct ValueGroup {
    /// The indices that run, with the outermost first.
    pub indices: Vec<LoopIndex>,
    /// The expression that gives each value, such as `grid[i][j]`.
    pub member: Expr,
    /// Whether `member` uses no indices besides those in `indices`. The group then has the same values throughout an
    /// input.
    pub is_self_contained: bool,
}

/// A sum over all tests of an input, such as `sum(n)`.
#[derive(Debug, Clone, PartialEq)]
pub struct SumOverTests {
    pub test_count: Expr,
    /// The number that each test adds to the sum.
    pub term: Expr,
}

/// An index, with the values that it runs through: one value for each item of a list.
#[derive(Debug, Clone, PartialEq)]
pub struct LoopIndex {
    pub id: IndexId,
    /// The place, such as `nums.length`, that holds the length of the list.
    pub length_place: PlaceId,
    /// The first value. It is usually 0, but it is 1 for the `i` in `nums[i - 1]`.
    pub first: usize,
}

impl Expr {
    pub fn integer(number: i64) -> Self {
        Self::Number(number.into())
    }

    /// Creates `left operator right`. It computes the result at once if both sides are numbers, and it keeps a
    /// shifted index in the form `i + shift`, so `(i + 1) - 1` becomes `i`.
    pub fn arithmetic(operator: Operator, left: Self, right: Self) -> Self {
        if let (Self::Number(left), Self::Number(right)) = (&left, &right)
            && let Some(number) = operator.apply(*left, *right)
        {
            return Self::Number(number);
        }
        if matches!(operator, Operator::Add | Operator::Subtract)
            && let Some((index, old_shift)) = left.as_shifted_index()
            && let Self::Number(amount @ Number::Integer(_)) = right
            && let Some(shift) = operator.apply(old_shift.into(), amount)
        {
            if shift == Number::ZERO {
                return Self::Index(index);
            }
            return Self::Arithmetic(
                Operator::Add,
                Box::new([Self::Index(index), Self::Number(shift)]),
            );
        }
        Self::Arithmetic(operator, Box::new([left, right]))
    }

    pub fn as_place(&self) -> Option<PlaceId> {
        match self {
            Self::Place(place) => Some(*place),
            _ => None,
        }
    }

    /// Returns the index and the shift of an expression such as `i`, `i + 1` or `i - 1`.
    pub fn as_shifted_index(&self) -> Option<(IndexId, i64)> {
        match self {
            Self::Index(index) => Some((*index, 0)),
            Self::Arithmetic(Operator::Add, sides) => match &**sides {
                [Self::Index(index), Self::Number(shift @ Number::Integer(_))] => {
                    Some((*index, shift.to_i64()))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Returns the value of a literal, or `None` for any other expression.
    pub fn to_constant(&self) -> Option<Value> {
        match self {
            Self::Number(number) => Some(number.to_value()),
            Self::Constant(value) => Some(value.clone()),
            Self::List(items) => {
                let values: Option<Vec<Value>> = items.iter().map(Self::to_constant).collect();
                values.map(Value::List)
            }
            _ => None,
        }
    }

    /// Returns the expressions that are directly inside this one. The subscripts of a place do not count.
    pub(super) fn children(&self) -> Vec<&Self> {
        match self {
            Self::List(items) => items.iter().collect(),
            Self::Arithmetic(_, sides) => sides.iter().collect(),
            Self::SumOverTests(sum) => vec![&sum.test_count, &sum.term],
            Self::Abs(inner) => vec![inner],
            Self::Aggregate(_, group) => vec![&group.member],
            Self::Indicator(condition) => condition.operands(),
            Self::Number(_) | Self::Constant(_) | Self::Place(_) | Self::Index(_) => Vec::new(),
        }
    }

    /// Returns this expression and all expressions inside it. The subscripts of a place do not count.
    pub fn subexpressions(&self) -> Vec<&Self> {
        let mut expressions = vec![self];
        for child in self.children() {
            expressions.extend(child.subexpressions());
        }
        expressions
    }

    /// Returns the places in this expression, except those that are used in a subscript.
    pub fn places(&self) -> impl Iterator<Item = PlaceId> {
        self.subexpressions().into_iter().filter_map(Self::as_place)
    }
}

impl Condition {
    /// Creates `item in [choices]`. The choices are stored in the form that evaluating `item` gives.
    pub(super) fn one_of(item: Expr, item_type: &Type, mut choices: Vec<Value>) -> Self {
        for choice in &mut choices {
            if let Some(number) = Number::from_value(choice) {
                *choice = number.to_value();
            } else if *item_type == Type::Character
                && let Some(character) = choice.as_str().chars().next()
            {
                *choice = Value::Int(character as i64);
            }
        }
        choices.sort();
        choices.dedup();
        Self::OneOf(item, choices)
    }

    /// Returns the expressions that the condition is about, from left to right.
    pub fn operands(&self) -> Vec<&Expr> {
        match self {
            Self::Compare(left, _, right) => vec![left, right],
            Self::OneOf(item, _) | Self::Matches(item, _) => vec![item],
            Self::InGroup(item, group) => vec![item, &group.member],
            Self::Not(inner) => inner.operands(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::operands).collect(),
        }
    }

    /// Returns whether the condition uses a place, outside of subscripts.
    pub fn mentions(&self, place: PlaceId) -> bool {
        let mut places = self.operands().into_iter().flat_map(Expr::places);
        places.any(|mentioned| mentioned == place)
    }

    /// Returns the group of each `x in list` in the condition.
    pub fn searched_groups(&self) -> Vec<&ValueGroup> {
        match self {
            Self::InGroup(_, group) => vec![group],
            Self::Not(inner) => inner.searched_groups(),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().flat_map(Self::searched_groups).collect()
            }
            Self::Compare(..) | Self::OneOf(..) | Self::Matches(..) => Vec::new(),
        }
    }

    /// Reads the condition as `side relation other`, and returns the relation and the other side. For `k` in
    /// `1 <= k`, these are `>=` and `1`. Returns `None` unless `side` is one whole side of a comparison.
    pub fn comparison_of(&self, side: &Expr) -> Option<(Relation, &Expr)> {
        match self {
            Self::Compare(left, relation, right) if left == side => Some((*relation, right)),
            Self::Compare(left, relation, right) if right == side => {
                Some((relation.mirrored(), left))
            }
            _ => None,
        }
    }
}
