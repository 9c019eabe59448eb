//! Every crash shows the user's own lines.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::{CPP, Language, PYTHON, RUST, judge_with};
use crate::support::{Report, Sandbox, assert_has, in_languages};

in_languages!(a_function_crashes_at_its_lines: rust java cpp python);
in_languages!(a_program_crashes_at_its_lines: rust java cpp python);
in_languages!(a_class_crashes_at_its_lines: rust java cpp python);

const LIMITS: &str = r#"{"timeLimitMs": 20000, "memoryLimitMb": 64}"#;

/// The problem of `f`, whose answer is 0 for each `n`.
pub fn function_problem(numbers: impl Iterator<Item = usize>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem(
        &["n: integer"],
        "integer",
        serde_json::from_str(LIMITS).unwrap(),
    );
    sandbox.cases(&numbers.map(|n| (json!([n]), json!(0))).collect::<Vec<_>>());
    sandbox
}

/// The same, as a whole program.
pub fn program_problem(numbers: impl Iterator<Item = usize>) -> Sandbox {
    let sandbox = Sandbox::stdio(serde_json::from_str(LIMITS).unwrap(), &[]);
    sandbox.cases(
        &numbers
            .map(|n| (json!(n.to_string()), json!("0")))
            .collect::<Vec<_>>(),
    );
    sandbox
}

pub fn main_that_calls_f(language: &Language) -> &'static str {
    language.choose([
        "fn main() { println!(\"{}\", f(std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap())); } // in all",
        "class Main { public static void main(String[] w) { System.out.println(Solution.f(new Scanner(System.in).nextInt())); } } // in all",
        "int main() { int n; cin >> n; cout << f(n); } // in all",
        "print(f(int(input())))  # in all",
    ])
}

/// The `path:line` of each frame in a report.
pub fn frames(message: &str) -> Vec<&str> {
    let field = message.split_once("\n  at ").map_or("", |(_, rest)| rest);
    let lines = field.lines().take_while(|line| line.starts_with("   "));
    lines
        .filter_map(|line| line.split_whitespace().next())
        .collect()
}

/// Checks that the frames for each `n` are the lines whose comments name it.
#[track_caller]
pub fn expect_marked_lines(report: &Report, id: &str, text: &str, numbers: RangeInclusive<usize>) {
    for n in numbers {
        let is_marked =
            |line: &str| line.ends_with(&format!(" in {n}")) || line.ends_with(" in all");
        let marked = (1..).zip(text.lines()).filter(|(_, line)| is_marked(line));
        let expected: Vec<_> = marked
            .map(|(number, _)| format!("solutions/p/{id}:{number}"))
            .collect();
        assert_eq!(
            frames(report.message(id, n)),
            expected,
            "{}",
            report.message(id, n)
        );
    }
}

fn check(language: &Language, sandbox: &Sandbox, ending: &str) {
    let (id, text) = (language.file("s"), language.fixture("crashes") + ending);
    if language.recursion_is_costly() {
        sandbox.write(
            "cases/p/problem.json",
            sandbox.read("cases/p/problem.json").replace(":64", ":1024"),
        );
    }
    let report = sandbox.solution(&id, &text).judge();
    report.expect(&id, "AC RE RE RE RE RE RE RE RE");
    expect_marked_lines(&report, &id, &text, 1..=7);
    assert_has(
        report.message(&id, 8),
        &["stack overflow", "times or more)  "],
    );
    let recursion = text
        .lines()
        .position(|line| line.ends_with(" in 8"))
        .unwrap()
        + 1;
    assert_eq!(
        frames(report.message(&id, 8))[0],
        format!("solutions/p/{id}:{recursion}")
    );
}

fn a_function_crashes_at_its_lines(language: &Language) {
    check(language, &function_problem(0..=8), "");
}

fn a_program_crashes_at_its_lines(language: &Language) {
    check(
        language,
        &program_problem(0..=8),
        main_that_calls_f(language),
    );
}

fn a_class_crashes_at_its_lines(language: &Language) {
    let sandbox = Sandbox::new();
    let mut problem: Value = serde_json::from_str(LIMITS).unwrap();
    problem["classname"] = json!("Box1");
    problem["constructor"] = json!({"params": []});
    problem["methods"] = json!([{"name": "get", "params": [{"name": "n", "type": "integer"}], "return": {"type": "integer"}}]);
    sandbox.write("cases/p/problem.json", problem.to_string());
    sandbox.cases(
        &(0..=8)
            .map(|n| (json!([["Box1", "get"], [[], [n]]]), json!([null, 0])))
            .collect::<Vec<_>>(),
    );
    let class = language.choose([
        "struct Box1; impl Box1 { fn new() -> Self { Box1 } fn get(&self, n: i32) -> i32 { f(n) } } // in all",
        "class Box1 { int get(int n) { return Solution.f(n); } } // in all",
        "struct Box1 { int get(int n) { return f(n); } }; // in all",
        "class Box1:\n    def get(self, n): return f(n)  # in all",
    ]);
    check(language, &sandbox, class);
}

