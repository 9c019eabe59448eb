//! Finds the classes and functions in a C++, Java or Python file. The result is the file's
//! *outline*.
//!
//! This is not a full parser. It splits the text into tokens, and looks for the patterns of
//! declarations at the top level and in top-level classes. So it needs no compiler, and it can read
//! a LeetCode stub that does not compile, such as `int twoSum(vector<int>& nums) { }`.
//!
//! Each language describes its differences in a [`Syntax`]. Rust has its own outline, from a real
//! parser.
//!
//! # Invariants
//!
//! - Any text gives an outline. Nothing here fails or panics, because the compiler is better at
//!   explaining a syntax error.
//! - The contents of comments and strings are never taken for code.

pub mod braces;
#[cfg(test)]
mod tests;
pub mod tokens;
pub mod types;

use std::collections::HashSet;

use self::tokens::{Token, TokenKind};
use super::declaration::{Declaration, DeclaredClass};
use super::matching::SignatureMatcher;
use crate::model::Type;

/// The rules for reading one language.
pub struct Syntax {
    /// The text that starts a line comment. If it is `//`, the language has `/* */` comments too.
    pub line_comment: &'static str,
    /// Whether the language is C++. It has a preprocessor, raw strings, namespaces and `public:`
    /// labels. The other languages have strings in triple quotes instead.
    pub is_cpp: bool,
    /// Adds the classes and functions among the tokens to the outline.
    pub find_declarations: for<'a> fn(&mut Outline<'a>, &[Token<'a>]),
    /// The words in a type that do not change its meaning for verdikt, such as `const`.
    pub ignored_type_words: &'static [&'static str],
    /// The words in a type that each add one level of list, such as `vector`.
    pub list_type_words: &'static [&'static str],
    /// Parses the element type, such as the `int` of `const vector<int>&`. The first argument has
    /// the words that are in neither list above. The second has all the tokens of the type, with
    /// their punctuation. The result is `None` if verdikt has no such type.
    pub parse_element_type: fn(&[&str], &[Token]) -> Option<Type>,
}

/// The tokens, classes and functions of a source file.
pub struct Outline<'a> {
    pub syntax: &'static Syntax,
    /// All tokens except the preprocessor directives.
    pub tokens: Vec<Token<'a>>,
    /// The preprocessor directives of a C++ file.
    pub directives: Vec<Token<'a>>,
    /// The top-level classes.
    pub classes: Vec<DeclaredClass<'a>>,
    /// The free functions, and the members of the top-level classes.
    pub functions: Vec<Declaration>,
}

impl<'a> Outline<'a> {
    pub fn parse(text: &'a str, syntax: &'static Syntax) -> Self {
        let (directives, tokens): (Vec<_>, Vec<_>) = tokens::tokenize(text, syntax)
            .into_iter()
            .partition(|token| token.kind == TokenKind::Directive);
        let mut outline = Self {
            syntax,
            tokens: Vec::new(),
            directives,
            classes: Vec::new(),
            functions: Vec::new(),
        };
        (syntax.find_declarations)(&mut outline, &tokens);
        outline.tokens = tokens;
        outline
    }

    /// Returns a matcher that looks for a problem's functions in this file.
    pub fn matcher(&self) -> SignatureMatcher<'_> {
        SignatureMatcher::new(&self.classes, &self.functions)
    }

    /// Returns the top-level class with this name, if there is one.
    pub fn class(&self, name: &str) -> Option<&DeclaredClass<'a>> {
        self.classes.iter().find(|class| class.name == name)
    }

    /// Returns the functions from which a problem's signature could be derived.
    ///
    /// *Variadic* functions, which take any number of arguments, are left out. So are parameters
    /// with a default value, because the solution's author added them and they are not part of the
    /// problem.
    pub fn into_declarations(self) -> Vec<Declaration> {
        let (variadic, mut functions): (Vec<_>, Vec<_>) = self
            .functions
            .into_iter()
            .partition(|function| function.is_variadic);
        for function in &mut functions {
            function.params.truncate(function.required_params);
            // A Python alias such as `climbStairs = fibonacci` is recorded as a variadic function,
            // because its parameters are unknown. If the file also has an empty `def climbStairs`,
            // the alias replaces it. That function then no longer counts as a *placeholder*, which
            // is a function that is not written yet.
            if variadic.iter().any(|other| other.name == function.name) {
                function.is_placeholder = false;
            }
        }
        functions
    }
}

/// Returns whether a function's body is empty, or has exactly the words of one of the `phrases`.
/// Punctuation and literals are ignored.
pub fn is_placeholder_body(body: &[Token], phrases: &[&str]) -> bool {
    if body.is_empty() {
        return true;
    }
    phrases
        .iter()
        .any(|phrase| phrase.split_whitespace().eq(words(body)))
}

/// Returns the names and keywords among the tokens.
pub fn collect_words(tokens: &[Token]) -> HashSet<String> {
    words(tokens).map(str::to_owned).collect()
}

fn words<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    tokens
        .iter()
        .filter(|token| token.is_word())
        .map(|token| token.text)
}
