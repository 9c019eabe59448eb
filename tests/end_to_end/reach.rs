//! A search reaches every size that the constraints allow, or says which it did not.

use serde_json::{Value, json};

use crate::support::Sandbox;

/// A program that crashes if the first number of its input, `n`, is 60 or more.
const FAILS_FROM_60: &str = "assert int(input().split()[0]) < 60\nprint(0)\n";

fn shifts() -> Value {
    json!({
        "format": ["n", "s_1 e_1", "...", "s_n e_n"],
        "constraints": ["1 <= n <= 60", "0 <= s_i < e_i <= 130", "e_i < s_{i+1}"],
    })
}

fn clubs() -> Value {
    json!({
        "format": ["n m", "k_1 p_{1,1} ... p_{1,k_1}", "...", "k_n p_{n,1} ... p_{n,k_n}"],
        "constraints": ["2 <= n <= 60", "1 <= m <= 50", "1 <= k_i, p_{i,j} <= m",
                        "p_{i,j} < p_{i,j+1}", "sum(k) <= 100"],
    })
}

#[test]
fn a_search_reaches_the_largest_size_under_a_chain_and_under_a_shared_total() {
    for keys in [shifts(), clubs()] {
        let sandbox = Sandbox::stdio(keys, &[]);
        sandbox.solution("s.py", FAILS_FROM_60);
        let report = sandbox.json(&[
            "stress",
            "p",
            "--seed",
            "1",
            "--slowest",
            "--shrink-time",
            "0.1",
        ]);
        assert_eq!(report.document["counterexample"]["sizes"]["n"], 60);
    }
}

#[test]
fn new_cases_reach_the_largest_size_under_a_chain_and_under_a_shared_total() {
    for keys in [shifts(), clubs()] {
        let sandbox = Sandbox::stdio(keys, &[]);
        sandbox.solution("s.py", "print(0)\n");
        let run = sandbox.run(&["gen", "p", "--seed", "1", "--count", "3"]);
        run.expect(0, &["added 3 cases", "\"60"]);
    }
}
