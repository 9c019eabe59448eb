//! When the runner trusts a warm run (in a fork), and when it makes a fresh run (in a new process).

use std::time::Duration;

use super::{CPYTHON, RUN_ARGUMENT, Workspace, output, snippet, was_warm};
use crate::model::Verdict;
use crate::problem::Delivery;
use crate::worker::{Isolation, Program, Reply, RunPolicy, Runner};

/// This code fails only in a warm run.
const FAIL_IF_WARM: &str = "assert 'verdikt_fork' not in sys.modules";

fn build() -> Option<Program> {
    Some(Workspace::new(CPYTHON)?.build(RUN_ARGUMENT))
}

fn run(runner: &mut Runner, code: &str) -> Reply {
    runner.call(&snippet(code)).unwrap()
}

/// Runs each piece of code, and returns the verdict and the kind of the run that counted, as in
/// `AC warm, RE fresh`.
fn history(program: Program, snippets: &[&str]) -> String {
    let mut runner = Runner::new(program, RunPolicy::SEARCH);
    let mut entries = Vec::new();
    for code in snippets {
        let reply = run(&mut runner, code);
        let verdict = match reply.run_failure() {
            Some(failure) => failure.verdict,
            None => Verdict::Accepted,
        };
        let kind = if was_warm(&reply) { "warm" } else { "fresh" };
        entries.push(format!("{verdict} {kind}"));
    }
    entries.join(", ")
}

#[test]
fn only_searches_and_helpers_run_warm() {
    let Some(program) = build() else { return };
    let isolated_search = RunPolicy {
        isolation: Isolation::Process,
        ..RunPolicy::SEARCH
    };
    for (policy, is_warm) in [
        (RunPolicy::SEARCH, true),
        (RunPolicy::HELPER, true),
        (RunPolicy::DEFAULT, false),
        (isolated_search, false),
    ] {
        let mut runner = Runner::new(program.clone(), policy);
        let reply = run(&mut runner, "print(int('verdikt_fork' in sys.modules))");
        assert_eq!(output(&reply), format!("{}\n", u8::from(is_warm)));
        assert_eq!(was_warm(&reply), is_warm);
    }
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn each_kind_of_failure_is_confirmed_once() {
    let Some(program) = build() else { return };
    let snippets = ["{}[1]", "{}[2]", "", "\n{}[1]", "exit(3)", "exit(3)"];
    assert_eq!(
        history(program, &snippets),
        "RE fresh, RE warm, AC warm, RE fresh, RE fresh, RE warm"
    );
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn a_failure_that_only_warm_runs_have_never_counts_and_ends_them() {
    let Some(program) = build() else { return };
    let kill_worker = "if 'verdikt_fork' in sys.modules: os.kill(os.getppid(), 9)";
    let mut snippets = vec![kill_worker, FAIL_IF_WARM, ""];
    snippets.extend([FAIL_IF_WARM, FAIL_IF_WARM, FAIL_IF_WARM, ""]);
    assert_eq!(
        history(program, &snippets),
        "AC fresh, AC fresh, AC warm, AC fresh, AC fresh, AC fresh, AC fresh"
    );
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn the_limits_hold_and_a_busy_timeout_is_not_run_twice() {
    let Some(mut program) = build() else { return };
    program.limits.memory_bytes = 64 << 20;
    program.limits.output_bytes = 1 << 20;
    let large = "data = b'1' * (80 << 20)";
    let long = "print('1' * (2 << 20))";
    assert_eq!(
        history(program.clone(), &[large, large, long, long, ""]),
        "MLE fresh, MLE warm, OLE fresh, OLE warm, AC warm"
    );
    program.limits.time = Duration::from_millis(200);
    assert_eq!(
        history(program, &["while True: pass", "time.sleep(60)", ""]),
        "TLE warm, TLE fresh, AC warm"
    );
}

#[test]
fn a_helper_is_not_run_twice_for_its_exit_status() {
    let Some(mut program) = build() else { return };
    program.is_helper = true;
    assert_eq!(
        history(program, &["exit(42)", "exit('wrong')", "1 / 0"]),
        "RE warm, RE warm, RE fresh"
    );
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn files_and_processes_that_a_run_leaves_are_gone_before_the_next_run() {
    let Some(program) = build() else { return };
    let mut runner = Runner::new(program, RunPolicy::SEARCH);
    assert!(was_warm(&run(&mut runner, "open('left', 'w').close()")));
    assert_eq!(output(&run(&mut runner, "print(os.listdir())")), "[]\n");

    if cfg!(target_os = "linux") {
        let reply = run(&mut runner, "print(os.fork() or time.sleep(60), end='')");
        assert!(was_warm(&reply));
        let child_id: u32 = output(&reply).parse().unwrap();
        assert!(!std::path::Path::new(&format!("/proc/{child_id}")).exists());
    }
}

#[test]
fn named_files_are_new_in_each_run() {
    let Some(mut program) = build() else { return };
    program.interface.delivery = Delivery::Files {
        input: Some("p.in".into()),
        output: Some("p.out".into()),
    };
    let mut runner = Runner::new(program, RunPolicy::SEARCH);
    for _ in 0..2 {
        let code = "sys.stdout = open('p.out', 'a'); print(open('p.in').read(3), sys.stdin.read())";
        let reply = run(&mut runner, code);
        assert!(was_warm(&reply));
        assert_eq!(output(&reply), "1 2 \n");
    }
    let reply = run(&mut runner, "");
    assert_eq!(reply.run_failure().unwrap().verdict, Verdict::WrongAnswer);
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn a_program_runs_fresh_if_its_warm_worker_cannot_run_it() {
    let Some(program) = build() else { return };
    let words = program.warm_command.clone().unwrap();
    let wrapper = ["sh", "-c", "\"$@\"; exit", "sh"].map(Into::into);
    let behind_wrapper = [wrapper.as_slice(), &words].concat();
    for warm_command in [
        behind_wrapper,
        vec!["false".into()],
        vec!["./missing".into()],
    ] {
        let program = Program {
            warm_command: Some(warm_command),
            ..program.clone()
        };
        assert_eq!(history(program, &["", ""]), "AC fresh, AC fresh");
    }
}
