//! Words that a program or a compiler prints are shown, and decide nothing.

use serde_json::json;

use super::submit;
use crate::languages::Language;
use crate::support::{Report, Sandbox, assert_has, in_languages};

/// What runtimes say when memory or the stack runs out.
const LAST_WORDS: [&str; 7] = [
    "MemoryError",
    "java.lang.OutOfMemoryError: Java heap space",
    "std::bad_alloc",
    "memory allocation of 8 bytes failed",
    "RecursionError",
    "java.lang.StackOverflowError",
    "thread 'main' has overflowed its stack",
];

fn program_given_last_words() -> Sandbox {
    Sandbox::stdio(json!({}), &LAST_WORDS.map(|words| (words, "")))
}

#[track_caller]
fn assert_plain_runtime_errors(report: &Report, file: &str) {
    report.expect(file, &LAST_WORDS.map(|_| "RE").join(" "));
    for position in 0..LAST_WORDS.len() {
        let message = report.message(file, position);
        assert!(!message.contains("stack overflow"), "{message}");
    }
}

in_languages!(a_program_that_prints_a_runtimes_words_has_only_exited: rust java cpp python);
fn a_program_that_prints_a_runtimes_words_has_only_exited(language: &Language) {
    let programs = [
        r#"fn main() {
            eprintln!("{}", std::io::read_to_string(std::io::stdin()).unwrap());
            std::process::exit(3)
        }"#,
        "class Main {
            public static void main(String[] words) {
                System.err.println(new java.util.Scanner(System.in).nextLine());
                System.exit(3);
            }
        }",
        "#include <iostream>\nint main() { std::cerr << std::cin.rdbuf() << '\\n'; return 3; }",
        "import sys\nprint(input(), file=sys.stderr)\nsys.exit(3)",
    ];
    let sandbox = program_given_last_words();
    let file = submit(&sandbox, language, programs);
    let report = sandbox.judge();
    assert_plain_runtime_errors(&report, &file);
    assert_has(report.message(&file, 0), &["status 3"]);
}

in_languages!(a_program_that_throws_a_runtimes_words_has_only_thrown: rust java cpp python);
fn a_program_that_throws_a_runtimes_words_has_only_thrown(language: &Language) {
    let programs = [
        r#"fn main() { panic!("{}", std::io::read_to_string(std::io::stdin()).unwrap()) }"#,
        "class Main {
            public static void main(String[] words) {
                throw new IllegalStateException(new java.util.Scanner(System.in).nextLine());
            }
        }",
        "#include <iostream>
        #include <stdexcept>
        int main() {
            std::string words;
            std::getline(std::cin, words);
            throw std::runtime_error(words);
        }",
        "raise ValueError(input())",
    ];
    let sandbox = program_given_last_words();
    let file = submit(&sandbox, language, programs);
    assert_plain_runtime_errors(&sandbox.judge(), &file);
}

in_languages!(a_function_that_prints_a_runtimes_words_has_only_exited: rust java cpp python);
fn a_function_that_prints_a_runtimes_words_has_only_exited(language: &Language) {
    let functions = [
        r#"fn f(words: String) -> i32 { println!("{words}"); std::process::exit(3) }"#,
        "class Solution { int f(String words) { System.out.println(words); System.exit(3); return 0; } }",
        "int f(string words) { cout << words << endl; exit(3); }",
        "import os\ndef f(words):\n    print(words)\n    os._exit(3)",
    ];
    let sandbox = Sandbox::new();
    sandbox.problem(&["words: string"], "integer", json!({}));
    sandbox.cases(&LAST_WORDS.map(|words| (json!([words]), json!(0))));
    let file = submit(&sandbox, language, functions);
    assert_plain_runtime_errors(&sandbox.judge(), &file);
}

in_languages!(an_allocation_that_really_fails_is_mle: rust java cpp python);
fn an_allocation_that_really_fails_is_mle(language: &Language) {
    let programs = [
        "fn main() { std::hint::black_box(vec![1_u8; 1 << 60]); }",
        "class Main {
            public static void main(String[] words) { System.out.println(new long[1 << 30].length); }
        }",
        "char* volatile kept; int main() { kept = new char[1ULL << 60]; }",
        "bytearray(1 << 60)",
    ];
    let sandbox = Sandbox::stdio(json!({}), &[("", "")]);
    let file = submit(&sandbox, language, programs);
    sandbox.judge().expect(&file, "MLE");
}

in_languages!(a_compile_error_may_quote_a_broken_machines_words: rust java cpp python);
fn a_compile_error_may_quote_a_broken_machines_words(language: &Language) {
    let phrases = [
        "internal compiler error",
        "No space left on device",
        "Cannot allocate memory",
        "linker `cc` not found",
    ];
    let mistake = language.choose([
        r#"compile_error!("WORDS");"#,
        r#"class CNUMBER { int n = "WORDS"; }"#,
        r#"#error "WORDS""#,
        "print('WORDS'))",
    ]);
    let main = language.choose(["fn main() {}", "", "int main() {}", ""]);
    // A compiler reports all the mistakes in a file, but Python reports only the first.
    let phrases_per_file = language.choose([4, 4, 4, 1]);
    let sandbox = Sandbox::stdio(json!({}), &[("", "")]);
    let file = language.file("s");
    for phrases in phrases.chunks(phrases_per_file) {
        let mut text = String::new();
        for (number, phrase) in phrases.iter().enumerate() {
            let line = mistake.replace("NUMBER", &number.to_string());
            text += &(line.replace("WORDS", phrase) + "\n");
        }
        let report = sandbox.solution(&file, &(text + main)).judge();
        assert_has(report.expect(&file, "CE").message(&file, 0), phrases);
    }
}
