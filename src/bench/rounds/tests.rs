//! Tests the timing rounds on two imaginary solutions and four cases, with a simulated clock.

use super::*;
use crate::bench::statistics::rank_times;

const BUDGET: Duration = Duration::from_secs(5);
/// The simulated clock adds this much to every timing, for talking to the process.
const OVERHEAD_NANOSECONDS: u64 = 50_000;

/// What the made-up time of a call may depend on.
struct Call {
    solution: usize,
    /// How many calls this solution has had in this round.
    calls_in_process: usize,
    /// How many calls all solutions have had in all rounds.
    calls_in_total: usize,
}

/// Returns the nanoseconds that a call takes, or `None` if the call fails.
type CallTime = fn(Call) -> Option<f64>;

struct FakeStopwatch {
    call_time: CallTime,
    has_jit: bool,
    solution_loads: [f64; 2],
    compiler_load: f64,
    now: Duration,
    calls_in_process: [usize; 2],
    calls_in_total: usize,
    /// The solutions that were pinned to one core, in each round.
    pinned: Vec<Vec<usize>>,
}

impl FakeStopwatch {
    fn new(call_time: CallTime) -> Self {
        Self {
            call_time,
            has_jit: false,
            solution_loads: [1.0; 2],
            compiler_load: 0.0,
            now: Duration::ZERO,
            calls_in_process: [0; 2],
            calls_in_total: 0,
            pinned: Vec::new(),
        }
    }

    fn with_jit(call_time: CallTime) -> Self {
        Self {
            has_jit: true,
            ..Self::new(call_time)
        }
    }

    fn run(&mut self, seed: u64, budget: Duration) -> Vec<Option<RoundTimes>> {
        Rounds::new(self, fastrand::Rng::with_seed(seed)).run(budget, &|_| {})
    }

    /// Runs the rounds, and panics if a solution fails.
    fn run_to_end(&mut self, seed: u64, budget: Duration) -> Vec<RoundTimes> {
        self.run(seed, budget)
            .into_iter()
            .map(Option::unwrap)
            .collect()
    }
}

impl Stopwatch for FakeStopwatch {
    fn solution_count(&self) -> usize {
        2
    }

    fn case_count(&self) -> usize {
        4
    }

    fn elapsed(&self) -> Duration {
        self.now
    }

    fn start_round(&mut self, _round: usize) {
        self.calls_in_process = [0; 2];
    }

    fn pin_to_one_core(&mut self, solutions: &[usize]) {
        self.pinned.push(solutions.to_vec());
    }

    fn take_load(&mut self, solution: usize) -> CpuLoad {
        CpuLoad {
            solution: self.solution_loads[solution],
            compiler: self.compiler_load,
        }
    }

    fn time(&mut self, solution: usize, cases: &[usize], repeats: u32) -> Option<Vec<f64>> {
        let mut times = Vec::new();
        for _ in cases {
            let time = (self.call_time)(Call {
                solution,
                calls_in_process: self.calls_in_process[solution],
                calls_in_total: self.calls_in_total,
            })?;
            self.calls_in_process[solution] += 1;
            self.calls_in_total += 1;
            self.now +=
                Duration::from_nanos(OVERHEAD_NANOSECONDS + time as u64 * u64::from(repeats));
            times.push(time);
        }
        Some(times)
    }

    fn max_repeats(&self, _solution: usize, _case: usize) -> u32 {
        1024
    }

    fn needs_jit_warm_up(&self, _solution: usize) -> bool {
        self.has_jit
    }
}

