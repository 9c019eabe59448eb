//! Nothing that decides a verdict is lost when a Kattis package is imported.

use serde_json::json;

use super::{import, package};
use crate::languages::{CPP, PYTHON};
use crate::support::{ECHO, Sandbox};

const MODERN: &str = "problem_format_version: 2025-09\n";
const SAYS_YES: &str = "fn main() { println!(\"yes\") }";

#[track_caller]
fn expect_refusal(sandbox: &Sandbox, pieces: &[&str]) {
    sandbox.json(&["new", "p", "k"]).expect_error(pieces);
    assert!(!sandbox.path("cases/p").exists() && !sandbox.path("solutions/p").exists());
}

fn write_case(sandbox: &Sandbox, id: &str, input: &str, answer: &str) {
    sandbox
        .write(&format!("k/data/{id}.in"), input)
        .write(&format!("k/data/{id}.ans"), answer);
}

#[test]
fn every_submission_is_judged_whatever_its_name() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = package("");
    for name in ["_b.py", "b.py", "c.py3", "d/__main__.py", "_.py"] {
        sandbox.write(&format!("k/submissions/accepted/{name}"), "print('yes')");
    }
    sandbox
        .write("k/submissions/accepted/d/__init__.py", "")
        .write("k/data/secret/.old.in", "");
    import(&sandbox, "k", &["secret/.old.in"]);
    let report = sandbox.judge();
    for name in ["b.py", "accepted_b.py", "c.py", "d.py", "submission.py"] {
        report.expect(name, "AC AC");
    }
}

#[test]
fn a_capital_c_is_cpp() {
    let sandbox = package("");
    import(
        sandbox.write("k/submissions/accepted/s.C", "int main() {}"),
        "k",
        &["solutions/p/s.cpp"],
    );
}

#[test]
fn flags_in_a_map_hold() {
    let sandbox = package("");
    write_case(&sandbox, "secret/3", "0.33333", "0.3333");
    sandbox.write("k/submissions/accepted/echo.rs", ECHO);
    sandbox.write(
        "k/data/testdata.yaml",
        "output_validator_flags: {mine: float_tolerance 1e-4}",
    );
    expect_refusal(&sandbox, &["testdata.yaml", "`name` and `flags`"]);
    sandbox.write(
        "k/data/testdata.yaml",
        "output_validator_flags: {name: default, flags: float_tolerance 1e-4}",
    );
    import(&sandbox, "k", &[]);
    sandbox.json(&["test", "secret/3"]).expect("echo.rs", "AC");
}

#[test]
fn each_case_is_judged_by_its_own_flags() {
    let sandbox = Sandbox::new();
    sandbox
        .write("k/problem.yaml", MODERN)
        .write("k/submissions/accepted/echo.rs", ECHO);
    for id in [
        "sample/1",
        "secret/loose/1",
        "secret/loose/2",
        "secret/loose/3",
        "secret/tight/1",
        "secret/tight/2",
    ] {
        write_case(&sandbox, id, "1.01", "1.0");
    }
    let (loose, tight) = (
        "output_validator_args: [float_tolerance, 0.1]",
        "output_validator_args: []",
    );
    sandbox
        .write("k/data/secret/loose/test_group.yaml", loose)
        .write("k/data/secret/loose/3.yaml", tight);
    sandbox
        .write("k/data/secret/tight/test_group.yaml", tight)
        .write("k/data/secret/tight/2.yaml", loose);
    import(&sandbox, "k", &[]);
    sandbox.judge().expect("echo.rs", "WA AC AC WA WA AC");
}

#[test]
fn a_custom_validator_gets_each_groups_flags() {
    let validator = r#"fn main() {
        let flags: Vec<_> = std::env::args().skip(4).collect();
        std::process::exit(if flags == ["all", "true"] { 42 } else { 43 })
    }"#;
    let with_validation = |validation: &str| {
        let sandbox = package(&format!("validation: {validation}\nvalidator_flags: all"));
        sandbox
            .write("k/output_validators/v.rs", validator)
            .write("k/submissions/accepted/s.rs", SAYS_YES);
        sandbox.write(
            "k/data/sample/testdata.yaml",
            "output_validator_flags: true",
        );
        sandbox
    };
    let sandbox = with_validation("custom");
    import(&sandbox, "k", &[]);
    sandbox.judge().expect("s.rs", "AC WA");
    expect_refusal(
        &with_validation("custom interactive"),
        &["`sample` has different validator flags"],
    );
}

