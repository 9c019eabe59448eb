//! Resolves subscripts such as `a[i]` and `a_{i+1}`.
//!
//! A *subscript* is the number that the user writes in a constraint. A *position* counts from 0. If the
//! input is the arguments of a function, the two are equal. The `format` of a stdin/stdout problem may
//! number a list differently: in `a_1 ... a_n`, the subscript 1 is the position 0. We call a list's first
//! subscript its *start*.
//!
//! An *index* is a letter such as `i`, which stands for every item of a list in turn. Internally, an index
//! always runs over positions. With that format, the `i` in a constraint therefore becomes `index + 1`, and
//! `a_i` becomes the item at position `(index + 1) - 1`.

use super::operand::Operand;
use super::{Resolved, Resolver};
use crate::constraints::names::SUBSCRIPT_LETTERS;
use crate::constraints::syntax::Syntax;
use crate::constraints::{Expr, FirstSubscript, LineError, Number, Operator, ValueGroup};
use crate::model::Type;

impl Resolver<'_> {
    /// Resolves `list[subscript]`.
    pub(super) fn subscript(
        &mut self,
        list: &Syntax,
        subscript: &Syntax,
        offset: usize,
    ) -> Resolved {
        let list = self.operand(list)?;
        let position = self.resolve_position(&list, |resolver| resolver.operand(subscript))?;
        if list.ty.is_tree_or_graph() {
            let message =
                "a tree cannot take a subscript; write `.val` for the value of every node";
            return Err(LineError::new(offset, message));
        }
        self.check_position(&position, subscript.offset)?;
        self.item_at_position(&list, position.expr, offset)
    }

    /// Resolves an expression where one value is expected. In a problem with a format, the name of a list then stands
    /// for each of its items, so `1 <= a` means `1 <= a_i`.
    pub(super) fn operand_or_items(&mut self, syntax: &Syntax) -> Resolved {
        let offset = syntax.offset;
        let mut operand = self.operand(syntax)?;
        while self.constraints.has_format
            && matches!(operand.ty, Type::List(_))
            && let Some(place) = operand.expr.as_place()
        {
            let depth = self.constraints.places[place].subscripts.len();
            let letter = SUBSCRIPT_LETTERS[depth];
            let position = self.resolve_position(&operand, |resolver| {
                resolver.index_as_subscript(letter, offset)
            })?;
            self.check_position(&position, offset)?;
            operand = self.item_at_position(&operand, position.expr, offset)?;
        }
        Ok(operand)
    }

    /// Resolves an index letter such as `i`. The user means a subscript by it, so the result is the position
    /// plus the list's start.
    pub(super) fn index_as_subscript(&mut self, name: &str, offset: usize) -> Resolved {
        let index = self.index(name, offset)?;
        let mut start = self
            .scope
            .enclosing_starts
            .last()
            .cloned()
            .unwrap_or(Expr::integer(0));
        // An index keeps the start of the first list that it is used in.
        if let Expr::Index(id) = index {
            start = self.index_starts.entry(id).or_insert(start).clone();
        }
        Ok(Operand::integer(Expr::arithmetic(
            Operator::Add,
            index,
            start,
        )))
    }

    /// Returns the item of a list, or the character of a string, at a position.
    pub(super) fn item_at_position(
        &mut self,
        list: &Operand,
        position: Expr,
        offset: usize,
    ) -> Resolved {
        let has_items = list.is_list() || list.ty == Type::String;
        if has_items && let Some(place) = list.expr.as_place() {
            let item = self.constraints.item_place(place, position);
            return self.place_operand(item, offset);
        }
        let message = format!(
            "only a list or a string from the input can be indexed or searched, but this value has type `{}`; write the name of a list or a string here",
            list.ty
        );
        Err(LineError::new(offset, message))
    }

    /// Returns the group of all items of a list, or of all characters of a string, and the type of one item.
    pub(super) fn all_items(
        &mut self,
        list: &Operand,
        offset: usize,
    ) -> Resolved<(ValueGroup, Type)> {
        let indices_of_list = self.constraints.free_indices(&list.expr);
        let item = self.inside_aggregate(|resolver| {
            // This made-up name is a key, one for each list. No user can write an index with spaces in it.
            let any_item =
                resolver.index(&format!("items of {:?}", list.expr.as_place()), offset)?;
            resolver.item_at_position(list, any_item, offset)
        })?;
        Ok((
            self.constraints.make_group(item.expr, &indices_of_list),
            item.ty,
        ))
    }

    /// Resolves a subscript of `list` with the given function, and converts the subscript to a position.
    fn resolve_position(
        &mut self,
        list: &Operand,
        resolve_subscript: impl FnOnce(&mut Self) -> Resolved,
    ) -> Resolved {
        let start = self.first_subscript(list);
        self.scope.enclosing_starts.push(start.clone());
        let subscript = resolve_subscript(self);
        self.scope.enclosing_starts.pop();

        let subscript = subscript?;
        if start == Expr::integer(0) {
            return Ok(subscript);
        }
        let position = match subscript.expr {
            // `(index + start) - start` is just `index`.
            Expr::Arithmetic(Operator::Add, sides) if sides[1] == start => sides[0].clone(),
            expr => Expr::arithmetic(Operator::Subtract, expr, start),
        };
        Ok(Operand::new(position, subscript.ty))
    }

    fn check_position(&self, position: &Operand, offset: usize) -> Resolved<()> {
        let is_negative = matches!(position.expr, Expr::Number(number) if number < Number::ZERO);
        let message = if is_negative && self.constraints.has_format {
            "this subscript is before the first item of the list; number the items as `format` does"
        } else if is_negative {
            "a subscript cannot be negative; write the last item as in `a[a.length - 1]`"
        } else if !position.is_integer() {
            "a subscript must be an integer; correct this subscript"
        } else {
            return Ok(());
        };
        Err(LineError::new(offset, message))
    }

    /// Returns the subscript of a list's first item. It can depend on the row, as in a triangular table whose rows
    /// start at `d_{1,2}`, `d_{2,3}` and so on.
    fn first_subscript(&self, list: &Operand) -> Expr {
        let place = match list.expr.as_place() {
            Some(place) if self.constraints.has_format => &self.constraints.places[place],
            _ => return Expr::integer(0),
        };
        let FirstSubscript {
            first,
            increase_per_row,
        } = self.constraints.roots[place.root].first_subscript(place.subscripts.len());
        match place.subscripts.first() {
            Some(row) if increase_per_row != 0 => {
                let increase = Expr::arithmetic(
                    Operator::Multiply,
                    Expr::integer(increase_per_row),
                    row.clone(),
                );
                Expr::arithmetic(Operator::Add, increase, Expr::integer(first))
            }
            _ => Expr::integer(first),
        }
    }
}
