//! Tests the conclusions about the time limit and about claims, on made-up times.

use super::*;
use crate::inputs::InputLabel;
use crate::language::{Source, rust::Rust};

const BOUNDS: ProblemBounds = ProblemBounds {
    size_name: "n",
    largest_n: Some(1 << 20),
    can_make_largest_input: true,
    limit_nanoseconds: 2e9,
    max_size_exponent: 1.0,
};

/// Returns a solution with this claim, or with no claim if the text is empty.
fn solution(claim: &str) -> Solution {
    let source = Source {
        path: "a.rs".into(),
        language: &Rust,
        text: String::new(),
    };
    Solution {
        id: String::new(),
        source,
        expects: None,
        is_reference: false,
        claim: ComplexityClaim::parse(claim),
    }
}

/// Makes up times at the powers of two up to 2^`max_power`, with a fixed cost of 30 ns.
fn times_up_to(max_power: u32, cost: impl Fn(f64) -> f64) -> Measurements {
    let mut measurements = Measurements::default();
    for power in 0..=max_power {
        let n = 1_u64 << power;
        measurements.points.push(SizePoint {
            n,
            shape: InputShape::Random,
            nanoseconds: 30.0 + cost(n as f64),
            bytes: None,
        });
    }
    measurements.has_reached_last_step = max_power == 20;
    measurements
}

#[test]
fn a_projection_decides_only_far_from_the_limit() {
    let solution = solution("");
    for (factor, is_within) in [(1e-4, Some(true)), (2e-3, None), (1.0, Some(false))] {
        let curve = Curve::new(&solution, times_up_to(18, |n| factor * n * n), BOUNDS);
        let time = curve.time_at_largest.unwrap();
        assert_eq!(curve.is_within_limit, is_within);
        assert!(time.is_projected);
        let true_time = factor * 2_f64.powi(40);
        assert!((time.nanoseconds / true_time - 1.0).abs() < 0.1, "{time:?}");
    }
}

#[test]
fn remembered_answers_do_not_hide_a_slow_first_call() {
    let solution = solution("");
    let mut measurements = times_up_to(20, |_| 0.0);
    measurements.cold_nanoseconds = 1e9;
    let time = Curve::new(&solution, measurements, BOUNDS)
        .time_at_largest
        .unwrap();
    assert_eq!(time.nanoseconds, 1e9);
    assert!(!time.is_projected);
}

#[test]
fn an_early_exit_on_the_largest_input_does_not_hide_a_harder_input() {
    let solution = solution("");
    let measurements = times_up_to(20, |n| if n < 1e6 { 1000.0 * n } else { 0.0 });
    let time = Curve::new(&solution, measurements, BOUNDS)
        .time_at_largest
        .unwrap();
    assert_eq!(time.nanoseconds, 30.0 + 1000.0 * 2_f64.powi(19));
}

#[test]
fn an_easy_largest_input_does_not_show_that_a_hard_one_is_within_the_limit() {
    let solution = solution("");
    let easy_only_at_the_top =
        |factor: f64| times_up_to(20, |n| if n < 1e6 { factor * n * n } else { 0.0 });

    // Half of the largest size takes half of the limit.
    let curve = Curve::new(&solution, easy_only_at_the_top(4e-3), BOUNDS);
    assert_eq!(curve.is_within_limit, None);
    assert_eq!(
        curve.missing_evidence,
        Some(MissingEvidence::SmallerInputWasHarder(1 << 19))
    );

    let curve = Curve::new(&solution, easy_only_at_the_top(4e-4), BOUNDS);
    assert_eq!(curve.is_within_limit, Some(true));
    assert_eq!(curve.missing_evidence, None);
}

#[test]
fn small_inputs_do_not_show_that_the_largest_is_within_the_limit() {
    let solution = solution("");
    let curve = Curve::new(&solution, times_up_to(8, |n| 10.0 * n), BOUNDS);
    assert_eq!(curve.is_within_limit, None);
    assert_eq!(
        curve.missing_evidence,
        Some(MissingEvidence::TooFarToProject(256))
    );

    let curve = Curve::new(&solution, times_up_to(8, |n| n * n), BOUNDS);
    assert_eq!(curve.is_within_limit, Some(false));
    assert_eq!(curve.missing_evidence, None);
}

#[test]
fn times_that_are_mostly_a_fixed_cost_do_not_confirm_a_claim() {
    let solution = solution("O(n)");
    let curve = Curve::new(&solution, times_up_to(8, |n| 1e6 + n * n), BOUNDS);
    assert_eq!(curve.time.order, None);
    assert_eq!(curve.claim_holds, None);
}

#[test]
fn a_timeout_that_the_curve_did_not_predict_leaves_no_order() {
    let solution = solution("O(n)");
    let mut measurements = times_up_to(19, |n| n);
    measurements.timeout = Some(InputLabel {
        size_name: "n".into(),
        n: 1 << 20,
        shape: InputShape::Sorted,
    });
    let curve = Curve::new(&solution, measurements, BOUNDS);
    assert_eq!(curve.time.order, None);
    assert_eq!(curve.claim_holds, None);
    assert_eq!(curve.is_within_limit, Some(false));
}

#[test]
fn a_claim_fails_only_if_the_times_clearly_exceed_it() {
    let holds = |claim, times| Curve::new(&solution(claim), times, BOUNDS).claim_holds;
    assert_eq!(holds("O(n^2)", times_up_to(20, |n| n)), Some(true));
    assert_eq!(holds("O(n log n)", times_up_to(20, |n| n * n)), Some(false));
    assert_eq!(
        holds("O(n)", times_up_to(20, |n| n * n.log2())),
        Some(false)
    );
    assert_eq!(holds("O(n)", times_up_to(9, |n| n * n.log2())), Some(true));
    assert_eq!(holds("O(n)", times_up_to(20, |n| n.powf(1.65))), None);
}

#[test]
fn a_claim_in_several_sizes_allows_for_the_fastest_growing_size() {
    let solution = solution("O(V + E)");
    let dense_graph = ProblemBounds {
        max_size_exponent: 2.0,
        ..BOUNDS
    };
    let curve = Curve::new(&solution, times_up_to(20, |n| n * n), dense_graph);
    assert_eq!(curve.claim_holds, Some(true));
}
