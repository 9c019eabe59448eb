//! Turns measured times into ratios, 95% intervals and ranks.
//!
//! The input is one time for each solution in each round. A round runs every solution in a fresh
//! process, and counts as one sample.
//!
//! # Ratios
//!
//! Two solutions are compared round by round, which cancels whatever slowed both of them in a
//! round. Each round gives a *log ratio*, which is the logarithm of one time divided by the other.
//! The lowest and the highest fifth of these are dropped, or *trimmed*, and the mean of the rest is
//! the logarithm of the final ratio. With fewer than seven rounds, nothing is trimmed.
//!
//! Native code is linked in four layouts, which differ only in where the code lies in memory, and
//! the rounds use them in turn. From 20 rounds on, the four layouts count equally, and the
//! differences between them do not widen the interval. With fewer rounds, those differences count
//! as noise.
//!
//! # Intervals
//!
//! The half-width of the interval is the larger of two amounts:
//!
//! - **Noise** is the 95% margin of error of a trimmed mean (Tukey and McLaughlin, 1963), combined with
//!   0.75% for accidents of linking that all four layouts share, such as the order of the functions.
//! - **Drift** is the standard deviation of the rounds' log ratios plus 5%, but at most a third of
//!   the log ratio. It stands for the state of the machine, such as another program on the same
//!   physical core. That state slows different code by different amounts, and can last longer than
//!   a whole run, so more rounds do not average it away.
//!
//! For example, log ratios of 0.1, 0.2, 0.3, 0.4 and 0.5 have the mean 0.3. The noise is 0.197 and
//! the drift is 0.1. So the ratio is e^0.3 = 1.35, and its interval is 1.11 to 1.64.
//!
//! # Ranks
//!
//! The solutions are sorted by ratio. Each shares the rank of the one before it, unless it is
//! clearly slower than the fastest solution of that rank, which means that the interval between the
//! two excludes 1. So two tied solutions and a slower one get the ranks 1, 1 and 3.
//!
//! # Invariants
//!
//! - All times are above zero, and every solution has the same number of rounds, at least two.
//! - Drift never causes a tie, because it is smaller than the log ratio. Two different solutions
//!   that are within a few percent can therefore change places from one run to the next.

use crate::language::LAYOUT_COUNT;

// The next two constants are differences of logarithms. For small values, that is nearly the same
// as a fraction, so 0.05 is about 5%.

/// Some accidents of linking, such as the order of the functions, are the same in all four layouts.
/// They move a ratio by up to this much.
const UNVARIED_LAYOUT_EFFECT: f64 = 0.0075;
/// The machine's state moves a ratio between runs by this much more than one run can observe. The
/// value was set on a shared virtual machine, and is generous on a quiet machine.
const UNOBSERVED_DRIFT: f64 = 0.05;
/// The machine's state affects similar solutions in a similar way. So the drift is limited to this
/// fraction of the log ratio.
const MAX_DRIFT_FRACTION: f64 = 1.0 / 3.0;
/// With fewer rounds than this, the effect of a layout cannot be told apart from noise.
const MIN_ROUNDS_FOR_LAYOUT_EFFECTS: usize = 5 * LAYOUT_COUNT;
/// Removing the layouts' effects costs this many degrees of freedom. The effects are estimated with
/// medians, because one very slow round does not move a median. That costs one more degree of
/// freedom than means would.
const DEGREES_OF_FREEDOM_FOR_LAYOUTS: usize = LAYOUT_COUNT;
/// Fewer samples than this are not trimmed, because too few would be left.
const MIN_SAMPLES_TO_TRIM: usize = 7;

