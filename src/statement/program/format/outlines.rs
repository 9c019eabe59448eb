//! Combines the diagrams of an `Input` section into outlines of the whole input.
//!
//! A diagram shows the input's layout with names in place of values. The first one shows the whole
//! input, and may have placeholders such as `case_1` or `query_1`. A later one then shows a single
//! test or query:
//!
//! ```text
//! first diagram    second diagram    outline
//! Q                l r               Q
//! query_1                            l_1 r_1
//! ...                                ...
//! query_Q                            l_Q r_Q
//! ```
//!
//! This code does not read the sentences between the diagrams, which say how they belong together.
//! So every way to combine them is proposed.
//!
//! The *story* is the part of a statement that describes the task. Some inputs start with a count,
//! followed by that many independent parts. Each such part is a *test*. A *cell* is one value in a
//! diagram, such as `l_1`.

use super::diagrams::Diagram;
use super::rows::{self, DiagramCell, Row, RowPiece};

/// One way to combine the diagrams. Its spaces and line breaks may still be wrong.
pub struct FormatOutline {
    /// The name of the first number in the input, if that number counts the tests that follow.
    pub test_count: Option<String>,
    pub lines: Vec<String>,
    /// The format's last line if there are several kinds of queries, such as `1 x | 2 l r`.
    pub query_kinds: Option<String>,
}

impl FormatOutline {
    fn new(lines: Vec<String>) -> Self {
        Self {
            test_count: None,
            lines,
            query_kinds: None,
        }
    }
}

/// Returns the possible outlines, the likeliest first. The `story` may list the kinds of queries,
/// and the `inputs` show which words start a query.
pub fn propose(diagrams: &[Diagram], story: &[String], inputs: &[&str]) -> Vec<FormatOutline> {
    let mut outlines = Vec::new();
    if let [first, one_test @ ..] = diagrams
        && let Some(test_count) = test_count_in(first)
    {
        for mut outline in outlines_of_one_test(one_test, story, inputs) {
            outline.test_count = Some(test_count.clone());
            outlines.push(outline);
        }
    }
    outlines.extend(outlines_of_one_test(diagrams, story, inputs));
    outlines
}

/// Returns the name `T` if the diagram is `T` alone, or `T` above `case_1` to `case_T`.
fn test_count_in(diagram: &Diagram) -> Option<String> {
    let rows = rows::parse(&diagram.lines);
    let [RowPiece::Cell(count)] = rows.first()?.as_slice() else {
        return None;
    };
    // All the cells below the count must have one name, such as `case`. A copy may have flattened
    // the subscripts, to `case1` and `caseT`, so those endings are removed first.
    let mut placeholders: Vec<&str> = rows[1..]
        .iter()
        .flat_map(|row| rows::cells(row))
        .map(|cell| cell.name.trim_end_matches(|c: char| c.is_ascii_digit()))
        .map(|name| name.trim_end_matches(&count.name))
        .collect();
    placeholders.dedup();
    let has_queries = diagram
        .lines
        .iter()
        .any(|line| line.to_lowercase().contains("query"));
    if count.subscripts.is_empty() && placeholders.len() <= 1 && !has_queries {
        Some(count.name.clone())
    } else {
        None
    }
}

fn outlines_of_one_test(
    diagrams: &[Diagram],
    story: &[String],
    inputs: &[&str],
) -> Vec<FormatOutline> {
    let Some((first, later)) = diagrams.split_first() else {
        return Vec::new();
    };
    let mut outlines = Vec::new();

    // The kinds of queries may be in the later diagrams, or in a list in the story.
    let in_diagrams: Vec<String> = lines_of(later).map(|line| line.replace('`', "")).collect();
    let in_story: Vec<String> = story
        .iter()
        .filter_map(|line| query_in_story(line))
        .collect();
    for lines in [in_diagrams, in_story] {
        if let Some(query_kinds) = join_query_kinds(&lines, inputs) {
            outlines.push(FormatOutline {
                query_kinds: Some(query_kinds),
                ..FormatOutline::new(first.lines.clone())
            });
        }
    }
    // A single later diagram may show the only kind of query.
    if let [query] = later
        && let Some(lines) = with_queries_expanded(first, query)
    {
        outlines.push(FormatOutline::new(lines));
    }
    // The later diagrams may have nothing to do with the format, or may be its further parts.
    outlines.push(FormatOutline::new(first.lines.clone()));
    outlines.push(FormatOutline::new(lines_of(diagrams).cloned().collect()));
    outlines
}

