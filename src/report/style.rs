//! Colours for the terminal, and the escaping of text that comes from the user's files.
//!
//! A solution can print an escape code that clears the screen or hides a verdict. [`terminal_safe`]
//! turns such codes into visible text, so the only codes that reach the terminal are those of
//! [`paint`].

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::error::{Diagnostics, Error};
use crate::words::terminal_safe;

pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const BOLD_RED: Style = RED.bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// Passes the text through [`terminal_safe`], and wraps it in the escape codes of the style.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", terminal_safe(text))
}

/// Removes the escape codes that [`paint`] added.
pub fn strip_styles(painted: &str) -> String {
    anstream::adapter::strip_str(painted).to_string()
}

/// Renders `error: MESSAGE`, with any further lines of the message indented.
pub fn error(error: &Error) -> String {
    let message = terminal_safe(error).replace('\n', "\n  ");
    format!("{} {message}\n", paint(BOLD_RED, "error:"))
}

/// Renders `warning: MESSAGE`.
pub fn warning(message: impl Display) -> String {
    format!("{} {}\n", paint(YELLOW, "warning:"), terminal_safe(message))
}

/// Renders all the warnings, and then all the errors.
pub fn diagnostics(diagnostics: &Diagnostics) -> String {
    let warnings = diagnostics.warnings.iter().map(warning);
    let errors = diagnostics.errors.iter().map(error);
    warnings.chain(errors).collect()
}
