//! What a Java, C++ or Python file declares. It needs no toolchain, and reads stubs that would not compile.

mod braces;
mod indents;
#[cfg(test)]
mod tests;
pub mod tokens;
mod types;

use std::collections::HashSet;
use std::ops::Range;

use self::tokens::{Kind, Token};
use crate::model::{Declaration, Language};

pub struct Outline<'a> {
    pub language: Language,
    /// Without the directives.
    pub tokens: Vec<Token<'a>>,
    pub directives: Vec<Token<'a>>,
    /// The top-level ones.
    pub classes: Vec<Class<'a>>,
    /// The free functions, and the members of the top-level classes.
    pub functions: Vec<Callable>,
}

pub struct Class<'a> {
    pub name: &'a str,
    /// Whether it may have members that the file does not show.
    pub inherits: bool,
    /// Java's.
    pub is_interface: bool,
    /// Where Java's `public` is.
    pub public: Option<Range<usize>>,
    pub span: Range<usize>,
}

pub struct Callable {
    pub declaration: Declaration,
    /// Each parameter's type as it is written, in C++.
    pub spellings: Vec<String>,
    /// How many parameters have no default.
    pub required: usize,
    /// It takes any number more.
    pub is_variadic: bool,
    /// It is a C++ template, so it has no one type.
    pub is_generic: bool,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str, language: Language) -> Self {
        let (directives, tokens): (_, Vec<_>) =
            tokens::split(text, language).into_iter().partition(|token| token.kind == Kind::Directive);
        let mut outline =
            Self { language, tokens: Vec::new(), directives, classes: Vec::new(), functions: Vec::new() };
        match language {
            Language::Python => indents::scan(&mut outline, &tokens),
            _ => braces::scan(&mut outline, &tokens, None, true),
        }
        Self { tokens, ..outline }
    }

    pub fn class(&self, name: &str) -> Option<&Class<'a>> {
        self.classes.iter().find(|class| class.name == name)
    }

    /// A parameter with a default is the author's own addition, and no part of the problem.
    pub fn into_declarations(self) -> Vec<Declaration> {
        let declare = |Callable { mut declaration, required, .. }| {
            declaration.params.truncate(required);
            declaration
        };
        self.functions.into_iter().filter(|callable| !callable.is_variadic).map(declare).collect()
    }
}

impl Callable {
    pub fn takes(&self, arguments: usize) -> bool {
        self.required <= arguments && (self.is_variadic || arguments <= self.declaration.params.len())
    }
}

fn words_in(tokens: &[Token]) -> HashSet<String> {
    tokens.iter().filter(|token| token.is_word()).map(|token| token.text.to_owned()).collect()
}
