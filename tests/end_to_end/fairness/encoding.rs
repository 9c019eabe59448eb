//! Only a byte-order mark means UTF-16.

use serde_json::json;

use crate::support::{DOUBLE, ECHO, Sandbox};

const PRINT_BYTES: &str = r#"use std::io::Read;
fn main() {
    for byte in std::io::stdin().bytes() {
        print!("{:02x} ", byte.unwrap());
    }
}"#;

#[test]
fn an_input_with_nul_bytes_is_passed_on_as_it_is() {
    let sandbox = Sandbox::stdio(json!({}), &[]);
    for (name, input, seen) in [
        ("1", &b"a\0b\0"[..], "61 00 62 00"),
        ("2", b"\0a\0b", "00 61 00 62"),
        ("3", b"a\0b", "61 00 62"),
        ("4", b"\0\0", "00 00"),
        ("marked", b"\xff\xfea\0b\0", "61 62"),
    ] {
        sandbox
            .write(&format!("cases/p/{name}.in"), input)
            .write(&format!("cases/p/{name}.out"), seen);
    }
    sandbox
        .solution("s.rs", PRINT_BYTES)
        .judge()
        .expect("s.rs", "AC AC AC AC AC");
}

#[test]
fn an_answer_with_nul_bytes_is_compared_as_it_is() {
    let sandbox = Sandbox::stdio(json!({}), &[]);
    sandbox
        .write("cases/p/1.in", "ab")
        .write("cases/p/1.out", "a\0b\0");
    sandbox
        .write("cases/p/2.in", "\u{feff}a\0b\0")
        .write("cases/p/2.out", "a\0b\0");
    sandbox
        .solution("s.rs", ECHO)
        .judge()
        .expect("s.rs", "WA AC");
}

#[test]
fn add_keeps_the_nul_bytes_of_a_folder_of_tests() {
    let sandbox = Sandbox::stdio(json!({}), &[]);
    sandbox
        .write("test/1.in", "a\0b\0")
        .write("test/1.out", "61 00 62 00");
    sandbox.run(&["add", "p", "test"]).expect(0, &[]);
    sandbox
        .solution("s.rs", PRINT_BYTES)
        .judge()
        .expect("s.rs", "AC");
}

#[test]
fn json_with_nul_bytes_is_to_be_saved_as_utf8() {
    for file in ["cases/p/c.jsonl", "cases/p/problem.json"] {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let sandbox = Sandbox::doubling();
            sandbox
                .rust("s.rs", DOUBLE)
                .write("cases/p/d.json", r#"{"input": [1], "expected": 2}"#);
            let unmarked: Vec<u8> = sandbox
                .read(file)
                .encode_utf16()
                .flat_map(to_bytes)
                .collect();
            sandbox
                .write(file, unmarked)
                .judge()
                .expect_error(&[file, "UTF-8"]);
        }
    }
}
