//! Problems with the kinds of constraint that real statements have. In each text of constraints,
//! ` ; ` separates the lines.

use crate::format::tests::{EDGES, GRID, LIST, MATRIX, QUERIES, ROWS, TESTS, TREE, TRIANGLE};

/// The signature of a function that takes a graph.
pub const EDGE_LIST: &str = "n: integer, e: integer[][]";
/// The signature of a class: the parameters of its constructor, and then its methods.
pub const QUEUE: &str = "cap: integer; push(val: integer); pop(); get(at: integer)";

/// Each entry is a signature and its constraints.
pub const FUNCTIONS_AND_CLASSES: [(&str, &str); 37] = [
    (
        "x: NestedInteger[]",
        "1 <= x.length <= 50 ; -9 <= x[i] <= 9",
    ),
    (
        "r: TreeNode[], h: ListNode, b: boolean[]",
        "1 <= r.length <= 9 ; size(r[i]) <= 9 ; sorted(h)",
    ),
    (
        "s: string",
        "1 <= s.length <= 300 ; s matches '^[a ]*$' ; s not matches '  '",
    ),
    (
        "x: double[]",
        "1 <= x.length <= 300 ; 0 < x[i] < 9.5 ; sorted(x)",
    ),
    (
        "g: integer[][]",
        "let n = g.length ; 2 <= n <= 20 ; g[i].length == n - 1 ; 0 <= g[i][j] < n ; i not in g[i] ; unique(g[i])",
    ),
    (
        "w: string[]",
        "1 <= w.length, w[i].length <= 20 ; w[i] matches '^[XY@]*$' ; for i >= 0: count(w[i][j] == '@') == 1",
    ),
    (
        "a: integer[]; pick(t: integer)",
        "1 <= a.length <= 300 ; pick.t in a ; calls <= 300",
    ),
    (
        "a: integer[], k: integer",
        "1 <= k <= a.length <= 300 ; -10^9 <= a[i] <= 10^9 ; sorted(a)",
    ),
    (
        "a: integer[]",
        "1 <= a.length <= 300 ; 0 <= a[i] <= 400 ; descending(a) ; unique(a)",
    ),
    (
        "a: integer[]",
        "2 <= a.length <= 300 ; 1 <= a[i] < a[i + 1] <= 10^6",
    ),
    (
        "a: integer[]",
        "2 <= a.length <= 300 ; a.length % 2 == 0 ; a[i] in [0, 1] ; a[i] != a[i + 1]",
    ),
    (
        "a: integer[]",
        "let n = a.length ; 1 <= n <= 300 ; permutation(a, 1, n)",
    ),
    (
        "a: integer[], t: integer",
        "1 <= a.length <= 300 ; 0 <= a[i] <= 10^9 ; t in a",
    ),
    (
        "a: integer[], k: integer",
        "1 <= a.length <= 300 ; 1 <= a[i] <= 10^9 ; sum(a) <= 10^9 ; 1 <= k <= sum(a)",
    ),
    (
        "a: integer[], b: integer[]",
        "1 <= a.length == b.length <= 300 ; 0 <= a[i] < b[i] <= 50 ; sorted(b)",
    ),
    (
        "a: integer[], b: integer[]",
        "1 <= a.length, b.length <= 300 ; unique(b) ; a[i] in b",
    ),
    (
        "a: integer[], n: integer",
        "1 <= n <= 300 ; a.length == 2 * n ; 0 <= a[i] <= n ; sum(a) == 3 * n / 2",
    ),
    (
        "p: integer[]",
        "1 <= p.length <= 300 ; p[0] == -1 ; for 1 <= i: 0 <= p[i] < i",
    ),
    (
        "p: integer[]",
        "1 <= p.length <= 300 ; p[0] == -1 ; tree(p)",
    ),
    (
        "g: integer[][]",
        "let m = g.length ; let n = g[i].length ; 1 <= m, n <= 300 ; 2 <= m * n <= 300 ; g[i][j] in [0, 1, 2] ; count(g[i][j] == 2) == 1",
    ),
    (
        "g: integer[][]",
        "let n = g.length ; 1 <= n == g[i].length <= 15 ; g[i][j] == g[j][i] ; g[i][i] == 0",
    ),
    (
        "g: integer[][]",
        "g.length == 2 ; g[i].length == 3 ; permutation(g[i][j], 0, 5)",
    ),
    (
        "g: character[][], x: integer",
        "1 <= g.length == g[i].length <= 15 ; g[i][j] in ['.', '#'] ; 0 <= x < g.length ; g[x][0] == '.'",
    ),
    (
        "r: integer[][]",
        "1 <= r.length <= 300 ; let [a, b] = r[i] ; 0 <= a <= b <= 10^6 ; sorted(a) ; unique(r)",
    ),
    (
        "q: integer[][]",
        "1 <= q.length <= 99 ; let [t, x] = q[i] ; t in [1, 2] ; for t == 1: 0 <= x < 5 ; for t == 2: x > 900",
    ),
    (
        EDGE_LIST,
        "1 <= n <= 300 ; let [u, v, w] = e[i] ; 1 <= u, v <= n ; 1 <= w <= 9 ; tree(n, u, v)",
    ),
    (
        EDGE_LIST,
        "2 <= n <= 99 ; e.length <= 300 ; let [u, v] = e[i] ; 0 <= u < v < n ; connected(n, u, v) ; simple(u, v)",
    ),
    (
        EDGE_LIST,
        "1 <= n <= 99 ; e.length <= 300 ; let [u, v] = e[i] ; 0 <= u, v < n ; acyclic(u, v) ; unique(e)",
    ),
    (
        EDGE_LIST,
        "2 <= n <= 99 ; 1 <= e.length <= n * (n - 1) / 2 ; let [u, v] = e[i] ; 0 <= u, v < n ; u != v ; unique(u, v)",
    ),
    (
        "w: string[], t: string",
        "1 <= w.length <= 99 ; w[i], t matches '^[0-9]{4}$' ; w[i] != t",
    ),
    (
        "w: string[]",
        "1 <= w.length, w[i].length <= 99 ; sum(w[i].length) <= 300 ; w[i] matches '^[a-z]*$' ; unique(w)",
    ),
    (
        "s: string, k: integer",
        "1 <= k <= s.length <= 300 ; s.length % k == 0 ; s[i] in ['0', '1'] ; s[0] == '1'",
    ),
    (
        "s: string",
        "1 <= s.length <= 99 ; s matches '^[a-z ]*$' ; s matches '^[^ ]+( [^ ]+)*$'",
    ),
    (
        "s: string, t: string",
        "1 <= s.length == t.length <= 26 ; s, t matches '^[a-z]*$' ; unique(s)",
    ),
    (
        "r: TreeNode, k: integer",
        "1 <= k <= size(r) <= 300 ; 0 <= r.val <= 999 ; bst(r)",
    ),
    (
        QUEUE,
        "1 <= cap <= 9 ; calls <= 300 ; 0 <= push.val <= cap ; before pop: calls(push) > calls(pop) ; before get: 0 <= get.at < calls(push)",
    ),
    (
        QUEUE,
        "calls(push) + calls(pop) <= 200 ; calls(get) <= 9 ; 1 <= push.val <= 10^9 ; sorted(push.val) ; unique(push.val)",
    ),
];

