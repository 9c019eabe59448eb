//! The constraints of a problem with a format use the format's names and subscripts.

use super::{EDGES, GRID, LIST, MATRIX, QUERIES, ROWS, TESTS, TREE, TRIANGLE, interface};
use crate::model::Value;
use crate::problem::Interface;

/// A problem whose constraints are checked against the texts of inputs.
struct TextChecker(Interface);

#[track_caller]
fn with_lines(format: &str, lines: &str) -> TextChecker {
    TextChecker(interface(format, lines).unwrap())
}

impl TextChecker {
    #[track_caller]
    fn allows(&self, text: &str) -> &Self {
        assert_eq!(self.0.describe_violation(&[Value::text(text)]), None);
        self
    }

    #[track_caller]
    fn rejects(&self, text: &str, expected_text: &str) {
        let violation = self
            .0
            .describe_violation(&[Value::text(text)])
            .expect("the input should be rejected");
        assert!(violation.contains(expected_text), "{violation}");
    }
}

#[test]
fn subscripts_count_as_the_format_does() {
    with_lines(LIST, "0 <= a_i <= 2n").allows("1 2").rejects(
        "2 0 5",
        "`a_2` is 5 and `n` is 2, which breaks the constraint `0 <= a_i <= 2n`",
    );
    with_lines(LIST, "a_i != i")
        .allows("2 2 1")
        .rejects("2 2 2", "`a_2` is 2");
    with_lines(LIST, "a_1 < a_n")
        .allows("3 1 0 2")
        .rejects("3 1 2 1", "`a_1` is 1 and `a_3` is 1");
    with_lines(LIST, "a_{i} < a_{i+1}")
        .allows("2 1 2")
        .rejects("3 1 2 2", "`a_2` is 2 and `a_3` is 2");
    with_lines(LIST, "for 2 <= i: |a_i| <= 10^{1}")
        .allows("2 99 -10")
        .rejects("2 0 -11", "`a_2` is -11");
    with_lines(LIST, "a_i != a_j")
        .allows("2 1 2")
        .rejects("2 1 1", "`a` holds 1 twice");
    with_lines(LIST, "a_{a_i} == i")
        .allows("2 2 1")
        .rejects("2 2 2", "`a_2` is 2");
    with_lines("n / a_0 ... a_{n-1}", "a_i <= i")
        .allows("2 0 1")
        .rejects("2 1 1", "`a_0` is 1");
    with_lines("n / p_2 ... p_n / a_1 ... a_n", "1 <= p_i < i ; p_i != a_i")
        .allows("2 1 1 2")
        .rejects("2 1 2 1", "`p_2` is 1 and `a_2` is 1");
    with_lines("x_1 x_2 m_a", "x_i <= m_{a}")
        .allows("1 2 2")
        .rejects("1 3 2", "`x_2` is 3 and `m_a` is 2");
    with_lines("s", "|s| <= 2 ; s_1 == 'a'")
        .allows("ab")
        .rejects("ba", r#"`s_1` is "b""#);
}

#[test]
fn tables_and_queries() {
    with_lines(EDGES, "1 <= u < v <= n")
        .allows("2 1 1 2")
        .rejects("2 1 2 2", "`u_1` is 2 and `v_1` is 2");
    with_lines(EDGES, "simple(u_i, v_i)")
        .allows("3 2 1 2 2 3")
        .rejects("3 2 1 2 2 1", "which breaks the constraint `simple");
    with_lines(TREE, "1 <= u_i, v_i <= n ; tree(n, u, v)")
        .allows("3 1 2 3 2")
        .rejects("3 1 2 2 1", "which breaks the constraint `tree");
    with_lines(MATRIX, "a_{i,j} <= i * j")
        .allows("1 2 1 2")
        .rejects("2 1 1 3", "`a_{2,1}` is 3");
    with_lines(GRID, "c_{i,j} in ['.', '#'] ; c_{h,w} == '.'")
        .allows("1 2 #.")
        .rejects("1 2 .#", "`c_{1,2}` is");
    with_lines(ROWS, "sum(k) <= 2 ; a_{i,j} <= k_i")
        .allows("1 2 2 2")
        .rejects("2 1 1 1 2", "`a_{2,1}` is 2 and `k_2` is 1");
    with_lines(TRIANGLE, "d_{i,j} == 10i + j")
        .allows("3 12 13 23")
        .rejects("3 12 13 22", "`d_{2,3}` is 22");
    with_lines(QUERIES, "1 <= l <= r <= n ; x > 5")
        .allows("2 2 1 6 2 1 2")
        .rejects("2 2 1 6 2 2 1", "`l_2` is 2 and `r_2` is 1");
}

#[test]
fn several_tests() {
    with_lines(TESTS, "a_i <= n")
        .allows("1 1 1")
        .rejects("2 1 1 1 2", "in test 2, `a_1` is 2");
    with_lines(TESTS, "1 <= t, n <= 2")
        .allows("2 1 0 1 0")
        .rejects("3 1 0 1 0 1 0", "`t` is 3");
    with_lines(TESTS, "1 <= t")
        .allows("1 0")
        .rejects("0", "`t` is 0");
    with_lines(TESTS, "sum(n) <= 3 ; sum(a) <= 1")
        .allows("2 2 0 1 1 1")
        .rejects("2 2 0 0 2 0 0", "the sum over the tests is 4");
    with_lines("t / s", "sum(|s|^2) <= 5")
        .allows("2 ab c")
        .rejects("2 ab cd", "the sum over the tests is 8");
}
