//! Bounds that are valid, but that do not give the inputs that their author expects.

use itertools::Itertools;

use super::{
    Condition, Constraints, EvalCache, Evaluator, Expr, Interval, Number, Relation, Rule, Variable,
};
use crate::model::Type;

/// A rule's comparison, seen from an integer on one side of it.
struct Bound<'a> {
    variable: &'a Variable,
    /// The rule bounds its absolute value.
    is_of_magnitude: bool,
    relation: Relation,
    limit: &'a Expr,
}

impl Constraints {
    /// A message for each line that bounds an integer by more than its type holds, or by a misread number.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for rule in &self.rules {
            for bound in self.bounds_in(rule) {
                let warning = self
                    .past_type(rule, &bound)
                    .or_else(|| decimal_point(rule, &bound));
                warnings.extend(warning.map(|warning| (&rule.source.quoted, warning)));
            }
        }
        warnings
            .into_iter()
            .unique_by(|(line, _)| *line)
            .map(|(_, warning)| warning)
            .collect()
    }

    fn bounds_in<'a>(&'a self, rule: &'a Rule) -> Vec<Bound<'a>> {
        let mut bounds = Vec::new();
        let mut conditions = Vec::from_iter(rule.condition());
        while let Some(condition) = conditions.pop() {
            match condition {
                Condition::All(parts) | Condition::Any(parts) => conditions.extend(parts),
                Condition::Compare(left, relation, right) => {
                    bounds.extend(self.bound_on(left, *relation, right));
                    bounds.extend(self.bound_on(right, relation.mirrored(), left));
                }
                _ => {}
            }
        }
        bounds
    }

    fn bound_on<'a>(
        &'a self,
        side: &'a Expr,
        relation: Relation,
        limit: &'a Expr,
    ) -> Option<Bound<'a>> {
        let (value, is_of_magnitude) = match side {
            Expr::Abs(value) => (&**value, true),
            value => (value, false),
        };
        let variable = self.variable_at(value.place()?);
        if variable.is_length || !matches!(variable.ty, Type::Integer | Type::Long) {
            return None;
        }
        Some(Bound {
            variable,
            is_of_magnitude,
            relation,
            limit,
        })
    }

    fn past_type(&self, rule: &Rule, bound: &Bound) -> Option<String> {
        let Bound {
            variable,
            is_of_magnitude,
            relation,
            limit,
        } = *bound;
        let (min, max) = variable.ty.range();
        let is_constant = matches!(limit, Expr::Number(_));
        // An `integer` that is at most `m * n` is meant to be an `integer` all the same.
        if !is_constant && variable.ty != Type::Long {
            return None;
        }
        let limit = Evaluator::new(self, &[], &self.intervals, &EvalCache::default())
            .evaluate(limit)
            .interval()?;
        let allowed = Interval::ALL.narrowed(relation, limit, true);
        // Another rule may keep the value within its type. An open end of a relation is no bound at all.
        let known = self.intervals[self.variables.find_id(|other| other == variable)?];
        let is_stated = |end: Number| is_constant || end.is_finite();
        let is_too_high = matches!(relation, Relation::Less | Relation::AtMost)
            && is_stated(allowed.high)
            && allowed.high.min(known.high) > max.into();
        let is_too_low = matches!(relation, Relation::Greater | Relation::AtLeast)
            && !is_of_magnitude
            && is_stated(allowed.low)
            && allowed.low.max(known.low) < min.into();
        if !is_too_high && !is_too_low {
            return None;
        }
        let remedy = match variable.ty {
            Type::Integer => "make its type `long`",
            _ if self.has_format => {
                "make it a `string` of digits under `types`, or write a generator"
            }
            _ => "make it a `string` of digits",
        };
        Some(format!(
            "{} allows values of `{}` that its type `{}` cannot hold, so no input goes outside {min} to {max}; \
             correct the bound, or {remedy}",
            rule.source.quoted,
            self.name_of(variable.root, &variable.path),
            variable.ty,
        ))
    }
}

/// `2.10^5` is about 41, and `100.000` is 100.
fn decimal_point(rule: &Rule, bound: &Bound) -> Option<String> {
    if !matches!(bound.limit, Expr::Number(Number::Real(_))) {
        return None;
    }
    let line = &rule.source.quoted;
    let is_misleading = |after_dot: &str| {
        let digits = after_dot.bytes().take_while(u8::is_ascii_digit).count();
        let rest = after_dot[digits..].trim_start();
        after_dot.starts_with("10^") || digits == 3 && !rest.starts_with(['*', 'e'])
    };
    if !line.split('.').skip(1).any(is_misleading) {
        return None;
    }
    Some(format!(
        "the dot in {line} is read as a decimal point; if it stands for a times sign or marks thousands, \
         write the number as in `2 * 10^5` or `100000`"
    ))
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
    fn a_bound_that_the_type_cannot_hold_earns_one_warning() {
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
    fn a_bound_that_the_type_holds_earns_none() {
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
    fn a_dot_that_may_be_no_decimal_point_earns_a_warning() {
        for line in ["n <= 2.10^5", "n <= 100.000"] {
            assert!(
                warnings(Type::Long, &[line])[0].contains("decimal point"),
                "{line}"
            );
        }
    }
}
