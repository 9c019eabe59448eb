//! Reads the text that a command is given: a file, piped input, or a paste into the terminal.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::terminal;
use crate::error::{Error, Result};
use crate::files::text;

/// The name that messages use in place of a path for standard input.
pub const STDIN: &str = "<stdin>";

/// A text together with the name of the place that it came from.
#[derive(Clone)]
pub struct NamedText {
    /// The path to show in messages. It may be a placeholder such as `<stdin>`.
    pub path: PathBuf,
    pub text: String,
}

impl NamedText {
    /// Reads the file at `path`, or standard input if `path` is `-`.
    ///
    /// `description` completes the prompt "Paste ...", which is shown only on a terminal.
    pub fn read(path: &Path, description: &str) -> Result<Self> {
        if path == "-" {
            let bytes = read_stdin(description)?;
            return Ok(Self {
                path: STDIN.into(),
                text: text::decode(bytes, STDIN.as_ref())?.text,
            });
        }
        Ok(Self {
            path: path.to_owned(),
            text: text::read(path, path)?.text,
        })
    }
}

/// Reads all of standard input. On a terminal, it first asks the user to paste `description`.
pub fn read_stdin(description: &str) -> Result<Vec<u8>> {
    if !io::stdin().is_terminal() {
        // The 0 says that the size is not known in advance.
        return text::read_to_end(io::stdin(), 0, STDIN.as_ref());
    }
    let prompt = format!("Paste {description}, then press Ctrl-D.\n");
    match terminal::read_paste(&prompt).map_err(Error::io(STDIN, "read the terminal"))? {
        Some(bytes) => Ok(bytes),
        None => Err(Error::new("cancelled, and nothing was changed")),
    }
}
