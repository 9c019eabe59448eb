//! Finds the Java Development Kit, and writes the command lines for `javac` and `java`.
//!
//! A *whole program* has its own `main` and reads stdin. Any other solution is a function or a
//! class, as on LeetCode. The *driver* is verdikt's own Java code, which starts both kinds of
//! solution.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use crate::language::builder::Builder;
use crate::language::cache::StagingFolder;
use crate::language::error::BuildResult;
use crate::language::request::{BuildPurpose, BuildRequest};
use crate::language::toolchain::{MinVersion, Tool, ToolSpec};
use crate::worker::{TEMPORARY_FOLDER, environment};

pub const JAVAC: ToolSpec = ToolSpec {
    section: "javac",
    variable: "VERDIKT_JAVAC",
    names: &["javac"],
    // Unlike `-version`, `-fullversion` starts no JVM, so it answers in milliseconds.
    version_arguments: &["-J-fullversion"],
    package: "a JDK, 17 or later",
    min_version: Some(MinVersion {
        pattern: r#"version "(?<version>(?<release>\d+)[^"]*)"#,
        release: 17,
    }),
};

pub const JAVA: ToolSpec = ToolSpec {
    section: "java",
    variable: "VERDIKT_JAVA",
    names: &["java"],
    version_arguments: &["-fullversion"],
    ..JAVAC
};

const ENABLE_PREVIEW: &str = "--enable-preview";

/// The flags with which a user can choose the Java release to compile for.
const RELEASE_FLAGS: [&str; 5] = ["--release", "--source", "-source", "--target", "-target"];

/// The flags for every JVM, including the one that runs the compiler.
const COMMON_JVM_FLAGS: [&str; 7] = [
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
];

const COMPILER_FLAGS: [&str; 6] = [
    "-J-XX:TieredStopAtLevel=1",
    "-J-Xss64m",
    "-encoding",
    "UTF-8",
    "-proc:none",
    "-nowarn",
];

/// The flags for a JVM that runs a user's program.
const PROGRAM_JVM_FLAGS: [&str; 6] = [
    "-DONLINE_JUDGE=true",
    // The JVM takes 12 ms to unwind 1 MB of stack. With a stack larger than these 64 MB, an
    // overflow would take so long that it would be judged as exceeding the time limit.
    "-Xss64m",
    // Without this, unwinding the stack takes five times as long, and uses gigabytes of memory.
    "-XX:StackReservedPages=0",
    // The driver keeps its buffers outside the heap, so that they do not count as the solution's
    // memory. This flag makes room for them.
    "-XX:MaxDirectMemorySize=8g",
    "-XX:-OmitStackTraceInFastThrow",
    // Without this, the JVM stops to generate code in the sixteenth call by reflection, and that
    // would count as the solution's time.
    "-Dsun.reflect.noInflation=true",
];

/// The further flags for a JVM that runs a whole program many times, and loads its classes again for
/// each run.
///
/// The JIT compilers keep their usual settings. With the simple compiler alone, a tiny input would
/// take less time, but a large input could exceed a time limit that it meets in a new JVM.
pub const WARM_JVM_FLAGS: [&str; 5] = [
    // These two flags let the JVM accept the third one without a warning, which would look like
    // text that the program has printed.
    "-XX:-PrintWarnings",
    "-XX:+UnlockDiagnosticVMOptions",
    // The classes come from a compiler, so verifying them in each run would only cost time. The
    // verifier would also look for the class `Missing` too early: see `ClassPatcher.java`.
    "-XX:-BytecodeVerificationRemote",
    // Each run calls a newly loaded `main` once, so generating code for that call is a waste. The
    // first flag is for Java 17, and the second is for later releases.
    "-Dsun.reflect.noInflation=false",
    "-Djdk.reflect.useNativeAccessorOnly=true",
];

// The young generation, where the JVM puts new objects, gets an eighth of the memory limit, within
// these bounds.
const YOUNG_GENERATION_DIVISOR: u64 = 8;
const MIN_YOUNG_GENERATION_KB: u64 = 4 << 10;
const MAX_YOUNG_GENERATION_KB: u64 = 64 << 10;

/// The heap that the JVM gets in addition to the memory limit and the young generation.
const SPARE_HEAP_KB: u64 = 4 << 10;

/// The Java compiler and the JVM. The two may come from different releases of Java.
pub struct Jdk {
    pub javac: Arc<Tool>,
    java: Arc<Tool>,
    /// The flag that makes `javac` compile for the release of `java`, if `java` is the older one.
    pub release_flag: Option<String>,
}

