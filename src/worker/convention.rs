//! How testlib and Kattis call a checker or an interactor, and what its exit status means.

use std::fs::{self, File, FileTimes};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use tempfile::TempDir;

use super::{Reply, scratch};
use crate::error::{Error, Result};
use crate::model::{CheckerStyle, Printed, Value};

pub const KATTIS_ACCEPTED: i32 = 42;
pub const KATTIS_REJECTED: i32 = 43;
/// A wrong answer, a wrong format, and an early end under `ENABLE_UNEXPECTED_EOF`.
const TESTLIB_REJECTED: [i32; 3] = [1, 2, 8];
/// testlib's `_fail`: the checker has found fault with the case, and not with the solution.
const TESTLIB_FAILED: i32 = 3;
/// testlib's `quitp`.
const TESTLIB_POINTS: i32 = 7;
const FILES: [&str; 3] = ["input", "answer", "output"];

/// The files of one call.
pub struct CheckerFiles {
    style: CheckerStyle,
    folder: TempDir,
}

pub enum CheckerResult {
    Accepted,
    /// With what it said, which may be nothing.
    Rejected(String),
    /// It exited with this status, which is neither, and said this.
    Broken(i32, String),
}

impl CheckerFiles {
    /// `texts` are the input, the answer and the output.
    pub fn lay_out(style: CheckerStyle, texts: [&[u8]; 3]) -> Result<Self> {
        let write = || -> io::Result<TempDir> {
            let folder = scratch::exchange_folder()?;
            for (name, text) in FILES.into_iter().zip(texts) {
                let mut file = File::create(folder.path().join(name))?;
                file.write_all(text)?;
                // Where this fails, the file only counts as read.
                let _ = file.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH));
            }
            fs::create_dir(folder.path().join("feedback"))?;
            Ok(folder)
        };
        Ok(Self {
            style,
            folder: write().map_err(Error::io(std::env::temp_dir(), "write a case's files"))?,
        })
    }

    pub fn arguments(&self, further: &[String]) -> Vec<Value> {
        let files = match self.style {
            CheckerStyle::Testlib => ["input", "output", "answer"],
            CheckerStyle::Kattis => ["input", "answer", "feedback/"],
        };
        let files = files.map(|name| Value::text(self.path(name).to_string_lossy()));
        files
            .into_iter()
            .chain(further.iter().map(|argument| Value::text(&**argument)))
            .collect()
    }

    /// Nothing if it crashed, or was stopped.
    pub fn ruling(&self, reply: &Reply) -> Option<CheckerResult> {
        let status = reply.exit_code.or(reply.answers.is_ok().then_some(0))?;
        let (is_accepted, is_rejected) = match self.style {
            CheckerStyle::Testlib => (status == 0, TESTLIB_REJECTED.contains(&status)),
            CheckerStyle::Kattis => (status == KATTIS_ACCEPTED, status == KATTIS_REJECTED),
        };
        if partial_credit(self.style, reply).is_some() {
            let note = "partial credit counts as a wrong answer; a right one must get `_ok`";
            return Some(CheckerResult::Rejected(format!(
                "{} ({note})",
                reply.printed.text().trim()
            )));
        }
        if is_accepted {
            return Some(CheckerResult::Accepted);
        }
        let mut feedback = Printed::default();
        feedback.push(&fs::read(self.path("feedback/judgemessage.txt")).unwrap_or_default());
        let said = (feedback.text() + &reply.printed.text()).trim().to_owned();
        // Python and Java exit with 1 when they crash, which is also testlib's "wrong answer".
        Some(if is_rejected && !reply.threw() {
            CheckerResult::Rejected(said)
        } else {
            CheckerResult::Broken(status, said)
        })
    }

    /// The remedy for a status that is no ruling, from a checker or an interactor.
    pub fn remedy(&self, role: &str, reply: &Reply) -> String {
        let convention = match self.style {
            _ if reply.threw() => {
                return format!("an uncaught exception is never a verdict: correct the {role}");
            }
            CheckerStyle::Testlib if reply.exit_code == Some(TESTLIB_POINTS) => {
                return format!(
                    "that status is testlib's `quitp`, and points from the {role} are not supported: \
                     make it end with `_ok` for full points, and with `_wa` for fewer"
                );
            }
            CheckerStyle::Testlib if reply.exit_code == Some(TESTLIB_FAILED) => {
                return format!(
                    "that status is testlib's `_fail`, which blames the case or the {role}: \
                     check that the input is valid, and that the stored answer is right and the best possible"
                );
            }
            CheckerStyle::Testlib => format!("a testlib {role} exits with 0, 1 or 2"),
            CheckerStyle::Kattis => format!("a Kattis {role} exits with 42 or 43"),
        };
        format!("{convention}: correct it, or set `checkerStyle` in problem.json")
    }

    /// What a testlib interactor has written for the checker.
    pub fn output(&self) -> Vec<u8> {
        fs::read(self.path("output")).unwrap_or_default()
    }

    /// Any program that does nothing exits with 0, which in testlib's convention accepts. This goes by access
    /// times, after a trial read shows that the file system keeps them.
    pub fn are_surely_ignored(&self) -> bool {
        let is_unread = |name: &str| {
            let accessed = fs::metadata(self.path(name)).and_then(|metadata| metadata.accessed());
            accessed.is_ok_and(|time| time == SystemTime::UNIX_EPOCH)
        };
        self.style == CheckerStyle::Testlib
            && FILES.into_iter().all(is_unread)
            && fs::read(self.path(FILES[0])).is_ok()
            && !is_unread(FILES[0])
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

/// The `n` of a testlib program that ended with `_pc(n)` and exited with 0. Only its message tells that from `_ok`.
pub fn partial_credit(style: CheckerStyle, reply: &Reply) -> Option<u32> {
    if style != CheckerStyle::Testlib || reply.answers.is_err() {
        return None;
    }
    let printed = reply.printed.text();
    let (_, rest) = printed.rsplit_once("partially correct (")?;
    rest.split_once(')')?.0.parse().ok()
}
