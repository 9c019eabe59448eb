//! Colours, and the rule that users' text can never act on a terminal.

use std::fmt::{Display, Write};

use anstyle::{AnsiColor, Style};

use crate::error::{Diagnostics, Error};

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const ALARM: Style = BAD.bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

/// The text with its control characters spelt out, but for line breaks and tabs.
pub fn safe(text: impl Display) -> String {
    let text = text.to_string().replace("\r\n", "\n");
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if (c.is_control() && !matches!(c, '\n' | '\t')) || reorders(c) {
            let _ = write!(shown, "{}", c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// The text, made [`safe`], in a style.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", safe(text))
}

pub fn plain(painted: &str) -> String {
    anstream::adapter::strip_str(painted).to_string()
}

pub fn indent(text: &str, spaces: usize) -> String {
    text.lines()
        .map(|line| format!("{:spaces$}{line}", "").trim_end().to_owned() + "\n")
        .collect()
}

pub fn error(error: &Error) -> String {
    format!(
        "{} {}\n",
        paint(ALARM, "error:"),
        safe(error).replace('\n', "\n  ")
    )
}

pub fn warning(warning: impl Display) -> String {
    format!("{} {}\n", paint(CAUTION, "warning:"), safe(warning))
}

pub fn diagnostics(Diagnostics { warnings, errors }: &Diagnostics) -> String {
    warnings
        .iter()
        .map(warning)
        .chain(errors.iter().map(error))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_carriage_returns_are_spelt_out() {
        assert_eq!(
            safe("a\x1b[2J\rb\u{9b}\u{202e}\r\n锁\t"),
            "a\\u{1b}[2J\\rb\\u{9b}\\u{202e}\n锁\t"
        );
    }
}
