//! Tests of the inputs that a search gets. No solution is run: a closure says which inputs would
//! reveal a bug.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value as Json, json};

use super::InputProvider;
use super::listing::{all_inputs, smallest_inputs};
use crate::constraints::tests::interface;
use crate::error::Diagnostics;
use crate::format::tests::{GRID, LIST, QUERIES, TESTS, interface as format_interface};
use crate::inputs::space::InputSpace;
use crate::model::Value;
use crate::problem::Interface;
use crate::workspace::Workspace;

/// A search of two whole programs tries about this many inputs.
const FEW_THOUSAND: u64 = 4000;

fn count_all(interface: &Interface) -> Option<usize> {
    let inputs = all_inputs(&InputSpace::new(interface, Vec::new()), 5000)?;
    for input in &inputs {
        assert_eq!(interface.describe_violation(input), None);
    }
    assert_eq!(inputs.iter().collect::<BTreeSet<_>>().len(), inputs.len());
    Some(inputs.len())
}

#[test]
fn every_input_of_a_small_space_is_listed_once() {
    for (signature, lines, count) in [
        ("n: integer, b: boolean", "-3 <= n <= 3", 14),
        ("l: long, r: long", "1 <= l <= r <= 10", 55),
        ("n: long", "n in [5, 10^12, -7]", 3),
        ("n: long", "n >= 9223372036854775805", 3),
        ("c: character", "'a' <= c <= 'e'", 5),
        ("c: character", "c in ['#', '锁']", 2),
        ("s: string", "s in ['up', 'down']", 2),
        ("s: string", "s matches '^[ab][0-9]$'", 20),
        ("s: string", "s.length <= 2 ; s[i] in ['(', ')']", 7),
        (
            "s: string, k: long",
            "1 <= k <= |s| <= 2 ; s matches '^[ab]*$'",
            10,
        ),
        ("a: integer[]", "1 <= |a| <= 4 ; permutation(a, 1, |a|)", 33),
        (
            "a: long[], n: long",
            "0 <= n <= 2 ; |a| == n ; 1 <= a[i] <= n",
            6,
        ),
        (
            "g: long[][]",
            "|g| <= 2 ; |g[i]| <= 1 ; g[i][j] in [0, 1]",
            13,
        ),
    ] {
        let interface = interface(signature, lines).unwrap();
        assert_eq!(count_all(&interface), Some(count), "{lines}");
    }
    for (format, lines, count) in [
        (LIST, "1 <= n <= 3 ; 0 <= a_i <= 2", 39),
        (GRID, "1 <= h, w <= 2 ; c_{i,j} in ['.', '#']", 26),
    ] {
        let interface = format_interface(format, lines).unwrap();
        assert_eq!(count_all(&interface), Some(count), "{lines}");
    }
}

#[test]
fn a_space_that_is_large_or_not_surely_bounded_is_not_listed() {
    for (signature, lines) in [
        ("n: integer", "n >= 1"),
        ("n: integer", "1 <= n <= 5001"),
        ("x: double", "0 <= x <= 1"),
        ("s: string", "s.length == 1"),
        ("s: string", "s.length == 1 ; s matches '^[^a]$'"),
        ("s: string", "s.length <= 2 ; s matches 'a'"),
        ("a: long[]", "a[i] == 1"),
        ("a: long[]", "|a| <= 2 ; for i >= 1: a[i] in [0, 1]"),
        (
            "a: long[], b: long[]",
            "|a|, |b| <= 1 ; 0 <= a[i] <= b[i] <= 1 ; b[i] >= 0",
        ),
        ("r: TreeNode", "size(r) <= 2 ; r.val == 1"),
        ("k: integer; pop()", "k == 1 ; calls <= 1"),
    ] {
        let interface = interface(signature, lines).unwrap();
        assert_eq!(count_all(&interface), None, "{lines}");
    }
    for (format, lines) in [
        (TESTS, "t <= 2 ; n == 1 ; a_i == 1"),
        (QUERIES, "n == 1 ; q == 1 ; x == 1 ; l == 1 ; r == 1"),
    ] {
        let interface = format_interface(format, lines).unwrap();
        assert_eq!(count_all(&interface), None, "{lines}");
    }
}

