use std::borrow::Cow;
use std::collections::HashSet;

use serde::de::IgnoredAny;

use crate::words::{shorten, suggest};

/// The text of one well-formed JSON value. Reading from the text keeps what a parsed tree loses:
/// positions, repeated keys, and every digit of a number.
#[derive(Debug, Clone, Copy)]
pub struct Node<'a>(&'a str);

/// A fault in a document.
#[derive(Debug)]
pub struct JsonError {
    /// Of the text that has it. The document turns this into a line.
    pub(super) address: usize,
    pub message: String,
}

pub type Parsed<T> = Result<T, JsonError>;

impl<'a> Node<'a> {
    pub fn parse(text: &'a str) -> Parsed<Self> {
        serde_json::from_str::<IgnoredAny>(text).map_err(|error| syntax_error(text, &error))?;
        Ok(Self(text.trim_ascii()))
    }

    pub fn text(self) -> &'a str {
        self.0
    }

    pub fn is_list(self) -> bool {
        self.0.starts_with('[')
    }

    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_string(self) -> bool {
        self.0.starts_with('"')
    }

    pub fn is_number(self) -> bool {
        self.0.starts_with(|c: char| c == '-' || c.is_ascii_digit())
    }

    pub fn is_null(self) -> bool {
        self.0 == "null"
    }

    pub fn error(self, message: impl Into<String>) -> JsonError {
        JsonError {
            address: self.0.as_ptr().addr(),
            message: message.into(),
        }
    }

    /// The start of its text, on one line.
    pub fn brief(self) -> String {
        shorten(self.0, 40)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// `what` names this value, and `wanted` what it should have been.
    pub fn unwanted(self, what: &str, wanted: &str) -> JsonError {
        self.error(format!("{what} is {}; make it {wanted}", self.brief()))
    }

    pub fn string(self, what: &str) -> Parsed<Cow<'a, str>> {
        if !self.is_string() {
            return Err(self.unwanted(what, "a string"));
        }
        if !self.0.contains('\\') {
            return Ok(Cow::Borrowed(&self.0[1..self.0.len() - 1]));
        }
        let unescaped = serde_json::from_str(self.0).map(Cow::Owned);
        unescaped.map_err(|_| self.unwanted(what, "valid Unicode (it has half a surrogate pair)"))
    }

    pub fn items(self, what: &str) -> Parsed<Vec<Node<'a>>> {
        if !self.is_list() {
            return Err(self.unwanted(what, "a list"));
        }
        Ok(self.children().collect())
    }

    /// A list's elements, or an object's keys and values in turn. serde_json has checked the text,
    /// so this only has to find the ends, which is several times quicker than parsing it again.
    pub fn children(self) -> impl Iterator<Item = Node<'a>> {
        let is_container = self.is_list() || self.is_object();
        let mut rest = if is_container {
            &self.0[1..self.0.len() - 1]
        } else {
            ""
        };
        std::iter::from_fn(move || {
            let start = rest.bytes().position(|byte| !is_separator(byte))?;
            let (child, after) = rest[start..].split_at(value_length(&rest.as_bytes()[start..]));
            rest = after;
            Some(Node(child))
        })
    }

    pub fn fields(self, what: &str) -> Parsed<Fields<'a>> {
        if !self.is_object() {
            return Err(self.unwanted(what, "an object, in { }"));
        }
        let mut children = self.children();
        let mut entries = Vec::new();
        while let (Some(key), Some(value)) = (children.next(), children.next()) {
            entries.push(Entry {
                name: key.string("a key")?,
                key,
                value,
            });
        }
        if let Some(&Entry { key, .. }) = first_repeat(&entries) {
            return Err(key.error(format!(
                "the key {} appears twice in {what}; keep one",
                key.brief()
            )));
        }
        Ok(Fields {
            object: self,
            entries,
        })
    }
}

/// An object with no repeated key.
pub struct Fields<'a> {
    pub object: Node<'a>,
    pub entries: Vec<Entry<'a>>,
}

pub struct Entry<'a> {
    pub name: Cow<'a, str>,
    pub key: Node<'a>,
    pub value: Node<'a>,
}

impl<'a> Fields<'a> {
    pub fn get(&self, name: &str) -> Option<Node<'a>> {
        self.entries
            .iter()
            .find(|entry| entry.name == name)
            .map(|entry| entry.value)
    }

    /// What `read` makes of a key's value, if the key is there.
    pub fn read<T>(
        &self,
        name: &str,
        read: impl FnOnce(Node<'a>) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        self.get(name).map(read).transpose()
    }

    pub fn flag(&self, name: &str) -> Parsed<Option<bool>> {
        let what = format!("`{name}`");
        self.read(name, |node| {
            node.0
                .parse()
                .map_err(|_| node.unwanted(&what, "true or false"))
        })
    }

    /// The value of a key that is only a label, unless it is null or empty.
    pub fn label(&self, name: &str) -> Option<Node<'a>> {
        self.get(name)
            .filter(|node| !matches!(node.text(), "null" | "\"\""))
    }

    /// What `read` makes of each element of a key's list, if the key is there.
    pub fn list<T>(
        &self,
        name: &str,
        read: impl Fn(Node<'a>) -> Parsed<T>,
    ) -> Parsed<Option<Vec<T>>> {
        let what = format!("`{name}`");
        self.read(name, |list| {
            list.items(&what)?.into_iter().map(read).collect()
        })
    }

    pub fn require(&self, name: &str, what: &str) -> Parsed<Node<'a>> {
        self.get(name)
            .ok_or_else(|| self.object.error(format!("{what} has no `{name}`; add it")))
    }

    /// Refuses any key outside `known` and `tolerated`; only the former are suggested.
    pub fn allow(&self, known: &[&str], tolerated: &[&str]) -> Parsed<()> {
        let allowed = |name: &str| known.contains(&name) || tolerated.contains(&name);
        let Some(stranger) = self.entries.iter().find(|entry| !allowed(&entry.name)) else {
            return Ok(());
        };
        let remedy = suggest(&stranger.name, known.iter().copied());
        Err(stranger.key.error(format!(
            "unknown key `{}`; {remedy}",
            shorten(&stranger.name, 60)
        )))
    }
}

