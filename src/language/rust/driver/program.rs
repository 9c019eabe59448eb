//! A library that is linked into each Rust solution that has its own `main`.
//!
//! When an allocation fails, Rust aborts, and verdikt could not tell that from any other abort. So
//! the allocator here first sends verdikt a *notice*, which is the byte `M` on file descriptor 3.

#[cfg(traced)]
mod trace;

use std::alloc::{GlobalAlloc, Layout, System};

unsafe extern "C" {
    fn write(fd: i32, bytes: *const u8, length: usize) -> isize;
}

const NOTICE_FD: i32 = 3;
const OUT_OF_MEMORY_NOTICE: &[u8] = b"M";

struct ReportingAllocator;

// `own_heap` is set if the solution has a global allocator, because a program can have only one.
#[cfg_attr(not(own_heap), global_allocator)]
static ALLOCATOR: ReportingAllocator = ReportingAllocator;

/// Sends the notice if `block` is null, which means that the allocation failed. Returns `block`.
fn report_if_null(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        // SAFETY: the pointer is to a constant of one byte.
        unsafe { write(NOTICE_FD, OUT_OF_MEMORY_NOTICE.as_ptr(), 1) };
    }
    block
}

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for ReportingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        report_if_null(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        report_if_null(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        report_if_null(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
