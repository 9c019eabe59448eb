//! A stub that waits to be filled in. It takes both the comment that `new` adds and empty bodies, so neither a
//! solution that still has the comment nor an empty one that somebody wrote escapes its verdict.

use crate::language::{Declaration, Source};
use crate::problem::Interface;
use crate::words::same_identifier;

/// What follows `verdikt:` in the comment.
pub(super) const DIRECTIVE: &str = "stub";

pub fn is_waiting(source: &Source, interface: &Interface) -> bool {
    source.text.contains(&mark(source)) && is_unfilled(source, interface)
}

/// Whether the file declares the problem's functions, and has nothing but a placeholder in any of them.
pub fn is_unfilled(source: &Source, interface: &Interface) -> bool {
    let found = declared(source, interface);
    !interface.is_stream() && !found.is_empty() && found.iter().all(|found| found.is_placeholder)
}

/// Those of the file's functions that the problem calls.
pub fn declared(source: &Source, interface: &Interface) -> Vec<Declaration> {
    let wanted = interface.functions();
    let is_wanted = |found: &Declaration| match source.adapter_in(interface) {
        Some(adapter) if found.is_called_by(adapter) => true,
        _ => wanted
            .iter()
            .any(|function| same_identifier(&function.name, found.known_as())),
    };
    let mut found = source
        .language
        .declarations(&source.text)
        .unwrap_or_default();
    found.retain(is_wanted);
    found
}

/// The text with the comment, which goes last so that every line keeps its number.
pub fn marked(source: &Source) -> String {
    let (text, mark) = (&source.text, mark(source));
    if text.contains(&mark) {
        return text.clone();
    }
    let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let gap = end.repeat(if text.ends_with('\n') { 1 } else { 2 });
    format!("{text}{gap}{mark} (it is judged as soon as it is filled in){end}")
}

pub fn mark(source: &Source) -> String {
    format!("{} verdikt: {DIRECTIVE}", source.language.facts().comment)
}
