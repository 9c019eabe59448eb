//! What every language must do. Each test has few builds, and many cases for each.

use serde_json::{Value, json};

use super::{Language, judge};
use crate::support::{Sandbox, assert_has};

macro_rules! suite {
    ($module:ident: $language:ident, $($extra:ident)*) => {
        suite!(@ $module $language
            every_type_survives_the_round_trip
            every_fault_has_its_verdict
            an_endless_loop_is_tle_and_shows_its_prints
            a_file_from_a_personal_repository_answers_in_place
            a_compile_error_names_the_users_line_or_what_is_missing
            helpers_may_be_written_in_it
            $($extra)*);
    };
    (@ $module:ident $language:ident $($test:ident)*) => {
        mod $module {
            use crate::languages::$language;
            $(#[test]
            fn $test() {
                if !$language.is_missing() {
                    super::$test(&$language);
                }
            })*
        }
    };
}

suite!(rust: RUST,);
suite!(java: JAVA, a_whole_program_is_judged_and_can_check);
suite!(cpp: CPP, a_whole_program_is_judged_and_can_check);
suite!(python: PYTHON, a_whole_program_is_judged_and_can_check);
suite!(pypy: PYPY, a_whole_program_is_judged_and_can_check);

/// Each method that gives back its argument, its type, and values to try.
fn mirrored() -> Vec<(&'static str, &'static str, Value)> {
    let deep_tree: Vec<_> = (0..199_999)
        .map(|slot| if slot % 2 == 0 { Some(slot) } else { None })
        .collect();
    let long: Vec<_> = (-50_000..50_000).collect();
    let reals: Vec<_> = (0..40).map(|n| f64::from(n) / 7.0).collect();
    vec![
        ("integer", "integer", json!([0, i32::MIN, i32::MAX])),
        (
            "wide",
            "long",
            json!([i64::MIN, i64::MAX, (1_i64 << 53) + 1]),
        ),
        ("real", "double", json!([0.1, -2.0, 1e300])),
        ("flag", "boolean", json!([true, false])),
        ("text", "string", json!(["", "a\"\\\n\0b", "é你🦀"])),
        ("letter", "character", json!(["a", "\""])),
        ("numbers", "integer[]", json!([[], [1], long[..100]])),
        ("reals", "double[]", json!([[1.0, 0.5], reals])),
        ("flags", "list<boolean>", json!([[true, false, true]])),
        ("grid", "character[][]", json!([[], [["a", "b"], []]])),
        (
            "rows",
            "list<list<long>>",
            json!([[[i64::MIN], [], vec![i64::MAX; 20]]]),
        ),
        ("words", "list<string>", json!([["", "ü"]])),
        ("tree", "TreeNode", json!([[], [1, null, 2, 3], deep_tree])),
        (
            "forest",
            "list<TreeNode>",
            json!([[[1, 2], [], [3, null, 4]]]),
        ),
        ("chain", "ListNode", json!([[], [1], [1, 1], long])),
        ("chains", "ListNode[]", json!([[[1, 2], [], [3]]])),
        (
            "nested",
            "list<NestedInteger>",
            json!([[], [1, [], [2, [[3]]]]]),
        ),
    ]
}

