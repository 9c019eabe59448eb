//! Chooses the inputs of the cases that `verdikt gen` adds.
//!
//! A good set of cases *catches* every solution that is meant to fail (marked `expect`): the set
//! has a case on which that solution does fail. So a short search for such an input comes first,
//! for each of those solutions. The remaining inputs range from the smallest size to the largest.
//!
//! A *reference*, which is a solution with the comment `// verdikt: reference`, is asked only about
//! the inputs that it can finish (`probe.rs`). The other solutions answer the rest. If there is no
//! other solution, those inputs are replaced by smaller ones.

mod probe;

use std::collections::HashSet;
use std::time::Duration;

use self::probe::{Candidate, ReferenceProbe};
use super::attempt::SearchFailure;
use super::search::{Caveat, Finding, Search, SearchOptions};
use crate::bless::{Jury, Question};
use crate::error::{Diagnostics, Error, Result};
use crate::inputs::InputProvider;
use crate::language::{BuildError, BuildRequest, Builder};
use crate::model::{FileRole, Value, Verdict};
use crate::words::{NO_PROGRESS, count};
use crate::workspace::{Solution, Suite};

/// The search for each solution that is meant to fail ends after this many inputs, or after
/// `SEARCH_TIME`.
const SEARCH_INPUTS: u64 = 20_000;
const SEARCH_TIME: Duration = Duration::from_secs(5);
/// To replace the inputs that a reference cannot finish, this many inputs are generated, and
/// `CANDIDATES_PER_REPLACEMENT` more for each input that is missing. So many are needed because the
/// reference cannot finish all of these either.
const MIN_CANDIDATES: u64 = 300;
const CANDIDATES_PER_REPLACEMENT: u64 = 5;

/// What the user asked `gen` for.
pub struct NewInputOptions {
    pub count: usize,
    pub seed: u64,
    /// The limit on the lengths of lists and strings.
    pub max_size: usize,
}

/// The input of a case that is not stored yet.
pub struct NewInput<'a> {
    pub input: Vec<Value>,
    /// The id of the solution that this input catches, or `None` if no search found that it catches
    /// one.
    pub catches: Option<&'a str>,
    /// Whether the problem has a reference that cannot finish this input.
    pub is_too_large_for_reference: bool,
}

impl<'a> NewInput<'a> {
    fn new(input: Vec<Value>, catches: Option<&'a str>) -> Self {
        Self {
            input,
            catches,
            is_too_large_for_reference: false,
        }
    }

    pub fn question(&self) -> Question<'_> {
        Question {
            input: &self.input,
            is_too_large_for_references: self.is_too_large_for_reference,
        }
    }
}

/// Returns up to `options.count` valid inputs that no stored case has.
///
/// A solution that is meant to fail is caught by comparing it with up to two solutions of the `jury`,
/// which is the group that is trusted to give answers. They are the reference, and the other solution
/// that is most likely to finish a large input. If the jury has neither, there is no such search.
pub fn choose_new_inputs<'a>(
    builder: &Builder,
    suite: &'a Suite,
    jury: &Jury,
    options: NewInputOptions,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<NewInput<'a>>> {
    let mut provider = InputProvider::build(builder, suite, options.max_size)?;
    if let Some(warning) = provider.line_break_warning() {
        diagnostics.warnings.push(warning);
    }
    let mut known_inputs: HashSet<u64> = suite
        .all_cases()
        .filter_map(|case| suite.load(case).ok())
        .map(|data| Value::fingerprint_of_all(&data.input))
        .collect();
    let mut is_new = |input: &[Value]| known_inputs.insert(Value::fingerprint_of_all(input));

    let mut chosen = Vec::new();
    let trusted = [jury.reference(), jury.most_capable_voter()];
    let trusted: Vec<&Solution> = trusted.into_iter().flatten().collect();
    if !trusted.is_empty() {
        for wrong in suite.solutions().filter(|solution| can_be_caught(solution)) {
            if chosen.len() == options.count {
                break;
            }
            let result = catch_solution(builder, suite, &trusted, wrong, &options, diagnostics);
            // An error is recorded, and the searches for the other solutions still run.
            if let Some(found) = diagnostics.ok_or_record(result).flatten()
                && is_new(&found.input)
            {
                chosen.push(found);
            }
        }
    }
    let remaining = options.count - chosen.len();
    for input in provider.inputs_of_all_sizes(remaining, options.seed, &mut is_new)? {
        chosen.push(NewInput::new(input, None));
    }

    if chosen.is_empty() && provider.failed_request_count() == provider.request_count() {
        return Err(provider.shortage_error());
    }
    if chosen.len() < options.count {
        let message = format!(
            "found only {} of the {} new inputs that were asked for; the problem might not have \
             any other valid inputs",
            chosen.len(),
            options.count
        );
        let warning = Error::at(suite.folder(), message);
        diagnostics.warnings.push(warning);
    }
    let Some(reference) = jury.reference() else {
        return Ok(chosen);
    };

    let mut probe = ReferenceProbe::build(builder, suite, reference)?;
    mark_inputs_too_large(suite, &mut probe, &mut chosen)?;
    let is_too_large = |input: &NewInput| input.is_too_large_for_reference;
    if jury.most_capable_voter().is_none() && chosen.iter().any(is_too_large) {
        let planned_count = chosen.len();
        chosen.retain(|input| !is_too_large(input));
        let missing = planned_count - chosen.len();
        let positions = 0..MIN_CANDIDATES + CANDIDATES_PER_REPLACEMENT * missing as u64;
        let mut inputs = provider.search_inputs(options.seed, positions)?;
        inputs.retain(|input| is_new(input));
        let replacements = finishable_inputs(suite, &mut probe, inputs, missing)?;
        let warning = smaller_cases_warning(suite, reference, missing, replacements.len());
        diagnostics.warnings.push(warning);
        chosen.extend(replacements);
    }
    Ok(chosen)
}

