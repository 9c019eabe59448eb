//! Simulates searches in which every prediction is right, and looks at where the time goes.

use std::time::Duration;

use super::{Account, Decision, Expense, Forecast, Offer, Pacer, Plan};

const MILLISECOND: Duration = Duration::from_millis(1);
const SHORT_LIMIT: Duration = Duration::from_millis(100);
const TIME_LIMIT: Duration = Duration::from_secs(2);
const SEARCH_TIME: Duration = Duration::from_secs(60);
const TIME_TO_GENERATE: Duration = Duration::from_micros(50);

fn forecast(member: usize, milliseconds: u64, is_slow: bool) -> Forecast {
    let expense = match milliseconds {
        0..=8 => Expense::Cheap,
        9..50 => Expense::Medium,
        _ => Expense::Long,
    };
    Forecast {
        member,
        time: Duration::from_millis(milliseconds),
        expense,
        is_slow,
        needs_real_limit: expense == Expense::Long,
        is_brute_force: is_slow,
    }
}

fn offer(forecasts: &[Forecast]) -> Offer<'_> {
    Offer {
        forecasts,
        is_huge: false,
        is_required: false,
        is_checked_without_slow: forecasts.iter().all(|forecast| !forecast.is_slow),
        is_near_deadline: false,
    }
}

/// The inputs on which one and on which both of two members answered.
#[derive(Default)]
struct Totals {
    uncompared: u32,
    compared: u32,
    compared_time: Duration,
    long_compared: u32,
}

/// Runs a plan as a search would, and returns how long that takes.
fn run(pacer: &mut Pacer, plan: &Plan, totals: &mut Totals) -> Duration {
    let mut answer_times = Vec::new();
    let mut wasted_time = Duration::ZERO;
    for call in &plan.calls {
        let (limit, account) = if call.has_short_limit {
            (SHORT_LIMIT, Account::ShortTimeouts)
        } else {
            (TIME_LIMIT, Account::RealTimeouts)
        };
        if call.predicted_time > limit {
            pacer.charge(account, limit);
            wasted_time = limit;
        } else {
            answer_times.push(call.predicted_time);
        }
    }
    let time = answer_times.iter().copied().max().unwrap_or_default();
    if let Some(account) = plan.account {
        pacer.charge(account, time);
    }
    if answer_times.len() == 2 {
        totals.compared += 1;
        totals.compared_time += time;
        if time > SHORT_LIMIT {
            totals.long_compared += 1;
        }
    } else {
        totals.uncompared += 1;
    }
    time.max(wasted_time)
}

/// `forecasts_at` gives the two members' forecasts for the input at a position.
fn simulate(forecasts_at: impl Fn(u64) -> [Forecast; 2]) -> Totals {
    let mut pacer = Pacer::new(TIME_LIMIT);
    let mut totals = Totals::default();
    let mut position = 0;
    while pacer.elapsed < SEARCH_TIME {
        let mut time = TIME_TO_GENERATE;
        if let Decision::Run(plan) = pacer.decide(offer(&forecasts_at(position))) {
            time += run(&mut pacer, &plan, &mut totals);
        }
        pacer.end_batch(time);
        position += 1;
    }
    totals
}

#[test]
fn most_of_the_time_is_compared_though_a_brute_force_finishes_few_inputs() {
    let totals = simulate(|position| {
        let brute_time = if position % 10 == 0 { 2 } else { 100_000 };
        [forecast(0, brute_time, true), forecast(1, 1, false)]
    });
    assert!(totals.compared_time > SEARCH_TIME / 2);
    assert!(totals.uncompared > 1000);
}

#[test]
fn a_few_huge_inputs_do_not_starve_the_small_ones() {
    let totals = simulate(|position| {
        let time = if position % 50 == 0 { 900 } else { 1 };
        [forecast(0, time, false), forecast(1, time, false)]
    });
    assert!(totals.compared > 30_000, "{}", totals.compared);
    assert!((15..25).contains(&totals.long_compared));
}

#[test]
fn a_reference_that_can_finish_the_largest_inputs_gets_them() {
    let totals = simulate(|position| {
        let time = if position % 500 == 0 { 900 } else { 1 };
        [forecast(0, time, true), forecast(1, time, false)]
    });
    assert!(totals.long_compared >= 15, "{}", totals.long_compared);
}

#[test]
fn the_ordinary_member_keeps_running_beside_a_reference_that_never_answers() {
    let totals = simulate(|_| [forecast(0, 100_000, true), forecast(1, 5, false)]);
    assert!(totals.uncompared > 3000, "{}", totals.uncompared);
}

#[test]
fn predicted_time_delays_an_input_and_only_spent_time_skips_it() {
    let mut pacer = Pacer::new(TIME_LIMIT);
    let forecasts = [forecast(0, 900, false)];
    assert!(matches!(pacer.decide(offer(&forecasts)), Decision::Run(_)));
    assert_eq!(pacer.decide(offer(&forecasts)), Decision::Wait);

    pacer.charge(Account::Long, MILLISECOND);
    pacer.end_batch(MILLISECOND);
    assert!(matches!(pacer.decide(offer(&forecasts)), Decision::Run(_)));

    pacer.charge(Account::Long, TIME_LIMIT);
    pacer.end_batch(TIME_LIMIT);
    assert_eq!(pacer.decide(offer(&forecasts)), Decision::Skip);
    let required = Offer {
        is_required: true,
        ..offer(&forecasts)
    };
    assert!(matches!(pacer.decide(required), Decision::Run(_)));
}
