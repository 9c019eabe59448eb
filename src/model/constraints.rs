use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::{Pattern, Type, Value};
use crate::words::count;

/// JSON Schema's rules for one value. A tree or a linked list counts as the list of its nodes.
#[derive(Debug, Clone, Default)]
pub struct Constraints {
    /// Of the value's own type, as are `maximum` and `choices`.
    pub minimum: Option<Value>,
    pub maximum: Option<Value>,
    pub min_length: Option<usize>,
    pub max_length: Option<usize>,
    pub pattern: Option<Pattern>,
    pub choices: Option<Vec<Value>>,
    pub min_items: Option<usize>,
    pub max_items: Option<usize>,
    pub unique_items: bool,
    pub items: Option<Box<Constraints>>,
}

static NO_RULES: LazyLock<Constraints> = LazyLock::new(Constraints::default);

impl Constraints {
    /// The rules for what is inside a value of type `ty`.
    pub fn for_items(&self, ty: &Type) -> &Self {
        match ty {
            // A nested list's rules hold at every level.
            Type::Nested => self,
            _ => self.items.as_deref().unwrap_or_else(|| &NO_RULES),
        }
    }

    /// Where the value breaks a rule (`[2][0]`, or nothing for itself), and how.
    pub fn violation(&self, ty: &Type, value: &Value) -> Option<(String, String)> {
        if let Some(rule) = self.broken_rule(value) {
            return Some((String::new(), rule));
        }
        if self.items.is_none() && *ty != Type::Nested {
            return None;
        }
        let (element, rules) = (ty.element()?, self.for_items(ty));
        let mut items = value.items().iter().enumerate().filter(|(_, item)| !matches!(item, Value::Null));
        items.find_map(|(index, item)| {
            let (place, rule) = rules.violation(element, item)?;
            Some((format!("[{index}]{place}"), rule))
        })
    }

    pub fn integer_range(&self, ty: &Type) -> (i64, i64) {
        let bound = |bound: &Option<Value>, otherwise| {
            if let Some(Value::Int(number)) = bound { *number } else { otherwise }
        };
        (bound(&self.minimum, ty.range().0), bound(&self.maximum, ty.range().1))
    }

    /// The fewest and the most characters that a string or a character may have.
    pub fn length_range(&self, ty: &Type) -> (usize, usize) {
        let own = match ty {
            Type::Character => (1, 1),
            _ => (self.min_length.unwrap_or(0), self.max_length.unwrap_or(usize::MAX)),
        };
        let matching = self.pattern.as_ref().map_or((0, usize::MAX), Pattern::lengths);
        (own.0.max(matching.0), own.1.min(matching.1))
    }

    pub fn most_distinct_items(&self, ty: &Type) -> usize {
        ty.element().map_or(usize::MAX, |element| self.for_items(ty).most_values(element))
    }

    /// At least as many as the different values that meet the rules.
    fn most_values(&self, ty: &Type) -> usize {
        match (&self.choices, ty) {
            (Some(choices), _) => {
                let allowed = choices.iter().filter(|choice| self.violation(ty, choice).is_none());
                BTreeSet::from_iter(allowed).len()
            }
            (None, Type::Boolean) => 2,
            (None, Type::Integer | Type::Long) => {
                let (low, high) = self.integer_range(ty);
                (high.abs_diff(low) as usize).saturating_add(1)
            }
            (None, _) => self.pattern.as_ref().map_or(usize::MAX, Pattern::most_strings),
        }
    }

    /// Why no value can meet the rules, where that shows without a search.
    pub fn contradiction(&self, ty: &Type) -> Option<String> {
        fn crossed<T: Ord>(low: &Option<T>, high: &Option<T>) -> bool {
            matches!((low, high), (Some(low), Some(high)) if low > high)
        }
        let (shortest, longest) = self.length_range(ty);
        let distinct = self.most_distinct_items(ty);
        let reason = if crossed(&self.minimum, &self.maximum) {
            "`minimum` is above `maximum`"
        } else if crossed(&self.min_length, &self.max_length) {
            "`minLength` is above `maxLength`"
        } else if crossed(&self.min_items, &self.max_items) {
            "`minItems` is above `maxItems`"
        } else if shortest > longest {
            "`pattern` matches nothing of an allowed length"
        } else if self.most_values(ty) == 0 {
            "`enum` or `pattern` leaves no allowed value"
        } else if self.unique_items && self.min_items.is_some_and(|least| least > distinct) {
            return Some(format!(
                "`uniqueItems` and `minItems` ask for more than the {distinct} values that `items` allows"
            ));
        } else {
            return None;
        };
        Some(reason.to_owned())
    }

    fn broken_rule(&self, value: &Value) -> Option<String> {
        let shown = || value.brief(60);
        if self.choices.as_ref().is_some_and(|choices| !choices.contains(value)) {
            return Some(format!("is {}, which `enum` does not list", shown()));
        }
        match value {
            Value::Int(_) | Value::Float(_) => match (&self.minimum, &self.maximum) {
                (Some(low), _) if value < low => Some(format!("is {value}, below `minimum` {low}")),
                (_, Some(high)) if value > high => Some(format!("is {value}, above `maximum` {high}")),
                _ => None,
            },
            Value::Text(text) => {
                let bounds = (self.min_length, self.max_length);
                out_of_bounds(text.chars().count(), bounds, "character", "Length").or_else(|| {
                    let pattern = self.pattern.as_ref().filter(|pattern| !pattern.matches(text))?;
                    Some(format!("is {}, which does not match `pattern` {}", shown(), pattern.source))
                })
            }
            Value::List(items) => {
                let present = || items.iter().filter(|item| !matches!(item, Value::Null));
                let bounds = (self.min_items, self.max_items);
                out_of_bounds(present().count(), bounds, "item", "Items").or_else(|| {
                    let mut seen = self.unique_items.then(BTreeSet::new)?;
                    let repeat = present().find(|item| !seen.insert(*item))?;
                    Some(format!("holds {} twice, against `uniqueItems`", repeat.brief(60)))
                })
            }
            _ => None,
        }
    }
}

fn out_of_bounds(
    size: usize,
    bounds: (Option<usize>, Option<usize>),
    unit: &str,
    key: &str,
) -> Option<String> {
    match bounds {
        (Some(low), _) if size < low => Some(format!("has {}, below `min{key}` {low}", count(size, unit))),
        (_, Some(high)) if size > high => Some(format!("has {}, above `max{key}` {high}", count(size, unit))),
        _ => None,
    }
}
