//! Resolves a name in a constraint. A name is a `let` definition, a parameter, `true` or `false`, or an
//! index such as the `i` in `a[i]`.

use super::operand::Operand;
use super::{NameScope, Resolved, Resolver};
use crate::constraints::syntax::Syntax;
use crate::constraints::{Expr, LineError, RootId};
use crate::model::{Type, Value};
use crate::words::{position_of_name, suggest};

/// Limits how many `let` names one rule expands. If each definition used the previous definition twice, the work
/// would double with every `let`.
const MAX_EXPANSIONS: usize = 64;

/// These letters are never indices. In `a[n - 1]`, the user means a size and has forgotten its `let` line.
pub const SIZE_LETTERS: [&str; 2] = ["n", "m"];

/// A name that a `let` line has defined. Each use of the name is replaced by the value.
#[derive(Debug, Clone)]
pub struct Definition {
    pub name: String,
    pub value: Syntax,
    /// This is true for `let n = grid[i].length`. The name is then read as `grid[0].length`.
    pub is_same_at_every_index: bool,
}

impl Resolver<'_> {
    pub(super) fn name(&mut self, name: &str, offset: usize) -> Resolved {
        let definitions = &self.constraints.definitions[..self.scope.visible_definitions];
        if let Some(definition) = definitions
            .iter()
            .position(|definition| definition.name == name)
        {
            return self.expand_definition(definition, offset);
        }
        if let Some([list, subscript]) = self.split_format_name(name, offset) {
            return self.subscript(&list, &subscript, offset);
        }
        if let Some(root) = self.find_root(name) {
            // `calls` is normally the number of all calls of a class's methods. In a line such as
            // `before pop: calls > 0`, it counts only the calls before each `pop`.
            if name == "calls"
                && self.before_method.is_some()
                && self.constraints.is_call_count(root)
            {
                return self.call_count(&[], offset);
            }
            let place = self.constraints.root_place(root);
            return self.place_operand(place, offset);
        }
        if let Ok(flag) = name.parse::<bool>() {
            return Ok(Operand::new(
                Expr::Constant(Value::Bool(flag)),
                Type::Boolean,
            ));
        }
        if self.can_be_index(name) {
            return self.index_as_subscript(name, offset);
        }
        let hint = self.hint_for_unknown_name(name);
        Err(LineError::new(
            offset,
            format!("there is no `{name}` in this problem; {hint}"),
        ))
    }

    /// Splits a name such as `a_i` into a list and a subscript. Returns `None` if the problem has no format, or
    /// if the format has a value with the whole name, such as `s_x`.
    fn split_format_name(&self, name: &str, offset: usize) -> Option<[Syntax; 2]> {
        let roots = &self.constraints.roots;
        if !self.constraints.has_format
            || roots
                .iter()
                .any(|root| root.name.eq_ignore_ascii_case(name))
        {
            return None;
        }
        Syntax::split_at_subscript(name, offset)
    }

    /// Finds the root (a parameter or another top-level value) with this name, in camelCase or in snake_case.
    fn find_root(&self, name: &str) -> Option<RootId> {
        let names = self.root_names();
        let position = position_of_name(name, &names)?;
        // With a parameter `K`, the `k` in `a[k]` is an index and not another spelling of `K`.
        if name.len() == 1 && names[position] != name && self.can_be_index(name) {
            return None;
        }
        Some(self.constraints.named_roots()[position])
    }

    fn root_names(&self) -> Vec<&str> {
        let roots = self.constraints.named_roots();
        roots
            .into_iter()
            .map(|root| self.constraints.roots[root].name.as_str())
            .collect()
    }

    /// Returns whether the name is one letter that stands in a subscript, here or elsewhere in the rule.
    fn can_be_index(&self, name: &str) -> bool {
        if name.chars().count() != 1 || SIZE_LETTERS.contains(&name) {
            return false;
        }
        let is_in_subscript = !self.scope.enclosing_starts.is_empty();
        is_in_subscript || self.index_names.iter().any(|known| known == name)
    }

    /// Resolves the value of the definition at this position in `definitions`. An error points at the use of
    /// the name, because the value is in another line.
    fn expand_definition(&mut self, index: usize, offset: usize) -> Resolved {
        self.expansions += 1;
        if self.expansions > MAX_EXPANSIONS {
            let message = format!(
                "a rule can use names from `let` at most {MAX_EXPANSIONS} times; simplify the rule"
            );
            return Err(LineError::new(offset, message));
        }
        let definition = self.constraints.definitions[index].clone();
        let inner_scope = NameScope {
            visible_definitions: index,
            reads_first_item: definition.is_same_at_every_index,
            enclosing_starts: Vec::new(),
        };
        let outer_scope = std::mem::replace(&mut self.scope, inner_scope);
        let operand = self.operand(&definition.value);
        self.scope = outer_scope;
        operand.map_err(|error| LineError::new(offset, error.message))
    }

    fn hint_for_unknown_name(&self, name: &str) -> String {
        let mut method_params = Vec::new();
        if let Some(class) = self.constraints.class() {
            for method in &class.methods {
                for param in &method.params {
                    let qualified = format!("{}.{}", method.name, param.name);
                    if param.name == name {
                        return format!("did you mean `{qualified}`?");
                    }
                    method_params.push(qualified);
                }
            }
        }
        if SIZE_LETTERS.contains(&name) && !self.constraints.has_format {
            return format!("define it on an earlier line, as in `let {name} = nums.length`");
        }
        let mut known = self.root_names();
        known.extend(
            self.constraints
                .definitions
                .iter()
                .map(|definition| definition.name.as_str()),
        );
        known.extend(method_params.iter().map(String::as_str));
        suggest(name, known)
    }
}
