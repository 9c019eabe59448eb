//! Measures the heap memory that one call of the solution uses, and enforces the memory limit.
//!
//! In a build with `--cfg judging`, a global allocator counts the bytes that are requested from it.
//! So the result is exact, and the same on every machine. Other builds measure nothing.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The bytes that are allocated now, in the whole process.
static LIVE: AtomicUsize = AtomicUsize::new(0);
/// The highest value of `LIVE` since the call started.
static PEAK: AtomicUsize = AtomicUsize::new(0);
/// The part of `LIVE` that does not count as the call's memory.
static BASE: AtomicUsize = AtomicUsize::new(0);
/// If `LIVE` goes above this value, the call has exceeded the memory limit.
static MAX_LIVE: AtomicUsize = AtomicUsize::new(usize::MAX);

/// Starts to measure a call, which may allocate `limit_bytes` more than is allocated now.
pub fn start_measuring(limit_bytes: usize) {
    let live = LIVE.load(Relaxed);
    BASE.store(live, Relaxed);
    PEAK.store(live, Relaxed);
    MAX_LIVE.store(live.saturating_add(limit_bytes), Relaxed);
}

/// Removes the limit. Returns the call's peak in bytes, or `None` if this build does not count.
pub fn stop_measuring() -> Option<usize> {
    MAX_LIVE.store(usize::MAX, Relaxed);
    if cfg!(judging) {
        Some(PEAK.load(Relaxed).saturating_sub(BASE.load(Relaxed)))
    } else {
        None
    }
}

/// Runs `work` during a call. Nothing that `work` allocates counts as the call's memory.
pub fn without_measuring(work: impl FnOnce()) {
    let live_before = LIVE.load(Relaxed);
    let peak_before = PEAK.load(Relaxed);
    let max_live_before = MAX_LIVE.swap(usize::MAX, Relaxed);
    work();
    let still_allocated = LIVE.load(Relaxed).saturating_sub(live_before);
    BASE.fetch_add(still_allocated, Relaxed);
    PEAK.store(peak_before + still_allocated, Relaxed);
    MAX_LIVE.store(max_live_before.saturating_add(still_allocated), Relaxed);
}

#[cfg(judging)]
mod counting {
    use std::alloc::{GlobalAlloc, Layout, System};

    use super::{LIVE, MAX_LIVE, PEAK, Relaxed};

    struct CountingAllocator;

    #[global_allocator]
    static ALLOCATOR: CountingAllocator = CountingAllocator;

    /// Counts an allocation, and ends the process if that exceeds the limit.
    fn count_allocation(bytes: usize) {
        let live = LIVE.fetch_add(bytes, Relaxed).saturating_add(bytes);
        if live > PEAK.load(Relaxed) {
            PEAK.fetch_max(live, Relaxed);
            if live > MAX_LIVE.load(Relaxed) {
                // Stdout is not flushed, because this allocation may come from inside `print!`.
                crate::send(crate::Frame::OutOfMemory, &[]);
                std::process::abort();
            }
        }
    }

    // SAFETY: every request goes to the system's allocator unchanged.
    unsafe impl GlobalAlloc for CountingAllocator {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            count_allocation(layout.size());
            unsafe { System.alloc(layout) }
        }

        unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
            count_allocation(layout.size());
            unsafe { System.alloc_zeroed(layout) }
        }

        unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
            LIVE.fetch_sub(layout.size(), Relaxed);
            count_allocation(size);
            unsafe { System.realloc(block, layout, size) }
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            LIVE.fetch_sub(layout.size(), Relaxed);
            unsafe { System.dealloc(block, layout) }
        }
    }
}
