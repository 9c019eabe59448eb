//! Builds one solution, runs it on its cases, and collects the outcomes.
//!
//! A *suite* is one problem with its cases and its solutions. An *entry* of a suite is one solution
//! with the cases that it is to run. The *referee* decides whether an answer is right.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::crashes::locate_crashes;
use super::judgement::Judgement;
use super::referee::Referee;
use super::reference::ReferenceRunner;
use super::validator::Validator;
use super::wrong_test;
use crate::error::{Error, Result};
use crate::language::{BuildError, BuildRequest, BuildResult, Builder};
use crate::model::{ExpectedResult, Outcome, OverflowPolicy, Value, Verdict};
use crate::parallel;
use crate::worker::{Program, RunPolicy, Runner};
use crate::workspace::{Case, SolutionEntry, Suite};

/// What is prepared once for a problem, and shared by all of its solutions.
pub struct SharedSetup<'a> {
    referee: Referee<'a>,
    /// The error for each case that the validator rejects, by the case's index in the suite.
    invalid_cases: BTreeMap<usize, Error>,
}

impl<'a> SharedSetup<'a> {
    fn build(builder: &Builder, suite: &'a Suite) -> BuildResult<Self> {
        let referee = Referee::build(builder, suite)?;
        let errors = Validator::check_cases(builder, suite, &suite.cases)?;
        let mut invalid_cases = BTreeMap::new();
        for (index, error) in errors.into_iter().enumerate() {
            if let Some(error) = error {
                invalid_cases.insert(index, error);
            }
        }
        Ok(Self {
            referee,
            invalid_cases,
        })
    }
}

/// The judging of one solution.
pub struct SolutionRun<'a, 'r> {
    pub builder: &'r Builder,
    pub suite: &'a Suite,
    /// The solution, and the indices of the cases that it is to run.
    pub entry: &'a SolutionEntry,
    pub policy: RunPolicy,
    /// Whether to keep each answer, and everything that the solution printed.
    pub keeps_transcripts: bool,
    /// How many threads the cases may be divided among. They are divided only if that cannot change
    /// a verdict.
    pub threads: usize,
    /// This is called after each case, with `true` if the case failed unexpectedly.
    pub on_case_judged: &'r (dyn Fn(bool) + Sync),
    /// The first warning about the solution. It starts as `None`.
    pub warning: Option<Error>,
}

