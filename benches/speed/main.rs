//! The harness's own speed, each figure a ratio within this run: `cargo bench --bench speed [NAME...]`.

mod rig;

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use rig::{Rig, medians, peak_memory_mb, report, timed};

const DOUBLE: &str = "impl Solution { pub fn f(n: i32) -> i32 { n * 2 } }";
const ONE_LINE_PROGRAM: &str = "fn main() { println!(\"1\") }";

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, in a debug build whose times mean nothing.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let names: Vec<_> = arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    let benchmarks: [(&str, fn()); 8] = [
        ("cases", many_cases),
        ("large", large_case),
        ("edit", edit_to_verdict),
        ("filter", filter_among_problems),
        ("stress", stress_rate),
        ("generate", generation),
        ("stdio", stdio_cases),
        ("ties", ties_and_losses),
    ];
    for (name, benchmark) in benchmarks {
        if names.is_empty() || names.iter().any(|wanted| *wanted == name) {
            benchmark();
        }
    }
}

fn doubling_case(n: usize) -> String {
    format!("{}\n", json!({"input": {"n": n}, "expected": 2 * n}))
}

fn add_doubling(rig: &Rig, problem: &str, cases: usize) {
    rig.problem(problem, "integer", "integer");
    rig.write(&format!("cases/{problem}/all.jsonl"), &(0..cases).map(doubling_case).collect::<String>());
    rig.write(&format!("solutions/{problem}/double.rs"), DOUBLE);
}

/// Times one start of a trivial program, as the mean of a hundred.
fn process_starts(rig: &Rig) -> impl FnMut() -> Duration {
    let program = rig.compile(ONE_LINE_PROGRAM);
    move || (0..100).map(|_| timed(&mut Command::new(&program))).sum::<Duration>() / 100
}

fn many_cases() {
    let [small, large, scattered] = [10_000, 100_000, 1].map(|cases| {
        let rig = Rig::new();
        add_doubling(&rig, "p", cases);
        rig
    });
    (1..10_000).for_each(|n| scattered.write(&format!("cases/p/{n}.json"), &doubling_case(n)));
    let [start, ten, hundred, files] = medians(
        9,
        [
            &mut process_starts(&small),
            &mut || small.time(&["test"]),
            &mut || large.time(&["test"]),
            &mut || scattered.time(&["test"]),
        ],
    );
    report("a process a case / 10,000 cases in one file", 10_000 * start, ten, "at least 30");
    report("a process a case / 10,000 cases, a file each", 10_000 * start, files, "at least 30");
    report("100,000 cases / 10,000", hundred, ten, "at most 12");
    println!(
        "100,000 cases: {} MB at the peak (target: under 300)",
        peak_memory_mb(large.verdikt(&["test"]))
    );
}

fn large_case() {
    let rig = Rig::new();
    let mut random = fastrand::Rng::with_seed(1);
    let numbers: Vec<_> = (0..1_000_000).map(|_| random.i32(-1_000_000_000..=1_000_000_000)).collect();
    rig.problem("p", "integer[]", "integer[]");
    rig.write("cases/p/large.json", &json!({"input": {"n": numbers}, "expected": numbers}).to_string());
    rig.write("solutions/p/same.rs", "impl Solution { pub fn f(n: Vec<i32>) -> Vec<i32> { n } }");
    let mut parse = || {
        let start = Instant::now();
        let document: Value =
            serde_json::from_slice(&fs::read(rig.path("cases/p/large.json")).unwrap()).unwrap();
        let taken = start.elapsed();
        assert!(document["expected"].is_array());
        taken
    };
    let [ours, parsing] = medians(11, [&mut || rig.time(&["test"]), &mut parse]);
    report("a million integers in and out / serde_json's parse", ours, parsing, "at most 3");
}

fn edit_to_verdict() {
    let rig = Rig::new();
    add_doubling(&rig, "p", 3);
    let lock = |path: &str| fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    for file in ["problem.json", "examples.json"] {
        rig.write(&format!("cases/lock/{file}"), &lock(&format!("cases/open-the-lock/{file}")));
    }
    let search = lock("solutions/open-the-lock/string_bfs.rs");
    rig.write("solutions/p/untouched.rs", DOUBLE);
    let edit = |problem: &str, text: &str| {
        rig.write(&format!("solutions/{problem}/double.rs"), &format!("{text}// {}\n", fastrand::u64(..)));
        rig.time(&["test", &format!("{problem}::")])
    };
    rig.write("line.rs", ONE_LINE_PROGRAM);
    let mut rustc = || timed(Command::new("rustc").arg("line.rs").current_dir(rig.path("")));
    let [small, real, one_line] =
        medians(9, [&mut || edit("p", DOUBLE), &mut || edit("lock", &search), &mut rustc]);
    report("edit a one-line solution, to its verdict / rustc on one line", small, one_line, "at most 3");
    report("edit the lock's string_bfs.rs, to its verdict / the same", real, one_line, "at most 3");

    let builds = || {
        fs::read_dir(rig.path("target/verdikt/cache"))
            .unwrap()
            .flatten()
            .filter(|entry| entry.path().is_dir())
            .count()
    };
    let before = builds();
    edit("p", DOUBLE);
    println!("builds after one edit: {} (target: 1)", builds() - before);
}

