//! Compares *warm* runs of a Java program, which share one JVM, with *fresh* runs, which each have
//! their own.
//!
//! All tests use one program, so that it is compiled only once. The first word of the input names a
//! *habit*, which is something that the program then does, such as calling `System.exit`.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::Java;
use crate::language::{BuildRequest, Builder, Source};
use crate::model::{Value, Verdict};
use crate::problem::{Delivery, Interface};
use crate::worker::{Program, Reply, RunPolicy, Runner};

const HABITS: &str = include_str!("../../../tests/fixtures/languages/java/habits.java");

/// What the habit `plain` prints. It shows the static fields, the locale and the standard streams.
const PLAIN_OUTPUT: &str = "1 1 0.5 é";

/// Returns `None` if Java is not installed.
fn build(delivery: Delivery) -> Option<Arc<Program>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let is_strict = std::env::var("VERDIKT_STRICT").is_ok_and(|value| !matches!(&*value, "" | "0"));
    let builder = Builder::new(
        root,
        Arc::default(),
        root.join("target/tmp/cache"),
        is_strict,
    );
    if let Some(reason) = builder.reason_to_skip(&Java) {
        // The test harness would capture and hide the output of `eprintln!`.
        writeln!(std::io::stderr(), "skipped habits.java: {reason}").unwrap();
        return None;
    }
    let source = Source {
        path: "habits.java".into(),
        language: &Java,
        text: HABITS.to_owned(),
    };
    let mut interface = Interface::for_whole_program();
    interface.delivery = delivery;
    let mut request = BuildRequest::without_checks(&source, &interface);
    request.limits.time = Duration::from_secs(60);
    request.limits.memory_bytes = 64 << 20;
    Some(Arc::new(builder.build(&request).unwrap()))
}

fn input(habit: &str) -> [Value; 1] {
    [Value::text(format!("{habit}\n1 2\né\n"))]
}

fn was_warm(reply: &Reply) -> bool {
    !reply.ran_alone
}

/// Returns the output of a run, even if the run failed.
fn output(reply: &Reply) -> String {
    match reply.answer() {
        Ok(answer) => answer.as_str().to_owned(),
        Err(failure) => failure.output.text(),
    }
}

/// Returns all that a user can see of a run, apart from its time and memory.
fn describe(reply: &Reply) -> String {
    format!("{:?} {:?}", reply.answers, reply.printed.text())
}

/// Runs a habit fresh and then as a search does, and checks that both runs print `expected` and
/// look the same. Returns the reply that the search got.
fn compare(search: &mut Runner, habit: &str, expected: &str) -> Reply {
    let fresh = search.call_alone(&input(habit)).unwrap();
    assert!(!was_warm(&fresh), "{habit}");
    assert_eq!(output(&fresh), expected, "{habit}: {}", describe(&fresh));
    if fresh.answers.is_err() {
        // The runner repeats the first failure of each kind fresh, and returns the fresh reply.
        search.call(&input(habit)).unwrap();
    }
    let reply = search.call(&input(habit)).unwrap();
    assert_eq!(describe(&reply), describe(&fresh), "{habit}");
    reply
}

/// Returns the temporary folder of the JVM that runs next. Each new warm JVM gets a new folder.
fn jvm_folder(search: &mut Runner) -> String {
    output(&search.call(&input("folder")).unwrap())
}

/// Checks that the next run is warm, and finds nothing that `earlier_habit` has left behind.
fn assert_clean(search: &mut Runner, earlier_habit: &str) {
    let reply = search.call(&input("plain")).unwrap();
    assert!(was_warm(&reply), "after {earlier_habit}");
    assert_eq!(output(&reply), PLAIN_OUTPUT, "after {earlier_habit}");
    assert_eq!(reply.printed.text(), "note", "after {earlier_habit}");
}

