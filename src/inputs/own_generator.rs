//! Inputs from a problem's own generator.

use itertools::Itertools;

use super::generate::{Draw, Scale};
use crate::error::Result;
use crate::json::{Node, decode_input};
use crate::judge::Helper;
use crate::language::{Builder, Built};
use crate::model::{Function, Param, Type, Value};
use crate::problem::Interface;
use crate::workspace::Suite;

/// What a generator is given for the largest inputs.
pub const FULL_SIZE: usize = 100;

/// Nothing if the problem has none.
pub fn build(
    builder: &Builder,
    Suite {
        problem, helpers, ..
    }: &Suite,
) -> Built<Option<Helper>> {
    let params = vec![
        Param::new("seed", Type::Long),
        Param::new("size", Type::Integer),
    ];
    let function = Function::new("generate", params, generated_type(&problem.interface));
    helpers
        .generator
        .as_ref()
        .map(|source| Helper::build(builder, problem, source, function))
        .transpose()
}

/// A program gets them as its arguments, after an empty standard input.
fn request(generator: &Helper, seed: u64, size: usize) -> Vec<Value> {
    match generator.is_program() {
        true => ["", &seed.to_string(), &size.to_string()]
            .map(Value::text)
            .to_vec(),
        false => vec![Value::Int(seed as i64), Value::Int(size as i64)],
    }
}

/// One for each draw.
pub fn inputs(
    generator: &mut Helper,
    interface: &Interface,
    draws: &[Draw],
    cap: usize,
) -> Result<Vec<Vec<Value>>> {
    let size = |draw: &Draw| match draw.scale {
        Scale::Tiny(size) | Scale::UpTo(size) | Scale::About(size) => size.min(FULL_SIZE),
        Scale::Longest | Scale::Full => FULL_SIZE,
    };
    let requests = draws
        .iter()
        .map(|draw| request(generator, draw.seed, size(draw).min(cap)))
        .collect_vec();
    let mut inputs = Vec::with_capacity(draws.len());
    for (request, reply) in requests.iter().zip(generator.replies(&requests)?) {
        let seed_and_size = &request[request.len() - 2..];
        let generated = generator.answer(seed_and_size, reply)?;
        if generator.is_program() && generated.as_bytes().is_empty() {
            require_some_output(generator)?;
        }
        let input = as_input(interface, generated);
        inputs.push(input.map_err(|fault| generator.error(seed_and_size, &fault, "correct it"))?);
    }
    Ok(inputs)
}

/// An empty input may be meant, but not from a generator that never prints any other.
fn require_some_output(generator: &mut Helper) -> Result<()> {
    for seed in 1..=10 {
        let request = request(generator, seed, FULL_SIZE);
        let reply = generator.runner.reply(&request)?;
        if !generator
            .answer(&request[1..], reply)?
            .as_bytes()
            .is_empty()
        {
            return Ok(());
        }
    }
    let first = request(generator, 1, FULL_SIZE);
    Err(generator.error(&first[1..], "it prints nothing", "make it print an input"))
}

fn generated_type(interface: &Interface) -> Type {
    let types = Helper::input_params(interface)
        .into_iter()
        .map(|param| param.ty);
    types
        .exactly_one()
        .unwrap_or_else(|several| Type::Tuple(several.collect()))
}

/// Goes through JSON, so that a generated input is held to all that a stored one is.
fn as_input(interface: &Interface, generated: Value) -> Result<Vec<Value>, String> {
    let text = match (interface.class(), generated.items()) {
        (Some(_), [operations, arguments]) => {
            format!(
                "[{operations}, [{}]]",
                arguments.items().iter().map(Value::as_str).join(", ")
            )
        }
        _ if interface.input_names().len() == 1 && !interface.is_stream() => {
            format!("[{generated}]")
        }
        _ => generated.to_string(),
    };
    let input = Node::parse(&text).and_then(|node| decode_input(node, interface));
    let input = input.map_err(|fault| {
        format!(
            "it made {}, which is no input ({})",
            generated.brief(80),
            fault.message
        )
    })?;
    interface.violation(&input).map_or(Ok(input), |broken| {
        Err(format!("it made an input in which {broken}"))
    })
}
