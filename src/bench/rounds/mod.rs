//! Decides which solution `verdikt bench` times on which case, and when.
//!
//! # Rounds
//!
//! Two processes of the same binary can differ in speed by more than any number of calls within one
//! process would reveal. So the unit of measurement is a *round*, in which every solution gets a
//! fresh process. One round is one sample. There are normally 5 to 60 rounds, as the time budget
//! allows.
//!
//! A round has two phases:
//!
//! 1. **Warming up.** Each solution runs with all cores available. In the first three rounds it
//!    makes one pass over all the cases, whose time is reported as its "first call". In later
//!    rounds it runs only its slowest case.
//! 2. **Measuring.** The solutions move to one core, because cores differ in speed from moment to
//!    moment. They take turns on each case, in a new random order each time, until the round's time
//!    is used up. A solution's time on a case is the mean of its turns, without the quickest
//!    quarter and the slowest quarter.
//!
//! With solutions A and B and two cases, the turns might be: B A on case 0, A B on case 1, A B on
//! case 0, and so on. A solution that ran threads in parallel while it warmed up is not moved to
//! the one core.
//!
//! A turn on a case that takes under 0.5 ms is three timings, of which the quickest counts, because
//! the previous solution has filled the caches with its own data.
//!
//! # Runtimes that compile while they run
//!
//! A runtime with a just-in-time compiler (JIT), such as a JVM, makes a full pass in every round,
//! and then runs until it stops getting faster. That is slow, so as few as three rounds are
//! allowed, and they can take a tenth more than the budget. The JVMs share four fifths of a round
//! for warming up. A JVM whose share runs out is timed although it is not yet warm, and the user
//! gets a warning.
//!
//! # Invariants
//!
//! - This module reads no clock and starts no process. It does both through a [`Stopwatch`], so
//!   the tests can run it on made-up times.
//! - A solution that fails is never run again, and all its times are dropped.
//! - Every other solution has one time for each case in each round.
//!
//! Solutions and cases are identified by their indices. All times in `f64` are nanoseconds.

#[cfg(test)]
mod tests;

use std::time::Duration;

use super::repeats;
use super::statistics::{interquartile_mean, median};
use super::warm_up::{CpuLoad, MAX_WARM_UP_TIME, MIN_WARM_UP_TIME, PERIOD, WarmUpTracker};

pub const MIN_ROUNDS: usize = 5;
/// This is the minimum if warming up is so slow that [`MIN_ROUNDS`] would far exceed the budget.
const MIN_ROUNDS_WITH_JIT: usize = 3;
const MAX_ROUNDS: usize = 60;
/// Warming up may make the rounds take this multiple of the budget.
const MAX_OVERRUN: f64 = 1.1;
/// Warming up may take this fraction of a round.
const MAX_WARM_UP_FRACTION: f64 = 0.8;
/// In this many rounds, every solution's first pass over the cases is timed.
const ROUNDS_WITH_FIRST_PASS: usize = 3;
/// A call that is quicker than this is much affected by what the previous solution left in the
/// caches.
const QUICK_CALL_NANOSECONDS: f64 = 500_000.0;
const TIMINGS_PER_QUICK_TURN: usize = 3;

/// Returns how often a solution is called on a case in the shortest round that has a first pass.
/// Such a round has one call in that pass, and one turn.
pub fn calls_per_round(call_nanoseconds: f64) -> u32 {
    1 + timings_per_turn(call_nanoseconds) as u32
}

fn timings_per_turn(call_nanoseconds: f64) -> usize {
    if call_nanoseconds < QUICK_CALL_NANOSECONDS {
        TIMINGS_PER_QUICK_TURN
    } else {
        1
    }
}

/// The clock and the solutions' processes, as the rounds see them.
pub trait Stopwatch {
    fn solution_count(&self) -> usize;

    fn case_count(&self) -> usize;

    /// Returns the time since the stopwatch was made.
    fn elapsed(&self) -> Duration;

    /// Gives every solution a fresh process, which may use any core.
    fn start_round(&mut self, round: usize);

    /// Restricts these solutions to one shared core, until the next round starts.
    fn pin_to_one_core(&mut self, solutions: &[usize]);

    /// Returns the solution's CPU load during its calls since this method was last called.
    fn take_load(&mut self, solution: usize) -> CpuLoad;

