//! Warns about bounds that are valid, but that probably do not give the inputs that their author expects.
//!
//! There are two kinds: a bound that is outside the range of the type, such as `n <= 10^10` for an `integer`, and a
//! number whose dot was not meant as a decimal point, such as `2.10^5`.

use std::collections::HashSet;

use super::Constraints;
use super::evaluate::{EvalCache, Evaluator};
use super::expr::{Condition, Expr};
use super::ids::VariableId;
use super::interval::Interval;
use super::number::{Number, Relation};
use super::rule::Rule;
use crate::model::Type;

/// A comparison that is read as `variable relation limit`, where the variable is an `integer` or a `long`.
struct IntegerBound<'a> {
    variable: VariableId,
    /// Whether the comparison is about `abs(variable)`.
    is_absolute: bool,
    relation: Relation,
    limit: &'a Expr,
}

impl Constraints {
    /// Returns the warnings, with at most one for each line of the constraints.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let mut warned_lines = HashSet::new();
        for rule in &self.rules {
            if let Some(warning) = self.warning_for(rule)
                && warned_lines.insert(&rule.source.quoted)
            {
                warnings.push(warning);
            }
        }
        warnings
    }

    fn warning_for(&self, rule: &Rule) -> Option<String> {
        let line = &rule.source.quoted;
        for bound in self.integer_bounds(rule.condition()?) {
            if self.exceeds_type(&bound) {
                return Some(self.describe_exceeded_type(line, bound.variable));
            }
            let is_float = matches!(bound.limit, Expr::Number(Number::Float(_)));
            if is_float && has_misleading_dot(line) {
                return Some(format!(
                    "the dot in {line} is read as a decimal point; if it means multiplication or separates \
                     thousands, write the number as in `2 * 10^5` or `100000`"
                ));
            }
        }
        None
    }

    /// Returns the bounds on integers in a condition. The parts of an `and` or an `or` come in reverse
    /// order, so a warning is about the last part that deserves one.
    fn integer_bounds<'a>(&self, condition: &'a Condition) -> Vec<IntegerBound<'a>> {
        match condition {
            Condition::All(parts) | Condition::Any(parts) => parts
                .iter()
                .rev()
                .flat_map(|part| self.integer_bounds(part))
                .collect(),
            Condition::Compare(left, relation, right) => {
                let on_left = self.integer_bound(left, *relation, right);
                let on_right = self.integer_bound(right, relation.mirrored(), left);
                [on_left, on_right].into_iter().flatten().collect()
            }
            _ => Vec::new(),
        }
    }

    /// Returns `None` unless `side` is an integer of the input, or the absolute value of such an integer.
    fn integer_bound<'a>(
        &self,
        side: &Expr,
        relation: Relation,
        limit: &'a Expr,
    ) -> Option<IntegerBound<'a>> {
        let place = match side {
            Expr::Abs(inner) => inner.as_place()?,
            _ => side.as_place()?,
        };
        let variable = self.variable_of(place);
        if variable.is_length || !matches!(variable.ty, Type::Integer | Type::Long) {
            return None;
        }
        Some(IntegerBound {
            variable: self.places[place].variable,
            is_absolute: matches!(side, Expr::Abs(_)),
            relation,
            limit,
        })
    }

    /// Returns whether a bound allows values that the variable's type cannot hold, and no other rule excludes them.
    fn exceeds_type(&self, bound: &IntegerBound) -> bool {
        let ty = &self.variables[bound.variable].ty;
        let is_constant = matches!(bound.limit, Expr::Number(_));
        // A limit that is a formula is checked only for a `long`. If `k` is an `integer`, the author of
        // `k <= m * n` expects `k` to stay in the range of that type, even if the product is larger.
        if !is_constant && *ty != Type::Long {
            return false;
        }
        let cache = EvalCache::default();
        let evaluator = Evaluator::new(self, &[], &self.intervals, &cache);
        let Some(limit) = evaluator.evaluate(bound.limit).interval() else {
            return false;
        };
        let is_integer = true;
        let allowed_by_bound = Interval::ALL.narrowed(bound.relation, limit, is_integer);
        let allowed_by_all = allowed_by_bound.intersection(self.intervals[bound.variable]);
        let (min, max) = ty.range();
        // `n <= k` states no limit if `k` has no limit itself, and so gets no warning.
        match bound.relation {
            Relation::Less | Relation::AtMost => {
                let states_limit = is_constant || allowed_by_bound.high.is_finite();
                states_limit && allowed_by_all.high > max.into()
            }
            Relation::Greater | Relation::AtLeast if !bound.is_absolute => {
                let states_limit = is_constant || allowed_by_bound.low.is_finite();
                states_limit && allowed_by_all.low < min.into()
            }
            _ => false,
        }
    }

    fn describe_exceeded_type(&self, line: &str, variable: VariableId) -> String {
        let variable = &self.variables[variable];
        let name = self.name_of(variable.root, &variable.path);
        let ty = &variable.ty;
        let (min, max) = ty.range();
        let hint = if *ty == Type::Integer {
            "make its type `long`"
        } else if self.has_format {
            "make it a `string` of digits under `types`, or write a generator"
        } else {
            "make it a `string` of digits"
        };
        format!(
            "{line} allows values of `{name}` that its type `{ty}` cannot hold, so inputs stay in the range \
             {min} to {max}; correct the bound, or {hint}"
        )
    }
}

