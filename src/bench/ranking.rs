//! Ranks the timed solutions of one problem, and finds what the user should know about the ranking:
//! cases on which the order is reversed, and reasons to doubt the times.
//!
//! The solutions are timed in several *rounds*, each with fresh processes. A *pass* is one call on
//! every case. The first pass in a process is *cold*, and later passes are *warm*. A *ratio* is one
//! solution's time divided by another's, and its *interval* is its 95% confidence interval.

use super::rounds::RoundTimes;
use super::statistics::{RankedTime, Ratio, median, rank_times};
use crate::worker::Runtime;
use crate::workspace::Solution;

/// A case counts as a [`Reversal`] only if the whole interval on that case lies above this ratio.
/// This threshold is higher than for a difference in rank, because among many cases some differ by
/// chance.
const MIN_REVERSAL_RATIO: f64 = 1.1;
/// The user is warned of an interval that reaches further than this above its ratio, as a fraction
/// of that ratio.
const MAX_UNCERTAINTY: f64 = 0.25;
/// A wide interval matters more when it causes a tie, so the limit is lower there.
const MAX_UNCERTAINTY_IN_TIE: f64 = 0.05;

/// How slow the first pass over the cases can be just because the process is new. An even slower
/// first pass suggests that the solution remembers its answers.
struct ColdStartLimit {
    /// The multiple of the warm time that is allowed.
    factor: f64,
    extra_nanoseconds: f64,
}

const USUAL_COLD_START: ColdStartLimit = ColdStartLimit {
    factor: 10.0,
    extra_nanoseconds: 100e3,
};
/// A runtime that compiles the code while it runs, such as a JVM, is always much slower at first.
const JIT_COLD_START: ColdStartLimit = ColdStartLimit {
    factor: 300.0,
    extra_nanoseconds: 50e6,
};
/// Each case adds this much to either limit.
const COLD_START_NANOSECONDS_PER_CASE: f64 = 2e3;

/// A solution that was timed in every round.
pub struct TimedSolution<'a> {
    pub solution: &'a Solution,
    /// The time and rank over all the timed cases together.
    pub overall: RankedTime,
    /// The time and rank on each timed case.
    pub by_case: Vec<RankedTime>,
    /// The most memory that the solution used on any timed case, if that was measured.
    pub memory_bytes: Option<u64>,
    pub(super) times: RoundTimes,
    runtime: Runtime,
}

/// Some cases on which one solution clearly beats a solution that is faster overall.
pub struct Reversal {
    /// The index of the solution that is faster on these cases, among the ranked solutions.
    pub winner: usize,
    /// The index of the solution that is slower on these cases, but faster overall.
    pub loser: usize,
    /// The indices of the cases, among the timed cases.
    pub cases: Vec<usize>,
}

