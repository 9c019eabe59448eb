//! Further languages, here made of the shell.

use serde_json::json;

use super::FILE;
use crate::bench::baselines::check_kept;
use crate::support::{Run, Sandbox, assert_has};

const SCRIPTED: &str =
    "[languages.shell]\nextensions = ['sh']\nrun = 'LIMIT={memoryMb} sh {source}'";
const COMPILED: &str = "[languages.shell]\nextensions = ['sh']\ncomment = ': --'
build = 'sh tools/compile {source} --to={exe}'\nrun = 'sh tools/start {exe}'";
const DOUBLE: &str = "read n; echo $((n * 2))";

fn doubling(config: &str) -> Sandbox {
    let sandbox = Sandbox::stdio(json!({"memoryLimitMb": 77}), &[("2\n", "4"), ("3\n", "6")]);
    sandbox.write(FILE, config).write("tools/start", ". \"$1\"");
    sandbox.write("tools/compile", "sh -n \"$1\" && cp \"$1\" \"${2#--to=}\"");
    sandbox
}

#[test]
fn one_with_no_build_serves_solutions_and_checkers() {
    let sandbox = doubling(SCRIPTED);
    sandbox
        .solution("a $(b); {exe}.SH", DOUBLE)
        .solution("s.sh", "echo $((LIMIT - 73))");
    sandbox
        .judge()
        .expect("a $(b); {exe}.SH", "AC AC")
        .expect("s.sh", "AC WA");
    sandbox
        .write("cases/p/checker.sh", "read n < \"$2\"; [ $n -gt 0 ]")
        .judge()
        .expect("s.sh", "AC AC");
}

#[test]
fn one_with_a_build_gets_compile_errors_and_is_rebuilt_with_its_script() {
    let sandbox = doubling(COMPILED);
    let report = sandbox
        .solution("s.sh", DOUBLE)
        .solution("broken.sh", "if")
        .judge();
    report.expect("s.sh", "AC AC").expect("broken.sh", "CE");
    assert_has(report.message("broken.sh", 0), &["solutions/p/broken.sh"]);
    sandbox
        .write("tools/compile", "echo 'echo 4' > \"${2#--to=}\"")
        .judge()
        .expect("s.sh", "AC WA");
}

#[test]
fn its_comment_can_expect_a_verdict() {
    doubling(COMPILED)
        .solution("s.sh", ": -- verdikt: expect WA\necho 0")
        .run(&["test"])
        .expect(0, &["WA"]);
}

#[test]
fn a_build_that_makes_no_program_is_an_error() {
    let sandbox = doubling("\n[languages.x]\nextensions = ['x']\nbuild = 'true'\nrun = '{exe}'");
    sandbox
        .solution("s.x", "")
        .judge()
        .expect_error(&["verdikt.toml:2", "did not create `{exe}`"]);
}

#[test]
fn a_missing_program_is_a_skip() {
    for commands in [
        "run = 'no-such-tool {source}'",
        "build = 'no-such-tool'\nrun = '{exe}'",
    ] {
        let sandbox = doubling(&format!("[languages.x]\nextensions = ['x']\n{commands}"));
        let report = sandbox.solution("s.x", "").judge();
        assert_has(
            report.expect("s.x", "SKIP SKIP").message("s.x", 0),
            &["no-such-tool", "verdikt.toml:1"],
        );
        sandbox
            .run(&["libtest", "--", "--list", "--ignored"])
            .expect(0, &["p::s.x::c/1"]);
        Run::of(&mut sandbox.command(&["test", "--strict"])).expect(2, &["no-such-tool"]);
    }
}

#[test]
fn in_a_function_problem_it_is_a_warning_and_a_stray_file_is_no_error() {
    let sandbox = Sandbox::doubling();
    sandbox
        .write(FILE, SCRIPTED)
        .rust("s.rs", crate::support::DOUBLE);
    for file in [
        "solutions/p/s.sh",
        "solutions/p/s.js",
        "solutions/tool.go",
        "cases/p/plot.js",
    ] {
        sandbox.write(file, b"\xff");
    }
    sandbox.run(&["test"]).expect(
        0,
        &[
            "solutions/p/s.sh: not judged",
            "solutions/p/s.js: not judged",
        ],
    );
}

/// Its compiler joins the files that a source names, one on each line, from `lib` or else from beside the source.
fn linking(build_suffix: &str) -> Sandbox {
    let sandbox = doubling(&format!(
        "[languages.list]\nextensions = ['ls']\nbuild = 'sh tools/compile {{source}} {{exe}} {{folder}}{build_suffix}'\n\
         run = 'sh tools/start {{exe}}'"
    ));
    let compile = r#"for name in $(cat "$1"); do
            cat "lib/$name.ls" 2>/dev/null || cat "$3/$name"
            echo; [ -z "$4" ] || echo "$name: lib/$name.ls" >> "$4"
        done > "$2""#;
    sandbox
        .write("tools/compile", compile)
        .write("lib/last.ls", "echo $((n * k))");
    sandbox
        .write("lib/first.ls", "read n; k=2")
        .solution("s.ls", "first\nlast\n");
    sandbox
}

#[test]
fn an_edit_to_an_import_is_judged_whether_or_not_the_build_lists_it() {
    for build_suffix in ["", " {inputs}"] {
        let sandbox = linking(build_suffix);
        sandbox.judge().expect("s.ls", "AC AC");
        sandbox
            .write("lib/last.ls", "echo 4")
            .judge()
            .expect("s.ls", "AC WA");
    }
}

#[test]
fn an_edit_to_a_file_beside_the_source_is_judged_and_so_is_one_that_hides_it() {
    let sandbox = linking("");
    sandbox
        .solution("s.ls", "first\nend.txt\n")
        .solution("end.txt", "echo $((n * k))");
    sandbox.judge().expect("s.ls", "AC AC");
    sandbox
        .solution("end.txt", "echo 4")
        .judge()
        .expect("s.ls", "AC WA");
    sandbox
        .write("lib/end.txt.ls", "echo 6")
        .judge()
        .expect("s.ls", "WA AC");
}

#[test]
fn a_baseline_keeps_its_imports_and_scripts() {
    check_kept(&linking(""), "s.ls", "lib/first.ls", "read n; k=3");
    check_kept(&linking(""), "s.ls", "tools/start", "echo 0");
}

#[test]
fn one_that_runs_the_users_own_file_can_be_timed_and_kept() {
    let sandbox = doubling("[languages.shell]\nextensions = ['sh']\nrun = 'sh {folder}/{name}'");
    check_kept(
        sandbox.solution("s.sh", DOUBLE),
        "s.sh",
        "solutions/p/s.sh",
        "echo 0",
    );
}
