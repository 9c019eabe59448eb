//! Each form of the language allows and rejects the inputs that it should, and describes the violation.

use serde_json::{Value as Json, json};

use super::{GRAPH, GRID, InputChecker, LIST, STACK, interface};

#[track_caller]
fn with_lines(signature: &str, lines: &str) -> InputChecker {
    InputChecker(interface(signature, lines).unwrap())
}

#[test]
fn bounds_and_arithmetic() {
    with_lines(LIST, "1 <= k <= a.length <= 10^5")
        .allows("[[5],1]")
        .rejects(
            "[[5],2]",
            "`k` is 2 and `a` has 1 item, which breaks the constraint `1 <= k",
        );
    with_lines(LIST, "k == -7 / 2 + -7 % 2")
        .allows("[[],-3]")
        .rejects("[[],-4]", "`k` is -4");
    with_lines(LIST, "k <= min(a.length, 2) * max(1, abs(0 - 3))")
        .allows("[[1,1,1],6]")
        .rejects("[[1,1,1],7]", "`k` is 7");
    with_lines(LIST, "k in a")
        .allows("[[1,2],2]")
        .rejects("[[1,2],3]", "`k` is 3");
}

#[test]
fn indices() {
    with_lines(LIST, "-2^31 < a[i], k")
        .allows("[[-2147483647],0]")
        .rejects("[[0,-2147483648],0]", "`a[1]` is -2147483648");
    with_lines(LIST, "a[i] != a[i + 1]")
        .allows("[[1,2,1],0]")
        .rejects("[[1,2,2],0]", "`a[1]` is 2 and `a[2]` is 2");
    with_lines(LIST, "a[i - 1] < 5")
        .allows("[[],0]")
        .rejects("[[0,5],0]", "`a[1]` is 5");
    with_lines(LIST, "a[i] != a[j]")
        .allows("[[1,2],0]")
        .rejects("[[1,2,1],0]", "`a` holds 1 twice");
    with_lines(LIST, "a[i] + a[j] != 4")
        .allows("[[2,1],0]")
        .rejects("[[1,2,3],0]", "`a[0]` is 1 and `a[2]` is 3");
    with_lines(LIST, "a[k] == 0")
        .allows("[[1,0],1]")
        .rejects("[[1,0],0]", "`a[0]` is 1");
    with_lines(LIST, "for 1 <= i < k: a[i] < i")
        .allows("[[9,0,1,9],3]")
        .rejects("[[9,1],3]", "`a[1]` is 1");
    with_lines(LIST, "a[i] == -1 or 0 < a[i] < k")
        .allows("[[-1,1],2]")
        .rejects("[[0],2]", "`a[0]` is 0");
    with_lines(LIST, "k not in [1, 2] and a[i] in [0, k]")
        .allows("[[0,3],3]")
        .rejects("[[],2]", "`k` is 2");
    with_lines("a: integer[], b: integer[]", "1 <= a[i], b[i]")
        .allows("[[1],[1,1]]")
        .rejects("[[1],[1,0]]", "`b[1]` is 0");
    with_lines("a: integer[], b: integer[]", "a[i] < b[j]")
        .allows("[[1,2],[3]]")
        .rejects("[[1,3],[4,3]]", "`a[1]` is 3");
    with_lines("a: integer[], b: integer[]", "a[i] != b[j]")
        .allows("[[1,2],[3]]")
        .rejects("[[1,3],[3]]", "`a[1]` is 3");
}

#[test]
fn aggregates_and_properties() {
    with_lines(LIST, "k <= sum(a) <= 9")
        .allows("[[4,5],9]")
        .rejects("[[5,5],0]", "the sum in `a` is 10");
    with_lines(LIST, "a[i] < sum(a[i])")
        .allows("[[1,1],0]")
        .rejects("[[1,0],0]", "the sum in `a` is 1");
    with_lines(LIST, "count(a[i] == 2) == 1")
        .allows("[[1,2],0]")
        .rejects("[[2,2],0]", "the count in `a` is 2");
    with_lines(LIST, "max(a) <= k")
        .allows("[[],0]")
        .rejects("[[1,3],2]", "the maximum in `a` is 3");
    with_lines(LIST, "sorted(a)")
        .allows("[[1,1,2],0]")
        .rejects("[[2,1],0]", "`a` has 2 before 1");
    with_lines(LIST, "descending(a) and unique(a)")
        .allows("[[2,1],0]")
        .rejects("[[2,2],0]", "holds 2 twice");
    with_lines(LIST, "permutation(a, 1, k)")
        .allows("[[2,1],2]")
        .rejects("[[2,1],3]", "`a` has 2 items");
}

