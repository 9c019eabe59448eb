//! `bless` stores an answer only beside the input that it answers.

use serde_json::json;

use crate::support::Sandbox;

/// Stands in for a user who saves or removes a case's file while the solutions run.
const MEDDLER: &str = r#"fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    match input.split_once(' ') {
        Some(("edit", path)) => std::fs::write(path, input.replacen("edit", "done", 1)).unwrap(),
        Some(("remove", path)) => drop(std::fs::remove_file(path)),
        _ => {}
    }
    println!("{:.4}", input);
}"#;

/// Blesses `1.in`, which is left alone, and `2.in`, which the solution changes in this way.
fn bless_during(change: &str) -> Sandbox {
    let sandbox = Sandbox::stdio(json!({}), &[]);
    let input = format!("{change} {}", sandbox.absolute("cases/p/2.in"));
    sandbox
        .write("cases/p/1.in", "kept")
        .write("cases/p/2.in", input)
        .solution("s.rs", MEDDLER);
    let report = sandbox.let_programs_write().json(&["bless", "p"]);
    assert!(
        !sandbox.path("cases/p/2.out").exists(),
        "{:#}",
        report.document
    );
    assert_ne!(report.status, 0);
    assert_eq!(sandbox.read("cases/p/1.out"), "kept\n");
    sandbox
}

#[test]
fn an_input_that_is_edited_meanwhile_waits_for_the_next_run() {
    let sandbox = bless_during("edit");
    sandbox.run(&["bless", "p"]).expect(0, &[]);
    assert_eq!(sandbox.read("cases/p/2.out"), "done\n");
}

#[test]
fn an_input_that_is_removed_meanwhile_leaves_no_answer() {
    bless_during("remove");
}
