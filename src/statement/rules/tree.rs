//! Builds syntax trees of the constraints language, and asks questions of them.
//!
//! The grammar never handles a rule as text. For example, it builds `1 <= nums[i] <= n` as
//! `between(&integer(1), &item(&name("nums"), &name("i")), &name("n"))`.
//!
//! A *path* is a name with any subscripts and fields, such as `grid[i].length`. Its *root* is the
//! name, here `grid`.

use crate::constraints::print::Chain;
use crate::constraints::syntax::{Form, Line, Syntax};
use crate::constraints::{Number, Operator, Relation};

pub fn name(name: &str) -> Syntax {
    Form::Name(name.to_owned()).into()
}

pub fn integer(value: i64) -> Syntax {
    Form::Number(value.into()).into()
}

pub fn text(text: &str) -> Syntax {
    Form::Text(text.to_owned()).into()
}

pub fn list(items: &[Syntax]) -> Syntax {
    Form::List(items.to_vec()).into()
}

pub fn call(function: &str, arguments: &[&Syntax]) -> Syntax {
    let arguments = arguments.iter().copied().cloned().collect();
    Form::Call(function.to_owned(), arguments).into()
}

/// Builds `list[position]`.
pub fn item(list: &Syntax, position: &Syntax) -> Syntax {
    Form::Subscript(operands(list, position)).into()
}

/// Builds `list[i]`, which stands for every item of the list.
pub fn each_item(list: &Syntax) -> Syntax {
    item(list, &name("i"))
}

/// Builds `owner.field`.
pub fn field(owner: &Syntax, field: &str) -> Syntax {
    Form::Field(Box::new(owner.clone()), field.to_owned()).into()
}

/// Builds `owner.length`.
pub fn length(owner: &Syntax) -> Syntax {
    field(owner, "length")
}

pub fn arithmetic(left: &Syntax, operator: Operator, right: &Syntax) -> Syntax {
    Form::Arithmetic(operator, operands(left, right)).into()
}

pub fn compare(left: &Syntax, relation: Relation, right: &Syntax) -> Syntax {
    Form::Compare(relation, operands(left, right)).into()
}

pub fn equal(left: &Syntax, right: &Syntax) -> Syntax {
    compare(left, Relation::Equal, right)
}

/// Builds `low <= value <= high`.
pub fn between(low: &Syntax, value: &Syntax, high: &Syntax) -> Syntax {
    all_of(vec![
        compare(low, Relation::AtMost, value),
        compare(value, Relation::AtMost, high),
    ])
}

/// Builds a chain such as `1 <= a, b <= n`, which must have at least one relation.
pub fn chain(chain: &Chain) -> Syntax {
    all_of(chain.comparisons())
}

/// Builds `value in collection`.
pub fn member_of(value: &Syntax, collection: &Syntax) -> Syntax {
    Form::In(operands(value, collection)).into()
}

/// Builds `value not in collection`.
pub fn not_member_of(value: &Syntax, collection: &Syntax) -> Syntax {
    Form::Not(Box::new(member_of(value, collection))).into()
}

/// Builds `string matches "pattern"`.
pub fn matching(string: &Syntax, pattern: &str) -> Syntax {
    Form::Matches(operands(string, &text(pattern))).into()
}

/// Joins one or more conditions with `and`.
pub fn all_of(mut conditions: Vec<Syntax>) -> Syntax {
    if conditions.len() == 1 {
        return conditions.remove(0);
    }
    Form::All(conditions).into()
}

/// Joins one or more conditions with `or`.
pub fn any_of(mut conditions: Vec<Syntax>) -> Syntax {
    if conditions.len() == 1 {
        return conditions.remove(0);
    }
    Form::Any(conditions).into()
}

/// Makes each condition a line of the constraints language.
pub fn lines_of(conditions: Vec<Syntax>) -> Vec<Line> {
    conditions.into_iter().map(Line::Rule).collect()
}

fn operands(left: &Syntax, right: &Syntax) -> Box<[Syntax; 2]> {
    Box::new([left.clone(), right.clone()])
}

/// Returns every node of the syntax trees in a line.
pub fn nodes_of(line: &Line) -> Vec<&Syntax> {
    match line {
        Line::Rule(rule) | Line::Before(_, rule) => rule.descendants(),
        Line::Let(head, rest) | Line::For(head, rest) => {
            [head.descendants(), rest.descendants()].concat()
        }
    }
}

impl Syntax {
    pub fn as_name(&self) -> Option<&str> {
        match &self.form {
            Form::Name(name) => Some(name),
            _ => None,
        }
    }

    pub fn is_name(&self, name: &str) -> bool {
        self.as_name() == Some(name)
    }

    /// Returns the value of a whole number that is written as plain digits.
    pub fn as_integer(&self) -> Option<i64> {
        match self.form {
            Form::Number(Number::Integer(value)) => value.try_into().ok(),
            _ => None,
        }
    }

