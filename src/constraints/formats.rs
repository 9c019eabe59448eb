//! Sets up the constraints of a stdin/stdout problem, whose input is described by a format such as `n`,
//! `a_1 ... a_n`.
//!
//! The values of the format become the roots (the top-level values that a constraint can refer to). The format also
//! implies some constraint lines, such as `|a| == n`, which are added before the user's own lines.

use std::sync::Arc;

use super::Constraints;
use super::expr::{Condition, Expr};
use super::ids::RootId;
use super::names::SUBSCRIPT_LETTERS;
use super::number::Relation;
use super::resolve::SIZE_LETTERS;
use super::roots::Root;
use super::rule::{Requirement, RuleSource};
use crate::model::{Function, Param, Signature, Type};

/// The length that a format gives all lists at one depth of a root.
#[derive(Debug, Clone)]
pub struct DeclaredLength {
    pub root: RootId,
    /// This is 0 for the root itself, 1 for its rows, and so on.
    pub depth: usize,
    pub length: Expr,
}

impl Constraints {
    /// Creates constraints on the values of a format. If an input starts with the number of its tests, `test_count`
    /// is the name for that number, such as `t`.
    pub fn for_format(roots: Vec<Root>, test_count: Option<&str>) -> Self {
        let params = roots
            .iter()
            .map(|root| Param::new(&root.name, root.ty.clone()))
            .collect();
        // `Self::new` needs a signature, so the program is treated as a function that takes the format's
        // values and returns its output as a string.
        let signature = Signature::Function(Function::new("main", params, Type::String));
        let mut constraints = Self::new(&signature);
        constraints.roots = roots.into();
        constraints.has_format = true;
        if let Some(name) = test_count {
            constraints.add_test_count(name);
        }
        constraints
    }

    fn add_test_count(&mut self, name: &str) {
        let root = self.roots.push(Root::new(name, Type::Long));
        let place = self.root_place(root);
        self.test_count = Some(self.places[place].variable);

        let source = Arc::new(RuleSource::from_line(&format!("{name} >= 1")));
        let at_least_one =
            Requirement::compare(Expr::Place(place), Relation::AtLeast, Expr::integer(1));
        self.add_implied_rule(&source, at_least_one)
            .expect("the first rule has no other rule to contradict");
    }

    /// Adds a line that the format implies. Unlike a user's line, it is not recorded in `self.lines`.
    pub fn add_format_line(&mut self, line: &str) -> Result<(), String> {
        self.add_rules_of_line(line).map_err(|error| error.message)
    }

    /// Adds a line of the form `|a| == n`, which gives the length of the lists at one depth of a root.
    pub fn add_format_length(
        &mut self,
        line: &str,
        root: RootId,
        depth: usize,
    ) -> Result<(), String> {
        // This is the id that the line's rule will get. The right side of that rule is the length.
        let rule = self.rules.next_id();
        self.add_format_line(line)?;
        if let Some(Condition::Compare(_, _, length)) = self.rules[rule].condition() {
            let length = length.clone();
            self.declared_lengths.push(DeclaredLength {
                root,
                depth,
                length,
            });
        }
        Ok(())
    }

    /// Returns the letters that a line can use as indices, with the most usual letters first.
    pub fn index_letters(&self) -> Vec<String> {
        let usual = SUBSCRIPT_LETTERS.map(String::from);
        let others = ('a'..='z').chain('α'..='ω').map(String::from);
        let mut letters = Vec::new();
        for letter in usual.into_iter().chain(others) {
            let is_size = SIZE_LETTERS.contains(&letter.as_str());
            let is_root = self.roots.iter().any(|root| root.name == letter);
            if !is_size && !is_root && !letters.contains(&letter) {
                letters.push(letter);
            }
        }
        letters
    }
}