impl<'a> SolutionRun<'a, '_> {
    /// Judges the solution. This fills in `setup` if no other solution has done so yet.
    pub fn judge(mut self, setup: &OnceLock<BuildResult<SharedSetup<'a>>>) -> Judgement<'a> {
        let results = self.build_and_run(setup);
        Judgement {
            suite: self.suite,
            entry: self.entry,
            results,
            warning: self.warning,
            is_sanitized: self.builder.sanitizes(),
        }
    }

    fn build_and_run(
        &mut self,
        setup: &OnceLock<BuildResult<SharedSetup<'a>>>,
    ) -> BuildResult<Vec<Result<Outcome>>> {
        let solution = &self.entry.solution;
        let is_meant_to_exceed_a_limit =
            self.is_expected(Verdict::TimeLimit) || self.is_expected(Verdict::MemoryLimit);
        if is_meant_to_exceed_a_limit
            && self.builder.sanitizes()
            && let Some(expected) = &solution.expects
        {
            return Err(BuildError::Unavailable(format!(
                "this solution is meant to get {expected}, but --sanitize raises the limits; \
                 run without --sanitize to check it"
            )));
        }
        let request = BuildRequest::for_judging(&solution.source, &self.suite.problem);
        let program = self.builder.build(&request)?;
        let setup = match setup.get_or_init(|| SharedSetup::build(self.builder, self.suite)) {
            Ok(setup) => setup,
            Err(error) => return Err(error.clone()),
        };
        let mut results = self.run_cases(program.clone(), setup);
        self.warn_if_reference_finishes_nothing(&results);
        self.retry_without_overflow_checks(&mut results, setup)?;
        // Reports do not show a crash that is expected, so its lines are not needed.
        if !self.is_expected(Verdict::RuntimeError) {
            self.locate_crashes(&request, &program, &mut results);
        }
        Ok(results)
    }

    /// Returns the verdicts that need no explanation: those that the solution's `expect` comment
    /// allows, or the exceeded limits of a reference.
    fn expected_result(&self) -> Option<ExpectedResult> {
        let solution = &self.entry.solution;
        if solution.is_reference {
            let verdicts = vec![Verdict::TimeLimit, Verdict::MemoryLimit];
            return Some(ExpectedResult::Verdicts(verdicts));
        }
        solution.expects.clone()
    }

    /// Returns whether the solution has an `expect` comment that allows this verdict.
    fn is_expected(&self, verdict: Verdict) -> bool {
        let expects = self.entry.solution.expects.as_ref();
        expects.is_some_and(|expected| expected.allows(verdict))
    }

    /// Adds a warning if every case of the problem is skipped for a reference. An endless loop or
    /// recursion would otherwise look like a reference that is only slow.
    fn warn_if_reference_finishes_nothing(&mut self, results: &[Result<Outcome>]) {
        let solution = &self.entry.solution;
        let has_run_every_case =
            self.suite.has_every_case && results.len() == self.suite.cases.len();
        if !solution.is_reference || !has_run_every_case || results.is_empty() {
            return;
        }
        let is_skipped = |result: &Result<Outcome>| matches!(result, Ok(outcome) if outcome.verdict() == Verdict::Skipped);
        if results.iter().all(is_skipped) {
            let message = "this reference finished no case, so nothing shows that its answers are \
                           right; look for an endless loop or recursion, or add a small case";
            self.warning = Some(Error::at(&solution.source.path, message));
        }
    }

    /// Accepts, with a warning, the cases that overflow but pass when integers wrap around.
    fn retry_without_overflow_checks(
        &mut self,
        results: &mut [Result<Outcome>],
        setup: &SharedSetup,
    ) -> BuildResult<()> {
        let source = &self.entry.solution.source;
        let problem = &self.suite.problem;
        let allows_wrapping = problem.overflow == OverflowPolicy::Warns
            && source.language.info().is_rust
            && !self.builder.sanitizes();
        let mut outcomes = results.iter().flatten();
        if !allows_wrapping || !outcomes.any(|outcome| self.may_have_overflowed(outcome)) {
            return Ok(());
        }

        // Unlike `for_judging`, `for_answers` leaves out the overflow checks for such a problem.
        let wrapping_program = self
            .builder
            .build(&BuildRequest::for_answers(source, problem))?;
        let retries = self.run_cases(wrapping_program, setup);
        for (result, retry) in results.iter_mut().zip(retries) {
            let (Ok(outcome), Ok(retry)) = (result, retry) else {
                continue;
            };
            if retry.failure.is_none()
                && self.may_have_overflowed(outcome)
                && let Some(crash) = outcome.run_failure()
            {
                let message = format!(
                    "this solution passes only because integers wrap around; with overflow \
                     checks it crashes ({}); if wrapping is intended, use methods such as \
                     wrapping_add",
                    crash.reason
                );
                self.warning.get_or_insert(Error::at(&source.path, message));
                *outcome = retry;
            }
        }
        Ok(())
    }

    fn may_have_overflowed(&self, outcome: &Outcome) -> bool {
        let Some(crash) = outcome.run_failure() else {
            return false;
        };
        // The reason for a stdin/stdout program's crash is read from what the program printed, and
        // that text must not decide a verdict. So every crash of such a program is treated as a
        // possible overflow.
        let is_whole_program = self.suite.problem.interface.is_whole_program();
        crash.verdict == Verdict::RuntimeError && (crash.is_overflow() || is_whole_program)
    }

    /// Adds the solution's source lines to the crashes among `results`.
    fn locate_crashes(
        &self,
        request: &BuildRequest,
        program: &Program,
        results: &mut [Result<Outcome>],
    ) {
        let mut failures = Vec::new();
        // For each failure, the range of the entry's cases that reproduces it in a fresh process.
        let mut case_ranges = Vec::new();
        let mut first_case_of_process = 0;
        for (index, result) in results.iter_mut().enumerate() {
            let Ok(outcome) = result else { continue };
            let first_case = match &outcome.failure {
                // The case passes in a fresh process, so the failure depends on the state that
                // earlier cases left behind.
                Some(failure) if failure.passes_alone => first_case_of_process,
                _ => index,
            };
            if let Some(failure) = outcome.run_failure_mut() {
                failures.push(failure);
                case_ranges.push(first_case..=index);
                // The process is replaced after a case that gives no answer.
                first_case_of_process = index + 1;
            }
        }
        locate_crashes(self.builder, request, program, failures, |failure_index| {
            self.load_inputs(&self.entry.case_indices[case_ranges[failure_index].clone()])
        });
    }

    /// Returns the inputs of the cases with these indices, except those that cannot be read.
    fn load_inputs(&self, case_indices: &[usize]) -> Vec<Vec<Value>> {
        let mut inputs = Vec::new();
        for &index in case_indices {
            if let Ok(data) = self.suite.load(&self.suite.cases[index]) {
                inputs.push(data.run_input(&self.suite.problem.interface).into_owned());
            }
        }
        inputs
    }

    /// Returns one result for each of the entry's cases. An invalid case is not run.
    fn run_cases(&self, mut program: Program, setup: &SharedSetup) -> Vec<Result<Outcome>> {
        program.keeps_full_output = self.keeps_transcripts;
        let program = Arc::new(program);
        let mut valid_cases = Vec::new();
        for index in &self.entry.case_indices {
            if !setup.invalid_cases.contains_key(index) {
                valid_cases.push(&self.suite.cases[*index]);
            }
        }

        let mut outcomes = Vec::new();
        if self.entry.solution.is_reference {
            outcomes = self.run_reference(program, &setup.referee, &valid_cases);
        } else {
            // Each scoring group (a set of cases that earn points together) gets a runner of its
            // own. A runner gives up after a few timeouts, but timeouts in one group say nothing
            // about the score in the next group.
            let group_of = |case: &Case| self.suite.problem.group_of(&case.id);
            for cases in valid_cases.chunk_by(|case, next| group_of(case) == group_of(next)) {
                outcomes.extend(self.run_group(program.clone(), &setup.referee, cases));
            }
        }

        // The errors of the invalid cases are merged with the outcomes, in the entry's order.
        let mut outcomes = outcomes.into_iter();
        let mut results = Vec::with_capacity(self.entry.case_indices.len());
        for index in &self.entry.case_indices {
            if let Some(error) = setup.invalid_cases.get(index) {
                results.push(Err(error.clone()));
            } else if let Some(outcome) = outcomes.next() {
                results.push(outcome);
            }
        }
        results
    }

    /// Runs a reference on one case at a time, because each timeout changes how long the later cases
    /// may take.
    fn run_reference(
        &self,
        program: Arc<Program>,
        referee: &Referee,
        cases: &[&Case],
    ) -> Vec<Result<Outcome>> {
        let mut reference = ReferenceRunner::new(program, self.policy);
        let mut referee = referee.clone();
        let mut results = Vec::new();
        for &case in cases {
            let result = self.suite.load(case).and_then(|data| {
                let input = data.run_input(&self.suite.problem.interface);
                reference.outcome(&input, |runner| {
                    // The case is counted below, once it is known whether the case is skipped.
                    let mut outcomes = self.run_batch(runner, &mut referee, &[case], &|_| {});
                    outcomes.remove(0)
                })
            });
            if let Ok(outcome) = &result {
                (self.on_case_judged)(outcome.verdict().is_failure());
            }
            results.push(result);
        }
        results
    }

    /// Runs the cases of one scoring group, on several threads if the calls share no state.
    fn run_group(
        &self,
        program: Arc<Program>,
        referee: &Referee,
        cases: &[&Case],
    ) -> Vec<Result<Outcome>> {
        let runner = Runner::new(program, self.policy);
        let (batches, threads): (Vec<_>, _) = if runner.isolates_calls() {
            (cases.chunks(1).collect(), self.threads)
        } else {
            (Suite::batches(cases).collect(), 1)
        };
        let outcomes_by_batch = parallel::map_with(
            &batches,
            threads,
            // Each thread gets its own runner and its own referee.
            || (runner.sibling(), referee.clone()),
            |(runner, referee), batch| self.run_batch(runner, referee, batch, self.on_case_judged),
        );
        let mut outcomes: Vec<_> = outcomes_by_batch.into_iter().flatten().collect();
        runner.skip_after_max_timeouts(&mut outcomes);
        outcomes
    }

    /// Runs some cases that can be loaded into memory together.
    fn run_batch(
        &self,
        runner: &mut Runner,
        referee: &mut Referee,
        cases: &[&Case],
        on_case_judged: &dyn Fn(bool),
    ) -> Vec<Result<Outcome>> {
        let problem = &self.suite.problem;
        let loaded = match self.suite.load_all(cases) {
            Ok(loaded) => loaded,
            Err(error) => return vec![Err(error); cases.len()],
        };
        let inputs: Vec<_> = loaded
            .iter()
            .map(|data| data.run_input(&problem.interface))
            .collect();

        // One input may hold several tests, with their number on its first line. If the output is
        // wrong, a second runner searches for the first test that has a wrong answer.
        let has_several_tests = problem.interface.constraints.test_count.is_some();
        let searches_for_test = has_several_tests && !self.is_expected(Verdict::WrongAnswer);
        let mut search_runner = None;
        if searches_for_test {
            search_runner = Some(Runner::new(runner.program().clone(), RunPolicy::RUN_ALL));
        }

        // Every case before this index has already been passed to `on_case_judged`.
        let mut next_new_index = 0;
        let expected_result = self.expected_result();
        runner.outcomes(&inputs, expected_result.as_ref(), |index, reply| {
            let mut answer = None;
            if searches_for_test {
                answer = reply.answer().ok().cloned();
            }
            let mut transcript = None;
            if self.keeps_transcripts {
                transcript = Some(Box::new(reply.transcript()));
            }
            let data = &loaded[index];
            let mut outcome = referee.outcome(cases[index], data, reply)?;
            outcome.transcript = transcript;
            if let Some(failure) = &mut outcome.failure
                && let Some(answer) = answer
                && let Some(search_runner) = &mut search_runner
            {
                failure.test = wrong_test::locate(problem, referee, search_runner, data, &answer);
            }
            // The runner may run a failed case again, to see whether it passes alone. The progress
            // line must not count that case twice.
            if index >= next_new_index {
                let verdict = outcome.verdict();
                on_case_judged(verdict.is_failure() && !self.is_expected(verdict));
            }
            next_new_index = index + 1;
            Ok(outcome)
        })
    }
}
