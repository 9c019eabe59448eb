//! Every kind of signature and comparison, with Rust solutions.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Sandbox, assert_has};

const TREE: &str = "Option<Rc<RefCell<TreeNode>>>";

fn problem(params: &[&str], returns: &str, keys: Value, cases: &[(Value, Value)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem(params, returns, keys).cases(cases);
    sandbox
}

fn any_value(random: &mut Rng, ty: &str) -> Value {
    let character =
        |random: &mut Rng| [random.char(..), random.char('\0'..='~'), '"', '\\'][random.usize(..4)];
    let small =
        |random: &mut Rng| json!([random.i32(..), i32::MIN, i32::MAX, 0][random.usize(..4)]);
    let element = if ty == "ListNode" {
        Some("integer")
    } else {
        ty.strip_suffix("[]")
    };
    if let Some(element) = element {
        return (0..random.usize(..4))
            .map(|_| any_value(random, element))
            .collect();
    }
    match ty {
        "integer" => small(random),
        "long" => json!([random.i64(..), i64::MIN, i64::MAX][random.usize(..3)]),
        "double" => {
            json!(
                Some(f64::from_bits(random.u64(..)))
                    .filter(|number| number.is_finite())
                    .unwrap_or(5e-324)
            )
        }
        "boolean" => json!(random.bool()),
        "character" => json!(character(random)),
        "string" => json!(
            (0..random.usize(..6))
                .map(|_| character(random))
                .collect::<String>()
        ),
        "NestedInteger" if random.usize(..3) > 0 => small(random),
        "NestedInteger" => any_value(random, "NestedInteger[]"),
        _ => {
            let (mut slots, mut open) = (Vec::new(), 1);
            while open > 0 && slots.len() < 12 {
                let is_node = random.usize(..4) > 0;
                open += if is_node { 1 } else { -1 };
                slots.push(if is_node { small(random) } else { Value::Null });
            }
            while slots.pop_if(|slot| slot.is_null()).is_some() {}
            json!(slots)
        }
    }
}

/// `bless` writes what came back, so the comparison is serde_json's and not the judge's own.
#[test]
fn values_of_every_type_survive_the_trip_to_a_worker_and_back() {
    let scalars = [
        ("integer", "i32"),
        ("long", "i64"),
        ("double", "f64"),
        ("boolean", "bool"),
        ("character", "char"),
        ("string", "String"),
        ("TreeNode", TREE),
        ("ListNode", "Option<Box<ListNode>>"),
        ("NestedInteger", "NestedInteger"),
    ];
    let types: Vec<_> = scalars
        .iter()
        .flat_map(|(ty, rust)| {
            [
                (ty.to_string(), rust.to_string()),
                (format!("{ty}[][]"), format!("Vec<Vec<{rust}>>")),
            ]
        })
        .collect();
    let method = |(index, (ty, _)): (usize, &(String, String))| json!({"name": format!("m{index}"), "params": [{"name": "x", "type": ty}], "return": {"type": ty}});
    let methods: Value = types.iter().enumerate().map(method).collect();
    let bodies: String = types
        .iter()
        .enumerate()
        .map(|(index, (_, rust))| format!("fn m{index}(&self, x: {rust}) -> {rust} {{ x }}\n"))
        .collect();
    let sandbox = Sandbox::new();
    sandbox.write(
        "cases/p/problem.json",
        json!({"classname": "Echo", "constructor": {"params": []}, "methods": methods, "tolerance": 0})
            .to_string(),
    );
    sandbox.solution(
        "s.rs",
        &format!("struct Echo;\nimpl Echo {{\nfn new() -> Self {{ Echo }}\n{bodies}}}"),
    );

    let mut random = Rng::with_seed(7);
    let (mut operations, mut arguments, mut answers) =
        (vec![json!("Echo")], vec![json!([])], vec![Value::Null]);
    for (index, (ty, _)) in types.iter().enumerate().cycle().take(100 * types.len()) {
        answers.push(any_value(&mut random, ty));
        operations.push(json!(format!("m{index}")));
        arguments.push(json!([answers.last()]));
    }
    sandbox
        .write(
            "cases/p/c.json",
            json!({"input": [operations, arguments]}).to_string(),
        )
        .run(&["bless", "p"])
        .expect(0, &[]);
    let blessed: Value = serde_json::from_str(&sandbox.read("cases/p/c.json")).unwrap();
    assert_eq!(blessed["expected"], json!(answers));
    sandbox.judge().expect("s.rs", "AC");
}

#[test]
fn trees_and_lists_may_be_100_000_deep() {
    let chain: Vec<_> = (0..100_000)
        .flat_map(|value| [json!(value), Value::Null])
        .collect();
    let values: Vec<_> = (0..100_000).collect();
    let sandbox = problem(
        &["root: TreeNode", "head: ListNode"],
        "TreeNode",
        json!({"timeLimitMs": 20_000}),
        &[(json!([chain, values]), json!(chain))],
    );
    let function = format!(
        "(root: {TREE}, head: Option<Box<ListNode>>) -> {TREE} {{
            fn depth(node: &{TREE}) -> usize {{ node.as_ref().map_or(0, |node| 1 + depth(&node.borrow().right)) }}
            assert_eq!(depth(&root), std::iter::successors(head.as_deref(), |node| node.next.as_deref()).count());
            root
        }}"
    );
    sandbox.rust("s.rs", &function).judge().expect("s.rs", "AC");
}

