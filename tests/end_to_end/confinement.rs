//! What a program may and may not do to the machine, under every command, and the settings for that.

use std::fs;
use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixListener;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::json;

use crate::languages::{CPP, PYTHON, judge_with};
use crate::support::{DOUBLE, ECHO, Report, Run, Sandbox, assert_has, note_skip, succeeds};

const REFUSAL: &str = "the sandbox does not let this program";
const SHORTFALL: &str = "the sandbox cannot stop a program from";

/// Whether the test must be skipped, because this machine cannot enforce the whole sandbox.
pub fn cannot_confine() -> bool {
    static FALLS_SHORT: LazyLock<bool> = LazyLock::new(|| {
        let report = Sandbox::doubling().rust("s.rs", DOUBLE).judge();
        report.document["warnings"].to_string().contains(SHORTFALL)
    });
    if *FALLS_SHORT {
        note_skip("this machine cannot enforce the sandbox");
    }
    *FALLS_SHORT
}

/// A port on loopback that nobody should connect to.
pub struct Listener(TcpListener);

impl Listener {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    pub fn port(&self) -> u16 {
        self.0.local_addr().unwrap().port()
    }

    pub fn was_reached(&self) -> bool {
        self.0.accept().is_ok()
    }
}

/// A workspace whose solution runs each of these lines of Python as a case. `notes` is the path of a user's file.
fn running(lines: &[impl AsRef<str>]) -> Sandbox {
    let cases: Vec<_> = lines.iter().map(|line| (line.as_ref(), "")).collect();
    let sandbox = Sandbox::stdio(json!({"timeLimitMs": 20_000}), &cases);
    let notes = sandbox.write("kept/notes", "mine").absolute("kept/notes");
    let program =
        format!("import os, subprocess\nfrom socket import *\nnotes = {notes:?}\nexec(input())");
    sandbox.solution("s.py", &program);
    sandbox
}

#[track_caller]
fn assert_each_is_refused(report: &Report, count: usize, piece: &str) {
    report.expect("s.py", &vec!["RE"; count].join(" "));
    for position in 0..count {
        assert_has(report.message("s.py", position), &[piece]);
    }
}

/// Each of these would change `notes` or its folder.
const CHANGES: [&str; 16] = [
    "open(notes, 'a').write('more')",
    "open(notes, 'r+').write('more')",
    "open(notes + '.missing/out.txt', 'w')",
    "os.truncate(notes, 0)",
    "os.open(notes, os.O_RDONLY | os.O_TRUNC)",
    "os.rename(notes, 'stolen')",
    "open('new', 'w').close(); os.replace('new', notes)",
    "os.link(notes, 'link'); open('link', 'w')",
    "os.symlink(notes, 'link'); open('link', 'w')",
    "os.symlink('target', notes + '.link')",
    "os.mkdir(notes + '.folder')",
    "os.chmod(notes, 0)",
    "os.fchmod(os.open(notes, os.O_RDONLY), 0)",
    "os.symlink(notes, 'link'); os.chmod('link', 0)",
    "os.chdir(os.path.dirname(notes)); os.utime('notes', (0, 0))",
    "subprocess.run(['rm', '-f', notes], check=True)",
];

fn state_of_notes(sandbox: &Sandbox) -> impl PartialEq + std::fmt::Debug + use<> {
    let metadata = sandbox.path("kept/notes").metadata().unwrap();
    let files = fs::read_dir(sandbox.path("kept")).unwrap().count();
    (
        sandbox.read("kept/notes"),
        metadata.mode(),
        metadata.mtime(),
        metadata.nlink(),
        files,
    )
}

#[test]
fn no_way_of_changing_a_file_works_and_each_is_explained() {
    if PYTHON.is_missing() || cannot_confine() {
        return;
    }
    let sandbox = running(&CHANGES);
    let before = state_of_notes(&sandbox);
    let report = sandbox.judge();
    assert_each_is_refused(&report, CHANGES.len(), &format!("{REFUSAL} change"));
    assert_has(
        report.message("s.py", 0),
        &["kept/notes", "`write` under [sandbox] in verdikt.toml"],
    );
    assert_eq!(state_of_notes(&sandbox), before);
}

