//! Resolves the names of methods, `method.parameter` and `calls(…)` in a constraint. These are only for a
//! *class problem*, where the solution is a class and the input is a series of calls of its methods.
//!
//! The rules see each method as the list of its calls. The fields of one call are its arguments, followed by the
//! number of earlier calls of each method. With the methods `push` and `pop`, the call `[7, 2, 1]` is a `push(7)`
//! after two pushes and one pop.

use super::operand::Operand;
use super::{Resolved, Resolver};
use crate::constraints::syntax::{Form, Syntax};
use crate::constraints::{Expr, LineError, Operator, RootId};
use crate::model::Class;
use crate::words::{position_of_name, suggest};

impl Resolver<'_> {
    /// Returns the index of the method whose name is in `syntax`.
    pub fn method(&self, syntax: &Syntax) -> Resolved<usize> {
        let class = self.require_class(syntax.offset)?;
        let Form::Name(name) = &syntax.form else {
            return Err(LineError::new(
                syntax.offset,
                "the name of a method is needed here; add it",
            ));
        };
        let names: Vec<&str> = class
            .methods
            .iter()
            .map(|method| method.name.as_str())
            .collect();
        match position_of_name(name, &names) {
            Some(method) => Ok(method),
            None => {
                let message = format!("there is no method `{name}`; {}", suggest(name, names));
                Err(LineError::new(syntax.offset, message))
            }
        }
    }

    /// Resolves a parameter that is written with its method, as in `push.val`, or with its class, as in
    /// `Stack.capacity`. Returns `None` if `owner.name` is not of that kind.
    pub(super) fn qualified_parameter(
        &mut self,
        owner: &Syntax,
        name: &str,
        offset: usize,
    ) -> Resolved<Option<Operand>> {
        let (Some(class), Form::Name(owner_name)) = (self.constraints.class(), &owner.form) else {
            return Ok(None);
        };
        let constructor_params = class.constructor.param_names();
        if *owner_name == class.constructor.name
            && let Some(param) = constructor_params.iter().position(|param| *param == name)
        {
            let place = self.constraints.root_place(RootId::new(param));
            return self.place_operand(place, offset).map(Some);
        }
        let Ok(method_index) = self.method(owner) else {
            return Ok(None);
        };
        let method = &class.methods[method_index];
        if let Some(param) = position_of_name(name, &method.param_names()) {
            return self
                .field_of_call(class.root_of_method(method_index), param, offset)
                .map(Some);
        }
        // In `nums.length`, `nums` may be a constructor's parameter that has the same name as a method.
        if constructor_params.contains(&method.name.as_str()) {
            return Ok(None);
        }
        let hint = suggest(name, method.param_names());
        let message = format!(
            "the method `{}` has no parameter `{name}`; {hint}",
            method.name
        );
        Err(LineError::new(offset, message))
    }

    /// Resolves `calls(methods)`, the number of calls of these methods. With no methods given, it counts the
    /// calls of all methods. In a line such as `before pop: calls(push) > 0`, only the calls before each `pop` count.
    pub(super) fn call_count(&mut self, methods: &[Syntax], offset: usize) -> Resolved {
        let class = self.require_class(offset)?.clone();
        let counted_methods: Vec<usize> = if methods.is_empty() {
            (0..class.methods.len()).collect()
        } else {
            methods
                .iter()
                .map(|method| self.method(method))
                .collect::<Resolved<_>>()?
        };
        let mut counts = Vec::new();
        for method in counted_methods {
            if let Some(current) = self.before_method {
                // This field of a call of `current` holds the number of earlier calls of `method`.
                let field = class.methods[current].params.len() + method;
                counts.push(
                    self.field_of_call(class.root_of_method(current), field, offset)?
                        .expr,
                );
            } else {
                let calls = self.constraints.root_place(class.root_of_method(method));
                counts.push(Expr::Place(self.constraints.length_place(calls)));
            }
        }
        let sum = counts
            .into_iter()
            .reduce(|sum, count| Expr::arithmetic(Operator::Add, sum, count));
        Ok(Operand::integer(sum.unwrap_or(Expr::integer(0))))
    }

    /// Returns the operand `root[i][field]`, where `root` is a method's list of calls and `i` runs over that
    /// list.
    fn field_of_call(&mut self, root: RootId, field: usize, offset: usize) -> Resolved {
        // This text is not a message but a made-up name for `i`. There is one such name for each method, so
        // all fields of that method in one rule refer to the same call.
        let any_call = self.index(&format!("calls of {root:?}"), offset)?;
        let calls = self.constraints.root_place(root);
        let call = self.constraints.item_place(calls, any_call);
        let place = self
            .constraints
            .item_place(call, Expr::integer(field as i64));
        self.place_operand(place, offset)
    }

    fn require_class(&self, offset: usize) -> Resolved<&Class> {
        let message = "`before` and `calls` are only for a class problem; remove this line";
        self.constraints
            .class()
            .ok_or_else(|| LineError::new(offset, message))
    }
}