#[test]
fn a_tree_with_a_cycle_is_a_wrong_answer() {
    let sandbox = problem(
        &["root: TreeNode"],
        "TreeNode",
        json!({}),
        &[(json!([[1]]), json!([1]))],
    );
    let report = sandbox
        .rust(
            "s.rs",
            &format!("(root: {TREE}) -> {TREE} {{ root.as_ref()?.borrow_mut().left = root.clone(); root }}"),
        )
        .judge();
    assert_has(report.expect("s.rs", "WA").message("s.rs", 0), &["a cycle"]);
}

#[test]
fn a_node_may_be_given_by_its_value() {
    let cases = [
        (json!([[2, 1, 3], 1, 3]), json!(2)),
        (json!([[2, 1, 3], 1, 1]), json!(1)),
        (json!([[2, 1, 3], 1, 3]), json!(3)),
        (json!([[2], 2, 9]), json!(2)),
    ];
    let sandbox = problem(
        &["root: TreeNode", "p: TreeNode", "q: TreeNode"],
        "TreeNode",
        json!({}),
        &cases,
    );
    let function = format!(
        "(root: {TREE}, p: {TREE}, q: {TREE}) -> {TREE} {{
            assert!(Rc::ptr_eq(root.as_ref()?.borrow().left.as_ref()?, p.as_ref()?));
            if p == q {{ p }} else {{ root }}
        }}"
    );
    sandbox
        .rust("s.rs", &function)
        .judge()
        .expect("s.rs", "AC AC WA")
        .expect_error(&["`q` refers to the node 9"]);
}

#[test]
fn an_in_place_answer_is_the_argument() {
    let sandbox = problem(
        &["nums: integer[]"],
        "void",
        json!({}),
        &[(json!([[2, 0, 1]]), json!([0, 1, 2]))],
    );
    sandbox
        .rust("sorts.rs", "(nums: &mut Vec<i32>) { nums.sort() }")
        .rust("idle.rs", "(nums: &mut [i32]) {}")
        .rust("owns.rs", "(nums: Vec<i32>) {}");
    assert_has(
        sandbox
            .judge()
            .expect("sorts.rs", "AC")
            .expect("idle.rs", "WA")
            .expect("owns.rs", "CE")
            .message("owns.rs", 0),
        &["`&mut`"],
    );

    let cases = [2, 1, 4, -1].map(|length| (json!([length, [7, 8, 9]]), json!([7, 8])));
    let sandbox = problem(
        &["n: integer", "nums: integer[]"],
        "integer",
        json!({"output": {"paramindex": 1, "size": "ret"}}),
        &cases,
    );
    let report = sandbox
        .rust("s.rs", "(n: i32, nums: &mut Vec<i32>) -> i32 { n }")
        .judge();
    assert_has(
        report.expect("s.rs", "AC WA WA WA").message("s.rs", 2),
        &["the length 4 for a list of 3"],
    );
}

#[test]
fn a_class_mismatch_names_the_first_wrong_operation() {
    let sandbox = Sandbox::new();
    let number = json!([{"name": "by", "type": "integer"}]);
    let methods = json!([{"name": "addTo", "params": number, "return": {"type": "void"}}, {"name": "total", "params": [], "return": {"type": "long"}}]);
    sandbox.write("cases/p/problem.json", json!({"systemdesign": true, "classname": "Tally", "constructor": {"params": number}, "methods": methods}).to_string());
    let input = json!([["Tally", "total", "addTo", "total"], [[1], [], [2], []]]);
    sandbox.cases(&[
        (input.clone(), json!([null, 1, null, 3])),
        (input, json!([null, 1, null, 4])),
        (json!([["Tally", "totl"], [[1], []]]), json!([null, 1])),
    ]);
    let source = "struct Tally(i64);\nimpl Tally {\nfn new(by: i32) -> Self { Self(by.into()) }\n\
                  fn add_to(&mut self, by: i32) { self.0 += i64::from(by) }\nfn total(&self) -> i64 { self.0 }\n}";
    let report = sandbox.solution("s.rs", source).judge();
    report
        .expect("s.rs", "AC WA")
        .expect_error(&["operation 2", "did you mean `total`?"]);
    assert_has(
        report.message("s.rs", 1),
        &["operation 4, total(): expected 4, got 3"],
    );
}

