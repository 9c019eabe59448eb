//! Chooses the cases to time, so that the fewest rounds fit the budget.

use std::time::Duration;

use itertools::Itertools;

use super::rounds::{MIN_ROUNDS, calls_in_a_round};

/// A smaller budget would leave out cases for no gain that a user could notice.
const MIN_BUDGET: Duration = Duration::from_secs(1);
/// The rest of the budget is for the probes, and for starting processes.
const SHARE_FOR_CASES: f64 = 0.8;
/// Leaving out cases changes what is measured, so the budget is stretched this far to time them all.
const STRETCH_FOR_ALL_CASES: f64 = 1.5;
/// A ranking on fewer cases says little. To time this many, the budget is stretched by up to [`MAX_STRETCH`].
const MIN_CASES: usize = 10;
const MAX_STRETCH: u32 = 4;
const MAX_PROBES: usize = 32;

pub struct Candidate<C> {
    case: C,
    /// How long the solutions themselves spend on it in a round.
    solving: Duration,
}

impl<C> Candidate<C> {
    /// `times` has each solution's time for one call.
    pub fn new(case: C, times: &[Duration]) -> Self {
        let solving = times
            .iter()
            .map(|&time| time * calls_in_a_round(time.as_nanos() as f64))
            .sum();
        Self { case, solving }
    }
}

pub fn time_for_probes(budget: Duration) -> Duration {
    budget.max(MIN_BUDGET) / 20
}

/// Some quick cases from all over the list, on which to measure the overhead. Only a long list needs any.
pub fn probes<C: Copy>(candidates: &[Candidate<C>], budget: Duration) -> Vec<C> {
    if candidates.len() <= MIN_CASES {
        return Vec::new();
    }
    let quick = candidates
        .iter()
        .filter(|candidate| candidate.solving < time_for_probes(budget) / 4);
    let mut probes = quick.map(|candidate| candidate.case).collect_vec();
    // Cases often rise in size, and the time for probes may end before the last.
    fastrand::Rng::with_seed(0).shuffle(&mut probes);
    probes.truncate(MAX_PROBES);
    probes
}

/// Every case that fits, in even steps. `overhead` is what each case costs a round beyond the solutions' time.
pub fn spread<C: Copy>(
    candidates: &[Candidate<C>],
    overhead: Duration,
    budget: Duration,
) -> Vec<C> {
    let round: Duration = candidates
        .iter()
        .map(|candidate| candidate.solving + overhead)
        .sum();
    let step_within =
        |allowed: Duration| (round * MIN_ROUNDS as u32).div_duration_f64(allowed).ceil() as usize;
    let budget = budget.max(MIN_BUDGET);
    if step_within(budget.mul_f64(STRETCH_FOR_ALL_CASES)) <= 1 {
        return candidates.iter().map(|candidate| candidate.case).collect();
    }
    let step = step_within(budget.mul_f64(SHARE_FOR_CASES))
        .min(candidates.len() / MIN_CASES)
        .max(step_within(budget.saturating_mul(MAX_STRETCH)))
        .max(1);
    // The spread passes through the heaviest case, which says the most.
    let heaviest = candidates
        .iter()
        .position_max_by_key(|candidate| candidate.solving)
        .unwrap_or(0);
    candidates
        .iter()
        .skip(heaviest % step)
        .step_by(step)
        .map(|candidate| candidate.case)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn candidates(count: usize, time: Duration) -> Vec<Candidate<usize>> {
        (0..count)
            .map(|case| Candidate::new(case, &[time]))
            .collect()
    }

    #[test]
    fn many_quick_cases_are_thinned_by_their_overhead() {
        let candidates = candidates(10_000, Duration::from_micros(1));
        let timed = |overhead| spread(&candidates, Duration::from_micros(overhead), SECOND).len();
        assert_eq!([timed(10), timed(150), timed(1500)], [10_000, 1000, 107]);
    }

    #[test]
    fn cases_that_nearly_fit_are_all_timed() {
        let candidates = candidates(1000, Duration::ZERO);
        let timed = |overhead| spread(&candidates, Duration::from_micros(overhead), SECOND).len();
        assert_eq!([timed(290), timed(310)], [1000, 500]);
    }

    #[test]
    fn a_few_slow_cases_stretch_the_budget_before_any_is_left_out() {
        let timed = |milliseconds| {
            spread(
                &candidates(6, Duration::from_millis(milliseconds)),
                Duration::ZERO,
                SECOND,
            )
        };
        assert_eq!(
            [timed(60).len(), timed(120).len(), timed(9000).len()],
            [6, 3, 1]
        );
    }

    #[test]
    fn the_heaviest_case_is_always_timed() {
        let mut candidates = candidates(1000, Duration::from_millis(1));
        candidates[617] = Candidate::new(617, &[Duration::from_millis(2)]);
        let timed = spread(&candidates, Duration::ZERO, SECOND);
        assert!(timed.len() < 100 && timed.contains(&617), "{timed:?}");
    }
}
