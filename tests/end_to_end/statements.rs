//! `verdikt add` on a statement's rules.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_has};

const FILE: &str = "cases/p/problem.json";
const SIGNATURE: &str = r#""name": "f", "params": [{"name": "rolls", "type": "integer[]"}], "return": {"type": "integer[]"}"#;
const STATEMENT: &str = "\
Given a list rolls of distinct integers, return the lucky ones in any order.

Example 1:
Input: rolls = [1,4,2]
Output: [4,2]

Constraints:
1 <= rolls.length <= 104
At least one roll is lucky.
";

fn sandbox(problem: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write(FILE, problem)
        .solution("s.py", "def f(rolls): return rolls\n")
        .write("page.txt", STATEMENT);
    sandbox
}

fn add(sandbox: &Sandbox) -> Value {
    let page = sandbox.absolute("page.txt");
    let output = sandbox
        .command(&["add", "p", &page, "--format", "json"])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(0), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn keys_are_added_and_no_other_byte_changes() {
    let start = format!("\u{feff}{{ // mine\r\n\t{SIGNATURE},\r\n\t\"timeLimitMs\": 900");
    let sandbox = sandbox(&format!("{start} // slow\r\n}}\r\n"));
    let shown = [
        "read 2 constraints\n  1 <= rolls.length <= 10^4\n  unique(rolls)\n",
        "left 1 line unread",
        "added 1 case",
    ];
    sandbox
        .run_with_stdin(&["add", "p"], STATEMENT)
        .expect(0, &shown);
    let added = "\t\"compare\": \"unordered\",\n\t\"constraints\": [\n\t  \"1 <= rolls.length <= 10^4\",\n\
                 \t  \"unique(rolls)\"\n\t],\n\t\"unread\": [\n\t  \"At least one roll is lucky.\"\n\t]\n}\n";
    assert_eq!(
        sandbox.read(FILE),
        format!("{start}, // slow\r\n{}", added.replace('\n', "\r\n"))
    );
}

#[test]
fn a_second_run_changes_nothing_and_deleted_lines_stay_deleted() {
    let sandbox = sandbox(&format!("{{{SIGNATURE}}}"));
    assert_eq!(
        add(&sandbox)["addedKeys"],
        json!(["compare", "constraints", "unread"])
    );
    let written = sandbox.read(FILE);
    let again = add(&sandbox);
    assert_eq!(
        (
            &again["addedKeys"],
            &again["differingKeys"],
            &again["added"]
        ),
        (&json!([]), &json!([]), &json!([]))
    );
    assert_eq!(sandbox.read(FILE), written);

    let edited = written.replace(r#", "unread": ["At least one roll is lucky."]"#, "");
    sandbox.write(FILE, &edited);
    assert_eq!(add(&sandbox)["differingKeys"], json!(["unread"]));
    assert_eq!(sandbox.read(FILE), edited);
}

#[test]
fn the_users_keys_are_kept() {
    let problem =
        format!(r#"{{{SIGNATURE}, "compare": "exact", "constraints": ["rolls[i] > 0"]}}"#);
    let sandbox = sandbox(&problem);
    sandbox
        .run_with_stdin(&["add", "p"], STATEMENT)
        .expect(0, &["kept `compare`, `constraints`"]);
    assert_eq!(sandbox.read(FILE), problem);
}

#[test]
fn stored_cases_vet_the_reading_and_are_weighed_in_any_order() {
    let sandbox = sandbox(&format!("{{{SIGNATURE}}}"));
    let cases =
        json!([{"input": [[1, 4, 2]], "expected": [2, 4]}, {"input": [[3, 3]], "expected": []}]);
    sandbox.write("cases/p/mine.json", cases.to_string());
    let report = add(&sandbox);
    assert_eq!(report["duplicates"][0]["case"], "mine/1");
    assert_eq!(report["constraints"], json!(["1 <= rolls.length <= 10^4"]));
    assert!(report["unread"][1].as_str().unwrap().contains("distinct"));
}

#[test]
fn constraints_need_no_example_and_cases_state_no_rules() {
    let problem = format!("{{{SIGNATURE}}}");
    let sandbox = sandbox(&problem);
    let case = json!({"input": [[1]], "note": "Return them in any order."});
    sandbox
        .run_with_stdin(&["add", "p"], case.to_string())
        .expect(0, &["added 1 case"]);
    sandbox
        .run_with_stdin(&["add", "p"], "Dice have dots.")
        .expect(2, &["found no example"]);
    assert_eq!(sandbox.read(FILE), problem);
    sandbox
        .run_with_stdin(
            &["add", "p"],
            "提示：\n1 <= rolls[i] <= 6\nrolls[i] 是奇数\n",
        )
        .expect(0, &["rolls[i] % 2 != 0", "added `constraints`"]);
}

#[test]
fn a_statement_that_is_silent_about_order_stays_exact_and_the_wrong_answer_names_the_remedy() {
    let sandbox = sandbox(&format!("{{{SIGNATURE}}}"));
    let statement = "Return all the elements reversed.\nInput: rolls = [1,2]\nOutput: [2,1]\n";
    sandbox
        .run_with_stdin(&["add", "p"], statement)
        .expect(0, &["added 1 case"]);
    let report = sandbox.judge();
    assert_has(
        report.expect("s.py", "WA").message("s.py", 0),
        &[r#"set "compare": "unordered" in"#],
    );
}

#[test]
fn the_inner_order_counts_unless_the_statement_frees_it() {
    let judge = |story: &str| {
        let sandbox = Sandbox::new();
        sandbox.problem(&["n: integer"], "integer[][]", json!({}));
        sandbox.solution("s.py", "def f(n): return [[3, 2], [1, 0]]\n");
        let statement = format!("{story}\nInput: n = 4\nOutput: [[0,1],[2,3]]\n");
        sandbox
            .run_with_stdin(&["add", "p"], statement)
            .expect(0, &["added `compare`"]);
        sandbox.judge()
    };
    let report = judge("Return the groups [start, end] in any order.");
    assert_has(
        report.expect("s.py", "WA").message("s.py", 0),
        &["inner lists", "unordered-deep"],
    );
    judge("Neither the order of the answer nor the order within a pair matters.")
        .expect("s.py", "AC");
}

#[test]
fn a_large_case_vets_the_reading_too() {
    let sandbox = sandbox(&format!("{{{SIGNATURE}}}"));
    let long = (0..20_000).collect::<Vec<_>>();
    let repeated = long
        .iter()
        .map(|roll| roll / 2)
        .take(9_000)
        .collect::<Vec<_>>();
    let unique = (0..9_000).collect::<Vec<_>>();
    sandbox.cases(&[unique, repeated, long].map(|rolls| (json!([rolls]), json!([]))));
    let report = add(&sandbox);
    assert_eq!(report["unread"].as_array().unwrap().len(), 3, "{report}");
    assert_eq!(sandbox.json(&["list"]).document["problems"][0]["cases"], 4);
}

#[test]
fn a_tighter_tolerance_is_kept_and_a_near_miss_names_it() {
    let sandbox = Sandbox::new();
    sandbox
        .problem(&["n: integer"], "double", json!({}))
        .solution("s.py", "def f(n): return 0.500005\n");
    let statement =
        "Answers within 10^-6 of the true one are accepted.\nInput: n = 2\nOutput: 0.50000\n";
    sandbox
        .run_with_stdin(&["add", "p"], statement)
        .expect(0, &["added `tolerance`"]);
    let report = sandbox.judge();
    assert_has(
        report.expect("s.py", "WA").message("s.py", 0),
        &["`tolerance` of 1e-6", "more digits"],
    );
}
