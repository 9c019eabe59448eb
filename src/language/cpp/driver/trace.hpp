// Records why and where a C++ solution crashes. trace.c does most of that, and this file adds the failed
// assertions of libstdc++. It defines functions, so only driver.cpp and program.cpp include it.

#include <cstddef>

#include "trace.c"

#if defined(_GLIBCXX_ASSERTIONS) && _GLIBCXX_RELEASE >= 12
// Replaces libstdc++'s handler, which would print a function signature of several lines and then abort.
__attribute__((weak)) void std::__glibcxx_assert_fail(const char* file, int, const char*,
                                                      const char* condition) _GLIBCXX_NOEXCEPT {
    char reason[reason_bytes];
    const char* last_slash = file ? strrchr(file, '/') : NULL;
    const char* header = last_slash ? last_slash + 1 : "the library";
    const char* meaning = "it broke a rule of the standard library";
    if (!condition) condition = "a check";
    if (strstr(condition, "__n < ") || strstr(condition, "__pos <")) meaning = "an index is out of range";
    if (strstr(condition, "empty()")) meaning = "the container is empty";
    snprintf(reason, sizeof reason, "%s: `%s` does not hold in %s", meaning, condition, header);
    write_trace(reason);
    if (!trace_path) fprintf(stderr, "%s\n", reason);
    abort();
}
#endif
