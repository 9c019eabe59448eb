//! Support for problems whose examples are not simply the function's arguments and answer.
//!
//! In "Linked List Cycle", for example, a case gives a list and a position, but the solution gets
//! only the head of a list with a cycle. An *adapter* is a source file in the problem's folder that
//! takes the case's values, builds the real arguments, and calls the solution.

use std::path::PathBuf;

/// The name of the class that an adapter defines. That class has the functions that `problem.json`
/// declares.
pub const ADAPTER_CLASS: &str = "Adapter";

/// An adapter's source. It is compiled together with each solution in the same language.
#[derive(Debug, Clone)]
pub struct Adapter {
    /// The path is relative to the workspace's root.
    pub path: PathBuf,
    pub text: String,
}

/// Words that a statement's examples show in place of a value, such as "no cycle" for -1.
#[derive(Debug, Clone)]
pub struct AnswerPhrase {
    /// A `#` in these words stands for any integer, as in "tail connects to node index #".
    pub words: String,
    /// The answer that the words mean, as JSON. If this is `None`, the answer is the integer that
    /// stands in place of the `#`.
    pub answer: Option<String>,
}

impl AnswerPhrase {
    /// Returns the answer as JSON if `line` is this phrase. Letter case, spaces and punctuation
    /// are ignored.
    pub fn answer_in(&self, line: &str) -> Option<String> {
        let words = normalize(&self.words);
        let line = normalize(line);
        if let Some((before, after)) = words.split_once('#') {
            let digits = line.strip_prefix(before)?.strip_suffix(after)?;
            let number: i64 = digits.parse().ok()?;
            Some(self.answer.clone().unwrap_or(number.to_string()))
        } else if words == line {
            self.answer.clone()
        } else {
            None
        }
    }
}

/// Keeps only the letters, in lower case, the digits, `#` and the minus sign.
fn normalize(text: &str) -> String {
    let is_significant = |c: &char| c.is_alphanumeric() || matches!(c, '#' | '-');
    text.to_lowercase().chars().filter(is_significant).collect()
}
