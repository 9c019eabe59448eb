//! A build is used again only while every file that the compiler read is the same.

use serde_json::json;

use crate::languages::CPP;
use crate::languages::judge_with;
use crate::support::{Sandbox, succeeds, tool};

const RIGHT_HEADER: &str = "const int k = 2;\n";
const WRONG_HEADER: &str = "const int k = 3;\n";

/// A program that is right if `header` makes `k` 2.
fn including(header: &str) -> Sandbox {
    let sandbox = Sandbox::stdio(json!({}), &[("", "2")]);
    let program =
        format!("#include <cstdio>\n#include {header}\nint main() {{ std::printf(\"%d\", k); }}");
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
        for (header, verdict) in [
            (RIGHT_HEADER, "AC"),
            (WRONG_HEADER, "WA"),
            (RIGHT_HEADER, "AC"),
        ] {
            sandbox.write("my $headers/k.h", header);
            sandbox
                .judge_with_own_cache(&[search_path])
                .expect("s.cpp", verdict);
        }
        std::fs::remove_file(sandbox.path("my $headers/k.h")).unwrap();
        sandbox
            .judge_with_own_cache(&[search_path])
            .expect("s.cpp", "CE");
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
    let variables = [
        ("VERDIKT_CXX_FLAGS", "-Iinclude"),
        ("VERDIKT_CACHE_DIR", &cache),
    ];
    right.judge_with_own_cache(&variables).expect("s.cpp", "AC");
    wrong.judge_with_own_cache(&variables).expect("s.cpp", "WA");
}

#[test]
fn an_edit_to_a_header_that_a_macro_names_is_judged() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = Sandbox::doubling();
    sandbox.solution(
        "s.cpp",
        "#define HEADER \"k.h\"\n#include HEADER\nint f(int n) { return k * n; }",
    );
    sandbox
        .write("solutions/p/k.h", RIGHT_HEADER)
        .judge()
        .expect("s.cpp", "AC AC AC");
    sandbox
        .write("solutions/p/k.h", WRONG_HEADER)
        .judge()
        .expect("s.cpp", "WA WA WA");
}

#[test]
fn an_edit_to_a_file_that_a_rust_function_includes_is_judged() {
    let sandbox = Sandbox::doubling();
    let factor = sandbox.absolute("my library/k.rs");
    sandbox.solution(
        "s.rs",
        &format!("fn f(n: i32) -> i32 {{ n * include!({factor:?}) }}"),
    );
    sandbox
        .write("my library/k.rs", "2")
        .judge_with_own_cache(&[])
        .expect("s.rs", "AC AC AC");
    sandbox
        .write("my library/k.rs", "3")
        .judge_with_own_cache(&[])
        .expect("s.rs", "WA WA WA");
}

#[test]
fn an_edit_to_a_rust_programs_module_is_judged() {
    let sandbox = Sandbox::stdio(json!({}), &[("", "2")]);
    let module = sandbox.absolute("k.rs");
    sandbox.solution(
        "s.rs",
        &format!(r#"#[path = {module:?}] mod k; fn main() {{ print!("{{}}", k::K) }}"#),
    );
    sandbox
        .write("k.rs", "pub const K: i32 = 2;")
        .judge_with_own_cache(&[])
        .expect("s.rs", "AC");
    sandbox
        .write("k.rs", "pub const K: i32 = 3;")
        .judge_with_own_cache(&[])
        .expect("s.rs", "WA");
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
    sandbox
        .write("solutions/p/k.h", RIGHT_HEADER)
        .write("before.h", WRONG_HEADER);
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
    let variables = [
        ("VERDIKT_CXX", &*compiler),
        ("VERDIKT_CXX_FLAGS", "-Isolutions/p"),
    ];
    sandbox
        .write("solutions/p/k.h", WRONG_HEADER)
        .write("after.h", RIGHT_HEADER);
    sandbox.judge_with_own_cache(&variables);
    assert_eq!(sandbox.read("solutions/p/k.h"), RIGHT_HEADER);
    sandbox
        .judge_with_own_cache(&variables)
        .expect("s.cpp", "AC");
}

#[test]
fn a_new_header_that_hides_another_is_judged() {
    if CPP.is_missing() {
        return;
    }
    // The first folder does not exist until it has the new header.
    let variables = [("VERDIKT_CXX_FLAGS", "-Ifirst -Isecond")];
    for (included, hider) in [
        ("<deep/k.h>", "first/deep/k.h"),
        ("\"deep/k.h\"", "solutions/p/deep/k.h"),
        ("<outer/a.h>", "second/outer/deep/k.h"),
    ] {
        let sandbox = including(included);
        sandbox
            .write("second/deep/k.h", RIGHT_HEADER)
            .write("second/outer/a.h", "#include \"deep/k.h\"");
        judge_with(&sandbox, &variables).expect("s.cpp", "AC");
        judge_with(sandbox.write(hider, WRONG_HEADER), &variables).expect("s.cpp", "WA");
    }
}

#[test]
fn a_new_header_that_hides_one_of_the_systems_is_judged() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = Sandbox::stdio(json!({}), &[("", "2147483647")]);
    let program =
        "#include <cstdio>\n#include <climits>\nint main() { std::printf(\"%d\", INT_MAX); }";
    let variables = [("VERDIKT_CXX_FLAGS", "-Ifirst -Isecond")];
    judge_with(sandbox.solution("s.cpp", program), &variables).expect("s.cpp", "AC");
    // Only the system's `<climits>` names this header.
    sandbox.write(
        "second/limits.h",
        "#include_next <limits.h>\n#undef INT_MAX\n#define INT_MAX 1",
    );
    judge_with(&sandbox, &variables).expect("s.cpp", "WA");
}

