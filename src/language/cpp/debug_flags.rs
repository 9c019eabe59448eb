//! The compiler flags that give a C or C++ build its debug information and its sanitizers.

use crate::language::request::{BuildPurpose, BuildRequest};
use crate::language::toolchain::Tool;
use crate::worker::Program;

/// The name and the text of the C file that writes a stack trace when a program crashes.
/// The C++ driver includes this file, and a C program is linked with it.
pub const TRACE_FILE: (&str, &str) = ("trace.c", include_str!("driver/trace.c"));

/// The flags for debug information. They ask for the format DWARF 4, because older binutils cannot
/// read the DWARF 5 that clang writes.
const SYMBOL_FLAGS: [&str; 3] = ["-g", "-gdwarf-4", "-DVERDIKT_SYMBOLS"];

/// The flags for run-time checks. `_GLIBCXX_DEBUG` is left out, because with it a binary search or
/// a push to a heap takes linear time.
const SANITIZER_FLAGS: [&str; 9] = [
    "-O1",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-fno-optimize-sibling-calls",
    "-D_GLIBCXX_ASSERTIONS",
    "-D_GLIBCXX_SANITIZE_VECTOR",
    "-D_GLIBCXX_SANITIZE_STD_ALLOCATOR",
    "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE",
];

const CLANG_SANITIZER_FLAGS: [&str; 5] = [
    // Without this, clang may optimise away an allocation together with an invalid access to it.
    "-fno-builtin",
    // Without these, clang may merge the checks of two source lines, and a report would then show
    // the wrong line.
    "-mllvm",
    "-enable-tail-merge=false",
    "-mllvm",
    "-simplifycfg-sink-common=false",
];

/// Returns the flags that a build needs for debugging or sanitizing. An ordinary build needs none.
///
/// These flags must come after the user's flags, so that they override a `-O2` there.
pub fn for_request(request: &BuildRequest, compiler: &Tool) -> Vec<&'static str> {
    let mut flags = Vec::new();
    if request.has_symbols() {
        flags.extend(SYMBOL_FLAGS);
        if cfg!(target_os = "linux") {
            // This makes each address in a stack trace the same as in the executable file.
            flags.push("-no-pie");
        }
    }
    if request.sanitizes {
        flags.extend(SANITIZER_FLAGS);
        if compiler.is_clang() {
            flags.extend(CLANG_SANITIZER_FLAGS);
        }
    }
    if request.purpose == BuildPurpose::Debugging {
        flags.push("-O0");
    }
    flags
}

/// Records whether a program was built without debug information or without sanitizers. If the
/// program crashes, verdikt then knows that a second build with these features may explain the
/// crash.
pub fn record_missing_features(program: &mut Program, request: &BuildRequest) {
    program.lacks_symbols = !request.has_symbols();
    program.is_unchecked = !request.sanitizes;
}
