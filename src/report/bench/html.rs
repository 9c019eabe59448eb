use maud::{Markup, html};

use super::{FIGURES, conclusions, figures, interval, method, times, warning};
use crate::bench::{Benchmark, Ratio};
use crate::report::page::{heading, not_timed};
use crate::report::plot::{self, Frame, LogAxis};
use crate::report::units;

pub fn section(benchmark: &Benchmark) -> Markup {
    let has_times = !benchmark.timed.is_empty();
    html! {
        (heading(&benchmark.suite.problem))
        @if has_times { p.faint { (method(benchmark)) } }
        div.scrolls { table { (ranking(benchmark)) } }
        @for sentence in conclusions(benchmark) { p { (sentence) } }
        @for each in &benchmark.warnings { p.warning { "Warning: " (warning(each)) } }
        @if has_times {
            h3 { "Time for each case" }
            (scatter(benchmark))
            details { summary { "The same as a table" } div.scrolls { table { (by_case(benchmark)) } } }
        }
    }
}

fn ranking(benchmark: &Benchmark) -> Markup {
    let ends = benchmark
        .timed
        .iter()
        .flat_map(|timed| [timed.standing.ratio.low, timed.standing.ratio.high]);
    let axis = LogAxis::tight(ends.chain([1.0, 1.25]), (8.0, 212.0));
    html! {
        tr { th { "rank" } th.name { "solution" } @for name in FIGURES { th { (name) } } th.name { "ratio, log scale" } }
        @for (series, timed) in benchmark.timed.iter().enumerate() {
            tr {
                td { (timed.standing.rank) }
                td.name { (plot::key(series)) " " (timed.solution.id) }
                @for figure in figures(timed, series == 0) { td { (figure) } }
                td { (ratio_bar(series, timed.standing.ratio, &axis)) }
            }
        }
        @for untimed in &benchmark.untimed { tr { td {} (not_timed(untimed, FIGURES.len() + 1)) } }
    }
}

fn by_case(benchmark: &Benchmark) -> Markup {
    html! {
        tr { th.name { "case" } th { "size" } @for timed in &benchmark.timed { th { (timed.solution.id) } } }
        @for (index, timed_case) in benchmark.cases.iter().enumerate() {
            tr {
                td.name { (timed_case.case.id) }
                td { (timed_case.input_size) }
                @for standing in benchmark.timed.iter().map(|timed| timed.by_case[index]) {
                    td.best[standing.rank == 1] { (units::nanoseconds(standing.nanoseconds)) }
                }
            }
        }
    }
}

/// One ratio and its interval, on a scale that all rows share.
fn ratio_bar(series: usize, ratio: Ratio, axis: &LogAxis) -> Markup {
    let [one, estimate, low, high] =
        [1.0, ratio.estimate, ratio.low, ratio.high].map(|value| axis.at(value));
    let bar = html! {
        path.mark opacity=".3" stroke-width="10" d={ "M" (one) " 10H" (estimate) } {}
        path.mark stroke-width="1.5" d={ "M" (low) " 4v12m0-6H" (high) "m0-6v12" } {}
    };
    html! {
        svg width="220" height="20" role="img" aria-label={ (times(ratio.estimate)) ", " (interval(ratio)) } {
            @for decade in axis.decades() { path.grid d={ "M" (axis.at(decade)) " 0v20" } {} }
            (plot::coloured(series, bar))
        }
    }
}

/// Each case's time against its input's size.
fn scatter(benchmark: &Benchmark) -> Markup {
    let (all_series, cases) = (0..benchmark.timed.len(), 0..benchmark.cases.len());
    let point = |(series, index): (usize, usize)| {
        (
            benchmark.cases[index].input_size.max(1) as f64,
            benchmark.timed[series].by_case[index].nanoseconds,
        )
    };
    let frame = Frame::around(&Vec::from_iter(
        itertools::iproduct!(all_series.clone(), cases.clone()).map(point),
    ));
    let dot = |series: usize, index: usize| {
        let (timed, case, point) = (
            &benchmark.timed[series],
            &benchmark.cases[index],
            point((series, index)),
        );
        let tip = format!(
            "{} on {}: {}\n{}",
            timed.solution.id,
            case.case.id,
            units::nanoseconds(point.1),
            case.brief
        );
        frame.dot(series, point, &tip)
    };
    let dots = html! {
        @for series in all_series { (plot::coloured(series, html! { @for index in cases.clone() { (dot(series, index)) } })) }
    };
    frame.draw(
        "Time for each case against input size",
        "input size, in numbers and characters",
        dots,
    )
}
