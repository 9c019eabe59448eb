//! The harness's own speed, each figure a ratio within this run: `cargo bench --bench speed [NAME...]`.

mod cases;
mod edits;
mod growth;
mod rig;
mod searches;
mod trust;

use std::process::Command;
use std::time::Instant;

use serde_json::json;

use rig::{ONE_LINE_PROGRAM, Rig, medians, report, timed};

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, in a debug build whose times mean nothing.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let names: Vec<_> = arguments
        .iter()
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let benchmarks: &[(&str, fn())] = &[
        ("cases", cases::many),
        ("parse", cases::against_parsing),
        ("large", cases::large),
        ("edit", edits::rust),
        ("edit-cpp", edits::cpp),
        ("filter", cases::among_problems),
        ("run", cases::one_input),
        ("stress", stress_rate),
        ("format", whole_programs),
        ("search-python", searches::python),
        ("search-java", searches::java),
        ("generate", generation),
        ("growth", growth::planted),
        ("stdio", cases::stdio),
        ("sandbox", cases::sandbox),
        ("ties", trust::ties_and_losses),
        ("layouts", trust::moved_copies),
        ("intervals", trust::intervals),
        ("jvm", trust::jvm_warm_up),
    ];
    for &(name, benchmark) in benchmarks {
        if names.is_empty() || names.iter().any(|wanted| *wanted == name) {
            benchmark();
        }
    }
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
        [&mut rig.process_starts(), &mut || {
            rig.time(&["stress", "p", "--runs", &RUNS.to_string()])
        }],
    );
    report(
        "three processes an input / stress, 100,000 inputs",
        3 * RUNS * start,
        ours,
        "at least 1,000",
    );
}

/// `stress` runs its two programs side by side, so they are started that way here too.
fn whole_programs() {
    const RUNS: u32 = 2000;
    let rig = Rig::new();
    let program = rig.compile(ONE_LINE_PROGRAM);
    let mut starts = || {
        let start = Instant::now();
        std::thread::scope(|scope| {
            for _ in 0..2 {
                scope.spawn(|| (0..RUNS).for_each(|_| _ = timed(&mut Command::new(&program))));
            }
        });
        start.elapsed()
    };
    let bounds = ["1 <= n <= 2 * 10^5", "0 <= a_i <= 10^9"];
    let one = json!({"io": "stdio", "format": ["n", "a_1 ... a_n"], "constraints": bounds});
    let mut several = one.clone();
    several["multiTest"] = json!("t");
    several["constraints"] = json!([bounds, ["1 <= t <= 10^4", "sum(n) <= 2 * 10^5"]].concat());
    for (problem, file) in [("one", one), ("several", several)] {
        rig.write(&format!("cases/{problem}/problem.json"), &file.to_string());
        rig.write(&format!("solutions/{problem}/a.rs"), ONE_LINE_PROGRAM);
        rig.write(&format!("solutions/{problem}/b.rs"), ONE_LINE_PROGRAM);
    }
    let search = |problem| {
        rig.time(&[
            "stress",
            problem,
            "--runs",
            &RUNS.to_string(),
            "--seed",
            "1",
        ])
    };
    let [starts, one, several] = medians(
        7,
        [&mut starts, &mut || search("one"), &mut || {
            search("several")
        }],
    );
    report(
        "stress from a format, 2,000 inputs / starting its two programs",
        one,
        starts,
        "at most 1.3",
    );
    report(
        "the same with several tests an input",
        several,
        starts,
        "at most 1.3",
    );
}

/// Whether a relation and an order make large inputs much dearer.
fn generation() {
    let rig = Rig::new();
    let plain = [
        "nums.length == 10^5",
        "0 <= nums[i] <= 10^9",
        "1 <= k <= 10^9",
    ];
    let related = [
        "nums.length == 10^5",
        "0 <= nums[i] <= k",
        "nums.length <= k <= 10^9",
        "sorted(nums)",
    ];
    for (problem, lines) in [("plain", &plain[..]), ("related", &related[..])] {
        let params =
            json!([{"name": "nums", "type": "integer[]"}, {"name": "k", "type": "integer"}]);
        let file = json!({"name": "f", "params": params, "return": {"type": "integer"}, "constraints": lines});
        rig.write(&format!("cases/{problem}/problem.json"), &file.to_string());
        rig.write(
            &format!("solutions/{problem}/k.rs"),
            "impl Solution { pub fn f(_: Vec<i32>, k: i32) -> i32 { k } }",
        );
    }
    let search = |problem| {
        rig.time(&[
            "stress", problem, "--runs", "200", "--seed", "1", "--format", "json",
        ])
    };
    let [related, plain] = medians(5, [&mut || search("related"), &mut || search("plain")]);
    report(
        "inputs of 100,000 numbers, sorted and with relations / plain",
        related,
        plain,
        "under 3",
    );
}
