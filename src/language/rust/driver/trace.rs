//! Part of a build for debugging: writes where the process dies to the file that `VERDIKT_TRACE` names.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{env, panic, ptr};

/// One more than the harness reads, so that it can tell a stack that goes on.
const MAX_FRAMES: usize = 1001;
/// SIGILL, SIGABRT and SIGSEGV. While SIGBUS is left to the runtime, it gives each thread a spare stack.
const FATAL_SIGNALS: [c_int; 3] = [4, 6, 11];
/// `SA_ONSTACK | SA_RESETHAND`.
const SIGNAL_FLAGS: u32 = 0x8800_0000;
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
        written: &mut usize,
    ) -> c_int;
    fn _Unwind_GetIPInfo(context: *mut c_void, is_exact: &mut c_int) -> usize;
    fn sigaction(signal: c_int, action: &SignalAction, earlier: *mut SignalAction) -> c_int;
    safe fn raise(signal: c_int) -> c_int;
    safe fn atexit(handler: extern "C" fn()) -> c_int;
    safe fn pthread_self() -> usize;
}

static FILE: OnceLock<File> = OnceLock::new();
/// The thread whose trace is in the file, or zero.
static WRITER: AtomicUsize = AtomicUsize::new(0);

#[used]
#[unsafe(link_section = ".init_array")]
static START: extern "C" fn() = start;

extern "C" fn start() {
    let Some(Ok(file)) =
        env::var_os("VERDIKT_TRACE").map(|path| File::options().append(true).open(path))
    else {
        return;
    };
    FILE.get_or_init(|| file);
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        on_panic();
        usual(info);
    }));
    atexit(on_exit);
    let action = SignalAction {
        handler: on_signal,
        mask: [0; 16],
        flags: SIGNAL_FLAGS,
        restorer: 0,
    };
    for signal in FATAL_SIGNALS {
        // SAFETY: the action has the system's layout, and the earlier one is not asked for.
        unsafe { sigaction(signal, &action, ptr::null_mut()) };
    }
}

/// A thread's earlier panic was caught. Another thread's is the cause of this one, as in `join().unwrap()`.
pub fn on_panic() {
    if [0, pthread_self()].contains(&WRITER.load(Relaxed)) {
        write_trace();
    }
}

extern "C" fn on_signal(signal: c_int) {
    write_trace();
    raise(signal);
}

extern "C" fn on_exit() {
    if WRITER.load(Relaxed) == 0 {
        write_trace();
    }
}

fn write_trace() {
    WRITER.store(pthread_self(), Relaxed);
    if FILE.get().is_some_and(|file| file.set_len(0).is_ok()) {
        // SAFETY: the count outlives the walk.
        unsafe { _Unwind_Backtrace(write_frame, &mut 0) };
    }
}

extern "C" fn write_frame(context: *mut c_void, written: &mut usize) -> c_int {
    let mut is_exact = 0;
    // SAFETY: the context is the one that the unwinder has just given us.
    let address = unsafe { _Unwind_GetIPInfo(context, &mut is_exact) };
    // A return address is past its call, and so perhaps on the next line.
    let address = address.saturating_sub((is_exact == 0).into());
    let is_written = FILE
        .get()
        .is_some_and(|mut file| writeln!(file, "{address:#x}").is_ok());
    *written += 1;
    if is_written && *written < MAX_FRAMES {
        0
    } else {
        END_OF_STACK
    }
}
