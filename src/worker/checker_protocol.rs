//! How a checker or an interactor is called, and what its exit status means.
//!
//! A checker is a problem's own program that decides whether an output is right. An interactor is
//! a problem's own program that talks to the running solution. Two styles are in common use:
//!
//! | Style | Arguments | Accepts with | Rejects with |
//! |---|---|---|---|
//! | testlib (Codeforces) | `input output answer` | 0 | 1, 2 or 8 |
//! | Kattis | `input answer feedback/` | 42 | 43 |
//!
//! `answer` is the stored right answer, and `output` is what the solution wrote. A Kattis checker
//! reads the solution's output from standard input.

use std::env;
use std::fs::{self, File, FileTimes};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use tempfile::TempDir;

use super::reply::Reply;
use super::temp;
use crate::error::{Error, Result};
use crate::model::{CapturedOutput, CheckerStyle, Value};

pub const KATTIS_ACCEPTED: i32 = 42;
pub const KATTIS_REJECTED: i32 = 43;
const TESTLIB_ACCEPTED: i32 = 0;
/// The statuses for a wrong answer, for a wrong format, and for an output that ends too early
/// (with `ENABLE_UNEXPECTED_EOF`).
const TESTLIB_REJECTED: [i32; 3] = [1, 2, 8];
/// The status of testlib's `_fail`, which says that the mistake is in the case, and not in the
/// solution.
const TESTLIB_FAILED: i32 = 3;
/// The status of testlib's `quitp`, which awards points.
const TESTLIB_POINTS: i32 = 7;

const INPUT_FILE: &str = "input";
const ANSWER_FILE: &str = "answer";
const OUTPUT_FILE: &str = "output";
const ALL_FILES: [&str; 3] = [INPUT_FILE, ANSWER_FILE, OUTPUT_FILE];
const FEEDBACK_FOLDER: &str = "feedback/";
const FEEDBACK_FILE: &str = "feedback/judgemessage.txt";

/// New files get this access time, so that we can see later whether anything has read them.
const NEVER_READ: SystemTime = SystemTime::UNIX_EPOCH;

/// A temporary folder with the files for one call of a checker or an interactor.
pub struct CheckerFiles {
    style: CheckerStyle,
    folder: TempDir,
}

/// What a checker or an interactor decided.
pub enum CheckerResult {
    Accepted,
    /// The solution is wrong. The checker's message may be empty.
    Rejected(String),
    /// The checker neither accepted nor rejected. The values are its exit status and its message.
    Broken(i32, String),
}

impl CheckerFiles {
    /// Writes the files. `texts` are the input, the stored answer and the solution's output.
    pub fn create(style: CheckerStyle, texts: [&[u8]; 3]) -> Result<Self> {
        let folder =
            write_files(texts).map_err(Error::io(env::temp_dir(), "write a case's files"))?;
        Ok(Self { style, folder })
    }

    /// Returns the checker's command-line arguments: the paths, followed by `extra_arguments`.
    pub fn arguments(&self, extra_arguments: &[String]) -> Vec<Value> {
        let names = match self.style {
            CheckerStyle::Testlib => [INPUT_FILE, OUTPUT_FILE, ANSWER_FILE],
            CheckerStyle::Kattis => [INPUT_FILE, ANSWER_FILE, FEEDBACK_FOLDER],
        };
        let mut arguments = Vec::new();
        for name in names {
            arguments.push(Value::text(self.path(name).to_string_lossy()));
        }
        for argument in extra_arguments {
            arguments.push(Value::text(argument.as_str()));
        }
        arguments
    }

    /// Interprets the result of running the checker. Returns `None` if the checker has no exit
    /// status, because it was ended by a signal or stopped at a limit.
    pub fn interpret(&self, reply: &Reply) -> Option<CheckerResult> {
        // A reply has an exit code only if the code is not 0.
        let status = match reply.exit_code {
            Some(code) => code,
            None if reply.answers.is_ok() => 0,
            None => return None,
        };
        if partial_credit(self.style, reply).is_some() {
            return Some(CheckerResult::Rejected(format!(
                "{} (partial credit counts as a wrong answer; a right answer must get `_ok`)",
                reply.printed.text().trim()
            )));
        }

        let is_accepted = match self.style {
            CheckerStyle::Testlib => status == TESTLIB_ACCEPTED,
            CheckerStyle::Kattis => status == KATTIS_ACCEPTED,
        };
        if is_accepted {
            return Some(CheckerResult::Accepted);
        }

        let is_rejected = match self.style {
            CheckerStyle::Testlib => TESTLIB_REJECTED.contains(&status),
            CheckerStyle::Kattis => status == KATTIS_REJECTED,
        };
        let message = self.message(reply);
        // Python and Java exit with 1 when they crash, and 1 is also testlib's "wrong answer".
        if is_rejected && !reply.has_uncaught_exception() {
            Some(CheckerResult::Rejected(message))
        } else {
            Some(CheckerResult::Broken(status, message))
        }
    }

