//! Memory counts wherever a solution keeps it.

use serde_json::json;

use crate::languages::Language;
use crate::support::{Sandbox, in_languages};

/// Each fills a global of `SIZE` megabytes: as it loads where the language can, and otherwise in the call.
const WITH_A_GLOBAL: [&str; 4] = [
    "static mut TABLE: [u8; SIZE << 20] = [0; SIZE << 20];
    fn f(n: i32) -> i32 {
        let table = std::hint::black_box(unsafe { &mut *&raw mut TABLE });
        table.fill(2);
        n * i32::from(std::hint::black_box(table)[n as usize])
    }",
    "class Solution {
        static byte[] table = new byte[SIZE << 20];
        static { Arrays.fill(table, (byte) 2); }
        int f(int n) { return n * table[n]; }
    }",
    "vector<char> table(SIZE << 20, 2);\nint f(int n) { return n * table[n]; }",
    "table = b'\\2' * (SIZE << 20)\ndef f(n): return n * table[n]",
];

#[track_caller]
fn expect_under_64_mb(file: &str, source: &str, verdicts: &str) {
    let sandbox = Sandbox::doubling();
    sandbox.problem(
        &["n: integer"],
        "integer",
        json!({"memoryLimitMb": 64, "timeLimitMs": 20_000}),
    );
    sandbox
        .solution(file, source)
        .judge()
        .expect(file, verdicts);
}

in_languages!(a_global_over_the_limit_is_mle: rust java cpp python);
fn a_global_over_the_limit_is_mle(language: &Language) {
    let source = language.choose(WITH_A_GLOBAL).replace("SIZE", "100");
    expect_under_64_mb(&language.file("s"), &source, "MLE MLE MLE");
}

in_languages!(a_global_within_the_limit_passes: rust java cpp python);
fn a_global_within_the_limit_passes(language: &Language) {
    let source = language.choose(WITH_A_GLOBAL).replace("SIZE", "40");
    expect_under_64_mb(&language.file("s"), &source, "AC AC AC");
}

in_languages!(a_global_and_the_calls_own_memory_add_up: rust cpp python);
fn a_global_and_the_calls_own_memory_add_up(language: &Language) {
    let sources = [
        "static mut TABLE: [u8; 45 << 20] = [0; 45 << 20];
        fn f(n: i32) -> i32 {
            std::hint::black_box(unsafe { &mut *&raw mut TABLE }).fill(2);
            let copy = std::hint::black_box(vec![2_u8; 45 << 20]);
            n * i32::from(copy[0])
        }",
        "",
        "vector<char> table(45 << 20, 2);
        char* volatile kept;
        int f(int n) { auto copy = table; kept = copy.data(); return n * kept[n]; }",
        "table = b'\\2' * (45 << 20)\ndef f(n): return n * bytearray(table)[n]",
    ];
    expect_under_64_mb(&language.file("s"), language.choose(sources), "MLE MLE MLE");
}

in_languages!(a_table_that_is_freed_after_loading_still_counts: cpp python);
fn a_table_that_is_freed_after_loading_still_counts(language: &Language) {
    let cpp = "char* volatile kept;
        int k = [] { vector<char> table(100 << 20, 2); kept = table.data(); return kept[9]; }();
        int f(int n) { return n * k; }";
    let python = "k = (b'\\2' * (100 << 20))[9]\ndef f(n): return n * k";
    expect_under_64_mb(
        &language.file("s"),
        language.choose(["", "", cpp, python]),
        "MLE MLE MLE",
    );
}

#[test]
fn the_cases_before_a_hungry_one_are_not_shown_with_its_memory() {
    if crate::languages::PYTHON.is_missing() {
        return;
    }
    let sandbox = Sandbox::doubling();
    sandbox.problem(
        &["n: integer"],
        "integer",
        json!({"memoryLimitMb": 64, "timeLimitMs": 20_000}),
    );
    let report = sandbox
        .solution(
            "s.py",
            "def f(n): return (b'\\2' * (100 << 20 if n == 3 else 9))[n] * n",
        )
        .judge();
    report.expect("s.py", "AC AC MLE");
    assert!(report.results("s.py")[1]["memoryBytes"].as_u64() < Some(64 << 20));
}
