//! A statement's prose without its markup, which is all that the grammar of rules gets to see.
//!
//! The *grammar of rules* is the code in `rules` that translates sentences into constraints.

/// A line of a list of rules.
#[derive(Debug, Default, Clone)]
pub struct RuleLine {
    pub text: String,
    /// How many lists the line is inside. It is 0 for a line with no bullet.
    pub depth: usize,
}

/// The parts of a statement that may state rules. All of the text is in the plain spelling, such
/// as `1 <= A_i <= 10^9`.
#[derive(Debug, Default)]
pub struct Prose {
    /// The description of the task, and the notes after the examples. Each string holds one
    /// sentence or more.
    pub story: Vec<String>,
    /// What a whole program's `Input` section says beside the format.
    pub input: Vec<String>,
    /// What a whole program's `Output` section says.
    pub output: String,
    /// The lines under the heading `Constraints`.
    pub constraints_section: Vec<RuleLine>,
    /// The rules that the story lists, after a line such as "You may assume that:".
    pub rules_in_story: Vec<RuleLine>,
    /// The names of the arguments in a function's first example.
    pub argument_names: Vec<String>,
    /// The lines of a function's examples, with their explanations.
    pub example_lines: Vec<String>,
    /// Whether the text has markup that would have kept its powers. Plain text copied from a
    /// browser has no markup, and has `105` where the page had `10^5`.
    pub has_markup_for_powers: bool,
}

/// Splits an English, Chinese or Japanese paragraph into its sentences.
pub fn sentences(paragraph: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    let mut open_brackets = 0_usize;
    for (offset, character) in paragraph.char_indices() {
        let end = offset + character.len_utf8();
        let before = &paragraph[..offset];
        let after = &paragraph[end..];
        // A character in quotes, as in `'.'` or `'('`, is data and not punctuation.
        let is_quoted = before.ends_with(['\'', '"']) && after.starts_with(['\'', '"']);
        if is_quoted {
            continue;
        }
        match character {
            '(' | '（' => open_brackets += 1,
            ')' | '）' => open_brackets = open_brackets.saturating_sub(1),
            _ => {}
        }
        let ends_sentence = match character {
            '.' => open_brackets == 0 && is_full_stop(before, after),
            '。' | '？' => true,
            _ => false,
        };
        if ends_sentence {
            sentences.push(paragraph[start..end].trim());
            start = end;
            open_brackets = 0;
        }
    }
    sentences.push(paragraph[start..].trim());
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

/// Returns whether the dot between `before` and `after` ends a sentence. A dot does not if it is
/// in a number, an abbreviation or a row of dots, or if it stands alone as a character.
fn is_full_stop(before: &str, after: &str) -> bool {
    let is_abbreviation = ["i.e", "e.g", "etc"]
        .iter()
        .any(|abbreviation| before.ends_with(abbreviation));
    after.starts_with(' ') && !before.ends_with(['.', ' ']) && !is_abbreviation
}
