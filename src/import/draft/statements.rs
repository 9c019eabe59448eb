//! Chooses the file from which a new problem takes its examples and constraints.
//!
//! A problem's folder may have several texts, such as a README, its translation, and comments in
//! the solutions. Only one of them is used.
//!
//! An interface says how a solution is called: as a function, as a class or as a whole program.

use std::cmp::Reverse;

use super::problem_files::ProblemFiles;
use crate::error::Result;
use crate::import::{ExampleOrigin, NamedText, find_examples_in_text};
use crate::problem::Interface;
use crate::statement::{has_constraints_section, is_program_statement};

/// A statement from which at least one example with an answer can be read.
pub struct StatementWithExamples<'a> {
    statement: &'a NamedText,
    /// The number of examples that have an answer.
    pub example_count: usize,
    /// The number of warnings that come from reading the examples.
    pub warning_count: usize,
}

/// Returns the statement or the folder of tests to take the examples from, or `None` if there is
/// nothing to take.
pub fn find_examples(files: &ProblemFiles, interface: &Interface) -> Result<Option<ExampleOrigin>> {
    if interface.is_whole_program() {
        return find_program_examples(files, interface);
    }
    if let Some(best) = find_best(files, interface) {
        return Ok(Some(ExampleOrigin::Text(best.statement.clone())));
    }
    // An article without a usable example is still worth reading if it has constraints to store,
    // or broken examples to report.
    for statement in &files.statements {
        if !is_solution_file(files, statement) && has_rules_or_examples(statement, interface) {
            return Ok(Some(ExampleOrigin::Text(statement.clone())));
        }
    }
    Ok(None)
}

/// Finds the examples of a stdin/stdout problem. A folder of tests is preferred to a statement.
fn find_program_examples(
    files: &ProblemFiles,
    interface: &Interface,
) -> Result<Option<ExampleOrigin>> {
    if let Some(folder) = &files.test_folder {
        return Ok(Some(ExampleOrigin::Folder(folder.clone())));
    }
    let Some(statement) = find_contest_statement(files) else {
        return Ok(None);
    };
    // This call is made only for its error. If the statement cannot be read at all, the command
    // must fail before the problem is created.
    find_examples_in_text(&statement.text, &statement.path, interface)?;
    Ok(Some(ExampleOrigin::Text(statement.clone())))
}

/// Returns the first text that is the statement of a contest's stdin/stdout problem, if any is.
pub fn find_contest_statement(files: &ProblemFiles) -> Option<&NamedText> {
    files
        .statements
        .iter()
        .find(|statement| is_program_statement(&statement.text))
}

/// Returns the statement that has the most examples with an answer, or `None` if no statement has
/// such an example. In a tie, the first statement wins.
pub fn find_best<'a>(
    files: &'a ProblemFiles,
    interface: &Interface,
) -> Option<StatementWithExamples<'a>> {
    files
        .statements
        .iter()
        .filter_map(|statement| count_examples(statement, interface))
        // In a tie, `max_by_key` would return the last statement.
        .min_by_key(|counted| Reverse(counted.example_count))
}

fn count_examples<'a>(
    statement: &'a NamedText,
    interface: &Interface,
) -> Option<StatementWithExamples<'a>> {
    let found = find_examples_in_text(&statement.text, &statement.path, interface).ok()?;
    let example_count = found
        .examples
        .iter()
        .filter(|example| example.expected.is_some())
        .count();
    if example_count == 0 {
        return None;
    }
    Some(StatementWithExamples {
        statement,
        example_count,
        warning_count: found.diagnostics.warnings.len(),
    })
}

fn is_solution_file(files: &ProblemFiles, statement: &NamedText) -> bool {
    files
        .candidates
        .iter()
        .any(|candidate| !candidate.is_block() && candidate.source.path == statement.path)
}

fn has_rules_or_examples(statement: &NamedText, interface: &Interface) -> bool {
    if has_constraints_section(&statement.text) {
        return true;
    }
    let found = find_examples_in_text(&statement.text, &statement.path, interface);
    found.is_ok_and(|found| !found.is_empty())
}
