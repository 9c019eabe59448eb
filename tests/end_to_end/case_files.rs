//! Case files and `problem.json` as people save them, and as they get them wrong.

mod unused;

use std::fs;

use serde_json::json;

use crate::support::{DOUBLE, Sandbox, assert_has};

fn doubling() -> Sandbox {
    let sandbox = Sandbox::doubling();
    sandbox.rust("s.rs", DOUBLE);
    sandbox
}

fn case_ids(sandbox: &Sandbox) -> Vec<String> {
    sandbox
        .judge()
        .results("s.rs")
        .iter()
        .map(|result| result["case"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn every_way_of_saving_gives_the_clean_files_verdicts() {
    let clean =
        "[\n{\"input\": {\"n\": 3}, \"expected\": 6},\n{\"input\": [4], \"expected\": 9}\n]\n";
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}")
            .encode_utf16()
            .flat_map(unit)
            .collect::<Vec<_>>()
    };
    let variants: [(&str, Vec<u8>); 11] = [
        ("a.json", format!("\u{feff}{}", clean.replace('\n', "\r\n")).into()),
        ("a.json", utf16(u16::to_le_bytes)),
        ("a.json", utf16(u16::to_be_bytes)),
        ("A.JSON", clean.into()),
("a.jsonl", clean.into()),
("a.json", format!("```json\n{clean}```").into()),
("a.json", clean.replace("{\"input", "{\"name\": null, \"input").into()),
        ("更多 cases/é 1.json", clean.into()),
        ("a.json", "// mine\n[{\"expected\": 6.0, /* n */ \"input\": {\"n\": 3.0,},},\n{\"expected\": 9, \"input\": [4e0]},]".into()),
        ("a.jsonl", "\n{\"input\": [3], \"expected\": 6}\r\n\n  \n// next\n{\"input\": [4], \"expected\": 9}".into()),
        ("a.JSONL", "{\"input\": [3], \"expected\": 6},\n{\"input\": [4], \"expected\": 9},\n".into()),
    ];
    for (name, bytes) in variants {
        let sandbox = doubling();
        fs::remove_file(sandbox.path("cases/p/c.jsonl")).unwrap();
        let report = sandbox.write(&format!("cases/p/{name}"), bytes).judge();
        assert_eq!(
            (report.expect("s.rs", "AC WA").status, report.errors()),
            (1, vec![]),
            "{name}"
        );
    }
}

#[test]
fn a_bad_case_is_named_and_the_others_still_run() {
    let deep = format!(
        "{{\"input\": [{}{}], \"expected\": 2}}",
        "[".repeat(200_000),
        "]".repeat(200_000)
    );
    let faults: [(&str, &[&str]); 17] = [
        ("", &["bad.json: ", "holds no case"]),
        ("[]", &["holds no case"]),
        (
            "{\n\"input\": [1]\n\"expected\": 2}",
            &["bad.json:3: ", "not valid JSON", "check the commas"],
        ),
        (
            "{\"input\": [1],\n\"expected\": 2",
            &["bad.json:2: ", "ends too early"],
        ),
        ("{'input': [1]}", &["straight double quotes"]),
        (
            "{\"input\": [1]}",
            &["bad.json:1: ", "no `expected`", "verdikt bless p"],
        ),
        (
            "{\"input\": [1],\n\"expcted\": 2}",
            &["bad.json:2: ", "did you mean `expected`?"],
        ),
        (
            "{\"input\": [1], \"expected\": 3,\n\"expected\": 2}",
            &["bad.json:2: ", "\"expected\" appears twice"],
        ),
        (
            "{\"input\": {\"n\": 1, \"N\": 1}, \"expected\": 2}",
            &["`n` is given twice"],
        ),
        (
            "{\"input\": {\"m\": 1}, \"expected\": 2}",
            &["no parameter `m`", "`n`"],
        ),
        (
            "{\"input\": {}, \"expected\": 2}",
            &["is missing the parameter `n`"],
        ),
        (
            "{\"input\": [1, 2], \"expected\": 2}",
            &["2 values for 1 parameter"],
        ),
        (
            "{\"expected\": 2,\n\n\"input\": [\"1\"]}",
            &["bad.json:3: ", "`n` is \"1\"; make it an integer"],
        ),
        (
            "{\"input\": [2147483648], \"expected\": 2}",
            &["`n` is 2147483648", "declare it `long`"],
        ),
        (
            "{\"input\": [1], \"expected\": null}",
            &["`expected` is null"],
        ),
        (
            "[{\"name\": \"a\\nb\", \"input\": [1], \"expected\": 2}]",
            &["control character"],
        ),
        (&deep, &["`n` is [[[", "make it an integer"]),
    ];
    for (text, pieces) in faults {
        doubling()
            .write("cases/p/bad.json", text)
            .judge()
            .expect_error(pieces)
            .expect("s.rs", "AC AC AC");
    }
}

#[test]
fn one_bad_line_spoils_no_other_and_keeps_their_numbers() {
    let sandbox = doubling();
    sandbox.write(
        "cases/p/c.jsonl",
        "{\"input\": [1], \"expected\": 2}\n\n{\"input\": [\"\n{\"input\": [3], \"expected\": 6}\n",
    );
    sandbox.judge().expect_error(&["c.jsonl:3: "]);
    assert_eq!(case_ids(&sandbox), ["c/1", "c/3"]);
}

#[test]
fn a_mistake_on_every_line_is_reported_briefly() {
    let errors = doubling()
        .write("cases/p/bad.jsonl", "oops\n".repeat(500))
        .judge()
        .errors();
    assert_eq!(errors.len(), 20);
    assert_has(&errors[19], &["and 480 more"]);
}

#[test]
fn a_huge_file_is_refused_unread() {
    let sandbox = doubling();
    fs::File::create(sandbox.path("cases/p/huge.json"))
        .unwrap()
        .set_len(1 << 36)
        .unwrap();
    sandbox
        .judge()
        .expect_error(&["huge.json", "at most 256 MB"])
        .expect("s.rs", "AC AC AC");
}

#[test]
fn ids_come_from_paths_names_and_positions_in_natural_order() {
    let sandbox = doubling();
    let case = r#"{"name": "x", "input": [1], "expected": 2}"#;
    sandbox
        .write("cases/p/10.json", case)
        .write("cases/p/2.json", case)
        .write("cases/p/sub/a.json", format!("[{case}]"));
    sandbox
        .write("cases/p/.hidden.json", "junk")
        .write("cases/p/notes.md", "junk")
        .write("elsewhere.json", case);
    std::os::unix::fs::symlink("../../elsewhere.json", sandbox.path("cases/p/linked.json"))
        .unwrap();
    std::os::unix::fs::symlink("nowhere", sandbox.path("cases/p/.#lock.json")).unwrap();
    assert_eq!(
        case_ids(&sandbox),
        ["2", "10", "c/1", "c/2", "c/3", "linked", "sub/a/x"]
    );
    assert_eq!(sandbox.judge().status, 0);
}

#[test]
fn nothing_is_passed_over_in_silence() {
    let case = r#"{"input": [1], "expected": 2}"#;
    for (path, text, pieces) in [
        (
            "cases/p/c/2.json",
            case,
            &["another case is called `c/2`"][..],
        ),
        (
            "cases/p/more.json.txt",
            case,
            &["more.json.txt", "end its name in .json"],
        ),
        ("cases/p/1.in", "1", &["1.in", "\"io\": \"stdio\""]),
        ("cases/p/1.out", "1", &["1.out", "no .in file"]),
        (
            "cases/stray.json",
            case,
            &["cases/stray.json", "not in a problem's folder"],
        ),
        (
            "solutions/stray.rs",
            "",
            &["solutions/stray.rs", "not in a problem's folder"],
        ),
        ("solutions/q/s.rs", "", &["solutions/q", "have no cases"]),
        ("cases/q/a.json", case, &["cases/q/problem.json", "missing"]),
    ] {
        doubling()
            .write(path, text)
            .judge()
            .expect_error(pieces)
            .expect("s.rs", "AC AC AC");
    }
    let sandbox = doubling();
    std::os::unix::fs::symlink("nowhere", sandbox.path("cases/p/lost.json")).unwrap();
    sandbox
        .judge()
        .expect_error(&["cases/p/lost.json", "cannot read"]);
    doubling()
        .solution("s.go", "")
        .run(&["test"])
        .expect(0, &["warning: solutions/p/s.go: not judged"]);
}

#[test]
fn running_nothing_is_an_error() {
    Sandbox::new()
        .judge()
        .expect_error(&["no problems", "verdikt new"]);
    Sandbox::doubling()
        .judge()
        .expect_error(&["solutions/p", "no solutions"]);
    let sandbox = doubling();
    sandbox
        .json(&["test", "nonesuch"])
        .expect_error(&["no trial matches `nonesuch`"]);
    sandbox
        .json(&["test", "c/1", "nonesuch"])
        .expect_error(&["`nonesuch`"])
        .expect("s.rs", "AC");
    sandbox
        .json(&["test", "--skip", "p"])
        .expect_error(&["leaves no trial"]);
    fs::remove_file(sandbox.path("cases/p/c.jsonl")).unwrap();
    sandbox.judge().expect_error(&["cases/p", "no cases"]);
    fs::remove_dir_all(sandbox.path("cases")).unwrap();
    sandbox
        .json(&["test", "--root", "."])
        .expect_error(&["no cases/ folder", "verdikt init"]);
}

#[test]
fn a_bad_problem_file_is_named() {
    for (keys, pieces) in [
        (
            json!({"tolerance": 1e6}),
            &["`tolerance`", "from 0 to 0.1"][..],
        ),
        (json!({"tolerance": -1}), &["`tolerance`"]),
        (json!({"timeLimitMS": 5}), &["did you mean `timeLimitMs`?"]),
        (json!({"timeLimitMs": 0}), &["from 1 to"]),
        (
            json!({"compare": "unorderd"}),
            &["did you mean `unordered`?"],
        ),
        (json!({"io": "stdio"}), &["only for \"io\": \"function\""]),
        (json!({"output": {"paramindex": 3}}), &["`paramindex`"]),
    ] {
        doubling()
            .problem(&["n: integer"], "integer", keys)
            .judge()
            .expect_error(&[&["cases/p/problem.json:1: "], pieces].concat());
    }
    doubling()
        .problem(&["n: Graph"], "integer", json!({}))
        .judge()
        .expect_error(&["`Graph` is not supported"]);
    doubling()
        .problem(&["n); evil(: integer"], "integer", json!({}))
        .judge()
        .expect_error(&["letters, digits"]);
    doubling()
        .problem(&["n: integer"], "void", json!({}))
        .judge()
        .expect_error(&["nothing to judge"]);
}

#[test]
fn leetcodes_own_keys_are_tolerated_and_manual_warns() {
    let metadata = json!({"name": "f", "manual": true, "languages": ["cpp"],
        "params": [{"name": "n", "type": "integer", "dealloc": false}], "return": {"type": "integer", "size": 2}});
    doubling()
        .write("cases/p/problem.json", metadata.to_string())
        .run(&["test"])
        .expect(0, &["warning:", "`manual`", "3 passed"]);
}

fn constrained(param: serde_json::Value, input: serde_json::Value) -> Sandbox {
    let sandbox = doubling();
    sandbox.write(
        "cases/p/problem.json",
        json!({"name": "f", "params": [param], "return": {"type": "integer"}}).to_string(),
    );
    sandbox.cases(&[(json!([input]), json!(0))]);
    sandbox
}

#[test]
fn a_case_outside_the_constraints_names_the_parameter_and_the_rule() {
    for (mut param, input, broken) in [
        (
            json!({"type": "integer", "maximum": 5}),
            json!(6),
            r#"`a` is 6, which breaks the constraint `"maximum": 5`"#,
        ),
        (
            json!({"type": "double", "minimum": 0.5}),
            json!(0),
            r#"breaks the constraint `"minimum": 0.5`"#,
        ),
        (
            json!({"type": "string", "maxLength": 1}),
            json!("锁锁"),
            r#"has 2 characters, which breaks the constraint `"maxLength": 1`"#,
        ),
        (
            json!({"type": "string[]", "items": {"pattern": "^[0-9]{4}$"}}),
            json!(["0000", "12"]),
            r#"`a[1]` is "12", which breaks the constraint `"pattern": "#,
        ),
        (
            json!({"type": "character", "enum": ["x"]}),
            json!("y"),
            r#"`"enum": ["x"]`"#,
        ),
        (
            json!({"type": "integer[]", "uniqueItems": true}),
            json!([1, 2, 1]),
            "holds 1 twice",
        ),
        (
            json!({"type": "TreeNode", "minItems": 3}),
            json!([1, null, 2]),
            r#"has 2 items, which breaks the constraint `"minItems": 3`"#,
        ),
    ] {
        param["name"] = json!("a");
        let errors = constrained(param, input).json(&["list"]);
        errors.expect_error(&["cases/p/c.jsonl:1: ", broken]);
    }
}

#[test]
fn impossible_or_misplaced_constraints_are_errors() {
    for (mut param, reason) in [
        (
            json!({"type": "integer", "minimum": 2, "maximum": 1}),
            r#"`"minimum": 2` needs more than `"maximum": 1` allows"#,
        ),
        (
            json!({"type": "integer", "minimum": 3e9}),
            "range of `integer`",
        ),
        (
            json!({"type": "string", "pattern": "^a{4}$", "maxLength": 3}),
            r#"`"pattern": "^a{4}$"` needs more than `"maxLength": 3` allows"#,
        ),
        (
            json!({"type": "string", "pattern": "("}),
            "regular expression",
        ),
        (
            json!({"type": "integer", "enum": [1], "minimum": 2}),
            "no allowed value",
        ),
        (
            json!({"type": "boolean[]", "uniqueItems": true, "minItems": 3}),
            "more than the 2 values",
        ),
        (
            json!({"type": "string[]", "uniqueItems": true, "minItems": 5, "items": {"pattern": "^[ab]{2}$"}}),
            "more than the 4 values",
        ),
        (
            json!({"type": "integer[]", "minimum": 0}),
            "put it under `items`",
        ),
    ] {
        param["name"] = json!("a");
        constrained(param, json!(0))
            .judge()
            .expect_error(&["problem.json:1: ", reason]);
    }
}

#[test]
fn a_case_that_the_validator_refuses_is_an_error_and_is_not_judged() {
    let sandbox = doubling();
    sandbox.write(
        "cases/p/validator.rs",
        r#"pub fn validate(n: i32) -> bool { print!("n is {n}"); n != 2 }"#,
    );
    sandbox
        .rust("t.rs", DOUBLE)
        .judge()
        .expect_error(&["c.jsonl:2: ", "validator refuses", "n is 2"])
        .expect("s.rs", "AC AC");
}
