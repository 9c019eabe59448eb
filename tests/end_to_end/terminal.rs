//! What happens only on a terminal: pasting, colour and progress.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::process::{Child, Command};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, tcgetattr};
use serde_json::{Value, json};

use crate::support::{Sandbox, assert_has, eventually};

/// A command whose three streams are one pseudo-terminal.
struct Terminal {
    keyboard: File,
    line: OwnedFd,
    screen: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
    child: Child,
}

impl Terminal {
    fn start(mut command: Command) -> Self {
        let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        fcntl_setfd(&master, FdFlags::CLOEXEC)
            .and(grantpt(&master))
            .and(unlockpt(&master))
            .unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let line =
            rustix::fs::open(ptsname(&master, Vec::new()).unwrap(), flags, Mode::empty()).unwrap();
        let stream = || line.try_clone().unwrap();
        command
            .env("TERM", "xterm")
            .stdin(stream())
            .stdout(stream())
            .stderr(stream());
        let child = command.spawn().unwrap();

        let keyboard = File::from(master);
        let screen = Arc::new(Mutex::new(Vec::new()));
        let (mut output, shown) = (keyboard.try_clone().unwrap(), screen.clone());
        let reader = thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut chunk) {
                shown.lock().unwrap().extend(&chunk[..length]);
            }
        });
        Self {
            keyboard,
            line,
            screen,
            reader,
            child,
        }
    }

    fn wait_for(&self, text: &str) {
        eventually(text, || {
            String::from_utf8_lossy(&self.screen.lock().unwrap()).contains(text)
        });
    }

    /// Its exit status and all that it showed. It must leave the terminal as it found it.
    fn finish(mut self) -> (i32, String) {
        eventually("it exits", || self.child.try_wait().unwrap().is_some());
        let usual = LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG;
        assert!(tcgetattr(&self.line).unwrap().local_modes.contains(usual));
        drop(self.line);
        self.reader.join().unwrap();
        let screen = String::from_utf8(self.screen.lock().unwrap().clone()).unwrap();
        (self.child.wait().unwrap().code().unwrap(), screen)
    }
}

fn paste(sandbox: &Sandbox, arguments: &[&str], keys: &str) -> (i32, String) {
    let mut terminal = Terminal::start(sandbox.command(arguments));
    terminal.wait_for("press Ctrl-D");
    terminal.keyboard.write_all(keys.as_bytes()).unwrap();
    terminal.finish()
}

fn lengths() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem(&["s: string"], "integer", json!({}));
    sandbox
}

fn first_case(sandbox: &Sandbox) -> Value {
    serde_json::from_str::<Value>(&sandbox.read("cases/p/examples-1.json")).unwrap()[0].clone()
}

#[test]
fn a_pasted_line_may_be_any_length() {
    let (sandbox, long) = (lengths(), "锁".repeat(30_000));
    let (status, screen) = paste(
        &sandbox,
        &["add", "p"],
        &format!("Input: s = \"{long}\"\rOutput: 7\x04"),
    );
    assert_eq!((status, screen.contains(&long)), (0, true));
    assert_eq!(
        first_case(&sandbox),
        json!({"input": {"s": long}, "expected": 7})
    );

    let metadata = json!({"note": long, "name": "f", "params": [], "return": {"type": "integer"}});
    assert_eq!(
        paste(&sandbox, &["new", "q", "-"], &format!("{metadata}\x04")).0,
        0
    );
}

#[test]
fn editing_keys_erase_within_the_line_and_escapes_are_shown_as_text() {
    let sandbox = lengths();
    let (status, screen) = paste(
        &sandbox,
        &["add", "p"],
        "\x1b[2J\rInput: \"a锁\x7fb\"\r\x7fno\x15Output: 35 \x172\r\x04",
    );
    assert_eq!(
        (status, first_case(&sandbox)),
        (0, json!({"input": {"s": "ab"}, "expected": 2}))
    );
    assert_has(&screen, &["\\u{1b}[2J", "a锁\x08 \x08\x08 \x08b"]);
}

#[test]
fn ctrl_c_cancels_a_paste() {
    let sandbox = lengths();
    let (status, screen) = paste(&sandbox, &["add", "p"], "Input: \"a\"\rOutput: 1\r\x03");
    assert_eq!(
        (status, sandbox.path("cases/p/examples-1.json").exists()),
        (2, false)
    );
    assert_has(&screen, &["cancelled"]);
}

#[test]
fn progress_is_shown_and_cleared_and_no_color_turns_colour_off() {
    const CLEAR_LINE: &str = "\r\x1b[2K";
    let sandbox = Sandbox::doubling();
    sandbox.problem(&["n: integer"], "integer", json!({"timeLimitMs": 60_000}));
    let gate = sandbox.path("gate");
    sandbox
        .write("cases/p/c.jsonl", r#"{"input": [1], "expected": 3}"#)
        .rust(
            "s.rs",
            &format!("(n: i32) -> i32 {{ while std::fs::metadata({gate:?}).is_err() {{}} n }}"),
        );
    let terminal = Terminal::start(sandbox.command(&["test"]));
    terminal.wait_for(CLEAR_LINE);
    sandbox.write("gate", "");
    let (status, screen) = terminal.finish();
    assert_eq!(status, 1);
    assert_has(
        screen.rsplit(CLEAR_LINE).next().unwrap(),
        &["\x1b[31m", "expected 3, got 1"],
    );

    let mut plain = sandbox.command(&["test"]);
    plain.env("NO_COLOR", "1");
    let (_, screen) = Terminal::start(plain).finish();
    assert!(
        screen.contains("expected 3, got 1") && !screen.replace(CLEAR_LINE, "").contains('\x1b')
    );
}

#[test]
fn progress_is_shown_while_cases_are_checked() {
    let sandbox = Sandbox::doubling();
    sandbox.rust("s.rs", crate::support::DOUBLE);
    // The line is drawn ten times a second, and checking this many cases takes far longer.
    let count = if cfg!(debug_assertions) {
        150_000
    } else {
        500_000
    };
    sandbox.write(
        "cases/p/c.jsonl",
        "{\"input\": [1], \"expected\": 2}\n".repeat(count),
    );
    let (status, screen) = Terminal::start(sandbox.command(&["list"])).finish();
    assert_eq!(status, 0);
    assert_has(&screen, &["checking cases/p/c.jsonl, file 1 of 1"]);
}

#[test]
fn bless_shows_its_progress() {
    let sandbox = Sandbox::doubling();
    sandbox.problem(&["n: integer"], "integer", json!({"timeLimitMs": 60_000}));
    let gate = sandbox.path("gate");
    let waits = format!("while n == 5 && std::fs::metadata({gate:?}).is_err() {{}}");
    sandbox.write("cases/p/new.jsonl", "{\"input\": [4]}\n{\"input\": [5]}\n");
    sandbox.rust("s.rs", &format!("(n: i32) -> i32 {{ {waits} n * 2 }}"));
    let terminal = Terminal::start(sandbox.command(&["bless", "p"]));
    terminal.wait_for("asking the solutions: 1 of 2");
    sandbox.write("gate", "");
    assert_eq!(terminal.finish().0, 0);
}
