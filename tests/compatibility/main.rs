//! What each release offered must keep working.
//!
//! A workspace of each format version, and what its release did with it, are in `tests/fixtures/format-N`.

mod document;
mod recording;
#[allow(
    dead_code,
    unused_macros,
    unused_imports,
    reason = "the end-to-end tests use the rest"
)]
#[path = "../end_to_end/support/mod.rs"]
mod support;
mod toolchains;
mod workspace;

use recording::replay;
use support::Sandbox;

#[test]
fn function_and_class_problems_get_the_same_verdicts() {
    replay(1, "functions.json");
}

#[test]
fn whole_programs_get_the_same_verdicts() {
    replay(1, "programs.json");
}

#[test]
fn rust_gets_the_same_verdicts() {
    replay(1, "rust.json");
}

#[test]
fn java_gets_the_same_verdicts() {
    replay(1, "java.json");
}

#[test]
fn cpp_gets_the_same_verdicts() {
    replay(1, "cpp.json");
}

#[test]
fn constraints_validators_and_generators_still_apply() {
    replay(1, "rules.json");
}

#[test]
fn a_saved_baseline_can_still_be_timed() {
    replay(1, "baselines.json");
}

#[test]
fn documents_keep_their_keys() {
    replay(1, "documents.json");
}

#[test]
fn error_documents_keep_their_keys() {
    replay(1, "errors.json");
}

#[test]
fn variables_keep_their_effect() {
    replay(1, "variables.json");
}

/// The target that `init --cargo` wrote runs `verdikt libtest` of whichever version is installed.
#[test]
fn an_old_cargo_test_target_is_still_served() {
    replay(1, "cargo-test.json");
}

#[test]
fn version_2_adapters_groups_interactors_and_configuration_get_the_same_verdicts() {
    replay(2, "verdicts.json");
}

#[test]
fn version_2_constraints_and_formats_still_apply() {
    replay(2, "rules.json");
}

#[test]
fn a_version_2_baseline_can_still_be_timed() {
    replay(2, "baselines.json");
}

#[test]
fn every_command_and_flag_is_still_accepted() {
    let sandbox = Sandbox::new();
    // A final `--help` stops the command once the words before it are parsed.
    let is_accepted = |line: &str| {
        let mut words: Vec<_> = line.split_whitespace().collect();
        words.push("--help");
        sandbox.run(&words).status == 0
    };
    for line in [
        "nothing",
        "test --nothing",
        "test --format nothing",
        "libtest -- --nothing",
    ] {
        assert!(
            !is_accepted(line),
            "`--help` hides the mistake in `{line}`, so this test proves nothing"
        );
    }

    let lines = recording::read(1, "command-lines.txt") + &recording::read(2, "command-lines.txt");
    let refused: Vec<_> = lines.lines().filter(|line| !is_accepted(line)).collect();
    assert!(refused.is_empty(), "no longer accepted: {refused:#?}");
}
