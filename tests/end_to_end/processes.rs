//! Nothing that a solution starts outlives the run, however the run ends.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{Sandbox, eventually};

/// The solution starts two sleepers, records every id, and then does `ending`. The second sleeper is a daemon:
/// it has a session of its own, and its parent has gone.
fn spawner(limit_ms: u32, ending: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem(&["n: integer"], "integer", json!({"timeLimitMs": limit_ms}));
    sandbox
        .cases(&[(json!([1]), json!(1))])
        .let_programs_write();
    sandbox.rust(
        "s.rs",
        &format!("(n: i32) -> i32 {{ {} {ending} }}", spawning(&sandbox)),
    );
    sandbox
}

/// The same as a whole program.
fn spawning_program(ending: &str) -> Sandbox {
    let sandbox = Sandbox::stdio(json!({"timeLimitMs": 600_000}), &[("", "")]);
    sandbox.let_programs_write().solution(
        "s.rs",
        &format!("fn main() {{ {} {ending} }}", spawning(&sandbox)),
    );
    sandbox
}

fn spawning(sandbox: &Sandbox) -> String {
    let [partial, whole] = ["ids.partial", "ids"].map(|name| sandbox.absolute(name));
    format!(
        r#"use std::process::Command;
        let child = Command::new("sleep").arg("100").spawn().unwrap().id();
        let script = "exit if fork; POSIX::setsid(); print $$; close STDOUT; close STDERR; sleep 100";
        let daemon = Command::new("perl").args(["-MPOSIX", "-e", script]).output().unwrap().stdout;
        let daemon = String::from_utf8(daemon).unwrap();
        std::fs::write({partial:?}, format!("{{}} {{child}} {{daemon}}", std::process::id())).unwrap();
        std::fs::rename({partial:?}, {whole:?}).unwrap();"#
    )
}

fn is_running(id: &str) -> bool {
    let state = Command::new("ps")
        .args(["-o", "stat=", "-p", id])
        .output()
        .unwrap()
        .stdout;
    !matches!(state.trim_ascii().first(), None | Some(b'Z'))
}

#[track_caller]
pub fn assert_all_end(sandbox: &Sandbox) {
    let ids = sandbox.read("ids");
    assert!(ids.split_whitespace().count() >= 3);
    eventually("every process has ended", || {
        !ids.split_whitespace().any(is_running)
    });
}

#[test]
fn a_timeout_takes_the_solutions_children_with_it() {
    let sandbox = spawner(1000, "loop {}");
    sandbox.judge().expect("s.rs", "TLE");
    assert_all_end(&sandbox);
    #[cfg(target_os = "linux")]
    assert_all_are_reaped(&sandbox);
}

#[test]
fn a_child_that_holds_the_pipes_hides_no_crash_and_outlives_no_success() {
    for (ending, verdict) in [
        ("std::process::exit(3)", "RE"),
        ("std::process::abort()", "RE"),
        ("n", "AC"),
    ] {
        let sandbox = spawner(50_000, ending);
        sandbox.judge().expect("s.rs", verdict);
        assert_all_end(&sandbox);
    }
}

/// Starts verdikt, and sends it the signal once the solution has started its children.
#[track_caller]
pub fn assert_all_end_after(signal: &str, sandbox: &Sandbox, arguments: &[&str]) {
    // A shell starts background jobs with SIGINT ignored, and these tests may be one.
    let mut command = Command::new("perl");
    command
        .args([
            "-e",
            "$SIG{INT} = 'DEFAULT'; exec @ARGV",
            env!("CARGO_BIN_EXE_verdikt"),
        ])
        .args(arguments);
    sandbox.prepare(&mut command);
    let mut run = command.stdout(Stdio::null()).spawn().unwrap();
    eventually("the solution is running", || sandbox.path("ids").exists());
    assert!(sandbox.read("ids").split_whitespace().all(is_running));
    assert!(
        Command::new("kill")
            .args([signal, &*run.id().to_string()])
            .status()
            .unwrap()
            .success()
    );
    assert!(!run.wait().unwrap().success());
    assert_all_end(sandbox);
}

