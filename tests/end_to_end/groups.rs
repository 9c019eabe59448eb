//! Points for groups of cases, and expectations of a score or of one of several verdicts.

use serde_json::{Value, json};

use crate::support::{DOUBLE, Sandbox, WRONG_FOR_TWO};

/// Doubling, where 1 is in no group, 2 is in the file `small`, and 3 and 4 are in the folder `large`.
fn scored(groups: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem(&["n: integer"], "integer", json!({"groups": groups}));
    for (file, n) in [
        ("large-not", 1),
        ("small", 2),
        ("large/a", 3),
        ("large/b", 4),
    ] {
        sandbox.write(
            &format!("cases/p/{file}.json"),
            json!([{"input": [n], "expected": 2 * n}]).to_string(),
        );
    }
    sandbox
}

fn expecting(sandbox: &Sandbox, file: &str, expected: &str, function: &str) {
    sandbox.rust(file, &format!("{function}\n// verdikt: expect {expected}"));
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row[key].clone())
        .collect()
}

#[test]
fn a_group_scores_if_all_of_its_cases_pass() {
    // The columns are in the file's order, which `json!` would not keep.
    let sandbox = scored(json!("GROUPS"));
    let problem = sandbox
        .read("cases/p/problem.json")
        .replace(r#""GROUPS""#, r#"{"small": 30, "large/": 70.5}"#);
    sandbox.write("cases/p/problem.json", problem);
    sandbox
        .rust("a.rs", DOUBLE)
        .rust("b.rs", WRONG_FOR_TWO)
        .rust("c.rs", "(");
    sandbox.rust(
        "d.rs",
        "(n: i32) -> i32 { assert!(n == 2 || n == 3); n * 2 }",
    );
    let table = "  solution  small  large        score\n  a.rs         30   70.5  100.5/100.5\n  \
                 b.rs         WA   70.5   70.5/100.5\n  c.rs         CE     CE      0/100.5\n  d.rs         30     RE     30/100.5\n";
    sandbox.run(&["test"]).expect(1, &[table]);
    let scores = &sandbox.judge().document["scores"];
    assert_eq!(
        scores[1],
        json!({"problem": "p", "solution": "b.rs", "score": 70.5, "most": 100.5})
    );
    assert_eq!(column(scores, "score"), json!([100.5, 70.5, 0, 30]));
}

#[test]
fn no_score_is_given_for_a_part_of_the_cases() {
    let sandbox = scored(json!({"small": 30, "large": 70}));
    sandbox.rust("a.rs", DOUBLE);
    for arguments in [&["test", "large/a"][..], &["test", "--skip", "large/a"]] {
        assert_eq!(
            column(&sandbox.json(arguments).document["scores"], "score"),
            json!([null])
        );
        assert!(
            !sandbox
                .run(arguments)
                .expect(0, &[])
                .stdout
                .contains("score")
        );
    }
    expecting(&sandbox, "b.rs", "score 70", WRONG_FOR_TWO);
    let report = sandbox.write("cases/p/large/b.json", "{").judge();
    assert_eq!(
        column(
            &report.expect_error(&["large/b.json"]).document["scores"],
            "score"
        ),
        json!([null, null])
    );
    assert_eq!(report.document["expectations"][0]["met"], Value::Null);
}

#[test]
fn running_out_of_time_in_one_group_costs_no_other() {
    let sandbox = Sandbox::new();
    sandbox.problem(
        &["n: integer"],
        "integer",
        json!({"timeLimitMs": 200, "groups": {"a": 70, "b": 30}}),
    );
    sandbox.write(
        "cases/p/a.jsonl",
        "{\"input\": [9], \"expected\": 9}\n".repeat(4),
    );
    sandbox.write("cases/p/b.jsonl", r#"{"input": [1], "expected": 1}"#);
    let report = sandbox
        .rust("s.rs", "(n: i32) -> i32 { while n > 1 {} n }")
        .judge();
    assert_eq!(
        report.expect("s.rs", "TLE TLE TLE SKIP AC").document["scores"][0]["score"],
        30
    );
}

#[test]
fn an_expectation_may_be_a_score_or_several_verdicts() {
    let sandbox = scored(json!({"small": 30, "large": 70}));
    let expectations = ["score 70", "score 30", "score 100", "RE|WA", "RE|MLE"];
    for (number, expected) in expectations.iter().enumerate() {
        expecting(&sandbox, &format!("s{number}.rs"), expected, WRONG_FOR_TWO);
    }
    expecting(&sandbox, "t.rs", "TLE|AC", DOUBLE);
    expecting(&sandbox, "u.rs", "TLE|WA", DOUBLE);
    let rows = &sandbox.judge().document["expectations"];
    assert_eq!(
        column(rows, "expect").as_array().unwrap()[..5],
        expectations
    );
    assert_eq!(
        column(rows, "met"),
        json!([true, false, false, true, false, true, false])
    );
    sandbox
        .run(&["test", "--exact", "p::s0.rs::expect-score-70"])
        .expect(0, &["score 70, as it expects"]);
    sandbox
        .run(&["test", "RE|WA"])
        .expect(0, &["RE|WA, as it expects", "1 passed"]);
    let why = [
        "the solution is meant to score 100, but scores 70",
        "small (30): WA",
        "WA p::s2.rs::small/1",
    ];
    sandbox.run(&["test", "s2.rs"]).expect(1, &why);
}

#[test]
fn groups_that_would_mislead_are_errors() {
    for (groups, piece) in [
        (json!({"smal": 1}), "did you mean `small`?"),
        (json!({"large": 1, "large/a": 2}), "would share cases"),
        (json!({"small": -1}), "a number from 0"),
        (json!({"small": "30"}), "a number from 0"),
        (json!(["small"]), "an object"),
    ] {
        scored(groups)
            .rust("s.rs", DOUBLE)
            .judge()
            .expect_error(&["problem.json", piece]);
    }
    let sandbox = Sandbox::doubling();
    expecting(&sandbox, "s.rs", "score 30", DOUBLE);
    sandbox.judge().expect_error(&["s.rs", "add `groups`"]);
}
