//! What `test` costs when everything is built.

use std::fs;
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use serde_json::{Value, json};

use crate::rig::{Rig, doubling_case, medians, peak_memory_mb, report, timed};

pub fn many() {
    let [small, large, scattered] = [10_000, 100_000, 1].map(|cases| {
        let rig = Rig::new();
        rig.add_doubling("p", cases);
        rig
    });
    (1..10_000).for_each(|n| scattered.write(&format!("cases/p/{n}.json"), &doubling_case(n)));
    let [start, ten, hundred, files] = medians(
        9,
        [
            &mut small.process_starts(),
            &mut || small.time(&["test"]),
            &mut || large.time(&["test"]),
            &mut || scattered.time(&["test"]),
        ],
    );
    report(
        "a process a case / 10,000 cases in one file",
        10_000 * start,
        ten,
        "at least 30",
    );
    report(
        "a process a case / 10,000 cases, a file each",
        10_000 * start,
        files,
        "at least 30",
    );
    report("100,000 cases / 10,000", hundred, ten, "at most 12");
    println!(
        "100,000 cases: {} MB at the peak (target: under 300)",
        peak_memory_mb(large.verdikt(&["test"]))
    );
}

pub fn against_parsing() {
    let rig = Rig::new();
    rig.add_doubling("p", 100_000);
    let parse = |keeps_values: bool| {
        let start = Instant::now();
        let text = fs::read_to_string(rig.path("cases/p/all.jsonl")).unwrap();
        let cases = text
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap());
        let kept: Vec<_> = cases
            .filter(|case| black_box(case).is_object() && keeps_values)
            .collect();
        let taken = start.elapsed();
        drop(kept);
        taken
    };
    // Most of the first parse's time is the system's, for fresh memory. The second needs none.
    let [ours, keeping, dropping] = medians(
        21,
        [
            &mut || rig.time(&["test"]),
            &mut || parse(true),
            &mut || parse(false),
        ],
    );
    report(
        "100,000 trivial cases / serde_json's parse into values",
        ours,
        keeping,
        "at most 3",
    );
    report(
        "100,000 trivial cases / the same, with each value dropped at once",
        ours,
        dropping,
        "none",
    );
}

pub fn large() {
    let rig = Rig::new();
    let mut random = fastrand::Rng::with_seed(1);
    let numbers: Vec<_> = (0..1_000_000)
        .map(|_| random.i32(-1_000_000_000..=1_000_000_000))
        .collect();
    rig.problem("p", "integer[]", "integer[]");
    rig.write(
        "cases/p/large.json",
        &json!({"input": {"n": numbers}, "expected": numbers}).to_string(),
    );
    rig.write(
        "solutions/p/same.rs",
        "impl Solution { pub fn f(n: Vec<i32>) -> Vec<i32> { n } }",
    );
    let mut parse = || {
        let start = Instant::now();
        let document: Value =
            serde_json::from_slice(&fs::read(rig.path("cases/p/large.json")).unwrap()).unwrap();
        let taken = start.elapsed();
        assert!(document["expected"].is_array());
        taken
    };
    let [ours, parsing] = medians(11, [&mut || rig.time(&["test"]), &mut parse]);
    report(
        "a million integers in and out / serde_json's parse",
        ours,
        parsing,
        "at most 3",
    );
}

pub fn among_problems() {
    let (alone, crowd) = (Rig::new(), Rig::new());
    alone.add_doubling("problem-117", 100);
    (0..200).for_each(|number| crowd.add_doubling(&format!("problem-{number:03}"), 100));
    let [among, single] = medians(
        21,
        [&mut || crowd.time(&["test", "problem-117"]), &mut || {
            alone.time(&["test"])
        }],
    );
    report("one problem among 200 / alone", among, single, "at most 2");
}

pub fn one_input() {
    let rig = Rig::new();
    rig.add_doubling("p", 100);
    let run = |flag, value| rig.time(&["run", "solutions/p/double.rs", flag, value]);
    let [stored, typed, test] = medians(
        101,
        [
            &mut || run("--case", "all/7"),
            &mut || run("--input", "n = 6"),
            &mut || rig.time(&["test", "--exact", "p::double.rs::all/7"]),
        ],
    );
    report(
        "run on a stored case / test of that case",
        stored,
        test,
        "at most 1.2",
    );
    report(
        "run on its input, typed / the same",
        typed,
        test,
        "at most 1.2",
    );
}

const ECHO: &str =
    "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap()) }";

/// A workspace with a native program and 1,000 stdin/stdout cases.
fn thousand_echoes() -> Rig {
    let rig = Rig::new();
    rig.write("cases/p/problem.json", r#"{"io": "stdio"}"#);
    rig.write("solutions/p/echo.rs", ECHO);
    for (n, extension) in (0..1000).flat_map(|n| [(n, "in"), (n, "out")]) {
        rig.write(&format!("cases/p/{n}.{extension}"), &format!("{n}\n"));
    }
    rig
}

/// What confinement costs: the same command with the sandbox on and off.
pub fn sandbox() {
    let functions = Rig::new();
    functions.add_doubling("p", 10_000);
    for (rig, work, rounds, target) in [
        (
            thousand_echoes(),
            "1,000 native stdio cases",
            31,
            "at most 1.05",
        ),
        (
            functions,
            "10,000 function cases",
            201,
            "1, within the noise",
        ),
    ] {
        let test = |switch| {
            timed(
                rig.verdikt(&["test", "--jobs", "1"])
                    .env("VERDIKT_SANDBOX", switch),
            )
        };
        let [on, off, off_again] = medians(
            rounds,
            [&mut || test("1"), &mut || test("0"), &mut || test("0")],
        );
        report(
            &format!("{work}, with the sandbox / without"),
            on,
            off,
            target,
        );
        report("the noise: without it / without it", off_again, off, "none");
    }
}

pub fn stdio() {
    let rig = thousand_echoes();
    let program = rig.compile(ECHO);
    let script = r#"for input in cases/p/*.in; do "$0" < "$input" > /dev/null; done"#;
    let mut shell = || {
        timed(
            Command::new("bash")
                .args(["-c", script])
                .arg(&program)
                .current_dir(rig.path("")),
        )
    };
    let [ours, shell] = medians(7, [&mut || rig.time(&["test", "--jobs", "1"]), &mut shell]);
    report(
        "1,000 stdio cases on one thread / a bash loop",
        ours,
        shell,
        "at most 1.5",
    );
}
