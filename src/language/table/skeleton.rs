//! The code that `verdikt scaffold` writes in C, Go, JavaScript and Kotlin. Such a *skeleton* is a
//! whole program that stops with an error where the user's code goes.

use crate::language::skeleton::{ProgramRequest, ProgramTexts, Skeletons, StreamTexts};

pub const C: ProgramTexts = ProgramTexts {
    solution: r#"#include <stdio.h>
#include <stdlib.h>

int main(void) {
@INPUT@@OUTPUT@    abort(); // Not implemented.
}
"#,
    checker: r#"#include <stdio.h>
#include <stdlib.h>

void reject(const char *reason) {
    fprintf(stderr, "%s\n", reason);
    exit(@REJECTED@);
}

void check(FILE *input, FILE *output, FILE *answer) {
    abort(); // Not implemented.
}

int main(int argc, char **argv) {
    check(fopen(@INPUT_PATH@, "r"), fopen(@OUTPUT_PATH@, "r"), fopen(@ANSWER_PATH@, "r"));
    return @ACCEPTED@;
}
"#,
    validator: r#"#include <stdio.h>
#include <stdlib.h>

void reject(const char *reason) {
    fprintf(stderr, "%s\n", reason);
    exit(@REJECTED@);
}

void validate(FILE *input) {
    abort(); // Not implemented.
}

int main(void) {
    validate(stdin);
    return @ACCEPTED@;
}
"#,
    generator: r#"#include <stdio.h>
#include <stdlib.h>

// `rand()` is seeded already.
void generate(int size) {
    abort(); // Not implemented.
}

int main(int argc, char **argv) {
    srand(strtoull(argv[1], NULL, 10));
    generate(atoi(argv[2]));
}
"#,
    input: StreamTexts {
        standard: "",
        file: "    freopen(\"@NAME@\", \"r\", stdin);\n",
    },
    output: StreamTexts {
        standard: "",
        file: "    freopen(\"@NAME@\", \"w\", stdout);\n",
    },
    argument: |number| format!("argv[{number}]"),
};

// Go refuses an import that is not used, so the user has to add `fmt` where a skeleton lacks it.
pub const GO: ProgramTexts = ProgramTexts {
    solution: r#"package main

import (
	"bufio"
	"os"
)

func solve(input *bufio.Reader, output *bufio.Writer) {
	panic("not implemented")
}

func main() {
@INPUT@@OUTPUT@	output := bufio.NewWriter(os.Stdout)
	solve(bufio.NewReader(os.Stdin), output)
	output.Flush()
}
"#,
    checker: r#"package main

import (
	"bufio"
	"fmt"
	"os"
)

func reject(reason string) {
	fmt.Fprintln(os.Stderr, reason)
	os.Exit(@REJECTED@)
}

func check(input, output, answer *bufio.Reader) {
	panic("not implemented")
}

func open(path string) *bufio.Reader {
	file, err := os.Open(path)
	if err != nil {
		panic(err)
	}
	return bufio.NewReader(file)
}

func main() {
	// A panic would exit with status 2, which means that the output is wrong.
	defer func() {
		fmt.Fprintln(os.Stderr, "the checker panicked:", recover())
		os.Exit(3)
	}()
	check(open(@INPUT_PATH@), open(@OUTPUT_PATH@), open(@ANSWER_PATH@))
	os.Exit(@ACCEPTED@)
}
"#,
    validator: r#"package main

import (
	"bufio"
	"fmt"
	"os"
)

func reject(reason string) {
	fmt.Fprintln(os.Stderr, reason)
	os.Exit(@REJECTED@)
}

func validate(input *bufio.Reader) {
	panic("not implemented")
}

func main() {
	validate(bufio.NewReader(os.Stdin))
	os.Exit(@ACCEPTED@)
}
"#,
    generator: r#"package main

import (
	"math/rand"
	"os"
	"strconv"
)

func generate(random *rand.Rand, size int) {
	panic("not implemented")
}

func main() {
	seed, _ := strconv.ParseInt(os.Args[1], 10, 64)
	size, _ := strconv.Atoi(os.Args[2])
	generate(rand.New(rand.NewSource(seed)), size)
}
"#,
    input: StreamTexts {
        standard: "",
        file: "\tos.Stdin, _ = os.Open(\"@NAME@\")\n",
    },
    output: StreamTexts {
        standard: "",
        file: "\tos.Stdout, _ = os.Create(\"@NAME@\")\n",
    },
    argument: |number| format!("os.Args[{number}]"),
};

