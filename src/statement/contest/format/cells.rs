//! A format's lines as names with subscripts, however a statement spells those.

use std::collections::HashSet;

use itertools::Itertools;

use crate::constraints::with_subscripts;
use crate::statement::rules::{closer_of, subscripts_in};

#[derive(Debug, Clone, PartialEq)]
pub enum Piece {
    Cell(Cell),
    Dots,
    /// What stands between two values in the place of a space, or means nothing to us.
    Sign(char),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Cell {
    pub name: String,
    pub subscripts: Vec<String>,
}

pub type Row = Vec<Piece>;

impl Piece {
    pub fn cell(&self) -> Option<&Cell> {
        if let Self::Cell(cell) = self {
            Some(cell)
        } else {
            None
        }
    }
}

impl Cell {
    /// Whether the two differ at most in the last subscript.
    pub fn is_in_row_of(&self, other: &Self) -> bool {
        let row = |cell: &'_ Self| cell.subscripts.split_last().map(|(_, row)| row.to_vec());
        self.name == other.name && row(self).is_some() && row(self) == row(other)
    }
}

pub fn cells(row: &[Piece]) -> impl DoubleEndedIterator<Item = &Cell> {
    row.iter().filter_map(Piece::cell)
}

pub fn is_dots(line: &str) -> bool {
    !line.is_empty() && line.chars().all(|c| ".: ".contains(c))
}

pub fn rows(lines: &[String]) -> Vec<Row> {
    let mut rows = lines.iter().map(|line| row(line)).collect_vec();
    rows.dedup_by(|one, other| one == other && *one == [Piece::Dots]);
    let (mut single, mut paired, mut seen) = (HashSet::new(), HashSet::new(), HashSet::new());
    for piece in rows.iter_mut().flatten() {
        let Piece::Cell(Cell { name, subscripts }) = piece else {
            continue;
        };
        // A list that starts at `a_{11}` is a matrix.
        regex!(FIRST_OF_MATRIX = r"^([01a-z][01]|12)$");
        if seen.insert(name.clone())
            && matches!(&subscripts[..], [only] if FIRST_OF_MATRIX.is_match(only))
        {
            paired.insert(name.clone());
        }
        single.extend(subscripts.is_empty().then(|| name.clone()));
        *subscripts = subscripts_in(
            &subscripts.join(","),
            if paired.contains(name) { 2 } else { 1 },
        );
        subscripts
            .iter_mut()
            .for_each(|subscript| *subscript = with_known_names(subscript, &single));
    }
    rows
}

fn row(line: &str) -> Row {
    if is_dots(line) {
        return vec![Piece::Dots];
    }
    let (mut row, mut rest) = (Vec::new(), line);
    while let Some(first) = rest.chars().next() {
        if rest.starts_with("..") {
            row.extend((row.last() != Some(&Piece::Dots)).then_some(Piece::Dots));
            rest = rest.trim_start_matches('.');
        } else if first.is_alphabetic() {
            row.push(Piece::Cell(cell(&mut rest)));
        } else {
            rest = &rest[first.len_utf8()..];
            let is_gap =
                " ~`{}".contains(first) || first == ',' && !rest.starts_with(char::is_alphabetic);
            row.extend((!is_gap).then_some(Piece::Sign(first)));
        }
    }
    row
}

fn cell(rest: &mut &str) -> Cell {
    let run = |text: &str, is_in: fn(char) -> bool| text.find(|c| !is_in(c)).unwrap_or(text.len());
    let (name, mut after) = rest.split_at(run(rest, |c| c.is_alphanumeric() || c == '\''));
    let mut subscripts = Vec::new();
    loop {
        let script = after
            .strip_prefix('_')
            .or(after.starts_with(['(', '[']).then_some(after));
        let Some(script) = script else { break };
        let length = match closer_of(script) {
            Some(closer) => closer + 1,
            None if script.starts_with(|c: char| c.is_ascii_digit()) => {
                run(script, |c| c.is_ascii_digit())
            }
            // In `S_HS_W`, the second `S` starts a cell.
            None => match &script[..run(script, char::is_alphanumeric)] {
                word if script[word.len()..].starts_with('_') && word != name => {
                    word.strip_suffix(name).unwrap_or(word).len()
                }
                word => word.len(),
            },
        };
        if length == 0 {
            break;
        }
        // `a_N-1` lacks its braces.
        regex!(SHIFT = r"^[-+]\d\b");
        let length = length + SHIFT.find(&script[length..]).map_or(0, |shift| shift.end());
        subscripts.extend(subscripts_in(&script[..length], 1));
        after = &script[length..];
    }
    *rest = after;
    Cell {
        name: name.replace('\'', "p"),
        subscripts,
    }
}

/// `m` for `M`, and `HW` for `H*W`, if only the latter are values.
fn with_known_names(subscript: &str, known: &HashSet<String>) -> String {
    regex!(WORD = r"[A-Za-z]+\d*");
    let meant = |word: &str| {
        [word.to_owned(), word.to_uppercase(), word.to_lowercase()]
            .into_iter()
            .find(|name| known.contains(name))
    };
    let replaced = WORD.replace_all(subscript, |found: &regex_lite::Captures| {
        let letters = found[0].chars().map(String::from).collect_vec();
        let product = letters
            .iter()
            .all(|letter| known.contains(letter))
            .then(|| letters.join("*"));
        let is_label = ["x", "y"].contains(&&found[0]);
        meant(&found[0])
            .filter(|_| !is_label)
            .or(product)
            .unwrap_or(found[0].to_owned())
    });
    regex!(FACTOR = r"([\w)])\(");
    FACTOR.replace_all(&replaced, "$1*(").into_owned()
}

/// With the subscripts that a copy has flattened, as in `A1 A2 ... AN`.
pub fn unflattened(lines: &[String]) -> Vec<String> {
    regex!(TOKEN = r"[A-Za-z][\w,+\-|^{}]*");
    regex!(FIRST = r"^([A-Za-z]+)[012][^_]*$");
    let tokens = lines
        .iter()
        .flat_map(|line| TOKEN.find_iter(line))
        .map(|token| token.as_str())
        .collect_vec();
    let stems = tokens
        .iter()
        .filter_map(|token| Some(FIRST.captures(token)?.get(1)?.as_str()));
    let stems = stems
        .unique()
        .sorted_by_key(|stem| std::cmp::Reverse(stem.len()))
        .collect_vec();
    let subscripted = |token: &str| {
        let stem = stems
            .iter()
            .find(|stem| token.len() > stem.len() && token.starts_with(**stem))?;
        let script = &token[stem.len()..];
        let is_name =
            |word: &str| tokens.contains(&word) || word.len() == 1 || stems.contains(&word);
        let start = script.split(|c: char| !c.is_alphabetic()).next()?;
        (!script.starts_with('_') && (start.len() <= 2 || is_name(start))).then_some(())?;
        // The stem comes again in an unspaced row, and another list may give a row its length.
        let parts = script
            .split(*stem)
            .filter(|part| !part.is_empty())
            .map(|part| {
                let (row, last) = part.split_at(part.rfind(',').map_or(0, |comma| comma + 1));
                let length = stems.iter().find(|stem| {
                    !row.is_empty() && last.strip_prefix(**stem) == row.strip_suffix(',')
                });
                let last = length.map_or(last.to_owned(), |list| {
                    format!("{list}_{{{}}}", &last[list.len()..])
                });
                format!("{stem}_{{{row}{last}}}")
            });
        Some(parts.collect::<String>()).filter(|cells| !cells.is_empty())
    };
    let unflatten =
        |found: &regex_lite::Captures| subscripted(&found[0]).unwrap_or(found[0].to_owned());
    lines
        .iter()
        .map(|line| TOKEN.replace_all(line, unflatten).into_owned())
        .collect()
}

/// As `format` has it. The lists that are `unspaced` have strings for rows.
pub fn written(row: &[Piece], unspaced: &[&str]) -> String {
    let is_unspaced =
        |cell: Option<&Cell>| cell.is_some_and(|cell| unspaced.contains(&&*cell.name));
    let mut line = String::new();
    for (at, piece) in row.iter().enumerate() {
        let (before, after) = (cells(&row[..at]).next_back(), cells(&row[at..]).next());
        let is_in_string = is_unspaced(before)
            && before
                .zip(after)
                .is_some_and(|(one, other)| one.name == other.name);
        let is_at_sign = at == 0
            || row[at - 1..=at]
                .iter()
                .any(|piece| matches!(piece, Piece::Sign(_)));
        line.extend((!is_in_string && !is_at_sign).then_some(' '));
        match piece {
            Piece::Dots => line += "...",
            Piece::Sign(sign) => line.push(*sign),
            Piece::Cell(Cell { name, subscripts }) => {
                // Without braces, `c_Nc_M` and `a_2N` would read otherwise.
                let is_plain = |only: &str| {
                    only.chars().all(|c| c.is_ascii_digit())
                        || only.chars().all(char::is_alphabetic)
                            && !matches!(row.get(at + 1), Some(Piece::Cell(_)) if unspaced.contains(&&**name))
                };
                line += &match &subscripts[..] {
                    [only] if !is_plain(only) => format!("{name}_{{{only}}}"),
                    _ => with_subscripts(name, subscripts),
                };
            }
        }
    }
    line
}
