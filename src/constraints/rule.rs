//! A constraint with its names resolved.

use std::sync::Arc;

use itertools::Itertools;

use super::{IndexId, Number, Operator, PlaceId, Relation, RootId, VariableId};
use crate::model::{Pattern, Type, Value};

#[derive(Debug, Clone)]
pub struct Rule {
    pub source: Arc<RuleSource>,
    /// It holds for every value of these.
    pub over: Vec<LoopIndex>,
    pub requirement: Requirement,
    /// It follows from another rule, so it bounds what is generated but needs no check.
    pub is_implied: bool,
}

/// What the user wrote: a line, or a JSON Schema keyword.
#[derive(Debug)]
pub struct RuleSource {
    pub quoted: String,
    /// Completes "`k` is 5, ...".
    pub complaint: String,
    pub is_keyword: bool,
}

#[derive(Debug, Clone)]
pub enum Requirement {
    Condition(Condition),
    Property(Property, ValueGroup),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Property {
    Unique,
    Ascending,
    Descending,
    SearchTree,
    /// Each is the position of its node's parent, or -1 at the root.
    Parents,
    // The rest are of edges, each a list of its two ends, and some have a number of nodes.
    Tree(Expr),
    Connected(Expr),
    Simple,
    Acyclic,
}

/// What an expression comes to as some indices run.
#[derive(Debug, Clone, PartialEq)]
pub struct ValueGroup {
    pub over: Vec<LoopIndex>,
    pub member: Expr,
    /// It has no other index, so it is the same wherever in an input its rule is applied.
    pub is_closed: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct LoopIndex {
    /// Its position among a line's indices.
    pub id: IndexId,
    /// The place that is the length of the list it runs over.
    pub length: PlaceId,
    /// 1 for `nums[i - 1]`.
    pub first: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Condition {
    Compare(Expr, Relation, Expr),
    /// The constants are sorted.
    OneOf(Expr, Vec<Value>),
    InGroup(Expr, Box<ValueGroup>),
    Matches(Expr, Arc<Pattern>),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

/// A character counts as its code point.
#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    Number(Number),
    Constant(Value),
    Place(PlaceId),
    Index(IndexId),
    List(Vec<Expr>),
    Arithmetic(Operator, Box<[Expr; 2]>),
    Abs(Box<Expr>),
    /// A sum, a least or a greatest.
    Aggregate(Operator, Box<ValueGroup>),
    /// The number of tests, and what is summed over them. While a test is being made, the others count as like it.
    SumOverTests(Box<[Expr; 2]>),
    /// 1 if it holds, and 0 if not.
    Indicator(Box<Condition>),
}

/// A value inside an input, or its length.
#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    pub root: RootId,
    pub steps: Vec<Expr>,
    pub variable: VariableId,
}

/// The places that share their bounds, such as `a[i][0]` and `a[j + 1][0]`.
#[derive(Debug, Clone, PartialEq)]
pub struct Variable {
    pub root: RootId,
    /// Nothing for any position.
    pub path: Vec<Option<usize>>,
    pub is_length: bool,
    /// Of the value, or of what has the length.
    pub ty: Type,
}

impl Property {
    pub fn is_about_graphs(&self) -> bool {
        !matches!(
            self,
            Self::Unique | Self::Ascending | Self::Descending | Self::SearchTree
        )
    }
}

impl Variable {
    /// Whether it is one number for the whole input: a parameter, or the length of one list.
    pub fn is_single(&self) -> bool {
        self.path.iter().all(Option::is_some) && (self.is_length || self.path.is_empty())
    }

    pub fn is_integer(&self) -> bool {
        self.is_length
            || matches!(
                self.ty,
                Type::Integer | Type::Long | Type::Character | Type::Nested
            )
    }

    pub fn is_number(&self) -> bool {
        self.is_integer() || self.ty == Type::Double
    }

    /// Whether the value at this path, or the list of it, is one of its places.
    pub fn covers(&self, path: impl IntoIterator<Item = Option<usize>>) -> bool {
        self.path
            .iter()
            .zip(path)
            .all(|(own, other)| own.is_none() || *own == other)
    }
}

impl Expr {
    pub fn whole(number: i64) -> Self {
        Self::Number(number.into())
    }

    /// Worked out at once if both sides are numbers, or if it shifts an index.
    pub fn arithmetic(operator: Operator, left: Self, right: Self) -> Self {
        if let (Self::Number(left), Self::Number(right)) = (&left, &right)
            && let Some(number) = operator.apply(*left, *right)
        {
            return Self::Number(number);
        }
        if let (
            Some((slot, shift)),
            Operator::Add | Operator::Subtract,
            &Self::Number(by @ Number::Whole(_)),
        ) = (left.shifted_index(), operator, &right)
            && let Some(shift) = operator.apply(shift.into(), by)
        {
            let shifted = || {
                Self::Arithmetic(
                    Operator::Add,
                    Box::new([Self::Index(slot), Self::Number(shift)]),
                )
            };
            return if shift == 0.into() {
                Self::Index(slot)
            } else {
                shifted()
            };
        }
        Self::Arithmetic(operator, Box::new([left, right]))
    }

