//! Makes a problem an in-place one, when an example's output shows the list that the call leaves.

use std::path::Path;

use crate::error::Result;
use crate::statement::example::InPlaceExample;
use crate::words::count;
use crate::workspace::{ProblemKeys, Suite};

pub const OUTPUT_KEY: &str = "output";

/// Adds `output` to `problem.json`, unless something stored depends on the answer being a number. `path` is the
/// example's text. The caller holds the workspace's lock.
pub fn make_in_place(suite: &Suite, example: InPlaceExample, path: &Path) -> Result<()> {
    if let Some(case) = suite.cases.first() {
        let obstacle = format!(
            "remove `expected` from the {} with only a number, starting at {} (`verdikt bless` can fill them in \
             again), and ",
            count(suite.cases.len(), "stored case"),
            case.place(),
        );
        return Err(example.refusal(path, &obstacle));
    }
    if let Some(checker) = &suite.helpers.checker {
        return Err(example.refusal(
            path,
            &format!("make {} take the list, and ", checker.path.display()),
        ));
    }
    let keys = ProblemKeys::read(suite)?;
    if keys.has(OUTPUT_KEY) || !suite.problem.interface.adapters.is_empty() {
        return Err(example.refusal(path, "leave only the number in the output, or "));
    }
    keys.add(&[(OUTPUT_KEY, example.output_key())])
}
