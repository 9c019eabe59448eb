//! Trouble with the cache, the disk or a toolchain is mended or is an error. It is never a verdict.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;
use walkdir::WalkDir;

use super::{DOUBLING_FUNCTIONS, OK_PROGRAMS, submit};
use crate::languages::{CPP, JAVA, Language, judge_with};
use crate::support::shortcuts::shared_folder;
use crate::support::{Report, Run, Sandbox, in_languages, note_skip, succeeds, tool};

/// Saves work in filling the sandbox's own cache, which starts without verdikt's drivers.
fn shorten_first_build(sandbox: &Sandbox, language: &Language) {
    if std::ptr::eq(language, &CPP) {
        // The precompiled header then holds only a small part of the standard library.
        sandbox
            .write(
                "small/bits/stdc++.h",
                "#include <cstdio>\n#include <string>",
            )
            .write("verdikt.toml", SMALL_CPP_CONFIG);
    }
    if std::ptr::eq(language, &JAVA) {
        // If the shared cache has no driver yet, this fails and verdikt builds one.
        succeeds(&format!(
            "mkdir '{own}' && cp -R '{shared}'/java-driver-* '{own}'",
            own = sandbox.absolute("cache"),
            shared = shared_folder("cache").display()
        ));
    }
}

const SMALL_CPP_CONFIG: &str = "[cpp]\ninclude = ['small']\nflags = ['-O0', '-std=c++17']";

fn cached_files(sandbox: &Sandbox) -> Vec<PathBuf> {
    let entries = WalkDir::new(sandbox.path("cache"))
        .into_iter()
        .map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .collect()
}

/// The files that a run executes or loads.
fn cached_programs(sandbox: &Sandbox) -> Vec<PathBuf> {
    let mut files = cached_files(sandbox);
    files.retain(|path| {
        let is_executable = path.metadata().unwrap().permissions().mode() & 0o100 != 0;
        is_executable
            || path
                .extension()
                .is_some_and(|extension| extension == "class" || extension == "py")
    });
    assert!(!files.is_empty());
    files
}

fn cut_short(path: &Path) {
    let file = fs::File::options().write(true).open(path).unwrap();
    file.set_len(file.metadata().unwrap().len() / 8).unwrap();
}

#[track_caller]
fn assert_right_or_error(report: &Report, file: &str) {
    let results = report.results(file);
    let is_blamed = results
        .iter()
        .any(|result| result["verdict"] != "AC" && result["verdict"] != "SKIP");
    assert!(!is_blamed, "{:#}", report.document);
    let has_passed = !results.is_empty() && results.iter().all(|result| result["verdict"] == "AC");
    assert!(
        report.status == 2 || (report.status == 0 && has_passed),
        "{:#}",
        report.document
    );
}

#[track_caller]
fn assert_only_an_error(report: &Report, file: &str) {
    assert_right_or_error(report, file);
    assert_eq!(report.status, 2, "{:#}", report.document);
}

in_languages!(a_damaged_function_is_built_again: rust java cpp python);
fn a_damaged_function_is_built_again(language: &Language) {
    let sandbox = Sandbox::doubling();
    shorten_first_build(&sandbox, language);
    let file = submit(&sandbox, language, DOUBLING_FUNCTIONS);
    sandbox.judge_with_own_cache(&[]).expect(&file, "AC AC AC");
    for path in cached_programs(&sandbox) {
        cut_short(&path);
    }
    sandbox.judge_with_own_cache(&[]).expect(&file, "AC AC AC");
}

in_languages!(a_damaged_driver_is_built_again_for_the_next_edit: rust cpp);
fn a_damaged_driver_is_built_again_for_the_next_edit(language: &Language) {
    let sandbox = Sandbox::doubling();
    shorten_first_build(&sandbox, language);
    let file = submit(&sandbox, language, DOUBLING_FUNCTIONS);
    sandbox.judge_with_own_cache(&[]).expect(&file, "AC AC AC");
    for path in cached_files(&sandbox) {
        if path
            .extension()
            .is_some_and(|extension| extension == "o" || extension == "rlib")
        {
            cut_short(&path);
        }
    }
    sandbox.solution(
        &file,
        &format!("{}\n// edited\n", language.choose(DOUBLING_FUNCTIONS)),
    );
    sandbox.judge_with_own_cache(&[]).expect(&file, "AC AC AC");
}

