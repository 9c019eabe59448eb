//! JSON for people to read and for version control to diff.

use super::Node;
use crate::model::Value;
use crate::problem::Interface;

const WIDTH: usize = 100;

/// A document whose lists and objects stay on one line if they fit.
#[derive(Clone)]
pub enum Layout {
    Atom(String),
    List(Vec<Layout>),
    /// A list with an item a line, however short they are.
    Column(Vec<Layout>),
    Object(Vec<(String, Layout)>),
}

impl Layout {
    pub fn string(text: &str) -> Self {
        Self::Atom(Value::text(text).to_string())
    }

    pub fn object<'k>(entries: impl IntoIterator<Item = (&'k str, Layout)>) -> Self {
        Self::Object(
            entries
                .into_iter()
                .map(|(key, value)| (key.to_owned(), value))
                .collect(),
        )
    }

    fn of(node: Node, depth: usize) -> Self {
        // Only keys that nothing reads can nest deeper.
        const DEEPEST: usize = 32;
        let inner = |node| Self::of(node, depth + 1);
        match (node.items(""), node.fields("")) {
            (Ok(items), _) if depth < DEEPEST => Self::List(items.into_iter().map(inner).collect()),
            (_, Ok(fields)) if depth < DEEPEST => Self::object(
                fields
                    .entries
                    .iter()
                    .map(|entry| (&*entry.name, inner(entry.value))),
            ),
            _ => Self::Atom(node.text().to_owned()),
        }
    }

    /// A whole file, with its outermost level always opened up.
    pub fn to_file(&self) -> String {
        let mut text = String::new();
        self.write_open(&mut text, 0);
        text + "\n"
    }

    pub fn one_line(&self) -> String {
        match self {
            Self::Atom(text) => text.clone(),
            Self::List(items) | Self::Column(items) => {
                format!(
                    "[{}]",
                    Vec::from_iter(items.iter().map(Self::one_line)).join(", ")
                )
            }
            Self::Object(entries) if entries.is_empty() => "{}".to_owned(),
            Self::Object(entries) => {
                let entries = entries
                    .iter()
                    .map(|(key, value)| heading(key) + &value.one_line());
                format!("{{ {} }}", Vec::from_iter(entries).join(", "))
            }
        }
    }

    /// With no spaces between a list's items.
    pub fn tight(&self) -> String {
        let (Self::List(items) | Self::Column(items)) = self else {
            return self.one_line();
        };
        format!(
            "[{}]",
            Vec::from_iter(items.iter().map(Self::tight)).join(",")
        )
    }

    fn write(&self, text: &mut String, indent: usize) {
        let line = self.one_line();
        let is_column = matches!(self, Self::Column(items) if !items.is_empty());
        if !is_column && column(text) + line.len() < WIDTH {
            text.push_str(&line)
        } else {
            self.write_open(text, indent)
        }
    }

    fn write_open(&self, text: &mut String, indent: usize) {
        let inner = indent + 2;
        let new_line = |text: &mut String, indent| {
            text.push('\n');
            text.extend(std::iter::repeat_n(' ', indent));
        };
        let close = match self {
            Self::Atom(atom) => return text.push_str(atom),
            Self::List(items) | Self::Column(items) => {
                text.push('[');
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        text.push(',');
                    }
                    let fits =
                        matches!(item, Self::Atom(atom) if column(text) + atom.len() + 2 < WIDTH);
                    if index > 0 && fits && matches!(self, Self::List(_)) {
                        text.push(' ')
                    } else {
                        new_line(text, inner)
                    }
                    item.write(text, inner);
                }
                ']'
            }
            Self::Object(entries) => {
                text.push('{');
                for (index, (key, value)) in entries.iter().enumerate() {
                    if index > 0 {
                        text.push(',');
                    }
                    new_line(text, inner);
                    text.push_str(&heading(key));
                    value.write(text, inner);
                }
                '}'
            }
        };
        new_line(text, indent);
        text.push(close);
    }
}

fn heading(key: &str) -> String {
    format!("{}: ", Value::text(key))
}

fn column(text: &str) -> usize {
    text.len() - text.rfind('\n').map_or(0, |at| at + 1)
}

impl From<Node<'_>> for Layout {
    fn from(node: Node) -> Self {
        Self::of(node, 0)
    }
}

impl From<&Value> for Layout {
    fn from(value: &Value) -> Self {
        match value {
            Value::List(items) => Self::List(items.iter().map(Self::from).collect()),
            _ => Self::Atom(value.to_string()),
        }
    }
}

impl From<serde_json::Value> for Layout {
    /// Its objects' keys come out in alphabetical order.
    fn from(json: serde_json::Value) -> Self {
        match json {
            serde_json::Value::Array(items) => {
                Self::List(items.into_iter().map(Self::from).collect())
            }
            serde_json::Value::Object(entries) => Self::Object(
                entries
                    .into_iter()
                    .map(|(key, value)| (key, value.into()))
                    .collect(),
            ),
            atom => Self::Atom(atom.to_string()),
        }
    }
}

/// A case as a case file holds it.
pub fn case_layout(
    interface: &Interface,
    input: &[Value],
    expected: Option<&Value>,
    note: Option<&str>,
) -> Layout {
    let input = match interface.text_of(input) {
        Some(text) => text.into(),
        None => Layout::object(
            interface
                .input_names()
                .into_iter()
                .zip(input.iter().map(Layout::from)),
        ),
    };
    let entries = [
        ("note", note.map(Layout::string)),
        ("input", Some(input)),
        ("expected", expected.map(Layout::from)),
    ];
    Layout::object(
        entries
            .into_iter()
            .filter_map(|(key, value)| Some((key, value?))),
    )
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
        let text = Layout::object([("rows", Layout::from(&value))]).to_file();
        assert!(text.lines().all(|line| line.len() <= WIDTH), "{text}");
        let read: serde_json::Value = serde_json::from_str(&text).unwrap();
        assert_eq!(read["rows"].to_string(), value.to_string());
    }
}