/// A reason to doubt a ranking. Each `solution` is a solution's id.
pub enum TimingWarning<'a> {
    /// The first pass was `factor` times slower than later ones, so the solution may be remembering
    /// its answers.
    MuchFasterWhenWarm { solution: &'a str, factor: f64 },
    /// In most rounds, the solution was still getting faster when its warm-up time ran out.
    WarmUpCutShort { solution: &'a str },
    /// The interval of this solution's ratio to the next faster solution is too wide to settle
    /// their order.
    Noisy { solution: &'a str, uncertainty: f64 },
    /// Other programs kept the machine's cores busy.
    MachineBusy {
        /// The fraction of the calls' time that was spent waiting for a core.
        waiting_fraction: f64,
    },
    /// Only `timed` of the `selected` cases fitted the budget.
    CasesLeftOut { timed: usize, selected: usize },
    /// The timed cases are far smaller than the constraints allow.
    TinyCases {
        /// The name of the size, such as `nums.length`.
        size: String,
        /// Its greatest value in a timed case.
        reached: u64,
        /// Its greatest value that the constraints allow.
        largest: u64,
    },
}

impl<'a> TimedSolution<'a> {
    /// Returns a solution whose ranks are still to be filled in by [`rank`].
    pub(super) fn unranked(
        solution: &'a Solution,
        times: RoundTimes,
        runtime: Runtime,
        memory_bytes: Option<u64>,
    ) -> Self {
        Self {
            solution,
            overall: RankedTime::default(),
            by_case: Vec::new(),
            memory_bytes,
            times,
            runtime,
        }
    }

    /// Returns the median time of the first pass over the cases in a fresh process.
    pub fn first_call_nanoseconds(&self) -> f64 {
        median(&self.times.first_passes)
    }

    /// Returns this solution's time divided by the time of `other`.
    pub(super) fn ratio_to(&self, other: &TimedSolution) -> Ratio {
        Ratio::from_rounds(&self.times.totals(), &other.times.totals())
    }

    /// Returns whether even the quickest first pass was slower than a cold start can explain.
    fn is_suspiciously_slow_at_first(&self) -> bool {
        let limit = if self.runtime.has_jit {
            JIT_COLD_START
        } else {
            USUAL_COLD_START
        };
        let case_count = self.by_case.len() as f64;
        let extra = limit.extra_nanoseconds + COLD_START_NANOSECONDS_PER_CASE * case_count;
        let allowed = limit.factor * self.overall.nanoseconds + extra;
        let quickest = self.times.first_passes.iter().copied().reduce(f64::min);
        quickest.is_some_and(|quickest| quickest > allowed)
    }
}

/// Fills in each solution's ranks, overall and on each case, and sorts the fastest to the front.
pub fn rank(solutions: &mut [TimedSolution]) {
    let Some(first) = solutions.first() else {
        return;
    };
    let case_count = first.times.warm[0].len();

    let totals: Vec<_> = solutions.iter().map(|timed| timed.times.totals()).collect();
    for (timed, ranked) in solutions.iter_mut().zip(rank_times(&totals)) {
        timed.overall = ranked;
    }
    for case in 0..case_count {
        let times: Vec<_> = solutions
            .iter()
            .map(|timed| timed.times.on_case(case))
            .collect();
        for (timed, ranked) in solutions.iter_mut().zip(rank_times(&times)) {
            timed.by_case.push(ranked);
        }
    }
    solutions.sort_by(|a, b| a.overall.nanoseconds.total_cmp(&b.overall.nanoseconds));
}

/// Returns a reversal for each pair of solutions whose order is clearly reversed on some cases.
/// `solutions` must be sorted by [`rank`].
pub fn find_reversals(solutions: &[TimedSolution]) -> Vec<Reversal> {
    let mut reversals = Vec::new();
    for loser in 0..solutions.len() {
        for winner in loser + 1..solutions.len() {
            let cases = clearly_slower_cases(&solutions[loser], &solutions[winner]);
            if !cases.is_empty() {
                reversals.push(Reversal {
                    winner,
                    loser,
                    cases,
                });
            }
        }
    }
    reversals
}

/// Returns the indices of the cases on which `timed` is clearly slower than `rival`.
fn clearly_slower_cases(timed: &TimedSolution, rival: &TimedSolution) -> Vec<usize> {
    let mut cases = Vec::new();
    for case in 0..timed.by_case.len() {
        let ratio = Ratio::from_rounds(&timed.times.on_case(case), &rival.times.on_case(case));
        if ratio.low > MIN_REVERSAL_RATIO {
            cases.push(case);
        }
    }
    cases
}

/// Returns the warnings about single solutions. `solutions` must be sorted by [`rank`].
pub fn warnings<'a>(solutions: &[TimedSolution<'a>]) -> Vec<TimingWarning<'a>> {
    let mut warnings = Vec::new();
    let mut noisy = Vec::new();
    for (index, timed) in solutions.iter().enumerate() {
        let solution = timed.solution.id.as_str();
        if timed.is_suspiciously_slow_at_first() {
            let factor = timed.first_call_nanoseconds() / timed.overall.nanoseconds;
            warnings.push(TimingWarning::MuchFasterWhenWarm { solution, factor });
        }
        let round_count = timed.times.warm.len();
        if 2 * timed.times.short_warm_ups > round_count {
            warnings.push(TimingWarning::WarmUpCutShort { solution });
        }
        // Each solution is compared with the next faster one. The fastest is compared with itself,
        // which gives a narrow interval.
        let ratio = timed.ratio_to(&solutions[index.saturating_sub(1)]);
        let max_uncertainty = if ratio.is_clearly_slower() {
            MAX_UNCERTAINTY
        } else {
            MAX_UNCERTAINTY_IN_TIE
        };
        if ratio.uncertainty() > max_uncertainty {
            noisy.push((solution, ratio.uncertainty()));
        }
    }
    // Only the noisiest solution gets a warning.
    let noisiest = noisy.into_iter().max_by(|(_, a), (_, b)| a.total_cmp(b));
    if let Some((solution, uncertainty)) = noisiest {
        warnings.push(TimingWarning::Noisy {
            solution,
            uncertainty,
        });
    }
    warnings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{Source, rust::Rust};

    fn solution(id: &str) -> Solution {
        let source = Source {
            path: id.into(),
            language: &Rust,
            text: String::new(),
        };
        Solution {
            id: id.to_owned(),
            source,
            expects: None,
            claim: None,
            is_reference: false,
        }
    }

    /// Makes up ten rounds. `case_times` takes a round's index, and returns the time of each case.
    fn timed(
        solution: &Solution,
        first_pass: f64,
        case_times: fn(usize) -> Vec<f64>,
    ) -> TimedSolution<'_> {
        let mut times = RoundTimes::default();
        times.warm.extend((0..10).map(case_times));
        times.first_passes.push(first_pass);
        TimedSolution::unranked(solution, times, Runtime::default(), None)
    }

    #[test]
    fn a_reversal_names_the_cases_where_the_slower_solution_wins() {
        let simple = solution("simple");
        let clever = solution("clever");
        let mut solutions = [
            timed(&simple, 1e3, |_| vec![1.0, 50.0, 900.0]),
            timed(&clever, 1e3, |_| vec![20.0, 52.0, 90.0]),
        ];
        rank(&mut solutions);
        let reversals = find_reversals(&solutions);
        assert_eq!(reversals.len(), 1);
        assert_eq!(solutions[reversals[0].winner].solution.id, "simple");
        assert_eq!(reversals[0].cases, [0]);
        assert!(warnings(&solutions).is_empty());
    }

    #[test]
    fn remembered_answers_and_a_noisy_tie_each_get_a_warning() {
        let memo = solution("memo");
        let jittery = solution("jittery");
        let jitter = |round| vec![if round % 2 == 0 { 80.0 } else { 130.0 }];
        let mut solutions = [
            timed(&memo, 4e6, |_| vec![100.0]),
            timed(&jittery, 500.0, jitter),
        ];
        rank(&mut solutions);
        let warnings = warnings(&solutions);
        assert_eq!(warnings.len(), 2);
        assert!(matches!(
            warnings[0],
            TimingWarning::MuchFasterWhenWarm {
                solution: "memo",
                ..
            }
        ));
        assert!(matches!(
            warnings[1],
            TimingWarning::Noisy {
                solution: "jittery",
                ..
            }
        ));
    }
}
