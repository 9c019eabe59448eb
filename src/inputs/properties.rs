//! Seeded properties of generating and shrinking, with closures in the place of solutions.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::generate::{Generator, Scale};
use super::shrink::shrink;
use super::space::Space;
use super::vary::varied;
use crate::constraints::tests::{FUZZED, damaged_lines, interface as with_lines};
use crate::json::{Node, decode_input};
use crate::model::{NODE_TYPES, Type, Value};
use crate::problem::Interface;
use crate::workspace::parse_problem;

fn interface(params: Json) -> Option<Interface> {
    let problem = json!({"name": "f", "params": params, "return": {"type": "long"}});
    parse_problem("p", Path::new("p"), problem.to_string())
        .ok()
        .map(|problem| problem.interface)
}

/// A random type and random rules for it.
fn any_type(random: &mut Rng, depth: usize) -> (String, Json) {
    let patterns = [
        "^[0-9]{4}$",
        "^[a-c]+(,[a-c]+)*$",
        "^(yes|no)?$",
        "^\\w+@\\d{1,3}$",
        "^[^a]*$",
        "^[α-ω]{2,}$",
        "x",
        "^[()]*$",
    ];
    let (low, span, least) = (
        random.i64(-20..20) << random.u32(..20),
        random.i64(..).rem_euclid(1 << random.u32(..20)),
        random.usize(..4),
    );
    let range = json!({"minimum": low, "maximum": low + span});
    let (ty, mut rules) = match random.usize(..if depth < 2 { 14 } else { 8 }) {
        0 => ("integer".to_owned(), range),
        1 => ("long".to_owned(), json!({"minimum": i64::MAX - span})),
        2 => (
            "long".to_owned(),
            json!({"minimum": i64::MIN, "maximum": i64::MAX}),
        ),
        3 => (
            "double".to_owned(),
            json!({"minimum": low as f64 / 7.0, "maximum": (low + span) as f64 / 7.0}),
        ),
        4 => ("boolean".to_owned(), json!({})),
        5 => ("character".to_owned(), json!({"enum": [".", "#", "锁"]})),
        6 | 7 => (
            "string".to_owned(),
            json!({"pattern": random.choice(patterns), "minLength": least, "maxLength": least + 5}),
        ),
        8 => ("NestedInteger".to_owned(), range),
        9 => ("TreeNode".to_owned(), json!({"items": range})),
        10 => ("ListNode".to_owned(), json!({"items": range})),
        _ => {
            let (element, items) = any_type(random, depth + 1);
            (format!("{element}[]"), json!({"items": items}))
        }
    };
    if rules.get("items").is_some() {
        (rules["minItems"], rules["maxItems"], rules["uniqueItems"]) = (
            json!(least),
            json!(least + random.usize(..5)),
            json!(random.bool()),
        );
    }
    (ty, rules)
}

#[track_caller]
pub fn assert_valid(space: &Space, input: &[Value]) {
    let text = Value::List(input.to_vec()).to_string();
    assert_eq!(
        decode_input(Node::parse(&text).unwrap(), space.interface).unwrap(),
        input
    );
    assert!(space.allows(input), "{text}");
}

fn shrunk(space: &Space, input: Vec<Value>, fails: impl Fn(&[Value]) -> bool) -> Vec<Value> {
    let mut test = |candidate: &[Value]| {
        assert_valid(space, candidate);
        Ok(fails(candidate))
    };
    let (input, was_cut_short) = shrink(
        space,
        input,
        Instant::now() + Duration::from_secs(600),
        &mut test,
    )
    .unwrap();
    assert!(!was_cut_short);
    input
}