#[test]
fn the_smallest_inputs_of_a_large_space_start_at_zero() {
    let smallest = |signature, lines| {
        let interface = interface(signature, lines).unwrap();
        let inputs = smallest_inputs(&InputSpace::new(&interface, Vec::new()));
        let texts = inputs.iter().map(|input| input[0].to_string());
        texts.collect::<Vec<String>>()
    };
    assert_eq!(smallest("n: long", "n >= 7")[..3], ["7", "8", "9"]);
    assert_eq!(smallest("n: long", "n <= -7")[..3], ["-8", "-7", "-9"]);
    assert_eq!(smallest("n: long", "n <= 9")[..3], ["-1", "0", "1"]);
    // These are all strings of 1 to 8 characters.
    let strings = smallest("s: string", "1 <= |s| <= 10^5 ; s matches '^[ox]*$'");
    assert_eq!(strings.len(), 510);
}

/// A problem, with the source of one Python solution.
struct TestProblem<'t> {
    /// Each parameter is written as `name: type`.
    params: &'t [&'t str],
    lines: &'t [&'t str],
    source: &'t str,
    max_length: usize,
}

impl<'t> TestProblem<'t> {
    fn new(params: &'t [&'t str], lines: &'t [&'t str]) -> Self {
        Self {
            params,
            lines,
            source: "def f(*arguments): return 0",
            max_length: usize::MAX,
        }
    }

    fn with_provider<T>(&self, action: impl FnOnce(&mut InputProvider) -> T) -> T {
        let mut params: Vec<Json> = Vec::new();
        for param in self.params {
            let (name, ty) = param.split_once(": ").unwrap();
            params.push(json!({"name": name, "type": ty}));
        }
        let problem = json!({
            "name": "f", "params": params, "return": {"type": "long"}, "constraints": self.lines,
        });
        let folder = tempfile::tempdir().unwrap();
        for (path, text) in [
            ("cases/p/problem.json", &*problem.to_string()),
            ("solutions/p/a.py", self.source),
        ] {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let workspace = Workspace::from_root(folder.path()).unwrap();
        let suite = workspace.open_problem("p", &|_| {}, &mut Diagnostics::default());
        let suite = suite.unwrap();
        let provider = InputProvider::build(&workspace.builder(false), &suite, self.max_length);
        action(&mut provider.ok().unwrap())
    }

    /// Returns the first few thousand inputs of a search, and asserts that they are valid.
    fn inputs(&self) -> Vec<Vec<Value>> {
        self.with_provider(|provider| {
            let inputs = provider.search_inputs(1, 0..FEW_THOUSAND).unwrap();
            assert!(inputs.iter().all(|input| provider.space.allows(input)));
            inputs
        })
    }
}

#[test]
fn a_search_gets_each_input_of_a_small_space_once_and_then_nothing() {
    TestProblem::new(&["n: long"], &["1 <= n <= 100"]).with_provider(|provider| {
        let mut inputs = provider.search_inputs(1, 0..99).unwrap();
        assert!(!provider.has_tried_every_input());
        inputs.extend(provider.search_inputs(1, 99..150).unwrap());
        assert!(provider.has_tried_every_input());
        assert!(provider.search_inputs(1, 150..200).unwrap().is_empty());
        assert_eq!(provider.failed_request_count(), 0);
        inputs.sort();
        assert!(inputs.into_iter().eq((1..=100).map(|n| [Value::Int(n)])));
    });
}

#[test]
fn a_search_that_leaves_out_inputs_has_not_tried_them_all() {
    let mut problem = TestProblem::new(&["a: boolean[]"], &["a.length <= 3"]);
    problem.with_provider(|provider| {
        provider.search_inputs(1, 1..100).unwrap();
        assert!(!provider.has_tried_every_input());
    });
    problem.max_length = 2;
    problem.with_provider(|provider| {
        let inputs = provider.search_inputs(1, 0..100).unwrap();
        assert!(inputs.iter().all(|input| input[0].length() <= 2));
        assert!(!provider.has_tried_every_input());
    });
}

#[test]
fn the_inputs_do_not_depend_on_the_batches() {
    for lines in [["|a| <= 3", "0 <= a[i] <= 5"], ["|a| <= 9", "0 <= a[i]"]] {
        let problem = TestProblem::new(&["a: long[]"], &lines);
        let at_once = problem.with_provider(|provider| provider.search_inputs(7, 0..300).unwrap());
        let one_by_one: Vec<Vec<Value>> = problem.with_provider(|provider| {
            let batch = |position| provider.search_inputs(7, position..position + 1).unwrap();
            (0..300).flat_map(batch).collect()
        });
        assert_eq!(at_once, one_by_one);
    }
}

fn number(value: &Value) -> i64 {
    match value {
        Value::Int(number) => *number,
        _ => panic!("{value} is not a whole number"),
    }
}

