//! Counts the heap, so that a call's memory is exact and the same on every machine.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);
static BASE: AtomicUsize = AtomicUsize::new(0);
static CEILING: AtomicUsize = AtomicUsize::new(usize::MAX);

/// Starts a call's account. What is live now is not on it.
pub fn impose_limit(bytes: usize) {
    let live = LIVE.load(Relaxed);
    BASE.store(live, Relaxed);
    PEAK.store(live, Relaxed);
    CEILING.store(live.saturating_add(bytes), Relaxed);
}

/// Closes the account, and returns its peak if the heap is counted.
pub fn lift_limit() -> Option<usize> {
    CEILING.store(usize::MAX, Relaxed);
    cfg!(judging).then(|| PEAK.load(Relaxed).saturating_sub(BASE.load(Relaxed)))
}

/// Runs `work`, and leaves all that it allocates off the account.
pub fn off_account(work: impl FnOnce()) {
    let (before, peak, ceiling) = (
        LIVE.load(Relaxed),
        PEAK.load(Relaxed),
        CEILING.swap(usize::MAX, Relaxed),
    );
    work();
    let kept = LIVE.load(Relaxed).saturating_sub(before);
    BASE.fetch_add(kept, Relaxed);
    PEAK.store(peak + kept, Relaxed);
    CEILING.store(ceiling.saturating_add(kept), Relaxed);
}

#[cfg(judging)]
mod counting {
    use std::alloc::{GlobalAlloc, Layout, System};

    use super::{CEILING, LIVE, PEAK, Relaxed};

    struct Counting;

    #[global_allocator]
    static ALLOCATOR: Counting = Counting;

    fn charge(bytes: usize) {
        let live = LIVE.fetch_add(bytes, Relaxed).saturating_add(bytes);
        if live > PEAK.load(Relaxed) {
            PEAK.fetch_max(live, Relaxed);
            if live > CEILING.load(Relaxed) {
                // No flush here: the allocation may have come from inside `print!`.
                crate::send(crate::Frame::OutOfMemory, &[]);
                std::process::abort();
            }
        }
    }

    // SAFETY: every request goes to the system's allocator unchanged.
    unsafe impl GlobalAlloc for Counting {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            charge(layout.size());
            unsafe { System.alloc(layout) }
        }

        unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
            charge(layout.size());
            unsafe { System.alloc_zeroed(layout) }
        }

        unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
            LIVE.fetch_sub(layout.size(), Relaxed);
            charge(size);
            unsafe { System.realloc(block, layout, size) }
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            LIVE.fetch_sub(layout.size(), Relaxed);
            unsafe { System.dealloc(block, layout) }
        }
    }
}
