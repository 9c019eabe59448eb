//! Whether a whole input meets the rules, and if not, how it breaks them.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow::{Break, Continue};

use itertools::Itertools;

use super::{
    Constraints, EvalCache, Evaluator, Expr, Interval, Number, Operator, PlaceId, Property,
    Requirement, Rule, RuleId, ValueGroup, graphs, text_from_chars,
};
use crate::model::{Graph, Type, Value};
use crate::words::count;

/// A rule that ties two indices together, as `a[i] + a[j] != 0` does, has to try every pair.
const MAX_MILLIONS_OF_PAIRS: usize = 20;

/// What is wrong, unless the values of the rule's places say it.
type Fault = Option<String>;

impl Constraints {
    /// The first rule that a well-typed input breaks, in words.
    pub fn violation(&self, input: &[Value]) -> Option<String> {
        self.with_breach(
            input,
            |_| true,
            |scope, rule, fault| {
                scope.operation(rule, input).unwrap_or_default() + &scope.complaint(rule, fault)
            },
        )
    }

    /// The first rule on the number of tests, or on a sum over them, that they break, in words.
    pub fn violation_across_tests(&self, tests: &[impl AsRef<[Value]>]) -> Option<String> {
        let count = self.test_count?;
        let is_across = |rule: &Rule| {
            rule.places()
                .iter()
                .any(|&place| self.places[place].variable == count)
        };
        let rules = self
            .rules
            .iter()
            .filter(|rule| !rule.is_implied && is_across(rule))
            .collect_vec();
        let mut sums = HashMap::new();
        for sum in rules.iter().flat_map(|rule| rule.sums_over_tests()) {
            let terms = tests.iter().filter_map(|test| {
                Evaluator::for_complete_input(self, test.as_ref(), &EvalCache::default())
                    .evaluate(&sum[1])
                    .interval()
            });
            let total = terms.fold(Interval::at(0), |total, term| {
                total.combined(Operator::Add, term).unwrap_or(total)
            });
            sums.insert(sum.as_ptr().addr(), total);
        }
        // The count is checked even if there is no test.
        let no_test = vec![Value::Null; self.variables[count].root.index()];
        tests
            .iter()
            .map(AsRef::as_ref)
            .chain([&*no_test])
            .find_map(|test| {
                let cache = EvalCache::of_tests(tests.len(), sums.clone());
                let scope = Evaluator::for_complete_input(self, test, &cache);
                rules
                    .iter()
                    .find_map(|rule| Some(scope.complaint(rule, scope.breach(rule)?)))
            })
    }

    /// The position of the first rule that it breaks, among those that `is_in_doubt`.
    pub fn first_violated_rule(
        &self,
        input: &[Value],
        is_in_doubt: impl Fn(RuleId) -> bool,
    ) -> Option<RuleId> {
        self.with_breach(input, is_in_doubt, |_, rule, _| {
            self.rules.find_id(|each| std::ptr::eq(each, rule))
        })?
    }

    fn with_breach<T>(
        &self,
        input: &[Value],
        is_in_doubt: impl Fn(RuleId) -> bool,
        report: impl Fn(&Evaluator, &Rule, Fault) -> T,
    ) -> Option<T> {
        let mut rules = self
            .rules
            .iter_with_ids()
            .filter(|(at, rule)| !rule.is_implied && is_in_doubt(*at))
            .peekable();
        rules.peek()?;
        let (view, cache) = (self.view(input), EvalCache::default());
        let scope = Evaluator::for_complete_input(self, &view, &cache);
        rules.find_map(|(_, rule)| Some(report(&scope, rule, scope.breach(rule)?)))
    }
}

