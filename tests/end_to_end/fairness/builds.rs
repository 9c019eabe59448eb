//! A build is used again only while every file that the compiler read is the same.

use serde_json::json;

use crate::languages::CPP;
use crate::support::{Sandbox, tool};

const RIGHT_HEADER: &str = "const int k = 2;\n";
const WRONG_HEADER: &str = "const int k = 3;\n";

/// A program that is right if `header` makes `k` 2.
fn including(header: &str) -> Sandbox {
    let sandbox = Sandbox::stdio(json!({}), &[("", "2")]);
    let program = format!("#include <cstdio>\n#include {header}\nint main() {{ std::printf(\"%d\", k); }}");
    sandbox.solution("s.cpp", &program);
    sandbox
}

#[test]
fn an_edit_to_a_header_on_the_search_path_is_judged() {
    if CPP.is_missing() {
        return;
    }
    // The space and the `$` are escaped in a compiler's list of what it read.
    for search_path in [
        ("VERDIKT_CXX_FLAGS", "-I 'my $headers'"),
        ("VERDIKT_CXX_FLAGS", "-isystem 'my $headers'"),
        ("CPLUS_INCLUDE_PATH", "my $headers"),
    ] {
        let sandbox = including("<k.h>");
        for (header, verdict) in [(RIGHT_HEADER, "AC"), (WRONG_HEADER, "WA"), (RIGHT_HEADER, "AC")] {
            sandbox.write("my $headers/k.h", header);
            sandbox.judge_with_own_cache(&[search_path]).expect("s.cpp", verdict);
        }
        std::fs::remove_file(sandbox.path("my $headers/k.h")).unwrap();
        sandbox.judge_with_own_cache(&[search_path]).expect("s.cpp", "CE");
    }
}

#[test]
fn workspaces_that_share_a_cache_keep_their_own_headers() {
    if CPP.is_missing() {
        return;
    }
    let (right, wrong) = (including("<k.h>"), including("<k.h>"));
    right.write("include/k.h", RIGHT_HEADER);
    wrong.write("include/k.h", WRONG_HEADER);
    let cache = right.absolute("cache");
    let variables = [("VERDIKT_CXX_FLAGS", "-Iinclude"), ("VERDIKT_CACHE_DIR", &cache)];
    right.judge_with_own_cache(&variables).expect("s.cpp", "AC");
    wrong.judge_with_own_cache(&variables).expect("s.cpp", "WA");
}

#[test]
fn an_edit_to_a_header_that_a_macro_names_is_judged() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = Sandbox::doubling();
    sandbox.solution("s.cpp", "#define HEADER \"k.h\"\n#include HEADER\nint f(int n) { return k * n; }");
    sandbox.write("solutions/p/k.h", RIGHT_HEADER).judge().expect("s.cpp", "AC AC AC");
    sandbox.write("solutions/p/k.h", WRONG_HEADER).judge().expect("s.cpp", "WA WA WA");
}

#[test]
fn an_edit_to_a_file_that_a_rust_function_includes_is_judged() {
    let sandbox = Sandbox::doubling();
    let factor = sandbox.absolute("my library/k.rs");
    sandbox.solution("s.rs", &format!("fn f(n: i32) -> i32 {{ n * include!({factor:?}) }}"));
    sandbox.write("my library/k.rs", "2").judge_with_own_cache(&[]).expect("s.rs", "AC AC AC");
    sandbox.write("my library/k.rs", "3").judge_with_own_cache(&[]).expect("s.rs", "WA WA WA");
}

#[test]
fn an_edit_to_a_rust_programs_module_is_judged() {
    let sandbox = Sandbox::stdio(json!({}), &[("", "2")]);
    let module = sandbox.absolute("k.rs");
    sandbox.solution("s.rs", &format!(r#"#[path = {module:?}] mod k; fn main() {{ print!("{{}}", k::K) }}"#));
    sandbox.write("k.rs", "pub const K: i32 = 2;").judge_with_own_cache(&[]).expect("s.rs", "AC");
    sandbox.write("k.rs", "pub const K: i32 = 3;").judge_with_own_cache(&[]).expect("s.rs", "WA");
}

/// A compiler that saves `before.h` as the header just before it compiles, and `after.h` just after.
fn editing_compiler(sandbox: &Sandbox) -> String {
    let compiler = tool("VERDIKT_CXX", "c++");
    sandbox.wrapper(&format!(
        r#"save() {{ if [ -e "$1" ]; then cat "$1" > solutions/p/k.h; rm "$1"; fi; }}
        case "$*" in *solution*) ;; *) exec {compiler} "$@";; esac
        save before.h
        {compiler} "$@" || exit
        save after.h"#
    ))
}

#[test]
fn a_header_edited_before_the_compiler_reads_it_leaves_no_stale_build() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = including("\"k.h\"");
    let compiler = editing_compiler(&sandbox);
    let judge = || sandbox.judge_with_own_cache(&[("VERDIKT_CXX", &compiler)]);
    sandbox.write("solutions/p/k.h", RIGHT_HEADER).write("before.h", WRONG_HEADER);
    judge();
    assert_eq!(sandbox.read("solutions/p/k.h"), WRONG_HEADER);
    sandbox.write("solutions/p/k.h", RIGHT_HEADER);
    judge().expect("s.cpp", "AC");
}

#[test]
fn a_header_edited_after_the_compiler_reads_it_leaves_no_stale_build() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = including("<k.h>");
    let compiler = editing_compiler(&sandbox);
    let variables = [("VERDIKT_CXX", &*compiler), ("VERDIKT_CXX_FLAGS", "-Isolutions/p")];
    sandbox.write("solutions/p/k.h", WRONG_HEADER).write("after.h", RIGHT_HEADER);
    sandbox.judge_with_own_cache(&variables);
    assert_eq!(sandbox.read("solutions/p/k.h"), RIGHT_HEADER);
    sandbox.judge_with_own_cache(&variables).expect("s.cpp", "AC");
}