    /// Returns the time of one call on each of `cases`, averaged over `repeats` calls. It returns
    /// `None` if the solution fails now or has failed before.
    fn time(&mut self, solution: usize, cases: &[usize], repeats: u32) -> Option<Vec<f64>>;

    /// Returns the largest `repeats` that may be passed to [`Self::time`] for this case.
    fn max_repeats(&self, solution: usize, case: usize) -> u32;

    /// Returns whether the solution's process has a just-in-time compiler that must warm up.
    fn needs_jit_warm_up(&self, solution: usize) -> bool;
}

/// All the times that were measured for one solution, in nanoseconds.
#[derive(Debug, Default, Clone)]
pub struct RoundTimes {
    /// `warm[round][case]` is the time of one call after warming up.
    pub warm: Vec<Vec<f64>>,
    /// The time of the first pass over all the cases, in each round where that was measured.
    pub first_passes: Vec<f64>,
    /// The number of rounds whose warm-up was cut short, and would be longer with a larger budget.
    pub short_warm_ups: usize,
    /// The quickest time so far on each case. It is infinite until the case has run.
    quickest: Vec<f64>,
}

impl RoundTimes {
    /// Returns, for each round, the total time of all the cases.
    pub fn totals(&self) -> Vec<f64> {
        self.warm.iter().map(|round| round.iter().sum()).collect()
    }

    /// Returns, for each round, the time of one case.
    pub fn on_case(&self, case: usize) -> Vec<f64> {
        self.warm.iter().map(|round| round[case]).collect()
    }
}

/// Runs the rounds for one problem.
pub struct Rounds<'a> {
    stopwatch: &'a mut dyn Stopwatch,
    random: fastrand::Rng,
    case_count: usize,
    /// The times of each solution, or `None` once that solution has failed.
    times: Vec<Option<RoundTimes>>,
}

impl<'a> Rounds<'a> {
    pub fn new(stopwatch: &'a mut dyn Stopwatch, random: fastrand::Rng) -> Self {
        let case_count = stopwatch.case_count();
        let no_times_yet = RoundTimes {
            quickest: vec![f64::INFINITY; case_count],
            ..RoundTimes::default()
        };
        Self {
            times: vec![Some(no_times_yet); stopwatch.solution_count()],
            stopwatch,
            random,
            case_count,
        }
    }

    /// Runs as many rounds as fit the budget. It returns each solution's times, or `None` for a
    /// solution that failed. `on_round` is called with the index of each round before it starts.
    pub fn run(mut self, budget: Duration, on_round: &dyn Fn(usize)) -> Vec<Option<RoundTimes>> {
        let mut solutions = 0..self.times.len();
        let has_jit = solutions.any(|solution| self.stopwatch.needs_jit_warm_up(solution));
        let extended_budget = budget.mul_f64(MAX_OVERRUN);
        let mut last_round_time = Duration::ZERO;
        for round in 0..MAX_ROUNDS {
            let start = self.stopwatch.elapsed();
            let should_run = if round < MIN_ROUNDS_WITH_JIT {
                true
            } else if round < MIN_ROUNDS {
                !has_jit || start + last_round_time <= extended_budget
            } else {
                // An optional round runs if at least half of it fits.
                start + last_round_time / 2 <= budget
            };
            if !should_run || self.have_all_failed() {
                break;
            }
            on_round(round);
            self.stopwatch.start_round(round);

            // The warm-up must leave enough time for the rounds that are still required.
            let required_rounds = MIN_ROUNDS_WITH_JIT.saturating_sub(round).max(1);
            let max_round_time = extended_budget.saturating_sub(start) / required_rounds as u32;
            self.warm_up_all(round, start + max_round_time.mul_f64(MAX_WARM_UP_FRACTION));

            // Processes that took long to warm up are worth measuring for longer.
            let warm_up_time = self.stopwatch.elapsed() - start;
            let min_round_time = warm_up_time.div_f64(MAX_WARM_UP_FRACTION);
            // This is the round's length if the rest of the budget is divided evenly among all the
            // rounds that may still run.
            let even_round_time = budget.saturating_sub(start) / (MAX_ROUNDS - round) as u32;
            self.measure_until(start + even_round_time.max(min_round_time));
            last_round_time = self.stopwatch.elapsed() - start;
        }
        self.times
    }