    /// Returns the text of the checker's feedback file, followed by what the checker printed.
    fn message(&self, reply: &Reply) -> String {
        // `CapturedOutput` shortens a long text.
        let mut feedback = CapturedOutput::default();
        feedback.push(&fs::read(self.path(FEEDBACK_FILE)).unwrap_or_default());
        let message = feedback.text() + &reply.printed.text();
        message.trim().to_owned()
    }

    /// Tells the user what to do about a [`CheckerResult::Broken`]. `role` is "checker" or
    /// "interactor".
    pub fn advice(&self, role: &str, reply: &Reply) -> String {
        if reply.has_uncaught_exception() {
            return format!(
                "an uncaught exception is never a verdict on the solution; correct the {role}"
            );
        }
        match (self.style, reply.exit_code) {
            (CheckerStyle::Testlib, Some(TESTLIB_POINTS)) => format!(
                "that status is testlib's `quitp`, and points from the {role} are not supported: \
                 make the {role} end with `_ok` for full points, and with `_wa` for fewer"
            ),
            (CheckerStyle::Testlib, Some(TESTLIB_FAILED)) => format!(
                "that status is testlib's `_fail`, which means that the case or the {role} is \
                 wrong; check that the input is valid, and that the stored answer is right and \
                 the best possible"
            ),
            (CheckerStyle::Testlib, _) => format!(
                "a testlib {role} exits with 0, 1 or 2: \
                 correct the {role}, or set `checkerStyle` in problem.json"
            ),
            (CheckerStyle::Kattis, _) => format!(
                "a Kattis {role} exits with 42 or 43: \
                 correct the {role}, or set `checkerStyle` in problem.json"
            ),
        }
    }

    /// Reads the output file, in which a testlib interactor leaves its result for the checker.
    pub(super) fn read_output(&self) -> Vec<u8> {
        fs::read(self.path(OUTPUT_FILE)).unwrap_or_default()
    }

    /// Returns `true` if a testlib checker has certainly read none of its files.
    ///
    /// This catches a program that does nothing. Such a program exits with 0, which in testlib's
    /// style would accept every output.
    pub fn were_never_read(&self) -> bool {
        if self.style != CheckerStyle::Testlib {
            return false;
        }
        if !ALL_FILES.iter().all(|name| self.looks_unread(name)) {
            return false;
        }
        // Some file systems keep no access times, and there every file looks unread. So we read a
        // file ourselves, and trust the access times only if that changes its time.
        let was_read = fs::read(self.path(INPUT_FILE)).is_ok();
        was_read && !self.looks_unread(INPUT_FILE)
    }

    fn looks_unread(&self, name: &str) -> bool {
        let Ok(metadata) = fs::metadata(self.path(name)) else {
            return false;
        };
        metadata.accessed().is_ok_and(|time| time == NEVER_READ)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

fn write_files(texts: [&[u8]; 3]) -> io::Result<TempDir> {
    let folder = temp::create_exchange_folder()?;
    for (name, text) in ALL_FILES.into_iter().zip(texts) {
        let mut file = File::create(folder.path().join(name))?;
        file.write_all(text)?;
        // If this fails, the file will look as if it had been read, which does no harm.
        let _ = file.set_times(FileTimes::new().set_accessed(NEVER_READ));
    }
    fs::create_dir(folder.path().join(FEEDBACK_FOLDER))?;
    Ok(folder)
}

/// Returns `n` if a testlib checker gave partial credit with `_pc(n)` and exited with 0.
///
/// Such a checker has the same exit status as one that accepts, so the number is taken from its
/// message, `partially correct (n)`.
pub fn partial_credit(style: CheckerStyle, reply: &Reply) -> Option<u32> {
    if style != CheckerStyle::Testlib || reply.answers.is_err() {
        return None;
    }
    let printed = reply.printed.text();
    let (_, rest) = printed.rsplit_once("partially correct (")?;
    let (number, _) = rest.split_once(')')?;
    number.parse().ok()
}
