//! An imported Kattis package is judged as Kattis judges it.

use serde_json::{Value, json};

use crate::languages::PYTHON;
use crate::support::{ECHO, Sandbox};

const MODERN: &str = "problem_format_version: 2025-09\n";

/// A package in `k/` whose one submission prints its input, so each case is an output and its answer.
fn package<T: AsRef<[u8]>>(settings: &str, cases: &[(T, T)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("k/problem.yaml", settings)
        .write("k/submissions/accepted/echo.rs", ECHO);
    for (number, (input, answer)) in (1..).zip(cases) {
        sandbox.write(&format!("k/data/secret/{number}.in"), input);
        sandbox.write(&format!("k/data/secret/{number}.ans"), answer);
    }
    sandbox
}

/// Returns the `problem.json` that is written.
#[track_caller]
fn import(sandbox: &Sandbox) -> Value {
    sandbox.run(&["new", "p", "k"]).expect(0, &[]);
    serde_json::from_str(&sandbox.read("cases/p/problem.json")).unwrap()
}

#[track_caller]
fn expect_verdicts(flags: &str, cases: &[(&str, &str)], verdicts: &str) {
    let sandbox = package(&format!("validator_flags: {flags}"), cases);
    import(&sandbox);
    sandbox.judge().expect("echo.rs", verdicts);
}

#[test]
fn under_a_tolerance_integers_are_numbers_too() {
    let cases = [
        ("1001", "1000"),
        ("+100", "100"),
        ("0100", "100"),
        ("1e2", "100"),
        ("1011", "1000"),
    ];
    expect_verdicts("float_tolerance 1e-2", &cases, "AC AC AC AC WA");
    expect_verdicts("float_absolute_tolerance 0", &cases, "WA AC AC AC WA");
    expect_verdicts("case_sensitive", &cases, "WA WA WA WA WA");
}

#[test]
fn any_tolerance_is_allowed() {
    let cases = [("14.0", "10.0"), ("16.0", "10.0"), ("140.0", "100.0")];
    expect_verdicts("float_relative_tolerance 0.5", &cases, "AC WA AC");
    expect_verdicts("float_absolute_tolerance 5", &cases, "AC WA WA");
    expect_verdicts("float_tolerance 2", &cases, "AC AC AC");
}

/// Accepts an output that is at most the limit in the answer, which is written `limit N`.
const AT_MOST: &str = r#"fn main() {
    let answer = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
    let limit: i32 = answer.trim_start_matches("limit ").parse().unwrap();
    let output = std::io::read_to_string(std::io::stdin()).unwrap();
    let is_right = output.parse().is_ok_and(|number: i32| number <= limit);
    std::process::exit(if is_right { 42 } else { 43 })
}"#;
const LIMITS: [(&str, &str); 2] = [("3", "limit 5"), ("7", "limit 5")];

#[test]
fn an_answer_file_need_not_be_a_valid_output() {
    let sandbox = package("validation: custom", &LIMITS);
    import(sandbox.write("k/output_validators/v/v.rs", AT_MOST));
    assert_eq!(sandbox.judge().expect("echo.rs", "AC WA").status, 1);
}

#[test]
fn a_problem_that_does_not_name_kattis_keeps_verdikts_own_rules() {
    let sandbox = Sandbox::stdio(
        json!({"tolerance": 0.01}),
        &[("1001", "1000"), ("+100", "100")],
    );
    sandbox
        .solution("echo.rs", ECHO)
        .judge()
        .expect("echo.rs", "WA WA");

    let sandbox = Sandbox::stdio(json!({"tolerance": 0.5}), &[("1", "1")]);
    sandbox
        .solution("echo.rs", ECHO)
        .judge()
        .expect_error(&["tolerance", "0.1"]);

    let sandbox = Sandbox::stdio(json!({"checkerStyle": "kattis"}), &LIMITS);
    sandbox
        .solution("echo.rs", ECHO)
        .write("cases/p/checker.rs", AT_MOST);
    sandbox.judge().expect_error(&["own `expected`"]);
}

#[test]
fn files_that_are_not_utf8_are_passed_on_and_compared_as_bytes() {
    let cases: [(&[u8], &[u8]); 3] = [
        (b"caf\xe9\n", b"CAF\xe9"),
        (b"caf\xe9", b"caf\xe8"),
        (b"caf\xe9", "café".as_bytes()),
    ];
    let sandbox = package("", &cases);
    import(&sandbox);
    assert_eq!(sandbox.judge().expect("echo.rs", "AC WA WA").status, 1);
}

