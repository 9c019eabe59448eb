//! The page's drawings, as inline SVG.

use super::{interval, times};
use crate::bench::{Contest, Ratio};
use crate::report::markup::escape;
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
        Self {
            logs: (logs.clone().fold(f64::INFINITY, f64::min), logs.fold(f64::NEG_INFINITY, f64::max)),
            pixels,
        }
    }

    pub fn for_ratios(contest: &Contest) -> Self {
        let ends =
            contest.timed.iter().flat_map(|timed| [timed.standing.ratio.low, timed.standing.ratio.high]);
        Self::tight(ends.chain([1.0, 1.25]), (8.0, 212.0))
    }

    fn at(&self, value: f64) -> f64 {
        self.pixels.0
            + (value.log10() - self.logs.0) / (self.logs.1 - self.logs.0) * (self.pixels.1 - self.pixels.0)
    }

    fn decades(&self) -> impl Iterator<Item = f64> {
        (self.logs.0.ceil() as i32..=self.logs.1.floor() as i32).map(|power| 10_f64.powi(power))
    }
}

fn coloured(series: usize, content: &str) -> String {
    format!("<g style=\"color:var(--s{})\">{content}</g>", series % COLOURS)
}

fn mark(series: usize, class: &str, (x, y): (f64, f64), tip: &str) -> String {
    format!(
        "<path class=\"{class}\" d=\"M{x:.1} {y:.1}{}\"><title>{}</title></path>",
        SHAPES[series % SHAPES.len()],
        escape(tip)
    )
}

pub fn key(series: usize) -> String {
    format!(
        "<svg width=\"14\" height=\"14\" aria-hidden=\"true\">{}</svg>",
        coloured(series, &mark(series, "mark", (7.0, 7.0), ""))
    )
}

/// One ratio and its interval, on a scale that all rows share.
pub fn ratio_bar(series: usize, ratio: Ratio, axis: &LogAxis) -> String {
    let grid: String = axis
        .decades()
        .map(|decade| format!("<path class=\"grid\" d=\"M{:.1} 0v20\"/>", axis.at(decade)))
        .collect();
    let (one, estimate, low, high) =
        (axis.at(1.0), axis.at(ratio.estimate), axis.at(ratio.low), axis.at(ratio.high));
    let bar = format!(
        "<path class=\"mark\" opacity=\".3\" stroke-width=\"10\" d=\"M{one:.1} 10H{estimate:.1}\"/>\
         <path class=\"mark\" stroke-width=\"1.5\" d=\"M{low:.1} 4v12m0-6H{high:.1}m0-6v12\"/>"
    );
    let label = format!("{}, {}", times(ratio.estimate), interval(ratio));
    format!(
        "<svg width=\"220\" height=\"20\" role=\"img\" aria-label=\"{label}\">{grid}{}</svg>",
        coloured(series, &bar)
    )
}

/// Each case's time against its input's size.
pub fn scatter(contest: &Contest) -> String {
    let sizes: Vec<_> = contest.cases.iter().map(|case| case.input_size().max(1) as f64).collect();
    let all_times =
        contest.timed.iter().flat_map(|timed| &timed.by_case).map(|standing| standing.nanoseconds);
    let (across, up) = (
        LogAxis::in_decades(sizes.iter().copied(), (70.0, 870.0)),
        LogAxis::in_decades(all_times, (300.0, 12.0)),
    );
    let mut svg = String::from(
        "<svg class=\"plot\" viewBox=\"0 0 900 345\" role=\"img\" aria-label=\"Time for each case against input size\">",
    );
    for time in up.decades() {
        let (y, label) = (up.at(time), units::nanoseconds(time).replace(".00", "").replace(".0 ", " "));
        svg += &format!(
            "<path class=\"grid\" d=\"M70 {y:.1}H870\"/><text x=\"62\" y=\"{y:.1}\" dy=\"4\" text-anchor=\"end\">{label}</text>"
        );
    }
    for size in across.decades() {
        let x = across.at(size);
        svg += &format!(
            "<path class=\"grid\" d=\"M{x:.1} 12V300\"/><text x=\"{x:.1}\" y=\"318\" text-anchor=\"middle\">{size}</text>"
        );
    }
    svg += "<text x=\"470\" y=\"338\" text-anchor=\"middle\">input size, in numbers and characters</text>";
    for (series, timed) in contest.timed.iter().enumerate() {
        let dots = contest.cases.iter().zip(&sizes).zip(&timed.by_case).map(|((case, &size), standing)| {
            let input: Vec<_> = case.input.iter().map(|value| value.brief(60)).collect();
            let tip = format!(
                "{} on {}: {}\n{}",
                timed.solution.id,
                case.id,
                units::nanoseconds(standing.nanoseconds),
                input.join(", ")
            );
            mark(series, "mark dot", (across.at(size), up.at(standing.nanoseconds)), &tip)
        });
        svg += &coloured(series, &dots.collect::<String>());
    }
    svg + "</svg>"
}
