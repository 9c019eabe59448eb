//! `verdikt run --debugger`, with the real debuggers, given their commands on standard input.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::confinement::cannot_confine;
use crate::languages::{CPP, JAVA, PYTHON};
use crate::processes::{assert_all_end, assert_all_end_after};
use crate::support::{Run, Sandbox, assert_has, eventually, note_skip, succeeds};

fn is_missing(debugger: &str) -> bool {
    let is_missing = !succeeds(&format!("command -v {debugger}"));
    if is_missing {
        note_skip(&format!("there is no {debugger}"));
    }
    is_missing
}

fn debug(sandbox: &Sandbox, id: &str, text: &str, flag: &str, commands: &str) -> Run {
    let file = format!("solutions/p/{id}");
    // From a folder below the workspace's, where a relative path to the source leads nowhere.
    sandbox.solution(id, text).write("commands", commands);
    let setup = "exec <commands; cd cases";
    Run::of(&mut sandbox.command_after(
        setup,
        &["run", &format!("../{file}"), "--input", "21", flag],
    ))
}

#[test]
fn gdb_stops_at_the_entry_and_can_start_the_call_again() {
    if is_missing("gdb") || CPP.is_missing() {
        return;
    }
    for (id, text) in [
        (
            "my s.rs",
            "impl Solution {\npub fn f(n: i32) -> i32 {\nn * 2\n}\n}",
        ),
        (
            "it's.cpp",
            "class Solution {\npublic: int f(int n) {\nreturn n * 2;\n}\n};",
        ),
    ] {
        let commands = "print n\ncontinue\nrun\nprint n + 1\ncontinue\n";
        let run = debug(&Sandbox::doubling(), id, text, "--debugger", commands);
        run.expect(
            0,
            &[&format!("{id}:3"), "$1 = 21", "$2 = 22", "answer   42"],
        );
    }
}

#[test]
fn a_whole_program_has_its_input_while_gdb_has_the_commands() {
    if is_missing("gdb") || CPP.is_missing() {
        return;
    }
    let text = "#include <stdio.h>\nint main() {\nint n; scanf(\"%d\", &n);\nprintf(\"got %d\\n\", n * 2);\n}";
    for id in ["s.c", "s.cpp"] {
        let run = debug(
            &Sandbox::stdio(json!({}), &[]),
            id,
            text,
            "--debugger",
            "next\nprint n\ncontinue\n",
        );
        run.expect(0, &[&format!("{id}:3"), "$1 = 21", "got 42"]);
    }
}

#[test]
fn lldb_stops_at_the_entry() {
    if is_missing("lldb") || CPP.is_missing() {
        return;
    }
    // If its input ends while the program runs, lldb 14 waits 20 s before it quits.
    let commands = "frame variable n\nprocess kill\n";
    let text = "int f(int n) {\nreturn n * 2;\n}";
    let run = debug(
        &Sandbox::doubling(),
        "s.cpp",
        text,
        "--debugger=lldb",
        commands,
    );
    run.expect(0, &["s.cpp:2", "n = 21"]);
    let text = "fn f(n: i32) -> i32 {\nn * 2\n}";
    let run = debug(
        &Sandbox::doubling(),
        "s.rs",
        text,
        "--debugger=lldb",
        commands,
    );
    run.expect(0, &["s.rs:2", "n = 21"]);
}

#[test]
fn a_debugger_of_another_language_is_refused() {
    for (id, flag, remedy) in [
        ("s.py", "--debugger=gdb", "to use pdb"),
        ("s.rs", "--debugger=jdb", "to use gdb"),
    ] {
        debug(&Sandbox::doubling(), id, "f", flag, "").expect(2, &[remedy]);
    }
}

#[test]
fn pdb_stops_at_the_entry() {
    if PYTHON.is_missing() {
        return;
    }
    let text = "def twice(n): return n * 2\ndef f(n):\n    return twice(n)";
    let run = debug(
        &Sandbox::doubling(),
        "s.py",
        text,
        "--debugger",
        "p n + 1\ncontinue\n",
    );
    run.expect(0, &["-> return twice(n)", "22", "answer   42"]);
    let text = "n = int(input())\nprint('got', n * 2)";
    let run = debug(
        &Sandbox::stdio(json!({}), &[]),
        "s.py",
        text,
        "--debugger=pdb",
        "next\np n + 1\ncontinue\n",
    );
    run.expect(0, &["22", "got 42"]);
}

