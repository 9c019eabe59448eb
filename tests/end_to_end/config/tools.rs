//! Commands, flags and include folders.

use serde_json::json;

use super::FILE;
use crate::languages::{CPP, JAVA, PYTHON, judge_with};
use crate::support::{Run, Sandbox, assert_has};

const BY_FLAG: &str = "(n: i32) -> i32 { if cfg!(twice) { n * 2 } else { n } }";

#[test]
fn an_edit_to_the_flags_is_judged_however_the_file_is_saved() {
    let sandbox = Sandbox::doubling();
    sandbox
        .rust("s.rs", BY_FLAG)
        .write(FILE, "")
        .judge()
        .expect("s.rs", "WA WA WA");
    let text = "\u{feff}# Mine\r\n\r\n[rust]\r\nflags = [\"--cfg\", \"twice\"]\r\n";
    sandbox.write(FILE, text).judge().expect("s.rs", "AC AC AC");
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox
        .write(FILE, utf16)
        .judge()
        .expect("s.rs", "AC AC AC");
}

#[test]
fn a_rust_edition_can_be_chosen() {
    let sandbox = Sandbox::doubling();
    sandbox.solution("s.rs", "pub fn f(n: i32) -> i32 { let gen = 2; n * gen }");
    sandbox
        .write(FILE, "[rust]\nflags = ['--edition', '2024']")
        .judge()
        .expect("s.rs", "CE");
    sandbox
        .write(FILE, "[rust]\nflags = ['--edition=2021']")
        .judge()
        .expect("s.rs", "AC AC AC");
}

#[test]
fn an_include_folder_is_found_from_the_file_and_a_variables_flags_win() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = Sandbox::stdio(json!({}), &[("", "1 2")]);
    sandbox.solution(
        "s.cpp",
        "#include <k/a>\n#include <cstdio>\nint main() { printf(\"%d %d\", a, B); }",
    );
    sandbox.run(&["test"]).expect(
        1,
        &["add its folder to `include` under [cpp] or [c] in verdikt.toml"],
    );
    sandbox
        .write(FILE, "[cpp]\nflags = ['-DB=2']\ninclude = ['my lib']")
        .write("my lib/k/a", "int a = 1;");
    let mut from_below = sandbox.command(&["test", "--format", "json"]);
    Run::of(from_below.current_dir(sandbox.path("solutions")))
        .report()
        .expect("s.cpp", "AC");
    judge_with(&sandbox, &[("VERDIKT_CXX_FLAGS", "-DB=3")]).expect("s.cpp", "WA");
    sandbox
        .write("my lib/k/a", "int a = 5;")
        .judge()
        .expect("s.cpp", "WA");
}

#[test]
fn a_header_in_an_include_folder_may_define_a_node_type() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox
        .problem(&["head: ListNode"], "integer", json!({}))
        .cases(&[(json!([[7]]), json!(7))]);
    let header =
        "struct ListNode { int val; ListNode* next; ListNode(int v) : val(v), next(nullptr) {} };";
    sandbox
        .write(FILE, "[cpp]\ninclude = ['lib']")
        .write("lib/list.h", header);
    sandbox.solution(
        "s.cpp",
        "#include \"list.h\"\nint f(ListNode* head) { return head->val; }",
    );
    sandbox.judge().expect("s.cpp", "AC");
}

#[test]
fn a_command_that_does_not_run_is_a_skip_with_its_line_and_a_variable_wins() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = Sandbox::doubling();
    sandbox
        .solution("s.py", "def f(n): return 2 * n")
        .write(FILE, "[python]\ncommand = 'bin/python'");
    let report = judge_with(&sandbox, &[("VERDIKT_PYTHON", "")]);
    assert_has(
        report.expect("s.py", "SKIP SKIP SKIP").message("s.py", 0),
        &["bin/python", "verdikt.toml:2"],
    );
    judge_with(&sandbox, &[("VERDIKT_PYTHON", "python3")]).expect("s.py", "AC AC AC");
}

#[test]
fn the_jvm_has_its_flags() {
    if JAVA.is_missing() {
        return;
    }
    let sandbox = Sandbox::doubling();
    sandbox.solution(
        "s.java",
        "class Solution { int f(int n) { assert n != 2; return 2 * n; } }",
    );
    sandbox
        .write(FILE, "[java]\nflags = ['-ea']")
        .judge()
        .expect("s.java", "AC RE AC");
}

#[test]
fn watch_follows_the_file_and_its_libraries_and_outlasts_a_mistake() {
    let sandbox = Sandbox::doubling();
    sandbox.solution(
        "s.rs",
        "include!(\"../../lib/k.rs\");\npub fn f(n: i32) -> i32 { n * K }",
    );
    sandbox.write(
        "lib/k.rs",
        "const K: i32 = if cfg!(twice) { 2 } else { 1 };",
    );
    let watch = sandbox.watch();
    watch.next().expect("s.rs", "WA WA WA");
    sandbox.write(FILE, "[rust]\nflag = []");
    assert_has(&watch.next().errors()[0], &["verdikt.toml:2"]);
    sandbox.write(
        FILE,
        "[rust]\nflags = ['--cfg=twice']\n[c]\ninclude = ['lib']",
    );
    watch.next().expect("s.rs", "AC AC AC");
    sandbox.write("lib/k.rs", "const K: i32 = 3;");
    watch.next().expect("s.rs", "WA WA WA");
}

#[test]
fn watch_follows_code_that_only_a_solution_names() {
    let sandbox = Sandbox::doubling();
    sandbox.solution(
        "a.rs",
        "include!(\"../../lib/k.rs\");\npub fn f(n: i32) -> i32 { n * K }",
    );
    sandbox.solution(
        "b.rs",
        "#[path = \"a.rs\"] mod a;\npub fn f(n: i32) -> i32 { a::f(n) }",
    );
    let watch = sandbox.write("lib/k.rs", "const K: i32 = 2;").watch();
    watch.next().expect("a.rs", "AC AC AC");
    sandbox.write("lib/k.rs", "const K: i32 = 3;");
    watch.next().expect("a.rs", "WA WA WA");
    sandbox.solution("a.rs", "pub fn f(n: i32) -> i32 { n * 2 }");
    watch.next().expect("b.rs", "AC AC AC");
}
