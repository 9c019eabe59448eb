//! Turns a line of the constraints language into rules.

use std::sync::Arc;

use super::functions::RULES;
use super::resolve::{Definition, Resolved, Resolver};
use super::syntax::{self, Form, Line, Syntax};
use super::{Condition, Constraints, LineError, Relation, Requirement, RuleSource, VariableId};
use crate::model::Type;
use crate::words::position_of;

impl Constraints {
    /// After a mistake they are half changed, so try a doubtful line on a copy.
    pub fn add_line(&mut self, line: &str) -> Result<(), LineError> {
        let source = Arc::new(RuleSource::line(line));
        match syntax::parse(line)? {
            Line::Rule(rule) => self.add_parts(&source, None, None, &rule)?,
            Line::For(guard, rule) => self.add_parts(&source, Some(&guard), None, &rule)?,
            Line::Let(names, meaning) => self.define(&source, &names, meaning)?,
            Line::Before(methods, rule) => {
                self.counts_earlier_calls = true;
                for method in &methods {
                    let method = Resolver::new(self, None).method(method)?;
                    self.add_parts(&source, None, Some(method), &rule)?;
                }
            }
        }
        self.lines.push(line.to_owned());
        Ok(())
    }

    /// The variable that a line would mean by this. A list or a string stands for its length.
    pub fn variable_called(&self, name: &str) -> Option<VariableId> {
        let (Line::Rule(syntax), mut copy) = (syntax::parse(name).ok()?, self.clone()) else {
            return None;
        };
        let operand = Resolver::new(&mut copy, None).operand(&syntax).ok()?;
        let place = operand.expr.place()?;
        let place = if operand.is_number() {
            place
        } else {
            copy.length_of(place)
        };
        self.variables
            .find_id(|known| known == copy.variable_at(place))
    }

    /// Each comparison is a rule of its own, so that `1 <= a[i], b[i]` holds for all of the longer list too.
    fn add_parts(
        &mut self,
        source: &Arc<RuleSource>,
        guard: Option<&Syntax>,
        before: Option<usize>,
        rule: &Syntax,
    ) -> Resolved<()> {
        let requirements = match &rule.form {
            Form::All(parts) => {
                return parts
                    .iter()
                    .try_for_each(|part| self.add_parts(source, guard, before, part));
            }
            Form::Call(name, arguments)
                if guard.is_none() && RULES.iter().any(|(known, _)| known == name) =>
            {
                Resolver::new(self, before).group_rules(name, arguments, rule.at)?
            }
            _ => {
                let mut resolver = Resolver::new(self, before);
                // A first reading finds the indices, which a guard or a total may name before a subscript does.
                [rule]
                    .into_iter()
                    .chain(guard)
                    .for_each(|part| resolver.learn_indices(part));
                let unless = guard.map(|guard| resolver.condition(guard)).transpose()?;
                let condition = resolver.condition(rule)?;
                vec![Requirement::Condition(match unless {
                    Some(guard) => Condition::Any(vec![Condition::Not(Box::new(guard)), condition]),
                    None => condition,
                })]
            }
        };
        let add = |requirement| {
            self.add_rule(source, requirement, false)
                .map_err(|reason| LineError::new(rule.at, reason))
        };
        requirements.into_iter().try_for_each(add)
    }

    fn define(
        &mut self,
        source: &Arc<RuleSource>,
        names: &Syntax,
        meaning: Syntax,
    ) -> Resolved<()> {
        let at = meaning.at;
        let operand = Resolver::new(self, None).operand(&meaning)?;
        let syntax = |form| Syntax { at, form };
        let number = |number: usize| syntax(Form::Number((number as i64).into()));
        let equal = |sides| syntax(Form::Compare(Relation::Equal, Box::new(sides)));
        let Form::List(fields) = &names.form else {
            let is_common = !self.free_indices(&operand.expr).is_empty();
            self.name(names, meaning.clone(), is_common)?;
            return if is_common {
                self.add_parts(source, None, None, &equal([meaning, names.clone()]))
            } else {
                Ok(())
            };
        };
        if !matches!(operand.ty, Type::List(_)) {
            return Err(LineError::new(
                at,
                format!(
                    "this is `{}`, which has no fields; name a row, such as `edges[i]`",
                    operand.ty
                ),
            ));
        }
        for (position, field) in fields.iter().enumerate() {
            self.name(
                field,
                syntax(Form::Subscript(Box::new([
                    meaning.clone(),
                    number(position),
                ]))),
                false,
            )?;
        }
        let length = syntax(Form::Field(Box::new(meaning), "length".to_owned()));
        self.add_parts(source, None, None, &equal([length, number(fields.len())]))
    }

    fn name(&mut self, syntax: &Syntax, meaning: Syntax, is_common: bool) -> Resolved<()> {
        let Form::Name(name) = &syntax.form else {
            return Err(LineError::new(
                syntax.at,
                "`let` takes a new name, or a list of them; correct this",
            ));
        };
        let params = self
            .roots
            .ids()
            .filter(|&root| self.method_at(root).is_none())
            .map(|root| &*self.roots[root].name);
        let is_param = position_of(
            name,
            &Vec::from_iter(params.filter(|param| param.len() > 1 || param == name)),
        )
        .is_some();
        if is_param || self.names.iter().any(|known| known.name == *name) {
            return Err(LineError::new(
                syntax.at,
                format!("there is already a `{name}`; compare with `==`, or choose another name"),
            ));
        }
        self.names.extend((name != "_").then(|| Definition {
            name: name.clone(),
            meaning,
            is_common,
        }));
        Ok(())
    }
}
