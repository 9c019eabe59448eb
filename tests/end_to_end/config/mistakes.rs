//! A mistake is an error with its line, and stops every command.

use super::FILE;
use crate::support::{DOUBLE, Sandbox};

const LANGUAGE: &str = "[languages.x]\nextensions = ['x']\n";

#[track_caller]
fn check(text: &str, line: usize, piece: &str) {
    let sandbox = Sandbox::doubling();
    let report = sandbox.rust("s.rs", DOUBLE).write(FILE, text).judge();
    report.expect_error(&[&format!("{FILE}:{line}: "), piece]);
}

#[test]
fn in_the_syntax() {
    check("[cpp]\n\nflags = [-DLOCAL]", 3, "not valid TOML");
    check("[cpp]\nflags = []\nflags = []", 3, "duplicate key");
    check(
        &format!("\na = {}", "[".repeat(100_000)),
        2,
        "not valid TOML",
    );
}

#[test]
fn in_a_key() {
    check("# Mine\n[pyton]", 2, "did you mean `python`?");
    check("[cpp]\nflag = []", 2, "did you mean `flags`?");
    check("[python]\ninclude = []", 2, "use one of `command`, `flags`");
    check(
        "[rust.dependencies]\nx = { verison = '1' }",
        2,
        "did you mean `version`?",
    );
    check(
        "[languages.x]\nextension = ['x']",
        2,
        "did you mean `extensions`?",
    );
}

#[test]
fn in_a_type() {
    check("cpp = 'g++'", 1, "make it a table");
    check("[cpp]\nflags = '-O0'", 2, "make it an array");
    check(
        "[cpp]\nflags = [\n'-O0',\n2]",
        4,
        "`flags` has an integer here; make it a string",
    );
    check(
        "[rust.dependencies]\nproconio = 0.4",
        2,
        "a version such as \"0.4\"",
    );
}

#[test]
fn in_a_folder() {
    check(
        "[cpp]\ninclude = [\n'cases',\n'lib']",
        4,
        "there is no folder `lib`",
    );
    check(
        "[rust.dependencies.mine]\npath = 'lib'",
        2,
        "there is no folder `lib`",
    );
}

#[test]
fn in_a_command() {
    check("[python]\ncommand = ''", 2, "empty");
    check(&format!("{LANGUAGE}run = 'x \"a'"), 3, "close its quotes");
    check(
        &format!("{LANGUAGE}run = 'x {{sorce}}'"),
        3,
        "did you mean `source`?",
    );
    check(
        &format!("{LANGUAGE}run = 'x'\nbuild = 'x -m{{memoryMb}}'"),
        4,
        "cannot use the placeholder `{memoryMb}`",
    );
    check(
        &format!("{LANGUAGE}run = 'x && y'"),
        3,
        "put the command in a script",
    );
}

#[test]
fn in_a_language() {
    check(LANGUAGE, 1, "`x` has no `run`");
    check("\n[languages.x]\nrun = 'x'", 2, "`x` has no `extensions`");
    check(&format!("{LANGUAGE}run = '{{exe}}'"), 1, "no `build`");
    check("[languages.x]\nextensions = ['.PY']", 2, "`py` is taken");
    check("[languages.x]\nextensions = ['in']", 2, "`in` is taken");
    check(
        "[languages.x]\nextensions = ['d.ts']",
        2,
        "not a valid extension",
    );
    check(
        &format!("{LANGUAGE}run = 'x'\n[languages.a]\nextensions = ['x']"),
        5,
        "`x` is taken",
    );
}

#[test]
fn in_a_flag_that_only_the_compiler_can_know() {
    check("[rust]\n\nflags = ['--no-such-flag']", 3, "no-such-flag");
}

#[test]
fn cargo_test_fails_and_new_starts_no_second_workspace() {
    let sandbox = Sandbox::doubling();
    sandbox.rust("s.rs", DOUBLE).write(FILE, "[cp]");
    sandbox.run(&["libtest"]).expect(101, &["verdikt.toml:1"]);
    let mut new = sandbox.command(&["new", "q", "p/s.rs"]);
    crate::support::Run::of(new.current_dir(sandbox.path("solutions")))
        .expect(2, &["verdikt.toml:1"]);
    assert!(!sandbox.path("solutions/cases").exists());
}
