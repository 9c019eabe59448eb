//! Checks that a constraint, in any spelling, is read alike for a function and for a whole program.
//!
//! Both problems have the same input: a number `N`, two lists `A` and `B` of that length, and a string `S`.

use std::path::Path;

use super::{function, programs, read};
use crate::model::Value;

/// One constraint, with the ways to say it.
struct Constraint {
    spellings: &'static [&'static str],
    in_function: &'static [&'static str],
    in_program: &'static [&'static str],
}

const CONSTRAINTS: &[Constraint] = &[
    Constraint {
        spellings: &[
            "1 <= A_i <= 10^9",
            "1 <= A[i] <= 10^9",
            "1 ≤ A_{i} ≤ 10^{9}",
            r"$1 \leqq \mathrm{A}_i \leqslant 10^9$",
            r"\(1 \le A_{i} \le 10^{9}\)",
            "1 &le; A<sub>i</sub> &lt;= 10<sup>9</sup>",
            "１ ≦ Ａᵢ ≦ 10⁹",
            "1 <= Ai <= 1e9",
            "1 <= A_i <= 10^9 (1 <= i <= N)",
            "1 <= A[i] <= 10^9 for all 1 <= i <= N",
            "For each i = 1, 2, ..., N, 1 <= A_i <= 10^9.",
            "1 <= A_1, A_2, ..., A_N <= 10^9",
            "A_i is an integer between 1 and 10^9, inclusive.",
            "A_i is an integer such that 1 <= A_i <= 10^9.",
            "Each value of A is in the range [1, 10^9].",
            "A_i は 1 以上 10^9 以下の整数",
            "A 中的元素在 [1, 10^9] 范围内",
        ],
        in_function: &["1 <= A[i] <= 10^9"],
        in_program: &["1 <= A_i <= 10^9"],
    },
    Constraint {
        spellings: &[
            "1 <= |S| <= 2N",
            r"$1 \le \lvert S \rvert \le 2\cdot N$",
            "1 <= S.length <= 2 * N",
            "1 <= len(S) <= 2 × N",
            "The length of S is between 1 and 2N.",
            "S is a string of length between 1 and 2N (inclusive).",
            "S の長さは 1 以上 2N 以下",
            "S 的长度在 1 到 2N 之间",
        ],
        in_function: &["1 <= S.length <= 2 * N"],
        in_program: &["1 <= |S| <= 2 * N"],
    },
    Constraint {
        spellings: &[
            "All values of A are distinct.",
            "A_i are distinct.",
            "A has no duplicates.",
            "A_1, ..., A_N are pairwise distinct.",
            "A_i != A_j (i != j)",
            "A[i] != A[j] if i != j",
            "A_i は相異なる",
            "A 中的所有整数 互不相同",
        ],
        in_function: &["unique(A)"],
        in_program: &["unique(A)"],
    },
    Constraint {
        spellings: &[
            "All pairs (A_i, B_i) are distinct.",
            "(A_i, B_i) != (A_j, B_j) (i != j)",
            "If i != j, then A[i] != A[j] or B[i] != B[j].",
            "i != j ならば (A_i, B_i) != (A_j, B_j)",
        ],
        in_function: &["unique(A[i], B[i])"],
        in_program: &["unique(A, B)"],
    },
    Constraint {
        spellings: &[
            "S consists of lowercase English letters.",
            "`S` consists of lowercase English letters.",
            "S is a string consisting of lowercase English letters.",
            "Each character of S is a lowercase English letter.",
            "S_i is a lowercase letter.",
            "S は英小文字からなる",
            "S 仅由小写英文字母组成",
        ],
        in_function: &[r#"S matches "^[a-z]*$""#],
        in_program: &[r#"S matches "^[a-z]*$""#],
    },
    Constraint {
        spellings: &[
            "S is a string of length N consisting of `o` and `x`.",
            "S is a length-N string consisting of o and x.",
            "`S` is a string consisting of `'o'` and `'x'`, with length `N`.",
            "S は `o`, `x` からなる長さ N の文字列",
        ],
        in_function: &["S.length == N", r#"S matches "^[ox]*$""#],
        in_program: &["|S| == N", r#"S matches "^[ox]*$""#],
    },
    Constraint {
        spellings: &[
            "A_i is a permutation of the integers from 1 to N.",
            "A_1, A_2, ..., A_N is a permutation of 1, 2, ..., N.",
            "(A_1, ..., A_N) は (1, 2, ..., N) の順列",
        ],
        in_function: &["permutation(A[i], 1, N)"],
        in_program: &["permutation(A_i, 1, N)"],
    },
    Constraint {
        spellings: &[
            "A is a permutation of [1, 2, ..., N].",
            "A 是 1 到 N 的一个排列",
        ],
        in_function: &["permutation(A, 1, N)"],
        in_program: &["permutation(A_i, 1, N)"],
    },
    Constraint {
        spellings: &[
            "The sum of A does not exceed 50.",
            "A_1 + A_2 + ... + A_N <= 50",
            "∑_{i=1}^{N} A_i <= 50",
            "A_i の総和は 50 以下",
            "A 的总和不超过 50",
        ],
        in_function: &["sum(A[i]) <= 50"],
        in_program: &["sum(A_i) <= 50"],
    },
    Constraint {
        spellings: &["A_1 < A_2 < ... < A_N", "A[i] < A[i + 1]", "A_i < A_{i+1}"],
        in_function: &["A[i] < A[i + 1]"],
        in_program: &["A_i < A_{i+1}"],
    },
    Constraint {
        spellings: &["A_iB_i <= N(N+1)", "A[i] * B[i] <= N * (N + 1)"],
        in_function: &["A[i] * B[i] <= N * (N + 1)"],
        in_program: &["A_i * B_i <= N * (N + 1)"],
    },
    Constraint {
        spellings: &[
            "All input values are integers.",
            "入力はすべて整数",
            "N is an integer.",
        ],
        in_function: &[],
        in_program: &[],
    },
];

fn read_for_function(spelling: &str) -> (Vec<String>, Vec<String>) {
    let interface = function(
        "N: integer, A: integer[], B: integer[], S: string",
        "integer",
    );
    let list = |values: [i64; 3]| Value::List(values.map(Value::Int).into());
    let input = [
        Value::Int(3),
        list([1, 2, 3]),
        list([2, 2, 1]),
        Value::text("oxo"),
    ];
    let text = format!("Constraints:\n- {spelling}");
    let reading = read(&text, Path::new("paste"), &interface, &[&input]);
    (reading.constraints, reading.unread)
}

fn read_for_program(spelling: &str) -> (Vec<String>, Vec<String>) {
    programs::read(
        r"N/A_1 \ldots A_N/B_1 \ldots B_N/S",
        "3/1 2 3/2 2 1/oxo",
        &[spelling],
    )
}

#[test]
fn every_spelling_is_read_alike_for_a_function_and_a_whole_program() {
    let mut misreadings = Vec::new();
    for constraint in CONSTRAINTS {
        for spelling in constraint.spellings {
            for (kind, (lines, unread), expected) in [
                (
                    "function",
                    read_for_function(spelling),
                    constraint.in_function,
                ),
                ("program", read_for_program(spelling), constraint.in_program),
            ] {
                if lines != expected || !unread.is_empty() {
                    misreadings.push(format!("{spelling} ({kind}): {lines:?}, unread {unread:?}"));
                }
            }
        }
    }
    assert!(misreadings.is_empty(), "{}", misreadings.join("\n"));
}