#[test]
fn graphs() {
    with_lines(LIST, "tree(a)")
        .allows("[[-1,2,0],0]")
        .rejects("[[-1,2,1],0]", "closes a cycle");
    with_lines(GRAPH, "n == e[i].length == 2")
        .allows("[2,[]]")
        .rejects("[3,[]]", "`n` is 3");
    with_lines(GRAPH, "let [u, v] = e[i] ; u != v")
        .allows("[2,[[0,1]]]")
        .rejects("[2,[[0,1,2]]]", "`e[0]` has 3 items");
    with_lines(GRAPH, "let [u, v] = e[i] ; 1 <= u, v ; tree(n, u, v)")
        .allows("[3,[[1,2],[3,2]]]")
        .rejects("[3,[[1,2]]]", "in 2 parts");
    with_lines(GRAPH, "let [u, v] = e[i] ; connected(n, u, v)")
        .allows("[2,[[0,1],[1,0]]]")
        .rejects("[3,[[0,1],[1,0]]]", "2 parts");
    with_lines(GRAPH, "let [u, v] = e[i] ; simple(u, v)")
        .allows("[3,[[0,1],[1,2]]]")
        .rejects("[2,[[0,1],[1,0]]]", "1 and 0 twice");
    with_lines(GRAPH, "acyclic(e[i][0], e[i][1])")
        .allows("[3,[[0,1],[0,2],[1,2]]]")
        .rejects("[2,[[0,1],[1,0]]]", "a cycle");
    with_lines(GRAPH, "tree(n, e[i][0], e[i][1])")
        .allows("[2,[[1,0]]]")
        .rejects("[2,[[1,2]]]", "uses node 2");
    with_lines(LIST, "tree(a)")
        .allows("[[-1],0]")
        .rejects("[[],0]", "has no nodes");
}

#[test]
fn grids() {
    with_lines(GRID, "let n = g[i].length ; g[i][j] < n")
        .allows("[[[1,1],[0,0]]]")
        .rejects("[[[0,0],[0]]]", "`g[1]` has 1 item");
    with_lines(GRID, "g[i][j] != g[j][i]")
        .allows("[[[0,1],[2,0]]]")
        .rejects("[[[0,1],[1,0]]]", "`g[0][1]` is 1");
    with_lines(GRID, "i not in g[i]")
        .allows("[[[1],[0]]]")
        .rejects("[[[1],[1]]]", "`g[1][0]` is 1");
    with_lines(GRID, "[g[i][0], g[i][1]] != [g[j][0], g[j][1]]")
        .allows("[[[1,2],[1,3]]]")
        .rejects("[[[1,2,3],[1,2,4]]]", "holds [1,2] twice");
    with_lines(GRID, "unique(g)")
        .allows("[[[1,1],[1,2]]]")
        .rejects("[[[1],[1]]]", "holds [1] twice");
    with_lines(GRID, "unique(g[i])")
        .allows("[[[1],[1]]]")
        .rejects("[[[1],[2,2]]]", "`g[1]` holds 2 twice");
    with_lines(GRID, "unique(g[i][j])")
        .allows("[[[1],[2]]]")
        .rejects("[[[1],[1]]]", "holds 1 twice");
    with_lines(GRID, "sum(g[i]) <= 2")
        .allows("[[[1,1],[2]]]")
        .rejects("[[[1],[1,2]]]", "the sum in `g[1]` is 3");
    with_lines(GRID, "sum(g[i].length) <= 2")
        .allows("[[[1],[2]]]")
        .rejects("[[[1],[1,2]]]", "the sum in `g` is 3");
}