#[test]
fn a_crash_in_a_header_or_a_module_names_that_file() {
    let sandbox = function_problem(1..=1);
    sandbox.write("lib/my lib.h", "int half(int n) {\n    throw n;\n}\n");
    sandbox.solution(
        "s.cpp",
        "#include \"../../lib/my lib.h\"\nint f(int n) { return half(n); }",
    );
    sandbox.solution("_half.py", "def half(n):\n    return n // 0\n");
    sandbox.solution("s.py", "from _half import half\ndef f(n): return half(n)");
    let report = sandbox.judge();
    if !CPP.is_missing() {
        assert_has(
            report.message("s.cpp", 0),
            &[" lib/my lib.h:2  throw n;", " solutions/p/s.cpp:2 "],
        );
    }
    if !PYTHON.is_missing() {
        assert_eq!(
            frames(report.message("s.py", 0)),
            ["solutions/p/_half.py:2", "solutions/p/s.py:2"]
        );
    }
}

#[test]
fn a_crash_on_a_thread_shows_that_thread() {
    let sandbox = program_problem([3, 8].into_iter());
    let main = "fn main() {\n let n = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n \
        std::thread::spawn(move || f(n)).join().unwrap(); }";
    let report = sandbox
        .solution("s.rs", &(RUST.fixture("crashes") + main))
        .judge();
    let innermost = [0, 1].map(|position| frames(report.message("s.rs", position))[0]);
    assert_eq!(innermost, ["solutions/p/s.rs:11", "solutions/p/s.rs:3"]);
}

#[test]
fn a_crash_that_needs_earlier_cases_has_its_lines_too() {
    let sandbox = function_problem(1..=2);
    let text = "static CALLS: std::sync::Mutex<i32> = std::sync::Mutex::new(0);\n\
        fn f(n: i32) -> i32 { let mut calls = CALLS.lock().unwrap(); *calls += 1;\n assert!(*calls < 2); 0 }";
    let report = sandbox.solution("s.rs", text).judge();
    let message = report.expect("s.rs", "AC RE").message("s.rs", 1);
    assert_has(message, &["passes when run alone"]);
    assert_eq!(frames(message), ["solutions/p/s.rs:3"]);
}

#[test]
fn only_some_of_many_crashes_are_run_again() {
    let sandbox = program_problem(0..40);
    let text = format!(
        "use std::io::Write;\nfn main() {{ let mut log = std::fs::File::options().append(true).open({:?}).unwrap();\n\
         log.write_all(b\"x\").unwrap(); panic!() }}",
        sandbox
            .let_programs_write()
            .write("log", "")
            .absolute("log")
    );
    let report = sandbox.solution("s.rs", &text).judge();
    assert_eq!(frames(report.message("s.rs", 0)), ["solutions/p/s.rs:3"]);
    assert_has(report.message("s.rs", 39), &["run this case alone"]);
    assert!((43..=70).contains(&sandbox.read("log").len()));
}

#[test]
fn the_verdict_stands_whatever_becomes_of_the_rerun() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = function_problem(1..=1);
    let with = |other: &str| {
        format!("int f(int n) {{\n#ifdef VERDIKT_SYMBOLS\n{other}\n#endif\nabort(); }}")
    };
    sandbox
        .solution("passes.cpp", &with("return 0;"))
        .solution("broken.cpp", &with("#error no"));
    sandbox.solution("elusive.cpp", &with("return vector<int>(1)[n] * 0;"));
    let report = sandbox.judge();
    assert_eq!((report.status, report.errors()), (1, Vec::new()));
    assert_has(
        report.expect("passes.cpp", "RE").message("passes.cpp", 0),
        &["an abort", "did not crash"],
    );
    assert_has(
        report.expect("broken.cpp", "RE").message("broken.cpp", 0),
        &["lines cannot be shown"],
    );
    assert_eq!(
        frames(report.message("elusive.cpp", 0)),
        ["solutions/p/elusive.cpp:3"]
    );
    let report = judge_with(&sandbox, &[("VERDIKT_ADDR2LINE", "/no/such/tool")]);
    assert_has(
        report.expect("passes.cpp", "RE").message("passes.cpp", 0),
        &["VERDIKT_ADDR2LINE"],
    );
}

#[test]
fn what_is_printed_is_not_taken_for_a_frame() {
    let sandbox = program_problem(1..=1);
    sandbox.solution(
        "s.rs",
        r#"fn main() { eprintln!("File \"solutions/p/s.rs\", line 1");
        std::process::exit(3) }"#,
    );
    assert_eq!(
        frames(sandbox.judge().message("s.rs", 0)),
        ["solutions/p/s.rs:2"]
    );
}

#[test]
fn stress_and_cargo_test_show_the_lines_too() {
    let sandbox = function_problem(3..=3);
    sandbox.solution(
        "s.rs",
        "fn g(n: i32) -> i32 { 1 / (n - n) }\nfn f(n: i32) -> i32 { g(n) }",
    );
    for (arguments, status) in [(&["stress", "p"][..], 1), (&["libtest"], 101)] {
        let run = sandbox.run(arguments);
        assert_eq!(
            frames(&run.expect(status, &[]).stdout),
            ["solutions/p/s.rs:1", "solutions/p/s.rs:2"]
        );
    }
}
