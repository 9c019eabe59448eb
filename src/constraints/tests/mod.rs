//! Tests of the constraints language, and helpers that the tests of the input generator use too.

mod checks;
mod errors;
mod keywords;

use std::path::Path;

use serde_json::{Value as Json, json};

use crate::json::{JsonNode, decode_input};
use crate::problem::Interface;
use crate::workspace::parse_problem;

const LIST: &str = "a: integer[], k: integer";
const GRID: &str = "g: integer[][]";
const GRAPH: &str = "n: integer, e: integer[][]";
const STACK: &str = "cap: integer; push(val: integer); pop()";

/// A function and a class that have the names which [`damaged_lines`] uses.
pub const FUZZ_SIGNATURES: [&str; 2] = [
    "a: integer[], g: integer[][], k: integer, s: string, x: double, r: TreeNode",
    "k: integer; a(k: integer); g(s: string)",
];

/// These lines have a space between all tokens, so that they are easy to split.
const VALID_LINES: [&str; 16] = [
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
/// Words that no valid line has, but that a damaged line may get.
const ODD_WORDS: &str = "锁 \" 9223372036854775807 1e300 0 _ true";

/// Builds the interface of a problem, or returns the error message.
///
/// `signature` lists a function's parameters, as in `a: integer[], k: integer`. For a class, it lists the
/// constructor's parameters and then the methods, as in `cap: integer; push(val: integer); pop()`.
/// `lines` has ` ; ` between two lines.
pub fn interface(signature: &str, lines: &str) -> Result<Interface, String> {
    let mut problem = match signature.split_once("; ") {
        None => function_json("f", signature),
        Some((constructor, methods)) => class_json(constructor, methods),
    };
    problem["constraints"] = lines.split(" ; ").collect();
    interface_from_json(&problem)
}

/// Builds the interface that a `problem.json` describes, or returns the error message.
pub fn interface_from_json(problem: &Json) -> Result<Interface, String> {
    match parse_problem("p", Path::new("p"), problem.to_string()) {
        Ok(problem) => Ok(problem.interface),
        Err(error) => Err(error.message),
    }
}

fn class_json(constructor: &str, methods: &str) -> Json {
    let methods: Json = methods
        .split("; ")
        .filter_map(|method| method.strip_suffix(')')?.split_once('('))
        .map(|(name, params)| function_json(name, params))
        .collect();
    json!({"classname": "C", "constructor": {"params": params_json(constructor)}, "methods": methods})
}

fn function_json(name: &str, params: &str) -> Json {
    json!({"name": name, "params": params_json(params), "return": {"type": "long"}})
}

fn params_json(params: &str) -> Json {
    params
        .split(", ")
        .filter_map(|param| param.split_once(": "))
        .map(|(name, ty)| json!({"name": name, "type": ty}))
        .collect()
}

/// A problem whose constraints are checked against inputs. Each input is the JSON list of the arguments.
struct InputChecker(Interface);

impl InputChecker {
    fn violation(&self, input: &str) -> Option<String> {
        let input = decode_input(JsonNode::parse(input).unwrap(), &self.0).unwrap();
        self.0.constraints.describe_violation(&input)
    }

    #[track_caller]
    fn allows(&self, input: &str) -> &Self {
        assert_eq!(self.violation(input), None);
        self
    }

    #[track_caller]
    fn rejects(&self, input: &str, expected_text: &str) -> &Self {
        let violation = self.violation(input).expect("the input should be rejected");
        assert!(violation.contains(expected_text), "{violation}");
        self
    }
}

/// Returns one or two valid lines in which up to two words are inserted or replaced. Such lines get much further
/// through the parser and the resolver than random bytes do.
pub fn damaged_lines(random: &mut fastrand::Rng) -> String {
    let vocabulary: Vec<&str> = VALID_LINES
        .iter()
        .chain([&ODD_WORDS])
        .flat_map(|line| line.split(' '))
        .collect();
    let first = VALID_LINES[random.usize(..VALID_LINES.len())];
    let second = VALID_LINES[random.usize(..VALID_LINES.len())];
    let mut words: Vec<&str> = first.split(' ').collect();
    // This is true about half of the time.
    if first < second {
        words.push(";");
        words.extend(second.split(' '));
    }
    for _ in 0..random.usize(..3) {
        let start = random.usize(..words.len());
        let end = start + random.usize(..2);
        words.splice(start..end, [vocabulary[random.usize(..vocabulary.len())]]);
    }
    words.join(" ")
}
