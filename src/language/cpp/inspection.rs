//! The flags that give C++ and C symbols and run-time checks.

use crate::language::toolchain::Tool;
use crate::language::{Job, Purpose};
use crate::worker::Program;

/// The file that writes a crash's trace, by name. C++'s driver includes it, and a C program is linked with it.
pub const TRACER: (&str, &str) = ("trace.c", include_str!("driver/trace.c"));
/// Without position-independent code, an address in a trace is the same as in the file.
const FIXED_ADDRESSES: [&str; 1] = ["-no-pie"];
/// Older binutils cannot read clang's version 5.
const SYMBOLS: [&str; 3] = ["-g", "-gdwarf-4", "-DVERDIKT_SYMBOLS"];
/// Not `_GLIBCXX_DEBUG`, which makes a binary search or a heap's push take linear time.
const CHECKS: [&str; 9] = [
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
/// Or clang would drop a faulty access with its allocation, and let the checks of two lines share their code.
const FOR_CLANG: [&str; 5] = [
    "-fno-builtin",
    "-mllvm",
    "-enable-tail-merge=false",
    "-mllvm",
    "-simplifycfg-sink-common=false",
];

/// They go after the user's flags, whose `-O2` is meant for judging.
pub fn flags(job: &Job, compiler: &Tool) -> Vec<&'static str> {
    let groups: [(bool, &[&str]); 5] = [
        (job.has_symbols(), &SYMBOLS),
        (
            job.has_symbols() && cfg!(target_os = "linux"),
            &FIXED_ADDRESSES,
        ),
        (job.sanitizes, &CHECKS),
        (
            job.sanitizes && compiler.version.contains("clang"),
            &FOR_CLANG,
        ),
        (job.purpose == Purpose::Debugging, &["-O0"]),
    ];
    groups
        .into_iter()
        .filter(|(applies, _)| *applies)
        .flat_map(|(_, flags)| flags)
        .copied()
        .collect()
}

/// Marks a program with what those flags, or the lack of them, mean for a report.
pub fn marked(program: Program, job: &Job) -> Program {
    Program {
        lacks_symbols: !job.has_symbols(),
        is_unchecked: !job.sanitizes,
        ..program
    }
}