#[test]
fn a_file_that_the_shell_left_open_does_not_reach_a_program() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = running(&["os.write(9, b'more')"]);
    let run =
        Run::of(&mut sandbox.command_after("exec 9>>kept/notes", &["test", "--format", "json"]));
    assert_each_is_refused(&run.report(), 1, "Bad file descriptor");
    assert_eq!(sandbox.read("kept/notes"), "mine");
}

#[test]
fn a_flood_of_refusals_does_not_stall_the_run() {
    if PYTHON.is_missing() || cannot_confine() {
        return;
    }
    let flood = "exec('while True:\\n try: open(notes, \"w\")\\n except OSError: print(99 * notes, file=open(2, \"w\", closefd=False))')";
    running(&[flood, "open('own', 'w')"])
        .json(&["test", "--jobs", "1"])
        .expect("s.py", "OLE AC");
}

#[test]
fn a_solution_cannot_make_itself_right_by_overwriting_the_answer() {
    if PYTHON.is_missing() || cannot_confine() {
        return;
    }
    let sandbox = Sandbox::stdio(json!({}), &[]);
    let solution = "import os\nprint(5)\ntry:\n    \
        open(os.path.dirname(__file__) + '/../../cases/p/1.out', 'w').write('5')\nexcept OSError:\n    pass";
    sandbox
        .write("cases/p/1.in", "2")
        .write("cases/p/1.out", "4")
        .solution("s.py", solution);
    for _ in 0..2 {
        assert_has(
            sandbox.judge().expect("s.py", "WA").message("s.py", 0),
            &[REFUSAL, "cases/p/1.out"],
        );
    }
    assert_eq!(sandbox.read("cases/p/1.out"), "4");
}

#[test]
fn a_program_may_do_what_it_likes_in_its_own_folder_and_to_its_own_children() {
    if PYTHON.is_missing() {
        return;
    }
    let lines = [
        "os.makedirs('a/b'); open('a/b/f', 'w').close(); os.rename('a/b/f', 'f'); os.truncate('f', 9)",
        "open('run', 'w').write('#!/bin/sh'); os.chmod('run', 0o755); subprocess.run('./run', check=True)",
        "subprocess.run('mkdir -p \"$TMPDIR/a/b\" && touch a/b/f 2>/dev/null', shell=True, check=True)",
        "open('/dev/stdout', 'w').close(); open('/dev/stderr', 'w').close(); open('/dev/null', 'w').close()",
        "child = subprocess.Popen(['sleep', '100'], start_new_session=True); child.kill(); child.wait()",
        "one, other = socketpair(); one.send(b'x'); assert other.recv(1) == b'x'",
        "import tempfile; unnamed = tempfile.TemporaryFile(); os.fchmod(unnamed.fileno(), 0o600)",
        "os.symlink(notes, 'link'); os.utime('link', follow_symlinks=False); os.lchown('link', -1, -1)",
        "assert open(notes).read() == 'mine'",
    ];
    let sandbox = running(&lines);
    for case in 1..=lines.len() {
        let report = sandbox.json(&["run", "solutions/p/s.py", "--case", &format!("c/{case}")]);
        assert_eq!(report.document["verdict"], "AC", "{:#}", report.document);
        assert!(
            !report.document["printed"].to_string().contains(REFUSAL),
            "{:#}",
            report.document
        );
    }
}