#[test]
fn a_new_header_that_the_source_asks_for_is_judged() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = Sandbox::doubling();
    let choice = format!("#if __has_include(\"k.h\")\n{WRONG_HEADER}#else\n{RIGHT_HEADER}#endif\n");
    sandbox.solution(
        "s.cpp",
        &format!("{choice}int f(int n) {{ return k * n; }}"),
    );
    sandbox.judge().expect("s.cpp", "AC AC AC");
    sandbox
        .solution("k.h", "")
        .judge()
        .expect("s.cpp", "WA WA WA");
}

#[test]
fn an_edited_or_hidden_library_is_judged_in_cpp() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = Sandbox::stdio(json!({}), &[("", "2")]);
    let program =
        "#include <cstdio>\nextern \"C\" int k();\nint main() { std::printf(\"%d\", k()); }";
    sandbox.solution("s.cpp", program).write(
        "verdikt.toml",
        "[cpp]\nflags = ['-Lfirst', '-L', 'my lib', '-lk']",
    );
    check_libraries(&sandbox, "s.cpp");
}

#[test]
fn an_edited_or_hidden_library_is_judged_in_c() {
    // Any toolchain for C++ also has C.
    if CPP.is_missing() {
        return;
    }
    let sandbox = Sandbox::stdio(json!({}), &[("", "2")]);
    sandbox.solution(
        "s.c",
        "#include <stdio.h>\nint k(void);\nint main() { printf(\"%d\", k()); }",
    );
    sandbox
        .write("verdikt.toml", "[c]\nflags = ['@options']")
        .write("options", "-Wl,-Lfirst,-L,'my lib' -l k");
    check_libraries(&sandbox, "s.c");
}

#[test]
fn an_edited_or_hidden_library_is_judged_in_rust() {
    let sandbox = Sandbox::stdio(json!({}), &[("", "2")]);
    let program = r#"#[link(name = "k")] unsafe extern "C" { safe fn k() -> i32; } fn main() { print!("{}", k()) }"#;
    sandbox.solution("s.rs", program).write(
        "verdikt.toml",
        "[rust]\nflags = ['-Lfirst', '-L', 'native=my lib']",
    );
    check_libraries(&sandbox, "s.rs");
}

#[test]
fn a_library_is_found_by_its_name_if_the_linker_cannot_list_it() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = Sandbox::stdio(json!({}), &[("", "2")]);
    let compiler =
        r#"case "$*" in *-dependency*) echo "unknown option in: $*"; exit 1;; esac; exec cc "$@""#;
    let config = "[c]\ncommand = 'sh old-cc'\nflags = ['-Lfirst', '-Lmy lib', '-lk']";
    sandbox
        .write("old-cc", compiler)
        .write("verdikt.toml", config);
    sandbox.solution(
        "s.c",
        "#include <stdio.h>\nint k(void);\nint main() { printf(\"%d\", k()); }",
    );
    check_libraries(&sandbox, "s.c");
}

/// The solution prints `k()`, from a library that it looks for in `first` and then in `my lib`.
fn check_libraries(sandbox: &Sandbox, solution: &str) {
    for (folder, k, verdict) in [
        ("my lib", 2, "AC"),
        ("my lib", 3, "WA"),
        ("my lib", 2, "AC"),
        ("first", 3, "WA"),
    ] {
        sandbox.write(
            &format!("{folder}/k.c"),
            format!("int k(void) {{ return {k}; }}"),
        );
        assert!(succeeds(&format!(
            "cd '{}' && cc -c k.c && ar rcs libk.a k.o",
            sandbox.absolute(folder)
        )));
        sandbox.judge().expect(solution, verdict);
    }
}

#[test]
fn an_edit_to_the_script_that_wraps_a_compiler_is_judged() {
    let sandbox = Sandbox::doubling();
    sandbox.rust(
        "s.rs",
        "(n: i32) -> i32 { if cfg!(twice) { n * 2 } else { n } }",
    );
    for (flags, verdicts) in [("--cfg twice", "AC AC AC"), ("", "WA WA WA")] {
        let rustc = sandbox.wrapper(&format!(
            "exec {} {flags} \"$@\"",
            tool("VERDIKT_RUSTC", "rustc")
        ));
        judge_with(&sandbox, &[("VERDIKT_RUSTC", &rustc)]).expect("s.rs", verdicts);
    }
}

#[test]
fn a_second_file_for_a_rust_module_is_a_compile_error() {
    let sandbox = Sandbox::doubling();
    sandbox.solution(
        "s.rs",
        "#[path = \"../../lib/mod.rs\"] mod lib;\nfn f(n: i32) -> i32 { n * lib::k::K }",
    );
    sandbox
        .write("lib/mod.rs", "pub mod k;")
        .write("lib/k.rs", "pub const K: i32 = 2;");
    sandbox.judge().expect("s.rs", "AC AC AC");
    sandbox
        .write("lib/k/mod.rs", "pub const K: i32 = 3;")
        .judge()
        .expect("s.rs", "CE");
}
