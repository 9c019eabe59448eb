//! Reads JSON values straight from their text, without building a tree.
//!
//! Many methods here take a `subject`. That is what an error message calls the value, such as "`params`" or
//! "a parameter". A caller that discards the error passes `""`.

use std::borrow::Cow;
use std::collections::HashSet;

use super::syntax;
use crate::words::{shorten, suggest};

/// A message quotes at most this many characters of a value.
const MAX_EXCERPT_CHARS: usize = 40;
/// A message quotes at most this many characters of a key or of another name that the user wrote.
pub(super) const MAX_NAME_CHARS: usize = 60;
/// For an object with up to this many keys, comparing every pair finds a repeated key faster than hashing does.
const MAX_KEYS_COMPARED_IN_PAIRS: usize = 8;

/// The text of one valid JSON value, borrowed from a document.
///
/// The text keeps what a parsed tree would lose: positions, repeated keys, and every digit of a number.
#[derive(Debug, Clone, Copy)]
pub struct JsonNode<'a>(&'a str);

/// An error that does not know its file and line yet. `Document::locate` adds them.
#[derive(Debug)]
pub struct JsonError {
    /// The memory address of the wrong text. The document that owns the text can turn it into a line number.
    pub(super) address: usize,
    pub message: String,
}

pub type JsonResult<T> = Result<T, JsonError>;

impl<'a> JsonNode<'a> {
    /// Checks that the text is one valid JSON value, and returns that value.
    pub fn parse(text: &'a str) -> JsonResult<Self> {
        match syntax::check(text) {
            Ok(()) => Ok(Self(text.trim_ascii())),
            Err(error) => Err(JsonError {
                address: text.as_ptr().addr() + error.offset,
                message: error.message,
            }),
        }
    }

    /// Returns the value as it is written. The text of a string includes its quotes.
    pub fn text(self) -> &'a str {
        self.0
    }

    pub(super) fn address(self) -> usize {
        self.0.as_ptr().addr()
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

    /// Returns an error that points at this value.
    pub fn error(self, message: impl Into<String>) -> JsonError {
        JsonError {
            address: self.address(),
            message: message.into(),
        }
    }

    /// Returns the start of the value's text, on one line, for use in a message.
    pub fn excerpt(self) -> String {
        let start = shorten(self.0, MAX_EXCERPT_CHARS);
        let words: Vec<_> = start.split_whitespace().collect();
        words.join(" ")
    }

    /// Returns an error that quotes this value. `requirement` completes "make it ...".
    pub fn invalid_value(self, subject: &str, requirement: &str) -> JsonError {
        self.error(format!(
            "{subject} is {}; make it {requirement}",
            self.excerpt()
        ))
    }

    /// Returns the unescaped contents of a string. Any other kind of value is an error.
    pub fn string(self, subject: &str) -> JsonResult<Cow<'a, str>> {
        if !self.is_string() {
            return Err(self.invalid_value(subject, "a string"));
        }
        if !self.0.contains('\\') {
            return Ok(Cow::Borrowed(self.without_delimiters()));
        }
        match serde_json::from_str(self.0) {
            Ok(unescaped) => Ok(Cow::Owned(unescaped)),
            Err(_) => {
                Err(self.invalid_value(subject, "valid Unicode (it has half a surrogate pair)"))
            }
        }
    }

    /// Returns the elements of a list. Any other kind of value is an error.
    pub fn items(self, subject: &str) -> JsonResult<Vec<JsonNode<'a>>> {
        if !self.is_list() {
            return Err(self.invalid_value(subject, "a list"));
        }
        Ok(self.children().collect())
    }

    /// Returns the elements of a list, or the keys and values of an object: key, value, key, value and so on.
    /// Other values have no children.
    ///
    /// The syntax has been checked already, so this only looks for the end of each child. That is several times
    /// faster than parsing the text again.
    pub fn children(self) -> impl Iterator<Item = JsonNode<'a>> {
        let is_container = self.is_list() || self.is_object();
        let mut rest = if is_container {
            self.without_delimiters()
        } else {
            ""
        };
        std::iter::from_fn(move || {
            let start = rest.bytes().position(|byte| !syntax::is_separator(byte))?;
            let length = syntax::value_length(&rest.as_bytes()[start..]);
            let (child, after_child) = rest[start..].split_at(length);
            rest = after_child;
            Some(JsonNode(child))
        })
    }

    /// Returns the keys and values of an object. A repeated key, or any other kind of value, is an error.
    pub fn fields(self, subject: &str) -> JsonResult<Fields<'a>> {
        if !self.is_object() {
            return Err(self.invalid_value(subject, "an object, in { }"));
        }
        let mut children = self.children();
        let mut entries = Vec::new();
        while let (Some(key), Some(value)) = (children.next(), children.next()) {
            let name = key.string("a key")?;
            entries.push(JsonEntry { name, key, value });
        }
        if let Some(key) = first_repeated_key(&entries) {
            let message = format!(
                "the key {} appears twice in {subject}; keep one",
                key.excerpt()
            );
            return Err(key.error(message));
        }
        Ok(Fields {
            object: self,
            entries,
        })
    }

    /// Returns the text between the quotes or the brackets.
    fn without_delimiters(self) -> &'a str {
        &self.0[1..self.0.len() - 1]
    }
}

/// The keys and values of a JSON object, in the order in which they are written. No key is repeated.
pub struct Fields<'a> {
    /// The whole object.
    pub object: JsonNode<'a>,
    pub entries: Vec<JsonEntry<'a>>,
}