    pub fn place(&self) -> Option<PlaceId> {
        if let Self::Place(place) = self {
            Some(*place)
        } else {
            None
        }
    }

    /// The slot and the shift of `i`, `i + 1` or `i - 1`.
    pub fn shifted_index(&self) -> Option<(IndexId, i64)> {
        match self {
            Self::Index(slot) => Some((*slot, 0)),
            Self::Arithmetic(Operator::Add, sides) => match &**sides {
                [Self::Index(slot), Self::Number(by @ Number::Whole(_))] => {
                    Some((*slot, by.saturated()))
                }
                _ => None,
            },
            _ => None,
        }
    }

    pub fn constant(&self) -> Option<Value> {
        match self {
            Self::Number(number) => Some(number.value()),
            Self::Constant(value) => Some(value.clone()),
            Self::List(items) => items
                .iter()
                .map(Self::constant)
                .collect::<Option<_>>()
                .map(Value::List),
            _ => None,
        }
    }

    /// What is right inside it, but for the subscripts of a place.
    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::List(items) => items.iter().collect(),
            Self::Arithmetic(_, sides) | Self::SumOverTests(sides) => sides.iter().collect(),
            Self::Abs(inner) => vec![inner],
            Self::Aggregate(_, group) => vec![&group.member],
            Self::Indicator(condition) => condition.sides(),
            _ => Vec::new(),
        }
    }

    pub fn places(&self) -> impl Iterator<Item = PlaceId> {
        self.parts().into_iter().filter_map(Self::place)
    }

    /// Itself, and its children at every level.
    pub fn parts(&self) -> Vec<&Self> {
        std::iter::once(self)
            .chain(self.children().into_iter().flat_map(Self::parts))
            .collect()
    }
}

impl Condition {
    /// `ty` is the item's.
    pub fn one_of(item: Expr, ty: &Type, choices: Vec<Value>) -> Self {
        let as_evaluated =
            |choice: Value| match (Number::of(&choice), choice.as_str().chars().next()) {
                (Some(number), _) => number.value(),
                (_, Some(character)) if *ty == Type::Character => Value::Int(character as i64),
                _ => choice,
            };
        Self::OneOf(
            item,
            choices
                .into_iter()
                .map(as_evaluated)
                .sorted()
                .dedup()
                .collect(),
        )
    }

    /// The expressions that it compares.
    pub fn sides(&self) -> Vec<&Expr> {
        match self {
            Self::Compare(left, _, right) => vec![left, right],
            Self::OneOf(item, _) | Self::Matches(item, _) => vec![item],
            Self::InGroup(item, group) => vec![item, &group.member],
            Self::Not(inner) => inner.sides(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::sides).collect(),
        }
    }

    /// The lists in each `x in list`.
    pub fn searched(&self) -> Vec<&ValueGroup> {
        match self {
            Self::InGroup(_, group) => vec![group],
            Self::Not(inner) => inner.searched(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::searched).collect(),
            _ => Vec::new(),
        }
    }

    /// How `side` must stand to what, if it is one whole side of a comparison.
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

impl Rule {
    pub fn condition(&self) -> Option<&Condition> {
        if let Requirement::Condition(condition) = &self.requirement {
            Some(condition)
        } else {
            None
        }
    }

    /// Every expression in it, but for the subscripts of places.
    pub fn parts(&self) -> Vec<&Expr> {
        let sides = match &self.requirement {
            Requirement::Condition(condition) => condition.sides(),
            Requirement::Property(Property::Tree(nodes) | Property::Connected(nodes), group) => {
                vec![nodes, &group.member]
            }
            Requirement::Property(_, group) => vec![&group.member],
        };
        sides.into_iter().flat_map(Expr::parts).collect()
    }

    pub fn places(&self) -> Vec<PlaceId> {
        self.parts()
            .into_iter()
            .filter_map(Expr::place)
            .unique()
            .collect()
    }

    /// The places that are read for all their indices at once: those in a total, or in a list that is searched.
    pub fn aggregated_places(&self) -> Vec<PlaceId> {
        let searched = self
            .condition()
            .into_iter()
            .flat_map(Condition::searched)
            .map(|group| &group.member);
        self.aggregates()
            .chain(searched)
            .flat_map(Expr::places)
            .collect()
    }

    pub fn sums_over_tests(&self) -> impl Iterator<Item = &[Expr; 2]> {
        self.parts().into_iter().filter_map(|part| {
            if let Expr::SumOverTests(sum) = part {
                Some(&**sum)
            } else {
                None
            }
        })
    }

    pub fn aggregates(&self) -> impl Iterator<Item = &Expr> {
        self.parts()
            .into_iter()
            .filter(|part| matches!(part, Expr::Aggregate(..)))
    }
}

impl RuleSource {
    pub fn line(line: &str) -> Self {
        let quoted = format!("`{}`", crate::words::shorten(line.trim(), 200));
        Self {
            complaint: format!("against {quoted}"),
            quoted,
            is_keyword: false,
        }
    }
}
