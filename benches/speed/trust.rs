//! Whether `bench` can be believed on this machine.

use std::fs;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::rig::{Rig, report};

const RUNS: usize = 20;
const DEFAULT_BUDGET: Duration = Duration::from_secs(5);

/// The rows of one run of `verdikt bench`.
struct Run(Vec<Value>);

impl Run {
    fn of(rig: &Rig, flags: &[&str]) -> Self {
        let output = rig
            .verdikt(&["bench", "--format", "json"])
            .args(flags)
            .output()
            .unwrap();
        let mut document: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(output.status.success(), "{document}");
        Self(serde_json::from_value(document["problems"][0]["solutions"].take()).unwrap())
    }

    fn figure(&self, solution: &str, key: &str) -> f64 {
        self.0
            .iter()
            .find(|row| row["solution"] == solution)
            .unwrap()[key]
            .as_f64()
            .unwrap()
    }

    fn rank(&self, solution: &str) -> f64 {
        self.figure(solution, "rank")
    }

    fn interval(&self, solution: &str) -> [f64; 3] {
        ["ratioLow", "ratio", "ratioHigh"].map(|key| self.figure(solution, key))
    }
}

fn repeated_runs(rig: &Rig, flags: &[&str]) -> Vec<Run> {
    (0..RUNS).map(|_| Run::of(rig, flags)).collect()
}

fn report_count(what: &str, runs: &[Run], holds: impl Fn(&Run) -> bool, target: usize) {
    let count = runs.iter().filter(|run| holds(run)).count();
    println!(
        "{what}: {count} of {} runs (target: at least {target})",
        runs.len()
    );
}

/// A problem whose answer is its input.
fn identity(sizes: &[i32]) -> Rig {
    let rig = Rig::new();
    rig.problem("p", "integer", "integer");
    let cases: Vec<_> = sizes
        .iter()
        .map(|n| json!({"input": [n], "expected": n}))
        .collect();
    rig.write("cases/p/sizes.json", &json!(cases).to_string());
    rig
}

fn bundled_lock() -> Rig {
    let rig = Rig::new();
    for folder in ["cases/open-the-lock", "solutions/open-the-lock"] {
        for file in fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
            .flatten()
        {
            let name = format!("{folder}/{}", file.file_name().display());
            rig.write(&name, &fs::read_to_string(file.path()).unwrap());
        }
    }
    rig
}

pub fn ties_and_losses() {
    let rig = identity(&[10, 100, 1000]);
    for (file, passes) in [("one.rs", 50), ("copy.rs", 50), ("more.rs", 51)] {
        let pass = "(0..std::hint::black_box(n)).collect::<HashSet<_>>().len() as i32";
        let body = format!("(0..{passes}).map(|_| {pass}).sum::<i32>() / {passes}");
        rig.write(
            &format!("solutions/p/{file}"),
            &format!("impl Solution {{ pub fn f(n: i32) -> i32 {{ {body} }} }}"),
        );
    }
    let runs = repeated_runs(&rig, &[]);
    report_count(
        "two copies tie",
        &runs,
        |run| run.rank("one.rs") == run.rank("copy.rs"),
        19,
    );
    let loses = |run: &Run| run.rank("more.rs") > run.rank("one.rs").max(run.rank("copy.rs"));
    report_count("2% more work loses", &runs, loses, 18);
}

/// A short recursive function is as sensitive to its place as any. Code that never runs moves the copy's.
/// It comes first in the source for C++'s sake, and has the shorter name for Rust's.
pub fn moved_copies() {
    const RUST: &str = r#"
        #[inline(never)] fn before() { unsafe { std::arch::asm!(".space GAP") } }
        #[inline(never)]
        fn fibonacci(n: i32) -> i32 { if n < 2 { n } else { fibonacci(n - 1) + fibonacci(n - 2) } }
        impl Solution { pub fn f(n: i32) -> i32 { if n < 0 { before() } n.min(fibonacci(n)) } }"#;
    const CPP: &str = r#"
        void before() { asm(".space GAP"); }
        [[gnu::noinline]] int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
        struct Solution { int f(int n) { return min(n, fibonacci(n)); } };"#;
    let rig = identity(&[23]);
    for (extension, text) in [("rs", RUST), ("cpp", CPP)] {
        for (name, gap) in [("one", "16"), ("moved", "48")] {
            rig.write(
                &format!("solutions/p/{name}.{extension}"),
                &text.replace("GAP", gap),
            );
        }
    }
    let runs = repeated_runs(&rig, &[]);
    for [one, moved] in [["one.rs", "moved.rs"], ["one.cpp", "moved.cpp"]] {
        let what = format!("{one} ties with its copy 32 bytes further on");
        report_count(&what, &runs, |run| run.rank(one) == run.rank(moved), 19);
    }
}

pub fn intervals() {
    const SLOWER: &str = "string_bfs.rs";
    let runs = repeated_runs(
        &bundled_lock(),
        &["-c", "far-500", "-s", SLOWER, "-s", "bitboard"],
    );
    let mut ratios: Vec<_> = runs.iter().map(|run| run.figure(SLOWER, "ratio")).collect();
    ratios.sort_by(f64::total_cmp);
    let (least, median, most) = (
        ratios[0],
        ratios[RUNS / 2 - 1].midpoint(ratios[RUNS / 2]),
        ratios[RUNS - 1],
    );
    println!(
        "the lock's string search / its bitboard: {median:.0}, from {least:.0} to {most:.0} (target: 1,200)"
    );
    let holds = |run: &Run| matches!(run.interval(SLOWER), [low, _, high] if (low..=high).contains(&median));
    report_count("the interval holds that median", &runs, holds, 17);
    let spans = runs
        .iter()
        .map(|run| run.interval(SLOWER))
        .map(|[low, _, high]| high / low);
    println!(
        "the widest spans a factor of {:.2} (target: at most 1.5)",
        spans.fold(1.0, f64::max)
    );
}

/// All five of the lock's solutions, two of them in Java.
pub fn jvm_warm_up() {
    let rig = bundled_lock();
    Run::of(&rig, &["--time", "1ms"]);
    let mut longest = Duration::ZERO;
    let mut default_run = |_| {
        let start = Instant::now();
        let run = Run::of(&rig, &[]);
        longest = longest.max(start.elapsed());
        run
    };
    let mut runs: Vec<_> = (0..3).map(&mut default_run).collect();
    let long_run = Run::of(
        &rig,
        &["--time", &(10 * DEFAULT_BUDGET).as_secs().to_string()],
    );
    runs.extend((0..3).map(default_run));
    report(
        "the longest default bench with Java / its budget",
        longest,
        DEFAULT_BUDGET,
        "at most 1.5",
    );
    for solution in ["PackedBfs.java", "StringBfs.java"] {
        let [_, long, _] = long_run.interval(solution);
        let intervals: Vec<_> = runs.iter().map(|run| run.interval(solution)).collect();
        let shares: Vec<_> = intervals.iter().map(|[_, ratio, _]| ratio / long).collect();
        let holding = intervals
            .iter()
            .filter(|[low, _, high]| (low..=high).contains(&&long))
            .count();
        println!(
            "{solution}, default / ten times as long: {shares:.2?}; {holding} intervals hold the long run's ratio"
        );
    }
}
