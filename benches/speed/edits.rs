//! From saving a solution to its verdict, with all else in the cache.

use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use crate::rig::{DOUBLE, ONE_LINE_PROGRAM, Rig, medians, report, timed};

fn bundled(path: &str) -> String {
    fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The problems `doubling` and `lock`.
fn two_problems() -> Rig {
    let rig = Rig::new();
    rig.add_doubling("doubling", 3);
    for file in ["problem.json", "examples.json"] {
        rig.write(
            &format!("cases/lock/{file}"),
            &bundled(&format!("cases/open-the-lock/{file}")),
        );
    }
    rig
}

/// Saves a text that is not in the cache, and judges its problem.
fn edit(rig: &Rig, problem: &str, file: &str, text: &str) -> Duration {
    rig.write(
        &format!("solutions/{problem}/{file}"),
        &format!("{text}// {}\n", fastrand::u64(..)),
    );
    rig.time(&["test", &format!("{problem}::")])
}

pub fn rust() {
    let rig = two_problems();
    let search = bundled("solutions/open-the-lock/string_bfs.rs");
    let edit = |problem, text| edit(&rig, problem, "edited.rs", text);
    rig.write("line.rs", ONE_LINE_PROGRAM);
    let mut rustc = || {
        timed(
            Command::new("rustc")
                .arg("line.rs")
                .current_dir(rig.path("")),
        )
    };
    let [small, real, one_line] = medians(
        9,
        [
            &mut || edit("doubling", DOUBLE),
            &mut || edit("lock", &search),
            &mut rustc,
        ],
    );
    report(
        "edit a one-line solution, to its verdict / rustc on one line",
        small,
        one_line,
        "at most 3",
    );
    report(
        "edit the lock's string_bfs.rs, to its verdict / the same",
        real,
        one_line,
        "at most 3",
    );

    let builds = || {
        fs::read_dir(rig.path("target/verdikt/cache"))
            .unwrap()
            .flatten()
            .filter(|entry| entry.path().is_dir())
            .count()
    };
    let before = builds();
    edit("doubling", DOUBLE);
    println!("builds after one edit: {} (target: 1)", builds() - before);
}

pub fn cpp() {
    let rig = two_problems();
    fs::remove_file(rig.path("solutions/doubling/double.rs")).unwrap();
    let compiler = env::var("VERDIKT_CXX").unwrap_or_else(|_| "g++".to_owned());
    let compile = |arguments: &str| {
        let mut command = Command::new(&compiler);
        command
            .args(["-std=gnu++2b", "-O2", "-pipe", "-w"])
            .args(arguments.split(' '));
        if compiler.contains("clang") {
            command.arg("-fpch-instantiate-templates");
        }
        timed(command.current_dir(rig.path("")))
    };
    rig.write("all.hpp", "#include <bits/stdc++.h>\n");
    compile("-xc++-header all.hpp -o all.hpp.gch");

    let one_line = "class Solution { public: int f(int n) { return n * 2; } };";
    let call_search = "vector<string> ends(words + 2, words + count); return Solution().openLock(ends, words[1]);";
    for (problem, what, text, call) in [
        (
            "doubling",
            "one line of C++",
            one_line,
            "return Solution().f(count);",
        ),
        (
            "lock",
            "a string search in C++",
            include_str!("string_bfs.cpp"),
            call_search,
        ),
    ] {
        // With no caller, the compiler would make no code of a class's methods.
        rig.write(
            "alone.cpp",
            &format!(
                "using namespace std;\n{text}\nint main(int count, char** words) {{ {call} }}"
            ),
        );
        let [ours, linked, unlinked] = medians(
            7,
            [
                &mut || edit(&rig, problem, "edited.cpp", text),
                &mut || compile("-include all.hpp alone.cpp"),
                &mut || compile("-include all.hpp alone.cpp -c"),
            ],
        );
        report(
            &format!("edit {what}, to its verdict / {compiler} on it"),
            ours,
            linked,
            "at most 1.3",
        );
        report(
            &format!("edit {what}, to its verdict / the same, not linked"),
            ours,
            unlinked,
            "none",
        );
    }
}