fn lines_of(diagrams: &[Diagram]) -> impl Iterator<Item = &String> {
    diagrams.iter().flat_map(|diagram| &diagram.lines)
}

/// Returns the query that a line of the story starts with, such as `1 x` in "Type 1: `1 x` adds x".
fn query_in_story(line: &str) -> Option<String> {
    regex!(
        QUERY = concat!(
            r"^(?:(?:[Tt]ype|[Qq]uery|タイプ|クエリ) ?\d ?[:.]? ?)?",
            r"(?:`([^`]+)`|(\S+(?: \w{1,3})*) ?:)"
        )
    );
    let (_, [query]) = QUERY.captures(line)?.extract();
    Some(query.to_owned())
}

/// Joins the lines that show a kind of query, as in `1 x | 2 l r`. Returns `None` unless there are
/// several such lines.
fn join_query_kinds(lines: &[String], inputs: &[&str]) -> Option<String> {
    let queries: Vec<&String> = lines.iter().filter(|line| is_query(line, inputs)).collect();
    if queries.len() < 2 {
        return None;
    }
    let mut kinds = Vec::new();
    for query in queries {
        let kind = without_indices(query);
        if !kinds.contains(&kind) {
            kinds.push(kind);
        }
    }
    Some(kinds.join(" | "))
}

/// Returns whether a line seems to show a kind of query. It must start with a small number, or with
/// a word that also starts a line of a known input.
fn is_query(line: &str, inputs: &[&str]) -> bool {
    let word = first_word(line);
    let mut input_lines = inputs.iter().flat_map(|input| input.lines());
    word.parse::<u8>().is_ok() || input_lines.any(|input_line| first_word(input_line) == word)
}

fn first_word(line: &str) -> &str {
    line.split(' ').next().unwrap_or_default()
}

/// Writes `1 x_i` as `1 x`. In a format, the fields of a query are written without the subscript
/// that numbers the query.
fn without_indices(query: &str) -> String {
    let (word, fields) = query.split_once(' ').unwrap_or((query, ""));
    let mut row = rows::parse(&[fields.to_owned()]).concat();
    for piece in &mut row {
        if let RowPiece::Cell(cell) = piece {
            cell.subscripts.retain(|subscript| !is_index(subscript));
        }
    }
    let query = format!("{word} {}", rows::write(&row, &[]));
    query.trim_end().to_owned()
}

fn is_index(subscript: &str) -> bool {
    matches!(subscript, "i" | "j" | "q")
}

/// Returns the lines of `whole`, with the lines of `query` in place of each placeholder such as
/// `query_1`. Returns `None` if there is no placeholder.
fn with_queries_expanded(whole: &Diagram, query: &Diagram) -> Option<Vec<String>> {
    let whole = rows::parse(&whole.lines);
    let query = rows::parse(&query.lines);
    let placeholder_name = &whole.iter().rev().find_map(as_placeholder)?.name;
    let mut lines = Vec::new();
    for row in &whole {
        match as_placeholder(row) {
            Some(placeholder) if placeholder.name == *placeholder_name => {
                for row in numbered_query(&query, &placeholder.subscripts[0]) {
                    lines.push(rows::write(&row, &[]));
                }
            }
            _ => lines.push(rows::write(row, &[])),
        }
    }
    Some(lines)
}

/// Returns the row's only cell, if that cell has one subscript as `query_1` has.
fn as_placeholder(row: &Row) -> Option<&DiagramCell> {
    match row.as_slice() {
        [RowPiece::Cell(cell)] if cell.subscripts.len() == 1 => Some(cell),
        _ => None,
    }
}

/// Returns a query's rows with the query's number as the first subscript of every cell. For the
/// number 1, `k a_1 ... a_k` becomes `k_1 a_{1,1} ... a_{1,k_{1}}`.
fn numbered_query(query: &[Row], number: &str) -> Vec<Row> {
    let fields: Vec<&str> = query
        .iter()
        .flat_map(|row| rows::cells(row))
        .map(|cell| cell.name.as_str())
        .collect();
    let mut numbered = query.to_vec();
    for piece in numbered.iter_mut().flatten() {
        let RowPiece::Cell(cell) = piece else {
            continue;
        };
        cell.subscripts.retain(|subscript| !is_index(subscript));
        // A subscript that names another field, as `k` does in `a_k`, gets the query's number too.
        for subscript in &mut cell.subscripts {
            let name = subscript.strip_suffix("_i").unwrap_or(subscript);
            if fields.contains(&name) {
                *subscript = format!("{name}_{{{number}}}");
            }
        }
        cell.subscripts.insert(0, number.to_owned());
    }
    numbered
}
