//! Whole programs whose input has a `format`.

use serde_json::{Value, json};

use crate::support::{ECHO, Sandbox, assert_has};

/// Each test is a list, and its answer is the greatest item.
fn keys() -> Value {
    json!({
        "multiTest": "t",
        "format": ["n", "a_1 ... a_n"],
        "constraints": ["1 <= t <= 100", "1 <= n <= 1000", "-50 <= a_i <= 50", "sum(n) <= 1000"],
    })
}

/// A program that runs `body` on each test's list `a`. `kept` starts at -99, and outlives a test.
fn program(body: &str) -> String {
    format!(
        "#![allow(unused)]
        fn main() {{
            let text = std::io::read_to_string(std::io::stdin()).unwrap();
            let mut numbers = text.split_whitespace().map(|word| word.parse::<i64>().unwrap());
            let mut kept = -99;
            for _ in 0..numbers.next().unwrap() {{
                let n = numbers.next().unwrap() as usize;
                let a: Vec<i64> = numbers.by_ref().take(n).collect();
                let most = *a.iter().max().unwrap();
                {body}
            }}
        }}"
    )
}

const RIGHT: &str = r#"println!("{most}");"#;
const SKIPS_THIRD: &str = r#"println!("{}", if n > 2 && a[2] > 6 { 0 } else { most });"#;

fn against(wrong: &str, keys: Value) -> Sandbox {
    let sandbox = Sandbox::stdio(keys, &[("1\n1\n5\n", "5\n")]);
    sandbox
        .solution("right.rs", &program(RIGHT))
        .solution("wrong.rs", &program(wrong));
    sandbox
}

fn counterexample(sandbox: &Sandbox) -> Value {
    let report = sandbox.json(&[
        "stress",
        "p",
        "--seed",
        "1",
        "--runs",
        "500",
        "--shrink-time",
        "100",
        "--save",
    ]);
    report.document["counterexample"]["input"]["input"].clone()
}

