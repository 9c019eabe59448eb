//! Recognises the label of a part of an example, such as `Input:` or `**Example 2**`.

use super::cursor::{Cursor, is_blank};
use super::part::{ExamplePart, LABEL_WORDS};

#[derive(Clone, Copy)]
pub struct Label<'a> {
    pub part: ExamplePart,
    pub has_colon: bool,
    /// Whether the label starts with a small letter, as a variable in code would.
    pub is_lower_case: bool,
    /// The position just after the label.
    pub end: Cursor<'a>,
    /// The position of a number that was read as a part of the label, but may be the value. The 3
    /// in `Output 3` may number the example, or may be the answer.
    pub ambiguous_number: Option<Cursor<'a>>,
}

impl<'a> Label<'a> {
    /// Parses the label at `start`. A label is a known word, perhaps with a number, that is
    /// followed by a colon, by the end of the line or by a list.
    pub fn parse(start: Cursor<'a>) -> Option<Self> {
        let mut cursor = start;
        let part = eat_label_word(&mut cursor)?;
        let after_word = cursor;
        cursor.eat_while(|character| is_decoration(character) || character == '#');
        let has_number = !cursor.eat_while(|c| c.is_ascii_digit()).is_empty();
        cursor.eat_while(is_decoration);

        // Two colons are a path in code, as in `Output::new`.
        let has_colon = cursor.eat_any(":：") && cursor.peek() != Some(':');
        if has_colon {
            cursor.eat_while(|character| character == '*' || character == '_');
        } else if !cursor.is_at_line_end() {
            // `Input [1,2]` has a label, but `input[0]` is code.
            let is_before_list =
                after_word.next_is(is_decoration) && !has_number && cursor.peek() == Some('[');
            if !is_before_list {
                return None;
            }
        }

        let number_belongs_to_label =
            has_colon || part == ExamplePart::Title || after_word.peek() == Some('#');
        let mut ambiguous_number = None;
        if has_number && !number_belongs_to_label {
            ambiguous_number = Some(after_word);
        }
        Some(Self {
            part,
            has_colon,
            is_lower_case: start.next_is(|first| first.is_ascii_lowercase()),
            end: cursor,
            ambiguous_number,
        })
    }
}

fn eat_label_word(cursor: &mut Cursor) -> Option<ExamplePart> {
    for (word, part) in LABEL_WORDS {
        if cursor.eat(word) {
            return Some(part);
        }
    }
    None
}

/// Returns whether the character is white space, or Markdown's sign for emphasis or code.
fn is_decoration(character: char) -> bool {
    is_blank(character) || matches!(character, '*' | '_' | '`')
}
