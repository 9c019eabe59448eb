//! `bless` costs about as much as `test`: a runtime that starts slowly is not started for each case.

use std::collections::HashSet;

use crate::languages::{JAVA, PYTHON};
use crate::support::{Run, Sandbox, tool};

const MAX_STARTS: usize = 5;

fn with_40_cases_to_bless() -> Sandbox {
    let sandbox = Sandbox::doubling();
    let lines: String = (10..50)
        .map(|n| format!("{{\"input\": [{n}]}}\n"))
        .collect();
    sandbox
        .write("cases/p/new.jsonl", lines)
        .let_programs_write();
    sandbox
}

/// Each process logs its id.
#[track_caller]
fn assert_few_starts(sandbox: &Sandbox) {
    let starts = sandbox.read("starts").lines().collect::<HashSet<_>>().len();
    assert!(starts <= MAX_STARTS, "it was started {starts} times");
}

#[test]
fn bless_starts_java_a_few_times() {
    if JAVA.is_missing() {
        return;
    }
    let sandbox = with_40_cases_to_bless();
    sandbox.solution(
        "s.java",
        "class Solution { int f(int n) { return n * 2; } }",
    );
    let (starts, java) = (sandbox.absolute("starts"), tool("VERDIKT_JAVA", "java"));
    let counting = sandbox.wrapper(&format!(
        r#"[ "$1" = -fullversion ] || echo $$ >> '{starts}'
        exec {java} "$@""#
    ));
    Run::of(
        sandbox
            .command(&["bless", "p"])
            .env("VERDIKT_JAVA", counting),
    )
    .expect(0, &["blessed 40 cases"]);
    assert_few_starts(&sandbox);
}

#[test]
fn bless_starts_python_a_few_times() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = with_40_cases_to_bless();
    let starts = sandbox.absolute("starts");
    let counting = format!(
        "import os\nprint(os.getpid(), file=open({starts:?}, 'a'), flush=True)\ndef f(n): return n * 2"
    );
    sandbox
        .solution("s.py", &counting)
        .run(&["bless", "p"])
        .expect(0, &["blessed 40 cases"]);
    assert_few_starts(&sandbox);
}
