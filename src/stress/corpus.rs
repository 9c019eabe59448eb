//! Chooses the inputs of new cases.

use std::collections::HashSet;
use std::time::Duration;

use fastrand::Rng;

use super::{Caveat, Finding, Plan, Search, Trouble};
use crate::error::{Diagnostics, Error, Result};
use crate::inputs::generate::Draw;
use crate::inputs::source::InputSource;
use crate::language::{BuildError, Builder, Job};
use crate::model::{Value, Verdict};
use crate::workspace::{Solution, Suite};

/// For each solution that is meant to fail.
const SEARCH_RUNS: u64 = 20_000;
const SEARCH_TIME: Duration = Duration::from_secs(5);
/// For a new input of one size. The later half of them take any size.
const TRIES: u64 = 60;
/// Further inputs are from the smaller half of the sizes, as large cases slow every test.
const MAX_STEPS: usize = 20;

pub struct Wanted {
    pub count: usize,
    pub seed: u64,
    pub max_size: usize,
}

pub struct NewInput<'a> {
    pub input: Vec<Value>,
    /// The id of a solution, meant to fail, that does.
    pub catches: Option<&'a str>,
}

/// At most `count` valid inputs that no stored case has: those that catch a solution, then the smallest to the largest.
/// A solution that is meant to fail is caught by holding it against `trusted`.
pub fn new_inputs<'a>(
    builder: &Builder,
    suite: &'a Suite,
    trusted: Option<&Solution>,
    Wanted {
        count,
        seed,
        max_size,
    }: Wanted,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<NewInput<'a>>> {
    let mut source = InputSource::build(builder, suite, max_size)?;
    diagnostics.warnings.extend(source.other_lines());
    let stored = suite.all_cases().flat_map(|case| suite.load(case));
    let mut known =
        HashSet::<_>::from_iter(stored.map(|data| Value::fingerprint_of_all(&data.input)));
    let mut is_new = |input: &Vec<Value>| known.insert(Value::fingerprint_of_all(input));
    let mut chosen = Vec::new();

    let can_be_caught = |solution: &&Solution| {
        solution
            .expects
            .as_ref()
            .is_some_and(|it| !it.allows(Verdict::CompileError))
    };
    for solution in suite.solutions().filter(can_be_caught) {
        let Some(trusted) = trusted else { break };
        if chosen.len() == count {
            break;
        }
        let plan = Plan {
            seed,
            wants_slowest: false,
            max_size,
            runs: SEARCH_RUNS,
            time: Some(SEARCH_TIME),
            shrink_time: SEARCH_TIME,
        };
        let caught = catch(builder, suite, trusted, solution, plan, diagnostics);
        if let Some(Some(new)) = diagnostics.keep(caught)
            && is_new(&new.input)
        {
            chosen.push(new);
        }
    }

    let mut random = Rng::with_seed(seed);
    for share in shares(count - chosen.len(), &mut random) {
        let mut found = None;
        for tried in 0..TRIES {
            let share = if tried < TRIES / 2 {
                share
            } else {
                random.f64()
            };
            let draw = Draw {
                seed: random.u64(..1 << 31),
                scale: source.scale_at(share),
                is_variation: false,
            };
            found = source.inputs(&[draw])?.into_iter().find(&mut is_new);
            if found.is_some() {
                break;
            }
        }
        chosen.extend(found.map(|input| NewInput {
            input,
            catches: None,
        }));
    }
    if chosen.is_empty() && source.refused == source.drawn {
        return Err(source.shortage());
    }
    if chosen.len() < count {
        let message = format!(
            "only {} of the {count} inputs asked for could be found; there may be no others",
            chosen.len()
        );
        diagnostics
            .warnings
            .push(Error::at(suite.folder(), message));
    }
    Ok(chosen)
}

/// How far each input is on the way from the smallest to the largest.
fn shares(count: usize, random: &mut Rng) -> Vec<f64> {
    let steps = count.min(MAX_STEPS);
    let mut shares = Vec::from_iter((0..steps).map(|step| step as f64 / (steps.max(2) - 1) as f64));
    shares.extend((steps..count).map(|_| random.f64() / 2.0));
    shares.sort_by(f64::total_cmp);
    shares
}

/// An input on which `wrong` fails. If `trusted` fails first, it is that input instead, so that the failure is
/// shown when the solutions are asked for their answers.
fn catch<'a>(
    builder: &Builder,
    suite: &Suite,
    trusted: &Solution,
    wrong: &'a Solution,
    plan: Plan,
    diagnostics: &mut Diagnostics,
) -> Result<Option<NewInput<'a>>> {
    let mut warn_uncaught = |reason: &str| {
        let message = format!("no new case catches {}: {reason}", wrong.id);
        diagnostics
            .warnings
            .push(Error::at(&wrong.source.path, message));
    };
    let mut members = Vec::new();
    for solution in [trusted, wrong] {
        match builder.build(&Job::judging(&solution.source, &suite.problem)) {
            Ok(program) => members.push((solution, program)),
            Err(BuildError::Error(error)) => return Err(error),
            Err(BuildError::Unavailable(reason)) => warn_uncaught(&reason),
            Err(BuildError::Rejected(_)) => {
                warn_uncaught(&format!("{} does not compile", solution.id))
            }
        }
    }
    if members.len() < 2 {
        return Ok(None);
    }
    let finding = Search::build(builder, suite, members, plan)?.run(&|_| {})?;
    let Finding::Counterexample {
        attempt, caveat, ..
    } = finding
    else {
        warn_uncaught("the search found nothing; `verdikt stress` can search for longer");
        return Ok(None);
    };
    let has_trusted_failed = matches!(
        attempt.trouble,
        Some(Trouble::Fault { who: 0, .. } | Trouble::Invalid { who: 0 } | Trouble::NoAnswer)
    );
    if has_trusted_failed {
        warn_uncaught(&format!(
            "the search ended early, because {}",
            attempt.headline(&[trusted, wrong])
        ));
        return Ok(Some(NewInput {
            input: attempt.input,
            catches: None,
        }));
    }
    if caveat == Some(Caveat::PassesAlone) {
        warn_uncaught(&format!(
            "{} only after other inputs",
            attempt.headline(&[trusted, wrong])
        ));
        return Ok(None);
    }
    Ok(Some(NewInput {
        input: attempt.input,
        catches: Some(&wrong.id),
    }))
}
