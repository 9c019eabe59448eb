//! One page with no script and nothing to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::plot::{self, LogAxis};
use super::{FIGURES, conclusions, figures, method, warning};
use crate::bench::Benchmark;
use crate::error::Error;
use crate::model::Verdict;
use crate::report::{markup, units};

pub fn page(benchmarks: &[Benchmark], errors: &[Error]) -> String {
    markup::finish(html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "verdikt bench" }
            style { (PreEscaped(include_str!("page.css"))) }
            @for error in errors { p.warning { "Error: " (error) } }
            @for benchmark in benchmarks { (section(benchmark)) }
        }
    })
}

fn section(benchmark: &Benchmark) -> Markup {
    let (problem, has_times) = (&benchmark.suite.problem, !benchmark.timed.is_empty());
    html! {
        h2 { (problem.name) " " small { (problem.title.as_deref().unwrap_or_default()) } }
        @if has_times { p.faint { (method(benchmark)) } }
        div.scrolls { table { (ranking(benchmark)) } }
        @for sentence in conclusions(benchmark) { p { (sentence) } }
        @for each in &benchmark.warnings { p.warning { "Warning: " (warning(each)) } }
        @if has_times {
            h3 { "Time for each case" }
            (plot::scatter(benchmark))
            details { summary { "The same as a table" } div.scrolls { table { (by_case(benchmark)) } } }
        }
    }
}

fn ranking(benchmark: &Benchmark) -> Markup {
    let axis = LogAxis::for_ratios(benchmark);
    html! {
        tr { th { "rank" } th.name { "solution" } @for name in FIGURES { th { (name) } } th.name { "ratio, log scale" } }
        @for (series, timed) in benchmark.timed.iter().enumerate() {
            tr {
                td { (timed.standing.rank) }
                td.name { (plot::key(series)) " " (timed.solution.id) }
                @for figure in figures(timed, series == 0) { td { (figure) } }
                td { (plot::ratio_bar(series, timed.standing.ratio, &axis)) }
            }
        }
        @for untimed in &benchmark.untimed {
            tr {
                td {}
                td.name { (untimed.judgement.entry.solution.id) }
                td.name.warning colspan="6" { (untimed.verdict().map_or("error", Verdict::code)) ", so not ranked" }
            }
        }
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
