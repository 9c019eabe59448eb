//! A reproducible series of valid inputs, from the constraints or from the problem's generator.

use std::time::{Duration, Instant};

use fastrand::Rng;
use itertools::Itertools;

use super::generate::{Draw, Generator, MAX_MILLIONS_OF_VALUES, Scale};
use super::own_generator::{self, FULL_SIZE};
use super::repeats::Repeats;
use super::space::Space;
use super::vary::varied;
use crate::constraints::RuleId;
use crate::error::{Error, Result};
use crate::judge::{Helper, Validator};
use crate::language::{Builder, Built};
use crate::model::Value;
use crate::workspace::Suite;

const TINY_DRAWS: u64 = 120;
/// Each input of a stdin/stdout problem costs several processes, so a run has few.
const TINY_DRAWS_OF_PROGRAMS: u64 = 12;
/// Stored cases past these limits are not varied: each would cost as much as hundreds of small inputs.
const MAX_ORIGINALS: usize = 200;
const MAX_VALUES_OF_AN_ORIGINAL: usize = 2000;
const MAX_COMPARED_CASES: usize = 3;

pub struct InputSource<'a> {
    pub space: Space<'a>,
    suite: &'a Suite,
    generator: Option<Helper>,
    validator: Option<Validator<'a>>,
    pub cap: usize,
    /// An input that is still being made at this time is given up, and counts neither as drawn nor as refused.
    pub deadline: Option<Instant>,
    /// A draw of an ordinary size that takes longer is one that the rules make hopeless. It counts as refused.
    pub max_time_of_ordinary_draw: Option<Duration>,
    /// The inputs of the stored cases that are varied.
    originals: Vec<Vec<Value>>,
    tiny_draws: u64,
    /// Large inputs are slow, so the larger the largest is, the more seldom it comes.
    longest_every: u64,
    pub drawn: u64,
    pub refused: u64,
    seen: Repeats,
    /// How many valid inputs were the same as an earlier one.
    repeats: u64,
    /// What the validator said of the last input that it refused.
    last_objection: String,
    /// The rule that last kept an input from being made.
    obstacle: Option<RuleId>,
}

impl<'a> InputSource<'a> {
    pub fn build(builder: &Builder, suite: &'a Suite, cap: usize) -> Built<Self> {
        let problem = &suite.problem;
        let space = Space::of(suite);
        let (smallest, largest) = space.sizes;
        let refuse = |reason: &str| Err(Error::at(suite.folder(), reason).into());
        if suite.helpers.generator.is_none() && problem.interface.is_opaque() {
            return refuse(
                "a stdin/stdout problem has no constraints to draw from; give problem.json a `format` and \
                 `constraints`, or add generator.rs (or .py, .cpp, .java): a program that gets a seed and a size \
                 as arguments, and prints an input",
            );
        }
        if suite.helpers.generator.is_none() && smallest > MAX_MILLIONS_OF_VALUES * 1_000_000 {
            return refuse(&format!(
                "the smallest allowed input has over {MAX_MILLIONS_OF_VALUES} million values, which is the most \
                 that stress makes; lower the least lengths"
            ));
        }
        let (tiny_draws, longest_every) = match problem.interface.is_stream() {
            true if suite.helpers.generator.is_some() => {
                (TINY_DRAWS_OF_PROGRAMS, 2 * TINY_DRAWS_OF_PROGRAMS)
            }
            true => (
                3 * TINY_DRAWS_OF_PROGRAMS,
                (largest as u64 / 1000).clamp(50, 500),
            ),
            false => (TINY_DRAWS, (largest as u64 / 20).clamp(40, 2000)),
        };
        let mut source = Self {
            space,
            suite,
            generator: own_generator::build(builder, suite)?,
            validator: Validator::build(builder, suite)?,
            cap,
            deadline: None,
            max_time_of_ordinary_draw: None,
            tiny_draws,
            longest_every,
            drawn: 0,
            refused: 0,
            seen: Repeats::default(),
            repeats: 0,
            last_objection: String::new(),
            originals: Vec::new(),
            obstacle: None,
        };
        let (has_format, allows_edits) =
            (problem.interface.format.is_some(), source.allows_edits());
        let spread = suite
            .cases
            .iter()
            .step_by(suite.cases.len().div_ceil(MAX_ORIGINALS).max(1));
        for case in spread.filter(|_| has_format || allows_edits) {
            match suite.load(case) {
                Ok(data)
                    if allows_edits
                        && Value::size_of_all(&data.input) <= MAX_VALUES_OF_AN_ORIGINAL =>
                {
                    source.originals.push(data.into_owned().input)
                }
                // If a stored case does not fit, new inputs may be as wrong as the format.
                Err(misfit) if has_format => return Err(misfit.into()),
                _ => {}
            }
        }
        for case in suite
            .unanswered
            .iter()
            .filter(|_| has_format)
            .take(MAX_COMPARED_CASES)
        {
            suite.load(case)?;
        }
        Ok(source)
    }

    pub fn has_generator(&self) -> bool {
        self.generator.is_some()
    }

