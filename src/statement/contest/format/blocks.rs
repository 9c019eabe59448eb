//! Finds the format in an `Input` section, and puts its tests' and its queries' blocks in their places.

use itertools::Itertools;

use super::cells::{self, Cell, Piece, is_dots};
use crate::statement::contest::lines::Line;
use crate::statement::contest::tex::plain;

/// One way to take the blocks.
#[derive(Clone, Default)]
pub struct Outline {
    pub test_count: Option<String>,
    pub lines: Vec<String>,
    /// Such as `1 x | 2 l r`.
    pub kinds: Option<String>,
}

pub struct Block {
    pub line: usize,
    pub lines: Vec<String>,
}

/// A paste does not mark its blocks, so there they are the lines that are no prose.
pub fn of(section: &[Line]) -> Vec<Block> {
    let is_marked = section.iter().any(|line| line.is_block);
    let mut blocks = Vec::<Block>::new();
    let mut is_open = false;
    for line in section {
        let lines = line
            .text
            .lines()
            .map(plain)
            .filter(|line| !line.is_empty() && line != "Copy")
            .collect_vec();
        let Some(first) = lines.first() else { continue };
        let was_open = std::mem::replace(
            &mut is_open,
            line.is_block || !is_marked && !is_prose(first),
        );
        match blocks.last_mut() {
            _ if !is_open => {}
            Some(last) if was_open && !is_marked => last.lines.extend(lines),
            _ => blocks.push(Block {
                line: line.number,
                lines,
            }),
        }
    }
    blocks
}

pub fn is_prose(line: &str) -> bool {
    regex!(
        WORDS = r"(?i)\b(the|is|are|of|and|or|each|where|here|then|follows?|lines?|input|contains?)\b[ ,:.]|[<>=]"
    );
    let is_east_asian = |c: char| ('\u{3001}'..='鿿').contains(&c);
    let is_ended = line.ends_with([':', '.']) && !line.ends_with("..");
    !is_dots(line)
        && (WORDS.is_match(line) || is_ended || line.contains(is_east_asian) && !line.contains('_'))
        || line.chars().filter(|&c| is_east_asian(c)).count() > 5
}

/// `story` may list the kinds of queries. A word of the `samples` may be one.
pub fn outlines(blocks: &[Block], story: &[String], samples: &[&str]) -> Vec<Outline> {
    let Some((first, later)) = blocks.split_first() else {
        return Vec::new();
    };
    let mut found = Vec::new();
    let rows = cells::rows(&first.lines);
    // `T` alone, or with `case_1` to `case_T`.
    if let (Some((test, later)), [Piece::Cell(count)]) = (later.split_first(), &rows[0][..])
        && count.subscripts.is_empty()
        && rows[1..]
            .iter()
            .flat_map(|row| cells::cells(row))
            .map(|cell| {
                cell.name
                    .trim_end_matches(|c: char| c.is_ascii_digit())
                    .trim_end_matches(&count.name)
            })
            .all_equal()
        && !first
            .lines
            .iter()
            .any(|line| line.to_lowercase().contains("query"))
    {
        let test_count = Some(count.name.clone());
        let tests = with_queries(&test.lines, later, story, samples);
        found.extend(tests.into_iter().map(|test| Outline {
            test_count: test_count.clone(),
            ..test
        }));
    }
    found.extend(with_queries(&first.lines, later, story, samples));
    found
}

