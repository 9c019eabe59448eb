//! Who is timed on what, and when. It knows times only through a [`Stopwatch`].

use std::time::Duration;

use itertools::Itertools;

use super::repeats;
use super::statistics::{median, midmean};
use super::warm_up::{Load, MAX_ALLOWANCE, MIN_ALLOWANCE, Progress, STRETCH};

pub const MIN_ROUNDS: usize = 5;
/// Where warming up takes so long that the usual fewest would be well over the budget.
const MIN_WARMED_ROUNDS: usize = 3;
const MAX_ROUNDS: usize = 60;
/// How far warming up may stretch the budget, and how much of a round it may take.
const MAX_OVERRUN: f64 = 1.1;
const MAX_WARMING_SHARE: f64 = 0.8;
const ROUNDS_WITH_FIRST_CALLS: usize = 3;
/// Under this, a call is much changed by the caches that the last contestant left.
const COLD_MATTERS_NS: f64 = 500_000.0;
const SAMPLES_WHEN_COLD_MATTERS: usize = 3;

/// How often a contestant is called on a case that takes this long, in a round with a first pass and one turn.
pub fn calls_in_a_round(nanoseconds: f64) -> u32 {
    1 + if nanoseconds < COLD_MATTERS_NS {
        SAMPLES_WHEN_COLD_MATTERS as u32
    } else {
        1
    }
}

pub trait Stopwatch {
    /// Since timing began.
    fn elapsed(&self) -> Duration;
    /// Gives every contestant a fresh process, in this round's layout and free to use any core.
    fn restart(&mut self, round: usize);
    /// Has these contestants take their turns on one core, until the restart.
    fn share_a_core(&mut self, sharers: &[usize]);
    /// Over its turns since this was last asked.
    fn load(&mut self, who: usize) -> Load;
    /// Nanoseconds a call for each of `cases`, with `repeats` calls under one clock.
    /// Nothing once the contestant has failed.
    fn time(&mut self, who: usize, cases: &[usize], repeats: u32) -> Option<Vec<f64>>;
    fn most_repeats(&self, who: usize, case: usize) -> u32;
    fn needs_warming(&self, who: usize) -> bool;
}

/// All that was measured of one contestant, in nanoseconds.
#[derive(Debug, Default, Clone)]
pub struct Record {
    /// By round, then by case.
    pub warm: Vec<Vec<f64>>,
    /// A first pass over the cases, in each of a few fresh processes.
    pub first_passes: Vec<f64>,
    /// In how many rounds it was still getting faster when its share of the budget ran out.
    pub short_warm_ups: usize,
    /// The quickest that each case has been.
    best: Vec<f64>,
}

pub struct Rounds<'a, S> {
    stopwatch: &'a mut S,
    random: fastrand::Rng,
    cases: Vec<usize>,
    /// Nothing for a contestant that has failed.
    records: Vec<Option<Record>>,
}

impl<'a, S: Stopwatch> Rounds<'a, S> {
    pub fn new(
        stopwatch: &'a mut S,
        random: fastrand::Rng,
        contestants: usize,
        cases: usize,
    ) -> Self {
        let record = Record {
            best: vec![f64::INFINITY; cases],
            ..Record::default()
        };
        Self {
            stopwatch,
            random,
            cases: (0..cases).collect(),
            records: vec![Some(record); contestants],
        }
    }

    pub fn run(mut self, budget: Duration, on_round: impl Fn(usize)) -> Vec<Option<Record>> {
        let is_any_warmed = (0..self.records.len()).any(|who| self.stopwatch.needs_warming(who));
        let stretched_budget = budget.mul_f64(MAX_OVERRUN);
        let mut last_round = Duration::ZERO;
        for round in 0..MAX_ROUNDS {
            let start = self.stopwatch.elapsed();
            let is_wanted = match round {
                ..MIN_WARMED_ROUNDS => true,
                MIN_WARMED_ROUNDS..MIN_ROUNDS => {
                    !is_any_warmed || start + last_round <= stretched_budget
                }
                _ => start + last_round / 2 <= budget,
            };
            if !is_wanted || self.have_all_failed() {
                break;
            }
            on_round(round);
            self.stopwatch.restart(round);
            let rounds_owed = MIN_WARMED_ROUNDS.saturating_sub(round).max(1);
            let longest_round = stretched_budget.saturating_sub(start) / rounds_owed as u32;
            self.warm_up_all(round, start + longest_round.mul_f64(MAX_WARMING_SHARE));
            // Processes that were dear to warm up are worth more than one short look.
            let shortest_round = (self.stopwatch.elapsed() - start).div_f64(MAX_WARMING_SHARE);
            let even_round = budget.saturating_sub(start) / (MAX_ROUNDS - round) as u32;
            self.measure(start + even_round.max(shortest_round));
            last_round = self.stopwatch.elapsed() - start;
        }
        self.records
    }

