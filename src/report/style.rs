//! Colours for the terminal, and the escaping of text that comes from the user's files.
//!
//! A solution can print an escape code that clears the screen or hides a verdict. [`safe`] turns
//! such codes into visible text, so the only codes that reach the terminal are those of [`paint`].

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::error::{Diagnostics, Error};

pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const BOLD_RED: Style = RED.bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// Returns the text with each control character written as an escape, such as `\u{1b}`.
/// Line breaks and tabs are kept.
pub fn safe(text: impl Display) -> String {
    escape_controls(&text.to_string())
}

fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        if needs_escape(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

fn needs_escape(character: char) -> bool {
    match character {
        '\n' | '\t' => false,
        // These change the direction of writing, so they can reorder the text around them.
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        _ => character.is_control(),
    }
}

/// Makes the text [`safe`], and wraps it in the escape codes of the style.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", safe(text))
}

/// Removes the escape codes that [`paint`] added.
pub fn strip_styles(painted: &str) -> String {
    anstream::adapter::strip_str(painted).to_string()
}

/// Indents every line, removes the white space at its end, and ends it with a line break.
pub fn indent(text: &str, spaces: usize) -> String {
    let margin = " ".repeat(spaces);
    let mut indented = String::new();
    for line in text.lines() {
        let line = line.trim_end();
        if !line.is_empty() {
            indented += &margin;
            indented += line;
        }
        indented.push('\n');
    }
    indented
}

/// Renders `error: MESSAGE`, with any further lines of the message indented.
pub fn error(error: &Error) -> String {
    let message = safe(error).replace('\n', "\n  ");
    format!("{} {message}\n", paint(BOLD_RED, "error:"))
}

/// Renders `warning: MESSAGE`.
pub fn warning(message: impl Display) -> String {
    format!("{} {}\n", paint(YELLOW, "warning:"), safe(message))
}

/// Renders all the warnings, and then all the errors.
pub fn diagnostics(diagnostics: &Diagnostics) -> String {
    let warnings = diagnostics.warnings.iter().map(warning);
    let errors = diagnostics.errors.iter().map(error);
    warnings.chain(errors).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_escaped_except_line_breaks_and_tabs() {
        assert_eq!(
            safe("a\x1b[2J\rb\u{9b}\u{202e}\r\n锁\t"),
            "a\\u{1b}[2J\\rb\\u{9b}\\u{202e}\n锁\t"
        );
    }
}
