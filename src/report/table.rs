//! Lays out a table for the terminal.

use unicode_width::UnicodeWidthStr;

use super::style::{DIM, paint, strip_styles};

/// The space before each column, including the first.
pub const GAP: &str = "  ";

#[derive(Clone, Copy)]
enum Alignment {
    Left,
    Right,
}

/// The heading and the alignment of a column.
#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub heading: &'a str,
    alignment: Alignment,
}

impl<'a> Column<'a> {
    /// Returns a column that is aligned to the left, as for names.
    pub const fn left(heading: &'a str) -> Self {
        Self {
            heading,
            alignment: Alignment::Left,
        }
    }

    /// Returns a column that is aligned to the right, as for numbers.
    pub const fn right(heading: &'a str) -> Self {
        Self {
            heading,
            alignment: Alignment::Right,
        }
    }
}

/// Renders the headings and the rows.
///
/// The cells can have colours, so the caller must already have escaped any other control characters
/// in them. A row may have fewer cells than there are columns. A column with no heading and no text
/// is left out.
pub fn render(columns: &[Column], mut rows: Vec<Vec<String>>) -> String {
    let headings = columns.iter().map(|column| paint(DIM, column.heading));
    rows.insert(0, headings.collect());

    let mut widths = vec![0; columns.len()];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = visible_width(cell).max(*width);
        }
    }

    let mut text = String::new();
    for row in &rows {
        let mut line = String::new();
        for ((cell, column), &width) in row.iter().zip(columns).zip(&widths) {
            if width > 0 {
                line += GAP;
                line += &pad(cell, width, column.alignment);
            }
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}

fn pad(cell: &str, column_width: usize, alignment: Alignment) -> String {
    let cell_width = visible_width(cell);
    let padding = " ".repeat(column_width - cell_width);
    if cell_width == 0 {
        // The cell may still hold colour codes, and they would stop the line from being trimmed. So
        // only the padding is returned.
        return padding;
    }
    match alignment {
        Alignment::Left => format!("{cell}{padding}"),
        Alignment::Right => format!("{padding}{cell}"),
    }
}

/// Returns the width of the cell on the screen. Colour codes have no width, and a Chinese
/// character has a width of two.
fn visible_width(cell: &str) -> usize {
    strip_styles(cell).width()
}

/// Returns the cell, or a dash for a value that is not known.
pub fn or_dash(cell: Option<String>) -> String {
    cell.unwrap_or_else(|| "-".to_owned())
}