#[test]
fn a_planted_bug_is_shrunk_to_one_smallest_test_and_saved_as_text() {
    let sandbox = against(SKIPS_THIRD, keys());
    assert_eq!(counterexample(&sandbox), "1\n3\n0 0 7\n");
    assert_has(
        &sandbox.read("cases/p/stress-1.json"),
        &[r#""input": "1\n3\n0 0 7\n""#],
    );
}

#[test]
fn a_bug_that_needs_two_tests_keeps_two() {
    let mut keys = keys();
    keys["constraints"][2] = json!("1 <= a_i <= 50");
    let sandbox = against(r#"kept = kept.max(most); println!("{kept}");"#, keys);
    assert_eq!(counterexample(&sandbox), "2\n1\n2\n1\n1\n");
}

#[test]
fn what_a_generator_made_is_held_to_the_format_and_shrunk() {
    let sandbox = against(SKIPS_THIRD, keys());
    sandbox.write(
        "cases/p/generator.rs",
        r#"fn main() { println!("2\n1\n4\n5\n9 8 20 6 5") }"#,
    );
    assert_eq!(counterexample(&sandbox), "1\n3\n0 0 7\n");

    // With no constraints, only whole tests are known to be safe to drop.
    let bare = json!({"io": "stdio", "multiTest": "t", "format": keys()["format"]});
    sandbox.write("cases/p/problem.json", bare.to_string());
    assert_eq!(counterexample(&sandbox), "1\n5\n9 8 20 6 5\n");

    sandbox.write(
        "cases/p/generator.rs",
        r#"fn main() { println!("1\n3\n9 8") }"#,
    );
    sandbox
        .json(&["stress", "p"])
        .expect_error(&["generator.rs", "line 3 of the input ends where `a_3`"]);
}

#[test]
fn a_wrong_answer_names_its_test_and_shows_that_alone() {
    let input = "4\n2\n11 12\n1\n13\n3\n14 15 16\n3\n17 18 19\n";
    let sandbox = Sandbox::stdio(keys(), &[(input, "12\n13\n16\n19\n")]);
    let report = sandbox.solution("wrong.rs", &program(SKIPS_THIRD)).judge();
    let message = report.message("wrong.rs", 0);
    assert_has(message, &["test 3 of 4", "14 15 16"]);
    assert!(
        !message.contains("11 12") && !message.contains("17 18"),
        "{message}"
    );

    // Here a test has a line for each item, and then one for them all.
    let expected = "11\n12\n11 12\n13\n13\n14\n15\n16\n14 15 16\n17\n18\n19\n17 18 19\n";
    sandbox.cases(&[(json!(input), json!(expected))]);
    for (kept, test) in [("n.min(2)", "test 3 of 4"), ("1", "test 1 of 4")] {
        let body = format!(
            r#"a.iter().for_each(|x| println!("{{x}}")); a[..{kept}].iter().for_each(|x| print!("{{x}} ")); println!();"#
        );
        assert_has(
            sandbox
                .solution("wrong.rs", &program(&body))
                .judge()
                .message("wrong.rs", 0),
            &[test],
        );
    }
}

#[test]
fn no_input_is_drawn_from_a_format_that_a_stored_case_does_not_fit() {
    let sandbox = Sandbox::stdio(json!({"format": ["n", "a"]}), &[]);
    sandbox
        .write("cases/p/1.in", "3\n1 2 3\n")
        .write("cases/p/1.out", "6\n");
    sandbox.solution("a.rs", ECHO).solution("b.rs", ECHO);
    for command in [
        &["stress", "p"][..],
        &["gen", "p"],
        &["bench", "p", "--growth"],
    ] {
        sandbox.run(command).expect(
            2,
            &["1.in: line 2 of the input has `2` after the last value"],
        );
    }
}

#[test]
fn a_stored_case_is_checked_and_reaches_the_program_as_it_is() {
    let untidy = "1\n\n 2\t+3\n004  ";
    let mut exact = keys();
    exact["compare"] = json!("exact");
    let sandbox = Sandbox::stdio(exact, &[(untidy, untidy)]);
    let echo = r#"fn main() { print!("{}", std::io::read_to_string(std::io::stdin()).unwrap()) }"#;
    sandbox
        .solution("echo.rs", echo)
        .judge()
        .expect("echo.rs", "AC");
    sandbox.run(&["stress", "p", "--runs", "1"]).expect(
        0,
        &["line 3 of the input has `+3` where the line should end"],
    );

    sandbox.write("cases/p/x.out", "");
    for (input, fault) in [
        (
            "2\n1\n5\n2\n6 51\n",
            "in test 2, `a_2` is 51, which breaks the constraint `-50 <= a_i <= 50`",
        ),
        (
            "2\n2\n5\n1\n6\n",
            "line 3 of the input ends where `a_2` should come",
        ),
    ] {
        sandbox.write("cases/p/x.in", input).judge().expect_error(&[
            "x.in",
            fault,
            "correct the case",
        ]);
    }
}

#[test]
fn a_mistake_in_the_keys_has_its_place_and_a_remedy() {
    for (key, value, pieces) in [
        (
            "format",
            json!(["n", "a_1 ... a_m"]),
            ["needs `m`", "a_1 ... a_m\n"],
        ),
        ("format", json!([]), ["has no values", "add a line"]),
        (
            "multiTest",
            json!("n"),
            ["`n`, is also in `format`", "remove it from"],
        ),
        (
            "types",
            json!({"a_i": "string"}),
            ["`format` has no `a_i`", "`a`"],
        ),
        (
            "types",
            json!({"n": "double"}),
            ["`n` is used in a subscript", "from `types`"],
        ),
        (
            "types",
            json!({"a": "strng"}),
            ["`strng`", "did you mean `string`?"],
        ),
        (
            "types",
            json!({"a": "int"}),
            [
                "`int`",
                "use one of `long`, `integer`, `double`, `string`, `character`",
            ],
        ),
        (
            "constraints",
            json!(["a_i in '01'"]),
            ["needs a list, not a string", "`['a', 'b']`"],
        ),
        (
            "constraints",
            json!(["a_0 > 1"]),
            ["before the first item of the list", "a_0 > 1\n"],
        ),
    ] {
        let mut keys = keys();
        keys[key] = value;
        against(RIGHT, keys)
            .judge()
            .expect_error(&["problem.json", pieces[0], pieces[1]]);
    }
    against(RIGHT, json!({"multiTest": "t"}))
        .judge()
        .expect_error(&["`multiTest` needs the input's `format`"]);
}

#[test]
fn a_line_break_inside_a_string_of_the_format_is_one_in_the_input() {
    let mut keys = keys();
    keys["format"] = json!(["n\r\na_1 ... a_n\n"]);
    assert_eq!(counterexample(&against(SKIPS_THIRD, keys)), "1\n3\n0 0 7\n");
}

#[test]
fn gen_and_growth_need_no_generator() {
    let sandbox = against(RIGHT, keys());
    let added = sandbox
        .json(&["gen", "p", "--count", "3", "--seed", "1"])
        .document["added"]
        .clone();
    let largest: Value =
        serde_json::from_str(&sandbox.read(added[2]["path"].as_str().unwrap())).unwrap();
    assert!(
        largest["input"].as_str().unwrap().starts_with("1\n1000\n"),
        "{largest}"
    );
    sandbox.judge().expect("right.rs", "AC AC AC AC");

    for (size, largest) in [(&[][..], ("n", 1000)), (&["--size", "t"], ("t", 100))] {
        let report = sandbox.json(&[&["bench", "p", "--growth", "--time", "2"], size].concat());
        let problem = &report.document["problems"][0];
        let reached = &problem["solutions"][0]["growth"]["maxN"];
        assert_eq!(
            (&problem["size"], reached),
            (&json!(largest.0), &json!(largest.1))
        );
    }
}

#[test]
fn a_typed_bound_past_64_bits_is_judged_and_named_by_every_command() {
    let keys = json!({"format": ["n"], "constraints": ["-2^{64} < n < 2^{64}"]});
    let sandbox = Sandbox::stdio(keys, &[("3\n", "3\n")]);
    sandbox
        .solution("a.py", "print(input())\n")
        .solution("b.py", "print(int(input()))\n");
    sandbox.judge().expect("a.py", "AC");
    for command in [
        &["test"][..],
        &["stress", "p", "--time", "1"],
        &["gen", "p"],
    ] {
        sandbox.run(command).expect(
            0,
            &["cases/p/problem.json", "that its type `long` cannot hold"],
        );
    }
}
