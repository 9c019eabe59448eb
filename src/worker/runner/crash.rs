//! Explains why a call ended without an answer.
//!
//! If the program is to blame, the result is a [`RunFailure`]: a verdict with a reason. If the
//! machine is to blame, the result is an [`Error`]. The text that a program printed can improve the
//! reason, but never decides the verdict, because a program can print anything.
//!
//! A solution is either a function, or a *whole program* that reads standard input. The runtime of
//! a whole program may send a [`notice`]: one byte that says why the program failed, such as `M`
//! for "out of memory". Our code that calls a function is its *driver*.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use crate::error::Error;
use crate::model::{RunFailure, Verdict};
use crate::worker::os;
use crate::worker::program::{Program, are_intact};
use crate::worker::protocol::trace::CrashReport;
use crate::worker::protocol::{MAX_ANSWER_BYTES, notice};
use crate::worker::reply::Reply;
use crate::worker::temp::TempFolderError;

const STACK_OVERFLOW: &str = RunFailure::STACK_OVERFLOW;
/// Rust's runtime prints this before it aborts, and gives no other sign of a stack overflow.
const RUST_STACK_OVERFLOW: &str = "fatal runtime error: stack overflow";
/// A crash by a signal counts as a stack overflow if the peak memory is at least the stack's size,
/// and exceeds that size by less than this margin.
const STACK_OVERFLOW_MARGIN_BYTES: u64 = 16 << 20;

/// Sets the failure in `reply` for a process that crashed or exited without an answer. Returns an
/// error instead if the machine killed the process for lack of memory.
pub fn set_failure(
    reply: &mut Reply,
    program: &Program,
    status: Option<ExitStatus>,
    report: CrashReport,
) -> io::Result<()> {
    let signal = status.and_then(|status| status.signal());
    let was_killed = signal == Some(libc::SIGKILL);
    if was_killed && os::has_oom_killer_run() {
        return Err(io::Error::other("the machine ran out of memory"));
    }
    let crash = Crash {
        program,
        reply,
        signal,
        exit_code: status.and_then(|status| status.code()),
        reported_reason: report.reason,
    };
    reply.answers = Err(crash.to_failure());
    // `SIGKILL` might have come from another process, so the call gets another try.
    reply.needs_retry = was_killed;
    Ok(())
}

/// Everything that is known about a process that ended without an answer.
struct Crash<'a> {
    program: &'a Program,
    reply: &'a Reply,
    signal: Option<i32>,
    exit_code: Option<i32>,
    /// The reason that the process wrote in its crash report.
    reported_reason: Option<String>,
}

impl Crash<'_> {
    fn to_failure(&self) -> RunFailure {
        // This comes first, because a full stack may also have exceeded the memory limit.
        if self.is_stack_overflow() {
            return RunFailure::new(Verdict::RuntimeError, self.stack_overflow_reason());
        }
        if self.is_failed_allocation() {
            return self.program.limits.out_of_memory();
        }
        let reply = self.reply;
        if let Err(failure) = self.program.check_limits(reply.time, reply.memory_bytes) {
            return failure;
        }
        if let Some(reason) = &self.reported_reason {
            return RunFailure::new(Verdict::RuntimeError, reason.clone());
        }

        let mut failure = RunFailure::new(Verdict::RuntimeError, self.reason_from_status());
        let is_bad_access = matches!(self.signal, Some(libc::SIGSEGV | libc::SIGBUS));
        if is_bad_access && self.program.is_unchecked {
            let hint = "the bug may be on an earlier line; run with --sanitize to find it";
            failure.trace.hint = Some(hint.to_owned());
        }
        failure
    }

    fn is_stack_overflow(&self) -> bool {
        let stack_bytes = self
            .reduced_stack_bytes()
            .unwrap_or(self.program.stack_bytes());
        let full_stack = stack_bytes..stack_bytes + STACK_OVERFLOW_MARGIN_BYTES;
        let used_bytes = self.reply.memory_bytes.unwrap_or(0);
        let has_filled_stack = self.signal.is_some() && full_stack.contains(&used_bytes);
        has_filled_stack
            || self.reply.notice == notice::STACK_OVERFLOW
            || self.reported_reason.as_deref() == Some(STACK_OVERFLOW)
    }

    /// Returns the stack size that the program really got, if the system's limit made the stack
    /// smaller than we asked for.
    fn reduced_stack_bytes(&self) -> Option<u64> {
        // The limit applies only to the main thread. A function or an interpreted program runs on
        // another thread, but a native whole program runs on the main thread.
        let runs_on_main_thread =
            self.program.interface.is_whole_program() && !self.program.runtime.is_interpreter;
        let max_bytes = os::max_main_stack_bytes()?;
        if runs_on_main_thread && max_bytes < self.program.stack_bytes() {
            Some(max_bytes)
        } else {
            None
        }
    }

    fn stack_overflow_reason(&self) -> String {
        if let Some(reduced_bytes) = self.reduced_stack_bytes() {
            return format!(
                "{STACK_OVERFLOW} for the {} MB that `ulimit -Hs` allows here; \
                 raise that limit to give the program the usual {} MB",
                reduced_bytes >> 20,
                self.program.stack_bytes() >> 20,
            );
        }
        match &self.reported_reason {
            // A runtime with its own limit on recursion also says how to raise that limit, so its
            // longer text is kept.
            Some(reason) if reason.starts_with(STACK_OVERFLOW) => reason.clone(),
            _ => STACK_OVERFLOW.to_owned(),
        }
    }

    fn is_failed_allocation(&self) -> bool {
        let has_aborted = matches!(self.signal, Some(libc::SIGABRT | libc::SIGTRAP));
        let has_aborted_for_memory = self.program.runtime.aborts_when_out_of_memory
            && has_aborted
            && !self.reply.has_uncaught_exception();
        self.reply.notice == notice::OUT_OF_MEMORY || has_aborted_for_memory
    }

    fn reason_from_status(&self) -> String {
        let printed = self.reply.printed.text();
        if let Some(signal) = self.signal {
            if signal == libc::SIGABRT && printed.contains(RUST_STACK_OVERFLOW) {
                return STACK_OVERFLOW.to_owned();
            }
            return format!("the program was ended by {}", describe_signal(signal));
        }
        let code = self.exit_code.unwrap_or(-1);
        if !self.program.interface.is_whole_program() {
            return format!("it exited with status {code} instead of returning");
        }
        match find_rust_panic(&printed) {
            Some(reason) => reason,
            None => format!("the program exited with status {code}"),
        }
    }
}

