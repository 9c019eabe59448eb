//! The whole-program languages that every workspace has.

use super::{Imports, Row, Run};
use crate::language::java::{JAVA, JAVAC};
use crate::language::toolchain::Wanted;
use crate::language::{Facts, driver_files};
use crate::worker::Runtime;

const FACTS: Facts = Facts {
    extensions: &[],
    imports: &[],
    tools: &[],
    comment: "//",
    empty_program: "",
    is_rust: false,
};
const USUAL: Row = Row {
    facts: FACTS,
    files: &[],
    build: None,
    imports: Imports::Unlisted,
    run: Run::Command("{exe}", Runtime::NATIVE),
    under_the_name: None,
    is_c: false,
    line: None,
};

pub static ROWS: &[Row] = &[
    Row {
        facts: Facts {
            extensions: &["c"],
            imports: &["h"],
            empty_program: "int main(void) { return 0; }",
            tools: &[Wanted {
                section: "c",
                variable: "VERDIKT_CC",
                candidates: &["gcc", "clang"],
                version_query: &["--version"],
                package: "gcc or clang",
                oldest: None,
            }],
            ..FACTS
        },
        build: Some(
            "gcc -O2 -w -pthread -DONLINE_JUDGE -iquote {folder} -o {exe} {source} -lm {flags}",
        ),
        imports: Imports::C,
        is_c: true,
        ..USUAL
    },
    Row {
        facts: Facts {
            extensions: &["go"],
            empty_program: "package main\nfunc main() {}",
            tools: &[Wanted {
                section: "go",
                variable: "VERDIKT_GO",
                candidates: &["go"],
                version_query: &["version"],
                package: "Go",
                oldest: None,
            }],
            ..FACTS
        },
        build: Some("go build -buildmode=exe -trimpath {flags} -o {exe} {source}"),
        imports: Imports::Go,
        under_the_name: Some(|path, text| {
            format!("//line {}:1:1\n{text}", path.replace('\n', " "))
        }),
        // Otherwise the collector lets garbage double the heap.
        run: Run::Command("GOMEMLIMIT={heapMb}MiB {exe}", Runtime::NATIVE),
        ..USUAL
    },
    Row {
        facts: Facts {
            extensions: &["js", "cjs", "mjs"],
            imports: &["js", "cjs", "mjs"],
            tools: &[Wanted {
                section: "javascript",
                variable: "VERDIKT_NODE",
                candidates: &["node", "nodejs"],
                version_query: &["--version"],
                package: "Node.js",
                oldest: None,
            }],
            ..FACTS
        },
        files: driver_files!["start.cjs"],
        build: Some("node {flags} {build}/start.cjs check {source} {folder}/{name}"),
        imports: Imports::AtRunTime,
        run: Run::Command(
            "node --stack-size={stackKb} --max-old-space-size={memoryMb} {flags} \
             {build}/start.cjs run {source} {folder}/{name}",
            Runtime {
                is_interpreter: true,
                own_bytes: 64 << 20,
                aborts_for_memory: true,
                ..Runtime::NATIVE
            },
        ),
        ..USUAL
    },
    Row {
        facts: Facts {
            extensions: &["kt"],
            empty_program: "fun main() {}",
            tools: &[
                Wanted {
                    section: "kotlin",
                    variable: "VERDIKT_KOTLINC",
                    candidates: &["kotlinc"],
                    // It takes seconds to say its version.
                    version_query: &[],
                    package: "Kotlin",
                    oldest: None,
                },
                JAVAC,
                JAVA,
            ],
            ..FACTS
        },
        build: Some(
            "kotlinc -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -nowarn -include-runtime {flags} \
             -d {build}/solution.jar {source}",
        ),
        imports: Imports::Jvm,
        run: Run::Jar("solution.jar"),
        ..USUAL
    },
];
