use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, Error as _, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::words::{shorten, suggest};

/// The text of one well-formed JSON value. Reading from the text keeps what a parsed tree loses:
/// positions, repeated keys, and every digit of a number.
#[derive(Debug, Clone, Copy)]
pub struct Node<'a>(&'a str);

/// A fault in a document, at the piece of text that has it.
#[derive(Debug)]
pub struct Misread<'a> {
    pub at: &'a str,
    pub message: String,
}

impl<'a> Node<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Misread<'a>> {
        match serde_json::from_str::<&RawValue>(text) {
            Ok(raw) => Ok(Self(raw.get())),
            Err(error) => Err(syntax_error(text, &error)),
        }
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

    pub fn misread(self, message: impl Into<String>) -> Misread<'a> {
        Misread { at: self.0, message: message.into() }
    }

    /// The start of its text, on one line.
    pub fn brief(self) -> String {
        shorten(self.0, 40).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// `what` names this value, and `wanted` what it should have been.
    pub fn unwanted(self, what: &str, wanted: &str) -> Misread<'a> {
        self.misread(format!("{what} is {}; make it {wanted}", self.brief()))
    }

    pub fn string(self, what: &str) -> Result<Cow<'a, str>, Misread<'a>> {
        if !self.is_string() {
            return Err(self.unwanted(what, "a string"));
        }
        if !self.0.contains('\\') {
            return Ok(Cow::Borrowed(&self.0[1..self.0.len() - 1]));
        }
        let unescaped = serde_json::from_str(self.0).map(Cow::Owned);
        unescaped.map_err(|_| self.unwanted(what, "valid Unicode (it has half a surrogate pair)"))
    }

    pub fn boolean(self, what: &str) -> Result<bool, Misread<'a>> {
        self.0.parse().map_err(|_| self.unwanted(what, "true or false"))
    }

    pub fn items(self, what: &str) -> Result<Vec<Node<'a>>, Misread<'a>> {
        self.map_items(what, |_, item| Ok(item))
    }

    /// Converts the elements of a list, with their indices, in one pass.
    pub fn map_items<T>(
        self,
        what: &str,
        mut convert: impl FnMut(usize, Node<'a>) -> Result<T, Misread<'a>>,
    ) -> Result<Vec<T>, Misread<'a>> {
        let mut converted = Vec::new();
        let mut failure = None;
        let visitor = Items(|item| match convert(converted.len(), item) {
            Ok(value) => {
                converted.push(value);
                true
            }
            Err(misread) => {
                failure = Some(misread);
                false
            }
        });
        match serde_json::Deserializer::from_str(self.0).deserialize_seq(visitor) {
            Ok(()) => Ok(converted),
            Err(_) => Err(failure.unwrap_or_else(|| self.unwanted(what, "a list"))),
        }
    }

    pub fn fields(self, what: &str) -> Result<Fields<'a>, Misread<'a>> {
        let pairs = serde_json::Deserializer::from_str(self.0).deserialize_map(Pairs);
        let pairs = pairs.map_err(|_| self.unwanted(what, "an object, in { }"))?;
        let mut entries = Vec::with_capacity(pairs.len());
        for (key, value) in pairs {
            entries.push(Entry { name: key.string("a key")?, key, value });
        }
        let mut sorted: Vec<_> = entries.iter().collect();
        sorted.sort_by_key(|entry| &entry.name);
        if let Some([_, again]) = sorted.windows(2).find(|pair| pair[0].name == pair[1].name) {
            let key = again.key;
            return Err(key.misread(format!("the key {} appears twice in {what}; keep one", key.brief())));
        }
        Ok(Fields { object: self, entries })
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
        self.entries.iter().find(|entry| entry.name == name).map(|entry| entry.value)
    }

    /// The value of a key that is only a label, unless it is null or empty.
    pub fn label(&self, name: &str) -> Option<Node<'a>> {
        self.get(name).filter(|node| !matches!(node.text(), "null" | "\"\""))
    }

    pub fn require(&self, name: &str, what: &str) -> Result<Node<'a>, Misread<'a>> {
        self.get(name).ok_or_else(|| self.object.misread(format!("{what} has no `{name}`; add it")))
    }

    /// Refuses any key outside `known` and `tolerated`; only the former are suggested.
    pub fn allow(&self, known: &[&str], tolerated: &[&str]) -> Result<(), Misread<'a>> {
        let allowed = |name: &str| known.contains(&name) || tolerated.contains(&name);
        match self.entries.iter().find(|entry| !allowed(&entry.name)) {
            None => Ok(()),
            Some(Entry { name, key, .. }) => {
                let remedy = suggest(name, known.iter().copied());
                Err(key.misread(format!("unknown key `{}`; {remedy}", shorten(name, 60))))
            }
        }
    }
}

struct Items<F>(F);

impl<'a, F: FnMut(Node<'a>) -> bool> Visitor<'a> for Items<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(raw) = items.next_element::<&RawValue>()? {
            if !self.0(Node(raw.get())) {
                return Err(A::Error::custom("stopped"));
            }
        }
        Ok(())
    }
}

struct Pairs;

impl<'a> Visitor<'a> for Pairs {
    type Value = Vec<(Node<'a>, Node<'a>)>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut pairs = Vec::new();
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            pairs.push((Node(key.get()), Node(value.get())));
        }
        Ok(pairs)
    }
}

fn syntax_error<'a>(text: &'a str, error: &serde_json::Error) -> Misread<'a> {
    let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let at = &text[text.floor_char_boundary(offset.min(text.trim_end().len()))..];
    let description = error.to_string();
    let description = description.split(" at line ").next().unwrap_or_default();
    let near = shorten(at.lines().next().unwrap_or_default().trim_end(), 20);
    let remedy = match at.chars().next() {
        _ if error.is_eof() => {
            return Misread {
                at,
                message: "not valid JSON: it ends too early; close every quote and bracket".to_owned(),
            };
        }
        Some('\'' | '“' | '”' | '‘' | '’') => "put strings and keys in straight double quotes",
        Some('T' | 'F' | 'N' | 'I') => "write true, false or null in lower case; numbers must be finite",
        Some('{') if description == "trailing characters" => {
            "put several cases in a list, or one a line in a .jsonl file"
        }
        _ => "check the commas, quotes and brackets there",
    };
    Misread { at, message: format!("not valid JSON: {description} near `{near}`; {remedy}") }
}