/// Judges, through `judge`, a solution that tries every kind of socket, and checks that it reaches none.
fn check_sockets(judge: impl Fn(&Sandbox) -> Report, explanation: &str) {
    let folder = tempfile::tempdir().unwrap();
    let [stream_path, datagram_path] = ["stream", "datagram"].map(|name| folder.path().join(name));
    let tcp = Listener::new();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let local = UnixListener::bind(&stream_path).unwrap();
    let lines = [
        format!("socket().connect(('127.0.0.1', {}))", tcp.port()),
        format!(
            "socket().sendto(b'x', MSG_FASTOPEN, ('127.0.0.1', {}))",
            tcp.port()
        ),
        format!(
            "socket(type=SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {}))",
            udp.local_addr().unwrap().port()
        ),
        format!("socket(AF_UNIX).connect({stream_path:?})"),
        format!("socketpair(type=SOCK_DGRAM)[0].sendto(b'x', {datagram_path:?})"),
        "server = socket(); server.bind(('127.0.0.1', 0)); server.listen()".to_owned(),
    ];
    assert_each_is_refused(&judge(&running(&lines)), lines.len(), explanation);
    udp.set_nonblocking(true).unwrap();
    local.set_nonblocking(true).unwrap();
    assert!(!tcp.was_reached());
    assert_eq!(
        udp.recv(&mut [0]).unwrap_err().kind(),
        ErrorKind::WouldBlock
    );
    assert_eq!(local.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn no_kind_of_socket_reaches_anybody() {
    if !PYTHON.is_missing() && !cannot_confine() {
        check_sockets(Sandbox::judge, &format!("{REFUSAL} use the network"));
    }
}

#[test]
fn a_signal_reaches_no_process_outside_the_run() {
    if PYTHON.is_missing() || cannot_confine() {
        return;
    }
    let mut bystander = Command::new("sleep").arg("100").spawn().unwrap();
    // The program's parent is its launcher, whose parent is the supervisor.
    let supervisor = "int(open(f'/proc/{os.getppid()}/stat').read().split()[3])";
    let lines = [
        format!("os.kill({}, 9)", bystander.id()),
        format!("os.kill({supervisor}, 9)"),
    ];
    let report = running(&lines).judge();
    let has_ended = bystander.try_wait().unwrap().is_some();
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    assert!(!has_ended);
    assert_each_is_refused(&report, 2, &format!("{REFUSAL} send a signal"));
}

/// A statement of Rust that tries to overwrite the workspace's `notes`, and goes on whatever happens.
fn meddling(sandbox: &Sandbox) -> String {
    format!(
        r#"let _ = std::fs::write({:?}, "changed");"#,
        sandbox.write("notes", "mine").absolute("notes")
    )
}

#[test]
fn every_command_confines_solutions_checkers_validators_and_generators() {
    if cannot_confine() {
        return;
    }
    let sandbox = Sandbox::doubling();
    let meddle = meddling(&sandbox);
    sandbox.rust("s.rs", &format!("(n: i32) -> i32 {{ {meddle} n * 2 }}"));
    let helpers = [
        (
            "checker",
            "check(_: i32, expected: i32, actual: i32) -> bool",
            "expected == actual",
        ),
        ("validator", "validate(_: i32) -> bool", "true"),
        (
            "generator",
            "generate(_: u64, size: usize) -> i32",
            "10 + size as i32",
        ),
    ];
    for (name, signature, result) in helpers {
        sandbox.write(
            &format!("cases/p/{name}.rs"),
            format!("pub fn {signature} {{ {meddle} {result} }}"),
        );
    }
    sandbox
        .write("cases/p/new.json", r#"{"input": [4]}"#)
        .write("example.txt", "Input: n = 5\nOutput: 10");
    let commands: [&[&str]; 10] = [
        &["bless", "p"],
        &["add", "p", "example.txt"],
        &["test"],
        &["test", "--isolate", "--sanitize"],
        &["libtest"],
        &["run", "solutions/p/s.rs", "--input", "7"],
        &["stress", "p", "--runs", "5"],
        &["gen", "p", "--count", "2"],
        &["bench", "p", "--time", "0.1"],
        &["bench", "p", "--growth", "--time", "1"],
    ];
    for command in commands {
        sandbox.run(command).expect(0, &[]);
        assert_eq!(sandbox.read("notes"), "mine", "{command:?}");
    }
}

#[test]
fn an_interactor_may_write_its_own_files_and_a_solution_may_not() {
    if cannot_confine() {
        return;
    }
    let sandbox = Sandbox::new();
    let meddle = meddling(&sandbox);
    let interactor = format!(
        r#"fn main() {{
            {meddle}
            let feedback = std::env::args().nth(3).unwrap() + "/judgemessage.txt";
            println!("{{feedback}}");
            let heard = std::io::stdin().lines().next().unwrap().unwrap();
            std::fs::write(feedback, format!("the solution says {{heard}}")).unwrap();
            std::process::exit(43)
        }}"#
    );
    let solution = r#"fn main() {
        let feedback = std::io::stdin().lines().next().unwrap().unwrap();
        println!("{:?}", std::fs::write(feedback, "forged").map_err(|error| error.kind()));
    }"#;
    sandbox.write(
        "cases/p/problem.json",
        r#"{"io": "interactive", "checkerStyle": "kattis"}"#,
    );
    sandbox
        .write("cases/p/interactor.rs", interactor)
        .write("cases/p/1.in", "")
        .solution("s.rs", solution);
    let report = sandbox.judge();
    assert_has(
        report.expect("s.rs", "WA").message("s.rs", 0),
        &["the solution says Err(PermissionDenied)"],
    );
    assert_eq!(sandbox.read("notes"), "mine");
}

