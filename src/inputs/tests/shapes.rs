//! Tests the sizes and shapes of the inputs for `bench --growth`.

use fastrand::Rng;

use super::problems::{EDGE_LIST, FUNCTIONS_AND_CLASSES, QUEUE};
use super::{assert_valid, fuzzed_problem, input_space, problem};
use crate::inputs::generate::{Generator, ValueSource};
use crate::inputs::shape::{InputShape, Scaling, min_accepted_size};
use crate::inputs::space::InputSpace;
use crate::model::Value;

fn shaped_input(
    space: &InputSpace,
    scaling: &Scaling,
    n: u64,
    shape: InputShape,
) -> Option<Vec<Value>> {
    let intervals = scaling.intervals_at(space, n)?;
    let source = ValueSource::shaped(Rng::with_seed(n), shape);
    Generator::new(space, source, None).new_input_within(&intervals)
}

fn list_and_graph_shapes() -> Vec<InputShape> {
    [&InputShape::FOR_LISTS[..], &InputShape::FOR_GRAPHS].concat()
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn every_shape_is_valid_and_several_reach_each_size() {
    for (signature, constraints) in FUNCTIONS_AND_CLASSES {
        let interface = problem(signature, constraints);
        let space = input_space(&interface);
        let Some(scaling) = Scaling::together(&space) else {
            // Only this problem has a fixed size.
            assert!(constraints.starts_with("g.length == 2"), "{constraints}");
            continue;
        };
        let max_n = scaling.n.max.min(300);
        for n in [max_n / 2, max_n] {
            let mut reached = 0;
            for shape in list_and_graph_shapes() {
                let Some(input) = shaped_input(&space, &scaling, n, shape) else {
                    continue;
                };
                assert_valid(&space, &input);
                if (min_accepted_size(n)..=n).contains(&scaling.n.measure(&space, &input)) {
                    reached += 1;
                }
            }
            assert!(reached >= 4, "{constraints} at {n}");
        }
    }
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn damaged_constraints_cause_no_panic_and_no_invalid_input() {
    let shapes = list_and_graph_shapes();
    let mut rng = Rng::with_seed(9);
    let mut made = 0;
    for round in 0..600 {
        let Some(interface) = fuzzed_problem(round, &mut rng) else {
            continue;
        };
        let space = input_space(&interface);
        if let Some(scaling) = Scaling::together(&space)
            && let Some(input) = shaped_input(&space, &scaling, 3, shapes[round % shapes.len()])
            && Value::size_of_all(&input) < 999
        {
            assert_valid(&space, &input);
            made += 1;
        }
    }
    assert!(made > 50, "{made}");
}

/// Returns the input of size 4 in this shape, as JSON.
fn shaped_json(signature: &str, constraints: &str, shape: InputShape) -> String {
    let interface = problem(signature, constraints);
    let space = input_space(&interface);
    let scaling = Scaling::together(&space).unwrap();
    Value::List(shaped_input(&space, &scaling, 4, shape).unwrap()).to_string()
}

#[test]
fn lists_have_the_shape_that_is_asked_for() {
    let list = |shape| shaped_json("a: integer[]", "a.length <= 9 ; 1 <= a[i] <= 400", shape);
    assert_eq!(list(InputShape::Sorted), "[[1,2,3,4]]");
    assert_eq!(list(InputShape::Reversed), "[[400,300,200,100]]");
    assert_eq!(list(InputShape::AllMax), "[[400,400,400,400]]");

    let from_set = |shape| shaped_json("a: integer[]", "a.length <= 9 ; a[i] in [3, 5]", shape);
    assert_eq!(from_set(InputShape::AllMin), "[[3,3,3,3]]");
}

#[test]
fn strings_have_the_shape_that_is_asked_for() {
    let brackets = |shape| shaped_json("s: string", "s.length <= 9 ; s matches '^[()]*$'", shape);
    assert_eq!(brackets(InputShape::Sorted), r#"["(())"]"#);
    assert_eq!(brackets(InputShape::Alternating), r#"["()()"]"#);
}

#[test]
fn trees_have_the_shape_that_is_asked_for() {
    let constraints = "1 <= n <= 9 ; let [u, v] = e[i] ; 0 <= u, v < n ; tree(n, u, v)";
    let edges = |shape| shaped_json(EDGE_LIST, constraints, shape);
    assert_eq!(edges(InputShape::CHAIN), "[4,[[0,1],[1,2],[2,3]]]");
    assert_eq!(edges(InputShape::STAR), "[4,[[0,1],[0,2],[0,3]]]");

    let nodes = shaped_json(
        "r: TreeNode",
        "size(r) <= 9 ; r.val == 1",
        InputShape::CHAIN,
    );
    assert_eq!(nodes, "[[1,null,1,null,1,null,1]]");
}

#[test]
fn the_prime_shape_gives_a_prime_at_any_size() {
    let interface = problem("n: long", "2 <= n <= 10^15");
    let space = input_space(&interface);
    let scaling = Scaling::together(&space).unwrap();
    // 561 is composite, but it passes Fermat's test for every base.
    for n in [2, 13, 561, 125_000_000_000_000] {
        let input = shaped_input(&space, &scaling, n, InputShape::PRIME).unwrap();
        let [Value::Int(prime)] = input[..] else {
            panic!("{input:?} is not one whole number");
        };
        let has_divisor = (2..=prime.isqrt()).any(|divisor| prime % divisor == 0);
        assert!(!has_divisor, "{prime}");
    }
}

/// What a test expects of the scaling of one problem.
struct ExpectedScaling {
    n_name: &'static str,
    /// The actual maximum may differ from this by a sixteenth.
    max_n: u64,
    extreme_count: usize,
    max_exponent: f64,
}

/// Returns the expectation for a problem whose sizes do not limit each other.
fn linear(n_name: &'static str, max_n: u64) -> ExpectedScaling {
    ExpectedScaling {
        n_name,
        max_n,
        extreme_count: 0,
        max_exponent: 1.0,
    }
}

#[track_caller]
fn assert_scaling(signature: &str, constraints: &str, expected: ExpectedScaling) {
    let interface = problem(signature, constraints);
    let space = input_space(&interface);
    let scaling = Scaling::together(&space).unwrap();
    assert_eq!(scaling.n.name, expected.n_name);
    assert_eq!(scaling.extremes(&space).len(), expected.extreme_count);
    assert_eq!(scaling.max_exponent(&space), expected.max_exponent);
    let max_n = scaling.n.max;
    let tolerance = expected.max_n / 16;
    assert!(max_n.abs_diff(expected.max_n) <= tolerance, "{max_n}");
}

#[test]
fn n_is_the_size_that_a_statement_would_mean() {
    assert_scaling(
        "a: integer[], k: integer",
        "a.length <= 500 ; 1 <= k <= 10^9",
        linear("a.length", 500),
    );
    assert_scaling(
        "n: integer, a: integer[]",
        "a.length <= 500 ; 1 <= n <= 10^9",
        linear("a.length", 500),
    );
    assert_scaling(
        "n: integer, k: long",
        "1 <= n <= 30 ; 1 <= k <= 10^15",
        linear("n", 30),
    );
    assert_scaling(
        "low: long, high: long",
        "1 <= low <= high <= 10^18",
        linear("high", 10_u64.pow(18)),
    );
    assert_scaling("r: TreeNode", "size(r) <= 70", linear("size(r)", 70));
    assert_scaling(QUEUE, "1 <= cap <= 9 ; calls <= 300", linear("calls", 300));
}

#[test]
fn the_edges_of_a_dense_graph_grow_as_the_square_of_n() {
    assert_scaling(
        EDGE_LIST,
        "1 <= n <= 100 ; e.length <= n * (n - 1) / 2 ; let [u, v] = e[i] ; 0 <= u < v < n",
        ExpectedScaling {
            max_exponent: 2.0,
            ..linear("n", 100)
        },
    );
}

#[test]
fn a_grid_with_a_bounded_area_is_square_and_has_two_extremes() {
    assert_scaling(
        "g: integer[][]",
        "let n = g[i].length ; 1 <= g.length, n <= 10^4 ; g.length * n <= 10^4",
        ExpectedScaling {
            extreme_count: 2,
            ..linear("g.length", 100)
        },
    );
}
