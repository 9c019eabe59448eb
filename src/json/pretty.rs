//! Writes JSON that is easy for people to read, and that gives small diffs under version control.
//!
//! A list or an object stays on one line if it fits. A long list of numbers or strings fills each line before
//! it wraps, whereas serde_json would give every item a line of its own.

use super::node::JsonNode;
use crate::model::Value;
use crate::problem::Interface;

/// Lines are wrapped to this many bytes. Only a long string or number can make a line longer.
const MAX_LINE_LENGTH: usize = 100;
pub(super) const INDENT: &str = "  ";
/// Parsed JSON that is nested deeper than this is copied as it is. This limits the recursion, and it can
/// happen only under keys that verdikt ignores.
const MAX_REFORMATTED_DEPTH: usize = 32;

/// A JSON value that is ready to be written.
#[derive(Clone)]
pub enum PrettyJson {
    /// JSON text that is written as it is, such as a number or a quoted string.
    Raw(String),
    List(Vec<PrettyJson>),
    /// A list that has each item on a line of its own, even if the items are short.
    VerticalList(Vec<PrettyJson>),
    /// An object, whose keys are written in this order.
    Object(Vec<(String, PrettyJson)>),
}

impl PrettyJson {
    pub fn string(text: &str) -> Self {
        Self::Raw(Value::text(text).to_string())
    }

    pub fn object<'k>(entries: impl IntoIterator<Item = (&'k str, PrettyJson)>) -> Self {
        let entries = entries
            .into_iter()
            .map(|(key, value)| (key.to_owned(), value));
        Self::Object(entries.collect())
    }

    fn from_node(node: JsonNode, depth: usize) -> Self {
        if depth < MAX_REFORMATTED_DEPTH {
            let convert_child = |child| Self::from_node(child, depth + 1);
            if node.is_list() {
                return Self::List(node.children().map(convert_child).collect());
            }
            // This succeeds for an object with no repeated key. The empty text is the name for an
            // error message, which is not used.
            if let Ok(fields) = node.fields("") {
                let entries = fields.entries.iter();
                return Self::object(
                    entries.map(|entry| (&*entry.name, convert_child(entry.value))),
                );
            }
        }
        Self::Raw(node.text().to_owned())
    }

    /// Returns the text of a whole file. The outermost list or object always takes several lines.
    pub fn to_file_text(&self) -> String {
        let mut text = String::new();
        self.write_multiline(&mut text, 0);
        text + "\n"
    }

    /// Returns the value on one line, however long that line is.
    pub fn to_one_line(&self) -> String {
        match self {
            Self::Raw(text) => text.clone(),
            Self::List(items) | Self::VerticalList(items) => {
                let items: Vec<_> = items.iter().map(Self::to_one_line).collect();
                format!("[{}]", items.join(", "))
            }
            Self::Object(entries) if entries.is_empty() => "{}".to_owned(),
            Self::Object(entries) => {
                let entries: Vec<_> = entries
                    .iter()
                    .map(|(key, value)| key_and_colon(key) + &value.to_one_line())
                    .collect();
                format!("{{ {} }}", entries.join(", "))
            }
        }
    }

    /// Returns the value on one line, with no spaces between the items of a list.
    pub fn to_compact_line(&self) -> String {
        let (Self::List(items) | Self::VerticalList(items)) = self else {
            return self.to_one_line();
        };
        let items: Vec<_> = items.iter().map(Self::to_compact_line).collect();
        format!("[{}]", items.join(","))
    }

    /// Appends the value to the last line of `text` if it fits there, and otherwise over several lines.
    /// `depth` is the number of lists and objects around the value.
    fn write(&self, text: &mut String, depth: usize) {
        let line = self.to_one_line();
        let is_vertical = matches!(self, Self::VerticalList(items) if !items.is_empty());
        if !is_vertical && fits_on_last_line(text, line.len()) {
            text.push_str(&line);
        } else {
            self.write_multiline(text, depth);
        }
    }

    fn write_multiline(&self, text: &mut String, depth: usize) {
        match self {
            Self::Raw(raw) => text.push_str(raw),
            Self::List(items) | Self::VerticalList(items) => {
                let may_share_lines = matches!(self, Self::List(_));
                text.push('[');
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        text.push(',');
                    }
                    if index > 0 && may_share_lines && item.can_join_last_line(text) {
                        text.push(' ');
                    } else {
                        start_line(text, depth + 1);
                    }
                    item.write(text, depth + 1);
                }
                start_line(text, depth);
                text.push(']');
            }
            Self::Object(entries) => {
                text.push('{');
                for (index, (key, value)) in entries.iter().enumerate() {
                    if index > 0 {
                        text.push(',');
                    }
                    start_line(text, depth + 1);
                    text.push_str(&key_and_colon(key));
                    value.write(text, depth + 1);
                }
                start_line(text, depth);
                text.push('}');
            }
        }
    }

    /// Returns whether this item of a list can share the last line of `text`. A list or an object never does.
    fn can_join_last_line(&self, text: &str) -> bool {
        match self {
            Self::Raw(raw) => fits_on_last_line(text, raw.len() + ", ".len()),
            _ => false,
        }
    }
}

