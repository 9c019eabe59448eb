//! What a file declares, read from its tokens. It needs no toolchain, and reads stubs that would not compile.

pub mod braces;
#[cfg(test)]
mod tests;
pub mod tokens;
pub mod types;

use std::collections::HashSet;

use self::tokens::{Kind, Token};
use super::declaration::{Declaration, DeclaredClass};
use super::plan::Offer;
use crate::model::Type;

/// How a language is written.
pub struct Syntax {
    /// After `//`, it has `/* */` too.
    pub comment: &'static str,
    /// It has a preprocessor, raw strings, namespaces and `public:`, and no text blocks.
    pub is_like_cpp: bool,
    /// Finds the classes and functions.
    pub scan: for<'a> fn(&mut Outline<'a>, &[Token<'a>]),
    /// Words in a type that say nothing to us.
    pub noise: &'static [&'static str],
    /// Words in a type that each add a level of list.
    pub lists: &'static [&'static str],
    /// The type that the other words name, given all the tokens too.
    pub element: fn(&[&str], &[Token]) -> Option<Type>,
}

pub struct Outline<'a> {
    pub syntax: &'static Syntax,
    /// Without the directives.
    pub tokens: Vec<Token<'a>>,
    pub directives: Vec<Token<'a>>,
    /// The top-level ones.
    pub classes: Vec<DeclaredClass<'a>>,
    /// The free functions, and the members of the top-level classes.
    pub functions: Vec<Declaration>,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str, syntax: &'static Syntax) -> Self {
        let all = tokens::split(text, syntax).into_iter();
        let (directives, tokens): (_, Vec<_>) =
            all.partition(|token| token.kind == Kind::Directive);
        let mut outline = Self {
            syntax,
            tokens: Vec::new(),
            directives,
            classes: Vec::new(),
            functions: Vec::new(),
        };
        (syntax.scan)(&mut outline, &tokens);
        Self { tokens, ..outline }
    }

    pub fn offer(&self) -> Offer<'_> {
        Offer::new(&self.classes, &self.functions)
    }

    pub fn class(&self, name: &str) -> Option<&DeclaredClass<'a>> {
        self.classes.iter().find(|class| class.name == name)
    }

    /// A parameter with a default is the author's own addition, and no part of the problem.
    pub fn into_declarations(self) -> Vec<Declaration> {
        let (loose, mut found): (Vec<_>, Vec<_>) =
            self.functions.into_iter().partition(|it| it.is_variadic);
        for function in &mut found {
            function.params.truncate(function.required);
            // An alias may take a stub's place.
            function.is_placeholder &= loose.iter().all(|other| other.name != function.name);
        }
        found
    }
}

/// Whether a body is empty or, punctuation and literals aside, is one of these phrases.
pub fn is_placeholder(body: &[Token], phrases: &[&str]) -> bool {
    let words = || {
        body.iter()
            .filter(|token| token.is_word())
            .map(|token| token.text)
    };
    body.is_empty()
        || phrases
            .iter()
            .any(|phrase| phrase.split_whitespace().eq(words()))
}

pub fn words_in(tokens: &[Token]) -> HashSet<String> {
    tokens
        .iter()
        .filter(|token| token.is_word())
        .map(|token| token.text.to_owned())
        .collect()
}