    /// What a case costs a round beyond the solutions' own time: the round trips, copying its input and checking
    /// its answers. It is measured on as many of the cases as fit the allowance.
    pub fn overhead(mut self, allowance: Duration) -> Duration {
        let (cases, contestants) = (self.cases.clone(), self.shuffled_contestants());
        let Some(&first) = cases.first() else {
            return Duration::ZERO;
        };
        // Starting a process is no part of any case.
        for &who in &contestants {
            self.time(who, &[first], 1);
        }
        let start = self.stopwatch.elapsed();
        let (mut probed, mut solving_ns) = (0, 0.0);
        for case in cases {
            for &who in &contestants {
                if let (Some(first_call), Some(turn)) =
                    (self.time(who, &[case], 1), self.sample(who, case))
                {
                    solving_ns += first_call[0] + turn * f64::from(calls_in_a_round(turn) - 1);
                }
            }
            probed += 1;
            if self.stopwatch.elapsed() - start > allowance {
                break;
            }
        }
        (self.stopwatch.elapsed() - start).saturating_sub(Duration::from_nanos(solving_ns as u64))
            / probed
    }

    fn have_all_failed(&self) -> bool {
        self.records.iter().all(Option::is_none)
    }

    fn shuffled_contestants(&mut self) -> Vec<usize> {
        let mut running = self.records.iter().positions(Option::is_some).collect_vec();
        self.random.shuffle(&mut running);
        running
    }

    fn time(&mut self, who: usize, cases: &[usize], repeats: u32) -> Option<Vec<f64>> {
        let mut record = self.records[who].take()?;
        let times = self.stopwatch.time(who, cases, repeats)?;
        for (&case, &time) in cases.iter().zip(&times) {
            record.best[case] = record.best[case].min(time);
        }
        self.records[who] = Some(record);
        Some(times)
    }

    /// Each warms up with every core to use. Then they come together on one, since cores differ in speed
    /// from moment to moment. Only a solution that runs threads side by side is left to use them all.
    fn warm_up_all(&mut self, round: usize, end: Duration) {
        let mut order = self.shuffled_contestants();
        // Those that compile go last, and share the time that is left.
        order.sort_by_key(|&who| self.stopwatch.needs_warming(who));
        let mut sharers = Vec::new();
        for (position, &who) in order.iter().enumerate() {
            let now = self.stopwatch.elapsed();
            let allowance = end.saturating_sub(now) / (order.len() - position) as u32;
            let load = self.warm_up(
                who,
                round,
                now + allowance.clamp(MIN_ALLOWANCE, MAX_ALLOWANCE),
            );
            sharers.extend(load.is_some_and(|load| !load.is_parallel()).then_some(who));
        }
        self.stopwatch.share_a_core(&sharers);
    }

    /// Returns the contestant's load at the end.
    fn warm_up(&mut self, who: usize, round: usize, deadline: Duration) -> Option<Load> {
        let needs_warming = self.stopwatch.needs_warming(who);
        // A compiler that has not seen every path starts over when it meets a new one.
        let has_first_pass = needs_warming || round < ROUNDS_WITH_FIRST_CALLS;
        if has_first_pass {
            let total = self.time(who, &self.cases.clone(), 1)?.iter().sum();
            self.records[who].as_mut()?.first_passes.push(total);
        }
        // The heaviest case grows the heap to its full size.
        let best = &self.records[who].as_ref()?.best;
        let heaviest = best.iter().copied().position_max_by(f64::total_cmp)?;
        if needs_warming {
            let step = (best.iter().sum::<f64>() / (STRETCH / 2).as_nanos() as f64)
                .ceil()
                .max(1.0) as usize;
            let spread: Vec<_> = self
                .cases
                .iter()
                .copied()
                .skip(heaviest % step)
                .step_by(step)
                .collect();
            return self.wait_for_compiler(who, &spread, deadline);
        }
        if !has_first_pass {
            self.time(who, &[heaviest], 1)?;
        }
        Some(self.stopwatch.load(who))
    }