fn every_type_survives_the_round_trip(language: &Language) {
    let method = |name: &str, params: &[&str], returns: &str| {
        let param = |(index, ty)| json!({"name": format!("x{index}"), "type": ty});
        let params: Vec<_> = params.iter().enumerate().map(param).collect();
        json!({"name": name, "params": params, "return": {"type": returns}})
    };
    let case = |calls: Vec<(&str, Value, Value)>| {
        let calls = [("Mirror", json!([7]), Value::Null)]
            .into_iter()
            .chain(calls);
        let (names, arguments, results): (Vec<_>, Vec<_>, Vec<_>) = calls.collect();
        (json!([names, arguments]), json!(results))
    };
    let mut methods = vec![
        method("note", &["integer"], "void"),
        method("notes", &[], "integer[]"),
        method("greet", &["string"], "string"),
        method("half", &["integer"], "double"),
        method("pick", &["TreeNode", "TreeNode"], "TreeNode"),
    ];
    let mut cases = vec![case(vec![
        ("notes", json!([]), json!([7])),
        ("note", json!([8]), Value::Null),
        ("notes", json!([]), json!([7, 8])),
        ("greet", json!(["Zoë🦀"]), json!("¡Zoë🦀, 你好 4!")),
        ("half", json!([4]), json!(2.0)),
        ("pick", json!([[1, 2, 3, null, null, 4], 3]), json!([3, 4])),
    ])];
    for (name, ty, values) in mirrored() {
        methods.push(method(name, &[ty], ty));
        let calls = values
            .as_array()
            .unwrap()
            .iter()
            .map(|value| (name, json!([value]), value.clone()));
        cases.push(case(calls.collect()));
    }
    let problem = json!({
        "systemdesign": true, "classname": "Mirror", "methods": methods, "timeLimitMs": 20_000,
        "constructor": {"params": [{"name": "first", "type": "integer"}]},
    });
    let sandbox = Sandbox::new();
    sandbox
        .write("cases/p/problem.json", problem.to_string())
        .cases(&cases);
    let id = language.submit(&sandbox, "mirror");
    judge(&sandbox).expect(&id, &vec!["AC"; cases.len()].join(" "));
}

/// A workspace that asks the language's wayward solution for each of these faults.
pub fn wayward(language: &Language, limit_ms: u32, faults: &[&str]) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.problem(
        &["how: string"],
        "integer",
        json!({"timeLimitMs": limit_ms, "memoryLimitMb": 64}),
    );
    sandbox.cases(
        &faults
            .iter()
            .map(|how| (json!([how]), json!(1)))
            .collect::<Vec<_>>(),
    );
    let id = language.file("任性");
    language
        .choose_toolchain(&sandbox)
        .solution(&id, &language.fixture("wayward"));
    (sandbox, id)
}

fn every_fault_has_its_verdict(language: &Language) {
    let thrown_at = language.choose([
        "p/任性.rs:13",
        "p/任性.java:13",
        "std::out_of_range",
        "p/任性.py:13",
    ]);
    let is_costly = language.recursion_is_costly();
    let faults: [(&str, &str, &[&str]); 9] = [
        ("wrong", "WA", &["expected 1, got 2", "printed  «wrong»"]),
        ("throw", "RE", &[thrown_at, "señal", "«throw»"]),
        ("exit", "RE", &["exited with status 0"]),
        if is_costly {
            ("deep", "MLE", &["64 MB"])
        } else {
            ("deep", "AC", &[])
        },
        if is_costly {
            ("endless", "MLE", &["64 MB"])
        } else {
            ("endless", "RE", &["stack overflow"])
        },
        ("large", "AC", &[]),
        ("greedy", "MLE", &["64 MB"]),
        ("flood", "OLE", &["printed more than"]),
        ("none", "AC", &[]),
    ];
    let (sandbox, id) = wayward(language, 20_000, &faults.map(|fault| fault.0));
    let report = judge(&sandbox);
    report.expect(&id, &faults.map(|fault| fault.1).join(" "));
    for (position, (.., pieces)) in faults
        .iter()
        .enumerate()
        .filter(|(_, fault)| fault.1 != "AC")
    {
        assert_has(report.message(&id, position), pieces);
    }
}

fn an_endless_loop_is_tle_and_shows_its_prints(language: &Language) {
    let (sandbox, id) = wayward(language, 300, &["spin", "none"]);
    assert_has(
        judge(&sandbox).expect(&id, "TLE AC").message(&id, 0),
        &["300 ms", "«spin»"],
    );
}

fn a_file_from_a_personal_repository_answers_in_place(language: &Language) {
    let sandbox = Sandbox::new();
    let in_place = json!({"output": {"paramindex": 0, "size": "ret"}});
    sandbox.problem(
        &["values: integer[]", "head: ListNode"],
        "integer",
        in_place,
    );
    sandbox.cases(&[
        (json!([[0, 0, 0], [4, 5]]), json!([4, 5])),
        (json!([[9], []]), json!([9])),
    ]);
    let id = language.submit(&sandbox, "personal");
    judge(&sandbox).expect(&id, "AC WA");
}