    pub fn is_past_deadline(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn deadline_of(&self, draw: Draw) -> Option<Instant> {
        let deadline = self.deadline?;
        match (draw.scale, self.max_time_of_ordinary_draw) {
            (Scale::UpTo(_), Some(max_time)) => Some(deadline.min(Instant::now() + max_time)),
            _ => Some(deadline),
        }
    }

    /// What only a generator knows to be valid may not be edited.
    pub fn allows_edits(&self) -> bool {
        let interface = self.space.interface;
        let knows_validity = self.validator.is_some() || interface.constraints.are_complete();
        !interface.is_opaque() && (self.generator.is_none() || knows_validity)
    }

    /// How many draws it takes to get one of the largest size.
    pub fn draws_to_longest(&self) -> u64 {
        self.tiny_draws.next_multiple_of(self.longest_every) + 1
    }

    pub fn refuses_most(&self) -> bool {
        self.refused > 100 && self.refused * 10 > self.drawn * 9
    }

    /// A warning, if most inputs were the same as an earlier one.
    pub fn repetition(&self) -> Option<Error> {
        let inputs = self.drawn - self.refused;
        let (path, cause) = match &self.suite.helpers.generator {
            Some(generator) => (
                generator.path.clone(),
                "check that the generator uses its seed",
            ),
            None => (self.suite.folder(), "the constraints may allow few others"),
        };
        let message = format!(
            "the inputs mostly repeat: {} of {inputs} were different; {cause}",
            inputs - self.repeats
        );
        (inputs >= 10 && 2 * self.repeats > inputs).then(|| Error::at(path, message))
    }

    /// A warning, if a stored case breaks its lines elsewhere than the inputs that are written by the format.
    pub fn other_lines(&self) -> Option<Error> {
        let (interface, remedy) = (
            self.space.interface,
            "new inputs have the lines of `format`, so correct that if it is wrong",
        );
        let format = interface.format.as_ref()?;
        self.suite
            .cases
            .iter()
            .take(MAX_COMPARED_CASES)
            .find_map(|case| {
                let misfit = format.misfit_of_lines(
                    interface
                        .text_of(&self.suite.load(case).ok()?.input)?
                        .as_str(),
                )?;
                Some(case.error(format!("{misfit}; {remedy}")))
            })
    }

    /// Why so few inputs are valid.
    pub fn shortage(&self) -> Error {
        let Self {
            suite,
            refused,
            drawn,
            last_objection,
            ..
        } = self;
        if *drawn == 0 && self.is_past_deadline() {
            return Error::at(
                suite.folder(),
                "the time ran out before one input was made; raise --time",
            );
        }
        let mut message = match self.validator {
            Some(_) => {
                format!("the validator rejects nearly everything ({refused} of {drawn} inputs); ")
            }
            None => {
                format!("{refused} of {drawn} tries gave no input that meets the constraints; ")
            }
        };
        message += match self.generator {
            Some(_) => "correct the validator, or the generator",
            None if self.validator.is_some() => "tighten the constraints, or write a generator",
            None => "relax them, or write a generator",
        };
        if let (Some(rule), None) = (self.obstacle, &self.validator) {
            message += &format!(
                "\nThe last try failed on {}",
                self.space.interface.constraints.rules[rule].source.quoted
            );
        }
        message.extend(
            (!last_objection.is_empty()).then(|| format!("\nIt last said:\n{last_objection}")),
        );
        if refused == drawn && self.is_past_deadline() {
            message += "\nThe time ran out, so a longer --time may also help";
        }
        Error::at(suite.folder(), message)
    }

    /// An edit of an input that meets the constraints and the cap; nothing if this try made none.
    pub fn variation(&self, input: &[Value], donor: &[Value], draw: Draw) -> Option<Vec<Value>> {
        let mut random = Rng::with_seed(draw.seed);
        let interface = self.space.interface;
        let (mut tests, donors) = (
            interface.tests_in(input).ok()?,
            interface.tests_in(donor).ok()?,
        );
        let chosen = draw.seed as usize;
        let (donor, position) = (
            &donors[chosen.checked_rem(donors.len())?],
            chosen.checked_rem(tests.len())?,
        );
        let edited = varied(&self.space, &tests[position], donor, &mut random);
        let mut generator =
            Generator::new(&self.space, random, draw.scale, self.cap).until(self.deadline_of(draw));
        tests[position] = generator.repaired(&edited, &tests[position])?.into();
        interface.input_of(tests)
    }

    fn made(&mut self, draw: Draw) -> Option<Vec<Value>> {
        let mut random = Rng::with_seed(draw.seed);
        if let (Some(original), Some(donor), true) = (
            random.choice(&self.originals),
            random.choice(&self.originals),
            draw.is_variation,
        ) {
            return self.variation(
                original,
                donor,
                Draw {
                    seed: random.u64(..),
                    ..draw
                },
            );
        }
        let mut generator =
            Generator::new(&self.space, random, draw.scale, self.cap).until(self.deadline_of(draw));
        let input = generator.whole_input();
        self.obstacle = generator
            .obstacle
            .filter(|_| input.is_none())
            .or(self.obstacle);
        input
    }

    /// The draw at a position in a run: tiny ones first, then mostly small ones with a long tail.
    pub fn draw(&self, run_seed: u64, position: u64) -> Draw {
        let mut random = Rng::with_seed(xxhash_rust::xxh3::xxh3_64_with_seed(
            &position.to_le_bytes(),
            run_seed,
        ));
        let scale = match position {
            _ if position < self.tiny_draws => {
                let is_past_empty = position >= self.tiny_draws.div_ceil(24);
                Scale::Tiny((4 * position / self.tiny_draws) as usize + usize::from(is_past_empty))
            }
            _ if position.is_multiple_of(self.longest_every) => Scale::Longest,
            _ => Scale::UpTo((4.0 / (1.0 - random.f64())) as usize),
        };
        let is_variation =
            matches!(scale, Scale::UpTo(_)) && random.usize(..4) == 0 && !self.originals.is_empty();
        // Any language's signed 32-bit integer holds it.
        Draw {
            seed: random.u64(..1 << 31),
            scale,
            is_variation,
        }
    }

    /// The scale that is a share of the way from the smallest input to the largest.
    pub fn scale_at(&self, share: f64) -> Scale {
        match self.generator {
            _ if share <= 0.0 => Scale::Tiny(0),
            _ if share >= 1.0 => Scale::Full,
            Some(_) => Scale::About((share * FULL_SIZE as f64) as usize),
            None => Scale::About(
                (self.space.longest().min(self.cap) as f64)
                    .powf(share)
                    .ceil() as usize,
            ),
        }
    }

    /// The valid inputs among these draws, in order.
    pub fn inputs(&mut self, draws: &[Draw]) -> Result<Vec<Vec<Value>>> {
        let is_generated = |draw: &Draw| !draw.is_variation;
        let mut from_generator = match &mut self.generator {
            Some(generator) => {
                let draws = draws.iter().copied().filter(is_generated).collect_vec();
                Some(
                    own_generator::inputs(generator, self.space.interface, &draws, self.cap)?
                        .into_iter(),
                )
            }
            None => None,
        };
        let mut inputs = Vec::with_capacity(draws.len());
        let mut drawn = 0;
        for &draw in draws {
            let input = match &mut from_generator {
                Some(inputs) if is_generated(&draw) => inputs.next(),
                _ => self.made(draw),
            };
            let input = input.and_then(|input| self.unless_repeated(input, draw));
            if input.is_none() && self.is_past_deadline() {
                break;
            }
            drawn += 1;
            inputs.extend(input);
        }
        let (inputs, are_new): (Vec<_>, Vec<_>) = inputs.into_iter().unzip();
        let are_valid = self.are_valid(&inputs)?;
        self.repeats += are_valid
            .iter()
            .zip(are_new)
            .filter(|&(&is_valid, is_new)| is_valid && !is_new)
            .count() as u64;
        let valid = inputs
            .into_iter()
            .zip(are_valid)
            .filter_map(|(input, is_valid)| is_valid.then_some(input))
            .collect_vec();
        self.drawn += drawn;
        self.refused += drawn - valid.len() as u64;
        Ok(valid)
    }

    /// The input, or another in the place of a repeat; and whether that is new.
    fn unless_repeated(&mut self, input: Vec<Value>, draw: Draw) -> Option<(Vec<Value>, bool)> {
        let is_new = self.seen.is_new(&input);
        // Small inputs are soon all tried, and a slow solution's time is better spent on others.
        let (false, None, Scale::UpTo(spare)) = (is_new, &self.generator, draw.scale) else {
            return Some((input, is_new));
        };
        let random = Rng::with_seed(!draw.seed);
        let other = Generator::new(&self.space, random, Scale::UpTo(2 * spare), self.cap)
            .until(self.deadline_of(draw))
            .unusual_input()?;
        let is_new = self.seen.is_new(&other);
        Some((other, is_new))
    }

    /// Counts a try at an input that was made elsewhere, and keeps it if the validator accepts it.
    pub fn if_valid(&mut self, input: Option<Vec<Value>>) -> Result<Option<Vec<Value>>> {
        if input.is_none() && self.is_past_deadline() {
            return Ok(None);
        }
        let is_valid = input
            .as_ref()
            .map_or(Ok(false), |input| self.is_valid(input))?;
        self.drawn += 1;
        self.refused += u64::from(!is_valid);
        Ok(input.filter(|_| is_valid))
    }

    pub fn is_valid(&mut self, input: &[Value]) -> Result<bool> {
        Ok(self.are_valid(&[input])?[0])
    }

    /// Whether the validator accepts each.
    fn are_valid(&mut self, inputs: &[impl AsRef<[Value]>]) -> Result<Vec<bool>> {
        let Some(validator) = &mut self.validator else {
            return Ok(vec![true; inputs.len()]);
        };
        let objections = validator.objections(inputs)?;
        if let Some(said) = objections.iter().flatten().last() {
            self.last_objection.clone_from(said);
        }
        Ok(objections.iter().map(Option::is_none).collect())
    }
}
