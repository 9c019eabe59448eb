use std::path::Path;

use serde_json::{Value as Json, json};

use crate::json::{Node, decode_input};
use crate::problem::Interface;
use crate::workspace::parse_problem;

/// `signature` is parameters such as `a: integer[], k: integer`; or for a class, its constructor's and then
/// `; name(parameters)` for each method. `lines` has ` ; ` between them.
pub fn interface(signature: &str, lines: &str) -> Result<Interface, String> {
    let params = |list: &str| -> Json {
        let params = list.split(", ").filter_map(|param| param.split_once(": "));
        params
            .map(|(name, ty)| json!({"name": name, "type": ty}))
            .collect()
    };
    let function = |name: &str, list| json!({"name": name, "params": params(list), "return": {"type": "long"}});
    let mut problem = match signature.split_once("; ") {
        None => function("f", signature),
        Some((constructor, methods)) => {
            let methods = methods
                .split("; ")
                .filter_map(|method| method.strip_suffix(')')?.split_once('('));
            let methods = Vec::from_iter(methods.map(|(name, list)| function(name, list)));
            json!({"classname": "C", "constructor": {"params": params(constructor)}, "methods": methods})
        }
    };
    problem["constraints"] = lines.split(" ; ").collect();
    let problem = parse_problem("p", Path::new("p"), problem.to_string());
    problem
        .map(|problem| problem.interface)
        .map_err(|error| error.message)
}

fn violation(signature: &str, lines: &str, input: &str) -> Option<String> {
    let interface = interface(signature, lines).unwrap();
    interface
        .constraints
        .violation(&decode_input(Node::parse(input).unwrap(), &interface).unwrap())
}

const LIST: &str = "a: integer[], k: integer";
const GRID: &str = "g: integer[][]";
const GRAPH: &str = "n: integer, e: integer[][]";
const STACK: &str = "cap: integer; push(val: integer); pop()";

