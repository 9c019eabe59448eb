//! Gives a line's names their meanings, and checks its types.

use std::collections::HashMap;
use std::sync::Arc;

use super::operand::{Operand, compare, way_to_a_number};
use super::syntax::{Form, Syntax};
use super::{
    Condition, Constraints, Expr, IndexId, LineError, MAX_INDICES, Number, Operator, PlaceId,
    Relation, ValueGroup,
};
use crate::model::{Pattern, Type, Value};
use crate::words::{position_of, suggest};

/// A name may stand for two of the name before it, which would double the work with each `let`.
const MAX_EXPANSIONS: usize = 64;
/// In `a[n - 1]`, one of these is a size that lacks its `let`, and no index.
const SIZE_LETTERS: [&str; 2] = ["n", "m"];

#[derive(Debug, Clone)]
pub struct Definition {
    pub name: String,
    pub meaning: Syntax,
    /// It is the same at every index, so it is read at the first.
    pub is_common: bool,
}

pub struct Resolver<'c> {
    pub constraints: &'c mut Constraints,
    /// The method that a `before` line is about.
    pub before: Option<usize>,
    /// By slot. Those that the line does not write have names that no line can.
    pub indices: Vec<String>,
    /// The slots that are used outside any total, which a total therefore leaves alone.
    pub outer: Vec<IndexId>,
    pub totals_open: usize,
    /// How many of the `let` names are in view.
    visible: usize,
    is_common: bool,
    /// For each subscript that is open, that of its list's first item.
    open_origins: Vec<Expr>,
    /// By slot: where an index starts, which is where the first list that it is used in does.
    origins: HashMap<IndexId, Expr>,
    expansions: usize,
}

pub type Resolved<T = Operand> = Result<T, LineError>;

impl<'c> Resolver<'c> {
    pub fn new(constraints: &'c mut Constraints, before: Option<usize>) -> Self {
        let (visible, indices, outer) = (constraints.names.len(), Vec::new(), Vec::new());
        Self {
            constraints,
            before,
            indices,
            outer,
            totals_open: 0,
            visible,
            is_common: false,
            open_origins: Vec::new(),
            origins: HashMap::new(),
            expansions: 0,
        }
    }

    /// Reads a rule's values for their indices alone. Their mistakes are met again later.
    pub fn learn_indices(&mut self, rule: &Syntax) {
        match &rule.form {
            Form::All(parts) | Form::Any(parts) => {
                parts.iter().for_each(|part| self.learn_indices(part))
            }
            Form::Not(inner) => self.learn_indices(inner),
            Form::Compare(_, sides)
            | Form::In(sides)
            | Form::Matches(sides)
            | Form::Arithmetic(_, sides) => {
                sides.iter().for_each(|side| self.learn_indices(side));
            }
            _ => drop(self.operand(rule)),
        }
        self.expansions = 0;
    }

    pub fn condition(&mut self, syntax: &Syntax) -> Resolved<Condition> {
        let mut all = |parts: &[Syntax]| {
            parts
                .iter()
                .map(|part| self.condition(part))
                .collect::<Resolved<_>>()
        };
        match &syntax.form {
            Form::All(parts) => all(parts).map(Condition::All),
            Form::Any(parts) => all(parts).map(Condition::Any),
            Form::Not(inner) => Ok(Condition::Not(Box::new(self.condition(inner)?))),
            Form::Compare(relation, sides) => {
                let (left, right) = (self.single(&sides[0])?, self.single(&sides[1])?);
                compare(left, *relation, right, syntax.at)
            }
            Form::In(sides) if matches!(sides[1].form, Form::Text(_)) => Err(LineError::new(
                sides[1].at,
                "a string is no set; list what is allowed, as in `['a', 'b']`",
            )),
            Form::In(sides) => self.membership(&sides[0], &sides[1]),
            Form::Matches(sides) => {
                let text = self.single(&sides[0])?;
                let (Type::String | Type::Character, Form::Text(source)) =
                    (&text.ty, &sides[1].form)
                else {
                    let remedy = "give it a string, such as `words[i]`, and a pattern in quotes";
                    return Err(LineError::new(
                        sides[0].at,
                        format!("`matches` cannot take these; {remedy}"),
                    ));
                };
                let unusable = |reason| {
                    format!(
                        "this is not a regular expression that we can use ({reason}); correct it"
                    )
                };
                let pattern = Pattern::new(source)
                    .map_err(|reason| LineError::new(sides[1].at, unusable(reason)))?;
                Ok(Condition::Matches(text.expr, Arc::new(pattern)))
            }
            _ => {
                let ty = self.operand(syntax)?.ty;
                Err(LineError::new(
                    syntax.at,
                    format!("this is a value (`{ty}`), not a rule; compare it with something"),
                ))
            }
        }
    }

