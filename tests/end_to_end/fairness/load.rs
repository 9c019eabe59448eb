//! Time that a solution loses to other programs, or to a pause, is not held against it.

use std::fs::{self, File, TryLockError};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::json;

use super::submit;
use crate::languages::{CPP, Language, PYTHON};
use crate::support::shortcuts::shared_folder;
use crate::support::{Report, Run, Sandbox, eventually, in_languages, note_skip, succeeds};

/// A process that ends with the test, also when that fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Returns some cores that this process may use, and that a command can be held to.
fn usable_cores() -> Vec<String> {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    // The list is written like `0-3,8`.
    let list = status
        .lines()
        .find_map(|line| line.strip_prefix("Cpus_allowed_list:"))
        .unwrap_or_default();
    list.trim()
        .split([',', '-'])
        .filter(|core| succeeds(&format!("taskset -c '{core}' true")))
        .map(String::from)
        .collect()
}

/// Returns one of `cores`, and a lock that keeps the other tests of this file off that core. Two of
/// these tests on one core would double the load.
fn reserve_core(cores: &[String]) -> (&str, File) {
    loop {
        for core in cores {
            let lock = File::create(shared_folder(&format!("load-{core}.lock"))).unwrap();
            match lock.try_lock() {
                Ok(()) => return (core, lock),
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(error)) => panic!("{error}"),
            }
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// Judges on one core, beside four busy loops. Other tests keep the other cores.
fn judge_under_load(sandbox: &Sandbox) -> Option<Report> {
    let cores = usable_cores();
    if cores.is_empty() {
        note_skip("`taskset` does not work here");
        return None;
    }
    // Built beforehand, as a compiler would crawl too.
    sandbox.judge();
    let (core, _lock) = reserve_core(&cores);
    let on_the_core = |arguments: &[&str]| {
        let mut command = Command::new("taskset");
        command.args(["-c", core]).args(arguments);
        command
    };
    // A loop also ends by itself if this process is killed.
    let busy_loop = ["sh", "-c", "while kill -0 $PPID; do :; done"];
    let _loops = [(); 4].map(|()| Running(on_the_core(&busy_loop).spawn().unwrap()));
    let mut command = on_the_core(&[env!("CARGO_BIN_EXE_verdikt"), "test", "--format", "json"]);
    sandbox.prepare(&mut command);
    Some(Run::of(&mut command).report())
}

/// For a solution that uses 360 ms of CPU under a limit of 600 ms.
#[track_caller]
fn assert_passes_under_load(sandbox: &Sandbox, file: &str) {
    let Some(report) = judge_under_load(sandbox) else {
        return;
    };
    report.expect(file, "AC");
    let shown_ms = report.results(file)[0]["timeNs"].as_u64().unwrap() / 1_000_000;
    assert!(
        (240..=600).contains(&shown_ms),
        "it is shown with {shown_ms} ms"
    );
}

/// A problem that asks a function to take 360 ms.
fn function_within(limit_ms: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem(
        &["ms: integer"],
        "integer",
        json!({"timeLimitMs": limit_ms}),
    );
    sandbox.cases(&[(json!([360]), json!(0))]);
    sandbox
}

const BURN_IN_PYTHON: &str = "import time
def f(ms):
    end = time.process_time() + ms / 1000
    while time.process_time() < end:
        pass
    return 0
";

in_languages!(a_function_is_judged_and_shown_by_its_own_time: rust java python);
fn a_function_is_judged_and_shown_by_its_own_time(language: &Language) {
    let functions = [
        // A thread's record of its waiting goes when the thread ends.
        r#"unsafe extern "C" { safe fn clock() -> i64; }
        fn f(ms: i32) -> i32 {
            for _ in 0..3 {
                let end = clock() + i64::from(ms) * 1000 / 3;
                std::thread::spawn(move || while clock() < end {}).join().unwrap();
            }
            0
        }"#,
        "class Solution {
            static java.lang.management.ThreadMXBean clock =
                java.lang.management.ManagementFactory.getThreadMXBean();
            int f(int ms) {
                long end = clock.getCurrentThreadCpuTime() + ms * 1_000_000L;
                while (clock.getCurrentThreadCpuTime() < end) {}
                return 0;
            }
        }",
        "",
        BURN_IN_PYTHON,
    ];
    let sandbox = function_within(600);
    let file = submit(&sandbox, language, functions);
    assert_passes_under_load(&sandbox, &file);
}

#[test]
fn a_python_program_is_judged_and_shown_by_its_own_time() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = Sandbox::stdio(json!({"timeLimitMs": 600}), &[("", "")]);
    sandbox.solution("s.py", &format!("{BURN_IN_PYTHON}f(360)"));
    assert_passes_under_load(&sandbox, "s.py");
}

