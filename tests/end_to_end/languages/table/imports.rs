//! An edit to anything that a C or Go program draws on is judged, and a baseline keeps the old text.

use serde_json::json;

use crate::bench::baselines::check_kept;
use crate::languages::{C, GO};
use crate::support::{Sandbox, tool};

const PRINTS_K_IN_C: &str =
    "#include <stdio.h>\n#include \"k.h\"\nint main(void) { printf(\"%d\", K); }";
const PRINTS_K_IN_GO: &str =
    "package main\nimport (\"fmt\"; \"mine/k\")\nfunc main() { fmt.Print(k.K) }";

fn printing_two(file: &str, text: &str) -> Sandbox {
    let sandbox = Sandbox::stdio(json!({}), &[("", "2")]);
    sandbox.solution(file, text);
    sandbox
}

#[test]
fn a_new_c_header_that_hides_the_old_one_is_judged() {
    if C.is_missing() {
        return;
    }
    for hider in ["solutions/p/k.h", "first/k.h"] {
        let sandbox = printing_two("s.c", PRINTS_K_IN_C);
        sandbox
            .write("verdikt.toml", "[c]\ninclude = ['first', 'second']")
            .write("first/other.h", "");
        sandbox
            .write("second/k.h", "#define K 2")
            .judge()
            .expect("s.c", "AC");
        sandbox
            .write(hider, "#define K 3")
            .judge()
            .expect("s.c", "WA");
    }
}

#[test]
fn an_edit_to_a_c_header_is_judged_when_several_sources_are_compiled() {
    if C.is_missing() {
        return;
    }
    let sandbox = printing_two("s.c", PRINTS_K_IN_C);
    sandbox
        .write("verdikt.toml", "[c]\nflags = ['lib/one.c']")
        .write("lib/one.h", "#define ONE 1");
    sandbox.write(
        "lib/one.c",
        "#include \"one.h\"\nint one(void) { return ONE; }",
    );
    for (file, text, verdict) in [
        (
            "solutions/p/k.h",
            "int one(void);\n#define K 2 * one()",
            "AC",
        ),
        ("solutions/p/k.h", "int one(void);\n#define K one()", "WA"),
        ("lib/one.h", "#define ONE 2", "AC"),
    ] {
        sandbox.write(file, text).judge().expect("s.c", verdict);
        sandbox.json(&["test", "--sanitize"]).expect("s.c", verdict);
    }
    check_kept(&sandbox, "s.c", "lib/one.c", "int one(void) { return 0; }");
}

#[test]
fn a_new_file_in_a_go_package_and_an_embedded_file_are_judged() {
    if GO.is_missing() {
        return;
    }
    let sandbox = printing_two("s.go", PRINTS_K_IN_GO);
    sandbox.write("go.mod", "module mine\n\ngo 1.16\n");
    sandbox.write(
        "k/k.go",
        "package k\nimport _ \"embed\"\n//go:embed k.txt\nvar K string",
    );
    sandbox.write("k/k.txt", "2").judge().expect("s.go", "AC");
    sandbox.write("k/k.txt", "3").judge().expect("s.go", "WA");
    sandbox
        .write("k/more.go", "package k\nfunc init() { K = \"2\" }")
        .judge()
        .expect("s.go", "AC");
    check_kept(&sandbox, "s.go", "k/more.go", "package k");
}

#[test]
fn an_edit_to_go_mod_is_judged() {
    if GO.is_missing() {
        return;
    }
    let sandbox = printing_two("s.go", PRINTS_K_IN_GO);
    for (folder, k) in [("two", 2), ("three", 3)] {
        sandbox.write(&format!("{folder}/go.mod"), "module mine\n");
        sandbox.write(
            &format!("{folder}/k/k.go"),
            format!("package k\nconst K = {k}"),
        );
    }
    for (folder, verdict) in [("two", "AC"), ("three", "WA")] {
        let module = format!(
            "module root\n\ngo 1.16\n\nrequire mine v0.0.0\n\nreplace mine => ./{folder}\n"
        );
        sandbox
            .write("go.mod", module)
            .judge()
            .expect("s.go", verdict);
    }
}

#[test]
fn go_is_built_once_with_the_cache_inside_the_workspace() {
    if GO.is_missing() {
        return;
    }
    let sandbox = printing_two(
        "s.go",
        "package main\nimport \"fmt\"\nfunc main() { fmt.Print(2) }",
    );
    let script = format!(
        "echo \"$1\" >> .calls\nexec {} \"$@\"",
        tool("VERDIKT_GO", "go")
    );
    let go = sandbox.wrapper(&script);
    for _ in 0..2 {
        sandbox
            .judge_with_own_cache(&[("VERDIKT_GO", &go)])
            .expect("s.go", "AC");
    }
    assert_eq!(sandbox.read(".calls").matches("build").count(), 1);
}
