//! The results of `bench`, and the sentences that its three forms share.

pub mod html;
pub mod json;
mod plot;
pub mod text;

use super::failure::{self, Rerun};
use super::units::digits;
use crate::bench::{Baseline, Contest, Flip, Ratio, Untimed, Warning};
use crate::words::{count, shorten};

fn times(ratio: f64) -> String {
    format!("{}x", digits(ratio))
}

fn interval(ratio: Ratio) -> String {
    format!("{} to {}", digits(ratio.low), digits(ratio.high))
}

fn method(contest: &Contest) -> String {
    let rounds = contest.timed.first().map_or(0, |timed| timed.rounds());
    format!(
        "one pass over {}; {} of fresh processes",
        count(contest.cases.len(), "case"),
        count(rounds, "round")
    )
}

/// What the table means, in plain words.
fn conclusions(contest: &Contest, baseline: Option<&Baseline>) -> Vec<String> {
    let ranks: Vec<_> = contest.timed.chunk_by(|a, b| a.standing.rank == b.standing.rank).collect();
    let mut sentences = Vec::new();
    if let [[fastest], [second, ..], ..] = ranks[..] {
        let lead = times(second.standing.ratio.estimate);
        sentences.push(format!(
            "{} is the fastest, {lead} as fast as {}.",
            fastest.solution.id, second.solution.id
        ));
    }
    for tied in ranks.iter().filter(|tied| tied.len() > 1) {
        let names: Vec<_> = tied.iter().map(|timed| &*timed.solution.id).collect();
        sentences.push(format!("{} tie: this run cannot tell them apart.", names.join(" and ")));
    }
    for Flip { winner, loser, cases } in &contest.flips {
        let ids: Vec<_> = cases.iter().map(|&case| &*contest.cases[case].id).collect();
        let (winner, loser) = (&contest.timed[*winner].solution.id, &contest.timed[*loser].solution.id);
        sentences.push(format!(
            "The order flips on {}, where {winner} beats {loser}: {}",
            count(ids.len(), "case"),
            shorten(&ids.join(", "), 80)
        ));
    }
    for (baseline, (now, ratio)) in baseline
        .into_iter()
        .flat_map(|baseline| std::iter::repeat(baseline).zip(contest.changes_since(baseline)))
    {
        let change = match (ratio.is_slower(), ratio.inverse()) {
            (true, _) => format!("takes {} as long as", times(ratio.estimate)),
            (_, gain) if gain.is_slower() => format!("is {} as fast as", times(gain.estimate)),
            _ => "cannot be told from".to_owned(),
        };
        sentences.push(format!("{} {change} its baseline `{}`.", now.solution.id, baseline.name()));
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
        Warning::Noisy { solution, uncertainty } => format!(
            "the timings are noisy: {solution} is known only to ±{:.0}% against the next faster; \
             stop other programs, raise --time, or time fewer cases with --case",
            100.0 * uncertainty,
        ),
        Warning::Busy { share_held_up } => format!(
            "the machine is busy: calls spent {:.0}% of their time waiting for a core. That is taken off, \
             but shared caches still blur the times; stop other programs",
            100.0 * share_held_up,
        ),
        Warning::CasesLeftOut { timed, selected } => {
            format!(
                "only {timed} of {selected} cases fit the time budget; raise --time, or choose cases with --case"
            )
        }
    }
}

/// The painted report of why a solution has no rank. It is empty where an error says why.
fn why_untimed(contest: &Contest, untimed: &Untimed, rerun: &Rerun) -> String {
    let judgement = contest.judgement_of(untimed);
    match untimed {
        Untimed::FailedCheck(_) => {
            failure::of_solution(judgement, 1, rerun).into_iter().next().unwrap_or_default()
        }
        Untimed::FailedWhileTimed(_, case, outcome) => {
            let note = "it passed the check, then failed while being timed: it keeps state between calls, or is erratic";
            failure::of_case(judgement, case, outcome, rerun) + &failure::field("note", note)
        }
    }
}
