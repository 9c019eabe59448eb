use unicode_width::UnicodeWidthStr;

use super::style::{FAINT, paint, plain};

/// Columns of painted text. `alignment` has a `<` or a `>` for each.
pub fn table(headings: &[&str], alignment: &str, rows: Vec<Vec<String>>) -> String {
    let rows: Vec<_> =
        std::iter::once(headings.iter().map(|heading| paint(FAINT, heading)).collect()).chain(rows).collect();
    let width = |cell: &String| plain(cell).width();
    let widest = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(width).max().unwrap_or(0);
    let widths: Vec<_> = (0..alignment.len()).map(widest).collect();
    let mut text = String::new();
    for row in &rows {
        let mut line = String::new();
        for ((cell, side), room) in
            row.iter().zip(alignment.chars()).zip(&widths).filter(|&(_, &room)| room > 0)
        {
            let (padding, cell) = (" ".repeat(room - width(cell)), if width(cell) == 0 { "" } else { cell });
            line += &if side == '<' { format!("  {cell}{padding}") } else { format!("  {padding}{cell}") };
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}
