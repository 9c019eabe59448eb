//! Recognises stubs. A stub is a solution file that declares the problem's functions but has no code in them yet.
//!
//! `verdikt new` adds the comment `// verdikt: stub` to such a file. A file is left unjudged only if it has that
//! comment *and* its functions are still empty. So a finished solution is judged even if the user forgot to remove
//! the comment, and an empty solution that the user wrote still gets its failing verdict.

use crate::language::{Declaration, Source};
use crate::problem::Interface;
use crate::words::same_identifier;

/// The word that follows `verdikt:` in the comment.
pub(super) const DIRECTIVE: &str = "stub";

/// Returns whether a file has the stub comment and is still empty, so that it should not be judged.
pub(super) fn is_waiting_for_code(source: &Source, interface: &Interface) -> bool {
    source.text.contains(&comment_for(source)) && has_only_placeholders(source, interface)
}

/// Returns whether a file declares some of the problem's functions, and all of those have only a placeholder, such
/// as `todo!()` or `pass`, as their body. This is never true for a stdin/stdout program.
pub fn has_only_placeholders(source: &Source, interface: &Interface) -> bool {
    if interface.is_whole_program() {
        return false;
    }
    let declarations = called_functions(source, interface);
    !declarations.is_empty()
        && declarations
            .iter()
            .all(|declaration| declaration.is_placeholder)
}

/// Returns the functions in a file that the problem calls, either directly or through an adapter (code that turns a
/// case's values into the solution's arguments).
pub fn called_functions(source: &Source, interface: &Interface) -> Vec<Declaration> {
    let problem_functions = interface.functions();
    let adapter = source.find_adapter(interface);
    let mut called = Vec::new();
    for declaration in source
        .language
        .declarations(&source.text)
        .unwrap_or_default()
    {
        let is_called_by_adapter = adapter.is_some_and(|adapter| declaration.is_called_by(adapter));
        let is_called_directly = problem_functions
            .iter()
            .any(|function| same_identifier(&function.name, declaration.call_name()));
        if is_called_by_adapter || is_called_directly {
            called.push(declaration);
        }
    }
    called
}

/// Returns a file's text with the stub comment added. The comment goes last, so that every line keeps its number.
pub fn text_with_comment(source: &Source) -> String {
    let comment = comment_for(source);
    let mut text = source.text.clone();
    if text.contains(&comment) {
        return text;
    }
    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    if !text.ends_with('\n') {
        text += line_break;
    }
    format!("{text}{line_break}{comment} (it is judged as soon as it is filled in){line_break}")
}

/// Returns the stub comment in a file's language, such as `# verdikt: stub`.
pub fn comment_for(source: &Source) -> String {
    format!(
        "{} verdikt: {DIRECTIVE}",
        source.language.info().line_comment
    )
}
