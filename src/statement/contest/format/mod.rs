//! Reads the input's format from a statement that shows it, as AtCoder's do.
//!
//! `blocks` finds its lines, `cells` reads their names, and `layouts` lists what they may mean. The samples choose.

mod blocks;
mod cells;
mod layouts;
#[cfg(test)]
mod tests;

use serde_json::{Value as Json, json};

use self::blocks::Outline;
pub use self::blocks::is_prose;
use super::lines::Line;
use crate::format::Format;
use crate::model::Type;
use crate::statement::rules::speaks_of_string;

/// A format is short, and each of its layouts is tried.
const MAX_BYTES: usize = 4000;

pub struct Found {
    pub format: Format,
    /// `format`, with `multiTest` and `types` if it needs them.
    pub keys: Vec<(&'static str, Json)>,
}

/// Why the format at a line is not kept.
pub type Refusal = (usize, String);

/// Nothing if the section shows no format. `story` and `rules` are plain, and every one of the `inputs` must fit.
pub fn read(
    section: &[Line],
    story: &[String],
    rules: &[String],
    inputs: &[&str],
) -> Option<Result<Found, Refusal>> {
    let blocks = blocks::of(section);
    let line = blocks.first().filter(|_| !inputs.is_empty())?.line;
    if blocks
        .iter()
        .flat_map(|block| &block.lines)
        .map(String::len)
        .sum::<usize>()
        > MAX_BYTES
    {
        return Some(Err((line, format!("it is over {MAX_BYTES} bytes long"))));
    }
    let mut first_fault = None;
    for Outline {
        test_count,
        lines,
        kinds,
    } in blocks::outlines(&blocks, story, inputs)
    {
        for mut lines in layouts::of(&lines) {
            lines.extend(kinds.clone());
            match fitted(lines, test_count.as_deref(), rules, inputs) {
                Ok(found) => return Some(Ok(found)),
                Err(fault) => _ = first_fault.get_or_insert(fault),
            }
        }
    }
    Some(Err((line, first_fault?)))
}

fn fitted(
    lines: Vec<String>,
    test_count: Option<&str>,
    rules: &[String],
    inputs: &[&str],
) -> Result<Found, String> {
    let at_line = |flaw: crate::format::Flaw| {
        let fault = flaw.mistake.message.split(';').next().unwrap_or_default();
        format!(
            "in `{}`, {fault}",
            lines.get(flaw.line).map_or("", String::as_str)
        )
    };
    let mut format = Format::parse(&lines).map_err(at_line)?;
    if let Some(name) = test_count {
        format.set_test_count(name)?;
    }
    let mut types = format
        .infer_types(inputs)
        .map_err(|misfit| format!("in a case, {misfit}"))?;
    // A string of digits looks like a number.
    for name in Vec::from_iter(
        format
            .variables
            .iter()
            .map(|variable| variable.name.clone()),
    ) {
        let is_string = rules.iter().any(|rule| speaks_of_string(rule, &name));
        let is_number = |format: &Format| {
            format
                .variables
                .iter()
                .any(|it| it.name == name && *it.ty().innermost() != Type::String)
        };
        if is_string && is_number(&format) && format.set_type(&name, &Type::String).is_ok() {
            types.retain(|(typed, _)| *typed != name);
            types.push((name, Type::String));
        }
    }
    // New inputs get the format's line breaks, which a program may rely on.
    if let Some(misfit) = inputs
        .iter()
        .find_map(|input| format.misfit_of_lines(input))
    {
        return Err(format!("in a case, {misfit}"));
    }
    format.constraints().map_err(at_line)?;
    let types = (!types.is_empty())
        .then(|| Json::from_iter(types.into_iter().map(|(name, ty)| (name, ty.to_string()))));
    let keys = [
        ("multiTest", json!(test_count)),
        ("format", json!(lines)),
        ("types", json!(types)),
    ];
    Ok(Found {
        format,
        keys: keys
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .collect(),
    })
}
