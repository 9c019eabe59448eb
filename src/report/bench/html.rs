//! The report of `verdikt bench` as a section of an HTML page.
//!
//! The section has a table that ranks the solutions, and a plot of the time on each case. A
//! solution's index in the ranking is also its `series`, which chooses its colour in the drawings.

use maud::{Markup, html};

use super::{
    MEASUREMENT_COLUMNS, caption, conclusions, describe_warning, format_factor, format_interval,
    measurement_cells,
};
use crate::bench::{Benchmark, Ratio, TimedSolution};
use crate::report::plot::{self, DataPoint, LogAxis, Plot};
use crate::report::{page, units, untimed};

/// The scale of the ratio bars reaches at least this far, so that a tiny difference looks tiny.
const MIN_SCALE_END: f64 = 1.25;
// The ends of that scale, in a picture that is 220 pixels wide.
const SCALE_START_PIXEL: f64 = 8.0;
const SCALE_END_PIXEL: f64 = 212.0;

/// Renders the section of one problem.
pub fn section(benchmark: &Benchmark) -> Markup {
    let has_times = !benchmark.timed.is_empty();
    html! {
        (page::heading(&benchmark.suite.problem))
        @if has_times {
            p.faint { (caption(benchmark)) }
        }
        div.scrolls { table { (ranking_rows(benchmark)) } }
        @for sentence in conclusions(benchmark) {
            p { (sentence) }
        }
        @for warning in &benchmark.warnings {
            p.warning { "Warning: " (describe_warning(warning)) }
        }
        @if has_times {
            h3 { "Time for each case" }
            (scatter_plot(benchmark))
            details {
                summary { "Show these times as a table" }
                div.scrolls { table { (case_rows(benchmark)) } }
            }
        }
    }
}

fn ranking_rows(benchmark: &Benchmark) -> Markup {
    let mut ratios = vec![1.0, MIN_SCALE_END];
    for timed in &benchmark.timed {
        ratios.push(timed.overall.ratio.low);
        ratios.push(timed.overall.ratio.high);
    }
    let scale = LogAxis::new(&ratios, SCALE_START_PIXEL, SCALE_END_PIXEL);
    html! {
        tr {
            th { "rank" }
            th.name { "solution" }
            @for column in MEASUREMENT_COLUMNS {
                th { (column.heading) }
            }
            th.name { "ratio, log scale" }
        }
        @for (series, timed) in benchmark.timed.iter().enumerate() {
            tr {
                td { (timed.overall.rank) }
                td.name { (plot::legend_icon(series)) " " (timed.solution.id) }
                @for cell in measurement_cells(timed, series) {
                    td { (cell) }
                }
                td { (ratio_bar(series, timed.overall.ratio, &scale)) }
            }
        }
        @for solution in &benchmark.untimed {
            tr {
                td {}
                (untimed::html_cells(solution, MEASUREMENT_COLUMNS.len() + 1))
            }
        }
    }
}

/// Draws a bar from 1 to the solution's ratio, and an error bar for the 95% interval.
fn ratio_bar(series: usize, ratio: Ratio, scale: &LogAxis) -> Markup {
    // These are SVG paths. The bar is a horizontal line. The error bar is two short vertical lines
    // with a horizontal line between them.
    let bar = format!("M{} 10H{}", scale.pixel(1.0), scale.pixel(ratio.estimate));
    let error_bar = format!(
        "M{} 4v12m0-6H{}m0-6v12",
        scale.pixel(ratio.low),
        scale.pixel(ratio.high)
    );
    let bars = html! {
        path.mark opacity=".3" stroke-width="10" d=(bar) {}
        path.mark stroke-width="1.5" d=(error_bar) {}
    };
    let description = format!(
        "{}, {}",
        format_factor(ratio.estimate),
        format_interval(ratio)
    );
    html! {
        svg width="220" height="20" role="img" aria-label=(description) {
            @for power in scale.powers_of_ten() {
                path.grid d={ "M" (scale.pixel(power)) " 0v20" } {}
            }
            (plot::in_series_colour(series, bars))
        }
    }
}

/// Renders a row for each case, with a column of times for each solution.
fn case_rows(benchmark: &Benchmark) -> Markup {
    html! {
        tr {
            th.name { "case" }
            th { "size" }
            @for timed in &benchmark.timed {
                th { (timed.solution.id) }
            }
        }
        @for (index, timed_case) in benchmark.cases.iter().enumerate() {
            tr {
                td.name { (timed_case.case.id) }
                td { (timed_case.input_size) }
                @for timed in &benchmark.timed {
                    @let on_case = timed.by_case[index];
                    td.best[on_case.rank == 1] { (units::nanoseconds(on_case.nanoseconds)) }
                }
            }
        }
    }
}

/// Plots the time of each solution on each case against the size of the case's input.
fn scatter_plot(benchmark: &Benchmark) -> Markup {
    let all_points: Vec<DataPoint> = benchmark
        .timed
        .iter()
        .flat_map(|timed| case_points(timed, benchmark))
        .collect();
    let plot = Plot::containing(&all_points);
    let dots = html! {
        @for series in 0..benchmark.timed.len() {
            (plot::in_series_colour(series, solution_dots(&plot, series, benchmark)))
        }
    };
    plot.render(
        "Time for each case against input size",
        "input size, in numbers and characters",
        dots,
    )
}

/// Returns one solution's point for each case.
fn case_points(timed: &TimedSolution, benchmark: &Benchmark) -> Vec<DataPoint> {
    let mut points = Vec::new();
    for (timed_case, on_case) in benchmark.cases.iter().zip(&timed.by_case) {
        points.push(DataPoint {
            // A logarithmic axis has no place for a size of 0.
            size: timed_case.input_size.max(1) as f64,
            nanoseconds: on_case.nanoseconds,
        });
    }
    points
}

fn solution_dots(plot: &Plot, series: usize, benchmark: &Benchmark) -> Markup {
    let timed = &benchmark.timed[series];
    let solution = &timed.solution.id;
    html! {
        @for (timed_case, point) in benchmark.cases.iter().zip(case_points(timed, benchmark)) {
            @let case = &timed_case.case.id;
            @let time = units::nanoseconds(point.nanoseconds);
            @let tooltip = format!("{solution} on {case}: {time}\n{}", timed_case.input_preview);
            (plot.dot(series, point, &tooltip))
        }
    }
}
