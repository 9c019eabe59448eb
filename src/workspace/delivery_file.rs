//! The keys of `problem.json` that say how a whole program gets its input and gives its answer.

use crate::json::{Fields, Node, Parsed};
use crate::problem::Delivery;

pub const DELIVERY_KEYS: [&str; 2] = ["inputFile", "outputFile"];
const MAX_NAME_BYTES: usize = 255;

pub fn read_dialogue(fields: &Fields) -> Parsed<Delivery> {
    if let Some((key, node)) = DELIVERY_KEYS
        .iter()
        .find_map(|key| Some((key, fields.get(key)?)))
    {
        return Err(node.error(format!("an interactive problem has no `{key}`; remove it")));
    }
    if fields.get("checkerStyle").is_none() {
        let remedy = "add \"checkerStyle\": \"testlib\" or \"kattis\"";
        let message =
            format!("an interactive problem must name its interactor's convention; {remedy}");
        return Err(fields.require("io", "the problem")?.error(message));
    }
    Ok(Delivery::Dialogue(None))
}

pub fn read_delivery(fields: &Fields) -> Parsed<Delivery> {
    let [input, output] = DELIVERY_KEYS.map(|key| fields.read(key, |node| file_name(node, key)));
    match (input?, output?) {
        (None, None) => Ok(Delivery::Stream),
        // Some file systems do not tell cases apart.
        (Some(input), Some(output)) if input.to_lowercase() == output.to_lowercase() => {
            let message =
                "`outputFile` is the same as `inputFile`, so the input would pass for an answer";
            Err(fields
                .require("outputFile", "the problem")?
                .error(format!("{message}; change one")))
        }
        (input, output) => Ok(Delivery::Files { input, output }),
    }
}

fn file_name(node: Node, key: &str) -> Parsed<String> {
    let name = node.string(&format!("`{key}`"))?;
    let is_plain = !matches!(&*name, "" | "." | "..")
        && name.len() <= MAX_NAME_BYTES
        && name.trim() == name
        && !name.contains(|c: char| c.is_control() || matches!(c, '/' | '\\'));
    let wanted = "a file's name with no folder, such as \"input.txt\"";
    is_plain
        .then(|| name.into_owned())
        .ok_or_else(|| node.unwanted(&format!("`{key}`"), wanted))
}
