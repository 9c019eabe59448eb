//! Tests the fitting of orders on made-up times, which have a fixed cost, noise and spikes.

use super::*;

/// Returns rising sizes up to `largest`. The small ones are close together, and the others double.
fn sizes_up_to(largest: f64) -> Vec<f64> {
    let mut sizes = Vec::new();
    let mut n = largest;
    while n >= 1.0 {
        sizes.push(n);
        let factor = if n > 48.0 { 2.0 } else { 1.15 };
        n = (n / factor).floor();
    }
    sizes.reverse();
    sizes
}

/// Returns 20 fits of `cost`, each with a fixed cost of 30, 4% of noise, and rare spikes.
fn noisy_fits(largest: f64, cost: fn(f64) -> f64) -> Vec<GrowthFit> {
    let mut fits = Vec::new();
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut points = Vec::new();
        for n in sizes_up_to(largest) {
            let mut noise = 1.0 + 0.04 * random.f64();
            if n < largest && random.f64() < 0.02 {
                noise *= 1.5;
            }
            points.push(FitPoint::new(n, (30.0 + cost(n)) * noise));
        }
        fits.push(GrowthFit::new(&points));
    }
    fits
}

/// Asserts that at least 16 of the 20 noisy fits have the expected order.
#[track_caller]
fn assert_usual_order(largest: f64, cost: fn(f64) -> f64, expected: Option<&str>) {
    let orders: Vec<_> = noisy_fits(largest, cost)
        .iter()
        .map(|fit| fit.order.map(|order| order.to_string()))
        .collect();
    let right = orders
        .iter()
        .filter(|order| order.as_deref() == expected)
        .count();
    assert!(right >= 16, "{orders:?}");
}

/// Asserts that every noisy fit has the expected answer about a log factor.
#[track_caller]
fn assert_log_factor(largest: f64, cost: fn(f64) -> f64, expected: Option<bool>) {
    for fit in noisy_fits(largest, cost) {
        assert_eq!(fit.has_log_factor, expected);
    }
}

#[test]
fn each_order_is_found_despite_fixed_costs_and_lesser_terms() {
    assert_usual_order(1e9, |_| 0.0, Some("1"));
    assert_usual_order(1e9, |n| 3.0 * n.log2(), Some("log n"));
    assert_usual_order(1e12, f64::sqrt, Some("sqrt n"));
    assert_usual_order(100.0, |n| 0.5 * n, Some("n"));
    assert_usual_order(1e5, |n| 2.0 * n, Some("n"));
    assert_usual_order(1e5, |n| 2.0 * n * n.log2(), Some("n log n"));
    assert_usual_order(1e5, |n| n * n.sqrt(), Some("n sqrt n"));
    assert_usual_order(100.0, |n| 8.0 * n + n * n, Some("n^2"));
    assert_usual_order(200.0, |n| 5.0 * n * n + n.powi(3) / 2.0, Some("n^3"));
    assert_usual_order(12.0, |n| n * n.exp2(), Some("2^n"));
    assert_usual_order(40.0, |n| 1.618_f64.powf(n), Some("2^n"));
}

#[test]
fn cache_misses_add_neither_a_log_factor_nor_a_degree() {
    fn linear_with_misses(n: f64) -> f64 {
        if n > 3e4 {
            6.0 * n
        } else if n > 2e3 {
            3.0 * n
        } else {
            2.0 * n
        }
    }
    fn quadratic_with_misses(n: f64) -> f64 {
        if n > 1500.0 { 4.0 * n * n } else { n * n }
    }
    assert_usual_order(1e5, linear_with_misses, Some("n"));
    assert_log_factor(1e5, linear_with_misses, None);
    assert_log_factor(1e5, |n| 2.0 * n, Some(false));
    assert_usual_order(2000.0, quadratic_with_misses, Some("n^2"));
}

#[test]
fn early_exits_do_not_hide_growth() {
    let exits_at_the_end = |n| if n > 4e4 { 800.0 } else { 2.0 * n };
    assert_usual_order(1e5, exits_at_the_end, Some("n"));
    let exits_in_the_middle = |n| {
        if (100.0..300.0).contains(&n) {
            n
        } else {
            n * n
        }
    };
    assert_usual_order(1000.0, exits_in_the_middle, Some("n^2"));
}

#[test]
fn nothing_is_concluded_from_too_little_evidence() {
    assert_log_factor(500.0, |n| n * n.log2(), None);
    // The cost of starting a process would hide a pass over 500 items.
    assert_usual_order(500.0, |n| 1e6 + n, None);
    assert_usual_order(4.0, |n| n * n, None);
    assert!(GrowthFit::new(&[]).exponent.is_none());
}
