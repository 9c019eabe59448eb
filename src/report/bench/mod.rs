//! The report of `verdikt bench`, which ranks the solutions of a problem by speed.
//!
//! The report has three forms: [`text`], [`json`] and [`html`]. This file has the table cells and
//! the sentences that they share. A solution's *ratio* is its time divided by the time of the
//! fastest solution.

pub mod html;
pub mod json;
pub mod text;

use super::table::{self, Column};
use super::units::{self, three_digits};
use crate::bench::{Benchmark, Ratio, Reversal, TimedSolution, TimingWarning};
use crate::words::{count, shorten};

const MEASUREMENT_COLUMNS: [Column; 5] = [
    Column::right("time"),
    Column::right("first call"),
    Column::right("memory"),
    Column::right("ratio"),
    Column::left("95% interval"),
];
const MAX_CASE_LIST_CHARS: usize = 80;

/// Returns a cell for each of the [`MEASUREMENT_COLUMNS`]. `position` is the index of the solution
/// in the ranking.
fn measurement_cells(timed: &TimedSolution, position: usize) -> [String; 5] {
    // The fastest solution is compared with itself, so its ratio is exact.
    let interval = if position == 0 {
        String::new()
    } else {
        format_interval(timed.overall.ratio)
    };
    [
        units::nanoseconds(timed.overall.nanoseconds),
        units::nanoseconds(timed.first_call_nanoseconds()),
        table::or_dash(timed.memory_bytes.map(units::bytes)),
        format_factor(timed.overall.ratio.estimate),
        interval,
    ]
}

/// Formats a factor, for example as `3.60x`.
fn format_factor(factor: f64) -> String {
    format!("{}x", three_digits(factor))
}

fn format_interval(ratio: Ratio) -> String {
    format!(
        "{} to {}",
        three_digits(ratio.low),
        three_digits(ratio.high)
    )
}

/// Returns the line that says what the times in the table measure.
fn caption(benchmark: &Benchmark) -> String {
    let cases = count(benchmark.cases.len(), "case");
    let rounds = count(benchmark.round_count(), "round");
    format!("each time is for one pass over {cases}; measured in {rounds} of fresh processes")
}

/// Returns the sentences that say what the table means.
fn conclusions(benchmark: &Benchmark) -> Vec<String> {
    let mut sentences = describe_ranking(&benchmark.timed);
    for reversal in &benchmark.reversals {
        sentences.push(describe_reversal(reversal, benchmark));
    }
    if let Some(baseline) = benchmark.settings.baseline {
        for timed in &benchmark.timed {
            if let Some(ratio) = benchmark.ratio_to_baseline(timed) {
                let solution = &timed.solution.id;
                let change = describe_change(ratio);
                sentences.push(format!(
                    "{solution} {change} its baseline `{}`.",
                    baseline.name
                ));
            }
        }
    }
    sentences
}

/// Returns a sentence about the fastest solution, if no other solution ties with it, and a sentence
/// about each group of solutions that tie.
fn describe_ranking(ranking: &[TimedSolution]) -> Vec<String> {
    let ranks: Vec<&[TimedSolution]> = ranking
        .chunk_by(|a, b| a.overall.rank == b.overall.rank)
        .collect();
    let mut sentences = Vec::new();
    if ranks.len() > 1 && ranks[0].len() == 1 {
        let fastest = &ranking[0];
        let second = &ranking[1];
        sentences.push(format!(
            "{} is the fastest, {} as fast as {}.",
            fastest.solution.id,
            format_factor(second.overall.ratio.estimate),
            second.solution.id
        ));
    }
    for rank in ranks {
        if rank.len() > 1 {
            let names: Vec<&str> = rank
                .iter()
                .map(|timed| timed.solution.id.as_str())
                .collect();
            let names = names.join(" and ");
            sentences.push(format!("{names} tie: this run cannot tell them apart."));
        }
    }
    sentences
}

/// Lists the cases on which a solution beats another that is faster overall.
fn describe_reversal(reversal: &Reversal, benchmark: &Benchmark) -> String {
    let case_ids: Vec<&str> = reversal
        .cases
        .iter()
        .map(|&index| benchmark.cases[index].case.id.as_str())
        .collect();
    format!(
        "The order flips on {}, where {} beats {}: {}",
        count(case_ids.len(), "case"),
        benchmark.timed[reversal.winner].solution.id,
        benchmark.timed[reversal.loser].solution.id,
        shorten(&case_ids.join(", "), MAX_CASE_LIST_CHARS)
    )
}

/// Returns the middle of the sentence "SOLUTION ... its baseline". `ratio` is the solution's time
/// divided by the time of its saved version.
fn describe_change(ratio: Ratio) -> String {
    let speedup = ratio.inverse();
    if ratio.is_clearly_slower() {
        format!("takes {} as long as", format_factor(ratio.estimate))
    } else if speedup.is_clearly_slower() {
        // `speedup` is the saved version's time divided by the solution's, so here the saved
        // version is the slower one.
        format!("is {} as fast as", format_factor(speedup.estimate))
    } else {
        "is not clearly faster or slower than".to_owned()
    }
}

fn describe_warning(warning: &TimingWarning) -> String {
    match warning {
        TimingWarning::MuchFasterWhenWarm { solution, factor } => format!(
            "{solution} is {} as fast on repeated calls as on its first calls, so it probably \
             remembers work between calls; compare the first-call times, or remove its cache",
            format_factor(*factor),
        ),
        TimingWarning::WarmUpCutShort { solution } => format!(
            "{solution} was timed before it had warmed up, and may look slower than it is; \
             raise --time, or time fewer solutions with --solution"
        ),
        TimingWarning::Noisy {
            solution,
            uncertainty,
        } => format!(
            "the timings are noisy: the ratio of {solution} to the next faster solution is \
             uncertain by ±{:.0}%; stop other programs, raise --time, \
             or time fewer cases with --case",
            100.0 * uncertainty,
        ),
        TimingWarning::MachineBusy { waiting_fraction } => format!(
            "the machine is busy: calls spent {:.0}% of their time waiting for a CPU core. \
             The waiting is not counted, but the times are still less exact; stop other programs",
            100.0 * waiting_fraction,
        ),
        TimingWarning::TinyCases {
            size,
            reached,
            largest,
        } => format!(
            "{size} is at most {reached} in these cases, but the problem allows {largest}, and the \
             ranking may differ on large inputs; \
             --growth times the solutions on inputs up to the largest"
        ),
        TimingWarning::CasesLeftOut { timed, selected } => format!(
            "only {timed} of {selected} cases fit the time budget; \
             raise --time, or choose cases with --case"
        ),
    }
}