#[test]
fn strings_and_doubles() {
    with_lines("s: string", r#"s matches "^\d*$""#)
        .allows(r#"["12"]"#)
        .rejects(r#"["1a"]"#, r#"`s` is "1a""#);
    with_lines("s: string", "'a' <= s[i] <= 'c' ; s[0] != 'b'")
        .allows(r#"["ab"]"#)
        .rejects(r#"["a锁"]"#, r#"`s[1]` is "锁""#);
    with_lines("s: string", "unique(s)")
        .allows(r#"["ab"]"#)
        .rejects(r#"["aba"]"#, r#"holds "a" twice"#);
    with_lines("w: string[], t: string", "w[i] != t")
        .allows(r#"[["ab"],"a"]"#)
        .rejects(r#"[["b","a"],"a"]"#, r#"`w[1]` is "a""#);
    with_lines("x: double[]", "sorted(x)")
        .allows("[[0.25,2,2.5]]")
        .rejects("[[2,0.5]]", "has 2.0 before 0.5");
    with_lines("x: double", "0 < x <= 1 / 2.0")
        .allows("[0.5]")
        .rejects("[0]", "`x` is 0.0");
}

#[test]
fn trees_and_nested_integers() {
    with_lines("r: TreeNode", "size(r) <= 2 ; r.val > 0")
        .allows("[[1,null,2]]")
        .rejects("[[1,2,3]]", "`r` has 3 items");
    with_lines("r: TreeNode", "r.val > 0")
        .allows("[[1,null,2]]")
        .rejects("[[1,null,2,null,0]]", "`r[4]` is 0");
    with_lines("r: TreeNode, k: integer", "k in r ; unique(r)")
        .allows("[[1,null,2,null,3],3]")
        .rejects("[[1,null,2,null,1],1]", "holds 1 twice");
    with_lines("r: TreeNode", "bst(r)")
        .allows("[[2,1,3]]")
        .rejects("[[2,1,4,null,3]]", "3 before 2");
    with_lines("r: TreeNode, p: TreeNode, q: TreeNode", "p != q")
        .allows("[[1,2],1,2]")
        .rejects("[[1,2],2,2]", "`p` is 2");
    with_lines("x: NestedInteger[]", "x[i] < 5")
        .allows("[[1,[[4]]]]")
        .rejects("[[1,[[5]]]]", "`x[1]` holds 5");
}

#[test]
fn calls_of_a_class() {
    with_lines(STACK, "push.val <= cap")
        .allows(r#"[["C","push"],[[1],[1]]]"#)
        .rejects(
            r#"[["C","pop","push"],[[1],[],[2]]]"#,
            "in operation 3 (`push`), `val` is 2",
        );
    with_lines(STACK, "calls <= 1")
        .allows(r#"[["C","pop"],[[1],[]]]"#)
        .rejects(r#"[["C","pop","pop"],[[1],[],[]]]"#, "`calls` is 2");
    with_lines(STACK, "before pop: calls(push) > calls(pop)")
        .allows(r#"[["C","push","pop"],[[1],[1],[]]]"#)
        .rejects(
            r#"[["C","pop","push"],[[1],[],[1]]]"#,
            "in operation 2 (`pop`), `calls(push)` is 0",
        );
}

#[test]
fn two_items_of_a_list_are_not_one_value() {
    with_lines("a: integer[]", "let n = a.length ; a[n - 2] > a[n - 1]")
        .allows("[[1, 3, 2]]")
        .rejects("[[3, 1, 2]]", "`a[1]` is 1 and `a[2]` is 2");
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn long_lists_are_checked_without_trying_every_pair() {
    let list: Json = (0..100_000).collect();
    let input = json!([list, list, "a".repeat(100_000)]).to_string();
    let signature = "a: integer[], b: integer[], s: string";
    let lines = "a[i] != a[j] ; a[i] in b ; a[i] <= sum(b) ; a[i] < s.length ; s[i] == 'a'";
    with_lines(signature, lines).allows(&input);
    with_lines(signature, "a[i] + b[j] >= 0").rejects(&input, "20 million pairs");
}
