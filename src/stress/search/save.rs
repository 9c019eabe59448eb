//! Stores the input that a search found as a new case, for `--save`.

use std::path::PathBuf;

use super::Search;
use crate::bless::Jury;
use crate::error::{Diagnostics, Result};
use crate::json::case_to_json;
use crate::language::Builder;
use crate::model::Value;
use crate::stress::attempt::Attempt;
use crate::words::{NO_PROGRESS, Progress};
use crate::workspace::{Case, Solution, Suite};

/// Without a reference solution, at least this many solutions must agree on the stored answer.
const MIN_AGREEING_SOLUTIONS: usize = 2;

/// The case file that holds a saved input.
pub struct SavedCase {
    pub path: PathBuf,
    pub outcome: SaveOutcome,
}

/// How to name and describe a new case.
#[derive(Clone, Copy)]
pub struct CaseLabel<'l> {
    /// The file is named `STEM-N.json`.
    pub file_stem: &'l str,
    /// The command that found the input, for the case's note.
    pub command: &'l str,
}

/// What saving an input did.
pub enum SaveOutcome {
    /// Nothing was written, because the case with this id already has the same input.
    Duplicate(String),
    /// The new case expects this answer.
    Answered(Value),
    /// The new case has no expected answer, because no answer could be trusted.
    Unanswered,
    /// The new case needs no expected answer, because an interactor judges it.
    ForInteractor,
}

impl Search<'_> {
    /// Stores the input of `attempt` as a new case, together with an expected answer if there is an
    /// answer that can be trusted. The answer comes from some of the `voters`.
    pub fn save(
        &self,
        builder: &Builder,
        attempt: &Attempt,
        voters: &[&Solution],
        label: CaseLabel,
        progress: Progress,
        diagnostics: &mut Diagnostics,
    ) -> Result<SavedCase> {
        let suite = self.suite;
        let input = &attempt.input;
        let needs_answer = suite.helpers.need_answers();
        let expected = if needs_answer {
            self.trusted_answer(builder, input, voters, progress, diagnostics)?
        } else {
            None
        };

        let workspace = &suite.workspace;
        let _lock = workspace.lock()?;
        // The cases are read again, because another command may have added some during the search.
        let current_suite = workspace.open_problem(
            &suite.problem.name,
            NO_PROGRESS,
            &mut Diagnostics::default(),
        )?;
        if let Some(case) = find_case_with_input(&current_suite, input) {
            return Ok(SavedCase {
                path: case.file.path.clone(),
                outcome: SaveOutcome::Duplicate(case.id.clone()),
            });
        }

        let headline = attempt.headline(&self.cross_check.members);
        let seed = self.options.seed;
        let note = format!("from {}, seed {seed}: {headline}", label.command);
        let interface = &suite.problem.interface;
        let contents =
            case_to_json(interface, input, expected.as_ref(), Some(&note)).to_file_text();
        let path = workspace.create_numbered(&suite.folder(), label.file_stem, &contents)?;
        let outcome = match expected {
            Some(answer) => SaveOutcome::Answered(answer),
            None if needs_answer => SaveOutcome::Unanswered,
            None => SaveOutcome::ForInteractor,
        };
        Ok(SavedCase { path, outcome })
    }

    /// Returns the answer on which more than half of the references agree. Without a reference, it
    /// returns the answer on which more than half of the solutions agree, if those are at least
    /// two. `None` means that there is no such answer.
    ///
    /// The solutions are run again, because their answers during the search may depend on state
    /// that earlier inputs left behind.
    fn trusted_answer(
        &self,
        builder: &Builder,
        input: &[Value],
        voters: &[&Solution],
        progress: Progress,
        diagnostics: &mut Diagnostics,
    ) -> Result<Option<Value>> {
        let mut voters = voters.to_vec();
        let min_votes = if voters.iter().any(|solution| solution.is_reference) {
            voters.retain(|solution| solution.is_reference);
            1
        } else {
            // A solution that is meant to fail has no vote.
            voters.retain(|solution| solution.expects.is_none());
            MIN_AGREEING_SOLUTIONS
        };
        if voters.is_empty() {
            return Ok(None);
        }
        Jury::select(builder, self.suite, &voters, progress, diagnostics)?
            .majority_answer(input, min_votes, progress)
    }
}

fn find_case_with_input<'s>(suite: &'s Suite, input: &[Value]) -> Option<&'s Case> {
    let has_input = |case: &&Case| suite.load(case).is_ok_and(|data| data.input == input);
    suite.all_cases().find(has_input)
}
