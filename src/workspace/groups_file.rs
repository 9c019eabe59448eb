//! The keys of `problem.json` that say something of folders of cases.

use crate::json::{Fields, Node, Parsed};
use crate::model::{Group, Points, is_under};

pub fn read_groups(fields: &Fields) -> Parsed<Vec<Group>> {
    let Some(node) = fields.get("groups") else {
        return Ok(Vec::new());
    };
    let mut groups = Vec::<Group>::new();
    for entry in &node.fields("`groups`")?.entries {
        let name = folder(&entry.name);
        let wanted = || {
            entry.value.unwanted(
                "a group's points",
                &format!("a number from 0 to {}", Points::MOST),
            )
        };
        let points = Points::parse(entry.value.text()).ok_or_else(wanted)?;
        if let Some(other) = groups
            .iter()
            .find(|it| is_under(&it.name, &name) || is_under(&name, &it.name))
        {
            let message = format!(
                "the groups `{}` and `{name}` would share cases; keep one",
                other.name
            );
            return Err(entry.key.error(message));
        }
        groups.push(Group { name, points });
    }
    Ok(groups)
}

/// One list for all cases, or one for each folder.
pub fn read_validator_arguments(fields: &Fields) -> Parsed<Vec<(String, Vec<String>)>> {
    let words = |list: Node| -> Parsed<Vec<String>> {
        list.items("`validatorArgs`")?
            .iter()
            .map(|item| item.string("an argument").map(String::from))
            .collect()
    };
    let Some(node) = fields.get("validatorArgs") else {
        return Ok(Vec::new());
    };
    if !node.text().starts_with('{') {
        return Ok(vec![(String::new(), words(node)?)]);
    }
    node.fields("`validatorArgs`")?
        .entries
        .iter()
        .map(|entry| Ok((folder(&entry.name), words(entry.value)?)))
        .collect()
}

fn folder(key: &str) -> String {
    key.trim_end_matches('/').to_owned()
}