#[test]
fn rusts_integers_wrap() {
    let sandbox = package("", &[("255", "0")]);
    let program = r#"fn main() {
        let byte: u8 = std::io::read_to_string(std::io::stdin()).unwrap().parse().unwrap();
        println!("{}", byte + 1);
    }"#;
    let problem = import(sandbox.write("k/submissions/accepted/wraps.rs", program));
    sandbox.json(&["test", "wraps.rs"]).expect("wraps.rs", "AC");
    assert_eq!(
        (&problem["judge"], &problem["overflowChecks"]),
        (&json!("kattis"), &json!(false))
    );
}

#[test]
fn validation_time_is_the_checkers_time_limit() {
    let settings = "validation: custom\nlimits:\n  time_limit: 60\n  validation_time: 1\n";
    let sandbox = package(settings, &[("1", "1")]);
    let sleeper = "fn main() { std::thread::sleep(std::time::Duration::from_secs(20)); std::process::exit(42) }";
    let problem = import(sandbox.write("k/output_validators/v/v.rs", sleeper));
    assert_eq!(problem["checkerTimeLimitMs"], 1000);
    sandbox.judge().expect_error(&["checker.rs", "time limit"]);
}

const CONSTANTS: &str = "constants:
  most: 5
  error: 0.05
  word: hello
  big:
    value: 5000
    tex: 5,000
";

#[test]
fn constants_are_put_into_submissions_and_not_into_cases() {
    if PYTHON.is_missing() {
        return;
    }
    let answer = "5 5 hello 5000 5,000 {{unknown}} {{most}}";
    let sandbox = package(&format!("{MODERN}{CONSTANTS}"), &[("{{most}}", answer)]);
    let program =
        "print('{{most}} {{most.value}} {{word}} {{big}} {{big.tex}} {{unknown}}', input())";
    import(sandbox.write("k/submissions/accepted/s.py", program));
    assert_eq!(sandbox.read("cases/p/secret/1.in"), "{{most}}");
    sandbox.json(&["test", "s.py"]).expect("s.py", "AC");
}

#[test]
fn constants_are_put_into_the_validator_and_its_headers() {
    let sandbox = package(&format!("{MODERN}{CONSTANTS}"), &[("1", "1")]);
    sandbox.write("k/output_validator/v.cpp", "int most = {{most}};");
    sandbox.write("k/output_validator/v.h", "int big = {{big}};");
    import(&sandbox);
    assert_eq!(sandbox.read("cases/p/checker.cpp"), "int most = 5;");
    assert_eq!(sandbox.read("cases/p/v.h"), "int big = 5000;");
}

#[test]
fn constants_are_put_into_a_groups_settings() {
    // Without its quotes, the second is not a string until the constant is in place.
    for arguments in [
        r#"[float_tolerance, "{{error}}"]"#,
        "[float_tolerance, {{error}}]",
    ] {
        let sandbox = package(
            &format!("{MODERN}{CONSTANTS}"),
            &[("1.04", "1.0"), ("1.06", "1.0")],
        );
        sandbox.write(
            "k/data/secret/test_group.yaml",
            format!("output_validator_args: {arguments}"),
        );
        import(&sandbox);
        sandbox.judge().expect("echo.rs", "AC WA");
    }
}

#[test]
fn an_interrupted_import_leaves_no_part_of_the_problem() {
    let padding = " ".repeat(1 << 20);
    for (large_file, text) in [
        ("k/data/secret/2.in", "2"),
        ("k/submissions/accepted/padded.rs", ECHO),
    ] {
        let sandbox = package("", &[("1", "1"), ("2", "2"), ("3", "3")]);
        sandbox.write(large_file, format!("{text}{padding}"));
        // The system kills it as it writes the large file, so the moment is always the same.
        let mut command = sandbox.command_after("ulimit -c 0; ulimit -f 100", &["new", "p", "k"]);
        assert!(!command.output().unwrap().status.success());
        assert!(!sandbox.path("cases/p").exists(), "{large_file}");
        assert!(!sandbox.path("solutions/p").exists(), "{large_file}");

        import(&sandbox);
        assert_eq!(
            sandbox
                .json(&["test", "echo.rs"])
                .expect("echo.rs", "AC AC AC")
                .status,
            0
        );
    }
}
