use serde_json::json;

use super::{JAVA, judge};
use crate::support::{Sandbox, assert_has};

#[test]
fn an_answer_of_the_wrong_type_or_with_a_cycle_is_shown() {
    if JAVA.is_missing() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.problem(&["n: long"], "ListNode", json!({"timeLimitMs": 20_000}));
    sandbox.cases(&[0, 1, 2, 3, 4, 1_i64 << 40].map(|n| (json!([n]), json!([]))));
    let solution = "class Solution { Object f(int n) {
        ListNode ring = new ListNode(1, new ListNode(2)); ring.next.next = ring.next;
        TreeNode knot = new TreeNode(); knot.left = knot;
        List<Object> bag = new ArrayList<>(); bag.add(bag);
        return new Object[] {null, ring, knot, bag, new TreeSet<>(List.of(5))}[n];
    } }";
    let report = judge(sandbox.solution("s.java", solution));
    report.expect("s.java", "AC WA WA WA WA RE");
    let pieces = [
        "list with a cycle",
        "tree with a cycle",
        "holds itself",
        "TreeSet [5]",
        "does not fit",
    ];
    for (position, piece) in (1..).zip(pieces) {
        assert_has(report.message("s.java", position), &[piece]);
    }
}

#[test]
fn errors_are_in_the_users_terms() {
    if JAVA.is_missing() {
        return;
    }
    let sandbox = Sandbox::doubling();
    sandbox.solution(
        "first.java",
        "class Solution { int f(int n) { return m; } }",
    );
    sandbox.solution(
        "types.java",
        "class Solution { int f(String n) { return 0; } }",
    );
    sandbox.solution(
        "early.java",
        "class Solution {\nstatic int a = 1 / 0; int f(int n) { return a; } }",
    );
    let report = judge(&sandbox);
    let message = report.expect("first.java", "CE").message("first.java", 0);
    let column = |mark| message.lines().find_map(|line| line.find(mark));
    assert!(
        !message.contains("import") && column("^") == column("m; }"),
        "{message}"
    );
    let message = report.expect("types.java", "CE").message("types.java", 0);
    assert_has(
        message,
        &["takes `n` as `string`, but problem.json says `integer`"],
    );
    let message = report
        .expect("early.java", "RE RE RE")
        .message("early.java", 0);
    assert_has(
        message,
        &["ArithmeticException at solutions/p/early.java:2"],
    );
}

#[test]
fn a_method_of_java_21_works_or_is_explained() {
    if JAVA.is_missing() {
        return;
    }
    let sandbox = Sandbox::doubling();
    sandbox.solution(
        "s.java",
        "class Solution { int f(int n) { return 2 * List.of(0, n).getLast(); } }",
    );
    let report = judge(&sandbox);
    match report.results("s.java")[..] {
        [_] => assert_has(
            report.expect("s.java", "CE").message("s.java", 0),
            &["`getLast` needs Java 21"],
        ),
        _ => _ = report.expect("s.java", "AC AC AC"),
    }
}

#[test]
fn a_function_has_preview_features_as_on_leetcode_and_a_program_has_not() {
    if JAVA.is_missing() {
        return;
    }
    // Which features are in preview differs by release, so this asks the JVM for its flags.
    let has_previews = r#"java.lang.management.ManagementFactory.getRuntimeMXBean()
        .getInputArguments().contains("--enable-preview")"#;
    let program = Sandbox::stdio(json!({}), &[("", "false")]);
    let text = format!(
        "class Main {{ public static void main(String[] words) {{ System.out.println({has_previews}); }} }}"
    );
    judge(program.solution("s.java", &text)).expect("s.java", "AC");

    let function = Sandbox::doubling();
    function.solution(
        "s.java",
        &format!("class Solution {{ int f(int n) {{ return {has_previews} ? 2 * n : 0; }} }}"),
    );
    // A pattern in a `switch` is a preview feature from Java 17 to 20.
    let pattern = "class Solution { int f(int n) { return switch ((Object) n) { case Integer m -> 2 * m; default -> 0; }; } }";
    judge(function.solution("pattern.java", pattern))
        .expect("s.java", "AC AC AC")
        .expect("pattern.java", "AC AC AC");
    function.write("verdikt.toml", "[javac]\nflags = ['--release', '17']");
    judge(&function)
        .expect("s.java", "WA WA WA")
        .expect("pattern.java", "CE");
}
