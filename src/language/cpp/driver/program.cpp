// This file is linked into each C++ solution that has its own `main`.
//
// When `new` fails, the program usually aborts, and verdikt could not tell that from any other abort. So
// this file first sends verdikt a *notice*, which is one byte on descriptor 3. It also includes trace.hpp,
// which records where the program crashes.

#include <unistd.h>

#include <new>

#include "trace.hpp"

namespace {

const int notice_fd = 3;
const char out_of_memory_notice = 'M';

void on_failed_allocation() {
    ssize_t written = write(notice_fd, &out_of_memory_notice, 1);
    static_cast<void>(written);
    // Once the handler is removed, `new` throws `std::bad_alloc` as usual.
    std::set_new_handler(0);
}

// The constructor of this global object runs before `main`.
struct Installer {
    Installer() { std::set_new_handler(on_failed_allocation); }
} installer;

}  // namespace
