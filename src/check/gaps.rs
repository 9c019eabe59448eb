//! Lists what a check has left untested, once everything has run.
//!
//! A *gap* is a reason why the check may have missed a bug, or why a failure that it found may be
//! no bug. A *candidate* is a solution that is being checked.

use super::result::{CheckStatus, Gap, SolutionCheck};
use super::standings::Standings;
use crate::inputs::InputSpace;
use crate::workspace::Suite;

/// Answers that agree on fewer inputs than this prove too little, unless those are all the inputs.
const MIN_COMPARED_INPUTS: u64 = 100;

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
        } else if check.finding.is_some() {
            // Only the validity of the finding's input is in doubt.
            check.gaps = validity_gaps(suite, &space);
            if check.gaps.is_empty() {
                check.gaps.push(Gap::ReferenceFailed);
            }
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
            if gaps.is_empty() && has_too_few_comparisons(check) {
                gaps.push(Gap::TooFewInputs(check.evidence.compared));
            }
            gaps.append(&mut check.gaps);
            if suite.can_generate_inputs() {
                gaps.extend(validity_gaps(suite, &space));
                gaps.extend(size_gaps(&space, check));
            }
            check.gaps = gaps;
        }
    }
}

/// Returns the reasons why a generated input may be one that the problem does not allow.
pub fn validity_gaps(suite: &Suite, space: &InputSpace) -> Vec<Gap> {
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

fn has_too_few_comparisons(check: &SolutionCheck) -> bool {
    check.evidence.compared < MIN_COMPARED_INPUTS && !check.has_compared_every_input()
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
