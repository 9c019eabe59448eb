//! From the times of rounds to ratios and ranks. One round of fresh processes is one sample.

use itertools::Itertools;

use crate::language::LAYOUTS;

// These three are differences of logarithms, which is nearly to say shares.
/// What the layouts leave unvaried, such as the order of functions, moves a ratio by up to this much.
const UNVARIED: f64 = 0.0075;
/// How far the machine's state moves a ratio from run to run, beyond all that one run sees of it.
const UNSEEN_DRIFT: f64 = 0.05;
/// Drift acts on what differs between two solutions, so it is held to this share of their difference.
const MAX_DRIFT_SHARE: f64 = 1.0 / 3.0;
/// With fewer rounds, a layout's effect cannot be told from noise, and is counted as noise.
const ROUNDS_TO_TELL_LAYOUTS: usize = 5 * LAYOUTS;

/// How many times slower one solution is than another, with a 95% interval.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Ratio {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Standing {
    pub nanoseconds: f64,
    /// Against the fastest.
    pub ratio: Ratio,
    pub rank: usize,
}

/// The 20% trimmed mean of the rounds' log ratios.
struct Average {
    centre: f64,
    /// Of Tukey and McLaughlin's (1963) interval, which takes the rounds to be independent.
    margin: f64,
    /// The winsorised deviation of one round.
    scatter: f64,
}

impl Average {
    fn of(mut logs: Vec<f64>) -> Self {
        let fitted = if logs.len() < ROUNDS_TO_TELL_LAYOUTS {
            0
        } else {
            level_layouts(&mut logs)
        };
        let logs = sorted(logs.into_iter());
        let kept = trimmed(&logs);
        let winsorised: Vec<_> = logs
            .iter()
            .map(|log| log.clamp(kept[0], kept[kept.len() - 1]))
            .collect();
        let middle = mean(&winsorised);
        let squares: f64 = winsorised.iter().map(|log| (log - middle).powi(2)).sum();
        let degrees = kept.len() - 1 - fitted;
        Self {
            centre: mean(kept),
            margin: t_quantile(degrees) * (squares / (kept.len() * degrees) as f64).sqrt(),
            scatter: (squares / logs.len() as f64).sqrt(),
        }
    }
}

/// The rounds go through every layout in turn, so what a layout does is to be averaged, and is no
/// uncertainty. This moves each layout's rounds to the mean of all, and returns the degrees of freedom spent.
fn level_layouts(logs: &mut [f64]) -> usize {
    let of_layout = |layout| {
        median(
            &logs
                .iter()
                .copied()
                .skip(layout)
                .step_by(LAYOUTS)
                .collect_vec(),
        )
    };
    let levels: [f64; LAYOUTS] = std::array::from_fn(of_layout);
    for (round, log) in logs.iter_mut().enumerate() {
        *log += mean(&levels) - levels[round % LAYOUTS];
    }
    // One more than means would spend: medians withstand a spike, but fit the rounds more closely.
    LAYOUTS
}

impl Ratio {
    const ONE: Self = Self {
        estimate: 1.0,
        low: 1.0,
        high: 1.0,
    };

    /// Pairing the rounds cancels whatever slowed both alike.
    pub fn of(times: &[f64], reference: &[f64]) -> Self {
        let logs = times
            .iter()
            .zip(reference)
            .map(|(time, reference)| (time / reference).ln());
        let Average {
            centre,
            margin,
            scatter,
        } = Average::of(logs.collect());
        // A machine's state can last for longer than a run, so more rounds do not average it away.
        let drift = (UNSEEN_DRIFT + scatter).min(MAX_DRIFT_SHARE * centre.abs());
        let margin = margin.hypot(UNVARIED).max(drift);
        Self {
            estimate: centre.exp(),
            low: (centre - margin).exp(),
            high: (centre + margin).exp(),
        }
    }