fn first_repeat<'e, 'a>(entries: &'e [Entry<'a>]) -> Option<&'e Entry<'a>> {
    // A case has a few keys, which are quicker compared than hashed.
    if entries.len() <= 8 {
        let is_repeat = |&at: &usize| {
            entries[..at]
                .iter()
                .any(|earlier| earlier.name == entries[at].name)
        };
        return (1..entries.len()).find(is_repeat).map(|at| &entries[at]);
    }
    let mut names = HashSet::new();
    entries.iter().find(|entry| !names.insert(&entry.name))
}

fn is_separator(byte: u8) -> bool {
    byte <= b' ' || byte == b',' || byte == b':'
}

/// Of the well-formed value that `bytes` starts with.
fn value_length(bytes: &[u8]) -> usize {
    let (open, close) = match bytes[0] {
        b'"' => return string_length(bytes),
        b'[' => (b'[', b']'),
        b'{' => (b'{', b'}'),
        _ => {
            return bytes
                .iter()
                .position(|&byte| is_separator(byte))
                .unwrap_or(bytes.len());
        }
    };
    let (mut at, mut depth) = (1, 1_usize);
    while depth > 0
        && let Some(skipped) = memchr::memchr3(b'"', open, close, &bytes[at..])
    {
        at += skipped;
        depth = depth + usize::from(bytes[at] == open) - usize::from(bytes[at] == close);
        at += if bytes[at] == b'"' {
            string_length(&bytes[at..])
        } else {
            1
        };
    }
    at
}

/// An unclosed string ends with its line, so that one bad line spoils no other.
pub(super) fn string_length(from_quote: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = from_quote.get(at) {
        match byte {
            b'"' | b'\n' | b'\r' => return at + 1,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    from_quote.len()
}

fn syntax_error(text: &str, error: &serde_json::Error) -> JsonError {
    let lines_before = text
        .split_inclusive('\n')
        .take(error.line().saturating_sub(1));
    let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let at = &text[text.floor_char_boundary(offset.min(text.trim_end().len()))..];
    if error.is_eof() {
        return Node(at).error("not valid JSON: it ends too early; close every quote and bracket");
    }
    let description = error.to_string();
    let description = description.split(" at line ").next().unwrap_or_default();
    let near = shorten(at.lines().next().unwrap_or_default().trim_end(), 20);
    let remedy = match at.chars().next() {
        Some('\'' | '“' | '”' | '‘' | '’') => {
            "put strings and keys in straight double quotes"
        }
        Some('T' | 'F' | 'N' | 'I') => {
            "write true, false or null in lower case; numbers must be finite"
        }
        Some('{') if description == "trailing characters" => {
            "put several cases in a list, or one a line in a .jsonl file"
        }
        _ => "check the commas, quotes and brackets there",
    };
    Node(at).error(format!(
        "not valid JSON: {description} near `{near}`; {remedy}"
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn any_json(random: &mut fastrand::Rng, depth: usize) -> Value {
        let text = |random: &mut fastrand::Rng| -> String {
            (0..random.usize(..4))
                .filter_map(|_| {
                    random.choice(['"', '\\', '[', ']', '{', '}', ',', ':', ' ', '\n', 'é'])
                })
                .collect()
        };
        match random.usize(..if depth == 0 { 4 } else { 7 }) {
            0 => json!(random.i64(..)),
            1 => [json!(null), json!(true), json!(-1.5e-9)][random.usize(..3)].clone(),
            2 | 3 => json!(text(random)),
            4 | 5 => (0..random.usize(..4))
                .map(|_| any_json(random, depth - 1))
                .collect(),
            _ => (0..random.usize(..4))
                .map(|_| (text(random), any_json(random, depth - 1)))
                .collect(),
        }
    }

    fn rebuilt(node: Node) -> Value {
        match (node.items(""), node.fields("")) {
            (Ok(items), _) => items.into_iter().map(rebuilt).collect(),
            (_, Ok(fields)) => fields
                .entries
                .iter()
                .map(|entry| (&*entry.name, rebuilt(entry.value)))
                .collect(),
            _ => serde_json::from_str(node.text()).unwrap(),
        }
    }

    #[test]
    fn splitting_agrees_with_serde_json() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let value = any_json(&mut random, 4);
            for text in [format!("{value}"), format!(" {value:#}\r\n")] {
                assert_eq!(rebuilt(Node::parse(&text).unwrap()), value, "{text}");
            }
        }
    }
}
