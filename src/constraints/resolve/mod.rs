//! Turns the syntax tree of a rule into expressions and conditions: looks up its names, and checks its types.
//!
//! A name becomes a place (a path into the input), an index (a letter that runs over a list), or the value
//! that a `let` line gave it. For example, `nums[i] <= k` becomes a comparison of the places `nums[i]` and
//! `k`, where `i` is the rule's first index.
//!
//! Some indices are not written in the rule. `root.val` needs an index for the nodes of a binary tree,
//! `push.val` one for the calls of a method, and `sum(nums)` one for the items. These indices get made-up
//! names that contain a space, so they cannot clash with a name that a user writes.
//!
//! An index that appears only inside an aggregate such as `sum(…)` runs inside that aggregate. An index that the
//! rule also uses elsewhere stays outside: `for 0 <= i: sum(a[i][j]) <= 9` is about each row. To know which case
//! applies, the resolver reads a rule twice; see [`Resolver::declare_indices`].
//!
//! Inside the resolved expressions, positions always count from 0. A format's subscripts may start elsewhere, and
//! `subscripts.rs` converts them.

mod classes;
mod conditions;
mod functions;
mod names;
mod operand;
mod subscripts;

use std::collections::HashMap;

pub use functions::{UNIQUE_DIRECT_ITEMS, is_property};
pub use names::{Definition, SIZE_LETTERS};

use self::operand::{Operand, hint_for_non_number};
use super::syntax::{Form, Syntax};
use super::{Constraints, Expr, IndexId, LineError, MAX_INDICES, Number, Operator, PlaceId};
use crate::model::{Type, Value};
use crate::words::suggest;

pub type Resolved<T = Operand> = Result<T, LineError>;

/// Resolves one rule. It adds the places that the rule mentions to the constraints, but not the rule itself.
pub struct Resolver<'c> {
    constraints: &'c mut Constraints,
    /// For a line such as `before pop: calls(push) > 0`, this is the position of `pop` among the methods.
    before_method: Option<usize>,
    /// The names of the rule's indices so far, in the order of their ids.
    index_names: Vec<String>,
    /// The indices that are used outside every aggregate.
    outer_indices: Vec<IndexId>,
    /// How many aggregates enclose the syntax that is being resolved.
    aggregate_depth: usize,
    /// The subscript at which each index starts, such as 1 for the `i` of `a_1 ... a_n`. It comes from the first list
    /// that the index is used in.
    index_starts: HashMap<IndexId, Expr>,
    scope: NameScope,
    /// How many `let` names have been replaced by their values.
    expansions: usize,
}

/// The part of the resolver's state that starts afresh inside the value of a `let` name.
struct NameScope {
    /// How many definitions can be used. The value of a `let` sees only the definitions before it.
    visible_definitions: usize,
    /// Whether every index outside an aggregate is read as 0. This is for `let n = grid[i].length`, where all rows
    /// have the same length, so the first row can stand for all.
    reads_first_item: bool,
    /// There is one entry for each subscript that the resolver is inside. It is the number at which that list starts.
    /// At the `i` in `a[b[i]]`, the entries are the starts of `a` and of `b`.
    enclosing_starts: Vec<Expr>,
}

impl<'c> Resolver<'c> {
    pub fn new(constraints: &'c mut Constraints, before_method: Option<usize>) -> Self {
        let scope = NameScope {
            visible_definitions: constraints.definitions.len(),
            reads_first_item: false,
            enclosing_starts: Vec::new(),
        };
        Self {
            constraints,
            before_method,
            index_names: Vec::new(),
            outer_indices: Vec::new(),
            aggregate_depth: 0,
            index_starts: HashMap::new(),
            scope,
            expansions: 0,
        }
    }

    /// Reads a rule only to learn its indices. A letter is known to be an index once it appears in a subscript,
    /// but the line might use it before that, as in `for 1 <= i: a[i] > 0`.
    pub fn declare_indices(&mut self, syntax: &Syntax) {
        let parts: &[Syntax] = match &syntax.form {
            Form::All(parts) | Form::Any(parts) => parts,
            Form::Not(inner) => std::slice::from_ref(inner),
            Form::Compare(_, sides)
            | Form::In(sides)
            | Form::Matches(sides)
            | Form::Arithmetic(_, sides) => &**sides,
            _ => {
                // Resolving the operand records its indices. An error is ignored, because the second reading finds it
                // again and reports it.
                let _ = self.operand(syntax);
                &[]
            }
        };
        for part in parts {
            self.declare_indices(part);
        }
        // The first reading must not count toward the limit on uses of `let` names.
        self.expansions = 0;
    }

    /// Resolves syntax that must have a value.
    pub fn operand(&mut self, syntax: &Syntax) -> Resolved {
        let offset = syntax.offset;
        match &syntax.form {
            Form::Number(number @ Number::Float(_)) => {
                Ok(Operand::new(Expr::Number(*number), Type::Double))
            }
            Form::Number(number) => Ok(Operand::integer(Expr::Number(*number))),
            Form::Text(text) => Ok(Operand::new(
                Expr::Constant(Value::text(text.as_str())),
                Type::String,
            )),
            Form::Name(name) => self.name(name, offset),
            Form::List(items) => self.list(items),
            Form::Call(name, arguments) => self.call(name, arguments, offset),
            Form::Subscript(sides) => self.subscript(&sides[0], &sides[1], offset),
            Form::Bars(inner) => {
                let is_number = self.operand(inner)?.is_number();
                let function = if is_number { "abs" } else { "size" };
                self.call(function, std::slice::from_ref(inner), offset)
            }
            Form::Field(owner, field) => self.field(owner, field, offset),
            Form::Arithmetic(operator, sides) => self.arithmetic(*operator, &sides[0], &sides[1]),
            Form::Compare(..)
            | Form::In(_)
            | Form::Matches(_)
            | Form::Not(_)
            | Form::All(_)
            | Form::Any(_) => {
                let message = "a value is needed here, not a condition; to count how often it holds, use `count(…)`";
                Err(LineError::new(offset, message))
            }
        }
    }

