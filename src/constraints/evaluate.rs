//! What an expression comes to, on a whole input or on one that is still being made.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::{
    Condition, Constraints, Expr, IndexId, Interval, Intervals, MAX_INDICES, Number, PlaceId,
};
use crate::model::{Type, Value};

/// Anything shorter is quicker to count again than to look up.
const LONG: usize = 32;

#[derive(Debug, Clone)]
pub enum Term<'v> {
    Number(Interval),
    Other(Cow<'v, Value>),
    /// It is not made yet.
    Unknown,
    /// It does not exist, as `nums[i + 1]` does not at the end. No rule applies to it.
    Undefined,
}

/// What would otherwise be worked out anew at each index, by the address of what it is of.
#[derive(Default)]
pub struct EvalCache {
    characters: RefCell<HashMap<*const str, Rc<[char]>>>,
    pub(super) numbers: RefCell<HashMap<usize, Interval>>,
    pub(super) sets: RefCell<HashMap<usize, Rc<BTreeSet<Value>>>>,
    /// Known only while all of an input's tests are checked, as are the sums over them.
    test_count: Option<Value>,
}

impl EvalCache {
    pub(super) fn of_tests(count: usize, sums: HashMap<usize, Interval>) -> Self {
        Self {
            numbers: sums.into(),
            test_count: Some(Value::Int(count as i64)),
            ..Self::default()
        }
    }
}

pub struct Evaluator<'v> {
    pub constraints: &'v Constraints,
    /// By root. While it is being made, a null is a part still to come, and a string may be a list of characters.
    pub input: &'v [Value],
    /// What each variable can still be. It is empty for a whole input.
    pub intervals: &'v Intervals,
    pub cache: &'v EvalCache,
    /// A place that is taken to be within a span, whatever the input has there.
    pub assumption: Cell<Option<(PlaceId, Interval)>>,
    pub(super) index_values: [Cell<usize>; MAX_INDICES],
}

impl Term<'_> {
    pub fn interval(&self) -> Option<Interval> {
        match self {
            Self::Number(span) => Some(*span),
            Self::Unknown => Some(Interval::ALL),
            Self::Other(_) | Self::Undefined => None,
        }
    }

    pub fn number(&self) -> Option<Number> {
        self.interval()?.point()
    }

    /// Nothing unless it is known.
    pub fn into_value(self) -> Option<Value> {
        match self {
            Self::Other(value) => Some(value.into_owned()),
            term => term.number().map(Number::value),
        }
    }
}

impl<'v> Evaluator<'v> {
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

    /// Creates an evaluator for an input that is complete.
    pub fn for_complete_input(
        constraints: &'v Constraints,
        input: &'v [Value],
        cache: &'v EvalCache,
    ) -> Self {
        static NO_INTERVALS: Intervals = Intervals::new();
        Self::new(constraints, input, &NO_INTERVALS, cache)
    }

    /// Returns the current value of one of a rule's indices.
    pub fn index_value(&self, index: IndexId) -> usize {
        self.index_values[index.index()].get()
    }

    pub fn set_index_value(&self, index: IndexId, value: usize) {
        self.index_values[index.index()].set(value);
    }

    /// Nothing if that depends on what is not made yet. What is undefined breaks no rule.
    pub fn holds(&self, condition: &Condition) -> Option<bool> {
        self.comes_to(true, condition)
    }

    fn comes_to(&self, wanted: bool, condition: &Condition) -> Option<bool> {
        let test = |item: &Expr, test: &dyn Fn(Value) -> Option<bool>| match self.evaluate(item) {
            Term::Undefined => Some(true),
            term => Some(test(term.into_value()?)? == wanted),
        };
        match condition {
            Condition::Compare(left, relation, right) => {
                match (self.evaluate(left), self.evaluate(right)) {
                    (Term::Number(left), Term::Number(right)) => {
                        Some(relation.between(left, right)? == wanted)
                    }
                    (Term::Other(left), Term::Other(right)) => {
                        Some(relation.holds_for(left.cmp(&right)) == wanted)
                    }
                    (Term::Unknown, _) | (_, Term::Unknown) => None,
                    _ => Some(true),
                }
            }
            Condition::OneOf(item, choices) => {
                test(item, &|item| Some(choices.binary_search(&item).is_ok()))
            }
            Condition::InGroup(item, group) => {
                test(item, &|item| Some(self.set_of(group)?.contains(&item)))
            }
            Condition::Matches(item, pattern) => match self.evaluate(item) {
                Term::Other(text) => Some(pattern.matches(text.as_str()) == wanted),
                _ => test(item, &|code| {
                    Some(pattern.matches(&text_from_chars(&[code])))
                }),
            },
            Condition::Not(inner) => self.comes_to(!wanted, inner),
            Condition::All(parts) | Condition::Any(parts) => {
                let decisive = matches!(condition, Condition::Any(_)) == wanted;
                let mut verdict = Some(!decisive);
                for part in parts {
                    match self.comes_to(wanted, part) {
                        Some(found) if found == decisive => return Some(decisive),
                        found => verdict = verdict.and(found),
                    }
                }
                verdict
            }
        }
    }

