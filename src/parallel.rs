//! Spreads independent jobs over threads.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Room for parsing deeply nested user code, even in a debug build.
pub const STACK_BYTES: usize = 256 << 20;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Starts the items in order, and returns their results in that order.
pub fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    threads: usize,
    job: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    map_with(items, threads, || (), |(), item| job(item))
}

/// As [`map`], with something that each thread has its own of.
pub fn map_with<'a, T: Sync, S, R: Send>(
    items: &'a [T],
    threads: usize,
    make_own: impl Fn() -> S + Sync,
    job: impl Fn(&mut S, &'a T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let work = || {
        let (mut own, mut done) = (make_own(), Vec::new());
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else {
                return done;
            };
            done.push((index, job(&mut own, item)));
        }
    };
    let mut results = thread::scope(|scope| {
        // If the system refuses a thread, those that it gave do all the work.
        let spawn = |_| {
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, work)
                .ok()
        };
        let others: Vec<_> = (1..threads.min(items.len())).filter_map(spawn).collect();
        let mut results = work();
        for other in others {
            results.extend(
                other
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Does two jobs at once.
pub fn join<A: Send, B>(one: impl FnOnce() -> A + Send, other: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let one = scope.spawn(one);
        let other = other();
        (
            one.join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            other,
        )
    })
}

/// Runs `job` with [`STACK_BYTES`] of stack.
pub fn with_deep_stack<R: Send>(job: impl Fn() -> R + Sync) -> R {
    thread::scope(|scope| {
        match thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, &job)
        {
            Ok(thread) => thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => job(),
        }
    })
}
