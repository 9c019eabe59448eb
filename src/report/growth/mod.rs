//! The report of `verdikt bench --growth`, which says how each solution's time grows with the size
//! of the input, and whether the solution is fast enough for the largest input.
//!
//! The report has three forms: [`text`], [`json`] and [`html`]. This file has the table cells and
//! the sentences that they share. It uses these terms:
//!
//! - `n` is the size that grows, such as `nums.length`.
//! - A [`Curve`] holds one solution's times at each size, and what was concluded from them.
//! - [`GrowthInputs`] makes the inputs, and knows the largest size that the problem allows.
//! - A *shape* is a pattern of input, such as sorted or all equal.
//! - A *projected* time was not measured, but estimated from the times on smaller inputs.
//! - A *claim* is a comment in a solution that states its complexity, such as `O(n log n)`.

pub mod html;
pub mod json;
pub mod text;

use std::cmp::Reverse;

use super::table::{self, Column};
use super::{stress, units};
use crate::growth::{Crossover, Curve, GrowthAnalysis, GrowthFit, MissingEvidence};
use crate::inputs::{GrowthInputs, InputLabel};
use crate::model::{ComplexityClaim, Verdict};
use crate::words::shell_quote;

const UNKNOWN: &str = "cannot tell";
const MEASUREMENT_COLUMNS: [Column; 6] = [
    Column::left("time"),
    Column::left("log factor"),
    Column::right("exponent"),
    Column::left("memory"),
    Column::left("worst shape"),
    Column::right("at the largest"),
];
/// The last column, which says whether the solution is within the time limit.
const LIMIT_COLUMN: Column = Column::left("limit");
/// How many sentences of the form "A overtakes B" the report may have.
const MAX_CROSSOVERS: usize = 6;
const NANOSECONDS_PER_HOUR: f64 = 3600e9;

/// Returns a cell for each of the [`MEASUREMENT_COLUMNS`].
fn measurement_cells(curve: &Curve, growth: &GrowthAnalysis) -> [String; 6] {
    let log_factor = match curve.time.has_log_factor {
        Some(true) => "yes",
        Some(false) => "no",
        None => UNKNOWN,
    };
    let exponent = curve
        .time
        .exponent
        .map(|exponent| format!("{:.2}", exponent.max(0.0)));
    [
        format_complexity(&curve.time),
        log_factor.to_owned(),
        table::or_dash(exponent),
        format_complexity(&curve.memory),
        table::or_dash(curve.worst_shape().map(|shape| shape.to_string())),
        table::or_dash(time_on_largest_input(curve, growth)),
    ]
}

fn format_complexity(fit: &GrowthFit) -> String {
    match fit.order {
        Some(order) => format!("O({order})"),
        None => UNKNOWN.to_owned(),
    }
}

/// Formats the solution's time on the largest input, or returns `None` if it is not known.
fn time_on_largest_input(curve: &Curve, growth: &GrowthAnalysis) -> Option<String> {
    let largest = curve.time_at_largest?;
    let time = format_long_time(largest.nanoseconds);
    let limit_nanoseconds = growth.suite.problem.limits.time.as_nanos() as f64;
    if !largest.is_projected {
        Some(time)
    } else if largest.nanoseconds == limit_nanoseconds {
        // The run was stopped at the limit, and the smaller inputs do not predict a time above it.
        // So the time is known only to be over the limit.
        Some(format!("over {time}"))
    } else {
        Some(format!("{time} projected"))
    }
}

/// Formats a time that may be hours or years long, as a projected time can be.
fn format_long_time(nanoseconds: f64) -> String {
    let hours = nanoseconds / NANOSECONDS_PER_HOUR;
    if hours >= 24.0 {
        "over a day".to_owned()
    } else if hours >= 1.0 {
        format!("{} h", units::three_digits(hours))
    } else {
        units::nanoseconds(nanoseconds)
    }
}

/// Returns the cell for the [`LIMIT_COLUMN`].
fn limit_cell(curve: &Curve) -> &'static str {
    if is_too_slow(curve) {
        "too slow"
    } else if curve.verdict() != Verdict::Accepted {
        curve.verdict().code()
    } else if curve.is_within_limit == Some(true) {
        "within"
    } else {
        UNKNOWN
    }
}

fn is_too_slow(curve: &Curve) -> bool {
    curve.is_within_limit == Some(false)
}

/// Returns the line that says what `n` is, how large it can be, and what the time limit is.
fn caption(growth: &GrowthAnalysis) -> String {
    let inputs = &growth.inputs;
    let size = inputs.size_name();
    let mut caption = match inputs.max_n {
        Some(largest) if size == "n" => format!("n goes up to {largest}"),
        Some(largest) => format!("n is {size}, up to {largest}"),
        None if size == "n" => "n has no upper bound".to_owned(),
        None => format!("n is {size}"),
    };
    let other_sizes: Vec<&str> = inputs.proportional_size_names().collect();
    if !other_sizes.is_empty() {
        let verb = if other_sizes.len() == 1 {
            "grows"
        } else {
            "grow"
        };
        caption += &format!("; {} {verb} with n", other_sizes.join(", "));
    }
    let limit = units::duration(growth.suite.problem.limits.time);
    format!("{caption}; the time limit is {limit}")
}

/// Describes a generated input, for example as `nums.length = 1000 (input shape: sorted)`.
fn describe_input(input: &InputLabel) -> String {
    format!(
        "{} = {} (input shape: {})",
        input.size_name, input.n, input.shape
    )
}

