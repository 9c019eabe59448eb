//! Tests of the drivers, which are the code in each language that calls a solution.
//!
//! These tests cover what an end-to-end test cannot control: the number of times that a call is
//! repeated, and a node type, `Bush`, that exists only in test builds.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::{BuildRequest, Builder, Config, Source};
use crate::model::{Class, Function, NODE_TYPES, Param, Signature, Type, Value};
use crate::problem::Interface;
use crate::worker::{RunPolicy, Runner};

/// The file name and the text of a solution in each of three languages.
///
/// The function `generate` empties its list, and returns a tuple with the size that the list had.
/// The method `Tally::pairs` returns half the number of `Tally` objects that have been created.
const STATEFUL_SOLUTIONS: [(&str, &str); 3] = [
    (
        "s.java",
        "
class Solution {
    Object[] generate(List<Integer> all) {
        int size = all.size();
        all.clear();
        return new Object[] {size, new int[] {size}, null};
    }
}
class Tally {
    static int made;
    Tally() { made++; }
    int pairs() { return made / 2; }
}",
    ),
    (
        "s.cpp",
        "
auto generate(vector<int>& all) {
    int size = all.size();
    all.clear();
    return tuple{size, vector{size}, (TreeNode*) nullptr};
}
int made;
struct Tally {
    Tally() { made++; }
    int pairs() { return made / 2; }
};",
    ),
    (
        "s.py",
        "
def generate(all):
    size = len(all)
    all.clear()
    return size, [size], None
class Tally:
    made = 0
    def __init__(self): Tally.made += 1
    def pairs(self): return Tally.made // 2",
    ),
];

/// Solutions that use a `Bush`, which has a list of links, `twigs`, and a single link, `graft`.
/// Each solution moves the root's last twig to `graft`, and adds a new twig with the value 9.
const BUSH_SOLUTIONS: [(&str, &str); 4] = [
    (
        "s.rs",
        "
pub fn graft(bush: Option<Rc<RefCell<Bush>>>) -> Option<Rc<RefCell<Bush>>> {
    {
        let mut root = bush.as_ref()?.borrow_mut();
        root.graft = root.twigs.pop()?;
        root.twigs.push(Some(Rc::new(RefCell::new(Bush::new(9)))));
    }
    bush
}",
    ),
    (
        "s.java",
        "
class Solution {
    Bush graft(Bush bush) {
        bush.graft = bush.twigs.remove(1);
        bush.twigs.add(new Bush(9));
        return bush;
    }
}",
    ),
    (
        "s.cpp",
        "
Bush* graft(Bush* bush) {
    bush->graft = bush->twigs[1];
    bush->twigs[1] = new Bush(9);
    return bush;
}",
    ),
    (
        "s.py",
        "
def graft(bush):
    bush.graft = bush.twigs.pop()
    bush.twigs.append(Bush(9))
    return bush",
    ),
];

fn test_builder() -> Builder {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let is_strict = std::env::var("VERDIKT_STRICT").is_ok_and(|value| !matches!(&*value, "" | "0"));
    // The end-to-end tests use the same cache, so the precompiled header is built only once.
    let cache_folder = root.join("target/tmp/cache");
    Builder::new(root, Arc::default(), cache_folder, is_strict)
}

/// Calls each solution five times with `input`, and compares the list of answers with `expected`.
/// A solution is skipped if its language is not installed.
fn check_five_calls(
    solutions: &[(&str, &str)],
    interface: &Interface,
    input: &[Value],
    expected: &str,
) {
    let builder = test_builder();
    for &(name, text) in solutions {
        let language = Config::default().language_of(name.as_ref()).unwrap();
        if let Some(reason) = builder.reason_to_skip(language) {
            // The test harness would capture and hide the output of `eprintln!`.
            writeln!(std::io::stderr(), "skipped {name}: {reason}").unwrap();
            continue;
        }
        let source = Source {
            path: name.into(),
            language,
            text: text.to_owned(),
        };
        let mut request = BuildRequest::without_checks(&source, interface);
        request.limits.time = Duration::from_secs(20);

        let mut runner = Runner::new(builder.build(&request).unwrap(), RunPolicy::DEFAULT);
        runner.repeats = 5;
        let answers = runner.call(input).unwrap().answers.unwrap();
        assert_eq!(Value::List(answers).to_string(), expected, "{name}");
    }
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn each_repeated_call_gets_fresh_arguments_and_a_tuple_keeps_its_types() {
    let params = vec![Param::new("all", Type::Integer.list_of())];
    let returns = Type::Tuple(vec![
        Type::Integer,
        Type::Double.list_of(),
        Type::Node(&NODE_TYPES[0]),
    ]);
    let interface = Interface::for_function(Function::new("generate", params, returns));
    let input = [Value::List(vec![Value::Int(9); 2])];
    check_five_calls(&STATEFUL_SOLUTIONS, &interface, &input, "[[2,[2.0],[]]]");
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn an_answer_is_sent_if_it_differs_from_the_previous_answer() {
    let interface = Interface::new(Signature::Class(Class {
        constructor: Function::new("Tally", vec![], Type::Void),
        methods: vec![Function::new("pairs", vec![], Type::Integer)],
    }));
    let operations = Value::List(vec![Value::text("Tally"), Value::text("pairs")]);
    let arguments = Value::List(vec![Value::List(vec![]); 2]);
    let expected = "[[null,0],[null,1],[null,2]]";
    check_five_calls(
        &STATEFUL_SOLUTIONS,
        &interface,
        &[operations, arguments],
        expected,
    );
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn a_new_node_type_works_in_every_language_without_changes_to_the_drivers() {
    let bush = Type::from_class_name("Bush").unwrap();
    let params = vec![Param::new("bush", bush.clone())];
    let interface = Interface::for_function(Function::new("graft", params, bush));
    let nodes = vec![Value::Int(1), Value::Null, Value::Int(2), Value::Int(3)];
    let input = [Value::List(nodes)];
    check_five_calls(&BUSH_SOLUTIONS, &interface, &input, "[[1,null,2,9,null,3]]");
}
