//! The file in which a dying process says why and where. `docs/internals.md` specifies it.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use crate::model::{Step, Trace, fold_repeats};

/// Names the file to a worker, which has it as descriptor 6.
pub const VARIABLE: (&str, &str) = ("VERDIKT_TRACE", "/dev/fd/6");
const MAX_BYTES: u64 = 1 << 20;
const MAX_STEPS: usize = 1000;

#[derive(Debug, Default)]
pub struct LastWords {
    /// Given where the way in which the process ended would not tell it.
    pub reason: Option<String>,
    pub trace: Trace,
}

impl LastWords {
    pub fn read(file: &File) -> io::Result<Self> {
        let mut bytes = vec![0; file.metadata()?.len().min(MAX_BYTES) as usize];
        file.read_exact_at(&mut bytes, 0)?;
        Ok(Self::parse(&String::from_utf8_lossy(&bytes)))
    }

    fn parse(text: &str) -> Self {
        let (reason, stack) = text.split_once('\0').unwrap_or(("", text));
        let mut steps = stack.lines().filter_map(step);
        let folded = fold_repeats(steps.by_ref().take(MAX_STEPS).map(|step| (step, 1)));
        let is_cut = steps.next().is_some() || stack.lines().any(|line| line.trim() == "...");
        let reason = (!reason.is_empty()).then(|| reason.to_owned());
        Self {
            reason,
            trace: Trace {
                steps: folded,
                is_cut,
                ..Trace::default()
            },
        }
    }
}

/// A line is written as Python's `faulthandler` writes it.
fn step(text: &str) -> Option<Step> {
    if let Some(digits) = text.strip_prefix("0x") {
        return u64::from_str_radix(digits, 16).ok().map(Step::Address);
    }
    let (path, rest) = text
        .trim_start()
        .strip_prefix("File \"")?
        .rsplit_once("\", line ")?;
    Some(Step::Line(
        path.into(),
        rest.split(' ').next()?.parse().ok()?,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_folded_and_other_lines_passed_over() {
        let text =
            "why\nso\x000x1f\nStack:\n  File \"a \"b\".py\", line 7 in f\n0xno\n0x1f\n  ...\n";
        let LastWords { reason, trace } = LastWords::parse(text);
        assert_eq!((reason.as_deref(), trace.is_cut), (Some("why\nso"), true));
        assert_eq!(
            trace.steps,
            [
                (Step::Address(31), 2),
                (Step::Line("a \"b\".py".into(), 7), 1)
            ]
        );
    }
}
