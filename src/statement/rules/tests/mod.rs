//! Tests that read a function's statement, and the helpers that the other tests of rules share.

mod programs;
mod spellings;

use std::path::Path;

use serde_json::json;

use crate::import::find_examples_in_text;
use crate::model::{Order, Value};
use crate::problem::Interface;
use crate::statement::function::read_rules as read;
use crate::statement::reading::{Answers, Reading};
use crate::workspace::parse_problem;

fn interface(problem: serde_json::Value) -> Interface {
    parse_problem("p", Path::new("problem.json"), problem.to_string())
        .unwrap()
        .interface
}

/// Parses `name: type, name: type`.
fn params(declared: &str) -> serde_json::Value {
    let params = declared
        .split(", ")
        .filter_map(|param| param.split_once(": "));
    params
        .map(|(name, ty)| json!({"name": name, "type": ty}))
        .collect()
}

pub fn function(declared: &str, returns: &str) -> Interface {
    interface(json!({"name": "f", "params": params(declared), "return": {"type": returns}}))
}

pub fn reading(interface: &Interface, text: &str) -> Reading {
    let examples = find_examples_in_text(text, Path::new("paste"), interface)
        .unwrap()
        .examples;
    let inputs: Vec<&[Value]> = examples.iter().map(|example| &*example.input).collect();
    read(text, Path::new("paste"), interface, &inputs)
}

/// Checks that each of the `sayings` gives these lines, and leaves nothing unread.
#[track_caller]
fn assert_reads(interface: &Interface, sayings: &[&str], lines: &[&str]) {
    for saying in sayings {
        let Reading {
            constraints,
            unread,
            ..
        } = reading(interface, &format!("Constraints:\n{saying}"));
        assert_eq!(
            (constraints, unread),
            (lines.iter().map(|line| line.to_string()).collect(), vec![]),
            "{saying}"
        );
    }
}

#[test]
fn every_markup_gives_the_same_comparison() {
    let sayings = [
        "<ul><li><code>1 &lt;= k &lt;=&nbsp;piles.length &lt;= 2 * 10<sup>5</sup></code>\u{200b}</li></ul>",
        "- `1 <= k <= piles.length <= 2 * 10^5`",
        "* $1 \\le k \\le piles.length \\le 2 \\times 10^{5}$",
        "1 <= k <= piles.length <= 2 * 105",
        "• 1 ≤ k ≤ len(piles) ≤ 2 x 10⁵。",
    ];
    assert_reads(
        &function("piles: integer[], k: integer", "integer"),
        &sayings,
        &["1 <= k <= piles.length <= 2 * 10^5"],
    );
}

#[test]
fn what_a_node_type_ensures_is_not_left_unread() {
    let sayings = [
        "There are no repeated edges and no self-loops.",
        "The graph is connected.",
    ];
    assert_reads(&function("node: GraphNode", "GraphNode"), &sayings, &[]);
    let saying = "`Node.random` is `null` or leads to a node of the list.";
    assert_reads(
        &function("head: RandomListNode", "RandomListNode"),
        &[saying],
        &[],
    );
    let of_list = reading(
        &function("head: ListNode", "ListNode"),
        &format!("Constraints:\n{saying}"),
    );
    assert_eq!(of_list.unread.len(), 1);
}

#[test]
fn powers_are_restored_only_where_the_whole_list_lost_them() {
    let f = function("a: integer, b: integer", "integer");
    assert_reads(
        &f,
        &["-231 <= a <= 231 - 1\n100 <= b <= 1000"],
        &["-2^31 <= a <= 2^31 - 1", "100 <= b <= 1000"],
    );
    assert_reads(&f, &["a <= 104\nb <= 10^4"], &["a <= 104", "b <= 10^4"]);
    assert_reads(&f, &["<ul><li>a &lt;= 104</li></ul>"], &["a <= 104"]);
}