fn with_queries(
    lines: &[String],
    later: &[Block],
    story: &[String],
    samples: &[&str],
) -> Vec<Outline> {
    let whole = Outline {
        lines: lines.to_vec(),
        ..Outline::default()
    };
    let starts_line = |word: &str| {
        samples
            .iter()
            .flat_map(|sample| sample.lines())
            .any(|line| line.split(' ').next() == Some(word))
    };
    let is_kind = |line: &&str| {
        line.split(' ')
            .next()
            .is_some_and(|word| word.parse::<u8>().is_ok() || starts_line(word))
    };
    regex!(
        LISTED = r"^(?:(?:[Tt]ype|[Qq]uery|タイプ|クエリ) ?\d ?[:.]? ?)?(?:`([^`]+)`|(\S+(?: \w{1,3})*) ?:)"
    );
    let in_story = story.iter().filter_map(|line| {
        Some(
            LISTED
                .captures(line)?
                .iter()
                .skip(1)
                .flatten()
                .next()?
                .as_str(),
        )
    });
    let in_blocks = later
        .iter()
        .flat_map(|block| &block.lines)
        .map(|line| line.replace('`', ""))
        .collect_vec();
    let lists = [
        in_blocks
            .iter()
            .map(String::as_str)
            .filter(is_kind)
            .collect_vec(),
        in_story.filter(is_kind).collect(),
    ];
    let mut found = Vec::new();
    for kinds in lists.iter().filter(|kinds| kinds.len() > 1) {
        let kinds = kinds.iter().map(|line| kind(line)).unique().join(" | ");
        found.push(Outline {
            kinds: Some(kinds),
            ..whole.clone()
        });
    }
    if let [Block { lines: query, .. }] = later {
        found.extend(with_each_query(lines, query).map(|lines| Outline {
            lines,
            ..Outline::default()
        }));
    }
    // Blocks that follow one another may be the parts of one input.
    let parts = lines
        .iter()
        .chain(later.iter().flat_map(|block| &block.lines))
        .cloned()
        .collect();
    found.extend([
        whole,
        Outline {
            lines: parts,
            ..Outline::default()
        },
    ]);
    found
}

/// `1 x_i` as `1 x`, since the format gives a query's fields their subscript.
fn kind(line: &str) -> String {
    let (word, fields) = line.split_once(' ').unwrap_or((line, ""));
    let mut row = cells::rows(&[fields.to_owned()]).concat();
    for piece in &mut row {
        if let Piece::Cell(cell) = piece {
            cell.subscripts.retain(|subscript| !is_index(subscript));
        }
    }
    format!("{word} {}", cells::written(&row, &[]))
        .trim_end()
        .to_owned()
}

fn is_index(subscript: &str) -> bool {
    ["i", "j", "q"].contains(&subscript)
}

/// With `l_1 r_1` in the place of `query_1`, if each query is `l r`.
fn with_each_query(lines: &[String], query: &[String]) -> Option<Vec<String>> {
    let (rows, query) = (cells::rows(lines), cells::rows(query));
    let lone = |row: &[Piece]| match row {
        [Piece::Cell(cell)] if cell.subscripts.len() == 1 => Some(cell.clone()),
        _ => None,
    };
    let name = rows.iter().rev().find_map(|row| lone(row))?.name;
    let own = query
        .iter()
        .flat_map(|row| cells::cells(row))
        .map(|cell| cell.name.clone())
        .collect_vec();
    let numbered = |piece: &Piece, number: &String| {
        let Piece::Cell(Cell { name, subscripts }) = piece else {
            return piece.clone();
        };
        let inner = subscripts
            .iter()
            .filter(|subscript| !is_index(subscript))
            .map(|subscript| {
                let stem = subscript.strip_suffix("_i").unwrap_or(subscript);
                if own.iter().any(|name| name == stem) {
                    format!("{stem}_{{{number}}}")
                } else {
                    subscript.clone()
                }
            });
        Piece::Cell(Cell {
            name: name.clone(),
            subscripts: [number.clone()].into_iter().chain(inner).collect(),
        })
    };
    let expanded = rows
        .iter()
        .flat_map(|row| match lone(row).filter(|cell| cell.name == name) {
            Some(cell) => query
                .iter()
                .map(|row| {
                    row.iter()
                        .map(|piece| numbered(piece, &cell.subscripts[0]))
                        .collect()
                })
                .collect(),
            None => vec![row.clone()],
        });
    Some(expanded.map(|row| cells::written(&row, &[])).collect())
}
