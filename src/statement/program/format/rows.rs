//! Parses the lines of a format into rows of cells, and writes rows as the lines of a stored
//! format.
//!
//! A cell is one value: a name with its subscripts. Statements write the same cell in many ways,
//! such as `c_{1,2}`, `c_{12}`, `c[1][2]` and `c(1,2)`. All of these are written back as `c_{1,2}`.
//!
//! The *plain spelling* writes a formula in ASCII without markup, as in `1 <= A_i <= 10^9`.
//!
//! A *format* describes a whole program's input, and a *stored* format is the `format` in
//! `problem.json`.

use std::collections::HashSet;

use crate::constraints::with_subscripts;
use crate::statement::program::prose::is_dots;
use crate::statement::rules::{find_closing_bracket, split_subscripts};

/// The pieces of one line.
pub type Row = Vec<RowPiece>;

#[derive(Debug, Clone, PartialEq)]
pub enum RowPiece {
    Cell(DiagramCell),
    Dots,
    /// Any other character, such as the `:` that stands in place of a space in `H:M`.
    Sign(char),
}

#[derive(Debug, Clone, PartialEq)]
pub struct DiagramCell {
    pub name: String,
    pub subscripts: Vec<String>,
}

impl DiagramCell {
    /// Returns whether both cells have subscripts, and differ at most in the last one. Such cells
    /// belong to one list, or to one row of a matrix.
    pub fn is_in_same_list(&self, other: &Self) -> bool {
        match (self.subscripts.split_last(), other.subscripts.split_last()) {
            (Some((_, row)), Some((_, other_row))) => self.name == other.name && row == other_row,
            _ => false,
        }
    }
}

pub fn cells(row: &[RowPiece]) -> impl DoubleEndedIterator<Item = &DiagramCell> {
    row.iter().filter_map(|piece| match piece {
        RowPiece::Cell(cell) => Some(cell),
        _ => None,
    })
}

/// Parses lines in the plain spelling. Consecutive lines of dots become one row.
pub fn parse(lines: &[String]) -> Vec<Row> {
    let mut rows: Vec<Row> = lines.iter().map(|line| parse_row(line)).collect();
    rows.dedup_by(|row, previous| row == previous && *row == [RowPiece::Dots]);
    resolve_subscripts(&mut rows);
    rows
}

fn parse_row(line: &str) -> Row {
    if is_dots(line) {
        return vec![RowPiece::Dots];
    }
    let mut row = Vec::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        if rest.starts_with("..") {
            if row.last() != Some(&RowPiece::Dots) {
                row.push(RowPiece::Dots);
            }
            rest = rest.trim_start_matches('.');
        } else if first.is_alphabetic() {
            let (cell, after_cell) = parse_cell(rest);
            row.push(RowPiece::Cell(cell));
            rest = after_cell;
        } else {
            rest = &rest[first.len_utf8()..];
            // A comma right before a name is in the input, as in `x,y`. Any other is punctuation.
            let is_punctuation = first == ',' && !rest.starts_with(char::is_alphabetic);
            if !is_punctuation && !" ~`{}".contains(first) {
                row.push(RowPiece::Sign(first));
            }
        }
    }
    row
}

/// Parses the cell that `text` starts with, and returns it with the text after it.
fn parse_cell(text: &str) -> (DiagramCell, &str) {
    // `a_N-1` is `a_{N-1}` without its braces.
    regex!(OFFSET = r"^[-+]\d\b");

    let name = leading(text, |c| c.is_alphanumeric() || c == '\'');
    let mut rest = &text[name.len()..];
    let mut subscripts = Vec::new();
    while rest.starts_with(['_', '(', '[']) {
        let script = rest.strip_prefix('_').unwrap_or(rest);
        let mut length = subscript_length(script, name);
        if length == 0 {
            break;
        }
        if let Some(offset) = OFFSET.find(&script[length..]) {
            length += offset.end();
        }
        // The 1 means that only commas separate subscripts here. `resolve_subscripts` splits `{12}`
        // later.
        subscripts.extend(split_subscripts(&script[..length], 1));
        rest = &script[length..];
    }
    // A stored format has no `'` in its names, so `a'` becomes `ap`.
    let name = name.replace('\'', "p");
    (DiagramCell { name, subscripts }, rest)
}

/// Returns the length of the subscript that `text` starts with, in a cell called `name`.
fn subscript_length(text: &str, name: &str) -> usize {
    if let Some(closer) = find_closing_bracket(text) {
        return closer + 1;
    }
    let number = leading(text, |character| character.is_ascii_digit());
    if !number.is_empty() {
        return number.len();
    }
    let word = leading(text, char::is_alphanumeric);
    // In `S_HS_W`, the second `S` starts the next cell.
    if text[word.len()..].starts_with('_') && word != name {
        return word.strip_suffix(name).unwrap_or(word).len();
    }
    word.len()
}

