//! Problems whose rules limit a size without saying so, or make a large input hard to draw.

use crate::format::tests::{EDGES, GRID, LIST, MATRIX, ROWS, TESTS, TREE, TRIANGLE};

#[derive(Clone, Copy)]
pub struct Case {
    /// The signature of a function or a class, or the format of a program's input.
    pub input: &'static str,
    pub constraints: &'static str,
    /// The true bound of each size.
    pub bounds: &'static str,
}

const fn case(input: &'static str, constraints: &'static str, bounds: &'static str) -> Case {
    Case {
        input,
        constraints,
        bounds,
    }
}

const NUMBERS: &str = "a: integer[]";
const TABLE: &str = "g: integer[][]";
const WORDS: &str = "w: string[]";
const PAIRS: &str = "n / a_1 b_1 / ... / a_n b_n";

pub const FUNCTIONS: &[Case] = &[
    case(
        NUMBERS,
        "a.length <= 99 ; a.length % 4 == 0",
        "a.length = 96",
    ),
    case(
        NUMBERS,
        "a.length <= 99 ; 1 <= a[i] <= 60 ; unique(a)",
        "a.length = 60",
    ),
    case(
        NUMBERS,
        "a.length <= 99 ; 1 <= a[i] <= 60 ; a[i] > a[i + 1]",
        "a.length = 60",
    ),
    case(
        NUMBERS,
        "a.length <= 99 ; 1 <= a[i] <= 7 ; a[i] + 3 <= a[i + 1]",
        "a.length = 3",
    ),
    case(
        NUMBERS,
        "a.length <= 99 ; 1 <= a[i] <= 30 ; a[i] < a[i + 2]",
        "a.length = 60",
    ),
    case(
        NUMBERS,
        "a.length <= 99 ; 0 <= a[i] <= 10^9 ; abs(a[i] - a[i - 1]) <= 1",
        "a.length = 99",
    ),
    case(
        NUMBERS,
        "a.length <= 99 ; 0 <= a[i] <= 10^6 ; a[i] < a[i + 1] ; a[i] % 2 == 0",
        "a.length = 99",
    ),
    case(
        NUMBERS,
        "a.length <= 99 ; 0 <= a[i] <= 80 ; a[i] <= a[i + 1] ; unique(a)",
        "a.length = 81",
    ),
    case(
        "a: long[]",
        "a.length <= 99 ; a[i] < a[i + 1]",
        "a.length = 99",
    ),
    case(
        TABLE,
        "g.length <= 99 ; let [l, r] = g[i] ; 0 <= l < r <= 99 ; g[i][1] < g[i + 1][0]",
        "g.length = 50",
    ),
    case(
        TABLE,
        "g.length <= 99 ; let [l, r] = g[i] ; 0 <= l < r <= 999 ; sorted(l) ; sorted(r)",
        "g.length = 99",
    ),
    case(
        TABLE,
        "g.length <= 99 ; let [u, v] = g[i] ; 0 <= u, v <= 7 ; u != v ; unique(g)",
        "g.length = 56",
    ),
    case(
        TABLE,
        "let n = g[i].length ; 1 <= g.length, n <= 12 ; 0 <= g[i][j] <= 99 ; sorted(g[i]) ; g[i][j] < g[i + 1][j]",
        "g.length = 12, g[i].length = 12",
    ),
    case(
        TABLE,
        "let n = g[i].length ; 2 <= g.length, n <= 99 ; 1 <= g[i][j] <= 60 ; unique(g[i][j])",
        "g.length = 30, g[i].length = 30",
    ),
    case(
        TABLE,
        "g.length <= 9 ; g[i].length <= 99 ; 1 <= g[i][j] <= 40 ; unique(g[i])",
        "g.length = 9, g[i].length = 40",
    ),
    case(
        "n: integer, m: integer, a: integer[]",
        "1 <= n, m <= 99 ; a.length == n * m ; n * m <= 99",
        "n = 99, m = 99, a.length = 99",
    ),
    case(
        WORDS,
        "1 <= w.length <= 99 ; 1 <= w[i].length ; w[i] matches '^[abc]*$' ; sum(w[i].length) <= 60 ; unique(w)",
        "w.length = 25, w[i].length = 60",
    ),
    case(
        "s: string",
        "s.length <= 99 ; s matches '^[a-z]*$' ; unique(s)",
        "s.length = 26",
    ),
    case(
        WORDS,
        "3 <= w.length <= 999 ; 1 <= w[i].length ; sum(w[i].length) <= 99",
        "w.length = 99, w[i].length = 97",
    ),
    case(
        WORDS,
        "1 <= w.length <= 99 ; 1 <= w[i].length <= 4 ; w[i] matches '^[ab]*$' ; unique(w)",
        "w.length = 30, w[i].length = 4",
    ),
    case(
        "n: integer, e: integer[][]",
        "1 <= n <= 12 ; e.length <= 99 ; let [u, v] = e[i] ; 0 <= u, v < n ; acyclic(u, v) ; unique(e)",
        "n = 12, e.length = 66",
    ),
    case(
        "a: integer[]; add(s: string); top()",
        "a.length <= 9 ; add.s.length <= 20 ; calls(add) <= 30 ; calls(top) <= 5 ; before top: calls(add) > 0",
        "a.length = 9, add.s.length = 20, calls = 35",
    ),
];

