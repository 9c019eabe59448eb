//! Which languages this machine can judge.

use std::sync::LazyLock;

use crate::support::{Sandbox, note_skip};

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

/// Whether `command` must be skipped for lack of a toolchain.
pub fn is_missing(extension: &str, command: &str) -> bool {
    if !IGNORED_TRIALS.contains(&format!("p::s.{extension}::")) {
        return false;
    }
    note_skip(&format!(
        "there is no toolchain for the .{extension} files of `verdikt {command}`"
    ));
    true
}
