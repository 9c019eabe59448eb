//! Proposes the layouts that the lines of a format may mean.
//!
//! A statement's spaces and line breaks are often not those of the real input. It may show
//! `A_1 ... A_N` when each number has a line of its own, or `c_1 ... c_W` when the row is one
//! string without spaces. Each such change is tried for each choice of lists.
//!
//! A *cell* is one value in the input format, such as `A_1`, and a *row* is one line of that
//! format. A *piece* of a row is a cell, the dots `...`, or a sign such as `:`.

use std::collections::HashSet;

use super::flattened::restore_subscripts;
use super::rows::{self, Row, RowPiece, cells};

/// Every subset of the lists is tried, so only this many lists are considered.
const MAX_LISTS: usize = 4;

/// Returns the different layouts of the lines, the likeliest first.
pub fn propose(lines: &[String]) -> Vec<Vec<String>> {
    let as_written = rows::parse(lines);
    let with_subscripts = rows::parse(&restore_subscripts(lines));
    let mut variants = vec![
        as_written.clone(),
        with_subscripts.clone(),
        without_middle_items(as_written),
        without_middle_items(with_subscripts),
    ];
    variants.dedup();

    let mut layouts: Vec<Vec<String>> = variants.iter().flat_map(|rows| layouts_of(rows)).collect();
    let mut seen = HashSet::new();
    layouts.retain(|layout| seen.insert(layout.clone()));
    layouts
}

/// Returns four layouts for each choice of lists: without spaces, on one line, on one line without
/// spaces, and with one item per line.
fn layouts_of(rows: &[Row]) -> Vec<Vec<String>> {
    let mut layouts = Vec::new();
    for lists in subsets(&list_names(rows)) {
        let no_lists = [];
        let joined = with_lists_on_one_line(rows, &lists);
        let split = with_one_item_per_line(rows, &lists);
        layouts.push(write_all(rows, &lists));
        layouts.push(write_all(&joined, &no_lists));
        layouts.push(write_all(&joined, &lists));
        layouts.push(write_all(&split, &no_lists));
    }
    layouts
}

/// Writes each row as a line. The lists in `unspaced` get no spaces between their cells.
fn write_all(rows: &[Row], unspaced: &[&str]) -> Vec<String> {
    rows.iter().map(|row| rows::write(row, unspaced)).collect()
}

/// Returns the names of the first few lists whose cells follow each other directly.
fn list_names(rows: &[Row]) -> Vec<&str> {
    let all_cells: Vec<_> = rows.iter().flat_map(|row| cells(row)).collect();
    let mut names = Vec::new();
    for pair in all_cells.windows(2) {
        let name = pair[0].name.as_str();
        if pair[0].is_in_same_list(pair[1]) && !names.contains(&name) {
            names.push(name);
        }
    }
    names.truncate(MAX_LISTS);
    names
}

/// Returns every subset of the names. Smaller subsets come first, and among subsets of one size,
/// those with earlier names do.
fn subsets<'a>(names: &[&'a str]) -> Vec<Vec<&'a str>> {
    // Each name doubles the list: first come the subsets with that name, and then those without it.
    let mut all = vec![Vec::new()];
    for &name in names.iter().rev() {
        let mut with_name = all.clone();
        for subset in &mut with_name {
            subset.insert(0, name);
        }
        all = [with_name, all].concat();
    }
    all.sort_by_key(Vec::len);
    all
}

/// Joins the rows that hold the items of one of these lists.
fn with_lists_on_one_line(rows: &[Row], lists: &[&str]) -> Vec<Row> {
    let mut joined: Vec<Row> = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        // A row of dots has no cell of its own, so the first cell below it decides.
        let next_cell = rows[index..].iter().find_map(|row| cells(row).next());
        let last_cell = joined.last().and_then(|row| cells(row).next_back());
        let continues_list = last_cell.zip(next_cell).is_some_and(|(last, next)| {
            lists.contains(&last.name.as_str()) && last.is_in_same_list(next)
        });
        match joined.last_mut() {
            Some(previous_row) if continues_list => previous_row.extend_from_slice(row),
            _ => joined.push(row.clone()),
        }
    }
    joined
}

/// Gives each item of these lists a row of its own.
fn with_one_item_per_line(rows: &[Row], lists: &[&str]) -> Vec<Row> {
    let mut split = Vec::new();
    for row in rows {
        if cells(row).all(|cell| lists.contains(&cell.name.as_str())) {
            split.extend(row.iter().map(|piece| vec![piece.clone()]));
        } else {
            split.push(row.clone());
        }
    }
    split
}

/// Keeps only the first and the last item around each `...`, so `A_1 A_2 ... A_N` becomes
/// `A_1 ... A_N`. The items in the middle are where a statement's typing errors go unnoticed.
fn without_middle_items(mut rows: Vec<Row>) -> Vec<Row> {
    for row in &mut rows {
        let mut items: Vec<Row> = row.iter().map(|piece| vec![piece.clone()]).collect();
        remove_middle_items(&mut items);
        *row = items.concat();
    }
    remove_middle_items(&mut rows);
    rows
}

/// Removes each item that stands between the dots and another item with the same names. An item is
/// either one piece or one whole row.
fn remove_middle_items(items: &mut Vec<Row>) {
    while let Some(index) = (1..items.len()).find(|&index| is_middle_item(items, index)) {
        items.remove(index);
    }
}

fn is_middle_item(items: &[Row], index: usize) -> bool {
    let [before, item, after, ..] = &items[index - 1..] else {
        return false;
    };
    let is_dots = |item: &Row| *item == [RowPiece::Dots];
    let is_before_dots = is_dots(after) && names_in(before) == names_in(item);
    let is_after_dots = is_dots(before) && names_in(after) == names_in(item);
    !is_dots(item) && (is_before_dots || is_after_dots)
}

/// Returns the name and the number of subscripts of each cell, with neighbours that are the same
/// merged. For `A_1 A_2 B_1`, the result is `[("A", 1), ("B", 1)]`.
fn names_in(row: &[RowPiece]) -> Vec<(&str, usize)> {
    let mut names: Vec<_> = cells(row)
        .map(|cell| (cell.name.as_str(), cell.subscripts.len()))
        .collect();
    names.dedup();
    names
}
