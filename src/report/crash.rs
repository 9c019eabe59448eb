//! Shows where a solution crashed: the lines of the user's code that were on the stack.

use super::fields::field;
use crate::model::Trace;
use crate::words::{count, shorten};

const MAX_FRAMES: usize = 16;
const MAX_CODE_CHARS: usize = 80;

/// Renders the `at` and `hint` fields of a crash. A field is a label with a text beside it. A field
/// with nothing to show is left out.
pub fn render_fields(trace: &Trace) -> String {
    let mut text = String::new();
    if !trace.frames.is_empty() {
        text += &field("at", render_frames(trace));
    }
    if let Some(hint) = &trace.hint {
        text += &field("hint", hint);
    }
    text
}

/// Renders each stack frame as `file:line  code`, starting with the innermost call.
pub fn render_frames(trace: &Trace) -> String {
    let mut text = String::new();
    for frame in trace.frames.iter().take(MAX_FRAMES) {
        // A recursive call is on the stack many times, but it is listed only once.
        let repeats = if frame.times == 1 {
            String::new()
        } else if trace.is_truncated {
            format!(" ({} times or more)", frame.times)
        } else {
            format!(" ({} times)", frame.times)
        };
        let code = shorten(&frame.code, MAX_CODE_CHARS);
        text += &format!("{}:{}{repeats}  {code}\n", frame.path.display(), frame.line);
    }
    if trace.frames.len() > MAX_FRAMES {
        let omitted = trace.frames.len() - MAX_FRAMES;
        text += &format!("… and {}\n", count(omitted, "more line"));
    }
    text
}