impl Jdk {
    pub fn find(builder: &Builder) -> BuildResult<Self> {
        let javac = builder.tool(&JAVAC)?;
        let java = builder.tool(&JAVA)?;
        let mut release_flag = None;
        if java.release < javac.release {
            release_flag = Some(format!("--release={}", java.release));
        }
        Ok(Self {
            javac,
            java,
            release_flag,
        })
    }

    /// Returns the newest Java release whose features can be both compiled and run.
    pub fn release(&self) -> u32 {
        self.javac.release.min(self.java.release)
    }

    /// Returns whether a build gets Java's preview features.
    ///
    /// LeetCode enables them, so functions and classes get them. Contest sites do not, so whole
    /// programs do not get them. A JDK allows them only in code that is compiled for the compiler's
    /// own release and then runs on that release.
    fn enables_preview(&self, request: &BuildRequest) -> bool {
        let user_chose_release = self
            .javac
            .user_arguments()
            .iter()
            .any(|argument| RELEASE_FLAGS.iter().any(|flag| argument.starts_with(flag)));
        let is_same_release = self.javac.release == self.java.release;
        !request.is_whole_program() && is_same_release && !user_chose_release
    }

    /// Returns the compiler flags that depend on the request.
    pub fn compile_flags(&self, request: &BuildRequest) -> Vec<String> {
        let debug_information = match request.purpose {
            BuildPurpose::Debugging => "-g",
            _ => "-g:source,lines",
        };
        let mut flags = vec![debug_information.to_owned()];
        if self.enables_preview(request) {
            flags.push(ENABLE_PREVIEW.to_owned());
            flags.push("--source".to_owned());
            flags.push(self.javac.release.to_string());
        }
        flags
    }

    /// Compiles `files`, which are in the folder of a build in progress, and puts the classes in
    /// that folder. Each file is given as its name and its text.
    pub fn compile(
        &self,
        staging: &StagingFolder,
        files: &[(&str, &str)],
        class_path: &Path,
        extra_flags: &[String],
    ) -> BuildResult<()> {
        // `-J` passes a flag on to the JVM that runs the compiler.
        let mut flags = COMMON_JVM_FLAGS.map(|flag| format!("-J{flag}")).to_vec();
        flags.extend(COMPILER_FLAGS.map(String::from));
        if let Some(flag) = &self.release_flag {
            flags.push(flag.clone());
        }
        let mut command = environment::command(&self.javac.command_line(&flags));
        command.arg("-cp").arg(class_path);
        // The empty source path stops `javac` from looking for more source files in the class path.
        command.args(["-sourcepath", ""]);
        command.arg("-d").arg(staging.folder);
        command.args(extra_flags);
        command.args(files.iter().map(|(name, _)| staging.path(name)));
        staging.run_compiler(command)?;
        Ok(())
    }

    /// Returns the start of the command that runs a program: `java` and its flags. The
    /// `extra_flags` override the usual flags, and the user's own flags override both.
    pub fn java_command_line(&self, request: &BuildRequest, extra_flags: &[&str]) -> Vec<OsString> {
        let mut flags = COMMON_JVM_FLAGS.map(String::from).to_vec();
        flags.extend(PROGRAM_JVM_FLAGS.map(String::from));
        if request.purpose == BuildPurpose::Timing {
            flags.push("-Dverdikt.timing=true".to_owned());
        }
        if request.sanitizes {
            // Java's run-time checks are its `assert` statements.
            flags.push("-ea".to_owned());
        }
        flags.extend(heap_flags(request.limits.memory_bytes));
        // The JVM ignores TMPDIR, so it is told about the temporary folder here. The sandbox does
        // not let it write anywhere else.
        flags.push(format!("-Djava.io.tmpdir={TEMPORARY_FOLDER}"));
        if self.enables_preview(request) {
            flags.push(ENABLE_PREVIEW.to_owned());
        }
        flags.extend(extra_flags.iter().map(|&flag| flag.to_owned()));
        self.java.command_line(&flags)
    }
}

/// Returns the flags that size the heap. The heap has two parts: the young generation and the old
/// one. The old generation alone has room for the whole memory limit, so that a single array of
/// that size fits.
fn heap_flags(memory_limit_bytes: u64) -> [String; 3] {
    let limit_kb = memory_limit_bytes / 1024;
    let young_kb = (limit_kb / YOUNG_GENERATION_DIVISOR)
        .clamp(MIN_YOUNG_GENERATION_KB, MAX_YOUNG_GENERATION_KB);
    let heap_kb = limit_kb + young_kb + SPARE_HEAP_KB;
    [
        format!("-Xms{heap_kb}k"),
        format!("-Xmx{heap_kb}k"),
        format!("-Xmn{young_kb}k"),
    ]
}
