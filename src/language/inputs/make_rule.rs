//! Rules for make, in which compilers list the files that they read.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// The paths after the colon of every rule.
pub fn prerequisites(mut text: &[u8]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    while !text.is_empty() {
        let words = take_line(&mut text);
        let is_comment = words.first().is_some_and(|word| word.starts_with(b"#"));
        if !is_comment {
            let after_colon = words
                .iter()
                .skip_while(|word| !word.ends_with(b":"))
                .skip(1);
            paths.extend(after_colon.map(|word| PathBuf::from(OsStr::from_bytes(word))));
        }
    }
    paths
}

/// Removes one line from the text, with the lines that continue it, and returns its words.
fn take_line(text: &mut &[u8]) -> Vec<Vec<u8>> {
    let (mut words, mut word) = (Vec::new(), Vec::new());
    loop {
        *text = match *text {
            [] => break,
            [b'\n', rest @ ..] => {
                *text = rest;
                break;
            }
            [b' ' | b'\t' | b'\r', rest @ ..]
            | [b'\\', b'\n', rest @ ..]
            | [b'\\', b'\r', b'\n', rest @ ..] => {
                words.push(std::mem::take(&mut word));
                rest
            }
            [b'\\', byte @ (b' ' | b'#'), rest @ ..]
            | [b'$', byte @ b'$', rest @ ..]
            | [byte, rest @ ..] => {
                word.push(*byte);
                rest
            }
        };
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_is_read_through_its_escapes_and_continued_lines() {
        let rules =
            b"my\\ out: a.h /b\\ c/\\#1.h \\\n  $$d:e.h\n\na.h:\n# note: no.h\nother :\tf.h\r\n";
        assert_eq!(
            prerequisites(rules),
            ["a.h", "/b c/#1.h", "$d:e.h", "f.h"].map(PathBuf::from)
        );
    }
}
