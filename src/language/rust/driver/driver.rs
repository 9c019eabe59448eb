//! The Rust *driver*: a library that receives inputs from verdikt, calls a solution, and sends back
//! the answers. It is built once, and every Rust solution links it.
//!
//! verdikt generates a `main` for each solution, which is called the *glue*. The glue gives
//! [`serve`] a function that handles one [`Call`]. The driver then reads *requests* from one pipe,
//! and writes *frames* (messages) to another. A request holds the arguments of one or more calls.
//! `src/worker/protocol/` specifies both formats.
//!
//! There are two builds of the driver:
//!
//! - With `--cfg judging`, it counts heap memory and makes each call once.
//! - Without that flag, it is used for benchmarks. It keeps the usual allocator, and can repeat a
//!   call many times in one measurement.
//!
//! Generic code is compiled again at every edit of a solution, so little of the driver is generic.

mod heap;
pub mod nodes;
#[cfg(traced)]
mod trace;
pub mod wire;

use std::cell::Cell;
use std::fs::File;
use std::hint::black_box;
use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;
use std::panic::PanicHookInfo;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{env, panic, process, thread};

use wire::{Encode, Reader, Writer};

const REQUEST_FD: i32 = 3;
const REPLY_FD: i32 = 4;
/// The descriptor to which the driver writes [`MARKER`]. It is the same pipe as stdout and stderr.
const MARKER_FD: i32 = 5;
/// These bytes, the *marker*, follow each call's printed output, so that verdikt knows which call
/// printed what.
const MARKER: &[u8] = b"\xFF\xC0verdikt\x00\xC1\xFE";

/// This request flag asks the driver to *announce* the call, by sending [`Frame::Calling`] just
/// before the call starts.
const ANNOUNCE_FLAG: u8 = 1;
/// This request flag allows the driver to hold back answers, and to send them together later.
const HOLD_FLAG: u8 = 4;

/// A call is *slow* if it takes at least this long. After a slow call, the driver skips the other
/// calls of the request.
const SLOW_CALL: Duration = Duration::from_millis(1);
/// An answer is held back only if its call was quicker than this. So even a whole request of such
/// calls stays far below any time limit.
const QUICK_CALL: Duration = Duration::from_micros(10);
/// An answer is held back only if it is smaller than this.
const SMALL_ANSWER_BYTES: usize = 256;
/// This is enough for any request that holds several calls. A buffer that grew would leave holes in
/// the heap, and those change how long `free` takes in the solution.
const REQUEST_BUFFER_BYTES: usize = 256 << 10;

/// The kinds of message that the driver sends to verdikt.
#[derive(Clone, Copy)]
enum Frame {
    /// The driver has started, and is waiting for a request.
    Ready = 0,
    /// The arguments are decoded, and the clock starts now.
    Calling = 1,
    /// A call that was slow or announced has returned. Its answer follows.
    Slow = 2,
    Answer = 3,
    /// The solution panicked, or it cannot take its arguments.
    Raised = 4,
    #[cfg(judging)]
    OutOfMemory = 5,
    /// The answer is too large to send.
    TooLarge = 6,
    /// The problem's adapter has called [`reject`].
    Rejected = 8,
}

fn pipe(fd: i32) -> ManuallyDrop<File> {
    // SAFETY: verdikt opened the descriptor for this process, and `ManuallyDrop` never closes it.
    ManuallyDrop::new(unsafe { File::from_raw_fd(fd) })
}

fn write_or_exit(fd: i32, bytes: &[u8]) {
    if pipe(fd).write_all(bytes).is_err() {
        process::exit(1);
    }
}

/// Sends a frame. The allocator calls this function, so it must not allocate.
fn send(frame: Frame, body: &[u8]) {
    // The length includes the byte that gives the kind of frame.
    let [a, b, c, d] = (body.len() as u32 + 1).to_le_bytes();
    write_or_exit(REPLY_FD, &[a, b, c, d, frame as u8]);
    write_or_exit(REPLY_FD, body);
}

