//! A verdict depends on the solution and the case, and on nothing else.

mod builds;
mod checkers;
mod encoding;
mod environment;
mod folders;
mod load;
mod machine;
mod memory;
mod nodes;
mod output;
mod printed_text;
mod stored_answers;

use crate::languages::Language;
use crate::support::Sandbox;

/// Saves the language's own of four texts, given for Rust, Java, C++ and Python. Returns its id.
fn submit(sandbox: &Sandbox, language: &Language, texts: [&str; 4]) -> String {
    let file = language.file("s");
    sandbox.solution(&file, language.choose(texts));
    file
}

/// Right solutions of [`Sandbox::doubling`].
const DOUBLING_FUNCTIONS: [&str; 4] = [
    "fn f(n: i32) -> i32 { n * 2 }",
    "class Solution { int f(int n) { return n * 2; } }",
    "int f(int n) { return n * 2; }",
    "def f(n):\n    return n * 2\n",
];

/// Whole programs that print `ok`.
const OK_PROGRAMS: [&str; 4] = [
    r#"fn main() { println!("ok") }"#,
    r#"class Main { public static void main(String[] words) { System.out.println("ok"); } }"#,
    "#include <cstdio>\nint main() { std::puts(\"ok\"); }",
    "print('ok')\n",
];
