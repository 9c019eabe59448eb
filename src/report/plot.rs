//! Plots of time against input size, drawn as SVG for the HTML pages. Both axes are logarithmic.
//!
//! A *series* is the data of one solution. The index of a series chooses its colour and the shape
//! of its *markers*, which are the small symbols that are drawn at its data points. The CSS classes
//! and the colours `--s0` to `--s5` are defined in `page.css`.

use maud::{Markup, html};

use super::units;

const COLOUR_COUNT: usize = 6;
/// SVG paths for the markers. The shapes help readers who cannot tell the colours apart.
const MARKER_PATHS: [&str; 5] = [
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", // circle
    "m-3.5-3.5h7v7h-7z",                 // square
    "m0-5l4.5 8h-9z",                    // triangle that points up
    "m0-5l5 5-5 5-5-5z",                 // diamond
    "m0 5l4.5-8h-9z",                    // triangle that points down
];

// The edges of the area that holds the data, in pixels. The labels of the axes lie outside it.
const LEFT: f64 = 70.0;
const RIGHT: f64 = 870.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 300.0;

/// From this size on, a label is written as a power of ten.
const MIN_SIZE_AS_POWER: f64 = 1e5;

/// A logarithmic scale, which maps positive numbers to pixels.
pub struct LogAxis {
    min_log: f64,
    max_log: f64,
    /// The pixel at which the smallest value is drawn.
    start_pixel: f64,
    /// The pixel at which the largest value is drawn.
    end_pixel: f64,
}

impl LogAxis {
    /// Returns an axis that runs from the smallest of the values to the largest.
    pub fn new(values: &[f64], start_pixel: f64, end_pixel: f64) -> Self {
        let mut min_log = f64::INFINITY;
        let mut max_log = f64::NEG_INFINITY;
        for value in values {
            min_log = min_log.min(value.log10());
            max_log = max_log.max(value.log10());
        }
        Self {
            min_log,
            max_log,
            start_pixel,
            end_pixel,
        }
    }

    /// Extends the axis so that it starts and ends at two different powers of ten.
    fn widen_to_powers_of_ten(self) -> Self {
        let min_log = self.min_log.floor();
        Self {
            min_log,
            max_log: self.max_log.ceil().max(min_log + 1.0),
            ..self
        }
    }

    /// Returns the position of a value, rounded to a tenth of a pixel.
    pub fn pixel(&self, value: f64) -> f64 {
        let fraction = (value.log10() - self.min_log) / (self.max_log - self.min_log);
        let pixel = self.start_pixel + fraction * (self.end_pixel - self.start_pixel);
        (10.0 * pixel).round() / 10.0
    }

    /// Returns the powers of ten that lie on the axis. The grid lines are drawn at these values.
    pub fn powers_of_ten(&self) -> Vec<f64> {
        let exponents = self.min_log.ceil() as i32..=self.max_log.floor() as i32;
        exponents.map(|exponent| 10_f64.powi(exponent)).collect()
    }
}

/// Wraps the content in a group that has the colour of the series.
pub fn in_series_colour(series: usize, content: Markup) -> Markup {
    html! { g style={ "color:var(--s" (series % COLOUR_COUNT) ")" } { (content) } }
}

/// Draws the marker of a series alone, to stand beside the solution's name in a table.
pub fn legend_icon(series: usize) -> Markup {
    // The marker is in the middle of the icon, and has no tooltip.
    let icon = in_series_colour(series, marker(series, "mark", (7.0, 7.0), ""));
    html! { svg width="14" height="14" aria-hidden="true" { (icon) } }
}

fn marker(series: usize, class: &str, (x, y): (f64, f64), tooltip: &str) -> Markup {
    let outline = MARKER_PATHS[series % MARKER_PATHS.len()];
    html! { path class=(class) d={ "M" (x) " " (y) (outline) } { title { (tooltip) } } }
}

/// A time that was measured or projected for an input of some size.
#[derive(Clone, Copy)]
pub struct DataPoint {
    pub size: f64,
    pub nanoseconds: f64,
}

