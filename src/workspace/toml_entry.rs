//! A key of `verdikt.toml` with its value, read by type. Every complaint has its line.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result};
use crate::language::CONFIG_FILE;
use crate::words::suggest;

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: &'a str,
    pub value: &'a DeValue<'a>,
    text: &'a str,
    start: usize,
}

pub fn parse(text: &str) -> Result<DeValue<'_>> {
    DeTable::parse(text)
        .map(|table| DeValue::Table(table.into_inner()))
        .map_err(|error| {
            let Range { start, .. } = error.span().unwrap_or_default();
            let message = format!("this is not valid TOML: {}; correct it", error.message());
            Error::at(CONFIG_FILE, message).on_line(line_at(text, start))
        })
}

fn line_at(text: &str, offset: usize) -> usize {
    text.bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
        + 1
}

impl<'a> Entry<'a> {
    pub fn root(text: &'a str, value: &'a DeValue<'a>) -> Self {
        Self {
            key: CONFIG_FILE,
            value,
            text,
            start: 0,
        }
    }

    pub fn line(&self) -> usize {
        line_at(self.text, self.start)
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(CONFIG_FILE, message).on_line(self.line())
    }

    /// `wanted` completes "make it ...".
    pub fn mistyped(&self, wanted: &str) -> Error {
        let found = self.value.type_str();
        let article = if found.starts_with(['a', 'i']) {
            "an"
        } else {
            "a"
        };
        self.error(format!(
            "`{}` has {article} {found} here; make it {wanted}",
            self.key
        ))
    }

    /// Those of a table, in the file's order.
    pub fn entries(&self) -> Result<Vec<Self>> {
        let table = self
            .value
            .as_table()
            .ok_or_else(|| self.mistyped("a table"))?;
        let entry = |(key, value): (&'a Spanned<toml::de::DeString>, &'a Spanned<DeValue>)| Self {
            key: key.get_ref(),
            value: value.get_ref(),
            text: self.text,
            start: key.span().start,
        };
        let mut entries: Vec<_> = table.iter().map(entry).collect();
        entries.sort_by_key(|entry| entry.start);
        Ok(entries)
    }

    /// Those of a table that may have no other keys.
    pub fn entries_among(&self, known: &[&str]) -> Result<Vec<Self>> {
        let entries = self.entries()?;
        let Some(unknown) = entries.iter().find(|entry| !known.contains(&entry.key)) else {
            return Ok(entries);
        };
        let remedy = suggest(unknown.key, known.iter().copied());
        Err(unknown.error(format!(
            "`{}` has no key `{}`; {remedy}",
            self.key, unknown.key
        )))
    }

    pub fn string(&self) -> Result<&'a str> {
        match self.value.as_str() {
            None => Err(self.mistyped("a string")),
            Some(text) if text.contains('\0') => {
                Err(self.error("this string holds a NUL; remove it"))
            }
            Some(text) => Ok(text),
        }
    }

    pub fn boolean(&self) -> Result<bool> {
        self.value
            .as_bool()
            .ok_or_else(|| self.mistyped("true or false"))
    }

    /// Those of an array, each under its key.
    pub fn items(&self) -> Result<Vec<Self>> {
        let items = self
            .value
            .as_array()
            .ok_or_else(|| self.mistyped(r#"an array, as in ["a", "b"]"#))?;
        Ok(items
            .iter()
            .map(|item| Self {
                value: item.get_ref(),
                start: item.span().start,
                ..*self
            })
            .collect())
    }

    pub fn strings(&self) -> Result<Vec<String>> {
        self.items()?
            .iter()
            .map(|item| item.string().map(String::from))
            .collect()
    }
}
