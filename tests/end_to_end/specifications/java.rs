//! Java as the contest judges run it.

use std::process::Command;

use serde_json::json;

use crate::languages::JAVA;
use crate::support::{Run, Sandbox, assert_has, tool};

#[test]
fn the_online_judge_property_is_set() {
    if JAVA.is_missing() {
        return;
    }
    let program = r#"class Main {
        public static void main(String[] words) { System.out.println(Boolean.getBoolean("ONLINE_JUDGE")); }
    }"#;
    Sandbox::stdio(json!({}), &[("", "true")])
        .solution("s.java", program)
        .judge()
        .expect("s.java", "AC");

    let function = r#"class Solution {
        int f(int n) { return System.getProperty("ONLINE_JUDGE") == null ? 0 : n * 2; }
    }"#;
    Sandbox::doubling()
        .solution("s.java", function)
        .judge()
        .expect("s.java", "AC AC AC");
}

fn major_version(query: &str) -> u32 {
    let run = Run::of(Command::new("sh").args(["-c", &format!("{query} 2>&1")]));
    let (_, version) = run.stdout.split_once("version \"").unwrap();
    let digits: String = version.chars().take_while(char::is_ascii_digit).collect();
    digits.parse().unwrap()
}

#[test]
fn a_program_without_a_class_runs_from_java_25_and_is_explained_before() {
    if JAVA.is_missing() {
        return;
    }
    let sandbox = Sandbox::stdio(json!({}), &[("4\n", "8"), ("x\n", "0")]);
    sandbox.solution(
        "bare.java",
        "void main() {\n    IO.println(2 * Integer.parseInt(IO.readln()));\n}\n",
    );
    // The record is not the main class, and `Scanner` needs no import.
    let with_members = "record Twice(int n) { int value() { return 2 * n; } }
        Scanner input = new Scanner(System.in);
        public static int unused() { return 0; }
        void main(String[] words) { System.out.println(new Twice(input.nextInt()).value()); }";
    let report = sandbox.solution("members.java", with_members).judge();

    let compiles = major_version(&format!(
        "{} -J-fullversion",
        tool("VERDIKT_JAVAC", "javac")
    ));
    let runs = major_version(&format!("{} -fullversion", tool("VERDIKT_JAVA", "java")));
    for file in ["bare.java", "members.java"] {
        if compiles.min(runs) >= 25 {
            assert_has(
                report.expect(file, "AC RE").message(file, 1),
                &[&format!("solutions/p/{file}:")],
            );
        } else {
            assert_has(report.expect(file, "CE").message(file, 0), &["Java 25"]);
        }
    }
}