/// Returns the longest start of `text` in which `predicate` is true of every character.
fn leading(text: &str, predicate: fn(char) -> bool) -> &str {
    &text[..text.len() - text.trim_start_matches(predicate).len()]
}

/// Corrects the subscripts whose meaning depends on the cells before them.
fn resolve_subscripts(rows: &mut [Row]) {
    // A list whose first cell is `a_{11}`, `a_{i0}` or `a_{12}` is really a matrix, written without
    // the comma between its two subscripts.
    regex!(FIRST_OF_MATRIX = r"^([01a-z][01]|12)$");

    let mut seen = HashSet::new();
    let mut matrices = HashSet::new();
    let mut scalars = HashSet::new();
    for piece in rows.iter_mut().flatten() {
        let RowPiece::Cell(DiagramCell { name, subscripts }) = piece else {
            continue;
        };
        let is_first = seen.insert(name.clone());
        if is_first && matches!(subscripts.as_slice(), [only] if FIRST_OF_MATRIX.is_match(only)) {
            matrices.insert(name.clone());
        }
        if subscripts.is_empty() {
            scalars.insert(name.clone());
        }
        let dimensions = if matrices.contains(name) { 2 } else { 1 };
        *subscripts = split_subscripts(&subscripts.join(","), dimensions)
            .iter()
            .map(|subscript| with_known_names(subscript, &scalars))
            .collect();
    }
}

/// Rewrites a subscript in terms of the `scalars`, which are the single values read so far. If `M`,
/// `H` and `W` are among them, `m` becomes `M`, `HW` becomes `H*W`, and `H(W-1)` becomes `H*(W-1)`.
fn with_known_names(subscript: &str, scalars: &HashSet<String>) -> String {
    regex!(WORD = r"[A-Za-z]+\d*");
    regex!(FACTOR_BEFORE_BRACKET = r"([\w)])\(");
    let renamed = WORD.replace_all(subscript, |word: &regex_lite::Captures| {
        known_name(&word[0], scalars)
    });
    FACTOR_BEFORE_BRACKET
        .replace_all(&renamed, "$1*(")
        .into_owned()
}

fn known_name(word: &str, scalars: &HashSet<String>) -> String {
    // In `A_x A_y`, the subscripts name the axes, so they stay even if the input has a value `X`
    // too.
    if word == "x" || word == "y" {
        return word.to_owned();
    }
    for name in [word.to_owned(), word.to_uppercase(), word.to_lowercase()] {
        if scalars.contains(&name) {
            return name;
        }
    }
    let letters: Vec<String> = word.chars().map(String::from).collect();
    if letters.iter().all(|letter| scalars.contains(letter)) {
        return letters.join("*");
    }
    word.to_owned()
}

/// Writes a row as a line of a stored format. The lists named in `unspaced` get no spaces between
/// their cells, which makes each of their rows a string.
pub fn write(row: &[RowPiece], unspaced: &[&str]) -> String {
    let mut line = String::new();
    for (index, piece) in row.iter().enumerate() {
        if has_space_before(row, index, unspaced) {
            line.push(' ');
        }
        match piece {
            RowPiece::Dots => line.push_str("..."),
            RowPiece::Sign(sign) => line.push(*sign),
            RowPiece::Cell(cell) => line.push_str(&write_cell(cell, row.get(index + 1), unspaced)),
        }
    }
    line
}

fn has_space_before(row: &[RowPiece], index: usize, unspaced: &[&str]) -> bool {
    let is_sign = |piece: &RowPiece| matches!(piece, RowPiece::Sign(_));
    if index == 0 || is_sign(&row[index - 1]) || is_sign(&row[index]) {
        return false;
    }
    let previous = cells(&row[..index]).next_back();
    let next = cells(&row[index..]).next();
    let (Some(previous), Some(next)) = (previous, next) else {
        return true;
    };
    let is_in_string = previous.name == next.name && unspaced.contains(&next.name.as_str());
    !is_in_string
}

fn write_cell(cell: &DiagramCell, next: Option<&RowPiece>, unspaced: &[&str]) -> String {
    let DiagramCell { name, subscripts } = cell;
    if let [subscript] = subscripts.as_slice() {
        // Without braces, `c_Nc_M` and `a_2N` would be read differently.
        let touches_next =
            unspaced.contains(&name.as_str()) && matches!(next, Some(RowPiece::Cell(_)));
        let is_number = subscript.chars().all(|c| c.is_ascii_digit());
        let is_word = subscript.chars().all(char::is_alphabetic);
        let is_clear_without_braces = is_number || (is_word && !touches_next);
        if !is_clear_without_braces {
            return format!("{name}_{{{subscript}}}");
        }
    }
    with_subscripts(name, subscripts)
}
