//! Reads the keys of `problem.json` that say how a program gets its input and gives its answer.
//!
//! By default, a program uses stdin and stdout. Some judges make it read and write files with fixed names instead.

use crate::json::{Fields, JsonResult};
use crate::problem::Delivery;

pub const DELIVERY_KEYS: [&str; 2] = ["inputFile", "outputFile"];
/// Common file systems do not allow a name that is longer than this.
const MAX_FILE_NAME_BYTES: usize = 255;

/// Checks the keys of an interactive problem. The interactor is added later, when the problem's folder is read.
pub fn read_interactive_delivery(fields: &Fields) -> JsonResult<Delivery> {
    for key in DELIVERY_KEYS {
        if let Some(node) = fields.get(key) {
            return Err(node.error(format!(
                "an interactive problem cannot have `{key}`; remove the key"
            )));
        }
    }
    if fields.get("checkerStyle").is_none() {
        let message = "an interactive problem must say which convention its interactor follows; \
            add \"checkerStyle\": \"testlib\" or \"kattis\"";
        return Err(fields.require("io", "the problem")?.error(message));
    }
    // `None` stands for the interactor, which is not known yet.
    Ok(Delivery::Dialogue(None))
}

/// Reads which files, if any, a stdin/stdout problem uses in place of stdin and stdout.
pub fn read_stdio_delivery(fields: &Fields) -> JsonResult<Delivery> {
    let input = read_file_name(fields, "inputFile")?;
    let output = read_file_name(fields, "outputFile")?;
    match (input, output) {
        (None, None) => Ok(Delivery::Stream),
        // Some file systems treat upper and lower case as the same.
        (Some(input), Some(output)) if input.to_lowercase() == output.to_lowercase() => {
            let message = "`outputFile` is the same as `inputFile`, so the input could be taken for the answer; \
                change one of the names";
            Err(fields.require("outputFile", "the problem")?.error(message))
        }
        (input, output) => Ok(Delivery::Files { input, output }),
    }
}

/// Reads the name of a file in the program's working folder. Returns `None` if the key is absent.
fn read_file_name(fields: &Fields, key: &str) -> JsonResult<Option<String>> {
    let Some(node) = fields.get(key) else {
        return Ok(None);
    };
    let subject = format!("`{key}`");
    let name = node.string(&subject)?;
    let is_valid = !matches!(&*name, "" | "." | "..")
        && name.len() <= MAX_FILE_NAME_BYTES
        && name.trim() == name
        && !name.contains(|c: char| c.is_control() || matches!(c, '/' | '\\'));
    if !is_valid {
        return Err(node.invalid_value(
            &subject,
            "a file's name with no folder, such as \"input.txt\"",
        ));
    }
    Ok(Some(name.into_owned()))
}