    pub fn is_slower(self) -> bool {
        self.low > 1.0
    }

    pub fn inverse(self) -> Self {
        Self {
            estimate: 1.0 / self.estimate,
            low: 1.0 / self.high,
            high: 1.0 / self.low,
        }
    }

    /// The interval's half-width, as a share of the estimate.
    pub fn uncertainty(self) -> f64 {
        self.high / self.estimate - 1.0
    }
}

/// A standing for each series of round times. One that cannot be told from the fastest of a rank
/// shares that rank.
pub fn standings(series: &[Vec<f64>]) -> Vec<Standing> {
    let against = |reference: usize| {
        series
            .iter()
            .map(move |times| Ratio::of(times, &series[reference]))
    };
    let typical_times = series.iter().map(|times| typical(times));
    let Some(likely) = typical_times.position_min_by(f64::total_cmp) else {
        return Vec::new();
    };
    let estimates = against(likely).map(|ratio| ratio.estimate);
    let fastest = estimates.position_min_by(f64::total_cmp).unwrap_or(likely);
    // Trimming is not transitive, so a tied rival can come out a hair below one.
    let at_least_one = |Ratio {
                            estimate,
                            low,
                            high,
                        }| Ratio {
        estimate: estimate.max(1.0),
        low,
        high: high.max(1.0),
    };
    let mut ratios = against(fastest).map(at_least_one).collect_vec();
    ratios[fastest] = Ratio::ONE;
    let order =
        (0..series.len()).sorted_by(|&a, &b| ratios[a].estimate.total_cmp(&ratios[b].estimate));

    let mut ranks = vec![1; series.len()];
    let (mut leader, mut rank) = (fastest, 1);
    for (position, index) in order.enumerate() {
        if Ratio::of(&series[index], &series[leader]).is_slower() {
            (leader, rank) = (index, position + 1);
        }
        ranks[index] = rank;
    }
    let best = typical(&series[fastest]);
    let standing = |(ratio, rank): (Ratio, _)| Standing {
        nanoseconds: best * ratio.estimate,
        ratio,
        rank,
    };
    ratios.into_iter().zip(ranks).map(standing).collect()
}

