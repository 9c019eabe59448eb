//! What stands between a case and a solution where the case's values are not the call's arguments.

use std::path::PathBuf;

/// The class in an adapter that has the functions of `problem.json`.
pub const ADAPTER: &str = "Adapter";

/// Code that is built with each solution in its language.
#[derive(Debug, Clone)]
pub struct Adapter {
    /// Relative to the workspace's root.
    pub path: PathBuf,
    pub text: String,
}

/// Words that a statement has in the place of an answer.
#[derive(Debug, Clone)]
pub struct Phrase {
    /// With `#` for a whole number.
    pub words: String,
    /// As JSON. With none, the answer is that number.
    pub answer: Option<String>,
}

impl Phrase {
    /// The answer as JSON, if the line says this. Letter case, spaces and punctuation do not count.
    pub fn answer_in(&self, line: &str) -> Option<String> {
        let plain = |text: &str| {
            text.to_lowercase().replace(
                |c: char| !c.is_alphanumeric() && !matches!(c, '#' | '-'),
                "",
            )
        };
        let (words, line) = (plain(&self.words), plain(line));
        let Some((before, after)) = words.split_once('#') else {
            return self.answer.clone().filter(|_| words == line);
        };
        let number: i64 = line
            .strip_prefix(before)?
            .strip_suffix(after)?
            .parse()
            .ok()?;
        Some(self.answer.clone().unwrap_or(number.to_string()))
    }
}