    fn membership(&mut self, item: &Syntax, collection: &Syntax) -> Resolved<Condition> {
        let Operand { expr, ty } = self.single(item)?;
        let own = || Operand {
            expr: expr.clone(),
            ty: ty.clone(),
        };
        let Form::List(choices) = &collection.form else {
            let list = self.operand(collection)?;
            // A later tree or list is a node's value.
            let item = if ty.node().is_some() && ty == list.ty {
                Operand::number(expr.clone())
            } else {
                own()
            };
            let (group, member) = self.items_of(list, collection.at)?;
            let item = item.beside(&member.ty);
            let searched = item.expr.clone();
            return compare(item, Relation::Equal, member, collection.at)
                .map(|_| Condition::InGroup(searched, Box::new(group)));
        };
        let equal =
            |choice: &Syntax| compare(own(), Relation::Equal, self.operand(choice)?, choice.at);
        let alternatives = choices.iter().map(equal).collect::<Resolved<Vec<_>>>()?;
        let constant = |alternative: &Condition| alternative.sides()[1].constant();
        Ok(match alternatives.iter().map(constant).collect() {
            Some(constants) => Condition::one_of(expr, &ty, constants),
            None => Condition::Any(alternatives),
        })
    }

    pub fn operand(&mut self, syntax: &Syntax) -> Resolved {
        let at = syntax.at;
        match &syntax.form {
            Form::Number(number @ Number::Real(_)) => Ok(Operand {
                expr: Expr::Number(*number),
                ty: Type::Double,
            }),
            Form::Number(number) => Ok(Operand::number(Expr::Number(*number))),
            Form::Text(text) => Ok(Operand {
                expr: Expr::Constant(Value::text(&**text)),
                ty: Type::String,
            }),
            Form::Name(name) => self.name(name, at),
            Form::List(items) => {
                let items = items
                    .iter()
                    .map(|item| self.single(item))
                    .collect::<Resolved<Vec<_>>>()?;
                let ty = items[0].ty.clone().list_of();
                Ok(Operand {
                    expr: Expr::List(items.into_iter().map(|item| item.expr).collect()),
                    ty,
                })
            }
            Form::Call(name, arguments) => self.call(name, arguments, at),
            Form::Subscript(sides) => {
                let list = self.operand(&sides[0])?;
                self.item(&list, at, sides[1].at, |resolver| {
                    resolver.operand(&sides[1])
                })
            }
            Form::Bars(inner) => {
                let name = if self.operand(inner)?.is_number() {
                    "abs"
                } else {
                    "size"
                };
                self.call(name, std::slice::from_ref(inner), at)
            }
            Form::Field(owner, field) => self.field(owner, field, at),
            Form::Arithmetic(operator, sides) => self.arithmetic(*operator, &sides[0], &sides[1]),
            _ => Err(LineError::new(
                at,
                "this is a rule, not a value; `count(…)` says how often it holds",
            )),
        }
    }

    /// What a list has at a subscript.
    pub fn item(
        &mut self,
        list: &Operand,
        at: usize,
        subscript_at: usize,
        subscript: impl FnOnce(&mut Self) -> Resolved,
    ) -> Resolved {
        let origin = self.origin_of(list);
        self.open_origins.push(origin.clone());
        let subscript = subscript(self);
        self.open_origins.pop();
        let Operand { expr, ty } = subscript?;
        let position = match expr {
            _ if origin == Expr::whole(0) => expr,
            Expr::Arithmetic(Operator::Add, sides) if sides[1] == origin => sides[0].clone(),
            _ => Expr::arithmetic(Operator::Subtract, expr, origin),
        };
        match (position, ty) {
            _ if list.ty.is_tree() => Err(LineError::new(
                at,
                "a tree has no positions; write `.val` for every node's value",
            )),
            (Expr::Number(position), _) if position < 0.into() => Err(LineError::new(
                subscript_at,
                match self.constraints.has_format {
                    true => "this is before the list's first item; subscripts start as in `format`",
                    false => "positions start at 0; the last is such as `a[a.length - 1]`",
                },
            )),
            (position, Type::Integer | Type::Long) => self.step(list, position, at),
            _ => Err(LineError::new(
                subscript_at,
                "a position is a whole number; correct this one",
            )),
        }
    }

