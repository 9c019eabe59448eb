//! `[rust.dependencies]`. Crates in the workspace need no network.

use std::fs;

use serde_json::json;

use super::FILE;
use crate::bench::baselines::check_kept;
use crate::support::{DOUBLE, Sandbox};

const TIMES: &str =
    "pub fn times(n: i32) -> i32 { n * if cfg!(feature = \"twice\") { 2 } else { 1 } }";

fn add_crate(sandbox: &Sandbox, name: &str, manifest: &str, code: &str) {
    let package = format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    sandbox.write(&format!("my lib/{name}/Cargo.toml"), package + manifest);
    sandbox.write(&format!("my lib/{name}/src/lib.rs"), code);
}

fn with_library(keys: &str) -> Sandbox {
    let sandbox = Sandbox::doubling();
    add_crate(
        &sandbox,
        "my-library-rs",
        "[lib]\nname = 'mine'\n[features]\ntwice = []",
        TIMES,
    );
    sandbox.write(
        FILE,
        format!("[rust.dependencies]\nmy-library-rs = {{ path = 'my lib/my-library-rs'{keys} }}"),
    );
    sandbox.solution(
        "s.rs",
        "extern crate mine;\nuse mine::*;\npub fn f(n: i32) -> i32 { times(n) }",
    );
    sandbox
}

#[test]
fn a_crate_has_its_features_serves_a_checker_and_is_rebuilt_by_content() {
    with_library("").judge().expect("s.rs", "WA WA WA");
    let sandbox = with_library(", features = ['twice']");
    sandbox.write("older.rs", TIMES.replace("{ 2 }", "{ 3 }"));
    sandbox.judge().expect("s.rs", "AC AC AC");
    fs::rename(
        sandbox.path("older.rs"),
        sandbox.path("my lib/my-library-rs/src/lib.rs"),
    )
    .unwrap();
    sandbox.judge().expect("s.rs", "WA WA WA");
    let checker = "pub fn check(n: i32, expected: i32, actual: i32) -> bool {
        actual == expected || actual == mine::times(n) }";
    sandbox
        .write("cases/p/checker.rs", checker)
        .judge()
        .expect("s.rs", "AC AC AC");
}

#[test]
fn cargo_runs_once() {
    let sandbox = with_library(", features = ['twice']").at_new_path();
    let note = format!(
        "std::fs::write({:?}, \"\").unwrap()",
        sandbox.absolute("built")
    );
    sandbox.write(
        "my lib/my-library-rs/build.rs",
        format!("fn main() {{ {note} }}"),
    );
    sandbox.judge().expect("s.rs", "AC AC AC");
    fs::remove_file(sandbox.path("built")).unwrap();
    sandbox
        .rust("t.rs", "(n: i32) -> i32 { mine::times(n) }")
        .run(&["libtest"])
        .expect(0, &["6 passed"]);
    assert!(!sandbox.path("built").exists());
}

#[test]
fn a_macro_works_in_a_whole_program_and_a_users_crate_wins_over_ours() {
    let sandbox = Sandbox::stdio(json!({}), &[("", "7 4")]);
    let code = "use proc_macro::TokenStream;
        #[proc_macro] pub fn seven(_: TokenStream) -> TokenStream { \"7\".parse().unwrap() }";
    add_crate(&sandbox, "macros", "[lib]\nproc-macro = true", code);
    add_crate(&sandbox, "dice", "", "pub fn random() -> i32 { 4 }");
    let config = "[rust.dependencies]\nmacros.path = 'my lib/macros'\nrand = { path = 'my lib/dice', package = 'dice' }";
    let program = "fn main() { print!(\"{} {}\", macros::seven!(), rand::random()) }";
    sandbox
        .write(FILE, config)
        .solution("s.rs", program)
        .judge()
        .expect("s.rs", "AC");
}

