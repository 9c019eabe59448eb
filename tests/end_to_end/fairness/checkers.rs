//! A checker is taken by what it does, not by what its source or its messages mention.

use serde_json::json;

use crate::languages::{Language, PYTHON};
use crate::support::{ECHO, Sandbox, assert_has, in_languages};

/// The solution is right on the first case and wrong on the second.
fn checked_by(file: &str, source: &str) -> Sandbox {
    let sandbox = Sandbox::stdio(json!({}), &[("1", "1"), ("2", "3")]);
    sandbox
        .solution("echo.rs", ECHO)
        .write(&format!("cases/p/{file}"), source);
    sandbox
}

#[test]
fn a_testlib_checker_may_mention_the_statuses_of_kattis() {
    if PYTHON.is_missing() {
        return;
    }
    for comment in ["# not 42 or 43", "# ported from \"validate.h\""] {
        let checker = format!(
            "{comment}\nimport sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())\n"
        );
        checked_by("checker.py", &checker)
            .judge()
            .expect("echo.rs", "AC WA");
    }
}

#[test]
fn a_kattis_checker_need_not_spell_its_statuses_and_may_mention_testlib() {
    if PYTHON.is_missing() {
        return;
    }
    for ending in [
        "sys.exit(42 + is_wrong)",
        "sys.exit(43 if is_wrong else 42)  # unlike testlib.h",
    ] {
        let checker = format!(
            "import sys\nis_wrong = sys.stdin.read() != open(sys.argv[2]).read()\n{ending}\n"
        );
        checked_by("checker.py", &checker)
            .judge()
            .expect("echo.rs", "AC WA");
    }
}

/// A testlib-style checker that runs `on_mismatch` for a wrong answer.
fn checker_that(language: &Language, on_mismatch: &str) -> Sandbox {
    let java = "import java.nio.file.*;
        class Checker {
            public static void main(String[] files) throws Exception {
                if (Files.mismatch(Path.of(files[1]), Path.of(files[2])) >= 0) { MISMATCH }
            }
        }";
    let python =
        "import sys\nif open(sys.argv[2]).read() != open(sys.argv[3]).read():\n    MISMATCH\n";
    let source = language
        .choose(["", java, "", python])
        .replace("MISMATCH", on_mismatch);
    checked_by(&language.file("checker"), &source)
}

in_languages!(a_rejection_may_read_like_a_crash: java python);
fn a_rejection_may_read_like_a_crash(language: &Language) {
    let reason = "found Traceback (most recent call last): and Exception in thread main";
    let java = format!("System.err.println({reason:?}); System.exit(1);");
    let python = format!("print({reason:?}, file=sys.stderr); sys.exit(1)");
    let report = checker_that(language, language.choose(["", &java, "", &python])).judge();
    assert_has(
        report.expect("echo.rs", "AC WA").message("echo.rs", 1),
        &[reason],
    );
}

in_languages!(a_checker_that_really_throws_is_an_error: java python);
fn a_checker_that_really_throws_is_an_error(language: &Language) {
    let throw = language.choose([
        "",
        "throw new Error(\"oops\");",
        "",
        "raise ValueError('oops')",
    ]);
    checker_that(language, throw)
        .judge()
        .expect("echo.rs", "AC")
        .expect_error(&["checker", "oops"]);
}