/// Finds Rust's message about a panic in `printed`, and words it as Rust's driver would.
fn find_rust_panic(printed: &str) -> Option<String> {
    let (_, rest) = printed.split_once(" panicked at ")?;
    let mut lines = rest.lines();
    let location = lines.next()?;
    let message = lines.next()?;
    Some(format!("it panicked at {location} {message}"))
}

fn describe_signal(signal: i32) -> String {
    let description = match signal {
        libc::SIGSEGV | libc::SIGBUS => "a segmentation fault (a bad memory access)",
        libc::SIGABRT => "an abort",
        libc::SIGFPE => "an arithmetic error, such as a division by zero",
        libc::SIGILL | libc::SIGTRAP => "an illegal instruction, often from a missing `return`",
        _ => return format!("signal {signal}"),
    };
    description.to_owned()
}

pub fn printed_too_much(max_bytes: u64) -> RunFailure {
    let reason = format!("the program printed more than {} MB", max_bytes >> 20);
    RunFailure::new(Verdict::OutputLimit, reason)
}

pub fn output_too_large(max_bytes: u64) -> RunFailure {
    let reason = format!("the program's output is over {} MB", max_bytes >> 20);
    RunFailure::new(Verdict::OutputLimit, reason)
}

pub fn answer_too_large() -> RunFailure {
    let reason = format!("the answer is over {} MB", MAX_ANSWER_BYTES >> 20);
    RunFailure::new(Verdict::OutputLimit, reason)
}

/// Returns the failure for a worker that sent bytes which do not follow the protocol.
pub fn malformed_reply() -> RunFailure {
    RunFailure::new(
        Verdict::RuntimeError,
        "the answer could not be read: either it is nested too deeply, or the solution wrote to \
         file descriptor 4, which verdikt uses for answers",
    )
}

pub fn did_not_start() -> io::Error {
    io::Error::other("the process did not start")
}

/// Returns the error for a program that the machine could not run. `printed` is what the program
/// printed before it ended.
pub fn cannot_run(program: &Program, cause: &io::Error, printed: &str) -> Error {
    if let Some(error) = TempFolderError::to_user_error(cause) {
        return error;
    }
    if !are_intact(&program.build_files) {
        return damaged_build();
    }
    let message = format!(
        "cannot run this program: {cause}; check the toolchain and its flags \
         (verdikt.toml, VERDIKT_*_FLAGS), and the machine's memory and limits\n{printed}"
    );
    Error::at(&program.command[0], message.trim_end())
}

pub fn damaged_build() -> Error {
    Error::new(
        "a build was removed from the cache or damaged while it was in use; run the command again",
    )
}
