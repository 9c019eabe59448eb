//! An expression with its type, and which of those can be compared.

use super::{Condition, Expr, LineError, Relation};
use crate::model::Type;

pub struct Operand {
    pub expr: Expr,
    pub ty: Type,
}

impl Operand {
    pub fn number(expr: Expr) -> Self {
        Self {
            expr,
            ty: Type::Long,
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(
            self.ty,
            Type::Integer | Type::Long | Type::Double | Type::Nested
        )
    }

    /// Whether it is a list, or nodes that count as one.
    pub fn has_items(&self) -> bool {
        matches!(self.ty, Type::List(_) | Type::Node(_))
    }

    /// A literal such as `'a'` is a character beside one, and a string elsewhere.
    pub fn beside(self, other: &Type) -> Self {
        match &self.expr {
            Expr::Constant(text) if *other == Type::Character && other.admits(text) => Self {
                expr: Expr::whole(text.as_str().chars().map(|only| only as i64).sum()),
                ty: Type::Character,
            },
            _ => self,
        }
    }
}

pub fn way_to_a_number(ty: &Type) -> &'static str {
    match ty {
        Type::Node(_) => "use `size(…)`, or its `.val`",
        Type::List(_) | Type::String => "use its `.length`, or an item such as `[i]`",
        Type::Character => "put the character in quotes",
        _ => "compare it with `true` or `false`",
    }
}

pub fn compare(
    left: Operand,
    relation: Relation,
    right: Operand,
    at: usize,
) -> Result<Condition, LineError> {
    let left = left.beside(&right.ty);
    let right = right.beside(&left.ty);
    let kind = |ty: &Type| {
        ty.to_string()
            .replace("integer", "long")
            .replace("double", "long")
    };
    let is_ordered = left.is_number() || matches!(left.ty, Type::Character | Type::String);
    let fault = if !(left.is_number() && right.is_number()) && kind(&left.ty) != kind(&right.ty) {
        let remedy = match (left.is_number(), right.is_number(), &left.ty) {
            (true, ..) => way_to_a_number(&right.ty),
            (_, true, ty) | (.., ty @ (Type::List(_) | Type::Node(_))) => way_to_a_number(ty),
            _ => "give both sides one type",
        };
        let name = |side: &Operand| {
            if side.is_number() {
                "a number".to_owned()
            } else {
                format!("`{}`", side.ty)
            }
        };
        format!(
            "this compares {} with {}; {remedy}",
            name(&left),
            name(&right)
        )
    } else if !is_ordered && !matches!(relation, Relation::Equal | Relation::Unequal) {
        format!("`{}` has no order; {}", left.ty, way_to_a_number(&left.ty))
    } else {
        return Ok(Condition::Compare(left.expr, relation, right.expr));
    };
    Err(LineError::new(at, fault))
}
