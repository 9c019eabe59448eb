//! The report of `verdikt bench --growth` as a section of an HTML page.
//!
//! The section has a table of how each solution's time grows, and a plot of time against input
//! size. A solid line joins a solution's measured times. If the solution was not timed on the
//! largest input, a dashed line leads on to its *projected* time, which is an estimate.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::{
    LIMIT_COLUMN, MEASUREMENT_COLUMNS, caption, conclusions, describe_input, format_long_time,
    limit_cell, measurement_cells, warnings,
};
use crate::growth::{Curve, GrowthAnalysis};
use crate::report::plot::{self, DataPoint, Plot};
use crate::report::{page, units, untimed};

/// A dashed line stops at this multiple of the time limit. If it went higher, the measured times
/// would be squeezed into the bottom of the plot.
const MAX_LIMIT_MULTIPLE: f64 = 100.0;
/// The plot reaches at least this multiple of the time limit, so the limit is never at its edge.
const MIN_LIMIT_MULTIPLE: f64 = 1.5;

/// Renders the section of one problem.
pub fn section(growth: &GrowthAnalysis) -> Markup {
    let has_times = growth
        .curves
        .iter()
        .any(|curve| !curve.measurements.points.is_empty());
    html! {
        (page::heading(&growth.suite.problem))
        p.faint { (caption(growth)) }
        div.scrolls { table { (solution_rows(growth)) } }
        @for counterexample in &growth.counterexamples {
            @let headline = counterexample.attempt.headline(&growth.solutions());
            p.warning { (headline) ", with " (describe_input(&counterexample.label)) "." }
        }
        @for sentence in conclusions(growth) {
            p { (sentence) }
        }
        @for warning in warnings(growth) {
            p.warning { "Warning: " (warning) }
        }
        @if has_times {
            h3 { "Time on the worst input of each size" }
            (growth_plot(growth))
            details {
                summary { "Show these times as a table" }
                div.scrolls { table { (size_rows(growth)) } }
            }
        }
    }
}

fn solution_rows(growth: &GrowthAnalysis) -> Markup {
    html! {
        tr {
            th.name { "solution" }
            @for column in MEASUREMENT_COLUMNS {
                th { (column.heading) }
            }
            th { (LIMIT_COLUMN.heading) }
        }
        @for (series, curve) in growth.curves.iter().enumerate() {
            tr {
                td.name { (plot::legend_icon(series)) " " (curve.solution.id) }
                @for cell in measurement_cells(curve, growth) {
                    td { (cell) }
                }
                td.warning[curve.is_within_limit != Some(true)] { (limit_cell(curve)) }
            }
        }
        @for solution in &growth.untimed {
            tr { (untimed::html_cells(solution, MEASUREMENT_COLUMNS.len() + 1)) }
        }
    }
}

/// Renders a row for each size, with a column of times for each solution.
fn size_rows(growth: &GrowthAnalysis) -> Markup {
    let sizes: BTreeSet<u64> = growth
        .curves
        .iter()
        .flat_map(|curve| &curve.measurements.points)
        .map(|point| point.n)
        .collect();
    html! {
        tr {
            th { "n" }
            @for curve in &growth.curves {
                th { (curve.solution.id) }
            }
        }
        @for n in sizes {
            tr {
                td { (n) }
                @for curve in &growth.curves {
                    td { (time_at_size(curve, n)) }
                }
            }
        }
    }
}

/// Formats the solution's time at size `n`, with the kind of input that was slowest there. Returns
/// an empty string if the solution was not timed at that size.
fn time_at_size(curve: &Curve, n: u64) -> String {
    match curve.measurements.points.iter().find(|point| point.n == n) {
        Some(point) => format!("{}, {}", units::nanoseconds(point.nanoseconds), point.shape),
        None => String::new(),
    }
}

fn growth_plot(growth: &GrowthAnalysis) -> Markup {
    let limit = limit_nanoseconds(growth);
    // This first point is not drawn. It only makes the axes reach the time limit and the largest
    // size.
    let mut all_points = vec![DataPoint {
        size: growth.inputs.max_n.unwrap_or(1) as f64,
        nanoseconds: limit * MIN_LIMIT_MULTIPLE,
    }];
    for curve in &growth.curves {
        all_points.extend(measured_points(curve));
        if let Some(ends) = projected_line(curve, growth) {
            all_points.extend(ends);
        }
    }
    let plot = Plot::containing(&all_points);
    let content = html! {
        (plot.time_bound(limit, &format!("the limit, {}", units::nanoseconds(limit))))
        @if let Some(largest) = growth.inputs.max_n {
            (plot.size_bound(largest as f64, "the largest input"))
        }
        @for series in 0..growth.curves.len() {
            (plot::in_series_colour(series, draw_curve(&plot, series, growth)))
        }
    };
    plot.render(
        "Time against size, both on log scales",
        &format!(
            "input size ({}); dashed lines are projections",
            growth.inputs.size_name()
        ),
        content,
    )
}

fn limit_nanoseconds(growth: &GrowthAnalysis) -> f64 {
    growth.suite.problem.limits.time.as_nanos() as f64
}

/// Draws the lines and the dots of the solution whose index is `series`. The index also chooses the
/// colour.
fn draw_curve(plot: &Plot, series: usize, growth: &GrowthAnalysis) -> Markup {
    let curve = &growth.curves[series];
    let name = &curve.solution.id;
    let points = measured_points(curve);
    html! {
        (plot.line("curve", &points, name))
        @if let (Some(ends), Some(largest)) = (projected_line(curve, growth), curve.time_at_largest) {
            @let tooltip = format!("{name}: {}, projected", format_long_time(largest.nanoseconds));
            (plot.line("curve projected", &ends, &tooltip))
        }
        @for (timing, point) in curve.measurements.points.iter().zip(points) {
            @let time = units::nanoseconds(timing.nanoseconds);
            @let tooltip = format!("{name} at n = {}, {}: {time}", timing.n, timing.shape);
            (plot.dot(series, point, &tooltip))
        }
    }
}

fn measured_points(curve: &Curve) -> Vec<DataPoint> {
    let mut points = Vec::new();
    for timing in &curve.measurements.points {
        points.push(DataPoint {
            size: timing.n as f64,
            nanoseconds: timing.nanoseconds,
        });
    }
    points
}

/// Returns the ends of the dashed line, which runs from the last measured point towards the
/// largest input. Returns `None` if the solution has no projected time.
fn projected_line(curve: &Curve, growth: &GrowthAnalysis) -> Option<[DataPoint; 2]> {
    let start = *measured_points(curve).last()?;
    let largest_size = growth.inputs.max_n? as f64;
    let projection = curve.time_at_largest?;
    if !projection.is_projected {
        return None;
    }
    // The line is straight on log scales, so logarithms give the fraction of it that is drawn.
    let ceiling = MAX_LIMIT_MULTIPLE * limit_nanoseconds(growth);
    let drawn_fraction = if projection.nanoseconds > ceiling {
        (ceiling / start.nanoseconds).ln() / (projection.nanoseconds / start.nanoseconds).ln()
    } else {
        1.0
    };
    let end = DataPoint {
        size: start.size * (largest_size / start.size).powf(drawn_fraction),
        nanoseconds: projection.nanoseconds.min(ceiling),
    };
    Some([start, end])
}
