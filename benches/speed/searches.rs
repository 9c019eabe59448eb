//! How many inputs a second a search gives to two small stdin/stdout programs in Python or Java.
//!
//! A search runs its two programs side by side, so each baseline does that too.

use std::fs::File;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::rig::{Rig, medians, report, timed};

const ROUNDS: usize = 5;
const SEARCH_INPUTS: u32 = 2000;
/// A new process for each input is slow, so that baseline gets fewer inputs.
const FRESH_INPUTS: u32 = 20;

const PYTHON_PROGRAM: &str = "\
from collections import Counter
import heapq
n = int(input())
counts = Counter(map(int, input().split()))
print(heapq.nlargest(3, counts))
";

/// Runs a program in forks, with no limits, no checks and no clean-up. The arguments are the
/// program's path and the number of runs.
const BARE_FORKS: &str = "\
import collections, heapq, os, sys
code = compile(open(sys.argv[1]).read(), 'program', 'exec')
for _ in range(int(sys.argv[2])):
    os.lseek(0, 0, os.SEEK_SET)
    if os.fork() == 0:
        exec(code, {'__name__': '__main__'})
        sys.stdout.flush()
        os._exit(0)
    assert os.wait()[1] == 0
";

const JAVA_PROGRAM: &str = "\
import java.util.*;
public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        TreeSet<Integer> values = new TreeSet<>();
        for (int n = in.nextInt(); n > 0; n--) values.add(in.nextInt());
        System.out.println(values.last());
    }
}
";

pub fn python() {
    let rig = two_programs("py", PYTHON_PROGRAM);
    // `python3` may be a version manager's slow wrapper, which verdikt does not use either.
    let reported = Command::new("python3")
        .args(["-c", "import sys; print(sys.executable, end='')"])
        .output()
        .unwrap();
    let python = String::from_utf8(reported.stdout).unwrap();
    let program = "solutions/p/a.py";
    let count = SEARCH_INPUTS.to_string();
    let fork_command = [&python, "-c", BARE_FORKS, program, &count];
    let [ours, forks, fresh] = medians(
        ROUNDS,
        [
            &mut || search_time_per_input(&rig),
            &mut || side_by_side(&rig, &fork_command, 1) / SEARCH_INPUTS,
            &mut || side_by_side(&rig, &[&python, program], FRESH_INPUTS) / FRESH_INPUTS,
        ],
    );
    print_rate("Python", ours);
    report("the search / bare forks", ours, forks, "at most 2");
    report("new processes / the search", fresh, ours, "at least 10");
}

pub fn java() {
    let rig = two_programs("java", JAVA_PROGRAM);
    rig.write("Main.java", JAVA_PROGRAM);
    timed(Command::new("javac").arg(rig.path("Main.java")));
    let command = ["java", "-XX:+UseSerialGC", "-cp", ".", "Main"];
    let [ours, fresh] = medians(
        ROUNDS,
        [&mut || search_time_per_input(&rig), &mut || {
            side_by_side(&rig, &command, FRESH_INPUTS) / FRESH_INPUTS
        }],
    );
    print_rate("Java", ours);
    report("new JVMs / the search", fresh, ours, "at least 20");
}

/// Returns a workspace with two copies of `program`, and with the file `input` for the baselines.
fn two_programs(extension: &str, program: &str) -> Rig {
    let rig = Rig::new();
    let problem = json!({
        "io": "stdio",
        "format": ["n", "a_1 ... a_n"],
        "constraints": ["1 <= n <= 100", "0 <= a_i <= 10^9"],
    });
    rig.write("cases/p/problem.json", &problem.to_string());
    rig.write(&format!("solutions/p/a.{extension}"), program);
    rig.write(&format!("solutions/p/b.{extension}"), program);
    rig.write("input", "8\n3 1 4 1 5 9 2 6\n");
    rig
}

fn search_time_per_input(rig: &Rig) -> Duration {
    let count = SEARCH_INPUTS.to_string();
    rig.time(&["stress", "p", "--runs", &count, "--seed", "1"]) / SEARCH_INPUTS
}

/// Times two threads that each run a command `times` times, with the file `input` as its input.
fn side_by_side(rig: &Rig, command_line: &[&str], times: u32) -> Duration {
    let run_all = || {
        for _ in 0..times {
            let mut command = Command::new(command_line[0]);
            command.args(&command_line[1..]).current_dir(rig.path(""));
            timed(command.stdin(File::open(rig.path("input")).unwrap()));
        }
    };
    let start = Instant::now();
    thread::scope(|scope| {
        scope.spawn(run_all);
        scope.spawn(run_all);
    });
    start.elapsed()
}

fn print_rate(language: &str, time_per_input: Duration) {
    let rate = 1.0 / time_per_input.as_secs_f64();
    println!("a search with two {language} programs: {rate:.0} inputs a second");
}