in_languages!(a_program_that_is_damaged_or_deleted_is_built_again: rust java cpp python);
fn a_program_that_is_damaged_or_deleted_is_built_again(language: &Language) {
    let sandbox = Sandbox::stdio(json!({}), &[("", "ok")]);
    shorten_first_build(&sandbox, language);
    let file = submit(&sandbox, language, OK_PROGRAMS);
    sandbox.judge_with_own_cache(&[]).expect(&file, "AC");
    for path in cached_programs(&sandbox) {
        cut_short(&path);
    }
    sandbox.judge_with_own_cache(&[]).expect(&file, "AC");
    for path in cached_programs(&sandbox) {
        fs::remove_file(path).unwrap();
    }
    sandbox.judge_with_own_cache(&[]).expect(&file, "AC");
}

/// Judges each case in a new process, one after another.
fn judge_in_turn(sandbox: &Sandbox, language: &Language) -> Report {
    shorten_first_build(sandbox, language);
    let config = fs::read_to_string(sandbox.path("verdikt.toml")).unwrap_or_default();
    sandbox.write("verdikt.toml", config + "\n[sandbox]\nwrite = ['.']");
    let mut command = sandbox.command(&["test", "--isolate", "--jobs", "1", "--format", "json"]);
    let report = Run::of(command.env("VERDIKT_CACHE_DIR", sandbox.path("cache"))).report();
    assert!(sandbox.path("cache-gone").exists(), "{:#}", report.document);
    report
}

// These solutions take the cache away by renaming it, which works only once.
in_languages!(a_cache_that_goes_between_calls_fails_no_function: rust java cpp python);
fn a_cache_that_goes_between_calls_fails_no_function(language: &Language) {
    let sandbox = Sandbox::new();
    let case = (json!([sandbox.absolute("cache")]), json!(1));
    sandbox
        .problem(&["cache: string"], "integer", json!({}))
        .cases(&[case.clone(), case]);
    let functions = [
        r#"fn f(cache: String) -> i32 { let _ = std::fs::rename(&cache, format!("{cache}-gone")); 1 }"#,
        r#"class Solution {
            int f(String cache) { new File(cache).renameTo(new File(cache + "-gone")); return 1; }
        }"#,
        r#"int f(string cache) { rename(cache.c_str(), (cache + "-gone").c_str()); return 1; }"#,
        "import os
def f(cache):
    if not os.path.exists(cache + '-gone'):
        os.rename(cache, cache + '-gone')
    return 1",
    ];
    let file = submit(&sandbox, language, functions);
    assert_right_or_error(&judge_in_turn(&sandbox, language), &file);
}

in_languages!(a_cache_that_goes_between_runs_fails_no_program: rust java cpp python);
fn a_cache_that_goes_between_runs_fails_no_program(language: &Language) {
    let sandbox = Sandbox::stdio(json!({}), &[]);
    let case = (json!(sandbox.absolute("cache")), json!(""));
    sandbox.cases(&[case.clone(), case]);
    let programs = [
        r#"fn main() {
            let cache = std::io::read_to_string(std::io::stdin()).unwrap();
            let _ = std::fs::rename(&cache, format!("{cache}-gone"));
        }"#,
        // The JVM loads `Late` only when it is needed, and so after the cache has gone.
        r#"class Main {
            static class Late {}
            public static void main(String[] words) {
                String cache = new java.util.Scanner(System.in).nextLine();
                new java.io.File(cache).renameTo(new java.io.File(cache + "-gone"));
                new Late();
            }
        }"#,
        r#"#include <cstdio>
        char cache[4096], gone[4200];
        int main() {
            std::fread(cache, 1, sizeof cache - 1, stdin);
            std::snprintf(gone, sizeof gone, "%s-gone", cache);
            std::rename(cache, gone);
        }"#,
        "import os