#[test]
fn both_languages_share_their_translations() {
    let f = function(
        "tag: string, rolls: integer[], board: character[][]",
        "integer",
    );
    let table: [(&[&str], &[&str]); 9] = [
        (
            &[
                "`tag` is made up of capital letters and `'-'`.",
                "`tag` 仅由大写字母和 `'-'` 组成。",
            ],
            &[r#"tag matches "^[A-Z\-]*$""#],
        ),
        (
            &[
                "tag has only the digits '2' to '6'",
                "tag 只包含数字 '2' 到 '6'",
            ],
            &[r#"tag matches "^[2-6]*$""#],
        ),
        (
            &[
                "rolls[i] is either 3 or 5.",
                "rolls[i] 要么是 3 ，要么是 5",
                "rolls[i] 不是 3 就是 5",
            ],
            &["rolls[i] in [3, 5]"],
        ),
        (
            &[
                "Each value of rolls is between 1 and 6.",
                "rolls 中的元素在 [1, 6] 范围内",
            ],
            &["1 <= rolls[i] <= 6"],
        ),
        (
            &["rolls has no duplicates.", "rolls 中的所有整数 互不相同"],
            &["unique(rolls)"],
        ),
        (
            &["rolls is strictly decreasing.", "rolls 按严格递减顺序排列"],
            &["unique(rolls)", "descending(rolls)"],
        ),
        (
            &[
                "The sum of rolls does not exceed 70.",
                "rolls 的总和不超过 70",
            ],
            &["sum(rolls[i]) <= 70"],
        ),
        (
            &[
                "rolls is a permutation of [1, 2, ..., 6].",
                "rolls 是 1 到 6 的一个排列",
            ],
            &["permutation(rolls, 1, 6)"],
        ),
        (
            &[
                "There is exactly one 'K' in board.",
                "board 中有且只有一个 'K'",
            ],
            &["count(board[i][j] == 'K') == 1"],
        ),
    ];
    for (sayings, lines) in table {
        assert_reads(&f, sayings, lines);
    }
}

#[test]
fn sizes_are_named_before_their_use_and_conditions_guard() {
    let f = function("boss: integer[]", "integer");
    let lines = [
        "let n = boss.length",
        "2 <= n <= 50",
        "for i >= 1: 0 <= boss[i] < n",
    ];
    let sayings = [
        "2 <= n <= 50\nn = boss.length\n0 <= boss[i] < n for all i >= 1",
        "2 <= n == boss.length <= 50\n对于 i >= 1 ，0 <= boss[i] < n",
    ];
    assert_reads(&f, &sayings, &lines);
}

#[test]
fn the_story_gives_fields_shapes_and_graphs() {
    let f = function("n: integer, links: integer[][]", "integer");
    let stories = [
        "You are given an undirected tree of `n` nodes, where `links[i] = [p_i, q_i]`.\nConstraints:\n`0 <= p_i, q_i < n`",
        "You are given an undirected tree of n nodes, where links[i] = [pi, qi].\nConstraints:\n0 <= pi, qi < n",
        "给你一棵 n 个节点的无向树，其中 links[i] = [pi, qi] 。\n提示：\n0 <= pi, qi < n",
    ];
    for story in stories {
        assert_eq!(
            reading(&f, story).constraints,
            ["let [p, q] = links[i]", "0 <= p, q < n", "tree(n, p, q)"],
            "{story}"
        );
    }
    let floor = reading(
        &function("floor: integer[][]", "integer"),
        "Given an m x n binary grid floor, count its rooms.\nConstraints:\n1 <= m, n <= 9",
    );
    assert_eq!(
        floor.constraints,
        [
            "let m = floor.length",
            "let n = floor[i].length",
            "1 <= m, n <= 9",
            "floor[i][j] in [0, 1]"
        ]
    );
}

#[test]
fn the_first_row_stands_for_a_whole_grid() {
    let lines = [
        "1 <= floor[0].length <= 9",
        "floor[i].length == floor[0].length",
    ];
    assert_reads(
        &function("floor: integer[][]", "integer"),
        &["1 <= floor[0].length <= 9"],
        &lines,
    );
}

#[test]
fn a_size_is_not_given_to_a_list_that_has_only_half_of_the_shape() {
    let f = function("n: integer, moves: string[]", "integer");
    let text = "You are given `n`, the side of an `n x n` grid, and a list `moves`.\nConstraints:\n`1 <= n <= 9`";
    let example = [Value::Int(1), Value::List(vec![Value::text("up")])];
    assert_eq!(
        read(text, Path::new("paste"), &f, &[&example]).constraints,
        ["1 <= n <= 9"]
    );
}

#[test]
fn a_shared_name_is_said_of_each_owner() {
    let method = |name, declared| json!({"name": name, "params": params(declared), "return": {"type": "void"}});
    let methods = [
        method("store", "slot: integer, amount: integer"),
        method("clear", "slot: integer"),
    ];
    let class =
        interface(json!({"classname": "Shelf", "constructor": {"params": []}, "methods": methods}));
    assert_reads(
        &class,
        &["0 <= slot, amount <= 9"],
        &[
            "0 <= store.slot <= 9",
            "0 <= clear.slot <= 9",
            "0 <= store.amount <= 9",
        ],
    );
    let limits = [
        "There are at most 40 calls to store and clear.",
        "store 和 clear 最多被调用 40 次",
    ];
    assert_reads(&class, &limits, &["calls(store, clear) <= 40"]);
    let trees = function("old: TreeNode, new: TreeNode", "integer");
    assert_reads(
        &trees,
        &["Each tree has at most 30 nodes."],
        &["size(old) <= 30", "size(new) <= 30"],
    );
}

#[test]
fn a_later_tree_parameter_may_name_a_node() {
    let text = "Input: top = [2,1,3], low = 1\nOutput: 1\nConstraints:\n0 <= Node.val <= 9\nlow is in the BST.";
    let lines = reading(&function("top: TreeNode, low: TreeNode", "integer"), text).constraints;
    assert_eq!(lines, ["0 <= top.val <= 9", "low in top"]);
}

#[test]
fn parameters_may_be_in_snake_case_or_renamed() {
    assert_reads(
        &function("max_load: integer", "integer"),
        &["1 <= maxLoad"],
        &["1 <= max_load"],
    );
    let text = "Input: weights = [2]\nOutput: 2\nConstraints:\nweights[i] > 0";
    assert_eq!(
        reading(&function("w: integer[]", "integer"), text).constraints,
        ["w[i] > 0"]
    );
}

#[test]
fn what_is_not_understood_is_unread_and_never_tightened() {
    let f = function("tag: string, rolls: integer[]", "integer");
    for line in [
        "tag consists of digits and emoji.",
        "rolls[i] > 0 unless the die is loaded.",
        "rolls is sorted, except for one element.",
        "The words of tag are distinct.",
        "rolls may contain duplicates but is nearly sorted.",
        "The answer always fits in 32 bits.",
    ] {
        let Reading {
            constraints,
            unread,
            ..
        } = reading(&f, &format!("Constraints:\n- {line}"));
        assert_eq!((constraints, unread), (vec![], vec![line.to_owned()]));
    }
    let partly = reading(
        &f,
        "Constraints:\n- `rolls` is sorted and has a lucky number.",
    );
    assert_eq!(partly.constraints, ["sorted(rolls)"]);
    assert_eq!(partly.unread, ["rolls is sorted and has a lucky number."]);
    let story = "Given non-overlapping rolls, count them. You may assume that a winner exists. Dice have dots.";
    assert_eq!(reading(&f, story).unread.len(), 2);
}

#[test]
fn a_line_that_an_example_breaks_is_unread() {
    let text =
        "Input: rolls = [0,4]\nOutput: 1\nConstraints:\n1 <= rolls[i] <= 6\nrolls.length <= 8";
    let Reading {
        constraints,
        unread,
        ..
    } = reading(&function("rolls: integer[]", "integer"), text);
    assert_eq!(
        (constraints, unread),
        (
            vec!["rolls.length <= 8".to_owned()],
            vec!["1 <= rolls[i] <= 6".to_owned()]
        )
    );
}

#[test]
fn what_restricts_nothing_or_follows_the_list_is_passed_over() {
    let sayings = [
        "k > 0\nk is an integer.\nrolls may contain duplicates.\nAnswers within 0.001 are accepted.\nIs one pass enough?",
        "k > 0\nFollow-up: try it with\nk > 5",
        "- k > 0\n\n## Approach\n\n- k > 5",
    ];
    assert_reads(
        &function("k: integer, rolls: integer[]", "integer"),
        &sayings,
        &["k > 0"],
    );
}

/// Checks what each story says about the answer of a function that returns the type beside it.
#[track_caller]
fn assert_answers(expected: Answers, stories: &[(&str, &str)]) {
    for (returns, story) in stories {
        let actual = reading(&function("k: integer", returns), story).answers;
        assert_eq!(actual, expected, "{story}");
    }
}

#[test]
fn the_answer_may_be_unordered_ordered_or_one_of_several() {
    assert_answers(
        Answers {
            order: Order::Unordered,
            ..Answers::default()
        },
        &[
            ("integer[]", "Return the winners in any order."),
            ("integer[]", "你可以按 任意顺序 返回获胜者。"),
            (
                "string[]",
                "---\ntags:\n    - Sort\n---\nReturn the lucky names in any order.",
            ),
        ],
    );
    assert_answers(
        Answers {
            are_several: true,
            ..Answers::default()
        },
        &[
            ("integer[]", "If several teams tie, return any of them."),
            ("string", "如果有多个名字，返回 任意一个 。"),
            ("string", "Example 1:\nHere \"b\" is also a valid answer."),
        ],
    );
    assert_answers(
        Answers {
            order_matters: true,
            ..Answers::default()
        },
        &[("integer[]", "Return the winners in increasing order.")],
    );
}

#[test]
fn similar_words_may_say_nothing_about_the_answer() {
    assert_answers(
        Answers::default(),
        &[
            (
                "integer[]",
                "Roll the dice in any order. Return the scores.",
            ),
            ("string", "If several names tie, return the shortest."),
            ("string[]", "Return all the lucky names."),
            ("integer[]", "Change the rolls, and do not return any copy."),
            (
                "integer[]",
                "Return all the lucky numbers in the range from 1 to k.",
            ),
            (
                "integer[]",
                "Find all the lucky rolls. Return their running sums.",
            ),
            ("integer", "Example 1:\nHere \"b\" is also a valid answer."),
            ("integer", "Return the third score in sorted order."),
        ],
    );
}

#[test]
fn a_stated_error_is_kept_only_if_it_is_tighter_than_the_default() {
    let settings = |returns, story| {
        reading(&function("k: integer", returns), story)
            .settings
            .to_keys()
    };
    for story in [
        "Answers within 10<sup>-6</sup> of the true value will be accepted.",
        "Answers within 10-6 of the true value will be accepted.",
        "与标准答案的误差不超过 `1e-6` 即为正确。",
    ] {
        assert_eq!(
            settings("double[]", story),
            [("tolerance", json!(1e-6))],
            "{story}"
        );
        assert_eq!(settings("integer", story), [], "{story}");
    }
    assert_eq!(
        settings(
            "double",
            "Answers within 0.01 of the true value will be accepted."
        ),
        []
    );
    assert_eq!(
        settings("double", "The points are within 10^-7 of a line."),
        []
    );
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn no_text_panics() {
    const PIECES: &str = "rolls|tag|k|n|u_i|[i]|[|]|(|)|{|}|<=|==|,|,|.|:|'|\"|'a'|`|$|^|_|-|*|1|105|2n|2.10|,000|10k|10-5|...|\n|\n- |<li>|<sub>|</sub>|é| | | |and|or|not|is|in|for|if|may|unique|sorted|consists of|at most|nodes|calls|Given|there is|a|tree|guaranteed|length|range|给你|要么|就是|互不相同|。|rolls[i] = [u_i, v_i]";
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let f = function("tag: string, rolls: integer[][], k: integer", "integer[]");
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let separator = if random.bool() { " " } else { "" };
        let chosen: Vec<&str> = (0..random.usize(..14))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        let text = chosen.join(separator);
        read(
            &format!("{text}\nConstraints:\n{text}"),
            Path::new("paste"),
            &f,
            &[],
        );
    }
}

#[test]
fn braces_among_quoted_characters_are_not_markup() {
    assert_reads(
        &function("s: string", "boolean"),
        &[
            "s consists of parentheses only '()[]{}'.",
            "s 仅由括号 '()[]{}' 组成",
        ],
        &[r#"s matches "^[()\[\]{}]*$""#],
    );
}
