//! Reads files as text. This is the only place where a file's bytes are decoded.
//!
//! A file is UTF-8, unless it starts with the byte-order mark of UTF-16. The encoding is never guessed.
//! The parameter `shown_path` is the path that error messages show, which is usually relative to the workspace.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::error::{Error, Result};
use crate::model::Value;

/// A file is read into memory whole, so its size is limited.
const MAX_FILE_MEGABYTES: u64 = 256;
const MAX_FILE_BYTES: u64 = MAX_FILE_MEGABYTES << 20;

/// The text of a file, with what is needed to save it again in the same encoding.
pub struct TextFile {
    pub text: String,
    /// The encoding given by the file's byte-order mark, or `None` if the file has no mark.
    marked_encoding: Option<&'static Encoding>,
}

impl TextFile {
    /// Encodes a text in this file's encoding, so that an edit does not change the encoding.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.marked_encoding else {
            return text.into();
        };
        let marked_text = format!("\u{feff}{text}");
        if encoding == UTF_16LE {
            marked_text
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        } else if encoding == UTF_16BE {
            marked_text
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        } else {
            marked_text.into_bytes()
        }
    }
}

/// Reads a file that must be text, such as JSON or source code.
pub fn read(path: &Path, shown_path: &Path) -> Result<TextFile> {
    decode(read_bytes(path, shown_path)?, shown_path)
}

/// Reads the input or the answer of a stdin/stdout program. Such a file may hold any bytes.
pub fn read_text_or_bytes(path: &Path, shown_path: &Path) -> Result<Value> {
    read_bytes(path, shown_path).map(text_or_bytes)
}

/// Converts bytes into a text with LF line endings. If they are not valid text, they are all returned unchanged.
pub fn text_or_bytes(bytes: Vec<u8>) -> Value {
    // Despite its name, `UTF_8` decodes UTF-16 if a byte-order mark says so.
    let (text, _, is_malformed) = UTF_8.decode(&bytes);
    if is_malformed {
        Value::Bytes(bytes.into())
    } else {
        Value::text_with_lf(&text)
    }
}

fn read_bytes(path: &Path, shown_path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(Error::io(shown_path, "read this file"))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    read_to_end(file, size, shown_path)
}

/// Reads all the bytes, unless there are too many. Pass 0 for `likely_size` if the size is not known.
pub fn read_to_end(reader: impl Read, likely_size: u64, shown_path: &Path) -> Result<Vec<u8>> {
    if likely_size > MAX_FILE_BYTES {
        return Err(too_large_error(shown_path));
    }
    // With one spare byte, the end of the file is found without growing the buffer.
    let mut bytes = Vec::with_capacity(likely_size as usize + 1);
    reader
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(Error::io(shown_path, "read this file"))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(too_large_error(shown_path));
    }
    Ok(bytes)
}

fn too_large_error(path: &Path) -> Error {
    let message = format!(
        "a file may hold at most {MAX_FILE_MEGABYTES} MB; split this file into smaller files"
    );
    Error::at(path, message)
}

/// Decodes the bytes of a file that must be text. A NUL byte or an invalid character is an error with its line.
pub fn decode(bytes: Vec<u8>, shown_path: &Path) -> Result<TextFile> {
    let marked_encoding = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
    let (decoded, _, is_malformed) = UTF_8.decode(&bytes);
    let text = if marked_encoding.is_some() || is_malformed {
        decoded.into_owned()
    } else {
        // The buffer is reused, because a copy would make a large case about 10% slower to read.
        String::from_utf8(bytes).expect("the decoder found the bytes to be valid UTF-8")
    };

    if let Some(offset) = memchr::memchr(0, text.as_bytes()) {
        let message = "this file holds NUL bytes, so it may be UTF-16 without a byte-order mark; save it as UTF-8";
        return Err(Error::at(shown_path, message).on_line(line_at(&text, offset)));
    }
    if is_malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let message = "this file is not UTF-8 or UTF-16 text; save it as UTF-8";
        return Err(Error::at(shown_path, message).on_line(line_at(&text, offset)));
    }
    Ok(TextFile {
        text,
        marked_encoding,
    })
}

/// Returns the line, counted from 1, that holds the byte at an offset.
pub fn line_at(text: &str, offset: usize) -> usize {
    let earlier_bytes = text.bytes().take(offset);
    earlier_bytes.filter(|&byte| byte == b'\n').count() + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encoded_text_is_read_back_with_the_same_encoding() {
        let text = "[\"é锁🔒\"]";
        for marked_encoding in [None, Some(UTF_8), Some(UTF_16LE), Some(UTF_16BE)] {
            let original = TextFile {
                text: String::new(),
                marked_encoding,
            };
            let file = decode(original.encode(text), Path::new("f")).unwrap();
            assert_eq!(file.text, text);
            assert_eq!(file.marked_encoding, marked_encoding);
        }
    }

    #[test]
    fn the_error_for_a_bad_byte_has_its_line() {
        for bytes in [&b"[\n\"caf\xE9\"]"[..], b"[\n\0"] {
            let error = decode(bytes.to_vec(), Path::new("f")).err().unwrap();
            assert_eq!(error.line, Some(2));
        }
    }
}