/// One solution's time divided by another's, with a 95% interval.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Ratio {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Ratio {
    const ONE: Self = Self {
        estimate: 1.0,
        low: 1.0,
        high: 1.0,
    };

    /// Compares `times` with `reference_times`. Both have one time for each round.
    pub(super) fn from_rounds(times: &[f64], reference_times: &[f64]) -> Self {
        let pairs = times.iter().zip(reference_times);
        let log_ratios = pairs.map(|(time, reference)| (time / reference).ln());
        let trimmed = TrimmedMean::new(log_ratios.collect());

        let noise = trimmed.margin.hypot(UNVARIED_LAYOUT_EFFECT);
        let max_drift = MAX_DRIFT_FRACTION * trimmed.mean.abs();
        let drift = (UNOBSERVED_DRIFT + trimmed.scatter).min(max_drift);
        let half_width = noise.max(drift);
        Self {
            estimate: trimmed.mean.exp(),
            low: (trimmed.mean - half_width).exp(),
            high: (trimmed.mean + half_width).exp(),
        }
    }

    /// Returns whether the whole interval is above 1.
    pub fn is_clearly_slower(self) -> bool {
        self.low > 1.0
    }

    /// Returns the ratio with the two solutions swapped.
    pub fn inverse(self) -> Self {
        Self {
            estimate: 1.0 / self.estimate,
            low: 1.0 / self.high,
            high: 1.0 / self.low,
        }
    }

    /// Returns how far the interval reaches above the estimate, as a fraction of the estimate.
    pub fn uncertainty(self) -> f64 {
        self.high / self.estimate - 1.0
    }
}

/// The 20% trimmed mean of the rounds' log ratios, and how certain it is.
struct TrimmedMean {
    mean: f64,
    /// The half-width of Tukey and McLaughlin's 95% interval, which assumes independent rounds.
    margin: f64,
    /// The standard deviation of the log ratios, with each trimmed value replaced by the nearest
    /// value that was kept.
    scatter: f64,
}

impl TrimmedMean {
    fn new(mut log_ratios: Vec<f64>) -> Self {
        let mut degrees_spent = 0;
        if log_ratios.len() >= MIN_ROUNDS_FOR_LAYOUT_EFFECTS {
            remove_layout_effects(&mut log_ratios);
            degrees_spent = DEGREES_OF_FREEDOM_FOR_LAYOUTS;
        }
        log_ratios.sort_by(f64::total_cmp);
        let kept = trim(&log_ratios);

        // Winsorising replaces each trimmed value with the nearest value that was kept.
        let lowest = kept[0];
        let highest = kept[kept.len() - 1];
        let winsorised: Vec<f64> = log_ratios
            .iter()
            .map(|log| log.clamp(lowest, highest))
            .collect();
        let winsorised_mean = mean(&winsorised);
        let sum_of_squares: f64 = winsorised
            .iter()
            .map(|log| (log - winsorised_mean).powi(2))
            .sum();

        let degrees_of_freedom = kept.len() - 1 - degrees_spent;
        let standard_error = (sum_of_squares / (kept.len() * degrees_of_freedom) as f64).sqrt();
        Self {
            mean: mean(kept),
            margin: t_quantile(degrees_of_freedom) * standard_error,
            scatter: (sum_of_squares / log_ratios.len() as f64).sqrt(),
        }
    }
}

/// Shifts the rounds of each layout so that their median becomes the mean of all layouts' medians.
///
/// The rounds use every layout in turn. So the effect of a layout is something to average over, and
/// it is not a source of uncertainty.
fn remove_layout_effects(log_ratios: &mut [f64]) {
    let mut medians = [0.0; LAYOUT_COUNT];
    for (layout, layout_median) in medians.iter_mut().enumerate() {
        let rounds: Vec<f64> = log_ratios
            .iter()
            .copied()
            .skip(layout)
            .step_by(LAYOUT_COUNT)
            .collect();
        *layout_median = median(&rounds);
    }
    let mean_of_medians = mean(&medians);
    for (round, log_ratio) in log_ratios.iter_mut().enumerate() {
        *log_ratio += mean_of_medians - medians[round % LAYOUT_COUNT];
    }
}

/// A solution's time, and how it compares with the other solutions.
#[derive(Debug, Clone, Copy, Default)]
pub struct RankedTime {
    /// The typical time of the fastest solution, multiplied by `ratio`, so that the times and the
    /// ratios in a report agree.
    pub nanoseconds: f64,
    /// This solution's time divided by that of the fastest solution.
    pub ratio: Ratio,
    /// The rank, from 1. Solutions that cannot be told apart share a rank.
    pub rank: usize,
}