    pub fn arithmetic(&mut self, operator: Operator, left: &Syntax, right: &Syntax) -> Resolved {
        let (one, other) = (self.number(left)?, self.number(right)?);
        if matches!(
            (operator, &other.expr),
            (
                Operator::Divide | Operator::Remainder,
                Expr::Number(Number::Whole(0))
            )
        ) {
            return Err(LineError::new(right.at, "this divides by zero; correct it"));
        }
        let ty = if [&one.ty, &other.ty].contains(&&Type::Double) {
            Type::Double
        } else {
            Type::Long
        };
        Ok(Operand {
            expr: Expr::arithmetic(operator, one.expr, other.expr),
            ty,
        })
    }

    pub fn number(&mut self, syntax: &Syntax) -> Resolved {
        let operand = self.single(syntax)?.beside(&Type::Character);
        if operand.is_number() || operand.ty == Type::Character {
            return Ok(operand);
        }
        Err(LineError::new(
            syntax.at,
            format!(
                "this is `{}`, not a number; {}",
                operand.ty,
                way_to_a_number(&operand.ty)
            ),
        ))
    }

    fn name(&mut self, name: &str, at: usize) -> Resolved {
        let constraints = &*self.constraints;
        let params = constraints
            .roots
            .iter_with_ids()
            .filter(|(root, _)| constraints.method_at(*root).is_none());
        let (roots, params): (Vec<_>, Vec<_>) =
            params.map(|(root, param)| (root, &*param.name)).unzip();
        let defined = constraints.names[..self.visible]
            .iter()
            .position(|definition| definition.name == name);
        if constraints.has_format
            && defined.is_none()
            && !params.iter().any(|param| param.eq_ignore_ascii_case(name))
            && let Some(sides) = Syntax::split_at_subscript(name, at)
        {
            return self.operand(&Syntax {
                at,
                form: Form::Subscript(Box::new(sides)),
            });
        }
        let is_size = SIZE_LETTERS.contains(&name);
        let is_index = name.chars().count() == 1
            && !is_size
            && (!self.open_origins.is_empty() || self.indices.iter().any(|known| known == name));
        match (defined, position_of(name, &params), name.parse()) {
            (Some(definition), ..) => self.expand(definition, at),
            (_, Some(param), _)
                if name == "calls" && self.before.is_some() && param + 1 == roots.len() =>
            {
                self.calls(&[], at)
            }
            (_, Some(param), _) if name.len() > 1 || params[param] == name || !is_index => {
                let place = self.constraints.root_place(roots[param]);
                self.at_place(place, at)
            }
            (.., Ok(flag)) => Ok(Operand {
                expr: Expr::Constant(Value::Bool(flag)),
                ty: Type::Boolean,
            }),
            _ if is_index => self.written_index(name, at),
            _ => {
                let methods = constraints
                    .class()
                    .into_iter()
                    .flat_map(|class| &class.methods);
                let dotted = methods.flat_map(|method| {
                    method
                        .params
                        .iter()
                        .map(|param| format!("{}.{}", method.name, param.name))
                });
                let dotted = Vec::from_iter(dotted);
                let remedy = match dotted
                    .iter()
                    .find(|known| known.ends_with(&format!(".{name}")))
                {
                    Some(known) => format!("did you mean `{known}`?"),
                    None if is_size && !constraints.has_format => {
                        format!("add a line such as `let {name} = nums.length` before this")
                    }
                    None => {
                        let defined = constraints.names.iter().map(|definition| &*definition.name);
                        suggest(
                            name,
                            params
                                .into_iter()
                                .chain(defined)
                                .chain(dotted.iter().map(String::as_str)),
                        )
                    }
                };
                Err(LineError::new(
                    at,
                    format!("there is no `{name}`, and only `let` makes a name; {remedy}"),
                ))
            }
        }
    }

