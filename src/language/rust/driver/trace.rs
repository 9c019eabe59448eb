//! Records where a Rust solution crashes. Only builds for debugging include this module.
//!
//! On a panic, a fatal signal or a call of `exit`, it writes the address of each stack frame to the
//! *trace file*, whose path is in `VERDIKT_TRACE`. verdikt turns the addresses into source lines.
//! This code is built without cargo, and cannot depend on the `libc` crate, so the C functions are
//! declared here.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{env, panic, ptr};

/// This is one more than verdikt reads, so that verdikt can tell when a stack has more frames.
const MAX_FRAMES: usize = 1001;
/// These are SIGILL, SIGABRT and SIGSEGV. SIGBUS is left to Rust's runtime on purpose. If the
/// runtime handles at least one signal, it gives each thread a spare stack. Our handler needs that
/// stack after a stack overflow.
const FATAL_SIGNALS: [c_int; 3] = [4, 6, 11];
/// This is `SA_ONSTACK | SA_RESETHAND`.
const SIGNAL_FLAGS: u32 = 0x8800_0000;

// A callback of `_Unwind_Backtrace` returns one of these two values.
const CONTINUE_UNWINDING: c_int = 0;
const END_OF_STACK: c_int = 5;

/// Linux's `struct sigaction`.
#[repr(C)]
struct SignalAction {
    handler: extern "C" fn(c_int),
    mask: [u64; 16],
    flags: u32,
    restorer: usize,
}

unsafe extern "C" {
    fn _Unwind_Backtrace(
        visit: extern "C" fn(*mut c_void, &mut usize) -> c_int,
        frame_count: &mut usize,
    ) -> c_int;
    fn _Unwind_GetIPInfo(context: *mut c_void, is_exact: &mut c_int) -> usize;
    fn sigaction(signal: c_int, action: &SignalAction, previous: *mut SignalAction) -> c_int;
    safe fn raise(signal: c_int) -> c_int;
    safe fn atexit(handler: extern "C" fn()) -> c_int;
    safe fn pthread_self() -> usize;
}

static TRACE_FILE: OnceLock<File> = OnceLock::new();
/// The id of the thread whose stack is in the trace file.
static TRACED_THREAD: AtomicUsize = AtomicUsize::new(NO_THREAD);
const NO_THREAD: usize = 0;

/// The system runs the functions in `.init_array` before `main`.
#[used]
#[unsafe(link_section = ".init_array")]
static INSTALL_HANDLERS: extern "C" fn() = install_handlers;

extern "C" fn install_handlers() {
    let Some(path) = env::var_os("VERDIKT_TRACE") else {
        return;
    };
    let Ok(file) = File::options().append(true).open(path) else {
        return;
    };
    TRACE_FILE.get_or_init(|| file);
    let default_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        on_panic();
        default_hook(info);
    }));
    atexit(on_exit);
    let action = SignalAction {
        handler: on_signal,
        mask: [0; 16],
        flags: SIGNAL_FLAGS,
        restorer: 0,
    };
    for signal in FATAL_SIGNALS {
        // SAFETY: `action` has the system's layout, and the last argument may be null.
        unsafe { sigaction(signal, &action, ptr::null_mut()) };
    }
}

/// Writes the trace of a panic, unless another thread has written a trace already.
///
/// An earlier panic of this same thread must have been caught, so its trace is replaced. An earlier
/// panic of another thread probably caused the current panic, as in `join().unwrap()`, so its trace
/// is kept.
pub fn on_panic() {
    let traced_thread = TRACED_THREAD.load(Relaxed);
    if traced_thread == NO_THREAD || traced_thread == pthread_self() {
        write_trace();
    }
}

extern "C" fn on_signal(signal: c_int) {
    write_trace();
    // `SA_RESETHAND` has restored the default action, so this ends the process.
    raise(signal);
}

extern "C" fn on_exit() {
    if TRACED_THREAD.load(Relaxed) == NO_THREAD {
        write_trace();
    }
}

/// Replaces the contents of the trace file with the current thread's stack.
fn write_trace() {
    TRACED_THREAD.store(pthread_self(), Relaxed);
    let Some(file) = TRACE_FILE.get() else {
        return;
    };
    if file.set_len(0).is_ok() {
        let mut frame_count = 0;
        // SAFETY: `frame_count` lives until the unwinder has returned.
        unsafe { _Unwind_Backtrace(write_frame, &mut frame_count) };
    }
}

extern "C" fn write_frame(context: *mut c_void, frame_count: &mut usize) -> c_int {
    let Some(mut file) = TRACE_FILE.get() else {
        return END_OF_STACK;
    };
    let mut is_exact = 0;
    // SAFETY: the context is the one that the unwinder has just given us.
    let mut address = unsafe { _Unwind_GetIPInfo(context, &mut is_exact) };
    if is_exact == 0 {
        // A return address points after the call instruction, which may be on the next source line.
        // One byte earlier is still inside the call.
        address = address.saturating_sub(1);
    }
    let is_written = writeln!(file, "{address:#x}").is_ok();
    *frame_count += 1;
    if is_written && *frame_count < MAX_FRAMES {
        CONTINUE_UNWINDING
    } else {
        END_OF_STACK
    }
}
