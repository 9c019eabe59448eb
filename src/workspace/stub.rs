//! Recognises stubs. A stub is a solution or a helper program, such as a checker, that has no code of its own yet.
//!
//! `verdikt new` and `verdikt scaffold` add the comment `// verdikt: stub` to such a file. A file counts as absent
//! only if it has that comment *and* is still not filled in. So a finished file is used even if the user forgot to
//! remove the comment, and an empty solution that the user wrote still gets its failing verdict.
//!
//! There are two signs that a file is not filled in, and either is enough:
//!
//! - The functions that verdikt calls have only a placeholder, such as `todo!()`, as their body.
//! - The comment has a *fingerprint*, as in `// verdikt: stub 5c1f09ab`, and the code still has that fingerprint.
//!   This is for a stdin/stdout program and for the user's own template, which have code from the start.
//!
//! A fingerprint is a hash of the names, numbers and operators in the code. It ignores all that an editor may change
//! when it saves or formats a file: white space, line ends, comments, quotes, brackets, commas, semicolons, the case
//! of letters, and the order of things such as imports. Filling a file in adds or removes a word or an operator.

use xxhash_rust::xxh3::xxh3_64;

use crate::language::{Declaration, Source};
use crate::problem::Interface;
use crate::words::same_identifier;

/// The word that follows `verdikt:` in the comment.
pub(super) const DIRECTIVE: &str = "stub";
/// The characters that code formatters add, remove or exchange.
const LAYOUT_CHARACTERS: &str = "\"'()[]{},;\\";

/// Returns whether a file has the stub comment and is still not filled in, so that it counts as
/// absent. For a helper, `interface` describes the helper's own function, and not the solution's.
pub(super) fn is_waiting_for_code(source: &Source, interface: &Interface) -> bool {
    source.text.contains(&comment_for(source))
        && (source.text.contains(&comment_with_fingerprint(source))
            || has_only_placeholders(source, interface))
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
    if source.text.contains(&comment) {
        return source.text.clone();
    }
    with_last_line(
        &source.text,
        &format!("{comment} (it is judged as soon as it is filled in)"),
    )
}

/// Returns a file's text with a stub comment that has the fingerprint of the file's code.
pub fn text_with_fingerprint(source: &Source) -> String {
    let comment = comment_with_fingerprint(source);
    with_last_line(
        &source.text,
        &format!("{comment} (this file is ignored until you fill it in)"),
    )
}

/// Adds an empty line and then `line` to a text, with the line breaks that the text uses.
fn with_last_line(text: &str, line: &str) -> String {
    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let end_of_text = if text.ends_with('\n') { "" } else { line_break };
    format!("{text}{end_of_text}{line_break}{line}{line_break}")
}

fn comment_with_fingerprint(source: &Source) -> String {
    let fingerprint = fingerprint(&source.text, source.language.info().line_comment);
    format!("{} {fingerprint:08x}", comment_for(source))
}

/// Returns the fingerprint of some code. Users' files store it, so it must stay the same in every release.
fn fingerprint(text: &str, comment_start: &str) -> u32 {
    regex!(WORD_OR_SIGN = r"\w+|\S");
    let mut tokens = Vec::new();
    for line in text.split(['\n', '\r']) {
        for token in WORD_OR_SIGN.find_iter(without_comment(line, comment_start)) {
            if !LAYOUT_CHARACTERS.contains(token.as_str()) {
                tokens.push(token.as_str().to_lowercase());
            }
        }
    }
    tokens.sort();
    xxh3_64(tokens.join(" ").as_bytes()) as u32
}

/// Cuts a line at the start of its comment. If a quote is open there, the rest may be code, so it is kept.
fn without_comment<'a>(line: &'a str, comment_start: &str) -> &'a str {
    if comment_start.is_empty() {
        return line;
    }
    for (offset, _) in line.match_indices(comment_start) {
        let code = &line[..offset];
        let is_closed = |quote: char| code.matches(quote).count().is_multiple_of(2);
        if is_closed('"') && is_closed('\'') {
            return code;
        }
    }
    line
}

/// Returns the stub comment in a file's language, such as `# verdikt: stub`.
pub fn comment_for(source: &Source) -> String {
    format!(
        "{} verdikt: {DIRECTIVE}",
        source.language.info().line_comment
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const CODE: &str = "import sys\nimport os\n\ndef main():\n    n = int(input('#'))  # Read.\n    print(n + 1)\n";

    #[test]
    fn formatting_and_comments_keep_the_fingerprint() {
        for edited in [
            CODE.replace('\n', "\r\n"),
            CODE.replace("    ", "\t").replace(" + ", "+"),
            CODE.replace('\'', "\""),
            CODE.replace("print(n + 1)", "print(\n        (n + 1),\n    );"),
            CODE.replace("import sys\nimport os", "import os\nimport sys"),
            CODE.replace("# Read.", "\n    # It's read here."),
        ] {
            assert_eq!(
                fingerprint(&edited, "#"),
                fingerprint(CODE, "#"),
                "{edited}"
            );
        }
    }

    #[test]
    fn any_new_word_or_operator_changes_the_fingerprint() {
        for edited in [
            CODE.replace("n + 1", "n - 1"),
            CODE.replace("n + 1", "n + 1, n"),
            CODE.replace("'#'))", "'#')) * 2"),
            CODE.replace("# Read.", "; read()"),
            CODE.replace("    print", "    # print"),
        ] {
            assert_ne!(
                fingerprint(&edited, "#"),
                fingerprint(CODE, "#"),
                "{edited}"
            );
        }
    }

    #[test]
    fn the_fingerprint_of_stored_files_does_not_change() {
        assert_eq!(fingerprint(CODE, "#"), 3_805_913_052);
    }
}
