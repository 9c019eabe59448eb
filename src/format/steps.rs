//! Describes how a program reads one test of a format, so that code can be written from it in any language.
//!
//! A *format* describes the input of a stdin/stdout problem. It is a tree of *fields*, which each
//! stand for one word of the input, and *repeats*, which are loops. The [`ReadStep`]s have the same
//! loops, and add what a program needs: the creation of each list before it is filled. For `m`,
//! `u_1 v_1`, `...`, `u_m v_m`, they are:
//!
//! ```text
//! m = word
//! u = new list of length m
//! v = new list of length m
//! for i in 0..m:
//!     u[i] = word
//!     v[i] = word
//! ```
//!
//! # Invariants
//!
//! - The steps give the same values as [`Format::read`] does.
//! - In a step, every subscript and every loop counts from 0, wherever the format starts to count.
//! - In a step, a counter is the depth of its loop. The outermost loop has the counter 0.

use super::Format;
use super::formula::{FormulaTerm, IntegerFormula, Reference};
use super::layout::{FormatField, FormatPart, QueryKind, Repeat};
use super::variables::VariableRole;
use crate::model::Type;

/// One statement of a program that reads a test.
pub enum ReadStep {
    /// Creates a list whose items are all missing. With several lengths, it is a list of such lists.
    NewList {
        target: Reference,
        lengths: Vec<IntegerFormula>,
    },
    Word(WordStep),
    Loop {
        counter: usize,
        length: IntegerFormula,
        body: Vec<ReadStep>,
    },
    /// Runs the branch that the first word of a query selects. An earlier step has read that word into `kind`.
    Query {
        kind: Reference,
        branches: Vec<QueryBranch>,
    },
}

/// Reads one word of the input into `target`.
pub struct WordStep {
    pub target: Reference,
    pub ty: Type,
    /// The character that ends the word instead of a space, such as the `:` in `hh:mm`.
    pub separator: Option<char>,
    /// The length of a string such as `c_1...c_n`. If that is 0, the input has no word for the string.
    pub length: Option<IntegerFormula>,
}

/// The steps for the queries that start with `word`.
pub struct QueryBranch {
    pub word: String,
    pub steps: Vec<ReadStep>,
}

impl Format {
    /// Returns the steps that read one test. Returns `None` if the length of a list is not known when the list
    /// must be created, as for a triangle that is written column by column.
    pub fn read_steps(&self) -> Option<Vec<ReadStep>> {
        let mut planner = StepPlanner {
            format: self,
            loops: Vec::new(),
            created_lists: Vec::new(),
        };
        planner.block(&self.parts)
    }

    /// Returns whether the format has a query with a field, such as the `x` in `query = 1 x | 2`.
    pub fn has_queries(&self) -> bool {
        let mut variables = self.variables.iter();
        variables.any(|variable| variable.query_field.is_some())
    }
}

struct StepPlanner<'a> {
    format: &'a Format,
    /// The repeats around the current part, with the outermost first.
    loops: Vec<&'a Repeat>,
    /// The lists that exist when the program gets to the current part.
    created_lists: Vec<Reference>,
}

impl<'a> StepPlanner<'a> {
    /// Returns the steps of the whole test, of a loop's body, or of one kind of query.
    fn block(&mut self, parts: &'a [FormatPart]) -> Option<Vec<ReadStep>> {
        let outer_list_count = self.created_lists.len();
        let mut steps = Vec::new();
        self.add_parts(parts, &mut steps)?;
        // A list that this block created is not known to exist after the block.
        self.created_lists.truncate(outer_list_count);
        Some(steps)
    }

    fn add_parts(&mut self, parts: &'a [FormatPart], steps: &mut Vec<ReadStep>) -> Option<()> {
        for part in parts {
            match part {
                FormatPart::Line(parts) => self.add_parts(parts, steps)?,
                FormatPart::Field(field) => {
                    self.add_lists(field, usize::MAX, steps)?;
                    steps.push(ReadStep::Word(self.word(field)?));
                }
                FormatPart::Repeat(repeat) => self.add_loop(repeat, part, steps)?,
                FormatPart::Query(field, kinds) => {
                    // A field of a query is a list with an item for every query, whatever its kind.
                    for inner_field in part.fields() {
                        self.add_lists(inner_field, field.reference.subscripts.len(), steps)?;
                    }
                    steps.push(ReadStep::Word(self.word(field)?));
                    steps.push(self.query(field, kinds)?);
                }
                FormatPart::Ellipsis(_) => {}
            }
        }
        Some(())
    }

    /// Adds a loop, after the lists that the loop fills. `part` is the part that holds `repeat`.
    fn add_loop(
        &mut self,
        repeat: &'a Repeat,
        part: &FormatPart,
        steps: &mut Vec<ReadStep>,
    ) -> Option<()> {
        for field in part.fields() {
            self.add_lists(field, usize::MAX, steps)?;
        }
        let counter = self.loops.len();
        let length = self.formula(&repeat.last.minus(&repeat.first).plus_constant(1))?;
        self.loops.push(repeat);
        let body = self.block(&repeat.body)?;
        self.loops.pop();
        steps.push(ReadStep::Loop {
            counter,
            length,
            body,
        });
        Some(())
    }

    fn query(&mut self, field: &FormatField, kinds: &'a [QueryKind]) -> Option<ReadStep> {
        let mut branches = Vec::new();
        for kind in kinds {
            branches.push(QueryBranch {
                word: kind.word.clone(),
                steps: self.block(&kind.parts)?,
            });
        }
        Some(ReadStep::Query {
            kind: self.item(&field.reference)?,
            branches,
        })
    }