#[test]
fn each_form_allows_and_refuses_what_it_says() {
    for (signature, lines, allowed, refused, words) in [
        (
            LIST,
            "1 <= k <= a.length <= 10^5",
            "[[5],1]",
            "[[5],2]",
            "`k` is 2 and `a` has 1 item, against `1 <= k",
        ),
        (
            LIST,
            "-2^31 < a[i], k",
            "[[-2147483647],0]",
            "[[0,-2147483648],0]",
            "`a[1]` is -2147483648",
        ),
        (
            LIST,
            "k == -7 / 2 + -7 % 2",
            "[[],-3]",
            "[[],-4]",
            "`k` is -4",
        ),
        (
            LIST,
            "k <= min(a.length, 2) * max(1, abs(0 - 3))",
            "[[1,1,1],6]",
            "[[1,1,1],7]",
            "`k` is 7",
        ),
        (
            LIST,
            "a[i] != a[i + 1]",
            "[[1,2,1],0]",
            "[[1,2,2],0]",
            "`a[1]` is 2 and `a[2]` is 2",
        ),
        (LIST, "a[i - 1] < 5", "[[],0]", "[[0,5],0]", "`a[1]` is 5"),
        (
            LIST,
            "a[i] != a[j]",
            "[[1,2],0]",
            "[[1,2,1],0]",
            "`a` holds 1 twice",
        ),
        (
            LIST,
            "a[i] + a[j] != 4",
            "[[2,1],0]",
            "[[1,2,3],0]",
            "`a[0]` is 1 and `a[2]` is 3",
        ),
        (LIST, "a[k] == 0", "[[1,0],1]", "[[1,0],0]", "`a[0]` is 1"),
        (
            LIST,
            "for 1 <= i < k: a[i] < i",
            "[[9,0,1,9],3]",
            "[[9,1],3]",
            "`a[1]` is 1",
        ),
        (
            LIST,
            "a[i] == -1 or 0 < a[i] < k",
            "[[-1,1],2]",
            "[[0],2]",
            "`a[0]` is 0",
        ),
        (LIST, "k in a", "[[1,2],2]", "[[1,2],3]", "`k` is 3"),
        (
            LIST,
            "k not in [1, 2] and a[i] in [0, k]",
            "[[0,3],3]",
            "[[],2]",
            "`k` is 2",
        ),
        (
            LIST,
            "k <= sum(a) <= 9",
            "[[4,5],9]",
            "[[5,5],0]",
            "the sum in `a` is 10",
        ),
        (
            LIST,
            "a[i] < sum(a[i])",
            "[[1,1],0]",
            "[[1,0],0]",
            "the sum in `a` is 1",
        ),
        (
            LIST,
            "count(a[i] == 2) == 1",
            "[[1,2],0]",
            "[[2,2],0]",
            "the count in `a` is 2",
        ),
        (
            LIST,
            "max(a) <= k",
            "[[],0]",
            "[[1,3],2]",
            "the greatest in `a` is 3",
        ),
        (
            LIST,
            "sorted(a)",
            "[[1,1,2],0]",
            "[[2,1],0]",
            "`a` has 2 before 1",
        ),
        (
            LIST,
            "descending(a) and unique(a)",
            "[[2,1],0]",
            "[[2,2],0]",
            "holds 2 twice",
        ),
        (
            LIST,
            "permutation(a, 1, k)",
            "[[2,1],2]",
            "[[2,1],3]",
            "`a` has 2 items",
        ),
        (
            LIST,
            "tree(a)",
            "[[-1,2,0],0]",
            "[[-1,2,1],0]",
            "closes a cycle",
        ),
        (
            "a: integer[], b: integer[]",
            "1 <= a[i], b[i]",
            "[[1],[1,1]]",
            "[[1],[1,0]]",
            "`b[1]` is 0",
        ),
        (
            "a: integer[], b: integer[]",
            "a[i] < b[j]",
            "[[1,2],[3]]",
            "[[1,3],[4,3]]",
            "`a[1]` is 3",
        ),
        (
            "a: integer[], b: integer[]",
            "a[i] != b[j]",
            "[[1,2],[3]]",
            "[[1,3],[3]]",
            "`a[1]` is 3",
        ),
        (
            GRID,
            "let n = g[i].length ; g[i][j] < n",
            "[[[1,1],[0,0]]]",
            "[[[0,0],[0]]]",
            "`g[1]` has 1 item",
        ),
        (
            GRID,
            "g[i][j] != g[j][i]",
            "[[[0,1],[2,0]]]",
            "[[[0,1],[1,0]]]",
            "`g[0][1]` is 1",
        ),
        (
            GRID,
            "i not in g[i]",
            "[[[1],[0]]]",
            "[[[1],[1]]]",
            "`g[1][0]` is 1",
        ),
        (
            GRID,
            "[g[i][0], g[i][1]] != [g[j][0], g[j][1]]",
            "[[[1,2],[1,3]]]",
            "[[[1,2,3],[1,2,4]]]",
            "holds [1,2] twice",
        ),
        (
            GRAPH,
            "n == e[i].length == 2",
            "[2,[]]",
            "[3,[]]",
            "`n` is 3",
        ),
        (
            GRID,
            "unique(g)",
            "[[[1,1],[1,2]]]",
            "[[[1],[1]]]",
            "holds [1] twice",
        ),
        (
            GRID,
            "unique(g[i])",
            "[[[1],[1]]]",
            "[[[1],[2,2]]]",
            "`g[1]` holds 2 twice",
        ),
        (
            GRID,
            "unique(g[i][j])",
            "[[[1],[2]]]",
            "[[[1],[1]]]",
            "holds 1 twice",
        ),
        (
            GRID,
            "sum(g[i]) <= 2",
            "[[[1,1],[2]]]",
            "[[[1],[1,2]]]",
            "the sum in `g[1]` is 3",
        ),
        (
            GRID,
            "sum(g[i].length) <= 2",
            "[[[1],[2]]]",
            "[[[1],[1,2]]]",
            "the sum in `g` is 3",
        ),
        (
            GRAPH,
            "let [u, v] = e[i] ; u != v",
            "[2,[[0,1]]]",
            "[2,[[0,1,2]]]",
            "`e[0]` has 3 items",
        ),
        (
            GRAPH,
            "let [u, v] = e[i] ; 1 <= u, v ; tree(n, u, v)",
            "[3,[[1,2],[3,2]]]",
            "[3,[[1,2]]]",
            "in 2 parts",
        ),
        (
            GRAPH,
            "let [u, v] = e[i] ; connected(n, u, v)",
            "[2,[[0,1],[1,0]]]",
            "[3,[[0,1],[1,0]]]",
            "2 parts",
        ),
        (
            GRAPH,
            "let [u, v] = e[i] ; simple(u, v)",
            "[3,[[0,1],[1,2]]]",
            "[2,[[0,1],[1,0]]]",
            "1 and 0 twice",
        ),
        (
            GRAPH,
            "acyclic(e[i][0], e[i][1])",
            "[3,[[0,1],[0,2],[1,2]]]",
            "[2,[[0,1],[1,0]]]",
            "a cycle",
        ),
        (
            "s: string",
            r#"s matches "^\d*$""#,
            r#"["12"]"#,
            r#"["1a"]"#,
            r#"`s` is "1a""#,
        ),
        (
            "s: string",
            "'a' <= s[i] <= 'c' ; s[0] != 'b'",
            r#"["ab"]"#,
            r#"["a锁"]"#,
            r#"`s[1]` is "锁""#,
        ),
        (
            "s: string",
            "unique(s)",
            r#"["ab"]"#,
            r#"["aba"]"#,
            r#"holds "a" twice"#,
        ),
        (
            "w: string[], t: string",
            "w[i] != t",
            r#"[["ab"],"a"]"#,
            r#"[["b","a"],"a"]"#,
            r#"`w[1]` is "a""#,
        ),
        (
            "x: double[]",
            "sorted(x)",
            "[[0.25,2,2.5]]",
            "[[2,0.5]]",
            "has 2.0 before 0.5",
        ),
        (
            GRAPH,
            "tree(n, e[i][0], e[i][1])",
            "[2,[[1,0]]]",
            "[2,[[1,2]]]",
            "names the node 2",
        ),
        (LIST, "tree(a)", "[[-1],0]", "[[],0]", "has no node"),
        (
            "x: double",
            "0 < x <= 1 / 2.0",
            "[0.5]",
            "[0]",
            "`x` is 0.0",
        ),
        (
            "r: TreeNode",
            "size(r) <= 2 ; r.val > 0",
            "[[1,null,2]]",
            "[[1,2,3]]",
            "`r` has 3 items",
        ),
        (
            "r: TreeNode",
            "r.val > 0",
            "[[1,null,2]]",
            "[[1,null,2,null,0]]",
            "`r[4]` is 0",
        ),
        (
            "r: TreeNode, k: integer",
            "k in r ; unique(r)",
            "[[1,null,2,null,3],3]",
            "[[1,null,2,null,1],1]",
            "holds 1 twice",
        ),
        (
            "r: TreeNode",
            "bst(r)",
            "[[2,1,3]]",
            "[[2,1,4,null,3]]",
            "3 before 2",
        ),
        (
            "r: TreeNode, p: TreeNode, q: TreeNode",
            "p != q",
            "[[1,2],1,2]",
            "[[1,2],2,2]",
            "`p` is 2",
        ),
        (
            "x: NestedInteger[]",
            "x[i] < 5",
            "[[1,[[4]]]]",
            "[[1,[[5]]]]",
            "`x[1]` holds 5",
        ),
        (
            STACK,
            "push.val <= cap",
            r#"[["C","push"],[[1],[1]]]"#,
            r#"[["C","pop","push"],[[1],[],[2]]]"#,
            "in operation 3 (`push`), `val` is 2",
        ),
        (
            STACK,
            "calls <= 1",
            r#"[["C","pop"],[[1],[]]]"#,
            r#"[["C","pop","pop"],[[1],[],[]]]"#,
            "`calls` is 2",
        ),
        (
            STACK,
            "before pop: calls(push) > calls(pop)",
            r#"[["C","push","pop"],[[1],[1],[]]]"#,
            r#"[["C","pop","push"],[[1],[],[1]]]"#,
            "in operation 2 (`pop`), `calls(push)` is 0",
        ),
    ] {
        assert_eq!(violation(signature, lines, allowed), None, "{lines}");
        let found = violation(signature, lines, refused);
        assert!(
            found.as_ref().is_some_and(|found| found.contains(words)),
            "{lines}: {found:?}"
        );
    }
}

