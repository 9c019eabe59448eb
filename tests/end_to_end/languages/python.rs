use serde_json::{Value, json};

use super::{PYTHON, judge};
use crate::support::{Sandbox, assert_has, tool};

/// Judges a solution that returns each expression in turn, where the answer is `expected`.
#[track_caller]
fn check(returns: &str, expected: Value, expressions: &[(&str, &str, &str)]) {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.problem(&["code: string"], returns, json!({"timeLimitMs": 20_000}));
    sandbox.cases(
        &expressions
            .iter()
            .map(|row| (json!([row.0]), expected.clone()))
            .collect::<Vec<_>>(),
    );
    let solution = "def tied(node, link):\n    setattr(node, link, node)\n    return node\n\
                    @cache\ndef down(n):\n    return n and down(n - 1) + 1\n\
                    def f(code):\n    return eval(code)\n";
    let report = judge(sandbox.solution("s.py", solution));
    report.expect(
        "s.py",
        &expressions
            .iter()
            .map(|row| row.1)
            .collect::<Vec<_>>()
            .join(" "),
    );
    for (position, (.., piece)) in expressions
        .iter()
        .enumerate()
        .filter(|(_, row)| row.1 != "AC")
    {
        assert_has(report.message("s.py", position), &[piece]);
    }
}

#[test]
fn an_answer_of_the_wrong_type_is_shown() {
    let rows = [
        ("True", "WA", "true"),
        ("1.0", "WA", "1.0"),
        ("'1'", "WA", "\"1\""),
        ("None", "WA", "null"),
        ("{1}", "WA", "set {1}"),
        ("2 ** 64", "WA", "18446744073709551616"),
        ("inf", "WA", "inf"),
    ];
    check("integer", json!(1), &rows);
    let rows = [
        ("(1,) * 20", "AC", ""),
        ("deque([1] * 20)", "AC", ""),
        ("[1] * 19 + [True]", "WA", "true"),
        ("[1] * 19 + [2 ** 64]", "WA", "18446744073709551616"),
        ("(a := [], a.append(a))[0]", "WA", "holds itself"),
    ];
    check("integer[]", json!(vec![1; 20]), &rows);
}

#[test]
fn a_cycle_is_a_wrong_answer() {
    check(
        "ListNode",
        json!([]),
        &[
            ("None", "AC", ""),
            ("ListNode(1, tied(ListNode(), 'next'))", "WA", "cycle"),
        ],
    );
    check(
        "TreeNode",
        json!([]),
        &[
            ("tied(TreeNode(), 'left')", "WA", "cycle"),
            ("TreeNode(1, 2)", "WA", "links"),
        ],
    );
}

#[test]
fn leetcodes_names_are_there_and_hide_no_built_in() {
    let expressions = [
        "pow(2, 3, 7)",
        "Counter('ab')['a'] * gcd(2, 3) * reduce(xor, [1]) * nsmallest(1, [1])[0]",
        "bisect_left([0, 2], 1) * bisect.bisect([0, 2], 1) * random.randint(1, 1)",
        "array.array('i', [1])[0]",
        "len(ascii_lowercase) // 26 * len(List[int].__args__)",
        // What each version's own limits allow within the usual memory.
        "min(1, down({12: 1, 13: 1, 14: 150_000}.get(sys.version_info.minor, 200_000)))",
    ];
    check(
        "integer",
        json!(1),
        &expressions.map(|code| (code, "AC", "")),
    );
}

#[test]
fn a_module_beside_the_source_is_found_and_hides_no_standard_one() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = Sandbox::doubling();
    sandbox
        .write("cases/p/rules.py", "LEAST = 2")
        .write("cases/p/fractions.py", "raise SystemExit");
    sandbox.write(
        "cases/p/validator.py",
        "import fractions, rules\ndef validate(n): return n >= rules.LEAST",
    );
    judge(sandbox.solution("s.py", "def f(n): return 2 * n"))
        .expect("s.py", "AC AC")
        .expect_error(&["refuses"]);
    assert!(!sandbox.path("cases/p/__pycache__").exists());
}

#[test]
fn a_module_beside_a_solution_is_not_judged_and_is_kept_with_a_baseline() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = Sandbox::doubling();
    sandbox.solution("s.py", "import _factor\ndef f(n): return n * _factor.of()");
    sandbox.solution(
        "_factor.py",
        "import time\ndef of():\n    time.sleep(0.01)\n    return 2",
    );
    sandbox
        .run(&["bench", "-t", "0.1", "--save-baseline", "old"])
        .expect(0, &["Saved 1 ranked solution "]);
    sandbox.solution("_factor.py", "def of(): return 2");
    sandbox
        .run(&["bench", "-t", "0.1", "--baseline", "old"])
        .expect(0, &["as fast as its baseline `old`"]);
}

#[test]
fn a_program_that_recurses_deep_in_little_memory_does_not_crash() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write(
        "cases/p/problem.json",
        r#"{"io": "stdio", "timeLimitMs": 20000, "memoryLimitMb": 64}"#,
    );
    sandbox.cases(&[(json!(""), json!("200000"))]);
    let program = "import sys\nsys.setrecursionlimit(10**6)\n\
        def down(n): return n and down(n - 1) + 1\nprint(down(200_000))";
    sandbox.solution("s.py", program);
    judge(&sandbox).expect(
        "s.py",
        if PYTHON.recursion_is_costly() {
            "MLE"
        } else {
            "AC"
        },
    );
}

#[test]
fn a_python_without_sorted_containers_says_how_to_get_them() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = Sandbox::doubling();
    sandbox.solution("bare.py", "def f(n): return SortedList([2 * n])[0]");
    sandbox.solution(
        "imported.py",
        "import sortedcontainers\ndef f(n): return 2 * n",
    );
    sandbox.solution("typo.py", "def f(n): return m");
    let without_packages = sandbox.wrapper(&format!(
        "exec {} -S \"$@\"",
        tool("VERDIKT_PYTHON", "python3")
    ));
    let report = sandbox.judge_with_own_cache(&[("VERDIKT_PYTHON", &without_packages)]);
    let told = ["bare.py", "imported.py", "typo.py"]
        .map(|file| report.message(file, 0).contains("pip install"));
    assert_eq!(told, [true, true, false]);
}
