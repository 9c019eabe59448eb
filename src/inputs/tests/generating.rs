//! Tests that generated, varied and shrunk inputs of functions and classes are always valid.

use std::collections::BTreeSet;
use std::time::Instant;

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::problems::FUNCTIONS_AND_CLASSES;
use super::{
    assert_valid, distant_deadline, function_of_nodes, function_with_params, fuzzed_problem,
    generator, input_space, problem, reaches_a_max_length, shrink,
};
use crate::inputs::generate::{Generator, ValueSource};
use crate::inputs::relate::relate;
use crate::inputs::request::TargetSize::{self, Max, MostlyMax, Tiny, UpTo};
use crate::inputs::space::InputSpace;
use crate::inputs::vary::vary;
use crate::model::{NODE_TYPES, Type, Value};

const PATTERNS: [&str; 8] = [
    "^[0-9]{4}$",
    "^[a-c]+(,[a-c]+)*$",
    "^(yes|no)?$",
    "^\\w+@\\d{1,3}$",
    "^[^a]*$",
    "^[α-ω]{2,}$",
    "x",
    "^[()]*$",
];

/// Returns the name of a random type, and random JSON Schema keywords that constrain it. `depth` is
/// the number of lists around the type.
fn random_type(rng: &mut Rng, depth: usize) -> (String, Json) {
    let min = rng.i64(-20..20) << rng.u32(..20);
    let width = rng.i64(..).rem_euclid(1 << rng.u32(..20));
    let max = min + width;
    let min_length = rng.usize(..4);
    let range = json!({"minimum": min, "maximum": max});

    // The choices from 8 on have items, so they are left out deep inside a list.
    let choice_count = if depth < 2 { 14 } else { 8 };
    let list_name;
    let (name, mut keywords) = match rng.usize(..choice_count) {
        0 => ("integer", range),
        1 => ("long", json!({"minimum": i64::MAX - width})),
        2 => ("long", json!({"minimum": i64::MIN, "maximum": i64::MAX})),
        3 => (
            "double",
            json!({"minimum": min as f64 / 7.0, "maximum": max as f64 / 7.0}),
        ),
        4 => ("boolean", json!({})),
        5 => ("character", json!({"enum": [".", "#", "锁"]})),
        6 | 7 => (
            "string",
            json!({
                "pattern": rng.choice(PATTERNS),
                "minLength": min_length,
                "maxLength": min_length + 5,
            }),
        ),
        8 => ("NestedInteger", range),
        9 => ("TreeNode", json!({"items": range})),
        10 => ("ListNode", json!({"items": range})),
        _ => {
            let (item_name, item_keywords) = random_type(rng, depth + 1);
            list_name = format!("{item_name}[]");
            (&*list_name, json!({"items": item_keywords}))
        }
    };
    if keywords.get("items").is_some() {
        keywords["minItems"] = json!(min_length);
        keywords["maxItems"] = json!(min_length + rng.usize(..5));
        keywords["uniqueItems"] = json!(rng.bool());
    }
    (name.to_owned(), keywords)
}

fn random_param(name: &str, rng: &mut Rng) -> Json {
    let (type_name, mut param) = random_type(rng, 0);
    param["name"] = json!(name);
    param["type"] = json!(type_name);
    param
}

