//! Searches among stdin/stdout programs, which run on several threads and may start warm.

use serde_json::json;

use crate::languages::PYTHON;
use crate::support::{Run, Sandbox, succeeds};

const ECHO: &str = "print(input())\n";

fn one_number() -> Sandbox {
    let keys = json!({"format": ["x"], "constraints": ["1 <= x <= 10^9"]});
    Sandbox::stdio(keys, &[])
}

#[test]
fn the_result_is_the_same_on_one_core() {
    if PYTHON.is_missing() || !succeeds("taskset -c 0 true") {
        return;
    }
    let sandbox = one_number();
    sandbox
        .solution("a.py", ECHO)
        .solution("b.py", "print(int(input()) % 10**6)\n");
    let arguments = [
        "stress",
        "p",
        "--seed",
        "1",
        "--runs",
        "500",
        "--shrink-time",
        "1ms",
        "--format",
        "json",
    ];
    let runs_until_failure = |setup: &str| {
        let report = Run::of(&mut sandbox.command_after(setup, &arguments)).report();
        assert_eq!(report.status, 1, "{report:#?}");
        report.document["runs"].clone()
    };
    assert_eq!(
        runs_until_failure("taskset -p -c 0 $$ > /dev/null"),
        runs_until_failure("")
    );
}

/// Returns a program that is wrong in the runs for which `condition` holds. The condition may use
/// `run`, which counts the program's runs from 0.
fn wrong_if(sandbox: &Sandbox, condition: &str) -> String {
    let log = sandbox.let_programs_write().absolute("runs");
    format!(
        "import os
log = os.open({log:?}, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
os.write(log, b'.')
run = os.lseek(log, 0, os.SEEK_CUR) - 1
print(0 if {condition} else input())
"
    )
}

#[test]
fn a_failure_that_only_a_warm_start_shows_is_dismissed_with_a_warning() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = one_number();
    sandbox
        .solution("a.py", ECHO)
        .solution("b.py", &wrong_if(&sandbox, "run == 0"))
        .run(&["stress", "p", "--runs", "4"])
        .expect(
            0,
            &[
                "nothing found",
                "4 inputs",
                "b.py: this solution failed once",
            ],
        );
}

#[test]
fn a_failure_in_a_new_process_is_reported_though_it_does_not_repeat() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = one_number();
    // Run 0 is warm, runs 1 to 4 try to repeat its failure, and all later runs are fresh.
    sandbox
        .solution("a.py", ECHO)
        .solution("b.py", &wrong_if(&sandbox, "run in (0, 5)"))
        .run(&["stress", "p", "--runs", "4"])
        .expect(1, &["disagree", "passes when run again"]);
}