pub const KOTLIN: ProgramTexts = ProgramTexts {
    solution: r#"import java.io.*

fun solve(input: BufferedReader, output: PrintWriter) {
    TODO()
}

fun main() {
    val output = PrintWriter(@OUTPUT@)
    solve(@INPUT@.bufferedReader(), output)
    output.flush()
}
"#,
    checker: r#"import java.io.File
import kotlin.system.exitProcess

fun reject(reason: String): Nothing {
    System.err.println(reason)
    exitProcess(@REJECTED@)
}

fun check(input: String, output: String, answer: String) {
    TODO()
}

fun read(path: String) = File(path).readText()

fun main(arguments: Array<String>) {
    check(read(@INPUT_PATH@), read(@OUTPUT_PATH@), read(@ANSWER_PATH@))
    exitProcess(@ACCEPTED@)
}
"#,
    validator: r#"import kotlin.system.exitProcess

fun reject(reason: String): Nothing {
    System.err.println(reason)
    exitProcess(@REJECTED@)
}

fun validate(input: String) {
    TODO()
}

fun main() {
    validate(System.`in`.bufferedReader().readText())
    exitProcess(@ACCEPTED@)
}
"#,
    generator: r#"import kotlin.random.Random

fun generate(random: Random, size: Int) {
    TODO()
}

fun main(arguments: Array<String>) {
    generate(Random(arguments[0].toLong()), arguments[1].toInt())
}
"#,
    input: StreamTexts {
        standard: "System.`in`",
        file: r#"File("@NAME@")"#,
    },
    output: StreamTexts {
        standard: "System.out",
        file: r#""@NAME@""#,
    },
    // Kotlin's arguments do not start with the name of the program.
    argument: |number| format!("arguments[{}]", number - 1),
};

const JAVASCRIPT: ProgramTexts = ProgramTexts {
    solution: r#"const fs = require("fs");

// `input` is the whole text of the input. Return the whole text of the output.
function solve(input) {
    throw new Error("not implemented");
}

const output = String(solve(fs.readFileSync(@INPUT@, "utf8")));
@OUTPUT@;
"#,
    checker: r#"const fs = require("fs");

function reject(reason) {
    console.error(reason);
    process.exit(@REJECTED@);
}

function check(input, output, answer) {
    throw new Error("not implemented");
}

const read = (path) => fs.readFileSync(path, "utf8");
check(read(@INPUT_PATH@), read(@OUTPUT_PATH@), read(@ANSWER_PATH@));
process.exit(@ACCEPTED@);
"#,
    validator: r#"const fs = require("fs");

function reject(reason) {
    console.error(reason);
    process.exit(@REJECTED@);
}

function validate(input) {
    throw new Error("not implemented");
}

validate(fs.readFileSync(0, "utf8"));
process.exit(@ACCEPTED@);
"#,
    generator: r#"// `random(low, high)` returns a whole number from `low` to `high`. Both ends are included.
function generate(random, size) {
    throw new Error("not implemented");
}

// `Math.random` takes no seed, so this is a linear congruential generator.
let state = BigInt(process.argv[2]);
function random(low, high) {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return low + Math.floor((Number(state >> 11n) / 2 ** 53) * (high - low + 1));
}

generate(random, Number(process.argv[3]));
"#,
    input: StreamTexts {
        standard: "0",
        file: r#""@NAME@""#,
    },
    output: StreamTexts {
        standard: "console.log(output.trimEnd())",
        file: r#"fs.writeFileSync("@NAME@", output)"#,
    },
    // The first two arguments are the paths of Node.js and of the script.
    argument: |number| format!("process.argv[{}]", number + 1),
};

/// An interactive solution cannot wait for the whole input, as the usual skeleton does.
const INTERACTIVE_JAVASCRIPT: &str = r#"const readline = require("readline");

// `await readLine()` gives the next line. `console.log` needs no flush.
async function solve(readLine) {
    throw new Error("not implemented");
}

const reader = readline.createInterface({ input: process.stdin });
const lines = reader[Symbol.asyncIterator]();
solve(async () => (await lines.next()).value).then(() => process.stdin.destroy());
"#;

pub struct JavaScriptSkeletons;

impl Skeletons for JavaScriptSkeletons {
    fn program(&self, request: &ProgramRequest) -> Result<String, String> {
        if request.extension == "mjs" {
            let message = "the JavaScript code that verdikt writes uses `require`, which a .mjs \
                           file does not have; pass `--language js`";
            return Err(message.to_owned());
        }
        if request.is_interactive && request.role.is_solution() {
            return Ok(INTERACTIVE_JAVASCRIPT.to_owned());
        }
        Ok(JAVASCRIPT.fill(request))
    }
}
