//! The lines of a crash.

use super::failure::field;
use crate::model::{Frame, Trace};
use crate::words::{count, shorten};

pub const ERRATIC_HINT: &str = "its answer changes between runs, as when it reads memory that is not its own \
    or was never set;\n--sanitize or VERDIKT_SANITIZE=1 finds the first kind";
const MAX_FRAMES: usize = 16;

/// Its frames and its hint, as parts of a report.
pub fn fields(trace: &Trace) -> String {
    let mut text = if trace.frames.is_empty() {
        String::new()
    } else {
        field("at", frames(trace))
    };
    text.extend(trace.hint.iter().map(|hint| field("hint", hint)));
    text
}

/// One to a line, innermost first.
pub fn frames(trace: &Trace) -> String {
    let line = |Frame {
                    path,
                    line,
                    code,
                    times,
                }: &Frame| {
        let repeats = match (times, trace.is_cut) {
            (1, _) => String::new(),
            (_, true) => format!(" ({times} times or more)"),
            (_, false) => format!(" ({times} times)"),
        };
        format!(
            "{}:{line}{repeats}  {}\n",
            path.display(),
            shorten(code, 80)
        )
    };
    let mut text: String = trace.frames.iter().take(MAX_FRAMES).map(line).collect();
    if trace.frames.len() > MAX_FRAMES {
        text += &format!(
            "… and {}\n",
            count(trace.frames.len() - MAX_FRAMES, "more line")
        );
    }
    text
}
