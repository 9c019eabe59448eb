//! Java programs that share a running JVM behave as in a new process.
//!
//! The unit tests in `src/language/java/tests.rs` compare the two kinds of run in detail.

use serde_json::json;

use crate::languages::{JAVA, KOTLIN};
use crate::support::Sandbox;

const RIGHT: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", 2 * text.trim().parse::<i32>().unwrap());
}"#;

// These two programs should double a number, but are wrong from 37 on. They are right below that
// only if `runs` starts at 0. Each run adds the JVM's command to the file at `LOG_PATH`.
const WRONG_JAVA: &str = r#"
import java.io.*;
class Main {
    static int runs;
    public static void main(String[] args) throws IOException {
        try (Writer log = new FileWriter(LOG_PATH, true)) {
            log.write(System.getProperty("sun.java.command") + "\n");
        }
        int n = new java.util.Scanner(System.in).nextInt();
        System.out.println(n < 37 ? 2 * n + runs++ : 0);
        System.exit(0);
    }
}"#;
const WRONG_KOTLIN: &str = r#"
var runs = 0
fun main() {
    java.io.FileOutputStream(LOG_PATH, true).write((System.getProperty("sun.java.command") + "\n").toByteArray())
    val (n) = readLine()!!.split(" ").map { it.toInt() }
    println(if (n < 37) 2 * n + runs++ else 0)
    kotlin.system.exitProcess(0)
}"#;

/// Checks that `stress` finds the bug with a shared JVM, and confirms the bug in a new JVM.
fn check_search(file_name: &str, program: &str) {
    let keys = json!({"format": ["n"], "constraints": ["1 <= n <= 1000"], "timeLimitMs": 20_000});
    let sandbox = Sandbox::stdio(keys, &[]);
    let log_path = format!("{:?}", sandbox.let_programs_write().absolute("log"));
    let report = sandbox
        .solution("right.rs", RIGHT)
        .solution(file_name, &program.replace("LOG_PATH", &log_path))
        .json(&["stress", "p", "--runs", "200", "--seed", "1"]);
    let finding = &report.document["counterexample"];
    assert_eq!(finding["answers"]["right.rs"], "74\n", "{report:#?}");
    assert_eq!(finding["passesAlone"], false);

    let log = sandbox.read("log");
    let warm_runs = log.matches("verdikt.WarmWorker").count();
    let fresh_runs = log.matches("verdikt.WholeProgram").count();
    assert!(warm_runs > 0 && fresh_runs > 0, "{log}");
}

#[test]
fn a_java_program_is_searched_warm_and_confirmed_fresh() {
    if !JAVA.is_missing() {
        check_search("wrong.java", WRONG_JAVA);
    }
}

#[test]
fn a_kotlin_program_is_searched_warm_and_confirmed_fresh() {
    if !KOTLIN.is_missing() {
        check_search("wrong.kt", WRONG_KOTLIN);
    }
}
