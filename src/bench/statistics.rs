//! From the times of rounds to ratios and ranks. One round of fresh processes is one sample.

use itertools::Itertools;

/// Code alignment and memory layout alone move a time by about this much.
pub const NOISE_FLOOR: f64 = 1.03;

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

impl Ratio {
    /// Pairing the rounds cancels whatever slowed a whole round. The estimate is the 20% trimmed
    /// mean of the log ratios, and the interval is Tukey and McLaughlin's (1963) for it.
    pub fn of(times: &[f64], reference: &[f64]) -> Self {
        let logs = sorted(times.iter().zip(reference).map(|(time, reference)| (time / reference).ln()));
        let kept = trimmed(&logs);
        let (centre, h) = (mean(kept), kept.len() as f64);
        let winsorised: Vec<_> = logs.iter().map(|log| log.clamp(kept[0], kept[kept.len() - 1])).collect();
        let middle = mean(&winsorised);
        let squares: f64 = winsorised.iter().map(|log| (log - middle).powi(2)).sum();
        let margin = t_quantile(kept.len() - 1) * (squares / (h * (h - 1.0))).sqrt();
        Self { estimate: centre.exp(), low: (centre - margin).exp(), high: (centre + margin).exp() }
    }

    /// The difference is both significant and above the noise floor.
    pub fn is_slower(self) -> bool {
        self.low > 1.0 && self.estimate > NOISE_FLOOR
    }

    pub fn inverse(self) -> Self {
        Self { estimate: 1.0 / self.estimate, low: 1.0 / self.high, high: 1.0 / self.low }
    }

    /// The interval's half-width, as a share of the estimate.
    pub fn uncertainty(self) -> f64 {
        self.high / self.estimate - 1.0
    }
}

/// A standing for each series of round times. One that cannot be told from the fastest of a rank
/// shares that rank.
pub fn standings(series: &[Vec<f64>]) -> Vec<Standing> {
    let against = |reference: usize| series.iter().map(move |times| Ratio::of(times, &series[reference]));
    let typical_times = series.iter().map(|times| typical(times));
    let Some(likely) = typical_times.position_min_by(f64::total_cmp) else { return Vec::new() };
    let estimates = against(likely).map(|ratio| ratio.estimate);
    let fastest = estimates.position_min_by(f64::total_cmp).unwrap_or(likely);
    // Trimming is not transitive, so a tied rival can come out a hair below one.
    let at_least_one =
        |Ratio { estimate, low, high }| Ratio { estimate: estimate.max(1.0), low, high: high.max(1.0) };
    let ratios = against(fastest).map(at_least_one).collect_vec();
    let order = (0..series.len()).sorted_by(|&a, &b| ratios[a].estimate.total_cmp(&ratios[b].estimate));

    let mut ranks = vec![1; series.len()];
    let (mut leader, mut rank) = (fastest, 1);
    for (position, index) in order.enumerate() {
        if Ratio::of(&series[index], &series[leader]).is_slower() {
            (leader, rank) = (index, position + 1);
        }
        ranks[index] = rank;
    }
    let best = typical(&series[fastest]);
    let standing = |(ratio, rank): (Ratio, _)| Standing { nanoseconds: best * ratio.estimate, ratio, rank };
    ratios.into_iter().zip(ranks).map(standing).collect()
}

pub fn median(values: &[f64]) -> f64 {
    let values = sorted(values.iter().copied());
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

fn typical(times: &[f64]) -> f64 {
    mean(trimmed(&sorted(times.iter().map(|time| time.ln())))).exp()
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    values.sorted_by(f64::total_cmp).collect()
}

/// A handful of samples has none to spare.
fn trimmed(sorted: &[f64]) -> &[f64] {
    let cut = if sorted.len() < 7 { 0 } else { sorted.len() / 5 };
    &sorted[cut..sorted.len() - cut]
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Student's t at 97.5%: a table, then the first terms of its expansion around the normal.
fn t_quantile(degrees: usize) -> f64 {
    const TABLE: [f64; 6] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447];
    let n = degrees as f64;
    TABLE.get(degrees - 1).copied().unwrap_or(1.96 + 2.3723 / n + 2.8225 / n.powi(2) + 2.556 / n.powi(3))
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
        costs.iter().map(|cost| drift.iter().map(|drift| cost * drift * noise()).collect()).collect()
    }

    fn ranks(series: &[Vec<f64>]) -> Vec<usize> {
        standings(series).iter().map(|standing| standing.rank).collect()
    }

    #[test]
    fn the_interval_matches_a_worked_example() {
        // Logs 0.1 to 0.5: mean 0.3, standard error 0.0707, t(4) 2.776.
        let ratio = Ratio::of(&[0.1, 0.2, 0.3, 0.4, 0.5].map(f64::exp), &[1.0; 5]);
        for (actual, log) in [(ratio.low, 0.1037), (ratio.estimate, 0.3), (ratio.high, 0.4963)] {
            assert!((actual.ln() - log).abs() < 1e-4, "{ratio:?}");
        }
        assert!((t_quantile(7) - 2.365).abs() < 2e-3 && (t_quantile(30) - 2.042).abs() < 1e-3);
    }

    #[test]
    fn the_interval_covers_the_truth_about_95_times_in_100() {
        let mut random = fastrand::Rng::with_seed(1);
        let covers = |_: &usize| {
            let series = rounds(&mut random, &[2.0, 1.0], 20);
            let ratio = Ratio::of(&series[0], &series[1]);
            (ratio.low..=ratio.high).contains(&2.0)
        };
        let covered = (0..1000).filter(covers).count();
        assert!((925..=975).contains(&covered), "{covered}");
    }

    #[test]
    fn copies_tie_and_ten_percent_loses_despite_drift_and_spikes() {
        let mut random = fastrand::Rng::with_seed(2);
        let right =
            (0..200).filter(|_| ranks(&rounds(&mut random, &[1.1, 1.0, 1.0], 30)) == [3, 1, 1]).count();
        assert!(right >= 190, "{right}");
    }

    #[test]
    fn a_steady_difference_under_the_floor_is_a_tie() {
        assert_eq!(ranks(&[vec![102.0; 30], vec![100.0; 30], vec![104.0; 30]]), [1, 1, 3]);
    }

    #[test]
    fn times_agree_with_ratios() {
        let [slow, fast] = standings(&[vec![30.0; 5], vec![10.0; 5]])[..] else { panic!() };
        assert_eq!(fast.ratio, Ratio { estimate: 1.0, low: 1.0, high: 1.0 });
        assert!((slow.nanoseconds - 30.0).abs() < 1e-9 && (slow.ratio.estimate - 3.0).abs() < 1e-9);
    }
}