#[test]
fn a_mistake_is_named_and_pointed_at() {
    let deep = format!("{}k{} > 0", "(".repeat(100), ")".repeat(100));
    for (signature, lines, words, pointed_at) in [
        (
            "nums: integer[], k: integer",
            "1 <= k <= num.length",
            "did you mean `nums`?",
            "num.length",
        ),
        (LIST, "k <= a.lenght", "did you mean `length`?", "lenght"),
        (LIST, "a[idx] > 0", "there is no `idx`", "idx]"),
        (LIST, "srted(a)", "did you mean `sorted`?", "srted"),
        (LIST, "a <= 5", "use its `.length`", "<= 5"),
        (LIST, "k matches 'x'", "`matches` cannot take", "k matches"),
        (LIST, "k.length > 0", "has no `length`", "length"),
        (LIST, "k = 5", "compare with `==`", "= 5"),
        (LIST, "1 <= k <= 5, 1 <= a[i]", "with `and`", "5, 1"),
        (
            LIST,
            "0 <= k <= 100,000",
            "write a number without it",
            "100,000",
        ),
        (LIST, "a[-1] == 0", "a[a.length - 1]", "-1"),
        (LIST, "a[n - 1] == 0", "`let n = ", "n - 1"),
        (LIST, "k < 10**5", "with `^`", "**5"),
        (LIST, "a.size() < 5", "`.length`", "size"),
        (LIST, "len(a) < 5", "`.length`", "len"),
        (STACK, "calls < 0", "can meet its constraints", "< 0"),
        (LIST, "k + 1", "not a rule", "k + 1"),
        (LIST, "(k > 0", "`)` is missing", ""),
        (LIST, "let k = a.length", "already a `k`", "k ="),
        (
            LIST,
            "5 <= k ; k <= 3",
            "`5 <= k` needs more than `k <= 3` allows",
            "<= 3",
        ),
        (
            LIST,
            "a.length <= 3 ; 4 <= k ; k <= a.length",
            "can meet its constraints",
            "<= a.length",
        ),
        (
            LIST,
            "1 <= a[i] <= 2 ; unique(a) ; a.length >= 3",
            "more than the 2 values",
            ">= 3",
        ),
        (LIST, "k > 2^31", "can meet its constraints", "> 2^31"),
        (
            LIST,
            "k < a.length ; a.length < k",
            "can meet its constraints",
            "< k",
        ),
        (LIST, "k % 2 == 3", "can meet its constraints", "== 3"),
        (LIST, "1 > 2", "never true", "> 2"),
        (LIST, &deep, "at most 64 deep", "("),
        (
            "s: string",
            "s in ['a', 'bb'] ; s matches 'b' ; s.length < 2",
            "leaves no allowed value",
            "< 2",
        ),
        (
            "s: string",
            "s[i] in [0, 1]",
            "put the character in quotes",
            "0, 1",
        ),
        (STACK, "val > 0", "did you mean `push.val`?", "val"),
        (
            STACK,
            "before psh: calls > 0",
            "did you mean `push`?",
            "psh",
        ),
    ] {
        let message = interface(signature, lines).err().unwrap_or_default();
        let [said, line, mark] = Vec::from_iter(message.lines())[..] else {
            panic!("{lines}: {message}")
        };
        let rest = String::from_iter(line.chars().skip(mark.len() - 1));
        assert!(
            said.contains(words) && rest.starts_with(pointed_at),
            "{lines}: {message}"
        );
    }
}

