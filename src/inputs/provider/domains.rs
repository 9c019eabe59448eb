//! Works out the *domain* of each argument: a finite set that holds every value which the
//! argument's own bounds allow. A *candidate* is one value from each domain.
//!
//! A domain may hold too much, because each candidate is checked afterwards. It must never hold too
//! little, because a search that has tried all candidates says that it has tried every input. The
//! exception is a caller that wants only the smallest inputs. It gives a *width*, and each number,
//! character and length is then limited to that many values.

use std::ops::RangeInclusive;

use crate::constraints::{Condition, Constraints, Interval, Intervals, Narrowing, text_from_chars};
use crate::inputs::space::{Aspect, InputSpace};
use crate::model::{Type, Value};

/// Checking this many candidates takes a few tenths of a second.
pub const MAX_CANDIDATES: u64 = 400_000;
/// A longer list or string is never listed. With two choices for each item, it would give far too
/// many candidates anyway.
const MAX_LENGTH: usize = 64;
/// If domains are cut to their smallest values, an item of a list or a string keeps at most this
/// many. Three values are enough to have a smaller, an equal and a greater item.
const MAX_ITEM_WIDTH: usize = 3;

/// A finite set of values, which are numbered from 0.
pub enum Domain {
    Numbers(RangeInclusive<i64>),
    Members(Vec<Value>),
    /// Lists or strings. The item at each position comes from the domain at that position of
    /// `items`, so `items` is as long as the longest sequence.
    Sequences {
        min_length: usize,
        items: Vec<Domain>,
        is_string: bool,
    },
}

impl Domain {
    /// Returns the number of values, or `u64::MAX` if there are more.
    fn count(&self) -> u64 {
        match self {
            Self::Numbers(range) if range.is_empty() => 0,
            Self::Numbers(range) => range.end().abs_diff(*range.start()).saturating_add(1),
            Self::Members(members) => members.len() as u64,
            Self::Sequences {
                min_length, items, ..
            } => (*min_length..=items.len())
                .map(|length| combination_count(&items[..length]))
                .fold(0, u64::saturating_add),
        }
    }

    /// Returns the value with this number, which must be below [`Self::count`].
    fn value(&self, mut index: u64) -> Value {
        match self {
            Self::Numbers(range) => Value::Int(range.start() + index as i64),
            Self::Members(members) => members[index as usize].clone(),
            Self::Sequences {
                min_length,
                items,
                is_string,
            } => {
                // The shorter sequences have the lower numbers.
                let mut length = *min_length;
                while index >= combination_count(&items[..length]) {
                    index -= combination_count(&items[..length]);
                    length += 1;
                }
                let values = combination(&items[..length], index);
                if *is_string {
                    Value::text(text_from_chars(&values))
                } else {
                    Value::List(values)
                }
            }
        }
    }
}

/// Returns the number of ways to take one value from each domain, or `u64::MAX` if there are more.
pub fn combination_count(domains: &[Domain]) -> u64 {
    let counts = domains.iter().map(Domain::count);
    counts.fold(1, u64::saturating_mul)
}

/// Returns one value from each domain. `index` is read like a number with one digit for each domain.
pub fn combination(domains: &[Domain], mut index: u64) -> Vec<Value> {
    let mut values = Vec::with_capacity(domains.len());
    for domain in domains {
        let count = domain.count();
        values.push(domain.value(index % count));
        index /= count;
    }
    values
}

/// Works out domains from the constraints.
///
/// A *path* is the index of an argument, followed by the indices that lead to a value inside it.
pub struct Domains<'s> {
    space: &'s InputSpace<'s>,
    intervals: Intervals,
    /// If this is set, each number, character and length has at most this many values.
    width: Option<usize>,
}

