//! Turns a problem into an in-place one, when an example has an output such as `2, nums = [1,2,_]`.
//!
//! The answer of an in-place problem is not the number that the function returns. It is the list
//! that the function changed, cut to that length. The `output` key of `problem.json` says so.

use std::path::Path;

use crate::error::{Error, Result};
use crate::json::PrettyJson;
use crate::statement::InPlaceExample;
use crate::words::count;
use crate::workspace::{ProblemFileEditor, Suite};

pub const OUTPUT_KEY: &str = "output";

/// Adds `output` to `problem.json`. Fails if a stored answer, a checker or an adapter may rely on
/// the answer being a number, or if the file has `output` already.
///
/// `path` is what messages call the text with the example. The caller must hold the workspace's lock.
pub fn make_in_place(suite: &Suite, example: InPlaceExample, path: &Path) -> Result<()> {
    // `suite.cases` holds the cases that have an answer, and each of those answers is a number.
    if let Some(case) = suite.cases.first() {
        let first_step = format!(
            "remove `expected` from the {} with only a number, starting at {} (`verdikt bless` \
             can fill the answers in again), and",
            count(suite.cases.len(), "stored case"),
            case.location(),
        );
        return Err(missing_key_error(example, path, &first_step));
    }
    if let Some(checker) = &suite.helpers.checker {
        let first_step = format!("make {} take the list, and", checker.path.display());
        return Err(missing_key_error(example, path, &first_step));
    }
    let editor = ProblemFileEditor::read(suite)?;
    if editor.has_key(OUTPUT_KEY) || !suite.problem.interface.adapters.is_empty() {
        let first_step = "keep only the number in the output, or";
        return Err(missing_key_error(example, path, first_step));
    }
    editor.add(&[(OUTPUT_KEY, output_value(example))])
}

/// Returns the error for an in-place example when verdikt cannot add the `output` key by itself.
/// `first_step` is the advice that comes before "put ... in problem.json". It ends with "and" or "or".
pub fn missing_key_error(example: InPlaceExample, path: &Path, first_step: &str) -> Error {
    let message = format!(
        "this output shows the list after the call, but the problem judges only the returned \
         number; {first_step} put \"{OUTPUT_KEY}\": {} in problem.json",
        output_value(example).to_one_line()
    );
    Error::at(path, message).on_line(example.line)
}

/// Returns the value of `output` that judges the example's list, cut to the returned length.
fn output_value(example: InPlaceExample) -> PrettyJson {
    PrettyJson::object([
        ("paramindex", PrettyJson::Raw(example.param.to_string())),
        ("size", PrettyJson::string("ret")),
    ])
}
