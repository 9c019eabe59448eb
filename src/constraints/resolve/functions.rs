//! Resolves the built-in functions of the constraints language.
//!
//! There are two kinds. A function such as `sum(nums)` gives a number. A *property* such as `sorted(nums)` is a
//! whole rule. Most functions of both kinds take a *group*: the items of a list, or the values that an expression
//! takes while its indices run.

use super::operand::Operand;
use super::{Resolved, Resolver};
use crate::constraints::syntax::Syntax;
use crate::constraints::{
    Expr, LineError, Operator, Property, Relation, Requirement, SumOverTests, ValueGroup,
};
use crate::model::Type;
use crate::words::suggest;

/// The functions that give a number, each with an example for error messages.
const NUMBER_FUNCTIONS: [(&str, &str); 7] = [
    ("min", "min(a, b)"),
    ("max", "max(a, b)"),
    ("abs", "abs(x)"),
    ("sum", "sum(nums)"),
    ("count", "count(nums[i] == 0)"),
    ("size", "size(root)"),
    ("calls", "calls(push)"),
];
/// The properties, each with an example for error messages.
const PROPERTIES: [(&str, &str); 9] = [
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
/// The property that the keyword `uniqueItems` means for a list of `NestedInteger`s: only the outermost items have to
/// differ. The name contains spaces, so a user cannot write it in a line.
pub const UNIQUE_DIRECT_ITEMS: &str = "unique direct items";

pub fn is_property(name: &str) -> bool {
    name == UNIQUE_DIRECT_ITEMS || PROPERTIES.iter().any(|(property, _)| *property == name)
}

impl Resolver<'_> {
    /// Resolves a call of a function that gives a number.
    pub(super) fn call(&mut self, name: &str, arguments: &[Syntax], offset: usize) -> Resolved {
        match (name, arguments) {
            ("sum", [argument]) => match self.sum_over_tests(argument) {
                Some(sum) => Ok(sum),
                None => self.aggregate(name, Operator::Add, argument),
            },
            ("min", [argument]) => self.aggregate(name, Operator::Min, argument),
            ("max", [argument]) => self.aggregate(name, Operator::Max, argument),
            ("min", [first, rest @ ..]) => self.combine_numbers(Operator::Min, first, rest),
            ("max", [first, rest @ ..]) => self.combine_numbers(Operator::Max, first, rest),
            ("abs", [argument]) => {
                let number = self.number(argument)?;
                Ok(Operand::new(Expr::Abs(Box::new(number.expr)), number.ty))
            }
            ("count", [argument]) => {
                let condition = self.inside_aggregate(|resolver| resolver.condition(argument))?;
                let group =
                    self.group_over_indices(Expr::Indicator(Box::new(condition)), argument.offset)?;
                Ok(Operand::integer(Expr::Aggregate(
                    Operator::Add,
                    Box::new(group),
                )))
            }
            ("size", [argument]) => self.field(argument, "length", argument.offset),
            ("calls", _) => self.call_count(arguments, offset),
            _ if is_property(name) => {
                let message = format!(
                    "`{name}` cannot be a part of another rule; put it on its own line, without `for` or `or`"
                );
                Err(LineError::new(offset, message))
            }
            _ => Err(call_error(name, offset)),
        }
    }

    /// Resolves a call of a property, and returns the requirements that it stands for.
    pub fn property(
        &mut self,
        name: &str,
        arguments: &[Syntax],
        offset: usize,
    ) -> Resolved<Vec<Requirement>> {
        let (property, group) = match (name, arguments) {
            ("sorted", [values]) => (Property::Ascending, self.group(values)?),
            ("descending", [values]) => (Property::Descending, self.group(values)?),
            ("unique", [values]) => (Property::Unique, self.group(values)?),
            ("unique", fields) => (
                Property::Unique,
                self.group_of_tuples(fields, Self::operand_or_items)?,
            ),
            (UNIQUE_DIRECT_ITEMS, [list]) => (Property::Unique, self.direct_items(list)?),
            ("bst", [tree]) if self.is_binary_tree(tree)? => {
                (Property::SearchTree, self.group(tree)?)
            }
            ("tree", [parents]) => (Property::Parents, self.group_of_integers(name, parents)?),
            ("tree", [node_count, _, _]) => {
                let node_count = self.number(node_count)?.expr;
                (
                    Property::Tree(node_count),
                    self.group_of_edges(&arguments[1..])?,
                )
            }
            ("connected", [node_count, _, _]) => {
                let node_count = self.number(node_count)?.expr;
                (
                    Property::Connected(node_count),
                    self.group_of_edges(&arguments[1..])?,
                )
            }
            ("simple", [_, _]) => (Property::Simple, self.group_of_edges(arguments)?),
            ("acyclic", [_, _]) => (Property::Acyclic, self.group_of_edges(arguments)?),
            ("permutation", [values, low, high]) => {
                let low = self.number(low)?.expr;
                let high = self.number(high)?.expr;
                return Ok(permutation(
                    self.group_of_integers(name, values)?,
                    low,
                    high,
                ));
            }
            _ => return Err(call_error(name, offset)),
        };
        Ok(vec![Requirement::Property(property, group)])
    }

    /// Resolves `sum(term)` as a sum over the tests of an input. Returns `None` unless an input starts with the
    /// number of its tests, and the term is one number in each test, such as `n`.
    fn sum_over_tests(&mut self, term: &Syntax) -> Option<Operand> {
        let test_count = self.constraints.test_count?;
        let term = self
            .inside_aggregate(|resolver| resolver.operand(term))
            .ok()?;
        if !term.is_number() || !self.constraints.free_indices(&term.expr).is_empty() {
            return None;
        }
        let root = self.constraints.variables[test_count].root;
        let test_count = Expr::Place(self.constraints.root_place(root));
        Some(Operand::new(
            Expr::SumOverTests(Box::new(SumOverTests {
                test_count,
                term: term.expr,
            })),
            term.ty,
        ))
    }

    /// Resolves the sum, the minimum or the maximum of a group.
    fn aggregate(&mut self, name: &str, operator: Operator, argument: &Syntax) -> Resolved {
        let (group, member_type) = self.group_with_type(argument)?;
        let aggregate = Operand::new(Expr::Aggregate(operator, Box::new(group)), member_type);
        if !aggregate.is_number() {
            return Err(call_error(name, argument.offset));
        }
        Ok(aggregate)
    }

    /// Resolves the minimum or the maximum of several numbers.
    fn combine_numbers(&mut self, operator: Operator, first: &Syntax, rest: &[Syntax]) -> Resolved {
        let mut result = self.number(first)?;
        for argument in rest {
            let next = self.number(argument)?;
            result.expr = Expr::arithmetic(operator, result.expr, next.expr);
            if next.ty == Type::Double {
                result.ty = Type::Double;
            }
        }
        Ok(result)
    }

    fn is_binary_tree(&mut self, syntax: &Syntax) -> Resolved<bool> {
        let ty = self.operand(syntax)?.ty;
        Ok(ty.node().is_some_and(|node| node.is_binary()))
    }

    fn group(&mut self, syntax: &Syntax) -> Resolved<ValueGroup> {
        let (group, _) = self.group_with_type(syntax)?;
        Ok(group)
    }

    /// Resolves an argument as a group, and returns it with the type of its values. `grid[i]` gives the items
    /// of that row, and `s` the characters of that string. `grid[i][j]` and `words[i]` give all cells and all words.
    fn group_with_type(&mut self, syntax: &Syntax) -> Resolved<(ValueGroup, Type)> {
        let operand = self.inside_aggregate(|resolver| resolver.operand(syntax))?;
        let is_one_string =
            operand.ty == Type::String && self.constraints.free_indices(&operand.expr).is_empty();
        if operand.is_list() || is_one_string {
            self.all_items(&operand, syntax.offset)
        } else {
            Ok((
                self.group_over_indices(operand.expr, syntax.offset)?,
                operand.ty,
            ))
        }
    }

    /// Returns the group of the values that `member` takes while its indices run.
    fn group_over_indices(&mut self, member: Expr, offset: usize) -> Resolved<ValueGroup> {
        let indices = self.constraints.free_indices(&member);
        let has_inner_index = indices
            .iter()
            .any(|index| !self.outer_indices.contains(index));
        // An index that the rule also uses outside this function stays fixed: in `b[i] <= sum(a[i][j])`,
        // only `j` runs. The exception is when no index would be left to run. In `a[i] <= sum(a[i])`, the
        // sum is therefore of the whole list.
        let fixed_indices: &[_] = if has_inner_index {
            &self.outer_indices
        } else {
            &[]
        };
        let group = self.constraints.make_group(member, fixed_indices);
        if group.indices.is_empty() {
            let message = "the function needs several values, but this argument is one value; \
                           give it a list, or an item with an index such as `a[i]`";
            return Err(LineError::new(offset, message));
        }
        Ok(group)
    }

    fn group_of_integers(&mut self, function: &str, syntax: &Syntax) -> Resolved<ValueGroup> {
        match self.group_with_type(syntax)? {
            (group, Type::Integer | Type::Long) => Ok(group),
            _ => Err(call_error(function, syntax.offset)),
        }
    }

    /// Returns the group whose values are lists with one item for each field, such as `[u, v]`.
    fn group_of_tuples(
        &mut self,
        fields: &[Syntax],
        resolve_field: fn(&mut Self, &Syntax) -> Resolved,
    ) -> Resolved<ValueGroup> {
        let mut tuple = Vec::new();
        for field in fields {
            tuple.push(
                self.inside_aggregate(|resolver| resolve_field(resolver, field))?
                    .expr,
            );
        }
        self.group_over_indices(Expr::List(tuple), fields[0].offset)
    }

    fn group_of_edges(&mut self, ends: &[Syntax]) -> Resolved<ValueGroup> {
        self.group_of_tuples(ends, Self::end_of_edge)
    }

    fn end_of_edge(&mut self, syntax: &Syntax) -> Resolved {
        let end = self.operand_or_items(syntax)?;
        if end.expr.as_place().is_none() || !end.is_integer() {
            let message = "the end of an edge must be an integer from the input; write it as in `edges[i][0]`";
            return Err(LineError::new(syntax.offset, message));
        }
        Ok(end)
    }

    /// Returns the group of a list's items. Unlike [`Self::all_items`], it treats a nested integer as one item.
    fn direct_items(&mut self, syntax: &Syntax) -> Resolved<ValueGroup> {
        let list = self.operand(syntax)?.expr;
        let Some(place) = list.as_place() else {
            return Err(call_error("unique", syntax.offset));
        };
        let indices_of_list = self.constraints.free_indices(&list);
        // This text is a made-up name for the index that runs over the items.
        let any_item = self.index("direct items", syntax.offset)?;
        let item = self.constraints.item_place(place, any_item);
        Ok(self
            .constraints
            .make_group(Expr::Place(item), &indices_of_list))
    }
}

