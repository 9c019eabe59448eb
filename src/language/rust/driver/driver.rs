//! The worker's side of the protocol, built once as a library that every Rust solution links.
//!
//! With `--cfg judging` it counts the heap and makes each call once. Without, it leaves the
//! allocator alone and can repeat a call under one clock.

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
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{env, panic, process, thread};

use wire::{Encode, Reader, Writer};

const REQUEST_FD: i32 = 3;
const REPLY_FD: i32 = 4;
const MARKER_FD: i32 = 5;
const MARKER: &[u8] = b"\xFF\xC0verdikt\x00\xC1\xFE";
const ANNOUNCE: u8 = 1;
const HOLD: u8 = 4;
const SLOW_CALL: Duration = Duration::from_millis(1);
/// Only such calls are held, so that a whole request of them is far within any limit.
const QUICK_CALL: Duration = Duration::from_micros(10);
const SMALL_ANSWER_BYTES: usize = 256;
/// Room for any batch. A buffer that grew would leave holes in the heap, which change what `free` costs a call.
const REQUEST_BYTES: usize = 256 << 10;

#[derive(Clone, Copy)]
enum Frame {
    Ready = 0,
    Calling = 1,
    Slow = 2,
    Answer = 3,
    Raised = 4,
    #[cfg(judging)]
    OutOfMemory = 5,
    TooLarge = 6,
    Rejected = 8,
}

fn pipe(fd: i32) -> ManuallyDrop<File> {
    // SAFETY: the harness opened it for us, and it is never closed.
    ManuallyDrop::new(unsafe { File::from_raw_fd(fd) })
}

fn write(fd: i32, bytes: &[u8]) {
    if pipe(fd).write_all(bytes).is_err() {
        process::exit(1);
    }
}

fn send(frame: Frame, body: &[u8]) {
    let [a, b, c, d] = (body.len() as u32 + 1).to_le_bytes();
    write(REPLY_FD, &[a, b, c, d, frame as u8]);
    write(REPLY_FD, body);
}

fn give_up(frame: Frame, reason: &str) -> ! {
    heap::lift_limit();
    let _ = io::stdout().flush();
    send(frame, reason.as_bytes());
    process::exit(1)
}

/// For an adapter: ends the call with a wrong answer.
pub fn reject(reason: &str) -> ! {
    give_up(Frame::Rejected, reason)
}

fn setting(name: &str) -> Option<usize> {
    env::var(name).ok()?.parse().ok()
}

thread_local! {
    /// When the call began, moved on by whatever since was not its own time.
    static STARTED: Cell<Instant> = Cell::new(Instant::now());
}

/// Writes a result before the next operation can change it, off the clock and off the heap's account.
pub fn encode_now<S, T: Encode<S>>(result: T) -> Writer {
    let (paused, mut writer) = (Instant::now(), Writer::default());
    heap::off_account(|| result.encode(&mut writer));
    drop(result);
    STARTED.set(STARTED.get() + paused.elapsed());
    writer
}

/// The markers and the answers of the quick calls so far, which share two writes.
#[derive(Default)]
struct Unsent {
    markers: Vec<u8>,
    answers: Vec<u8>,
}

impl Unsent {
    fn send(&mut self) {
        for (fd, bytes) in [
            (MARKER_FD, &mut self.markers),
            (REPLY_FD, &mut self.answers),
        ] {
            write(fd, bytes);
            bytes.clear();
        }
    }
}

pub struct Call<'r, 'w> {
    reader: Reader<'r>,
    writer: &'w mut Writer,
    unsent: &'w mut Unsent,
    #[cfg_attr(judging, allow(dead_code))]
    repeats: usize,
    announces: bool,
    time: Duration,
    heap_bytes: Option<usize>,
}

