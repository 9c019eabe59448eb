//! Makes a failing input smaller and simpler, while it keeps failing. An input holds one *test*, or
//! several in a `multiTest` problem.
//!
//! The shrinker tries one small change at a time, and keeps the change if the input still fails.
//! For a bug that needs two equal items, `[7, -3, 40, -3]` may become `[-3, -3]` by cuts, and then
//! `[0, 0]` by simplifying both items together.
//!
//! | File           | What it tries                                                    |
//! |----------------|------------------------------------------------------------------|
//! | `test_list.rs` | Removing whole tests from an input that has several              |
//! | `cut.rs`       | Removing items, characters and method calls                      |
//! | `prune.rs`     | Removing nodes and edges from trees and graphs                   |
//! | `simplify.rs`  | Moving numbers towards zero and characters towards `a`           |
//!
//! A *pass* tries one kind of change throughout the input. A change may break a constraint: cutting
//! a list can leave `k > a.length`. So some passes ask the generator to *repair* the changed input,
//! which here lowers `k`.
//!
//! # Invariants
//!
//! - The solutions only ever see candidates that meet the constraints.
//! - Each change that is kept lowers the complexity of the input (`complexity.rs`), so shrinking
//!   ends.
//! - The result is a local minimum. A smaller failing input of another form may exist.

mod complexity;
mod cut;
mod prune;
mod shrinker;
mod simplify;
mod test_list;

use std::time::Instant;

use self::shrinker::{FailureCheck, Interrupt, Shrinker};
use self::test_list::TestList;
use super::space::InputSpace;
use crate::error::Result;
use crate::model::Value;

/// The smallest failing input that was found.
pub struct ShrunkInput {
    pub input: Vec<Value>,
    /// Whether the deadline passed before every change had been tried.
    pub ran_out_of_time: bool,
}

/// Which changes the shrinker may make.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AllowedChanges {
    All,
    /// Whole tests may be removed, but no value may change, because nothing can tell whether the
    /// changed test is valid.
    RemoveTestsOnly,
}

/// Shrinks an input. It first removes the tests that the failure does not need, and then shrinks
/// each remaining test.
pub fn shrink_input(
    space: &InputSpace,
    input: Vec<Value>,
    allowed: AllowedChanges,
    deadline: Instant,
    still_fails: FailureCheck,
) -> Result<ShrunkInput> {
    let is_past_deadline = || Instant::now() > deadline;
    let mut test_list = TestList::new(space.interface, input, still_fails);
    loop {
        let before = test_list.tests().to_vec();
        test_list.remove_tests(deadline)?;
        if allowed == AllowedChanges::All {
            for index in 0..test_list.tests().len() {
                if is_past_deadline() {
                    break;
                }
                let test = test_list.tests()[index].clone();
                let mut try_test = |candidate: &[Value]| test_list.try_replace(index, candidate);
                shrink_test(space, test, deadline, &mut try_test)?;
            }
        }
        // A single test has now been shrunk as far as it goes. With several tests, a change to one
        // may allow further changes to the others.
        if test_list.tests().len() < 2 || test_list.tests() == before || is_past_deadline() {
            return Ok(ShrunkInput {
                input: test_list.into_input(),
                ran_out_of_time: is_past_deadline(),
            });
        }
    }
}

/// Shrinks the values of one test. The input of a function or a class is one test.
pub fn shrink_test(
    space: &InputSpace,
    test: Vec<Value>,
    deadline: Instant,
    still_fails: FailureCheck,
) -> Result<ShrunkInput> {
    let mut shrinker = Shrinker::new(space, test, deadline, still_fails);
    let ran_out_of_time = match run_passes(&mut shrinker) {
        Ok(()) => false,
        Err(Interrupt::OutOfTime) => true,
        Err(Interrupt::Error(error)) => return Err(error),
    };
    Ok(ShrunkInput {
        input: shrinker.into_best(),
        ran_out_of_time,
    })
}

/// Runs all passes again and again, until none of them finds a change to keep.
fn run_passes(shrinker: &mut Shrinker) -> Result<(), Interrupt> {
    loop {
        let changes_before = shrinker.change_count();
        cut::cut_declared_lengths(shrinker)?;
        cut::cut_sequences(shrinker)?;
        prune::prune_trees(shrinker)?;
        simplify::simplify_scalars(shrinker)?;
        // The remaining passes run only when those above have changed nothing.
        if shrinker.change_count() == changes_before {
            cut::cut_and_renumber(shrinker)?;
            simplify::lower_parameters(shrinker)?;
            simplify::change_pairs(shrinker)?;
        }
        if shrinker.change_count() == changes_before {
            return Ok(());
        }
    }
}
