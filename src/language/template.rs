//! A command with `{placeholders}`. It is split into words before they are filled in, so no shell sees a
//! file name, and none can break a command.

use std::ffi::{OsStr, OsString};

use crate::words::{is_identifier, suggest};

pub const WHEN_BUILDING: [&str; 6] = ["source", "exe", "build", "folder", "name", "inputs"];
pub const WHEN_RUNNING: [&str; 7] = [
    "source", "exe", "build", "folder", "name", "memoryMb", "stackKb",
];

pub struct Template {
    /// From the `NAME=value` words at its start.
    pub variables: Vec<(String, String)>,
    pub program: String,
    pub arguments: Vec<String>,
}

impl Template {
    /// Fails with what is wrong, and the remedy.
    pub fn parse(command: &str) -> Result<Self, String> {
        let mut words = split(command)?.into_iter();
        let mut variables = Vec::new();
        while let Some(word) = words.next() {
            match word.split_once('=').filter(|(name, _)| is_identifier(name)) {
                Some((name, value)) => variables.push((name.to_owned(), value.to_owned())),
                None => {
                    return Ok(Self {
                        variables,
                        program: word,
                        arguments: words.collect(),
                    });
                }
            }
        }
        Err("this command only sets variables; name a program after them".to_owned())
    }

    /// Whether it is a command that a user may write, with these placeholders.
    pub fn check(command: &str, known: &[&str]) -> Result<(), String> {
        let is_for_a_shell =
            |word: &&String| ["&&", "||", "|", ";", "<", ">"].contains(&word.as_str());
        if let Some(word) = Self::parse(command)?.arguments.iter().find(is_for_a_shell) {
            return Err(format!(
                "no shell runs this command, so `{word}` does nothing; put it in a script"
            ));
        }
        let mut rest = command;
        while let Some((_, name, after)) = first_placeholder(rest) {
            if !known.contains(&name) {
                return Err(format!(
                    "there is no `{{{name}}}` here; {}",
                    suggest(name, known.iter().copied())
                ));
            }
            rest = after;
        }
        Ok(())
    }
}

/// A command's words, as a shell would divide them. There is at least one.
pub fn split(command: &str) -> Result<Vec<String>, String> {
    // A command that is copied from a page may have no-break spaces.
    match shlex::split(&command.replace('\u{a0}', " ")) {
        None => Err("this is not a list of shell words; close its quotes".to_owned()),
        Some(words) if words.first().is_none_or(String::is_empty) => {
            Err("this command is empty; name a program, or remove the key".to_owned())
        }
        Some(words) => Ok(words),
    }
}

pub fn has_placeholder(word: &str) -> bool {
    first_placeholder(word).is_some()
}

pub fn fill(mut word: &str, values: &[(&str, OsString)]) -> OsString {
    let mut filled = OsString::new();
    while let Some((before, name, after)) = first_placeholder(word) {
        let value = values.iter().find(|(known, _)| *known == name);
        filled.extend([
            before.as_ref(),
            value.map_or(OsStr::new(""), |(_, value)| value),
        ]);
        word = after;
    }
    filled.push(word);
    filled
}

/// The text before it, its name, and the text after it. Braces around anything but a name are text.
fn first_placeholder(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices('{').find_map(|(start, _)| {
        let (name, after) = text[start + 1..].split_once('}')?;
        is_identifier(name).then_some((&text[..start], name, after))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_filled_in_stays_as_it_is() {
        let values = [("exe", "a {source} b".into()), ("source", "s".into())];
        assert_eq!(
            fill("-o={exe}.{source}{ x }{}", &values),
            "-o=a {source} b.s{ x }{}"
        );
    }

    #[test]
    fn only_the_words_at_the_start_set_variables() {
        let template = Template::parse("A='b c' tool\u{a0}D=e").unwrap();
        assert_eq!(template.variables, [("A".to_owned(), "b c".to_owned())]);
        assert_eq!(
            (&*template.program, template.arguments),
            ("tool", vec!["D=e".to_owned()])
        );
    }
}