#[test]
fn generated_and_shrunk_inputs_meet_the_constraints() {
    let mut random = Rng::with_seed(5);
    let (mut drawn, mut made) = (0, 0);
    for _ in 0..300 {
        let params = ["a", "b"].map(|name| {
            let (ty, mut rules) = any_type(&mut random, 0);
            (rules["name"], rules["type"]) = (json!(name), json!(ty));
            rules
        });
        let Some(interface) = interface(json!(params)) else {
            continue;
        };
        let space = Space::new(&interface, Vec::new());
        for scale in [
            Scale::Tiny(0),
            Scale::Tiny(2),
            Scale::UpTo(9),
            Scale::Longest,
        ] {
            drawn += 1;
            let Some(input) = Generator::new(&space, random.fork(), scale, usize::MAX).input()
            else {
                continue;
            };
            made += 1;
            assert_valid(&space, &input);
            if scale == Scale::Tiny(2) && made % 3 == 0 {
                let enough = Value::size_of_all(&input).min(3);
                assert_valid(
                    &space,
                    &shrunk(&space, input, |candidate| {
                        Value::size_of_all(candidate) >= enough
                    }),
                );
            }
        }
    }
    assert!(drawn > 1000 && made * 100 > drawn * 95, "{made} of {drawn}");
}

/// What every failing draw of 20 shrinks to.
#[track_caller]
fn assert_shrinks_to(params: Json, smallest: &[&str], fails: impl Fn(&[Value]) -> bool) {
    assert_all_shrink_to(interface(params).unwrap(), smallest, fails);
}

#[track_caller]
fn assert_all_shrink_to(interface: Interface, smallest: &[&str], fails: impl Fn(&[Value]) -> bool) {
    let space = Space::new(&interface, Vec::new());
    let inputs = (0..20_000).filter_map(|seed| {
        Generator::new(&space, Rng::with_seed(seed), Scale::UpTo(20), usize::MAX).input()
    });
    let results: Vec<_> = inputs
        .filter(|input| fails(input))
        .take(20)
        .map(|input| Value::List(shrunk(&space, input, &fails)).to_string())
        .collect();
    assert_eq!(results.len(), 20);
    assert!(
        results.iter().all(|result| smallest.contains(&&**result)),
        "{results:#?}"
    );
}

fn numbers(list: &Value) -> Vec<i64> {
    list.items()
        .iter()
        .filter_map(|item| {
            if let Value::Int(number) = item {
                Some(*number)
            } else {
                None
            }
        })
        .collect()
}

fn wide_list() -> Json {
    json!([{"name": "a", "type": "integer[]", "items": {"minimum": -1_000_000_000, "maximum": 1_000_000_000}}])
}

fn of_nodes(ty: &str, least: usize) -> Json {
    json!([{"name": "a", "type": ty, "minItems": least, "maxItems": 30, "items": {"minimum": 0, "maximum": 40}}])
}

#[test]
fn every_node_type_is_generated_varied_and_shrunk_in_its_own_notation() {
    let mut random = Rng::with_seed(14);
    for node in NODE_TYPES {
        let interface = interface(of_nodes(node.name, 2)).unwrap();
        let (space, mut sizes) = (Space::new(&interface, Vec::new()), BTreeSet::new());
        for _ in 0..40 {
            let mut generator = Generator::new(&space, random.fork(), Scale::UpTo(30), usize::MAX);
            let input = generator.input().expect(node.name);
            assert_valid(&space, &input);
            sizes.insert(Type::Node(node).length_of(&input[0]));
            let edited = varied(&space, &input, &input, &mut random);
            generator
                .repaired(&edited, &input)
                .inspect(|repaired| assert_valid(&space, repaired));
            let least = Type::Node(node).length_of(&shrunk(&space, input, |_| true)[0]);
            assert_eq!(least, if node.has_flags() { 5 } else { 2 }, "{}", node.name);
        }
        assert!(sizes.len() > 3, "{}: {sizes:?}", node.name);
    }
}

#[test]
fn a_graph_shrinks_to_its_fewest_edges_and_stays_undirected() {
    let has_fork = |input: &[Value]| {
        input[0]
            .items()
            .first()
            .is_some_and(|first| first.length() > 1)
    };
    assert_shrinks_to(of_nodes("GraphNode", 0), &["[[[2,3],[1],[1]]]"], has_fork);
}

#[test]
fn equal_values_shrink_together() {
    assert_shrinks_to(wide_list(), &["[[1,1]]"], |input| {
        numbers(&input[0])
            .windows(2)
            .any(|pair| pair[0] == pair[1] && pair[0] != 0)
    });
}

