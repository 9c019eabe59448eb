//! Lists what a check has left untested, once everything has run.
//!
//! A *gap* is a reason why the check may have missed a bug, or why a failure that it found may be
//! no bug. A *candidate* is a solution that is being checked.

use std::time::Duration;

use super::result::{CheckStatus, Gap, SolutionCheck};
use super::standings::Standings;
use crate::inputs::InputSpace;
use crate::stress::{Attempt, Caveat, Evidence, Search, SearchFailure};
use crate::workspace::Suite;

/// Answers that agree on fewer inputs than this prove too little, unless those are all the inputs.
const MIN_COMPARED_INPUTS: u64 = 100;
/// A run that takes less than this fraction of the time limit is not scaled up to a larger size,
/// because its time may be mostly noise or set-up.
const MIN_FRACTION_TO_SCALE: f64 = 0.25;

/// Completes the gaps of every candidate. `has_errors` says whether the problem had an error.
pub fn add_all(suite: &Suite, standings: &mut Standings, has_errors: bool) {
    let space = InputSpace::from_suite(suite);
    let lacks_second_solution = standings.lacks_second_solution(suite);
    let has_one_solution = standings.all.len() == 1;
    for standing in &mut standings.all {
        let is_open = standing.is_open();
        let check = &mut standing.check;
        if check.status() == CheckStatus::Failed {
            check.gaps.clear();
        } else if let Some(finding) = &check.finding {
            check.gaps = finding.doubts().to_vec();
        } else if is_open && has_errors {
            // Any other gap could be a result of the error.
            check.gaps = vec![Gap::Error];
        } else if is_open {
            let mut gaps = Vec::new();
            if !suite.can_generate_inputs() {
                gaps.push(Gap::NoFormat);
            }
            if suite.lacks_checker() {
                gaps.push(Gap::NoChecker);
            }
            if lacks_second_solution && has_one_solution {
                gaps.push(Gap::NoReference);
            } else if lacks_second_solution {
                gaps.push(Gap::OthersFailed);
            }
            // Each gap so far explains why few answers were compared.
            let compared = check.evidence.compared.min(check.distinct_inputs);
            let has_enough = compared >= MIN_COMPARED_INPUTS || check.is_exhaustive;
            if gaps.is_empty() && !has_enough {
                gaps.push(Gap::TooFewInputs(compared));
            }
            gaps.append(&mut check.gaps);
            if suite.can_generate_inputs() {
                gaps.extend(validity_gaps(suite, &space));
                gaps.extend(size_gaps(&space, check));
                if may_be_too_slow_when_larger(&check.evidence, suite.problem.limits.time) {
                    gaps.push(Gap::SlowBelowLargestSize);
                }
            }
            check.gaps = gaps;
        }
    }
}

/// Returns the reasons why a failure that a search has found may be no real failure.
pub fn doubts_about(attempt: &Attempt, caveat: Option<Caveat>, search: &Search) -> Vec<Gap> {
    let mut doubts = validity_gaps(search.suite, search.space());
    // A reference is right on every valid input, so its failure suggests an invalid input.
    let solutions = &search.cross_check.members;
    let culprits = attempt.culprits();
    if culprits
        .iter()
        .any(|&member| solutions[member].is_reference)
    {
        doubts.push(Gap::ReferenceFailed);
    }
    // A wrong answer is wrong even if it is rare, but one slow run may be an accident.
    let is_about_limits = attempt
        .failure
        .as_ref()
        .is_some_and(SearchFailure::is_about_limits);
    if is_about_limits && caveat == Some(Caveat::PassesAlone) {
        doubts.push(Gap::Unconfirmed);
    }
    if !is_about_limits && let Some(warning) = search.suite.warning_about_new_inputs() {
        doubts.push(Gap::InteractorInDoubt(warning.to_string()));
    }
    doubts
}

/// Returns the reasons why a generated input may be one that the problem does not allow.
fn validity_gaps(suite: &Suite, space: &InputSpace) -> Vec<Gap> {
    let mut gaps = Vec::new();
    if !suite.problem.interface.constraints.unread.is_empty() {
        gaps.push(Gap::Unread);
    }
    if suite.allows_any_input() {
        gaps.push(Gap::NoConstraints);
    } else if !suite.has_validator_or_generator() {
        let names = space.unbounded_values();
        if !names.is_empty() {
            gaps.push(Gap::Unbounded(names));
        }
    }
    gaps
}

/// Returns whether the slowest run was on a smaller input than the largest, and would exceed the
/// time limit if its time grew in proportion to its size. That run's kind of input was then not
/// tried at the largest size.
fn may_be_too_slow_when_larger(evidence: &Evidence, time_limit: Duration) -> bool {
    let Some(slowest) = &evidence.slowest else {
        return false;
    };
    if slowest.time < time_limit.mul_f64(MIN_FRACTION_TO_SCALE) {
        return false;
    }
    // Sizes can limit each other, so an input counts as large if any of its sizes is large.
    let mut smallest_factor = f64::INFINITY;
    for (name, largest) in evidence.reached.iter() {
        let factor = largest as f64 / slowest.sizes.get(name).max(1) as f64;
        smallest_factor = smallest_factor.min(factor);
    }
    smallest_factor.is_finite() && slowest.time.mul_f64(smallest_factor) > time_limit
}

/// Returns the gaps for the sizes, such as `nums.length`, that stayed below their bounds.
fn size_gaps(space: &InputSpace, check: &SolutionCheck) -> Vec<Gap> {
    let reached = &check.evidence.reached;
    let unreached = space.unreached_sizes(reached);
    let mut capped = space.capped_sizes(reached);
    capped.retain(|size| unreached.iter().all(|other| other.name != size.name));

    let mut gaps = Vec::new();
    if !unreached.is_empty() {
        gaps.push(Gap::SizesNotReached(unreached));
    }
    if !capped.is_empty() {
        gaps.push(Gap::SizesTooLarge(capped));
    }
    gaps
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::inputs::ReachedSizes;
    use crate::stress::SlowestRun;

    fn sizes(n: usize, m: usize) -> ReachedSizes {
        let mut sizes = ReachedSizes::default();
        sizes.raise("n", n);
        sizes.raise("m", m);
        sizes
    }

    #[test]
    fn a_slow_run_is_in_doubt_only_if_all_its_sizes_could_grow() {
        for (milliseconds, n, m, expected) in [
            (1600, 200, 200, true),
            (1600, 1000, 1, false),
            (600, 500, 500, false),
            (100, 1, 1, false),
        ] {
            let evidence = Evidence {
                reached: sizes(1000, 1000),
                slowest: Some(SlowestRun {
                    time: Duration::from_millis(milliseconds),
                    sizes: sizes(n, m),
                }),
                ..Evidence::default()
            };
            let is_in_doubt = may_be_too_slow_when_larger(&evidence, Duration::from_secs(2));
            assert_eq!(is_in_doubt, expected, "{milliseconds} ms at {n}, {m}");
        }
    }
}