/// Checks that the habits, each given with its output, all run in one JVM as they do fresh.
fn check_in_one_jvm(habits: &[(&str, &str)]) {
    let Some(program) = build(Delivery::Stream) else {
        return;
    };
    let mut search = Runner::new(program, RunPolicy::SEARCH);
    assert_clean(&mut search, "the start");
    let jvm = jvm_folder(&mut search);
    for (habit, expected) in habits {
        assert!(was_warm(&compare(&mut search, habit, expected)), "{habit}");
        assert_clean(&mut search, habit);
        assert_eq!(jvm_folder(&mut search), jvm, "{habit}");
    }
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn each_run_has_its_own_standard_streams() {
    check_in_one_jvm(&[
        ("plain", PLAIN_OUTPUT),
        ("read-one-byte", "1"),
        ("available", "7 49 6"),
        ("descriptors", "first 1 2"),
        ("device-paths", "d"),
        ("close", "open"),
        ("unflushed-writer", ""),
        ("unflushed-bytes", &"x".repeat(128)),
        ("set-streams", "s"),
    ]);
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn nothing_counts_after_system_exit() {
    check_in_one_jvm(&[
        ("exit", "before"),
        ("exit-3", "before"),
        ("exit-256", "before"),
        ("exit-caught", "before"),
        ("exit-by-reference", ""),
        ("exit-in-initializer", ""),
        ("exit-in-thread", "before"),
    ]);
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn a_run_lasts_until_its_threads_finish_or_one_of_them_throws() {
    check_in_one_jvm(&[
        ("large-stack", "2000000"),
        ("relay", "last"),
        ("subclass", "own"),
        ("interrupt", ""),
        ("own-handler", "handled"),
        ("own-handler-in-main", "handled"),
        ("own-handler-exits", "before"),
        ("throw", "x"),
        ("throw-in-thread", ""),
    ]);
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn each_run_has_the_settings_the_stack_and_the_heap_of_a_new_jvm() {
    check_in_one_jvm(&[
        ("language", "Point[x=1, y=2] RED 1 1099511627776 2.5"),
        ("locale", "0,5"),
        ("read-property", "true"),
        ("deep", "400000"),
        // Two such runs fit only if the first run's static fields are freed.
        ("most-of-the-heap", ""),
        ("most-of-the-heap", ""),
    ]);
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn a_jvm_is_replaced_if_a_thread_is_left_or_its_memory_ran_out() {
    let Some(program) = build(Delivery::Stream) else {
        return;
    };
    let habits = [
        ("daemon", "", None),
        ("exit-caught-forever", "before", None),
        ("exit-while-main-sleeps", "before", None),
        ("overflow", "", Some(Verdict::RuntimeError)),
        ("full-heap", "", Some(Verdict::MemoryLimit)),
    ];
    let mut search = Runner::new(program, RunPolicy::SEARCH);
    assert_clean(&mut search, "the start");
    for (habit, expected, verdict) in habits {
        let jvm = jvm_folder(&mut search);
        let reply = search.call(&input(habit)).unwrap();
        assert_eq!(output(&reply), expected, "{habit}");
        let failure = reply.run_failure();
        assert_eq!(failure.map(|failure| failure.verdict), verdict, "{habit}");
        assert_eq!(was_warm(&reply), verdict.is_none(), "{habit}");
        assert_clean(&mut search, habit);
        assert_ne!(jvm_folder(&mut search), jvm, "{habit}");
    }
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn a_program_runs_fresh_once_it_does_what_cannot_be_imitated() {
    let Some(program) = build(Delivery::Stream) else {
        return;
    };
    let habits = [
        ("runtime-exit", "before"),
        ("runtime-halt", "before"),
        ("reflected-exit", ""),
        ("exit-then-device", ""),
        ("hook", "hook"),
        ("set-property", "null"),
        ("time-zone", ""),
        ("parallel", "2"),
        ("finalizer", ""),
    ];
    for (habit, expected) in habits {
        let mut search = Runner::new(program.clone(), RunPolicy::SEARCH);
        let reply = search.call(&input(habit)).unwrap();
        assert_eq!(reply.answer().unwrap().as_str(), expected, "{habit}");
        assert!(!was_warm(&reply), "{habit}");
        // After a mere failure of the warm run, the next run would be warm again.
        assert!(!was_warm(&search.call(&input("exit")).unwrap()), "{habit}");
    }
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn an_output_file_has_only_what_was_flushed_before_the_exit() {
    let delivery = Delivery::Files {
        input: Some("p.in".into()),
        output: Some("p.out".into()),
    };
    let Some(program) = build(delivery) else {
        return;
    };
    let mut search = Runner::new(program, RunPolicy::SEARCH);
    for (habit, expected) in [("close", "1"), ("never-close", ""), ("close-and-exit", "1")] {
        assert!(was_warm(&compare(&mut search, habit, expected)), "{habit}");
    }
    assert!(!was_warm(&compare(&mut search, "exit-and-close", "")));
}