    fn wait_for_compiler(
        &mut self,
        who: usize,
        cases: &[usize],
        deadline: Duration,
    ) -> Option<Load> {
        let mut progress = Progress::default();
        let could_have_longer = self.stopwatch.elapsed() + MAX_ALLOWANCE / 2 > deadline;
        // What it used for starting up is no part of the first stretch.
        self.stopwatch.load(who);
        loop {
            let end = self.stopwatch.elapsed() + STRETCH;
            let mut passes = Vec::new();
            while passes.is_empty() || self.stopwatch.elapsed() < end {
                let repeats = cases.iter().map(|&case| self.repeats(who, case)).min()?;
                passes.push(self.time(who, cases, repeats)?.iter().sum());
            }
            let load = self.stopwatch.load(who);
            if progress.is_over_after(median(&passes), load) {
                return Some(load);
            }
            if self.stopwatch.elapsed() >= deadline {
                self.records[who].as_mut()?.short_warm_ups += usize::from(could_have_longer);
                return Some(load);
            }
        }
    }

    fn repeats(&self, who: usize, case: usize) -> u32 {
        let best = self.records[who]
            .as_ref()
            .map_or(f64::INFINITY, |record| record.best[case]);
        repeats::needed(best).min(self.stopwatch.most_repeats(who, case))
    }

    /// Passes over the cases until `end`, with the contestants in a new order on every case.
    fn measure(&mut self, end: Duration) {
        let mut samples = vec![vec![Vec::new(); self.cases.len()]; self.records.len()];
        loop {
            let start = self.stopwatch.elapsed();
            for case in self.cases.clone() {
                for who in self.shuffled_contestants() {
                    samples[who][case].extend(self.sample(who, case));
                }
            }
            let now = self.stopwatch.elapsed();
            if now + (now - start) / 2 >= end || self.have_all_failed() {
                break;
            }
        }
        for (record, by_case) in self.records.iter_mut().zip(samples) {
            if let Some(record) = record {
                record
                    .warm
                    .push(by_case.iter().map(|times| midmean(times)).collect());
            }
        }
    }

