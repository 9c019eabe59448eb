//! Builds the programs of a check, before their time is measured.
//!
//! A *candidate* is a solution that is being checked. A *member* is a solution together with its
//! built program, as a search needs it.

use super::ProblemCheck;
use super::result::{CheckFinding, Gap};
use crate::error::Error;
use crate::judge::{Referee, Validator};
use crate::language::BuildError;
use crate::stress::{Member, build_all};

impl<'a> ProblemCheck<'a, '_> {
    /// Builds every solution that is not meant to fail, and returns those that can run.
    pub(super) fn build_solutions(&mut self) -> Vec<Member<'a>> {
        let standings = self.standings.all.iter();
        let solutions: Vec<_> = standings.map(|standing| standing.check.solution).collect();
        (self.progress)(format_args!("building"));
        let results = build_all(self.builders.plain, self.suite, &solutions);
        // These two builds only fill the cache. If one fails, judging reports the error.
        let _ = Referee::build(self.builders.plain, self.suite);
        let _ = Validator::build(self.builders.plain, self.suite);

        let mut members = Vec::new();
        for (solution, result) in solutions.into_iter().zip(results) {
            let standing = self.standings.of(solution);
            match result {
                Ok(program) => {
                    standing.is_unchecked = program.is_unchecked;
                    members.push((solution, program));
                }
                Err(BuildError::Compile(output)) => {
                    standing.add_finding(CheckFinding::from_compiler_output(output));
                }
                Err(BuildError::Unavailable(reason)) => standing.mark_not_run(Gap::NotRun(reason)),
                Err(BuildError::Other(error)) => {
                    standing.mark_not_run(Gap::Error);
                    self.diagnostics.errors.push(error);
                }
            }
        }
        members
    }

    /// Builds the candidates that are still being checked with run-time checks, and returns those
    /// that can run.
    pub(super) fn build_sanitized_candidates(&mut self) -> Vec<Member<'a>> {
        let candidates = self.standings.open_candidates();
        (self.progress)(format_args!("building with run-time checks"));
        let results = build_all(self.builders.sanitizing, self.suite, &candidates);
        let mut members = Vec::new();
        for (candidate, result) in candidates.into_iter().zip(results) {
            match result {
                Ok(program) => members.push((candidate, program)),
                Err(error) => {
                    let gaps = &mut self.standings.of(candidate).check.gaps;
                    gaps.push(Gap::NotSanitized(Error::from(error).message));
                }
            }
        }
        members
    }
}
