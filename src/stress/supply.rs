//! A reproducible series of valid inputs, from the constraints or from the problem's generator.

use fastrand::Rng;

use super::generate::{Generator, Scale, largest_size};
use super::space::Space;
use crate::error::{Error, Result};
use crate::json::{Layout, Node, decode_input};
use crate::judge::{Helper, Validator};
use crate::language::{Builder, Unbuilt};
use crate::model::{Function, Interface, Param, Type, Value};
use crate::workspace::Suite;

const TINY_DRAWS: u64 = 120;
/// Each input of a stdin/stdout problem costs several processes, so a run has few.
const TINY_DRAWS_OF_PROGRAMS: u64 = 12;
/// What a generator is given for the largest inputs.
const FULL_SIZE: usize = 100;

/// Everything that decides one input.
#[derive(Clone, Copy)]
pub struct Draw {
    pub seed: u64,
    pub scale: Scale,
}

pub struct Supply<'a> {
    pub space: &'a Space<'a>,
    generator: Option<Helper>,
    validator: Option<Validator<'a>>,
    cap: usize,
    tiny_draws: u64,
    /// Large inputs are slow, so the larger the largest is, the more seldom it comes.
    longest_every: u64,
    pub drawn: u64,
    pub refused: u64,
    /// What the validator said of the last input that it refused.
    last_objection: String,
}

impl<'a> Supply<'a> {
    pub fn build(
        builder: &Builder,
        suite: &'a Suite,
        space: &'a Space<'a>,
        cap: usize,
    ) -> Result<Self, Unbuilt> {
        let problem = &suite.problem;
        if matches!(problem.interface, Interface::Stdio) && suite.helpers.generator.is_none() {
            let remedy = "add generator.rs (or .py, .cpp, .java): a program that gets a seed and a size as arguments, and prints an input";
            return Err(Error::at(
                suite.folder(),
                format!("a stdin/stdout problem has no constraints to draw from; {remedy}"),
            )
            .into());
        }
        let params = vec![Param::new("seed", Type::Long), Param::new("size", Type::Integer)];
        let function = Function::new("generate", params, generated_type(&problem.interface));
        let generator =
            suite.helpers.generator.as_ref().map(|source| Helper::build(builder, problem, source, function));
        let (tiny_draws, longest_every) = match problem.interface {
            Interface::Stdio => (TINY_DRAWS_OF_PROGRAMS, 2 * TINY_DRAWS_OF_PROGRAMS),
            _ => (TINY_DRAWS, (largest_size(&problem.interface) as u64 / 20).clamp(40, 2000)),
        };
        Ok(Self {
            space,
            generator: generator.transpose()?,
            validator: Validator::build(builder, suite)?,
            cap,
            tiny_draws,
            longest_every,
            drawn: 0,
            refused: 0,
            last_objection: String::new(),
        })
    }

    /// Without a validator, only a generator knows which inputs are valid, so none may be edited.
    pub fn allows_edits(&self) -> bool {
        !matches!(self.space.interface, Interface::Stdio)
            && (self.generator.is_none() || self.validator.is_some())
    }

    /// How many draws it takes to get one of the largest size.
    pub fn draws_to_longest(&self) -> u64 {
        self.tiny_draws.next_multiple_of(self.longest_every) + 1
    }

    pub fn refuses_most(&self) -> bool {
        self.refused > 100 && self.refused * 10 > self.drawn * 9
    }

    /// Why so few inputs are valid.
    pub fn shortage(&self, suite: &Suite) -> Error {
        let Self { refused, drawn, last_objection, .. } = self;
        let message = if self.validator.is_none() {
            let remedy = "relax them, or write a generator";
            format!("{refused} of {drawn} tries gave no input that meets the constraints; {remedy}")
        } else {
            let remedy = match self.generator {
                Some(_) => "correct the validator, or the generator",
                None => "tighten the constraints, or write a generator",
            };
            let said = if last_objection.is_empty() { "" } else { "\nIt last said:\n" };
            format!(
                "the validator rejects nearly everything ({refused} of {drawn} inputs); {remedy}{said}{last_objection}"
            )
        };
        Error::at(suite.folder(), message)
    }

    pub fn has_generator(&self) -> bool {
        self.generator.is_some()
    }

    pub fn editor(&self, draw: Draw) -> Generator {
        Generator::new(Rng::with_seed(draw.seed), draw.scale, self.cap)
    }

    /// The draw at a position in a run: tiny ones first, then mostly small ones with a long tail.
    pub fn draw(&self, run_seed: u64, position: u64) -> Draw {
        let mut random =
            Rng::with_seed(xxhash_rust::xxh3::xxh3_64_with_seed(&position.to_le_bytes(), run_seed));
        let scale = match position {
            _ if position < self.tiny_draws => {
                let is_past_empty = position >= self.tiny_draws.div_ceil(24);
                Scale::Tiny((4 * position / self.tiny_draws) as usize + usize::from(is_past_empty))
            }
            _ if position.is_multiple_of(self.longest_every) => Scale::Longest,
            _ => Scale::UpTo((4.0 / (1.0 - random.f64())) as usize),
        };
        // Any language's signed 32-bit integer holds it.
        Draw { seed: random.u64(..1 << 31), scale }
    }

