//! Resolves the conditions of a constraint: comparisons, `in` and `matches`, joined by `and`, `or` and `not`.

use std::sync::Arc;

use super::operand::{Operand, compare};
use super::{Resolved, Resolver};
use crate::constraints::syntax::{Form, Syntax};
use crate::constraints::{Condition, LineError, Relation};
use crate::model::{Pattern, Type, Value};

impl Resolver<'_> {
    /// Resolves a part of a constraint that must be true or false.
    pub fn condition(&mut self, syntax: &Syntax) -> Resolved<Condition> {
        match &syntax.form {
            Form::All(parts) => Ok(Condition::All(self.conditions(parts)?)),
            Form::Any(parts) => Ok(Condition::Any(self.conditions(parts)?)),
            Form::Not(inner) => Ok(Condition::Not(Box::new(self.condition(inner)?))),
            Form::Compare(relation, sides) => {
                let left = self.operand_or_items(&sides[0])?;
                let right = self.operand_or_items(&sides[1])?;
                compare(left, *relation, right, syntax.offset)
            }
            Form::In(sides) => self.membership(&sides[0], &sides[1]),
            Form::Matches(sides) => self.pattern_match(&sides[0], &sides[1]),
            _ => {
                let ty = self.operand(syntax)?.ty;
                let message = format!(
                    "this is a value of type `{ty}`, not a rule; compare it with another value"
                );
                Err(LineError::new(syntax.offset, message))
            }
        }
    }

    fn conditions(&mut self, parts: &[Syntax]) -> Resolved<Vec<Condition>> {
        parts.iter().map(|part| self.condition(part)).collect()
    }

    /// Resolves `text matches pattern`.
    fn pattern_match(&mut self, text: &Syntax, pattern: &Syntax) -> Resolved<Condition> {
        let operand = self.operand_or_items(text)?;
        let (Type::String | Type::Character, Form::Text(source)) = (&operand.ty, &pattern.form)
        else {
            let message = "`matches` needs a string on its left and a pattern in quotes on its right; \
                           write it as in `words[i] matches '^[a-z]*$'`";
            return Err(LineError::new(text.offset, message));
        };
        match Pattern::new(source) {
            Ok(pattern) => Ok(Condition::Matches(operand.expr, Arc::new(pattern))),
            Err(reason) => {
                let message = format!(
                    "the pattern is not a supported regular expression ({reason}); correct it"
                );
                Err(LineError::new(pattern.offset, message))
            }
        }
    }

    /// Resolves `item in collection`.
    fn membership(&mut self, item: &Syntax, collection: &Syntax) -> Resolved<Condition> {
        if matches!(collection.form, Form::Text(_)) {
            let message =
                "`in` needs a list, not a string; list the allowed values, as in `['a', 'b']`";
            return Err(LineError::new(collection.offset, message));
        }
        let item = self.operand_or_items(item)?;
        match &collection.form {
            Form::List(choices) => self.one_of_choices(item, choices),
            _ => self.in_input_list(item, collection),
        }
    }

    /// Resolves `item in [a, b]`.
    fn one_of_choices(&mut self, item: Operand, choices: &[Syntax]) -> Resolved<Condition> {
        if let Some(values) = literals_of_type(choices, &item.ty) {
            return Ok(Condition::one_of(item.expr, &item.ty, values));
        }
        // Otherwise `item in [a, b]` is read as `item == a or item == b`.
        let mut equalities = Vec::new();
        for choice in choices {
            let left = Operand::new(item.expr.clone(), item.ty.clone());
            equalities.push(compare(
                left,
                Relation::Equal,
                self.operand(choice)?,
                choice.offset,
            )?);
        }
        // A choice such as `-1` or `10^9` is not a literal, but has become a constant by now.
        let constants: Option<Vec<Value>> = equalities
            .iter()
            .map(|equality| equality.operands()[1].to_constant())
            .collect();
        match constants {
            Some(constants) => Ok(Condition::one_of(item.expr, &item.ty, constants)),
            None => Ok(Condition::Any(equalities)),
        }
    }

    /// Resolves `item in list`, for a list of the input.
    fn in_input_list(&mut self, mut item: Operand, list: &Syntax) -> Resolved<Condition> {
        let offset = list.offset;
        let list = self.operand(list)?;
        // In `p in root`, both sides have a type such as `TreeNode`. But a test case gives `p` as the value
        // of one of the binary tree's nodes, so `p` is treated as an integer.
        if item.ty.node().is_some() && item.ty == list.ty {
            item = Operand::integer(item.expr);
        }
        let (group, member_type) = self.all_items(&list, offset)?;
        let item = item.coerced_to(&member_type);
        let item_expr = item.expr.clone();
        // The comparison is made only to check the types.
        compare(
            item,
            Relation::Equal,
            Operand::new(group.member.clone(), member_type),
            offset,
        )?;
        Ok(Condition::InGroup(item_expr, Box::new(group)))
    }
}

/// Reads each syntax node as a value of the given type. Returns `None` unless all are literals of that type.
fn literals_of_type(nodes: &[Syntax], ty: &Type) -> Option<Vec<Value>> {
    let mut values = Vec::new();
    for node in nodes {
        let value = literal(node, ty.innermost())?;
        if !ty.accepts(&value) {
            return None;
        }
        values.push(value);
    }
    Some(values)
}

/// Reads a literal as the value that the same text in a case file would give. `scalar_type` is the type inside
/// all levels of lists. Returns `None` if the node is not a literal.
fn literal(node: &Syntax, scalar_type: &Type) -> Option<Value> {
    match &node.form {
        Form::Number(number) if *scalar_type == Type::Double => Some(Value::Float(number.to_f64())),
        Form::Number(number) => Some(number.to_value()),
        Form::Text(text) => Some(Value::text(text.as_str())),
        Form::Name(name) if name == "null" => Some(Value::Null),
        Form::Name(name) => name.parse().ok().map(Value::Bool),
        Form::List(items) => {
            let values: Option<Vec<Value>> = items
                .iter()
                .map(|item| literal(item, scalar_type))
                .collect();
            values.map(Value::List)
        }
        _ => None,
    }
}
