//! The cache stays under 1 GB, by dropping the builds that were used longest ago.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::support::{ECHO, Sandbox};

const HOUR: Duration = Duration::from_secs(3600);

fn set_age(path: &Path, age: Duration) {
    File::open(path)
        .unwrap()
        .set_modified(SystemTime::now() - age)
        .unwrap();
}

/// A folder in the cache with a sparse file, which takes no room on the disk.
fn plant(sandbox: &Sandbox, name: &str, megabytes: u64, age: Duration) -> PathBuf {
    let folder = sandbox.path("cache").join(name);
    fs::create_dir_all(folder.join("inner")).unwrap();
    File::create(folder.join("inner/large"))
        .unwrap()
        .set_len(megabytes << 20)
        .unwrap();
    set_age(&folder, age);
    folder
}

fn entry_name(number: u32) -> String {
    format!("rust-{number:032x}")
}

fn echoing() -> Sandbox {
    let sandbox = Sandbox::stdio(json!({}), &[("1", "1")]);
    sandbox.solution("s.rs", ECHO);
    sandbox
}

#[track_caller]
fn judge(sandbox: &Sandbox) {
    sandbox.judge_with_own_cache(&[]).expect("s.rs", "AC");
}

#[test]
fn a_new_build_pushes_out_the_oldest() {
    let sandbox = echoing();
    // Neither the order of the names nor that of the sizes is the order of use.
    let entries = [
        plant(&sandbox, &entry_name(2), 400, 96 * HOUR),
        plant(
            &sandbox,
            &format!("cpp-prelude-{:032x}.partial", 4),
            300,
            72 * HOUR,
        ),
        plant(&sandbox, &entry_name(3), 600, 48 * HOUR),
        plant(&sandbox, &entry_name(1), 500, 24 * HOUR),
    ];
    judge(&sandbox);
    assert_eq!(
        entries.map(|entry| entry.exists()),
        [false, false, false, true]
    );
}

#[test]
fn nothing_goes_while_there_is_room() {
    let sandbox = echoing();
    let entry = plant(&sandbox, &entry_name(1), 800, 9000 * HOUR);
    judge(&sandbox);
    assert!(entry.exists());
}

#[test]
fn builds_of_the_last_hour_are_spared() {
    let sandbox = echoing();
    let entries = [
        plant(&sandbox, &entry_name(1), 800, 2 * HOUR),
        plant(&sandbox, &entry_name(2), 800, HOUR / 2),
        plant(&sandbox, &entry_name(3), 800, HOUR / 4),
    ];
    judge(&sandbox);
    assert_eq!(entries.map(|entry| entry.exists()), [false, true, true]);
}

#[test]
fn using_a_build_keeps_it() {
    let sandbox = echoing();
    judge(&sandbox);
    let listing = fs::read_dir(sandbox.path("cache")).unwrap();
    let mut builds: Vec<_> = listing.map(|entry| entry.unwrap().path()).collect();
    builds.retain(|path| path.is_dir());
    for build in &builds {
        set_age(build, 96 * HOUR);
    }
    judge(&sandbox);

    let newer_but_unused = plant(&sandbox, &entry_name(1), 1100, 48 * HOUR);
    set_age(&sandbox.path("cache/verdikt-measured"), HOUR);
    judge(sandbox.solution("s.rs", &format!("{ECHO} // edited")));
    assert!(!newer_but_unused.exists());
    assert!(builds.iter().all(|build| build.exists()), "{builds:?}");
}

#[test]
fn what_is_not_a_build_is_never_removed() {
    let sandbox = echoing();
    let names = [
        "photos".to_owned(),
        "rust-123".to_owned(),
        format!("rust-{}", "z".repeat(32)),
    ];
    let folders = names.map(|name| plant(&sandbox, &name, 600, 96 * HOUR));
    set_age(
        &sandbox
            .write("cache/notes.lock", "mine")
            .path("cache/notes.lock"),
        96 * HOUR,
    );
    let entry = plant(&sandbox, &entry_name(1), 1100, 48 * HOUR);
    judge(&sandbox);
    assert!(!entry.exists());
    assert!(
        folders
            .iter()
            .all(|folder| folder.join("inner/large").exists())
    );
    assert_eq!(sandbox.read("cache/notes.lock"), "mine");
}

#[test]
fn damage_at_the_end_of_a_large_build_is_found() {
    const BYTES: usize = 5 << 20;
    let sandbox = Sandbox::stdio(json!({}), &[("", "0")]);
    let program = "static TABLE: &[u8] = include_bytes!(\"../../table\");
        fn main() { print!(\"{}\", std::hint::black_box(TABLE).iter().filter(|&&byte| byte != b'~').count()) }";
    judge(
        sandbox
            .write("table", vec![b'~'; BYTES])
            .solution("s.rs", program),
    );

    let builds = fs::read_dir(sandbox.path("cache"))
        .unwrap()
        .map(|entry| entry.unwrap().path().join("solution"));
    let executable = builds.into_iter().find(|path| path.exists()).unwrap();
    let mut bytes = fs::read(&executable).unwrap();
    assert_eq!(std::mem::replace(&mut bytes[BYTES - 1], 0), b'~');
    fs::write(&executable, bytes).unwrap();
    judge(&sandbox);
}