    /// Resolves syntax that must be a number or a character.
    fn number(&mut self, syntax: &Syntax) -> Resolved {
        let operand = self.operand_or_items(syntax)?.coerced_to(&Type::Character);
        if operand.is_number() || operand.ty == Type::Character {
            return Ok(operand);
        }
        let hint = hint_for_non_number(&operand.ty);
        let message = format!(
            "a number is needed here, but this value has type `{}`; {hint}",
            operand.ty
        );
        Err(LineError::new(syntax.offset, message))
    }

    fn list(&mut self, items: &[Syntax]) -> Resolved {
        let mut operands = Vec::new();
        for item in items {
            operands.push(self.operand_or_items(item)?);
        }
        let item_type = operands
            .first()
            .map_or(Type::Void, |first| first.ty.clone());
        let exprs = operands.into_iter().map(|operand| operand.expr).collect();
        Ok(Operand::new(Expr::List(exprs), item_type.list_of()))
    }

    fn arithmetic(&mut self, operator: Operator, left: &Syntax, right: &Syntax) -> Resolved {
        let right_offset = right.offset;
        let left = self.number(left)?;
        let right = self.number(right)?;
        let is_division = matches!(operator, Operator::Divide | Operator::Remainder);
        if is_division && matches!(right.expr, Expr::Number(Number::Integer(0))) {
            return Err(LineError::new(
                right_offset,
                "the rule divides by zero; correct the divisor",
            ));
        }
        let ty = if left.ty == Type::Double || right.ty == Type::Double {
            Type::Double
        } else {
            Type::Long
        };
        Ok(Operand::new(
            Expr::arithmetic(operator, left.expr, right.expr),
            ty,
        ))
    }

    /// Resolves `list.length`, `node.val` or `method.parameter`.
    fn field(&mut self, owner: &Syntax, field: &str, offset: usize) -> Resolved {
        if let Some(parameter) = self.qualified_parameter(owner, field, offset)? {
            return Ok(parameter);
        }
        let owner = self.operand(owner)?;
        if let Some(place) = owner.expr.as_place() {
            let has_length =
                owner.is_list() || matches!(owner.ty, Type::String | Type::NestedInteger);
            if field == "length" && has_length {
                return Ok(Operand::integer(Expr::Place(
                    self.constraints.length_place(place),
                )));
            }
            if field == "val" && owner.ty.node().is_some() {
                // This text is the made-up name of the index, one for each tree or linked list.
                let any_node = self.index(&format!("nodes of {place:?}"), offset)?;
                return self.item_at_position(&owner, any_node, offset);
            }
        }
        let known_fields: &[&str] = match owner.ty {
            Type::Node(_) => &["val", "length"],
            Type::List(_) | Type::String => &["length"],
            _ => &[],
        };
        let hint = if known_fields.is_empty() {
            format!("remove `.{field}`")
        } else {
            suggest(field, known_fields.iter().copied())
        };
        let message = format!("a value of type `{}` has no `{field}`; {hint}", owner.ty);
        Err(LineError::new(offset, message))
    }

    /// Returns the operand for a place. A rule on a `NestedInteger` applies at every depth inside it, so such a place
    /// gets one more index, which runs over all those values.
    fn place_operand(&mut self, mut place: PlaceId, offset: usize) -> Resolved {
        if self.constraints.variable_of(place).ty == Type::NestedInteger {
            // This text is the made-up name of that index, one for each place.
            let any_level = self.index(&format!("levels of {place:?}"), offset)?;
            place = self.constraints.item_place(place, any_level);
        }
        let ty = self.constraints.variable_of(place).ty.clone();
        Ok(Operand::new(Expr::Place(place), ty))
    }

    /// Returns the index with this name, and adds it if the rule has not used it yet.
    fn index(&mut self, name: &str, offset: usize) -> Resolved<Expr> {
        let is_outside_aggregates = self.aggregate_depth == 0;
        if self.scope.reads_first_item && is_outside_aggregates {
            return Ok(Expr::integer(0));
        }
        let id = match self.index_names.iter().position(|known| known == name) {
            Some(position) => IndexId::new(position),
            None => self.add_index(name, offset)?,
        };
        if is_outside_aggregates {
            self.outer_indices.push(id);
        }
        Ok(Expr::Index(id))
    }

    fn add_index(&mut self, name: &str, offset: usize) -> Resolved<IndexId> {
        let position = self.index_names.len();
        if position == MAX_INDICES {
            let message = format!("a rule can have at most {MAX_INDICES} indices; split the rule");
            return Err(LineError::new(offset, message));
        }
        self.index_names.push(name.to_owned());
        Ok(IndexId::new(position))
    }

    /// Runs `resolve` for something inside an aggregate, so that its indices do not count as outer indices.
    fn inside_aggregate<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        self.aggregate_depth += 1;
        let resolved = resolve(self);
        self.aggregate_depth -= 1;
        resolved
    }
}
