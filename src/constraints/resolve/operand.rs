//! An expression together with its type, and the type check for comparing two of them.

use crate::constraints::{Condition, Expr, LineError, Relation};
use crate::model::Type;

/// One side of a comparison, or an argument of an operator or a function.
pub struct Operand {
    pub expr: Expr,
    pub ty: Type,
}

impl Operand {
    pub fn new(expr: Expr, ty: Type) -> Self {
        Self { expr, ty }
    }

    pub fn integer(expr: Expr) -> Self {
        Self::new(expr, Type::Long)
    }

    pub fn is_number(&self) -> bool {
        matches!(
            self.ty,
            Type::Integer | Type::Long | Type::Double | Type::NestedInteger
        )
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.ty, Type::Integer | Type::Long)
    }

    /// Returns whether the operand is a list. A tree or a linked list counts as the list of its nodes' values.
    pub fn is_list(&self) -> bool {
        matches!(self.ty, Type::List(_) | Type::Node(_))
    }

    /// Turns a literal such as `'a'` from a string into a character, if `wanted` is the character type.
    /// Any other operand is returned as it is.
    pub fn coerced_to(self, wanted: &Type) -> Self {
        if *wanted == Type::Character
            && let Expr::Constant(text) = &self.expr
            && wanted.accepts(text)
            && let Some(character) = text.as_str().chars().next()
        {
            return Self::new(Expr::integer(character as i64), Type::Character);
        }
        self
    }

    fn describe_type(&self) -> String {
        if self.is_number() {
            "a number".to_owned()
        } else {
            format!("a value of type `{}`", self.ty)
        }
    }
}

/// Returns `left relation right`, or an error at `offset` if the types cannot be compared in that way.
pub fn compare(
    left: Operand,
    relation: Relation,
    right: Operand,
    offset: usize,
) -> Result<Condition, LineError> {
    let left = left.coerced_to(&right.ty);
    let right = right.coerced_to(&left.ty);
    let are_numbers = left.is_number() && right.is_number();
    if !are_numbers && !are_comparable(&left.ty, &right.ty) {
        return Err(LineError::new(
            offset,
            describe_type_mismatch(&left, &right),
        ));
    }
    let needs_order = !matches!(relation, Relation::Equal | Relation::Unequal);
    let has_order = left.is_number() || matches!(left.ty, Type::Character | Type::String);
    if needs_order && !has_order {
        let hint = hint_for_non_number(&left.ty);
        let message = format!(
            "values of type `{}` can be compared only with `==` or `!=`; {hint}",
            left.ty
        );
        return Err(LineError::new(offset, message));
    }
    Ok(Condition::Compare(left.expr, relation, right.expr))
}

/// Returns whether two types are the same, apart from which kind of number they hold.
fn are_comparable(left: &Type, right: &Type) -> bool {
    match (left, right) {
        (Type::List(left), Type::List(right)) => are_comparable(left, right),
        (Type::Integer | Type::Long | Type::Double, Type::Integer | Type::Long | Type::Double) => {
            true
        }
        _ => left == right,
    }
}

fn describe_type_mismatch(left: &Operand, right: &Operand) -> String {
    let hint = if left.is_number() {
        hint_for_non_number(&right.ty)
    } else if right.is_number() || left.is_list() {
        hint_for_non_number(&left.ty)
    } else {
        "give both sides the same type"
    };
    format!(
        "cannot compare {} with {}; {hint}",
        left.describe_type(),
        right.describe_type()
    )
}

/// Returns advice for a user who treated a value of this type as a number.
pub fn hint_for_non_number(ty: &Type) -> &'static str {
    match ty {
        Type::Node(_) => "use `size(…)` for the number of nodes, or `.val` for their values",
        Type::List(_) | Type::String => "use `.length` for the length, or `[i]` for the items",
        Type::Character => "put the character in quotes",
        _ => "compare a boolean with `true` or `false`",
    }
}
