//! The results of `bench`, and the sentences that its three forms share.

pub mod html;
pub mod json;
pub mod text;

use itertools::Itertools;

use super::failure::{self, Rerun};
use super::units::{self, digits};
use crate::bench::{Benchmark, Flip, Ratio, Timed, Untimed, Warning};
use crate::words::{count, shorten};

const FIGURES: [&str; 5] = ["time", "first call", "memory", "ratio", "95% interval"];

/// One for each of [`FIGURES`]. The fastest solution is the measure of the others, and has no interval.
fn figures(timed: &Timed, is_fastest: bool) -> [String; 5] {
    [
        units::nanoseconds(timed.standing.nanoseconds),
        units::nanoseconds(timed.first_call_nanoseconds()),
        timed
            .memory_bytes
            .map_or_else(|| "-".to_owned(), units::bytes),
        times(timed.standing.ratio.estimate),
        if is_fastest {
            String::new()
        } else {
            interval(timed.standing.ratio)
        },
    ]
}

fn times(ratio: f64) -> String {
    format!("{}x", digits(ratio))
}

fn interval(ratio: Ratio) -> String {
    format!("{} to {}", digits(ratio.low), digits(ratio.high))
}

fn method(benchmark: &Benchmark) -> String {
    let cases = count(benchmark.cases.len(), "case");
    let rounds = count(benchmark.rounds(), "round");
    format!("one pass over {cases}; {rounds} of fresh processes")
}

/// What the table means, in plain words.
fn conclusions(benchmark: &Benchmark) -> Vec<String> {
    let ranks: Vec<_> = benchmark
        .timed
        .chunk_by(|a, b| a.standing.rank == b.standing.rank)
        .collect();
    let mut sentences = Vec::new();
    if let [[fastest], [second, ..], ..] = ranks[..] {
        let name = &fastest.solution.id;
        let lead = times(second.standing.ratio.estimate);
        sentences.push(format!(
            "{name} is the fastest, {lead} as fast as {}.",
            second.solution.id
        ));
    }
    for tied in ranks.iter().filter(|tied| tied.len() > 1) {
        let names = tied.iter().map(|timed| &timed.solution.id).join(" and ");
        sentences.push(format!("{names} tie: this run cannot tell them apart."));
    }
    for Flip {
        winner,
        loser,
        cases,
    } in &benchmark.flips
    {
        let ids = cases
            .iter()
            .map(|&case| &benchmark.cases[case].case.id)
            .join(", ");
        let [winner, loser] = [winner, loser].map(|&who| &benchmark.timed[who].solution.id);
        let (cases, ids) = (count(cases.len(), "case"), shorten(&ids, 80));
        sentences.push(format!(
            "The order flips on {cases}, where {winner} beats {loser}: {ids}"
        ));
    }
    let Some(baseline) = benchmark.plan.baseline else {
        return sentences;
    };
    for now in &benchmark.timed {
        let Some(ratio) = benchmark.change_in(now) else {
            continue;
        };
        let change = match (ratio.is_slower(), ratio.inverse()) {
            (true, _) => format!("takes {} as long as", times(ratio.estimate)),
            (_, gain) if gain.is_slower() => format!("is {} as fast as", times(gain.estimate)),
            _ => "cannot be told from".to_owned(),
        };
        sentences.push(format!(
            "{} {change} its baseline `{}`.",
            now.solution.id, baseline.name
        ));
    }
    sentences
}

fn warning(warning: &Warning) -> String {
    match warning {
        Warning::MuchFasterWhenWarm { solution, factor } => format!(
            "{solution} is {} as fast warm as on its first calls, so it probably remembers work between calls; \
             compare the first-call times, or remove its cache",
            times(*factor),
        ),
        Warning::NotWarm { solution } => format!(
            "{solution} was timed before it had warmed up, and may look slower than it is; \
             raise --time, or time fewer solutions with --solution"
        ),
        Warning::Noisy {
            solution,
            uncertainty,
        } => format!(
            "the timings are noisy: {solution} is known only to ±{:.0}% against the next faster; \
             stop other programs, raise --time, or time fewer cases with --case",
            100.0 * uncertainty,
        ),
        Warning::Busy { share_held_up } => format!(
            "the machine is busy: calls spent {:.0}% of their time waiting for a core. That is taken off, \
             but shared caches still blur the times; stop other programs",
            100.0 * share_held_up,
        ),
        Warning::TinyCases {
            size,
            reached,
            largest,
        } => format!(
            "{size} is at most {reached} in these cases, and may be {largest}, where the order could be another; \
             --growth times the solutions on inputs up to the largest"
        ),
        Warning::CasesLeftOut { timed, selected } => format!(
            "only {timed} of {selected} cases fit the time budget; raise --time, or choose cases with --case"
        ),
    }
}

pub(super) fn reports_of_untimed(untimed: &[Untimed], rerun: &Rerun) -> String {
    let reports = untimed.iter().map(|untimed| why_untimed(untimed, rerun));
    reports
        .filter(|report| !report.is_empty())
        .map(|report| report + "\n")
        .collect()
}

/// The painted report of why a solution has no rank. It is empty where an error says why.
fn why_untimed(
    Untimed {
        judgement,
        while_timed,
    }: &Untimed,
    rerun: &Rerun,
) -> String {
    let Some((case, outcome)) = while_timed else {
        return failure::of_solution(judgement, 1, rerun)
            .into_iter()
            .next()
            .unwrap_or_default();
    };
    let note = "it passed the check, then failed while being timed: it keeps state between calls, or is erratic";
    failure::of_case(judgement, case, outcome, rerun) + &failure::field("note", note)
}
