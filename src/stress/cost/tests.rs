//! Trains a model on simulated solutions, whose time is a known formula of the input.

use std::time::Duration;

use fastrand::Rng;

use super::{CostModel, Features};
use crate::format;
use crate::model::{Function, Param, Type, Value};
use crate::problem::Interface;

/// A simulated run is stopped after this long.
const LIMIT: Duration = Duration::from_millis(100);
const POSITIONS_PER_PROBE: usize = 200;
const BILLION: i64 = 1_000_000_000;

fn interface_of(ty: Type) -> Interface {
    Interface::for_function(Function::new("f", vec![Param::new("a", ty)], Type::Long))
}

/// Returns the features of a list that has `length` copies of `number`.
fn list(length: usize, number: i64) -> Features {
    let input = [Value::List(vec![Value::Int(number); length])];
    Features::measure(&interface_of(Type::Long.list_of()), &input)
}

fn numbers_of(features: &Features) -> Vec<u64> {
    (0..features.count()).map(|at| features.get(at)).collect()
}

struct Trained {
    model: CostModel,
    timeouts: usize,
}

/// Offers lists of all lengths and magnitudes to a solution, and runs those that seem to fit the
/// limit. As a search does, it also tries the others from time to time, until one times out.
/// `seconds` gives the solution's time for a length and a number.
fn train(seed: u64, seconds: fn(f64, f64) -> f64) -> Trained {
    let mut rng = Rng::with_seed(seed);
    let mut model = CostModel::default();
    let mut timeouts = 0;
    let mut may_probe = false;
    for position in 0..1000 {
        if position % POSITIONS_PER_PROBE == 0 {
            may_probe = true;
        }
        // A search starts with tiny inputs.
        let (length, number) = if position < 30 {
            (rng.usize(1..=4), rng.i64(0..=3))
        } else {
            let length = 300_f64.powf(rng.f64()) as usize;
            (length, (BILLION as f64).powf(rng.f64()) as i64)
        };
        let features = list(length, number);
        let predicted = model.predict(&features);
        if !(model.is_cheap(predicted) || 2 * predicted < LIMIT || may_probe) {
            continue;
        }
        let seconds = seconds(length as f64, number as f64);
        if seconds > LIMIT.as_secs_f64() {
            timeouts += 1;
            may_probe = false;
            model.record_unfinished(&features, LIMIT);
        } else {
            model.record_finished(&features, Duration::from_secs_f64(seconds));
        }
        model.update();
    }
    Trained { model, timeouts }
}

fn seems_cheap(model: &CostModel, length: usize, number: i64) -> bool {
    model.is_cheap(model.predict(&list(length, number)))
}

#[test]
fn a_solution_that_tries_all_subsets_gets_large_numbers() {
    for seed in 0..5 {
        let Trained { model, timeouts } = train(seed, |length, _| 1e-6 * length.exp2());
        assert!(seems_cheap(&model, 8, BILLION), "seed {seed}");
        assert!(!seems_cheap(&model, 25, 1), "seed {seed}");
        assert!(timeouts <= 10, "seed {seed}: {timeouts}");
    }
}

#[test]
fn a_solution_that_counts_up_to_a_number_gets_long_lists() {
    for seed in 0..5 {
        let Trained { model, timeouts } = train(seed, |_, number| 1e-7 * number);
        assert!(seems_cheap(&model, 300, 100), "seed {seed}");
        assert!(!seems_cheap(&model, 1, BILLION), "seed {seed}");
        assert!(timeouts <= 10, "seed {seed}: {timeouts}");
    }
}

#[test]
fn a_time_that_is_a_product_allows_either_factor_to_be_large() {
    for seed in 0..5 {
        let Trained { model, timeouts } = train(seed, |length, number| 1e-7 * length * number);
        // Each of these lists takes at most 2 ms.
        let (mut quick_count, mut seemingly_cheap_count) = (0, 0);
        for length in [1, 3, 10, 30, 100, 200] {
            for number in [1, 3, 10, 30, 100, 300, 1000, 3000, 10_000] {
                if length as i64 * number <= 20_000 {
                    quick_count += 1;
                    if seems_cheap(&model, length, number) {
                        seemingly_cheap_count += 1;
                    }
                }
            }
        }
        assert!(10 * seemingly_cheap_count >= 9 * quick_count, "seed {seed}");
        assert!(!seems_cheap(&model, 300, 1_000_000), "seed {seed}");
        assert!(timeouts <= 25, "seed {seed}: {timeouts}");
    }
}

#[test]
fn a_time_that_every_input_takes_is_cheap() {
    let Trained { model, .. } = train(0, |_, _| 0.08);
    assert!(seems_cheap(&model, 300, BILLION));
}

#[test]
fn one_quick_run_corrects_a_wrong_explanation() {
    let mut model = CostModel::default();
    model.record_finished(&list(2, 3), Duration::ZERO);
    model.record_unfinished(&list(50, BILLION), LIMIT);
    model.update();
    assert!(!seems_cheap(&model, 60, 3));

    model.record_finished(&list(60, 3), Duration::ZERO);
    model.update();
    assert!(seems_cheap(&model, 60, 3));
    assert!(!seems_cheap(&model, 2, BILLION));
}

#[test]
fn the_features_are_lengths_then_counts_then_magnitudes() {
    let row = |numbers: &[i64]| Value::List(numbers.iter().copied().map(Value::Int).collect());
    let input = [Value::List(vec![row(&[5]), row(&[-7, 2, 0])])];
    let features = Features::measure(&interface_of(Type::Long.list_of().list_of()), &input);
    assert_eq!(numbers_of(&features), [2, 3, 1, 4, 5, 7]);
}

#[test]
fn an_input_of_several_tests_has_the_greatest_features_of_its_tests() {
    let interface = format::tests::interface(format::tests::TESTS, "n >= 1").unwrap();
    let input = [Value::text("3\n1\n900\n4\n1 2 3 -4\n2\n5 5\n")];
    let features = Features::measure(&interface, &input);
    assert_eq!(numbers_of(&features), [0, 0, 4, 0, 3, 10, 4, 0, 900, 4]);
}
