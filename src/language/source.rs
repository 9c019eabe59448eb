//! A source file with its language, and how it relates to its problem's adapters.
//!
//! An adapter is an optional source file of a problem, written once for each language. If it has
//! a class called `Adapter`, verdikt calls that class, and the class calls the solution.

use std::path::PathBuf;

use super::outline::Syntax;
use super::outline::tokens::{TokenKind, tokenize};
use super::{Language, cpp};
use crate::model::{ADAPTER_CLASS, Adapter};
use crate::problem::Interface;

/// The source file of a solution, or of a helper such as a checker.
#[derive(Clone)]
pub struct Source {
    /// The path from the workspace's root.
    pub path: PathBuf,
    pub language: &'static dyn Language,
    pub text: String,
}

impl Source {
    /// Splits the source into names, literals and single signs, without its comments. The rules of
    /// C++ are close enough for this in every language that has `//` comments.
    pub fn tokens(&self) -> Vec<&str> {
        let line_comment = match self.language.info().line_comment {
            "" => "//",
            known => known,
        };
        let syntax = Syntax {
            line_comment,
            is_cpp: line_comment == "//",
            ..cpp::syntax::SYNTAX
        };
        let mut tokens = Vec::new();
        for token in tokenize(&self.text, &syntax) {
            // A preprocessor line, such as `#define N 5`, is one token, so it is split further.
            if token.kind == TokenKind::Directive {
                let parts = tokenize(&token.text["#".len()..], &syntax);
                tokens.extend(parts.iter().map(|part| part.text));
            } else {
                tokens.push(token.text);
            }
        }
        tokens
    }

    /// Returns the problem's adapter for this source's language, or `None` if there is none.
    pub fn find_adapter<'a>(&self, interface: &'a Interface) -> Option<&'a Adapter> {
        let adapters = &interface.adapters;
        adapters
            .iter()
            .find(|adapter| self.has_language_of(adapter))
    }

    /// Returns whether `adapter` is written in this source's language.
    pub fn has_language_of(&self, adapter: &Adapter) -> bool {
        let extension = adapter.path.extension().unwrap_or_default();
        let known_extensions = self.language.info().extensions;
        known_extensions
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    }

    /// Checks, without compiling, that this source has the functions that the problem calls.
    /// The error says what is missing or different.
    pub fn check_callable(&self, interface: &Interface) -> Result<(), String> {
        if let Some(adapter) = self.find_adapter(interface)
            && has_adapter_class(self.language, adapter)
        {
            return self.check_called_by(adapter);
        }
        self.language
            .check_signature(&self.text, &interface.signature)
            .map_err(|message| self.add_adapter_hint(interface, message))
    }

    fn check_called_by(&self, adapter: &Adapter) -> Result<(), String> {
        for function in self.language.declarations(&self.text)? {
            if function.is_called_by(adapter) {
                return Ok(());
            }
        }
        Err(format!(
            "the solution has none of the functions that {} calls; add the missing function",
            adapter.path.display()
        ))
    }

    /// Takes a message that says why this source cannot be called, and adds a hint if the problem
    /// has adapters only for other languages. The missing adapter is then the likeliest cause.
    pub(super) fn add_adapter_hint(&self, interface: &Interface, message: String) -> String {
        if self.find_adapter(interface).is_some() {
            return message;
        }
        let Some(other_adapter) = interface.adapters.first() else {
            return message;
        };
        let extension = self.language.info().extensions[0];
        let missing_path = other_adapter.path.with_extension(extension);
        format!(
            "{message}\nhint: this problem has an adapter only for other languages; write {}",
            missing_path.display()
        )
    }
}

/// Returns whether an adapter in this language has the class `Adapter`. An adapter without that
/// class only supplies code, and verdikt calls the solution directly.
pub(super) fn has_adapter_class(language: &dyn Language, adapter: &Adapter) -> bool {
    let Ok(functions) = language.declarations(&adapter.text) else {
        return false;
    };
    functions
        .iter()
        .any(|function| function.owner.as_deref() == Some(ADAPTER_CLASS))
}