impl<'s> Domains<'s> {
    /// Returns `None` for a kind of problem whose inputs are not listed.
    pub fn new(space: &'s InputSpace, width: Option<usize>) -> Option<Self> {
        let constraints = space.constraints;
        let mut roots = constraints.roots.iter();
        let has_queries = roots.any(|root| root.only_in_queries.is_some());
        if has_queries
            || constraints.class().is_some()
            || constraints.test_count.is_some()
            || space.min_values > MAX_LENGTH
        {
            return None;
        }
        Some(Self {
            space,
            intervals: certain_intervals(constraints)?,
            width,
        })
    }

    /// Returns the domain of each argument, or `None` if they give more than `max_candidates`.
    pub fn of_arguments(&self, max_candidates: u64) -> Option<Vec<Domain>> {
        let mut domains = Vec::new();
        for (index, root) in self.space.constraints.roots.iter().enumerate() {
            domains.push(self.of_value(&root.ty, &[index])?);
        }
        if combination_count(&domains) > max_candidates {
            return None;
        }
        Some(domains)
    }

    /// Returns the domain of the value at `path`, or `None` if its values cannot be listed.
    fn of_value(&self, ty: &Type, path: &[usize]) -> Option<Domain> {
        match ty {
            Type::Boolean => Some(Domain::Members(vec![Value::Bool(false), Value::Bool(true)])),
            Type::Integer | Type::Long => Some(match self.members(path) {
                Some(members) if members.iter().all(|member| ty.accepts(member)) => {
                    self.of_members(members.to_vec(), path)
                }
                _ => self.of_numbers(ty, path),
            }),
            Type::Character => self.of_characters(path),
            Type::String => match self.members(path) {
                Some(members) => Some(self.of_members(members.to_vec(), path)),
                None => self.of_sequences(ty, path),
            },
            Type::List(_) => self.of_sequences(ty, path),
            Type::Double | Type::Void | Type::Node(_) | Type::NestedInteger | Type::Tuple(_) => {
                None
            }
        }
    }

    fn of_members(&self, mut members: Vec<Value>, path: &[usize]) -> Domain {
        if let Some(width) = self.width_at(path) {
            members.truncate(width);
        }
        Domain::Members(members)
    }

    fn of_numbers(&self, ty: &Type, path: &[usize]) -> Domain {
        let (type_min, type_max) = ty.range();
        let interval = self.interval(path, Aspect::Value);
        let mut low = interval.low.to_i64().max(type_min);
        let mut high = interval.high.to_i64().min(type_max);
        if let Some(width) = self.width_at(path) {
            // This keeps the `width` numbers that are nearest to zero.
            let width = width as i64;
            low = low.max((-width / 2).min(high.saturating_sub(width - 1)));
            high = high.min(low.saturating_add(width - 1));
        }
        Domain::Numbers(low..=high)
    }

    fn of_characters(&self, path: &[usize]) -> Option<Domain> {
        let codes: Vec<u32> = if let Some(members) = self.members(path) {
            let characters = text_from_chars(members);
            characters.chars().map(u32::from).collect()
        } else {
            let ranges = self.character_ranges(path)?;
            let count: usize = ranges.iter().map(|range| range.size_hint().0).sum();
            if count as u64 > MAX_CANDIDATES {
                return None;
            }
            ranges.into_iter().flatten().collect()
        };
        let characters = codes.into_iter().filter_map(char::from_u32);
        let members = characters.map(|character| Value::text(character.to_string()));
        Some(self.of_members(members.collect(), path))
    }

    /// Returns the codes that the character at `path` can have, or `None` if no rule limits them.
    fn character_ranges(&self, path: &[usize]) -> Option<Vec<RangeInclusive<u32>>> {
        // A pattern may be about the character itself, or about the string that holds it.
        let mut conditions = self.conditions_on(path);
        if path.len() > 1 {
            conditions.extend(self.conditions_on(&path[..path.len() - 1]));
        }
        for condition in conditions {
            if let Condition::Matches(_, pattern) = condition
                && !pattern.alphabet().is_empty()
            {
                let ranges = pattern.alphabet().into_iter();
                return Some(ranges.map(|(a, b)| a.into()..=b.into()).collect());
            }
        }
        let interval = self.interval(path, Aspect::Value);
        let first = u32::try_from(interval.low.to_i64()).ok()?;
        let last = u32::try_from(interval.high.to_i64()).ok()?;
        Some(vec![first..=last])
    }

