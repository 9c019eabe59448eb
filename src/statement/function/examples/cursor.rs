//! A position in a text, with the small steps that the readers of values take from it.
//!
//! A cursor is cheap to copy. To look ahead, a reader moves a copy, and keeps that copy only if it
//! finds what it wants. Each `eat` method moves the cursor only if the text matches.
//!
//! A *margin* is the prefix of each line of a quotation or a comment, such as `> ` or `// `.

use super::part::is_label_word;
use crate::words::shorten;

/// An error or a warning about the text at an offset.
#[derive(Debug, Clone)]
pub struct TextError {
    pub offset: usize,
    pub message: String,
}

impl TextError {
    pub fn new(offset: usize, message: impl Into<String>) -> Self {
        Self {
            offset,
            message: message.into(),
        }
    }
}

pub type TextResult<T> = Result<T, TextError>;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a str,
    pub offset: usize,
}

/// Returns whether the character is white space within a line, or one of the invisible characters
/// that pasting leaves behind.
pub fn is_blank(character: char) -> bool {
    let is_invisible = matches!(character, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    is_invisible || (character.is_whitespace() && character != '\n')
}

/// Returns whether the character may start each line of a quotation, a list or a comment.
pub fn is_margin(character: char) -> bool {
    matches!(character, '>' | '*' | '/' | '#' | '!' | '|')
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, offset: usize) -> Self {
        Self { text, offset }
    }

    /// Returns the text from here on.
    pub fn rest(self) -> &'a str {
        &self.text[self.offset..]
    }

    /// Returns a cursor at the same place, for which the text ends after `bytes` more bytes.
    pub fn limited_to(self, bytes: usize) -> Self {
        let end = self.text.floor_char_boundary(self.offset + bytes);
        Self::new(&self.text[..end], self.offset)
    }

    pub fn peek(self) -> Option<char> {
        self.rest().chars().next()
    }

    /// Returns whether there is a next character, and `predicate` is true of it.
    pub fn next_is(self, predicate: impl Fn(char) -> bool) -> bool {
        self.peek().is_some_and(predicate)
    }

    /// Returns whether a line end or the end of the text comes next.
    pub fn is_at_line_end(self) -> bool {
        matches!(self.peek(), None | Some('\n'))
    }

    /// Moves past the next character if `predicate` is true of it, and returns that character.
    pub fn eat_if(&mut self, predicate: impl Fn(char) -> bool) -> Option<char> {
        let character = self.peek().filter(|&character| predicate(character))?;
        self.offset += character.len_utf8();
        Some(character)
    }

    /// Moves past the next character, unless the line ends here.
    pub fn eat_within_line(&mut self) -> Option<char> {
        self.eat_if(|character| character != '\n')
    }

    /// Moves past the next character if it is one of `characters`. Returns whether it was.
    pub fn eat_any(&mut self, characters: &str) -> bool {
        self.eat_if(|next| characters.contains(next)).is_some()
    }

    /// Moves past `word` if it comes next, in any letter case. Returns whether it did.
    pub fn eat(&mut self, word: &str) -> bool {
        let next = self.rest().get(..word.len());
        let is_next = next.is_some_and(|next| next.eq_ignore_ascii_case(word));
        if is_next {
            self.offset += word.len();
        }
        is_next
    }

    /// Moves past all the characters for which `predicate` is true, and returns them.
    pub fn eat_while(&mut self, predicate: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.len() - rest.trim_start_matches(predicate).len();
        self.offset += length;
        &rest[..length]
    }

    /// Moves past white space and Markdown's decoration (backticks, `**` and fences), within the
    /// line.
    pub fn skip_blanks(&mut self) {
        while self.eat_fence() || self.eat_markdown_escape() || self.eat_decoration() {}
    }

    /// Moves past white space and Markdown's decoration, and also past line ends and the margins
    /// of the lines that follow.
    pub fn skip_space(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            self.eat_while(|character| is_blank(character) || is_margin(character));
            self.skip_blanks();
        }
    }

    /// Moves to the end of the line, and returns the text that was skipped.
    pub fn skip_line(&mut self) -> &'a str {
        self.eat_while(|character| character != '\n')
    }

    /// Returns the start of the rest of the line, to quote in a message.
    pub fn excerpt(self) -> String {
        const MAX_CHARS: usize = 40;
        let line = self.rest().chars().take_while(|&c| c != '\n');
        // One more character is taken, so that `shorten` shows that the line goes on.
        let start: String = line.take(MAX_CHARS + 1).collect();
        shorten(start.trim(), MAX_CHARS).into_owned()
    }

    /// Returns an error about the text here.
    pub fn error(self, message: impl Into<String>) -> TextError {
        TextError::new(self.offset, message)
    }

    /// Moves past a code fence, and past the name of a language that ends the fence's line.
    fn eat_fence(&mut self) -> bool {
        if !self.rest().starts_with("```") && !self.rest().starts_with("~~~") {
            return false;
        }
        self.eat_while(|character| character == '`' || character == '~');
        let mut ahead = *self;
        let word = ahead.eat_while(|character| character.is_ascii_alphabetic());
        if ahead.peek() == Some('\n') && !is_label_word(word) {
            *self = ahead;
        }
        true
    }

    /// Moves past the backslash that Markdown puts before a bracket, an underscore or a line end.
    fn eat_markdown_escape(&mut self) -> bool {
        let mut ahead = *self;
        let is_escape = ahead.eat("\\") && ahead.next_is(|next| "[]_\n".contains(next));
        if is_escape {
            *self = ahead;
        }
        is_escape
    }

    fn eat_decoration(&mut self) -> bool {
        self.eat_if(is_blank).is_some() || self.eat("`") || self.eat("**")
    }
}
