//! Finds the code in an article or a statement, and makes a file's text of each piece.

mod blocks;
mod items;
mod signs;
#[cfg(test)]
mod tests;
mod versions;

pub struct Listing {
    pub line: usize,
    /// Its language's extension, or what else the article calls it.
    pub language: String,
    pub code: String,
}

pub fn listings(text: &str) -> Vec<Listing> {
    regex!(EXAMPLE = r"(?i)^\W*(input|output|example|输入|输出|示例)\W*[\d:：]");
    // As in `（版本二）双指针`, which no language takes for a comment.
    regex!(TITLE = r"^[(\d. ]*[^\x00-\x7F][^=;{\n]*\n");
    let mut listings = Vec::new();
    for block in blocks::find(&super::with_lf(text)) {
        let is_example = EXAMPLE.is_match(&block.code);
        for (offset, code) in versions::split(&TITLE.replace(&block.code, "\n")) {
            // An example gets whatever label colours it nicely.
            let label = if is_example { "" } else { &block.label };
            let Some(language) = signs::language_of(label, &code) else {
                continue;
            };
            let code = versions::with_class(code.trim_start_matches('\n').to_owned(), language);
            listings.push(Listing {
                line: block.line + offset,
                language: language.to_owned(),
                code,
            });
        }
    }
    listings
}