/// Tries the reference on the inputs, from the easiest to the hardest, and marks those that it cannot
/// finish.
fn mark_inputs_too_large(
    suite: &Suite,
    probe: &mut ReferenceProbe,
    inputs: &mut [NewInput],
) -> Result<()> {
    let mut candidates = Vec::new();
    for new_input in inputs {
        let candidate = Candidate::new(&suite.problem.interface, new_input.input.clone());
        candidates.push((candidate, new_input));
    }
    candidates.sort_by(|(left, _), (right, _)| left.difficulty().total_cmp(&right.difficulty()));
    for (candidate, new_input) in candidates {
        new_input.is_too_large_for_reference = !probe.can_finish(&candidate)?;
    }
    Ok(())
}

/// Returns up to `count` of `inputs`, from easy ones to the hardest that the reference can finish.
fn finishable_inputs<'a>(
    suite: &Suite,
    probe: &mut ReferenceProbe,
    inputs: Vec<Vec<Value>>,
    count: usize,
) -> Result<Vec<NewInput<'a>>> {
    let mut candidates: Vec<Candidate> = inputs
        .into_iter()
        .map(|input| Candidate::new(&suite.problem.interface, input))
        .collect();
    candidates.sort_by(|left, right| left.difficulty().total_cmp(&right.difficulty()));
    let mut chosen = Vec::new();
    for number in 1..=count {
        let fraction = number as f64 / count as f64;
        match probe.take_finishable(&mut candidates, fraction)? {
            Some(candidate) => chosen.push(NewInput::new(candidate.input, None)),
            None => break,
        }
    }
    Ok(chosen)
}

/// Says that `dropped` inputs were too large for the reference, and that `replaced` of them gave way to
/// smaller inputs.
fn smaller_cases_warning(
    suite: &Suite,
    reference: &Solution,
    dropped: usize,
    replaced: usize,
) -> Error {
    let mut message = format!(
        "the new cases are smaller than the problem allows, because only this reference gives \
         answers, and it is too slow for {}",
        count(dropped, "planned input")
    );
    if replaced < dropped {
        message += &format!(" (smaller inputs were found for only {replaced} of them)");
    }
    message += &format!(
        "; large cases need a fast solution too, so {}",
        suite.how_to_add(FileRole::Solution)
    );
    Error::at(&reference.source.path, message)
}

/// Returns whether a solution is meant to fail on some input, and not at compile time.
fn can_be_caught(solution: &Solution) -> bool {
    match &solution.expects {
        Some(verdicts) => !verdicts.allows(Verdict::CompileError),
        None => false,
    }
}

/// Searches for an input on which `wrong` fails. If there is none, it adds a warning and returns
/// `None`.
///
/// If one of `trusted` fails first, this returns the input on which it failed. The user then sees
/// that failure when the solutions are asked for the answers of the new cases.
fn catch_solution<'a>(
    builder: &Builder,
    suite: &Suite,
    trusted: &[&Solution],
    wrong: &'a Solution,
    options: &NewInputOptions,
    diagnostics: &mut Diagnostics,
) -> Result<Option<NewInput<'a>>> {
    let mut warn_not_caught = |reason: &str| {
        let message = format!("none of the new cases makes {} fail: {reason}", wrong.id);
        let warning = Error::at(&wrong.source.path, message);
        diagnostics.warnings.push(warning);
    };
    let solutions = [trusted, &[wrong]].concat();
    let wrong_member = trusted.len();
    let mut members = Vec::new();
    for &solution in &solutions {
        match builder.build(&BuildRequest::for_judging(&solution.source, &suite.problem)) {
            Ok(program) => members.push((solution, program)),
            Err(BuildError::Other(error)) => return Err(error),
            Err(BuildError::Unavailable(reason)) => warn_not_caught(&reason),
            Err(BuildError::Compile(_)) => {
                warn_not_caught(&format!("{} does not compile", solution.id));
            }
        }
    }
    if members.len() < solutions.len() {
        return Ok(None);
    }

    let mut search = Search::build(builder, suite, members, search_options(options))?;
    let Finding::Counterexample {
        attempt, caveat, ..
    } = search.run(NO_PROGRESS)?
    else {
        warn_not_caught(
            "a short search found no failing input; `verdikt stress` can search for longer",
        );
        return Ok(None);
    };
    let headline = attempt.headline(&solutions);
    let has_trusted_failed = match attempt.failure {
        Some(SearchFailure::RunFailed { member, .. } | SearchFailure::InvalidAnswer { member }) => {
            member != wrong_member
        }
        Some(SearchFailure::NoAnswer) => true,
        Some(SearchFailure::Disagreement { first, second }) => {
            first != wrong_member && second != wrong_member
        }
        None => false,
    };
    if has_trusted_failed {
        warn_not_caught(&format!("the search ended early, because {headline}"));
        return Ok(Some(NewInput::new(attempt.input, None)));
    }
    if caveat == Some(Caveat::PassesAlone) {
        warn_not_caught(&format!(
            "{headline}, but only after other inputs have run in the same process"
        ));
        return Ok(None);
    }
    Ok(Some(NewInput::new(attempt.input, Some(&wrong.id))))
}

fn search_options(options: &NewInputOptions) -> SearchOptions {
    SearchOptions {
        seed: options.seed,
        wants_slowest: false,
        max_size: options.max_size,
        max_runs: SEARCH_INPUTS,
        max_time: Some(SEARCH_TIME),
        shrink_time: SEARCH_TIME,
    }
}
