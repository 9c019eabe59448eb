//! Evaluates expressions and conditions, on a complete input or on a partial input that is still being generated.
//!
//! In a partial input, a null is a part that has not been chosen yet. A number that is not chosen evaluates to the
//! interval of its variable, and the operators work on intervals. If `n` is between 1 and 5, then `2 * n` is
//! between 2 and 10, `n <= 9` is true, and `n <= 3` is undecided. A known number is an interval with equal ends.
//!
//! A *place* is a path into the input, such as `a[i]`. It starts at a *root*, which is a top-level value such as `a`.
//! A place can be *undefined*, as `a[i + 1]` is at the last item. A comparison with an undefined side holds, and so
//! does its negation, because a rule does not apply there.
//!
//! The generator runs this code for every value that it chooses, so the common cases do not allocate.

mod groups;

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

pub use groups::TestSums;

use super::{
    Condition, Constraints, Expr, IndexId, Interval, Intervals, MAX_INDICES, Number, Operator,
    PlaceId, Relation, Variable,
};
use crate::model::{Type, Value};

/// For a string with fewer bytes, walking through its characters again is faster than a lookup in the cache.
const MIN_CACHED_STRING_BYTES: usize = 32;

/// The result of evaluating an expression.
#[derive(Debug, Clone)]
pub enum Evaluated<'v> {
    /// A number or a character that lies in this interval.
    Number(Interval),
    /// A string, a list or a boolean.
    Other(Cow<'v, Value>),
    /// A value that has not been chosen yet and has no interval, such as a string or a list.
    Unknown,
    /// The value does not exist.
    Undefined,
}

/// Results that would otherwise be computed again for every value of an index.
///
/// Each key is the address of the string, the tree or the group that the result belongs to. The cache must
/// therefore be replaced when a value that it has seen changes.
#[derive(Default)]
pub struct EvalCache {
    /// The characters of long strings.
    characters: RefCell<HashMap<*const str, Rc<[char]>>>,
    /// The node counts of trees, the results of aggregates, and the sums over all tests.
    numbers: RefCell<HashMap<usize, Interval>>,
    /// The values of the groups that `in` searches.
    sets: RefCell<HashMap<usize, Rc<BTreeSet<Value>>>>,
    /// The number of tests. It is known only while all tests of an input are checked together.
    test_count: Option<Value>,
}

pub struct Evaluator<'v> {
    pub constraints: &'v Constraints,
    /// The value of each root. In a partial input, a string may still be a list of characters.
    input: &'v [Value],
    /// The numbers that each variable can still be. This table is empty for a complete input.
    pub intervals: &'v Intervals,
    cache: &'v EvalCache,
    /// A place that is assumed to lie in an interval, whatever the input has there. This lets a caller try a
    /// value without storing it.
    pub assumption: Cell<Option<(PlaceId, Interval)>>,
    /// The current value of each index of the rule, such as the `i` in `a[i]`.
    index_values: [Cell<usize>; MAX_INDICES],
}

impl Evaluated<'_> {
    fn integer(number: i64) -> Self {
        Self::Number(Interval::exactly(number))
    }

    fn number_or_undefined(interval: Option<Interval>) -> Self {
        match interval {
            Some(interval) => Self::Number(interval),
            None => Self::Undefined,
        }
    }

    fn character_or_undefined(character: Option<char>) -> Self {
        match character {
            Some(character) => Self::integer(character as i64),
            None => Self::Undefined,
        }
    }

    /// Returns the interval that the value lies in. Nothing is known about an `Unknown` value, so it gives
    /// the interval of all numbers. An `Other` or an `Undefined` value gives `None`.
    pub fn interval(&self) -> Option<Interval> {
        match self {
            Self::Number(interval) => Some(*interval),
            Self::Unknown => Some(Interval::ALL),
            Self::Other(_) | Self::Undefined => None,
        }
    }

    /// Returns `None` unless the value is a number that is known exactly.
    pub fn number(&self) -> Option<Number> {
        self.interval()?.as_number()
    }

    /// Returns `None` unless the value is known exactly.
    pub fn into_value(self) -> Option<Value> {
        match self {
            Self::Other(value) => Some(value.into_owned()),
            _ => self.number().map(Number::to_value),
        }
    }
}

