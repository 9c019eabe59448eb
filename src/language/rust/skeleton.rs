//! The Rust code that `verdikt scaffold` writes. Such a *skeleton* has `todo!()` where the user's
//! code goes.

use heck::ToSnakeCase;

use super::supplied::uses_rc;
use crate::language::skeleton::{
    FunctionRequest, ProgramRequest, ProgramTexts, Skeletons, StreamTexts, class_conflict,
    param_names, unreserved,
};
use crate::model::{Function, Type};
use crate::words::indent;

/// The keywords, and `new`, which is the name of the constructor.
const RESERVED_WORDS: &str = "_ abstract as async await become box break const continue crate do \
    dyn else enum extern false final fn for gen if impl in let loop macro match mod move mut new \
    override priv pub ref return self static struct super trait true try type typeof unsafe \
    unsized use virtual where while yield";

const PROGRAMS: ProgramTexts = ProgramTexts {
    solution: r#"use std::io::{self, BufRead, Write};

/// `words` gives the words of the input, as in `let n: usize = words.next().unwrap().parse().unwrap()`.
fn solve(words: &mut impl Iterator<Item = String>, output: &mut impl Write) {
    todo!()
}

fn main() {
    let input = io::BufReader::new(@INPUT@);
    let mut words = input.lines().flat_map(|line| {
        let line = line.unwrap();
        let words: Vec<String> = line.split_whitespace().map(String::from).collect();
        words
    });
    let mut output = io::BufWriter::new(@OUTPUT@);
    solve(&mut words, &mut output);
    output.flush().unwrap();
}
"#,
    checker: r#"use std::{env, fs, process};

fn reject(reason: &str) -> ! {
    eprintln!("{reason}");
    process::exit(@REJECTED@);
}

fn check(input: &str, output: &str, answer: &str) {
    todo!()
}

fn read(path: &str) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned()
}

fn main() {
    let arguments: Vec<String> = env::args().collect();
    let input = read(@INPUT_PATH@);
    let output = read(@OUTPUT_PATH@);
    let answer = read(@ANSWER_PATH@);
    check(&input, &output, &answer);
    process::exit(@ACCEPTED@);
}
"#,
    validator: r#"use std::{io, process};

fn reject(reason: &str) -> ! {
    eprintln!("{reason}");
    process::exit(@REJECTED@);
}

fn validate(input: &str) {
    todo!()
}

fn main() {
    validate(&io::read_to_string(io::stdin()).unwrap());
    process::exit(@ACCEPTED@);
}
"#,
    generator: r#"use std::env;

/// `random(low, high)` returns a whole number from `low` to `high`. Both ends are included.
fn generate(random: &mut impl FnMut(i64, i64) -> i64, size: i64) {
    todo!()
}

fn main() {
    let arguments: Vec<String> = env::args().collect();
    let mut state: u64 = arguments[1].parse().unwrap();
    // This is the SplitMix64 generator.
    let mut random = |low: i64, high: i64| {
        state = state.wrapping_add(0x9e3779b97f4a7c15);
        let bits = (state ^ (state >> 30)).wrapping_mul(0xbf58476d1ce4e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d049bb133111eb);
        low + ((bits ^ (bits >> 31)) % (high.abs_diff(low) + 1)) as i64
    };
    generate(&mut random, arguments[2].parse().unwrap());
}
"#,
    input: StreamTexts {
        standard: "io::stdin()",
        file: r#"std::fs::File::open("@NAME@").unwrap()"#,
    },
    output: StreamTexts {
        standard: "io::stdout()",
        file: r#"std::fs::File::create("@NAME@").unwrap()"#,
    },
    argument: |number| format!("&arguments[{number}]"),
};

pub struct RustSkeletons;

impl Skeletons for RustSkeletons {
    fn program(&self, request: &ProgramRequest) -> Result<String, String> {
        Ok(PROGRAMS.fill(request))
    }

    fn functions(&self, request: &FunctionRequest) -> Option<String> {
        let mut definitions = Vec::new();
        if let Some(constructor) = request.constructor() {
            let params = params(request, constructor).join(", ");
            definitions.push(definition(&format!("new({params}) -> Self")));
        }
        for function in request.functions() {
            definitions.push(definition(&head(request, function)));
        }
        let definitions = definitions.join("\n");
        if !request.role.is_solution() {
            return Some(definitions);
        }
        let class = request.class_name();
        let block = format!("impl {class} {{\n{}}}\n", indent(&definitions, 4));
        if request.constructor().is_some() {
            Some(format!("struct {class} {{}}\n\n{block}"))
        } else {
            // verdikt and LeetCode both supply `struct Solution`.
            Some(block)
        }
    }

    fn identifier(&self, name: &str) -> String {
        let snake_case = name.to_snake_case();
        // A name that has only underscores has no snake case.
        let name = if snake_case.is_empty() {
            name
        } else {
            &snake_case
        };
        unreserved(name, RESERVED_WORDS)
    }

    fn template_conflict(&self, template: &str, class: &str) -> Option<String> {
        // The skeleton adds an `impl` to `Solution`, so the template may define that struct.
        if class == "Solution" {
            return None;
        }
        class_conflict(template, class)
    }
}

fn definition(head: &str) -> String {
    format!("pub fn {head} {{\n    todo!()\n}}\n")
}

/// Returns a function's name, parameters and result, such as `top(&mut self) -> i32`.
fn head(request: &FunctionRequest, function: &Function) -> String {
    let mut params = params(request, function);
    if request.constructor().is_some() {
        params.insert(0, "&mut self".to_owned());
    }
    let name = RustSkeletons.identifier(&function.name);
    let mut head = format!("{name}({})", params.join(", "));
    if function.returns != Type::Void {
        head += &format!(" -> {}", type_name(request, &function.returns));
    }
    head
}

fn params(request: &FunctionRequest, function: &Function) -> Vec<String> {
    let mut params = Vec::new();
    for (index, name) in param_names(function, &RustSkeletons).iter().enumerate() {
        let ty = type_name(request, &function.params[index].ty);
        let is_answer = function
            .in_place
            .is_some_and(|in_place| in_place.param == index);
        if is_answer {
            params.push(format!("{name}: &mut {ty}"));
        } else {
            params.push(format!("{name}: {ty}"));
        }
    }
    params
}

fn type_name(request: &FunctionRequest, ty: &Type) -> String {
    match ty {
        Type::Integer => "i32".to_owned(),
        Type::Long => "i64".to_owned(),
        Type::Double => "f64".to_owned(),
        Type::Boolean => "bool".to_owned(),
        Type::String => "String".to_owned(),
        Type::Character => "char".to_owned(),
        Type::Void => "()".to_owned(),
        Type::NestedInteger => request.name_of(ty),
        Type::Node(node) if uses_rc(node) => {
            format!("Option<Rc<RefCell<{}>>>", request.name_of(ty))
        }
        Type::Node(_) => format!("Option<Box<{}>>", request.name_of(ty)),
        Type::List(element) => format!("Vec<{}>", type_name(request, element)),
        Type::Tuple(parts) => {
            let parts: Vec<String> = parts.iter().map(|ty| type_name(request, ty)).collect();
            format!("({})", parts.join(", "))
        }
    }
}
