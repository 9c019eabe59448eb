//! The rules that have been read so far, and the check that each new rule must pass.
//!
//! A line is accepted only if the constraints language takes it and every known input meets it.
//! This check is what makes a misread sentence harmless in most cases: the examples break it, and
//! it is reported as unread.
//!
//! To *state* a rule is to add it to the problem's constraints. A rule is *unread* if it could not
//! be translated into constraints. The user is shown such rules.
//!
//! A *line* is one line of `constraints` in `problem.json`, and a *node* is a part of its syntax
//! tree.

use super::tree::{equal, nodes_of};
use crate::constraints::print::LineNotation;
use crate::constraints::syntax::{Line, Syntax};
use crate::constraints::{Constraints, Relation};
use crate::model::{Class, Value};

/// Trying a line copies all the lines before it, which is slow, so the number of tries is limited.
/// Later lines stay unread.
const MAX_TRIES: usize = 300;

/// Inputs that are known to be valid, such as the statement's examples.
#[derive(Clone, Copy)]
pub struct KnownInputs<'a> {
    /// The values of each call of a function, or of each sub-test in the inputs of a whole program.
    pub tests: &'a [&'a [Value]],
    /// The same tests of a whole program, grouped by input, to check a sum over the tests of one
    /// input.
    pub tests_by_input: &'a [Vec<&'a [Value]>],
}

/// The lines that have been accepted, in the names of the constraints language.
pub struct StatedRules<'a> {
    lines: Vec<Line>,
    /// The same lines, compiled so that they can check an input.
    constraints: Constraints,
    known: KnownInputs<'a>,
    tries: usize,
}

/// An earlier state of [`StatedRules`], to which it can return.
pub struct Checkpoint {
    line_count: usize,
    constraints: Constraints,
}

impl<'a> StatedRules<'a> {
    /// Starts from `constraints` that have no lines yet, though they may have the rules of a
    /// format.
    pub fn new(constraints: Constraints, known: KnownInputs<'a>) -> Self {
        Self {
            lines: Vec::new(),
            constraints,
            known,
            tries: 0,
        }
    }

    /// Adds the line unless it is stated already. Returns `false` if the line is not accepted.
    pub fn add(&mut self, line: Line) -> bool {
        if self.lines.contains(&line) || self.repeats_definition(&line) {
            return true;
        }
        self.tries += 1;
        let Some(extended) = self.extended_by(&line) else {
            return false;
        };
        self.constraints = extended;
        self.lines.push(line);
        true
    }

    /// Returns whether the line is `nums.length == n` after `let n = nums.length`.
    fn repeats_definition(&self, line: &Line) -> bool {
        self.lines.iter().any(|earlier| match (earlier, line) {
            (Line::Let(name, meaning), Line::Rule(rule)) => *rule == equal(meaning, name),
            _ => false,
        })
    }

    /// Returns whether the line would be accepted, without adding it.
    pub fn would_accept(&self, line: &Line) -> bool {
        self.extended_by(line).is_some()
    }

    /// Returns the constraints with one more line, or `None` if the line is not accepted.
    fn extended_by(&self, line: &Line) -> Option<Constraints> {
        if self.tries > MAX_TRIES {
            return None;
        }
        let mut extended = self.constraints.clone();
        // The line is stored as text, so that text is parsed and checked here.
        extended.add_line(&self.notation().print(line)).ok()?;

        let first_new_rule = self.constraints.rules.next_id();
        for test in self.known.tests {
            if extended
                .first_violated_rule(test, |rule| rule >= first_new_rule)
                .is_some()
            {
                return None;
            }
        }
        for tests in self.known.tests_by_input {
            if extended.violation_across_tests(tests).is_some() {
                return None;
            }
        }
        Some(extended)
    }

