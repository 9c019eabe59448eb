//! Reads the keys of `problem.json` that describe the input of a whole program: `format`, `types` and `multiTest`.
//!
//! For example, `"format": ["n", "a_1 ... a_n"]` describes the lines of the input, and `"types": {"a": "double"}`
//! gives the type of a variable. `"multiTest": "t"` says that the input starts with a count `t` of such blocks.

use std::sync::Arc;

use super::constraints_file::read_lines;
use crate::format::{Format, FormatSyntaxError};
use crate::json::{Fields, JsonNode, JsonResult};
use crate::model::Type;
use crate::problem::Interface;
use crate::words::{shorten, suggest};

pub const FORMAT_KEYS: [&str; 3] = ["format", "types", "multiTest"];

/// The types that one word of an input can have.
const WORD_TYPES: [&str; 5] = ["long", "integer", "double", "string", "character"];
/// A message shows at most this many characters of an unknown type.
const MAX_TYPE_CHARS: usize = 60;

/// The lines under the key `format`. One JSON string may hold several lines.
struct FormatLines<'a> {
    lines: Vec<String>,
    /// For each of `lines`, the JSON string that contains it.
    nodes: Vec<JsonNode<'a>>,
    /// The whole list of strings.
    list: JsonNode<'a>,
}

/// Reads the interface of a whole program, with its format and its constraints.
pub fn read_format(fields: &Fields) -> JsonResult<Interface> {
    let Some(list) = fields.get("format") else {
        return read_without_format(fields);
    };
    let lines = FormatLines::read(list)?;
    let mut format = lines.locate(Format::parse(&lines.lines))?;
    if let Some(node) = fields.get("multiTest") {
        let name = node.string("`multiTest`, the name for the number of tests,")?;
        format
            .set_test_count(&name)
            .map_err(|message| node.error(message))?;
    }
    if let Some(node) = fields.get("types") {
        read_types(node, &mut format)?;
    }
    // The format implies some constraints by itself. Those under the key `constraints` are added to
    // them.
    let implied_constraints = lines.locate(format.constraints())?;
    Ok(Interface {
        constraints: Arc::new(read_lines(fields, implied_constraints)?),
        format: Some(Arc::new(format)),
        ..Interface::for_whole_program()
    })
}

fn read_without_format(fields: &Fields) -> JsonResult<Interface> {
    for key in ["types", "multiTest", "constraints"] {
        if let Some(node) = fields.get(key) {
            let example = r#""format": ["n", "a_1 ... a_n"]"#;
            return Err(node.error(format!(
                "`{key}` needs the input's `format`; add a key such as {example}, or remove `{key}`"
            )));
        }
    }
    // The key `unread`, which lists rules that are only in words, is allowed without a format, so it is read here.
    let mut interface = Interface::for_whole_program();
    let constraints = read_lines(fields, (*interface.constraints).clone())?;
    interface.constraints = Arc::new(constraints);
    Ok(interface)
}

fn read_types(node: JsonNode, format: &mut Format) -> JsonResult<()> {
    for entry in node.fields("`types`")?.entries {
        let name = entry.value.string("a type")?;
        // The error from `Type::parse` is not used, because it suggests types that a word cannot have.
        let Ok(ty) = Type::parse(&name) else {
            let hint = suggest(&name, WORD_TYPES);
            let name = shorten(&name, MAX_TYPE_CHARS);
            return Err(entry
                .value
                .error(format!("the type `{name}` is not supported; {hint}")));
        };
        format
            .set_type(&entry.name, &ty)
            .map_err(|message| entry.value.error(message))?;
    }
    Ok(())
}

impl<'a> FormatLines<'a> {
    fn read(list: JsonNode<'a>) -> JsonResult<Self> {
        let mut lines = Vec::new();
        let mut nodes = Vec::new();
        for node in list.items("`format`")? {
            for line in node.string("a line of `format`")?.lines() {
                lines.push(line.to_owned());
                nodes.push(node);
            }
        }
        Ok(Self { lines, nodes, list })
    }

    /// Turns an error in the format into an error at the right place in `problem.json`.
    fn locate<T>(&self, result: Result<T, FormatSyntaxError>) -> JsonResult<T> {
        result.map_err(|error| match self.nodes.get(error.line) {
            Some(node) => node.error(error.error.render(&self.lines[error.line])),
            None => self.list.error(error.error.message),
        })
    }
}