    /// Measures what one case costs a round in addition to the solutions' own time: talking to the
    /// processes, copying the input, and checking the answers. It stops after about `time_limit`.
    pub fn measure_overhead(mut self, time_limit: Duration) -> Duration {
        if self.case_count == 0 {
            return Duration::ZERO;
        }
        let solutions = self.shuffled_solutions();
        // These calls start the processes, which must not count as overhead of a case.
        for &solution in &solutions {
            self.time(solution, &[0], 1);
        }

        let start = self.stopwatch.elapsed();
        let mut cases_run = 0;
        let mut call_nanoseconds = 0.0;
        for case in 0..self.case_count {
            for &solution in &solutions {
                if let Some(first_call) = self.time(solution, &[case], 1)
                    && let Some(turn) = self.take_turn(solution, case)
                {
                    call_nanoseconds += first_call[0] + turn * timings_per_turn(turn) as f64;
                }
            }
            cases_run += 1;
            if self.stopwatch.elapsed() - start > time_limit {
                break;
            }
        }
        let total_time = self.stopwatch.elapsed() - start;
        let call_time = Duration::from_nanos(call_nanoseconds as u64);
        total_time.saturating_sub(call_time) / cases_run
    }

    fn have_all_failed(&self) -> bool {
        self.times.iter().all(Option::is_none)
    }

    /// Returns the solutions that have not failed, in random order.
    fn shuffled_solutions(&mut self) -> Vec<usize> {
        let mut solutions: Vec<usize> = (0..self.times.len()).collect();
        solutions.retain(|&solution| self.times[solution].is_some());
        self.random.shuffle(&mut solutions);
        solutions
    }

    /// Calls [`Stopwatch::time`], and updates the solution's quickest times. If the solution fails,
    /// this drops its times and returns `None`.
    fn time(&mut self, solution: usize, cases: &[usize], repeats: u32) -> Option<Vec<f64>> {
        let quickest = &mut self.times[solution].as_mut()?.quickest;
        let Some(new_times) = self.stopwatch.time(solution, cases, repeats) else {
            self.times[solution] = None;
            return None;
        };
        for (&case, &time) in cases.iter().zip(&new_times) {
            quickest[case] = quickest[case].min(time);
        }
        Some(new_times)
    }

    /// Warms up every solution, and then pins those that use only one thread to a shared core. The
    /// warm-ups should be over when the stopwatch shows `end`.
    fn warm_up_all(&mut self, round: usize, end: Duration) {
        let mut order = self.shuffled_solutions();
        // The solutions with a just-in-time compiler go last, and share the time that is left.
        order.sort_by_key(|&solution| self.stopwatch.needs_jit_warm_up(solution));
        let mut single_threaded = Vec::new();
        for (position, &solution) in order.iter().enumerate() {
            let now = self.stopwatch.elapsed();
            let share = end.saturating_sub(now) / (order.len() - position) as u32;
            let deadline = now + share.clamp(MIN_WARM_UP_TIME, MAX_WARM_UP_TIME);
            if let Some(load) = self.warm_up(solution, round, deadline)
                && !load.is_parallel()
            {
                single_threaded.push(solution);
            }
        }
        self.stopwatch.pin_to_one_core(&single_threaded);
    }

    /// Warms up one solution. It returns the CPU load at the end, or `None` if the solution failed.
    fn warm_up(&mut self, solution: usize, round: usize, deadline: Duration) -> Option<CpuLoad> {
        let has_jit = self.stopwatch.needs_jit_warm_up(solution);
        // A just-in-time compiler needs a full pass in every round. If it has not seen every path
        // through the code, it starts over when it meets a new path.
        let makes_first_pass = has_jit || round < ROUNDS_WITH_FIRST_PASS;
        if makes_first_pass {
            let all_cases: Vec<usize> = (0..self.case_count).collect();
            let total = self.time(solution, &all_cases, 1)?.iter().sum();
            self.times[solution].as_mut()?.first_passes.push(total);
        }

        // Every warm-up includes the slowest case, which grows the heap to its full size.
        let quickest = &self.times[solution].as_ref()?.quickest;
        let slowest_case =
            (0..self.case_count).max_by(|&a, &b| quickest[a].total_cmp(&quickest[b]))?;
        if has_jit {
            // Take every k-th case, including the slowest, so that one pass lasts about half of a
            // `PERIOD`. That is the time between two checks of whether the solution is warm.
            let pass_time: f64 = quickest.iter().sum();
            let step = (pass_time / (PERIOD / 2).as_nanos() as f64).ceil().max(1.0) as usize;
            let cases: Vec<usize> = (slowest_case % step..self.case_count)
                .step_by(step)
                .collect();
            return self.warm_up_jit(solution, &cases, deadline);
        }
        if !makes_first_pass {
            self.time(solution, &[slowest_case], 1)?;
        }
        Some(self.stopwatch.take_load(solution))
    }

