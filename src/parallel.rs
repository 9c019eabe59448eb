//! Runs independent tasks on several threads.
//!
//! If a task panics, the panic continues in the thread that called this module.

use std::num::NonZero;
use std::panic;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};
use std::thread::{self, ScopedJoinHandle};

/// A stack of this size is enough to parse deeply nested user code, even in a debug build.
pub const STACK_BYTES: usize = 256 << 20;

/// Returns the number of cores that this process may use.
pub fn cores() -> usize {
    // Finding the number reads several files, and a search asks for it for every batch.
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| thread::available_parallelism().map_or(1, NonZero::get))
}

/// Calls `task` for each item, on at most `threads` threads, including the calling thread.
///
/// The items are started in order, and the results are returned in the same order.
pub fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    threads: usize,
    task: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let no_state = || ();
    map_with(items, threads, no_state, |(), item| task(item))
}

/// Works like [`map`], but moves each item into its task. An item can so be a mutable reference.
pub fn map_owned<T: Send, R: Send>(
    items: Vec<T>,
    threads: usize,
    task: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let slots: Vec<_> = items
        .into_iter()
        .map(|item| Mutex::new(Some(item)))
        .collect();
    map(&slots, threads, |slot| {
        let item = slot.lock().ok().and_then(|mut slot| slot.take());
        task(item.expect("each item is taken once"))
    })
}

/// Works like [`map`], but gives each thread its own state. Each thread calls `new_state` once,
/// and passes the result to `task` for every item that the thread handles.
pub fn map_with<'a, T: Sync, S, R: Send>(
    items: &'a [T],
    threads: usize,
    new_state: impl Fn() -> S + Sync,
    task: impl Fn(&mut S, &'a T) -> R + Sync,
) -> Vec<R> {
    let next_index = AtomicUsize::new(0);
    let run_thread = || process_items(items, &next_index, new_state(), &task);

    let mut indexed_results = thread::scope(|scope| {
        let mut handles = Vec::new();
        for _ in 1..threads.min(items.len()) {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            // If the system refuses to start a thread, the other threads do its share.
            if let Ok(handle) = builder.spawn_scoped(scope, run_thread) {
                handles.push(handle);
            }
        }
        let mut results = run_thread();
        for handle in handles {
            results.extend(wait_for(handle));
        }
        results
    });
    indexed_results.sort_by_key(|&(index, _)| index);
    indexed_results
        .into_iter()
        .map(|(_, result)| result)
        .collect()
}

/// Takes the next unclaimed item until none is left. Returns each result with its item's index.
fn process_items<'a, T, S, R>(
    items: &'a [T],
    next_index: &AtomicUsize,
    mut state: S,
    task: &impl Fn(&mut S, &'a T) -> R,
) -> Vec<(usize, R)> {
    let mut results = Vec::new();
    loop {
        let index = next_index.fetch_add(1, Ordering::Relaxed);
        let Some(item) = items.get(index) else {
            return results;
        };
        results.push((index, task(&mut state, item)));
    }
}

/// Runs `first` on a new thread while `second` runs on this thread, and returns both results.
pub fn join<A: Send, B>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let handle = scope.spawn(first);
        let second_result = second();
        (wait_for(handle), second_result)
    })
}

/// Runs `task` on a thread with a stack of [`STACK_BYTES`]. If the system refuses to start such a
/// thread, `task` runs on the calling thread.
pub fn with_deep_stack<R: Send>(task: impl Fn() -> R + Sync) -> R {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        match builder.spawn_scoped(scope, &task) {
            Ok(handle) => wait_for(handle),
            Err(_) => task(),
        }
    })
}

/// Waits for a thread, and returns its result. If the thread panicked, this thread panics too.
fn wait_for<R>(handle: ScopedJoinHandle<R>) -> R {
    match handle.join() {
        Ok(result) => result,
        Err(payload) => panic::resume_unwind(payload),
    }
}