    /// The valid inputs among these draws, in order.
    pub fn inputs(&mut self, draws: &[Draw]) -> Result<Vec<Vec<Value>>> {
        let inputs = match self.generator.is_some() {
            true => self.generated(draws)?,
            false => draws.iter().filter_map(|&draw| self.editor(draw).input(self.space)).collect(),
        };
        let valid = self.valid(inputs)?;
        self.drawn += draws.len() as u64;
        self.refused += (draws.len() - valid.len()) as u64;
        Ok(valid)
    }

    /// Those that the validator accepts.
    pub fn valid(&mut self, inputs: Vec<Vec<Value>>) -> Result<Vec<Vec<Value>>> {
        let Some(validator) = &mut self.validator else { return Ok(inputs) };
        let objections = validator.objections(&inputs.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
        if let Some(said) = objections.iter().flatten().last() {
            self.last_objection.clone_from(said);
        }
        Ok(inputs
            .into_iter()
            .zip(objections)
            .filter(|(_, objection)| objection.is_none())
            .map(|(input, _)| input)
            .collect())
    }

    fn generated(&mut self, draws: &[Draw]) -> Result<Vec<Vec<Value>>> {
        let (space, cap) = (self.space, self.cap);
        let Some(generator) = &mut self.generator else { return Ok(Vec::new()) };
        let request = |draw: &Draw| {
            let size = match draw.scale {
                Scale::Tiny(size) | Scale::UpTo(size) => size,
                Scale::Longest => FULL_SIZE,
            };
            let numbers = [draw.seed as i64, size.min(FULL_SIZE).min(cap) as i64];
            match space.interface {
                Interface::Stdio => vec![
                    Value::text(""),
                    Value::text(numbers[0].to_string()),
                    Value::text(numbers[1].to_string()),
                ],
                _ => numbers.map(Value::Int).to_vec(),
            }
        };
        let requests: Vec<_> = draws.iter().map(request).collect();
        let mut inputs = Vec::with_capacity(draws.len());
        while inputs.len() < requests.len() {
            for reply in generator.call_some(requests[inputs.len()..].iter().map(Vec::as_slice))? {
                let request = &requests[inputs.len()];
                let seed_and_size = &request[request.len() - 2..];
                let generated = generator.answer(seed_and_size, reply)?;
                if matches!(space.interface, Interface::Stdio) && generated.as_str().is_empty() {
                    require_some_output(generator)?;
                }
                let input = as_input(space, generated);
                inputs.push(input.map_err(|fault| generator.error(seed_and_size, &fault, "correct it"))?);
            }
        }
        Ok(inputs)
    }
}

/// An empty input may be meant, but not from a generator that never prints any other.
fn require_some_output(generator: &mut Helper) -> Result<()> {
    let request = |seed: usize| ["", &seed.to_string(), &FULL_SIZE.to_string()].map(Value::text);
    for seed in 1..=10 {
        let reply = generator.call(&request(seed))?;
        if !generator.answer(&request(seed)[1..], reply)?.as_str().is_empty() {
            return Ok(());
        }
    }
    Err(generator.error(&request(1)[1..], "it prints nothing", "make it print an input"))
}

fn generated_type(interface: &Interface) -> Type {
    match &Helper::input_params(interface)[..] {
        [only] => only.ty.clone(),
        several => Type::Tuple(several.iter().map(|param| param.ty.clone()).collect()),
    }
}

/// Goes through JSON, so that a generated input is held to all that a stored one is.
fn as_input(space: &Space, generated: Value) -> Result<Vec<Value>, String> {
    let text = match (space.interface, &generated) {
        (Interface::Stdio, _) => generated.to_string(),
        (Interface::Class(_), Value::List(parts)) if parts.len() == 2 => {
            let arguments = parts[1].items().iter().map(|text| Layout::Atom(text.as_str().to_owned()));
            Layout::List(vec![Layout::from(&parts[0]), Layout::List(arguments.collect())]).one_line()
        }
        (interface, _) if interface.input_names().len() == 1 => format!("[{generated}]"),
        _ => generated.to_string(),
    };
    let input = Node::parse(&text).and_then(|node| decode_input(node, space.interface));
    let input = input.map_err(|misread| {
        format!("it made {}, which is no input ({})", generated.brief(80), misread.message)
    })?;
    space
        .interface
        .violation(&input)
        .map_or(Ok(input), |broken| Err(format!("it made an input in which {broken}")))
}