    /// Runs `cases` over and over until the solution stops getting faster, or until the deadline.
    /// Its speed is checked after each [`PERIOD`]. It returns the CPU load in the last period, or
    /// `None` if the solution failed.
    fn warm_up_jit(
        &mut self,
        solution: usize,
        cases: &[usize],
        deadline: Duration,
    ) -> Option<CpuLoad> {
        let mut tracker = WarmUpTracker::default();
        // No budget makes a warm-up last longer than `MAX_WARM_UP_TIME`. So a larger budget would
        // help much only if this warm-up gets less than half of that time.
        let would_more_budget_help = self.stopwatch.elapsed() + MAX_WARM_UP_TIME / 2 > deadline;
        // Discard the load from starting the process, which is not part of the first period.
        self.stopwatch.take_load(solution);
        loop {
            let period_end = self.stopwatch.elapsed() + PERIOD;
            let mut pass_times = Vec::new();
            while pass_times.is_empty() || self.stopwatch.elapsed() < period_end {
                let repeats = cases
                    .iter()
                    .map(|&case| self.repeats(solution, case))
                    .min()?;
                pass_times.push(self.time(solution, cases, repeats)?.iter().sum());
            }
            let load = self.stopwatch.take_load(solution);
            tracker.add_period(median(&pass_times), load);
            if tracker.is_warm() {
                return Some(load);
            }
            if self.stopwatch.elapsed() >= deadline {
                if would_more_budget_help {
                    self.times[solution].as_mut()?.short_warm_ups += 1;
                }
                return Some(load);
            }
        }
    }

    /// Returns how many times to repeat a call on this case within one timing.
    fn repeats(&self, solution: usize, case: usize) -> u32 {
        let Some(times) = &self.times[solution] else {
            return 1;
        };
        repeats::needed(times.quickest[case]).min(self.stopwatch.max_repeats(solution, case))
    }

    /// Makes passes over the cases until about `end`, and stores the times as one more round.
    fn measure_until(&mut self, end: Duration) {
        // `turns[solution][case]` has the time of each turn.
        let mut turns = vec![vec![Vec::new(); self.case_count]; self.times.len()];
        loop {
            let start = self.stopwatch.elapsed();
            self.make_pass(&mut turns);
            let now = self.stopwatch.elapsed();
            let pass_time = now - start;
            // Another pass runs if at least half of it fits.
            if now + pass_time / 2 >= end || self.have_all_failed() {
                break;
            }
        }
        for (times, turns_by_case) in self.times.iter_mut().zip(turns) {
            if let Some(times) = times {
                let round = turns_by_case.iter().map(|turns| interquartile_mean(turns));
                times.warm.push(round.collect());
            }
        }
    }

    /// Gives every solution one turn on every case, and adds the times to `turns`.
    fn make_pass(&mut self, turns: &mut [Vec<Vec<f64>>]) {
        let cases = 0..self.case_count;
        for case in cases {
            for solution in self.shuffled_solutions() {
                if let Some(time) = self.take_turn(solution, case) {
                    turns[solution][case].push(time);
                }
            }
        }
    }

    /// Returns the time of one turn on a case, or `None` if the solution has failed.
    fn take_turn(&mut self, solution: usize, case: usize) -> Option<f64> {
        let is_quick = self.times[solution].as_ref()?.quickest[case] < QUICK_CALL_NANOSECONDS;
        let timings = if is_quick {
            let repeats = self.repeats(solution, case);
            self.time(solution, &[case; TIMINGS_PER_QUICK_TURN], repeats)?
        } else {
            self.time(solution, &[case], 1)?
        };
        timings.into_iter().reduce(f64::min)
    }
}
