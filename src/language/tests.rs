//! What `bench` and `stress` ask of a driver, which judging never does.

use std::io::Write;
use std::time::Duration;

use super::*;
use crate::model::{Class, Function, Param, Type, Value};
use crate::worker::Runner;

/// `generate` empties its list, and `Tally` counts the objects made of it, by twos.
const SOURCES: [(&str, &str); 3] = [
    (
        "s.java",
        "class Solution { Object[] generate(List<Integer> all) {
             int size = all.size(); all.clear(); return new Object[] {size, new int[] {size}, null}; } }
         class Tally { static int made; Tally() { made++; } int pairs() { return made / 2; } }",
    ),
    (
        "s.cpp",
        "auto generate(vector<int>& all) {
             int size = all.size(); all.clear(); return tuple{size, vector{size}, (TreeNode*) nullptr}; }
         int made; struct Tally { Tally() { made++; } int pairs() { return made / 2; } };",
    ),
    (
        "s.py",
        "def generate(all):\n size = len(all); all.clear(); return size, [size], None\n\
         class Tally:\n made = 0\n def __init__(self): Tally.made += 1\n def pairs(self): return Tally.made // 2",
    ),
];

/// Checks the answers to five repeats of a call, in each language that is installed.
fn check_repeats(interface: &Interface, input: &[Value], expected: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let is_strict = std::env::var("VERDIKT_STRICT").is_ok_and(|value| !matches!(&*value, "" | "0"));
    // The cache of the end-to-end tests, which has the precompiled header already.
    let cache = Cache::new(root.join("target/tmp/cache"), root);
    let builder = Builder::with_cache(root, cache, is_strict);
    for (name, text) in SOURCES {
        let language = Language::of(name.as_ref()).unwrap();
        if let Some(reason) = builder.reason_to_skip(language) {
            // Past the capture of a test's output, so that it is seen.
            std::io::stderr().write_all(format!("skipped {name}: {reason}\n").as_bytes()).unwrap();
            continue;
        }
        let source = Source { path: name.into(), language, text: text.to_owned() };
        let limits = Limits { time: Duration::from_secs(20), ..Limits::default() };
        let program = builder.build(&Job { source: &source, interface, limits, purpose: Purpose::Timing });
        let reply = Runner::new(&program.unwrap()).repeat_some(std::iter::once(input), 5).unwrap().remove(0);
        let answers = reply.answers.unwrap();
        assert_eq!(Value::List(answers).to_string(), expected, "{name}");
    }
}

#[test]
fn each_repeat_has_its_own_arguments_and_a_tuple_has_a_type_for_each_part() {
    let returns = Type::Tuple(vec![Type::Integer, Type::Double.list_of(), Type::Tree]);
    let function = Function::new("generate", vec![Param::new("all", Type::Integer.list_of())], returns);
    check_repeats(&Interface::Function(function), &[Value::List(vec![Value::Int(9); 2])], "[[2,[2.0],[]]]");
}

#[test]
fn each_answer_that_differs_from_the_one_before_is_sent() {
    let constructor = Function::new("Tally", vec![], Type::Void);
    let class = Class { constructor, methods: vec![Function::new("pairs", vec![], Type::Integer)] };
    let input = [vec![Value::text("Tally"), Value::text("pairs")], vec![Value::List(vec![]); 2]];
    check_repeats(&Interface::Class(class), &input.map(Value::List), "[[null,0],[null,1],[null,2]]");
}