fn numbers(list: &Value) -> Vec<i64> {
    list.items().iter().map(number).collect()
}

#[test]
fn a_number_comes_near_its_bound_and_near_notable_numbers() {
    let mut problem = TestProblem::new(&["n: long"], &["0 <= n <= 10^18"]);
    problem.source = "def f(n): return n > 31 * 10**7 + 4159";
    let all: Vec<i64> = problem.inputs().iter().map(|it| number(&it[0])).collect();
    let max = 10_i64.pow(18);
    let large = || {
        all.iter()
            .copied()
            .filter(|n| (1 << 54..max - 9).contains(n))
    };
    let is_square = |n: i64| n.isqrt().pow(2) == n;
    let is_palindrome = |n: i64| n.to_string().chars().rev().eq(n.to_string().chars());

    assert!(all.iter().filter(|n| (max - 100..max).contains(n)).count() >= 20);
    assert!((0..300).all(|n| all.contains(&n)));
    assert!((310_004_158..=310_004_160).all(|n| all.contains(&n)));
    assert!(large().any(|n| is_square(n + 1) && (n + 1).count_ones() > 9));
    assert!(large().any(|n| (n + 1).count_ones() == 1));
    assert!(large().any(is_palindrome));
    for bits in 10..60 {
        assert!(all.iter().any(|n| n >> bits == 1), "{bits}");
    }
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn lists_come_in_every_mix_of_size_and_magnitude_and_are_related() {
    let lines = [
        "1 <= |a|, |b| <= 300",
        "1 <= a[i], b[i] <= 10^9",
        "1 <= k <= 10^12",
    ];
    let mut problem = TestProblem::new(&["a: long[]", "b: long[]", "k: long"], &lines);
    problem.source = "def f(a, b, k): return [0] * 77";
    let inputs = problem.inputs();
    let count = |is_wanted: fn(&[i64], &[i64], i64) -> bool| {
        let matches =
            |it: &&Vec<Value>| is_wanted(&numbers(&it[0]), &numbers(&it[1]), number(&it[2]));
        inputs.iter().filter(matches).count()
    };
    fn is_varied(list: &[i64]) -> bool {
        let large = list.iter().filter(|&&item| item > 10_000);
        large.collect::<BTreeSet<_>>().len() >= 4
    }
    fn is_short_and_at_max(list: &[i64]) -> bool {
        list.len() <= 10 && list.iter().all(|&item| item == 10_i64.pow(9))
    }
    fn sorted(list: &[i64]) -> Vec<i64> {
        let mut list = list.to_vec();
        list.sort_unstable();
        list
    }

    assert!(count(|a, _, _| a.len() <= 3 && a.iter().all(|&x| x > 1 << 28)) > 40);
    assert!(count(|a, _, _| a.len() >= 30 && a.iter().all(|&x| x < 30)) > 40);
    assert!(count(|a, _, k| k > 1 << 32 && a.iter().all(|&x| x < 30)) > 40);
    assert!(count(|a, _, k| k < 30 && is_varied(a)) > 40);
    assert!(
        count(|a, b, k| is_short_and_at_max(a) && is_short_and_at_max(b) && k == 10_i64.pow(12))
            > 0
    );
    assert!(count(|a, _, _| is_varied(a) && a.iter().all(|x| x.isqrt().pow(2) == *x)) > 0);
    assert!(count(|a, _, _| (10..=200).contains(&a.len())) > 800);
    assert!(count(|a, _, _| (77..=78).contains(&a.len())) > 5);
    assert!(count(|a, b, _| is_varied(a) && a != b && sorted(a) == sorted(b)) > 10);
    assert!(count(|a, _, k| is_varied(a) && k == a.iter().sum::<i64>()) > 0);
    assert!(count(|a, _, _| is_varied(a) && a.iter().eq(a.iter().rev())) > 0);
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn strings_hold_the_words_of_the_solutions_that_suit_the_alphabet() {
    let lines = ["1 <= |s| <= 40", "s matches '^[a-z]*$'"];
    let mut problem = TestProblem::new(&["s: string"], &lines);
    problem.source = "def f(s): return 'YES' if 'quokka' in s else 'NO'";
    let inputs = problem.inputs();
    let strings = || inputs.iter().map(|input| input[0].as_str());
    assert!(strings().any(|s| s == "quokka"));
    assert!(strings().any(|s| s.matches("quokka").count() == 2));
    assert!(strings().any(|s| s.contains("quo") && !s.contains("quokka")));
}
