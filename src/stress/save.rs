//! Stores what was found as a case.

use std::path::PathBuf;

use itertools::Itertools;

use super::{Attempt, Search};
use crate::bless::Jury;
use crate::error::{Diagnostics, Result};
use crate::json::case_layout;
use crate::language::Builder;
use crate::model::Value;
use crate::words::{QUIET, Say};
use crate::workspace::Case;

pub struct Saved {
    pub path: PathBuf,
    pub storage: Storage,
}

pub enum Storage {
    /// The id of the case that has the same input.
    Duplicate(String),
    Answered(Value),
    Unanswered,
    ForInteractor,
}

impl Search<'_> {
    pub fn save(
        &self,
        builder: &Builder,
        attempt: &Attempt,
        has_reference: bool,
        say: Say,
        diagnostics: &mut Diagnostics,
    ) -> Result<Saved> {
        let (suite, workspace) = (self.suite, &self.suite.workspace);
        let needs_answer = suite.helpers.need_answers();
        let mut expected = None;
        if needs_answer {
            expected =
                self.answer_to_store(builder, &attempt.input, has_reference, say, diagnostics)?;
        }
        let _lock = workspace.lock()?;
        // Another command may have added cases since we read them.
        let current = workspace.open(&suite.problem.name, QUIET, &mut Diagnostics::default())?;
        let is_same = |case: &&Case| {
            current
                .load(case)
                .is_ok_and(|data| data.input == attempt.input)
        };
        if let Some(same) = current.all_cases().find(is_same) {
            return Ok(Saved {
                path: same.file.path.clone(),
                storage: Storage::Duplicate(same.id.clone()),
            });
        }
        let headline = attempt.headline(&self.cross_check.members);
        let note = format!("from stress, seed {}: {headline}", self.plan.seed);
        let case = case_layout(
            &suite.problem.interface,
            &attempt.input,
            expected.as_ref(),
            Some(&note),
        );
        let stem = if attempt.trouble.is_some() {
            "stress"
        } else {
            "slowest"
        };
        let path = workspace.create_numbered(&suite.folder(), stem, &case.to_file())?;
        let bare = if needs_answer {
            Storage::Unanswered
        } else {
            Storage::ForInteractor
        };
        Ok(Saved {
            path,
            storage: expected.map_or(bare, Storage::Answered),
        })
    }

    /// The reference's answer, or else the one that at least two, and more than half, agree on. The solutions
    /// are asked afresh, because their answers in the search may rest on what earlier inputs left behind.
    fn answer_to_store(
        &self,
        builder: &Builder,
        input: &[Value],
        has_reference: bool,
        say: Say,
        diagnostics: &mut Diagnostics,
    ) -> Result<Option<Value>> {
        let members = &self.cross_check.members;
        let (candidates, min_votes) = if has_reference {
            (vec![members[0]], 1)
        } else {
            (
                members
                    .iter()
                    .copied()
                    .filter(|member| member.expects.is_none())
                    .collect_vec(),
                2,
            )
        };
        if candidates.is_empty() {
            return Ok(None);
        }
        Jury::select(builder, self.suite, &candidates, say, diagnostics)?
            .majority_answer(input, min_votes, say)
    }
}
