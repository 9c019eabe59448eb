//! The one place where bytes become text: UTF-8, unless a byte-order mark says UTF-16.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::error::{Error, Result};
use crate::model::Value;

const MAX_BYTES: u64 = 256 << 20;

pub struct TextFile {
    pub text: String,
    /// The encoding that its byte-order mark names.
    marked_as: Option<&'static Encoding>,
}

/// `shown` is the path that errors name.
pub fn read(path: &Path, shown: &Path) -> Result<TextFile> {
    decode(read_bytes(path, shown)?, shown)
}

/// A whole program's input or answer, which need not be text at all.
pub fn read_stream(path: &Path, shown: &Path) -> Result<Value> {
    read_bytes(path, shown).map(stream)
}

pub fn stream(bytes: Vec<u8>) -> Value {
    match UTF_8.decode(&bytes) {
        (text, _, false) => Value::with_lf(&text),
        (.., true) => Value::Bytes(bytes.into()),
    }
}

fn read_bytes(path: &Path, shown: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(Error::io(shown, "read it"))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    read_to_end(file, size, shown)
}

pub fn read_to_end(reader: impl Read, likely_size: u64, shown: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if likely_size <= MAX_BYTES {
        bytes.reserve_exact(likely_size as usize + 1);
        reader
            .take(MAX_BYTES + 1)
            .read_to_end(&mut bytes)
            .map_err(Error::io(shown, "read it"))?;
    }
    if likely_size.max(bytes.len() as u64) > MAX_BYTES {
        return Err(Error::at(
            shown,
            format!("a file may hold at most {} MB; split it", MAX_BYTES >> 20),
        ));
    }
    Ok(bytes)
}

pub fn decode(bytes: Vec<u8>, shown: &Path) -> Result<TextFile> {
    let marked_as = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
    let (text, _, is_malformed) = UTF_8.decode(&bytes);
    // Bytes that need no change are kept, as a copy would cost a large case a tenth of its time.
    let changed = (marked_as.is_some() || is_malformed).then(|| text.into_owned());
    let text = changed.unwrap_or_else(|| String::from_utf8(bytes).expect("well formed"));
    let (at, fault) = match memchr::memchr(0, text.as_bytes()) {
        Some(at) => (
            at,
            "this holds NUL bytes, as UTF-16 without a byte-order mark does",
        ),
        None if is_malformed => (
            text.find('\u{fffd}').unwrap_or(0),
            "this is not UTF-8 or UTF-16 text",
        ),
        None => return Ok(TextFile { text, marked_as }),
    };
    let line = text[..at].matches('\n').count() + 1;
    Err(Error::at(shown, format!("{fault}; save it as UTF-8")).on_line(line))
}

impl TextFile {
    /// A text in this file's encoding, so that an edited file is saved as it was found.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.marked_as else {
            return text.into();
        };
        let marked = format!("\u{feff}{text}");
        match encoding {
            _ if encoding == UTF_16LE => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ if encoding == UTF_16BE => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => marked.into_bytes(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_in_an_encoding_reads_back_in_it() {
        for marked_as in [None, Some(UTF_8), Some(UTF_16LE), Some(UTF_16BE)] {
            let bytes = TextFile {
                text: String::new(),
                marked_as,
            }
            .encode("[\"é锁🔒\"]");
            let file = decode(bytes, Path::new("f")).unwrap();
            assert_eq!((&*file.text, file.marked_as), ("[\"é锁🔒\"]", marked_as));
        }
    }

    #[test]
    fn a_bad_byte_is_placed() {
        for bytes in [&b"[\n\"caf\xE9\"]"[..], b"[\n\0"] {
            assert_eq!(
                decode(bytes.to_vec(), Path::new("f")).err().unwrap().line,
                Some(2)
            );
        }
    }
}
