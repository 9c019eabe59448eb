//! Reads the keys of `problem.json` that give points, or a validator's arguments, to folders of cases.

use super::values::{folder_name, read_arguments};
use crate::json::{Fields, JsonResult};
use crate::model::{Points, ScoreGroup, is_at_or_under};

/// Reads `groups`, such as `{"small": 30, "large": 70}`. Each key is a folder or a file of cases, and its value
/// is the points for passing them. A case is not allowed to be in two groups.
pub fn read_groups(fields: &Fields) -> JsonResult<Vec<ScoreGroup>> {
    let Some(node) = fields.get("groups") else {
        return Ok(Vec::new());
    };
    let mut groups: Vec<ScoreGroup> = Vec::new();
    for entry in node.fields("`groups`")?.entries {
        let name = folder_name(&entry.name);
        let Some(points) = Points::parse(entry.value.text()) else {
            let subject = format!("the score of the group `{name}`");
            return Err(entry
                .value
                .invalid_value(&subject, &format!("a number from 0 to {}", Points::MAX)));
        };
        for earlier in &groups {
            if is_at_or_under(&earlier.name, &name) || is_at_or_under(&name, &earlier.name) {
                let message = format!(
                    "the groups `{}` and `{name}` would share cases; keep one",
                    earlier.name
                );
                return Err(entry.key.error(message));
            }
        }
        groups.push(ScoreGroup { name, points });
    }
    Ok(groups)
}

/// Reads `validatorArgs`, which is one list for all cases, or an object with a list for each folder.
/// Returns pairs of a folder and its arguments. An empty folder name stands for all cases.
pub fn read_validator_arguments(fields: &Fields) -> JsonResult<Vec<(String, Vec<String>)>> {
    const KEY: &str = "validatorArgs";
    let Some(node) = fields.get(KEY) else {
        return Ok(Vec::new());
    };
    if !node.is_object() {
        return Ok(vec![(String::new(), read_arguments(node, KEY)?)]);
    }
    let mut arguments_by_folder = Vec::new();
    for entry in node.fields("`validatorArgs`")?.entries {
        arguments_by_folder.push((folder_name(&entry.name), read_arguments(entry.value, KEY)?));
    }
    Ok(arguments_by_folder)
}
