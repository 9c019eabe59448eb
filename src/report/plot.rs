//! Drawings on log scales, as inline SVG.

use itertools::Itertools;
use maud::{Markup, html};

use super::units;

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
        Self {
            logs: (low.floor(), high.ceil().max(low.floor() + 1.0)),
            pixels,
        }
    }

    pub fn tight(values: impl Iterator<Item = f64> + Clone, pixels: (f64, f64)) -> Self {
        let logs = values.map(f64::log10);
        let low = logs.clone().fold(f64::INFINITY, f64::min);
        let high = logs.fold(f64::NEG_INFINITY, f64::max);
        Self {
            logs: (low, high),
            pixels,
        }
    }

    /// To a tenth of a pixel.
    pub fn at(&self, value: f64) -> f64 {
        let share = (value.log10() - self.logs.0) / (self.logs.1 - self.logs.0);
        (10.0 * (self.pixels.0 + share * (self.pixels.1 - self.pixels.0))).round() / 10.0
    }

    pub fn decades(&self) -> impl Iterator<Item = f64> {
        (self.logs.0.ceil() as i32..=self.logs.1.floor() as i32).map(|power| 10_f64.powi(power))
    }
}

pub fn coloured(series: usize, content: Markup) -> Markup {
    html! { g style={ "color:var(--s" (series % COLOURS) ")" } { (content) } }
}

fn mark(series: usize, class: &str, (x, y): (f64, f64), tip: &str) -> Markup {
    html! { path class=(class) d={ "M" (x) " " (y) (SHAPES[series % SHAPES.len()]) } { title { (tip) } } }
}

pub fn key(series: usize) -> Markup {
    let shape = coloured(series, mark(series, "mark", (7.0, 7.0), ""));
    html! { svg width="14" height="14" aria-hidden="true" { (shape) } }
}

/// The axes of a plot of times against sizes.
pub struct Frame {
    across: LogAxis,
    up: LogAxis,
}

impl Frame {
    pub fn around(points: &[(f64, f64)]) -> Self {
        Self {
            across: LogAxis::in_decades(points.iter().map(|point| point.0), (70.0, 870.0)),
            up: LogAxis::in_decades(points.iter().map(|point| point.1), (300.0, 12.0)),
        }
    }

    fn at(&self, (size, time): (f64, f64)) -> (f64, f64) {
        (self.across.at(size), self.up.at(time))
    }

    pub fn dot(&self, series: usize, point: (f64, f64), tip: &str) -> Markup {
        mark(series, "mark dot", self.at(point), tip)
    }

    pub fn line(&self, class: &str, points: &[(f64, f64)], tip: &str) -> Markup {
        let points = points
            .iter()
            .map(|&point| self.at(point))
            .map(|(x, y)| format!("{x},{y}"))
            .join(" ");
        html! { polyline class=(class) points=(points) { title { (tip) } } }
    }

    pub fn level(&self, time: f64, label: &str) -> Markup {
        html! {
            path.bound d={ "M70 " (self.up.at(time)) "H870" } {}
            text.bound x="76" y=(self.up.at(time)) dy="14" { (label) }
        }
    }

    pub fn upright(&self, size: f64, label: &str) -> Markup {
        html! {
            path.bound d={ "M" (self.across.at(size)) " 12V300" } {}
            text.bound x=(self.across.at(size)) y="294" dx="-6" text-anchor="end" { (label) }
        }
    }

    pub fn draw(&self, description: &str, size_label: &str, content: Markup) -> Markup {
        let Self { across, up } = self;
        html! {
            svg.plot viewBox="0 0 900 345" role="img" aria-label=(description) {
                @for time in up.decades() {
                    @let label = units::nanoseconds(time).replace(".00", "").replace(".0 ", " ");
                    path.grid d={ "M70 " (up.at(time)) "H870" } {}
                    text x="62" y=(up.at(time)) dy="4" text-anchor="end" { (label) }
                }
                @for size in across.decades() {
                    path.grid d={ "M" (across.at(size)) " 12V300" } {}
                    text x=(across.at(size)) y="318" text-anchor="middle" {
                        @if size < 1e5 { (size) } @else { "10" tspan dy="-5" font-size="9" { (size.log10().round()) } }
                    }
                }
                text x="470" y="338" text-anchor="middle" { (size_label) }
                (content)
            }
        }
    }
}
