//! The page's drawings, as inline SVG.

use maud::{Markup, html};

use super::{interval, times};
use crate::bench::{Benchmark, Ratio};
use crate::report::units;

const COLOURS: usize = 6;
/// Series differ in shape too, for readers who do not see the colours.
const SHAPES: [&str; 5] = [
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m-3.5-3.5h7v7h-7z",
    "m0-5l4.5 8h-9z",
    "m0-5l5 5-5 5-5-5z",
    "m0 5l4.5-8h-9z",
];

/// Maps positive numbers to pixels by their logarithms.
pub struct LogAxis {
    logs: (f64, f64),
    pixels: (f64, f64),
}

impl LogAxis {
    /// Spans the whole decades around the values.
    fn in_decades(values: impl Iterator<Item = f64> + Clone, pixels: (f64, f64)) -> Self {
        let (low, high) = Self::tight(values, pixels).logs;
        Self { logs: (low.floor(), high.ceil().max(low.floor() + 1.0)), pixels }
    }

    fn tight(values: impl Iterator<Item = f64> + Clone, pixels: (f64, f64)) -> Self {
        let logs = values.map(f64::log10);
        let low = logs.clone().fold(f64::INFINITY, f64::min);
        let high = logs.fold(f64::NEG_INFINITY, f64::max);
        Self { logs: (low, high), pixels }
    }

    pub fn for_ratios(benchmark: &Benchmark) -> Self {
        let ends =
            benchmark.timed.iter().flat_map(|timed| [timed.standing.ratio.low, timed.standing.ratio.high]);
        Self::tight(ends.chain([1.0, 1.25]), (8.0, 212.0))
    }

    /// To a tenth of a pixel.
    fn at(&self, value: f64) -> f64 {
        let share = (value.log10() - self.logs.0) / (self.logs.1 - self.logs.0);
        (10.0 * (self.pixels.0 + share * (self.pixels.1 - self.pixels.0))).round() / 10.0
    }

    fn decades(&self) -> impl Iterator<Item = f64> {
        (self.logs.0.ceil() as i32..=self.logs.1.floor() as i32).map(|power| 10_f64.powi(power))
    }
}

fn coloured(series: usize, content: Markup) -> Markup {
    html! { g style={ "color:var(--s" (series % COLOURS) ")" } { (content) } }
}

fn mark(series: usize, class: &str, (x, y): (f64, f64), tip: &str) -> Markup {
    html! { path class=(class) d={ "M" (x) " " (y) (SHAPES[series % SHAPES.len()]) } { title { (tip) } } }
}

pub fn key(series: usize) -> Markup {
    let shape = coloured(series, mark(series, "mark", (7.0, 7.0), ""));
    html! { svg width="14" height="14" aria-hidden="true" { (shape) } }
}

/// One ratio and its interval, on a scale that all rows share.
pub fn ratio_bar(series: usize, ratio: Ratio, axis: &LogAxis) -> Markup {
    let [one, estimate, low, high] = [1.0, ratio.estimate, ratio.low, ratio.high].map(|value| axis.at(value));
    let bar = html! {
        path.mark opacity=".3" stroke-width="10" d={ "M" (one) " 10H" (estimate) } {}
        path.mark stroke-width="1.5" d={ "M" (low) " 4v12m0-6H" (high) "m0-6v12" } {}
    };
    html! {
        svg width="220" height="20" role="img" aria-label={ (times(ratio.estimate)) ", " (interval(ratio)) } {
            @for decade in axis.decades() { path.grid d={ "M" (axis.at(decade)) " 0v20" } {} }
            (coloured(series, bar))
        }
    }
}

/// Each case's time against its input's size.
pub fn scatter(benchmark: &Benchmark) -> Markup {
    let sizes: Vec<_> = benchmark.cases.iter().map(|case| case.input_size.max(1) as f64).collect();
    let standings = benchmark.timed.iter().flat_map(|timed| &timed.by_case);
    let across = LogAxis::in_decades(sizes.iter().copied(), (70.0, 870.0));
    let up = LogAxis::in_decades(standings.map(|standing| standing.nanoseconds), (300.0, 12.0));
    let dot = |series: usize, index: usize| {
        let (timed, case) = (&benchmark.timed[series], &benchmark.cases[index]);
        let time = timed.by_case[index].nanoseconds;
        let shown = units::nanoseconds(time);
        let tip = format!("{} on {}: {shown}\n{}", timed.solution.id, case.case.id, case.brief);
        mark(series, "mark dot", (across.at(sizes[index]), up.at(time)), &tip)
    };
    html! {
        svg.plot viewBox="0 0 900 345" role="img" aria-label="Time for each case against input size" {
            @for time in up.decades() {
                @let label = units::nanoseconds(time).replace(".00", "").replace(".0 ", " ");
                path.grid d={ "M70 " (up.at(time)) "H870" } {}
                text x="62" y=(up.at(time)) dy="4" text-anchor="end" { (label) }
            }
            @for size in across.decades() {
                path.grid d={ "M" (across.at(size)) " 12V300" } {}
                text x=(across.at(size)) y="318" text-anchor="middle" { (size.to_string()) }
            }
            text x="470" y="338" text-anchor="middle" { "input size, in numbers and characters" }
            @for series in 0..benchmark.timed.len() {
                (coloured(series, html! { @for index in 0..sizes.len() { (dot(series, index)) } }))
            }
        }
    }
}