cache = input()
if not os.path.exists(cache + '-gone'):
    os.rename(cache, cache + '-gone')",
    ];
    let file = submit(&sandbox, language, programs);
    assert_right_or_error(&judge_in_turn(&sandbox, language), &file);
}

in_languages!(a_cache_that_goes_during_a_build_is_no_compile_error: rust cpp);
fn a_cache_that_goes_during_a_build_is_no_compile_error(language: &Language) {
    let sandbox = Sandbox::stdio(json!({}), &[("", "ok")]);
    let file = submit(&sandbox, language, OK_PROGRAMS);
    let variable = language.choose(["VERDIKT_RUSTC", "", "VERDIKT_CXX", ""]);
    let compiler = tool(variable, language.choose(["rustc", "", "c++", ""]));
    let wrapper = sandbox.wrapper(&format!(
        r#"case "$*" in *solution*) [ -e cache-gone ] || mv cache cache-gone;; esac
        exec {compiler} "$@""#
    ));
    assert_right_or_error(
        &sandbox.judge_with_own_cache(&[(variable, &wrapper)]),
        &file,
    );
    assert!(sandbox.path("cache-gone").exists());
}

#[test]
fn a_rust_linker_that_is_missing_or_broken_is_an_error() {
    let sandbox = Sandbox::stdio(json!({}), &[("", "ok")]);
    sandbox.solution("s.rs", OK_PROGRAMS[0]);
    for flags in ["-Clinker=./no-linker", "-Clinker=false"] {
        assert_only_an_error(
            &judge_with(&sandbox, &[("VERDIKT_RUSTC_FLAGS", flags)]),
            "s.rs",
        );
    }
}

#[test]
fn a_cpp_linker_that_is_missing_or_broken_is_an_error() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = Sandbox::stdio(json!({}), &[("", "ok")]);
    sandbox.solution("s.cpp", OK_PROGRAMS[2]);
    if !succeeds("command -v ld.mold") {
        assert_only_an_error(
            &judge_with(&sandbox, &[("VERDIKT_CXX_FLAGS", "-fuse-ld=mold")]),
            "s.cpp",
        );
    }
    sandbox.write("broken/ld", "#!/bin/sh\nexit 1\n");
    fs::set_permissions(sandbox.path("broken/ld"), fs::Permissions::from_mode(0o755)).unwrap();
    assert_only_an_error(
        &judge_with(&sandbox, &[("VERDIKT_CXX_FLAGS", "-Bbroken")]),
        "s.cpp",
    );
}

in_languages!(a_function_that_is_never_defined_is_a_compile_error: rust cpp);
fn a_function_that_is_never_defined_is_a_compile_error(language: &Language) {
    let sandbox = Sandbox::stdio(json!({}), &[("", "ok")]);
    let rust = r#"unsafe extern "C" { fn absent(); } fn main() { unsafe { absent() } }"#;
    let file = submit(
        &sandbox,
        language,
        [rust, "", "void absent(); int main() { absent(); }", ""],
    );
    sandbox.judge().expect(&file, "CE");
}

/// Judges with a folder that `variable` names on a disk of this size. The disk is at `disk/`, and exists only in
/// the command's own mount namespace.
fn judge_on_small_disk(sandbox: &Sandbox, variable: &str, size: &str) -> Report {
    let script = r#"mount -t tmpfs -o "size=$1" tmpfs disk && exec "$0" test --format json"#;
    let mut command = Command::new("unshare");
    command.args([
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        script,
        env!("CARGO_BIN_EXE_verdikt"),
        size,
    ]);
    sandbox.prepare(&mut command);
    Run::of(command.env(variable, sandbox.path("disk"))).report()
}

fn cannot_mount_a_disk(sandbox: &Sandbox) -> bool {
    fs::create_dir(sandbox.path("disk")).unwrap();
    let disk = sandbox.absolute("disk");
    let can_mount = succeeds(&format!(
        "unshare --map-root-user --mount mount -t tmpfs -o size=4k tmpfs '{disk}'"
    ));
    if !can_mount {
        note_skip("a small disk cannot be mounted here");
    }
    !can_mount
}