    /// Creates the missing lists that will hold a field. A list can be created once the loops for
    /// its own subscripts have started. For `a_{i,j}`, `a` is created outside both loops, and `a_i`
    /// inside the loop over `i`. At most `max_depth` levels of lists are created, and `usize::MAX`
    /// means all levels.
    fn add_lists(
        &mut self,
        field: &FormatField,
        max_depth: usize,
        steps: &mut Vec<ReadStep>,
    ) -> Option<()> {
        let reference = &field.reference;
        let variable = &self.format.variables[reference.variable];
        let dimensions = &variable.dimensions[..variable.list_depth()];
        let is_transposed = self.is_transposed(reference);
        for depth in 0..dimensions.len().min(max_depth) {
            let Some(target) = self.outer_list(reference, depth) else {
                break;
            };
            if !self.created_lists.contains(&target) {
                // In `a_{j,i}`, every round of the outer loop adds to every row, so all rows are created at once.
                let end = if is_transposed {
                    dimensions.len()
                } else {
                    depth + 1
                };
                let mut lengths = Vec::new();
                for dimension in &dimensions[depth..end] {
                    lengths.push(self.formula(&dimension.length)?);
                }
                self.created_lists.push(target.clone());
                steps.push(ReadStep::NewList { target, lengths });
            }
            if is_transposed {
                break;
            }
        }
        Some(())
    }

    /// Returns whether the counters in a field's subscripts come in another order than their loops do.
    fn is_transposed(&self, reference: &Reference) -> bool {
        let depth = self.format.variables[reference.variable].list_depth();
        let counters: Vec<usize> = reference.subscripts[..depth]
            .iter()
            .filter_map(IntegerFormula::as_counter)
            .collect();
        counters_around(&self.format.parts, reference) != Some(counters)
    }

    fn word(&self, field: &FormatField) -> Option<WordStep> {
        let variable = &self.format.variables[field.reference.variable];
        let mut length = None;
        if variable.role == VariableRole::UnspacedString {
            length = Some(self.formula(&variable.dimensions.last()?.length)?);
        }
        Some(WordStep {
            target: self.item(&field.reference)?,
            ty: variable.word_type.clone(),
            separator: field.separator,
            length,
        })
    }

    /// Takes a reference that leads to one word, and returns it with its subscripts counted from 0.
    fn item(&self, reference: &Reference) -> Option<Reference> {
        let depth = self.format.variables[reference.variable].list_depth();
        self.outer_list(reference, depth)
    }

    /// Returns what the first `depth` subscripts of a reference lead to, with those subscripts counted from 0.
    /// Returns `None` if one of them needs a loop that has not started.
    fn outer_list(&self, reference: &Reference, depth: usize) -> Option<Reference> {
        let dimensions = &self.format.variables[reference.variable].dimensions;
        let mut subscripts = Vec::new();
        for (subscript, dimension) in reference.subscripts[..depth].iter().zip(dimensions) {
            subscripts.push(self.formula(&subscript.minus(&dimension.first))?);
        }
        Some(Reference {
            subscripts,
            ..reference.clone()
        })
    }

    /// Converts a formula, so that its counters and subscripts count from 0. Returns `None` if the formula needs a
    /// loop that has not started.
    fn formula(&self, formula: &IntegerFormula) -> Option<IntegerFormula> {
        let mut sum = IntegerFormula::from(formula.constant());
        for (factor, term) in formula.terms() {
            sum = sum.plus_multiple(*factor, &self.term(term)?);
        }
        Some(sum)
    }

    fn term(&self, term: &FormulaTerm) -> Option<IntegerFormula> {
        let converted = match term {
            FormulaTerm::Counter(counter) => {
                let depth = self
                    .loops
                    .iter()
                    .position(|repeat| repeat.counter == *counter)?;
                // The format's counter starts at `first` and the step's counter at 0, so the
                // format's counter becomes `first` plus the step's counter.
                let first = self.formula(&self.loops[depth].first)?;
                return Some(first.plus_multiple(1, &FormulaTerm::Counter(depth).into()));
            }
            FormulaTerm::Value(reference) => FormulaTerm::Value(self.item(reference)?),
            FormulaTerm::Length(reference) => FormulaTerm::Length(self.item(reference)?),
            FormulaTerm::Operation(operator, sides) => {
                let sides = [self.formula(&sides[0])?, self.formula(&sides[1])?];
                FormulaTerm::Operation(*operator, Box::new(sides))
            }
        };
        Some(converted.into())
    }
}

/// Returns the counters of the repeats around the field with this reference, with the outermost first. Returns `None`
/// if the parts do not have the field.
fn counters_around(parts: &[FormatPart], reference: &Reference) -> Option<Vec<usize>> {
    parts.iter().find_map(|part| match part {
        FormatPart::Field(field) | FormatPart::Query(field, _) if field.reference == *reference => {
            Some(Vec::new())
        }
        FormatPart::Query(_, kinds) => kinds
            .iter()
            .find_map(|kind| counters_around(&kind.parts, reference)),
        FormatPart::Line(parts) => counters_around(parts, reference),
        FormatPart::Repeat(repeat) => {
            let mut counters = counters_around(&repeat.body, reference)?;
            counters.insert(0, repeat.counter);
            Some(counters)
        }
        FormatPart::Field(_) | FormatPart::Ellipsis(_) => None,
    })
}
