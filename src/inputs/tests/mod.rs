//! Property tests of generating, varying and shrinking. They use fixed seeds, and closures stand in
//! for solutions.

mod formats;
mod generating;
pub(super) mod problems;
mod shapes;
mod shrinking;

use std::path::Path;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::generate::{Generator, ValueSource};
use super::request::TargetSize;
use super::shrink::shrink_test;
use super::space::InputSpace;
use crate::json::{JsonNode, decode_input};
use crate::model::Value;
use crate::problem::Interface;
use crate::workspace::parse_problem;

/// Returns the interface of a function with these parameters, written as in problem.json. Returns
/// `None` if problem.json would be rejected.
fn function_with_params(params: Json) -> Option<Interface> {
    let text = json!({"name": "f", "params": params, "return": {"type": "long"}}).to_string();
    let problem = parse_problem("p", Path::new("p"), text).ok()?;
    Some(problem.interface)
}

/// Returns a function whose only parameter has a node type, with `min_nodes` to 30 nodes.
fn function_of_nodes(type_name: &str, min_nodes: usize) -> Interface {
    let params = json!([{
        "name": "a",
        "type": type_name,
        "minItems": min_nodes,
        "maxItems": 30,
        "items": {"minimum": 0, "maximum": 40},
    }]);
    function_with_params(params).unwrap()
}

/// Returns the interface with this signature and these constraints, written as in `problems.rs`.
fn problem(signature: &str, constraints: &str) -> Interface {
    crate::constraints::tests::interface(signature, constraints).unwrap()
}

/// Returns a problem with randomly damaged constraints, or `None` if they do not parse. Even rounds
/// and odd rounds get different signatures.
fn fuzzed_problem(round: usize, rng: &mut Rng) -> Option<Interface> {
    use crate::constraints::tests::{FUZZ_SIGNATURES, damaged_lines, interface};
    interface(FUZZ_SIGNATURES[round % 2], &damaged_lines(rng)).ok()
}

fn input_space(interface: &Interface) -> InputSpace<'_> {
    InputSpace::new(interface, Vec::new())
}

fn generator<'s>(space: &'s InputSpace, rng: Rng, size: TargetSize) -> Generator<'s> {
    Generator::new(space, ValueSource::random(rng, size, usize::MAX), None)
}

fn generate(space: &InputSpace, seed: u64, size: TargetSize) -> Option<Vec<Value>> {
    generator(space, Rng::with_seed(seed), size).new_input()
}

/// Returns whether one of five inputs of the largest size has a length that is at its maximum.
fn reaches_a_max_length(space: &InputSpace) -> bool {
    (0..5)
        .filter_map(|seed| generate(space, seed, TargetSize::Max))
        .flat_map(|input| space.measure_lengths(&input))
        .any(|measured| measured.max_length == Some(measured.length))
}

/// Asserts that the input of a function or a class meets the constraints, and that it would be
/// read back unchanged from a case file.
#[track_caller]
fn assert_valid(space: &InputSpace, input: &[Value]) {
    let json = Value::List(input.to_vec()).to_string();
    let read_back = decode_input(JsonNode::parse(&json).unwrap(), space.interface).unwrap();
    assert_eq!(read_back, input);
    assert!(space.allows(input), "{json}");
}

/// Returns a deadline that no test reaches.
fn distant_deadline() -> Instant {
    Instant::now() + Duration::from_secs(600)
}

/// Shrinks the input of a function or a class, and asserts that every candidate is valid.
fn shrink(space: &InputSpace, input: Vec<Value>, fails: &dyn Fn(&[Value]) -> bool) -> Vec<Value> {
    let mut still_fails = |candidate: &[Value]| {
        assert_valid(space, candidate);
        Ok(fails(candidate))
    };
    let shrunk = shrink_test(space, input, distant_deadline(), &mut still_fails).unwrap();
    assert!(!shrunk.ran_out_of_time);
    shrunk.input
}