#[test]
fn a_group_with_plain_subfolders_keeps_its_points() {
    let all_or_nothing = |points| format!("grader_flags: min\naccept_score: {points}");
    for (version, file, root, [easy, hard]) in [
        (
            "2025-09",
            "test_group.yaml",
            "",
            [40, 60].map(|points| format!("max_score: {points}")),
        ),
        (
            "legacy",
            "testdata.yaml",
            "on_reject: continue",
            [40, 60].map(all_or_nothing),
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "k/problem.yaml",
            format!("problem_format_version: {version}\ntype: scoring"),
        );
        for id in [
            "easy/1",
            "easy/by_hand/1",
            "easy/random/small/1",
            "hard/random/1",
        ] {
            write_case(&sandbox, &format!("secret/{id}"), "1", "1");
        }
        sandbox.write(&format!("k/data/{file}"), root);
        sandbox
            .write(&format!("k/data/secret/easy/{file}"), easy)
            .write(&format!("k/data/secret/hard/{file}"), hard);
        assert_eq!(
            import(&sandbox, "k", &[])["groups"],
            json!({"secret/easy": 40, "secret/hard": 60})
        );
    }
}

#[test]
fn an_included_header_goes_beside_the_solutions() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = package("");
    sandbox
        .write("k/include/cpp/word.h", "#define WORD \"yes\"")
        .write("k/include/haskell/Word.hs", "");
    sandbox.write(
        "k/submissions/accepted/s.cpp",
        "#include <cstdio>\n#include \"word.h\"\nint main() { puts(WORD); }",
    );
    import(&sandbox, "k", &["include/haskell: not imported"]);
    sandbox.judge().expect("s.cpp", "AC AC");
}

#[test]
fn a_package_with_a_part_that_cannot_be_run_is_refused() {
    for (file, text, pieces) in [
        (
            "include/python3/lib.py",
            "",
            &["lib.py", "every submission"][..],
        ),
        (
            "include/cpp/driver.cpp",
            "",
            &["driver.cpp", "every submission"],
        ),
        (
            "include/default/words.txt",
            "",
            &["words.txt", "every submission"],
        ),
        ("output_validator/run", "", &["`run` script"]),
        ("output_validator/build", "", &["`build` script"]),
        ("output_validator/words.txt", "", &["it uses `words.txt`"]),
        ("static_validator/v.py", "", &["static_validator", "source"]),
        (
            "data/secret/g/2.yaml",
            "args: [--double]",
            &["g/2.in", "`args`"],
        ),
        (
            "data/secret/g/test_group.yaml",
            "args: [--double]",
            &["g/2.in", "`args`"],
        ),
        ("data/secret/g/2.files/table", "", &["g/2.in", ".files"]),
        (
            ".timelimit",
            "1,5",
            &[".timelimit", "`1,5` is not a time limit"],
        ),
        (
            "problem.yaml",
            "type: interactiv",
            &["did you mean `interactive`?"],
        ),
    ] {
        let sandbox = package(MODERN);
        sandbox
            .write("k/output_validator/v.py", "open('words.txt')")
            .write("k/data/sample/1.yaml", "args: []");
        expect_refusal(sandbox.write(&format!("k/{file}"), text), pieces);
    }
}

#[test]
fn an_input_without_an_answer_is_kept_for_bless() {
    let sandbox = package("");
    sandbox
        .write("k/data/secret/3.in", "c")
        .write("k/submissions/accepted/s.rs", SAYS_YES);
    import(&sandbox, "k", &["3.in: this case has no .ans file"]);
    sandbox
        .judge()
        .expect("s.rs", "AC AC")
        .expect_error(&["secret/3.in", "bless"]);
}

#[test]
fn an_imported_validator_accepts_only_with_42() {
    let sandbox = package("");
    let validator = r#"fn main() {
        if std::io::read_to_string(std::io::stdin()).unwrap() == "a\n" { std::process::exit(42) }
    }"#;
    sandbox
        .write("k/input_validators/v.rs", validator)
        .write("k/submissions/accepted/s.rs", SAYS_YES);
    import(&sandbox, "k", &[]);
    sandbox.judge().expect("s.rs", "AC").expect_error(&[
        "secret/g/2.in",
        "exited with 0",
        "only 42",
    ]);
}

#[test]
fn the_output_limit_and_domjudges_time_limit_are_imported() {
    let sandbox = package("limits: {output: 3}");
    let problem = import(
        sandbox.write("k/domjudge-problem.ini", "name='K'\r\ntimelimit='0.5'\r\n"),
        "k",
        &[],
    );
    assert_eq!(
        (&problem["outputLimitMb"], &problem["timeLimitMs"]),
        (&json!(3), &json!(500))
    );
}

#[test]
fn the_output_limit_holds() {
    let sandbox = package("limits: {output: 1}");
    for (file, spaces) in [
        ("accepted/fits.rs", (1 << 20) - 3),
        ("rejected/floods.rs", 1 << 20),
    ] {
        let program = format!(r#"fn main() {{ print!("yes{{}}", " ".repeat({spaces})) }}"#);
        sandbox.write(&format!("k/submissions/{file}"), program);
    }
    import(&sandbox, "k", &[]);
    assert_eq!(
        sandbox
            .judge()
            .expect("fits.rs", "AC AC")
            .expect("floods.rs", "OLE OLE")
            .status,
        0
    );
}