/// Returns whether a line has a number such as `2.10^5`, which is read as about 41, or `100.000`, which is 100.
fn has_misleading_dot(line: &str) -> bool {
    for after_dot in line.split('.').skip(1) {
        let digit_count = after_dot.bytes().take_while(u8::is_ascii_digit).count();
        // In `1.125 * 10^5` or `1.125e5`, the three digits are a real fraction.
        let is_scaled = after_dot[digit_count..]
            .trim_start()
            .starts_with(['*', 'e']);
        let looks_like_thousands = digit_count == 3 && !is_scaled;
        if looks_like_thousands || after_dot.starts_with("10^") {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Function, Param, Signature};

    fn warnings(ty: Type, lines: &[&str]) -> Vec<String> {
        let params = vec![Param::new("n", ty.clone()), Param::new("k", ty)];
        let mut constraints =
            Constraints::new(&Signature::Function(Function::new("f", params, Type::Long)));
        for line in lines {
            constraints.add_line(line).unwrap();
        }
        constraints.warnings()
    }

    #[test]
    fn a_bound_that_the_type_cannot_hold_gives_one_warning() {
        let lines = [
            "n < 2^64",
            "n <= 2^63",
            "-2^64 <= n <= 2^64",
            "n >= -10^19",
            "abs(n) <= 10^30",
            "n <= 10^1000",
        ];
        for line in lines {
            assert_eq!(warnings(Type::Long, &[line]).len(), 1, "{line}");
        }
        assert_eq!(
            warnings(Type::Long, &["0 <= k <= 100", "0 <= n <= 2^k"]).len(),
            1
        );
        assert!(warnings(Type::Integer, &["n <= 10^10"])[0].contains("make its type `long`"));
    }

    #[test]
    fn a_bound_that_the_type_holds_gives_no_warning() {
        for lines in [
            &["-2^63 <= n < 2^63"][..],
            &["n <= k"],
            &["n <= 10^30", "n <= 9"],
            &["n <= 2.5 * 10^5"],
        ] {
            assert!(warnings(Type::Long, lines).is_empty(), "{lines:?}");
        }
        assert!(warnings(Type::Integer, &["1 <= k <= 10^5", "1 <= n <= k * k"]).is_empty());
        assert!(warnings(Type::Double, &["n <= 10^30", "k <= 100.000"]).is_empty());
    }

    #[test]
    fn a_dot_that_may_not_be_a_decimal_point_gives_a_warning() {
        for line in ["n <= 2.10^5", "n <= 100.000"] {
            assert!(
                warnings(Type::Long, &[line])[0].contains("decimal point"),
                "{line}"
            );
        }
    }
}