#[test]
fn floats_match_within_the_tolerance_and_nan_matches_nothing() {
    let cases = [
        (json!([0, 0]), json!(0.5)),
        (json!([0.1, 0.2]), json!(0.30000)),
        (json!([1, 1]), json!(2)),
        (json!([1, 1]), json!(2.001)),
    ];
    let function = "(a: f64, b: f64) -> f64 { (a + b) * (a / a) }";
    let report = problem(&["a: double", "b: double"], "double", json!({}), &cases)
        .rust("s.rs", function)
        .judge();
    assert_has(
        report.expect("s.rs", "WA AC AC WA").message("s.rs", 0),
        &["got NaN"],
    );
    problem(
        &["a: double", "b: double"],
        "double",
        json!({"tolerance": 0.01}),
        &cases,
    )
    .rust("s.rs", function)
    .judge()
    .expect("s.rs", "WA AC AC AC");
}

#[test]
fn order_counts_unless_the_problem_says_otherwise_and_the_hint_names_the_setting() {
    let cases = [
        (json!([[[2, 1], [3]]]), json!([[3], [1, 2]])),
        (json!([[[2, 1], [3]]]), json!([[3], [2, 1]])),
    ];
    let judge = |compare| {
        problem(
            &["a: integer[][]"],
            "integer[][]",
            json!({"compare": compare}),
            &cases,
        )
        .rust("s.rs", "(a: Vec<Vec<i32>>) -> Vec<Vec<i32>> { a }")
        .judge()
    };
    let exact = judge("exact");
    assert_has(
        exact.expect("s.rs", "WA WA").message("s.rs", 0),
        &["only in order", "\"compare\": \"unordered-deep\""],
    );
    assert_has(exact.message("s.rs", 1), &["\"compare\": \"unordered\" "]);
    assert_has(
        judge("unordered")
            .expect("s.rs", "WA AC")
            .message("s.rs", 0),
        &["1 item missing and 1 extra", "- [1,2]", "+ [2,1]"],
    );
    judge("unordered-deep").expect("s.rs", "AC AC");
}

#[test]
fn a_long_wrong_answer_gives_the_place_and_the_count_in_few_lines() {
    let long = |last: char| format!("{}{last}", "x".repeat(5000));
    let grid = |odd: &str| {
        (0..2)
            .map(|row| {
                (0..3000)
                    .map(|column| {
                        if (row, column) == (1, 2500) {
                            odd.to_owned()
                        } else {
                            String::new()
                        }
                    })
                    .collect::<Value>()
            })
            .collect::<Value>()
    };
    let cases = [
        (json!([grid("b")]), grid("a")),
        (json!([grid(&long('b'))]), grid(&long('a'))),
    ];
    let sandbox = problem(&["a: string[][]"], "string[][]", json!({}), &cases);
    let report = sandbox
        .rust("s.rs", "(a: Vec<Vec<String>>) -> Vec<Vec<String>> { a }")
        .judge();
    assert_has(
        report.message("s.rs", 0),
        &[
            "at [1][2500]",
            "1 of 2 positions differs",
            "- 2500 │ \"a\"",
            "+ 2500 │ \"b\"",
        ],
    );
    assert_has(
        report.message("s.rs", 1),
        &[
            "in [1][2500], first difference at character 5000",
            "xxa\"",
            "xxb\"",
        ],
    );
    assert!((0..2).all(|case| report.message("s.rs", case).len() < 1500));
}

fn palindromes(checker: &str) -> Sandbox {
    let sandbox = problem(
        &["s: string"],
        "string",
        json!({"timeLimitMs": 100}),
        &[(json!(["abc"]), json!("a")), (json!(["abb"]), json!("bb"))],
    );
    sandbox.rust("s.rs", "(s: String) -> String { s[2..].to_owned() }");
    sandbox.write(
        "cases/p/checker.rs",
        format!("pub fn check(s: &str, expected: &str, actual: &str) -> bool {{\n{checker}\n}}"),
    );
    sandbox
}

#[test]
fn a_checker_accepts_any_right_answer_and_says_what_is_wrong() {
    let report = palindromes(
        r#"print!("length {}", actual.len()); s.contains(actual) && actual.len() == expected.len()"#,
    )
    .judge();
    assert_has(
        report.expect("s.rs", "AC WA").message("s.rs", 1),
        &["the checker rejects the answer: length 1"],
    );
}

#[test]
fn a_broken_checker_is_an_error_and_never_a_verdict() {
    palindromes(r#"s == "abc" || panic!("oops")"#)
        .judge()
        .expect("s.rs", "AC")
        .expect_error(&["cases/p/checker.rs", "checker.rs:2:", "oops"]);
    palindromes("loop { std::thread::park() }")
        .judge()
        .expect("s.rs", "")
        .expect_error(&["cases/p/checker.rs", "time limit"]);
    palindromes("7")
        .judge()
        .expect("s.rs", "")
        .expect_error(&["cases/p/checker.rs", "does not compile"]);
    palindromes(r#"s == "abc""#)
        .judge()
        .expect("s.rs", "AC")
        .expect_error(&["c.jsonl:2: ", "rejects this case's own `expected`"]);
}
