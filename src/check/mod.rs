//! Decides whether a solution is ready to submit. This is `verdikt check`.
//!
//! This module runs no solution itself. It calls the code of `verdikt test` and `verdikt stress` in
//! a fixed order, shares one time budget among them, and draws a conclusion from what they report.
//!
//! # Terms
//!
//! - A *candidate* is a solution that the user wants to have checked.
//! - The problem's other solutions run too, but only so that answers can be compared with theirs.
//!   One of them may be a *reference*, whose answers are taken to be right.
//! - A *finding* is an input on which a candidate fails.
//! - A *gap* is a reason why the check may have missed a bug, or why a finding may be no bug.
//!
//! # Method
//!
//! | Step | File | What happens |
//! |---|---|---|
//! | 1 | `builds.rs` | Every program is built |
//! | 2 | `stored_cases.rs` | The stored cases run in order, then each alone, then with run-time checks |
//! | 3 | `searches.rs` | Generated inputs run: ordinary ones, the largest ones, and some with run-time checks |
//! | 4 | `gaps.rs` | What was left untested is listed for each candidate |
//!
//! A candidate's check ends at its first finding, and the other candidates go on.
//!
//! # Invariants
//!
//! - A candidate passes only if it has no finding and no gap. So whatever cuts a check short, such
//!   as an error or a missing compiler, must leave a gap.
//! - A candidate fails only on an input that is known to be valid.
//! - Building does not count against the budget, so every program is built before it is timed.

mod budget;
mod builds;
mod gaps;
mod result;
mod searches;
mod standings;
mod stored_cases;

use std::time::Duration;

use self::budget::Budget;
pub use self::result::{
    CaseFailure, CaseMode, CheckFinding, CheckStatus, Counterexample, FindingKind, FindingSource,
    Gap, SolutionCheck,
};
use self::standings::Standings;
use crate::error::Diagnostics;
use crate::language::Builder;
use crate::words::Progress;
use crate::workspace::{Solution, Suite};

/// The stored cases always run to their end. If they use up the budget, the other steps still get
/// this fraction of it.
const MIN_FRACTION_AFTER_STORED_CASES: f64 = 0.25;

/// The user's choices for `verdikt check`.
pub struct CheckOptions {
    /// The time for one problem, not counting builds.
    pub budget: Duration,
    pub seed: u64,
    /// Whether to store the input of a finding as a new case.
    pub saves_findings: bool,
}

/// The two ways in which a check builds solutions.
#[derive(Clone, Copy)]
pub struct Builders<'b> {
    pub plain: &'b Builder,
    /// Its programs have their language's run-time checks, as under `--sanitize`.
    pub sanitizing: &'b Builder,
}

/// The state of one problem's check while it runs.
struct ProblemCheck<'a, 'b> {
    suite: &'a Suite,
    builders: Builders<'b>,
    options: &'b CheckOptions,
    progress: Progress<'b>,
    diagnostics: &'b mut Diagnostics,
    standings: Standings<'a>,
    budget: Budget,
}

/// Checks the `candidates`, which are solutions of `suite`, and returns a result for each. The
/// list also has any other solution that has a bug or could not be run.
///
/// `diagnostics` must hold only this problem's errors and warnings, because any error there keeps
/// the candidates from passing.
pub fn check_problem<'a>(
    suite: &'a Suite,
    candidates: &[&Solution],
    builders: Builders,
    options: &CheckOptions,
    progress: Progress,
    diagnostics: &mut Diagnostics,
) -> Vec<SolutionCheck<'a>> {
    let mut check = ProblemCheck {
        suite,
        builders,
        options,
        progress,
        diagnostics,
        standings: Standings::new(suite, candidates),
        budget: Budget::new(options.budget),
    };
    check.run();
    let mut standings = check.standings;
    gaps::add_all(suite, &mut standings, !diagnostics.errors.is_empty());
    standings.into_checks()
}

impl ProblemCheck<'_, '_> {
    fn run(&mut self) {
        let members = self.build_solutions();
        self.run_cases_in_order();
        self.budget.keep_at_least(MIN_FRACTION_AFTER_STORED_CASES);
        // A whole program gets a new process for every case anyway.
        if !self.suite.problem.interface.is_whole_program() {
            self.run_cases_again(&self.standings.open_candidates(), CaseMode::Alone);
        }
        let sanitized_members = self.build_sanitized_candidates();
        let sanitized: Vec<_> = sanitized_members.iter().map(|member| member.0).collect();
        self.run_cases_again(&sanitized, CaseMode::Sanitized);

        if self.suite.can_generate_inputs() {
            let result = self.search(members, sanitized_members);
            self.diagnostics.ok_or_record(result);
        }
    }
}
