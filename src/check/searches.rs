//! Runs the solutions of a check on generated inputs, and decides whose failure each finding is.
//!
//! A *candidate* is a solution that is being checked. A *member* is a solution in a search, where it
//! is identified by its index.
//!
//! The work has five steps, and each gets a fraction of the time that is left:
//!
//! 1. A short search for a failure. Most bugs show here, within a second.
//! 2. A search for the slowest input, among the largest ones.
//! 3. For each candidate alone, a search with run-time checks.
//! 4. If a candidate came near the time limit, the search of step 2 goes on.
//! 5. If there are answers to compare, the search of step 1 goes on until the time is up.

use std::rc::Rc;
use std::time::{Duration, Instant};

use super::ProblemCheck;
use super::gaps::doubts_about;
use super::result::{CheckFinding, Counterexample, Gap};
use super::standings::Trust;
use crate::error::Result;
use crate::stress::{
    Attempt, CaseLabel, Finding, Goal, Member, Search, SearchFailure, SearchOptions,
};

const FIRST_SEARCH_FRACTION: f64 = 0.15;
const LARGEST_INPUTS_FRACTION: f64 = 0.4;
/// If no answers can be compared, step 5 is left out, and step 2 gets its time.
const LARGEST_INPUTS_FRACTION_IF_NOT_COMPARING: f64 = 0.8;
/// In C and C++, run-time checks find many bugs that nothing else would. The other languages
/// already check every index, so step 3 adds little for them.
const SANITIZED_FRACTION_IF_UNCHECKED: f64 = 0.35;
const SANITIZED_FRACTION: f64 = 0.05;
/// A candidate is near the time limit if a run took longer than the limit divided by this.
const NEAR_LIMIT_DIVISOR: u32 = 3;
const NEAR_LIMIT_FRACTION: f64 = 0.6;
/// One solution's failure on an input can hide another's, so that input must run again. A step
/// therefore gets at least this fraction of the whole budget after each finding.
const MIN_FRACTION_AFTER_FINDING: f64 = 0.03;
/// If the time runs out before this many inputs of step 2, too few shapes of input were timed.
const MIN_TIMED_INPUTS: u64 = 8;
const SHRINK_TIME: Duration = Duration::from_secs(3);
const SAVED_CASE_LABEL: CaseLabel = CaseLabel {
    file_stem: "check",
    command: "check",
};

/// A search, and whether its programs have run-time checks.
struct RunningSearch<'a> {
    search: Search<'a>,
    is_sanitized: bool,
}