/// Returns the requirements of `permutation(values, low, high)`: there are `high - low + 1` values, all of them
/// are from `low` to `high`, and none is repeated.
fn permutation(values: ValueGroup, low: Expr, high: Expr) -> Vec<Requirement> {
    let difference = Expr::arithmetic(Operator::Subtract, high.clone(), low.clone());
    let required_count = Expr::arithmetic(Operator::Add, difference, Expr::integer(1));
    let value_count = if let [index] = &values.indices[..] {
        Expr::Place(index.length_place)
    } else {
        // With several indices, no one length gives the count, so a 1 is added up for each value.
        let ones = ValueGroup {
            member: Expr::integer(1),
            ..values.clone()
        };
        Expr::Aggregate(Operator::Add, Box::new(ones))
    };
    vec![
        Requirement::compare(value_count, Relation::Equal, required_count),
        Requirement::compare(values.member.clone(), Relation::AtLeast, low),
        Requirement::compare(values.member.clone(), Relation::AtMost, high),
        Requirement::Property(Property::Unique, values),
    ]
}

/// Returns the error for a function that is unknown, or that was given the wrong arguments.
fn call_error(name: &str, offset: usize) -> LineError {
    let mut known_names = Vec::new();
    for (known, example) in NUMBER_FUNCTIONS.into_iter().chain(PROPERTIES) {
        if known == name {
            let message =
                format!("`{name}` cannot take these arguments; write it as in `{example}`");
            return LineError::new(offset, message);
        }
        known_names.push(known);
    }
    let hint = if name == "len" {
        "write `.length` after the list".to_owned()
    } else {
        suggest(name, known_names)
    };
    LineError::new(offset, format!("there is no function `{name}`; {hint}"))
}