    fn expand(&mut self, position: usize, at: usize) -> Resolved {
        self.expansions += 1;
        if self.expansions > MAX_EXPANSIONS {
            return Err(LineError::new(
                at,
                format!("a rule uses at most {MAX_EXPANSIONS} names from `let`; simplify it"),
            ));
        }
        let Definition {
            meaning, is_common, ..
        } = self.constraints.names[position].clone();
        let outside = (
            self.visible,
            self.is_common,
            std::mem::take(&mut self.open_origins),
        );
        (self.visible, self.is_common) = (position, is_common);
        let operand = self
            .operand(&meaning)
            .map_err(|mistake| LineError { at, ..mistake });
        (self.visible, self.is_common, self.open_origins) = outside;
        operand
    }

    /// An index as a line counts it.
    pub fn written_index(&mut self, name: &str, at: usize) -> Resolved {
        let index = self.index(name, at)?;
        let mut origin = self.open_origins.last().cloned().unwrap_or(Expr::whole(0));
        if let Expr::Index(slot) = index {
            origin = self.origins.entry(slot).or_insert(origin).clone();
        }
        Ok(Operand::number(Expr::arithmetic(
            Operator::Add,
            index,
            origin,
        )))
    }

    /// The index of this name, which is new if the line has not used it yet.
    pub fn index(&mut self, name: &str, at: usize) -> Resolved<Expr> {
        if self.is_common && self.totals_open == 0 {
            return Ok(Expr::whole(0));
        }
        let slot = self
            .indices
            .iter()
            .position(|known| known == name)
            .unwrap_or(self.indices.len());
        if slot == MAX_INDICES {
            return Err(LineError::new(
                at,
                format!("a rule has at most {MAX_INDICES} indices; split it"),
            ));
        }
        self.indices
            .extend((slot == self.indices.len()).then(|| name.to_owned()));
        let slot = IndexId::new(slot);
        self.outer.extend((self.totals_open == 0).then_some(slot));
        Ok(Expr::Index(slot))
    }

    pub fn at_place(&mut self, mut place: PlaceId, at: usize) -> Resolved {
        if self.constraints.variable_at(place).ty == Type::Nested {
            let level = self.index(&format!("levels of {place:?}"), at)?;
            place = self.constraints.step(place, level);
        }
        Ok(Operand {
            expr: Expr::Place(place),
            ty: self.constraints.variable_at(place).ty.clone(),
        })
    }

    fn step(&mut self, list: &Operand, position: Expr, at: usize) -> Resolved {
        let Some(place) = list
            .expr
            .place()
            .filter(|_| list.has_items() || list.ty == Type::String)
        else {
            return Err(LineError::new(
                at,
                format!(
                    "this is `{}`, which has no items; use a list of the input",
                    list.ty
                ),
            ));
        };
        let place = self.constraints.step(place, position);
        self.at_place(place, at)
    }

    /// A list's items or a string's characters, and any one of them.
    pub fn items_of(&mut self, list: Operand, at: usize) -> Resolved<(ValueGroup, Operand)> {
        let known = self.constraints.free_indices(&list.expr);
        self.totals_open += 1;
        let item = self
            .index(&format!("items of {:?}", list.expr.place()), at)
            .and_then(|index| self.step(&list, index, at));
        self.totals_open -= 1;
        let item = item?;
        Ok((self.constraints.group(item.expr.clone(), &known), item))
    }

    fn field(&mut self, owner: &Syntax, field: &str, at: usize) -> Resolved {
        if let Some(argument) = self.argument_of_method(owner, field, at) {
            return argument;
        }
        let owner = self.operand(owner)?;
        match (field, owner.expr.place(), &owner.ty) {
            (
                "length",
                Some(place),
                Type::List(_) | Type::Node(_) | Type::String | Type::Nested,
            ) => Ok(Operand::number(Expr::Place(
                self.constraints.length_of(place),
            ))),
            ("val", Some(place), Type::Node(_)) => {
                let node = self.index(&format!("nodes of {place:?}"), at)?;
                self.step(&owner, node, at)
            }
            (.., ty) => {
                let known: &[&str] = match ty {
                    Type::Node(_) => &["val", "length"],
                    Type::List(_) | Type::String => &["length"],
                    _ => &[],
                };
                Err(LineError::new(
                    at,
                    format!(
                        "this is `{ty}`, which has no `{field}`; {}",
                        suggest(field, known.to_vec())
                    ),
                ))
            }
        }
    }
}