    fn notation(&self) -> LineNotation {
        if self.constraints.has_format {
            LineNotation::Contest
        } else {
            LineNotation::Function
        }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            line_count: self.lines.len(),
            constraints: self.constraints.clone(),
        }
    }

    /// Removes the lines that were added since the checkpoint.
    pub fn restore(&mut self, checkpoint: Checkpoint) {
        self.lines.truncate(checkpoint.line_count);
        self.constraints = checkpoint.constraints;
    }

    /// Returns the lines as `problem.json` stores them.
    pub fn print(&self) -> Vec<String> {
        self.lines
            .iter()
            .filter(|line| !self.is_unused_name(line))
            .map(|line| self.notation().print(line))
            .collect()
    }

    /// Returns whether the line only gives a name to a size that no rule is about, as in an unused
    /// `let n = nums.length`.
    fn is_unused_name(&self, line: &Line) -> bool {
        let Line::Let(name, meaning) = line else {
            return false;
        };
        // `let n = grid[i].length` is a rule in itself, as it makes all rows equally long.
        let is_about_rows = meaning
            .descendants()
            .iter()
            .any(|node| node.as_item().is_some());
        let uses = self.nodes().filter(|node| *node == name).count();
        // A name with one use occurs only in its own `let`.
        name.as_name().is_some() && !is_about_rows && uses == 1
    }

    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// Returns every node of every line.
    pub fn nodes(&self) -> impl Iterator<Item = &Syntax> {
        self.lines.iter().flat_map(nodes_of)
    }

    /// Returns whether some line has this condition or value anywhere in it.
    pub fn contains(&self, part: &Syntax) -> bool {
        self.nodes().any(|node| node == part)
    }

    /// Returns whether some line is exactly this condition.
    pub fn has_rule(&self, condition: &Syntax) -> bool {
        self.lines
            .iter()
            .any(|line| matches!(line, Line::Rule(rule) if rule == condition))
    }

    /// Returns whether some line calls one of these functions, such as `unique`.
    pub fn calls_any(&self, functions: &[&str]) -> bool {
        self.nodes().any(|node| {
            functions
                .iter()
                .any(|function| node.as_call(function).is_some())
        })
    }

    /// Returns whether there is a line `let name = meaning`.
    pub fn defines(&self, name: &Syntax, meaning: &Syntax) -> bool {
        self.lines
            .contains(&Line::Let(name.clone(), meaning.clone()))
    }

    /// Returns whether some line compares the two values with `==`, in either order.
    pub fn equates(&self, one: &Syntax, other: &Syntax) -> bool {
        self.contains(&equal(one, other)) || self.contains(&equal(other, one))
    }

    /// Returns whether some line gives the value a name, or says that it is equal to something.
    pub fn determines(&self, value: &Syntax) -> bool {
        let is_named = |line: &Line| matches!(line, Line::Let(_, meaning) if meaning.descendants().contains(&value));
        let is_equated = |node: &Syntax| {
            node.as_comparison(Relation::Equal).is_some() && node.children().contains(value)
        };
        self.lines.iter().any(is_named) || self.nodes().any(is_equated)
    }

    pub fn has_known_inputs(&self) -> bool {
        !self.known.tests.is_empty()
    }

    /// Returns the class that the rules are about, or `None` for a function or a whole program.
    pub fn class(&self) -> Option<&Class> {
        self.constraints.class()
    }

    /// Returns whether one input holds several sub-tests.
    pub fn has_several_tests(&self) -> bool {
        self.constraints.test_count.is_some()
    }

    /// Returns the name of the list that says which kind each query is, if the format has several
    /// kinds.
    pub fn list_of_query_kinds(&self) -> Option<&str> {
        // The roots are the variables of the input.
        let roots = &self.constraints.roots;
        let (list, _) = roots
            .iter()
            .find_map(|root| root.only_in_queries.as_ref())?;
        Some(&roots[*list].name)
    }

    /// Returns the kinds of query that have this value, or `None` if it does not depend on the
    /// kind.
    pub fn query_kinds_with(&self, name: &str) -> Option<&[Value]> {
        let root = self
            .constraints
            .roots
            .iter()
            .find(|root| root.name == name)?;
        let (_, kinds) = root.only_in_queries.as_ref()?;
        Some(kinds)
    }

    /// Returns whether a format gives two lists the same length.
    pub fn format_gives_same_length(&self, one: &str, other: &str) -> bool {
        let Constraints {
            roots,
            declared_lengths,
            ..
        } = &self.constraints;
        let length_of = |list: &str| {
            let declared = declared_lengths
                .iter()
                .find(|declared| roots[declared.root].name == list)?;
            Some(&declared.length)
        };
        length_of(one) == length_of(other)
    }
}
