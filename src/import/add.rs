//! Gives a problem the examples and the rules in a text, or the tests in a folder.

use std::path::PathBuf;

use super::find_in_text;
use super::in_place::{OUTPUT_KEY, make_in_place};
use super::pairs::find_in_folder;
use super::stdin::Text;
use super::store::{Stored, store};
use super::store_rules::{StoredRules, store_rules};
use crate::error::{Diagnostics, Result};
use crate::problem::Problem;
use crate::statement::example::Findings;
use crate::statement::paste::no_example;
use crate::words::Say;
use crate::workspace::Workspace;

pub enum Examples {
    Text(Text),
    Folder(PathBuf),
}

pub struct Added {
    pub problem: Problem,
    pub stored: Stored,
    pub rules: StoredRules,
}

/// An example that cannot be stored is an error in `diagnostics`, and stops no other.
pub fn add(
    workspace: &Workspace,
    is_strict: bool,
    problem: &str,
    source: &Examples,
    diagnostics: &mut Diagnostics,
    say: Say,
) -> Result<Added> {
    let _lock = workspace.lock()?;
    let open = || -> Result<_> {
        let mut in_workspace = Diagnostics::default();
        Ok((
            workspace.open(problem, say, &mut in_workspace)?,
            in_workspace,
        ))
    };
    let (mut suite, mut in_workspace) = open()?;
    let (findings, path) = match source {
        Examples::Text(Text { path, text }) => {
            (find_in_text(text, path, &suite.problem.interface)?, path)
        }
        Examples::Folder(folder) => (find_in_folder(folder, &suite.problem.interface)?, folder),
    };
    if let Some(example) = findings.in_place {
        make_in_place(&suite, example, path)?;
        // The old suite goes first, so that the cases are never in memory twice.
        drop(suite);
        (suite, in_workspace) = open()?;
    }
    let mut rules = match &findings.statement {
        Some(text) => store_rules(&suite, text, path, &findings.examples, say)?,
        None => StoredRules::default(),
    };
    if findings.is_empty() && rules.reading.is_empty() {
        return Err(no_example(path, &suite.problem.interface));
    }
    if !rules.added.is_empty() {
        // The examples are weighed under the new `compare`.
        drop(suite);
        (suite, in_workspace) = open()?;
    }
    if findings.in_place.is_some() {
        rules.added.insert(0, OUTPUT_KEY);
    }
    let Findings {
        examples,
        diagnostics: mut in_source,
        ..
    } = findings;
    in_source.warnings.extend(rules.reading.warnings.clone());
    let stored = store(
        &workspace.builder(is_strict),
        &suite,
        examples,
        &mut in_source,
        say,
    )?;
    in_source.errors.sort_by_key(|error| error.line);
    diagnostics.absorb(in_source);
    diagnostics.absorb(in_workspace);
    Ok(Added {
        problem: suite.problem,
        stored,
        rules,
    })
}