fn a_compile_error_names_the_users_line_or_what_is_missing(language: &Language) {
    let (broken, misnamed) = (language.file("broken"), language.file("misnamed"));
    let sandbox = Sandbox::doubling();
    let function = language.choose([
        "impl Solution {\n    pub fn NAME(n: i32) -> i32 { BODY }\n}",
        "class Solution {\n    public int NAME(int n) { return BODY; }\n}",
        "struct Solution {\n    int NAME(int n) { return BODY; }\n};",
        "class Solution:\n    def NAME(self, n): return BODY",
    ]);
    language.choose_toolchain(&sandbox).solution(
        &broken,
        &function.replace("NAME", "f").replace("BODY", "n *"),
    );
    sandbox.solution(
        &misnamed,
        &function.replace("NAME", "g").replace("BODY", "n"),
    );
    let report = judge(&sandbox);
    assert_has(
        report.expect(&broken, "CE").message(&broken, 0),
        &[&format!("solutions/p/{broken}:2:"), "n *"],
    );
    assert_has(
        report.expect(&misnamed, "CE").message(&misnamed, 0),
        &["there is no `", "(it has `g`)"],
    );
}

fn helpers_may_be_written_in_it(language: &Language) {
    let (sandbox, id) = wayward(language, 20_000, &[]);
    let checker = language.choose([
        "fn check(_: String, expected: i32, actual: i32) -> bool { actual >= expected }",
        "public class Judge { static boolean check(String how, int expected, int actual) { return actual >= expected; } }",
        "bool check(const string& how, int expected, int actual) { return actual >= expected; }",
        "def check(how, expected, actual): return actual >= expected",
    ]);
    let validator = language.choose([
        "impl Solution { pub fn validate(how: String) -> bool { !how.is_empty() } }",
        "class Rules { boolean validate(String how) { return !how.isEmpty(); } }",
        "struct Solution { bool validate(auto& how) { return !how.empty(); } };",
        "class Solution:\n    def validate(self, how): return how != ''",
    ]);
    sandbox.write(&format!("cases/p/{}", language.file("checker")), checker);
    sandbox.write(
        &format!("cases/p/{}", language.file("validator")),
        validator,
    );
    sandbox.cases(&[
        (json!(["wrong"]), json!(1)),
        (json!(["none"]), json!(2)),
        (json!([""]), json!(1)),
    ]);
    judge(&sandbox)
        .expect(&id, "AC WA")
        .expect_error(&["c.jsonl:3", "validator refuses"]);
}

fn a_whole_program_is_judged_and_can_check(language: &Language) {
    let sandbox = Sandbox::new();
    let memory_mb = if language.recursion_is_costly() {
        256
    } else {
        64
    };
    let problem = json!({"io": "stdio", "timeLimitMs": 20_000, "memoryLimitMb": memory_mb});
    sandbox.write("cases/p/problem.json", problem.to_string());
    let case = |word: &str, answer: &str| {
        (
            json!(format!("{word}\nunread\n")),
            json!(format!("{answer} 0.5\n")),
        )
    };
    sandbox.cases(&[
        case("café", "café"),
        case("tea", "café"),
        case("throw", "throw"),
        case("endless", ""),
    ]);
    let id = language.submit(&sandbox, "program");
    let report = judge(&sandbox);
    let thrown = language.choose([
        &[][..],
        &["Exception in thread", "solutions/p/program.java:15"],
        &["out_of_range"],
        &[
            "Traceback (most recent call last)",
            "\"solutions/p/program.py\", line 13",
        ],
    ]);
    // PyPy's frames fill the memory before the stack.
    let is_pypy = std::ptr::eq(language, &super::PYPY);
    let (verdicts, endless) = if is_pypy {
        ("AC WA RE MLE", "256 MB")
    } else {
        ("AC WA RE RE", "stack overflow")
    };
    assert_has(
        report.expect(&id, verdicts).message(&id, 2),
        &[thrown, &["señal"]].concat(),
    );
    assert_has(report.message(&id, 3), &[endless]);

    sandbox.write(
        &format!("cases/p/{}", language.file("checker")),
        language.fixture("program"),
    );
    sandbox.cases(&[case("thé", "café"), case("tea", "café")]);
    judge(&sandbox).expect(&id, "AC WA");
}