/// Each entry is the format of a stdin/stdout problem, with ` / ` between its lines, and its
/// constraints.
pub const FORMATS: [(&str, &str); 19] = [
    ("a b f", "1 <= a < b <= 10^18 ; 0 < f < 1"),
    (LIST, "1 <= n <= 300 ; permutation(a, 1, n)"),
    (LIST, "2 <= n <= 300 ; 1 <= a_i < a_{i+1} <= 10^9"),
    ("n / a_0 ... a_{2^n-1}", "1 <= n <= 8 ; 0 <= a_i <= 9"),
    ("n / a_1 ... a_{2n}", "1 <= n <= 300 ; 1 <= a_i <= n"),
    ("n / p_2 ... p_n", "2 <= n <= 300 ; 1 <= p_i < i"),
    (
        "n / s_1 / ... / s_n",
        "1 <= n, |s_i| <= 99 ; sum(|s_i|) <= 300 ; s_i matches '^[ -~]*$'",
    ),
    (
        "n k / s",
        "1 <= k <= n <= 300 ; |s| == n ; s_i in ['0', '1']",
    ),
    (TREE, "2 <= n <= 300 ; 1 <= u_i < v_i <= n ; tree(n, u, v)"),
    (
        EDGES,
        "2 <= n <= 99 ; m <= 300 ; 1 <= u, v <= n ; connected(n, u, v) ; simple(u, v)",
    ),
    (
        EDGES,
        "2 <= n <= 99 ; 0 <= m <= min(300, n * (n - 1) / 2) ; 1 <= u_i < v_i <= n ; unique(u, v)",
    ),
    (
        MATRIX,
        "1 <= h, w <= 300 ; h * w <= 300 ; 0 <= a_{i,j} <= 9",
    ),
    (
        GRID,
        "2 <= h, w <= 20 ; c_{i,j} in ['.', '#', 'S'] ; count(c_{i,j} == 'S') == 1",
    ),
    (
        ROWS,
        "1 <= n, k_i <= 99 ; sum(k) <= 300 ; 1 <= a_{i,j} <= n",
    ),
    (TRIANGLE, "2 <= n <= 16 ; 1 <= d_{i,j} <= 10^9"),
    (
        QUERIES,
        "1 <= n, q <= 300 ; 1 <= x <= 10^9 ; 1 <= l < r <= n",
    ),
    (
        "q / e_1 / ... / e_q / add k b_1 ... b_k | pop",
        "1 <= q <= 99 ; 1 <= k <= 5 ; 0 <= b <= 9",
    ),
    (
        TESTS,
        "1 <= t <= 99 ; 1 <= n <= 300 ; sum(n) <= 300 ; 1 <= a_i <= n",
    ),
    (
        "t / n / u_1 v_1 / ... / u_{n-1} v_{n-1}",
        "2 <= t <= 9 ; 2 <= n <= 99 ; 1 <= u, v <= n ; tree(n, u, v)",
    ),
];
