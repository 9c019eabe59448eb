//! Reads standard input, which may be a person pasting. A terminal's own line editing would cut each
//! line at 4,095 bytes, or 1,024 on macOS, and one test case is often longer. rustyline falls back on
//! that editing where it does not know the terminal, and so would cut a case without a word.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use rustix::termios::{
    LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcsetattr,
};
use unicode_width::UnicodeWidthStr;

use crate::error::{Error, Result};
use crate::files::text;
use crate::report::style::safe;

/// What errors call it.
pub const STDIN: &str = "<stdin>";
const CTRL_C: u8 = 3;
const CTRL_D: u8 = 4;
const CTRL_H: u8 = 8;
const CTRL_U: u8 = 21;
const CTRL_W: u8 = 23;
const CTRL_Z: u8 = 26;
const BACKSPACE: u8 = 127;

/// A text, and what errors call it.
#[derive(Clone)]
pub struct Text {
    pub path: PathBuf,
    pub text: String,
}

impl Text {
    /// A path of `-` is standard input, and `what` is as for [`read_stdin`].
    pub fn read(path: &Path, what: &str) -> Result<Self> {
        Ok(match path == "-" {
            true => Self {
                path: STDIN.into(),
                text: read_stdin(what)?,
            },
            false => Self {
                path: path.to_owned(),
                text: text::read(path, path)?.text,
            },
        })
    }
}

/// `what` completes "Paste ...".
pub fn read_stdin(what: &str) -> Result<String> {
    Ok(text::decode(stdin_bytes(what)?, STDIN.as_ref())?.text)
}

pub fn stdin_bytes(what: &str) -> Result<Vec<u8>> {
    if !io::stdin().is_terminal() {
        return text::read_to_end(io::stdin(), 0, STDIN.as_ref());
    }
    let pasted = read_keys(&format!("Paste {what}, then press Ctrl-D.\n"));
    pasted
        .map_err(Error::io(STDIN, "read it"))?
        .ok_or_else(|| Error::new("cancelled, and nothing was changed"))
}

/// All that comes before Ctrl-D; nothing after Ctrl-C.
fn read_keys(prompt: &str) -> io::Result<Option<Vec<u8>>> {
    let _mode = KeyByKey::enter()?;
    show(prompt);
    let (mut typed, mut keys) = (Typed::default(), [0; 4096]);
    let is_cancelled = loop {
        let length = io::stdin().read(&mut keys)?;
        let end = keys[..length]
            .iter()
            .position(|key| [CTRL_C, CTRL_D].contains(key));
        keys[..end.unwrap_or(length)]
            .iter()
            .for_each(|&key| typed.press(key));
        typed.echo();
        if end.is_some() || length == 0 {
            break end.is_none_or(|end| keys[end] == CTRL_C);
        }
    };
    show(if typed.bytes.last().is_none_or(|&last| last == b'\n') {
        ""
    } else {
        "\n"
    });
    Ok((!is_cancelled).then_some(typed.bytes))
}

#[derive(Default)]
struct Typed {
    bytes: Vec<u8>,
    echoed: usize,
}

impl Typed {
    fn press(&mut self, key: u8) {
        match key {
            BACKSPACE | CTRL_H => self.erase(),
            CTRL_U => self.erase_while(|_| true),
            CTRL_W => {
                self.erase_while(|byte| byte == b' ');
                self.erase_while(|byte| byte != b' ');
            }
            CTRL_Z => {}
            _ => self.bytes.push(key),
        }
    }

    fn erase_while(&mut self, is_unwanted: fn(u8) -> bool) {
        while self
            .bytes
            .last()
            .is_some_and(|&last| last != b'\n' && is_unwanted(last))
        {
            self.erase();
        }
    }

    /// A character that has only partly arrived waits for the rest.
    fn echo(&mut self) {
        let fresh = &self.bytes[self.echoed..];
        let waiting = fresh
            .utf8_chunks()
            .last()
            .map_or(0, |chunk| chunk.invalid().len());
        show(&safe(String::from_utf8_lossy(
            &fresh[..fresh.len() - waiting],
        )));
        self.echoed = self.bytes.len() - waiting;
    }

    /// Takes back the last character of the line.
    fn erase(&mut self) {
        self.echo();
        let mut erased = Vec::new();
        while let Some(byte) = self.bytes.pop_if(|byte| *byte != b'\n') {
            erased.insert(0, byte);
            if !matches!(byte, 0x80..0xC0) {
                break;
            }
        }
        show(&"\x08 \x08".repeat(safe(String::from_utf8_lossy(&erased)).width()));
        self.echoed = self.echoed.min(self.bytes.len());
    }
}

/// On the terminal itself, wherever standard error goes. A paste counts even if it cannot be shown.
fn show(text: &str) {
    let terminal = io::stdin().as_fd().try_clone_to_owned().map(File::from);
    let shown = terminal.and_then(|mut terminal| terminal.write_all(text.as_bytes()));
    let _ = shown.or_else(|_| io::stderr().write_all(text.as_bytes()));
}

/// Holds the terminal's usual settings, and puts them back.
struct KeyByKey(Termios);

impl KeyByKey {
    fn enter() -> io::Result<Self> {
        let usual = tcgetattr(io::stdin())?;
        let mut ours = usual.clone();
        // Ctrl-C comes as a key, because a signal would leave the terminal like this.
        ours.local_modes -= LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG;
        ours.special_codes[SpecialCodeIndex::VMIN] = 1;
        ours.special_codes[SpecialCodeIndex::VTIME] = 0;
        tcsetattr(io::stdin(), OptionalActions::Now, &ours)?;
        Ok(Self(usual))
    }
}

impl Drop for KeyByKey {
    fn drop(&mut self) {
        // It fails only if the terminal is gone.
        let _ = tcsetattr(io::stdin(), OptionalActions::Now, &self.0);
    }
}