fn key_and_colon(key: &str) -> String {
    format!("{}: ", Value::text(key))
}

fn start_line(text: &mut String, depth: usize) {
    text.push('\n');
    for _ in 0..depth {
        text.push_str(INDENT);
    }
}

/// Returns whether the last line of `text` has room for `length` more bytes and a comma.
fn fits_on_last_line(text: &str, length: usize) -> bool {
    let line_start = text.rfind('\n').map_or(0, |line_break| line_break + 1);
    text.len() - line_start + length < MAX_LINE_LENGTH
}

impl From<JsonNode<'_>> for PrettyJson {
    fn from(node: JsonNode) -> Self {
        Self::from_node(node, 0)
    }
}

impl From<&Value> for PrettyJson {
    fn from(value: &Value) -> Self {
        match value {
            Value::List(items) => Self::List(items.iter().map(Self::from).collect()),
            _ => Self::Raw(value.to_string()),
        }
    }
}

impl From<serde_json::Value> for PrettyJson {
    /// Converts a value of serde_json, which keeps the keys of an object in alphabetical order.
    fn from(json: serde_json::Value) -> Self {
        match json {
            serde_json::Value::Array(items) => {
                Self::List(items.into_iter().map(Self::from).collect())
            }
            serde_json::Value::Object(entries) => {
                let entries = entries.into_iter().map(|(key, value)| (key, value.into()));
                Self::Object(entries.collect())
            }
            scalar => Self::Raw(scalar.to_string()),
        }
    }
}

/// Returns the JSON object that stores a case in a case file.
pub fn case_to_json(
    interface: &Interface,
    input: &[Value],
    expected: Option<&Value>,
    note: Option<&str>,
) -> PrettyJson {
    let mut entries = Vec::new();
    if let Some(note) = note {
        entries.push(("note", PrettyJson::string(note)));
    }
    if let Some(stdin_text) = interface.input_text(input) {
        entries.push(("input", PrettyJson::from(stdin_text)));
    } else {
        let names = interface.input_names().into_iter();
        let arguments = names.zip(input.iter().map(PrettyJson::from));
        entries.push(("input", PrettyJson::object(arguments)));
    }
    if let Some(expected) = expected {
        entries.push(("expected", PrettyJson::from(expected)));
    }
    PrettyJson::object(entries)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_lists_wrap_and_read_back_the_same() {
        let row = Value::List((0..60).map(Value::Int).collect());
        let value = Value::List(vec![
            row.clone(),
            Value::List(vec![Value::text("a\"\n")]),
            row,
        ]);
        let text = PrettyJson::object([("rows", PrettyJson::from(&value))]).to_file_text();
        assert!(
            text.lines().all(|line| line.len() <= MAX_LINE_LENGTH),
            "{text}"
        );
        let read: serde_json::Value = serde_json::from_str(&text).unwrap();
        assert_eq!(read["rows"].to_string(), value.to_string());
    }
}
