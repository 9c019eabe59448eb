//! The language's functions: those that give a number, and those that are a rule about a group.

use super::operand::Operand;
use super::resolve::{Resolved, Resolver};
use super::syntax::{Form, Syntax};
use super::{Condition, Expr, LineError, Operator, Property, Relation, Requirement, ValueGroup};
use crate::model::Type;
use crate::words::{position_of, suggest};

/// Each with how it is written.
const VALUES: [(&str, &str); 7] = [
    ("min", "min(a, b)"),
    ("max", "max(a, b)"),
    ("abs", "abs(x)"),
    ("sum", "sum(nums)"),
    ("count", "count(nums[i] == 0)"),
    ("size", "size(root)"),
    ("calls", "calls(push)"),
];
pub const RULES: [(&str, &str); 9] = [
    ("sorted", "sorted(nums)"),
    ("descending", "descending(nums)"),
    ("unique", "unique(nums)"),
    ("permutation", "permutation(nums, 1, n)"),
    ("bst", "bst(root)"),
    ("tree", "tree(n, u, v)"),
    ("connected", "connected(n, u, v)"),
    ("simple", "simple(u, v)"),
    ("acyclic", "acyclic(u, v)"),
];

fn misuse(name: &str, at: usize) -> LineError {
    let message = match VALUES
        .iter()
        .chain(&RULES)
        .find(|(known, _)| *known == name)
    {
        Some((_, example)) => format!("`{name}` cannot take these; write it as in `{example}`"),
        None if name == "len" => {
            "there is no function `len`; write `.length` after the list".to_owned()
        }
        None => {
            let remedy = suggest(name, VALUES.iter().chain(&RULES).map(|(known, _)| *known));
            format!("there is no function `{name}`; {remedy}")
        }
    };
    LineError::new(at, message)
}