    fn sample(&mut self, who: usize, case: usize) -> Option<f64> {
        let times = match self.records[who].as_ref()?.best[case] < COLD_MATTERS_NS {
            true => self.time(
                who,
                &[case; SAMPLES_WHEN_COLD_MATTERS],
                self.repeats(who, case),
            ),
            false => self.time(who, &[case], 1),
        };
        times?.into_iter().reduce(f64::min)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::statistics::standings;

    /// Made-up times: `cost(who, calls in this process, calls by anyone)`.
    struct Script<F> {
        cost: F,
        now: Duration,
        calls: [usize; 2],
        all_calls: usize,
        warms: bool,
        threads: [f64; 2],
        compiling: f64,
        /// By round.
        sharers: Vec<Vec<usize>>,
    }

    impl<F: Fn(usize, usize, usize) -> Option<f64>> Script<F> {
        fn new(warms: bool, cost: F) -> Self {
            let (now, sharers) = (Duration::ZERO, Vec::new());
            Self {
                cost,
                now,
                calls: [0; 2],
                all_calls: 0,
                warms,
                threads: [1.0; 2],
                compiling: 0.0,
                sharers,
            }
        }

        fn run(&mut self, seed: u64) -> Vec<Option<Record>> {
            Rounds::new(self, fastrand::Rng::with_seed(seed), 2, 4)
                .run(Duration::from_secs(5), |_| {})
        }
    }

    impl<F: Fn(usize, usize, usize) -> Option<f64>> Stopwatch for Script<F> {
        fn elapsed(&self) -> Duration {
            self.now
        }

        fn restart(&mut self, _: usize) {
            self.calls = [0; 2];
        }

        fn share_a_core(&mut self, sharers: &[usize]) {
            self.sharers.push(sharers.to_vec());
        }

        fn load(&mut self, who: usize) -> Load {
            Load {
                solving: self.threads[who],
                compiling: self.compiling,
            }
        }

        fn time(&mut self, who: usize, cases: &[usize], repeats: u32) -> Option<Vec<f64>> {
            let one = |_| {
                let cost = (self.cost)(who, self.calls[who], self.all_calls)?;
                self.calls[who] += 1;
                self.all_calls += 1;
                self.now += Duration::from_nanos(50_000 + cost as u64 * u64::from(repeats));
                Some(cost)
            };
            cases.iter().map(one).collect()
        }

        fn most_repeats(&self, _: usize, _: usize) -> u32 {
            1024
        }

        fn needs_warming(&self, _: usize) -> bool {
            self.warms
        }
    }

    fn run_from(
        seed: u64,
        warms: bool,
        cost: impl Fn(usize, usize, usize) -> Option<f64>,
    ) -> (Vec<Option<Record>>, Duration) {
        let mut script = Script::new(warms, cost);
        (script.run(seed), script.now)
    }

    fn run(
        warms: bool,
        cost: impl Fn(usize, usize, usize) -> Option<f64>,
    ) -> (Vec<Option<Record>>, Duration) {
        run_from(3, warms, cost)
    }

    fn totals(record: &Option<Record>) -> Vec<f64> {
        record
            .as_ref()
            .unwrap()
            .warm
            .iter()
            .map(|round| round.iter().sum())
            .collect()
    }

    #[test]
    fn run_order_picks_no_winner_and_the_budget_holds() {
        // Whoever goes second is a third quicker, and the machine slows down throughout.
        let cost =
            |_, _, all: usize| Some((3e6 - 1e6 * (all % 2) as f64) * (1.0 + all as f64 / 2000.0));
        let mut false_winners = 0;
        for seed in 0..200 {
            let (records, taken) = run_from(seed, false, cost);
            let standings = standings(&records.iter().map(totals).collect::<Vec<_>>());
            false_winners += usize::from(standings.iter().any(|standing| standing.rank > 1));
            assert!((4.5..5.5).contains(&taken.as_secs_f64()), "{taken:?}");
        }
        // A 95% interval allows ten on average, and a fixed order would give two hundred.
        assert!(false_winners <= 22, "{false_winners}");
    }

    #[test]
    fn the_overhead_is_all_that_a_case_costs_beyond_its_calls() {
        // Each of two contestants makes two calls on a case, and the script adds 50 µs to every call.
        let mut script = Script::new(false, |_, _, _| Some(1e6));
        let overhead =
            Rounds::new(&mut script, fastrand::Rng::with_seed(1), 2, 4).overhead(Duration::MAX);
        assert_eq!(overhead, Duration::from_micros(200));
    }

    #[test]
    fn a_first_call_is_kept_apart_from_the_warm_ones() {
        let (records, _) = run(false, |_, own, _| Some(if own == 0 { 9e6 } else { 100.0 }));
        assert_eq!(records[0].as_ref().unwrap().first_passes, [9e6 + 300.0; 3]);
        assert!(totals(&records[0]).iter().all(|&total| total == 400.0));
    }

    #[test]
    fn a_compiling_runtime_is_measured_once_it_stops_improving() {
        let (records, _) = run(true, |_, own, _| {
            Some(1e6 * (6.0 - own as f64 / 30.0).max(1.0))
        });
        assert!(
            totals(&records[1]).iter().all(|&total| total == 4e6),
            "{:?}",
            totals(&records[1])
        );
        assert_eq!(records[1].as_ref().unwrap().short_warm_ups, 0);
    }

    #[test]
    fn runtimes_that_never_stop_improving_keep_to_the_budget() {
        let (records, taken) = run(true, |_, own, _| {
            Some(1e5 * 0.999_f64.powi(own as i32) + 1e7 / (own + 1) as f64)
        });
        assert_eq!(totals(&records[0]).len(), MIN_WARMED_ROUNDS);
        assert!(taken < Duration::from_secs(6), "{taken:?}");
    }

    #[test]
    fn a_warm_up_is_short_only_if_more_time_would_lengthen_it() {
        let short_warm_ups = |seconds| {
            let mut script = Script::new(true, |_, _, _| Some(1e6));
            script.compiling = 1.0;
            let rounds = Rounds::new(&mut script, fastrand::Rng::with_seed(1), 2, 4);
            rounds.run(Duration::from_secs(seconds), |_| {})[0]
                .as_ref()
                .unwrap()
                .short_warm_ups
        };
        assert_eq!(
            [short_warm_ups(2), short_warm_ups(20)],
            [MIN_WARMED_ROUNDS, 0]
        );
    }

    #[test]
    fn a_solution_that_runs_threads_side_by_side_is_not_held_to_one_core() {
        let mut script = Script {
            threads: [1.9, 1.0],
            ..Script::new(false, |_, _, _| Some(1e6))
        };
        script.run(1);
        assert_eq!(script.sharers, vec![[1]; MAX_ROUNDS]);
    }

    #[test]
    fn one_failure_ends_that_contestant_alone() {
        let (records, _) = run(false, |who, _, all| (who == 0 || all < 500).then_some(1e6));
        assert!(records[1].is_none() && totals(&records[0]).len() > MIN_ROUNDS);
    }
}
