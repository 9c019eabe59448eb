//! What becomes of a whole program's output when the program does not end well.

use serde_json::json;

use super::submit;
use crate::languages::Language;
use crate::support::{Sandbox, assert_has, in_languages};

in_languages!(endless_output_is_ole_though_failed_writes_are_ignored: rust java cpp python);
fn endless_output_is_ole_though_failed_writes_are_ignored(language: &Language) {
    let programs = [
        "use std::io::Write;\nfn main() { loop { let _ = std::io::stdout().write_all(&[b'x'; 50_000]); } }",
        r#"class Main {
            public static void main(String[] words) {
                String line = "x".repeat(50_000);
                while (true) System.out.println(line);
            }
        }"#,
        "#include <csignal>
        #include <cstdio>
        int main() {
            std::signal(SIGXFSZ, SIG_IGN);
            while (true) std::printf(\"%50000d\", 1);
        }",
        "while True:\n    try:\n        print('x' * 50_000)\n    except OSError:\n        pass",
    ];
    let sandbox = Sandbox::stdio(json!({"timeLimitMs": 10_000}), &[("", "")]);
    let file = submit(&sandbox, language, programs);
    sandbox.judge().expect(&file, "OLE");
}

/// Each prints and flushes, and then hangs on `h`, exits with 3 on `e`, or crashes.
const PRINT_THEN_FAIL: [&str; 4] = [
    r#"fn main() {
        println!("got to step {}", 6 * 7);
        match &*std::io::read_to_string(std::io::stdin()).unwrap() {
            "h" => loop { std::thread::park() },
            "e" => std::process::exit(3),
            _ => std::process::abort(),
        }
    }"#,
    r#"class Main {
        public static void main(String[] words) throws Exception {
            System.out.println("got to step " + 6 * 7);
            System.out.flush();
            int ending = System.in.read();
            if (ending == 'h') Thread.sleep(Long.MAX_VALUE);
            if (ending == 'e') System.exit(3);
            throw new IllegalStateException();
        }
    }"#,
    r#"#include <cstdio>
    #include <cstdlib>
    #include <unistd.h>
    int main() {
        std::printf("got to step %d\n", 6 * 7);
        std::fflush(stdout);
        int ending = std::getchar();
        if (ending == 'h') pause();
        if (ending == 'e') return 3;
        std::abort();
    }"#,
    "import sys, time
print('got to step', 6 * 7, flush=True)
ending = input()
if ending == 'h':
    time.sleep(1000)
if ending == 'e':
    sys.exit(3)
raise ValueError",
];

in_languages!(output_before_a_hang_is_shown: rust java cpp python);
fn output_before_a_hang_is_shown(language: &Language) {
    // The runtime must start and print within the limit.
    let limit_ms = language.choose([200, 1000, 200, 500]);
    let sandbox = Sandbox::stdio(json!({"timeLimitMs": limit_ms}), &[("h", "")]);
    let file = submit(&sandbox, language, PRINT_THEN_FAIL);
    assert_has(
        sandbox.judge().expect(&file, "TLE").message(&file, 0),
        &["got to step 42"],
    );
}

in_languages!(output_before_a_crash_is_shown: rust java cpp python);
fn output_before_a_crash_is_shown(language: &Language) {
    let sandbox = Sandbox::stdio(json!({"timeLimitMs": 20_000}), &[("e", ""), ("c", "")]);
    let file = submit(&sandbox, language, PRINT_THEN_FAIL);
    let report = sandbox.judge();
    report.expect(&file, "RE RE");
    for position in 0..2 {
        assert_has(report.message(&file, position), &["got to step 42"]);
    }
}
