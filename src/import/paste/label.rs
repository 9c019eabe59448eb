//! The words that head the parts of an example.

use super::cursor::{Cursor, is_blank};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Heading,
    Input,
    Output,
    /// In a judge's report, where `Output` is what a wrong solution gave.
    Expected,
    Explanation,
}

/// Longer words come before their own beginnings.
const WORDS: [(&str, Part); 20] = [
    ("inputs", Part::Input),
    ("input", Part::Input),
    ("输入", Part::Input),
    ("輸入", Part::Input),
    ("outputs", Part::Output),
    ("output", Part::Output),
    ("输出", Part::Output),
    ("輸出", Part::Output),
    ("expected output", Part::Expected),
    ("expected answer", Part::Expected),
    ("expected", Part::Expected),
    ("预期结果", Part::Expected),
    ("预期输出", Part::Expected),
    ("explanation", Part::Explanation),
    ("stdout", Part::Explanation),
    ("解释", Part::Explanation),
    ("解釋", Part::Explanation),
    ("说明", Part::Explanation),
    ("example", Part::Heading),
    ("示例", Part::Heading),
];

#[derive(Clone, Copy)]
pub struct Label<'a> {
    pub part: Part,
    pub has_colon: bool,
    /// As a name in code would be.
    pub is_lower_case: bool,
    /// Where what it heads starts.
    pub after: Cursor<'a>,
}

impl<'a> Label<'a> {
    pub fn opens_example(mut self) -> bool {
        self.after.skip_blanks();
        self.part == Part::Heading && Label::at(self.after).is_some_and(|next| next.part == Part::Input)
    }

    /// A label ends in a colon, or ends its line.
    pub fn at(cursor: Cursor<'a>) -> Option<Self> {
        let first = cursor.peek()?;
        let (mut after, part) = WORDS.into_iter().find_map(|(word, part)| {
            let mut after = cursor;
            (word.starts_with(first.to_ascii_lowercase()) && after.eat(word)).then_some((after, part))
        })?;
        let is_decoration = |c| is_blank(c) || matches!(c, '*' | '_' | '`');
        let before_number = after;
        after.eat_while(|c| is_decoration(c) || c == '#');
        let is_numbered = !after.eat_while(|c| c.is_ascii_digit()).is_empty();
        after.eat_while(is_decoration);
        let has_colon = after.eat_any(":：") && after.peek() != Some(':');
        if has_colon {
            after.eat_while(|c| matches!(c, '*' | '_'));
        } else if after.peek().is_some_and(|c| c != '\n') {
            // `Input [1,2]` is seen too, but `input[0]` is code.
            let is_spaced = before_number.peek().is_some_and(is_decoration);
            if !(is_spaced && !is_numbered && after.peek() == Some('[')) {
                return None;
            }
        } else if is_numbered && part != Part::Heading && before_number.peek() != Some('#') {
            // The number may be the value itself, as in `Output 3`.
            let mut below = after;
            below.skip_space();
            if !super::arguments::is_next(below) {
                after = before_number;
            }
        }
        Some(Self { part, has_colon, is_lower_case: first.is_ascii_lowercase(), after })
    }
}
