//! Rearranges one *sequence*, which is a list or a string, or gives it a pattern.
//!
//! A *grid* is a list of sequences of one length, which are its *rows*. An edit of a grid may move
//! its rows, its columns or both. So a grid can be mirrored, turned or shifted in any direction.
//!
//! The random choices of an edit depend on lengths, and never on numbers or characters. The same
//! seed therefore picks the same positions in all rows of a grid.

use fastrand::Rng;

use crate::inputs::random::one_in;
use crate::inputs::vary::random_range;
use crate::model::Value;

/// A repeating pattern is at most this long.
const MAX_PERIOD: usize = 4;

/// A random change to the items of one sequence.
type ItemEdit = fn(&mut Vec<Value>, &mut Rng);

/// Changes the order of the items, or keeps only some of them.
pub fn rearrange(sequence: &mut Value, rng: &mut Rng) {
    if rng.bool() && is_grid(sequence) {
        transpose(sequence);
    }
    edit_rows_or_columns(sequence, rearrange_items, rng);
}

/// Makes the items mirrored, periodic or partly equal, or gives them an order.
pub fn impose_pattern(sequence: &mut Value, rng: &mut Rng) {
    if one_in(rng, 4) && is_grid(sequence) {
        if rng.bool() {
            mirror_at_diagonal(sequence);
        } else {
            fill_rectangle(sequence, rng);
        }
    } else {
        edit_rows_or_columns(sequence, |items, rng| pattern_items(items, rng), rng);
    }
}

/// Makes the smallest change: it overwrites, swaps, removes or repeats one item. In a list of
/// sequences, the change is usually inside one of them.
pub fn add_flaw(sequence: &mut Value, rng: &mut Rng) {
    let length = sequence.length();
    if length == 0 {
        return;
    }
    let index = rng.usize(..length);
    let other = rng.usize(..length);
    if !one_in(rng, 4)
        && let Some(row) = sequence.items_mut().get_mut(index)
        && row.length() > 1
    {
        return add_flaw(row, rng);
    }
    let mut items = items_of(sequence);
    match rng.usize(..6) {
        0 => drop(items.remove(index)),
        1 => items.insert(index, items[other].clone()),
        2 => items.swap(index, other),
        3 => items.swap(index, (index + 1) % length),
        _ => items[index] = items[other].clone(),
    }
    set_items(sequence, items);
}

fn rearrange_items(items: &mut Vec<Value>, rng: &mut Rng) {
    let range = random_range(items.len(), rng);
    match rng.usize(..10) {
        0 | 1 => rng.shuffle(items),
        2 | 3 => items.rotate_left(range.start),
        4 | 5 => items.reverse(),
        6 => items[range].reverse(),
        7 => items.truncate(range.end),
        8 => drop(items.drain(..range.start)),
        _ => items.retain(|_| !one_in(rng, 3)),
    }
}

fn pattern_items(items: &mut [Value], rng: &mut Rng) {
    let length = items.len();
    // Most patterns cover the whole sequence.
    let range = if one_in(rng, 3) {
        random_range(length, rng)
    } else {
        0..length
    };
    let part = &mut items[range];
    if part.is_empty() {
        return;
    }
    match rng.usize(..8) {
        0 | 1 => mirror(part),
        2 | 3 => repeat_start(part, rng.usize(1..=MAX_PERIOD)),
        4 => repeat_start(part, part.len().div_ceil(2)),
        5 => make_progression(part),
        6 => {
            // The items rise, and then fall.
            let peak = rng.usize(..part.len());
            part.sort();
            part[peak..].reverse();
        }
        _ => {
            part.sort();
            part.rotate_left(rng.usize(..part.len()));
        }
    }
}

/// Overwrites the second half with the first half in reverse.
fn mirror(items: &mut [Value]) {
    let length = items.len();
    for index in 0..length / 2 {
        items[length - 1 - index] = items[index].clone();
    }
}

/// Fills the items with copies of the first `period` of them.
fn repeat_start(items: &mut [Value], period: usize) {
    for index in period..items.len() {
        items[index] = items[index - period].clone();
    }
}

