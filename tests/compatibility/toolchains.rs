//! Which languages this machine can judge.

use std::io::Write;
use std::sync::LazyLock;

use crate::support::Sandbox;

/// verdikt lists a trial as ignored when it finds no toolchain for it.
static IGNORED_TRIALS: LazyLock<String> = LazyLock::new(|| {
    let sandbox = Sandbox::doubling();
    for file in ["s.java", "s.cpp", "s.py"] {
        sandbox.solution(file, "");
    }
    let listing = sandbox.run(&["libtest", "--", "--list", "--ignored"]);
    listing.expect(0, &[]);
    listing.stdout
});

/// Whether `command` must be skipped, which is said past the capture of the test's output.
pub fn is_missing(extension: &str, command: &str) -> bool {
    if !IGNORED_TRIALS.contains(&format!("p::s.{extension}::")) {
        return false;
    }
    let is_strict = std::env::var("VERDIKT_STRICT").is_ok_and(|value| !matches!(&*value, "" | "0"));
    assert!(
        !is_strict,
        "there is no toolchain for .{extension} files, and VERDIKT_STRICT is set"
    );
    let notice =
        format!("skipped `verdikt {command}`: there is no toolchain for .{extension} files\n");
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
    true
}
