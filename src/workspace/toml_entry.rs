//! Reads the values in `verdikt.toml` by type, so that every error gives its key and its line.

use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result};
use crate::files::text::line_at;
use crate::language::CONFIG_FILE;
use crate::words::suggest;

/// Parses the text of `verdikt.toml` into a table.
pub fn parse(file_text: &str) -> Result<DeValue<'_>> {
    match DeTable::parse(file_text) {
        Ok(table) => Ok(DeValue::Table(table.into_inner())),
        Err(error) => {
            let offset = error.span().unwrap_or_default().start;
            let message = format!(
                "this is not valid TOML: {}; correct this line",
                error.message()
            );
            Err(Error::at(CONFIG_FILE, message).on_line(line_at(file_text, offset)))
        }
    }
}

/// A key with its value. An item of an array has the key of the array.
#[derive(Clone, Copy)]
pub struct TomlEntry<'a> {
    pub key: &'a str,
    pub value: &'a DeValue<'a>,
    file_text: &'a str,
    /// The byte offset of the key in `file_text`. For an item of an array, it is the offset of the item.
    offset: usize,
}

impl<'a> TomlEntry<'a> {
    /// Returns the entry for the whole file. Its key is the file's name.
    pub fn root(file_text: &'a str, table: &'a DeValue<'a>) -> Self {
        Self {
            key: CONFIG_FILE,
            value: table,
            file_text,
            offset: 0,
        }
    }

    pub fn line(&self) -> usize {
        line_at(self.file_text, self.offset)
    }

    /// Returns an error that points at this entry.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(CONFIG_FILE, message).on_line(self.line())
    }

    /// Returns the error for a value of the wrong type. `requirement` completes "make it ...".
    pub fn type_error(&self, requirement: &str) -> Error {
        let found_type = self.value.type_str();
        // The types whose names start with a vowel are "array" and "integer".
        let article = if found_type.starts_with(['a', 'i']) {
            "an"
        } else {
            "a"
        };
        self.error(format!(
            "`{}` has {article} {found_type} here; make it {requirement}",
            self.key
        ))
    }

    /// Returns the entries of a table, in the order in which they are written.
    pub fn entries(&self) -> Result<Vec<Self>> {
        let table = self
            .value
            .as_table()
            .ok_or_else(|| self.type_error("a table"))?;
        let mut entries = Vec::new();
        for (key, value) in table {
            entries.push(Self {
                key: key.get_ref(),
                value: value.get_ref(),
                file_text: self.file_text,
                offset: key.span().start,
            });
        }
        entries.sort_by_key(|entry| entry.offset);
        Ok(entries)
    }

    /// Returns the entries of a table, and fails if the table has a key that is not in `known_keys`.
    pub fn entries_with_keys(&self, known_keys: &[&str]) -> Result<Vec<Self>> {
        let entries = self.entries()?;
        if let Some(unknown) = entries
            .iter()
            .find(|entry| !known_keys.contains(&entry.key))
        {
            let remedy = suggest(unknown.key, known_keys.iter().copied());
            return Err(unknown.error(format!(
                "unknown key `{}` in `{}`; {remedy}",
                unknown.key, self.key
            )));
        }
        Ok(entries)
    }

    pub fn string(&self) -> Result<&'a str> {
        let text = self
            .value
            .as_str()
            .ok_or_else(|| self.type_error("a string"))?;
        if text.contains('\0') {
            return Err(self.error("this string holds a NUL character; remove that character"));
        }
        Ok(text)
    }

    pub fn boolean(&self) -> Result<bool> {
        self.value
            .as_bool()
            .ok_or_else(|| self.type_error("true or false"))
    }

    /// Returns the items of an array.
    pub fn items(&self) -> Result<Vec<Self>> {
        let Some(array) = self.value.as_array() else {
            return Err(self.type_error(r#"an array, as in ["a", "b"]"#));
        };
        let mut items = Vec::new();
        for item in array.iter() {
            items.push(Self {
                value: item.get_ref(),
                offset: item.span().start,
                ..*self
            });
        }
        Ok(items)
    }

    /// Returns the items of an array of strings.
    pub fn strings(&self) -> Result<Vec<String>> {
        let items = self.items()?;
        items
            .iter()
            .map(|item| item.string().map(String::from))
            .collect()
    }
}