/// Makes whole numbers go from the first to about the last in equal steps. Other items are sorted.
fn make_progression(items: &mut [Value]) {
    let [Value::Int(first), .., Value::Int(last)] = *items else {
        return items.sort();
    };
    // Every result lies between `first` and `last`, but a difference may need more than 64 bits.
    let step = (i128::from(last) - i128::from(first)) / (items.len() as i128 - 1);
    for (index, item) in items.iter_mut().enumerate() {
        *item = Value::Int((i128::from(first) + step * index as i128) as i64);
    }
}

/// Edits the items of a sequence. In a grid, it edits the rows, the columns or both.
fn edit_rows_or_columns(sequence: &mut Value, edit: ItemEdit, rng: &mut Rng) {
    let edits_columns = !one_in(rng, 3) && is_grid(sequence);
    let edits_rows = rng.bool() || !edits_columns;
    let seed = rng.u64(..);
    if edits_columns {
        for row in sequence.items_mut() {
            edit_items(row, edit, &mut Rng::with_seed(seed));
        }
    }
    if edits_rows {
        edit_items(sequence, edit, rng);
    }
}

fn edit_items(sequence: &mut Value, edit: ItemEdit, rng: &mut Rng) {
    let mut items = items_of(sequence);
    edit(&mut items, rng);
    set_items(sequence, items);
}

/// Returns the items of a list, or the characters of a string as strings of one character.
fn items_of(sequence: &Value) -> Vec<Value> {
    match sequence {
        Value::Text(text) => text.chars().map(|c| Value::text(c.to_string())).collect(),
        _ => sequence.items().to_vec(),
    }
}

/// Replaces the items of a sequence. A string stays a string.
fn set_items(sequence: &mut Value, items: Vec<Value>) {
    *sequence = match sequence {
        Value::Text(_) => Value::text(items.iter().map(Value::as_str).collect::<String>()),
        _ => Value::List(items),
    };
}

/// Returns whether a sequence is a grid whose rows have at least two items.
fn is_grid(sequence: &Value) -> bool {
    let rows = sequence.items();
    let width = rows.first().map_or(0, Value::length);
    width > 1 && rows.iter().all(|row| row.length() == width)
}

fn cells_of(grid: &Value) -> Vec<Vec<Value>> {
    grid.items().iter().map(items_of).collect()
}

/// Replaces the cells of a grid. The rows keep their kind: lists or strings.
fn set_cells(grid: &mut Value, cells: Vec<Vec<Value>>) {
    let mut rows = vec![grid.items()[0].clone(); cells.len()];
    for (row, items) in rows.iter_mut().zip(cells) {
        set_items(row, items);
    }
    *grid = Value::List(rows);
}

fn transpose(grid: &mut Value) {
    let cells = cells_of(grid);
    let column = |index: usize| cells.iter().map(|row| row[index].clone()).collect();
    set_cells(grid, (0..cells[0].len()).map(column).collect());
}

/// Makes the largest square in the top left corner of a grid symmetric.
fn mirror_at_diagonal(grid: &mut Value) {
    let mut cells = cells_of(grid);
    let side = cells.len().min(cells[0].len());
    let original = cells.clone();
    for (row, items) in cells.iter_mut().enumerate().take(side) {
        for (column, cell) in items.iter_mut().enumerate().take(row) {
            *cell = original[column][row].clone();
        }
    }
    set_cells(grid, cells);
}

/// Fills a random rectangle of a grid with the value of one cell. Half of the time, the rest of the
/// grid is filled too, with the value of another cell.
fn fill_rectangle(grid: &mut Value, rng: &mut Rng) {
    let mut cells = cells_of(grid);
    let (height, width) = (cells.len(), cells[0].len());
    let inside = cells[rng.usize(..height)][rng.usize(..width)].clone();
    let outside = cells[rng.usize(..height)][rng.usize(..width)].clone();
    if rng.bool() {
        cells = vec![vec![outside; width]; height];
    }
    let columns = random_range(width, rng);
    for row in &mut cells[random_range(height, rng)] {
        row[columns.clone()].fill(inside.clone());
    }
    set_cells(grid, cells);
}
