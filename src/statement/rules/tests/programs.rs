//! Tests that read a whole program's statement.

use std::path::Path;

use crate::statement::program::ProgramStatement;

/// Returns the constraints and the unread lines of a list in Markdown. A `/` ends a line of the format or the sample.
pub fn read(format: &str, sample: &str, list: &[&str]) -> (Vec<String>, Vec<String>) {
    let [format, sample] = [format, sample].map(|text| text.replace('/', "\n") + "\n");
    let list: String = list.iter().map(|line| format!("- {line}\n")).collect();
    let text = format!(
        "## Constraints\n{list}## Input\n```\n{format}```\n## Output\nPrint it.\n\
         ## Sample Input 1\n```\n{sample}```\n## Sample Output 1\n```\n0\n```\n"
    );
    let reading = ProgramStatement::parse(&text, Path::new("page"))
        .unwrap()
        .read_rules(None, &[&sample]);
    (reading.constraints, reading.unread)
}

#[track_caller]
fn assert_reads(format: &str, sample: &str, list: &[&str], lines: &[&str]) {
    assert_eq!(
        read(format, sample, list),
        (lines.iter().map(|line| line.to_string()).collect(), vec![])
    );
}

#[test]
fn bounds_are_read_from_tex_in_either_language() {
    let lines = ["2 <= N <= 2 * 10^5", "1 <= A_i <= 10^9"];
    let lists: [&[&str]; 3] = [
        &[
            r"$2 \leq N \leq 2 \times 10^5$",
            r"$1 \le A_i \le 10^{9}$ $(1 \le i \le N)$",
            "All input values are integers.",
        ],
        &[
            r"$2 ≦ N ≦ 2×10^5$",
            r"$1 \le A_1, \ldots, A_N \le 10^9$",
            "入力はすべて整数",
        ],
        &[
            r"$N$ is an integer between $2$ and $2 \times 10^5$, inclusive.",
            r"$A_i$ は $1$ 以上 $10^9$ 以下の整数",
        ],
    ];
    for list in lists {
        assert_reads(r"N/A_1 \ldots A_N", "2/5 7", list, &lines);
    }
}

#[test]
fn relations_between_items_are_read() {
    let (format, sample) = (r"N/A_1 \ldots A_N", "3/1 2 3");
    assert_reads(
        format,
        sample,
        &[r"$1 \le A_1 < A_2 < \ldots < A_N \le 99$"],
        &["1 <= A_i <= 99", "A_i < A_{i+1}"],
    );
    assert_reads(
        format,
        sample,
        &[r"$A_1,A_2,...,A_N$ is a permutation of $1,2,...,N$."],
        &["permutation(A_i, 1, N)"],
    );
    assert_reads(
        format,
        sample,
        &[r"$A_i \neq A_j$ $(i \neq j)$"],
        &["unique(A)"],
    );
    assert_reads(
        format,
        sample,
        &[r"$A_1 + \ldots + A_N \le 50$"],
        &["sum(A_i) <= 50"],
    );
}

