//! The binary protocol between verdikt and a worker, which is the process that runs a solution.
//!
//! verdikt sends [requests](request), and the worker answers with messages that are called
//! [frames](frame). Requests and frames both contain values in the encoding of [`wire`]. A worker
//! that is about to crash describes the crash in the [trace file](trace). All numbers are
//! little-endian. The encoding is binary so that no language needs a JSON parser. Only verdikt
//! reads a case's JSON.
//!
//! There are three kinds of worker. A *driver* is our code that is built together with a function
//! solution, and each language has one under `language/`. The [launcher](super::launcher) runs
//! *whole programs*, which are solutions that read standard input and write standard output. A *warm
//! worker* can take the launcher's place, and runs such a program without a new start of its runtime.
//!
//! # How a driver is started
//!
//! A driver gets these file descriptors and environment variables. The [`MARKER`] is a fixed string
//! of bytes that separates the printed text of one call from that of the next.
//!
//! | Descriptor | Use |
//! |---|---|
//! | 0 | Is empty |
//! | 1, 2 and 5 | Are one pipe, which verdikt keeps reading. The [`MARKER`] is written to 5 |
//! | 3 | Requests come in |
//! | 4 | Frames go out |
//! | 6 | Is the trace file, which starts empty |
//!
//! | Variable | Meaning |
//! |---|---|
//! | `VERDIKT_MEMORY_BYTES` | The memory limit |
//! | `VERDIKT_STACK_BYTES` | The stack size that calls must have |
//! | `VERDIKT_SMALL_MAIN_STACK` | Is set if the main thread could not be given that stack size |
//! | `VERDIKT_TRACE` | A path that opens the trace file |
//!
//! # What a driver does
//!
//! A request can ask for each call to be repeated, so that a quick call can be timed. A driver
//! first sends the frame *ready*. Then, for each call in each request, the driver:
//!
//! 1. builds one copy of the arguments for each repeat;
//! 2. sends *calling*, if the request has the flag *announce*;
//! 3. makes the repeated calls, and times them together;
//! 4. sends *slow*, if the call was announced or took 1 ms or more;
//! 5. flushes what the solution printed, and writes the marker to descriptor 5;
//! 6. sends *answer*, with each answer that differs from the previous repeat's.
//!
//! After it has sent *slow* and that call's answer, the driver drops the rest of the request, and
//! verdikt sends the dropped calls again. So many quick calls share one round trip, but after a
//! slow call the worker is idle, and verdikt can read how much memory that call used.
//!
//! ```text
//! worker:   ready
//! verdikt:  request for call 1, with announce
//! worker:   calling, slow, answer 1
//! verdikt:  request for calls 2, 3 and 4
//! worker:   answer 2, slow, answer 3            call 3 took 1 ms or more, so call 4 is dropped
//! verdikt:  request for call 4
//! ```
//!
//! # What the launcher does
//!
//! A request to the launcher has one call, whose list holds the program's command-line arguments.
//! The launcher runs the program, writes the marker, and sends *exited*. If the request has the
//! flag *announce*, the launcher also sends *calling* when the program's interpreter has started.
//! The program itself gets a different descriptor 3, for [notices](notice): single bytes that
//! report an event such as a stack overflow.
//!
//! # What a warm worker does
//!
//! A warm worker has the launcher's descriptors, gets the same requests, and sends the same frames.
//! Descriptors 0 and 1 are the program's input and output, and verdikt resets both files before
//! each request. A run must give the same output, exit status, notice and trace file as a new
//! process would. A warm worker has two more frames:
//!
//! - It sends *retiring* just before *exited* if the run has left something behind, such as a
//!   thread or a process. verdikt then kills the worker and its descendants, reads the output, and
//!   starts another worker for the next input.
//! - It sends *unsupported* in place of *ready* or *exited* if it cannot run this program. verdikt
//!   then uses the launcher for this input and all later ones.

pub mod frame;
pub mod request;
pub mod trace;
pub mod wire;

use std::os::fd::RawFd;

pub const REQUEST_FD: RawFd = 3;
pub const REPLY_FD: RawFd = 4;
/// This is the same pipe as stdout and stderr. Markers have their own descriptor because a
/// solution may close stdout and stderr.
pub const MARKER_FD: RawFd = 5;

/// A worker writes these bytes after each call, so that verdikt knows which call printed what.
/// They are not valid UTF-8, so no text contains them.
pub const MARKER: &[u8; 12] = b"\xFF\xC0verdikt\x00\xC1\xFE";

/// The size of the `u32` length with which each request and each frame starts.
pub const LENGTH_BYTES: usize = size_of::<u32>();
pub const MAX_ANSWER_BYTES: usize = 128 << 20;

/// A notice is one byte that a whole program's runtime writes to its file descriptor 3, which is a
/// pipe to the launcher and not [`REQUEST_FD`]'s pipe. Notices exist so that verdikt never has to
/// guess a verdict from what the program prints.
///
/// | Notice | Sent by | Meaning |
/// |---|---|---|
/// | `!` | Java, Python, JavaScript | The interpreter has started, and the clock runs from here |
/// | `M` | Rust, Java, C++, Python, JavaScript | An allocation failed, so the verdict is `MLE` |
/// | `S` | Java, Python, JavaScript | The stack overflowed. This is also an uncaught exception |
/// | `X` | Java, Python, JavaScript | The exit status comes from an uncaught exception, so it is not a checker's rejection |
pub mod notice {
    pub const NONE: u8 = 0;
    pub const OUT_OF_MEMORY: u8 = b'M';
    pub const STACK_OVERFLOW: u8 = b'S';
}
