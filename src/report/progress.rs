//! A line on standard error that shows what a slow command is doing.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::words::terminal_safe;
use crate::words::{NO_PROGRESS, Progress};

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// Runs `work`, and gives it a callback that replaces the text of the progress line.
///
/// The line is erased when `work` returns. Nothing is shown unless standard error is a terminal.
pub fn with_progress<R>(work: impl FnOnce(Progress) -> R) -> R {
    let line = new_progress_line();
    if line.is_hidden() {
        return work(NO_PROGRESS);
    }
    line.enable_steady_tick(REDRAW_INTERVAL);
    work(&|text| line.set_message(terminal_safe(text)))
}

fn new_progress_line() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
    ProgressBar::new_spinner()
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}