/// Shrinks an input while it has at least `min_size` values. Every candidate must be valid.
fn shrink_to_size(space: &InputSpace, input: Vec<Value>, min_size: usize) -> Vec<Value> {
    shrink(space, input, &|candidate| {
        Value::size_of_all(candidate) >= min_size
    })
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn inputs_of_random_types_are_valid_before_and_after_shrinking() {
    let mut rng = Rng::with_seed(5);
    let mut requested = 0;
    let mut made = 0;
    for _ in 0..300 {
        let params = json!([random_param("a", &mut rng), random_param("b", &mut rng)]);
        let Some(interface) = function_with_params(params) else {
            continue;
        };
        let space = input_space(&interface);
        for size in [Tiny(0), Tiny(2), UpTo(9), MostlyMax] {
            requested += 1;
            let Some(input) = generator(&space, rng.fork(), size).new_input() else {
                continue;
            };
            made += 1;
            assert_valid(&space, &input);
            if size == Tiny(2) && made % 3 == 0 {
                let min_size = Value::size_of_all(&input).min(3);
                assert_valid(&space, &shrink_to_size(&space, input, min_size));
            }
        }
    }
    assert!(requested > 1000, "{requested}");
    assert!(made * 100 > requested * 95, "{made} of {requested}");
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn every_node_type_is_generated_varied_and_shrunk_in_its_own_notation() {
    let mut rng = Rng::with_seed(14);
    for node in NODE_TYPES {
        let interface = function_of_nodes(node.name, 2);
        let space = input_space(&interface);
        let count_nodes = |input: &[Value]| Type::Node(node).length_of(&input[0]);
        // A quad tree has one node or at least five.
        let min_nodes = if node.has_boolean_values() { 5 } else { 2 };
        let mut node_counts = BTreeSet::new();
        for _ in 0..40 {
            let mut generator = generator(&space, rng.fork(), UpTo(30));
            let input = generator.new_input().expect(node.name);
            assert_valid(&space, &input);
            node_counts.insert(count_nodes(&input));

            let edited = vary(&interface.signature, &input, &input, &mut rng);
            if let Some(repaired) = generator.repair(&edited, &input) {
                assert_valid(&space, &repaired);
            }

            let smallest = shrink(&space, input, &|_| true);
            assert_eq!(count_nodes(&smallest), min_nodes, "{}", node.name);
        }
        assert!(node_counts.len() > 3, "{}: {node_counts:?}", node.name);
    }
}

#[test]
fn a_minimum_length_wins_over_the_users_limit_even_for_a_permutation() {
    let interface = function_with_params(json!([{
        "name": "a",
        "type": "integer[]",
        "minItems": 3000,
        "uniqueItems": true,
        "items": {"minimum": 1, "maximum": 3000},
    }]))
    .unwrap();
    let space = input_space(&interface);
    let max_length = 5;
    let source = ValueSource::random(Rng::with_seed(1), Tiny(0), max_length);
    let input = Generator::new(&space, source, None).new_input().unwrap();
    assert_valid(&space, &input);
}

/// Requests an input of each size, and asserts that it is valid, also when it is varied or shrunk.
/// Returns how many of the requests gave an input.
fn check_inputs(space: &InputSpace, sizes: &[TargetSize], rng: &mut Rng) -> usize {
    let mut made = 0;
    for &size in sizes {
        let Some(input) = generator(space, rng.fork(), size).new_input() else {
            continue;
        };
        made += 1;
        assert_valid(space, &input);
        let value_count = Value::size_of_all(&input);
        let variation_count = if value_count < 30 { 8 } else { 1 };
        for _ in 0..variation_count {
            let edited = vary(&space.constraints.signature, &input, &input, rng);
            if let Some(repaired) = generator(space, rng.fork(), size).repair(&edited, &input) {
                assert_valid(space, &repaired);
            }
        }
        if value_count < 300 {
            let edited = relate(&space.constraints.signature, &input, rng);
            if let Some(repaired) = generator(space, rng.fork(), size).repair(&edited, &input) {
                assert_valid(space, &repaired);
            }
        }
        if size == Tiny(3) {
            shrink_to_size(space, input, value_count / 2);
        }
    }
    made
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn generated_varied_and_shrunk_inputs_meet_typical_constraints() {
    let sizes = [Tiny(0), Tiny(3), UpTo(9), UpTo(40), MostlyMax].repeat(6);
    for (signature, constraints) in FUNCTIONS_AND_CLASSES {
        let interface = problem(signature, constraints);
        let made = check_inputs(&input_space(&interface), &sizes, &mut Rng::with_seed(1));
        assert!(made * 10 >= sizes.len() * 9, "{made} for {constraints}");
    }
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn the_largest_size_is_reached() {
    for (signature, constraints) in FUNCTIONS_AND_CLASSES {
        let interface = problem(signature, constraints);
        let space = input_space(&interface);
        assert!(reaches_a_max_length(&space), "{constraints}");
    }
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn damaged_constraints_cause_no_panic_and_no_invalid_input() {
    let mut rng = Rng::with_seed(2);
    let mut made = 0;
    for round in 0..600 {
        let Some(interface) = fuzzed_problem(round, &mut rng) else {
            continue;
        };
        let space = input_space(&interface);
        if space.min_values < 1000 {
            made += check_inputs(&space, &[Tiny(1), UpTo(6)], &mut rng);
        }
    }
    assert!(made > 100, "{made}");
}

#[test]
fn a_deadline_ends_a_large_input_and_changes_no_other() {
    let constraints = "a.length <= 5000 ; 0 <= a[i] <= 10^6 ; unique(a)";
    let interface = problem("a: integer[]", constraints);
    let space = input_space(&interface);
    let generate = |size, deadline| {
        let source = ValueSource::random(Rng::with_seed(1), size, usize::MAX);
        Generator::new(&space, source, deadline).new_input()
    };
    let passed = Instant::now();
    assert_eq!(generate(Max, Some(passed)), None);
    for (size, deadline) in [(Max, distant_deadline()), (UpTo(20), passed)] {
        let without_deadline = generate(size, None).unwrap();
        assert_eq!(generate(size, Some(deadline)), Some(without_deadline));
    }
}