pub const FORMATS: &[Case] = &[
    case(
        PAIRS,
        "1 <= n <= 99 ; 1 <= a_i <= b_i <= 10^9 ; b_i < a_{i+1}",
        "n = 99",
    ),
    case(
        PAIRS,
        "1 <= n <= 99 ; 1 <= a_i < b_i <= 9 ; b_i < a_{i+1}",
        "n = 4",
    ),
    case(
        PAIRS,
        "1 <= n <= 99 ; 1 <= a, b <= 50 ; min(a_i, b_i) < min(a_{i+1}, b_{i+1}) ; max(a_i, b_i) <= max(a_{i+1}, b_{i+1})",
        "n = 50",
    ),
    case(
        PAIRS,
        "1 <= n <= 999 ; 1 <= a, b <= 12 ; unique(a, b)",
        "n = 144",
    ),
    case(
        PAIRS,
        "1 <= n <= 99 ; 0 <= a, b <= 10^9 ; unique(a, b)",
        "n = 99",
    ),
    case(
        PAIRS,
        "1 <= n <= 99 ; 1 <= a <= 4 ; 3 <= b <= 9 ; a <= b ; unique(a, b)",
        "n = 27",
    ),
    case(
        "n l / x_1 ... x_n",
        "2 <= n <= 99 ; 1 <= l <= 10^9 ; 1 <= x_i < x_{i+1} <= 10^9 ; x_{i+1} - x_i <= l",
        "n = 99",
    ),
    case(
        "n m / a_1 ... a_n",
        "1 <= n <= 99 ; 1 <= m <= 70 ; 1 <= a_i < a_{i+1} <= m",
        "n = 70, m = 70",
    ),
    case(
        LIST,
        "1 <= n <= 99 ; n % 2 == 0 ; a_1 == 0 ; 0 <= a_i < a_{i+1} <= 200",
        "n = 98",
    ),
    case("n / a_1 ... a_{2^n}", "1 <= n <= 7", "n = 7"),
    case(
        EDGES,
        "1 <= n <= 12 ; 0 <= m <= 99 ; 1 <= u, v <= n ; simple(u, v)",
        "n = 12, m = 66",
    ),
    case(
        EDGES,
        "2 <= n <= 12 ; 1 <= m <= 99 ; 1 <= u < v <= n ; unique(u, v)",
        "n = 12, m = 66",
    ),
    case(
        TREE,
        "2 <= n <= 99 ; 1 <= u, v <= n ; tree(n, u, v)",
        "n = 99",
    ),
    case(MATRIX, "2 <= h, w <= 999 ; h * w <= 99", "h = 49, w = 49"),
    case(GRID, "1 <= h <= 5 ; 1 <= w <= 9", "h = 5, w = 9"),
    case(TRIANGLE, "2 <= n <= 9", "n = 9"),
    case(
        TESTS,
        "1 <= t <= 99 ; 2 <= n <= 999 ; sum(n) <= 120",
        "t = 60, n = 120",
    ),
    case(
        ROWS,
        "2 <= n <= 99 ; 1 <= k_i ; sum(k) <= 3 * n",
        "n = 99, k_i = 199",
    ),
    case(
        "t / n m / k_1 a_{1,1} ... a_{1,k_1} / ... / k_n a_{n,1} ... a_{n,k_n}",
        "1 <= t <= 9 ; 2 <= n <= 50 ; 1 <= k_i, a <= m ; a_{i,j} < a_{i,j+1} ; sum(n) <= 50 ; sum(m) <= 99 ; sum(sum(k)) <= 200",
        "t = 9, n = 50, m = 99, k_i = 99",
    ),
];
