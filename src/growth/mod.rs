//! How solutions' time and memory grow with the input, and whether they survive the largest.

mod climb;
mod climber;
mod curve;
mod fit;

use std::fmt::Arguments;
use std::time::Duration;

use itertools::Itertools;

pub use climb::Found;
pub use curve::{Crossing, Curve, Gap};
pub use fit::Fit;

use self::climb::{Climb, Measurements};
use self::curve::Bounds;
use crate::bench::{self, Untimed};
use crate::error::{Diagnostics, Result};
use crate::inputs::Ladder;
use crate::judge::Referee;
use crate::language::{Builder, Built, Job, Purpose};
use crate::parallel;
use crate::stress::CrossCheck;
use crate::workspace::{Solution, Suite};

/// One problem's result.
pub struct Growth<'a> {
    pub suite: &'a Suite,
    pub ladder: Ladder<'a>,
    pub curves: Vec<Curve<'a>>,
    pub crossings: Vec<Crossing>,
    pub found: Vec<Found>,
    pub untimed: Vec<Untimed<'a>>,
}

impl<'a> Growth<'a> {
    /// Checks every entry on every stored case, and takes those that pass up the ladder.
    pub fn run(
        builder: &Builder,
        suite: &'a Suite,
        mut ladder: Ladder<'a>,
        budget: Duration,
        say: &dyn Fn(Arguments),
        diagnostics: &mut Diagnostics,
    ) -> Result<Self> {
        let say = &|text: Arguments| say(format_args!("{}: {text}", suite.problem.name));
        say(format_args!("checking answers"));
        let (passed, untimed) = bench::check(builder, suite, diagnostics);
        let solutions = passed
            .iter()
            .map(|judgement| &judgement.entry.solution)
            .collect_vec();
        if solutions.is_empty() {
            return Ok(Self {
                suite,
                ladder,
                curves: Vec::new(),
                crossings: Vec::new(),
                found: Vec::new(),
                untimed,
            });
        }

        say(format_args!("building for timing"));
        let timers = cross_check(builder, suite, &solutions, |job| Job {
            purpose: Purpose::Timing,
            checks_overflow: false,
            ..job
        })?;
        let weighers = cross_check(builder, suite, &solutions, |job| job)?;
        let Measurements {
            records,
            found,
            warnings,
        } = Climb::new(&mut ladder, timers, weighers, budget).run(suite, say)?;
        diagnostics.warnings.extend(warnings);
        if found.is_empty()
            && records
                .iter()
                .all(|record| record.points.is_empty() && record.overrun.is_none())
        {
            return Err(ladder.shortage());
        }

        let limit_nanoseconds = suite.problem.limits.time.as_nanos() as f64;
        let bounds = Bounds {
            size: ladder.size(),
            largest: ladder.largest,
            is_whole: ladder.is_whole,
            limit_nanoseconds,
            steepest: ladder.steepest(),
        };
        let curves = solutions
            .into_iter()
            .zip(records)
            .map(|(solution, record)| Curve::new(solution, record, bounds))
            .collect_vec();
        Ok(Self {
            suite,
            ladder,
            crossings: curve::crossings(&curves),
            curves,
            found,
            untimed,
        })
    }

    pub fn solutions(&self) -> Vec<&'a Solution> {
        self.curves.iter().map(|curve| curve.solution).collect()
    }

    pub fn has_failed(&self) -> bool {
        let mut verdicts = self.untimed.iter().filter_map(Untimed::verdict);
        verdicts.any(|verdict| verdict.is_failure())
            || !self.found.is_empty()
            || self.curves.iter().any(Curve::has_failed)
    }
}

fn cross_check<'a>(
    builder: &Builder,
    suite: &'a Suite,
    solutions: &[&'a Solution],
    adapt: fn(Job) -> Job,
) -> Built<CrossCheck<'a>> {
    let build = |&solution: &&'a Solution| {
        Ok((
            solution,
            builder.build(&adapt(Job::answering(&solution.source, &suite.problem)))?,
        ))
    };
    let members = parallel::map(solutions, parallel::cores(), build)
        .into_iter()
        .collect::<Built<_>>()?;
    Ok(CrossCheck::new(
        members,
        &suite.problem.interface,
        Referee::build(builder, suite)?,
    ))
}
