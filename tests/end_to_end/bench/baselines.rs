//! What a baseline keeps. These tests make today's code wrong, so the old code is known by its verdict.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{bench, row};
use crate::languages::{CPP, PYTHON};
use crate::support::{DOUBLE, Report, Run, Sandbox, WRONG_FOR_TWO, assert_has};

const USES_K: &str = "mod _k;\nfn f(n: i32) -> i32 { n * _k::K }";
const RIGHT_K: &str = "pub const K: i32 = 2;";
const WRONG_K: &str = "pub const K: i32 = 3;";

#[track_caller]
fn save(sandbox: &Sandbox, flags: &[&str]) {
    let report = bench(sandbox, &[&["--save-baseline", "old"], flags].concat());
    assert_eq!(
        (report.status, &report.document["warnings"]),
        (0, &json!([])),
        "{:#}",
        report.document
    );
}

fn compare(sandbox: &Sandbox) -> Report {
    bench(sandbox, &["--baseline", "old"])
}

/// Checks the verdicts of today's solution and of the saved one, given as `"WA AC"`. A `-` is one that is absent.
#[track_caller]
fn expect(report: &Report, solution: &str, verdicts: &str) {
    let ids = [solution.to_owned(), format!("{solution}@old")];
    let actual = ids.map(|id| row(report, &id)["verdict"].as_str().unwrap_or("-"));
    assert_eq!(actual.join(" "), verdicts, "{:#}", report.document);
}

/// Saves a baseline, and checks that a wrong text in `file` fails today's solution alone.
#[track_caller]
pub fn check_kept(sandbox: &Sandbox, solution: &str, file: &str, wrong: &str) {
    save(sandbox, &[]);
    expect(&compare(sandbox.write(file, wrong)), solution, "WA AC");
}

/// The saved files that have this name.
fn copies(sandbox: &Sandbox, name: &str) -> Vec<PathBuf> {
    let found = walkdir::WalkDir::new(sandbox.path(".verdikt")).into_iter();
    found
        .map(|entry| entry.unwrap().path().to_owned())
        .filter(|path| path.ends_with(name))
        .collect()
}

