//! A `pattern` means what it does in JSON Schema, whose dialect is JavaScript's.

use serde_json::json;

use crate::support::Sandbox;

const BRACKETS: &str = r"^[()[\]{}]*$";

fn constrained_by(pattern: &str) -> Sandbox {
    let param = json!({"name": "s", "type": "string", "pattern": pattern});
    let problem = json!({"name": "f", "params": [param], "return": {"type": "boolean"}});
    let sandbox = Sandbox::new();
    sandbox.write("cases/p/problem.json", problem.to_string());
    sandbox.rust(
        "s.rs",
        r#"(s: String) -> bool { assert!(!s.contains("[]")); true }"#,
    );
    sandbox
}

#[test]
fn a_class_has_no_nesting_and_no_set_operations() {
    let mut misread = Vec::new();
    for (pattern, allowed, refused) in [
        (BRACKETS, "([]{})", "(a)"),
        (r"^[[]+$", "[[", "]"),
        (r"^[^[\]]+$", "ab", "a["),
        (r"^[[:alpha:]+$", "[:pal", "z"),
        (r"^[a&&b]+$", "a&b", "c"),
        (r"^[a~~b]+$", "a~b", "c"),
        (r"^[+--]+$", "+,-", "."),
        (r"^[^]$", "\n", "ab"),
        (r"^a[]?$", "a", "a]"),
    ] {
        let sandbox = constrained_by(pattern);
        sandbox.cases(&[
            (json!([allowed]), json!(true)),
            (json!([refused]), json!(true)),
        ]);
        let errors = sandbox.json(&["list"]).errors();
        if errors.len() != 1 || !errors[0].starts_with("cases/p/c.jsonl:2:") {
            misread.push((pattern, errors));
        }
    }
    assert!(misread.is_empty(), "{misread:#?}");
}

#[test]
fn stress_draws_the_brackets_in_a_class() {
    let report = constrained_by(BRACKETS).json(&["stress", "p", "--seed", "1"]);
    assert_eq!(
        report.document["counterexample"]["input"]["s"], "[]",
        "{:#}",
        report.document
    );
}
