//! Contest statements, as `new` and `add` read them.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const HAY: &str = "\
Problem 1. Hay

Note: the time limit for this problem is 4s.

INPUT FORMAT (file hay.in):
Two numbers of bales.
OUTPUT FORMAT (file hay.out):
Their sum.
SAMPLE INPUT:
3 4
SAMPLE OUTPUT:
7
There are seven bales.
";

fn stored(sandbox: &Sandbox, file: &str) -> Value {
    serde_json::from_str(&sandbox.read(&format!("cases/p/{file}"))).unwrap()
}

#[test]
fn one_paste_makes_a_problem_that_can_be_judged() {
    let sandbox = Sandbox::new();
    sandbox
        .run_with_stdin(&["new", "p", "-"], HAY)
        .expect(0, &["added 1 case", "read timeLimitMs: 4000"]);
    let keys =
        json!({"io": "stdio", "timeLimitMs": 4000, "inputFile": "hay.in", "outputFile": "hay.out"});
    assert_eq!(stored(&sandbox, "problem.json"), keys);
    let program =
        "print(sum(map(int, open('hay.in').read().split())), file=open('hay.out', 'w'))\n";
    sandbox
        .solution("sum.py", program)
        .judge()
        .expect("sum.py", "AC");
}

#[test]
fn a_key_that_the_problem_has_is_kept_and_a_sample_is_stored_once() {
    let sandbox = Sandbox::stdio(json!({"timeLimitMs": 500}), &[("3 4\n", "7\n")]);
    let added = sandbox
        .write("hay.txt", HAY)
        .json(&["add", "p", "hay.txt"])
        .document;
    assert_eq!(added["differingKeys"], json!(["timeLimitMs"]));
    assert_eq!(added["addedKeys"], json!(["inputFile", "outputFile"]));
    assert_eq!(
        (&added["added"], &added["duplicates"][0]["line"]),
        (&json!([]), &json!(9))
    );
    assert_eq!(stored(&sandbox, "problem.json")["timeLimitMs"], 500);
    assert_eq!(
        sandbox.json(&["add", "p", "hay.txt"]).document["differingKeys"],
        json!(["timeLimitMs"])
    );
}

#[test]
fn an_article_gives_its_program_and_not_its_helper() {
    let article = "## Input\nA number.\n## Sample Input\n```cpp\n2\n```\n## Sample Output\n```cpp\n4\n```\n## Idea\n\
                   ```python\ndef twice(a: int, b: int) -> int:\n    return a + b\n```\n\
                   ```python\nprint(2 * int(input()))\n```\n";
    let sandbox = Sandbox::new();
    sandbox
        .write("a.md", article)
        .run(&["new", "p", "a.md"])
        .expect(0, &["added 1 case"]);
    sandbox.judge().expect("solution.py", "AC");
}

#[test]
fn a_statement_that_cannot_be_used_makes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", format!("This is an interactive problem.\n{HAY}"));
    sandbox
        .json(&["new", "p", "a.txt"])
        .expect_error(&["interactive"]);
    assert!(!sandbox.path("cases/p").exists());
}

#[test]
fn a_paste_and_two_programs_are_enough_to_find_and_shrink_a_bug() {
    let statement = "\
Problem Statement
How many of N frogs weigh at least K?
Constraints
1 ≤ N ≤ 2×10^5
1 ≤ K ≤ 10^9
1 ≤ A_i ≤ 10^9
All input values are integers.
Input
The input is given from Standard Input in the following format:
N K
A_1 A_2 … A_N
Output
Print the number.
Sample Input 1
3 5
4 9 7
Sample Output 1
2
";
    let program = "fn main() {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        let all: Vec<i64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
        println!(\"{}\", all[2..].iter().filter(|&&weight| weight >= all[1]).count());
    }";
    let sandbox = Sandbox::new();
    sandbox
        .run_with_stdin(&["new", "p", "-"], statement)
        .expect(0, &["read format", "read 3 constraints"]);
    sandbox
        .solution("right.rs", program)
        .solution("wrong.rs", &program.replace(">=", ">"));
    sandbox.judge().expect("wrong.rs", "AC");
    let found = sandbox.json(&["stress", "p", "--seed", "1"]);
    assert_eq!(
        (
            found.status,
            &found.document["counterexample"]["input"]["input"]
        ),
        (1, &json!("1 1\n1\n")),
        "{found:?}"
    );
}

/// Makes `p` from a statement whose input is one number, `N`.
fn new_with_rule(sandbox: &Sandbox, rule: &str) -> Run {
    let statement = format!(
        "Print it modulo 10^9+7.\nConstraints\n{rule}\nInput\nThe input is given in the following format:\nN\n\
         Output\nPrint it.\nSample Input 1\n3\nSample Output 1\n3\n"
    );
    sandbox.run_with_stdin(&["new", "p", "-"], statement)
}

#[test]
fn a_number_that_is_guessed_is_named_with_its_line() {
    for (written, read) in [
        ("105", "10^5"),
        ("2.10^5", "2 * 10^5"),
        ("100.000", "100000"),
        ("10k", "10000"),
    ] {
        let sandbox = Sandbox::new();
        new_with_rule(&sandbox, &format!("1 ≤ N ≤ {written}"))
            .expect(0, &["<stdin>:3", "was read as"]);
        assert_eq!(
            stored(&sandbox, "problem.json")["constraints"],
            json!([format!("1 <= N <= {read}")])
        );
    }
}

#[test]
fn a_bound_past_64_bits_is_not_capped_in_silence() {
    for rule in [
        r"$0 \le N < 2^{64}$",
        r"$-10^{30} \le N \le 9$",
        r"$|N| \le 2^{70}$",
    ] {
        let sandbox = Sandbox::new();
        new_with_rule(&sandbox, rule).expect(
            0,
            &["that its type `long` cannot hold", "`string` of digits"],
        );
        sandbox
            .solution("echo.py", "print(input())\n")
            .judge()
            .expect("echo.py", "AC");
    }
}
