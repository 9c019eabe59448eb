//! Supports C++23's recursive lambdas on a compiler that does not have them.
//!
//! LeetCode's compiler lets a lambda call itself through an explicit `this` parameter, and many
//! solutions use that. This module wraps each such lambda in the macros of `driver/recursive.hpp`.
//! The first line below becomes the second:
//!
//! ```text
//! [&](this auto&& self, int n) { ... }
//! VERDIKT_RECURSIVE([&](VERDIKT_this auto&& self, int n) { ... })
//! ```

use crate::language::outline::Outline;
use crate::language::outline::tokens::{Token, closing_bracket, find_from, text_at};

/// The byte offsets of the parts of a recursive lambda.
struct RecursiveLambda {
    start: usize,
    this_keyword: usize,
    end: usize,
}

/// Returns `text` with each recursive lambda wrapped in the macros. The line numbers do not change.
pub fn wrap_in_macros(text: &str, outline: &Outline) -> String {
    let mut insertions = Vec::new();
    for index in 0..outline.tokens.len() {
        if let Some(lambda) = parse_recursive_lambda(&outline.tokens, index) {
            insertions.push((lambda.start, "VERDIKT_RECURSIVE("));
            insertions.push((lambda.this_keyword, "VERDIKT_"));
            insertions.push((lambda.end, ")"));
        }
    }
    // One lambda can be inside another, so the offsets are not in order yet.
    insertions.sort_unstable();

    let mut result = String::new();
    let mut copied_up_to = 0;
    for (offset, insertion) in insertions {
        result.push_str(&text[copied_up_to..offset]);
        result.push_str(insertion);
        copied_up_to = offset;
    }
    result + &text[copied_up_to..]
}

/// Returns `None` unless a recursive lambda starts at the token with the index `start`.
fn parse_recursive_lambda(tokens: &[Token], start: usize) -> Option<RecursiveLambda> {
    if tokens[start].text != "[" {
        return None;
    }
    let params_open = closing_bracket(tokens, start) + 1;
    let has_this_param = text_at(tokens, params_open) == "("
        && text_at(tokens, params_open + 1) == "this"
        && matches!(text_at(tokens, params_open + 2), "auto" | "const");
    if !has_this_param {
        return None;
    }
    let body_open = find_from(tokens, closing_bracket(tokens, params_open), "{")?;
    let closing_brace = tokens.get(closing_bracket(tokens, body_open))?;
    Some(RecursiveLambda {
        start: tokens[start].start,
        this_keyword: tokens[params_open + 1].start,
        end: closing_brace.end(),
    })
}