#[test]
fn the_commands_that_are_printed_for_java_attach_to_it() {
    if JAVA.is_missing() || is_missing("jdb") {
        return;
    }
    let sandbox = Sandbox::doubling();
    sandbox.solution(
        "s.java",
        "class Solution {\nint f(int n) {\nreturn n * 2;\n}\n}",
    );
    let mut command =
        sandbox.command(&["run", "solutions/p/s.java", "--input", "21", "--debugger"]);
    let mut verdikt = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let said = BufReader::new(verdikt.stderr.as_mut().unwrap())
        .lines()
        .map(Result::unwrap);
    let [attach, stop, resume] = said.skip(1).take(3).collect::<Vec<_>>().try_into().unwrap();

    // The JVM may not be listening yet, and jdb drops what is typed before it has news.
    let log = sandbox.absolute("log");
    let script = format!(
        "for try in $(seq 30); do {attach} >'{log}' 2>&1; grep -q 'VM Started' '{log}' && break; sleep 1; done"
    );
    let mut jdb = Command::new("sh")
        .args(["-c", &script])
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    for (news, reply) in [
        ("main[1]", format!("{stop}\n{resume}")),
        ("line=3", "print n".into()),
        ("n = 21", resume),
    ] {
        eventually(news, || {
            std::fs::read_to_string(&log).is_ok_and(|text| text.contains(news))
        });
        writeln!(jdb.stdin.as_ref().unwrap(), "{reply}").unwrap();
    }
    let mut answer = String::new();
    verdikt
        .stdout
        .take()
        .unwrap()
        .read_to_string(&mut answer)
        .unwrap();
    assert!(verdikt.wait().unwrap().success() && jdb.wait().is_ok());
    assert_has(&answer, &["answer   42"]);
}

#[test]
fn a_solution_is_confined_in_a_debugger_too() {
    if CPP.is_missing() || PYTHON.is_missing() || cannot_confine() {
        return;
    }
    let sandbox = Sandbox::doubling();
    let notes = sandbox.write("notes", "mine").absolute("notes");
    // Each answers 21 if it can write files of its own, and cannot write the user's.
    let cpp = format!(
        "int f(int n) {{\nreturn n * (!fopen({notes:?}, \"w\") && fopen(\"own\", \"w\") && tmpfile());\n}}"
    );
    let python = format!(
        "def f(n):\n    open('own', 'w')\n    try:\n        open({notes:?}, 'w')\n    except OSError:\n        return n"
    );
    for (id, text, debugger, commands, answer) in [
        ("s.cpp", &cpp, "gdb", "continue\n", "answer   21"),
        // At the end of its commands, lldb would not wait for a `continue` to finish.
        ("s.cpp", &cpp, "lldb", "expression f(n)\n", "$0 = 21"),
        ("s.py", &python, "pdb", "continue\n", "answer   21"),
    ] {
        if debugger != "pdb" && is_missing(debugger) {
            continue;
        }
        let run = debug(
            &sandbox,
            id,
            text,
            &format!("--debugger={debugger}"),
            commands,
        );
        run.expect(0, &[answer, "the sandbox does not let this program change"]);
        assert_eq!(sandbox.read("notes"), "mine", "{debugger}");
    }
}

#[test]
fn no_process_outlives_a_debugger() {
    if PYTHON.is_missing() {
        return;
    }
    let spawning = |ending: &str| {
        let sandbox = Sandbox::doubling();
        let ids = sandbox.let_programs_write().absolute("ids");
        let text = format!(
            "import os, subprocess, time
children = [subprocess.Popen(['sleep', '100'], start_new_session=new, stdout=-3, stderr=-3) for new in [0, 1]]
open('ids', 'w').write(' '.join(map(str, [os.getpid()] + [child.pid for child in children])))
os.system('cp ids {ids}.partial && mv {ids}.partial {ids}')
{ending}
def f(n): return n"
        );
        sandbox.solution("s.py", &text);
        sandbox
    };
    let arguments = ["run", "solutions/p/s.py", "--input", "21", "--debugger"];
    let sandbox = spawning("");
    sandbox
        .run_with_stdin(&arguments, "continue\n")
        .expect(0, &["answer   21"]);
    assert_all_end(&sandbox);
    assert_all_end_after("-KILL", &spawning("time.sleep(100)"), &arguments);
}
