use itertools::izip;
use unicode_width::UnicodeWidthStr;

use super::style::{FAINT, paint, plain};

/// Columns of painted text. `alignment` has a `<` or a `>` for each.
pub fn table(headings: &[&str], alignment: &str, mut rows: Vec<Vec<String>>) -> String {
    rows.insert(
        0,
        headings
            .iter()
            .map(|heading| paint(FAINT, heading))
            .collect(),
    );
    let width = |cell: &String| plain(cell).width();
    let widest = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(width)
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<_> = (0..alignment.len()).map(widest).collect();
    let mut text = String::new();
    for row in &rows {
        let mut line = String::new();
        let cells = izip!(row, alignment.chars(), &widths);
        for (cell, side, room) in cells.filter(|&(.., &room)| room > 0) {
            let padding = " ".repeat(room - width(cell));
            let cell = if width(cell) == 0 { "" } else { cell };
            line += &if side == '<' {
                format!("  {cell}{padding}")
            } else {
                format!("  {padding}{cell}")
            };
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}