#[test]
fn a_full_folder_for_temporary_files_is_an_error_that_names_it() {
    let text = "x".repeat(100_000);
    let programs = [
        (
            json!({"outputFile": "out"}),
            r#"std::fs::write("out", "x".repeat(100_000)).unwrap()"#,
        ),
        // Like a C++ stream, these two do not notice that a write has failed.
        (
            json!({"outputFile": "out"}),
            r#"drop(std::fs::write("out", "x".repeat(100_000)))"#,
        ),
        (
            json!({}),
            r#"drop(std::fs::write("own", "x".repeat(100_000))); print!("{}", std::fs::read_to_string("own").unwrap())"#,
        ),
        (
            json!({"inputFile": "in"}),
            r#"print!("{}", std::fs::read_to_string("in").unwrap())"#,
        ),
    ];
    for (keys, body) in programs {
        let sandbox = Sandbox::stdio(keys, &[(&text, &text)]);
        sandbox
            .solution("s.rs", &format!("fn main() {{ {body} }}"))
            .judge()
            .expect("s.rs", "AC");
        if cannot_mount_a_disk(&sandbox) {
            return;
        }
        let report = judge_on_small_disk(&sandbox, "TMPDIR", "16k");
        report.expect("s.rs", "").expect_error(&[
            &sandbox.absolute("disk"),
            "No space left",
            "set TMPDIR",
        ]);
    }
}

#[test]
fn a_missing_folder_for_temporary_files_is_an_error_that_names_it() {
    let sandbox = Sandbox::stdio(json!({}), &[("", "ok")]);
    sandbox
        .solution("s.rs", OK_PROGRAMS[0])
        .judge()
        .expect("s.rs", "AC");
    let report = judge_with(&sandbox, &[("TMPDIR", &sandbox.absolute("nowhere"))]);
    assert!(
        report.errors()[0].starts_with(&sandbox.absolute("nowhere: ")),
        "{:?}",
        report.errors()
    );
    report.expect("s.rs", "").expect_error(&["set TMPDIR"]);
}

in_languages!(a_full_disk_is_an_error: rust java cpp python);
fn a_full_disk_is_an_error(language: &Language) {
    let sandbox = Sandbox::stdio(json!({}), &[("", "ok")]);
    let file = submit(&sandbox, language, OK_PROGRAMS);
    if cannot_mount_a_disk(&sandbox) {
        return;
    }
    assert_only_an_error(
        &judge_on_small_disk(&sandbox, "VERDIKT_CACHE_DIR", "4k"),
        &file,
    );
    // Each size runs out at a later step of the build.
    for size in ["16k", "64k", "96k", "256k"] {
        assert_right_or_error(
            &judge_on_small_disk(&sandbox, "VERDIKT_CACHE_DIR", size),
            &file,
        );
    }
}

#[test]
fn a_runtime_that_cannot_start_is_an_error() {
    if JAVA.is_missing() {
        return;
    }
    let (function, program) = (
        Sandbox::doubling(),
        Sandbox::stdio(json!({}), &[("", "ok")]),
    );
    submit(&function, &JAVA, DOUBLING_FUNCTIONS);
    submit(&program, &JAVA, OK_PROGRAMS);
    for sandbox in [function, program] {
        assert_only_an_error(
            &judge_with(&sandbox, &[("VERDIKT_JAVA_FLAGS", "-XX:+NoSuchFlag")]),
            "s.java",
        );
    }
}

in_languages!(a_solution_that_exits_while_it_loads_is_still_at_fault: java cpp python);
fn a_solution_that_exits_while_it_loads_is_still_at_fault(language: &Language) {
    let sandbox = Sandbox::doubling();
    let functions = [
        "",
        "class Solution { static { System.exit(1); } int f(int n) { return n * 2; } }",
        "int early = (exit(1), 0); int f(int n) { return n * 2; }",
        "import os\nos._exit(1)\ndef f(n): return n * 2",
    ];
    let file = submit(&sandbox, language, functions);
    sandbox.judge().expect(&file, "RE RE RE");
}
