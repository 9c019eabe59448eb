//! A place in pasted text. Markup is resolved as it is read, so offsets stay the original's and
//! nothing is rewritten before we know whether it is inside a string.

use super::Remark;
use super::part::names_a_part;
use crate::statement::markup;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a str,
    pub at: usize,
    /// Tags and entities are markup here, not text.
    pub is_html: bool,
}

impl Iterator for Cursor<'_> {
    type Item = char;

    fn next(&mut self) -> Option<char> {
        loop {
            let rest = self.rest();
            if self.is_html {
                if let Some(tag) = markup::tag(rest) {
                    self.at += tag.length;
                    if tag.breaks_line {
                        return Some('\n');
                    }
                    continue;
                }
                if let Some((character, length)) = markup::entity(rest) {
                    self.at += length;
                    return Some(character);
                }
            }
            let character = rest.chars().next()?;
            self.at += character.len_utf8();
            return Some(character);
        }
    }
}

/// White space within a line, and what pasting leaves behind unseen.
pub fn is_blank(c: char) -> bool {
    let is_unseen = matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    is_unseen || (c.is_whitespace() && c != '\n')
}

/// What starts a line of a quotation, a list or a comment.
pub fn is_margin(c: char) -> bool {
    matches!(c, '>' | '*' | '/' | '#' | '!' | '|')
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, at: usize, is_html: bool) -> Self {
        Self { text, at, is_html }
    }

    /// The text from here on, markup and all.
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// As if the text ended after so many more bytes.
    pub fn within(self, bytes: usize) -> Self {
        Self {
            text: &self.text[..self.text.floor_char_boundary(self.at + bytes)],
            ..self
        }
    }

    pub fn peek(mut self) -> Option<char> {
        self.next()
    }

    /// Moves on only if `read` finds something.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let found = read(&mut ahead)?;
        *self = ahead;
        Some(found)
    }

    pub fn eat_if(&mut self, is_wanted: impl Fn(char) -> bool) -> Option<char> {
        self.attempt(|ahead| ahead.next().filter(|&c| is_wanted(c)))
    }

    pub fn eat_any(&mut self, wanted: &str) -> bool {
        self.eat_if(|c| wanted.contains(c)).is_some()
    }

    /// Passes `word`, in any case, if it comes next.
    pub fn eat(&mut self, word: &str) -> bool {
        let mut ahead = *self;
        let is_there = word.chars().all(|wanted| {
            ahead
                .next()
                .is_some_and(|c| c.eq_ignore_ascii_case(&wanted))
        });
        if is_there {
            *self = ahead;
        }
        is_there
    }

    pub fn eat_while(&mut self, is_wanted: impl Fn(char) -> bool) -> String {
        std::iter::from_fn(|| self.eat_if(&is_wanted)).collect()
    }

    /// Passes blanks and Markdown's emphasis, within the line.
    pub fn skip_blanks(&mut self) {
        loop {
            let is_fence = self.rest().starts_with("```") || self.rest().starts_with("~~~");
            let mut ahead = *self;
            if is_fence {
                // The word after a fence names a language.
                ahead.eat_while(|c| c == '`' || c == '~');
                let bare = ahead;
                let word = ahead.eat_while(|c| c.is_ascii_alphabetic());
                let is_language = ahead.peek() == Some('\n') && !names_a_part(&word);
                *self = if is_language { ahead } else { bare };
            } else if ahead.eat("\\") && ahead.eat_any("[]_\n") {
                self.next();
            } else if !(self.eat_if(|c| is_blank(c) || c == '`').is_some() || self.eat("**")) {
                return;
            }
        }
    }

    /// As [`Self::skip_blanks`], but across lines.
    pub fn skip_space(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            while self.eat_if(|c| is_blank(c) || is_margin(c)).is_some() {}
            self.skip_blanks();
        }
    }

    pub fn skip_line(&mut self) {
        while self.eat_if(|c| c != '\n').is_some() {}
    }

    /// The start of what is left of the line, for a message.
    pub fn near(self) -> String {
        let shown: String = self.take_while(|&c| c != '\n').take(41).collect();
        crate::words::shorten(shown.trim(), 40).into_owned()
    }

    pub fn remark(self, message: impl Into<String>) -> Remark {
        Remark {
            at: self.at,
            message: message.into(),
        }
    }
}