#[test]
fn a_string_has_its_length_and_its_letters() {
    let lines = ["|S| == N", r#"S matches "^[01]*$""#];
    assert_reads(
        "N/S",
        "3/101",
        &["$S$ is a string of length $N$ consisting of `0` and `1`."],
        &lines,
    );
    assert_reads(
        "N/S",
        "3/101",
        &["$S$ は `0`, `1` からなる長さ $N$ の文字列"],
        &lines,
    );
}

#[test]
fn a_graph_is_known_by_the_bounds_on_its_ends() {
    let list = ["The given graph is a tree.", r"$1 \le u_i, v_i \le N$"];
    let lines = ["1 <= u_i, v_i <= N", "tree(N, u_i, v_i)"];
    assert_reads(
        r"N/u_1 v_1/\vdots/u_{N-1} v_{N-1}",
        "3/1 2/2 3",
        &list,
        &lines,
    );
}

#[test]
fn a_sum_over_the_tests_is_read() {
    let format = "T\n```\nEach case is:\n```\nN";
    for scope in ["all test cases", "the $T$ test cases"] {
        let rule = format!("The sum of $N$ over {scope} is at most $100$.");
        assert_reads(format, "2/4/5", &[&rule], &["sum(N) <= 100"]);
    }
}

#[test]
fn a_guard_may_list_the_values_of_its_index() {
    for guard in [r"1 \le i \le N", r"i = 1, 2, \ldots, N"] {
        let rule = format!(
            "$S_i$ is a string of length 2 consisting of lowercase English letters $({guard})$."
        );
        let lines = ["|S_i| == 2", r#"S_i matches "^[a-z]*$""#];
        assert_reads(r"N/S_1/\vdots/S_N", "2/ab/cd", &[&rule], &lines);
    }
}

#[test]
fn a_parity_is_kept_when_the_rest_of_its_sentence_is_unread() {
    let rule = "$N$ is an odd number between 3 and 9, counting the posts.";
    let (lines, unread) = read("N", "5", &[rule]);
    assert!(lines.contains(&"N % 2 != 0".to_owned()), "{lines:?}");
    assert_eq!(unread.len(), 1);
}

#[test]
fn a_rule_that_is_not_understood_or_that_a_sample_breaks_is_left_unread() {
    let (lines, unread) = read(
        "N K",
        "5 9",
        &[r"$K \le N$", r"$1 \le N \le 9$", "A lucky $K$ exists."],
    );
    assert_eq!(lines, ["1 <= N <= 9"]);
    assert_eq!(unread, ["K <= N", "A lucky K exists."]);
}

#[test]
fn a_number_may_have_gaps() {
    assert_reads(
        "N K",
        "5 9",
        &[r"$N \le 1 \ 000 \ 000$", r"$K \le 2{,}000$"],
        &["N <= 1000000", "K <= 2000"],
    );
}

#[test]
fn the_bounds_for_a_partial_score_are_no_constraints() {
    assert_reads(
        "N",
        "5",
        &["$N \\le 99$\n## Partial Score", r"$N \le 9$"],
        &["N <= 99"],
    );
}

#[test]
fn a_number_past_64_bits_is_a_string_of_digits() {
    assert_reads(
        "N",
        "123",
        &[r"$1 \le N < 10^{100}$"],
        &["1 <= |N| <= 100", r#"N matches "^[1-9][0-9]*$""#],
    );
    let lines = [
        "1 <= |A_i| <= 20",
        r#"A_i matches "^(0|[1-9][0-9]*)$""#,
        r#"|A_i| <= 19 or A_i matches "^10*$""#,
    ];
    assert_reads(
        r"N/A_1 \ldots A_N",
        "2/0 10000000000000000000",
        &[r"$0 \le A_i \le 10^{19}$"],
        &lines,
    );
    assert_reads(
        "N",
        "123",
        &[r"$1 \le N \le 10^{18}$"],
        &["1 <= N <= 10^18"],
    );
    let (lines, unread) = read("L R", "1 2", &[r"$1 \le L \le R < 10^{30}$"]);
    assert_eq!((lines.len(), unread.len()), (4, 1));
}

#[test]
fn a_permutation_that_only_the_story_speaks_of_is_read_or_named() {
    let with_story = |story: &str| {
        read(
            r"N/P_1 \ldots P_N",
            "3/1 3 2",
            &[&format!("$N \\le 9$\n## Problem Statement\n{story}")],
        )
    };
    for story in [
        r"You are given a permutation $P$ of $(1,2,\ldots,N)$. Sort it.",
        r"You are given a permutation $P=(P_1,\ldots,P_N)$ of $(1,\ldots,N)$.",
        r"We have a permutation of $1,2,\ldots,N$: $P_1, \ldots, P_N$.",
    ] {
        let (lines, unread) = with_story(story);
        assert_eq!(
            (lines.last().unwrap().replace("_i", ""), unread),
            ("permutation(P, 1, N)".to_owned(), vec![])
        );
    }
    assert_eq!(
        with_story("You are given a permutation of the cards.")
            .1
            .len(),
        1
    );
    for story in [
        "Print a permutation of the cards.",
        "There exists a permutation $x$ that sorts the cards.",
    ] {
        assert_eq!(with_story(story), (vec!["N <= 9".to_owned()], vec![]));
    }
}

#[test]
fn a_list_may_be_called_like_an_index() {
    let list = [r"$1 \le x \le 9$", r"$1 \le i \le N$"];
    let (lines, _) = read(r"N/query_1/\vdots/query_N/1 i/2 x", "2/1 2/2 5", &list);
    assert!(lines.len() <= list.len());
}

#[test]
fn a_guard_that_leaves_items_out_is_kept() {
    let (format, sample) = (r"N/A_1 \ldots A_N", "3/9 1 2");
    assert_reads(
        format,
        sample,
        &[r"$A_i < i$ $(2 \le i \le N)$"],
        &["for 2 <= i <= N: A_i < i"],
    );
    assert_reads(
        format,
        sample,
        &[r"$A_i < i$ for $2 \le i \le N$, and $A_1 = 9$."],
        &["for 2 <= i <= N: A_i < i", "A_1 == 9"],
    );
}

#[test]
fn what_would_be_read_as_another_rule_is_left_unread() {
    for line in [
        r"$A_1, \ldots, A_N, B_1, \ldots, B_N$ are distinct.",
        r"$A_i < B_j$ $(i \neq j)$, $A_i > 0$ $(i = j)$",
    ] {
        let (lines, unread) = read(r"N/A_1 \ldots A_N/B_1 \ldots B_N", "2/1 2/3 4", &[line]);
        assert_eq!((lines, unread.len()), (vec![], 1), "{line}");
    }
}
