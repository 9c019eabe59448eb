//! Neither verdikt nor a compiler takes all of the machine's memory.

use std::fs::{self, File};
use std::time::SystemTime;

use serde_json::{Value, json};

use crate::languages::Language;
use crate::support::{Report, Run, Sandbox, assert_has, in_languages, note_skip};

/// The peak resident size of a running process, where the system shows it.
fn peak_megabytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let (_, rest) = status.split_once("VmHWM:")?;
    let kilobytes: u64 = rest.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes >> 10)
}

/// Runs a command that must succeed, and never hold 50 MB.
#[track_caller]
fn run_lean(sandbox: &Sandbox, arguments: &[&str]) -> Report {
    let mut command = sandbox.command(arguments);
    command
        .args(["--format", "json"])
        .stdout(File::create(sandbox.path("report")).unwrap());
    let mut run = command.spawn().unwrap();
    let mut peak = 0;
    while run.try_wait().unwrap().is_none() {
        peak = peak_megabytes(run.id()).unwrap_or(peak);
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    assert!(run.wait().unwrap().success(), "{}", sandbox.read("report"));
    assert!(peak < 50, "{arguments:?} held {peak} MB");
    Report {
        status: 0,
        document: serde_json::from_str(&sandbox.read("report")).unwrap(),
    }
}

#[track_caller]
fn assert_100_cases_are_read_in_turn(input: &str, answer: &str, program: &str) {
    if peak_megabytes(std::process::id()).is_none() {
        return note_skip("this system does not show a process's peak size");
    }
    let sandbox = Sandbox::stdio(json!({"timeLimitMs": 20_000}), &[]);
    sandbox
        .write("in", input)
        .write("out", answer)
        .solution("s.rs", program);
    for number in 0..100 {
        // Links, so that the disk holds one copy.
        fs::hard_link(
            sandbox.path("in"),
            sandbox.path(&format!("cases/p/{number}.in")),
        )
        .unwrap();
        fs::hard_link(
            sandbox.path("out"),
            sandbox.path(&format!("cases/p/{number}.out")),
        )
        .unwrap();
    }
    run_lean(&sandbox, &["test", "--jobs", "2"]).expect("s.rs", &["AC"; 100].join(" "));
    run_lean(&sandbox, &["list"]);
}

#[test]
fn large_inputs_are_read_when_they_are_needed() {
    let program =
        r#"fn main() { print!("{}", std::io::read_to_string(std::io::stdin()).unwrap().len()) }"#;
    assert_100_cases_are_read_in_turn(&"x".repeat(2_000_000), "2000000", program);
}

#[test]
fn large_answers_are_read_when_they_are_needed() {
    let program = r#"fn main() { print!("{}", "x".repeat(2_000_000)) }"#;
    assert_100_cases_are_read_in_turn("", &"x".repeat(2_000_000), program);
}

#[track_caller]
fn assert_stress_refuses(mut param: Value, rust_type: &str) {
    param["name"] = json!("x");
    let problem = json!({"name": "f", "params": [param], "return": {"type": "integer"}});
    let sandbox = Sandbox::new();
    sandbox.write("cases/p/problem.json", problem.to_string());
    sandbox.rust("s.rs", &format!("(_x: {rust_type}) -> i32 {{ 0 }}"));
    // If it does try to make the input, it must not take the machine with it.
    let arguments = ["stress", "p", "--runs", "1", "--format", "json"];
    let mut command = sandbox.command_after("ulimit -c 0; ulimit -S -d 2000000", &arguments);
    Run::of(&mut command).report().expect_error(&["10 million"]);
}

#[test]
fn stress_refuses_a_list_that_must_be_huge() {
    assert_stress_refuses(
        json!({"type": "integer[]", "minItems": 2_000_000_000}),
        "Vec<i32>",
    );
    assert_stress_refuses(
        json!({"type": "integer[]", "minItems": 10_000_001}),
        "Vec<i32>",
    );
    assert_stress_refuses(
        json!({"type": "ListNode", "minItems": 2_000_000_000}),
        "Option<Box<ListNode>>",
    );
}

#[test]
fn stress_refuses_a_string_that_must_be_huge() {
    assert_stress_refuses(
        json!({"type": "string", "minLength": 2_000_000_000}),
        "String",
    );
}

#[test]
fn stress_refuses_modest_lengths_whose_product_is_huge() {
    let grid = json!({"type": "integer[][]", "minItems": 50_000, "items": {"minItems": 50_000}});
    assert_stress_refuses(grid, "Vec<Vec<i32>>");
    let words = json!({"type": "string[]", "minItems": 50_000, "items": {"minLength": 50_000}});
    assert_stress_refuses(words, "Vec<String>");
}

in_languages!(a_compiler_that_needs_gigabytes_is_stopped: rust java cpp);
fn a_compiler_that_needs_gigabytes_is_stopped(language: &Language) {
    let rust =
        "const N: u8 = { let bytes = [1; 3 << 30]; bytes[5] };\nfn main() { print!(\"{N}\") }";

    let mut java = String::from("class Main {\nstatic final String S0 = \"x\";\n");
    for level in 0..30 {
        java += &format!(
            "static final String S{} = S{level} + S{level};\n",
            level + 1
        );
    }
    java += "static final String T = S30 + \"y\";\npublic static void main(String[] words) {}\n}";

    let mut cpp =
        String::from("#define DROP(x)\n#define AFTER_EXPANDING(x) DROP(x)\n#define T0 x\n");
    for level in 0..24 {
        cpp += &format!("#define T{} T{level} T{level}\n", level + 1);
    }
    // clang needs 3 to 5 GB for the macro. gcc fills its memory sooner by reading an endless file.
    cpp += "#ifdef __clang__\nAFTER_EXPANDING(T24)\n#else\n#include \"/dev/zero\"\n#endif\nint main() {}";

    let sandbox = Sandbox::stdio(json!({}), &[("", "")]);
    let file = language.file("s");
    // The comment is new in each run, so the cache cannot hold a build that was made with no cap.
    let source = language.choose([rust, &java, &cpp, ""]);
    sandbox.solution(&file, &format!("{source} // {:?}", SystemTime::now()));
    // If the cap is missing, this wider one keeps the machine safe.
    let mut command = sandbox.command_after(
        "ulimit -c 0; ulimit -S -d 6000000",
        &["test", "--format", "json"],
    );
    let report = Run::of(&mut command).report();
    assert_has(report.expect(&file, "CE").message(&file, 0), &["2 GB"]);
}
