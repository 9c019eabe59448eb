//! The formats that a statement's lines may mean. Its spaces and line breaks are often not the input's.

use itertools::Itertools;

use super::cells::{self, Piece, Row, cells};

/// Each subset of them is tried.
const MAX_LISTS: usize = 4;

/// The likeliest come first.
pub fn of(lines: &[String]) -> impl Iterator<Item = Vec<String>> {
    let spellings = [cells::rows(lines), cells::rows(&cells::unflattened(lines))];
    let shortened = spellings.clone().map(first_and_last);
    let spellings = spellings.into_iter().chain(shortened).dedup();
    spellings.flat_map(|rows| spacings(&rows)).unique()
}

fn spacings(rows: &[Row]) -> Vec<Vec<String>> {
    let all = rows.iter().flat_map(|row| cells(row));
    let lists = all
        .tuple_windows()
        .filter(|(one, next)| one.is_in_row_of(next))
        .map(|(one, _)| &*one.name);
    let mut found = Vec::new();
    for chosen in lists.unique().take(MAX_LISTS).powerset() {
        let joined = along_lines(rows, &chosen);
        for (rows, unspaced) in [(rows, &chosen[..]), (&joined, &[]), (&joined, &chosen)] {
            found.push(
                rows.iter()
                    .map(|row| cells::written(row, unspaced))
                    .collect(),
            );
        }
        found.push(
            down_the_page(rows, &chosen)
                .iter()
                .map(|row| cells::written(row, &[]))
                .collect(),
        );
    }
    found
}

/// With each row of these lists on one line.
fn along_lines(rows: &[Row], lists: &[&str]) -> Vec<Row> {
    let mut joined = Vec::<Row>::new();
    for (at, row) in rows.iter().enumerate() {
        let next = rows[at..].iter().find_map(|row| cells(row).next());
        let goes_on = |last: &&mut Row| {
            let pair = cells(last).next_back().zip(next);
            pair.is_some_and(|(last, next)| lists.contains(&&*last.name) && last.is_in_row_of(next))
        };
        match joined.last_mut().filter(goes_on) {
            Some(last) => last.extend(row.iter().cloned()),
            None => joined.push(row.clone()),
        }
    }
    joined
}

/// With a line for each item of these lists.
fn down_the_page(rows: &[Row], lists: &[&str]) -> Vec<Row> {
    let split = |row: &Row| match cells(row).all(|cell| lists.contains(&&*cell.name)) {
        true => row.iter().map(|piece| vec![piece.clone()]).collect(),
        false => vec![row.clone()],
    };
    rows.iter().flat_map(split).collect()
}

/// Without the examples between a list's first and its last, which is where a slip of the pen goes unnoticed.
fn first_and_last(mut rows: Vec<Row>) -> Vec<Row> {
    let shape = |pieces: &[Piece]| {
        cells(pieces)
            .map(|cell| (cell.name.clone(), cell.subscripts.len()))
            .dedup()
            .collect_vec()
    };
    for row in &mut rows {
        thin_out(row, &Piece::Dots, |piece| {
            shape(std::slice::from_ref(piece))
        });
    }
    thin_out(&mut rows, &vec![Piece::Dots], |row| shape(row));
    rows
}

fn thin_out<T: PartialEq, S: PartialEq>(items: &mut Vec<T>, dots: &T, shape: impl Fn(&T) -> S) {
    let is_spare = |items: &[T], at: usize| {
        let is_like = |other: usize| {
            items
                .get(other)
                .is_some_and(|other| shape(other) == shape(&items[at]))
        };
        items[at] != *dots
            && (items.get(at + 1) == Some(dots) && is_like(at - 1)
                || items[at - 1] == *dots && is_like(at + 1))
    };
    while let Some(at) = (1..items.len()).find(|&at| is_spare(items, at)) {
        items.remove(at);
    }
}
