// Counts what `new` allocates, in a judging build, so that a call's memory is the same in every run.
// It replaces the global operators, so only driver.cpp includes it.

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
// Counted from the start of the call, so what it frees of an earlier one's makes this negative.
static std::atomic<std::int64_t> live{0}, peak{0}, limit{unlimited};

static void impose_limit(std::int64_t bytes) {
    live = peak = 0;
    limit = bytes;
}

// Returns the peak, or -1 if the heap is not counted.
static std::int64_t lift_limit() {
    limit = unlimited;
#ifdef VERDIKT_JUDGING
    return peak;
#else
    return -1;
#endif
}

// Runs `work`, and leaves all that it allocates off the account.
template <class Work>
void off_account(Work work) {
    const std::int64_t was_live = live, was_peak = peak, was_limit = limit.exchange(unlimited);
    work();
    live = was_live;
    peak = was_peak;
    limit = was_limit;
}

[[maybe_unused]] static void* charge(void* block) {
    if (!block) give_up(Frame::OutOfMemory, "");
    auto bytes = static_cast<std::int64_t>(malloc_usable_size(block));
    std::int64_t now = live.fetch_add(bytes, relaxed) + bytes;
    if (now > peak.load(relaxed)) peak.store(now, relaxed);
    if (now > limit.load(relaxed)) give_up(Frame::OutOfMemory, "");
    return block;
}

[[maybe_unused]] static void release(void* block) {
    live.fetch_sub(static_cast<std::int64_t>(malloc_usable_size(block)), relaxed);
    std::free(block);
}

}  // namespace verdikt::heap

// The other forms call these. They are weak, so that a solution's own win.
#ifdef VERDIKT_JUDGING
__attribute__((weak)) void* operator new(std::size_t bytes) {
    return verdikt::heap::charge(std::malloc(bytes > 0 ? bytes : 1));
}

__attribute__((weak)) void operator delete(void* block) noexcept { verdikt::heap::release(block); }

__attribute__((weak)) void operator delete(void* block, std::size_t) noexcept { operator delete(block); }
#endif
