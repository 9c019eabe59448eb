//! Chooses which cases to time, so that the minimum number of rounds fits the time budget.
//!
//! The budget is the value of `--time`. A round runs every solution on every timed case. The time
//! that a case takes in a round has two parts. One is the time that the solutions need, which is
//! known from judging them. The other is the overhead of sending the input and checking the answer,
//! which is measured on a few quick cases, called probes.
//!
//! If five rounds of all the cases would take over 1.5 times the budget, only every k-th case is
//! timed. Those cases should then fit into 80% of the budget. For example, with a budget of 1 s and
//! 10,000 cases that cost about 150 µs each, five rounds would take 7.5 s, so every tenth case is
//! timed.

use std::time::Duration;

use super::rounds::{MIN_ROUNDS, calls_per_round};

/// A smaller budget is raised to this value, because leaving out more cases would save no
/// noticeable time.
const MIN_BUDGET: Duration = Duration::from_secs(1);
/// The fraction of the budget for the cases. The rest is for probes, and for starting processes.
const FRACTION_FOR_CASES: f64 = 0.8;
/// Leaving out cases changes what is measured, so the budget is multiplied by up to this factor if
/// that lets every case be timed.
const MAX_OVERRUN_FOR_ALL_CASES: f64 = 1.5;
/// A ranking on fewer cases than this says little.
const MIN_CASES: usize = 10;
/// The budget is multiplied by up to this factor in order to time [`MIN_CASES`] cases.
const MAX_OVERRUN_FOR_MIN_CASES: u32 = 4;
const MAX_PROBES: usize = 32;
/// The probes get the budget divided by this number.
const PROBE_BUDGET_DIVISOR: u32 = 20;
/// A case can be a probe only if at least this many equally slow cases fit into the time for
/// probes.
const MIN_PROBES_THAT_FIT: u32 = 4;

/// A case that could be timed, and how long the solutions would spend on it.
pub struct CaseCost {
    /// The case's index in its suite.
    index: usize,
    /// The total time of all the solutions' calls on this case in one round.
    time_per_round: Duration,
}

impl CaseCost {
    /// `call_times` has each solution's time for one call on the case.
    pub fn new(index: usize, call_times: &[Duration]) -> Self {
        let time_per_round = call_times
            .iter()
            .map(|&time| time * calls_per_round(time.as_nanos() as f64))
            .sum();
        Self {
            index,
            time_per_round,
        }
    }
}

/// Returns how long the measuring of the overhead may take.
pub fn time_for_probes(budget: Duration) -> Duration {
    budget.max(MIN_BUDGET) / PROBE_BUDGET_DIVISOR
}

/// Returns the indices of some quick cases on which to measure the overhead. A short list of cases
/// needs no probes.
pub fn choose_probes(cases: &[CaseCost], budget: Duration) -> Vec<usize> {
    if cases.len() <= MIN_CASES {
        return Vec::new();
    }
    let max_time = time_for_probes(budget) / MIN_PROBES_THAT_FIT;
    let quick_cases = cases.iter().filter(|case| case.time_per_round < max_time);
    let mut probes: Vec<usize> = quick_cases.map(|case| case.index).collect();
    // Cases are often sorted by size, and the time may run out before the last probe. Shuffling
    // keeps the probes that do run from all being small.
    fastrand::Rng::with_seed(0).shuffle(&mut probes);
    probes.truncate(MAX_PROBES);
    probes
}

/// Returns the indices of the cases to time: all of them, or every k-th if they do not all fit.
/// `overhead` is what each case costs a round in addition to the solutions' own time.
pub fn choose_cases(cases: &[CaseCost], overhead: Duration, budget: Duration) -> Vec<usize> {
    let round_time: Duration = cases
        .iter()
        .map(|case| case.time_per_round + overhead)
        .sum();
    let total_time = round_time * MIN_ROUNDS as u32;
    // This gives the smallest k for which every k-th case fits into the allowed time.
    let step_to_fit = |allowed: Duration| total_time.div_duration_f64(allowed).ceil() as usize;

    let budget = budget.max(MIN_BUDGET);
    if step_to_fit(budget.mul_f64(MAX_OVERRUN_FOR_ALL_CASES)) <= 1 {
        return cases.iter().map(|case| case.index).collect();
    }
    // The step is k. The preferred step fits the budget. It is lowered if it would leave fewer than
    // `MIN_CASES` cases, but never so far that the time exceeds the largest allowed overrun.
    let preferred_step = step_to_fit(budget.mul_f64(FRACTION_FOR_CASES));
    let step_for_min_cases = cases.len() / MIN_CASES;
    let min_step = step_to_fit(budget.saturating_mul(MAX_OVERRUN_FOR_MIN_CASES)).max(1);
    let step = preferred_step.min(step_for_min_cases).max(min_step);

    // The slowest case tells the most about the solutions, so the sample always includes it.
    let slowest = (0..cases.len()).max_by_key(|&position| cases[position].time_per_round);
    let first = slowest.unwrap_or(0) % step;
    let sample = cases.iter().skip(first).step_by(step);
    sample.map(|case| case.index).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUDGET: Duration = Duration::from_secs(1);

    fn equal_cases(count: usize, time: Duration) -> Vec<CaseCost> {
        (0..count)
            .map(|index| CaseCost::new(index, &[time]))
            .collect()
    }

    fn count_timed(cases: &[CaseCost], overhead_microseconds: u64) -> usize {
        choose_cases(cases, Duration::from_micros(overhead_microseconds), BUDGET).len()
    }

    #[test]
    fn the_overhead_decides_how_many_quick_cases_are_timed() {
        let cases = equal_cases(10_000, Duration::from_micros(1));
        assert_eq!(count_timed(&cases, 10), 10_000);
        assert_eq!(count_timed(&cases, 150), 1000);
        assert_eq!(count_timed(&cases, 1500), 107);
    }

    #[test]
    fn cases_that_nearly_fit_are_all_timed() {
        let cases = equal_cases(1000, Duration::ZERO);
        assert_eq!(count_timed(&cases, 290), 1000);
        assert_eq!(count_timed(&cases, 310), 500);
    }

    #[test]
    fn a_few_slow_cases_overrun_the_budget_before_any_is_left_out() {
        for (milliseconds, expected) in [(60, 6), (120, 3), (9000, 1)] {
            let cases = equal_cases(6, Duration::from_millis(milliseconds));
            assert_eq!(count_timed(&cases, 0), expected);
        }
    }

    #[test]
    fn the_slowest_case_is_always_timed() {
        let mut cases = equal_cases(1000, Duration::from_millis(1));
        cases[617] = CaseCost::new(617, &[Duration::from_millis(2)]);
        let timed = choose_cases(&cases, Duration::ZERO, BUDGET);
        assert!(timed.len() < 100 && timed.contains(&617), "{timed:?}");
    }
}
