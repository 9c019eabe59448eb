//! LeetCode's less usual problems go through `new`, `add` and `test` unedited.

mod adapters;
mod known;
mod nodes;

use crate::languages::Language;
use crate::support::{Report, Sandbox};

/// Makes the problem `p` of a solution and a statement.
fn made_of(file: &str, solution: &str, statement: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write(file, solution)
        .run(&["new", "p", file])
        .expect(0, &[]);
    sandbox
        .run_with_stdin(&["add", "p"], statement)
        .expect(0, &[]);
    sandbox
}

/// Judges the language's own of four texts, and its twin with one piece replaced. The first must pass every case.
/// Returns the report, and the twin's id.
#[track_caller]
fn with_twin(
    language: &Language,
    texts: [&str; 4],
    statement: &str,
    (old, new): (&str, &str),
) -> (Report, String) {
    let (right, twin, text) = (
        language.file("right"),
        language.file("twin"),
        language.choose(texts),
    );
    assert!(text.contains(old), "no {old:?} in {text}");
    let sandbox = made_of(&right, text, statement);
    sandbox
        .write(&twin, text.replace(old, new))
        .run(&["new", "p", &twin])
        .expect(0, &[]);
    let report = sandbox.judge();
    report.expect(
        &right,
        &vec!["AC"; statement.matches("Output").count()].join(" "),
    );
    (report, twin)
}
