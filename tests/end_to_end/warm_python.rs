//! Python programs that are forked from a running interpreter behave as in a new process.
//!
//! The unit tests in `src/language/python/tests/` compare the two kinds of run in detail.

use serde_json::json;

use crate::languages::PYTHON;
use crate::support::Sandbox;

const DOUBLE: &str = "print(2 * int(input()))";
/// A Python expression that is true only in a fork.
const IS_FORK: &str = "'verdikt_fork' in __import__('sys').modules";

/// A problem whose input is one number, and whose answer is twice that number.
fn doubling(cases: &[(&str, &str)]) -> Sandbox {
    let keys = json!({"format": ["n"], "constraints": ["1 <= n <= 1000"]});
    Sandbox::stdio(keys, cases)
}

/// Returns a line of Python that adds `True` to the file `log` in a fork, and otherwise `False`.
fn log_if_fork(sandbox: &Sandbox, log: &str) -> String {
    let path = sandbox.let_programs_write().absolute(log);
    format!("print({IS_FORK}, file=open({path:?}, 'a'), flush=True)\n")
}

#[test]
fn a_search_forks_and_its_finding_is_confirmed_in_a_new_process() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = doubling(&[]);
    let crash = "n = int(input())\nprint(2 * n if n < 37 else [][0])";
    sandbox
        .solution("a.py", DOUBLE)
        .solution("b.py", &(log_if_fork(&sandbox, "log") + crash))
        .run(&["stress", "p", "--runs", "200", "--seed", "1"])
        .expect(1, &["37", "IndexError at solutions/p/b.py:3"]);
    let log = sandbox.read("log");
    assert!(log.contains("True") && log.contains("False"), "{log}");
}

#[test]
fn test_starts_a_solution_anew_and_forks_its_checker() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = doubling(&[("1", "2"), ("2", "4"), ("3", "6")]);
    let checker = "
import sys
n, answer = (int(open(path).read()) for path in sys.argv[1:3])
if answer != 2 * n:
    sys.exit(f'{answer} is not twice {n}')";
    let square = "print(int(input()) ** 2)";
    let report = sandbox
        .write(
            "cases/p/checker.py",
            log_if_fork(&sandbox, "checks") + checker,
        )
        .solution("s.py", &(log_if_fork(&sandbox, "runs") + square))
        .judge();
    report.expect("s.py", "WA AC WA");
    assert!(report.message("s.py", 2).contains("9 is not twice 3"));
    assert!(!sandbox.read("runs").contains("True"));
    assert!(sandbox.read("checks").contains("True"));
}

#[test]
fn the_sandbox_holds_in_a_fork() {
    if PYTHON.is_missing() || !cfg!(target_os = "linux") {
        return;
    }
    let sandbox = doubling(&[]);
    let path = sandbox.absolute("notes");
    sandbox
        .solution("a.py", DOUBLE)
        .solution("b.py", &format!("open({path:?}, 'w')\n{DOUBLE}"))
        .run(&["stress", "p", "--runs", "5", "--seed", "1"])
        .expect(1, &["the sandbox does not let this program change"]);
    assert!(!sandbox.path("notes").exists());
}