impl Evaluator<'_> {
    /// The indices are left where the rule is broken.
    pub fn breach(&self, rule: &Rule) -> Option<Fault> {
        let Requirement::Condition(condition) = &rule.requirement else {
            return self.group_breach(rule);
        };
        let lists = rule
            .over
            .iter()
            .filter(|index| self.constraints.variable_at(index.length).is_single());
        let lengths = lists
            .filter_map(|index| self.place(index.length).number())
            .map(Number::real);
        if lengths.clone().count() > 1
            && lengths.product::<f64>() > MAX_MILLIONS_OF_PAIRS as f64 * 1e6
        {
            let fault = format!(
                "there are over {MAX_MILLIONS_OF_PAIRS} million pairs to check, which takes a validator"
            );
            return Some(Some(fault));
        }
        let mut check = || {
            if self.holds(condition) == Some(false) {
                Break(Some(None))
            } else {
                Continue(())
            }
        };
        self.for_each_index(&rule.over, &mut check)
            .break_value()
            .flatten()
    }

    fn group_breach(&self, rule: &Rule) -> Option<Fault> {
        let Requirement::Property(property, group) = &rule.requirement else {
            return None;
        };
        let mut check = || {
            self.group_fault(property, group)
                .map_or(Continue(()), |fault| Break(Some(fault)))
        };
        let fault = self
            .for_each_index(&rule.over, &mut check)
            .break_value()
            .flatten()?;
        // The list that the group's outermost index runs over.
        let list = group
            .over
            .first()
            .map(|index| format!("`{}`", self.name_of(index.length)));
        Some(Some(format!(
            "{} {fault}",
            list.as_deref().unwrap_or("the input")
        )))
    }

    fn group_fault(&self, property: &Property, group: &ValueGroup) -> Option<String> {
        let members = self.members(group)?;
        let shown = |member: &Value| self.shown(&group.member, member);
        let misplaced = |members: &[Value], is_wrong: fn(Ordering) -> bool| {
            let (one, next) = members
                .iter()
                .tuple_windows()
                .find(|(one, next)| is_wrong(order(one, next)))?;
            Some(format!("has {} before {}", shown(one), shown(next)))
        };
        match property {
            Property::Unique => {
                let mut seen = BTreeSet::new();
                let is_in_order = members.is_sorted_by(|one, next| one < next);
                let repeat = members
                    .iter()
                    .filter(|_| !is_in_order)
                    .find(|member| !seen.insert(*member))?;
                Some(format!("holds {} twice", shown(repeat)))
            }
            Property::Ascending => misplaced(&members, Ordering::is_gt),
            Property::Descending => misplaced(&members, Ordering::is_lt),
            Property::SearchTree => {
                let list = group.over.first()?.length;
                let Type::Node(ty) = self.constraints.variable_at(list).ty else {
                    return None;
                };
                let tree = Graph::read(ty, self.value_at(list)?.items()).ok()?;
                let values = Vec::from_iter(
                    tree.in_order()
                        .into_iter()
                        .map(|node| tree.values[node].clone()),
                );
                misplaced(&values, Ordering::is_ge).map(|fault| fault + " from left to right")
            }
            Property::Tree(nodes) | Property::Connected(nodes) => {
                let nodes = self.evaluate(nodes).number()?.saturated();
                self.stray_node(group, nodes, &members)
                    .or_else(|| graphs::fault(property, nodes, &members))
            }
            _ => graphs::fault(property, members.len() as i64, &members),
        }
    }

    /// Where no rule says how high the nodes' numbers go, their count does.
    fn stray_node(&self, group: &ValueGroup, nodes: i64, edges: &[Value]) -> Option<String> {
        let intervals = group
            .member
            .places()
            .map(|end| self.constraints.intervals[self.constraints.places[end].variable]);
        let (low, high) = intervals
            .map(|span| (span.low, span.high))
            .reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)))?;
        let first = if low.is_finite() { low.saturated() } else { 0 };
        let is_stray = |node: &&Value| {
            !(Value::Int(first)..Value::Int(first.saturating_add(nodes))).contains(node)
        };
        let stray = edges
            .iter()
            .flat_map(Value::items)
            .find(is_stray)
            .filter(|_| !high.is_finite())?;
        Some(format!(
            "names the node {stray}, though its {nodes} nodes are numbered from {first}"
        ))
    }

    fn complaint(&self, rule: &Rule, fault: Fault) -> String {
        format!(
            "{}, {}",
            fault.unwrap_or_else(|| self.facts(rule)),
            rule.source.complaint
        )
    }

    /// What the rule's totals, or else its places, come to.
    fn facts(&self, rule: &Rule) -> String {
        if let Some(sum) = rule
            .sums_over_tests()
            .find_map(|sum| self.sum_over_tests(sum)?.point())
        {
            return format!("the sum over the tests is {sum}");
        }
        let gathered = rule.aggregated_places();
        let totals = rule
            .aggregates()
            .filter_map(|total| self.fact_of_total(total));
        let places = rule
            .places()
            .into_iter()
            .filter(|place| !gathered.contains(place));
        let facts = places.filter_map(|place| self.fact(place));
        let facts = facts.chain(totals).join(" and ");
        if facts.is_empty() {
            "this is the input".to_owned()
        } else {
            facts
        }
    }

    fn fact_of_total(&self, total: &Expr) -> Option<String> {
        let Expr::Aggregate(operator, group) = total else {
            return None;
        };
        let noun = match (operator, &group.member) {
            (Operator::Min, _) => "least",
            (Operator::Max, _) => "greatest",
            (_, Expr::Indicator(_)) => "count",
            _ => "sum",
        };
        Some(format!(
            "the {noun} in `{}` is {}",
            self.name_of(group.over.first()?.length),
            self.evaluate(total).number()?
        ))
    }

    fn fact(&self, place: PlaceId) -> Option<String> {
        let value = self.place(place).into_value()?;
        let (name, variable) = (self.name_of(place), self.constraints.variable_at(place));
        let Some(Number::Whole(length)) = Number::of(&value).filter(|_| variable.is_length) else {
            let verb = if variable.ty == Type::Nested {
                "holds"
            } else {
                "is"
            };
            return Some(format!(
                "`{name}` {verb} {}",
                self.shown(&Expr::Place(place), &value)
            ));
        };
        let unit = match &variable.ty {
            Type::String => "character",
            _ if variable.path.is_empty()
                && self.constraints.method_at(variable.root).is_some() =>
            {
                "call"
            }
            _ => "item",
        };
        Some(format!("`{name}` has {}", count(length as usize, unit)))
    }

    fn shown(&self, expr: &Expr, value: &Value) -> String {
        match (
            expr.place()
                .map(|place| &self.constraints.variable_at(place).ty),
            value,
        ) {
            (Some(Type::Character), _) => {
                Value::text(text_from_chars(std::slice::from_ref(value))).to_string()
            }
            (Some(Type::Double), Value::Int(whole)) => Value::Float(*whole as f64).to_string(),
            _ => value.brief(60),
        }
    }

    /// With each index at its present value.
    fn name_of(&self, place: PlaceId) -> String {
        let steps = &self.constraints.places[place].steps;
        // Positions among a nested integer's levels are ours and not the user's.
        let is_nested = self.constraints.variable_at(place).ty == Type::Nested;
        let shown = steps.len().saturating_sub(is_nested.into());
        let path = Vec::from_iter(steps[..shown].iter().map(|step| self.position(step)));
        self.constraints
            .name_of(self.constraints.places[place].root, &path)
    }

    /// Which of a class's operations breaks the rule.
    fn operation(&self, rule: &Rule, input: &[Value]) -> Option<String> {
        let class = self.constraints.class()?;
        let index = rule.over.first()?;
        let root = self.constraints.places[index.length].root;
        let name = &self.constraints.method_at(root)?.name;
        let mut calls = class
            .method_calls(input)
            .positions(|(method, _)| class.root_of(method) == root);
        Some(format!(
            "in operation {} (`{name}`), ",
            calls.nth(self.index_value(index.id))? + 2
        ))
    }
}

/// A whole number among doubles has become an integer.
fn order(one: &Value, other: &Value) -> Ordering {
    match (one, other) {
        (Value::Int(whole), Value::Float(real)) => (*whole as f64).total_cmp(real),
        (Value::Float(_), Value::Int(_)) => order(other, one).reverse(),
        _ => one.cmp(other),
    }
}