    pub fn evaluate(&self, expr: &Expr) -> Term<'v> {
        let or_undefined = |span: Option<Interval>| span.map_or(Term::Undefined, Term::Number);
        match expr {
            Expr::Number(number) => Term::Number(Interval::at(*number)),
            Expr::Constant(value) => Term::Other(Cow::Owned(value.clone())),
            Expr::Place(place) => self.place(*place),
            Expr::Index(slot) => Term::Number(Interval::at(self.index_value(*slot) as i64)),
            Expr::List(items) => match items
                .iter()
                .map(|item| self.evaluate(item).into_value())
                .collect()
            {
                Some(items) => Term::Other(Cow::Owned(Value::List(items))),
                None if self.intervals.is_empty() => Term::Undefined,
                None => Term::Unknown,
            },
            Expr::Arithmetic(operator, sides) => {
                let (left, right) = (
                    self.evaluate(&sides[0]).interval(),
                    self.evaluate(&sides[1]).interval(),
                );
                or_undefined(
                    left.zip(right)
                        .and_then(|(left, right)| left.combined(*operator, right)),
                )
            }
            Expr::SumOverTests(sum) => or_undefined(self.sum_over_tests(sum)),
            Expr::Abs(inner) => {
                or_undefined(self.evaluate(inner).interval().map(Interval::magnitude))
            }
            Expr::Aggregate(operator, group) => or_undefined(self.total(*operator, group)),
            Expr::Indicator(condition) => Term::Number(match self.comes_to(false, condition) {
                Some(fails) => Interval::at(i64::from(!fails)),
                None => Interval::new(0, 1),
            }),
        }
    }

    pub fn position(&self, step: &Expr) -> Option<usize> {
        match step {
            Expr::Index(slot) => Some(self.index_value(*slot)),
            _ => self.evaluate(step).number()?.saturated().try_into().ok(),
        }
    }

    pub fn place(&self, id: PlaceId) -> Term<'v> {
        if let Some((_, span)) = self.assumption.get().filter(|(tried, _)| *tried == id) {
            return Term::Number(span);
        }
        let place = &self.constraints.places[id];
        let variable = &self.constraints.variables[place.variable];
        let unmade = || match self.intervals.get(place.variable) {
            Some(span) if variable.is_number() => Term::Number(*span),
            Some(_) => Term::Unknown,
            // A gap in a tree.
            None => Term::Undefined,
        };
        let number = |number: i64| Term::Number(Interval::at(number));
        let Some(mut value) = self
            .input
            .get(place.root.index())
            .or(self.cache.test_count.as_ref())
        else {
            return unmade();
        };
        for step in &place.steps {
            let position = self.position(step);
            let is_open = || {
                self.evaluate(step)
                    .interval()
                    .is_some_and(|span| span.point().is_none())
            };
            value = match (value, position) {
                (Value::Null, _) => return unmade(),
                (_, None) if is_open() => return unmade(),
                (Value::List(items), Some(position)) if position < items.len() => &items[position],
                (Value::Text(text), Some(position)) => {
                    return self
                        .character(text, position)
                        .map_or(Term::Undefined, |found| number(found as i64));
                }
                _ => return Term::Undefined,
            };
        }
        match (value, variable.is_length) {
            (Value::Null, _) => unmade(),
            (Value::List(nodes), true) if variable.ty.is_tree() && self.intervals.is_empty() => {
                let count = || Interval::at(variable.ty.length_of(value) as i64);
                Term::Number(
                    *self
                        .cache
                        .numbers
                        .borrow_mut()
                        .entry(nodes.as_ptr().addr())
                        .or_insert_with(count),
                )
            }
            (Value::List(items), true) => number(items.len() as i64),
            (Value::Text(text), true) if text.len() < LONG => number(text.chars().count() as i64),
            (Value::Text(text), true) => number(self.characters(text).len() as i64),
            (_, true) => Term::Undefined,
            (Value::Int(whole), _) => number(*whole),
            (Value::Float(real), _) => Term::Number(Interval::at(Number::Real(*real))),
            (Value::Text(text), _) if variable.ty == Type::Character => text
                .chars()
                .next()
                .map_or(Term::Undefined, |character| number(character as i64)),
            (Value::List(codes), _) if variable.ty == Type::String => {
                Term::Other(Cow::Owned(Value::text(text_from_chars(codes))))
            }
            (other, _) => Term::Other(Cow::Borrowed(other)),
        }
    }

    pub(super) fn value_at(&self, place: PlaceId) -> Option<&Value> {
        let place = &self.constraints.places[place];
        place
            .steps
            .iter()
            .try_fold(&self.input[place.root.index()], |value, step| {
                value.items().get(self.position(step)?)
            })
    }

    fn character(&self, text: &str, position: usize) -> Option<char> {
        if text.len() < LONG {
            text.chars().nth(position)
        } else {
            self.characters(text).get(position).copied()
        }
    }

    fn characters(&self, text: &str) -> Rc<[char]> {
        let mut known = self.cache.characters.borrow_mut();
        known
            .entry(text)
            .or_insert_with(|| text.chars().collect())
            .clone()
    }
}

/// The string of these characters, or code points.
pub fn text_from_chars(characters: &[Value]) -> String {
    let character = |value: &Value| match value {
        Value::Int(code) => char::from_u32(u32::try_from(*code).ok()?),
        _ => value.as_str().chars().next(),
    };
    characters.iter().filter_map(character).collect()
}