/// Ranks solutions, given `times[solution][round]`. The result is in the same order as `times`.
pub fn rank_times(times: &[Vec<f64>]) -> Vec<RankedTime> {
    if times.is_empty() {
        return Vec::new();
    }
    let fastest = find_fastest(times);
    let fastest_time = typical_time(&times[fastest]);
    let mut ranked = Vec::new();
    for (solution, solution_times) in times.iter().enumerate() {
        let mut ratio = Ratio::ONE;
        if solution != fastest {
            ratio = Ratio::from_rounds(solution_times, &times[fastest]);
            // Comparisons of trimmed means are not transitive, so a solution that ties with the
            // fastest can get a ratio just below 1. Such a ratio is raised to 1.
            ratio.estimate = ratio.estimate.max(1.0);
            ratio.high = ratio.high.max(1.0);
        }
        ranked.push(RankedTime {
            nanoseconds: fastest_time * ratio.estimate,
            ratio,
            rank: 1,
        });
    }

    let mut order: Vec<usize> = (0..times.len()).collect();
    order.sort_by(|&a, &b| {
        ranked[a]
            .ratio
            .estimate
            .total_cmp(&ranked[b].ratio.estimate)
    });
    let mut rank = 1;
    let mut fastest_of_rank = fastest;
    for (position, solution) in order.into_iter().enumerate() {
        if Ratio::from_rounds(&times[solution], &times[fastest_of_rank]).is_clearly_slower() {
            rank = position + 1;
            fastest_of_rank = solution;
        }
        ranked[solution].rank = rank;
    }
    ranked
}

/// Returns the index of the fastest solution. The typical times give a first guess, and then the
/// ratios to that guess decide, because they compare the solutions round by round.
fn find_fastest(times: &[Vec<f64>]) -> usize {
    let typical_times: Vec<f64> = times.iter().map(|rounds| typical_time(rounds)).collect();
    let guess = &times[index_of_min(&typical_times)];
    let ratios: Vec<f64> = times
        .iter()
        .map(|rounds| Ratio::from_rounds(rounds, guess).estimate)
        .collect();
    index_of_min(&ratios)
}

/// Returns the index of the first smallest value.
fn index_of_min(values: &[f64]) -> usize {
    let indices = 0..values.len();
    indices
        .min_by(|&a, &b| values[a].total_cmp(&values[b]))
        .unwrap_or(0)
}

/// Returns the median of `values`, which must not be empty.
pub fn median(values: &[f64]) -> f64 {
    let values = sorted(values);
    let lower = values[(values.len() - 1) / 2];
    let upper = values[values.len() / 2];
    lower.midpoint(upper)
}

/// Returns the mean of the middle half of `values`. It varies less than the median, and a few
/// extreme values do not affect it.
pub fn interquartile_mean(values: &[f64]) -> f64 {
    let values = sorted(values);
    let quarter = (values.len() + 1) / 4;
    mean(&values[quarter..values.len() - quarter])
}

/// Returns the trimmed geometric mean of `times`.
fn typical_time(times: &[f64]) -> f64 {
    let mut logs: Vec<f64> = times.iter().map(|time| time.ln()).collect();
    logs.sort_by(f64::total_cmp);
    mean(trim(&logs)).exp()
}

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    values
}

