/* Records why and where a C or C++ solution crashes.

   On a fatal signal or a sanitizer's report, this code writes the *trace file*, whose path is in
   VERDIKT_TRACE. The file gets the reason, a NUL byte, and the address of each stack frame. verdikt turns
   the addresses into source lines. In a build with VERDIKT_SYMBOLS, a call of `exit` is recorded too.

   C solutions are linked with this file, and C++ includes it through trace.hpp. So it must be valid in
   both languages. */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

/* This is one more than verdikt reads, so that verdikt can tell when a stack has more frames. */
enum { max_frames = 1001 };
enum { reason_bytes = 600 };

static const char* trace_path;
static int trace_fd = -1;
/* The solution's stack grows downwards from `stack_top`. */
static uintptr_t stack_top;
static uintptr_t stack_bytes;

static _Unwind_Reason_Code write_frame(struct _Unwind_Context* context, void* frame_count_pointer) {
    int* frame_count = (int*)frame_count_pointer;
    int is_exact = 0;
    unsigned long address = _Unwind_GetIPInfo(context, &is_exact);
    char line[32];
    int length;
    /* A return address points after the call instruction, which may be on the next source line. */
    if (!is_exact) address -= 1;
    length = snprintf(line, sizeof line, "0x%lx\n", address);
    if (write(trace_fd, line, (size_t)length) <= 0) return _URC_END_OF_STACK;
    *frame_count += 1;
    return *frame_count < max_frames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* Writes the trace file, unless it has been written already. This function allocates nothing, because the
   heap may be corrupt. */
static void write_trace(const char* reason) {
    int frame_count = 0;
    if (!trace_path || trace_fd >= 0) return;
    trace_fd = open(trace_path, O_WRONLY | O_APPEND);
    if (write(trace_fd, reason, strlen(reason) + 1) > 0) _Unwind_Backtrace(write_frame, &frame_count);
}

/* Returns whether an invalid access at this address means a stack overflow. The end of the stack is known
   only roughly, and a large frame can reach far beyond that end. */
static int is_near_stack_end(uintptr_t address) {
    const uintptr_t margin_bytes = 4 << 20;
    const uintptr_t max_frame_bytes = 64 << 20;
    uintptr_t depth = stack_top - address;
    return depth > stack_bytes - margin_bytes && depth < stack_bytes + max_frame_bytes;
}

static void on_fatal_signal(int signal_number, siginfo_t* info, void* context) {
    int is_invalid_access = signal_number == SIGSEGV || signal_number == SIGBUS;
    int is_overflow = is_invalid_access && is_near_stack_end((uintptr_t)info->si_addr);
    (void)context;
    write_trace(is_overflow ? "stack overflow: it recursed too deep" : "");
    /* SA_RESETHAND has restored the default action, so this ends the process. */
    raise(signal_number);
}

/* Records that the solution runs on this thread's stack. Also gives the thread a spare stack, on which the
   signal handler can run after an overflow. */
static void register_stack(void) {
    static char spare[1 << 17];
    stack_t stack;
    memset(&stack, 0, sizeof stack);
    stack.ss_sp = spare;
    stack.ss_size = sizeof spare;
    sigaltstack(&stack, NULL);
    stack_top = (uintptr_t)__builtin_frame_address(0);
}

#ifdef VERDIKT_SYMBOLS
static void on_exit_call(void) { write_trace(""); }
#endif

/* The sanitizers' functions exist only in a build with sanitizers, so they are declared weak. That does not
   work on macOS, where a sanitizer prints its own report instead. */
#ifdef __ELF__
#ifdef __cplusplus
extern "C" {
#endif

__attribute__((weak)) const char* __asan_get_report_description(void);
__attribute__((weak)) int __asan_get_report_access_type(void);
__attribute__((weak)) size_t __asan_get_report_access_size(void);
__attribute__((weak)) void __sanitizer_set_report_fd(void* fd);
__attribute__((weak)) void __ubsan_get_current_report_data(const char** kind, const char** message,
                                                           const char** file, unsigned* line, unsigned* column,
                                                           char** address);

/* The sanitizers call the next two functions before they print a report. These must not be weak, or
   clang's own definitions would be used. */
void __asan_on_error(void) {
    char reason[reason_bytes];
    size_t bytes = __asan_get_report_access_size();
    const char* access = __asan_get_report_access_type() ? "write" : "read";
    int length = snprintf(reason, sizeof reason, "the address sanitizer found %s", __asan_get_report_description());
    if (bytes > 0) snprintf(reason + length, sizeof reason - (size_t)length, ", in a %zu-byte %s", bytes, access);
    write_trace(reason);
    if (trace_path) _exit(1);
}

void __ubsan_on_report(void) {
    char reason[reason_bytes];
    char* address;
    const char *kind, *message, *file;
    unsigned line, column;
    /* verdikt sets UBSAN_OPTIONS only for solutions. A checker or a generator continues after a report. */
    if (!trace_path || !getenv("UBSAN_OPTIONS")) return;
    __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    snprintf(reason, sizeof reason, "its behaviour is undefined: %s", message);
    write_trace(reason);
    _exit(1);
}

#ifdef __cplusplus
}
#endif

/* The address sanitizer prints a line of `=` before it calls `__asan_on_error`. That line would look like
   the solution's output. */
static void silence_sanitizer(void) {
    if (__asan_get_report_description) __sanitizer_set_report_fd((void*)(intptr_t)open("/dev/null", O_WRONLY));
}
#else
static void silence_sanitizer(void) {}
#endif

/* Installs the handlers before the solution's globals are initialised. On macOS, gcc has no priorities for
   constructors, and the order of linking decides. */
#ifdef __ELF__
__attribute__((constructor(101)))
#else
__attribute__((constructor))
#endif
static void start_tracing(void) {
    static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    const char* stack_setting = getenv("VERDIKT_STACK_BYTES");
    struct sigaction action;
    size_t index;
    trace_path = getenv("VERDIKT_TRACE");
    if (!trace_path || !stack_setting) return;
    stack_bytes = (uintptr_t)atol(stack_setting);
    register_stack();
    memset(&action, 0, sizeof action);
    action.sa_sigaction = on_fatal_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    for (index = 0; index < sizeof fatal_signals / sizeof *fatal_signals; index++) {
        sigaction(fatal_signals[index], &action, NULL);
    }
    silence_sanitizer();
#ifdef VERDIKT_SYMBOLS
    atexit(on_exit_call);
#endif
}
