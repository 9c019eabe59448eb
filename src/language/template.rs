//! Commands with placeholders, such as `zig build-exe -femit-bin={exe} {source}`.
//!
//! A command is split into words first, and the placeholders are filled in afterwards. No shell
//! runs the command, so a space or a quote in a file name cannot break it.

use std::ffi::OsString;

use crate::words::{is_identifier, suggest};

/// The placeholders that the user may write in a `build` command.
pub const BUILD_PLACEHOLDERS: [&str; 6] = ["source", "exe", "build", "folder", "name", "inputs"];

/// The placeholders that the user may write in a `run` command.
pub const RUN_PLACEHOLDERS: [&str; 7] = [
    "source", "exe", "build", "folder", "name", "memoryMb", "stackKb",
];

/// The words that have a special meaning only in a shell.
const SHELL_OPERATORS: [&str; 6] = ["&&", "||", "|", ";", "<", ">"];

/// A command that is split into words. The words may still contain placeholders.
pub struct CommandTemplate {
    /// The environment variables to set. They come from the `NAME=value` words at the start of the
    /// command.
    pub variables: Vec<(String, String)>,
    pub program: String,
    pub arguments: Vec<String>,
}

impl CommandTemplate {
    /// Parses a command. The error is a message for the user.
    pub fn parse(command: &str) -> Result<Self, String> {
        let mut words = split_command(command)?.into_iter();
        let mut variables = Vec::new();
        while let Some(word) = words.next() {
            if let Some((name, value)) = word.split_once('=')
                && is_identifier(name)
            {
                variables.push((name.to_owned(), value.to_owned()));
            } else {
                return Ok(Self {
                    variables,
                    program: word,
                    arguments: words.collect(),
                });
            }
        }
        Err("this command only sets variables; add the program to run after them".to_owned())
    }

    /// Checks that a user's command needs no shell, and has only the allowed placeholders.
    /// The error is a message for the user.
    pub fn check(command: &str, allowed_placeholders: &[&str]) -> Result<(), String> {
        for word in Self::parse(command)?.arguments {
            if SHELL_OPERATORS.contains(&word.as_str()) {
                return Err(format!(
                    "`{word}` does not work here, because no shell runs this command; \
                     put the command in a script"
                ));
            }
        }
        let mut rest = command;
        while let Some(Placeholder { name, after, .. }) = find_placeholder(rest) {
            if !allowed_placeholders.contains(&name) {
                let suggestion = suggest(name, allowed_placeholders.iter().copied());
                return Err(format!(
                    "this command cannot use the placeholder `{{{name}}}`; {suggestion}"
                ));
            }
            rest = after;
        }
        Ok(())
    }
}

/// Splits a command into one or more words, as a shell would. The error is a message for the user.
pub fn split_command(command: &str) -> Result<Vec<String>, String> {
    // A command that was copied from a web page may contain no-break spaces.
    let command = command.replace('\u{a0}', " ");
    let Some(words) = shlex::split(&command) else {
        let message = "cannot split this command into words; close its quotes";
        return Err(message.to_owned());
    };
    if words.first().is_none_or(String::is_empty) {
        return Err(
            "this command is empty; write the program to run, or remove the key".to_owned(),
        );
    }
    Ok(words)
}

pub(super) fn has_placeholder(word: &str) -> bool {
    find_placeholder(word).is_some()
}

/// Replaces each placeholder in `word` by its value. A placeholder that has no value is removed.
pub(super) fn fill(word: &str, values: &[(&str, OsString)]) -> OsString {
    let mut filled = OsString::new();
    let mut rest = word;
    while let Some(placeholder) = find_placeholder(rest) {
        filled.push(placeholder.before);
        if let Some((_, value)) = values.iter().find(|(name, _)| *name == placeholder.name) {
            filled.push(value);
        }
        rest = placeholder.after;
    }
    filled.push(rest);
    filled
}

/// A text, split around one `{name}`.
struct Placeholder<'a> {
    before: &'a str,
    name: &'a str,
    after: &'a str,
}

/// Finds the first placeholder. Braces around anything other than a name are ordinary text.
fn find_placeholder(text: &str) -> Option<Placeholder<'_>> {
    for (offset, _) in text.match_indices('{') {
        if let Some((name, after)) = text[offset + 1..].split_once('}')
            && is_identifier(name)
        {
            return Some(Placeholder {
                before: &text[..offset],
                name,
                after,
            });
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_placeholder_inside_a_value_is_not_filled() {
        let values = [("exe", "a {source} b".into()), ("source", "s".into())];
        assert_eq!(
            fill("-o={exe}.{source}{ x }{}", &values),
            "-o=a {source} b.s{ x }{}"
        );
    }

    #[test]
    fn only_the_words_at_the_start_set_variables() {
        let template = CommandTemplate::parse("A='b c' tool\u{a0}D=e").unwrap();
        assert_eq!(template.variables, [("A".to_owned(), "b c".to_owned())]);
        assert_eq!(template.program, "tool");
        assert_eq!(template.arguments, ["D=e"]);
    }
}
