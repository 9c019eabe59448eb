//! The table of built-in languages that can only be used for whole programs: C, Go, JavaScript and
//! Kotlin.
//!
//! A whole program reads stdin and writes stdout. To add a language, add an entry here.
//! `CommandLanguage` describes the fields. A tool's `section` and `variable` are the section of
//! `verdikt.toml` and the environment variable in which a user can choose another command for it.
//!
//! The commands have these placeholders:
//!
//! | Placeholder | Stands for |
//! |---|---|
//! | `{source}` | The copy of the source file in the build cache |
//! | `{folder}`, `{name}` | The folder and the file name of the user's original source file |
//! | `{build}`, `{exe}` | The folder in the cache that holds the build, and the executable in it |
//! | `{flags}` | The user's flags for the tool |
//! | `{memoryMb}`, `{heapMb}`, `{stackKb}` | The memory limit, and the parts of it for the heap and the stack |

use super::imports::ImportTracking;
use super::{CommandLanguage, RunMethod, skeleton};
use crate::language::java::{JAVA, JAVAC};
use crate::language::toolchain::ToolSpec;
use crate::language::{LanguageInfo, driver_files};
use crate::worker::Runtime;

pub static BUILT_IN: [CommandLanguage; 4] = [C, GO, JAVASCRIPT, KOTLIN];

/// The memory that Node.js needs for itself.
const NODE_BASE_BYTES: u64 = 64 << 20;

const DEFAULT_INFO: LanguageInfo = LanguageInfo {
    extensions: &[],
    import_extensions: &[],
    tools: &[],
    line_comment: "//",
    empty_program: "",
    is_rust: false,
};

const DEFAULTS: CommandLanguage = CommandLanguage {
    info: DEFAULT_INFO,
    support_files: &[],
    build_command: None,
    import_tracking: ImportTracking::GuessedFromNames,
    run_method: RunMethod::Command("{exe}", Runtime::NATIVE),
    add_line_directive: None,
    is_c: false,
    skeletons: None,
    config_line: None,
};

const C: CommandLanguage = CommandLanguage {
    info: LanguageInfo {
        extensions: &["c"],
        import_extensions: &["h"],
        empty_program: "int main(void) { return 0; }",
        tools: &[ToolSpec {
            section: "c",
            variable: "VERDIKT_CC",
            names: &["gcc", "clang"],
            version_arguments: &["--version"],
            package: "gcc or clang",
            min_version: None,
        }],
        ..DEFAULT_INFO
    },
    build_command: Some(
        "gcc -O2 -w -pthread -DONLINE_JUDGE -iquote {folder} -o {exe} {source} -lm {flags}",
    ),
    import_tracking: ImportTracking::C,
    is_c: true,
    skeletons: Some(&skeleton::C),
    ..DEFAULTS
};

const GO: CommandLanguage = CommandLanguage {
    info: LanguageInfo {
        extensions: &["go"],
        empty_program: "package main\nfunc main() {}",
        tools: &[ToolSpec {
            section: "go",
            variable: "VERDIKT_GO",
            names: &["go"],
            version_arguments: &["version"],
            package: "Go",
            min_version: None,
        }],
        ..DEFAULT_INFO
    },
    build_command: Some("go build -buildmode=exe -trimpath {flags} -o {exe} {source}"),
    import_tracking: ImportTracking::Go,
    add_line_directive: Some(add_go_line_directive),
    // Without a memory limit, Go's garbage collector lets the heap grow to twice the live data.
    run_method: RunMethod::Command("GOMEMLIMIT={heapMb}MiB {exe}", Runtime::NATIVE),
    skeletons: Some(&skeleton::GO),
    ..DEFAULTS
};

/// Puts a `//line` comment before a Go source, so that errors and panics show the user's own path.
fn add_go_line_directive(path: &str, text: &str) -> String {
    format!("//line {}:1:1\n{text}", path.replace('\n', " "))
}

const JAVASCRIPT: CommandLanguage = CommandLanguage {
    info: LanguageInfo {
        extensions: &["js", "cjs", "mjs"],
        import_extensions: &["js", "cjs", "mjs"],
        tools: &[ToolSpec {
            section: "javascript",
            variable: "VERDIKT_NODE",
            names: &["node", "nodejs"],
            version_arguments: &["--version"],
            package: "Node.js",
            min_version: None,
        }],
        ..DEFAULT_INFO
    },
    support_files: driver_files!["start.cjs"],
    // The build only checks the syntax. Both commands read the copy, and also get the original's
    // path, so that errors show that path and `require` finds the files beside it.
    build_command: Some("node {flags} {build}/start.cjs check {source} {folder}/{name}"),
    import_tracking: ImportTracking::LoadedAtRunTime,
    run_method: RunMethod::Command(
        "node --stack-size={stackKb} --max-old-space-size={memoryMb} {flags} \
         {build}/start.cjs run {source} {folder}/{name}",
        Runtime {
            is_interpreter: true,
            overhead_bytes: NODE_BASE_BYTES,
            aborts_when_out_of_memory: true,
            ..Runtime::NATIVE
        },
    ),
    skeletons: Some(&skeleton::JavaScriptSkeletons),
    ..DEFAULTS
};

const KOTLINC: ToolSpec = ToolSpec {
    section: "kotlin",
    variable: "VERDIKT_KOTLINC",
    names: &["kotlinc"],
    // kotlinc takes seconds to print its version, so verdikt does not ask for it. To notice an
    // upgrade, verdikt looks at the size and the modification time of the `kotlinc` file.
    version_arguments: &[],
    package: "Kotlin",
    min_version: None,
};

const KOTLIN: CommandLanguage = CommandLanguage {
    info: LanguageInfo {
        extensions: &["kt"],
        empty_program: "fun main() {}",
        tools: &[KOTLINC, JAVAC, JAVA],
        ..DEFAULT_INFO
    },
    build_command: Some(
        "kotlinc -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -nowarn -include-runtime {flags} \
         -d {build}/solution.jar {source}",
    ),
    import_tracking: ImportTracking::JvmClassPath,
    run_method: RunMethod::Jar("solution.jar"),
    skeletons: Some(&skeleton::KOTLIN),
    ..DEFAULTS
};
