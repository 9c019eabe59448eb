//! Sizes and shapes, on the problems that the generator is tested with.

use fastrand::Rng;

use crate::constraints::tests::{FUZZED, damaged_lines, interface as with_lines};
use crate::inputs::generate::{Generator, Shape};
use crate::inputs::properties::{EDGES, PROBLEMS, QUEUE, assert_valid};
use crate::inputs::space::{Scaling, Space};
use crate::model::Value;

fn shaped(space: &Space, scaling: &Scaling, n: u64, shape: Shape) -> Option<Vec<Value>> {
    Generator::shaped(
        space,
        Rng::with_seed(n),
        shape,
        &scaling.spans_at(space, n)?,
        None,
    )
}

#[test]
fn every_shape_is_valid_and_some_reach_each_size() {
    for (signature, lines) in PROBLEMS {
        let interface = with_lines(signature, lines).unwrap();
        let space = Space::new(&interface, Vec::new());
        let Some(scaling) = Scaling::together(&space) else {
            assert!(lines.starts_with("g.length == 2"), "{lines}");
            continue;
        };
        let largest = scaling.n.largest.min(300);
        for n in [largest / 2, largest] {
            let shapes = Shape::OF_LISTS.into_iter().chain(Shape::OF_GRAPHS);
            let inputs =
                Vec::from_iter(shapes.filter_map(|shape| shaped(&space, &scaling, n, shape)));
            inputs.iter().for_each(|input| assert_valid(&space, input));
            let is_near = |input: &&Vec<Value>| {
                (Scaling::least_near(n)..=n).contains(&scaling.n.of(&space, input))
            };
            assert!(inputs.iter().filter(is_near).count() >= 4, "{lines} at {n}");
        }
    }
}

#[test]
fn no_lines_make_a_shape_panic_or_break_them() {
    let (mut random, mut made) = (Rng::with_seed(9), 0);
    for round in 0..600 {
        let Ok(interface) = with_lines(FUZZED[round % 2], &damaged_lines(&mut random)) else {
            continue;
        };
        let space = Space::new(&interface, Vec::new());
        let Some(scaling) = Scaling::together(&space) else {
            continue;
        };
        let shape = [&Shape::OF_LISTS[..], &Shape::OF_GRAPHS].concat()[round % 9];
        let input =
            shaped(&space, &scaling, 3, shape).filter(|input| Value::size_of_all(input) < 999);
        made += input
            .inspect(|input| assert_valid(&space, input))
            .iter()
            .count();
    }
    assert!(made > 50, "{made}");
}

#[test]
fn shapes_are_what_they_are_called() {
    let tree = "1 <= n <= 9 ; let [u, v] = e[i] ; 0 <= u, v < n ; tree(n, u, v)";
    let (list, text) = (
        "a.length <= 9 ; 1 <= a[i] <= 400",
        "s.length <= 9 ; s matches '^[()]*$'",
    );
    for (signature, lines, shape, expected) in [
        ("a: integer[]", list, Shape::Sorted, "[[1,2,3,4]]"),
        ("a: integer[]", list, Shape::Reversed, "[[400,300,200,100]]"),
        (
            "a: integer[]",
            list,
            Shape::AllGreatest,
            "[[400,400,400,400]]",
        ),
        ("s: string", text, Shape::Sorted, r#"["(())"]"#),
        ("s: string", text, Shape::Alternating, r#"["()()"]"#),
        (
            "a: integer[]",
            "a.length <= 9 ; a[i] in [3, 5]",
            Shape::AllLeast,
            "[[3,3,3,3]]",
        ),
        (EDGES, tree, Shape::Chain, "[4,[[0,1],[1,2],[2,3]]]"),
        (EDGES, tree, Shape::Star, "[4,[[0,1],[0,2],[0,3]]]"),
        (
            "r: TreeNode",
            "size(r) <= 9 ; r.val == 1",
            Shape::Chain,
            "[[1,null,1,null,1,null,1]]",
        ),
    ] {
        let interface = with_lines(signature, lines).unwrap();
        let space = Space::new(&interface, Vec::new());
        let input = shaped(&space, &Scaling::together(&space).unwrap(), 4, shape).unwrap();
        assert_eq!(
            Value::List(input).to_string().replace(' ', ""),
            expected,
            "{shape}"
        );
    }
}

#[test]
fn a_prime_has_no_factor_however_large() {
    let interface = with_lines("n: long", "2 <= n <= 10^15").unwrap();
    let space = Space::new(&interface, Vec::new());
    let scaling = Scaling::together(&space).unwrap();
    for n in [2, 13, 561, 125_000_000_000_000] {
        let [Value::Int(prime)] = shaped(&space, &scaling, n, Shape::Prime).unwrap()[..] else {
            panic!()
        };
        assert!(
            (2..=prime.isqrt()).all(|divisor| prime % divisor != 0),
            "{prime}"
        );
    }
}

#[test]
fn n_is_the_size_that_a_statement_would_mean() {
    let graph = "1 <= n <= 100 ; e.length <= n * (n - 1) / 2 ; let [u, v] = e[i] ; 0 <= u < v < n";
    let grid = "let n = g[i].length ; 1 <= g.length, n <= 10^4 ; g.length * n <= 10^4";
    for (signature, lines, name, largest, extremes, steepest) in [
        (
            "a: integer[], k: integer",
            "a.length <= 500 ; 1 <= k <= 10^9",
            "a.length",
            500,
            0,
            1.0,
        ),
        (
            "n: integer, a: integer[]",
            "a.length <= 500 ; 1 <= n <= 10^9",
            "a.length",
            500,
            0,
            1.0,
        ),
        (
            "n: integer, k: long",
            "1 <= n <= 30 ; 1 <= k <= 10^15",
            "n",
            30,
            0,
            1.0,
        ),
        (
            "low: long, high: long",
            "1 <= low <= high <= 10^18",
            "high",
            10_u64.pow(18),
            0,
            1.0,
        ),
        (EDGES, graph, "n", 100, 0, 2.0),
        ("g: integer[][]", grid, "g.length", 100, 2, 1.0),
        ("r: TreeNode", "size(r) <= 70", "size(r)", 70, 0, 1.0),
        (QUEUE, "1 <= cap <= 9 ; calls <= 300", "calls", 300, 0, 1.0),
    ] {
        let interface = with_lines(signature, lines).unwrap();
        let space = Space::new(&interface, Vec::new());
        let scaling = Scaling::together(&space).unwrap();
        let found = (
            &*scaling.n.name,
            scaling.extremes(&space).len(),
            scaling.steepest(&space),
        );
        assert_eq!(found, (name, extremes, steepest), "{lines}");
        assert!(
            scaling.n.largest.abs_diff(largest) <= largest / 16,
            "{lines}: {}",
            scaling.n.largest
        );
    }
}
