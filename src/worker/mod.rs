//! Runs users' code in other processes, within limits on time, memory and output.
//!
//! Other modules need three types. A [`Program`] is code that has been built, a [`Runner`] calls
//! that program with inputs, and a [`Reply`] is the result of one call. This module does not know
//! whether an answer is right. The `judge` module decides that.
//!
//! A solution is either a *function*, which is called with arguments, or a *whole program*, which
//! reads its standard input and writes its standard output. For a whole program, one "call" is one
//! run. A function is built together with a *driver*: our code in the solution's language, which
//! receives the arguments, calls the function and sends back the answer. The *worker* is the
//! process that answers the calls.
//!
//! # The processes
//!
//! ```text
//! verdikt
//! ├── supervisor ── driver with a function       the worker is the driver
//! ├── supervisor ── launcher ── whole program    the worker is the launcher
//! ├── supervisor ── warm worker                  runs a whole program many times
//! ├── supervisor ── debugger ── solution         see `replay`
//! ├── compiler                                   see `tool`
//! └── cleanup shell
//! ```
//!
//! | Process | Job | Started by | Ended by |
//! |---|---|---|---|
//! | [Supervisor](supervisor) | Starts one worker at a time in the [sandbox], and later kills the worker with all its descendants | verdikt, which reuses idle supervisors | Itself, when its socket to verdikt closes |
//! | Worker | Answers calls, in the [protocol] | A supervisor | The same supervisor |
//! | [Launcher](launcher) | Is the worker for a whole program, and starts that program once for each call | A supervisor | The same supervisor |
//! | Warm worker | Takes the launcher's place in a search. It starts Python or a JVM once, and runs the program for each call | A supervisor | The same supervisor |
//! | [Cleanup shell](cleanup) | Kills compilers and removes temporary folders when verdikt ends | verdikt, once | Itself, after its pipe from verdikt closes |
//!
//! The supervisor and the launcher are verdikt's own executable, started with a hidden flag (see
//! [`entry`]). On Linux, each supervisor also has a *monitor* thread, which answers and explains
//! the system calls that the sandbox intercepts.
//!
//! # One call, step by step
//!
//! 1. A command passes an input to a [`Runner`].
//! 2. If the runner has no worker, it asks a supervisor to start one in a new temporary folder.
//! 3. The runner encodes the input and writes it to the worker's request pipe. Quick calls are
//!    sent in batches, so that many calls share one round trip.
//! 4. While the runner waits, it collects what the solution prints. Every 10 ms, a watchdog
//!    checks the worker's time and memory.
//! 5. The worker sends the answer and the time of the call. If the worker dies or exceeds a limit
//!    instead, the reply holds a [`RunFailure`](crate::model::RunFailure): a verdict with its
//!    reason.
//! 6. After such a failure, the runner replaces a function's worker. If something other than the
//!    solution might have caused the failure, the runner makes the call again, at most twice. The
//!    [`runner`] module has the full rules.
//!
//! In an interactive problem, the runner instead starts the solution and the interactor anew for
//! each call, and sends each program's output to the other program.
//!
//! # Invariants
//!
//! - No process and no temporary folder outlives verdikt, even if verdikt gets `SIGKILL`. The
//!   cleanup is triggered by a socket or a pipe that closes, so it needs no signal handler.
//! - A child is killed before it is reaped (waited for). After reaping, its id could belong to
//!   another process.
//! - A problem with the machine, such as a full disk, is an `Error` and never a verdict.
//! - A solution can write anything to its pipes. So all that a worker sends is checked, and the
//!   text that a solution prints never decides a verdict.
//! - All `unsafe` code is in [`os`].

pub mod checker_protocol;
mod cleanup;
pub mod entry;
pub mod environment;
mod launcher;
#[allow(unsafe_code)]
pub mod os;
mod program;
mod protocol;
pub mod replay;
mod reply;
mod runner;
pub mod sandbox;
mod socket;
mod stdio;
pub mod supervisor;
mod temp;
pub mod tool;

pub use program::{Program, Runtime, TEMPORARY_FOLDER, are_intact};
pub use reply::Reply;
pub use runner::{Isolation, RunPolicy, Runner};
pub use sandbox::Sandbox;