#[test]
fn a_crate_that_does_not_build_is_an_error_on_its_line() {
    with_library(", features = ['thrice']")
        .judge()
        .expect_error(&["verdikt.toml:2", "`thrice`"]);
    let sandbox = with_library("");
    add_crate(&sandbox, "broken", "", "pub fn f() -> i32 { \"\" }");
    sandbox.write(FILE, sandbox.read(FILE) + "\nbroken.path = 'my lib/broken'");
    sandbox
        .judge()
        .expect_error(&["verdikt.toml:3", "the crate `broken`", "src/lib.rs:1"]);
}

#[test]
#[ignore = "downloads crates"]
fn a_crate_that_does_not_exist_is_an_error_on_its_line() {
    let sandbox = Sandbox::doubling();
    sandbox
        .rust("s.rs", DOUBLE)
        .write(FILE, "[rust.dependencies]\nitoa = '1'\nproconio = '999'");
    sandbox
        .judge()
        .expect_error(&["verdikt.toml:3", "the crate `proconio`"]);
}

#[test]
#[ignore = "downloads crates"]
fn proconio_works_beside_a_crate_that_we_offer() {
    let sandbox = Sandbox::stdio(json!({}), &[("3\n1 2 3\n", "3-2-1")]);
    let program = "fn main() { proconio::input! { n: usize, a: [i32; n] }
        println!(\"{}\", itertools::join(a.iter().rev(), \"-\")) }";
    sandbox
        .write(FILE, "[rust.dependencies]\nproconio = '0.4'")
        .solution("s.rs", program);
    sandbox.judge().expect("s.rs", "AC");
}

#[test]
fn the_editor_is_told_of_a_crate_by_its_name_in_code() {
    let sandbox = with_library(", features = ['twice']");
    sandbox.run(&["editor"]).expect(0, &["1 Rust file"]);
    let project: serde_json::Value =
        serde_json::from_str(&sandbox.read("rust-project.json")).unwrap();
    let [library, solution] = [0, 1].map(|position| &project["crates"][position]);
    assert_eq!(solution["deps"], json!([{"crate": 0, "name": "mine"}]));
    assert_eq!(library["cfg"], json!(["feature=\"twice\""]));
    assert!(
        library["root_module"]
            .as_str()
            .unwrap()
            .ends_with("my-library-rs/src/lib.rs"),
        "{library}"
    );
}

#[test]
fn a_crate_that_is_not_listed_gets_a_hint() {
    let sandbox = Sandbox::doubling();
    sandbox.solution(
        "used.rs",
        "use proconio::input;\npub fn f(n: i32) -> i32 { 2 * n }",
    );
    sandbox
        .run(&["test", "used.rs"])
        .expect(1, &["add it under [rust.dependencies] in verdikt.toml"]);
    let run = sandbox
        .rust("typo.rs", "(n: i32) -> i32 { m }")
        .run(&["test", "typo.rs"]);
    assert!(!run.expect(1, &["CE"]).stdout.contains("verdikt.toml"));
}

#[test]
fn a_new_build_script_and_a_file_that_it_reads_are_judged() {
    let sandbox = with_library("");
    sandbox.judge().expect("s.rs", "WA WA WA");
    let script = r#"fn main() {
        println!("cargo:rustc-cfg=feature=\"{}\"", std::fs::read_to_string("mode.txt").unwrap()) }"#;
    sandbox.write("my lib/my-library-rs/build.rs", script);
    sandbox
        .write("my lib/my-library-rs/mode.txt", "twice")
        .judge()
        .expect("s.rs", "AC AC AC");
    sandbox
        .write("my lib/my-library-rs/mode.txt", "once")
        .judge()
        .expect("s.rs", "WA WA WA");
}

#[test]
fn a_baseline_keeps_a_path_crate() {
    let sandbox = with_library(", features = ['twice']");
    let manifest = "my lib/my-library-rs/Cargo.toml";
    sandbox.write(
        manifest,
        sandbox.read(manifest) + "\n[[example]]\nname = 'show'",
    );
    sandbox.write("my lib/my-library-rs/examples/show.rs", "fn main() {}");
    check_kept(
        &sandbox,
        "s.rs",
        "my lib/my-library-rs/src/lib.rs",
        &TIMES.replace("{ 2 }", "{ 3 }"),
    );
}