pub fn median(values: &[f64]) -> f64 {
    let values = sorted(values.iter().copied());
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// The mean of the middle half: steadier than the median, and as proof against spikes.
pub fn midmean(values: &[f64]) -> f64 {
    let (values, cut) = (sorted(values.iter().copied()), (values.len() + 1) / 4);
    mean(&values[cut..values.len() - cut])
}

fn typical(times: &[f64]) -> f64 {
    mean(trimmed(&sorted(times.iter().map(|time| time.ln())))).exp()
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    values.sorted_by(f64::total_cmp).collect()
}

/// A handful of samples has none to spare.
fn trimmed(sorted: &[f64]) -> &[f64] {
    let cut = if sorted.len() < 7 {
        0
    } else {
        sorted.len() / 5
    };
    &sorted[cut..sorted.len() - cut]
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Student's t at 97.5%: a table, then the first terms of its expansion around the normal.
fn t_quantile(degrees: usize) -> f64 {
    const TABLE: [f64; 6] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447];
    let n = degrees as f64;
    TABLE
        .get(degrees - 1)
        .copied()
        .unwrap_or(1.96 + 2.3723 / n + 2.8225 / n.powi(2) + 2.556 / n.powi(3))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Times for rounds that drift together by up to 2x, with 4% of their own noise and rare spikes.
    fn rounds(random: &mut fastrand::Rng, costs: &[f64], count: usize) -> Vec<Vec<f64>> {
        let drift: Vec<_> = (0..count).map(|_| 1.0 + random.f64()).collect();
        let mut noise = || {
            (0.08 * (random.f64() + random.f64() + random.f64() - 1.5)).exp()
                * if random.f64() < 0.05 { 3.0 } else { 1.0 }
        };
        costs
            .iter()
            .map(|cost| drift.iter().map(|drift| cost * drift * noise()).collect())
            .collect()
    }

    fn ranks(series: &[Vec<f64>]) -> Vec<usize> {
        standings(series)
            .iter()
            .map(|standing| standing.rank)
            .collect()
    }

    #[test]
    fn the_interval_matches_a_worked_example() {
        // Logs 0.1 to 0.5: mean 0.3, standard error 0.0707, t(4) 2.776.
        // The margin is then 0.1963, and 0.1965 with what the layouts leave unvaried.
        let ratio = Ratio::of(&[0.1, 0.2, 0.3, 0.4, 0.5].map(f64::exp), &[1.0; 5]);
        for (actual, log) in [
            (ratio.low, 0.1035),
            (ratio.estimate, 0.3),
            (ratio.high, 0.4965),
        ] {
            assert!((actual.ln() - log).abs() < 1e-4, "{ratio:?}");
        }
        assert!((t_quantile(7) - 2.365).abs() < 2e-3 && (t_quantile(30) - 2.042).abs() < 1e-3);
    }

    /// Its layouts differ by a fifth, and their geometric mean is one.
    fn in_layouts(times: &[f64], first: usize) -> Vec<f64> {
        let effects = [-0.07, 0.0, 0.12, -0.05].map(f64::exp);
        times
            .iter()
            .zip(effects.iter().cycle().skip(first))
            .map(|(time, effect)| time * effect)
            .collect()
    }

    #[test]
    fn the_interval_covers_the_truth_about_95_times_in_100() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in [20, 33, 60] {
            let covers = |_: &usize| {
                let series = rounds(&mut random, &[1.0, 1.0], count);
                let ratio = Ratio::of(&in_layouts(&series[0], 0), &series[1]);
                (ratio.low..=ratio.high).contains(&1.0)
            };
            let covered = (0..1000).filter(covers).count();
            assert!((925..=975).contains(&covered), "{count} rounds: {covered}");
        }
    }

    #[test]
    fn the_interval_covers_a_state_of_the_machine_that_outlasts_the_run() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..100 {
            let state = 0.94 + 0.12 * random.f64();
            let series = rounds(&mut random, &[800.0 * state, 1.0], 60);
            let Ratio { low, high, .. } = Ratio::of(&series[0], &series[1]);
            assert!(
                (low..=high).contains(&800.0) && high / low < 1.3,
                "{low} to {high}"
            );
        }
    }

    #[test]
    fn a_lucky_layout_wins_nothing_and_hides_nothing() {
        let series = [(100.0, 0), (100.0, 1), (102.0, 2)]
            .map(|(cost, first)| in_layouts(&[cost; 30], first));
        assert_eq!(ranks(&series), [1, 1, 3]);
    }

    #[test]
    fn copies_tie_and_ten_percent_loses_despite_drift_and_spikes() {
        let mut random = fastrand::Rng::with_seed(2);
        let right = (0..200)
            .filter(|_| ranks(&rounds(&mut random, &[1.1, 1.0, 1.0], 30)) == [3, 1, 1])
            .count();
        assert!(right >= 190, "{right}");
    }

    #[test]
    fn a_steady_difference_that_layout_could_explain_is_a_tie() {
        assert_eq!(
            ranks(&[vec![100.5; 30], vec![100.0; 30], vec![101.0; 30]]),
            [1, 1, 3]
        );
    }

    #[test]
    fn times_agree_with_ratios() {
        let [slow, fast] = standings(&[vec![30.0; 5], vec![10.0; 5]])[..] else {
            panic!()
        };
        assert_eq!(
            fast.ratio,
            Ratio {
                estimate: 1.0,
                low: 1.0,
                high: 1.0
            }
        );
        assert!((slow.nanoseconds - 30.0).abs() < 1e-9 && (slow.ratio.estimate - 3.0).abs() < 1e-9);
    }
}