    /// Returns the contents of a quoted string or character.
    pub fn as_text(&self) -> Option<&str> {
        match &self.form {
            Form::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Returns the list and the position in `list[position]`.
    pub fn as_item(&self) -> Option<(&Self, &Self)> {
        match &self.form {
            Form::Subscript(sides) => Some((&sides[0], &sides[1])),
            _ => None,
        }
    }

    /// Returns the list in `list[i]`, if the position is exactly the given index.
    pub fn list_at(&self, index: &str) -> Option<&Self> {
        match self.as_item() {
            Some((list, position)) if position.is_name(index) => Some(list),
            _ => None,
        }
    }

    /// Returns the owner in `owner.field`, if the field is the given one.
    pub fn as_field(&self, wanted: &str) -> Option<&Self> {
        match &self.form {
            Form::Field(owner, field) if field == wanted => Some(owner),
            _ => None,
        }
    }

    /// Returns the arguments, if this is a call of the given function.
    pub fn as_call(&self, wanted: &str) -> Option<&[Self]> {
        match &self.form {
            Form::Call(function, arguments) if function == wanted => Some(arguments),
            _ => None,
        }
    }

    /// Returns the two operands, if the given operator joins them.
    pub fn as_operation(&self, wanted: Operator) -> Option<(&Self, &Self)> {
        match &self.form {
            Form::Arithmetic(operator, sides) if *operator == wanted => {
                Some((&sides[0], &sides[1]))
            }
            _ => None,
        }
    }

    /// Returns the two sides, if the given relation compares them.
    pub fn as_comparison(&self, wanted: Relation) -> Option<(&Self, &Self)> {
        match &self.form {
            Form::Compare(relation, sides) if *relation == wanted => Some((&sides[0], &sides[1])),
            _ => None,
        }
    }

    /// Returns the name that a path starts with, such as `grid` in `grid[i].length`. A formula has
    /// no root.
    pub fn root(&self) -> Option<&str> {
        match &self.form {
            Form::Name(name) => Some(name),
            Form::Subscript(sides) => sides[0].root(),
            Form::Field(owner, _) => owner.root(),
            _ => None,
        }
    }

    /// Returns `true` for `2`, `-1` and `2 * n`, and `false` for `n * 2`.
    pub fn starts_with_number(&self) -> bool {
        match &self.form {
            Form::Number(_) => true,
            Form::Arithmetic(_, sides) => sides[0].starts_with_number(),
            _ => false,
        }
    }

    /// Returns the nodes directly below this one.
    pub fn children(&self) -> &[Self] {
        use Form::*;

        match &self.form {
            Number(_) | Text(_) | Name(_) => &[],
            List(parts) | Call(_, parts) | All(parts) | Any(parts) => parts,
            Subscript(sides)
            | Arithmetic(_, sides)
            | Compare(_, sides)
            | In(sides)
            | Matches(sides) => &sides[..],
            Bars(inner) | Field(inner, _) | Not(inner) => std::slice::from_ref(inner),
        }
    }

    fn children_mut(&mut self) -> &mut [Self] {
        use Form::*;

        match &mut self.form {
            Number(_) | Text(_) | Name(_) => &mut [],
            List(parts) | Call(_, parts) | All(parts) | Any(parts) => parts,
            Subscript(sides)
            | Arithmetic(_, sides)
            | Compare(_, sides)
            | In(sides)
            | Matches(sides) => &mut sides[..],
            Bars(inner) | Field(inner, _) | Not(inner) => std::slice::from_mut(inner),
        }
    }

    /// Returns this node and every node below it, from left to right.
    pub fn descendants(&self) -> Vec<&Self> {
        let mut found = Vec::new();
        let mut waiting = vec![self];
        while let Some(node) = waiting.pop() {
            found.push(node);
            waiting.extend(node.children().iter().rev());
        }
        found
    }

    /// Returns whether the name occurs anywhere in the tree.
    pub fn mentions(&self, name: &str) -> bool {
        self.is_name(name) || self.children().iter().any(|child| child.mentions(name))
    }

    /// Returns a copy in which each name is replaced, unless `replacement` returns `None` for it.
    pub fn with_names(&self, replacement: &dyn Fn(&str) -> Option<Self>) -> Self {
        let mut copy = self.clone();
        copy.replace_names(replacement);
        copy
    }

    fn replace_names(&mut self, replacement: &dyn Fn(&str) -> Option<Self>) {
        if let Some(name) = self.as_name() {
            if let Some(replaced) = replacement(name) {
                *self = replaced;
            }
        } else if self.as_call("calls").is_none() {
            // The arguments of `calls` are methods, even if a parameter has the same name.
            for child in self.children_mut() {
                child.replace_names(replacement);
            }
        }
    }

    /// Returns a copy in which one name is replaced.
    pub fn with_name(&self, name: &str, replacement: &Self) -> Self {
        self.with_names(&|found| {
            if found == name {
                Some(replacement.clone())
            } else {
                None
            }
        })
    }
}
