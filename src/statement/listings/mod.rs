//! Finds the source code in an article or a statement, and makes a whole file of each solution.
//!
//! `blocks` finds the code, whether it is fenced, in `<pre>` or without markup. `versions` splits a
//! block that holds several solutions, and `language` tells what each one is written in. Both
//! `blocks` and `versions` use `items`, which divides code into its top-level definitions.

mod blocks;
mod items;
mod language;
#[cfg(test)]
mod tests;
mod versions;

use super::markup::with_lf;

/// A piece of source code from an article.
pub struct Listing {
    /// The line of the article where the code starts, from 1.
    pub line: usize,
    /// The usual file extension of the code's language, or else the article's name for it.
    pub language: String,
    pub code: String,
}

/// Returns the listings in a text, in order. Blocks that are not source code are left out.
pub fn find_listings(text: &str) -> Vec<Listing> {
    regex!(EXAMPLE = r"(?i)^\W*(input|output|example|输入|输出|示例)\W*[\d:：]");
    // A first line such as `（版本二）双指针` is a title, and no compiler would accept it.
    regex!(TITLE = r"^[(\d. ]*[^\x00-\x7F][^=;{\n]*\n");

    let mut listings = Vec::new();
    for block in blocks::find(&with_lf(text)) {
        // A block's label is the language that its markup gives, such as the `cpp` after a fence.
        // Authors label an example with any language that colours it nicely, so that label is
        // ignored.
        let is_example = EXAMPLE.is_match(&block.code);
        let label = if is_example { "" } else { &block.label };
        // A title is replaced with an empty line, so that the other lines keep their numbers.
        for version in versions::split(&TITLE.replace(&block.code, "\n")) {
            let Some(language) = language::detect(label, &version.code) else {
                continue;
            };
            listings.push(Listing {
                line: block.line + version.line_index,
                language: language.to_owned(),
                code: versions::with_class(version.code.trim_start_matches('\n'), language),
            });
        }
    }
    listings
}