impl Resolver<'_> {
    pub fn call(&mut self, name: &str, arguments: &[Syntax], at: usize) -> Resolved {
        let operator = match name {
            "min" => Operator::Min,
            "max" => Operator::Max,
            _ => Operator::Add,
        };
        if let ("sum", [term]) = (name, arguments)
            && let Some(sum) = self.sum_over_tests(term)
        {
            return Ok(sum);
        }
        match (name, arguments) {
            ("min" | "max" | "sum", [only]) => {
                let (group, member) = self.group(only)?;
                let total = Operand {
                    expr: Expr::Aggregate(operator, Box::new(group)),
                    ..member
                };
                if total.is_number() {
                    Ok(total)
                } else {
                    Err(misuse(name, only.at))
                }
            }
            ("min" | "max", [first, rest @ ..]) => {
                let first = self.number(first)?;
                rest.iter().try_fold(first, |total, next| {
                    let next = self.number(next)?;
                    let ty = if next.ty == Type::Double {
                        next.ty
                    } else {
                        total.ty
                    };
                    Ok(Operand {
                        expr: Expr::arithmetic(operator, total.expr, next.expr),
                        ty,
                    })
                })
            }
            ("abs", [only]) => {
                let Operand { expr, ty } = self.number(only)?;
                Ok(Operand {
                    expr: Expr::Abs(Box::new(expr)),
                    ty,
                })
            }
            ("count", [only]) => {
                let whether =
                    |resolver: &mut Self| Ok(Expr::Indicator(Box::new(resolver.condition(only)?)));
                Ok(Operand::number(Expr::Aggregate(
                    operator,
                    Box::new(self.over_indices(whether, only.at)?),
                )))
            }
            ("size", [only]) => self.operand(&Syntax {
                at: only.at,
                form: Form::Field(Box::new(only.clone()), "length".to_owned()),
            }),
            ("calls", _) if self.constraints.class().is_some() => self.calls(arguments, at),
            _ if RULES.iter().any(|(known, _)| *known == name) => Err(LineError::new(
                at,
                format!("`{name}` is a rule of its own; give it a line, with no `for` or `or`"),
            )),
            _ => Err(misuse(name, at)),
        }
    }

    /// The rules that a call of one of [`RULES`] stands for.
    pub fn group_rules(
        &mut self,
        name: &str,
        arguments: &[Syntax],
        at: usize,
    ) -> Resolved<Vec<Requirement>> {
        let (property, group) = match (name, arguments) {
            ("sorted", [only]) => (Property::Ascending, self.group(only)?.0),
            ("descending", [only]) => (Property::Descending, self.group(only)?.0),
            ("unique", [only]) => (Property::Unique, self.group(only)?.0),
            ("unique", fields) => (Property::Unique, self.tuples(fields, Self::single)?),
            ("bst", [only])
                if self
                    .operand(only)?
                    .ty
                    .node()
                    .is_some_and(|node| node.is_binary()) =>
            {
                (Property::SearchTree, self.group(only)?.0)
            }
            ("tree", [only]) => (Property::Parents, self.whole_numbers(name, only)?),
            ("tree", [nodes, _, _]) => (
                Property::Tree(self.number(nodes)?.expr),
                self.edges(&arguments[1..])?,
            ),
            ("connected", [nodes, _, _]) => (
                Property::Connected(self.number(nodes)?.expr),
                self.edges(&arguments[1..])?,
            ),
            ("simple", [_, _]) => (Property::Simple, self.edges(arguments)?),
            ("acyclic", [_, _]) => (Property::Acyclic, self.edges(arguments)?),
            ("permutation", [list, low, high]) => {
                let (low, high) = (self.number(low)?.expr, self.number(high)?.expr);
                let group = self.whole_numbers(name, list)?;
                return Ok(permutation(group, low, high));
            }
            _ => return Err(misuse(name, at)),
        };
        Ok(vec![Requirement::Property(property, group)])
    }

    /// A list's items, or else whatever the indices run over.
    fn group(&mut self, syntax: &Syntax) -> Resolved<(ValueGroup, Operand)> {
        self.totals_open += 1;
        let operand = self.operand(syntax);
        self.totals_open -= 1;
        let operand = operand?;
        let is_one_string =
            operand.ty == Type::String && self.constraints.free_indices(&operand.expr).is_empty();
        if operand.has_items() || is_one_string {
            return self.items_of(operand, syntax.at);
        }
        Ok((
            self.over_indices(|_| Ok(operand.expr.clone()), syntax.at)?,
            operand,
        ))
    }

    fn over_indices(
        &mut self,
        member: impl FnOnce(&mut Self) -> Resolved<Expr>,
        at: usize,
    ) -> Resolved<ValueGroup> {
        self.totals_open += 1;
        let member = member(self);
        self.totals_open -= 1;
        let member = member?;
        // In `a[i] <= sum(a[i])`, the sum would be of one term if it left `i` alone.
        let has_own = self
            .constraints
            .free_indices(&member)
            .iter()
            .any(|slot| !self.outer.contains(slot));
        let group = self
            .constraints
            .group(member, if has_own { &self.outer } else { &[] });
        if group.over.is_empty() {
            return Err(LineError::new(
                at,
                "this is one value; give a list, or something with an index such as `[i]`",
            ));
        }
        Ok(group)
    }

    fn whole_numbers(&mut self, name: &str, list: &Syntax) -> Resolved<ValueGroup> {
        let (group, member) = self.group(list)?;
        if matches!(member.ty, Type::Integer | Type::Long) {
            Ok(group)
        } else {
            Err(misuse(name, list.at))
        }
    }

    fn tuples(
        &mut self,
        fields: &[Syntax],
        field: fn(&mut Self, &Syntax) -> Resolved,
    ) -> Resolved<ValueGroup> {
        let tuple = |resolver: &mut Self| {
            fields
                .iter()
                .map(|each| Ok(field(resolver, each)?.expr))
                .collect::<Resolved<_>>()
                .map(Expr::List)
        };
        self.over_indices(tuple, fields[0].at)
    }

    fn edges(&mut self, ends: &[Syntax]) -> Resolved<ValueGroup> {
        self.tuples(ends, |resolver, end| match resolver.single(end)? {
            operand @ Operand {
                expr: Expr::Place(_),
                ty: Type::Integer | Type::Long,
            } => Ok(operand),
            _ => Err(LineError::new(
                end.at,
                "an edge's end is a whole number of the input, such as `edges[i][0]`; correct it",
            )),
        })
    }

    pub fn method(&self, syntax: &Syntax) -> Resolved<usize> {
        let (Some(class), Form::Name(name)) = (self.constraints.class(), &syntax.form) else {
            return Err(LineError::new(
                syntax.at,
                "this must name a method of a class problem; correct it",
            ));
        };
        let names = Vec::from_iter(class.methods.iter().map(|method| &*method.name));
        let unknown = || {
            LineError::new(
                syntax.at,
                format!(
                    "there is no method `{name}`; {}",
                    suggest(name, names.clone())
                ),
            )
        };
        position_of(name, &names).ok_or_else(unknown)
    }

    /// A field of any one call of a method.
    fn field_of_call(&mut self, method: usize, field: usize, at: usize) -> Resolved {
        let root = self
            .constraints
            .class()
            .map_or(super::RootId::new(0), |class| class.root_of(method));
        let call = self.index(&format!("calls of {method}"), at)?;
        let calls = self.constraints.root_place(root);
        let call = self.constraints.step(calls, call);
        let place = self.constraints.step(call, Expr::whole(field as i64));
        self.at_place(place, at)
    }

    /// `push.val`; nothing if the owner is no method.
    pub fn argument_of_method(
        &mut self,
        owner: &Syntax,
        param: &str,
        at: usize,
    ) -> Option<Resolved> {
        let method = self.method(owner).ok()?;
        let class = self.constraints.class()?;
        let (function, names) = (&class.methods[method], class.methods[method].param_names());
        match position_of(param, &names) {
            Some(field) => Some(self.field_of_call(method, field, at)),
            None if class.constructor.param_names().contains(&&*function.name) => None,
            None => Some(Err(LineError::new(
                at,
                format!(
                    "`{}` has no `{param}`; {}",
                    function.name,
                    suggest(param, names)
                ),
            ))),
        }
    }

    /// Of these methods, or of all. In a `before` line, only the earlier calls count.
    pub fn calls(&mut self, methods: &[Syntax], at: usize) -> Resolved {
        let mut methods = methods
            .iter()
            .map(|method| self.method(method))
            .collect::<Resolved<Vec<_>>>()?;
        let Some(class) = self.constraints.class().cloned() else {
            return Err(misuse("calls", at));
        };
        if methods.is_empty() {
            methods.extend(0..class.methods.len());
        }
        let mut counts = Vec::new();
        for method in methods {
            counts.push(match self.before {
                Some(current) => {
                    self.field_of_call(current, class.methods[current].params.len() + method, at)?
                        .expr
                }
                None => {
                    let calls = self.constraints.root_place(class.root_of(method));
                    Expr::Place(self.constraints.length_of(calls))
                }
            });
        }
        let total = counts
            .into_iter()
            .reduce(|total, next| Expr::arithmetic(Operator::Add, total, next));
        Ok(Operand::number(total.unwrap_or(Expr::whole(0))))
    }
}

fn permutation(group: ValueGroup, low: Expr, high: Expr) -> Vec<Requirement> {
    let values = Expr::arithmetic(
        Operator::Add,
        Expr::arithmetic(Operator::Subtract, high.clone(), low.clone()),
        Expr::whole(1),
    );
    let members = match &group.over[..] {
        [only] => Expr::Place(only.length),
        _ => Expr::Aggregate(
            Operator::Add,
            Box::new(ValueGroup {
                member: Expr::whole(1),
                ..group.clone()
            }),
        ),
    };
    let that =
        |left, relation, right| Requirement::Condition(Condition::Compare(left, relation, right));
    vec![
        that(members, Relation::Equal, values),
        that(group.member.clone(), Relation::AtLeast, low),
        that(group.member.clone(), Relation::AtMost, high),
        Requirement::Property(Property::Unique, group),
    ]
}
