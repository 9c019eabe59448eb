//! One line of progress on standard error, if that is a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use unicode_width::UnicodeWidthChar;

use super::style::safe;

const CLEAR_LINE: &str = "\r\x1b[K";

/// As [`show_during`], for work that says where it is as it goes.
pub fn narrate<R>(work: impl FnOnce(&(dyn Fn(String) + Sync)) -> R) -> R {
    let line = Mutex::new(String::new());
    let lock = || line.lock().unwrap_or_else(PoisonError::into_inner);
    show_during(|| lock().clone(), || work(&|text| *lock() = text))
}

/// Keeps the line current while `work` runs, and removes it afterwards.
pub fn show_during<R>(line: impl Fn() -> String + Sync, work: impl FnOnce() -> R) -> R {
    if !io::stderr().is_terminal() || std::env::var_os("TERM").is_some_and(|term| term == "dumb") {
        return work();
    }
    thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        let line = &line;
        scope.spawn(move || {
            // Progress that cannot be shown is not worth an error.
            while done.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                let _ = io::stderr().write_all(format!("{CLEAR_LINE}{}", fit(&safe(line()))).as_bytes());
            }
            let _ = io::stderr().write_all(CLEAR_LINE.as_bytes());
        });
        work()
    })
}

/// A line that wrapped could not be cleared.
fn fit(line: &str) -> String {
    let mut room =
        terminal_size::terminal_size_of(io::stderr()).map_or(80, |(width, _)| usize::from(width.0));
    let fits = |c: &char| {
        room = room.saturating_sub(c.width().unwrap_or(1));
        room > 0
    };
    line.chars().take_while(fits).collect()
}
