//! The keys of `problem.json` that say what a whole program's input is.

use super::constraints_file::read_lines;
use crate::format::Flaw;
use crate::format::Format;
use crate::json::{Fields, Node, Parsed};
use crate::model::Type;
use crate::problem::Interface;
use crate::words::{shorten, suggest};

pub const FORMAT_KEYS: [&str; 3] = ["format", "types", "multiTest"];

/// A whole program's interface, with its format and its constraints.
pub fn read_format(fields: &Fields) -> Parsed<Interface> {
    let interface = Interface::stream();
    let Some(nodes) = fields.list("format", Ok)? else {
        if let Some((key, node)) = ["types", "multiTest", "constraints"]
            .iter()
            .find_map(|key| Some((key, fields.get(key)?)))
        {
            let remedy = r#"add one such as ["n", "a_1 ... a_n"], or remove this"#;
            return Err(node.error(format!("`{key}` needs the input's `format`; {remedy}")));
        }
        let constraints = read_lines(fields, (*interface.constraints).clone())?.into();
        return Ok(Interface {
            constraints,
            ..interface
        });
    };
    let texts = nodes
        .iter()
        .map(|node| node.string("a line of `format`"))
        .collect::<Parsed<Vec<_>>>()?;
    let (nodes, lines): (Vec<&Node>, Vec<_>) = nodes
        .iter()
        .zip(&texts)
        .flat_map(|(node, text)| text.lines().map(move |line| (node, line)))
        .unzip();
    let locate = |Flaw { line, mistake }| match nodes.get(line) {
        Some(node) => node.error(mistake.pointing_into(lines[line])),
        None => fields
            .get("format")
            .unwrap_or(fields.object)
            .error(mistake.message),
    };
    let mut format = Format::parse(&lines).map_err(locate)?;
    if let Some(node) = fields.get("multiTest") {
        let name = node.string("`multiTest`, the name of the count of tests,")?;
        format
            .set_test_count(&name)
            .map_err(|reason| node.error(reason))?;
    }
    for entry in fields
        .read("types", |node| node.fields("`types`"))?
        .iter()
        .flat_map(|types| &types.entries)
    {
        let ty = word_type(&entry.value.string("a type")?);
        ty.and_then(|ty| format.set_type(&entry.name, &ty))
            .map_err(|reason| entry.value.error(reason))?;
    }
    let constraints = read_lines(fields, format.constraints().map_err(locate)?)?.into();
    Ok(Interface {
        format: Some(format.into()),
        constraints,
        ..interface
    })
}

/// Its error offers only the types that a word can have.
fn word_type(name: &str) -> Result<Type, String> {
    let remedy = || suggest(name, ["long", "integer", "double", "string", "character"]);
    Type::parse(name).map_err(|_| {
        format!(
            "the type `{}` is not supported; {}",
            shorten(name, 60),
            remedy()
        )
    })
}