impl Call<'_, '_> {
    /// Only `solve` is timed. It hands back whatever is not its own to drop.
    #[inline]
    pub fn run<A, R>(
        &mut self,
        decode: impl Fn(&mut Reader) -> A,
        solve: impl Fn(A) -> R,
        encode: impl Fn(R, &mut Writer),
    ) {
        // One call needs no lists, which would count as its memory.
        #[cfg(judging)]
        {
            let arguments = decode(&mut self.reader);
            self.start();
            let result = black_box(solve(black_box(arguments)));
            self.stop();
            encode(result, self.writer);
        }
        // Not an `else`: rustc instantiates the generics of a dead branch too, at every edit.
        #[cfg(not(judging))]
        {
            let start = self.reader;
            let mut copies = Vec::with_capacity(self.repeats);
            for _ in 0..self.repeats {
                self.reader = start;
                copies.push(decode(&mut self.reader));
            }
            let mut results = Vec::with_capacity(self.repeats);
            self.start();
            for arguments in copies.drain(..) {
                results.push(black_box(solve(black_box(arguments))));
            }
            self.stop();
            for result in results {
                encode(result, self.writer);
                self.writer.drop_if_repeated();
            }
        }
    }

    fn start(&mut self) {
        if self.announces {
            send(Frame::Calling, &[]);
        }
        STARTED.set(Instant::now());
    }

    fn stop(&mut self) {
        self.time = STARTED.get().elapsed();
        self.heap_bytes = heap::lift_limit();
        if self.announces || self.time >= SLOW_CALL {
            self.unsent.send();
            send(Frame::Slow, &[]);
        }
    }
}

/// Serves calls until the harness closes the pipe.
pub fn serve(handle: fn(&mut Call)) {
    let Some(bytes) = setting("VERDIKT_SMALL_MAIN_STACK").and(setting("VERDIKT_STACK_BYTES"))
    else {
        return serve_here(handle);
    };
    let thread = thread::Builder::new()
        .stack_size(bytes)
        .spawn(move || serve_here(handle));
    drop(thread.map(|thread| thread.join()));
}

fn serve_here(handle: fn(&mut Call)) {
    // Kept, not reported: the solution may catch its own panic.
    static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
    panic::set_hook(Box::new(|info| {
        #[cfg(traced)]
        trace::on_panic();
        let reason = format!("it {info}").replacen(":\n", ": ", 1);
        // With debug assertions the library checks unsafe calls, and such a panic aborts.
        if reason.contains(": unsafe precondition(s) violated") {
            give_up(Frame::Raised, reason.lines().next().unwrap_or_default());
        }
        if let Ok(mut last) = LAST_PANIC.lock() {
            *last = reason;
        }
    }));
    if panic::catch_unwind(|| answer_requests(handle)).is_err() {
        give_up(
            Frame::Raised,
            &LAST_PANIC
                .lock()
                .map(|last| last.clone())
                .unwrap_or_default(),
        );
    }
}

fn answer_requests(handle: fn(&mut Call)) {
    let limit = setting("VERDIKT_MEMORY_BYTES").unwrap_or(usize::MAX);
    let (mut length, mut request, mut writer) =
        ([0; 4], Vec::with_capacity(REQUEST_BYTES), Writer::default());
    let mut unsent = Unsent::default();
    // Its buffer is allocated now, and not on the first call's account.
    let _ = io::stdout().flush();
    send(Frame::Ready, &[]);
    while pipe(REQUEST_FD).read_exact(&mut length).is_ok() {
        request.resize(u32::from_le_bytes(length) as usize, 0);
        if pipe(REQUEST_FD).read_exact(&mut request).is_err() {
            return;
        }
        let mut reader = Reader::new(&request);
        let (calls, repeats, flags) = (reader.length(), reader.length(), reader.byte());
        for _ in 0..calls {
            reader.list();
            writer.begin_answer();
            let mut call = Call {
                reader,
                writer: &mut writer,
                unsent: &mut unsent,
                repeats,
                announces: flags & ANNOUNCE != 0,
                time: Duration::ZERO,
                heap_bytes: None,
            };
            heap::impose_limit(limit);
            handle(&mut call);
            nodes::forget_watched();
            let (time, heap_bytes) = (call.time, call.heap_bytes);
            reader = call.reader;
            let _ = io::stdout().flush();
            let answer = writer.finish_answer(time, heap_bytes);
            unsent.markers.extend(MARKER);
            if flags & HOLD != 0 && time < QUICK_CALL && answer.len() < SMALL_ANSWER_BYTES {
                unsent.answers.extend(answer);
                continue;
            }
            unsent.send();
            write(REPLY_FD, answer);
            if time >= SLOW_CALL {
                break;
            }
        }
        unsent.send();
    }
}
