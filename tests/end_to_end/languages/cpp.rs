use std::os::unix::fs::PermissionsExt;
use std::{env, fs};

use serde_json::json;

use super::conformance::wayward;
use super::{CPP, judge};
use crate::support::{Sandbox, assert_has};

#[test]
fn a_bad_access_is_no_stack_overflow_and_a_static_array_is_memory() {
    if CPP.is_missing() {
        return;
    }
    let (sandbox, id) = wayward(&CPP, 20_000, &["null", "static"]);
    assert_has(
        judge(&sandbox).expect(&id, "RE MLE").message(&id, 0),
        &["segmentation fault", "«null»"],
    );
}

#[test]
fn an_edit_to_a_header_of_a_header_is_judged() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = Sandbox::doubling();
    sandbox.solution(
        "s.cpp",
        "#include \"../../shared/outer.h\"\nint f(int n) { return factor * n; }",
    );
    sandbox.write(
        "shared/outer.h",
        "#pragma once\n#include \"inner.h\"\nstruct TreeNode {};",
    );
    for (factor, verdicts) in [(2, "AC AC AC"), (3, "WA WA WA")] {
        sandbox.write(
            "shared/inner.h",
            format!("#include \"outer.h\"\nconst int factor = {factor};"),
        );
        judge(&sandbox).expect("s.cpp", verdicts);
    }
}

#[test]
fn quick_linkers_that_do_not_work_are_passed_over() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = Sandbox::stdio(json!({}), &[("", "")]);
    for linker in ["bin/ld.mold", "bin/ld.lld", "bin/ld.gold"] {
        sandbox.write(linker, "#!/bin/sh\nexit 1\n");
        fs::set_permissions(sandbox.path(linker), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", sandbox.absolute("bin"), env::var("PATH").unwrap());
    sandbox.solution("s.cpp", "int main() {}");
    sandbox
        .judge_with_own_cache(&[("PATH", &path)])
        .expect("s.cpp", "AC");
}

#[test]
fn a_cycle_is_a_wrong_answer_and_nodes_for_local_use_are_passed_over() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.problem(&["head: ListNode"], "ListNode", json!({}));
    sandbox.cases(&[(json!([[1]]), json!([1])), (json!([[1, 2, 3]]), json!([1]))]);
    let solution = "#ifdef LOCAL\nstruct ListNode {};\n#endif\n\
                    ListNode* f(ListNode* head) { if (head->next) head->next->next = head->next; return head; }";
    let report = judge(sandbox.solution("s.cpp", solution));
    assert_has(
        report.expect("s.cpp", "AC WA").message("s.cpp", 1),
        &["a linked list with a cycle"],
    );
}

#[test]
fn an_answer_in_place_must_not_be_a_copy() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.problem(
        &["values: integer[]"],
        "void",
        json!({"output": {"paramindex": 0}}),
    );
    sandbox
        .cases(&[(json!([[1]]), json!([1]))])
        .solution("s.cpp", "void f(vector<int> values) {}");
    assert_has(
        judge(&sandbox).expect("s.cpp", "CE").message("s.cpp", 0),
        &["take `values` by reference"],
    );
}

#[test]
fn a_lambda_may_call_itself_through_this() {
    if CPP.is_missing() {
        return;
    }
    let solution = "int f(int n) {
        int total = 0;
        auto count = [&](this auto&& count, int left) {
            if (left == 0) return;
            total += [](this const auto& one, int k) -> int { return k ? one(k - 1) : 1; }(3);
            count(left - 1);
        };
        function<void(int)> erased = count;
        count(n), erased(n);
        return total;
    }";
    judge(Sandbox::doubling().solution("s.cpp", solution)).expect("s.cpp", "AC AC AC");
}

#[test]
fn a_lambda_may_use_a_variable_length_array() {
    if CPP.is_missing() {
        return;
    }
    let solution = "int f(int n) {
        long long cube[n + 1][3][n + 2];
        int sums[n + 1];
        memset(cube, -1, sizeof cube);
        auto fill = [&](this auto&& fill, int i) -> void {
            cube[i][2][n - i + 1] = sums[i] = 2 * i;
            if (i) [&] { fill(i - 1), cube[i][1][0] += 3; }();
        };
        fill(n);
        long long* flat = &cube[0][0][0];
        int untouched = count(flat, flat + sizeof cube / sizeof *flat, -1);
        bool is_laid_out = cube[0][2][n + 1] == 0 && untouched == 3 * (n + 1) * (n + 2) - 2 * n - 1;
        return is_laid_out && cube[n][1][0] == 2 && cube[n][2][1] == sums[n] ? sums[n] : -1;
    }";
    judge(Sandbox::doubling().solution("s.cpp", solution)).expect("s.cpp", "AC AC AC");
}

#[test]
fn what_only_clang_compiles_passes_or_says_so() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = Sandbox::doubling();
    let bodies = [
        (
            "size.cpp",
            "return [&] { return 2 * sizeof a / sizeof a[0]; }();",
        ),
        (
            "hidden.cpp",
            "int b[n]; { vector<int> b{2}; return [&] { return a[0][0] = n * b[0]; }(); }",
        ),
    ];
    for (id, body) in bodies {
        sandbox.solution(id, &format!("int f(int n) {{ int a[n][n]; {body} }}"));
    }
    let report = judge(&sandbox);
    for (id, _) in bodies {
        if report.results(id)[0]["verdict"] == "CE" {
            assert_has(report.message(id, 0), &["VERDIKT_CXX=clang++"]);
        } else {
            report.expect(id, "AC AC AC");
        }
    }
}

#[test]
fn a_number_that_a_floating_parameter_cannot_hold_is_refused() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.problem(&["x: double", "n: long"], "boolean", json!({}));
    let inputs = [
        json!([0.1, 1_i64 << 60]),
        json!([1e300, 1]),
        json!([1e-300, 1]),
        json!([1, (1_i64 << 53) + 1]),
    ];
    sandbox.cases(&inputs.map(|input| (input, json!(true))));
    let report = judge(sandbox.solution("s.cpp", "bool f(float x, double n) { return true; }"));
    assert_has(
        report.expect("s.cpp", "AC RE RE RE").message("s.cpp", 3),
        &["9007199254740993 does not fit"],
    );
}

#[test]
fn an_overloads_argument_is_not_narrowed_to_an_alias() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.problem(&["n: long"], "boolean", json!({}));
    sandbox.cases(&[1, 1_i64 << 40].map(|n| (json!([n]), json!(true))));
    let overloads = "bool f(Count n) { return true; } bool f() { return true; }";
    sandbox.solution(
        "global.cpp",
        &format!("typedef unsigned Count; struct Solution {{ {overloads} }};"),
    );
    sandbox.solution(
        "inner.cpp",
        &format!("class Solution {{ using Count = long long; public: {overloads} }};"),
    );
    judge(&sandbox)
        .expect("global.cpp", "AC RE")
        .expect("inner.cpp", "AC AC");
}