    fn of_sequences(&self, ty: &Type, path: &[usize]) -> Option<Domain> {
        let (min_length, mut max_length) = self.interval(path, Aspect::Length).to_lengths();
        for condition in self.conditions_on(path) {
            if let Condition::Matches(_, pattern) = condition {
                let (_, longest_match) = pattern.lengths();
                max_length = max_length.min(longest_match);
            }
        }
        if let Some(width) = self.width {
            max_length = max_length.min(min_length.saturating_add(width - 1));
        }
        if max_length > MAX_LENGTH {
            return None;
        }
        let mut items = Vec::new();
        for position in 0..max_length {
            let item_path = [path, &[position]].concat();
            items.push(self.of_value(ty.item_type(position)?, &item_path)?);
            // Stopping here keeps the work small for deeply nested lists.
            if combination_count(&items) > MAX_CANDIDATES {
                return None;
            }
        }
        Some(Domain::Sequences {
            min_length,
            items,
            is_string: *ty == Type::String,
        })
    }

    fn width_at(&self, path: &[usize]) -> Option<usize> {
        let is_item = path.len() > 1;
        if is_item {
            Some(self.width?.min(MAX_ITEM_WIDTH))
        } else {
            self.width
        }
    }

    fn interval(&self, path: &[usize], aspect: Aspect) -> Interval {
        self.space.interval_at(path, aspect, &self.intervals)
    }

    /// Returns the choices of a rule such as `x in [1, 5]` about the value at `path`.
    fn members(&self, path: &[usize]) -> Option<&'s [Value]> {
        for condition in self.conditions_on(path) {
            if let Condition::OneOf(_, members) = condition {
                return Some(members);
            }
        }
        None
    }

    /// Returns the conditions `in […]` and `matches` that the value at `path` must always meet.
    fn conditions_on(&self, path: &[usize]) -> Vec<&'s Condition> {
        let constraints = self.space.constraints;
        let mut conditions = Vec::new();
        for rule in &constraints.rules {
            if let Some(condition) = rule.condition()
                && let Condition::OneOf(subject, _) | Condition::Matches(subject, _) = condition
                && let Some(place) = subject.as_place()
                && constraints.is_uniform(rule)
            {
                let variable = constraints.variable_of(place);
                if !variable.is_length
                    && variable.root.index() == path[0]
                    && variable.path.len() == path.len() - 1
                    && variable.matches_path(path[1..].iter().copied().map(Some))
                {
                    conditions.push(condition);
                }
            }
        }
        conditions
    }
}

/// Returns intervals that hold the numbers of every valid input, or `None` if one of them is empty.
///
/// The generator's intervals may be narrower than that. From `a[i] <= b[i] <= 9` they conclude
/// `a[i] <= 9`, which is not required of an item of `a` that lies beyond the end of `b`. So no bound
/// is taken from an item of a list here.
fn certain_intervals(constraints: &Constraints) -> Option<Intervals> {
    let reads_no_item = |narrowing: &&Narrowing| {
        let mut places = constraints.rules[narrowing.rule].places().into_iter();
        places.all(|place| {
            place == narrowing.place || constraints.places[place].subscripts.is_empty()
        })
    };
    let mut intervals = constraints.intervals.clone();
    for (id, variable) in constraints.variables.iter_with_ids() {
        intervals[id] = if variable.is_length {
            Interval::NON_NEGATIVE
        } else {
            Interval::ALL
        };
    }
    let narrowings = constraints.narrowings.iter().filter(reads_no_item);
    // The callback reports each change of an interval, which is not needed here.
    constraints
        .narrow(narrowings, &mut intervals, |_, _, _| {})
        .ok()?;
    Some(intervals)
}