#[test]
fn rust_modules_and_included_files_are_kept() {
    let solution = "mod _k;\n#[path = \"../../lib/mod.rs\"] mod lib;
        fn f(n: i32) -> i32 { n * _k::K * lib::inner::ONE * include!(\"../q/one.txt\") }";
    let sandbox = Sandbox::doubling();
    sandbox
        .solution("s.rs", solution)
        .solution("_k.rs", RIGHT_K)
        .write("solutions/q/one.txt", "1");
    sandbox
        .write("lib/mod.rs", "pub mod inner;")
        .write("lib/inner.rs", "pub const ONE: i32 = 1;");
    save(&sandbox, &[]);
    for (file, wrong) in [
        ("solutions/p/_k.rs", WRONG_K),
        ("lib/inner.rs", "pub const ONE: i32 = 0;"),
        ("solutions/q/one.txt", "0"),
    ] {
        let right = sandbox.read(file);
        expect(&compare(sandbox.write(file, wrong)), "s.rs", "WA AC");
        sandbox.write(file, right);
    }
}

#[test]
fn the_flags_are_kept() {
    let sandbox = Sandbox::doubling();
    sandbox.rust(
        "s.rs",
        "(n: i32) -> i32 { if cfg!(twice) { n * 2 } else { n } }",
    );
    check_kept(
        sandbox.write("verdikt.toml", "[rust]\nflags = ['--cfg', 'twice']"),
        "s.rs",
        "verdikt.toml",
        "",
    );
}

#[test]
fn headers_are_kept_from_inside_and_above_the_workspace() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = Sandbox::new();
    let config = "[cpp]\ninclude = ['lib', 'unused', '../shared']";
    let program = "#include <cstdio>\n#include <a.h>\n#include <b.h>\nint main() { std::printf(\"%d\", a + b); }";
    sandbox
        .write("w/verdikt.toml", config)
        .write("w/solutions/p/s.cpp", program)
        .write("w/unused/u.h", "");
    sandbox.write("w/cases/p/problem.json", r#"{"io": "stdio"}"#);
    sandbox
        .write("w/cases/p/1.in", "")
        .write("w/cases/p/1.out", "3");
    save(
        sandbox
            .write("w/lib/a.h", "int a = 1;")
            .write("shared/b.h", "int b = 2;"),
        &["--root", "w"],
    );
    sandbox
        .write("w/lib/a.h", "int a = 5;")
        .write("shared/b.h", "int b = 5;");
    // The baseline moves with its workspace.
    fs::rename(sandbox.path("w"), sandbox.path("moved")).unwrap();
    expect(
        &bench(&sandbox, &["--root", "moved", "--baseline", "old"]),
        "s.cpp",
        "WA AC",
    );
}

#[test]
fn python_modules_and_data_are_kept_wherever_the_solution_finds_them() {
    if PYTHON.is_missing() {
        return;
    }
    let solution = "import os, sys\nhere = os.path.dirname(__file__)\nsys.path.append(here + '/../../lib')\n\
        from mine import k\nimport on_path\none = int(open(here + '/one.txt').read())\n\
        def f(n): return n * k.K * one * on_path.ONE";
    let sandbox = Sandbox::doubling();
    sandbox.solution("s.py", solution).solution("one.txt", "1");
    sandbox
        .write("lib/mine/k.py", "K = 2")
        .write("more/on_path.py", "ONE = 1");
    let bench = |flag| {
        let mut command =
            sandbox.command(&["bench", "p", "-t", "0.1", "--format", "json", flag, "old"]);
        Run::of(command.env("PYTHONPATH", "more")).report()
    };
    expect(&bench("--save-baseline"), "s.py", "AC -");
    for (file, wrong) in [
        ("lib/mine/k.py", "K = 3"),
        ("solutions/p/one.txt", "0"),
        ("more/on_path.py", "ONE = 0"),
    ] {
        let right = sandbox.read(file);
        sandbox.write(file, wrong);
        expect(&bench("--baseline"), "s.py", "WA AC");
        sandbox.write(file, right);
    }
}

#[test]
fn a_file_is_kept_once_and_only_if_it_is_used() {
    let sandbox = Sandbox::doubling();
    sandbox
        .solution("a.rs", USES_K)
        .solution("b.rs", USES_K)
        .solution("_k.rs", RIGHT_K);
    sandbox.write("lib/unused.rs", "");
    for _ in 0..2 {
        save(&sandbox, &[]);
        assert_eq!(
            ["_k.rs", "a.rs", "unused.rs"].map(|name| copies(&sandbox, name).len()),
            [1, 1, 0]
        );
    }
}

#[test]
fn a_file_with_an_absolute_path_is_named_and_an_edit_to_it_stops_the_comparison() {
    let sandbox = Sandbox::doubling();
    let solution = format!("#[path = {:?}] {USES_K}", sandbox.absolute("lib/k.rs"));
    sandbox
        .solution("s.rs", &solution)
        .write("lib/k.rs", RIGHT_K);
    let warnings = &bench(&sandbox, &["--save-baseline", "old"]).document["warnings"];
    assert_has(
        &warnings.to_string(),
        &["cannot keep", "lib/k.rs", "use a relative path"],
    );
    expect(&compare(&sandbox), "s.rs", "AC AC");

    let report = compare(sandbox.write("lib/k.rs", "pub const K: i32 = 1 + 1;"));
    expect(
        report.expect_error(&["lib/k.rs", "s.rs@old is not timed"]),
        "s.rs",
        "AC -",
    );
}

#[test]
fn it_outlasts_the_target_folder() {
    // A whole program has a small driver, which is quick to build in an empty cache.
    let sandbox = Sandbox::stdio(json!({}), &[("1", "1")]);
    let run = |flag| {
        let mut command =
            sandbox.command(&["bench", "p", "-t", "0.1", "--format", "json", flag, "old"]);
        Run::of(command.env_remove("VERDIKT_CACHE_DIR")).report()
    };
    sandbox.solution("s.rs", "fn main() { print!(\"1\") }");
    run("--save-baseline");
    fs::remove_dir_all(sandbox.solution("s.rs", "fn main() {}").path("target")).unwrap();
    expect(&run("--baseline"), "s.rs", "WA AC");
}

#[test]
fn saving_again_replaces_every_solution_and_every_file() {
    let sandbox = Sandbox::doubling();
    save(
        sandbox
            .solution("a.rs", USES_K)
            .solution("_k.rs", RIGHT_K)
            .rust("b.rs", DOUBLE),
        &[],
    );
    fs::remove_file(sandbox.path("solutions/p/_k.rs")).unwrap();
    bench(
        sandbox.rust("a.rs", DOUBLE).rust("b.rs", WRONG_FOR_TWO),
        &["--save-baseline", "old"],
    );
    let report = compare(&sandbox);
    expect(&report, "a.rs", "AC AC");
    expect(&report, "b.rs", "WA -");
    assert_eq!(copies(&sandbox, "_k.rs"), [] as [PathBuf; 0]);

    // With nothing to save, the baseline stays as it is.
    bench(
        sandbox.rust("a.rs", WRONG_FOR_TWO),
        &["--save-baseline", "old"],
    );
    expect(&compare(&sandbox), "a.rs", "WA AC");
}

#[test]
fn saving_one_solution_again_leaves_another_with_its_own_files() {
    let sandbox = Sandbox::doubling();
    save(
        sandbox
            .solution("a.rs", USES_K)
            .solution("b.rs", USES_K)
            .solution("_k.rs", RIGHT_K),
        &[],
    );
    sandbox
        .solution("_k.rs", WRONG_K)
        .solution("a.rs", "mod _k;\nfn f(n: i32) -> i32 { n * (_k::K - 1) }");
    save(&sandbox, &["--solution", "a.rs"]);
    let report = compare(&sandbox);
    expect(&report, "a.rs", "AC AC");
    expect(&report, "b.rs", "WA AC");
}

#[test]
fn one_in_the_target_folder_is_found_until_it_is_saved_again() {
    let sandbox = Sandbox::doubling();
    let old = "target/verdikt/baselines/old/p/s.rs/s.rs";
    sandbox
        .write(old, USES_K)
        .solution("s.rs", USES_K)
        .solution("_k.rs", RIGHT_K);
    let report = compare(&sandbox);
    expect(&report, "s.rs", "AC AC");
    assert_has(
        &report.document["warnings"].to_string(),
        &["has no copy of `solutions/p/_k.rs`"],
    );
    bench(&sandbox, &["--baseline", "olf"]).expect_error(&["did you mean `old`?"]);

    check_kept(&sandbox, "s.rs", "solutions/p/_k.rs", WRONG_K);
    assert!(!sandbox.path(old).exists());
}

#[test]
fn a_damaged_one_is_an_error_that_saving_mends() {
    let sandbox = Sandbox::doubling();
    save(sandbox.rust("s.rs", DOUBLE), &[]);
    fs::remove_file(&copies(&sandbox, "s.rs")[0]).unwrap();
    compare(&sandbox).expect_error(&[".verdikt/baselines/old/p", "save the baseline again"]);
    sandbox.write(
        ".verdikt/baselines/old/p/baseline.json",
        Value::Null.to_string(),
    );
    compare(&sandbox).expect_error(&["baseline.json", "damaged"]);
    save(&sandbox, &[]);
    expect(&compare(&sandbox), "s.rs", "AC AC");
}

#[test]
fn a_solution_that_fails_from_its_copy_is_not_saved_until_a_comment_names_the_file() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = Sandbox::doubling();
    let solution = "import os\nk = int(open(os.path.dirname(__file__) + '/_k%d.txt' % 1).read())\ndef f(n): return n * k";
    sandbox.solution("s.py", solution).solution("_k1.txt", "2");
    bench(&sandbox, &["--save-baseline", "old"]).expect_error(&[
        "solutions/p/s.py",
        "is not saved",
        "_k1.txt",
    ]);
    check_kept(
        sandbox.solution("s.py", &format!("# It reads _k1.txt.\n{solution}")),
        "s.py",
        "solutions/p/_k1.txt",
        "3",
    );
}

#[test]
fn an_interactor_is_no_part_of_it() {
    let sandbox = Sandbox::new();
    let interactor = "fn main() {
        let heard = std::io::read_to_string(std::io::stdin()).unwrap();
        std::process::exit(i32::from(heard != include_str!(\"_word.txt\"))) }";
    sandbox.write(
        "cases/p/problem.json",
        r#"{"io": "interactive", "checkerStyle": "testlib"}"#,
    );
    sandbox
        .write("cases/p/1.in", "")
        .write("cases/p/interactor.rs", interactor)
        .write("cases/p/_word.txt", "ok");
    check_kept(
        sandbox.solution("s.rs", "fn main() { print!(\"ok\") }"),
        "s.rs",
        "solutions/p/s.rs",
        "fn main() {}",
    );
}

#[test]
fn the_sandboxs_writable_folders_are_no_part_of_it() {
    let sandbox = Sandbox::doubling();
    sandbox
        .write("verdikt.toml", "[sandbox]\nwrite = ['logs']")
        .write("logs/old.txt", "");
    check_kept(
        sandbox.solution("s.rs", USES_K).solution("_k.rs", RIGHT_K),
        "s.rs",
        "solutions/p/_k.rs",
        WRONG_K,
    );
}