fn filter_among_problems() {
    let (alone, crowd) = (Rig::new(), Rig::new());
    add_doubling(&alone, "problem-117", 100);
    (0..200).for_each(|number| add_doubling(&crowd, &format!("problem-{number:03}"), 100));
    let [among, single] =
        medians(21, [&mut || crowd.time(&["test", "problem-117"]), &mut || alone.time(&["test"])]);
    report("one problem among 200 / alone", among, single, "at most 2");
}

fn stress_rate() {
    const RUNS: u32 = 100_000;
    let rig = Rig::new();
    let items = json!({"minimum": -1_000_000_000, "maximum": 1_000_000_000});
    let param = json!({"name": "n", "type": "integer[]", "maxItems": 200, "items": items});
    rig.write(
        "cases/p/problem.json",
        &json!({"name": "f", "params": [param], "return": {"type": "long"}}).to_string(),
    );
    for (file, direction) in [("forward.rs", ""), ("backward.rs", ".rev()")] {
        let body = format!("n.into_iter(){direction}.map(i64::from).sum()");
        rig.write(
            &format!("solutions/p/{file}"),
            &format!("impl Solution {{ pub fn f(n: Vec<i32>) -> i64 {{ {body} }} }}"),
        );
    }
    let [start, ours] = medians(
        5,
        [&mut process_starts(&rig), &mut || rig.time(&["stress", "p", "--runs", &RUNS.to_string()])],
    );
    report("three processes an input / stress, 100,000 inputs", 3 * RUNS * start, ours, "at least 1,000");
}

/// Whether a relation and an order make large inputs much dearer.
fn generation() {
    let rig = Rig::new();
    let plain = ["nums.length == 10^5", "0 <= nums[i] <= 10^9", "1 <= k <= 10^9"];
    let related = ["nums.length == 10^5", "0 <= nums[i] <= k", "nums.length <= k <= 10^9", "sorted(nums)"];
    for (problem, lines) in [("plain", &plain[..]), ("related", &related[..])] {
        let params = json!([{"name": "nums", "type": "integer[]"}, {"name": "k", "type": "integer"}]);
        let file =
            json!({"name": "f", "params": params, "return": {"type": "integer"}, "constraints": lines});
        rig.write(&format!("cases/{problem}/problem.json"), &file.to_string());
        rig.write(
            &format!("solutions/{problem}/k.rs"),
            "impl Solution { pub fn f(_: Vec<i32>, k: i32) -> i32 { k } }",
        );
    }
    let search = |problem| rig.time(&["stress", problem, "--runs", "200", "--seed", "1", "--format", "json"]);
    let [related, plain] = medians(5, [&mut || search("related"), &mut || search("plain")]);
    report("inputs of 100,000 numbers, sorted and with relations / plain", related, plain, "under 3");
}

fn stdio_cases() {
    const PROGRAM: &str = "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap()) }";
    let rig = Rig::new();
    rig.write("cases/p/problem.json", r#"{"io": "stdio"}"#);
    rig.write("solutions/p/echo.rs", PROGRAM);
    for (n, extension) in (0..1000).flat_map(|n| [(n, "in"), (n, "out")]) {
        rig.write(&format!("cases/p/{n}.{extension}"), &format!("{n}\n"));
    }
    let program = rig.compile(PROGRAM);
    let script = r#"for input in cases/p/*.in; do "$0" < "$input" > /dev/null; done"#;
    let mut shell =
        || timed(Command::new("bash").args(["-c", script]).arg(&program).current_dir(rig.path("")));
    let [ours, shell] = medians(7, [&mut || rig.time(&["test", "--jobs", "1"]), &mut shell]);
    report("1,000 stdio cases on one thread / a bash loop", ours, shell, "at most 1.5");
}

/// Whether `bench` can be believed on this machine.
fn ties_and_losses() {
    const RUNS: usize = 20;
    let rig = Rig::new();
    rig.problem("p", "integer", "integer");
    rig.write(
        "cases/p/sizes.json",
        &json!([10, 100, 1000].map(|n| json!({"input": [n], "expected": n}))).to_string(),
    );
    for (file, passes) in [("one.rs", 10), ("copy.rs", 10), ("more.rs", 11)] {
        let body = format!(
            "(0..{passes}).map(|_| (0..std::hint::black_box(n)).collect::<HashSet<_>>().len() as i32).sum::<i32>() / {passes}"
        );
        rig.write(
            &format!("solutions/p/{file}"),
            &format!("impl Solution {{ pub fn f(n: i32) -> i32 {{ {body} }} }}"),
        );
    }
    let (mut ties, mut losses) = (0, 0);
    for _ in 0..RUNS {
        let document: Value =
            serde_json::from_slice(&rig.verdikt(&["bench", "--format", "json"]).output().unwrap().stdout)
                .unwrap();
        let rows = document["problems"][0]["solutions"].as_array().unwrap();
        let [one, copy, more] = ["one.rs", "copy.rs", "more.rs"]
            .map(|file| rows.iter().find(|row| row["solution"] == file).unwrap()["rank"].as_u64().unwrap());
        ties += usize::from(one == copy);
        losses += usize::from(more > one.max(copy));
    }
    println!("two copies tie: {ties} of {RUNS} runs (target: at least 19)");
    println!("10% more work loses: {losses} of {RUNS} runs (target: at least 18)");
}
