//! Parses rules for `make`, the format in which compilers list the files that they read.
//!
//! A rule looks like `solution: main.cpp lib/a.h`. The paths after the colon are its
//! *prerequisites*.

use std::path::PathBuf;

use super::path_from_bytes;

/// Returns the prerequisites of all rules in `text`.
pub fn prerequisites(text: &[u8]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for words in split_into_lines_of_words(text) {
        let is_comment = words.first().is_some_and(|word| word.starts_with(b"#"));
        if is_comment {
            continue;
        }
        if let Some(colon) = words.iter().position(|word| word.ends_with(b":")) {
            paths.extend(words[colon + 1..].iter().map(|word| path_from_bytes(word)));
        }
    }
    paths
}

/// Returns the words of each line, with their escapes removed. A line that ends in a backslash is
/// joined to the next line.
fn split_into_lines_of_words(mut text: &[u8]) -> Vec<Vec<Vec<u8>>> {
    let mut lines = Vec::new();
    let mut words = Vec::new();
    let mut word = Vec::new();
    loop {
        match text {
            [] => break,
            [b'\n', rest @ ..] => {
                finish_word(&mut word, &mut words);
                lines.push(std::mem::take(&mut words));
                text = rest;
            }
            // A continued line separates words as a space does.
            [b' ' | b'\t' | b'\r', rest @ ..]
            | [b'\\', b'\n', rest @ ..]
            | [b'\\', b'\r', b'\n', rest @ ..] => {
                finish_word(&mut word, &mut words);
                text = rest;
            }
            // The escapes `\ `, `\#` and `$$` each stand for their second byte. Any other byte
            // stands for itself.
            [b'\\', byte @ (b' ' | b'#'), rest @ ..]
            | [b'$', byte @ b'$', rest @ ..]
            | [byte, rest @ ..] => {
                word.push(*byte);
                text = rest;
            }
        }
    }
    finish_word(&mut word, &mut words);
    lines.push(words);
    lines
}

/// Moves `word` to the end of `words`, unless it is empty.
fn finish_word(word: &mut Vec<u8>, words: &mut Vec<Vec<u8>>) {
    if !word.is_empty() {
        words.push(std::mem::take(word));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_escapes_continued_lines_and_comments() {
        let rules =
            b"my\\ out: a.h /b\\ c/\\#1.h \\\n  $$d:e.h\n\na.h:\n# note: no.h\nother :\tf.h\r\n";
        assert_eq!(
            prerequisites(rules),
            ["a.h", "/b c/#1.h", "$d:e.h", "f.h"].map(PathBuf::from)
        );
    }
}
