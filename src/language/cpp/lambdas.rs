//! Lets a lambda call itself as C++23 allows, `[&](this auto&& self, int n)`, on a compiler that lacks that.
//! LeetCode's has it, and many solutions use it.

use crate::language::outline::Outline;
use crate::language::outline::tokens::{Token, closing};

/// The text with each such lambda marked by the macros of `recursive.hpp`. Lines keep their numbers.
pub fn marked(text: &str, outline: &Outline) -> String {
    let tokens = &outline.tokens;
    let mut edits = Vec::new();
    for start in 0..tokens.len() {
        if let Some((this, end)) = recursive_lambda(tokens, start) {
            edits.push((tokens[start].start, "VERDIKT_RECURSIVE("));
            edits.extend([(this.start, "VERDIKT_"), (end.end(), ")")]);
        }
    }
    edits.sort_unstable();
    let (mut marked, mut copied) = (String::new(), 0);
    for (position, insertion) in edits {
        marked.extend([
            &text[std::mem::replace(&mut copied, position)..position],
            insertion,
        ]);
    }
    marked + &text[copied..]
}

/// Its `this` and its last brace, if one starts here.
fn recursive_lambda<'t, 'a>(
    tokens: &'t [Token<'a>],
    start: usize,
) -> Option<(&'t Token<'a>, &'t Token<'a>)> {
    let open = (tokens[start].text == "[").then(|| closing(tokens, start) + 1)?;
    let [parenthesis, this, ty, ..] = tokens.get(open..)? else {
        return None;
    };
    if (parenthesis.text, this.text) != ("(", "this") || !matches!(ty.text, "auto" | "const") {
        return None;
    }
    let body =
        (closing(tokens, open)..tokens.len()).find(|&position| tokens[position].text == "{")?;
    Some((this, tokens.get(closing(tokens, body))?))
}
