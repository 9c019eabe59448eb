//! What the rules on a whole program's format have beyond a function's: subscripts that start as written,
//! lists that stand for their items, and sums over the tests.

use std::sync::Arc;

use itertools::Itertools;

use super::operand::Operand;
use super::resolve::{Resolved, Resolver};
use super::syntax::Syntax;
use super::{
    Condition, Constraints, Expr, Operator, Relation, Requirement, Root, RootId, RuleSource,
};
use crate::model::{Function, Param, Signature, Type};

const LETTERS: [&str; 8] = ["i", "j", "k", "l", "p", "q", "r", "s"];

/// The first subscript of a list.
#[derive(Debug, Clone, Copy)]
pub struct FirstSubscript {
    pub first: i64,
    /// How much it rises from one row to the next, as in a triangle.
    pub rise: i64,
}

/// The lists at one depth of a root are as long as this.
#[derive(Debug, Clone)]
pub struct DeclaredLength {
    pub root: RootId,
    pub depth: usize,
    pub length: Expr,
}

impl Constraints {
    pub fn of_format(roots: Vec<Root>, test_count: Option<&str>) -> Self {
        let params = roots
            .iter()
            .map(|root| Param::new(&root.name, root.ty.clone()))
            .collect();
        let signature = Signature::Function(Function::new("main", params, Type::String));
        let mut constraints = Self {
            roots: roots.into(),
            has_format: true,
            ..Self::new(&signature)
        };
        if let Some(name) = test_count {
            let root = constraints.roots.push(Root::new(name, Type::Long));
            let place = constraints.root_place(root);
            constraints.test_count = Some(constraints.places[place].variable);
            let some = Requirement::Condition(Condition::Compare(
                Expr::Place(place),
                Relation::AtLeast,
                Expr::whole(1),
            ));
            constraints
                .add_rule(
                    &Arc::new(RuleSource::line(&format!("{name} >= 1"))),
                    some,
                    true,
                )
                .expect("the first rule clashes with none");
        }
        constraints
    }

    /// A line that the format implies. One such as `|a| == n` ties the lists at a depth of a root.
    pub fn add_line_of_format(
        &mut self,
        line: &str,
        tied: Option<(RootId, usize)>,
    ) -> Result<(), String> {
        let rule = self.rules.next_id();
        self.add_line(line).map_err(|mistake| mistake.message)?;
        self.lines.pop();
        if let (Some((root, depth)), Some(Condition::Compare(.., length))) =
            (tied, self.rules[rule].condition())
        {
            self.declared_lengths.push(DeclaredLength {
                root,
                depth,
                length: length.clone(),
            });
        }
        Ok(())
    }

    /// Letters that are free to be indices.
    pub fn index_letters(&self) -> Vec<String> {
        let letters = LETTERS
            .into_iter()
            .map(str::to_owned)
            .chain(('a'..='z').chain('α'..='ω').map(String::from));
        let is_taken = |letter: &String| {
            ["n", "m"].contains(&&**letter) || self.roots.iter().any(|root| root.name == *letter)
        };
        letters
            .unique()
            .filter(|letter| !is_taken(letter))
            .collect()
    }

    pub(super) fn subscripted_name(&self, root: RootId, path: &[Option<usize>]) -> String {
        let (root, row) = (
            &self.roots[root],
            path.first().copied().flatten().unwrap_or(0) as i64,
        );
        let subscript = |(depth, position): (usize, &Option<usize>)| match position {
            Some(position) => {
                let FirstSubscript { first, rise } = root.origin(depth);
                first
                    .saturating_add(rise * row + *position as i64)
                    .to_string()
            }
            None => LETTERS[depth % LETTERS.len()].to_owned(),
        };
        with_subscripts(
            &root.name,
            &path.iter().enumerate().map(subscript).collect_vec(),
        )
    }

    /// The name of the number that is the length of the lists at a depth, if there is one.
    pub(super) fn count_of(&self, root: RootId, depth: usize) -> Option<&str> {
        let tie = self
            .declared_lengths
            .iter()
            .find(|tie| (tie.root, tie.depth) == (root, depth))?;
        let count = self.variable_at(tie.length.place()?);
        (count.path.is_empty() && !count.is_length).then(|| &*self.roots[count.root].name)
    }
}

pub fn with_subscripts(name: &str, subscripts: &[String]) -> String {
    match subscripts {
        [] => name.to_owned(),
        [only] if only.chars().all(char::is_alphanumeric) => format!("{name}_{only}"),
        _ => format!("{name}_{{{}}}", subscripts.join(",")),
    }
}

impl Root {
    /// A string's characters count from 1, unless the format numbers them.
    pub fn origin(&self, depth: usize) -> FirstSubscript {
        self.first_subscripts
            .get(depth)
            .copied()
            .unwrap_or(FirstSubscript { first: 1, rise: 0 })
    }
}

impl Resolver<'_> {
    /// The subscript of a list's first item.
    pub fn origin_of(&self, list: &Operand) -> Expr {
        let Some(place) = list.expr.place().filter(|_| self.constraints.has_format) else {
            return Expr::whole(0);
        };
        let place = &self.constraints.places[place];
        let FirstSubscript { first, rise } =
            self.constraints.roots[place.root].origin(place.steps.len());
        match place.steps.first() {
            Some(row) if rise != 0 => {
                let risen = Expr::arithmetic(Operator::Multiply, Expr::whole(rise), row.clone());
                Expr::arithmetic(Operator::Add, risen, Expr::whole(first))
            }
            _ => Expr::whole(first),
        }
    }

    /// As [`Self::operand`], where one value is wanted. A format's list then stands for each of its items.
    pub fn single(&mut self, syntax: &Syntax) -> Resolved {
        let mut operand = self.operand(syntax)?;
        while let (true, Type::List(_), Some(place)) = (
            self.constraints.has_format,
            &operand.ty,
            operand.expr.place(),
        ) {
            let letter = LETTERS[self.constraints.places[place].steps.len()];
            operand = self.item(&operand, syntax.at, syntax.at, |resolver| {
                resolver.written_index(letter, syntax.at)
            })?;
        }
        Ok(operand)
    }

    /// What `sum` comes to, if it is of a number that each test has once.
    pub fn sum_over_tests(&mut self, term: &Syntax) -> Option<Operand> {
        let count = self.constraints.variables[self.constraints.test_count?].root;
        self.totals_open += 1;
        let term = self.operand(term);
        self.totals_open -= 1;
        let term = term.ok().filter(|term| {
            term.is_number() && self.constraints.free_indices(&term.expr).is_empty()
        })?;
        let count = Expr::Place(self.constraints.root_place(count));
        Some(Operand {
            expr: Expr::SumOverTests(Box::new([count, term.expr])),
            ..term
        })
    }
}
