//! Reads the trace file, in which a crashing process writes why and where it crashed.
//!
//! Every process that runs a solution has this file open as its file descriptor 6. The file is
//! separate from the output, so that nothing a solution prints can be mistaken for a stack trace.
//! The file holds:
//!
//! 1. the reason for the crash, unless the exit status already explains the crash;
//! 2. a NUL byte;
//! 3. the stack, with one frame on each line and the innermost frame first.
//!
//! A frame is either an address, such as `0x4011a6`, or a source line in the format of Python's
//! `faulthandler`, such as `File "a.py", line 7`. The line `...` means that more frames were left
//! out. Other lines are ignored. `language/stack_frames.rs` later turns addresses into source
//! lines.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use crate::model::{Trace, TraceStep, merge_repeats};

/// The environment variable in which the process finds [`PATH`].
pub const PATH_VARIABLE: &str = "VERDIKT_TRACE";
/// The path by which the process can open its trace file.
pub const PATH: &str = "/dev/fd/6";

const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_STACK_FRAMES: usize = 1000;

/// The contents of a trace file.
#[derive(Debug, Default)]
pub struct CrashReport {
    pub reason: Option<String>,
    pub trace: Trace,
}

impl CrashReport {
    pub fn read(file: &File) -> io::Result<Self> {
        let length = file.metadata()?.len().min(MAX_FILE_BYTES);
        let mut bytes = vec![0; length as usize];
        file.read_exact_at(&mut bytes, 0)?;
        Ok(Self::parse(&String::from_utf8_lossy(&bytes)))
    }

    fn parse(text: &str) -> Self {
        let (reason, stack) = match text.split_once('\0') {
            Some(("", stack)) => (None, stack),
            Some((reason, stack)) => (Some(reason.to_owned()), stack),
            None => (None, text),
        };

        let mut frames = stack.lines().filter_map(parse_stack_frame);
        let kept_frames = frames.by_ref().take(MAX_STACK_FRAMES);
        // Each frame starts with a count of 1, and equal frames are then merged.
        let steps = merge_repeats(kept_frames.map(|frame| (frame, 1)));
        let has_more_frames = frames.next().is_some();
        let is_truncated = has_more_frames || stack.lines().any(|line| line.trim() == "...");

        let trace = Trace {
            steps,
            is_truncated,
            ..Trace::default()
        };
        Self { reason, trace }
    }
}

/// Parses `0x4011a6` or `File "a.py", line 7 in f`. Returns `None` for any other line.
fn parse_stack_frame(line: &str) -> Option<TraceStep> {
    if let Some(digits) = line.strip_prefix("0x") {
        let address = u64::from_str_radix(digits, 16).ok()?;
        return Some(TraceStep::Address(address));
    }
    let after_quote = line.trim_start().strip_prefix("File \"")?;
    let (path, rest) = after_quote.rsplit_once("\", line ")?;
    let line_number = rest.split(' ').next()?.parse().ok()?;
    Some(TraceStep::Line(path.into(), line_number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_frames_are_merged_and_other_lines_are_ignored() {
        let text = concat!(
            "why\nso\0",
            "0x1f\n",
            "Stack:\n",
            "  File \"a \"b\".py\", line 7 in f\n",
            "0xno\n",
            "0x1f\n",
            "  ...\n",
        );
        let report = CrashReport::parse(text);
        assert_eq!(report.reason.as_deref(), Some("why\nso"));
        assert!(report.trace.is_truncated);
        assert_eq!(
            report.trace.steps,
            [
                (TraceStep::Address(0x1f), 2),
                (TraceStep::Line("a \"b\".py".into(), 7), 1)
            ]
        );
    }
}
