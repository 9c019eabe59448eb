//! Writes the skeleton of a whole Python program, which is one that reads its input as text.
//!
//! Each skeleton has one function for the user to fill in, and a `main` that calls it. If the problem
//! has a `format`, `main` reads each test of the input, and passes its values to that function.
//! Otherwise `main` passes the words of the whole input.

use super::reader::{READ_UP_TO, ReaderWriter};
use crate::format::Format;
use crate::language::skeleton::{ProgramRequest, ProgramTexts, StreamTexts};
use crate::model::FileRole;
use crate::words::{has_word, indent};

/// Besides the `@` words that [`ProgramTexts`] replaces in every language, these texts have
/// `@PARAMS@` for the input's values, `@CALL@` for the statements that read them and call the user's
/// function, and `@READ_UP_TO@` for a function that those statements may need.
const PROGRAMS: ProgramTexts = ProgramTexts {
    solution: r#"import sys
from collections import deque


def solve(@PARAMS@) -> None:
    raise NotImplementedError


@READ_UP_TO@def main() -> None:
    words = deque(@INPUT@.read().split())
@OUTPUT@@CALL@

if __name__ == "__main__":
    main()
"#,
    checker: r#"import sys
from collections import deque
from typing import NoReturn


def check(@PARAMS@, output: deque[str], answer: deque[str]) -> None:
    # Take the words of `output` and `answer` with `read_word` and `read_int`.
    # An output that has words left over at the end is rejected.
    raise NotImplementedError


def reject(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(@REJECTED@)


def read_word(words: deque[str]) -> str:
    if not words:
        reject("the output ends too early")
    return words.popleft()


def read_int(words: deque[str]) -> int:
    word = read_word(words)
    try:
        return int(word)
    except ValueError:
        reject(f"{word[:40]!r} is not a whole number")


@READ_UP_TO@def main() -> None:
    words = deque(open(@INPUT_PATH@).read().split())
    output = deque(open(@OUTPUT_PATH@, errors="replace").read().split())
    answer = deque(open(@ANSWER_PATH@).read().split())
@CALL@    if output:
        reject(f"the output has {output[0][:40]!r} after its end")
    sys.exit(@ACCEPTED@)


main()
"#,
    validator: r#"import sys
from collections import deque
from typing import NoReturn


def validate(@PARAMS@) -> None:
    raise NotImplementedError


def reject(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(@REJECTED@)


@READ_UP_TO@def main() -> None:
    words = deque(sys.stdin.read().split())
@CALL@    sys.exit(@ACCEPTED@)


main()
"#,
    generator: r#"import random
import sys


def generate(size: int) -> None:
    # The module `random` is seeded already.
    raise NotImplementedError


random.seed(int(sys.argv[1]))
generate(int(sys.argv[2]))
"#,
    input: StreamTexts {
        standard: "sys.stdin",
        file: r#"open("@NAME@")"#,
    },
    output: StreamTexts {
        standard: "",
        file: "    sys.stdout = open(\"@NAME@\", \"w\")\n",
    },
    argument: |number| format!("sys.argv[{number}]"),
};

/// An interactive solution cannot wait for the whole input, as the usual skeleton does.
const INTERACTIVE_SOLUTION: &str = r#"def solve() -> None:
    # Read a line with `input()`, and send one with `print(..., flush=True)`.
    raise NotImplementedError


if __name__ == "__main__":
    solve()
"#;

/// The code that gives the input to the user's function.
struct InputCode {
    params: String,
    /// The statements that read the input and call the function, without indentation.
    statements: String,
}

pub fn write(request: &ProgramRequest) -> String {
    if request.is_interactive && request.role.is_solution() {
        return INTERACTIVE_SOLUTION.to_owned();
    }
    let code = request
        .format
        .and_then(|format| read_format(format, request.role))
        .unwrap_or_else(|| InputCode {
            params: "words: deque[str]".to_owned(),
            statements: call(request.role, "words"),
        });
    let mut read_up_to = String::new();
    if has_word(&code.statements, "read_up_to") {
        read_up_to = format!("{READ_UP_TO}\n\n");
    }
    // The statements can have any text from the format in them, so they are put in last.
    PROGRAMS
        .fill(request)
        .replace("@READ_UP_TO@", &read_up_to)
        .replace("@PARAMS@", &code.params)
        .replace("@CALL@", &indent(&code.statements, 4))
}

/// Returns the code that reads each test of an input, or `None` if the format cannot be read.
fn read_format(format: &Format, role: FileRole) -> Option<InputCode> {
    let writer = ReaderWriter::new(format);
    let mut statements = writer.statements(&format.read_steps()?);
    statements += &call(role, &writer.arguments());
    if format.test_count.is_some() {
        let body = indent(&statements, 4);
        statements = format!("for _ in range(int(words.popleft())):\n{body}");
    }
    Some(InputCode {
        params: writer.params(),
        statements,
    })
}

/// Returns the statement that calls the user's function with the input's values.
fn call(role: FileRole, arguments: &str) -> String {
    match role {
        FileRole::Checker => format!("check({arguments}, output, answer)\n"),
        FileRole::Validator => format!("validate({arguments})\n"),
        _ => format!("solve({arguments})\n"),
    }
}
