//! The results of `bench --growth`, and the sentences that its three forms share.

pub mod html;
pub mod json;
pub mod text;

use itertools::Itertools;

use super::units;
use crate::growth::{Crossing, Curve, Fit, Gap, Growth};
use crate::inputs::Ladder;
use crate::model::Verdict;
use crate::words::shell_word;

const UNKNOWN: &str = "cannot tell";
const FIGURES: [&str; 7] = [
    "time",
    "log factor",
    "exponent",
    "memory",
    "worst shape",
    "at the largest",
    "limit",
];
const MAX_CROSSINGS: usize = 6;

/// One for each of [`FIGURES`].
fn figures(curve: &Curve, growth: &Growth) -> [String; 7] {
    let limit = growth.suite.problem.limits.time;
    let order = |fit: &Fit| {
        fit.order
            .map_or(UNKNOWN.to_owned(), |order| format!("O({order})"))
    };
    let at_largest =
        curve
            .at_largest
            .map(|at| match (at.is_projected, long_time(at.nanoseconds)) {
                (false, time) => time,
                // No curve foretold it, so the limit is all that is known.
                (true, time) if at.nanoseconds == limit.as_nanos() as f64 => format!("over {time}"),
                (true, time) => format!("{time} projected"),
            });
    let limit = match (curve.is_within_limit, curve.verdict()) {
        (Some(false), _) => "too slow",
        (_, verdict) if verdict != Verdict::Accepted => verdict.code(),
        (Some(true), _) => "within",
        (None, _) => UNKNOWN,
    };
    [
        order(&curve.time),
        curve
            .time
            .has_log_factor
            .map_or(UNKNOWN, |has| if has { "yes" } else { "no" })
            .to_owned(),
        curve.time.exponent.map_or("-".to_owned(), |exponent| {
            format!("{:.2}", exponent.max(0.0))
        }),
        order(&curve.memory),
        curve
            .worst_shape()
            .map_or("-".to_owned(), |shape| shape.to_string()),
        at_largest.unwrap_or_else(|| "-".to_owned()),
        limit.to_owned(),
    ]
}

/// A projection can be of any length.
fn long_time(nanoseconds: f64) -> String {
    match nanoseconds / 3600e9 {
        24.0.. => "over a day".to_owned(),
        hours @ 1.0.. => format!("{} h", units::digits(hours)),
        _ => units::nanoseconds(nanoseconds),
    }
}

fn method(growth: &Growth) -> String {
    let ladder = &growth.ladder;
    let reach = ladder
        .largest
        .map_or(String::new(), |largest| format!(", up to {largest}"));
    let followers = ladder.followers().join(", ");
    let along = if followers.is_empty() {
        followers
    } else {
        format!("; growing with it: {followers}")
    };
    format!(
        "n is {}{reach}{along}; the limit is {}",
        ladder.size(),
        units::duration(growth.suite.problem.limits.time)
    )
}

/// What the table means, in plain words.
fn conclusions(growth: &Growth) -> Vec<String> {
    let mut sentences = Vec::new();
    for curve in &growth.curves {
        let name = &curve.solution.id;
        if let Some(overrun) = &curve.record.overrun {
            sentences.push(format!(
                "{name} is too slow: it ran past the limit with {overrun}."
            ));
        } else if curve.is_within_limit == Some(false) {
            sentences.push(format!(
                "{name} is too slow, by a projection that could not be tried."
            ));
        }
        let Some(claim) = &curve.solution.claim else {
            continue;
        };
        let outcome = match (curve.claim_holds, curve.time.order) {
            (Some(false), Some(order)) => format!("but its time grows as {order}"),
            (Some(false), None) => "but its time grows faster than that".to_owned(),
            (Some(true), Some(order))
                if order == claim.bound && curve.time.has_log_factor.is_none() =>
            {
                "and its times agree, though they cannot rule out a further log factor".to_owned()
            }
            (Some(true), _) => "and its times agree".to_owned(),
            _ => "and its times cannot tell whether that holds".to_owned(),
        };
        sentences.push(format!("{name} claims {}, {outcome}.", claim.text));
    }
    let latest_first = growth
        .crossings
        .iter()
        .sorted_by_key(|crossing| std::cmp::Reverse(crossing.n));
    for Crossing { winner, loser, n } in latest_first.take(MAX_CROSSINGS) {
        let [winner, loser] = [winner, loser].map(|&who| &growth.curves[who].solution.id);
        sentences.push(format!("{winner} overtakes {loser} at about n = {n}."));
    }
    sentences
}

fn warnings(growth: &Growth) -> Vec<String> {
    let (ladder, constraints) = (&growth.ladder, &growth.suite.problem.interface.constraints);
    let mut warnings = Vec::new();
    let reached = growth
        .curves
        .iter()
        .filter_map(|curve| curve.record.points.last())
        .map(|point| point.n)
        .max();
    let has_room = growth
        .curves
        .iter()
        .any(|curve| curve.verdict() == Verdict::Accepted);
    match (ladder.largest, reached) {
        (None, Some(_)) => warnings.push(format!(
            "no constraint bounds {}, so there is no largest input; add one to problem.json, or paste the statement \
             into `verdikt add {}`",
            ladder.size(),
            shell_word(&growth.suite.problem.name),
        )),
        (Some(_), Some(reached)) if has_room && !growth.curves.iter().any(|curve| curve.record.has_reached_top && ladder.is_whole) => {
            warnings.push(format!("{}, so times past n = {reached} are projected", why_not_largest(ladder)));
        }
        _ => {}
    }
    for curve in &growth.curves {
        if let Some(gap) = &curve.gap {
            warnings.push(format!(
                "cannot tell whether {} is within the limit: {}",
                curve.solution.id,
                describe_gap(gap, ladder)
            ));
        }
    }
    if !constraints.unread.is_empty()
        && growth
            .curves
            .iter()
            .any(|curve| curve.is_within_limit == Some(false))
    {
        warnings.extend(
            super::stress::doubt(growth.suite)
                .map(|doubt| format!("a solution is too slow, but {doubt}")),
        );
    }
    warnings
}

fn why_not_largest(ladder: &Ladder) -> &'static str {
    if ladder.is_generator_short {
        "the generator's inputs of size 100 are smaller than the constraints allow"
    } else if !ladder.is_whole {
        "an argument is made with at most a million values"
    } else if ladder.has_run_out_of_time {
        "no input of the largest size was made within --time"
    } else {
        "no valid input of the largest size was found"
    }
}

fn describe_gap(gap: &Gap, ladder: &Ladder) -> String {
    let remedy = if ladder.is_generator_short {
        "make the generator reach the largest size"
    } else if ladder.has_run_out_of_time {
        "raise --time, or store such an input as a case"
    } else {
        "store such an input as a case"
    };
    match gap {
        Gap::InputNotMade(size) => format!("no input with {size} was made; {remedy}"),
        Gap::ShapesNotTried => {
            "the time ran out before its worst shape was found; raise --time".to_owned()
        }
        Gap::HarderWhenSmaller(n) => format!(
            "its slowest input has n = {n}, and one as hard of the largest size would exceed the limit; \
             `verdikt stress --slowest` looks for one"
        ),
        Gap::TooFarToProject(n) => {
            format!(
                "no input was near the largest, and a projection from n = {n} is too far to trust; {remedy}"
            )
        }
    }
}