#[test]
fn two_items_of_a_list_are_not_one_value() {
    let lines = "let n = a.length ; a[n - 2] > a[n - 1]";
    assert_eq!(violation("a: integer[]", lines, "[[1, 3, 2]]"), None);
    assert!(violation("a: integer[]", lines, "[[3, 1, 2]]").is_some());
}

#[test]
fn long_lists_are_checked_without_trying_every_pair() {
    let list = Json::from_iter(0..100_000);
    let input = json!([list, list, "a".repeat(100_000)]).to_string();
    let signature = "a: integer[], b: integer[], s: string";
    let lines = "a[i] != a[j] ; a[i] in b ; a[i] <= sum(b) ; a[i] < s.length ; s[i] == 'a'";
    assert_eq!(violation(signature, lines, &input), None);
    assert!(
        violation(signature, "a[i] + b[j] >= 0", &input)
            .unwrap()
            .contains("20 million pairs")
    );
}

pub const FUZZED: [&str; 2] = [
    "a: integer[], g: integer[][], k: integer, s: string, x: double, r: TreeNode",
    "k: integer; a(k: integer); g(s: string)",
];

/// Splices of sound lines reach far deeper than random bytes do.
pub fn damaged_lines(random: &mut fastrand::Rng) -> String {
    const LINES: [&str; 16] = [
        "1 <= k <= a.length <= 10 ^ 2",
        "let [ u , v ] = g [ i ] ; tree ( k , u , v )",
        "let [ u , v ] = g [ i ] ; simple ( u , v ) and acyclic ( u , v ) ; 0 <= u < v < k",
        "let n = g [ i ] . length ; 0 <= g [ i ] [ j ] < n",
        "for 1 <= i < k : a [ i ] == - 1 or a [ i - 1 ] < i",
        "s matches '^[a-c]*$' ; s [ i ] in [ 'a' , 'b' ]",
        "sum ( g [ i ] . length ) <= count ( a [ i ] % 2 == 0 )",
        "permutation ( a , 1 , k )",
        "unique ( g [ i ] [ j ] ) and sorted ( a )",
        "bst ( r ) ; k in r ; size ( r ) > abs ( r . val )",
        "min ( a ) / k <= max ( x , 0.5 ) * 1e3",
        "a [ i ] != a [ j ] ; a [ k ] not in g [ 0 ]",
        "before a : calls ( g ) < calls - a . k",
        "calls <= 20 ; sorted ( a . k ) ; g . s . length <= k",
        "tree ( a ) ; descending ( s )",
        "sum ( a ) == k ; count ( s [ i ] == 'a' ) > 1",
    ];
    let all = LINES.join(" ") + " 锁 \" 9223372036854775807 1e300 0 _ true";
    let pieces = Vec::from_iter(all.split(' '));
    let lines = [(); 2].map(|()| LINES[random.usize(..LINES.len())]);
    let mut words = Vec::from_iter(lines[0].split(' '));
    words.extend(
        [";"]
            .into_iter()
            .chain(lines[1].split(' '))
            .filter(|_| lines[0] < lines[1]),
    );
    for _ in 0..random.usize(..3) {
        let start = random.usize(..words.len());
        words.splice(
            start..(start + random.usize(..2)),
            [pieces[random.usize(..pieces.len())]],
        );
    }
    words.join(" ")
}

#[test]
fn no_line_makes_the_parser_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let results = (0..3000).map(|round| interface(FUZZED[round % 2], &damaged_lines(&mut random)));
    let read = results.filter(Result::is_ok).count();
    assert!((300..2700).contains(&read), "{read} read");
}
