//! One line of progress on standard error, if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::style::safe;
use crate::words::{QUIET, Say};

/// Shows what `work` last said, and removes the line afterwards.
pub fn narrate<R>(work: impl FnOnce(Say) -> R) -> R {
    let style = ProgressStyle::with_template("{wide_msg}").expect("a valid template");
    let line = ProgressBar::new_spinner()
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    if line.is_hidden() {
        return work(QUIET);
    }
    line.enable_steady_tick(Duration::from_millis(100));
    work(&|text| line.set_message(safe(text)))
}