/// One key of a JSON object, with its value.
pub struct JsonEntry<'a> {
    /// The key without its quotes and escapes.
    pub name: Cow<'a, str>,
    /// The key as it is written, so that an error can point at it.
    pub key: JsonNode<'a>,
    pub value: JsonNode<'a>,
}

impl<'a> Fields<'a> {
    /// Returns the value of a key, or `None` if the key is absent.
    pub fn get(&self, key: &str) -> Option<JsonNode<'a>> {
        let entry = self.entries.iter().find(|entry| entry.name == key)?;
        Some(entry.value)
    }

    /// Returns the value of a key, or `None` if the key is absent or its value is `null` or `""`.
    pub fn get_non_empty(&self, key: &str) -> Option<JsonNode<'a>> {
        self.get(key)
            .filter(|node| !matches!(node.text(), "null" | "\"\""))
    }

    /// Returns the value of a key that must be present. `subject` is what the error calls the object.
    pub fn require(&self, key: &str, subject: &str) -> JsonResult<JsonNode<'a>> {
        match self.get(key) {
            Some(node) => Ok(node),
            None => Err(self
                .object
                .error(format!("{subject} has no `{key}`; add it"))),
        }
    }

    /// Converts the value of a key with `convert`. Returns `None` if the key is absent.
    pub fn read<T>(
        &self,
        key: &str,
        convert: impl FnOnce(JsonNode<'a>) -> JsonResult<T>,
    ) -> JsonResult<Option<T>> {
        self.get(key).map(convert).transpose()
    }

    /// Returns the value of a key that must be `true` or `false`, or `None` if the key is absent.
    pub fn flag(&self, key: &str) -> JsonResult<Option<bool>> {
        let Some(node) = self.get(key) else {
            return Ok(None);
        };
        match node.text() {
            "true" => Ok(Some(true)),
            "false" => Ok(Some(false)),
            _ => Err(node.invalid_value(&format!("`{key}`"), "true or false")),
        }
    }

    /// Converts each element of the list under a key with `convert`. Returns `None` if the key is absent.
    pub fn list<T>(
        &self,
        key: &str,
        convert: impl Fn(JsonNode<'a>) -> JsonResult<T>,
    ) -> JsonResult<Option<Vec<T>>> {
        let Some(node) = self.get(key) else {
            return Ok(None);
        };
        let mut converted = Vec::new();
        for item in node.items(&format!("`{key}`"))? {
            converted.push(convert(item)?);
        }
        Ok(Some(converted))
    }

    /// Fails if the object has a key that is in neither list. The error suggests only `known` keys.
    pub fn check_keys(&self, known: &[&str], ignored: &[&str]) -> JsonResult<()> {
        for entry in &self.entries {
            let name = &*entry.name;
            if !known.contains(&name) && !ignored.contains(&name) {
                let remedy = suggest(name, known.iter().copied());
                let message = format!("unknown key `{}`; {remedy}", shorten(name, MAX_NAME_CHARS));
                return Err(entry.key.error(message));
            }
        }
        Ok(())
    }
}

/// Returns the first key that is the same as an earlier key.
fn first_repeated_key<'a>(entries: &[JsonEntry<'a>]) -> Option<JsonNode<'a>> {
    if entries.len() <= MAX_KEYS_COMPARED_IN_PAIRS {
        for (index, entry) in entries.iter().enumerate() {
            if entries[..index]
                .iter()
                .any(|earlier| earlier.name == entry.name)
            {
                return Some(entry.key);
            }
        }
        return None;
    }
    let mut seen = HashSet::new();
    for entry in entries {
        if !seen.insert(&entry.name) {
            return Some(entry.key);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// Returns a short string of the characters that could confuse the search for the end of a value.
    fn random_string(random: &mut fastrand::Rng) -> String {
        let characters = ['"', '\\', '[', ']', '{', '}', ',', ':', ' ', '\n', 'é'];
        let length = random.usize(..4);
        (0..length)
            .filter_map(|_| random.choice(characters))
            .collect()
    }

    fn random_json(random: &mut fastrand::Rng, max_depth: usize) -> Value {
        // The first four choices below are not lists or objects.
        let choices = if max_depth == 0 { 4 } else { 7 };
        match random.usize(..choices) {
            0 => json!(random.i64(..)),
            1 => [json!(null), json!(true), json!(-1.5e-9)][random.usize(..3)].clone(),
            2 | 3 => json!(random_string(random)),
            4 | 5 => (0..random.usize(..4))
                .map(|_| random_json(random, max_depth - 1))
                .collect(),
            _ => (0..random.usize(..4))
                .map(|_| (random_string(random), random_json(random, max_depth - 1)))
                .collect(),
        }
    }

    fn to_serde_value(node: JsonNode) -> Value {
        if let Ok(items) = node.items("") {
            items.into_iter().map(to_serde_value).collect()
        } else if let Ok(fields) = node.fields("") {
            let entries = fields.entries.iter();
            entries
                .map(|entry| (&*entry.name, to_serde_value(entry.value)))
                .collect()
        } else {
            serde_json::from_str(node.text()).unwrap()
        }
    }

    #[test]
    fn lists_and_objects_are_split_as_serde_json_splits_them() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let value = random_json(&mut random, 4);
            for text in [format!("{value}"), format!(" {value:#}\r\n")] {
                assert_eq!(
                    to_serde_value(JsonNode::parse(&text).unwrap()),
                    value,
                    "{text}"
                );
            }
        }
    }
}