#[test]
fn the_order_of_turns_picks_no_winner_and_the_budget_is_kept() {
    // Whoever goes second is a third quicker, and the machine slows down throughout.
    fn call_time(call: Call) -> Option<f64> {
        let calls = call.calls_in_total;
        Some((3e6 - 1e6 * (calls % 2) as f64) * (1.0 + calls as f64 / 2000.0))
    }
    let mut false_winners = 0;
    for seed in 0..200 {
        let mut stopwatch = FakeStopwatch::new(call_time);
        let times = stopwatch.run_to_end(seed, BUDGET);
        let totals: Vec<_> = times.iter().map(RoundTimes::totals).collect();
        if rank_times(&totals).iter().any(|ranked| ranked.rank > 1) {
            false_winners += 1;
        }
        let seconds = stopwatch.now.as_secs_f64();
        assert!((4.5..5.5).contains(&seconds), "{seconds}");
    }
    // A 95% interval allows ten on average, and a fixed order would give two hundred.
    assert!(false_winners <= 22, "{false_winners}");
}

#[test]
fn the_overhead_is_everything_that_a_case_costs_except_its_calls() {
    // Each of the two solutions makes two calls on a case, and each call has 50 µs of overhead.
    let mut stopwatch = FakeStopwatch::new(|_| Some(1e6));
    let rounds = Rounds::new(&mut stopwatch, fastrand::Rng::with_seed(1));
    assert_eq!(
        rounds.measure_overhead(Duration::MAX),
        Duration::from_micros(200)
    );
}

#[test]
fn a_slow_first_call_does_not_affect_the_warm_times() {
    let mut stopwatch = FakeStopwatch::new(|call| {
        Some(if call.calls_in_process == 0 {
            9e6
        } else {
            100.0
        })
    });
    let times = &stopwatch.run_to_end(3, BUDGET)[0];
    assert_eq!(times.first_passes, [9e6 + 300.0; 3]);
    assert!(times.totals().iter().all(|&total| total == 400.0));
}

#[test]
fn a_jit_is_measured_after_it_stops_improving() {
    let mut stopwatch = FakeStopwatch::with_jit(|call| {
        Some(1e6 * (6.0 - call.calls_in_process as f64 / 30.0).max(1.0))
    });
    let times = &stopwatch.run_to_end(3, BUDGET)[1];
    let totals = times.totals();
    assert!(totals.iter().all(|&total| total == 4e6), "{totals:?}");
    assert_eq!(times.short_warm_ups, 0);
}

#[test]
fn a_jit_that_never_stops_improving_keeps_to_the_budget() {
    let mut stopwatch = FakeStopwatch::with_jit(|call| {
        let calls = call.calls_in_process;
        Some(1e5 * 0.999_f64.powi(calls as i32) + 1e7 / (calls + 1) as f64)
    });
    let times = stopwatch.run_to_end(3, BUDGET);
    assert_eq!(times[0].warm.len(), MIN_ROUNDS_WITH_JIT);
    assert!(
        stopwatch.now < Duration::from_secs(6),
        "{:?}",
        stopwatch.now
    );
}

#[test]
fn a_warm_up_counts_as_short_only_if_a_larger_budget_would_lengthen_it() {
    for (seconds, expected) in [(2, MIN_ROUNDS_WITH_JIT), (20, 0)] {
        let mut stopwatch = FakeStopwatch::with_jit(|_| Some(1e6));
        stopwatch.compiler_load = 1.0;
        let times = stopwatch.run_to_end(1, Duration::from_secs(seconds));
        assert_eq!(times[0].short_warm_ups, expected);
    }
}

#[test]
fn a_solution_with_parallel_threads_is_not_pinned_to_one_core() {
    let mut stopwatch = FakeStopwatch::new(|_| Some(1e6));
    stopwatch.solution_loads = [1.9, 1.0];
    stopwatch.run(1, BUDGET);
    assert_eq!(stopwatch.pinned, vec![[1]; MAX_ROUNDS]);
}

#[test]
fn a_failure_stops_only_the_solution_that_failed() {
    let mut stopwatch = FakeStopwatch::new(|call| {
        let fails = call.solution == 1 && call.calls_in_total >= 500;
        if fails { None } else { Some(1e6) }
    });
    let times = stopwatch.run(3, BUDGET);
    assert!(times[1].is_none());
    assert!(times[0].as_ref().unwrap().warm.len() > MIN_ROUNDS);
}