#[test]
fn an_interrupted_or_killed_run_leaves_no_process() {
    for signal in ["-TERM", "-INT", "-KILL"] {
        assert_all_end_after(signal, &spawner(600_000, "loop {}"), &["test"]);
        assert_all_end_after(signal, &spawning_program("loop {}"), &["test"]);
    }
}

#[test]
fn no_process_is_left_with_the_sandbox_turned_off_either() {
    let sandbox = spawner(600_000, "loop {}");
    assert_all_end_after(
        "-KILL",
        sandbox.write("verdikt.toml", "[sandbox]\nenabled = false"),
        &["test"],
    );
}

#[test]
fn a_supervisor_outlasts_a_request_to_end_and_still_cleans_up() {
    let ending = r#"unsafe extern "C" { safe fn kill(process: u32, signal: i32) -> i32; }
        kill(std::os::unix::process::parent_id(), 15);
        std::process::abort()"#;
    let sandbox = spawner(50_000, ending);
    let report = sandbox
        .write("verdikt.toml", "[sandbox]\nenabled = false")
        .judge();
    crate::support::assert_has(
        report.expect("s.rs", "RE").message("s.rs", 0),
        &["an abort"],
    );
    assert_all_end(&sandbox);
}

#[test]
fn a_supervisor_that_is_killed_takes_no_later_case_with_it() {
    let sandbox = Sandbox::doubling();
    let function = r#"(n: i32) -> i32 {
        unsafe extern "C" { safe fn kill(process: u32, signal: i32) -> i32; }
        if n == 2 { kill(std::os::unix::process::parent_id(), 9); loop {} }
        n * 2
    }"#;
    sandbox
        .write("verdikt.toml", "[sandbox]\nenabled = false")
        .rust("s.rs", function);
    sandbox.judge().expect("s.rs", "AC RE AC");
}

#[test]
fn a_dialogue_leaves_neither_party_nor_their_children() {
    let listen = "drop(std::io::stdin().lines().next())";
    let endings = [
        ("()", listen, "WA"),
        ("panic!()", listen, "RE"),
        (listen, listen, "TLE"),
        ("loop {}", "()", "WA"),
    ];
    for (solution, interactor, verdict) in endings {
        let sandbox = Sandbox::new();
        let party = |beginning: &str, ending: &str| {
            format!(
                r#"use std::{{fs, io::Write, process}};
                fn main() {{
                    let child = process::Command::new("sleep").arg("100").spawn().unwrap();
                    let ids = fs::File::options().create(true).append(true).open({:?});
                    ids.unwrap().write_all(format!("{{}} {{}} ", process::id(), child.id()).as_bytes()).unwrap();
                    {beginning}; {ending}
                }}"#,
                sandbox.absolute("ids"),
            )
        };
        sandbox.write(
            "cases/p/problem.json",
            r#"{"io": "interactive", "checkerStyle": "testlib"}"#,
        );
        sandbox.write(
            "cases/p/interactor.rs",
            party(listen, &format!("{interactor}; process::exit(1)")),
        );
        sandbox
            .let_programs_write()
            .write("cases/p/1.in", "")
            .solution("s.rs", &party("println!()", solution));
        sandbox.judge().expect("s.rs", verdict);
        assert!(sandbox.read("ids").split_whitespace().count() >= 4);
        assert_all_end(&sandbox);
        #[cfg(target_os = "linux")]
        assert_all_are_reaped(&sandbox);
    }
}

/// Judges under a parent that adopts orphans and reaps none, as a container's first process may.
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "only the parent itself can ask to adopt")]
#[track_caller]
fn assert_all_are_reaped(sandbox: &Sandbox) {
    use std::os::unix::process::CommandExt;

    let script = r#"unlink "ids"; system @ARGV; -e "ids" or die; my $left = 0; $left++ while wait != -1; exit $left"#;
    let mut command = Command::new("perl");
    command.args(["-e", script, env!("CARGO_BIN_EXE_verdikt")]);
    sandbox.prepare(&mut command);
    let adopt = || {
        Ok(rustix::process::set_child_subreaper(Some(
            rustix::process::Pid::INIT,
        ))?)
    };
    // SAFETY: it makes one system call.
    unsafe { command.pre_exec(adopt) };
    assert_eq!(
        command.output().unwrap().status.code(),
        Some(0),
        "so many processes are left"
    );
}
