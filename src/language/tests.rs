//! What only a unit test can ask of the drivers: repeated calls, and a node type that is just a description.

use std::io::Write;
use std::time::Duration;

use super::*;
use crate::model::{Class, Function, Limits, NODE_TYPES, Param, Signature, Type, Value};
use crate::problem::Interface;
use crate::worker::{Policy, Runner};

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

/// Each moves the last twig of a bush to its graft, and adds a twig.
const GRAFTERS: [(&str, &str); 4] = [
    (
        "s.rs",
        "pub fn graft(bush: Option<Rc<RefCell<Bush>>>) -> Option<Rc<RefCell<Bush>>> {
             { let mut root = bush.as_ref()?.borrow_mut(); root.graft = root.twigs.pop()?;
               root.twigs.push(Some(Rc::new(RefCell::new(Bush::new(9))))); } bush }",
    ),
    (
        "s.java",
        "class Solution { Bush graft(Bush bush) {
             bush.graft = bush.twigs.remove(1); bush.twigs.add(new Bush(9)); return bush; } }",
    ),
    (
        "s.cpp",
        "Bush* graft(Bush* bush) { bush->graft = bush->twigs[1]; bush->twigs[1] = new Bush(9); return bush; }",
    ),
    (
        "s.py",
        "def graft(bush):\n bush.graft = bush.twigs.pop(); bush.twigs.append(Bush(9)); return bush",
    ),
];

/// Checks the answers to five repeats of a call, in each language that is installed.
fn check_repeats(sources: &[(&str, &str)], interface: &Interface, input: &[Value], expected: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let is_strict = std::env::var("VERDIKT_STRICT").is_ok_and(|value| !matches!(&*value, "" | "0"));
    // The cache of the end-to-end tests, which has the precompiled header already.
    let builder = Builder::new(
        root,
        Arc::default(),
        root.join("target/tmp/cache"),
        is_strict,
    );
    for &(name, text) in sources {
        let language = Config::default().language_of(name.as_ref()).unwrap();
        if let Some(reason) = builder.reason_to_skip(language) {
            // Past the capture of a test's output, so that it is seen.
            std::io::stderr()
                .write_all(format!("skipped {name}: {reason}\n").as_bytes())
                .unwrap();
            continue;
        }
        let source = &Source {
            path: name.into(),
            language,
            text: text.to_owned(),
        };
        let limits = Limits {
            time: Duration::from_secs(20),
            ..Limits::default()
        };
        let job = Job {
            source,
            interface,
            limits,
            purpose: Purpose::Timing,
            checks_overflow: false,
            sanitizes: false,
            has_layouts: false,
        };
        let mut runner = Runner::new(builder.build(&job).unwrap(), Policy::USUAL);
        runner.repeats = 5;
        let answers = runner.reply(input).unwrap().answers.unwrap();
        assert_eq!(Value::List(answers).to_string(), expected, "{name}");
    }
}

#[test]
fn each_repeat_has_its_own_arguments_and_a_tuple_has_a_type_for_each_part() {
    let returns = Type::Tuple(vec![
        Type::Integer,
        Type::Double.list_of(),
        Type::Node(&NODE_TYPES[0]),
    ]);
    let function = Function::new(
        "generate",
        vec![Param::new("all", Type::Integer.list_of())],
        returns,
    );
    let input = [Value::List(vec![Value::Int(9); 2])];
    check_repeats(
        &SOURCES,
        &Interface::call(function),
        &input,
        "[[2,[2.0],[]]]",
    );
}

#[test]
fn each_answer_that_differs_from_the_one_before_is_sent() {
    let constructor = Function::new("Tally", vec![], Type::Void);
    let class = Class {
        constructor,
        methods: vec![Function::new("pairs", vec![], Type::Integer)],
    };
    let interface = Interface::of(Signature::Class(class));
    let input = [
        vec![Value::text("Tally"), Value::text("pairs")],
        vec![Value::List(vec![]); 2],
    ];
    check_repeats(
        &SOURCES,
        &interface,
        &input.map(Value::List),
        "[[null,0],[null,1],[null,2]]",
    );
}

#[test]
fn a_row_of_the_table_is_all_that_a_node_type_needs_in_any_language() {
    let bush = Type::of_class("Bush").unwrap();
    let function = Function::new("graft", vec![Param::new("bush", bush.clone())], bush);
    let input = [Value::List(vec![
        Value::Int(1),
        Value::Null,
        Value::Int(2),
        Value::Int(3),
    ])];
    check_repeats(
        &GRAFTERS,
        &Interface::call(function),
        &input,
        "[[1,null,2,9,null,3]]",
    );
}