impl<'v> Evaluator<'v> {
    /// Creates an evaluator for a partial input.
    pub fn new(
        constraints: &'v Constraints,
        input: &'v [Value],
        intervals: &'v Intervals,
        cache: &'v EvalCache,
    ) -> Self {
        Self {
            constraints,
            input,
            intervals,
            cache,
            assumption: Cell::new(None),
            index_values: Default::default(),
        }
    }

    pub fn for_complete_input(
        constraints: &'v Constraints,
        input: &'v [Value],
        cache: &'v EvalCache,
    ) -> Self {
        static NO_INTERVALS: Intervals = Intervals::new();
        Self::new(constraints, input, &NO_INTERVALS, cache)
    }

    fn is_input_complete(&self) -> bool {
        self.intervals.is_empty()
    }

    /// Returns the current value of one of a rule's indices.
    pub fn index_value(&self, index: IndexId) -> usize {
        self.index_values[index.index()].get()
    }

    pub fn set_index_value(&self, index: IndexId, value: usize) {
        self.index_values[index.index()].set(value);
    }

    /// Returns whether a condition holds, or `None` if that depends on values that are not chosen yet.
    pub fn holds(&self, condition: &Condition) -> Option<bool> {
        self.evaluates_to(true, condition)
    }

    /// Returns whether a condition has the truth value `wanted`, or `None` if that is undecided. A condition on an
    /// undefined value counts as both true and false, which is why `not` cannot simply negate the result.
    fn evaluates_to(&self, wanted: bool, condition: &Condition) -> Option<bool> {
        let is_true = match condition {
            Condition::Compare(left, relation, right) => {
                return self.comparison_evaluates_to(wanted, left, *relation, right);
            }
            Condition::Not(inner) => return self.evaluates_to(!wanted, inner),
            Condition::All(parts) if wanted => return self.all_evaluate_to(true, parts),
            Condition::All(parts) => return self.any_evaluates_to(false, parts),
            Condition::Any(parts) if wanted => return self.any_evaluates_to(true, parts),
            Condition::Any(parts) => return self.all_evaluate_to(false, parts),
            Condition::OneOf(item, choices) => match self.evaluate(item) {
                Evaluated::Undefined => return Some(true),
                item => choices.binary_search(&item.into_value()?).is_ok(),
            },
            Condition::InGroup(item, group) => match self.evaluate(item) {
                Evaluated::Undefined => return Some(true),
                item => {
                    let item = item.into_value()?;
                    self.group_as_set(group)?.contains(&item)
                }
            },
            Condition::Matches(item, pattern) => match self.evaluate(item) {
                Evaluated::Undefined => return Some(true),
                Evaluated::Other(text) => pattern.matches(text.as_str()),
                character => pattern.matches(&text_from_chars(&[character.into_value()?])),
            },
        };
        Some(is_true == wanted)
    }

    fn comparison_evaluates_to(
        &self,
        wanted: bool,
        left: &Expr,
        relation: Relation,
        right: &Expr,
    ) -> Option<bool> {
        let is_true = match (self.evaluate(left), self.evaluate(right)) {
            (Evaluated::Number(left), Evaluated::Number(right)) => left.compare(relation, right)?,
            (Evaluated::Other(left), Evaluated::Other(right)) => {
                relation.holds_for(left.cmp(&right))
            }
            (Evaluated::Unknown, _) | (_, Evaluated::Unknown) => return None,
            // A side is undefined, so the comparison counts as both true and false.
            _ => return Some(true),
        };
        Some(is_true == wanted)
    }

