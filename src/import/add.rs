//! Does the work of `verdikt add`: reads examples and rules from a text, or tests from a folder,
//! and stores them in a problem.
//!
//! The rules are what a statement says besides its examples, such as `1 <= n <= 100` or "in any
//! order". A suite is one problem with its cases, solutions and helper programs.

use std::path::PathBuf;

use super::in_place::{OUTPUT_KEY, make_in_place};
use super::stdin::NamedText;
use super::store::{StoredExamples, store_examples};
use super::store_rules::{StoredRules, store_rules};
use super::test_folder::read_test_folder;
use super::text::find_examples_in_text;
use crate::error::{Diagnostics, Result};
use crate::problem::Problem;
use crate::statement::no_example_error;
use crate::words::Progress;
use crate::workspace::{Suite, Workspace};

/// Where the examples come from.
pub enum ExampleOrigin {
    Text(NamedText),
    /// A folder of `.in` and `.out` files.
    Folder(PathBuf),
}

/// What `add` did.
pub struct AddOutcome {
    /// The problem, as it is after the new keys were added to `problem.json`.
    pub problem: Problem,
    pub stored: StoredExamples,
    pub rules: StoredRules,
}

/// Stores the examples in `origin` as cases of the problem, and the rules in `problem.json`.
/// If `is_strict` is set, a missing compiler or interpreter is an error.
///
/// An example that cannot be stored is an error in `diagnostics`, and the others are still stored.
pub fn add(
    workspace: &Workspace,
    is_strict: bool,
    problem: &str,
    origin: &ExampleOrigin,
    diagnostics: &mut Diagnostics,
    progress: Progress,
) -> Result<AddOutcome> {
    let _lock = workspace.lock()?;
    let mut opened = OpenedSuite::open(workspace, problem, progress)?;
    let interface = &opened.suite.problem.interface;
    let (found, path) = match origin {
        ExampleOrigin::Text(NamedText { path, text }) => {
            (find_examples_in_text(text, path, interface)?, path)
        }
        ExampleOrigin::Folder(folder) => (read_test_folder(folder, interface)?, folder),
    };
    // An output such as `2, nums = [1,2,_]` shows that the answer is a list that the function
    // changes in place. `problem.json` must say so before the examples are stored.
    if let Some(example) = found.in_place {
        make_in_place(&opened.suite, example, path)?;
        opened = opened.reopen(workspace, problem, progress)?;
    }

    let mut rules = match &found.statement {
        Some(text) => store_rules(&opened.suite, text, path, &found.examples, progress)?,
        None => StoredRules::default(),
    };
    // The text gave neither an example nor a rule.
    if found.is_empty() && rules.reading.is_empty() {
        return Err(no_example_error(path, &opened.suite.problem.interface));
    }
    if !rules.added.is_empty() {
        // The new keys, such as `compare`, apply when the examples are compared with stored cases.
        opened = opened.reopen(workspace, problem, progress)?;
    }
    if found.in_place.is_some() {
        // `make_in_place` added this key, so it is reported with the other new keys.
        rules.added.insert(0, OUTPUT_KEY);
    }

    let mut origin_diagnostics = found.diagnostics;
    origin_diagnostics
        .warnings
        .extend(rules.reading.warnings.clone());
    let stored = store_examples(
        &workspace.builder(is_strict),
        &opened.suite,
        found.examples,
        &mut origin_diagnostics,
        progress,
    )?;
    origin_diagnostics.errors.sort_by_key(|error| error.line);
    diagnostics.extend(origin_diagnostics);
    diagnostics.extend(opened.diagnostics);
    Ok(AddOutcome {
        problem: opened.suite.problem,
        stored,
        rules,
    })
}

/// A problem's suite, with the errors and warnings from opening it. They are kept together so that
/// a suite that is opened several times reports them only once.
struct OpenedSuite {
    suite: Suite,
    diagnostics: Diagnostics,
}

impl OpenedSuite {
    fn open(workspace: &Workspace, problem: &str, progress: Progress) -> Result<Self> {
        let mut diagnostics = Diagnostics::default();
        let suite = workspace.open_problem(problem, progress, &mut diagnostics)?;
        Ok(Self { suite, diagnostics })
    }

    /// Opens the suite again after `problem.json` has changed.
    fn reopen(self, workspace: &Workspace, problem: &str, progress: Progress) -> Result<Self> {
        // The old suite is dropped first, so that the cases are never in memory twice.
        drop(self);
        Self::open(workspace, problem, progress)
    }
}