/// Sends a last frame, which says why the call has no answer, and exits.
fn send_and_exit(frame: Frame, reason: &str) -> ! {
    heap::stop_measuring();
    let _ = io::stdout().flush();
    send(frame, reason.as_bytes());
    process::exit(1)
}

/// Ends the call with the verdict "wrong answer". This is for a problem's *adapter*, which is the
/// user's code around the solution.
pub fn reject(reason: &str) -> ! {
    send_and_exit(Frame::Rejected, reason)
}

/// Returns the number in an environment variable, or `None` if the variable holds no number.
fn env_number(name: &str) -> Option<usize> {
    env::var(name).ok()?.parse().ok()
}

thread_local! {
    /// When the current call started. Time that the driver spends during the call is added to this
    /// instant, so that it does not count as the solution's time.
    static CALL_START: Cell<Instant> = Cell::new(Instant::now());
}

/// Encodes the result of a method at once, because the next method call could change the result.
/// The time and memory that this takes do not count as the solution's.
pub fn encode_now<S, T: Encode<S>>(result: T) -> Writer {
    let pause_start = Instant::now();
    let mut writer = Writer::default();
    heap::without_measuring(|| result.encode(&mut writer));
    drop(result);
    CALL_START.set(CALL_START.get() + pause_start.elapsed());
    writer
}

/// The markers and answers that have not been sent yet. Collecting them lets many quick calls share
/// two system calls.
#[derive(Default)]
struct PendingOutput {
    markers: Vec<u8>,
    answers: Vec<u8>,
}

impl PendingOutput {
    fn flush(&mut self) {
        write_or_exit(MARKER_FD, &self.markers);
        self.markers.clear();
        write_or_exit(REPLY_FD, &self.answers);
        self.answers.clear();
    }
}

/// One call of the solution: where its arguments come from, where its answer goes, and what was
/// measured.
pub struct Call<'r, 'w> {
    reader: Reader<'r>,
    writer: &'w mut Writer,
    pending: &'w mut PendingOutput,
    /// How many times a benchmark makes the call in one measurement.
    #[cfg_attr(judging, allow(dead_code))]
    repeats: usize,
    /// Whether to send [`Frame::Calling`] before the clock starts.
    announce_start: bool,
    time: Duration,
    peak_heap_bytes: Option<usize>,
}

impl Call<'_, '_> {
    /// Reads the arguments with `decode`, calls `solve`, and writes its result with `encode`.
    ///
    /// Only `solve` is timed. So `solve` should also return the arguments that the solution only
    /// borrowed, and they are then dropped after the clock has stopped.
    #[inline]
    pub fn run<A, R>(
        &mut self,
        decode: impl Fn(&mut Reader) -> A,
        solve: impl Fn(A) -> R,
        encode: impl Fn(R, &mut Writer),
    ) {
        // This build makes a single call. It avoids the vectors below, because they would count as
        // the solution's memory.
        #[cfg(judging)]
        {
            let arguments = decode(&mut self.reader);
            self.start_clock();
            let result = black_box(solve(black_box(arguments)));
            self.stop_clock();
            encode(result, self.writer);
        }
        // The two blocks use attributes. With `if cfg!(..)` and `else`, rustc would instantiate the
        // unused branch too, at every edit.
        #[cfg(not(judging))]
        {
            let arguments_start = self.reader;
            let mut copies = Vec::with_capacity(self.repeats);
            for _ in 0..self.repeats {
                self.reader = arguments_start;
                copies.push(decode(&mut self.reader));
            }
            let mut results = Vec::with_capacity(self.repeats);
            self.start_clock();
            for arguments in copies.drain(..) {
                results.push(black_box(solve(black_box(arguments))));
            }
            self.stop_clock();
            for result in results {
                encode(result, self.writer);
                self.writer.drop_if_repeated();
            }
        }
    }

    fn start_clock(&mut self) {
        if self.announce_start {
            send(Frame::Calling, &[]);
        }
        CALL_START.set(Instant::now());
    }

    fn stop_clock(&mut self) {
        self.time = CALL_START.get().elapsed();
        self.peak_heap_bytes = heap::stop_measuring();
        if self.announce_start || self.time >= SLOW_CALL {
            self.pending.flush();
            send(Frame::Slow, &[]);
        }
    }
}

