//! Measures how a solution's time and memory grow with the size of its input, and whether the
//! solution stays within the time limit on the largest input. This is `verdikt bench --growth`.
//!
//! # Terms
//!
//! - **n** is the size of an input, such as `nums.length`.
//! - [`GrowthInputs`] makes valid inputs at rising sizes, up to the largest that the constraints or
//!   the problem's generator allow. Each size is a **step**.
//! - A **shape** is a kind of input, such as random, sorted or all equal. A solution's time at a
//!   size is its time on the slowest shape.
//! - An **order** is a complexity class, such as `n log n`.
//! - A **projected** time is an estimate from the times on smaller inputs.
//!
//! # Method
//!
//! 1. Every solution is judged on the stored cases, and only those that pass go on.
//! 2. The solutions are timed on inputs of rising size while the budget lasts, then on many
//!    more shapes at one size, and then on the largest input (`schedule`). Their answers are
//!    compared with each other (`executor`).
//! 3. An order is fitted to each solution's times, and to its memory (`fit`).
//! 4. Each solution's times are compared with the time limit, and with the order that it claims in
//!    a comment such as `// verdikt: time O(n log n)` (`curve`).
//! 5. The sizes at which one solution overtakes another are found (`crossover`).
//!
//! For example, a solution may take 4 times as long whenever n doubles, and use up its share of the
//! budget at n = 12,500. Its order is `n^2`. It is then run once with the largest n, 200,000, where
//! it exceeds the time limit. It is reported as too slow, with a time projected from its curve.
//!
//! # Invariants
//!
//! - Every conclusion may be "cannot tell", which is `None` in the types here. That is neither a
//!   pass nor a failure.
//! - If the largest input can be made, "too slow" means that a real run exceeded the limit. A
//!   projection decides only if that input cannot be made, and only if it is far from the limit.
//! - Running out of time is a measurement. Any other failure, and any disagreement between two
//!   solutions, is reported as a counterexample.

mod crossover;
mod curve;
mod executor;
mod fit;
mod measurements;
mod schedule;
mod timings;

use std::fmt::Arguments;
use std::time::Duration;

pub use crossover::Crossover;
pub use curve::Curve;
pub use executor::GrowthCounterexample;
pub use fit::GrowthFit;
pub use measurements::MissingEvidence;

use self::crossover::find_crossovers;
use self::curve::ProblemBounds;
use self::executor::Executor;
use self::measurements::Measurements;
use self::schedule::Scheduler;
use crate::bench::{self, UntimedSolution};
use crate::error::{Diagnostics, Result};
use crate::inputs::GrowthInputs;
use crate::language::Builder;
use crate::workspace::{Solution, Suite};

/// The result of `--growth` for one problem.
pub struct GrowthAnalysis<'a> {
    pub suite: &'a Suite,
    /// The source of the inputs. It also knows what n measures, and how large n can be.
    pub inputs: GrowthInputs<'a>,
    /// One curve for each solution that passed the stored cases.
    pub curves: Vec<Curve<'a>>,
    pub crossovers: Vec<Crossover>,
    pub counterexamples: Vec<GrowthCounterexample>,
    /// The solutions that did not pass the stored cases.
    pub untimed: Vec<UntimedSolution<'a>>,
}

impl<'a> GrowthAnalysis<'a> {
    /// Judges every solution on the stored cases, and measures those that pass. `inputs` makes the
    /// inputs for the measuring.
    pub fn run(
        builder: &Builder,
        suite: &'a Suite,
        inputs: GrowthInputs<'a>,
        budget: Duration,
        progress: &dyn Fn(Arguments),
        diagnostics: &mut Diagnostics,
    ) -> Result<Self> {
        let progress = &|text: Arguments| progress(format_args!("{}: {text}", suite.problem.name));
        progress(format_args!("checking answers"));
        let (passed, untimed) = bench::check_solutions(builder, suite, diagnostics);
        let solutions: Vec<_> = passed
            .iter()
            .map(|judgement| &judgement.entry.solution)
            .collect();
        let mut growth = Self {
            suite,
            inputs,
            curves: Vec::new(),
            crossovers: Vec::new(),
            counterexamples: Vec::new(),
            untimed,
        };
        if solutions.is_empty() {
            return Ok(growth);
        }

        progress(format_args!("building for timing"));
        let inputs = &mut growth.inputs;
        let mut executor = Executor::build(builder, suite, &solutions)?;
        let measurements = Scheduler::new(inputs, &mut executor, budget).run(progress)?;
        diagnostics.warnings.extend(executor.warnings(suite));
        growth.counterexamples = executor.into_counterexamples();
        if growth.counterexamples.is_empty() && measurements.iter().all(Measurements::is_empty) {
            // Nothing was measured, because no valid input could be made.
            return Err(inputs.shortage_error());
        }

        let bounds = ProblemBounds {
            size_name: inputs.size_name(),
            largest_n: inputs.max_n,
            can_make_largest_input: inputs.reaches_max_n,
            limit_nanoseconds: suite.problem.limits.time.as_nanos() as f64,
            max_size_exponent: inputs.max_size_exponent(),
        };
        for (solution, measurements) in solutions.into_iter().zip(measurements) {
            growth
                .curves
                .push(Curve::new(solution, measurements, bounds));
        }
        let points: Vec<_> = growth
            .curves
            .iter()
            .map(|curve| &curve.measurements.points[..])
            .collect();
        growth.crossovers = find_crossovers(&points);
        Ok(growth)
    }

    /// Returns the solutions that were measured. Crossovers and counterexamples refer to a solution
    /// by its index in this list.
    pub fn solutions(&self) -> Vec<&'a Solution> {
        self.curves.iter().map(|curve| curve.solution).collect()
    }

    /// Returns whether the command should exit with a failing status.
    pub fn has_failed(&self) -> bool {
        let mut verdicts = self.untimed.iter().filter_map(UntimedSolution::verdict);
        let has_failed_stored_case = verdicts.any(|verdict| verdict.is_failure());
        has_failed_stored_case
            || !self.counterexamples.is_empty()
            || self.curves.iter().any(Curve::has_failed)
    }
}
