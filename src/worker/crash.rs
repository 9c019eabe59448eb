//! Words for the ways in which a call ends without an answer.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use super::process::Process;
use super::protocol::notice;
use super::scratch::Unusable;
use super::{Program, Reply, os};
use crate::error::Error;
use crate::model::{Fault, Verdict};

/// Rust's runtime says this before it aborts, and gives no other sign.
const RUST_STACK_OVERFLOW: &str = "fatal runtime error: stack overflow";
const TOO_DEEP: &str = "stack overflow: it recursed too deep";

/// Makes it the program's fault that its process ended, unless it was the machine's.
pub fn blame_ending(
    program: &Program,
    process: &Process,
    reply: &mut Reply,
    status: Option<ExitStatus>,
) -> io::Result<()> {
    reply.is_doubtful = status.and_then(|status| status.signal()) == Some(libc::SIGKILL);
    if reply.is_doubtful && os::has_killed_for_memory() {
        return Err(io::Error::other("the machine ran out of memory"));
    }
    reply.answers = Err(explain(program, status, reply, process.last_words().reason));
    Ok(())
}

/// The error for a program that could not be run. `printed` is what it wrote before it ended.
pub fn cannot_run(program: &Program, cause: &io::Error, printed: &str) -> Error {
    Unusable::report(cause)
        .unwrap_or_else(|| machine_error(program, &format!("{cause}\n{printed}")))
}

pub fn machine_error(program: &Program, cause: &str) -> Error {
    if !super::are_intact(&program.files) {
        return Error::new(
            "a build was removed from the cache or damaged while it was in use; run this again",
        );
    }
    let remedy = "check the toolchain and its flags (verdikt.toml, VERDIKT_*_FLAGS), and the machine's memory and limits";
    Error::at(
        &program.command[0],
        format!("cannot run it; {remedy}: {}", cause.trim_end()),
    )
}

/// What was printed never decides the verdict. It only helps to say why. `told` is the trace's reason.
fn explain(
    program: &Program,
    status: Option<ExitStatus>,
    reply: &Reply,
    told: Option<String>,
) -> Fault {
    let Program {
        limits, runtime, ..
    } = *program;
    let printed = reply.printed.text();
    let is_stream = program.interface.is_stream();
    let due_bytes = program.stack_bytes();
    // A driver or an interpreter moves to a thread of its own; a native program cannot.
    let is_on_main_stack = is_stream && !runtime.is_interpreter;
    let cap = os::most_main_stack().filter(|&most| is_on_main_stack && most < due_bytes);
    let stack_bytes = cap.unwrap_or(due_bytes);
    let used_bytes = reply.memory_bytes.unwrap_or(0);
    let signal = status.and_then(|status| status.signal());
    let code = status.and_then(|status| status.code()).unwrap_or(-1);
    let has_filled_stack =
        signal.is_some() && (stack_bytes..stack_bytes + (16 << 20)).contains(&used_bytes);
    let has_overflowed = has_filled_stack
        || reply.notice == notice::STACK_OVERFLOW
        || told.as_deref() == Some(TOO_DEEP);
    if !has_overflowed {
        let has_aborted = matches!(signal, Some(libc::SIGABRT | libc::SIGTRAP)) && !reply.threw();
        if reply.notice == notice::OUT_OF_MEMORY || (runtime.aborts_for_memory && has_aborted) {
            return limits.out_of_memory();
        } else if let Some(fault) = program.limit_passed(reply.time, reply.memory_bytes) {
            return fault;
        } else if let Some(reason) = told {
            return Fault::new(Verdict::RuntimeError, reason);
        }
    }
    let reason = match (cap, signal) {
        // A runtime that has a limit of its own on recursion says how to raise it.
        (None, _) if has_overflowed => told
            .filter(|reason| reason.starts_with(TOO_DEEP))
            .unwrap_or_else(|| TOO_DEEP.to_owned()),
        (Some(cap), _) if has_overflowed => format!(
            "{TOO_DEEP} for the {} MB that `ulimit -Hs` allows here; raise that to give it the usual {} MB",
            cap >> 20,
            due_bytes >> 20,
        ),
        (_, Some(libc::SIGABRT)) if printed.contains(RUST_STACK_OVERFLOW) => TOO_DEEP.to_owned(),
        (_, Some(signal)) => format!("it was ended by {}", describe_signal(signal)),
        _ if is_stream => {
            panic_in(&printed).unwrap_or_else(|| format!("it exited with status {code}"))
        }
        _ => format!("it exited with status {code} instead of returning"),
    };
    let mut fault = Fault::new(Verdict::RuntimeError, reason);
    if program.is_unchecked
        && !has_overflowed
        && matches!(signal, Some(libc::SIGSEGV | libc::SIGBUS))
    {
        fault.trace.hint =
            Some("the line at fault may be an earlier one, which --sanitize would find".to_owned());
    }
    fault
}

/// Rust's report of a panic, worded as a driver words it.
fn panic_in(printed: &str) -> Option<String> {
    let mut lines = printed.split_once(" panicked at ")?.1.lines();
    Some(format!(
        "it panicked at {} {}",
        lines.next()?,
        lines.next()?
    ))
}

fn describe_signal(signal: i32) -> String {
    match signal {
        libc::SIGSEGV | libc::SIGBUS => "a segmentation fault (a bad memory access)".to_owned(),
        libc::SIGABRT => "an abort".to_owned(),
        libc::SIGFPE => "an arithmetic fault, such as a division by zero".to_owned(),
        libc::SIGILL | libc::SIGTRAP => {
            "an illegal instruction, often a missing `return`".to_owned()
        }
        _ => format!("signal {signal}"),
    }
}

pub fn too_much(what: &str, most_bytes: usize) -> Fault {
    Fault::new(
        Verdict::OutputLimit,
        format!("{what} {} MB", most_bytes >> 20),
    )
}

pub fn too_much_output(max_bytes: u64) -> Fault {
    too_much("its output is over", max_bytes as usize)
}

pub fn garbled() -> Fault {
    let causes = "it nests too deep, or the solution wrote to file descriptor 4";
    Fault::new(
        Verdict::RuntimeError,
        format!("its answer could not be read: {causes}"),
    )
}
