//! Reads text that a person pastes or types into the terminal.
//!
//! A terminal's own line editing cuts each line at 4,095 bytes (1,024 on macOS), and one test case
//! is often longer. This module therefore turns that editing off, reads key by key, and does the
//! echoing and erasing itself. The rustyline crate is not used because it falls back on the
//! terminal's editing when it does not know the terminal, and would then cut a case silently.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;

use rustix::termios::{
    LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcsetattr,
};
use unicode_width::UnicodeWidthStr;

use crate::words::terminal_safe;

const CTRL_C: u8 = 3;
const CTRL_D: u8 = 4;
const CTRL_H: u8 = 8;
const CTRL_U: u8 = 21;
const CTRL_W: u8 = 23;
const CTRL_Z: u8 = 26;
const BACKSPACE: u8 = 127;

/// Printing this moves the cursor back one column and clears that column.
const ERASE_COLUMN: &str = "\x08 \x08";

/// Shows `prompt`, and returns everything that is entered before Ctrl-D.
/// Returns `None` if the user presses Ctrl-C or the terminal is closed.
pub fn read_paste(prompt: &str) -> io::Result<Option<Vec<u8>>> {
    let _raw_mode = RawMode::enter()?;
    show(prompt);
    let mut editor = LineEditor::default();
    let end_key = read_until_end_key(&mut editor)?;

    let is_mid_line = editor.bytes.last().is_some_and(|&byte| byte != b'\n');
    if is_mid_line {
        show("\n");
    }
    if end_key == Some(CTRL_D) {
        Ok(Some(editor.bytes))
    } else {
        Ok(None)
    }
}

/// Passes keys to `editor` until Ctrl-C or Ctrl-D is pressed, and returns that key.
/// Returns `None` if the input ends first.
fn read_until_end_key(editor: &mut LineEditor) -> io::Result<Option<u8>> {
    let mut buffer = [0; 4096];
    loop {
        let length = io::stdin().read(&mut buffer)?;
        if length == 0 {
            return Ok(None);
        }
        for &key in &buffer[..length] {
            if key == CTRL_C || key == CTRL_D {
                editor.echo();
                return Ok(Some(key));
            }
            editor.press(key);
        }
        editor.echo();
    }
}

/// The text that has been entered so far. Only its last line can be edited.
#[derive(Default)]
struct LineEditor {
    bytes: Vec<u8>,
    /// How many of the bytes are already shown on the screen.
    echoed_length: usize,
}

impl LineEditor {
    fn press(&mut self, key: u8) {
        match key {
            BACKSPACE | CTRL_H => self.erase_character(),
            // Ctrl-U erases the line, and Ctrl-W erases a word.
            CTRL_U => self.erase_while(|_| true),
            CTRL_W => {
                self.erase_while(|byte| byte == b' ');
                self.erase_while(|byte| byte != b' ');
            }
            // Ctrl-Z cannot suspend the process in this mode, and it must not become a part of the text.
            CTRL_Z => {}
            _ => self.bytes.push(key),
        }
    }

    /// Shows the new bytes. A character whose bytes have not all arrived is shown by a later call.
    fn echo(&mut self) {
        let new_bytes = &self.bytes[self.echoed_length..];
        let incomplete_length = match new_bytes.utf8_chunks().last() {
            Some(chunk) => chunk.invalid().len(),
            None => 0,
        };
        let complete = &new_bytes[..new_bytes.len() - incomplete_length];
        show(&terminal_safe(String::from_utf8_lossy(complete)));
        self.echoed_length += complete.len();
    }

    /// Erases from the end of the last line for as long as `should_erase` accepts the last byte.
    fn erase_while(&mut self, should_erase: fn(u8) -> bool) {
        while let Some(&byte) = self.bytes.last()
            && byte != b'\n'
            && should_erase(byte)
        {
            self.erase_character();
        }
    }

    /// Erases the last character of the last line, both from the text and from the screen.
    fn erase_character(&mut self) {
        self.echo();
        let mut erased = Vec::new();
        while let Some(byte) = self.bytes.pop_if(|byte| *byte != b'\n') {
            erased.insert(0, byte);
            let is_utf8_continuation = matches!(byte, 0x80..0xC0);
            if !is_utf8_continuation {
                break;
            }
        }
        let columns = terminal_safe(String::from_utf8_lossy(&erased)).width();
        show(&ERASE_COLUMN.repeat(columns));
        self.echoed_length = self.echoed_length.min(self.bytes.len());
    }
}

/// Writes `text` to the terminal, or to standard error if that fails.
fn show(text: &str) {
    if write_to_terminal(text).is_err() {
        // A paste is still usable if it cannot be shown, so a second error is ignored.
        let _ = io::stderr().write_all(text.as_bytes());
    }
}

/// Writes to the terminal through standard input, which is usually open for writing too. Standard error
/// is not used, because it may be redirected.
fn write_to_terminal(text: &str) -> io::Result<()> {
    let descriptor = io::stdin().as_fd().try_clone_to_owned()?;
    File::from(descriptor).write_all(text.as_bytes())
}

/// While this value exists, the terminal delivers each key at once and does not echo it.
struct RawMode {
    original_settings: Termios,
}

impl RawMode {
    fn enter() -> io::Result<Self> {
        let original_settings = tcgetattr(io::stdin())?;
        let mut settings = original_settings.clone();
        // Without `ISIG`, Ctrl-C arrives as a key. As a signal, it would end the process before
        // the original settings were restored.
        settings.local_modes -= LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG;
        // A read waits, with no timeout, until there is at least one byte.
        settings.special_codes[SpecialCodeIndex::VMIN] = 1;
        settings.special_codes[SpecialCodeIndex::VTIME] = 0;
        tcsetattr(io::stdin(), OptionalActions::Now, &settings)?;
        Ok(Self { original_settings })
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        // This call fails only if the terminal is gone.
        let _ = tcsetattr(io::stdin(), OptionalActions::Now, &self.original_settings);
    }
}