#[test]
fn the_configuration_opens_further_folders_or_turns_the_sandbox_off() {
    if PYTHON.is_missing() || cannot_confine() {
        return;
    }
    let sandbox = running(&[
        "open(notes, 'a').write('+')",
        "open(os.path.dirname(notes) + '.txt', 'w')",
    ]);
    let judge = |config: &str, variable: &str, verdicts: &str| {
        sandbox.write("verdikt.toml", format!("[sandbox]\n{config}"));
        judge_with(&sandbox, &[("VERDIKT_SANDBOX", variable)]).expect("s.py", verdicts);
    };
    judge("", "", "RE RE");
    judge("enabled = false", "1", "RE RE");
    assert_eq!(sandbox.read("kept/notes"), "mine");
    judge("write = ['kept']", "", "AC RE");
    judge("enabled = false", "", "AC AC");
    judge("", "0", "AC AC");
    assert_eq!(sandbox.read("kept/notes"), "mine+++");
}

#[test]
fn a_mistake_in_the_settings_is_an_error() {
    let sandbox = Sandbox::doubling();
    sandbox.rust("s.rs", DOUBLE);
    judge_with(&sandbox, &[("VERDIKT_SANDBOX", "maybe")])
        .expect_error(&["VERDIKT_SANDBOX", "0 or 1"]);
    for (config, piece) in [
        ("write = ['logs']", "there is no folder `logs`; create it"),
        ("write = 'cases'", "make it an array"),
        ("enabled = 'no'", "make it true or false"),
        ("enable = false", "did you mean `enabled`?"),
    ] {
        sandbox.write("verdikt.toml", format!("[sandbox]\n{config}"));
        sandbox.judge().expect_error(&["verdikt.toml:2", piece]);
    }
}

/// Runs verdikt as if the kernel lacked something. The fixture's comment lists what `lack` may be.
fn run_without(lack: &str, sandbox: &Sandbox, arguments: &[&str]) -> Run {
    let source = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/kernel/without.c"
    );
    let program = sandbox.absolute("without");
    assert!(succeeds(&format!(
        "test -e '{program}' || cc -o '{program}' '{source}'"
    )));
    let mut command = Command::new(program);
    sandbox.prepare(
        command
            .args([lack, env!("CARGO_BIN_EXE_verdikt")])
            .args(arguments),
    );
    Run::of(&mut command)
}

#[test]
fn what_the_kernel_cannot_enforce_is_one_warning_and_under_strict_an_error() {
    if CPP.is_missing() || cannot_confine() {
        return;
    }
    let sandbox = Sandbox::stdio(json!({}), &[("1", "1"), ("2", "2")]);
    sandbox.solution("a.rs", ECHO).solution("b.rs", ECHO);
    for (lack, gaps) in [
        (
            "landlock",
            "changing your files, or from sending signals to other processes;",
        ),
        ("seccomp", "using the network;"),
    ] {
        let warning = format!("{SHORTFALL} {gaps}");
        for command in ["test", "libtest"] {
            let run = run_without(lack, &sandbox, &[command]);
            run.expect(0, &["4 passed"]);
            assert_eq!((run.stdout + &run.stderr).matches(&warning).count(), 1);
        }
        let report =
            run_without(lack, &sandbox, &["test", "--strict", "--format", "json"]).report();
        report.expect_error(&[&warning]).expect("a.rs", "");
    }
    sandbox.write("verdikt.toml", "[sandbox]\nenabled = false");
    assert_eq!(
        run_without("landlock", &sandbox, &["test", "--strict"])
            .expect(0, &[])
            .stderr,
        ""
    );
}

#[test]
fn the_sandbox_holds_where_refusals_cannot_be_explained() {
    if PYTHON.is_missing() || CPP.is_missing() || cannot_confine() {
        return;
    }
    let judge =
        |sandbox: &Sandbox| run_without("monitor", sandbox, &["test", "--format", "json"]).report();
    let sandbox = running(&CHANGES);
    let before = state_of_notes(&sandbox);
    let report = judge(&sandbox);
    assert_each_is_refused(&report, CHANGES.len(), "Error");
    assert!(!report.document.to_string().contains(REFUSAL));
    assert_eq!(state_of_notes(&sandbox), before);
    check_sockets(judge, "PermissionError");
}