    fn all_evaluate_to(&self, wanted: bool, conditions: &[Condition]) -> Option<bool> {
        let mut result = Some(true);
        for condition in conditions {
            match self.evaluates_to(wanted, condition) {
                Some(true) => {}
                Some(false) => return Some(false),
                None => result = None,
            }
        }
        result
    }

    fn any_evaluates_to(&self, wanted: bool, conditions: &[Condition]) -> Option<bool> {
        let mut result = Some(false);
        for condition in conditions {
            match self.evaluates_to(wanted, condition) {
                Some(true) => return Some(true),
                Some(false) => {}
                None => result = None,
            }
        }
        result
    }

    pub fn evaluate(&self, expr: &Expr) -> Evaluated<'v> {
        match expr {
            Expr::Number(number) => Evaluated::Number(Interval::exactly(*number)),
            Expr::Constant(value) => Evaluated::Other(Cow::Owned(value.clone())),
            Expr::Place(place) => self.evaluate_place(*place),
            Expr::Index(index) => Evaluated::integer(self.index_value(*index) as i64),
            Expr::List(items) => self.evaluate_list(items),
            Expr::Arithmetic(operator, sides) => {
                Evaluated::number_or_undefined(self.arithmetic(*operator, sides))
            }
            Expr::Abs(inner) => {
                Evaluated::number_or_undefined(self.evaluate(inner).interval().map(Interval::abs))
            }
            Expr::Aggregate(operator, group) => {
                Evaluated::number_or_undefined(self.aggregate(*operator, group))
            }
            Expr::SumOverTests(sum) => Evaluated::number_or_undefined(self.sum_over_tests(sum)),
            // This asks whether the condition is false, so that a condition on an undefined value counts as 0.
            Expr::Indicator(condition) => match self.evaluates_to(false, condition) {
                Some(true) => Evaluated::integer(0),
                Some(false) => Evaluated::integer(1),
                None => Evaluated::Number(Interval::new(0, 1)),
            },
        }
    }

    fn evaluate_list(&self, items: &[Expr]) -> Evaluated<'v> {
        let values: Option<Vec<Value>> = items
            .iter()
            .map(|item| self.evaluate(item).into_value())
            .collect();
        match values {
            Some(values) => Evaluated::Other(Cow::Owned(Value::List(values))),
            None if self.is_input_complete() => Evaluated::Undefined,
            None => Evaluated::Unknown,
        }
    }

    fn arithmetic(&self, operator: Operator, [left, right]: &[Expr; 2]) -> Option<Interval> {
        let left = self.evaluate(left).interval();
        let right = self.evaluate(right).interval();
        left?.apply(operator, right?)
    }

    /// Evaluates a subscript. Returns `None` if it is negative, undefined or not chosen yet.
    pub fn evaluate_subscript(&self, subscript: &Expr) -> Option<usize> {
        match subscript {
            Expr::Index(index) => Some(self.index_value(*index)),
            _ => self.evaluate(subscript).number()?.to_i64().try_into().ok(),
        }
    }

    pub fn evaluate_place(&self, id: PlaceId) -> Evaluated<'v> {
        if let Some((assumed, interval)) = self.assumption.get()
            && assumed == id
        {
            return Evaluated::Number(interval);
        }
        let place = &self.constraints.places[id];
        // If an input holds several tests, their number is the last root. It is not among the values of one test, so
        // it comes from the cache.
        let Some(mut value) = self
            .input
            .get(place.root.index())
            .or(self.cache.test_count.as_ref())
        else {
            return self.missing_value(id);
        };
        for subscript in &place.subscripts {
            value = match (value, self.evaluate_subscript(subscript)) {
                (Value::Null, _) => return self.missing_value(id),
                (_, None) if self.is_undecided(subscript) => return self.missing_value(id),
                (Value::List(items), Some(position)) if position < items.len() => &items[position],
                (Value::Text(text), Some(position)) => {
                    return Evaluated::character_or_undefined(self.character_at(text, position));
                }
                _ => return Evaluated::Undefined,
            };
        }
        let variable = &self.constraints.variables[place.variable];
        if matches!(value, Value::Null) {
            self.missing_value(id)
        } else if variable.is_length {
            self.length_of(value, variable)
        } else {
            evaluate_stored_value(value, &variable.ty)
        }
    }

    /// Returns what is known about a place that the input has no value for.
    fn missing_value(&self, place: PlaceId) -> Evaluated<'v> {
        let variable = self.constraints.places[place].variable;
        match self.intervals.get(variable) {
            Some(interval) if self.constraints.variables[variable].is_number() => {
                Evaluated::Number(*interval)
            }
            Some(_) => Evaluated::Unknown,
            // In a complete input, a null stands for something that does not exist, such as a child in a tree.
            None => Evaluated::Undefined,
        }
    }

    /// Returns whether a number can still have several values.
    fn is_undecided(&self, number: &Expr) -> bool {
        let interval = self.evaluate(number).interval();
        interval.is_some_and(|interval| interval.as_number().is_none())
    }

    fn length_of(&self, value: &Value, variable: &Variable) -> Evaluated<'v> {
        match value {
            // In a complete input, a tree is a list such as `[1, null, 2]`, whose nulls are not nodes.
            Value::List(nodes) if variable.ty.is_tree_or_graph() && self.is_input_complete() => {
                let mut numbers = self.cache.numbers.borrow_mut();
                let node_count = numbers
                    .entry(nodes.as_ptr().addr())
                    .or_insert_with(|| Interval::exactly(variable.ty.length_of(value) as i64));
                Evaluated::Number(*node_count)
            }
            Value::List(items) => Evaluated::integer(items.len() as i64),
            Value::Text(text) if text.len() < MIN_CACHED_STRING_BYTES => {
                Evaluated::integer(text.chars().count() as i64)
            }
            Value::Text(text) => Evaluated::integer(self.cached_characters(text).len() as i64),
            _ => Evaluated::Undefined,
        }
    }

    /// Returns the part of the input that a place's subscripts lead to. For `a[i].length`, this is the list `a[i]`.
    pub(super) fn stored_value(&self, place: PlaceId) -> Option<&Value> {
        let place = &self.constraints.places[place];
        let mut value = &self.input[place.root.index()];
        for subscript in &place.subscripts {
            value = value.items().get(self.evaluate_subscript(subscript)?)?;
        }
        Some(value)
    }

    fn character_at(&self, text: &str, position: usize) -> Option<char> {
        if text.len() < MIN_CACHED_STRING_BYTES {
            text.chars().nth(position)
        } else {
            self.cached_characters(text).get(position).copied()
        }
    }

    fn cached_characters(&self, text: &str) -> Rc<[char]> {
        let mut characters = self.cache.characters.borrow_mut();
        characters
            .entry(text)
            .or_insert_with(|| text.chars().collect())
            .clone()
    }
}

fn evaluate_stored_value<'v>(value: &'v Value, ty: &Type) -> Evaluated<'v> {
    match value {
        Value::Int(number) => Evaluated::integer(*number),
        Value::Float(number) => Evaluated::Number(Interval::exactly(Number::Float(*number))),
        Value::Text(text) if *ty == Type::Character => {
            Evaluated::character_or_undefined(text.chars().next())
        }
        Value::List(characters) if *ty == Type::String => {
            Evaluated::Other(Cow::Owned(Value::text(text_from_chars(characters))))
        }
        _ => Evaluated::Other(Cow::Borrowed(value)),
    }
}

/// Joins characters into a string. Each character is a code point, or a string of one character.
pub fn text_from_chars(characters: &[Value]) -> String {
    characters.iter().filter_map(to_char).collect()
}

fn to_char(value: &Value) -> Option<char> {
    match value {
        Value::Int(code) => char::from_u32(u32::try_from(*code).ok()?),
        _ => value.as_str().chars().next(),
    }
}
