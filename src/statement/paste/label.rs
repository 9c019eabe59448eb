//! The heading of a part of an example, such as `Input:` or `**Example 2**`.

use super::cursor::{Cursor, is_blank};
use super::part::{Part, WORDS};

#[derive(Clone, Copy)]
pub struct Label<'a> {
    pub part: Part,
    pub has_colon: bool,
    /// As a name in code would be.
    pub is_lower_case: bool,
    /// Where what it heads starts.
    pub after: Cursor<'a>,
    /// Where a number starts that may be the value and not the label's own, as in `Output 3`.
    pub doubtful_number: Option<Cursor<'a>>,
}

impl<'a> Label<'a> {
    /// A label ends in a colon, or ends its line.
    pub fn at(cursor: Cursor<'a>) -> Option<Self> {
        let first = cursor.peek()?;
        let (mut after, part) = WORDS.into_iter().find_map(|(word, part)| {
            let mut after = cursor;
            (word.starts_with(first.to_ascii_lowercase()) && after.eat(word))
                .then_some((after, part))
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
        }
        let ends_with_number = is_numbered && !has_colon;
        let may_be_value =
            ends_with_number && part != Part::Heading && before_number.peek() != Some('#');
        let doubtful_number = may_be_value.then_some(before_number);
        Some(Self {
            part,
            has_colon,
            is_lower_case: first.is_ascii_lowercase(),
            after,
            doubtful_number,
        })
    }
}
