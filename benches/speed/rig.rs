//! Scratch workspaces, and the measuring.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

pub const DOUBLE: &str = "impl Solution { pub fn f(n: i32) -> i32 { n * 2 } }";
pub const ONE_LINE_PROGRAM: &str = "fn main() { println!(\"1\") }";

pub struct Rig(tempfile::TempDir);

impl Rig {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, text: &str) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), text).unwrap();
    }

    /// Declares `f(n)`.
    pub fn problem(&self, name: &str, takes: &str, returns: &str) {
        let problem = json!({"name": "f", "params": [{"name": "n", "type": takes}], "return": {"type": returns}});
        self.write(&format!("cases/{name}/problem.json"), &problem.to_string());
    }

    /// A problem with one solution, and so many cases in one file.
    pub fn add_doubling(&self, problem: &str, cases: usize) {
        self.problem(problem, "integer", "integer");
        self.write(
            &format!("cases/{problem}/all.jsonl"),
            &(0..cases).map(doubling_case).collect::<String>(),
        );
        self.write(&format!("solutions/{problem}/double.rs"), DOUBLE);
    }

    /// Times one start of a trivial program, as the mean of a hundred.
    pub fn process_starts(&self) -> impl FnMut() -> Duration {
        let program = self.compile(ONE_LINE_PROGRAM);
        move || {
            (0..100)
                .map(|_| timed(&mut Command::new(&program)))
                .sum::<Duration>()
                / 100
        }
    }

    pub fn compile(&self, program: &str) -> PathBuf {
        self.write("program.rs", program);
        timed(
            Command::new("rustc")
                .args(["-Copt-level=2", "-Cstrip=symbols", "program.rs"])
                .current_dir(self.path("")),
        );
        self.path("program")
    }

    pub fn verdikt(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_verdikt"));
        command
            .args(arguments)
            .current_dir(self.path(""))
            .env_remove("VERDIKT_CACHE_DIR");
        command
    }

    /// The whole command.
    pub fn time(&self, arguments: &[&str]) -> Duration {
        timed(&mut self.verdikt(arguments))
    }
}

pub fn doubling_case(n: usize) -> String {
    format!("{}\n", json!({"input": {"n": n}, "expected": 2 * n}))
}

/// Cargo's long library path would slow every process start, and so flatter us.
pub fn timed(command: &mut Command) -> Duration {
    command.env_remove("LD_LIBRARY_PATH").stdout(Stdio::null());
    let start = Instant::now();
    assert!(command.status().unwrap().success(), "{command:?}");
    start.elapsed()
}

/// Each one's median over interleaved rounds, after a round that warms the caches.
pub fn medians<const N: usize>(
    rounds: usize,
    mut measures: [&mut dyn FnMut() -> Duration; N],
) -> [Duration; N] {
    let samples: Vec<_> = (0..=rounds)
        .map(|_| measures.each_mut().map(|measure| measure()))
        .collect();
    std::array::from_fn(|index| {
        let mut times: Vec<_> = samples[1..].iter().map(|round| round[index]).collect();
        times.sort_unstable();
        times[rounds / 2]
    })
}

pub fn report(what: &str, numerator: Duration, denominator: Duration, target: &str) {
    let ratio = numerator.div_duration_f64(denominator);
    println!("{what}: {ratio:.2} ({numerator:.1?} / {denominator:.1?}; target: {target})");
}

/// The kernel's figure, which is never less than this process's own peak.
#[allow(
    unsafe_code,
    clippy::zombie_processes,
    reason = "only wait4 gives one child's peak"
)]
pub fn peak_memory_mb(mut command: Command) -> u64 {
    let child = command.stdout(Stdio::null()).spawn().unwrap();
    // SAFETY: `rusage` is plain data, and `wait4` only writes to it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        assert!(
            libc::wait4(
                child.id() as libc::pid_t,
                std::ptr::null_mut(),
                0,
                &mut usage
            ) > 0
        );
        usage
    };
    usage.ru_maxrss as u64 >> if cfg!(target_os = "macos") { 20 } else { 10 }
}