/// The two axes of a plot. Its methods draw the parts, and [`Plot::render`] puts them in a picture.
pub struct Plot {
    size_axis: LogAxis,
    time_axis: LogAxis,
}

impl Plot {
    /// Returns a plot that is large enough to hold all the points.
    pub fn containing(points: &[DataPoint]) -> Self {
        let sizes: Vec<f64> = points.iter().map(|point| point.size).collect();
        let times: Vec<f64> = points.iter().map(|point| point.nanoseconds).collect();
        Self {
            size_axis: LogAxis::new(&sizes, LEFT, RIGHT).widen_to_powers_of_ten(),
            time_axis: LogAxis::new(&times, BOTTOM, TOP).widen_to_powers_of_ten(),
        }
    }

    fn position(&self, point: DataPoint) -> (f64, f64) {
        let x = self.size_axis.pixel(point.size);
        let y = self.time_axis.pixel(point.nanoseconds);
        (x, y)
    }

    pub fn dot(&self, series: usize, point: DataPoint, tooltip: &str) -> Markup {
        marker(series, "mark dot", self.position(point), tooltip)
    }

    /// Draws a line through the points, in the style of the CSS class.
    pub fn line(&self, class: &str, points: &[DataPoint], tooltip: &str) -> Markup {
        let mut positions = Vec::new();
        for &point in points {
            let (x, y) = self.position(point);
            positions.push(format!("{x},{y}"));
        }
        html! { polyline class=(class) points=(positions.join(" ")) { title { (tooltip) } } }
    }

    /// Draws a labelled horizontal line that marks a time.
    pub fn time_bound(&self, nanoseconds: f64, label: &str) -> Markup {
        let y = self.time_axis.pixel(nanoseconds);
        html! {
            path.bound d=(horizontal_path(y)) {}
            text.bound x=(LEFT + 6.0) y=(y) dy="14" { (label) }
        }
    }

    /// Draws a labelled vertical line that marks a size.
    pub fn size_bound(&self, size: f64, label: &str) -> Markup {
        let x = self.size_axis.pixel(size);
        html! {
            path.bound d=(vertical_path(x)) {}
            text.bound x=(x) y=(BOTTOM - 6.0) dx="-6" text-anchor="end" { (label) }
        }
    }

    /// Draws the grid and its labels, with the content on top. `description` is for screen readers.
    pub fn render(&self, description: &str, size_axis_title: &str, content: Markup) -> Markup {
        html! {
            svg.plot viewBox="0 0 900 345" role="img" aria-label=(description) {
                @for time in self.time_axis.powers_of_ten() {
                    @let y = self.time_axis.pixel(time);
                    path.grid d=(horizontal_path(y)) {}
                    text x=(LEFT - 8.0) y=(y) dy="4" text-anchor="end" { (time_label(time)) }
                }
                @for size in self.size_axis.powers_of_ten() {
                    @let x = self.size_axis.pixel(size);
                    path.grid d=(vertical_path(x)) {}
                    text x=(x) y=(BOTTOM + 18.0) text-anchor="middle" { (size_label(size)) }
                }
                text x=((LEFT + RIGHT) / 2.0) y=(BOTTOM + 38.0) text-anchor="middle" {
                    (size_axis_title)
                }
                (content)
            }
        }
    }
}

fn horizontal_path(y: f64) -> String {
    format!("M{LEFT} {y}H{RIGHT}")
}

fn vertical_path(x: f64) -> String {
    format!("M{x} {TOP}V{BOTTOM}")
}

/// Formats a power of ten without its decimals: `1 ms`, not `1.00 ms`.
fn time_label(nanoseconds: f64) -> String {
    units::nanoseconds(nanoseconds)
        .replace(".00", "")
        .replace(".0 ", " ")
}

fn size_label(size: f64) -> Markup {
    if size < MIN_SIZE_AS_POWER {
        html! { (size) }
    } else {
        html! { "10" tspan dy="-5" font-size="9" { (size.log10().round()) } }
    }
}