#[test]
fn a_sum_is_gathered_into_as_few_values_as_hold_it() {
    assert_shrinks_to(
        wide_list(),
        &["[[147483648,1000000000,1000000000]]"],
        |input| numbers(&input[0]).iter().sum::<i64>() > i32::MAX.into(),
    );
}

#[test]
fn neighbouring_values_move_together() {
    let is_step = |pair: &[i64]| pair[0] >= 10 && pair[1] == pair[0] + 1;
    assert_shrinks_to(wide_list(), &["[[10,11]]"], |input| {
        numbers(&input[0]).windows(2).any(is_step)
    });
}

#[test]
fn a_grid_loses_whole_columns() {
    let params = json!([{"name": "a", "type": "integer[][]", "minItems": 2}]);
    let is_grid = |rows: &[Value]| {
        rows.iter()
            .all(|row| row.items().len() == rows[0].items().len())
    };
    assert_shrinks_to(params, &["[[[0],[5]]]"], |input| {
        is_grid(input[0].items()) && input[0].items().iter().flat_map(numbers).any(|n| n >= 5)
    });
}

#[test]
fn trees_and_strings_shrink_too() {
    assert_shrinks_to(
        json!([{"name": "a", "type": "TreeNode"}]),
        &["[[7]]"],
        |input| numbers(&input[0]).iter().any(|&n| n >= 7),
    );
    let has_double = |input: &[Value]| {
        input[0]
            .as_str()
            .as_bytes()
            .windows(2)
            .any(|pair| pair[0] == pair[1])
    };
    assert_shrinks_to(
        json!([{"name": "a", "type": "string"}]),
        &[r#"["aa"]"#],
        has_double,
    );
}

#[test]
fn a_permutation_is_drawn_at_full_length() {
    let items = json!({"minimum": 1, "maximum": 3000});
    let interface = interface(
        json!([{"name": "a", "type": "integer[]", "minItems": 3000, "uniqueItems": true, "items": items}]),
    )
    .unwrap();
    let space = Space::new(&interface, Vec::new());
    assert_valid(
        &space,
        &Generator::new(&space, Rng::with_seed(1), Scale::Tiny(0), 5)
            .input()
            .unwrap(),
    );
}

pub const EDGES: &str = "n: integer, e: integer[][]";
pub const QUEUE: &str = "cap: integer; push(val: integer); pop(); get(at: integer)";
/// Signatures and lines of the kinds that statements have.
pub const PROBLEMS: [(&str, &str); 37] = [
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
        EDGES,
        "1 <= n <= 300 ; let [u, v, w] = e[i] ; 1 <= u, v <= n ; 1 <= w <= 9 ; tree(n, u, v)",
    ),
    (
        EDGES,
        "2 <= n <= 99 ; e.length <= 300 ; let [u, v] = e[i] ; 0 <= u < v < n ; connected(n, u, v) ; simple(u, v)",
    ),
    (
        EDGES,
        "1 <= n <= 99 ; e.length <= 300 ; let [u, v] = e[i] ; 0 <= u, v < n ; acyclic(u, v) ; unique(e)",
    ),
    (
        EDGES,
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

/// Checks some inputs, and their variations and shrinks, and returns how many of the draws gave one.
fn count_valid_draws(interface: &Interface, scales: &[Scale], random: &mut Rng) -> usize {
    let space = Space::new(interface, Vec::new());
    let mut made = 0;
    for &scale in scales {
        let Some(input) = Generator::new(&space, random.fork(), scale, usize::MAX).input() else {
            continue;
        };
        made += 1;
        assert_valid(&space, &input);
        for _ in 0..if Value::size_of_all(&input) < 30 {
            8
        } else {
            1
        } {
            let edited = varied(&space, &input, &input, random);
            let repaired =
                Generator::new(&space, random.fork(), scale, usize::MAX).repaired(&edited, &input);
            repaired
                .iter()
                .for_each(|repaired| assert_valid(&space, repaired));
        }
        if scale == Scale::Tiny(3) {
            let enough = Value::size_of_all(&input) / 2;
            shrunk(&space, input, |candidate| {
                Value::size_of_all(candidate) >= enough
            });
        }
    }
    made
}

#[test]
fn generated_varied_and_shrunk_inputs_meet_the_lines() {
    let scales = [
        Scale::Tiny(0),
        Scale::Tiny(3),
        Scale::UpTo(9),
        Scale::UpTo(40),
        Scale::Longest,
    ]
    .repeat(6);
    for (signature, lines) in PROBLEMS {
        let made = count_valid_draws(
            &with_lines(signature, lines).unwrap(),
            &scales,
            &mut Rng::with_seed(1),
        );
        assert!(made * 10 >= scales.len() * 9, "{made} for {lines}");
    }
}

#[test]
fn the_largest_size_is_reached() {
    for (signature, lines) in PROBLEMS {
        let interface = with_lines(signature, lines).unwrap();
        let space = Space::new(&interface, Vec::new());
        let inputs = (0..5).filter_map(|seed| {
            Generator::new(&space, Rng::with_seed(seed), Scale::Full, usize::MAX).input()
        });
        let extents = Vec::from_iter(inputs.flat_map(|input| space.extents(&input)));
        assert!(
            extents
                .iter()
                .any(|extent| extent.most == Some(extent.reached)),
            "{lines}"
        );
    }
}

#[test]
fn no_lines_make_the_generator_panic_or_break_them() {
    let mut random = Rng::with_seed(2);
    let mut made = 0;
    for round in 0..600 {
        let lines = damaged_lines(&mut random);
        let Ok(interface) = with_lines(FUZZED[round % 2], &lines) else {
            continue;
        };
        if Space::new(&interface, Vec::new()).sizes.0 < 1000 {
            made += count_valid_draws(&interface, &[Scale::Tiny(1), Scale::UpTo(6)], &mut random);
        }
    }
    assert!(made > 100, "{made}");
}

#[test]
fn what_depends_on_a_length_shrinks_with_it() {
    let window = with_lines(
        "a: integer[], k: integer",
        "1 <= k == a.length - 1 <= 10^5 ; 0 <= a[i] ; sorted(a)",
    );
    assert_all_shrink_to(window.unwrap(), &["[[0,0,7],2]"], |input| {
        numbers(&input[0]).get(2).is_some_and(|&third| third >= 7)
    });
    let order = with_lines(
        "a: integer[]",
        "1 <= a.length <= 99 ; permutation(a, 1, a.length)",
    );
    assert_all_shrink_to(order.unwrap(), &["[[2,1]]"], |input| {
        !numbers(&input[0]).is_sorted()
    });
}

#[test]
fn a_tree_of_edges_shrinks_to_the_nodes_that_matter() {
    let tree = with_lines(
        EDGES,
        "1 <= n <= 99 ; let [u, v] = e[i] ; 0 <= u < v < n ; tree(n, u, v)",
    )
    .unwrap();
    let has_fork = |input: &[Value]| {
        let ends = Vec::from_iter(input[1].items().iter().flat_map(numbers));
        ends.iter()
            .any(|node| ends.iter().filter(|other| *other == node).count() >= 3)
    };
    let space = Space::new(&tree, Vec::new());
    let inputs = (0..).filter_map(|seed| {
        Generator::new(&space, Rng::with_seed(seed), Scale::UpTo(20), usize::MAX).input()
    });
    for input in inputs.filter(|input| has_fork(input)).take(20) {
        assert_eq!(shrunk(&space, input, has_fork)[0], Value::Int(4));
    }
}

#[test]
fn numbers_that_are_ranks_or_positions_close_up_after_a_cut() {
    let order = with_lines(
        "a: integer[]",
        "1 <= a.length <= 99 ; permutation(a, 1, a.length)",
    )
    .unwrap();
    let drops = |input: &[Value]| {
        numbers(&input[0])
            .windows(2)
            .any(|pair| pair[0] - pair[1] >= 4)
    };
    assert_all_shrink_to(
        order,
        &[
            "[[5,1,2,3,4]]",
            "[[2,5,1,3,4]]",
            "[[2,3,5,1,4]]",
            "[[2,3,4,5,1]]",
        ],
        drops,
    );
}
