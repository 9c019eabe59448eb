//! The one place where bytes become text, whatever editor saved them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};

pub const MOST_BYTES: u64 = 256 << 20;
const BOM: &str = "\u{feff}";

pub struct TextFile {
    pub text: String,
    pub encoding: Encoding,
}

/// Remembered so that an edited file is saved as it was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Encoding {
    form: Form,
    bom: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Form {
    Utf8,
    Utf16Little,
    Utf16Big,
}

/// `shown` is the path that errors name.
pub fn read(path: &Path, shown: &Path) -> Result<TextFile> {
    let file = File::open(path).map_err(Error::io(shown, "read it"))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    if size > MOST_BYTES {
        return Err(too_large(shown));
    }
    read_from(file, size as usize, shown)
}

pub fn read_from(reader: impl Read, likely_size: usize, shown: &Path) -> Result<TextFile> {
    let mut bytes = Vec::with_capacity(likely_size + 1);
    reader.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(Error::io(shown, "read it"))?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(too_large(shown));
    }
    decode(bytes)
        .map_err(|line| Error::at(shown, "this is not UTF-8 or UTF-16 text; save it as UTF-8").on_line(line))
}

fn too_large(shown: &Path) -> Error {
    Error::at(shown, format!("a file may hold at most {} MB; split it", MOST_BYTES >> 20))
}

/// Fails with the line of the first bad byte.
fn decode(bytes: Vec<u8>) -> Result<TextFile, usize> {
    let form = match bytes[..] {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, ..] => return Err(1),
        [0xFF, 0xFE, ..] | [_, 0, ..] => Form::Utf16Little,
        [0xFE, 0xFF, ..] | [0, _, ..] => Form::Utf16Big,
        _ => Form::Utf8,
    };
    let line_after = |good: &[u8]| memchr::memchr_iter(b'\n', good).count() + 1;
    let from_utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd_byte) = bytes.as_chunks();
        let mut text = String::new();
        for c in char::decode_utf16(pairs.iter().copied().map(unit)) {
            text.push(c.map_err(|_| line_after(text.as_bytes()))?);
        }
        if odd_byte.is_empty() { Ok(text) } else { Err(line_after(text.as_bytes())) }
    };
    let mut text = match form {
        Form::Utf8 => String::from_utf8(bytes)
            .map_err(|error| line_after(&error.as_bytes()[..error.utf8_error().valid_up_to()]))?,
        Form::Utf16Little => from_utf16(&bytes, u16::from_le_bytes)?,
        Form::Utf16Big => from_utf16(&bytes, u16::from_be_bytes)?,
    };
    let bom = text.starts_with(BOM);
    if bom {
        text.drain(..BOM.len());
    }
    Ok(TextFile { text, encoding: Encoding { form, bom } })
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = [if self.bom { BOM } else { "" }, text].concat();
        match self.form {
            Form::Utf8 => text.into_bytes(),
            Form::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Form::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_is_recognised() {
        for form in [Form::Utf8, Form::Utf16Little, Form::Utf16Big] {
            for bom in [false, true] {
                let encoding = Encoding { form, bom };
                let file = decode(encoding.encode("[\"é锁🔒\"]")).unwrap();
                assert_eq!((&*file.text, file.encoding), ("[\"é锁🔒\"]", encoding));
            }
        }
    }

    #[test]
    fn a_bad_byte_is_placed() {
        assert_eq!(decode(b"[\n\"caf\xE9\"]".to_vec()).err(), Some(2));
    }
}
