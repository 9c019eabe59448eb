//! Splits Rust source text into tokens, and collects the words in them.

use std::collections::HashSet;

use proc_macro2::{Spacing, TokenStream, TokenTree};
use syn::ext::IdentExt;

/// Brackets may nest this deep. That is deeper than in any real code, and shallow enough that the
/// parser's recursion cannot overflow the stack.
const MAX_NESTING: usize = 500;

/// Splits a text into tokens, and checks that its brackets do not nest too deep for recursion. The
/// error is a message for the user.
pub fn tokenize(text: &str) -> Result<TokenStream, String> {
    let tokens: TokenStream = match comment_out_shebang(text).parse() {
        Ok(tokens) => tokens,
        Err(error) => return Err(describe_syntax_error(error.into())),
    };
    if nests_deeper_than(tokens.clone(), MAX_NESTING) {
        return Err(format!("brackets are nested more than {MAX_NESTING} deep"));
    }
    Ok(tokens)
}

/// Turns a first line of `#!/...` into a comment. rustc ignores such a line, but the tokenizer
/// does not. The length of the text stays the same.
pub fn comment_out_shebang(text: &str) -> String {
    if text.starts_with("#!/") {
        text.replacen("#!", "//", 1)
    } else {
        text.to_owned()
    }
}

pub fn describe_syntax_error(error: syn::Error) -> String {
    format!("line {}: {error}", error.span().start().line)
}

fn nests_deeper_than(tokens: TokenStream, max_depth: usize) -> bool {
    for token in tokens {
        if let TokenTree::Group(group) = token
            && (max_depth == 0 || nests_deeper_than(group.stream(), max_depth - 1))
        {
            return true;
        }
    }
    false
}

/// Returns the text of a block with its braces. `text` is the source that the block was parsed
/// from.
pub fn block_text<'a>(text: &'a str, block: &syn::Block) -> &'a str {
    let range = block.brace_token.span.join().byte_range();
    text.get(range).unwrap_or_default()
}

/// The names and keywords in some code. Comments and strings do not count.
#[derive(Default)]
pub struct CodeWords {
    pub all: HashSet<String>,
    /// The words that might be the name of a crate: each `name` in `name::`, `use name` or
    /// `extern crate name`.
    pub possible_crates: HashSet<String>,
}

impl CodeWords {
    /// Adds the words in a text. A text that cannot be split into tokens adds nothing.
    pub fn add_text(&mut self, text: &str) {
        self.add_tokens(text.parse().unwrap_or_default());
    }

    pub fn add_tokens(&mut self, tokens: TokenStream) {
        // This is the previous token, if that token is a word.
        let mut previous_word: Option<String> = None;
        for token in tokens {
            let word_before = previous_word.take();
            match token {
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                TokenTree::Ident(ident) => {
                    let word = ident.unraw().to_string();
                    if matches!(word_before.as_deref(), Some("use" | "crate")) {
                        self.possible_crates.insert(word.clone());
                    }
                    self.all.insert(word.clone());
                    previous_word = Some(word);
                }
                TokenTree::Punct(punct) => {
                    let starts_double_colon =
                        punct.as_char() == ':' && punct.spacing() == Spacing::Joint;
                    if starts_double_colon && let Some(word) = word_before {
                        self.possible_crates.insert(word);
                    }
                }
                TokenTree::Literal(_) => {}
            }
        }
    }
}
