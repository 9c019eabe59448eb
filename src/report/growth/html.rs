use itertools::Itertools;
use maud::{Markup, html};

use super::{FIGURES, conclusions, figures, long_time, method, warnings};
use crate::growth::{Curve, Growth};
use crate::report::page::{heading, not_timed};
use crate::report::plot::{self, Frame};
use crate::report::units;

/// A projection is drawn to at most this many times the limit, so that the measured times keep their room.
const MAX_LIMITS_DRAWN: f64 = 100.0;

pub fn section(growth: &Growth) -> Markup {
    let has_points = growth
        .curves
        .iter()
        .any(|curve| !curve.record.points.is_empty());
    html! {
        (heading(&growth.suite.problem))
        p.faint { (method(growth)) }
        div.scrolls { table { (orders(growth)) } }
        @for found in &growth.found {
            p.warning { (found.attempt.headline(&growth.solutions())) ", with " (found.place) "." }
        }
        @for sentence in conclusions(growth) { p { (sentence) } }
        @for each in warnings(growth) { p.warning { "Warning: " (each) } }
        @if has_points {
            h3 { "Time on the worst input of each size" }
            (curves(growth))
            details { summary { "The same as a table" } div.scrolls { table { (by_size(growth)) } } }
        }
    }
}

fn orders(growth: &Growth) -> Markup {
    html! {
        tr { th.name { "solution" } @for name in FIGURES { th { (name) } } }
        @for (series, curve) in growth.curves.iter().enumerate() {
            @let [figures @ .., limit] = figures(curve, growth);
            tr {
                td.name { (plot::key(series)) " " (curve.solution.id) }
                @for figure in figures { td { (figure) } }
                td.warning[curve.is_within_limit != Some(true)] { (limit) }
            }
        }
        @for untimed in &growth.untimed { tr { (not_timed(untimed, FIGURES.len())) } }
    }
}

fn by_size(growth: &Growth) -> Markup {
    let sizes = growth
        .curves
        .iter()
        .flat_map(|curve| &curve.record.points)
        .map(|point| point.n)
        .sorted()
        .dedup();
    html! {
        tr { th { "n" } @for curve in &growth.curves { th { (curve.solution.id) } } }
        @for n in sizes {
            tr {
                td { (n) }
                @for point in growth.curves.iter().map(|curve| curve.record.points.iter().find(|point| point.n == n)) {
                    td { @if let Some(point) = point { (units::nanoseconds(point.nanoseconds)) ", " (point.shape) } }
                }
            }
        }
    }
}

fn measured(curve: &Curve) -> Vec<(f64, f64)> {
    curve
        .record
        .points
        .iter()
        .map(|point| (point.n as f64, point.nanoseconds))
        .collect()
}

/// From the last point towards the largest input, as far as the plot goes.
fn projection(curve: &Curve, largest: Option<u64>, ceiling: f64) -> Option<[(f64, f64); 2]> {
    let (n, time) = *measured(curve).last()?;
    let projected = curve.at_largest.filter(|at| at.is_projected)?.nanoseconds;
    let share = if projected > ceiling {
        (ceiling / time).ln() / (projected / time).ln()
    } else {
        1.0
    };
    Some([
        (n, time),
        (
            n * (largest? as f64 / n).powf(share),
            projected.min(ceiling),
        ),
    ])
}

fn curves(growth: &Growth) -> Markup {
    let limit = growth.suite.problem.limits.time.as_nanos() as f64;
    let projected = |curve| projection(curve, growth.ladder.largest, MAX_LIMITS_DRAWN * limit);
    let corner = (growth.ladder.largest.unwrap_or(1) as f64, limit * 1.5);
    let all = growth.curves.iter().flat_map(|curve| {
        measured(curve)
            .into_iter()
            .chain(projected(curve).into_iter().flatten())
    });
    let frame = Frame::around(&all.chain([corner]).collect_vec());
    let drawing = html! {
        (frame.level(limit, &format!("the limit, {}", units::nanoseconds(limit))))
        @if let Some(largest) = growth.ladder.largest { (frame.upright(largest as f64, "the largest input")) }
        @for (series, curve) in growth.curves.iter().enumerate() {
            @let name = &curve.solution.id;
            (plot::coloured(series, html! {
                (frame.line("curve", &measured(curve), name))
                @if let Some((ends, at)) = projected(curve).zip(curve.at_largest) {
                    (frame.line("curve projected", &ends, &format!("{name}: {}, projected", long_time(at.nanoseconds))))
                }
                @for (point, at) in curve.record.points.iter().zip(measured(curve)) {
                    @let time = units::nanoseconds(point.nanoseconds);
                    (frame.dot(series, at, &format!("{name} at n = {}, {}: {time}", point.n, point.shape)))
                }
            }))
        }
    };
    frame.draw(
        "Time against size, both on log scales",
        &format!("n: {}; dashes are projections", growth.ladder.size()),
        drawing,
    )
}