#[test]
fn a_program_that_works_on_a_thread_is_judged_and_shown_by_its_own_time() {
    if CPP.is_missing() {
        return;
    }
    let program = "#include <ctime>
        #include <thread>
        int main() {
            std::thread([] { while (std::clock() < 0.36 * CLOCKS_PER_SEC) continue; }).join();
        }";
    let sandbox = Sandbox::stdio(json!({"timeLimitMs": 600}), &[("", "")]);
    assert_passes_under_load(sandbox.solution("s.cpp", program), "s.cpp");
}

#[test]
fn load_excuses_neither_work_nor_sleep() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = function_within(120);
    sandbox.solution("works.py", BURN_IN_PYTHON);
    sandbox.solution(
        "sleeps.py",
        "import time\ndef f(ms):\n    time.sleep(ms / 300)\n    return 0",
    );
    if let Some(report) = judge_under_load(&sandbox) {
        report.expect("works.py", "TLE").expect("sleeps.py", "TLE");
    }
}

/// Says that it has started, waits to be told to go on, and prints more than a pipe holds.
const PRINT_WHEN_TOLD: &str = r#"fn f(folder: String) -> i32 {
    std::fs::write(format!("{folder}/started"), "").unwrap();
    while !std::fs::exists(format!("{folder}/go")).unwrap() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    eprintln!("{}", "x".repeat(2 << 20));
    0
}"#;

/// Does what Ctrl-Z and `fg` do, with more than the default time limit between them.
fn judge_with_a_pause(sandbox: &Sandbox) -> Report {
    sandbox.let_programs_write();
    // A shell may start these tests with SIGTSTP ignored.
    let mut command = Command::new("perl");
    command.args([
        "-e",
        "$SIG{TSTP} = 'DEFAULT'; exec @ARGV",
        env!("CARGO_BIN_EXE_verdikt"),
    ]);
    sandbox.prepare(command.args(["test", "--format", "json"]));
    command
        .process_group(0)
        .stdin(Stdio::null())
        .stdout(File::create(sandbox.path("report")).unwrap());
    let mut run = Running(command.spawn().unwrap());
    let id = run.0.id();

    eventually("the solution is running", || {
        sandbox.path("started").exists()
    });
    assert!(succeeds(&format!("kill -TSTP {id}")));
    eventually("verdikt has stopped", || {
        succeeds(&format!("ps -o stat= -p {id} | grep -q T"))
    });
    sandbox.write("go", "");
    std::thread::sleep(Duration::from_millis(2500));
    assert!(succeeds(&format!("kill -CONT {id}")));
    let status = run.0.wait().unwrap().code().unwrap();
    Report {
        status,
        document: serde_json::from_str(&sandbox.read("report")).unwrap(),
    }
}

#[test]
fn a_pause_is_not_held_against_a_function() {
    let sandbox = Sandbox::new();
    sandbox.problem(&["folder: string"], "integer", json!({}));
    sandbox
        .cases(&[(json!([sandbox.root()]), json!(0))])
        .solution("s.rs", PRINT_WHEN_TOLD);
    judge_with_a_pause(&sandbox).expect("s.rs", "AC");
}

#[test]
fn a_pause_is_not_held_against_a_program() {
    let main = "fn main() { f(std::io::read_to_string(std::io::stdin()).unwrap()); }";
    let sandbox = Sandbox::stdio(json!({}), &[]);
    sandbox.cases(&[(json!(sandbox.root()), json!(""))]);
    sandbox.solution("s.rs", &format!("{PRINT_WHEN_TOLD}\n{main}"));
    judge_with_a_pause(&sandbox).expect("s.rs", "AC");
}
