//! LeetCode's `metaData` lists parameters that only its C signatures have. They are left out.

use serde_json::{Value, json};

use crate::support::Sandbox;

fn length_for_c(name: &str) -> Value {
    json!({"name": name, "type": "integer", "lang": "c", "value": "size_1"})
}

fn class_metadata() -> String {
    let list = |name| json!({"name": name, "type": "integer[]"});
    let params = [
        list("more"),
        length_for_c("moreSize"),
        json!({"name": "times", "type": "integer"}),
    ];
    let metadata = json!({
        "classname": "Total",
        "constructor": {"params": [list("nums"), length_for_c("numsSize")]},
        "methods": [{"name": "add", "params": params, "return": {"type": "integer"}}],
        "systemdesign": true,
    });
    metadata.to_string()
}

const TOTAL: &str = "struct Total(i32);
impl Total {
    fn new(nums: Vec<i32>) -> Self { Self(nums.iter().sum()) }
    fn add(&self, more: Vec<i32>, times: i32) -> i32 { self.0 + times * more.iter().sum::<i32>() }
}";

#[test]
fn a_class_is_judged_without_the_parameters_for_c() {
    let sandbox = Sandbox::new();
    sandbox.write("cases/p/problem.json", class_metadata());
    sandbox.cases(&[(
        json!([["Total", "add"], [[[1, 2]], [[3], 2]]]),
        json!([null, 9]),
    )]);
    sandbox.solution("s.rs", TOTAL).judge().expect("s.rs", "AC");
}

#[test]
fn an_imported_class_takes_its_statements_examples() {
    let sandbox = Sandbox::new();
    sandbox
        .write("meta.json", class_metadata())
        .run(&["new", "p", "meta.json"])
        .expect(0, &[]);
    let statement = "Input\n[\"Total\", \"add\"]\n[[[1, 2]], [[3], 2]]\nOutput\n[null, 9]\n";
    sandbox
        .run_with_stdin(&["add", "p"], statement)
        .expect(0, &[]);
    sandbox.solution("s.rs", TOTAL).judge().expect("s.rs", "AC");
}

#[test]
fn a_function_is_judged_without_the_parameters_for_c() {
    let params = [
        json!({"name": "nums", "type": "integer[]"}),
        length_for_c("numsSize"),
    ];
    let metadata = json!({"name": "f", "params": params, "return": {"type": "integer"}});
    let sandbox = Sandbox::new();
    sandbox
        .write("cases/p/problem.json", metadata.to_string())
        .cases(&[(json!([[1, 2]]), json!(3))]);
    sandbox
        .rust("s.rs", "(nums: Vec<i32>) -> i32 { nums.iter().sum() }")
        .judge()
        .expect("s.rs", "AC");
}