/// Returns the sentences that say what the table means.
fn conclusions(growth: &GrowthAnalysis) -> Vec<String> {
    let mut sentences = Vec::new();
    for curve in &growth.curves {
        let name = &curve.solution.id;
        if let Some(input) = &curve.measurements.timeout {
            sentences.push(format!(
                "{name} is too slow: it exceeded the time limit with {}.",
                describe_input(input)
            ));
        } else if is_too_slow(curve) {
            sentences.push(format!(
                "{name} is too slow, judging by its times on smaller inputs; \
                 it could not be run on the largest input."
            ));
        }
        if let Some(claim) = &curve.solution.claim {
            let result = describe_claim_result(claim, curve);
            sentences.push(format!("{name} claims {}, {result}.", claim.text));
        }
    }

    let mut crossovers: Vec<&Crossover> = growth.crossovers.iter().collect();
    crossovers.sort_by_key(|crossover| Reverse(crossover.n));
    for crossover in crossovers.into_iter().take(MAX_CROSSOVERS) {
        let winner = &growth.curves[crossover.winner].solution.id;
        let loser = &growth.curves[crossover.loser].solution.id;
        sentences.push(format!(
            "{winner} overtakes {loser} at about n = {}.",
            crossover.n
        ));
    }
    sentences
}

/// Returns the end of the sentence "SOLUTION claims O(n), ...".
fn describe_claim_result(claim: &ComplexityClaim, curve: &Curve) -> String {
    let Some(claim_holds) = curve.claim_holds else {
        return "and its times neither confirm nor contradict that".to_owned();
    };
    if !claim_holds {
        return match curve.time.order {
            Some(order) => format!("but its time grows as {order}"),
            None => "but its time grows faster than that".to_owned(),
        };
    }
    let grows_exactly_as_claimed = curve.time.order == Some(claim.bound);
    if grows_exactly_as_claimed && curve.time.has_log_factor.is_none() {
        "and its times agree, though they cannot rule out a further log factor".to_owned()
    } else {
        "and its times agree".to_owned()
    }
}

fn warnings(growth: &GrowthAnalysis) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(warning) = largest_input_warning(growth) {
        warnings.push(warning);
    }
    for curve in &growth.curves {
        if let Some(missing_evidence) = &curve.missing_evidence {
            warnings.push(format!(
                "cannot tell whether {} is within the limit: {}",
                curve.solution.id,
                describe_missing_evidence(missing_evidence, &growth.inputs)
            ));
        }
    }
    // An unread rule is a line of the statement that verdikt did not understand. A generated input
    // may break such a rule, so the solution may be too slow only on an invalid input.
    let has_unread_rules = !growth.suite.problem.interface.constraints.unread.is_empty();
    if has_unread_rules
        && growth.curves.iter().any(is_too_slow)
        && let Some(caveat) = stress::validity_caveat(growth.suite)
    {
        warnings.push(format!("a solution is too slow on an input, but {caveat}"));
    }
    warnings
}

/// Warns that no solution was timed on the largest input. Returns `None` if some solution was timed
/// on it, if nothing was timed at all, or if every solution failed anyway.
fn largest_input_warning(growth: &GrowthAnalysis) -> Option<String> {
    let inputs = &growth.inputs;
    let curves = &growth.curves;
    let max_timed_size = curves
        .iter()
        .filter_map(|curve| curve.measurements.points.last())
        .map(|point| point.n)
        .max()?;
    if inputs.max_n.is_none() {
        return Some(format!(
            "no constraint bounds {}, so there is no largest input; add a constraint to \
             problem.json, or paste the statement into `verdikt add {}`",
            inputs.size_name(),
            shell_quote(&growth.suite.problem.name),
        ));
    }
    let have_all_failed = curves
        .iter()
        .all(|curve| curve.verdict() != Verdict::Accepted);
    let is_largest_timed = inputs.reaches_max_n
        && curves
            .iter()
            .any(|curve| curve.measurements.has_reached_last_step);
    if have_all_failed || is_largest_timed {
        return None;
    }
    let reason = if inputs.generator_stops_early {
        "even at its highest `size` argument, the generator's inputs are smaller than the constraints allow"
    } else if !inputs.reaches_max_n {
        "verdikt puts at most a million values in an argument"
    } else if inputs.has_run_out_of_time {
        "--time ran out before an input of the largest size was made"
    } else {
        "no valid input of the largest size was found"
    };
    Some(format!(
        "{reason}, so the times above n = {max_timed_size} are projected from smaller inputs"
    ))
}

/// Says why a solution that never exceeded the limit may still be too slow, and what to do next.
fn describe_missing_evidence(missing_evidence: &MissingEvidence, inputs: &GrowthInputs) -> String {
    let next_step = if inputs.generator_stops_early {
        "make the generator reach the largest size"
    } else if inputs.has_run_out_of_time {
        "raise --time, or store such an input as a case"
    } else {
        "store such an input as a case"
    };
    match missing_evidence {
        MissingEvidence::InputNotMade(size) => {
            format!("no input with {size} was made; {next_step}")
        }
        MissingEvidence::ShapesNotTried => {
            "the time ran out before its slowest kind of input was found; raise --time".to_owned()
        }
        MissingEvidence::SmallerInputWasHarder(n) => format!(
            "its slowest input has n = {n}, and an equally hard input of the largest size would \
             exceed the limit; `verdikt stress --slowest` looks for such an input"
        ),
        MissingEvidence::TooFarToProject(n) => format!(
            "no input near the largest size was made, and n = {n} is too small to estimate the \
             time from; {next_step}"
        ),
    }
}