/// Drops the lowest and the highest fifth of the sorted values.
fn trim(sorted_values: &[f64]) -> &[f64] {
    if sorted_values.len() < MIN_SAMPLES_TO_TRIM {
        return sorted_values;
    }
    let fifth = sorted_values.len() / 5;
    &sorted_values[fifth..sorted_values.len() - fifth]
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Returns the 97.5% quantile of Student's t distribution, which gives a two-sided 95% interval.
fn t_quantile(degrees_of_freedom: usize) -> f64 {
    const FOR_1_TO_6_DEGREES: [f64; 6] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447];
    if let Some(&quantile) = FOR_1_TO_6_DEGREES.get(degrees_of_freedom - 1) {
        return quantile;
    }
    // These are the first terms of the quantile's expansion around that of the normal distribution.
    let n = degrees_of_freedom as f64;
    1.96 + 2.3723 / n + 2.8225 / n.powi(2) + 2.556 / n.powi(3)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Makes up `times[solution][round]` for solutions with these true costs. Each round slows all
    /// solutions by up to a factor of 2, and each time has 4% of noise and a rare spike.
    fn noisy_times(random: &mut fastrand::Rng, costs: &[f64], rounds: usize) -> Vec<Vec<f64>> {
        let slowdowns: Vec<f64> = (0..rounds).map(|_| 1.0 + random.f64()).collect();
        let mut times = Vec::new();
        for cost in costs {
            let rounds = slowdowns
                .iter()
                .map(|slowdown| cost * slowdown * noise(random));
            times.push(rounds.collect());
        }
        times
    }

    fn noise(random: &mut fastrand::Rng) -> f64 {
        let jitter = (0.08 * (random.f64() + random.f64() + random.f64() - 1.5)).exp();
        let spike = if random.f64() < 0.05 { 3.0 } else { 1.0 };
        jitter * spike
    }

    /// Applies the effects of four layouts, which differ by a fifth and have a geometric mean of 1.
    fn with_layout_effects(times: &[f64], first_layout: usize) -> Vec<f64> {
        let effects = [-0.07, 0.0, 0.12, -0.05].map(f64::exp);
        let pairs = times.iter().zip(effects.iter().cycle().skip(first_layout));
        pairs.map(|(time, effect)| time * effect).collect()
    }

    fn ranks(times: &[Vec<f64>]) -> Vec<usize> {
        rank_times(times).iter().map(|ranked| ranked.rank).collect()
    }

    #[test]
    fn the_interval_matches_a_worked_example() {
        // The logs 0.1 to 0.5 have the mean 0.3 and the standard error 0.0707, and t(4) is 2.776.
        // The margin is then 0.1963, or 0.1965 with what the layouts do not vary.
        let ratio = Ratio::from_rounds(&[0.1, 0.2, 0.3, 0.4, 0.5].map(f64::exp), &[1.0; 5]);
        assert!((ratio.low.ln() - 0.1035).abs() < 1e-4, "{ratio:?}");
        assert!((ratio.estimate.ln() - 0.3).abs() < 1e-4, "{ratio:?}");
        assert!((ratio.high.ln() - 0.4965).abs() < 1e-4, "{ratio:?}");
        assert!((t_quantile(7) - 2.365).abs() < 2e-3);
        assert!((t_quantile(30) - 2.042).abs() < 1e-3);
    }

    #[test]
    fn the_interval_includes_the_true_ratio_about_95_times_in_100() {
        let mut random = fastrand::Rng::with_seed(1);
        for rounds in [20, 33, 60] {
            let mut hits = 0;
            for _ in 0..1000 {
                let times = noisy_times(&mut random, &[1.0, 1.0], rounds);
                let ratio = Ratio::from_rounds(&with_layout_effects(&times[0], 0), &times[1]);
                if (ratio.low..=ratio.high).contains(&1.0) {
                    hits += 1;
                }
            }
            assert!((925..=975).contains(&hits), "{rounds} rounds: {hits}");
        }
    }

    #[test]
    fn the_interval_allows_for_drift_that_lasts_the_whole_run() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..100 {
            let drift = 0.94 + 0.12 * random.f64();
            let times = noisy_times(&mut random, &[800.0 * drift, 1.0], 60);
            let ratio = Ratio::from_rounds(&times[0], &times[1]);
            assert!((ratio.low..=ratio.high).contains(&800.0), "{ratio:?}");
            assert!(ratio.high / ratio.low < 1.3, "{ratio:?}");
        }
    }

    #[test]
    fn layouts_neither_create_nor_hide_a_difference() {
        let times = [
            with_layout_effects(&[100.0; 30], 0),
            with_layout_effects(&[100.0; 30], 1),
            with_layout_effects(&[102.0; 30], 2),
        ];
        assert_eq!(ranks(&times), [1, 1, 3]);
    }

    #[test]
    fn equal_solutions_tie_and_a_tenth_slower_loses_despite_noise() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut right = 0;
        for _ in 0..200 {
            if ranks(&noisy_times(&mut random, &[1.1, 1.0, 1.0], 30)) == [3, 1, 1] {
                right += 1;
            }
        }
        assert!(right >= 190, "{right}");
    }

    #[test]
    fn a_steady_difference_that_code_layout_could_explain_is_a_tie() {
        let times = [vec![100.5; 30], vec![100.0; 30], vec![101.0; 30]];
        assert_eq!(ranks(&times), [1, 1, 3]);
    }

    #[test]
    fn times_agree_with_ratios() {
        let [slow, fast] = rank_times(&[vec![30.0; 5], vec![10.0; 5]])[..] else {
            panic!("there should be one result for each solution")
        };
        assert_eq!(fast.ratio, Ratio::ONE);
        assert!((slow.nanoseconds - 30.0).abs() < 1e-9);
        assert!((slow.ratio.estimate - 3.0).abs() < 1e-9);
    }
}