/// Answers requests until verdikt closes the pipe. `handle` must make one call of the solution.
pub fn serve(handle: fn(&mut Call)) {
    let is_main_stack_too_small = env_number("VERDIKT_SMALL_MAIN_STACK").is_some();
    match env_number("VERDIKT_STACK_BYTES") {
        Some(stack_bytes) if is_main_stack_too_small => {
            let builder = thread::Builder::new().stack_size(stack_bytes);
            if let Ok(thread) = builder.spawn(move || serve_on_this_thread(handle)) {
                let _ = thread.join();
            }
        }
        _ => serve_on_this_thread(handle),
    }
}

/// The description of the latest panic.
static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

fn serve_on_this_thread(handle: fn(&mut Call)) {
    panic::set_hook(Box::new(record_panic));
    if panic::catch_unwind(|| answer_requests(handle)).is_err() {
        let reason = match LAST_PANIC.lock() {
            Ok(last_panic) => last_panic.clone(),
            Err(_) => String::new(),
        };
        send_and_exit(Frame::Raised, &reason);
    }
}

/// Stores the description of a panic. The panic is not reported yet, because the solution might
/// catch it.
fn record_panic(info: &PanicHookInfo) {
    #[cfg(traced)]
    trace::on_panic();
    // `info` displays as "panicked at FILE:LINE:COLUMN:", with the message on the next line.
    let reason = format!("it {info}").replacen(":\n", ": ", 1);
    // With debug assertions, the standard library checks calls of its unsafe functions. Such a
    // panic aborts the process, so it must be reported now.
    if reason.contains(": unsafe precondition(s) violated") {
        send_and_exit(Frame::Raised, reason.lines().next().unwrap_or_default());
    }
    if let Ok(mut last_panic) = LAST_PANIC.lock() {
        *last_panic = reason;
    }
}

/// Reads the next request into `request`. This fails once verdikt has closed the pipe.
fn read_request(request: &mut Vec<u8>) -> io::Result<()> {
    let mut length = [0; 4];
    pipe(REQUEST_FD).read_exact(&mut length)?;
    request.resize(u32::from_le_bytes(length) as usize, 0);
    pipe(REQUEST_FD).read_exact(request)
}

fn answer_requests(handle: fn(&mut Call)) {
    let memory_limit = env_number("VERDIKT_MEMORY_BYTES").unwrap_or(usize::MAX);
    let mut request = Vec::with_capacity(REQUEST_BUFFER_BYTES);
    let mut writer = Writer::default();
    let mut pending = PendingOutput::default();
    // This allocates stdout's buffer now, so that it does not count as the first call's memory.
    let _ = io::stdout().flush();
    send(Frame::Ready, &[]);

    while read_request(&mut request).is_ok() {
        let mut reader = Reader::new(&request);
        let call_count = reader.length();
        let repeats = reader.length();
        let flags = reader.byte();
        for _ in 0..call_count {
            // The arguments of a call are a list, whose length the glue already knows. So the start
            // of the list is skipped.
            reader.list();
            writer.begin_answer();
            let mut call = Call {
                reader,
                writer: &mut writer,
                pending: &mut pending,
                repeats,
                announce_start: flags & ANNOUNCE_FLAG != 0,
                time: Duration::ZERO,
                peak_heap_bytes: None,
            };
            heap::start_measuring(memory_limit);
            handle(&mut call);
            nodes::forget_watched_nodes();
            let time = call.time;
            let peak_heap_bytes = call.peak_heap_bytes;
            reader = call.reader;

            let _ = io::stdout().flush();
            let answer = writer.finish_answer(time, peak_heap_bytes);
            pending.markers.extend(MARKER);
            let may_hold = flags & HOLD_FLAG != 0;
            if may_hold && time < QUICK_CALL && answer.len() < SMALL_ANSWER_BYTES {
                pending.answers.extend(answer);
                continue;
            }
            pending.flush();
            write_or_exit(REPLY_FD, answer);
            if time >= SLOW_CALL {
                break;
            }
        }
        pending.flush();
    }
}
