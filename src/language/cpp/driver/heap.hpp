// Measures the heap memory that a call uses, and enforces the memory limit.
//
// In a build with VERDIKT_JUDGING, this file replaces the global operators `new` and `delete` with ones
// that count bytes. So a call's memory is the same in every run. Other builds measure nothing.
// Because the file defines those operators, only driver.cpp includes it.

#include <atomic>
#include <cstdlib>
#include <new>

#ifdef __APPLE__
#include <malloc/malloc.h>
#define malloc_usable_size malloc_size
#else
#include <malloc.h>
#endif

#include "wire.hpp"

namespace verdikt::heap {

constexpr auto relaxed = std::memory_order_relaxed;
constexpr std::int64_t unlimited = INT64_MAX;
// These bytes are counted from the start of the call. So the number is negative if the call frees memory
// that an earlier call allocated.
static std::atomic<std::int64_t> live{0};
// This is the highest value of `live` during the call.
static std::atomic<std::int64_t> peak{0};
static std::atomic<std::int64_t> limit{unlimited};

static void start_measuring(std::int64_t limit_bytes) {
    live = 0;
    peak = 0;
    limit = limit_bytes;
}

// Removes the limit. Returns the call's peak in bytes, or -1 if this build does not count.
static std::int64_t stop_measuring() {
    limit = unlimited;
#ifdef VERDIKT_JUDGING
    return peak;
#else
    return -1;
#endif
}

// Runs `work` during a call. Nothing that `work` allocates counts as the call's memory.
template <class Work>
void without_measuring(Work work) {
    const std::int64_t live_before = live;
    const std::int64_t peak_before = peak;
    const std::int64_t limit_before = limit.exchange(unlimited);
    work();
    live = live_before;
    peak = peak_before;
    limit = limit_before;
}

// Counts a new block and returns it. Ends the call if the allocation failed, or exceeds the limit.
[[maybe_unused]] static void* count_allocation(void* block) {
    if (!block) send_and_exit(Frame::OutOfMemory, "");
    auto bytes = static_cast<std::int64_t>(malloc_usable_size(block));
    std::int64_t now = live.fetch_add(bytes, relaxed) + bytes;
    if (now > peak.load(relaxed)) peak.store(now, relaxed);
    if (now > limit.load(relaxed)) send_and_exit(Frame::OutOfMemory, "");
    return block;
}

[[maybe_unused]] static void count_and_free(void* block) {
    live.fetch_sub(static_cast<std::int64_t>(malloc_usable_size(block)), relaxed);
    std::free(block);
}

}  // namespace verdikt::heap

// The other forms of `new` and `delete` call these. They are weak, so that a solution can define its own.
#ifdef VERDIKT_JUDGING
__attribute__((weak)) void* operator new(std::size_t bytes) {
    return verdikt::heap::count_allocation(std::malloc(bytes > 0 ? bytes : 1));
}

__attribute__((weak)) void operator delete(void* block) noexcept { verdikt::heap::count_and_free(block); }

__attribute__((weak)) void operator delete(void* block, std::size_t) noexcept { operator delete(block); }
#endif