impl<'a> ProblemCheck<'a, '_> {
    /// Runs the five steps. `sanitized` has the candidates' builds with run-time checks.
    pub(super) fn search(
        &mut self,
        mut members: Vec<Member<'a>>,
        sanitized: Vec<Member<'a>>,
    ) -> Result<()> {
        if self.standings.open_candidates().is_empty() {
            return Ok(());
        }
        members.retain(|(solution, _)| self.standings.of(solution).is_trusted());
        let mut main = RunningSearch {
            search: self.new_search(members)?,
            is_sanitized: false,
        };
        let solutions = main.search.cross_check.members.clone();
        for (member, solution) in solutions.iter().enumerate() {
            // Such a solution is there only for its answers.
            if !self.standings.of(solution).is_open() {
                main.search.excuse_limits(member);
            }
        }

        let result = self.run_steps(&mut main, sanitized);
        for (member, solution) in solutions.iter().enumerate() {
            let check = &mut self.standings.of(solution).check;
            check.evidence = main.search.evidence(member).clone();
            check.distinct_inputs = main.search.distinct_input_count();
            if let Some(input_count) = main.search.count_if_all_were_compared(member) {
                // Step 2 has repeated some of those inputs, and they are counted only once.
                check.is_exhaustive = true;
                check.evidence.runs = input_count;
                check.evidence.compared = input_count;
            }
            if main.search.has_unconfirmed_failure(member) {
                check.gaps.push(Gap::Unconfirmed);
            }
        }
        let warnings = main.search.input_warnings();
        self.diagnostics.warnings.extend(warnings);
        result
    }

    fn new_search(&self, members: Vec<Member<'a>>) -> Result<Search<'a>> {
        let options = SearchOptions {
            seed: self.options.seed,
            wants_slowest: false,
            max_size: usize::MAX,
            max_runs: u64::MAX,
            max_time: None,
            shrink_time: SHRINK_TIME,
        };
        Search::build(self.builders.plain, self.suite, members, options)
    }

    fn run_steps(
        &mut self,
        main: &mut RunningSearch<'a>,
        sanitized: Vec<Member<'a>>,
    ) -> Result<()> {
        let time = self.budget.share(FIRST_SEARCH_FRACTION);
        self.run_step(main, Goal::Failure, time)?;

        self.time_largest_inputs(main)?;
        self.search_with_run_time_checks(sanitized)?;
        // Those searches were separate, so the main search does not know what they found.
        self.retire_untrusted_members(&mut main.search);

        if self.has_candidate_near_time_limit(&main.search) {
            self.run_step(main, Goal::Slowest, self.budget.share(NEAR_LIMIT_FRACTION))?;
        }
        if self.can_compare_answers() {
            self.run_step(main, Goal::Failure, self.budget.remaining())?;
        }
        Ok(())
    }

    fn time_largest_inputs(&mut self, main: &mut RunningSearch<'a>) -> Result<()> {
        let time = if self.can_compare_answers() {
            self.budget.share(LARGEST_INPUTS_FRACTION)
        } else {
            self.budget.share(LARGEST_INPUTS_FRACTION_IF_NOT_COMPARING)
        };
        let start = Instant::now();
        let earlier_runs = main.search.runs;
        self.run_step(main, Goal::Slowest, time)?;

        let timed_inputs = main.search.runs - earlier_runs;
        if start.elapsed() >= time && timed_inputs < MIN_TIMED_INPUTS {
            for candidate in self.standings.open_candidates() {
                let gaps = &mut self.standings.of(candidate).check.gaps;
                gaps.push(Gap::TooFewLargeInputs(timed_inputs));
            }
        }
        Ok(())
    }

    /// Returns whether some candidate was so slow that a harder input might exceed the time limit.
    fn has_candidate_near_time_limit(&mut self, search: &Search) -> bool {
        let threshold = self.suite.problem.limits.time / NEAR_LIMIT_DIVISOR;
        for (member, solution) in search.cross_check.members.iter().enumerate() {
            if self.standings.of(solution).is_open()
                && let Some(slowest) = &search.evidence(member).slowest
                && slowest.time > threshold
            {
                return true;
            }
        }
        false
    }

    fn can_compare_answers(&self) -> bool {
        !self.suite.lacks_checker() && !self.standings.lacks_second_solution(self.suite)
    }

    fn search_with_run_time_checks(&mut self, mut members: Vec<Member<'a>>) -> Result<()> {
        members.retain(|(solution, _)| self.standings.of(solution).is_open());
        let member_count = members.len() as f64;
        for (solution, mut program) in members {
            // The raised time limit of such a build could take the whole budget in one run.
            program.limits.time = self.suite.problem.limits.time;
            let mut running = RunningSearch {
                search: self.new_search(vec![(solution, program)])?,
                is_sanitized: true,
            };
            if !self.standings.of(solution).is_unchecked {
                running.search.excuse_limits(0);
                let time = self.budget.share(SANITIZED_FRACTION / member_count);
                self.run_step(&mut running, Goal::Failure, time)?;
                continue;
            }

            // An array that is a little too small overflows only on the largest inputs, so those
            // get half of the time.
            let fraction = SANITIZED_FRACTION_IF_UNCHECKED / member_count / 2.0;
            self.run_step(&mut running, Goal::Slowest, self.budget.share(fraction))?;
            running.search.excuse_limits(0);
            self.run_step(&mut running, Goal::Failure, self.budget.share(fraction))?;
            if running.search.evidence(0).runs == 0 {
                let reason = "no generated input finished in time; raise --time".to_owned();
                let gaps = &mut self.standings.of(solution).check.gaps;
                gaps.push(Gap::NotSanitized(reason));
            }
        }
        Ok(())
    }

    /// Searches for `time`, and records each finding. It ends early if no candidate is left.
    fn run_step(
        &mut self,
        running: &mut RunningSearch<'a>,
        goal: Goal,
        mut time: Duration,
    ) -> Result<()> {
        while self.has_open_candidate(&running.search) {
            let start = Instant::now();
            let search = &mut running.search;
            let finding = self
                .budget
                .spend(|| search.run_for(goal, time, self.progress))?;
            time = time.saturating_sub(start.elapsed());
            let Finding::Counterexample {
                attempt,
                original_size,
                caveat,
            } = finding
            else {
                break;
            };
            if running.is_sanitized && has_run_out_of_resources(&attempt) {
                // Run-time checks cost time, memory and stack, so a lack of those proves nothing.
                break;
            }
            let counterexample = Counterexample {
                solutions: search.cross_check.members.clone(),
                original_size,
                caveat,
                doubts: doubts_about(&attempt, caveat, search),
                is_sanitized: running.is_sanitized,
                saved: None,
                attempt,
            };
            self.record(counterexample, search)?;
            time = time.max(self.budget.part_of_total(MIN_FRACTION_AFTER_FINDING));
        }
        Ok(())
    }

    fn has_open_candidate(&mut self, search: &Search) -> bool {
        let mut solutions = search.cross_check.members.iter();
        solutions.any(|solution| self.standings.of(solution).is_open())
    }

    /// Gives a finding to each solution that is at fault, and takes those solutions out of the
    /// search. A solution that is only slow stays, because its answers are still useful.
    fn record(
        &mut self,
        mut counterexample: Counterexample<'a>,
        search: &mut Search<'a>,
    ) -> Result<()> {
        self.complete(&mut counterexample, search)?;
        let counterexample = Rc::new(counterexample);
        let attempt = &counterexample.attempt;
        let solutions = &counterexample.solutions;

        let suspects = suspects(attempt);
        for &member in &suspects {
            let standing = self.standings.of(solutions[member]);
            standing.add_finding(CheckFinding::from_search(&counterexample, member));
            if standing.trust == Trust::Slow {
                search.excuse_limits(member);
            }
        }
        if attempt.culprits().is_empty() {
            // A majority can be wrong too, so the solutions in it cannot pass.
            for &member in attempt
                .members
                .iter()
                .filter(|member| !suspects.contains(member))
            {
                let gaps = &mut self.standings.of(solutions[member]).check.gaps;
                gaps.push(Gap::Disputed(solutions[suspects[0]].id.clone()));
            }
        }
        self.retire_untrusted_members(search);
        Ok(())
    }

    /// Adds the lines of a crash to a counterexample, and stores its input if the user asked for
    /// that. Both can need builds, so they do not count against the budget.
    fn complete(&mut self, counterexample: &mut Counterexample, search: &mut Search) -> Result<()> {
        let builder = if counterexample.is_sanitized {
            self.builders.sanitizing
        } else {
            self.builders.plain
        };
        let attempt = &mut counterexample.attempt;
        search
            .cross_check
            .add_report_details(builder, &self.suite.problem, attempt)?;
        if self.options.saves_findings && counterexample.doubts.is_empty() {
            let voters = self.standings.trusted();
            let saved = search.save(
                self.builders.plain,
                attempt,
                &voters,
                SAVED_CASE_LABEL,
                self.progress,
                self.diagnostics,
            );
            counterexample.saved = self.diagnostics.ok_or_record(saved);
        }
        Ok(())
    }

    fn retire_untrusted_members(&mut self, search: &mut Search) {
        for (member, solution) in search.cross_check.members.clone().iter().enumerate() {
            if !self.standings.of(solution).is_trusted() {
                search.retire(member);
            }
        }
    }
}

fn has_run_out_of_resources(attempt: &Attempt) -> bool {
    let mut failures = attempt
        .replies
        .iter()
        .filter_map(|reply| reply.run_failure());
    failures.any(|failure| failure.is_out_of_resources())
}

/// Returns the members that get a finding for `attempt`. The list is never empty.
///
/// If nothing shows who is wrong, they are the members outside a majority that agrees. Without such
/// a majority, they are all the members that answered.
fn suspects(attempt: &Attempt) -> Vec<usize> {
    let culprits = attempt.culprits();
    if !culprits.is_empty() {
        return culprits;
    }
    let groups = &attempt.answer_groups;
    if !matches!(attempt.failure, Some(SearchFailure::Disagreement { .. })) || groups.len() < 2 {
        return attempt.members.clone();
    }
    let minority = groups[1..].concat();
    if groups[0].len() > minority.len() {
        minority
    } else {
        groups.concat()
    }
}
